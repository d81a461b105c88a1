"""The command that tells an MCP client about a vault."""

import json
import os
import re
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from erstwhile.cli.options import DEFAULTS, Options
from erstwhile.cli.serving import NO_LIMITS, Limits
from erstwhile.cli.terminal import print_json, say, warn
from erstwhile.clients.entries import entry_for, merged, whole_path
from erstwhile.clients.known import ClientName, client_named
from erstwhile.replies import Reply
from erstwhile_graph.errors import InvalidArgumentError


class InstallReply(Reply, kw_only=True):
    file: str
    name: str
    status: Literal["added", "replaced", "unchanged"]
    dry_run: bool
    entry: dict[str, Any]  # without what the user added to it, which may be secret


def install(
    client: Annotated[ClientName, Parameter(help="The program that is to get the server.")],
    *,
    name: Annotated[str, Parameter(help="What it calls the server. A second vault needs another.")] = "erstwhile",
    replace: Annotated[bool, Parameter(help="Change a server that has this name already.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only show the file and the entry.")] = False,
    limits: Limits = NO_LIMITS,
    options: Options = DEFAULTS,
) -> None:
    """Add this vault's server to an MCP client's configuration, and change nothing else in it."""
    from erstwhile.clients.config_files import ConfigFile  # no query pays for importing a TOML writer

    limits.check()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise InvalidArgumentError(f"“{name[:80]}” is no name for a server.", "Use letters, digits, - and _.")
    known = client_named(client)
    config, keys = ConfigFile(known.file), (known.table, name)
    old, own = config.table(keys), entry_for(known, _arguments(limits, options))
    entry = merged(old, own)
    if old and entry != old and not replace:
        remedy = "Pass --replace to change it, or --name to add another."
        raise InvalidArgumentError(f"{known.file} has a different server named “{name}”.", remedy)
    if entry != old:
        config.set(keys, entry)
        if not dry_run:
            config.save()
    status: Literal["added", "replaced", "unchanged"] = "unchanged" if entry == old else "replaced" if old else "added"
    notices = [] if options.has_store() else ["The vault has no index yet. `erstwhile index` spares an agent the wait."]
    reply = InstallReply(file=str(known.file), name=name, status=status, dry_run=dry_run, entry=own, notices=notices)
    if options.json:
        print_json(reply)
    else:
        _show(reply, known.title)


def _arguments(limits: Limits, options: Options) -> list[str]:
    with options.open() as vault:
        root = str(vault.path)
    store = options.db or os.environ.get("ERSTWHILE_DB")
    values = {
        "--db": store and whole_path(store),
        "--date-order": options.date_order,
        "--surface": limits.surface != "default" and limits.surface,
        "--scope": limits.scope,
    }
    stated = [word for flag, value in values.items() if value for word in (flag, value)]
    return ["serve", "--vault", root, *stated, *["--read-only"] * limits.read_only, *["--review"] * limits.review]


def _show(reply: InstallReply, title: str) -> None:
    if reply.status == "unchanged":
        say(f"{reply.file} has this server already.")
    else:
        say(f"“{reply.name}” {'would be' if reply.dry_run else 'was'} {reply.status} in {reply.file}:")
        say(json.dumps(reply.entry, indent=2, ensure_ascii=False), "dim")
        say("Nothing was changed." if reply.dry_run else f"Restart {title} to use it.")
    for notice in reply.notices:
        warn(notice)
