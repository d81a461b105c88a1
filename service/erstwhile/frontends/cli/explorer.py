"""The command that opens the web explorer."""

import json
import webbrowser
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import Annotated

from cyclopts import Parameter

from erstwhile.core.arguments import read_scope
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import warn
from erstwhile.frontends.web.address import Address, read_address
from erstwhile.frontends.web.launch_key import LaunchKey
from erstwhile_graph.errors import InvalidArgumentError

_PORT = 8766  # beside that of `serve --http`, and always the same, so that links keep working


def ui(
    *,
    port: Annotated[int | None, Parameter(help=f"By default {_PORT}, or any that is free if that is taken.")] = None,
    no_browser: Annotated[bool, Parameter(negative="--browser", help="Only print the address.")] = False,
    read_only: Annotated[bool, Parameter(help="Offer no decision and no approval.")] = False,
    scope: Annotated[str | None, Parameter(help="Show only the notes of this scope.")] = None,
    options: Options = DEFAULTS,
) -> None:
    """See timelines, the graph and contradictions in your browser. Private notes are left out."""
    address, key = _address(port), LaunchKey()
    with options.open(include_private=False) as vault:
        from erstwhile.frontends.web import app  # no query pays for importing a web server
        from erstwhile.operations.jobs.background import keeping_up
        from erstwhile.operations.jobs.refresher import Refresher

        def announce(url: str) -> None:
            if options.json:
                print(json.dumps(reply_with(url=f"{url}/?key={key.key}")), flush=True)
            warn(f"Showing {vault.path}, until Ctrl-C, at {url}/?key={key.key}", style="")
            if not no_browser:  # some browsers do not return until they are closed
                Thread(target=webbrowser.open, args=(f"{url}/?key={key.ticket}",), daemon=True).start()

        vault._restrict(read_scope(scope), "none" if read_only else "made")
        refresher = Refresher(vault)
        page = app.explorer_app(refresher, address, key)
        with address.listen() as listener, keeping_up(refresher):
            app.serve(page, address, listener, announce)


def _address(port: int | None) -> Address:
    """Always loopback: the variables of `serve --http` have no say."""
    address = Address(port=read_address("127.0.0.1", _PORT if port is None else port, (), ()).port)
    if port is not None:
        return address
    with suppress(InvalidArgumentError), address.listen():
        return address
    return replace(address, port=0)
