"""Gives a history's spells and conflicts their ids and their stored form."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.conflicts import Conflict, ConflictSide, settled_disputes
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.ranks import RankedHistory
from erstwhile_graph.resolve.results import Resolution, ResolvedContradiction, ResolvedFact, ResolvedSide, Window


class Writer:
    def __init__(
        self,
        entity: str,
        name: str,
        predicate: str,
        history: RankedHistory,
        conflicts: list[Conflict],
        merge_rows: Callable[[str], list[int]],
    ) -> None:
        self.merge_rows = merge_rows
        self.entity, self.name, self.predicate = entity, name, predicate
        self.history, self.conflicts = history, conflicts
        self.intervals = sorted(history.intervals, key=lambda s: (s.opened, s.ends, s.value, s.qualifier, -s.rank))
        self.firsts = {interval: first_recorded(interval.support or interval.endings) for interval in self.intervals}
        occurrences: dict[str, int] = defaultdict(int)
        self.ids: dict[ValidInterval, str] = {}
        for interval, first in sorted(self.firsts.items(), key=lambda item: -item[0].rank):  # the higher keep their ids
            occurrences[first.tracked.id] += 1
            self.ids[interval] = repeated_id(first.tracked.id, occurrences[first.tracked.id])

    def write(self, resolution: Resolution) -> None:
        disputed = {side.interval for conflict in self.conflicts if conflict.kind != "stale" for side in conflict.sides}
        settled = settled_disputes(self.history)
        predecessors: dict[ValidInterval, list[ValidInterval]] = defaultdict(list)
        for interval in (interval for interval in self.intervals if not interval.is_weak):
            for successor in interval.successors:
                predecessors[successor].append(interval)
        for interval in self.intervals:
            resolution.facts.append(
                self._fact(interval, interval in disputed, settled.get(interval, []), predecessors[interval])
            )
        resolution.contradictions.extend(map(self._contradiction, self.conflicts))

    def _fact(
        self, interval: ValidInterval, disputed: bool, settled: list[Window], predecessors: list[ValidInterval]
    ) -> ResolvedFact:
        first, valid_from = self.firsts[interval], interval.valid_from
        all_evidence, witnesses = interval.all_evidence, interval.support or interval.endings
        decisions, partial_decisions = self._decisions_on(interval)
        return ResolvedFact(
            id=self.ids[interval],
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            object=interval.value,
            object_name=first.value_name,
            named=first.claim.named or any(t.claim.named for t in all_evidence),
            qualifier=next(filter(None, [t.claim.qualifier for t in witnesses]), ""),
            valid_from=valid_from,
            valid_to=interval.valid_to,
            start_stated=valid_from is not None and valid_from in [t.claim.valid_from for t in interval.support],
            window=(interval.begins, interval.ends),
            rows=tuple([t.tracked.row for t in all_evidence]),
            backing=(*[t.tracked.row for t in interval.backing], *sorted(decisions)),
            partial_decisions=tuple(sorted(partial_decisions)),
            confidence=max([t.claim.confidence for t in witnesses if t.rank == interval.rank]),
            disputed=disputed,
            was_disputed=tuple(settled),
            supersedes=tuple(map(self.ids.__getitem__, predecessors)),
            superseded_by=tuple(map(self.ids.__getitem__, interval.successors)),
            echo=self.predicate in SYMMETRIC and min(witnesses, key=lambda t: t.order).mirrored,
        )

    def _decisions_on(self, interval: ValidInterval) -> tuple[set[int], set[int]]:
        """The rows of those that are wholly in view, and of the others."""
        whole, partial = set[int](), set[int]()
        for evidence in interval.all_evidence:
            if evidence.value not in (interval.value, ""):
                continue
            for case in evidence.amendment.cases if evidence.amendment else ():
                (whole if case.is_whole else partial).add(case.row)
            for name in filter(None, (evidence.claim.subject, evidence.claim.object)):
                whole.update(self.merge_rows(name))
            if evidence.expiry:
                whole.add(evidence.expiry.mark.row)
        return whole, partial

    def _rows_of(self, side: ConflictSide) -> tuple[int, ...]:
        """A decision cites claims by id, so a side also quotes the other lines that have one of its ids."""
        own = [t.tracked for t in side.all_evidence + side.agreeing]
        twins = [row for id_ in dict.fromkeys(t.id for t in own) for row in self._standing_rows.get(id_, ())]
        return tuple(dict.fromkeys([t.row for t in own] + twins))

    @cached_property
    def _standing_rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        for evidence in (
            t for interval in self.intervals for t in interval.all_evidence + interval.backing if t.stands
        ):
            rows[evidence.tracked.id].append(evidence.tracked.row)
        return rows

    def _contradiction(self, conflict: Conflict) -> ResolvedContradiction:
        leading = [first_recorded(side.all_evidence) for side in conflict.sides]
        one_pair = conflict.kind != "value" and self.predicate in SYMMETRIC
        return ResolvedContradiction(
            id=content_id(conflict.kind, *sorted(t.tracked.id for t in leading)),
            kind=conflict.kind,
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            sides=tuple(
                ResolvedSide(
                    says=side.says,
                    rows=self._rows_of(side),
                    fact_id=side.interval and self.ids[side.interval],
                    rivals=side.rivals,
                )
                for side in conflict.sides
            ),
            opens_at=conflict.opens_at,
            echo=conflict.sides[0].interval is None
            if conflict.kind == "cycle"
            else one_pair and min(conflict.sides[0].all_evidence, key=lambda t: t.order).mirrored,
        )


def first_recorded(all_evidence: list[Evidence]) -> Evidence:
    return all_evidence[0] if len(all_evidence) == 1 else min(all_evidence, key=_by_first_record)


def _by_first_record(evidence: Evidence) -> tuple[object, ...]:
    claim = evidence.claim
    return -evidence.rank, evidence.tracked.recorded_at, evidence.order, claim.subject, claim.object
