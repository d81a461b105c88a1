"""Keeps the tools that write from a client that may only read."""

from collections.abc import Sequence
from typing import Any

from fastmcp.server.dependencies import get_http_request
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import Tool as ListedTool
from fastmcp.tools import ToolResult

from erstwhile.replies import envelope
from erstwhile.server.toolkit import Tool, result_of
from erstwhile.web.guards import may_write


class Permissions(Middleware):
    def __init__(self, offered: dict[str, Tool], read_only: bool, over_http: bool) -> None:
        self._writers = {name for name, tool in offered.items() if tool.writes}
        self._read_only, self._over_http = read_only, over_http

    async def on_list_tools(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, Sequence[ListedTool]]
    ) -> Sequence[ListedTool]:
        return [tool for tool in await call_next(context) if not self._objection(tool.name)]

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        if objection := self._objection(context.message.name):
            return result_of(envelope("scope_denied", objection, "Tell the user what you would have written."))
        return await call_next(context)

    def _objection(self, name: str) -> str | None:
        if name not in self._writers:
            return None
        if self._read_only:
            return "This server is read-only."
        return "This token may only read." if self._over_http and not may_write(get_http_request().scope) else None
