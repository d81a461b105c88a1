"""Puts the blocks that are current before those that they replaced."""

from bisect import insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from erstwhile_graph.queries.statements import BlockStatus, Statements
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.scoring import Scorer, differ_in_value, edge_terms
from erstwhile_graph.store.block_lookup import BlockLookup
from erstwhile_graph.times import MIN_INSTANT, Instant

_OUTDATED = 0.7  # of its score, which an outdated block keeps
_OUTDATED_ODDS = 0.4  # the same, where scores are odds
_ALIKE_IN_A_NOTE = 4  # hits with the same terms, after which meaning alone adds no more
_SOUGHT_FURTHER = 2  # for so many dated blocks, restatements are also sought beyond the candidates
_MOST_RESTATEMENTS = 20  # that such a search looks at


@dataclass(kw_only=True)
class Ordering:
    """Yields scored blocks in the order of their hits. Facts are looked up only for a block whose turn has come."""

    scores: Mapping[StoredBlock, float]
    scorer: Scorer
    statements: Statements
    lookup: BlockLookup
    as_of: Instant
    by_meaning: bool
    is_partial: bool  # more blocks match than were scored

    def __post_init__(self) -> None:
        self._scores = {block.row: score for block, score in self.scores.items()}
        self._waiting = sorted(self.scores, key=self._merit)
        self._given: set[int] = set()
        self._demoted: set[int] = set()
        self._further = _SOUGHT_FURTHER if self.is_partial else 0

    def __iter__(self) -> Iterator[StoredBlock]:
        shown: dict[int, list[frozenset[str]]] = {}  # for each note, the terms that its hits matched
        while self._waiting:
            block = self._waiting.pop()
            if block.row in self._given or self._adds_nothing(block, shown.get(block.note, [])):
                continue
            for due in self._with_its_betters(block):
                if due.row not in self._given:
                    self._given.add(due.row)
                    if due.kind != "heading":
                        shown.setdefault(due.note, []).append(self.scorer.matched(due))
                    yield due

    def _with_its_betters(self, block: StoredBlock) -> Iterator[StoredBlock]:
        status = self.statements.of(block)
        if block.row not in self._demoted:
            yield from self._corrections(status) if status.outdated else ()
            yield from self._restatements(block)
        if status.outdated and block.row not in self._demoted:
            self._demoted.add(block.row)
            self._scores[block.row] *= _OUTDATED_ODDS if self.by_meaning else _OUTDATED
            insort(self._waiting, block, key=self._merit)
        else:
            yield block

    def _corrections(self, status: BlockStatus) -> list[StoredBlock]:
        """The blocks that state what replaced it, or that it ended. One may match too poorly to be a candidate."""
        places = self.statements.places_that_correct(status)
        notes, facts = {note for note, _ in places}, status.replaced_by or {fact.id for fact in status.ended}
        matching = [other for other in self.lookup.at_lines(places) if self.by_meaning or self.scorer.matched(other)]
        others = {other.row: other for other in (*matching, *self._waiting) if other.note in notes}
        stating = (
            other
            for other in others.values()
            if other.row not in self._given
            and not (its := self.statements.of(other)).outdated
            and not its.facts.keys().isdisjoint(facts)
        )
        of_successor = [other for other in self._waiting if other.note in status.successors][-1:]
        said = {(held.placed.tracked.note, held.placed.lines[0]) for held in filter(None, [status.replacing])}
        replacing = [other for other in self.lookup.at_lines(said) if self.by_meaning or self.scorer.matched(other)]
        return [*replacing, *of_successor, *sorted(stating, key=self._merit, reverse=True)]

    def _restatements(self, block: StoredBlock) -> list[StoredBlock]:
        """The later blocks that say the same with another value, newest first. Where they gave facts, those decide."""
        starts, own = block.starts, self.scorer.own_terms(block)
        if starts is None or block.kind == "heading" or not (own or self.by_meaning):
            return []
        matched, others = self.scorer.matched(block), self._waiting
        if self._further and own:
            self._further -= 1
            period = starts, self.as_of
            others = [*others, *self.lookup.newest_with(matched, edge_terms(block.text), period, _MOST_RESTATEMENTS)]
        later = (
            other
            for other in others
            if other.starts is not None
            and starts < other.starts <= self.as_of
            and other.row not in self._given
            and own.keys() <= self.scorer.own_terms(other).keys()
            and matched <= self.scorer.matched(other)
            and differ_in_value(block.text, other.text, own)
            and not self.statements.of(other).outdated
        )
        return sorted(later, key=lambda other: (other.starts, self._merit(other)), reverse=True)

    def _adds_nothing(self, block: StoredBlock, shown: list[frozenset[str]]) -> bool:
        """Every block of a note matches its title, and one is enough to show that."""
        matched = self.scorer.matched(block)
        if not matched or self.scorer.own_terms(block) or block.kind == "memory":  # a memory has a title of its own
            return False
        return sum(matched <= terms for terms in shown) >= (_ALIKE_IN_A_NOTE if self.by_meaning else 1)

    def _merit(self, block: StoredBlock) -> tuple[float, int, bool, int, str]:
        """Of equals, the newer wins, and then the one nearer the top of its note's body."""
        starts = MIN_INSTANT if block.starts is None else block.starts
        return self._scores.get(block.row, 0), starts, block.kind != "field", -block.place, block.context
