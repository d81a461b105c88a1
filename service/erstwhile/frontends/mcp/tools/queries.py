"""The tools that ask about facts and the index."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.core.arguments import DEEPEST
from erstwhile.frontends.api import decisions as decision_answers
from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.decisions import RelatedReply
from erstwhile.frontends.api.replies import (
    BlameReply,
    ChangesReply,
    ExplainReply,
    FactsReply,
    HealthReply,
    Reply,
    TimelineReply,
)
from erstwhile.frontends.mcp.toolkit import (
    AnySubject,
    AsOf,
    KnownAt,
    Limit,
    MinConfidence,
    Offset,
    Scope,
    Subject,
    ToolGroup,
    tool,
)
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE


class QueryTools(ToolGroup):
    @tool(FactsReply, "what is true now, or was at `as_of`. `known_at` gives what the notes said at a time")
    def facts(
        self,
        subject: AnySubject = None,
        predicate: Annotated[str | None, Field(description=about.PREDICATE)] = None,
        object: Annotated[str | None, Field(description=about.OBJECT)] = None,
        as_of: AsOf = None,
        known_at: KnownAt = None,
        history: Annotated[bool, Field(description=about.HISTORY)] = False,
        scope: Scope = None,
        limit: Limit = 20,
        offset: Offset = 0,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """What is true now, or was at `as_of`, with the quoted lines. Outdated values are left out.

        Several values marked `disputed` mean that the notes disagree.
        """
        asked = {"subject": subject, "predicate": predicate, "object": object, "as_of": as_of, "known_at": known_at}
        return self._reply(
            self._answers.facts,
            **asked,
            history=history,
            scope=scope,
            min_confidence=min_confidence,
            limit=limit,
            offset=offset,
        )

    @tool(TimelineReply, "how something changed, and dated mentions that gave no fact")
    def timeline(
        self,
        subject: Subject,
        valid_from: Annotated[str | None, Field(description=about.VALID_FROM)] = None,
        valid_to: Annotated[str | None, Field(description=about.VALID_TO)] = None,
        as_of: Annotated[str | None, Field(description=about.TIMELINE_AS_OF)] = None,
        known_at: KnownAt = None,
        scope: Scope = None,
        limit: Limit = 20,
        offset: Offset = 0,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """How one thing changed: its facts and the dated lines that mention it, oldest first.

        It also finds lines that gave no fact. For recent events, give `valid_from`.
        """

        times = {"valid_from": valid_from, "valid_to": valid_to, "as_of": as_of, "known_at": known_at}
        return self._reply(
            self._answers.timeline,
            subject=subject,
            **times,
            scope=scope,
            min_confidence=min_confidence,
            limit=limit,
            offset=offset,
        )

    @tool(RelatedReply, "what is connected to something, or how two things are")
    def related(
        self,
        name: Subject,
        to: Annotated[str | None, Field(description=about.TO)] = None,
        depth: Annotated[int | None, Field(description=about.DEPTH, ge=1, le=DEEPEST)] = None,
        predicate: Annotated[str | None, Field(description=about.FOLLOWED)] = None,
        as_of: AsOf = None,
        known_at: KnownAt = None,
        scope: Scope = None,
        limit: Limit = 20,
        offset: Offset = 0,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """What one thing is connected to, or how two are, along facts in either direction. Nearest first."""
        asked = {"name": name, "to": to, "depth": depth, "predicate": predicate, "as_of": as_of, "known_at": known_at}
        ask = partial(decision_answers.related, self._answers)
        return self._reply(ask, **asked, scope=scope, min_confidence=min_confidence, limit=limit, offset=offset)

    @tool(BlameReply, "why a fact is believed")
    def blame(
        self,
        fact_id: Annotated[str, Field(description=about.FACT_ID)],
        known_at: KnownAt = None,
        scope: Scope = None,
        limit: Limit = 20,
        offset: Offset = 0,
    ) -> ToolResult:
        """Every quoted line behind one fact, the facts that it replaced, and those that replaced it.

        `limit` and `offset` page through its sources.
        """

        def ask(offset: int, **query: Any) -> Reply:
            reply = self._answers.blame(**query)
            reply.fact = replace(reply.fact, sources=reply.fact.sources[offset : offset + limit])
            reply.next_offset = offset + limit if offset + limit < reply.fact.source_count else None
            return reply

        return self._reply(ask, fact_id=fact_id, known_at=known_at, scope=scope, offset=offset)

    @tool(ChangesReply, "what is new since a date")
    def changes(
        self,
        since: Annotated[str, Field(description=about.SINCE)],
        until: Annotated[str | None, Field(description=about.UNTIL)] = None,
        subject: AnySubject = None,
        scope: Scope = None,
        limit: Limit = 20,
        offset: Offset = 0,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """What was learned, ended or corrected as the notes were edited in a period, newest first."""
        asked = {"since": since, "until": until, "subject": subject, "scope": scope, "min_confidence": min_confidence}
        return self._reply(self._answers.changes, **asked, limit=limit, offset=offset)

    @tool(ExplainReply, "why a line of a note gave no fact, or a wrong one")
    def explain(
        self,
        note: Annotated[str, Field(description=about.NOTE)],
        line: Annotated[int | None, Field(description=about.LINE, ge=1)] = None,
        limit: Limit = 20,
        offset: Offset = 0,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """What each line of one note gave and by which rule, or why it gave no fact: hedged, code, an ambiguous name.

        Use it when a fact that a note states is missing or wrong.
        """
        asked = {"note": note, "line": line, "min_confidence": min_confidence}
        return self._reply(self._answers.explain, **asked, limit=limit, offset=offset)

    @tool(HealthReply, "if answers seem to lack something")
    def health(self, limit: Limit = 10, offset: Offset = 0) -> ToolResult:
        """Whether the index is complete, and each note that could not be read, with its line and remedy."""

        def ask(offset: int) -> Reply:
            reply = self._answers.health()
            reply.problems = reply.problems[offset : offset + limit]
            reply.next_offset = offset + limit if offset + limit < reply.problem_count else None
            return reply

        return self._reply(ask, offset=offset)
