"""Serves the explorer, and MCP over Streamable HTTP, until a signal stops it."""

import signal
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from erstwhile.frontends.web.address import Address
from erstwhile.frontends.web.explorer.routes import Explorer
from erstwhile.frontends.web.guards import HEALTH, guarded, keyed
from erstwhile.frontends.web.tokens import LaunchKey, Tokens
from erstwhile.operations.jobs.background import BackgroundIndexer

if TYPE_CHECKING:
    from fastmcp import FastMCP  # the explorer alone does not wait for its import

MCP = "/mcp"
_LAST_REPLIES = 5  # seconds that a request under way may still take, once the server is told to stop
_HEALTH = Route(HEALTH, lambda _: JSONResponse({"status": "ok"}))


def build_app(server: "FastMCP", indexer: BackgroundIndexer, address: Address, tokens: Tokens) -> ASGIApp:
    """MCP and the explorer, behind tokens: what `serve --http` serves."""
    # With no sessions and no streams, each request shows its own token, and a restart breaks no client.
    # FastMCP's own checks are off: its tokens do not cover other routes, and it trusts every local page.
    app = server.http_app(MCP, json_response=True, stateless_http=True, host_origin_protection=False, auth=None)
    app.router.routes += [_HEALTH, *Explorer(indexer, is_local=False).routes()]
    return guarded(app, address, tokens)


def explorer_app(indexer: BackgroundIndexer, address: Address, key: LaunchKey) -> ASGIApp:
    """The explorer alone, behind its launch key: what `ui` serves."""
    return keyed(Starlette(routes=[_HEALTH, *Explorer(indexer, is_local=True).routes()]), address, key)


def serve(app: ASGIApp, address: Address, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Runs the app until a signal stops it. `announce` gets its address."""
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        # Longer than clients keep an idle connection. If the server closed it first, a call sent just then would fail.
        timeout_keep_alive=620,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_LAST_REPLIES,
    )
    runner = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises them again when it is done, which is no failure
        signal.signal(stop, runner.handle_exit)
    host = f"[{address.host}]" if ":" in address.host else address.host
    announce(f"http://{host}:{listener.getsockname()[1]}")
    runner.run([listener])
