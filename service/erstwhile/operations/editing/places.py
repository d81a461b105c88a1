"""Which file a caller's path means."""

import os
import re
from pathlib import Path, PurePosixPath

from erstwhile.core.paths import composed
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES

_LONGEST_NAME = 255  # bytes
# A vault is synced to other systems, where such a name cannot be made.
_NOT_PORTABLE = re.compile(r'[<>:"|?*\x00-\x1f\x7f]|[ .]$|^ |^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE)
_FILE_TYPE = re.compile(r"\.[a-z][a-z0-9]{0,9}$")


def note_path(root: Path, asked: str | os.PathLike[str]) -> str:
    """As it is spelled on disk, so that no twin of a note is made that differs only in its case or its accents."""
    name = os.fspath(asked) if isinstance(asked, os.PathLike) else asked
    if not isinstance(name, str) or not name.strip() or name.encode(errors="replace").decode() != name:
        raise InvalidArgumentError("`path` must name a note.", "Give a path such as projects/Atlas.md.")
    if Path(name).is_absolute() and Path(name).is_relative_to(root):
        name = Path(name).relative_to(root).as_posix()
    name = composed(name.strip().replace("\\", "/"))
    if not (_FILE_TYPE.search(name) or name.lower().endswith((*NOTE_SUFFIXES, "/", "."))):
        name += ".md"
    parts = PurePosixPath(name).parts
    if any(part.startswith((".", "/")) for part in parts) or not name.lower().endswith(NOTE_SUFFIXES):
        remedy = "Give a path from the vault's folder that ends in .md and has no part that starts with a dot."
        raise InvalidArgumentError(f"“{name[:200]}” is no place for a note.", remedy)
    spelled: list[str] = []
    for folder in parts[:-1]:
        spelled.append(_existing(root.joinpath(*spelled), folder) or _new(folder))
        there = root.joinpath(*spelled)
        # Whether or not such a note exists, so that the answer tells nothing about one.
        if os.path.isfile(there) or (folder.lower().endswith(NOTE_SUFFIXES) and not os.path.isdir(there)):
            raise InvalidArgumentError(f"“{folder[:80]}” is the name of a file, not a folder.", "Choose another path.")
    return "/".join([*spelled, _existing(root.joinpath(*spelled), parts[-1]) or _new(parts[-1])])


def _existing(folder: Path, name: str) -> str | None:
    try:
        entries = sorted(os.listdir(folder)) if folder.resolve() == folder else []  # never through a link
    except (OSError, ValueError, RuntimeError):  # the writer says what is wrong with it
        return None
    alike = [entry for entry in entries if composed(entry).casefold() == name.casefold()]
    return min(alike, key=lambda entry: composed(entry) != name, default=None)


def _new(name: str) -> str:
    if _NOT_PORTABLE.search(name) or len(name.encode()) > _LONGEST_NAME:
        remedy = f'Leave out < > : " | ? * and spaces at its ends, and keep it within {_LONGEST_NAME} bytes.'
        raise InvalidArgumentError(f"“{name[:80]}” is not a name that every system allows.", remedy)
    return name
