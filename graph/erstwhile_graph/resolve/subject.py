"""Gathers the claims that bear on one subject, and finds what they add up to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from erstwhile_graph.decision_lines import MERGED
from erstwhile_graph.link import KEPT_NAMES, Linker
from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.model import Authority, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.amendments import Amendment, amendments_by_row
from erstwhile_graph.resolve.citations import RULED_AT_EITHER_END, Citations
from erstwhile_graph.resolve.conflicts import Conflict, ConflictSide, conflicts_in
from erstwhile_graph.resolve.decided_names import RuledNames
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.expiry import expiry_of
from erstwhile_graph.resolve.kinds import SETTLED_BY_OTHERS, predicate_of
from erstwhile_graph.resolve.loops import loop_through
from erstwhile_graph.resolve.ranks import RankedHistory, overturning, ranked_history
from erstwhile_graph.resolve.results import Resolution
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.resolve.writer import Writer, first_recorded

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
        by_predicate: dict[str, list[Evidence]] = defaultdict(list)
        all_evidence = self._all_evidence(entity, values=values)
        no_lower = {rank: [t for t in all_evidence if t.rank >= rank] for rank in {t.rank for t in all_evidence}}
        for evidence in all_evidence:
            if predicate := predicate_of(evidence.claim, entity, no_lower[evidence.rank], self.linker):
                by_predicate[predicate].append(evidence)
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
            Writer(entity, name, predicate, history, conflicts, self._merge_rows).write(resolution)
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

    def _all_evidence(
        self, entity: str, predicate: str | None = None, values: Collection[str] | None = None
    ) -> list[Evidence]:
        claims = self.claims_of(entity, predicate)
        amendments = self.amendments(entity, claims) if claims else {}
        if values is not None and self.linker.display(entity):  # or any claim may be the one that spells its name
            wanted = {t.claim.predicate for t, far in claims if far or self.linker.may_be_among(t.claim.object, values)}
            if wanted.isdisjoint(_NEED_OTHERS):
                claims = [(t, far) for t, far in claims if t.claim.predicate in wanted]
        found = [self._evidence(tracked, mirrored, amendments.get(tracked.row)) for tracked, mirrored in claims]
        found = [t for t in found if not ((t.amendment and t.amendment.set_aside) or t.expires_unfulfilled)]
        return [
            t for t in found if (self.with_weak or not t.claim.is_weak) and not (t.claim.named and t.value == entity)
        ]

    def _read_merge_rows(self, name: str) -> list[int]:
        if not (links := self.linker.merged_away(name)):
            return []
        pairs = {(link.subject, link.object) for link in links}
        decisions = (t for key in {name_key(subject) for subject, _ in pairs} for t in self.source.about(key, MERGED))
        return [t.row for t in decisions if (t.claim.subject, t.claim.object) in pairs]

    def _evidence(self, tracked: TrackedClaim, mirrored: bool, amendment: Amendment | None) -> Evidence:
        claim, linker = tracked.claim, self.linker
        value = linker.subject_of(claim) if mirrored else linker.object_of(claim)
        literal = linker.vocabulary.named(claim.predicate).object.is_literal
        name = (None if literal or not value else linker.display(value)) or (
            claim.subject if mirrored else claim.object
        )
        qualifier = claim.qualifier and linker.entity(claim.qualifier)
        page = claim.page and linker.entity(claim.page)
        expiry = expiry_of(self.source, claim.page) if claim.page.startswith(KEY_PREFIX) else None
        return Evidence(tracked, value, name, qualifier, page, mirrored, amendment=amendment, expiry=expiry)

    def _history(self, predicate: str, all_evidence: list[Evidence]) -> RankedHistory:
        known = self.source.vocabulary.known.get(predicate)
        while True:
            history = ranked_history(
                all_evidence, known.many if known else None, lambda page: [t.value for t in self._replacements(page)]
            )
            if not any(t.amendment for t in all_evidence) or not (overruled := overturning(history)):
                return history
            all_evidence = [replace(t, overruled=t.overruled or t in overruled) for t in all_evidence]

    def _read_replacements(self, entity: str) -> list[Evidence]:
        """Explicit links only. A dated line that says "went back to X" is a change over time, not a loop."""
        links = (t for t in self._all_evidence(entity, "replaced_by") if not t.is_outdated)
        explicit = (t for t in links if t.stands and t.claim.stance == Stance.HOLDS and t.rank >= Authority.STATED)
        return sorted((t for t in explicit if t.claim.editable or t.claim.extractor == "fields"), key=lambda t: t.order)

    def _end_with_other_side(self, entity: str, predicate: str, history: RankedHistory) -> None:
        """A marriage is over for both once either has married again."""
        for interval in history.intervals:
            theirs = self._history(predicate, self._all_evidence(interval.value, predicate))
            for same in theirs.intervals:
                if same.value == entity and same.opened < interval.ends:
                    history.end_with(interval, same)

    def _loop(self, entity: str, history: RankedHistory) -> list[Conflict]:
        members = loop_through(entity, lambda node: [t.value for t in self._replacements(node)])
        own = {interval.value: interval for interval in history.intervals if interval.rank >= Authority.STATED}
        sides = [
            ConflictSide(
                f"{t.claim.subject} replaced by {t.value_name}", [t], own.get(t.value) if node == entity else None
            )
            for node in members
            for t in self._replacements(node)
            if t.value in members
        ]
        return [Conflict("cycle", sides)] if sides else []


def _first_spelling(all_evidence: Iterable[Evidence]) -> str:
    first = first_recorded(list(all_evidence))
    return first.claim.object if first.mirrored else first.claim.subject


def _end_roles_with_jobs(histories: dict[str, RankedHistory]) -> None:
    if (roles := histories.get("role")) and (jobs := histories.get("works_at")):
        for role in roles.intervals:
            for job in (job for job in jobs.intervals if job.value == role.qualifier):
                roles.end_with(role, job)
