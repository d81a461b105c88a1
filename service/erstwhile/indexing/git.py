"""Reads a git repository, which may be a stranger's: git must neither write to it nor run what it configures.

So only plumbing is used, which has no pager, filter, text conversion, signature check or hook.
"""

import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, Self

from erstwhile.core.paths import composed
from erstwhile.core.settings import environment
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_graph.errors import VaultError
from erstwhile_graph.times import Instant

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
_ABANDONED_LOCK = 60  # seconds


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


class Head(NamedTuple):
    """The branch and the commit that are checked out."""

    branch: str | None  # None if detached
    tip: str | None  # None before the first commit


class Commit(NamedTuple):
    """A commit, with its committer time."""

    hash: str
    parent: str | None  # the first
    time: Instant
    author: str


class Change(NamedTuple):
    """What a commit did to one file."""

    path: str  # relative to the vault
    old: str | None  # the blobs
    new: str | None


class Repository:
    """A git repository, seen from a vault at or below its top folder."""

    def __init__(self, top: Path, vault: Path) -> None:
        self.top = top
        self._prefix = b"".join(os.fsencode(part) + b"/" for part in vault.relative_to(top).parts)
        # In a linked work tree or a submodule, `.git` is a file that names the folder.
        self._own = top / (_small_file(top / ".git").removeprefix("gitdir:").strip() or ".git")
        self.common = self._own / _small_file(self._own / "commondir")
        self._running = ExitStack()
        self._reader: GitProcess | None = None

    @classmethod
    def around(cls, vault: Path) -> Self | None:
        top = next((folder for folder in (vault, *vault.parents) if _has_repository(folder)), None)
        return cls(top, vault) if top else None

    @classmethod
    def at(cls, folder: Path) -> Self | None:
        return cls(folder, folder) if _has_repository(folder) else None

    def close(self) -> None:
        self._running.close()
        self._reader = None

    @property
    def is_shallow(self) -> bool:
        return os.path.isfile(self.common / "shallow")

    @property
    def is_busy(self) -> bool:
        """Whether git may be halfway through changing the files."""
        with suppress(OSError, ValueError):
            in_a_hook = environment.variable("GIT_INDEX_FILE")
            return not in_a_hook and time.time() - (self._own / "index.lock").stat().st_mtime < _ABANDONED_LOCK
        return False

    def fingerprint(self) -> str:
        """A text that differs whenever the head may have moved. It is read from files, with no git process."""
        head = _small_file(self._own / "HEAD")
        loose = _small_file(self.common / head.removeprefix("ref:").strip()) if head.startswith("ref:") else ""
        lists = (self.common / "packed-refs", *(f / "reftable/tables.list" for f in (self._own, self.common)))
        return ascii((head, loose, *map(_signature, (*lists, self.common / "shallow"))))

    def head(self) -> Head:
        branch = self._answer("symbolic-ref", "--quiet", "HEAD")
        return Head(branch, self._answer("rev-parse", "--quiet", "--verify", "HEAD"))

    def first_parents(self, tip: str | None) -> Iterator[Commit]:
        """The commits up to `tip` along first parents, newest first. They are read only as far as they are wanted."""
        if tip is None:
            return
        listing = self._git("rev-list", "--first-parent", "--format=%ct%x00%P%x00%an", tip, "--")
        walk = self._running.enter_context(listing)
        for heading in walk.output:
            details = walk.output.readline().decode(errors="replace")
            if not details.endswith("\n"):
                break
            seconds, parents, author = details[:-1].split("\0", 2)
            at = int(seconds) * 1_000_000 if seconds.isdecimal() else 0
            yield Commit(heading.split()[-1].decode(), parents.partition(" ")[0] or None, at, author)
        walk.finish()

    def changes(self, commits: Sequence[Commit]) -> list[tuple[str, Change]]:
        """What each commit did to the files of the vault. A rename is a deletion and an addition."""
        return self._changes_across_moves(commits, self._prefix)

    def files(self, commit: str | None) -> set[str]:
        """The paths of the vault's files in a commit. A commit that has been pruned has none."""
        return self._files(commit, self._prefix) if commit else set()

    def _changes_across_moves(self, commits: Sequence[Commit], prefix: bytes) -> list[tuple[str, Change]]:
        """The changes below a folder and, if it began by a move, those where its files were before."""
        found = list(self._changes(commits, prefix))
        if not (found and prefix):
            return found
        first = next(index for index, commit in enumerate(commits) if commit.hash == found[0][0])
        move = commits[first]
        added = {change.path: change.new for commit, change in found if commit == move.hash}
        if not (first and move.parent) or found[0][1].old or self._files(move.parent, prefix):
            return found
        deleted = {change.path: change.old for _, change in self._changes([move], b"") if not change.new}
        if (folder := _former_folder(deleted, added)) is None:
            return found
        moved = {path: deleted[folder + path] for path in added if folder + path in deleted}
        former = folder.encode(errors="surrogateescape")
        # Unless the whole folder moved, its other files were never the vault's.
        is_whole = bool(former) and self._files(move.parent, former) <= moved.keys()
        earlier = self._changes_across_moves(commits[:first], former)
        at_move = (Change(path, moved.get(path), new) for path, new in added.items())
        return [
            *((commit, change) for commit, change in earlier if is_whole or change.path in moved),
            *((move.hash, change) for change in at_move if change.old != change.new),
            *found[len(added) :],
        ]

    def _changes(self, commits: Sequence[Commit], prefix: bytes) -> Iterator[tuple[str, Change]]:
        options = "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules"
        with tempfile.TemporaryFile() as pairs:
            pairs.writelines(f"{c.hash} {c.parent or ''}".strip().encode() + b"\n" for c in commits)
            pairs.seek(0)
            with self._git("diff-tree", *options, "--", *_pathspec(prefix), given=pairs) as diff:
                fields, commit = _fields(diff.output), ""
                for field in fields:
                    if not field.startswith(b":"):
                        commit = field.decode()
                        continue
                    old_mode, new_mode, old, new, _ = field[1:].decode().split()
                    path = _path(next(fields, b""), prefix)
                    change = Change(path, _if_a_file(old_mode, old), _if_a_file(new_mode, new))
                    if change.old != change.new:
                        yield commit, change
                diff.finish()

    def _files(self, commit: str, prefix: bytes) -> set[str]:
        with self._git("ls-tree", "-r", "-z", "--name-only", "--end-of-options", commit, *_pathspec(prefix)) as listing:
            paths = {_path(name, prefix) for name in _fields(listing.output)}
            listing.finish(accepted=(0, 128))
        return paths

    def blob(self, name: str) -> bytes | None:
        """A blob's bytes, or None if the clone lacks it. One that is too large for a note is cut off past the limit."""
        if self._reader is None:
            self._reader = self._running.enter_context(self._git("cat-file", "--batch", asked=True))
        reader = self._reader
        heading = reader.ask(name).split()
        if not heading:  # some versions of git exit when they may not fetch
            self._reader = None
            if not any(self.common.glob("objects/pack/*.promisor")):
                reader.finish()
            reader.stop()
        if len(heading) != 3:
            return None
        size = int(heading[2])
        data = reader.output.read(min(size, MAX_NOTE_BYTES + 1))
        left = size + 1 - len(data)
        while left and (skipped := reader.output.read(min(left, MAX_NOTE_BYTES))):
            left -= len(skipped)
        if left:
            reader.finish()
            raise GitError("git stopped in the middle of a file")
        return data

    def _answer(self, *arguments: str) -> str | None:
        with self._git(*arguments) as process:
            answer = process.output.read().decode(errors="replace").strip()
            process.finish(accepted=(0, 1))
        return answer or None

    @contextmanager
    def _git(self, *arguments: str, given: IO[bytes] | None = None, asked: bool = False) -> Iterator[GitProcess]:
        """Starts git, and ends it on leaving. Its input is the file `given`, or if it will be `asked`, a pipe."""
        import subprocess  # which is slow to import, and not needed while the head stands still

        from erstwhile.core.child_process import WITHOUT_WINDOW

        program = shutil.which("git")
        if not (program and os.path.isabs(program)):  # one in the current folder may be the vault's
            raise GitError("git is not installed")
        variables = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_USERS_OWN)}
        variables |= _VARIABLES | {"GIT_CEILING_DIRECTORIES": str(self.top.parent)}
        command = [program, *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
        with tempfile.TemporaryFile() as errors:
            try:
                child = subprocess.Popen(
                    command,
                    cwd=self.top,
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


def _has_repository(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git" / "HEAD")


def _pathspec(prefix: bytes) -> list[str]:
    return [os.fsdecode(prefix)] if prefix else []


def _path(name: bytes, prefix: bytes) -> str:
    return composed(name.removeprefix(prefix).decode(errors="surrogateescape"))


def _former_folder(deleted: dict[str, str | None], added: dict[str, str | None]) -> str | None:
    """The folder, with its slash, from which most of the added files came unchanged. Both give blobs by path."""
    folders = Counter(
        path[:cut]
        for path, blob in deleted.items()
        for cut in (0, *(index + 1 for index, letter in enumerate(path) if letter == "/"))
        if added.get(path[cut:]) == blob
    )
    return folders.most_common(1)[0][0] if folders else None


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(1 << 16):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from whole


def _if_a_file(mode: str, blob: str) -> str | None:
    """The blob, unless the entry is a link or a submodule."""
    return blob if mode.startswith("100") else None


def _small_file(file: Path) -> str:
    with suppress(OSError, UnicodeError):
        if os.path.isfile(file):
            with file.open("rb") as stream:
                return os.fsdecode(stream.read(4096).replace(b"\0", b"")).strip()
    return ""


def _signature(file: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = file.stat()
        return status.st_size, status.st_mtime_ns, status.st_ino
    return None
