"""Erstwhile's entries among the hooks in Claude Code's settings. Everybody else's stay as they are."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from erstwhile.frontends.hooks.calls import TIMEOUTS, Call
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.entries import own_command
from erstwhile_graph.errors import InvalidArgumentError

_TIME_TO_START = 10  # seconds that Claude Code waits beyond a hook's own limit
# A command that fails to start may exit with 2, and at Stop that keeps the agent from ever stopping.
_NEVER_FAILING = ["||", "true"]
_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\|\\\\")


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
        group = {
            "hooks": [{"type": "command", "command": commands[event], "timeout": TIMEOUTS[event] + _TIME_TO_START}]
        }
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
