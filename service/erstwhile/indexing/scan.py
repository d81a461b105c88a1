"""Lists the notes of a vault."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.paths import composed, is_link, real_path
from erstwhile.core.settings.vault import FILE_NAME
from erstwhile.core.utf8 import without_surrogates
from erstwhile.core.wording import counted
from erstwhile.indexing.conflict_copies import conflict_copy, is_in_icloud, is_marked_as_a_copy, is_numbered_copy
from erstwhile.indexing.rules import IGNORED, LeftOut, Rules
from erstwhile.indexing.templates import doubtful_template
from erstwhile_graph.errors import VaultError
from erstwhile_graph.records import Problem
from erstwhile_graph.store.index_state import IDLE_PATTERN

_ON_WINDOWS = os.name == "nt"


class NoteFile(NamedTuple):
    """A note's file, as a scan saw it."""

    location: str
    size: int
    modified_ns: int
    changed_ns: int
    signature: str  # changes whenever the file may have


@dataclass(slots=True)
class Scan:
    """What a walk of the vault found: the notes' files, what it left out, and its problems."""

    root: Path
    rules: Rules
    files: dict[str, NoteFile] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)  # folders and files whose notes must not count as deleted
    problems: list[Problem] = field(default_factory=list)
    left_out: dict[tuple[str, bool], LeftOut] = field(default_factory=dict)  # by path, and whether it is a folder

    def may_still_hold(self, path: str) -> bool:
        """Whether the path is a note, or lies where the scan could not look."""
        return path in self.files or any(path == other or path.startswith(f"{other}/") for other in self.unreadable)

    def ignored(self, reasons: Collection[LeftOut] = IGNORED) -> list[str]:
        """The files and folders that were left out for those reasons. A folder ends in `/`."""
        entries = (entry for entry, why in self.left_out.items() if why in reasons)
        return sorted(f"{path}/" if is_folder else path for path, is_folder in entries)

    def notes_in(self, ignored: list[str]) -> dict[str, NoteFile]:
        """The notes in ignored files and folders. This is slow for a folder of build products."""
        inside = Scan(self.root, Rules(self.root, None))
        _walk(inside, [(str(self.root / path), path) for path in ignored if path.endswith("/")])
        for path in (path for path in ignored if not path.endswith("/")):
            _add(inside, self.root / path, path)
        return inside.files


def require_folder(root: Path) -> None:
    """Raises `VaultError` unless the vault's folder is there."""
    if not os.path.isdir(root):
        cause = "is a file, not a folder" if os.path.exists(root) else "does not exist"
        raise VaultError(f"The vault {root} {cause}.", "Check the path, and that its drive is mounted.")


def scan_vault(root: Path, ignore: tuple[str, ...] | None) -> Scan:
    """Lists the notes of a vault, and reads none. With `ignore=None` it also finds those that are ignored."""
    require_folder(root)
    scan = Scan(root, Rules(root, ignore))
    scan.problems += scan.rules.editors.problems
    _walk(scan, [(str(root), "")])
    for pattern in scan.rules.idle_patterns(scan.left_out):
        message = f"The `ignore` pattern “{pattern}” matches nothing."
        remedy = "Mend it, or remove it. A pattern with a `/` in it counts from the vault's folder."
        if pattern.lstrip().startswith("!"):
            remedy = "Nothing comes back from a folder that is left out, so bring that folder back."
        scan.problems.append(Problem(FILE_NAME, 1, IDLE_PATTERN, message, remedy))
    return scan


def file_at(root: Path, path: str) -> NoteFile | None:
    """One file as a scan lists it. None if it is missing or unreadable, or if a link leads to it."""
    file = root / path
    with suppress(OSError):
        if file.is_file() and file.is_relative_to(root) and Path(os.path.realpath(file)) == file:
            return _note_file(file, file.stat())
    return None


def gitignored_notes(scan: Scan) -> tuple[int, str]:
    """How many notes git ignores, and a notice that says how to bring them back."""
    ignored = scan.ignored([LeftOut.BY_GIT])
    if not (notes := scan.notes_in(ignored)):
        return 0, ""
    example = min(notes)
    entry = next(path for path in ignored if example == path or (path.endswith("/") and example.startswith(path)))
    return len(notes), (
        f"Left out {counted(len(notes), 'note')} that git ignores, such as {example}. "
        f"To read a file or folder anyway, put ignore = {json.dumps([f'!{entry}'], ensure_ascii=False)} in {FILE_NAME}."
    )


def _walk(scan: Scan, folders: list[tuple[str, str]]) -> None:
    """Each folder is given by its location, and its path in the vault with a `/`."""
    root, numbers_copies = scan.root, is_in_icloud(scan.root)
    while folders:
        location, prefix = folders.pop()
        try:
            entries = sorted(os.scandir(location), key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                message = f"The vault {root} cannot be read: {error.strerror}."
                raise VaultError(message, "Check its permissions.") from error
            _unreadable(scan, prefix[:-1], error)
            continue
        scan.rules.enter(prefix[:-1], [entry.name for entry in entries])
        for entry in entries:
            links = entry.is_symlink() or (_ON_WINDOWS and entry.is_dir() and is_link(entry))
            path = prefix + composed(entry.name)
            is_folder = os.path.isdir(entry) if links else entry.is_dir()
            if reason := scan.rules.leaves_out(path, is_folder):
                scan.left_out[path, is_folder] = reason
                if reason == LeftOut.BY_NAME and entry.is_file(follow_symlinks=False):
                    scan.problems += doubtful_template(Path(entry), path)
            elif _is_safe(scan, entry, path, links):
                is_copy = is_marked_as_a_copy(entry.name) or (numbers_copies and is_numbered_copy(Path(entry)))
                if is_copy and not scan.rules.brings_back(path, is_folder):
                    scan.problems.append(conflict_copy(path))
                elif is_folder:
                    folders.append((entry.path, f"{path}/"))
                else:
                    _add(scan, entry, path)


def _is_safe(scan: Scan, entry: os.DirEntry[str], path: str, links: bool) -> bool:
    if path.isascii() and not links:
        return True
    printable = without_surrogates(path)
    if printable != path:
        message = "The name is not valid Unicode, so it was skipped."
        scan.problems.append(Problem(printable, 1, "file-name", message, "Rename it."))
    elif links and not Path(real_path(entry)).is_relative_to(scan.root):
        message = "This link leads out of the vault, so it was not followed."
        remedy = "Move its target into the vault, or add it to `ignore`."
        scan.problems.append(Problem(path, 1, "link", message, remedy))
    # What a link inside the vault leads to is read under its own name.
    return printable == path and not links


def _add(scan: Scan, entry: os.DirEntry[str] | Path, path: str) -> None:
    try:
        status = entry.stat()
    except FileNotFoundError:
        return
    except OSError as error:
        _unreadable(scan, path, error)
        return
    if path in scan.files:
        message = "Two files have this name, with accents encoded differently; one was skipped."
        scan.problems.append(Problem(path, 1, "file-name", message, "Rename one."))
    elif entry.is_file():
        scan.files[path] = _note_file(entry, status)


def _note_file(entry: os.DirEntry[str] | Path, status: os.stat_result) -> NoteFile:
    size, modified, changed = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    signature = f"{size} {modified} {changed} {status.st_ino}"
    # On Windows `st_ctime` is when the file was made.
    changed = max(changed, modified) if _ON_WINDOWS else changed
    return NoteFile(os.fspath(entry), size, modified, changed, signature)


def _unreadable(scan: Scan, path: str, error: OSError) -> None:
    scan.unreadable.append(path)
    scan.problems.append(unreadable(path, error))


def unreadable(path: str, error: OSError) -> Problem:
    """The problem to report for a file or folder that cannot be read."""
    message = f"It cannot be read ({error.strerror}), so what was known from it is kept."
    return Problem(path, 1, "unreadable", message, "Check its permissions.")
