"""When a remembered fact stopped counting because a later line said so."""

from typing import NamedTuple

from erstwhile_graph.memories import EXPIRY
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.times import DAWN, Instant, start_of


class Lapse(NamedTuple):
    at: Instant
    mark: TrackedClaim


def lapse_of(source: ClaimSource, key: str) -> Lapse | None:
    """The earliest since the memory was last restored."""
    lapses: list[Lapse] = []
    for mark in _marks(source, key):
        begins = start_of(mark.claim.valid_to) if mark.claim.valid_to else DAWN  # its successor may still be to come
        lapses = [] if mark.claim.rule == "restored" else [*lapses, Lapse(max(_spoken(mark), begins), mark)]
    return min(lapses, key=lambda lapse: lapse.at, default=None)


def is_forgotten(source: ClaimSource, key: str) -> bool:
    """Even if it was superseded first."""
    rules = [mark.claim.rule for mark in _marks(source, key) if mark.claim.rule in ("forgotten", "restored")]
    return rules[-1:] == ["forgotten"]


def _marks(source: ClaimSource, key: str) -> list[TrackedClaim]:
    return sorted(source.about(key, EXPIRY), key=lambda t: (_spoken(t), t.claim.rule == "restored", t.id))


def _spoken(mark: TrackedClaim) -> Instant:
    return start_of(mark.claim.speaks) if mark.claim.speaks else DAWN
