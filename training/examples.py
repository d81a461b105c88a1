"""Turns a window's labels into what the network is trained to give."""

import re
from dataclasses import dataclass, field
from itertools import product

from tokenizers import CompiledTokenizer

from erstwhile_extractors.model.encoding import (
    MARKS,
    POINTERS,
    PREDICATES,
    STANCES,
    STAND_INS,
    WIDEST_SPAN,
    Encoded,
    encode,
    shown_of,
)
from erstwhile_extractors.prose.wording import find_name
from labels import Label
from windows import Window

Span = tuple[int, int]  # its first and its last token
STAND_IN_SPANS = [(at, at) for at in range(1, len(STAND_INS) + 1)]


@dataclass(frozen=True, slots=True)
class Fact:
    """A label, as spans and indices."""

    subject: Span
    object: Span
    predicate: int
    stance: int
    marks: list[bool]
    pointers: list[Span | None]


@dataclass(eq=False)
class Example:
    """A window's tokens and facts. A name may stand in several places, so other pairs are right too."""

    encoded: Encoded
    facts: list[Fact] = field(default_factory=list)
    also_right: list[tuple[Span, Span, int]] = field(default_factory=list)

    @property
    def spans(self) -> list[Span]:
        named = (span for fact in self.facts for span in (fact.subject, fact.object, *fact.pointers) if span)
        return list(dict.fromkeys([*STAND_IN_SPANS, *named]))


def example_of(window: Window, labels: list[Label], tokenizer: CompiledTokenizer) -> Example:
    """Leaves out a label whose words the model is not shown."""
    example = Example(encode(shown_of(window.kind, window.context, window.before, window.text), tokenizer))
    encoded, seen = example.encoded, set()

    def cost(one: Span, other: Span) -> int:  # the text is better than its context, and near better than far
        in_context = sum(encoded.offsets[span[0]][0] < encoded.text_start for span in (one, other))
        return 1000 * in_context + (500 if one[0] <= other[1] and other[0] <= one[1] else abs(one[0] - other[0]))

    for label in labels:
        predicate = PREDICATES.index(label.predicate)
        ways = [(a, b) for a, b in product(_places(label.subject, encoded), _places(label.object, encoded)) if a != b]
        example.also_right += [(subject, value, predicate) for subject, value in ways]
        if label.predicate == "married_to":
            example.also_right += [(value, subject, predicate) for subject, value in ways]
        if not (ways := [way for way in ways if (way, predicate) not in seen]):
            continue
        subject, value = min(ways, key=lambda way: cost(*way))
        seen.add(((subject, value), predicate))
        pointers = [
            min(_places(label.spans.get(key, ""), encoded), key=lambda span: cost(span, value), default=None)
            for key in POINTERS
        ]
        marks = [mark in label.marks for mark in MARKS]
        example.facts.append(Fact(subject, value, predicate, STANCES.index(label.stance), marks, pointers))
    return example


def _places(words: str, encoded: Encoded) -> list[Span]:
    if words in STAND_INS or not words:
        return [STAND_IN_SPANS[STAND_INS.index(words)]] if words else []
    extents, at = [], 0
    while found := find_name(words, encoded.shown[at:]):
        extents.append((at + found[0], at + found[1]))
        at += found[1]
    spans = []
    for start, end in extents or [match.span() for match in re.finditer(re.escape(words), encoded.shown)]:
        inside = [at for at, (a, b) in enumerate(encoded.offsets) if a < b and a < end and b > start]
        if inside and encoded.may_start[inside[0]] and encoded.may_end[inside[-1]]:
            spans.append((inside[0], inside[-1]))
    return [span for span in spans if span[1] - span[0] < WIDEST_SPAN]
