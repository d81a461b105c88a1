"""Turns a window into the model's tokens. Training and reading share this, so they cannot drift apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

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

_CLS, _SEP, _UNKNOWN = 1, 2, 3
_WORD = re.compile(r"\S{1,200}")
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


def encode(shown: str, tokenizer: "CompiledTokenizer") -> Encoded:
    """Gives `[CLS] context [SEP] text [SEP]`. The words are never taken for special tokens."""
    text_start = shown.index("\n") + 1
    ids, offsets = [_CLS], [(0, 0)]
    for start, end, most in ((0, text_start - 1, MOST_TOKENS // 2), (text_start, len(shown), MOST_TOKENS)):
        for token, extent in (*islice(_tokens(shown, start, end, tokenizer), most - len(ids) - 1), (_SEP, (0, 0))):
            ids.append(token)
            offsets.append(extent)
    first = len(STAND_INS) + 2
    is_word = [at >= first and start < end for at, (start, end) in enumerate(offsets)]
    may_start = [word and _is_edge(shown, start) for word, (start, _) in zip(is_word, offsets, strict=True)]
    may_end = [word and _is_edge(shown, end) for word, (_, end) in zip(is_word, offsets, strict=True)]
    return Encoded(shown, text_start, ids, offsets, may_start, may_end)


def _tokens(text: str, start: int, end: int, tokenizer: "CompiledTokenizer") -> Iterator[tuple[int, tuple[int, int]]]:
    """Each token with its place, which the library does not give. One that it has respelled gets what is left."""
    for word in _WORD.finditer(text, start, end):
        ids, at = tokenizer.encode(word[0], add_special_tokens=False).ids, word.start()
        for number, (token, piece) in enumerate(zip(ids, tokenizer.decode_tokens(ids), strict=True), 1):
            found = text.find(piece := piece.removeprefix("▁"), at, word.end())
            first, at = (at, at) if found < 0 else (found, found + len(piece))
            yield max(token, _UNKNOWN), (first, word.end() if number == len(ids) else max(at, first + (found < 0)))


def _is_edge(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return len(pair) < 2 or not (pair.isalpha() or pair.isdigit())
