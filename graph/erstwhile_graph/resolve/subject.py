"""Gathers the claims that bear on one subject, and writes out what they add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.link import Linker, NameLink
from erstwhile_graph.model import Authority, Stance, TrackedClaim
from erstwhile_graph.predicates import BUILT_IN
from erstwhile_graph.resolve.conflicts import Conflict, Side, conflicts_in, settled_disputes
from erstwhile_graph.resolve.kinds import predicate_of
from erstwhile_graph.resolve.loops import loop_through
from erstwhile_graph.resolve.ranks import RankedHistory, ranked_history
from erstwhile_graph.resolve.results import Resolution, ResolvedContradiction, ResolvedFact, ResolvedSide, Window
from erstwhile_graph.resolve.spell import Spell
from erstwhile_graph.resolve.testimony import Testimony
from erstwhile_graph.vocabulary import Vocabulary

SYMMETRIC = tuple(name for name, predicate in BUILT_IN.items() if predicate.symmetric)


class ClaimSource(Protocol):
    """The claims of one view, by the keys of their names as written."""

    vocabulary: Vocabulary

    def about(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]: ...
    def naming(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]: ...
    def links_touching(self, key: str) -> Sequence[NameLink]: ...


class Resolver:
    def __init__(self, source: ClaimSource, with_weak: bool = False) -> None:
        self.source, self.with_weak = source, with_weak
        self.linker = Linker(source.links_touching, source.vocabulary)
        self._replacements = cache(self._read_replacements)

    def resolve(self, entity: str) -> Resolution:
        by_predicate: dict[str, list[Testimony]] = defaultdict(list)
        testimonies = self._testimonies(entity)
        no_lower = cache(lambda rank: [t for t in testimonies if t.rank >= rank])
        for testimony in testimonies:
            if predicate := predicate_of(testimony.claim, entity, no_lower(testimony.rank), self.linker):
                by_predicate[predicate].append(testimony)
        if not by_predicate:
            return Resolution([], [])
        first = min((t for group in by_predicate.values() for t in group), key=_by_first_record)
        name = self.linker.display(entity) or (first.claim.object if first.mirrored else first.claim.subject)
        histories = {predicate: self._history(predicate, group) for predicate, group in sorted(by_predicate.items())}
        _end_roles_with_jobs(histories)
        resolution = Resolution([], [])
        for predicate, history in histories.items():
            if predicate in SYMMETRIC:
                self._end_with_other_side(entity, predicate, history)
            conflicts = conflicts_in(history) + (self._loop(entity, history) if predicate == "replaced_by" else [])
            _Writer(entity, name, predicate, history, conflicts).write(resolution)
        return resolution

    def _testimonies(self, entity: str, predicate: str | None = None) -> list[Testimony]:
        linker, found = self.linker, []
        for key in linker.keys_of(entity):
            about = self.source.about(key, predicate)
            found += [self._testimony(t) for t in about if linker.subject_of(t.claim) == entity]
            for symmetric in (name for name in SYMMETRIC if predicate in (None, name)):
                naming = self.source.naming(key, symmetric)
                found += [self._testimony(t, mirrored=True) for t in naming if linker.object_of(t.claim) == entity]
        return [
            t for t in found if (self.with_weak or not t.claim.is_weak) and not (t.claim.named and t.value == entity)
        ]

    def _testimony(self, tracked: TrackedClaim, mirrored: bool = False) -> Testimony:
        claim, linker = tracked.claim, self.linker
        value = linker.subject_of(claim) if mirrored else linker.object_of(claim)
        literal = linker.vocabulary.named(claim.predicate).object.is_literal
        name = (None if literal or not value else linker.display(value)) or (
            claim.subject if mirrored else claim.object
        )
        qualifier = claim.qualifier and linker.entity(claim.qualifier)
        return Testimony(tracked, value, name, qualifier, claim.page and linker.entity(claim.page), mirrored)

    def _history(self, predicate: str, testimonies: list[Testimony]) -> RankedHistory:
        known = self.source.vocabulary.known.get(predicate)
        return ranked_history(
            testimonies, known.many if known else None, lambda page: [t.value for t in self._replacements(page)]
        )

    def _read_replacements(self, entity: str) -> list[Testimony]:
        """Explicit links only. A dated line that says "went back to X" is a change over time, not a loop."""
        links = self._testimonies(entity, "replaced_by")
        explicit = (t for t in links if t.stands and t.claim.stance == Stance.HOLDS and t.rank >= Authority.STATED)
        return sorted((t for t in explicit if t.claim.editable or t.claim.extractor == "fields"), key=lambda t: t.order)

    def _end_with_other_side(self, entity: str, predicate: str, history: RankedHistory) -> None:
        """A marriage is over for both once either has married again."""
        for spell in history.spells:
            theirs = self._history(predicate, self._testimonies(spell.value, predicate))
            for same in theirs.spells:
                if same.value == entity and same.opened < spell.ends:
                    history.end_with(spell, same)

    def _loop(self, entity: str, history: RankedHistory) -> list[Conflict]:
        members = loop_through(entity, lambda node: [t.value for t in self._replacements(node)])
        own = {spell.value: spell for spell in history.spells if spell.rank >= Authority.STATED}
        sides = [
            Side(f"{t.claim.subject} replaced by {t.value_name}", [t], own.get(t.value) if node == entity else None)
            for node in members
            for t in self._replacements(node)
            if t.value in members
        ]
        return [Conflict("cycle", sides)] if sides else []


def _by_first_record(testimony: Testimony) -> tuple[object, ...]:
    claim = testimony.claim
    return -testimony.rank, testimony.tracked.recorded_at, testimony.order, claim.subject, claim.object


def _end_roles_with_jobs(histories: dict[str, RankedHistory]) -> None:
    if (roles := histories.get("role")) and (jobs := histories.get("works_at")):
        for role in roles.spells:
            for job in (job for job in jobs.spells if job.value == role.qualifier):
                roles.end_with(role, job)


class _Writer:
    """Gives one history's spells and conflicts their ids and their stored form."""

    def __init__(
        self, entity: str, name: str, predicate: str, history: RankedHistory, conflicts: list[Conflict]
    ) -> None:
        self.entity, self.name, self.predicate = entity, name, predicate
        self.history, self.conflicts = history, conflicts
        self.spells = sorted(history.spells, key=lambda s: (s.opened, s.ends, s.value, s.qualifier, -s.rank))
        self.firsts = {spell: min(spell.support or spell.endings, key=_by_first_record) for spell in self.spells}
        occurrences: Counter[str] = Counter()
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
        first = self.firsts[spell]
        valid_from = spell.valid_from
        return ResolvedFact(
            id=self.ids[spell],
            subject=self.entity,
            subject_name=self.name,
            predicate=self.predicate,
            object=spell.value,
            object_name=first.value_name,
            named=any(t.claim.named for t in spell.testimonies),
            qualifier=next((t.claim.qualifier for t in spell.support or spell.endings if t.claim.qualifier), ""),
            valid_from=valid_from,
            valid_to=spell.valid_to,
            start_stated=valid_from is not None and any(t.claim.valid_from == valid_from for t in spell.support),
            window=(spell.begins, spell.ends),
            rows=tuple(t.tracked.row for t in spell.testimonies),
            backing=tuple(t.tracked.row for t in spell.backing),
            confidence=max(t.claim.confidence for t in spell.support or spell.endings if t.rank == spell.rank),
            disputed=disputed,
            was_disputed=tuple(settled),
            supersedes=tuple(self.ids[s] for s in predecessors),
            superseded_by=tuple(self.ids[s] for s in spell.successors),
            echo=min(spell.support or spell.endings, key=lambda t: t.order).mirrored,
        )

    def _contradiction(self, conflict: Conflict) -> ResolvedContradiction:
        leading = [min(side.testimonies, key=_by_first_record) for side in conflict.sides]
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
                    rows=tuple(t.tracked.row for t in side.testimonies),
                    fact_id=side.spell and self.ids[side.spell],
                )
                for side in conflict.sides
            ),
            opens_at=conflict.opens_at,
            echo=conflict.sides[0].spell is None
            if conflict.kind == "cycle"
            else one_pair and min(conflict.sides[0].testimonies, key=lambda t: t.order).mirrored,
        )
