"""Scores blocks by BM25, with credit for their headings, their neighbours and the query's word order."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.question import Question
from erstwhile_graph.search.terms import terms_of

_SATURATION, _LENGTH_MATTERS = 0.9, 0.3  # BM25's k1 and b
_USUAL_LENGTH = 25  # terms. A vault's own mean would let hidden notes shape the order.
_IN_CONTEXT = 0.7
_IN_ORDER = 0.25
NEIGHBOURS = {-2: 0.5, -1: 0.7, 1: 0.5, 2: 0.4}  # how much of a block's score is lent, by where it stands
_BETWEEN_ITEMS = 0.3  # of that: a list's items have less to do with each other than paragraphs
_LONGEST_KEPT = 1_000  # characters of a block whose terms stay in memory

_Reading: TypeAlias = tuple[dict[str, float], float]  # the worth of each term in a text, and of their order


def rarity(blocks_with_term: int, blocks: int) -> float:
    """BM25's inverse document frequency of a term."""
    return math.log(1 + (max(blocks, blocks_with_term) - blocks_with_term + 0.5) / (blocks_with_term + 0.5))


def lent(neighbour: StoredBlock, block: StoredBlock) -> float:
    """The share of a neighbour's score that counts for a block."""
    if block.kind == "memory" or (neighbour.context != block.context and neighbour.kind != "heading"):
        return 0.0
    return NEIGHBOURS[neighbour.place - block.place] * (1 if neighbour.kind == "paragraph" else _BETWEEN_ITEMS)


class Scorer:
    """Scores blocks for one question. It reads each text once, since notes from one template share much of theirs."""

    def __init__(self, question: Question, rarities: Mapping[str, float]) -> None:
        self._question, self._rarities = question, rarities
        self._asked, self.has_one_term = frozenset(rarities), len(rarities) == 1
        self._readings: dict[str, _Reading] = {}
        self._contexts: dict[str, dict[str, float]] = {}

    def own_terms(self, block: StoredBlock) -> Mapping[str, float]:
        """The query's terms in the block's own text, and what each is worth."""
        return (self._readings.get(block.text) or self._read(block.text))[0]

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
        if len(found) > 1 and (pairs := self._question.pairs.intersection(pairwise(terms))):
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
