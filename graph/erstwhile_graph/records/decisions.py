"""What a person decided."""

from dataclasses import dataclass
from datetime import datetime

from erstwhile_graph.decision_lines import Action
from erstwhile_graph.records.facts import Contradiction, Fact


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A line that was written to the vault, and what came of it."""

    action: Action
    decided_at: datetime
    path: str
    line: int  # deleting it undoes the decision
    text: str
    private: bool  # it rests on something private, so only private readers are bound by it
    facts: list[Fact]  # of that subject and predicate, at any time; for two names, what holds of them now
    contradictions: list[Contradiction]  # that are still open about them
