"""The jobs, and what they find."""

from dataclasses import dataclass
from datetime import datetime

from erstwhile_graph.records.facts import Side
from erstwhile_graph.records.sources import Source


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """How a job last went, and when it runs next."""

    name: str
    schedule: str
    last_run: datetime | None
    seconds: float | None
    failed: bool
    result: str | None  # None before its first run, and while what it found is withheld
    next_run: datetime | None  # None if it is off; in the past if it is due


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """Two names that may stand for one thing. The one that a merge should keep is first."""

    id: str
    names: list[str]
    reason: str
    shared: list[str]  # what the notes say of both
    sides: list[Side]  # the lines that use each name


@dataclass(frozen=True, slots=True, kw_only=True)
class Duplicate:
    """A fact that several notes state, or text that they have in common."""

    statement: str
    fact_id: str | None  # None for text
    passages: int  # how many the same notes share; `sources` are of the longest
    sources: list[Source]  # one in each note


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    """Entities that have more to do with one another than with the rest."""

    name: str
    size: int
    members: list[str]  # the best connected first
