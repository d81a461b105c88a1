"""The commands that serve a vault to agents and to a browser."""

import json
import signal
import webbrowser
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Thread
from typing import Annotated, Literal

from cyclopts import Parameter

from erstwhile.core.arguments import read_scope
from erstwhile.core.context import Access
from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.api.declaration import Surface
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.jobs import Infer, WriteDigest
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import warn
from erstwhile.frontends.web.address import DEFAULT_PORT, Address, read_address
from erstwhile.frontends.web.tokens import LaunchKey, Tokens
from erstwhile_graph.errors import InvalidArgumentError, StoreError


@Parameter(name="*", group="What an agent may do")
@dataclass(frozen=True, kw_only=True)
class Limits:
    """The flags that say what an agent may do."""

    surface: Annotated[Surface, Parameter(help="The five memory verbs, the usual tools, or all.")] = "default"
    read_only: Annotated[bool, Parameter(help="Offer no tool that writes.")] = False
    review: Annotated[bool, Parameter(help="Let each write wait until you approve it in `erstwhile review`.")] = False
    scope: Annotated[str | None, Parameter(help="Read and write only the notes of this scope.")] = None

    def check(self) -> None:
        read_scope(self.scope)
        if self.read_only and self.review:
            raise InvalidArgumentError("With --read-only there is no write to review.", "Choose one of the two.")

    @property
    def access(self) -> Access:
        writes: Literal["none", "reviewed", "direct"] = "reviewed" if self.review else "direct"
        return Access(private=False, scope=read_scope(self.scope), writes="none" if self.read_only else writes)


@Parameter(name="*", group="HTTP")
@dataclass(frozen=True, kw_only=True)
class Http:
    """The flags of `serve --http`."""

    http: Annotated[bool, Parameter(help="Speak Streamable HTTP, at /mcp, and serve the explorer.")] = False
    host: Annotated[str | None, Parameter(help="By default 127.0.0.1.")] = None
    port: Annotated[int | None, Parameter(help=f"By default {DEFAULT_PORT}; 0 takes any that is free.")] = None
    allow_host: Annotated[tuple[str, ...], Parameter(help="A further name that clients call it by.")] = ()
    allow_origin: Annotated[tuple[str, ...], Parameter(help="A web page's origin that may call it.")] = ()


_UI_PORT = 8766  # beside that of `serve --http`, and always the same, so that links keep working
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
    with options.open(limits.access) as ctx:
        from erstwhile.frontends.mcp.app import build_server  # FastMCP takes seconds to import
        from erstwhile.operations.jobs.background import BackgroundIndexer

        indexer = BackgroundIndexer(ctx, infer, write_digest)
        server = build_server(indexer, limits.surface, network.http)
        if address is None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would wait for the thread that reads standard input
            # The banner would first ask the network for the latest version.
            server.run("stdio", show_banner=False, log_level="WARNING")
            return
        from erstwhile.frontends.web import app

        tokens = Tokens(ctx.root)
        guarded = app.build_app(server, indexer, address, tokens)

        def announce(url: str) -> None:
            # Only now, so that a start that fails leaves no token that nobody saw.
            new_token = None if tokens.exist() else _make_first_token(tokens)
            warn(f"Serving {ctx.root}: the explorer at {url}/ and MCP at {url}{app.MCP}", style="")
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


def ui(
    *,
    port: Annotated[int | None, Parameter(help=f"By default {_UI_PORT}, or any that is free if that is taken.")] = None,
    no_browser: Annotated[bool, Parameter(negative="--browser", help="Only print the address.")] = False,
    read_only: Annotated[bool, Parameter(help="Offer no decision and no approval.")] = False,
    scope: Annotated[str | None, Parameter(help="Show only the notes of this scope.")] = None,
    options: Options = DEFAULTS,
) -> None:
    """See timelines, the graph and contradictions in your browser. Private notes are left out."""
    address, key = _address(port), LaunchKey()
    with options.open(Limits(read_only=read_only, scope=scope).access) as ctx:
        from erstwhile.frontends.web import app  # no query pays for importing a web server
        from erstwhile.operations.jobs.background import BackgroundIndexer

        def announce(url: str) -> None:
            if options.json:
                print(json.dumps(reply_with(url=f"{url}/?key={key.key}")), flush=True)
            warn(f"Showing {ctx.root}, until Ctrl-C, at {url}/?key={key.key}", style="")
            if not no_browser:  # some browsers do not return until they are closed
                Thread(target=webbrowser.open, args=(f"{url}/?key={key.ticket}",), daemon=True).start()

        indexer = BackgroundIndexer(ctx)
        page = app.explorer_app(indexer, address, key)
        with address.listen() as listener, indexer:
            app.serve(page, address, listener, announce)


def _address(port: int | None) -> Address:
    """Always loopback: the variables of `serve --http` have no say."""
    address = Address(port=read_address("127.0.0.1", _UI_PORT if port is None else port, (), ()).port)
    if port is not None:
        return address
    with suppress(InvalidArgumentError), address.listen():
        return address
    return replace(address, port=0)
