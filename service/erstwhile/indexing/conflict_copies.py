"""Recognises the copies that sync tools make when two devices have edited one note."""

import re
from contextlib import suppress
from pathlib import Path

from erstwhile.core.utf8 import decode
from erstwhile.indexing.moves import match_moves
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_graph.records import Problem
from erstwhile_graph.store.index_state import CONFLICT_COPY

_MARKED = re.compile(
    r"""\.sync-conflict-                                           # Syncthing
    | \((?:.*\ )?conflicted\ copy\b.*\)                            # Dropbox, Nextcloud, Obsidian Sync
    | \((?:case|selective\ sync|unicode\ encoding|whitespace)\ conflict(?:\ \d+|\ \(\d+\))?\)  # Dropbox
    | \((?:.*\ )?(?:in\ konflikt\ stehende\ kopie|copie\ en\ conflit|copia\ en\ conflicto)\b.*\)
    | _conflict-\d{8}-\d{6}                                        # ownCloud
    | \(SFConflict\ .*\)                                           # Seafile
    | [(\[]conflicted(?:\ \d+)?[)\]]                               # pCloud
    | \[conflict(?:\ \d+)?\](?:\.\w+)?$                            # Google Drive
    | \(\#\ (?:edit\ conflict|name\ clash)\ .*\#\)                 # Proton Drive
    | -\d{6}-\d{4}_\w*conflict                                     # Synology Drive
    | _(?-i:BACKUP|BASE|LOCAL|REMOTE)_\d{3,}\.                     # git mergetool
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED = re.compile(r"(.+) [2-9](\.\w+)")
_ICLOUD_FOLDERS = {"Mobile Documents", "iCloudDrive", "iCloud Drive"}


def is_marked_as_a_copy(name: str) -> bool:
    """Whether a file's name has the mark that a sync tool gives a conflict copy."""
    # Each mark has a bracket, an underscore or this word. Most names have none, and the search is slow.
    may_be = "(" in name or "[" in name or "_" in name or "sync-" in name.casefold()
    return may_be and _MARKED.search(name) is not None


def is_numbered(name: str) -> bool:
    """Whether a file's name ends in a number as iCloud's copies do, such as "Atlas 2.md"."""
    return _NUMBERED.fullmatch(name) is not None


def is_in_icloud(root: Path) -> bool:
    """Whether the vault is in a folder that iCloud syncs."""
    return not _ICLOUD_FOLDERS.isdisjoint(root.parts)


def is_numbered_copy(file: Path) -> bool:
    """Whether a file is iCloud's copy of another. "Chapter 2" is numbered too, so the texts must nearly match."""
    numbered = _NUMBERED.fullmatch(file.name)
    pair = (file.with_name(numbered[1] + numbered[2]), file) if numbered else ()
    with suppress(OSError, UnicodeDecodeError):
        if pair and all(one.is_file() and one.stat().st_size <= MAX_NOTE_BYTES for one in pair):
            original, copy = ({one.name: decode(one.read_bytes())} for one in pair)
            return bool(match_moves(original, copy))
    return False


def conflict_copy(path: str) -> Problem:
    """The problem to report for a conflict copy."""
    message = "A sync tool made this copy after a conflict. It is not read, so an edit in it may be missing."
    return Problem(path, 1, CONFLICT_COPY, message, "Merge it into the original, and delete it.")
