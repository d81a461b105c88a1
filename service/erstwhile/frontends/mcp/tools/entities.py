"""The tool that gives a card for a name."""

from fastmcp.tools import ToolResult

from erstwhile.frontends.api.replies import EntityReply
from erstwhile.frontends.mcp.toolkit import AsOf, KnownAt, MinConfidence, Scope, Subject, ToolGroup, tool
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE


class EntityTools(ToolGroup):
    @tool(EntityReply, "all about one person or thing, or to check a name", surface="verbs")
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
