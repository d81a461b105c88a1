"""What became of the lines of a note."""

from dataclasses import dataclass
from typing import Literal

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What an extractor took from a line, with names as they are written there."""

    subject: str
    predicate: str
    object: str
    qualifier: str | None
    says: Literal["holds", "ended", "denied"]
    valid_from: When | None
    valid_to: When | None
    extractor: str
    rule: str
    confidence: float
    fact_id: str | None  # None if it is part of no fact that a query would show


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a line, or a part of it, gave no fact."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """What became of one line of a note."""

    path: str
    line: int
    text: str
    findings: list[Finding]
    reasons: list[Reason]
