"""Gives scored blocks best first, but never a statement before the one that replaced it."""

from collections.abc import Iterator, Mapping

from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.statements import Statements
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.restatements import differ_in_value
from erstwhile_graph.search.scoring import Scorer
from erstwhile_graph.times import DAWN

_OUTDATED = 0.7  # of its score, which an outdated block keeps


class Ordering:
    """Facts are looked up only for the blocks whose turn has come."""

    def __init__(
        self,
        scores: Mapping[StoredBlock, float],
        scorer: Scorer,
        statements: Statements,
        presenter: Presenter,
        by_meaning: bool,
    ) -> None:
        self._scorer, self._statements, self._by_meaning = scorer, statements, by_meaning
        self._scores = dict(scores)
        self._waiting = sorted(scores, key=self._merit)
        self._demoted: set[int] = set()
        self._as_of = presenter.view.as_of

    def __iter__(self) -> Iterator[StoredBlock]:
        shown: set[int] = set()  # notes
        while self._waiting:
            block = self._waiting.pop()
            # Every block of a note matches its title, and one is enough to show that.
            if block.note in shown and self._matches_only_by_context(block):
                continue
            for due in self._with_its_betters(block):
                shown.add(due.note)
                yield due

    def _with_its_betters(self, block: StoredBlock) -> Iterator[StoredBlock]:
        standing = self._statements.of(block)
        betters = self._corrections(block) if standing.outdated else []
        betters += [other for other in self._restatements(block) if other not in betters]
        for better in betters:
            self._waiting.remove(better)
        yield from betters
        if standing.outdated and block.row not in self._demoted:
            self._demoted.add(block.row)
            self._scores[block] *= _OUTDATED
            self._waiting = sorted([*self._waiting, block], key=self._merit)
        else:
            yield block

    def _corrections(self, block: StoredBlock) -> list[StoredBlock]:
        """The blocks that state what replaced it, or that it ended."""
        standing = self._statements.of(block)
        notes, ended = self._statements.notes_that_correct(standing), {fact.id for fact in standing.ended}
        others = ((other, self._statements.of(other)) for other in reversed(self._waiting) if other.note in notes)
        return [
            other
            for other, its in others
            if not its.outdated and not its.facts.keys().isdisjoint(standing.replaced_by or ended)
        ]

    def _restatements(self, block: StoredBlock) -> list[StoredBlock]:
        """The later blocks that say the same with another value, newest first. Where rules made facts, those decide."""
        if block.starts is None or block.kind == "heading":
            return []
        matched, own = self._scorer.matched(block), self._scorer.own_terms(block)
        later = (
            other
            for other in self._waiting
            if other.starts is not None
            and block.starts < other.starts <= self._as_of
            and matched <= self._scorer.matched(other)
            and differ_in_value(block.text, other.text, own)
            and not self._statements.of(other).outdated
        )
        return sorted(later, key=lambda other: (other.starts, self._merit(other)), reverse=True)

    def _matches_only_by_context(self, block: StoredBlock) -> bool:
        return not self._by_meaning and not self._scorer.own_terms(block)

    def _merit(self, block: StoredBlock) -> tuple[float, int, int, str]:
        """Of equals, the newer wins, and then the one nearer the top of its note."""
        return self._scores[block], DAWN if block.starts is None else block.starts, -block.place, block.context
