"""Finds who else fills the slots that one subject's claims are in. Mostly those are other subjects."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from erstwhile_graph.gazetteer.lookup import is_office, names_of_title, title_of
from erstwhile_graph.link import Linker
from erstwhile_graph.model import Claim, TrackedClaim
from erstwhile_graph.names import WE
from erstwhile_graph.namesakes import KEPT_NAMES
from erstwhile_graph.predicates import SUCCEEDS
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.slots import displaced, displaced_by_purpose, endings_by_rank, left_off
from erstwhile_graph.resolve.source import ClaimSource

_BOARD = "board"


def fills_a_slot(claim: Claim) -> bool:
    """Whether a claim may end what holds of other subjects."""
    if claim.predicate == "role":
        return is_office(claim.object)
    return claim.predicate == SUCCEEDS or (claim.predicate == "member_of" and claim.roster is not None)


class Rivals:
    """The other holders of an office, the lists of a group, and the other values for a purpose."""

    def __init__(self, source: ClaimSource, linker: Linker, evidence_about: Callable[[str, str], list[Evidence]]):
        self.source, self.linker = source, linker
        self._evidence_about = lru_cache(KEPT_NAMES)(evidence_about)
        self._holders = lru_cache(KEPT_NAMES)(self._read_holders)
        self._people_by_body = lru_cache(KEPT_NAMES)(self._read_people_by_body)
        self._entries = lru_cache(KEPT_NAMES)(self._read_entries)

    def endings_of(self, predicate: str, evidence: list[Evidence]) -> list[Evidence]:
        """The endings that no line states, but that follow from what took a value's place."""
        by_value: dict[str, list[Evidence]] = defaultdict(list)
        for piece in evidence if predicate in ("role", "member_of", "uses") else ():
            by_value[piece.value].append(piece)
        if predicate == "role":
            return [ending for own in by_value.values() for ending in self._passed_on(own)]
        if predicate == "member_of":
            return [
                ending
                for group, own in by_value.items()
                for ending in endings_by_rank(left_off, own, self._entries(group))
            ]
        stack = [each for each in evidence if each.claim.roster]
        listed = ([each for each in own if each.claim.roster] for own in by_value.values() if stack)
        dropped = [ending for own in listed for ending in endings_by_rank(left_off, own, stack)]
        has_purposes = self.source.vocabulary.named(predicate).many and any(each.claim.purpose for each in evidence)
        return [*dropped, *(endings_by_rank(displaced_by_purpose, evidence, []) if has_purposes else ())]

    def is_a_seat_on(self, role: ValidInterval, group: ValidInterval) -> bool:
        """Whether a role rests on being a member of the board, which the group is."""
        title = title_of(role.value)
        is_of_the_board = title and (title.kind == "seat" or (title.is_an_office and not title.is_a_job))
        is_ours = self._is_ours(role.qualifier) or any(each.claim.is_ours for each in role.support)
        return bool(is_of_the_board) and is_ours and group.value == self.linker.entity(_BOARD)

    def _passed_on(self, own: list[Evidence]) -> list[Evidence]:
        title = title_of(own[0].value)
        by_body: dict[str, list[Evidence]] = defaultdict(list)
        if not (title and title.is_an_office):
            return []
        # A note may call one body two things.
        ours = {each.tracked.note: each for each in own if each.claim.is_ours and each.claim.sets_names}
        for piece in own:
            by_body[self._body_of(ours.get(piece.tracked.note, piece).tracked)].append(piece)
        endings: list[Evidence] = []
        for body, pieces in by_body.items():
            holders = self._holders(title.key, body) if body else []
            others = [each for each in holders if (each.subject, each.value) != (own[0].subject, own[0].value)]
            endings += endings_by_rank(displaced, pieces, others)
        return endings

    def _body_of(self, tracked: TrackedClaim) -> str:
        """The body in which an office has one holder, or nothing. Every firm has a CEO, and many vice presidents."""
        claim, title = tracked.claim, title_of(tracked.claim.object)
        body = claim.qualifier and self.linker.entity(claim.qualifier)
        if not title or not (body or claim.is_ours):
            return ""
        if claim.is_ours or self._is_ours(body):
            return self.linker.entity(WE)
        return "" if title.kind == "deputy" else body

    def _is_ours(self, body: str) -> bool:
        return body in (self.linker.entity(WE), self.linker.entity(_BOARD))

    def _read_holders(self, title: str, body: str) -> list[Evidence]:
        people = sorted(self._people_by_body(title).get(body, ()))
        roles = (each for person in people for each in self._evidence_about(person, "role"))
        alike = (each for each in roles if (other := title_of(each.value)) and other.key == title)
        return [each for each in alike if self._body_of(each.tracked) == body]

    def _read_people_by_body(self, title: str) -> dict[str, set[str]]:
        holders: dict[str, set[str]] = defaultdict(set)
        for tracked in (each for key in names_of_title(title) for each in self.source.naming(key, "role")):
            holders[self._body_of(tracked)].add(self.linker.subject_of(tracked))
        return holders

    def _read_entries(self, group: str) -> list[Evidence]:
        claims = (each for key in self.linker.keys_of(group) for each in self.source.naming(key, "member_of") if key)
        members = sorted({self.linker.subject_of(tracked) for tracked in claims if tracked.claim.roster})
        found = (each for member in members for each in self._evidence_about(member, "member_of"))
        return [each for each in found if each.value == group and each.claim.roster]
