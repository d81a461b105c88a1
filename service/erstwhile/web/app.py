"""Serves MCP over Streamable HTTP until a signal stops it."""

import signal
from collections.abc import Callable

import uvicorn
from fastmcp import FastMCP
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from erstwhile.web.address import Address
from erstwhile.web.guards import HEALTH, guarded
from erstwhile.web.tokens import Tokens

_MCP = "/mcp"
_LAST_REPLIES = 5  # seconds that a request under way may still take, once the server is told to stop


def build_app(server: FastMCP, address: Address, tokens: Tokens) -> ASGIApp:
    # With no sessions and no streams, each request shows its own token, and a restart breaks no client.
    # FastMCP's own checks are off: its tokens do not cover other routes, and it trusts every local page.
    app = server.http_app(_MCP, json_response=True, stateless_http=True, host_origin_protection=False, auth=None)
    app.add_route(HEALTH, lambda _: JSONResponse({"status": "ok"}), methods=["GET"])
    return guarded(app, address, tokens)


def serve(server: FastMCP, address: Address, tokens: Tokens, announce: Callable[[str], None]) -> None:
    config = uvicorn.Config(
        build_app(server, address, tokens),
        lifespan="on",
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_LAST_REPLIES,
    )
    runner = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises them again when it is done, which is no failure
        signal.signal(stop, runner.handle_exit)
    with address.listen() as listener:
        host = f"[{address.host}]" if ":" in address.host else address.host
        announce(f"http://{host}:{listener.getsockname()[1]}{_MCP}")
        runner.run([listener])
