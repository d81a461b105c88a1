"""Gathers the blocks that may answer one question, and scores them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from erstwhile_graph.queries.statements import Statements
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.ranking import Match, first_scores, last_scores, timeliness
from erstwhile_graph.search.readable import readable, sentences_of, wording_of
from erstwhile_graph.search.scoring import NEIGHBOURS, Scorer, lent
from erstwhile_graph.search.terms import terms_of
from erstwhile_graph.store.block_lookup import BlockLookup
from erstwhile_graph.times import DAY

_WITH_NEIGHBOURS = 3  # one candidate in so many is scored again with the blocks around it
_LONGEST_RERANKED = 420  # characters of a block
_SHORT_PERIOD = 31 * DAY  # of which all text is a candidate


class Meaning(Protocol):
    """What the models make of one question."""

    def nearest(self, limit: int, lookup: BlockLookup) -> list[int]: ...

    def nearness(self, rows: Iterable[int]) -> Mapping[int, float]:
        """For those that have a vector: 0 if unrelated, and about 1 if alike."""

    def relevance(self, passages: Sequence[str]) -> list[float] | None:
        """The log-odds that each passage answers the question. None with no reranker."""


class Matcher:
    """Scores one question's candidates: by words alone, or with `meaning` as odds."""

    def __init__(self, lookup: BlockLookup, scorer: Scorer, meaning: Meaning | None, uses_words: bool) -> None:
        self._lookup, self._scorer, self._meaning, self._uses_words = lookup, scorer, meaning, uses_words
        self.relevance: dict[StoredBlock, float] = {}  # as the reranker gave it

    def matches(self, breadth: int) -> tuple[dict[StoredBlock, Match], bool]:
        """How some `breadth` candidates and their neighbours match, and whether there may be more."""
        rows, others, may_be_more = self._candidates(breadth)
        blocks = self._lookup.get(rows | others)
        alone = self._matched({block: [] for block in blocks}, others)
        if len(self._scorer.counts) < 2 and self._meaning is None:  # then a neighbour has nothing to lend
            return alone, may_be_more
        at = {(block.note, block.place): block for block in blocks}
        leading = _leading(self.scores(alone), breadth // _WITH_NEIGHBOURS)
        beside = {(block.note, block.place + step) for block in leading for step in NEIGHBOURS}
        blocks += (added := self._lookup.at_places(beside - at.keys()))
        at |= {(block.note, block.place): block for block in added}
        around = {b: [near for step in NEIGHBOURS if (near := at.get((b.note, b.place + step)))] for b in blocks}
        return self._matched(around, others), may_be_more

    def scores(self, matches: Mapping[StoredBlock, Match]) -> dict[StoredBlock, float]:
        """Without meaning, only a time that the question names changes the order of the words' scores."""
        question = self._scorer.question
        if self._meaning:
            return {block: math.exp(score) for block, score in first_scores(matches, question).items()}
        if not question.period:
            return {block: match.words for block, match in matches.items()}
        timely = timeliness(matches, question)
        return {block: (match.words + 0.5) * math.exp(timely[block] / 5) for block, match in matches.items()}

    def reranked(self, matches: dict[StoredBlock, Match], statements: Statements, n: int) -> dict[StoredBlock, float]:
        """The scores after the reranker has read `n` leading blocks. A wider round adds only what is unlikely."""
        if self._meaning and not self.relevance:
            leading = _leading(self.scores(matches), n)
            read = self._meaning.relevance([wording_of(b.context, _window(b, self._scorer)) for b in leading])
            self.relevance = dict(zip(leading, read or (), strict=False))
        if not self.relevance:
            return self.scores(matches)
        stating = set(filter(statements.has_claims, self.relevance))
        last = last_scores(matches, self._scorer.question, self.relevance, stating)
        return {block: math.exp(score) for block, score in last.items()}

    def _candidates(self, breadth: int) -> tuple[set[int], set[int], bool]:
        """The rows that have the question's words, those that count without them, and whether there may be more."""
        counts, question = self._scorer.counts, self._scorer.question
        lookups, by_words, others, may_be_more = [self._lookup], set[int](), set[int](), False
        if period := question.period:  # or what is said more often at other times would crowd that time out
            length = max(period[1] - period[0], DAY)
            lookups.append(self._lookup.within(period[0] - 4 * length, period[1] + length))
            others, may_be_more = self._lookup.with_phrases(map(terms_of, question.dates), breadth)
            if length <= _SHORT_PERIOD or not counts:
                dated = self._lookup.within(period[0], period[1] - 1).of_the_period(breadth)
                others, may_be_more = others | dated, may_be_more or len(dated) == breadth
        for lookup in lookups if counts else ():
            rows, is_cut = lookup.matching(counts, breadth) if self._uses_words else (set(), False)
            nearest = self._meaning.nearest(breadth, lookup) if self._meaning else []
            by_words, others = by_words | rows, others.union(nearest)
            may_be_more |= is_cut or len(nearest) == breadth
        return by_words, others, may_be_more

    def _matched(self, around: Mapping[StoredBlock, list[StoredBlock]], others: set[int]) -> dict[StoredBlock, Match]:
        by_words = {b: self._scorer.score(b, near) if self._uses_words else 0.0 for b, near in around.items()}
        best = max(by_words.values(), default=0) or 1
        alike = self._meaning.nearness(block.row for block in around) if self._meaning else {}

        def match(block: StoredBlock, words: float) -> Match:
            if block.row not in alike:  # what was just written must not lose for want of a vector
                return Match(words, 0.8 * words, 0.3 * words)
            borrowed = (lent(other, block) * alike.get(other.row, 0) for other in around[block])
            return Match(words, alike[block.row], max(borrowed, default=0))

        return {block: match(block, words / best) for block, words in by_words.items() if words or block.row in others}


def _leading(scores: Mapping[StoredBlock, float], count: int) -> list[StoredBlock]:
    return sorted(scores, key=lambda block: (-scores[block], -block.row))[:count]


def _window(block: StoredBlock, scorer: Scorer) -> str:
    """The sentences of a long block that have most of the question's words."""
    text = readable(block.text)
    if len(text) <= _LONGEST_RERANKED:
        return text
    sentences = sentences_of(text)[:200]
    windows = (" ".join(sentences[first : first + 8])[:_LONGEST_RERANKED] for first in range(len(sentences)))
    return max(windows, key=scorer.worth)
