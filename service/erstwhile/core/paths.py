"""One spelling for each file, however a path reaches it. The hooks import this, so it imports little."""

import os
import stat
import sys
import unicodedata
from contextlib import suppress


def real_path(path: str | os.PathLike[str]) -> str:
    """The path without links, and with the case and accents that are on disk: on macOS, ~/notes may be ~/Notes."""
    real = os.path.realpath(path)
    if sys.platform != "win32":  # where `realpath` does both
        names, real = real.split(os.sep), os.sep
        for name in filter(None, names):
            real = os.path.join(real, _as_listed(real, name))
    return real


def composed(name: str) -> str:
    """A file's name in composed Unicode (NFC), the form in which paths are stored."""
    if name.isascii():
        return name
    # A hook or a service may run in a locale that cannot spell the name, which must not look like a deletion.
    with suppress(UnicodeError):  # Windows allows half of a surrogate pair in a name
        name = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", name)


def is_link(path: str | os.PathLike[str]) -> bool:
    """Whether it is a symbolic link, or a Windows junction, which Python takes for the folder itself."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    is_junction = sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return is_junction or stat.S_ISLNK(status.st_mode)


def _as_listed(folder: str, name: str) -> str:
    other = name.swapcase() if name.isascii() else name
    if not os.path.lexists(os.path.join(folder, other)):  # it is missing, or this file system heeds case
        return name
    try:
        listed = os.listdir(folder)
    except OSError:
        return name
    if name in listed or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((entry for entry in listed if _folded(entry) == _folded(name)), name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
