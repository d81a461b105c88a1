"""What "Raj took over from Ana" passes on, where it does not say what: all that Ana then led, owned or held."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from erstwhile_graph.gazetteer.lookup import is_office
from erstwhile_graph.link import Linker
from erstwhile_graph.model import Authority, Stance
from erstwhile_graph.predicates import SUCCEEDS
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.slots import ending_by
from erstwhile_graph.resolve.source import ClaimSource

HANDED_OVER = ("led_by", "owned_by", "role")


class Handovers:
    """Turns successions into the ends of what one person held, and the starts of the next one's."""

    def __init__(
        self, source: ClaimSource, linker: Linker, evidence_about: Callable[[str, str], list[Evidence]]
    ) -> None:
        self.source, self.linker, self._evidence_about = source, linker, evidence_about

    def of(self, predicate: str, intervals: list[ValidInterval]) -> Iterator[Evidence]:
        """The evidence that the first handover of each of these intervals adds."""
        for interval in (each for each in intervals if each.support and predicate in HANDED_OVER):
            held = interval.support[0]
            holder = held.subject if predicate == "role" else held.value
            if (predicate != "role" or _is_an_office(interval)) and (found := self._during(interval, holder)):
                yield ending_by(held, found)
                if predicate != "role":  # its id must lead to this subject, as that of the earlier claim does
                    yield _taken_over(
                        held, found, f"{held.tracked.id}-h", value=found.subject, name=found.claim.subject
                    )

    def _during(self, interval: ValidInterval, holder: str) -> Evidence | None:
        claims = (each for key in self.linker.keys_of(holder) for each in self.source.naming(key, SUCCEEDS))
        people = {self.linker.subject_of(tracked) for tracked in claims}
        found = successions_in(each for person in people for each in self._evidence_about(person, SUCCEEDS))
        return next((each for each in found if each.value == holder and _holds_at(interval, each)), None)


def successions_in(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Those that prose tells of, with a date. A field of that name may be about anything."""
    found = (each for each in evidence if each.claim.predicate == SUCCEEDS and each.claim.extractor == "prose")
    dated = (each for each in found if each.has_start and each.claim.stance == Stance.HOLDS)
    return sorted((each for each in dated if each.rank >= Authority.STATED), key=sort_key)


def offices_taken(succession: Evidence, roles: list[ValidInterval]) -> Iterator[Evidence]:
    """The successor's side: the offices among the predecessor's `roles`."""
    for held in (role.support[0] for role in roles if _is_an_office(role) and _holds_at(role, succession)):
        taken = _taken_over(held, succession, f"{succession.tracked.id}-r", held.value, held.value_name)
        yield replace(taken, subject=succession.subject)


def _taken_over(held: Evidence, succession: Evidence, id_: str, value: str, name: str) -> Evidence:
    told = succession.claim
    claim = structs.replace(
        held.claim,
        **{field: getattr(told, field) for field in ("valid_from", "implied", "reference_time", "statement")},
        valid_to=None,
        editable=False,
        adds=True,  # it ends one holder, and not those beside them
        confidence=min(told.confidence, held.claim.confidence),
    )
    tracked = structs.replace(succession.tracked, claim=claim, id=id_)
    return replace(held, tracked=tracked, value=value, value_name=name, amendment=None, expiry=None)


def _is_an_office(role: ValidInterval) -> bool:
    return bool(role.support) and is_office(role.value)


def _holds_at(interval: ValidInterval, succession: Evidence) -> bool:
    return interval.begins < succession.begins < interval.ends
