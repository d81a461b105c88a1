"""Erstwhile's entries among the hooks in Claude Code's settings, and what `doctor` says of them.

Everybody else's entries stay as they are.
"""

import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from erstwhile.core import hook_state
from erstwhile.core.files import remove_file
from erstwhile.core.paths import real_path
from erstwhile.frontends.hooks.calls import FAILED, MENDED, REINSTALL, TIMEOUTS, Call, forget_failures
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.entries import own_command
from erstwhile.operations.importing import queue
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError

_TIME_TO_START = 10  # seconds that Claude Code waits beyond a hook's own limit
# A command that fails to start may exit with 2, and at Stop that keeps the agent from ever stopping.
_NEVER_FAILING = ["||", "true"]
_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\|\\\\")
_INSTALLED = "installed"
_DAY, _WEEK = 86_400, 7 * 86_400


class InstalledHook(NamedTuple):
    """One of Erstwhile's hooks, as found in the settings."""

    event: str
    keys: tuple[str | int, ...]  # where it stands
    command: str
    program: str
    call: Call


def command_for(event: str, flags: Sequence[str]) -> str:
    """The command line of a hook, for a POSIX shell, which on Windows is Git Bash."""
    words = [*own_command(), "hook", event, *flags]
    words = [word.replace("\\", "/") if os.name == "nt" and _WINDOWS_PATH.match(word) else word for word in words]
    return " ".join([shlex.join(words), *_NEVER_FAILING])


def installed_hooks(config: ConfigFile, name: str | None = None) -> list[InstalledHook]:
    """Erstwhile's hooks in the settings: all of them, or those of the server with that name."""
    found = (hook for event, groups in config.table(["hooks"]).items() for hook in _own_among(event, groups))
    return [hook for hook in found if name in (None, hook.call.name)]


def set_hooks(config: ConfigFile, name: str, commands: dict[str, str]) -> bool:
    """Leaves one hook of that name for each event in `commands`, and no other. Returns whether anything changed."""
    before = config.table(())
    kept = {hook.event: hook.keys for hook in installed_hooks(config, name) if hook.event in commands}
    for hook in installed_hooks(config, name)[::-1]:  # from the end, so that the others keep their places
        if hook.keys != kept.get(hook.event):
            _remove(config, hook.keys)
        elif hook.command != commands[hook.event]:
            config.change((*hook.keys, "command"), commands[hook.event])
    for event in [event for event in commands if event not in kept]:
        entry = {"type": "command", "command": commands[event], "timeout": TIMEOUTS[event] + _TIME_TO_START}
        group = {"hooks": [entry]}
        if (groups := config.table(["hooks"]).get(event)) is None:
            config.set(["hooks", event], [group])
        elif isinstance(groups, list):
            config.append(["hooks", event], group)
        else:
            raise InvalidArgumentError(f"`hooks.{event}` in {config.file} is no list.", "Nothing was changed. Mend it.")
    return config.table(()) != before


def _remove(config: ConfigFile, keys: tuple[str | int, ...]) -> None:
    """With the group, the event and the table of hooks, as far as they hold nothing else."""
    _, event, group, _, _ = keys
    events: dict[Any, Any] = config.table(["hooks"])
    holders = [(events[event][group]["hooks"], 5), (events[event], 3), (events, 2)]
    config.remove(keys[: next((depth for holder, depth in holders if len(holder) > 1), 1)])


def _own_among(event: str, groups: Any) -> Iterator[InstalledHook]:
    for outer, group in enumerate(groups if isinstance(groups, list) else ()):
        hooks = group.get("hooks") if isinstance(group, dict) else None
        for inner, hook in enumerate(hooks if isinstance(hooks, list) else ()):
            command = hook.get("command") if isinstance(hook, dict) else None
            if isinstance(command, str) and (parts := _own_parts(command)):
                yield InstalledHook(event, ("hooks", event, outer, "hooks", inner), command, *parts)


def _own_parts(command: str) -> tuple[str, Call] | None:
    """The program and the call in a command. None if it does anything besides running a hook: that is the user's."""
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    words = words[:-2] if words[-2:] == _NEVER_FAILING else words
    start = 4 if words[1:4] == ["-P", "-m", "erstwhile"] else 1
    if words[start : start + 1] != ["hook"] or PureWindowsPath(words[start - 1]).stem != "erstwhile":
        return None
    return None if (call := Call(words[start + 1 :])).unknown_words else (words[0], call)


class HookCheck(NamedTuple):
    """One line of what `doctor` says of the hooks."""

    ok: bool
    message: str
    remedy: str = ""


def note_install(vault: Path, settings: Path) -> None:
    """Records which settings file holds a vault's hooks, for `doctor`."""
    hook_state.save(os.path.join(hook_state.folder_for(vault), _INSTALLED), {"settings": str(settings)})


def note_uninstall(vault: str) -> None:
    """Forgets that a vault had hooks, and their failures."""
    folder = hook_state.folder_for(vault or os.sep)
    remove_file(os.path.join(folder, _INSTALLED))
    forget_failures(folder)


def findings(vault: Path) -> Iterator[HookCheck]:
    """Checks a vault's hooks: their entries in the settings, their failures, and the transcripts that wait."""
    folder = hook_state.folder_for(vault)
    if settings := hook_state.load(os.path.join(folder, _INSTALLED)).get("settings"):
        yield _registration(vault, Path(str(settings)))
    for other in hook_state.files_in(os.path.dirname(folder)):
        for file in (*hook_state.files_in(other, FAILED), *hook_state.files_in(other, MENDED)):
            yield from _failure(file, is_own=other == folder)
    waiting = queue.waiting(vault)
    for queued in [queued for queued in waiting if queued.failure][:10]:
        yield HookCheck(False, f"{queued.transcript} could not be imported: {queued.failure}")
    if waiting:
        count = "1 transcript waits" if len(waiting) == 1 else f"{len(waiting):,} transcripts wait"
        remedy = "A server or a worker imports them, and so does `erstwhile consolidate`."
        yield HookCheck(waiting[0].at > time.time() - _WEEK, f"{count}, since {_when(waiting[0].at)}.", remedy)


def _registration(vault: Path, settings: Path) -> HookCheck:
    try:
        config = ConfigFile(settings)
        own = [hook for hook in installed_hooks(config) if _is_for(hook.call, vault)]
    except ErstwhileError as error:
        return HookCheck(False, error.message, error.remedy)
    if not own:
        return HookCheck(True, f"They are no longer in {settings}.")
    if missing := next((hook.program for hook in own if not shutil.which(hook.program)), None):
        return HookCheck(False, f"They run {missing}, which is not there.", REINSTALL)
    if config.table(()).get("disableAllHooks") is True:
        return HookCheck(False, f"`disableAllHooks` in {settings} keeps them from running.", "Remove it, or uninstall.")
    return HookCheck(True, f"{', '.join(hook.event for hook in own)}, in {settings}")


def _failure(file: str, is_own: bool) -> Iterator[HookCheck]:
    """A hook whose vault has moved cannot report to it, so every vault shows that for a day."""
    fields, is_mended = hook_state.load(file), os.path.basename(file).startswith(MENDED)
    if not isinstance(at := fields.get("at"), float) or at < time.time() - _WEEK:
        return
    event = fields.get("event")
    is_passing = is_mended or event == "unknown"  # no later call of an unknown event can succeed
    if is_own or (not is_mended and not os.path.isdir(str(fields.get("vault"))) and at > time.time() - _DAY):
        later = ", and has worked since" if is_mended else ""
        what = "A hook" if event == "unknown" else event
        yield HookCheck(is_passing, f"{what} failed at {_when(at)}{later}: {fields.get('message')}")


def _is_for(call: Call, vault: Path) -> bool:
    return bool(call.vault) and Path(real_path(call.vault)) == vault


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))
