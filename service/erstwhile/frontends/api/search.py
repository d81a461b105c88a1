"""The replies of `search` and `synthesize`, for MCP and for `--json`, and what their parameters mean."""

from dataclasses import fields
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from erstwhile.frontends.api.queries import Answers, QueryAnswers
from erstwhile.frontends.api.replies import Listing, Reply
from erstwhile.operations.synthesis.records import Citation, Cost
from erstwhile_graph.records.hits import Hit, Method

QUERY = "Words or a question; nothing in it is syntax. Leave it out to list the notes that pass a filter, newest first."
AS_OF = "Search as if it were this time: later text is left out, and `outdated` is judged then."
SINCE = "Only text dated at or after this time."
UNTIL = "Only text dated at or before this time."
TYPE = "Only notes with this `type` field, or of the kind journal, meeting, person, conversation or checkpoint."
FOLDER = "Only notes in this folder, or below it."
TAG = "Only notes with this tag."
WORKSPACE = "Only conversations in this folder, by path or name."
SESSION_ID = "Only text from this agent session."
METHOD = "By default hybrid where embeddings are ready, and else keyword."
GROUP = "Put the hits of each folder together."
QUESTION = "The question, in plain words."


class Folder(Struct):
    folder: str
    hit_count: int
    paths: list[str]


class SearchReply(Listing, kw_only=True):
    method: Method
    hits: list[Hit]
    folders: list[Folder] | UnsetType = UNSET


class SynthesizeReply(Reply, kw_only=True):
    answer: str
    sources: list[str]
    citations: list[Citation]
    gaps: list[str]
    disputes: list[str]
    cost: Cost
    synthesis_status: Literal["ok", "extractive_fallback"]
    pages_gathered: int
    warnings: list[str]


def search(answers: QueryAnswers, **query: Any) -> SearchReply:
    hits = answers.vault.search(**query)
    reply = SearchReply(method=hits.method, hits=hits, **answers.listing(hits, query))
    reply.notices += hits.notices
    if not hits and (query.get("since") or query.get("until")):
        reply.notices.append("`since` and `until` leave out all text that has no date.")
    if query.get("group"):
        paths: dict[str, list[str]] = {}
        for hit in hits:
            paths.setdefault(hit.folder, []).append(hit.path)
        reply.folders = [Folder(folder, len(each), list(dict.fromkeys(each))) for folder, each in paths.items()]
    return reply


def synthesize(answers: Answers, **asked: Any) -> SynthesizeReply:
    made = answers.vault.synthesize(**asked)
    return SynthesizeReply(**{field.name: getattr(made, field.name) for field in fields(made)})
