"""Puts the tools on a FastMCP server, and gives every failure one shape."""

import inspect
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any

from fastmcp import FastMCP
from fastmcp.exceptions import NotFoundError, ValidationError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import FunctionTool, ToolResult
from mcp.types import ToolAnnotations
from pydantic import ValidationError as PydanticError

from erstwhile.core.version import __version__
from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import envelope
from erstwhile.frontends.mcp.instructions import instructions_for
from erstwhile.frontends.mcp.permissions import Permissions
from erstwhile.frontends.mcp.proposals import proposing, schema_under_review
from erstwhile.frontends.mcp.schemas import output_schemas, without_nulls
from erstwhile.frontends.mcp.toolkit import Surface, Tool, result_of
from erstwhile.frontends.mcp.tools import GROUPS, TOOLS
from erstwhile.operations.jobs.background import keeping_up
from erstwhile.operations.jobs.refresher import Refresher
from erstwhile.vault import Vault


def build_server(
    vault: Vault,
    infer: bool = False,
    write_digest: bool = False,
    surface: Surface = "default",
    over_http: bool = False,
    refresher: Refresher | None = None,
    when_ready: Callable[[], None] = lambda: None,
) -> FastMCP:
    offered = {name: tool for name, tool in TOOLS.items() if tool.is_on(surface)}
    read_only = vault._writes == "none"
    refresher = refresher or Refresher(vault)

    @asynccontextmanager
    async def lifespan(_: FastMCP) -> AsyncIterator[None]:
        when_ready()
        with keeping_up(refresher, infer, write_digest):
            yield

    server = FastMCP(
        "erstwhile",
        instructions_for(tool for tool in offered.values() if not (read_only and tool.writes)),
        version=__version__,
        lifespan=lifespan,
        middleware=[Permissions(offered, read_only, over_http), _Envelopes(offered)],
        mask_error_details=True,
    )
    schemas = output_schemas({tool.reply for tool in offered.values()})
    for group in GROUPS:
        methods = group(Answers(vault), refresher)
        for tool in (tool for tool in group.tools() if tool.name in offered):
            method, schema = getattr(methods, tool.name), schemas[tool.reply]
            if tool.writes and vault._writes == "held":
                method, schema = proposing(method), schema_under_review(schema)
            server.add_tool(_listed(tool, method, schema))
    return server


def _listed(tool: Tool, method: Callable[..., ToolResult], schema: dict[str, Any]) -> FunctionTool:
    @wraps(method)
    def call(**arguments: Any) -> ToolResult:
        return method(**arguments)

    call.__doc__ = ""  # FastMCP would import a parser for it, and find only plain text
    listed = FunctionTool.from_function(
        call, name=tool.name, description=inspect.getdoc(method), output_schema=schema, annotations=_hints(tool)
    )
    listed.parameters = without_nulls(listed.parameters)
    return listed


def _hints(tool: Tool) -> ToolAnnotations:
    reads = not (tool.writes or tool.spends)
    return ToolAnnotations(
        read_only_hint=reads, destructive_hint=tool.destroys, idempotent_hint=reads, open_world_hint=tool.spends
    )


class _Envelopes(Middleware):
    def __init__(self, offered: dict[str, Tool]) -> None:
        self._offered = offered

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        # Some clients send an empty string or a null for what was left out.
        tool, given = self._offered.get(context.message.name), context.message.arguments or {}
        required = tool.required if tool else ()
        context.message.arguments = {
            key: value for key, value in given.items() if value not in ("", None) or key in required
        }
        try:
            return await call_next(context)
        except NotFoundError:
            return result_of(envelope("not_found", "There is no such tool.", f"Use one of {', '.join(self._offered)}."))
        except (ValidationError, PydanticError) as error:
            cause = error if isinstance(error, PydanticError) else error.__cause__
            faults = cause.errors() if isinstance(cause, PydanticError) else []
            message = " ".join(f"`{'.'.join(map(str, f['loc']))[:80]}`: {f['msg']}." for f in faults[:5])
            return result_of(
                envelope("invalid_params", message or "An argument is wrong.", "See the tool's input schema.")
            )
        except Exception:
            logging.getLogger("erstwhile").exception("A tool failed")
            return result_of(envelope("internal", "Erstwhile failed on this question.", "Run `erstwhile doctor`."))
