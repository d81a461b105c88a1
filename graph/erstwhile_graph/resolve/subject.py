"""Gathers the claims that bear on one subject, and finds what they add up to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from erstwhile_graph.decision_lines import MERGED
from erstwhile_graph.link import KEPT_NAMES, Linker
from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.model import Authority, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.amendments import DECIDED_AT_EITHER_END, Amendment, Citations, amendments_by_row
from erstwhile_graph.resolve.builder import ResolutionBuilder, first_recorded
from erstwhile_graph.resolve.conflicts import Conflict, ConflictSide, conflicts_in
from erstwhile_graph.resolve.decided_names import DecidedNames
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.expiry import expiry_of
from erstwhile_graph.resolve.kinds import SETTLED_BY_OTHERS, predicate_of
from erstwhile_graph.resolve.ranks import RankedHistory, overturning, ranked_history
from erstwhile_graph.resolve.results import Resolution
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.traversal import reachable

_NEED_OTHERS = {*SETTLED_BY_OTHERS, "role"}  # predicates whose facts rest on claims of other predicates too


class Resolver:
    """Turns the claims of one view into the facts and contradictions of any entity."""

    def __init__(self, source: ClaimSource, with_weak: bool = False, linker: Linker | None = None) -> None:
        self.source, self.with_weak = source, with_weak
        self.names = DecidedNames(source)
        self.linker = linker or Linker(self.names.links_touching, source.vocabulary)
        self.citations = Citations(self.names, self.linker)
        self._merge_rows = lru_cache(KEPT_NAMES)(self._read_merge_rows)
        self._replacements = lru_cache(KEPT_NAMES)(self._read_replacements)

    def resolve(self, entity: str, values: Collection[str] | None = None) -> Resolution:
        """An entity's facts and contradictions. With `values`, only of the predicates that have had one of them."""
        by_predicate: dict[str, list[Evidence]] = defaultdict(list)
        evidence = self._evidence_about(entity, values=values)
        ranks = {each.rank for each in evidence}
        at_or_above = {rank: [each for each in evidence if each.rank >= rank] for rank in ranks}
        for piece in evidence:
            if predicate := predicate_of(piece.claim, entity, at_or_above[piece.rank], self.linker):
                by_predicate[predicate].append(piece)
        if not by_predicate:
            return Resolution([], [])
        name = self.linker.display(entity) or _first_spelling(each for group in by_predicate.values() for each in group)
        wanted = set(by_predicate)
        if values is not None:
            wanted = {key for key, pieces in by_predicate.items() if any(each.value in values for each in pieces)}
        if "role" in wanted and "works_at" in by_predicate:
            wanted.add("works_at")
        histories = {predicate: self._history(predicate, by_predicate[predicate]) for predicate in sorted(wanted)}
        _end_roles_with_jobs(histories)
        resolution = Resolution([], [])
        for predicate, history in histories.items():
            if predicate in SYMMETRIC:
                self._end_with_other_side(entity, predicate, history)
            conflicts = conflicts_in(history) + (self._loop(entity, history) if predicate == "replaced_by" else [])
            ResolutionBuilder(entity, name, predicate, history, conflicts, self._merge_rows).add_to(resolution)
        return resolution

    def claims_of(self, entity: str, predicate: str | None = None) -> list[tuple[TrackedClaim, bool]]:
        """The claims about an entity, each with whether it is read from the far end of a symmetric predicate."""
        found = []
        for key in self.linker.keys_of(entity):
            own = self.source.about(key, predicate)
            found += [(tracked, False) for tracked in own if self.linker.subject_of(tracked.claim) == entity]
            for symmetric in (name for name in SYMMETRIC if predicate in (None, name)):
                incoming = self.source.naming(key, symmetric)
                found += [(tracked, True) for tracked in incoming if self.linker.object_of(tracked.claim) == entity]
        return found

    def amendments(self, entity: str, claims: list[tuple[TrackedClaim, bool]]) -> dict[int, Amendment]:
        links = (tracked.claim for tracked, _ in claims if tracked.claim.predicate in DECIDED_AT_EITHER_END)
        ends: set[str] = set()
        for link in (link for link in links if link.object):
            ends |= {self.linker.subject_of(link), self.linker.object_of(link)}
        cases = {case.row: case for end in {entity, *ends} for case in self.citations.cases_about(end)}
        return amendments_by_row(cases.values(), self.linker)

    def _evidence_about(
        self, entity: str, predicate: str | None = None, values: Collection[str] | None = None
    ) -> list[Evidence]:
        claims = self.claims_of(entity, predicate)
        amendments = self.amendments(entity, claims) if claims else {}
        if values is not None and self.linker.display(entity):  # or any claim may be the one that spells its name
            wanted = {
                tracked.claim.predicate
                for tracked, mirrored in claims
                if mirrored or self.linker.may_be_among(tracked.claim.object, values)
            }
            if wanted.isdisjoint(_NEED_OTHERS):
                claims = [(tracked, mirrored) for tracked, mirrored in claims if tracked.claim.predicate in wanted]
        found = [self._piece(tracked, mirrored, amendments.get(tracked.row)) for tracked, mirrored in claims]
        return [each for each in found if self._counts(each, entity)]

    def _counts(self, piece: Evidence, entity: str) -> bool:
        is_set_aside = piece.amendment and piece.amendment.set_aside
        is_own_value = piece.claim.named and piece.value == entity
        is_too_weak = piece.claim.is_weak and not self.with_weak
        return not (is_set_aside or is_own_value or is_too_weak or piece.expires_unfulfilled)

    def _read_merge_rows(self, name: str) -> list[int]:
        if not (links := self.linker.merged_away(name)):
            return []
        pairs = {(link.subject, link.object) for link in links}
        keys = {name_key(subject) for subject, _ in pairs}
        merges = (merge for key in keys for merge in self.source.about(key, MERGED))
        return [merge.row for merge in merges if (merge.claim.subject, merge.claim.object) in pairs]

    def _piece(self, tracked: TrackedClaim, mirrored: bool, amendment: Amendment | None) -> Evidence:
        claim, linker = tracked.claim, self.linker
        value = linker.subject_of(claim) if mirrored else linker.object_of(claim)
        literal = linker.vocabulary.named(claim.predicate).object.is_literal
        written = claim.subject if mirrored else claim.object
        name = written if literal or not value else linker.display(value) or written
        qualifier = claim.qualifier and linker.entity(claim.qualifier)
        page = claim.page and linker.entity(claim.page)
        expiry = expiry_of(self.source, claim.page) if claim.page.startswith(KEY_PREFIX) else None
        return Evidence(tracked, value, name, qualifier, page, mirrored, amendment=amendment, expiry=expiry)

    def _history(self, predicate: str, evidence: list[Evidence]) -> RankedHistory:
        known = self.source.vocabulary.known.get(predicate)
        while True:
            history = ranked_history(evidence, known.many if known else None, self._successors_of)
            if not any(each.amendment for each in evidence) or not (overruled := overturning(history)):
                return history
            evidence = [replace(each, overruled=each.overruled or each in overruled) for each in evidence]

    def _successors_of(self, entity: str) -> list[str]:
        return [each.value for each in self._replacements(entity)]

    def _read_replacements(self, entity: str) -> list[Evidence]:
        """What explicitly replaces an entity. A dated "went back to X" is a change over time, and makes no loop."""
        links = (each for each in self._evidence_about(entity, "replaced_by") if not each.is_outdated)
        holding = (each for each in links if each.stands and each.claim.stance == Stance.HOLDS)
        explicit = (each for each in holding if each.claim.editable or each.claim.extractor == "fields")
        return sorted((each for each in explicit if each.rank >= Authority.STATED), key=sort_key)

    def _end_with_other_side(self, entity: str, predicate: str, history: RankedHistory) -> None:
        """A marriage is over for both once either has married again."""
        for interval in history.intervals:
            theirs = self._history(predicate, self._evidence_about(interval.value, predicate))
            for same in theirs.intervals:
                if same.value == entity and same.opened < interval.ends:
                    history.end_with(interval, same)

    def _loop(self, entity: str, history: RankedHistory) -> list[Conflict]:
        members = _loop_through(entity, self._successors_of)
        own = {interval.value: interval for interval in history.intervals if interval.rank >= Authority.STATED}
        sides = []
        for node in members:
            for link in (link for link in self._replacements(node) if link.value in members):
                interval = own.get(link.value) if node == entity else None
                sides.append(ConflictSide(f"{link.claim.subject} replaced by {link.value_name}", [link], interval))
        return [Conflict("cycle", sides)] if sides else []


def _first_spelling(evidence: Iterable[Evidence]) -> str:
    first = first_recorded(list(evidence))
    return first.claim.object if first.mirrored else first.claim.subject


def _end_roles_with_jobs(histories: dict[str, RankedHistory]) -> None:
    if (roles := histories.get("role")) and (jobs := histories.get("works_at")):
        for role in roles.intervals:
            for job in (job for job in jobs.intervals if job.value == role.qualifier):
                roles.end_with(role, job)


def _loop_through(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """The nodes that lead back to `start`, sorted; empty if there is no loop."""
    predecessors: dict[str, list[str]] = defaultdict(list)
    for node in reachable([start], successors):
        for successor in successors(node):
            predecessors[successor].append(node)
    return sorted(reachable(predecessors[start], lambda node: predecessors[node]))
