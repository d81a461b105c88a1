"""The one way in which Erstwhile writes to a vault. What it reports as written is on disk, and nothing else changes."""

import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from erstwhile.core.files import replace_file
from erstwhile.core.utf8 import decode, how_to_convert
from erstwhile.core.writing.out_of_git import keep_out_of_git
from erstwhile.core.writing.writer_lock import writer_lock
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_graph.errors import InvalidArgumentError, VaultError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES

_TIMEOUT = 60.0  # seconds
_PLAIN_FILE = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_BINARY"))


@contextmanager
def writing_notes(root: Path, wait: float | None = None) -> Iterator["NoteWriter"]:
    """One writer at a time, so that what it has read still stands when it writes. It cannot be nested."""
    with ExitStack() as held:
        with _explained(root):
            held.enter_context(writer_lock(root, _TIMEOUT if wait is None else wait))
        yield NoteWriter(root)


class NoteWriter:
    """Paths count from the vault's folder, with `/` between their parts."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, path: str) -> bytes | None:
        with _explained(path):
            file = self._file(path)
            if not file.exists():
                return None
            with open(os.open(file, os.O_RDONLY | _PLAIN_FILE), "rb") as stream:
                data = stream.read(MAX_NOTE_BYTES + 1)
        _check_size(path, len(data))
        return data

    def text(self, path: str) -> str | None:
        """With line feeds, whatever the note has."""
        data = self.read(path)
        return None if data is None else re.sub(r"\r\n?", "\n", note_text(path, data))

    def append(self, path: str, lines: Sequence[str], heading: str = "") -> None:
        """With the note's own line ends. `heading` begins a note that is new or empty."""
        before = self.read(path)
        text = "".join(f"{line}\n" for line in lines)
        if before is None:
            self.replace(path, heading + text)
            return
        old = note_text(path, before)
        text = ("" if old.endswith(("\n", "\r")) else "\n" if old else heading) + text
        line_end = "\r\n" if "\r\n" in old else "\r" if "\r" in old and "\n" not in old else "\n"
        data = text.replace("\n", line_end).encode()
        _check_size(path, len(before) + len(data))
        self._extend(path, data)

    def replace(self, path: str, content: str | bytes) -> None:
        """A reader, or a crash, finds the old note or the new one and never a part."""
        data = content.encode() if isinstance(content, str) else content
        _check_size(path, len(data))
        self._put(path, data)

    def replace_unless_changed(self, path: str, before: bytes | None, after: bytes) -> None:
        """An editor does not wait for the writers' lock."""
        if self.read(path) != before:
            raise VaultError(f"{path} was saved by another program just now, so nothing was written.", "Try again.")
        self.replace(path, after)

    def _extend(self, path: str, data: bytes) -> None:
        with _explained(path), _opened(self._file(path), os.O_WRONLY | os.O_APPEND) as descriptor:
            keep_out_of_git(self.root, path)
            size = os.fstat(descriptor).st_size
            try:
                _write(descriptor, data)
            except BaseException:
                os.ftruncate(descriptor, size)  # half a line would spoil the next one too
                raise

    def _put(self, path: str, data: bytes) -> None:
        with _explained(path):
            file = self._file(path)
            mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else None
            if mode is not None and not os.access(file, os.W_OK):  # a rename would not ask
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            new_folders = [folder for folder in file.parents if not folder.exists()]
            file.parent.mkdir(parents=True, exist_ok=True)
            keep_out_of_git(self.root, path)
            for left in file.parent.glob(f".erstwhile-{'[0-9a-f]' * 12}.tmp"):  # by a writer that was killed
                with suppress(OSError):
                    left.unlink()
            draft = file.with_name(f".erstwhile-{secrets.token_hex(6)}.tmp")
            try:
                with _opened(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as descriptor:
                    if mode is not None:
                        draft.chmod(mode)
                    _write(descriptor, data)
                replace_file(draft, file)
            finally:
                with suppress(OSError):
                    draft.unlink()
            for entry in (file, *new_folders):
                _sync_folder(entry.parent)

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
    """Of a note that is about to be changed."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := decode(data)):
            return text
    raise VaultError(f"{path} is not in UTF-8, so nothing was written to it.", how_to_convert(path))


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags | _PLAIN_FILE, 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
    os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError), _opened(folder, os.O_RDONLY) as descriptor:  # not every system can
        os.fsync(descriptor)


def _check_size(path: str, size: int) -> None:
    if size > MAX_NOTE_BYTES:
        message = f"{path} would be larger than {MAX_NOTE_BYTES // 1_000_000} MB, and such a note is not read."
        raise VaultError(message, "Split it.")


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Nothing was changed. Check that the vault is not read-only and that its disk has room."
        raise VaultError(f"{path} cannot be written: {error.strerror}.", remedy) from error
