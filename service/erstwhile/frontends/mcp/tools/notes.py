"""The tool that writes a section of a note."""

from functools import partial
from typing import Annotated, Any

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.frontends.api import editing as about
from erstwhile.frontends.api.editing import WriteNoteReply, write_note
from erstwhile.frontends.mcp.toolkit import WAIT, ToolGroup, tool


class NoteTools(ToolGroup):
    @tool(WriteNoteReply, "to save longer text as a section of a note", writes=True, destroys=True)
    def write_note(
        self,
        path: Annotated[str, Field(description=about.PATH)],
        section: Annotated[str, Field(description=about.SECTION)],
        content: Annotated[str, Field(description=about.CONTENT)],
        replace: Annotated[bool, Field(description=about.REPLACE)] = False,
        frontmatter: Annotated[dict[str, Any] | None, Field(description=about.FRONTMATTER)] = None,
        scope: Annotated[str | None, Field(description=about.SCOPE)] = None,
    ) -> ToolResult:
        """Adds text to one section of a note, or replaces it. A missing note or section is made; the rest stays."""
        asked = {"path": path, "section": section, "content": content, "replace": replace, "frontmatter": frontmatter}
        return self._reply(partial(write_note, self._answers), **asked, scope=scope, wait=WAIT, catch_up=False)
