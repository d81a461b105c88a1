"""The tools. A docstring here is what an agent reads to choose between them."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile import decision_answers
from erstwhile import parameters as about
from erstwhile.answers import Answers
from erstwhile.arguments import DEEPEST
from erstwhile.decision_answers import RelatedReply, ResolveReply
from erstwhile.replies import (
    BlameReply,
    ChangesReply,
    ContradictionsReply,
    EntityReply,
    ExplainReply,
    FactsReply,
    HealthReply,
    Reply,
    TimelineReply,
    as_json,
    envelope,
    envelope_of,
)
from erstwhile.server.bounds import bounded
from erstwhile.server.refresher import Refresher
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.rulings import Action

Subject = Annotated[str, Field(description=about.SUBJECT)]
AnySubject = Annotated[str | None, Field(description=about.SUBJECT)]
AsOf = Annotated[str | None, Field(description=about.AS_OF)]
KnownAt = Annotated[str | None, Field(description=about.KNOWN_AT)]
Scope = Annotated[str | None, Field(description=about.SCOPE)]
MinConfidence = Annotated[float, Field(description=about.MIN_CONFIDENCE, ge=0, le=1)]
Limit = Annotated[int, Field(description=about.LIMIT, ge=1, le=200)]
Offset = Annotated[int, Field(description=about.OFFSET, ge=0)]

_WAIT = 10.0  # seconds, for another process to finish with the vault

REPLIES = {
    "facts": FactsReply,
    "timeline": TimelineReply,
    "entity": EntityReply,
    "related": RelatedReply,
    "contradictions": ContradictionsReply,
    "resolve": ResolveReply,
    "blame": BlameReply,
    "changes": ChangesReply,
    "explain": ExplainReply,
    "health": HealthReply,
}


def hints_for(tool: str) -> dict[str, bool]:
    reads = tool != "resolve"  # which only ever adds a line
    return {"readOnlyHint": reads, "destructiveHint": False, "idempotentHint": reads, "openWorldHint": False}


def result_of(reply: dict[str, Any]) -> ToolResult:
    text, failed = json.dumps(reply, ensure_ascii=False, separators=(",", ":")), "error" in reply
    return ToolResult(content=text, structured_content=None if failed else reply, is_error=failed)


class Tools:
    def __init__(self, answers: Answers, refresher: Refresher) -> None:
        self._answers, self._refresher = answers, refresher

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

    def entity(
        self,
        name: Subject,
        as_of: AsOf = None,
        known_at: KnownAt = None,
        scope: Scope = None,
        min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    ) -> ToolResult:
        """A card for one name: its aliases, its current facts in both directions, and its contradictions.

        An unknown name gives `found: false` and suggestions.
        """
        return self._reply(
            self._answers.entity, name=name, as_of=as_of, known_at=known_at, scope=scope, min_confidence=min_confidence
        )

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

    def contradictions(
        self,
        subject: AnySubject = None,
        kind: Annotated[ContradictionKind | None, Field(description=about.KIND)] = None,
        known_at: KnownAt = None,
        scope: Scope = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> ToolResult:
        """Where notes disagree or a page is stale, with the lines on each side. A change over time is not listed."""
        asked = {"subject": subject, "kind": kind, "known_at": known_at, "scope": scope}
        return self._reply(self._answers.contradictions, **asked, limit=limit, offset=offset)

    def resolve(
        self,
        action: Annotated[Action, Field(description=about.ACTION)],
        target: Annotated[str, Field(description=about.TARGET)],
        reason: Annotated[str, Field(description=about.REASON)],
        choice: Annotated[str | int | None, Field(description=about.CHOICE)] = None,
        on: Annotated[str | None, Field(description=about.ON)] = None,
    ) -> ToolResult:
        """Records the user's decision on a contradiction, a wrong fact or two names, as a line in their notes.

        It outranks the notes, so use it only for what the user has told you. Deleting the line undoes it.
        """
        asked = {"action": action, "target": target, "choice": choice, "on": on, "reason": reason}
        return self._reply(partial(decision_answers.resolve, self._answers), **asked, wait=_WAIT)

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

    def health(self, limit: Limit = 10, offset: Offset = 0) -> ToolResult:
        """Whether the index is complete, and each note that could not be read, with its line and remedy."""

        def ask(offset: int) -> Reply:
            reply = self._answers.health()
            reply.problems = reply.problems[offset : offset + limit]
            reply.next_offset = offset + limit if offset + limit < reply.problem_count else None
            return reply

        return self._reply(ask, offset=offset)

    def _reply(self, ask: Callable[..., Reply], **query: Any) -> ToolResult:
        caught_up, failure = self._refresher.catch_up(), self._refresher.failure
        if isinstance(failure, InvalidArgumentError):  # with broken settings, newly private text would stay in view
            return result_of(envelope("unavailable", failure.message, failure.remedy))
        try:
            gaps = self._answers.gaps()  # first: if indexing ends in between, the reply errs towards "incomplete"
            reply = ask(**query)
        except ErstwhileError as error:
            unavailable = envelope_of(error)["error"] == "unavailable"
            return result_of(envelope_of(failure if failure and unavailable else error))
        if failure:
            gaps.append(f"Recent edits are missing from this answer. {failure}")
        elif not caught_up:
            gaps.append("Indexing is under way, so this answer may be incomplete. Ask again shortly.")
        reply.admit(gaps)
        return result_of(bounded(as_json(reply), query.get("offset", 0)))
