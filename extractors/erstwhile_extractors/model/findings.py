"""What the network found in a window, and how sure that makes it. A finding holds no word, so it can be kept."""

import math
from typing import TypeAlias

from msgspec import Struct

from erstwhile_extractors.model.encoding import STANCES

Span: TypeAlias = tuple[int, int]  # in the words that the network was shown

# A fact whose stance is mistaken for another of its group is still true.
ALIKE = (("is", "started", "will_start"), ("ended", "will_end", "was"), ("is_not",))


class Fit(Struct, frozen=True):
    """What training settled besides the weights."""

    version: str  # a digest of the trained files
    layers: int
    gates: tuple[float, ...]  # the least score that passes each
    calibration: tuple[float, ...]  # a weight for each of a finding's `signs`


class Finding(Struct, frozen=True, array_like=True):
    """One fact. Its numbers and lists go by the tables in `encoding`."""

    subject: Span
    object: Span
    predicate: int
    stances: list[float]
    marks: list[bool]
    pointers: list[Span | None]
    logit: float  # of the pair
    named: float  # the logit of the less likely of its two spans

    @property
    def stance(self) -> str:
        return max(max(ALIKE, key=self._share), key=lambda stance: self._share((stance,)))

    @property
    def signs(self) -> tuple[float, ...]:
        """All that tells whether it is right."""
        return 1.0, self.logit, min(self.named, 4), math.log(max(map(self._share, ALIKE)))

    def confidence(self, fit: Fit) -> float:
        odds = math.exp(sum(sign * weight for sign, weight in zip(self.signs, fit.calibration, strict=True)))
        return min(round(odds / (1 + odds), 2), 0.99)

    def overlaps(self, other: "Finding") -> bool:
        """Whether the two are one fact, with its names cut differently."""
        ends = (self.subject, other.subject), (self.object, other.object)
        return self.predicate == other.predicate and all(a[0] < b[1] and b[0] < a[1] for a, b in ends)

    def _share(self, stances: tuple[str, ...]) -> float:
        return sum(self.stances[STANCES.index(stance)] for stance in stances)
