"""The state of the Neo4j mirror, and what its commands give."""

from dataclasses import dataclass
from datetime import datetime

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorStatus:
    """How far the mirror lags, as the store knows it."""

    host: str
    database: str
    group_id: str
    in_step: bool
    synced_at: datetime | None
    notes_behind: int  # edited since then
    behind_since: datetime | None  # the first of those edits
    last_error: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorReport:
    """What a sync or a comparison found, counted in nodes and relationships."""

    group_id: str
    whole: bool  # everything was compared, and not only what had changed
    facts: int  # that were compared
    missing: int
    different: int
    extra: int
    examples: list[str]
    mended: bool
    seconds: float

    @property
    def differences(self) -> int:
        return self.missing + self.different + self.extra


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorHit:
    """A fact as Graphiti's search found it."""

    fact_id: str
    fact: str
    valid_from: When | None
    valid_to: When | None
    disputed: bool
    quotes: list[str]
    paths: list[str]
