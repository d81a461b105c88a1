"""The tools, a module for each group."""

from erstwhile.frontends.mcp.toolkit import ToolGroup
from erstwhile.frontends.mcp.tools.decisions import DecisionTools
from erstwhile.frontends.mcp.tools.entities import EntityTools
from erstwhile.frontends.mcp.tools.memory import MemoryTools
from erstwhile.frontends.mcp.tools.notes import NoteTools
from erstwhile.frontends.mcp.tools.queries import QueryTools
from erstwhile.frontends.mcp.tools.search import SearchTools

GROUPS: tuple[type[ToolGroup], ...] = (
    QueryTools,
    SearchTools,
    EntityTools,
    MemoryTools,
    DecisionTools,
    NoteTools,
)
TOOLS = {tool.name: tool for group in GROUPS for tool in group.tools()}
