"""The tools that show where notes disagree, and settle it."""

from functools import partial
from typing import Annotated

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.frontends.api import decisions as decision_answers
from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.decisions import ResolveReply
from erstwhile.frontends.api.replies import ContradictionsReply
from erstwhile.frontends.mcp.toolkit import WAIT, AnySubject, KnownAt, Limit, Offset, Scope, ToolGroup, tool
from erstwhile_graph.decision_lines import Action
from erstwhile_graph.resolve.results import ContradictionKind


class DecisionTools(ToolGroup):
    @tool(ContradictionsReply, "which notes disagree or are stale")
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

    @tool(ResolveReply, "to record which side is right, once the user has said so", writes=True)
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
        return self._reply(partial(decision_answers.resolve, self._answers), **asked, wait=WAIT)
