"""Scores blocks by BM25, with credit for their headings, their neighbours and the query's word order."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.question import Question
from erstwhile_graph.search.terms import terms_of

_SATURATION, _LENGTH_MATTERS = 0.9, 0.3  # BM25's k1 and b
_USUAL_LENGTH = 25  # terms. A vault's own mean would let hidden notes shape the order.
_IN_CONTEXT = 0.7
_IN_ORDER = 0.25
NEIGHBOURS = {-2: 0.5, -1: 0.7, 1: 0.5, 2: 0.4}  # how much of a block's score is lent, by where it stands
_BETWEEN_ITEMS = 0.3  # of that: a list's items have less to do with each other than paragraphs


def rarity(blocks_with_term: int, blocks: int) -> float:
    return math.log(1 + (max(blocks, blocks_with_term) - blocks_with_term + 0.5) / (blocks_with_term + 0.5))


def lent(neighbour: StoredBlock, block: StoredBlock) -> float:
    if block.kind == "memory" or (neighbour.context != block.context and neighbour.kind != "heading"):
        return 0.0
    return NEIGHBOURS[neighbour.place - block.place] * (1 if neighbour.kind == "paragraph" else _BETWEEN_ITEMS)


class Scorer:
    def __init__(self, question: Question, rarities: Mapping[str, float]) -> None:
        self._question, self._rarities = question, rarities
        self._asked, self.has_one_term = frozenset(rarities), len(rarities) == 1
        self._read: dict[int, tuple[dict[str, float], float]] = {}

    def own_terms(self, block: StoredBlock) -> Mapping[str, float]:
        """The query's terms in the block's own text, and what each is worth."""
        return self._reading(block)[0]

    def matched(self, block: StoredBlock) -> frozenset[str]:
        return (self._asked & _context_terms(block.context)).union(self.own_terms(block))

    def score(self, block: StoredBlock, neighbours: Iterable[StoredBlock] = ()) -> float:
        """0 unless the block or its context has a term. A neighbour lends only what the block lacks."""
        own, in_order = self._reading(block)
        worth = dict(own)
        for term in self._asked & _context_terms(block.context):
            worth[term] = max(worth.get(term, 0), _IN_CONTEXT * self._rarities[term])
        for neighbour in neighbours if worth else ():
            if (theirs := self._reading(neighbour)[0]) and (share := lent(neighbour, block)):
                for term, value in theirs.items():
                    if share * value > worth.get(term, 0):
                        worth[term] = share * value
        return math.fsum(worth.values()) + _IN_ORDER * in_order

    def _reading(self, block: StoredBlock) -> tuple[dict[str, float], float]:
        if block.row not in self._read:
            terms, rarities = terms_of(block.text), self._rarities
            damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * len(terms) / _USUAL_LENGTH)
            counts = ((term, terms.count(term)) for term in self._asked.intersection(terms))
            own = {term: rarities[term] * n * (_SATURATION + 1) / (n + damping) for term, n in counts}
            pairs = self._question.pairs.intersection(pairwise(terms)) if len(own) > 1 else ()
            self._read[block.row] = own, math.fsum(min(own.get(a, 0), own.get(b, 0)) for a, b in pairs)
        return self._read[block.row]


@lru_cache(maxsize=4096)
def _context_terms(context: str) -> frozenset[str]:
    return frozenset(terms_of(context))
