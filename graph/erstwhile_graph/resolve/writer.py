"""Gives a history's spells and conflicts their ids and their stored form."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.conflicts import Conflict, Side, settled_disputes
from erstwhile_graph.resolve.evidence import Testimony
from erstwhile_graph.resolve.interval import Spell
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
        self.spells = sorted(history.spells, key=lambda s: (s.opened, s.ends, s.value, s.qualifier, -s.rank))
        self.firsts = {spell: first_recorded(spell.support or spell.endings) for spell in self.spells}
        occurrences: dict[str, int] = defaultdict(int)
        self.ids: dict[Spell, str] = {}
        for spell, first in sorted(self.firsts.items(), key=lambda item: -item[0].rank):  # the higher keep their ids
            occurrences[first.tracked.id] += 1
            self.ids[spell] = repeated_id(first.tracked.id, occurrences[first.tracked.id])

    def write(self, resolution: Resolution) -> None:
        disputed = {side.spell for conflict in self.conflicts if conflict.kind != "stale" for side in conflict.sides}
        settled = settled_disputes(self.history)
        predecessors: dict[Spell, list[Spell]] = defaultdict(list)
        for spell in (spell for spell in self.spells if not spell.is_weak):
            for successor in spell.successors:
                predecessors[successor].append(spell)
        for spell in self.spells:
            resolution.facts.append(self._fact(spell, spell in disputed, settled.get(spell, []), predecessors[spell]))
        resolution.contradictions.extend(map(self._contradiction, self.conflicts))

    def _fact(self, spell: Spell, disputed: bool, settled: list[Window], predecessors: list[Spell]) -> ResolvedFact:
        first, valid_from = self.firsts[spell], spell.valid_from
        testimonies, witnesses = spell.testimonies, spell.support or spell.endings
        rulings, partial_rulings = self._rulings_on(spell)
        return ResolvedFact(
            id=self.ids[spell],
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            object=spell.value,
            object_name=first.value_name,
            named=first.claim.named or any(t.claim.named for t in testimonies),
            qualifier=next(filter(None, [t.claim.qualifier for t in witnesses]), ""),
            valid_from=valid_from,
            valid_to=spell.valid_to,
            start_stated=valid_from is not None and valid_from in [t.claim.valid_from for t in spell.support],
            window=(spell.begins, spell.ends),
            rows=tuple([t.tracked.row for t in testimonies]),
            backing=(*[t.tracked.row for t in spell.backing], *sorted(rulings)),
            partial_rulings=tuple(sorted(partial_rulings)),
            confidence=max([t.claim.confidence for t in witnesses if t.rank == spell.rank]),
            disputed=disputed,
            was_disputed=tuple(settled),
            supersedes=tuple(map(self.ids.__getitem__, predecessors)),
            superseded_by=tuple(map(self.ids.__getitem__, spell.successors)),
            echo=self.predicate in SYMMETRIC and min(witnesses, key=lambda t: t.order).mirrored,
        )

    def _rulings_on(self, spell: Spell) -> tuple[set[int], set[int]]:
        """The rows of those that are wholly in view, and of the others."""
        whole, partial = set[int](), set[int]()
        for testimony in spell.testimonies:
            if testimony.value not in (spell.value, ""):
                continue
            for case in testimony.amendment.cases if testimony.amendment else ():
                (whole if case.is_whole else partial).add(case.row)
            for name in filter(None, (testimony.claim.subject, testimony.claim.object)):
                whole.update(self.merge_rows(name))
            if testimony.lapse:
                whole.add(testimony.lapse.mark.row)
        return whole, partial

    def _rows_of(self, side: Side) -> tuple[int, ...]:
        """A decision cites claims by id, so a side also quotes the other lines that have one of its ids."""
        own = [t.tracked for t in side.testimonies + side.agreeing]
        twins = [row for id_ in dict.fromkeys(t.id for t in own) for row in self._standing_rows.get(id_, ())]
        return tuple(dict.fromkeys([t.row for t in own] + twins))

    @cached_property
    def _standing_rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        for testimony in (t for spell in self.spells for t in spell.testimonies + spell.backing if t.stands):
            rows[testimony.tracked.id].append(testimony.tracked.row)
        return rows

    def _contradiction(self, conflict: Conflict) -> ResolvedContradiction:
        leading = [first_recorded(side.testimonies) for side in conflict.sides]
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
                    fact_id=side.spell and self.ids[side.spell],
                    rivals=side.rivals,
                )
                for side in conflict.sides
            ),
            opens_at=conflict.opens_at,
            echo=conflict.sides[0].spell is None
            if conflict.kind == "cycle"
            else one_pair and min(conflict.sides[0].testimonies, key=lambda t: t.order).mirrored,
        )


def first_recorded(testimonies: list[Testimony]) -> Testimony:
    return testimonies[0] if len(testimonies) == 1 else min(testimonies, key=_by_first_record)


def _by_first_record(testimony: Testimony) -> tuple[object, ...]:
    claim = testimony.claim
    return -testimony.rank, testimony.tracked.recorded_at, testimony.order, claim.subject, claim.object
