"""When a remembered fact stopped counting because a later line said so."""

from typing import NamedTuple

from erstwhile_graph.memories import EXPIRY
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.times import MIN_INSTANT, Instant, start_of


class Expiry(NamedTuple):
    at: Instant
    mark: TrackedClaim


def expiry_of(source: ClaimSource, key: str) -> Expiry | None:
    """The earliest since the memory was last restored."""
    expiries: list[Expiry] = []
    for mark in _marks(source, key):
        begins = (
            start_of(mark.claim.valid_to) if mark.claim.valid_to else MIN_INSTANT
        )  # its successor may still be to come
        expiries = [] if mark.claim.rule == "restored" else [*expiries, Expiry(max(_spoken(mark), begins), mark)]
    return min(expiries, key=lambda expiry: expiry.at, default=None)


def is_forgotten(source: ClaimSource, key: str) -> bool:
    """Even if it was superseded first."""
    rules = [mark.claim.rule for mark in _marks(source, key) if mark.claim.rule in ("forgotten", "restored")]
    return rules[-1:] == ["forgotten"]


def _marks(source: ClaimSource, key: str) -> list[TrackedClaim]:
    return sorted(source.about(key, EXPIRY), key=lambda t: (_spoken(t), t.claim.rule == "restored", t.id))


def _spoken(mark: TrackedClaim) -> Instant:
    return start_of(mark.claim.reference_time) if mark.claim.reference_time else MIN_INSTANT
