"""The tools that find text, and answer from it."""

from functools import partial
from typing import Annotated, Any, Literal

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.frontends.api import search as about
from erstwhile.frontends.api.search import SearchReply, SynthesizeReply
from erstwhile.frontends.mcp.bounds import BUDGET, size_of
from erstwhile.frontends.mcp.toolkit import KnownAt, Limit, Offset, Scope, ToolGroup, tool
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.records.hits import Method

Since = Annotated[str | None, Field(description=about.SINCE)]
Until = Annotated[str | None, Field(description=about.UNTIL)]

_EMBEDDING_SECONDS = 4.0
_LONGEST_TEXT = {"filters": 8000, "words": 2000, "meaning": 2000}  # by how the hit matched
_MOST = {"facts": 5, "replaced_by": 3, "sources": 1, "supersedes": 5, "superseded_by": 5}
_LONGEST_VALUE = 300


class SearchTools(ToolGroup):
    @tool(SearchReply, "find text by words or meaning, with outdated lines marked, or list notes by date or session")
    def search(
        self,
        query: Annotated[str, Field(description=about.QUERY)] = "",
        since: Since = None,
        until: Until = None,
        type: Annotated[str | None, Field(description=about.TYPE)] = None,
        folder: Annotated[str | None, Field(description=about.FOLDER)] = None,
        tag: Annotated[str | None, Field(description=about.TAG)] = None,
        workspace: Annotated[str | None, Field(description=about.WORKSPACE)] = None,
        session_id: Annotated[str | None, Field(description=about.SESSION_ID)] = None,
        as_of: Annotated[str | None, Field(description=about.AS_OF)] = None,
        known_at: KnownAt = None,
        scope: Scope = None,
        method: Annotated[Method | None, Field(description=about.METHOD)] = None,
        group: Annotated[Literal["folder"] | None, Field(description=about.GROUP)] = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> ToolResult:
        """Finds passages of the notes, each with its place, date and facts.

        One that is no longer true is marked `outdated`, ranks below the current one, and has `replaced_by`.
        """
        filters = {"since": since, "until": until, "type": type, "folder": folder, "tag": tag, "session_id": session_id}
        filters["workspace"] = workspace
        view = {"as_of": as_of, "known_at": known_at, "scope": scope}
        how = {"method": method, "group": group, "limit": limit, "offset": offset, "wait": _EMBEDDING_SECONDS}
        ask = partial(about.search, self._answers)
        return self._reply(ask, bound=_bounded_hits, query=query, **filters, **view, **how)

    @tool(
        SynthesizeReply,
        "a cited answer written by an LLM; it costs money, so try the others first",
        surface="verbs",
        spends=True,
    )
    def synthesize(
        self,
        question: Annotated[str, Field(description=about.QUESTION)],
        since: Since = None,
        until: Until = None,
        scope: Scope = None,
    ) -> ToolResult:
        """[EXPENSIVE: calls the user's LLM] Answers a question across many notes, citing them, with gaps and disputes.

        For a lookup, use `recall` or `entity`.
        """
        asked = {"question": question, "since": since, "until": until, "scope": scope}
        return self._reply(partial(about.synthesize, self._answers), bound=lambda reply, _: reply, **asked)


def _bounded_hits(reply: dict[str, Any], offset: int) -> dict[str, Any]:
    hits, notices = reply["hits"], reply["notices"]
    if any(len(hit[key]) > _MOST[key] for hit in hits for key in ("facts", "replaced_by")):
        notices.append("Only the first facts of a hit are shown; `explain` gives those of each line.")
    for hit in hits:
        hit |= {key: _trimmed(hit[key], key) for key in ("facts", "replaced_by", "replaced_by_memory")}
        hit["text"] = shortened(hit["text"], _LONGEST_TEXT[hit["matched"]])
    count = len(hits)
    if size_of(reply) > BUDGET and "folders" in reply:  # a page that is cut after grouping could not be gone on with
        for hit in hits:
            hit |= {"text": shortened(hit["text"], 200), "facts": []}
        notices.append("To fit, the hits are shortened and show no facts. Lower `limit`, or leave out `group`.")
    while len(hits) > 1 and size_of(reply) > BUDGET:
        del hits[len(hits) * 9 // 10 :]
        if "folders" in reply:
            shown = {hit["path"] for hit in hits}
            for folder in reply["folders"]:
                folder["paths"] = [path for path in folder["paths"] if path in shown]
            reply["folders"] = [folder for folder in reply["folders"] if folder["paths"]]
    if len(hits) < count and "folders" in reply:
        reply["next_offset"] = None
        notices.append(f"Only {len(hits)} of the {count} hits fit. Lower `limit` to page through them all.")
    elif len(hits) < count:
        reply["next_offset"] = offset + len(hits)
    if reply["next_offset"] is not None:
        notices.append(f"There is more: call again with offset={reply['next_offset']}, or narrow the search.")
    return reply


def _trimmed(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _trimmed(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_trimmed(item, key) for item in value[: _MOST.get(key)]]
    return shortened(value, _LONGEST_VALUE) if isinstance(value, str) and key != "path" else value
