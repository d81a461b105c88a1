"""One call of a hook, and the record of its latest failure, which `doctor` shows since nobody sees it at the time."""

import json
import os
import time
from contextlib import suppress

from erstwhile.core import hook_state
from erstwhile.core.files import remove_file, replace_file
from erstwhile.core.settings import environment
from erstwhile.core.utf8 import decode

SESSION_START, STOP, PRE_COMPACT = "SessionStart", "Stop", "PreCompact"
TIMEOUTS = {SESSION_START: 5, STOP: 5, PRE_COMPACT: 20}  # seconds, after which a hook gives up
USUAL_NAME = "erstwhile"

_FLAGS = ("--vault", "--db", "--scope", "--name", "--data")
REINSTALL = "Run `erstwhile install claude-code --hooks` again."
FAILED, MENDED = "failed-", "mended-"  # how the name of a failure's file begins, before and after a success


class HookError(Exception):
    """A failure of a hook that was foreseen. Its message names the cause and the remedy."""


class Call:
    """One call of a hook: the flags that `install` gave it, and what Claude Code sent."""

    def __init__(self, arguments: list[str]) -> None:
        """Takes any arguments, so that even a wrong call has a vault to be reported in."""
        self.flags: dict[str, str] = {}
        others = []
        words = iter(arguments)
        for word in words:
            flag, equals, value = word.partition("=")
            if flag in _FLAGS:
                self.flags[flag] = value if equals else next(words, "")
            else:
                others.append(word)
        self.event = others[0] if others and others[0] in TIMEOUTS else "unknown"
        self.unknown_words = others[1:]
        self.vault = os.path.expanduser(self.flags.get("--vault") or environment.variable("ERSTWHILE_VAULT"))
        self.scope = self.flags.get("--scope") or None
        self.name = self.flags.get("--name") or USUAL_NAME
        self._sent: dict[str, object] = {}

    def check(self) -> None:
        if self.event not in TIMEOUTS:
            raise HookError(f"`erstwhile hook` takes one of {', '.join(TIMEOUTS)}. {REINSTALL}")
        if self.unknown_words:
            raise HookError(f"`erstwhile hook` does not take “{self.unknown_words[0][:80]}”. {REINSTALL}")
        # The folder in which an agent works is no default: notes would be written into somebody's project.
        if not self.vault:
            raise HookError(f"The hook was given no --vault. {REINSTALL}")
        if not os.path.isdir(self.vault):
            remedy = "Mount its drive, or run `erstwhile install claude-code --hooks --replace` where it is now."
            raise HookError(f"The vault {self.vault} is not there. {remedy}")

    def receive(self, data: bytes) -> None:
        try:
            sent = json.loads(decode(data))
        except (ValueError, RecursionError):
            sent = None
        if not isinstance(sent, dict):
            raise HookError("Its input was not a JSON object. Only Claude Code should run `erstwhile hook`.")
        self._sent = sent

    def sent(self, field: str) -> str:
        return value if isinstance(value := self._sent.get(field), str) else ""

    @property
    def transcript(self) -> str:
        if not (path := self.sent("transcript_path")) or "\0" in path:
            raise HookError("Its input had no `transcript_path`. Upgrade Erstwhile, in case Claude Code has changed.")
        return os.path.abspath(os.path.expanduser(path))

    @property
    def workspace(self) -> str:
        """Where the session started. `cwd` follows the agent's `cd`."""
        return os.path.abspath(environment.variable("CLAUDE_PROJECT_DIR") or self.sent("cwd") or os.getcwd())


def record_failure(folder: str, vault: str, event: str, message: str) -> None:
    """Keeps a failure as the latest one of its event."""
    fields = {"vault": vault, "event": event, "at": time.time(), "message": message}
    hook_state.save(_failure_file(folder, FAILED, event), fields)
    remove_file(_failure_file(folder, MENDED, event))


def note_success(folder: str, event: str) -> None:
    """Marks the event's latest failure, if it has one, as mended."""
    with suppress(FileNotFoundError):
        replace_file(_failure_file(folder, FAILED, event), _failure_file(folder, MENDED, event))


def forget_failures(folder: str) -> None:
    """Deletes the recorded failures of a vault's hooks."""
    for file in (*hook_state.files_in(folder, FAILED), *hook_state.files_in(folder, MENDED)):
        remove_file(file)


def describe_error(error: BaseException) -> str:
    """A message for an error. An unforeseen one may quote a note, so only its type and place are told."""
    from erstwhile_graph.errors import ErstwhileError

    if isinstance(error, HookError | ErstwhileError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'} cannot be used: {error.strerror}. Check its permissions and its disk."
    place, trace = "", error.__traceback__
    while trace:
        place, trace = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}", trace.tb_next
    return f"It ended in {type(error).__name__} at {place}. If that happens again, please report it."


def _failure_file(folder: str, kind: str, event: str) -> str:
    return os.path.join(folder, kind + event)
