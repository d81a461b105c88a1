"""What the network found in a window, and how sure that makes it. A finding holds no word, so it can be kept."""

import math
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from erstwhile_extractors.model.encoding import PREDICATES, STANCES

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
    behind: float = 0  # how far its logit is below that of the best finding with the same object

    @property
    def stance(self) -> str:
        return max(max(ALIKE, key=self._share), key=lambda stance: self._share((stance,)))

    @property
    def signs(self) -> tuple[float, ...]:
        """All that tells whether it is right."""
        own = (0.3 * (self.predicate == number) for number in range(len(PREDICATES)))  # small, so that they weigh less
        return 1.0, self.logit, min(self.named, 4), math.log(max(map(self._share, ALIKE))), self.behind, *own

    def confidence(self, fit: Fit) -> float:
        odds = math.exp(sum(sign * weight for sign, weight in zip(self.signs, fit.calibration, strict=True)))
        return min(round(odds / (1 + odds), 2), 0.99)

    def repeats(self, other: "Finding", shown: str) -> bool:
        """Whether the two are one fact, with a name cut differently or taken from a heading."""
        ends = (self.subject, other.subject), (self.object, other.object)
        return self.predicate == other.predicate and all(_meet(*pair) or _echoes(*pair, shown) for pair in ends)

    def beside(self, better: list["Finding"]) -> "Finding":
        """The finding, knowing how far it is behind its rivals."""
        rivals = (other.logit for other in better if _meet(self.object, other.object))
        return replace(self, behind=round(max(rivals, default=self.logit) - self.logit, 2))

    def _share(self, stances: tuple[str, ...]) -> float:
        return sum(self.stances[STANCES.index(stance)] for stance in stances)


def _echoes(one: Span, other: Span, shown: str) -> bool:
    words, others = (set(shown[slice(*span)].casefold().split()) for span in (one, other))
    return min(one, other)[0] < shown.index("\n") and (words <= others or others <= words)


def _meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
