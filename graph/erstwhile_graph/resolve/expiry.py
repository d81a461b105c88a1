"""When a remembered fact stopped counting because a later line said so."""

from typing import NamedTuple

from erstwhile_graph.memories import EXPIRY
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.times import MIN_INSTANT, Instant, start_of


class Expiry(NamedTuple):
    """When a remembered fact expired, and the claim that ended it."""

    at: Instant
    mark: TrackedClaim


def expiry_of(source: ClaimSource, key: str) -> Expiry | None:
    """A memory's earliest expiry since it was last restored, or None if it has none."""
    expiries: list[Expiry] = []
    for mark in _marks(source, key):
        if mark.claim.rule == "restored":
            expiries.clear()
        else:
            successor_starts = start_of(mark.claim.valid_to) if mark.claim.valid_to else MIN_INSTANT
            expiries.append(Expiry(max(_reference_time(mark), successor_starts), mark))
    return min(expiries, key=lambda expiry: expiry.at, default=None)


def is_forgotten(source: ClaimSource, key: str) -> bool:
    """Whether a memory was forgotten and not restored since, even if it was superseded first."""
    rules = [mark.claim.rule for mark in _marks(source, key) if mark.claim.rule in ("forgotten", "restored")]
    return rules[-1:] == ["forgotten"]


def _marks(source: ClaimSource, key: str) -> list[TrackedClaim]:
    marks = source.about(key, EXPIRY)
    return sorted(marks, key=lambda mark: (_reference_time(mark), mark.claim.rule == "restored", mark.id))


def _reference_time(mark: TrackedClaim) -> Instant:
    return start_of(mark.claim.reference_time) if mark.claim.reference_time else MIN_INSTANT
