"""Keeps a client that may only read from writing, and from spending without a cap."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fastmcp.server.dependencies import get_http_request
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import Tool as ListedTool
from fastmcp.tools import ToolResult

from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.api.replies import envelope
from erstwhile.frontends.mcp.toolkit import Tool, result_of
from erstwhile.frontends.web.guards import may_write
from erstwhile_graph.errors import ErstwhileError


class Permissions(Middleware):
    def __init__(self, offered: dict[str, Tool], read_only: bool, over_http: bool) -> None:
        self._writers = {name for name, tool in offered.items() if tool.writes}
        self._spenders = {name for name, tool in offered.items() if tool.spends}
        self._read_only, self._over_http = read_only, over_http

    async def on_list_tools(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, Sequence[ListedTool]]
    ) -> Sequence[ListedTool]:
        return [tool for tool in await call_next(context) if not (tool.name in self._writers and self._objection())]

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        name, objection = context.message.name, self._objection()
        if objection and name in self._writers:
            return result_of(envelope("scope_denied", objection, "Tell the user what you would have written."))
        if objection and name in self._spenders and _has_no_cap():
            message = f"{objection} `{name}` would spend the user's money, and their LLM has no `cap`."
            return result_of(envelope("scope_denied", message, "Use `recall`, or ask the user to set a `cap`."))
        return await call_next(context)

    def _objection(self) -> str | None:
        if self._read_only:
            return "This server is read-only."
        return "This token may only read." if self._over_http and not may_write(get_http_request().scope) else None


def _has_no_cap() -> bool:
    with suppress(ErstwhileError):  # the tool itself says what is wrong with the settings
        return load_config({}).may_spend_without_end
    return False
