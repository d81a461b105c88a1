"""The command that serves a vault to agents."""

import signal
from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from erstwhile.core.arguments import read_scope
from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.cli.jobs import Infer, WriteDigest
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.process import collecting_paused
from erstwhile.frontends.cli.terminal import warn
from erstwhile.frontends.web.address import DEFAULT_PORT, read_address
from erstwhile.frontends.web.tokens import Tokens
from erstwhile_graph.errors import InvalidArgumentError, StoreError


@Parameter(name="*", group="What an agent may do")
@dataclass(frozen=True, kw_only=True)
class Limits:
    surface: Annotated[
        Literal["verbs", "default", "full"], Parameter(help="The five memory verbs, the usual tools, or all.")
    ] = "default"
    read_only: Annotated[bool, Parameter(help="Offer no tool that writes.")] = False
    review: Annotated[bool, Parameter(help="Let each write wait until you approve it in `erstwhile review`.")] = False
    scope: Annotated[str | None, Parameter(help="Read and write only the notes of this scope.")] = None

    def check(self) -> None:
        read_scope(self.scope)
        if self.read_only and self.review:
            raise InvalidArgumentError("With --read-only there is no write to review.", "Choose one of the two.")


@Parameter(name="*", group="HTTP")
@dataclass(frozen=True, kw_only=True)
class Http:
    http: Annotated[bool, Parameter(help="Speak Streamable HTTP, at /mcp, and serve the explorer.")] = False
    host: Annotated[str | None, Parameter(help="By default 127.0.0.1.")] = None
    port: Annotated[int | None, Parameter(help=f"By default {DEFAULT_PORT}; 0 takes any that is free.")] = None
    allow_host: Annotated[tuple[str, ...], Parameter(help="A further name that clients call it by.")] = ()
    allow_origin: Annotated[tuple[str, ...], Parameter(help="A web page's origin that may call it.")] = ()


NO_LIMITS, _STDIO = Limits(), Http()


def serve(
    *,
    limits: Limits = NO_LIMITS,
    network: Http = _STDIO,
    infer: Infer = False,
    write_digest: WriteDigest = False,
    options: Options = DEFAULTS,
) -> None:
    """Answer an agent over MCP, on stdio or HTTP, and run the jobs. Private notes are left out."""
    limits.check()
    if network != _STDIO and not network.http:
        raise InvalidArgumentError("A host, a port or an origin means nothing on stdio.", "Add --http.")
    if limits.read_only and write_digest:
        raise InvalidArgumentError("--write-digest writes to the vault.", "Leave it out, or --read-only.")
    if infer:
        load_config({}).require_endpoint()
    where = (network.host, network.port, network.allow_host, network.allow_origin)
    address = read_address(*where) if network.http else None
    with collecting_paused() as resume, options.open(include_private=False) as vault:
        from erstwhile.frontends.mcp.app import build_server  # FastMCP takes seconds to import
        from erstwhile.operations.jobs.refresher import Refresher

        vault._restrict(read_scope(limits.scope), "none" if limits.read_only else "held" if limits.review else "made")
        refresher = Refresher(vault)
        server = build_server(vault, infer, write_digest, limits.surface, network.http, refresher, when_ready=resume)
        if address is None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would wait for the thread that reads standard input
            # The banner would first ask the network for the latest version.
            server.run("stdio", show_banner=False, log_level="WARNING")
            return
        from erstwhile.frontends.web import app

        tokens = Tokens(vault.path)
        guarded = app.build_app(server, refresher, address, tokens)

        def announce(url: str) -> None:
            # Only now, so that a start that fails leaves no token that nobody saw.
            new_token = None if tokens.exist() else _make_first_token(tokens)
            warn(f"Serving {vault.path}: the explorer at {url}/ and MCP at {url}{app.MCP}", style="")
            if new_token:
                warn(new_token, style="")

        with address.listen() as listener:
            app.serve(guarded, address, listener, announce)


def _make_first_token(tokens: Tokens) -> str:
    """Gives the message that shows it."""
    try:
        _, secret = tokens.create("first", "write")
        lifetime = "It is named “first”, and is not shown again."
    except StoreError as error:
        secret = tokens.create_temporary()
        lifetime = f"It holds only until this server stops. {error}"
    usage = "Send it as `Authorization: Bearer TOKEN`."
    return f"This vault had no token, so here is one that may write: {secret}\n{usage} {lifetime}"
