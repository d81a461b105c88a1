"""The hooks' part of `install` and `uninstall`, and the help of `hook`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter
from msgspec import Struct

from erstwhile.core.settings.environment import data_folder
from erstwhile.frontends.cli.serving import Limits
from erstwhile.frontends.cli.terminal import say
from erstwhile.frontends.hooks.calls import SESSION_START, TIMEOUTS, USUAL_NAME
from erstwhile.frontends.install.entries import ClientName, claude_code_settings
from erstwhile_graph.errors import InvalidArgumentError


class HooksReply(Struct, kw_only=True):
    """What became of the hooks."""

    file: str
    status: Literal["added", "replaced", "unchanged", "removed", "absent"]
    commands: dict[str, str]  # by event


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
    from erstwhile.frontends.hooks import entry  # the program itself goes there without parsing a command

    entry.main([event, "--vault", vault, "--db", db, "--scope", scope, "--name", name, "--data", data])


class HooksPlan:
    """A change to Claude Code's hooks, not saved yet. Those that are there follow their server's vault and scope."""

    def __init__(self, client: ClientName, name: str, asked: bool) -> None:
        from erstwhile.frontends.install.config_files import ConfigFile  # no query pays for importing a TOML writer
        from erstwhile.frontends.install.hook_entries import installed_hooks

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
        from erstwhile.frontends.install.hook_entries import command_for, set_hooks

        if not self._config or not (self._asked or self._old):
            return
        name = self._name if self._name != USUAL_NAME else None
        values = {"--vault": vault, "--db": store, "--scope": limits.scope, "--name": name, "--data": data_folder()}
        flags = [word for flag, value in values.items() if value for word in (flag, str(value))]
        events = [event for event in TIMEOUTS if self._asked or any(old.event == event for old in self._old)]
        commands = {
            event: command_for(event, flags) for event in events if event == SESSION_START or not limits.read_only
        }
        changed = set_hooks(self._config, self._name, commands)
        status: Literal["added", "replaced", "unchanged"] = "replaced" if self._old else "added"
        self.reply = HooksReply(
            file=str(self._config.file), status=status if changed else "unchanged", commands=commands
        )
        self._vault = vault
        if limits.read_only:
            self.notices.append("With --read-only there is no hook that writes: no transcript or checkpoint is kept.")
        elif limits.review:
            self.notices.append("Transcripts and checkpoints become notes without review.")

    def remove(self) -> None:
        from erstwhile.frontends.install.hook_entries import set_hooks

        if self._config and (self._asked or self._old):
            status: Literal["removed", "absent"] = "removed" if set_hooks(self._config, self._name, {}) else "absent"
            commands = {old.event: old.command for old in self._old}
            self.reply = HooksReply(file=str(self._config.file), status=status, commands=commands)

    def save(self) -> None:
        from erstwhile.frontends.install.hook_entries import note_install, note_uninstall

        if not self._config or not self.reply or self.reply.status == "absent":
            return
        if self.reply.status != "unchanged":
            self._config.save()
            for vault in {old.call.vault for old in self._old}:
                note_uninstall(vault)
        if self.reply.status != "removed":
            note_install(self._vault, self._config.file)


def show_hooks(reply: HooksReply | None, dry_run: bool) -> None:
    """Prints what became of the hooks."""
    if reply is None:
        return
    if reply.status in ("unchanged", "absent"):
        say(f"{reply.file} has {'these hooks already' if reply.status == 'unchanged' else 'no such hooks'}.")
        return
    place = f"{'from' if reply.status == 'removed' else 'in'} {reply.file}"
    say(f"These hooks {'would be' if dry_run else 'were'} {reply.status} {place}:")
    for command in reply.commands.values():
        say(f"  {command}", "dim")
