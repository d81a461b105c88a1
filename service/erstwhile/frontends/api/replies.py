"""The JSON objects that MCP tools and `--json` give. Their envelope and the entity card follow MEMORY_VERBS v1."""

import dataclasses
from datetime import datetime
from functools import cache
from typing import Any, Literal, cast, get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType

from erstwhile.operations.editing.sections import Status
from erstwhile.operations.memory.cards import Card
from erstwhile_graph.decision_lines import Action
from erstwhile_graph.errors import DeniedError, ErstwhileError, InvalidArgumentError, NotFoundError, ProvenanceError
from erstwhile_graph.records import (
    Contradiction,
    Fact,
    Hit,
    Job,
    LlmHealth,
    Method,
    MirrorStatus,
    Problem,
)

PROTOCOL_VERSION = 1


class Reply(Struct, kw_only=True):
    """What every reply has."""

    protocol_version: int = PROTOCOL_VERSION
    index_complete: bool = True
    notices: list[str] = []

    def admit(self, gaps: list[str]) -> None:
        """`gaps` say why the answer may lack something that the notes say."""
        self.index_complete, self.notices = not gaps, gaps + self.notices


class Listing(Reply, kw_only=True):
    """One page of a list."""

    total: int | None
    next_offset: int | None
    suggestions: list[str] = []


class FactsReply(Listing, kw_only=True):
    """The reply of `facts`."""

    passages: list[Hit] | UnsetType = UNSET  # the likeliest, where no fact was found
    facts: list[Fact]


class DigestReply(Reply, kw_only=True):
    """The reply of `digest`."""

    markdown: str


class JobsReply(Reply, kw_only=True):
    """The reply of `jobs` and `consolidate`."""

    jobs: list[Job]


class BlameReply(Reply, kw_only=True):
    """The reply of `blame`."""

    fact: Fact
    replaced: list[Fact]
    replaced_by: list[Fact]
    contradictions: list[Contradiction]
    next_offset: int | None = None  # of the fact's sources


class HealthReply(Reply, kw_only=True):
    """The reply of `health`."""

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


class Suggestion(Struct):
    """A name that an unknown one may be a slip for."""

    slug: str
    title: str
    create_safety: Literal["exists", "probable", "unknown"]


class EntityReply(Reply, kw_only=True):
    """The reply of `entity`."""

    found: bool
    latency_ms: int
    card: Card | UnsetType = UNSET
    suggestions: list[Suggestion]
    passages: list[Hit] | UnsetType = UNSET  # the likeliest, where the name is unknown


class ResolveReply(Reply, kw_only=True):
    """The reply of `resolve`."""

    action: Action
    decided_at: datetime
    path: str
    line: int
    text: str
    facts: list[Fact]
    contradictions: list[Contradiction]


class ReviewReply(Reply, kw_only=True):
    """The reply of `review`."""

    decisions: list[ResolveReply]
    approved: int  # of the writes that waited
    declined: int
    replaced: int  # of the memories that may have been outdated
    kept: int
    skipped: int


class Folder(Struct):
    """The hits of one folder."""

    folder: str
    hit_count: int
    paths: list[str]


class SearchReply(Listing, kw_only=True):
    """The reply of `search`."""

    method: Method
    hits: list[Hit]
    folders: list[Folder] | UnsetType = UNSET


class WriteNoteReply(Reply, kw_only=True):
    """The reply of `write_note`."""

    path: str
    status: Status
    lines: list[int]


class ProposedReply(Reply, kw_only=True):
    """What a tool that writes says while writes wait for review."""

    status: Literal["proposed"]
    proposal_id: str


def listing_of(key: str, item: Any) -> type[Listing]:
    """The reply that has one page of such items under `key`, its last field."""
    made = msgspec.defstruct(f"{key.title()}Reply", [(key, list[item])], bases=(Listing,), kw_only=True)
    return cast(type[Listing], made)


@cache
def reply_of(record: type) -> type[Reply]:
    """The reply that has a record's fields. The protocol has no null where a field may be left out."""
    fields: list[Any] = [
        (field.name, field.type)
        if field.default is dataclasses.MISSING
        else (field.name, get_args(field.type)[0] | UnsetType, UNSET)
        for field in dataclasses.fields(record)
    ]
    return cast(type[Reply], msgspec.defstruct(f"{record.__name__}Reply", fields, bases=(Reply,), kw_only=True))


def reply_with(**fields: Any) -> dict[str, Any]:
    """The reply of a command that is no query. A report's `warnings` are under `notices` too, as in every reply."""
    return {"protocol_version": PROTOCOL_VERSION, "notices": fields.get("warnings", []), **fields}


def envelope(code: str, message: str, suggestion: str) -> dict[str, Any]:
    """The reply for a failure."""
    return {"error": code, "message": message, "suggestion": suggestion, "protocol_version": PROTOCOL_VERSION}


def envelope_of(error: ErstwhileError) -> dict[str, Any]:
    """The reply for an error, with the code of its kind."""
    codes = {InvalidArgumentError: "invalid_params", NotFoundError: "not_found", DeniedError: "scope_denied"}
    codes[ProvenanceError] = "provenance_required"
    return envelope(codes.get(type(error), "unavailable"), error.message, error.remedy)


def internal_failure() -> dict[str, Any]:
    """The reply for an unexpected exception, whose own words may quote a note."""
    return envelope("internal", "Erstwhile failed on this question.", "Run `erstwhile doctor`.")


def as_json(reply: object) -> Any:
    """A reply as plain lists and dictionaries."""
    return msgspec.json.decode(msgspec.json.encode(reply, enc_hook=str))
