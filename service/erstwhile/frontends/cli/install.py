"""The commands that tell an MCP client about a vault, and take that back."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from erstwhile.core.settings.environment import variable
from erstwhile.frontends.api.replies import Reply
from erstwhile.frontends.cli.hooks import HooksPlan, HooksReply, show_hooks
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.serving import NO_LIMITS, Limits
from erstwhile.frontends.cli.terminal import print_json, say, warn_of
from erstwhile.frontends.install.entries import ClientName, client_named, entry_for, merged, whole_path
from erstwhile_graph.errors import InvalidArgumentError


class InstallReply(Reply, kw_only=True):
    """What `install` did, or would do."""

    file: str
    name: str
    status: Literal["added", "replaced", "unchanged"]
    dry_run: bool
    entry: dict[str, Any]  # without what the user added to it, which may be secret
    hooks: HooksReply | None = None


class UninstallReply(Reply, kw_only=True):
    """What `uninstall` did, or would do."""

    file: str
    name: str
    status: Literal["removed", "absent", "kept"]
    dry_run: bool
    hooks: HooksReply | None = None


def install(
    client: Annotated[ClientName, Parameter(help="The program that is to get the server.")],
    *,
    name: Annotated[str, Parameter(help="What it calls the server. A second vault needs another.")] = "erstwhile",
    hooks: Annotated[bool, Parameter(help="Also brief each session, and keep its transcript and checkpoints.")] = False,
    replace: Annotated[bool, Parameter(help="Change a server that has this name already.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only show the file and the entry.")] = False,
    limits: Limits = NO_LIMITS,
    options: Options = DEFAULTS,
) -> None:
    """Add this vault's server to an MCP client's configuration, and change nothing else in it."""
    from erstwhile.frontends.install.config_files import ConfigFile  # no query pays for importing a TOML writer

    limits.check()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise InvalidArgumentError(f"“{name[:80]}” is no name for a server.", "Use letters, digits, - and _.")
    known, plan = client_named(client), HooksPlan(client, name, asked=hooks)
    config, keys = ConfigFile(known.file), (known.table, name)
    old, own = config.table(keys), entry_for(known, _arguments(limits, options))
    entry = merged(old, own)
    if old and entry != old and not replace:
        remedy = "Pass --replace to change it, or --name to add another."
        remedy += " To add only the hooks, give the flags that it was installed with." * hooks
        raise InvalidArgumentError(f"{known.file} has a different server named “{name}”.", remedy)
    if entry != old:
        config.set(keys, entry)
    with options.open() as ctx:
        plan.add(ctx.root, _store(options), limits)
    if not dry_run:
        if entry != old:
            config.save()
        plan.save()
    status: Literal["added", "replaced", "unchanged"] = "unchanged" if entry == old else "replaced" if old else "added"
    notices = [] if ctx.has_store else ["The vault has no index yet. `erstwhile index` spares an agent the wait."]
    notices += plan.notices
    reply = InstallReply(
        file=str(known.file), name=name, status=status, dry_run=dry_run, entry=own, hooks=plan.reply, notices=notices
    )
    if options.json:
        print_json(reply)
    else:
        _show(reply, known.title)


def uninstall(
    client: Annotated[ClientName, Parameter(help="The program that has the server.")],
    *,
    name: Annotated[str, Parameter(help="What it calls the server.")] = "erstwhile",
    hooks: Annotated[bool, Parameter(help="Remove only the hooks, and keep the server.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only show what would go.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Remove what `install` added to a client's configuration, and nothing else. Your notes stay."""
    from erstwhile.frontends.install.config_files import ConfigFile

    known, plan = client_named(client), HooksPlan(client, name, asked=hooks)
    plan.remove()
    config = None if hooks else ConfigFile(known.file)
    entry = config.table((known.table, name)) if config else {}
    if config and entry:
        if not _is_own(entry):
            raise InvalidArgumentError(f"“{name}” in {known.file} is not Erstwhile's server.", "Check --name.")
        config.remove((known.table, name))
        if not dry_run:
            config.save()
    if not dry_run:
        plan.save()
    status: Literal["removed", "absent", "kept"] = "kept" if hooks else "removed" if entry else "absent"
    if options.json:
        print_json(UninstallReply(file=str(known.file), name=name, status=status, dry_run=dry_run, hooks=plan.reply))
        return
    if status == "removed":
        say(f"“{name}” {'would be' if dry_run else 'was'} removed from {known.file}.")
    elif status == "absent":
        say(f"{known.file} has no server named “{name}”.")
    show_hooks(plan.reply, dry_run)


def _is_own(entry: dict[str, Any]) -> bool:
    words = [entry.get("command"), *(arguments if isinstance(arguments := entry.get("args"), list) else [])]
    return "serve" in words and any(Path(str(word)).stem == "erstwhile" for word in words)


def _store(options: Options) -> str | None:
    return whole_path(store) if (store := options.db or variable("ERSTWHILE_DB")) else None


def _arguments(limits: Limits, options: Options) -> list[str]:
    with options.open() as ctx:
        root = str(ctx.root)
    values = {
        "--db": _store(options),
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
    show_hooks(reply.hooks, reply.dry_run)
    if reply.status != "unchanged" or (reply.hooks and reply.hooks.status != "unchanged"):
        say("Nothing was changed." if reply.dry_run else f"Restart {title} to use it.")
    warn_of(reply.notices)
