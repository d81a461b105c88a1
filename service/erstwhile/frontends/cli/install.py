"""The commands that give an MCP client a vault's server and hooks, and take them back."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter
from msgspec import Struct

from erstwhile.core.settings.environment import data_folder, variable
from erstwhile.frontends.api.replies import Reply
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.serving import NO_LIMITS, Limits
from erstwhile.frontends.cli.terminal import print_json, say, warn_of
from erstwhile.frontends.hooks.calls import SESSION_START, TIMEOUTS, USUAL_NAME
from erstwhile.frontends.hooks.entry import main as run_hook
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.entries import (
    ClientName,
    claude_code_settings,
    client_named,
    entry_for,
    merged,
    whole_path,
)
from erstwhile.frontends.install.hook_entries import (
    command_for,
    installed_hooks,
    note_install,
    note_uninstall,
    set_hooks,
)
from erstwhile_graph.errors import InvalidArgumentError


class HooksReply(Struct, kw_only=True):
    """What became of the hooks."""

    file: str
    status: Literal["added", "replaced", "unchanged", "removed", "absent"]
    commands: dict[str, str]  # by event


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
    name: Annotated[str, Parameter(help="What it calls the server. A second vault needs another.")] = USUAL_NAME,
    hooks: Annotated[bool, Parameter(help="Also brief each session, and keep its transcript and checkpoints.")] = False,
    replace: Annotated[bool, Parameter(help="Change a server that has this name already.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only show the file and the entry.")] = False,
    limits: Limits = NO_LIMITS,
    options: Options = DEFAULTS,
) -> None:
    """Add this vault's server to an MCP client's configuration, and change nothing else in it."""
    limits.check()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise InvalidArgumentError(f"“{name[:80]}” is no name for a server.", "Use letters, digits, - and _.")
    known, plan = client_named(client), _HooksPlan(client, name, asked=hooks)
    config, keys = ConfigFile(known.file), (known.table, name)
    old = config.table(keys)
    with options.open() as ctx:
        own = entry_for(known, _arguments(ctx.root, limits, options))
    entry = merged(old, own)
    if old and entry != old and not replace:
        remedy = "Pass --replace to change it, or --name to add another."
        if hooks:
            remedy += " To add only the hooks, give the flags that it was installed with."
        raise InvalidArgumentError(f"{known.file} has a different server named “{name}”.", remedy)
    if entry != old:
        config.set(keys, entry)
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
    name: Annotated[str, Parameter(help="What it calls the server.")] = USUAL_NAME,
    hooks: Annotated[bool, Parameter(help="Remove only the hooks, and keep the server.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only show what would go.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Remove what `install` added to a client's configuration, and nothing else. Your notes stay."""
    known, plan = client_named(client), _HooksPlan(client, name, asked=hooks)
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
    _show_hooks(plan.reply, dry_run)


def hook(
    event: Annotated[Literal["SessionStart", "Stop", "PreCompact"], Parameter(help="What Claude Code is doing.")],
    *,
    vault: Annotated[str, Parameter(help="The folder of notes.")] = "",
    db: Annotated[str, Parameter(help="Where the store is kept.")] = "",
    scope: Annotated[str, Parameter(help="Read and write only the notes of this scope.")] = "",
    name: Annotated[str, Parameter(help="The server that it goes with.")] = "",
    data: Annotated[str, Parameter(help="Your data folder, which holds the queue.")] = "",
) -> None:
    """What Claude Code runs after `install claude-code --hooks`. It reads JSON on stdin, and always exits with 0."""
    # The program itself goes there without parsing a command.
    run_hook([event, "--vault", vault, "--db", db, "--scope", scope, "--name", name, "--data", data])


def _is_own(entry: dict[str, Any]) -> bool:
    words = [entry.get("command"), *(arguments if isinstance(arguments := entry.get("args"), list) else [])]
    return "serve" in words and any(Path(str(word)).stem == "erstwhile" for word in words)


def _store(options: Options) -> str | None:
    return whole_path(store) if (store := options.db or variable("ERSTWHILE_DB")) else None


def _flags(values: Mapping[str, object]) -> list[str]:
    """The words of a command line. A flag with no value is left out, and one whose value is True stands alone."""
    words = []
    for flag, value in values.items():
        if value:
            words += [flag] if value is True else [flag, str(value)]
    return words


def _arguments(root: Path, limits: Limits, options: Options) -> list[str]:
    values = {
        "--vault": root,
        "--db": _store(options),
        "--date-order": options.date_order,
        "--surface": limits.surface != "default" and limits.surface,
        "--scope": limits.scope,
        "--read-only": limits.read_only,
        "--review": limits.review,
    }
    return ["serve", *_flags(values)]


def _show(reply: InstallReply, title: str) -> None:
    if reply.status == "unchanged":
        say(f"{reply.file} has this server already.")
    else:
        say(f"“{reply.name}” {'would be' if reply.dry_run else 'was'} {reply.status} in {reply.file}:")
        say(json.dumps(reply.entry, indent=2, ensure_ascii=False), "dim")
    _show_hooks(reply.hooks, reply.dry_run)
    if reply.status != "unchanged" or (reply.hooks and reply.hooks.status != "unchanged"):
        say("Nothing was changed." if reply.dry_run else f"Restart {title} to use it.")
    warn_of(reply.notices)


class _HooksPlan:
    """A change to Claude Code's hooks, not saved yet. Installed hooks follow their server's vault and scope."""

    def __init__(self, client: ClientName, name: str, asked: bool) -> None:
        if asked and client != "claude-code":
            raise InvalidArgumentError("There are hooks only for claude-code.", "Leave --hooks out.")
        self.reply: HooksReply | None = None
        self.notices: list[str] = []
        self._name, self._asked, self._vault = name, asked, Path()
        try:
            self._config = ConfigFile(claude_code_settings()) if client == "claude-code" else None
            self._old = installed_hooks(self._config, name) if self._config else []
        except InvalidArgumentError as error:
            if asked:
                raise
            self._config, self._old = None, []
            self.notices.append(f"Any hooks were left as they are. {error.message}")

    def add(self, vault: Path, store: str | None, limits: Limits) -> None:
        if not self._config or not (self._asked or self._old):
            return
        name = self._name if self._name != USUAL_NAME else None
        values = {"--vault": vault, "--db": store, "--scope": limits.scope, "--name": name, "--data": data_folder()}
        flags = _flags(values)
        events = [event for event in TIMEOUTS if self._asked or any(old.event == event for old in self._old)]
        commands = {
            event: command_for(event, flags) for event in events if event == SESSION_START or not limits.read_only
        }
        changed = set_hooks(self._config, self._name, commands)
        status: Literal["added", "replaced", "unchanged"] = "replaced" if self._old else "added"
        status = status if changed else "unchanged"
        self.reply = HooksReply(file=str(self._config.file), status=status, commands=commands)
        self._vault = vault
        if limits.read_only:
            self.notices.append("With --read-only there is no hook that writes: no transcript or checkpoint is kept.")
        elif limits.review:
            self.notices.append("Transcripts and checkpoints become notes without review.")

    def remove(self) -> None:
        if self._config and (self._asked or self._old):
            status: Literal["removed", "absent"] = "removed" if set_hooks(self._config, self._name, {}) else "absent"
            commands = {old.event: old.command for old in self._old}
            self.reply = HooksReply(file=str(self._config.file), status=status, commands=commands)

    def save(self) -> None:
        if not self._config or not self.reply or self.reply.status == "absent":
            return
        if self.reply.status != "unchanged":
            self._config.save()
            for vault in {old.call.vault for old in self._old}:
                note_uninstall(vault)
        if self.reply.status != "removed":
            note_install(self._vault, self._config.file)


def _show_hooks(reply: HooksReply | None, dry_run: bool) -> None:
    if reply is None:
        return
    if reply.status in ("unchanged", "absent"):
        say(f"{reply.file} has {'these hooks already' if reply.status == 'unchanged' else 'no such hooks'}.")
        return
    place = f"{'from' if reply.status == 'removed' else 'in'} {reply.file}"
    say(f"These hooks {'would be' if dry_run else 'were'} {reply.status} {place}:")
    for command in reply.commands.values():
        say(f"  {command}", "dim")
