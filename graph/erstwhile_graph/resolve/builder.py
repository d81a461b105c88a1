"""Gives a history's intervals and conflicts their ids and their stored form."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.conflicts import Conflict, ConflictSide, settled_disputes
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.ranks import RankedHistory
from erstwhile_graph.resolve.results import Resolution, ResolvedContradiction, ResolvedFact, ResolvedSide, Window


@dataclass
class ResolutionBuilder:
    """Turns one predicate's valid intervals into facts, and its conflicts into contradictions."""

    entity: str
    name: str
    predicate: str
    history: RankedHistory
    conflicts: list[Conflict]
    merge_rows: Callable[[str], list[int]]

    mark: str  # ends each id, where a page of the same name may say the same

    def __post_init__(self) -> None:
        self.mark = "" if self.predicate in SYMMETRIC else self.mark  # both ends list it under one id
        self.intervals = sorted(self.history.intervals, key=_by_start)
        self.firsts = {interval: first_recorded(interval.support or interval.endings) for interval in self.intervals}
        occurrences: dict[str, int] = defaultdict(int)
        self.ids: dict[ValidInterval, str] = {}
        for interval, first in sorted(self.firsts.items(), key=lambda item: -item[0].rank):  # the higher keep their ids
            occurrences[first.tracked.id] += 1
            self.ids[interval] = repeated_id(first.tracked.id, occurrences[first.tracked.id]) + self.mark

    def add_to(self, resolution: Resolution) -> None:
        disputed = {side.interval for conflict in self.conflicts if conflict.kind != "stale" for side in conflict.sides}
        settled = settled_disputes(self.history)
        predecessors: dict[ValidInterval, list[ValidInterval]] = defaultdict(list)
        for interval in (interval for interval in self.intervals if not interval.is_weak):
            for successor in interval.successors:
                predecessors[successor].append(interval)
        for interval in self.intervals:
            fact = self._fact(interval, interval in disputed, settled.get(interval, []), predecessors[interval])
            resolution.facts.append(fact)
        resolution.contradictions.extend(map(self._contradiction, self.conflicts))

    def _fact(
        self, interval: ValidInterval, disputed: bool, settled: list[Window], predecessors: list[ValidInterval]
    ) -> ResolvedFact:
        first, valid_from = self.firsts[interval], interval.valid_from
        evidence, witnesses = interval.evidence, interval.support or interval.endings
        spelled = [first, *(each for each in witnesses if each.value == interval.value)]
        decisions, partial_decisions = self._decisions_on(interval)
        return ResolvedFact(
            id=self.ids[interval],
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            object=interval.value,
            object_name=fullest_spelling(spelled, attrgetter("value_name")) if first.claim.named else first.value_name,
            named=first.claim.named or any(each.claim.named for each in evidence),
            qualifier=next(filter(None, [each.claim.qualifier or each.claim.purpose for each in witnesses]), ""),
            valid_from=valid_from,
            valid_to=interval.valid_to,
            start_stated=valid_from is not None and valid_from in [each.claim.valid_from for each in interval.support],
            window=(interval.begins, interval.ends),
            rows=tuple([each.tracked.row for each in evidence]),
            implied=tuple([each.tracked.row for each in interval.endings if each.is_implied]),
            backing=(*[each.tracked.row for each in interval.backing], *sorted(decisions)),
            partial_decisions=tuple(sorted(partial_decisions)),
            confidence=max([each.claim.confidence for each in witnesses if each.rank == interval.rank]),
            disputed=disputed,
            was_disputed=tuple(settled),
            supersedes=tuple(map(self.ids.__getitem__, predecessors)),
            superseded_by=tuple(map(self.ids.__getitem__, interval.successors)),
            echo=self.predicate in SYMMETRIC and min(witnesses, key=sort_key).mirrored,
        )

    def _decisions_on(self, interval: ValidInterval) -> tuple[set[int], set[int]]:
        """The rows of those that are wholly in view, and of the others."""
        whole, partial = set[int](), set[int]()
        for piece in interval.evidence:
            if piece.value not in (interval.value, ""):
                continue
            for case in piece.amendment.cases if piece.amendment else ():
                (whole if case.is_whole else partial).add(case.row)
            for name in filter(None, (piece.claim.subject, piece.claim.object)):
                whole.update(self.merge_rows(name))
            if piece.expiry:
                whole.add(piece.expiry.mark.row)
        return whole, partial

    def _side(self, side: ConflictSide) -> ResolvedSide:
        """A decision cites claims by id, so a side also quotes the other lines that have one of its ids."""
        own = [each.tracked for each in side.evidence + side.agreeing]
        twins = [row for id_ in dict.fromkeys(each.id for each in own) for row in self._standing_rows.get(id_, ())]
        rows = tuple(dict.fromkeys([each.row for each in own] + twins))
        fact_id = side.interval and self.ids[side.interval]
        return ResolvedSide(says=side.says, rows=rows, fact_id=fact_id, rivals=side.rivals)

    @cached_property
    def _standing_rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        for interval in self.intervals:
            for piece in interval.evidence + interval.backing:
                if piece.stands:
                    rows[piece.tracked.id].append(piece.tracked.row)
        return rows

    def _contradiction(self, conflict: Conflict) -> ResolvedContradiction:
        leading = [first_recorded(side.evidence) for side in conflict.sides]
        return ResolvedContradiction(
            id=content_id(conflict.kind, *sorted(each.tracked.id for each in leading)) + self.mark,
            kind=conflict.kind,
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            sides=tuple(map(self._side, conflict.sides)),
            opens_at=conflict.opens_at,
            echo=self._is_echo(conflict),
        )

    def _is_echo(self, conflict: Conflict) -> bool:
        """Whether it is mainly another subject's, and is listed there too."""
        first = conflict.sides[0]
        if conflict.kind == "cycle":
            return first.interval is None
        is_of_one_pair = conflict.kind != "value" and self.predicate in SYMMETRIC
        return is_of_one_pair and min(first.evidence, key=sort_key).mirrored


def first_recorded(evidence: list[Evidence]) -> Evidence:
    """The piece that gives a fact its id and its spelling: of the highest rank, the first to be recorded."""
    return evidence[0] if len(evidence) == 1 else min(evidence, key=_by_first_record)


def fullest_spelling(evidence: list[Evidence], spelling: Callable[[Evidence], str]) -> str:
    """Of a name's forms the longest, such as "Oakline Ltd", so that it does not matter which came first."""
    longest = max(len(name_key(spelling(each))) for each in evidence)
    return spelling(first_recorded([each for each in evidence if len(name_key(spelling(each))) == longest]))


def _by_start(interval: ValidInterval) -> tuple[object, ...]:
    return interval.opened, interval.ends, interval.value, interval.qualifier, -interval.rank


def _by_first_record(piece: Evidence) -> tuple[object, ...]:
    claim = piece.claim
    return -piece.rank, piece.tracked.recorded_at, sort_key(piece), claim.subject, claim.object
