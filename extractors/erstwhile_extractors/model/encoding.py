"""Turns a window into the model's tokens. Training and reading share this, so they cannot drift apart."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

STAND_INS = ("me", "we", "-")  # tokens 1 to 3 of every window. `-` is the value of an ending that names none.
PREDICATES = (
    *("works_at", "role", "reports_to", "member_of", "lives_in", "studied_at", "married_to", "prefers", "owned_by"),
    *("led_by", "assigned_to", "created_by", "status", "due", "uses", "depends_on", "runs_on", "located_in"),
    *("part_of", "version", "replaced_by", "succeeds", "also_called", "renamed_to", "has", "decided"),
)
STANCES = ("is", "started", "will_start", "ended", "will_end", "was", "is_not")
POINTERS = ("from", "to", "for", "attr")
MARKS = ("also", "all", "temp")
MOST_TOKENS = 192
WIDEST_SPAN = 28  # tokens

_HEADING_WORDS = 14
_LOOKS_BACK = re.compile(r"(?:\S+ ){0,14}\W*(?:he|she|they|it|his|her|him|their|its|them|this|both)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Encoded:
    """A window as the model sees it."""

    shown: str
    text_start: int  # in `shown`
    ids: list[int]
    offsets: list[tuple[int, int]]
    may_start: list[bool]  # a span, at each token
    may_end: list[bool]


def shown_of(kind: str, context: tuple[str, ...], before: str, text: str) -> str:
    """The words that the model gets. Context costs time, so it is cut to what the labels were seen to need."""
    above = (" ".join(words.split()[:_HEADING_WORDS]) for words in (*context[:1], *context[1:][-2:]))
    is_needed = before.endswith(":") or (before and _LOOKS_BACK.match(text))
    return f"{' '.join(STAND_INS)} {kind} {' | '.join(above)}{f' ¶ {before}' if is_needed else ''}\n{text}"


def encode(shown: str, tokenizer: "Tokenizer") -> Encoded:
    """Gives `[CLS] context [SEP] text [SEP]`. The words are never taken for special tokens."""
    text_start = shown.index("\n") + 1
    ids, offsets = [1], [(0, 0)]
    parts = (0, shown[: text_start - 1], MOST_TOKENS // 2), (text_start, shown[text_start:], MOST_TOKENS)
    for base, part, most in parts:
        found = tokenizer.encode(part, add_special_tokens=False)
        room = most - len(ids) - 1
        ids += [*(token if token > 2 else 3 for token in found.ids[:room]), 2]
        for start, end in found.offsets[:room]:
            offsets.append((base + end - len(part[start:end].lstrip()), base + end))
        offsets.append((0, 0))
    first = len(STAND_INS) + 2
    is_word = [at >= first and start < end for at, (start, end) in enumerate(offsets)]
    may_start = [word and _is_edge(shown, start) for word, (start, _) in zip(is_word, offsets, strict=True)]
    may_end = [word and _is_edge(shown, end) for word, (_, end) in zip(is_word, offsets, strict=True)]
    return Encoded(shown, text_start, ids, offsets, may_start, may_end)


def _is_edge(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return len(pair) < 2 or not (pair.isalpha() or pair.isdigit())
