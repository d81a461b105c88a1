"""Runs git so that it neither writes to a repository nor runs what that configures."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from erstwhile_graph.errors import VaultError

if TYPE_CHECKING:
    import subprocess

_SETTINGS = ("core.fsmonitor=", "safe.bareRepository=explicit", "i18n.logOutputEncoding=UTF-8")
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "none",  # a partial clone would fetch what it lacks, by a command of its own choice
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
}
_USERS_OWN = ("GIT_CONFIG_", "GIT_EXEC_PATH")  # any other may be a hook's, and point at another repository
_FIRST_FATAL_STATUS = 0xC0000000  # Windows has no signals, and ends a process with such a code instead


class GitError(Exception):
    """Git is missing, or cannot read the repository."""


def was_stopped(exit_code: int) -> bool:
    """Whether a process was killed or crashed, as opposed to ending by itself."""
    return not 0 <= exit_code < _FIRST_FATAL_STATUS


class GitProcess:
    """A running git command."""

    def __init__(self, child: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
        assert child.stdout is not None
        self._child, self._errors, self.output = child, errors, child.stdout

    def ask(self, line: str) -> bytes:
        assert self._child.stdin is not None
        with suppress(OSError):  # its silence tells that it has gone
            os.write(self._child.stdin.fileno(), f"{line}\n".encode())
        return self.output.readline()

    def finish(self, accepted: tuple[int, ...] = (0,)) -> None:
        if was_stopped(code := self._child.wait()):  # no fault of the repository, whose history must not be given up
            raise VaultError("Git was stopped while it read the vault's history.", "Index again, to go on from there.")
        if code not in accepted:
            self._errors.seek(0)
            said = self._errors.read(4096).decode(errors="replace").splitlines()
            cause = next((line for line in said if line.startswith("fatal: ")), said[0] if said else "")
            raise GitError(cause.removeprefix("fatal: ")[:300] or f"git exited with {code}")

    def stop(self) -> None:
        self._errors.close()
        with self._child:
            self._child.kill()


@contextmanager
def running_git(top: Path, arguments: Sequence[str], given: IO[bytes] | None, asked: bool) -> Iterator[GitProcess]:
    """Starts git, and ends it on leaving. Its input is the file `given`, or if it will be `asked`, a pipe."""
    import subprocess  # which is slow to import, and not needed while the head stands still

    from erstwhile.core.child_process import WITHOUT_WINDOW

    program = shutil.which("git")
    if not (program and os.path.isabs(program)):  # one in the current folder may be the vault's
        raise GitError("git is not installed")
    variables = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_USERS_OWN)}
    variables |= _VARIABLES | {"GIT_CEILING_DIRECTORIES": str(top.parent)}
    command = [program, *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
    with tempfile.TemporaryFile() as errors:
        try:
            child = subprocess.Popen(
                command,
                cwd=top,
                env=variables,
                stdin=subprocess.PIPE if asked else given or subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
                creationflags=WITHOUT_WINDOW,
            )
        except OSError as error:
            raise GitError(f"git cannot be started: {error.strerror}") from error
        process = GitProcess(child, errors)
        try:
            yield process
        finally:
            process.stop()
