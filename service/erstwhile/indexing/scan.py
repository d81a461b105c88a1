"""Lists the notes of a vault."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from erstwhile.indexing.conflict_copies import conflict_copy, is_in_icloud, is_marked_as_a_copy, is_numbered_copy
from erstwhile.real_paths import is_link, real_path
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.errors import InvalidArgumentError, VaultError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES
from erstwhile_graph.records.health import Problem

_ON_WINDOWS = os.name == "nt"
_NOT_NOTES = (
    "node_modules/",
    "__pycache__/",
    "logseq/bak/",
    "logseq/version-files/",
    "*.excalidraw.md",
)
# "Email template migration.md" is a note, but "Meeting Template.md" and "adr-template.md" are not.
_TEMPLATE_FOLDER = re.compile(r"[\W\d_]*(?:\w+[ _-])?templat(?:es?|er)", re.IGNORECASE)
_TEMPLATE_FILE = re.compile(r"(?:.*[ _.(-])?template\)?\.(?:md|markdown)|template(?: -|_|-).*", re.IGNORECASE)
_MOST_VERDICTS = 200_000
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}


class NoteFile(NamedTuple):
    location: str
    size: int
    modified_ns: int
    changed_ns: int
    signature: str  # changes whenever the file may have


@lru_cache(maxsize=4)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """It keeps its verdicts, since a server lists the same paths before each reply."""
    if not patterns:
        return lambda _: None
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    return lru_cache(maxsize=_MOST_VERDICTS)(lambda path: spec.check_file(path).include)


def is_ignored(path: str, ignore: tuple[str, ...]) -> bool:
    return bool(_matcher(tuple(map(composed, ignore)))(path))


class Rules:
    """Which paths are notes."""

    def __init__(self, root: Path, ignore: tuple[str, ...]) -> None:
        own, templates = tuple(map(composed, ignore)), _template_folders(root)
        self._patterns = (*_NOT_NOTES, *map(_pattern_of_folder, templates), *own)
        # Matching is slow, and the patterns that are not the user's match only a path that spells them out.
        spelled = [""] if own else [*(pattern.lstrip("*") for pattern in _NOT_NOTES), *templates]
        self._may_match = re.compile("|".join(map(re.escape, spelled))).search
        try:
            self._own = _matcher(own)
        except (ValueError, re.error) as error:
            raise InvalidArgumentError(
                f"An `ignore` pattern is not valid: {error}.", "Write it as in .gitignore."
            ) from error
        self._wants = cache(self._wants_all_of)

    def wants(self, path: str) -> bool:
        """For a file that need not exist."""
        return path.lower().endswith(NOTE_SUFFIXES) and self._wants(path, False)

    def ignores(self, path: str) -> bool:
        """Whether it would be a note, but for the user's `ignore`."""
        return path.lower().endswith(NOTE_SUFFIXES) and bool(self._own(path))

    def wants_entry(self, name: str, path: str, is_folder: bool) -> bool:
        if (
            name.startswith(".")
            or not (is_folder or name.lower().endswith(NOTE_SUFFIXES))
            or ("<" in name and redact(name).hidden)
        ):
            return False
        path += "/" * is_folder
        ignored = _matcher(self._patterns)(path) if self._may_match(path) else None
        is_template = "templat" in name.lower() and (_TEMPLATE_FOLDER if is_folder else _TEMPLATE_FILE).fullmatch(name)
        return not (is_template if ignored is None else ignored)  # so that `!pattern` brings a template back

    def brings_back(self, path: str) -> bool:
        return self._own(path) is False

    def _wants_all_of(self, path: str, is_folder: bool) -> bool:
        folder, _, name = path.rpartition("/")
        return (
            (not folder or self._wants(folder, True))
            and path.encode(errors="replace").decode() == path
            and self.wants_entry(name, path, is_folder)
            and (not is_marked_as_a_copy(name) or self.brings_back(path + "/" * is_folder))
        )


@dataclass(slots=True)
class Scan:
    root: Path
    rules: Rules
    files: dict[str, NoteFile] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)  # folders and files whose notes must not count as deleted
    problems: list[Problem] = field(default_factory=list)

    def may_still_hold(self, path: str) -> bool:
        return path in self.files or any(path == other or path.startswith(f"{other}/") for other in self.unreadable)


def require_folder(root: Path) -> None:
    if not os.path.isdir(root):
        cause = "is a file, not a folder" if os.path.exists(root) else "does not exist"
        raise VaultError(f"The vault {root} {cause}.", "Check the path, and that its drive is mounted.")


def scan_vault(root: Path, ignore: tuple[str, ...]) -> Scan:
    require_folder(root)
    scan, folders, numbers_copies = Scan(root, Rules(root, ignore)), [(str(root), "")], is_in_icloud(root)
    while folders:
        location, prefix = folders.pop()
        try:
            entries = sorted(os.scandir(location), key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                raise VaultError(
                    f"The vault {root} cannot be read: {error.strerror}.", "Check its permissions."
                ) from error
            _unreadable(scan, prefix[:-1], error)
            continue
        for entry in entries:
            links = entry.is_symlink() or (_ON_WINDOWS and entry.is_dir() and is_link(entry))
            path, is_folder = (
                prefix + composed(entry.name),
                os.path.isdir(entry) if links else entry.is_dir(),
            )
            if scan.rules.wants_entry(entry.name, path, is_folder) and _is_safe(scan, entry, path, links):
                is_copy = is_marked_as_a_copy(entry.name) or (numbers_copies and is_numbered_copy(Path(entry)))
                if is_copy and not scan.rules.brings_back(path + "/" * is_folder):
                    scan.problems.append(conflict_copy(path))
                elif is_folder:
                    folders.append((entry.path, f"{path}/"))
                else:
                    _add(scan, entry, path)
    return scan


def composed(name: str) -> str:
    if name.isascii():
        return name
    # A hook or a service may run in a locale that cannot spell the name, which must not look like a deletion.
    with suppress(UnicodeError):  # Windows allows half of a surrogate pair in a name
        name = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", name)


def _is_safe(scan: Scan, entry: os.DirEntry[str], path: str, links: bool) -> bool:
    if path.isascii() and not links:
        return True
    printable = path.encode(errors="replace").decode()
    if printable != path:
        scan.problems.append(
            Problem(printable, 1, "file-name", "The name is not valid Unicode, so it was skipped.", "Rename it.")
        )
    elif links and not Path(real_path(entry)).is_relative_to(scan.root):
        message = "This link leads out of the vault, so it was not followed."
        scan.problems.append(
            Problem(path, 1, "link", message, "Move its target into the vault, or add it to `ignore`.")
        )
    # What a link inside the vault leads to is read under its own name.
    return printable == path and not links


def _add(scan: Scan, entry: os.DirEntry[str], path: str) -> None:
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
        size, modified, changed = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        signature = f"{size} {modified} {changed} {status.st_ino}"
        # On Windows `st_ctime` is when the file was made.
        changed = max(changed, modified) if _ON_WINDOWS else changed
        scan.files[path] = NoteFile(entry.path, size, modified, changed, signature)


def _unreadable(scan: Scan, path: str, error: OSError) -> None:
    scan.unreadable.append(path)
    scan.problems.append(unreadable(path, error))


def unreadable(path: str, error: OSError) -> Problem:
    message = f"It cannot be read ({error.strerror}), so what was known from it is kept."
    return Problem(path, 1, "unreadable", message, "Check its permissions.")


def _pattern_of_folder(path: str) -> str:
    return "/" + re.sub(r"[\\\[\]*?]", r"\\\g<0>", path) + "/"


def _template_folders(root: Path) -> list[str]:
    """Obsidian lets a user name them freely."""
    folders = []
    for name, key in _TEMPLATE_SETTINGS.items():
        file = root / ".obsidian" / name
        try:
            folder = json.loads(file.read_bytes())[key].strip("/") if file.is_file() else ""
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue  # Obsidian's own business
        folders += [composed(folder)] if folder else []
    return folders
