"""Puts the tools on a FastMCP server, and gives every failure one shape."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Event, Thread
from typing import Any

import msgspec
from fastmcp import FastMCP
from fastmcp.exceptions import NotFoundError, ValidationError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult
from pydantic import ValidationError as PydanticError

from erstwhile.answers import Answers
from erstwhile.replies import envelope
from erstwhile.server.instructions import INSTRUCTIONS
from erstwhile.server.refresher import Refresher
from erstwhile.server.tools import REPLIES, Tools, hints_for, result_of
from erstwhile.vault import Vault
from erstwhile.version import __version__

_HEAD_START = 1.0  # seconds for the handshake, before the worker's imports share the interpreter with it


def build_server(vault: Vault, infer: bool = False, write_digest: bool = False) -> FastMCP:
    refresher, stop = Refresher(vault), Event()

    def work() -> None:
        if not stop.wait(_HEAD_START):
            vault.worker(stop, infer=infer, write_digest=write_digest)

    @asynccontextmanager
    async def lifespan(_: FastMCP) -> AsyncIterator[None]:
        worker = Thread(target=work, name="worker", daemon=True)
        refresher.start()
        worker.start()
        try:
            yield
        finally:
            stop.set()
            refresher.stop()
            worker.join(timeout=4 if infer else 1)  # a job that is cut off runs again, but a call is paid for

    server = FastMCP(
        "erstwhile",
        INSTRUCTIONS,
        version=__version__,
        lifespan=lifespan,
        middleware=[_Envelopes()],
        mask_error_details=True,
    )
    tools = Tools(Answers(vault), refresher)
    for name, reply in REPLIES.items():
        server.tool(getattr(tools, name), name=name, output_schema=_schema_of(reply), annotations=hints_for(name))
    return server


def serve(vault: Vault, infer: bool, write_digest: bool) -> None:
    # The banner would first ask the network for the latest version.
    build_server(vault, infer, write_digest).run("stdio", show_banner=False, log_level="WARNING")


def _schema_of(reply: type) -> dict[str, Any]:
    schema = msgspec.json.schema(reply, schema_hook=lambda _: {"type": "string"})
    definitions = schema["$defs"]
    for definition in definitions.values():
        # A pair of lines as a plain array, since clients disagree on how tuples are written.
        if "lines" in definition["properties"]:
            definition["properties"]["lines"] = {"type": "array", "items": {"type": "integer"}}
    return {**definitions.pop(reply.__name__), "$defs": definitions}  # MCP wants an object at the top


class _Envelopes(Middleware):
    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        # Some clients send an empty string for what was left out.
        context.message.arguments = {
            key: value for key, value in (context.message.arguments or {}).items() if value != ""
        }
        try:
            return await call_next(context)
        except NotFoundError:
            return result_of(envelope("not_found", "There is no such tool.", f"Use one of {', '.join(REPLIES)}."))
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
