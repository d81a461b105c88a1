"""The tools, a module for each group."""

from erstwhile.server.toolkit import ToolGroup
from erstwhile.server.tools.decisions import DecisionTools
from erstwhile.server.tools.entities import EntityTools
from erstwhile.server.tools.memory import MemoryTools
from erstwhile.server.tools.notes import NoteTools
from erstwhile.server.tools.queries import QueryTools
from erstwhile.server.tools.search import SearchTools

GROUPS: tuple[type[ToolGroup], ...] = (
    QueryTools,
    SearchTools,
    EntityTools,
    MemoryTools,
    DecisionTools,
    NoteTools,
)
TOOLS = {tool.name: tool for group in GROUPS for tool in group.tools()}
