"""The writes that wait for review. Each is stored as a call and not as a diff, so it outlives edits to its note."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from erstwhile.core.files import os_errors_as, remove_file, write_atomically
from erstwhile.core.store.location import prepare_folder
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import Instant

MOST_PENDING = 1000


class PendingWrite(msgspec.Struct, frozen=True):
    """A call of a writing operation that an agent proposed."""

    method: str
    arguments: dict[str, Any]
    scope: str | None  # that its server was kept to
    at: Instant
    zone: str = ""  # its offset from UTC

    @property
    def id(self) -> str:
        """A hash of the call, so that an agent that asks twice proposes once."""
        call = msgspec.json.encode([self.method, self.arguments, self.scope], order="sorted")
        return blake2b(call, digest_size=8).hexdigest()


class PendingWrites:
    """The queue of proposed writes: one JSON file each, in a folder beside the store."""

    def __init__(self, store: Path) -> None:
        self._store, self._folder = store, Path(f"{store}-pending")

    def add(self, write: PendingWrite) -> None:
        if self.holds(write):
            return
        if len(self.files()) >= MOST_PENDING:
            message = f"{MOST_PENDING:,} writes wait for review already, so this one was not kept."
            raise StoreError(message, "Ask the user to run `erstwhile review`.")
        prepare_folder(self._store)
        with self._explained():
            self._folder.mkdir(exist_ok=True, mode=0o700)
            with write_atomically(self._file(write)) as stream:
                stream.write(msgspec.json.encode(write))

    def holds(self, write: PendingWrite) -> bool:
        return self._file(write).exists()

    def remove(self, write: PendingWrite) -> None:
        with self._explained():
            remove_file(self._file(write))

    def files(self) -> list[Path]:
        return list(self._folder.glob("*.json"))

    def listed(self) -> tuple[list[PendingWrite], list[Path]]:
        """The writes, oldest first, and the files that cannot be read."""
        read = {file: _read(file) for file in self.files()}
        writes = sorted(filter(None, read.values()), key=lambda write: (write.at, write.id))
        return writes, [file for file, write in read.items() if write is None and file.exists()]

    def covered_by(self, tombstones: Tombstones) -> list[Path]:
        """The files that a purge must delete. A damaged one cannot be searched, so it is among them."""
        files = self._folder.iterdir() if self._folder.is_dir() else ()
        return [file for file in files if (write := _read(file)) is None or _is_covered(write, tombstones)]

    def _file(self, write: PendingWrite) -> Path:
        return self._folder / f"{write.id}.json"

    def _explained(self) -> AbstractContextManager[None]:
        failure = f"The writes that wait for review, in {self._folder}, cannot be changed"
        return os_errors_as(StoreError, failure, "Check that folder's permissions, and that its disk has room.")


def _read(file: Path) -> PendingWrite | None:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        write = msgspec.json.decode(file.read_bytes(), type=PendingWrite)
        return write if write.id == file.stem else None
    return None


def _is_covered(write: PendingWrite, tombstones: Tombstones) -> bool:
    path = str(write.arguments.get("path", ""))
    is_to_a_purged_note = bool(path) and (tombstones.bars(path) or tombstones.bars(f"{path}.md"))
    return is_to_a_purged_note or any(tombstones.places(text) for text in _texts(write.arguments))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)
