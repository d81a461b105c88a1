"""Gathers the claims that bear on one subject, and finds what they add up to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from erstwhile_graph.decision_lines import MERGED
from erstwhile_graph.gazetteer.lookup import title_of
from erstwhile_graph.ids import content_id
from erstwhile_graph.link import Linker
from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.model import Authority, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.namesakes import KEPT_NAMES
from erstwhile_graph.predicates import SUCCEEDS, SYMMETRIC
from erstwhile_graph.resolve.amendments import DECIDED_AT_EITHER_END, Amendment, Citations, amendments_by_row
from erstwhile_graph.resolve.builder import ResolutionBuilder, fullest_spelling
from erstwhile_graph.resolve.conflicts import Conflict, ConflictSide, conflicts_in
from erstwhile_graph.resolve.decided_names import DecidedNames
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.expiry import expiry_of
from erstwhile_graph.resolve.handovers import Handovers, offices_taken, successions_in
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.kinds import SETTLED_BY_OTHERS, date_supersessions, follow_handovers, predicate_of
from erstwhile_graph.resolve.ranks import RankedHistory, overturning, ranked_history
from erstwhile_graph.resolve.results import Resolution
from erstwhile_graph.resolve.rivals import Rivals
from erstwhile_graph.resolve.slots import (
    SIDE,
    add_countries_to_cities,
    by_slot,
    keep_highest_versions,
    with_offices_added,
)
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.traversal import reachable

_BODIES = {"member_of", "works_at"}
_HELD = {"led_by", "owned_by"}  # whose values may come from a handover, and so be in none of their claims
_NEED_OTHERS = {*SETTLED_BY_OTHERS, "role", SUCCEEDS}  # whose facts rest on claims of other predicates too


class Resolver:
    """Turns the claims of one view into the facts and contradictions of any entity."""

    def __init__(self, source: ClaimSource, with_weak: bool = False, linker: Linker | None = None) -> None:
        self.source, self.with_weak = source, with_weak
        self.names = DecidedNames(source)
        self.linker = linker or Linker(self.names.links_touching, source.vocabulary)
        self.citations = Citations(self.names, self.linker)
        self._rivals = Rivals(source, self.linker, self._evidence_about)
        self._handovers = Handovers(source, self.linker, self._evidence_about)
        self._merge_rows = lru_cache(KEPT_NAMES)(self._read_merge_rows)
        self._replacements = lru_cache(KEPT_NAMES)(self._read_replacements)

    def resolve(self, entity: str, values: Collection[str] | None = None) -> Resolution:
        """An entity's facts and contradictions. With `values`, only of the predicates that have had one of them."""
        by_predicate: dict[str, list[Evidence]] = defaultdict(list)
        evidence = self._evidence_about(entity, values=values)
        follow_handovers(evidence)
        date_supersessions(evidence, self.linker)
        ranks = {each.rank for each in evidence}
        at_or_above = {rank: [each for each in evidence if each.rank >= rank] for rank in ranks}
        for piece in evidence:
            if predicate := predicate_of(piece, entity, at_or_above[piece.rank], self.linker):
                by_predicate[predicate].append(piece)
        for succession in successions_in(evidence):
            theirs = self._by_slot("role", self._evidence_about(succession.value, "role"))
            by_predicate["role"] += offices_taken(succession, theirs.intervals)
        if not by_predicate:
            return Resolution([], [])
        name = self.linker.display(entity) or _spelling(each for group in by_predicate.values() for each in group)
        wanted = set(by_predicate)
        if values is not None:
            wanted = {key for key, pieces in by_predicate.items() if any(each.value in values for each in pieces)}
            wanted |= by_predicate.keys() & _HELD
        if "role" in wanted:
            wanted |= by_predicate.keys() & _BODIES
        histories = self._histories({predicate: by_predicate[predicate] for predicate in sorted(wanted)})
        resolution, mark = Resolution([], []), f"-{content_id(entity)[:4]}" if self.linker.goes_by_path(entity) else ""
        for predicate, history in histories.items():
            if predicate in SYMMETRIC:
                self._end_with_other_side(entity, predicate, history)
            elif predicate == "led_by":
                self._end_with_offices(history)
            conflicts = conflicts_in(history) + (self._loop(entity, history) if predicate == "replaced_by" else [])
            ResolutionBuilder(entity, name, predicate, history, conflicts, self._merge_rows, mark).add_to(resolution)
        return resolution

    def claims_of(self, entity: str, predicate: str | None = None) -> list[tuple[TrackedClaim, bool]]:
        """The claims about an entity, each with whether it is read from the far end of a symmetric predicate."""
        found = []
        for key in self.linker.keys_of(entity):
            own = self.source.about(key, predicate)
            found += [(tracked, False) for tracked in own if self.linker.subject_of(tracked) == entity]
            for symmetric in (name for name in SYMMETRIC if predicate in (None, name)):
                incoming = self.source.naming(key, symmetric)
                found += [(tracked, True) for tracked in incoming if self.linker.object_of(tracked) == entity]
        return found

    def amendments(self, entity: str, claims: list[tuple[TrackedClaim, bool]]) -> dict[int, Amendment]:
        links = (tracked for tracked, _ in claims if tracked.claim.predicate in DECIDED_AT_EITHER_END)
        ends: set[str] = set()
        for link in (link for link in links if link.claim.object):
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
                if mirrored
                or tracked.claim.predicate == SUCCEEDS
                or self.linker.may_be_among(tracked.claim.object, values)
            }
            if wanted.isdisjoint(_NEED_OTHERS):
                wanted.update(_HELD)
                claims = [(t, mirrored) for t, mirrored in claims if t.claim.predicate in wanted]
        found = [self._piece(entity, tracked, mirrored, amendments.get(tracked.row)) for tracked, mirrored in claims]
        return [each for each in found if self._counts(each, entity)]

    def _counts(self, piece: Evidence, entity: str) -> bool:
        is_set_aside = piece.amendment and piece.amendment.set_aside
        is_own_value = piece.claim.named and piece.value == entity
        if piece.claim.predicate == "led_by" and piece.claim.purpose and piece.claim.extractor != "fields":
            roles = self._evidence_about(piece.value, "role")  # it was read from one, which a person may have rejected
            is_set_aside = is_set_aside or all(each.claim.quote != piece.claim.quote for each in roles)
        is_too_weak = piece.claim.is_weak and not self.with_weak
        return not (is_set_aside or is_own_value or is_too_weak or piece.expires_unfulfilled)

    def _read_merge_rows(self, name: str) -> list[int]:
        if not (links := self.linker.merged_away(name)):
            return []
        pairs = {(link.subject, link.object) for link in links}
        keys = {name_key(subject) for subject, _ in pairs}
        merges = (merge for key in keys for merge in self.source.about(key, MERGED))
        return [merge.row for merge in merges if (merge.claim.subject, merge.claim.object) in pairs]

    def _piece(self, entity: str, tracked: TrackedClaim, mirrored: bool, amendment: Amendment | None) -> Evidence:
        claim, linker = tracked.claim, self.linker
        value = linker.subject_of(tracked) if mirrored else linker.object_of(tracked)
        literal = linker.vocabulary.named(claim.predicate).object.is_literal
        written = claim.subject if mirrored else claim.object
        name = written if literal or not value else linker.display(value) or written
        qualifier = claim.qualifier and linker.entity(claim.qualifier)
        page = claim.page and linker.entity_in(tracked, claim.page)
        expiry = expiry_of(self.source, claim.page) if claim.page.startswith(KEY_PREFIX) else None
        return Evidence(tracked, entity, value, name, qualifier, page, mirrored, amendment=amendment, expiry=expiry)

    def _histories(self, by_predicate: dict[str, list[Evidence]]) -> dict[str, RankedHistory]:
        """A role in a body ends when its holder leaves that body."""
        histories = {predicate: self._history(predicate, evidence) for predicate, evidence in by_predicate.items()}
        if roles := histories.get("role"):
            places = [place for predicate in _BODIES & histories.keys() for place in histories[predicate].intervals]
            places.sort(key=lambda place: (place.ends, place.value))
            for role in roles.intervals:
                for place in places:
                    if place.value == role.qualifier or self._rivals.is_a_seat_on(role, place):
                        roles.end_with(role, place)
        return histories

    def _history(self, predicate: str, evidence: list[Evidence]) -> RankedHistory:
        """What is taken over may be taken over again, so this goes on until no handover is left."""
        history, added = self._by_slot(predicate, evidence), set[tuple[int, str]]()
        while True:
            found = self._handovers.of(predicate, history.intervals)
            if not (more := [each for each in found if (each.tracked.row, each.value) not in added]):
                return history
            added |= {(each.tracked.row, each.value) for each in more}
            evidence = evidence + more
            history = self._by_slot(predicate, evidence)

    def _by_slot(self, predicate: str, evidence: list[Evidence]) -> RankedHistory:
        known, history = self.source.vocabulary.known.get(predicate), RankedHistory()
        if predicate in ("lives_in", "located_in"):
            add_countries_to_cities(evidence)
        elif predicate == "version":
            keep_highest_versions(evidence)
        endings = self._rivals.endings_of(predicate, evidence)
        if predicate == "role":
            evidence = with_offices_added(evidence)
        for slot, pieces in by_slot(predicate, [*evidence, *endings]).items():
            history.extend(self._ranked(pieces, slot == SIDE or (known.many if known else None)))
        return history

    def _ranked(self, evidence: list[Evidence], many: bool | None) -> RankedHistory:
        while True:
            history = ranked_history(evidence, many, self._successors_of)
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

    def _end_with_offices(self, history: RankedHistory) -> None:
        """Whoever leads by an office stops with it."""
        for interval in history.intervals:
            if interval.support and all(each.claim.purpose for each in interval.support):
                held = {name: self._evidence_about(interval.value, name) for name in ("role", *sorted(_BODIES))}
                lines = {each.tracked.note: each.claim.quote for each in interval.support}
                for office in self._histories(held)["role"].intervals:
                    if _leads(office) and any(lines.get(e.tracked.note) == e.claim.quote for e in office.support):
                        history.end_with(interval, office)

    def _loop(self, entity: str, history: RankedHistory) -> list[Conflict]:
        members = _loop_through(entity, self._successors_of)
        own = {interval.value: interval for interval in history.intervals if interval.rank >= Authority.STATED}
        sides = []
        for node in members:
            for link in (link for link in self._replacements(node) if link.value in members):
                interval = own.get(link.value) if node == entity else None
                sides.append(ConflictSide(f"{link.claim.subject} replaced by {link.value_name}", [link], interval))
        return [Conflict("cycle", sides)] if sides else []


def _spelling(evidence: Iterable[Evidence]) -> str:
    pieces = list(evidence)
    highest = max(each.rank for each in pieces)
    firm = [each for each in pieces if each.rank == highest]
    return fullest_spelling(firm, lambda each: each.claim.object if each.mirrored else each.claim.subject)


def _leads(role: ValidInterval) -> bool:
    return bool((title := title_of(role.value)) and title.leads)


def _loop_through(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """The nodes that lead back to `start`, sorted; empty if there is no loop."""
    predecessors: dict[str, list[str]] = defaultdict(list)
    for node in reachable([start], successors):
        for successor in successors(node):
            predecessors[successor].append(node)
    return sorted(reachable(predecessors[start], lambda node: predecessors[node]))
