"""The state of the index."""

from dataclasses import dataclass, field
from datetime import datetime

from erstwhile_graph.records.jobs import Job
from erstwhile_graph.records.mirror import MirrorStatus


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that kept a note, or a part of one, from being read."""

    path: str
    line: int
    kind: str
    message: str
    remedy: str


@dataclass(frozen=True, slots=True)
class LlmUsage:
    """The calls to one model in one month."""

    month: str
    model: str
    calls: int
    failed: int
    estimated: int  # calls whose figures are not the server's
    input_tokens: int
    output_tokens: int
    cost: float


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmHealth:
    """How far the LLM has got, what came of it, and what it cost."""

    queued: int
    claims: int
    dropped: dict[str, int]
    spent: float
    cap: float | None
    ledger: list[LlmUsage]
    last_error: str | None
    retry_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    """The state of the index."""

    complete: bool
    indexed_at: datetime | None
    format_version: int
    notes: int
    revisions: int
    notes_to_index: int
    notes_awaiting_model: int
    problems: list[Problem]
    problem_count: int
    llm: LlmHealth | None = None  # until an LLM is first used
    jobs: list[Job] = field(default_factory=list)
    mirror: MirrorStatus | None = None  # until a sync is first tried
