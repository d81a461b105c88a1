"""The one way in which Erstwhile writes to a vault: changes are drafted in memory, and then applied under a lock."""

import errno
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from erstwhile.core.files import os_errors_as, write_atomically
from erstwhile.core.paths import is_link
from erstwhile.core.store.location import FOLDER_NAME, prepare_folder
from erstwhile.core.utf8 import decode, how_to_convert
from erstwhile.core.writing.out_of_git import keep_out_of_git
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_graph.errors import InvalidArgumentError, StoreBusyError, StoreError, VaultError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES
from erstwhile_graph.store.database import Database

_TIMEOUT = 60.0  # seconds
_PLAIN_FILE = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_BINARY"))
_CHECK_DISK = "Check that the vault is not read-only and that its disk has room."


class Draft(NamedTuple):
    """A change to one note that is not on disk yet."""

    path: str
    before: bytes | None  # None for a new note
    after: bytes
    appends: bool  # if so, the file is extended in place


@contextmanager
def writing_notes(root: Path, wait: float | None = None) -> Iterator["NoteWriter"]:
    """Applies what is drafted in the block, unless that raises. One writer at a time, so it cannot be nested."""
    with _lock(root, _TIMEOUT if wait is None else wait):
        writer = NoteWriter(root)
        yield writer
        writer.apply()


class NoteWriter:
    """Drafts changes to notes, and reads notes as the drafts leave them. Paths count from the vault's folder."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._drafts: dict[str, Draft] = {}

    @property
    def drafts(self) -> list[Draft]:
        return list(self._drafts.values())

    def read(self, path: str) -> bytes | None:
        return self._drafts[path].after if path in self._drafts else self._on_disk(path)

    def text(self, path: str) -> str | None:
        """With line feeds, whatever the note has."""
        data = self.read(path)
        return None if data is None else re.sub(r"\r\n?", "\n", note_text(path, data))

    def append(self, path: str, lines: Sequence[str], heading: str = "") -> None:
        """With the note's own line ends. `heading` begins a note that is new or empty."""
        before = self.read(path)
        old = note_text(path, before or b"")
        start = "" if old.endswith(("\n", "\r")) else "\n" if old else heading
        line_end = "\r\n" if "\r\n" in old else "\r" if "\r" in old and "\n" not in old else "\n"
        added = (start + "".join(f"{line}\n" for line in lines)).replace("\n", line_end)
        self._add(Draft(path, before, (before or b"") + added.encode(), appends=before is not None))

    def replace(self, path: str, content: str | bytes) -> None:
        self.replace_unless_changed(path, self.read(path), content.encode() if isinstance(content, str) else content)

    def replace_unless_changed(self, path: str, before: bytes | None, after: bytes) -> None:
        """`before` is what the caller read, and what the note must still hold when the draft is applied."""
        self._add(Draft(path, before, after, appends=False))

    def apply(self) -> None:
        """Puts the drafts on disk, for good. A reader or a crash finds each note old or new, and never a part."""
        drafts = self.drafts
        for draft in drafts:
            if self._on_disk(draft.path) != draft.before:  # an editor does not wait for the lock
                message = f"{draft.path} was saved by another program just now, so nothing was written."
                raise VaultError(message, "Try again.")
        outcome = "Nothing was changed."
        for draft in drafts:
            with _explained(draft.path, outcome):
                (self._extend if draft.appends else self._put)(draft)
            outcome = f"{draft.path} was written, so send the same again to complete it."
        self._drafts.clear()

    def _add(self, draft: Draft) -> None:
        _check_size(draft.path, len(draft.after))
        if earlier := self._drafts.get(draft.path):
            draft = draft._replace(before=earlier.before, appends=draft.appends and earlier.appends)
        self._drafts[draft.path] = draft

    def _on_disk(self, path: str) -> bytes | None:
        with _explained(path):
            file = self._file(path)
            if not file.exists():
                return None
            with open(os.open(file, os.O_RDONLY | _PLAIN_FILE), "rb") as stream:
                data = stream.read(MAX_NOTE_BYTES + 1)
        _check_size(path, len(data))
        return data

    def _extend(self, draft: Draft) -> None:
        with _opened(self._file(draft.path), os.O_WRONLY | os.O_APPEND) as descriptor:
            keep_out_of_git(self.root, draft.path)
            size, data = os.fstat(descriptor).st_size, draft.after[len(draft.before or b"") :]
            try:
                while data:
                    data = data[os.write(descriptor, data) :]
                os.fsync(descriptor)
            except BaseException:
                os.ftruncate(descriptor, size)  # half a line would spoil the next one too
                raise

    def _put(self, draft: Draft) -> None:
        file = self._file(draft.path)
        mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else None
        if mode is not None and not os.access(file, os.W_OK):  # a rename would not ask
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        new_folders = [folder for folder in file.parents if not folder.exists()]
        file.parent.mkdir(parents=True, exist_ok=True)
        keep_out_of_git(self.root, draft.path)
        for left in file.parent.glob(f".erstwhile-{'[0-9a-f]' * 12}.tmp"):  # by a writer that was killed
            with suppress(OSError):
                left.unlink()
        with write_atomically(file, mode, suffix=".tmp") as stream:
            stream.write(draft.after)
        for entry in (file, *new_folders):
            with suppress(OSError), _opened(entry.parent, os.O_RDONLY) as folder:  # not every system can
                os.fsync(folder)

    def _file(self, path: str) -> Path:
        parts = PurePosixPath(path).parts
        strays = any(part.startswith((".", "/")) or "\\" in part or "\0" in part for part in parts)
        file = self.root.joinpath(*parts)
        if strays or not file.is_relative_to(self.root) or not path.lower().endswith(NOTE_SUFFIXES):
            remedy = "Give a path from the vault's folder that ends in .md and has no part that starts with a dot."
            raise InvalidArgumentError(f"“{path[:200]}” is no place for a note.", remedy)
        if os.path.normcase(os.path.realpath(file)) != os.path.normcase(file) or file.is_symlink():
            message = f"{path} is a link or lies behind one, which could lead out of the vault. Nothing was written."
            raise VaultError(message, "Put the real file or folder in its place.")
        if file.exists() and not file.is_file():
            raise VaultError(f"{path} is not an ordinary file.", "Move it away.")
        return file


def note_text(path: str, data: bytes) -> str:
    """The text of a note that is about to be changed, which must be in UTF-8."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := decode(data)):
            return text
    raise VaultError(f"{path} is not in UTF-8, so nothing was written to it.", how_to_convert(path))


@contextmanager
def _lock(root: Path, wait: float) -> Iterator[None]:
    """It lies in the vault, since two writers may have different stores and data folders."""
    place, lock = root / FOLDER_NAME / "notes", root / FOLDER_NAME / "notes-lock"
    if any(map(is_link, (place.parent, place.with_name(".gitignore"), lock))):
        raise VaultError(f"{place.parent} is or holds a link, which could lead out of the vault.", "Remove the link.")
    with ExitStack() as held:
        with _explained(FOLDER_NAME):
            place.parent.mkdir(mode=0o700, exist_ok=True)
            if not lock.exists():  # to open and close it would release a lock that another thread holds
                lock.touch()
        try:
            prepare_folder(place)
            held.enter_context(Database(place).alone("lock", "writing to this vault", wait))
        except StoreBusyError:
            raise
        except StoreError as error:
            raise VaultError(f"{lock} cannot be locked.", f"Nothing was changed. {_CHECK_DISK}") from error
        yield


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags | _PLAIN_FILE)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _check_size(path: str, size: int) -> None:
    if size > MAX_NOTE_BYTES:
        message = f"{path} would be larger than {MAX_NOTE_BYTES // 1_000_000} MB, and such a note is not read."
        raise VaultError(message, "Split it.")


def _explained(path: str, outcome: str = "Nothing was changed.") -> AbstractContextManager[None]:
    return os_errors_as(VaultError, f"{path} cannot be written", f"{outcome} {_CHECK_DISK}")
