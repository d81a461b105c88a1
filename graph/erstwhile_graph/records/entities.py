"""What is known about one name."""

from dataclasses import dataclass
from datetime import datetime

from erstwhile_graph.records.facts import Contradiction, Fact
from erstwhile_graph.records.jobs import Topic
from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """What is known about one name."""

    name: str
    found: bool
    type: str | None
    aliases: list[str]
    path: str | None  # of its own page
    facts: list[Fact]
    incoming: list[Fact]  # of which it is the object
    contradictions: list[Contradiction]
    backlink_count: int
    updated_at: datetime | None
    last_mentioned: When | None
    suggestions: list[str]
    topic: Topic | None = None  # as the job last found it
