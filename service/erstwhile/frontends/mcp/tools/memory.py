"""The tools of MEMORY_VERBS v1 that keep and give back facts."""

from functools import partial
from typing import Annotated, Any

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.frontends.api import memory_parameters as about
from erstwhile.frontends.api.memory import REPLIES, answer
from erstwhile.frontends.mcp.bounds import BUDGET, size_of
from erstwhile.frontends.mcp.toolkit import WAIT, ToolGroup, tool
from erstwhile.operations.memory.records import Visibility
from erstwhile.operations.memory.selection import tokens_in
from erstwhile_graph.memories import Kind

_MOST = 100

Budget = Annotated[float | None, Field(description=about.BUDGET)]
Scoped = Annotated[str | None, Field(description=about.SCOPED)]
Private = Annotated[bool, Field(description=about.INCLUDE_PRIVATE)]


class MemoryTools(ToolGroup):
    @tool(REPLIES["remember"], "to keep a fact for later conversations", surface="verbs", writes=True)
    def remember(
        self,
        fact: Annotated[str, Field(description=about.FACT)],
        provenance: Annotated[str, Field(description=about.PROVENANCE)],
        ttl: Annotated[str | None, Field(description=about.TTL)] = None,
        entity: Annotated[str | None, Field(description=about.ENTITY)] = None,
        kind: Annotated[Kind, Field(description=about.KIND)] = "fact",
        visibility: Annotated[Visibility, Field(description=about.VISIBILITY)] = "world",
        subject: Annotated[str | None, Field(description=about.SUBJECT)] = None,
        predicate: Annotated[str | None, Field(description=about.PREDICATE)] = None,
        object: Annotated[str | None, Field(description=about.OBJECT)] = None,
        valid_from: Annotated[str | None, Field(description=about.VALID_FROM)] = None,
        valid_to: Annotated[str | None, Field(description=about.VALID_TO)] = None,
        supersedes: Annotated[str | None, Field(description=about.SUPERSEDES)] = None,
        session_id: Annotated[str | None, Field(description=about.SESSION)] = None,
        scope: Annotated[str | None, Field(description=about.SCOPE)] = None,
    ) -> ToolResult:
        """Saves one fact as a line in the user's notes, and says what it superseded or disputes.

        Give `predicate` and `object` for anything that can change, so that a later value replaces it.
        """
        told = {"fact": fact, "provenance": provenance, "entity": entity, "kind": kind, "visibility": visibility}
        stated = {"subject": subject, "predicate": predicate, "object": object, "supersedes": supersedes}
        times = {"ttl": ttl, "valid_from": valid_from, "valid_to": valid_to}
        asked: dict[str, Any] = told | stated | times | {"session_id": session_id, "scope": scope}
        return self._reply(partial(answer, "remember", self._answers), catch_up=False, **asked, wait=WAIT)

    @tool(
        REPLIES["recall"],
        "what was remembered, or with `task` all that bears on what you are about to do",
        surface="verbs",
    )
    def recall(
        self,
        entity: Annotated[str | None, Field(description=about.ABOUT)] = None,
        query: Annotated[str | None, Field(description=about.QUERY)] = None,
        task: Annotated[str | None, Field(description=about.TASK)] = None,
        since: Annotated[str | None, Field(description=about.SINCE)] = None,
        session_id: Annotated[str | None, Field(description=about.OF_SESSION)] = None,
        include_expired: Annotated[bool, Field(description=about.INCLUDE_EXPIRED)] = False,
        limit: Annotated[float | None, Field(description=about.LIMIT)] = None,
        offset: Annotated[int, Field(description=about.OFFSET)] = 0,
        budget_tokens: Budget = None,
        scope: Scoped = None,
    ) -> ToolResult:
        """Remembered facts and those of the notes that hold now, newest first, each with its `fact_id`."""
        asked: dict[str, Any] = {"entity": entity, "query": query, "task": task, "since": since, "scope": scope}
        asked |= {"session_id": session_id, "include_expired": include_expired, "budget_tokens": budget_tokens}
        asked |= {"limit": limit and min(limit, _MOST), "offset": offset}
        return self._reply(partial(answer, "recall", self._answers), bound=_shortened, **asked)

    @tool(REPLIES["forget"], "to let a fact expire, or to undo that", surface="verbs", writes=True)
    def forget(
        self,
        id: Annotated[str, Field(description=about.ID)],
        reason: Annotated[str | None, Field(description=about.REASON)] = None,
        undo: Annotated[bool, Field(description=about.UNDO)] = False,
    ) -> ToolResult:
        """Lets a fact expire now, whether it was remembered or a note states it. Its history stays."""
        ask = partial(answer, "forget", self._answers)
        return self._reply(ask, catch_up=False, id=id, reason=reason, undo=undo, wait=WAIT)

    @tool(REPLIES["context_pack"], "cards and facts for several names, as a conversation starts", surface="full")
    def context_pack(
        self,
        entities: Annotated[str, Field(description=about.ENTITIES)],
        budget_tokens: Budget = None,
        since: Annotated[str | None, Field(description=about.SINCE)] = None,
        session_id: Annotated[str | None, Field(description=about.SESSION)] = None,
        include_private: Private = False,
        scope: Scoped = None,
    ) -> ToolResult:
        """Cards, open threads and facts for some names, packed in that order, and the same as `text`."""
        asked: dict[str, Any] = {"entities": entities, "budget_tokens": budget_tokens, "since": since, "scope": scope}
        ask = partial(answer, "context_pack", self._answers)
        return self._reply(ask, bound=_whole, **asked, session_id=session_id)

    @tool(REPLIES["delta"], "what is new since your last call", surface="full")
    def delta(
        self,
        since: Annotated[str | None, Field(description=about.CURSOR)] = None,
        since_slug: Annotated[str | None, Field(description=about.CURSOR_SLUG)] = None,
        session_id: Annotated[str | None, Field(description=about.CURSOR_SESSION)] = None,
        entities: Annotated[str | None, Field(description=about.ENTITIES)] = None,
        budget_tokens: Budget = None,
        include_private: Private = False,
        scope: Scoped = None,
    ) -> ToolResult:
        """The notes and facts recorded after a cursor, oldest first. While `has_more`, go on from `next_cursor`."""
        asked: dict[str, Any] = {"since": since, "since_slug": since_slug, "session_id": session_id, "scope": scope}
        ask = partial(answer, "delta", self._answers)
        return self._reply(ask, bound=_whole, **asked, entities=entities, budget_tokens=budget_tokens)


def _whole(reply: dict[str, Any], _: int) -> dict[str, Any]:
    """It was kept small as it was put together."""
    return reply


def _shortened(reply: dict[str, Any], offset: int) -> dict[str, Any]:
    """The protocol truncates no text, so whole items go, from the end of the longer list."""
    facts, results = reply["facts"], reply.get("results", [])
    count = len(facts) + len(results)
    while len(facts) + len(results) > 1 and size_of(reply) > BUDGET:
        longer = max(facts, results, key=size_of)
        item = longer.pop()
        if longer is facts:
            reply |= {"total": len(facts), "next_offset": offset + len(facts)}
        if "budget_used" in reply:
            reply["budget_used"] -= tokens_in(item.get("fact") or (item["title"] or "") + item["chunk"])
            reply["dropped_count"] += 1
    if left_out := count - len(facts) - len(results):
        reply["notices"].append(f"{left_out} more did not fit in one reply. Narrow the question, or use `offset`.")
    return reply
