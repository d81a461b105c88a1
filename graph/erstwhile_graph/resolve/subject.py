"""Gathers the claims that bear on one subject, and writes out what they add up to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.link import KEPT_NAMES, Linker
from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.model import Authority, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import BUILT_IN
from erstwhile_graph.resolve.amendments import Amendment, amendments_by_row
from erstwhile_graph.resolve.citations import RULED_AT_EITHER_END, Citations
from erstwhile_graph.resolve.conflicts import Conflict, Side, conflicts_in, settled_disputes
from erstwhile_graph.resolve.kinds import SETTLED_BY_OTHERS, predicate_of
from erstwhile_graph.resolve.lapses import lapse_of
from erstwhile_graph.resolve.loops import loop_through
from erstwhile_graph.resolve.ranks import RankedHistory, overturning, ranked_history
from erstwhile_graph.resolve.results import Resolution, ResolvedContradiction, ResolvedFact, ResolvedSide, Window
from erstwhile_graph.resolve.ruled_names import RuledNames
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.resolve.spell import Spell
from erstwhile_graph.resolve.testimony import Testimony
from erstwhile_graph.rulings import MERGED

SYMMETRIC = tuple(name for name, predicate in BUILT_IN.items() if predicate.symmetric)
_NEED_OTHERS = {*SETTLED_BY_OTHERS, "role"}  # predicates whose facts rest on claims of other predicates too


class Resolver:
    def __init__(self, source: ClaimSource, with_weak: bool = False, linker: Linker | None = None) -> None:
        self.source, self.with_weak = source, with_weak
        self.names = RuledNames(source)
        self.linker = linker or Linker(self.names.links_touching, source.vocabulary)
        self.citations = Citations(self.names, self.linker)
        self._merge_rows = lru_cache(KEPT_NAMES)(self._read_merge_rows)
        self._replacements = lru_cache(KEPT_NAMES)(self._read_replacements)

    def resolve(self, entity: str, values: Collection[str] | None = None) -> Resolution:
        """With `values`, only the predicates that have had one of them."""
        by_predicate: dict[str, list[Testimony]] = defaultdict(list)
        testimonies = self._testimonies(entity, values=values)
        no_lower = {rank: [t for t in testimonies if t.rank >= rank] for rank in {t.rank for t in testimonies}}
        for testimony in testimonies:
            if predicate := predicate_of(testimony.claim, entity, no_lower[testimony.rank], self.linker):
                by_predicate[predicate].append(testimony)
        if not by_predicate:
            return Resolution([], [])
        name = self.linker.display(entity) or _first_spelling(t for group in by_predicate.values() for t in group)
        wanted = {p for p, group in by_predicate.items() if values is None or any(t.value in values for t in group)}
        if "role" in wanted and "works_at" in by_predicate:
            wanted.add("works_at")
        histories = {predicate: self._history(predicate, by_predicate[predicate]) for predicate in sorted(wanted)}
        _end_roles_with_jobs(histories)
        resolution = Resolution([], [])
        for predicate, history in histories.items():
            if predicate in SYMMETRIC:
                self._end_with_other_side(entity, predicate, history)
            conflicts = conflicts_in(history) + (self._loop(entity, history) if predicate == "replaced_by" else [])
            _Writer(entity, name, predicate, history, conflicts, self._merge_rows).write(resolution)
        return resolution

    def claims_of(self, entity: str, predicate: str | None = None) -> list[tuple[TrackedClaim, bool]]:
        """Each with whether it is read from the far end of a symmetric predicate."""
        linker, found = self.linker, []
        for key in linker.keys_of(entity):
            found += [(t, False) for t in self.source.about(key, predicate) if linker.subject_of(t.claim) == entity]
            for symmetric in (name for name in SYMMETRIC if predicate in (None, name)):
                found += [(t, True) for t in self.source.naming(key, symmetric) if linker.object_of(t.claim) == entity]
        return found

    def amendments(self, entity: str, claims: list[tuple[TrackedClaim, bool]]) -> dict[int, Amendment]:
        links = (t.claim for t, _ in claims if t.claim.predicate in RULED_AT_EITHER_END and t.claim.object)
        ends = {end for claim in links for end in (self.linker.subject_of(claim), self.linker.object_of(claim))}
        cases = {case.row: case for end in {entity, *ends} for case in self.citations.cases_about(end)}
        return amendments_by_row(cases.values(), self.linker)

    def _testimonies(
        self, entity: str, predicate: str | None = None, values: Collection[str] | None = None
    ) -> list[Testimony]:
        claims = self.claims_of(entity, predicate)
        amendments = self.amendments(entity, claims) if claims else {}
        if values is not None and self.linker.display(entity):  # or any claim may be the one that spells its name
            wanted = {t.claim.predicate for t, far in claims if far or self.linker.may_be_among(t.claim.object, values)}
            if wanted.isdisjoint(_NEED_OTHERS):
                claims = [(t, far) for t, far in claims if t.claim.predicate in wanted]
        found = [self._testimony(tracked, mirrored, amendments.get(tracked.row)) for tracked, mirrored in claims]
        found = [t for t in found if not ((t.amendment and t.amendment.set_aside) or t.lapses_unfulfilled)]
        return [
            t for t in found if (self.with_weak or not t.claim.is_weak) and not (t.claim.named and t.value == entity)
        ]

    def _read_merge_rows(self, name: str) -> list[int]:
        if not (links := self.linker.merged_away(name)):
            return []
        pairs = {(link.subject, link.object) for link in links}
        rulings = (t for key in {name_key(subject) for subject, _ in pairs} for t in self.source.about(key, MERGED))
        return [t.row for t in rulings if (t.claim.subject, t.claim.object) in pairs]

    def _testimony(self, tracked: TrackedClaim, mirrored: bool, amendment: Amendment | None) -> Testimony:
        claim, linker = tracked.claim, self.linker
        value = linker.subject_of(claim) if mirrored else linker.object_of(claim)
        literal = linker.vocabulary.named(claim.predicate).object.is_literal
        name = (None if literal or not value else linker.display(value)) or (
            claim.subject if mirrored else claim.object
        )
        qualifier = claim.qualifier and linker.entity(claim.qualifier)
        page = claim.page and linker.entity(claim.page)
        lapse = lapse_of(self.source, claim.page) if claim.page.startswith(KEY_PREFIX) else None
        return Testimony(tracked, value, name, qualifier, page, mirrored, amendment=amendment, lapse=lapse)

    def _history(self, predicate: str, testimonies: list[Testimony]) -> RankedHistory:
        known = self.source.vocabulary.known.get(predicate)
        while True:
            history = ranked_history(
                testimonies, known.many if known else None, lambda page: [t.value for t in self._replacements(page)]
            )
            if not any(t.amendment for t in testimonies) or not (overruled := overturning(history)):
                return history
            testimonies = [replace(t, overruled=t.overruled or t in overruled) for t in testimonies]

    def _read_replacements(self, entity: str) -> list[Testimony]:
        """Explicit links only. A dated line that says "went back to X" is a change over time, not a loop."""
        links = (t for t in self._testimonies(entity, "replaced_by") if not t.is_outdated)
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


def _first_recorded(testimonies: list[Testimony]) -> Testimony:
    return testimonies[0] if len(testimonies) == 1 else min(testimonies, key=_by_first_record)


def _first_spelling(testimonies: Iterable[Testimony]) -> str:
    first = _first_recorded(list(testimonies))
    return first.claim.object if first.mirrored else first.claim.subject


def _end_roles_with_jobs(histories: dict[str, RankedHistory]) -> None:
    if (roles := histories.get("role")) and (jobs := histories.get("works_at")):
        for role in roles.spells:
            for job in (job for job in jobs.spells if job.value == role.qualifier):
                roles.end_with(role, job)


class _Writer:
    """Gives one history's spells and conflicts their ids and their stored form."""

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
        self.firsts = {spell: _first_recorded(spell.support or spell.endings) for spell in self.spells}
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

    def _contradiction(self, conflict: Conflict) -> ResolvedContradiction:
        leading = [_first_recorded(side.testimonies) for side in conflict.sides]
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
                    rivals=side.rivals,
                )
                for side in conflict.sides
            ),
            opens_at=conflict.opens_at,
            echo=conflict.sides[0].spell is None
            if conflict.kind == "cycle"
            else one_pair and min(conflict.sides[0].testimonies, key=lambda t: t.order).mirrored,
        )
