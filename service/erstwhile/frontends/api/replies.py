"""The JSON objects that MCP tools and `--json` give. Their envelope and the entity card follow MEMORY_VERBS v1."""

from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from erstwhile_graph.errors import DeniedError, ErstwhileError, InvalidArgumentError, NotFoundError, ProvenanceError
from erstwhile_graph.records.explanations import Explanation
from erstwhile_graph.records.facts import Change, Contradiction, Fact, TimelineEntry
from erstwhile_graph.records.health import LlmHealth, Problem
from erstwhile_graph.records.jobs import Duplicate, Job, Proposal, Topic
from erstwhile_graph.records.mirror import MirrorStatus

PROTOCOL_VERSION = 1


class Reply(Struct, kw_only=True):
    protocol_version: int = PROTOCOL_VERSION
    index_complete: bool = True
    notices: list[str] = []

    def admit(self, gaps: list[str]) -> None:
        """`gaps` say why the answer may lack something that the notes say."""
        self.index_complete, self.notices = not gaps, gaps + self.notices


class Listing(Reply, kw_only=True):
    total: int | None
    next_offset: int | None
    suggestions: list[str] = []


class FactsReply(Listing, kw_only=True):
    facts: list[Fact]


class TimelineReply(Listing, kw_only=True):
    entries: list[TimelineEntry]


class ContradictionsReply(Listing, kw_only=True):
    contradictions: list[Contradiction]


class ChangesReply(Listing, kw_only=True):
    changes: list[Change]


class ExplainReply(Listing, kw_only=True):
    explanations: list[Explanation]


class ProposalsReply(Listing, kw_only=True):
    proposals: list[Proposal]


class DuplicatesReply(Listing, kw_only=True):
    duplicates: list[Duplicate]


class TopicsReply(Listing, kw_only=True):
    topics: list[Topic]


class DigestReply(Reply, kw_only=True):
    markdown: str


class JobsReply(Reply, kw_only=True):
    jobs: list[Job]


class BlameReply(Reply, kw_only=True):
    fact: Fact
    replaced: list[Fact]
    replaced_by: list[Fact]
    contradictions: list[Contradiction]
    next_offset: int | None = None  # of the fact's sources


class HealthReply(Reply, kw_only=True):
    version: str
    format_version: int
    indexed_at: str | None
    notes: int
    revisions: int
    notes_to_index: int
    notes_awaiting_model: int
    problems: list[Problem]
    problem_count: int
    llm: LlmHealth | None = None
    jobs: list[Job] = []
    mirror: MirrorStatus | None = None
    next_offset: int | None = None


class CardEntity(Struct):
    slug: str
    title: str
    type: str | None


class LastTouched(Struct):
    updated_at: str | None
    last_retrieved_at: str | None
    last_timeline_date: str | None


class Thread(Struct):
    kind: Literal["commitment", "recent_event"]
    text: str
    date: str | None


class Edge(Struct):
    type: str
    direction: Literal["out", "in"]
    slug: str
    context: str | None


class Card(Struct, kw_only=True):
    entity: CardEntity
    aka: list[str]
    summary: str
    last_touched: LastTouched
    open_threads: list[Thread]
    edges: list[Edge]
    backlink_count: int
    active_fact_count: int
    path: str | None
    facts: list[Fact]
    incoming: list[Fact]
    contradictions: list[Contradiction]
    topic: Topic | None
    remembered: list[dict[str, Any]]


class Suggestion(Struct):
    slug: str
    title: str
    create_safety: Literal["exists", "probable", "unknown"]


class EntityReply(Reply, kw_only=True):
    found: bool
    latency_ms: int
    card: Card | UnsetType = UNSET
    suggestions: list[Suggestion]


def reply_with(**fields: Any) -> dict[str, Any]:
    """For a command that is no query. What a report calls `warnings` is under `notices` too, as in every reply."""
    return {"protocol_version": PROTOCOL_VERSION, "notices": fields.get("warnings", []), **fields}


def envelope(code: str, message: str, suggestion: str) -> dict[str, Any]:
    return {"error": code, "message": message, "suggestion": suggestion, "protocol_version": PROTOCOL_VERSION}


def envelope_of(error: ErstwhileError) -> dict[str, Any]:
    codes = {InvalidArgumentError: "invalid_params", NotFoundError: "not_found", DeniedError: "scope_denied"}
    codes[ProvenanceError] = "provenance_required"
    return envelope(codes.get(type(error), "unavailable"), error.message, error.remedy)


def as_json(reply: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(reply, enc_hook=str))
