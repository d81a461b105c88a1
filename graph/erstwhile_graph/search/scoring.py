"""Reads a query, in which nothing is syntax, and scores blocks for it by BM25."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.terms import folded, stem, terms_of, words_of
from erstwhile_graph.times import MAX_INSTANT, Instant

_STOP_WORDS = """
    a about after all also am an and any are as at be been before being both but by can could did do does doing during
    for from had has have having he her here hers him his how i if in into is it its many may me might much my of on or
    our she should so some than that the their them then there these they this those to us was we were what when where
    which while who whom whose why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_NAME = re.compile(r"\b(?:[A-Z]{2,3}|May|(?<=\w )(?:Will|Can|An|[A-HJ-Z]))\b")  # "the IT budget", "plan A"
_LONGEST = 20_000  # characters that are read
_MOST_TERMS = 64
_STAMP = re.compile(r"^[\W\d]*\d{4}[-/.]\d\d[-/.]\d\d(?:[T ]\d\d:\d\d[\d:Z]*)?|^\W*\d\d?:\d\d")
_WORD = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]|[^\W\u3041-\u30ff\u3400-\u9fff]+")
_WITHIN_NAMES = frozenset(("of", "the", "and", "de"))
_LONGEST_STATEMENT = 60  # words
_LONGEST_NAME, _LONGEST_PHRASE = 12, 3
_SATURATION, _LENGTH_MATTERS = 0.9, 0.3  # BM25's k1 and b
_USUAL_LENGTH = 25  # terms. A vault's own mean would let hidden notes shape the order.
_IN_CONTEXT = 0.7
_IN_ORDER = 0.25
NEIGHBOURS = {-2: 0.5, -1: 0.7, 1: 0.5, 2: 0.4}  # how much of a block's score is lent, by where it stands
_BETWEEN_ITEMS = 0.3  # of that: a list's items have less to do with each other than paragraphs
_LONGEST_KEPT = 1_000  # characters of a block whose terms stay in memory

_Reading: TypeAlias = tuple[dict[str, float], float]  # the worth of each term in a text, and of their order


@dataclass(frozen=True, slots=True)
class Question:
    """The terms of a query, without its stop words."""

    terms: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]  # of terms that follow each other in it
    text: str  # without its date
    period: tuple[Instant, Instant] | None = None  # that it asks about
    dates: tuple[str, ...] = ()  # in it, as a note may also write them
    is_now: bool = False  # it asks what holds at present
    is_past: bool = False  # by its tense
    present: Instant = MAX_INSTANT  # a later date is a plan, and no news

    def has_its_date_in(self, block: StoredBlock) -> bool:
        """Whether a block names the date that was asked about. Then it tells of that time, whenever it was written."""
        return any(date in block.text.casefold() for date in self.dates)

    @classmethod
    def of(cls, text: str) -> "Question":
        text = text[:_LONGEST]
        words = words_of(text, asking=True)
        names = set() if text.isupper() else {name.lower() for name in _NAME.findall(text)} - {"and", "or"}
        telling = [word for word in words if word not in STOP_WORDS or word in names] or words
        terms = tuple(dict.fromkeys(map(stem, telling)))[:_MOST_TERMS]
        return cls(terms, frozenset(pairwise(map(stem, words))), text)


def differ_in_value(one: str, other: str, asked: Collection[str]) -> bool:
    """Whether two statements are alike but for one stretch, which holds none of the terms in `asked`."""
    (written, a), (other_written, b) = _words(one), _words(other)
    if a == b or (a[:1] != b[:1] and a[-1:] != b[-1:]) or max(len(a), len(b)) > _LONGEST_STATEMENT:
        return False
    before = _shared_start(a, b)
    after = _shared_start(a[before:][::-1], b[before:][::-1])
    values = written[before : len(a) - after], other_written[before : len(b) - after]
    frame = [*a[:before], *a[len(a) - after :]]
    is_field = not after and ":" in _STAMP.sub("", one) and ":" in _STAMP.sub("", other)
    return (
        sum(word not in STOP_WORDS for word in frame) >= (1 if is_field else 2)
        and all(map(_could_be_a_value, values))
        and not _share_a_word(a[before : len(a) - after], b[before : len(b) - after])
        and set(terms_of(" ".join(a))).intersection(asked) <= set(terms_of(" ".join(frame)))
    )


def edge_terms(text: str) -> list[str]:
    """The terms of the first and the last word. A statement that differs only in its value has one of them."""
    words = _words(text)[1]
    return terms_of(" ".join((*words[:1], *words[-1:])))


def _shared_start(a: tuple[str, ...], b: tuple[str, ...]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _share_a_word(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Then they differ in two places, as in "Ana is in Oslo" and "Raj is in Lima"."""
    return bool(STOP_WORDS.intersection(a, b) - _WITHIN_NAMES)


def _could_be_a_value(words: tuple[str, ...]) -> bool:
    lower_case = sum(word.islower() and word not in STOP_WORDS for word in words)
    return len(words) <= _LONGEST_PHRASE or (len(words) <= _LONGEST_NAME and 3 * lower_case <= len(words))


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    written = tuple(_WORD.findall(_STAMP.sub("", text)))
    return written, tuple(map(folded, written))


def _rarity(blocks_with_term: int, blocks: int) -> float:
    """BM25's inverse document frequency of a term."""
    return math.log(1 + (max(blocks, blocks_with_term) - blocks_with_term + 0.5) / (blocks_with_term + 0.5))


def lent(neighbour: StoredBlock, block: StoredBlock) -> float:
    """The share of a neighbour's score that counts for a block."""
    if block.kind == "memory" or (neighbour.context != block.context and neighbour.kind != "heading"):
        return 0.0
    return NEIGHBOURS[neighbour.place - block.place] * (1 if neighbour.kind == "paragraph" else _BETWEEN_ITEMS)


class Scorer:
    """Scores blocks for one question. It reads each text once, since notes from one template share much of theirs."""

    def __init__(self, question: Question, counts: Mapping[str, int], size: int) -> None:
        """`counts` says in how many blocks each term stands, of `size` in all."""
        self.question, self.counts, self._asked = question, counts, frozenset(counts)
        self._rarities = {term: _rarity(count, size) for term, count in counts.items()}
        self._readings: dict[str, _Reading] = {}
        self._contexts: dict[str, dict[str, float]] = {}

    def own_terms(self, block: StoredBlock) -> Mapping[str, float]:
        """The query's terms in the block's own text, and what each is worth."""
        return (self._readings.get(block.text) or self._read(block.text))[0]

    def worth(self, text: str) -> float:
        """The share of the query's terms that a text has, by their rarity."""
        found = self._asked.intersection(terms_of(text))
        return math.fsum(map(self._rarities.__getitem__, found)) / (math.fsum(self._rarities.values()) or 1)

    def matched(self, block: StoredBlock) -> frozenset[str]:
        return frozenset((*self._in_context(block.context), *self.own_terms(block)))

    def score(self, block: StoredBlock, neighbours: Iterable[StoredBlock] = ()) -> float:
        """A block's score: 0 unless it or its context has a term. A neighbour lends only what the block lacks."""
        own, in_order = self._readings.get(block.text) or self._read(block.text)
        worth = self._in_context(block.context).copy()
        if not (own or worth):
            return 0.0
        for term, value in own.items():
            if value > worth.get(term, 0):
                worth[term] = value
        for neighbour in neighbours:
            if (theirs := self.own_terms(neighbour)) and (share := lent(neighbour, block)):
                for term, value in theirs.items():
                    if share * value > worth.get(term, 0):
                        worth[term] = share * value
        return math.fsum(worth.values()) + _IN_ORDER * in_order

    def _read(self, text: str) -> _Reading:
        terms = _kept_terms(text) if len(text) <= _LONGEST_KEPT else terms_of(text)
        own, in_order = {}, 0.0
        if found := self._asked.intersection(terms):
            damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * len(terms) / _USUAL_LENGTH)
            for term in found:
                times = terms.count(term)
                own[term] = self._rarities[term] * times * (_SATURATION + 1) / (times + damping)
        if len(found) > 1 and (pairs := self.question.pairs.intersection(pairwise(terms))):
            in_order = math.fsum(min(own.get(a, 0), own.get(b, 0)) for a, b in pairs)
        self._readings[text] = own, in_order
        return own, in_order

    def _in_context(self, context: str) -> dict[str, float]:
        if context not in self._contexts:
            found = self._asked.intersection(_kept_terms(context))
            self._contexts[context] = {term: _IN_CONTEXT * self._rarities[term] for term in found}
        return self._contexts[context]


@lru_cache(maxsize=8192)
def _kept_terms(text: str) -> tuple[str, ...]:
    """A server's searches meet the same blocks again and again."""
    return tuple(terms_of(text))
