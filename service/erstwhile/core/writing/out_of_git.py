"""Keeps conversations, and the private notes that Erstwhile writes, from being committed by `git add -A`."""

import os
from pathlib import Path

from erstwhile.core.paths import is_link
from erstwhile_extractors.note.own_kinds import (
    CHECKPOINTS_FOLDER,
    CONVERSATIONS_FOLDER,
    ENTITIES_FOLDER,
    MEMORY_FOLDER,
    PRIVATE_DECISIONS_FILE,
)

_FOLDERS = (
    CONVERSATIONS_FOLDER,
    CHECKPOINTS_FOLDER,
    *(f"{folder}/private" for folder in (CONVERSATIONS_FOLDER, CHECKPOINTS_FOLDER, MEMORY_FOLDER, ENTITIES_FOLDER)),
)
_COMMENT = "# Erstwhile keeps this out of git. To commit it, put a # before the next line."


def keep_out_of_git(root: Path, path: str) -> None:
    """Adds a `.gitignore` rule for a note that needs one. Call it once the folder exists, before writing the note."""
    if (note := root / path).name == PRIVATE_DECISIONS_FILE:
        _ignore(note.parent, note.name)
    for folder in _FOLDERS:
        if path.startswith(f"{folder}/"):
            _ignore(root / folder, "*")


def _ignore(folder: Path, pattern: str) -> None:
    """Adds a pattern to a folder's `.gitignore`, unless it is there already, even negated or commented out."""
    file = folder / ".gitignore"
    if is_link(file):  # git does not follow it either
        raise OSError(0, f"{file} is a link")
    before = file.read_bytes() if file.is_file() else b""
    if pattern.encode() not in (line.strip(b"#!/ ") for line in before.splitlines()):
        with file.open("ab") as stream:
            stream.write(b"\n" if before and not before.endswith(b"\n") else b"")
            stream.write(f"{_COMMENT}\n{pattern}\n".encode())
            stream.flush()
            os.fsync(stream.fileno())
