"""The hooks' small files. They lie in the user's data folder, since a stranger's vault must not name what to import."""

import json
import os
import zlib
from contextlib import suppress

from erstwhile.core.files import write_atomically
from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import data_folder


def key_of(text: str) -> str:
    """A short key for a text, fit for a file's name. It is two checksums, since `hashlib` is slow to import."""
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def folder_for(vault: str | os.PathLike[str], data: str | None = None) -> str:
    """The folder of a vault's hook files. `data` stands in for the user's data folder."""
    return os.path.join(os.path.expanduser(data or data_folder()), "hooks", key_of(os.path.normcase(real_path(vault))))


def save(file: str, fields: dict[str, object]) -> None:
    """Writes the fields as JSON, atomically, and makes the folders that are missing."""
    _make(os.path.dirname(file))
    with write_atomically(file) as stream:
        stream.write(json.dumps(fields).encode())


def load(file: str) -> dict[str, object]:
    """The fields that `save` wrote. Empty if the file is missing or damaged."""
    with suppress(OSError, ValueError), open(file, "rb") as stream:
        if isinstance(fields := json.load(stream), dict):
            return fields
    return {}


def files_in(folder: str, prefix: str = "") -> list[str]:
    """The paths in a folder whose names start with `prefix`, sorted and without hidden ones."""
    with suppress(FileNotFoundError, NotADirectoryError):
        names = sorted(name for name in os.listdir(folder) if name.startswith(prefix) and not name.startswith("."))
        return [os.path.join(folder, name) for name in names]
    return []


def _make(folder: str) -> None:
    """Makes a folder and those above it, for this user only. `os.makedirs` would leave the upper ones open."""
    if not os.path.isdir(folder):
        if (above := os.path.dirname(folder)) and above != folder:
            _make(above)
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)
