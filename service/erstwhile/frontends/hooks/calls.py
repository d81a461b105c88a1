"""One call of a hook: the flags that `install` gave it, and what Claude Code sent."""

import json
import os

from erstwhile.core.settings import environment
from erstwhile.core.utf8 import decode
from erstwhile.frontends.hooks.failures import HookError

SESSION_START, STOP, PRE_COMPACT = "SessionStart", "Stop", "PreCompact"
TIMEOUTS = {SESSION_START: 5, STOP: 5, PRE_COMPACT: 20}  # seconds, after which a hook gives up
USUAL_NAME = "erstwhile"

_FLAGS = ("--vault", "--db", "--scope", "--name", "--data")
REINSTALL = "Run `erstwhile install claude-code --hooks` again."


class Call:
    def __init__(self, arguments: list[str]) -> None:
        """It takes any arguments, so that even a wrong call has a vault to be reported in."""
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
