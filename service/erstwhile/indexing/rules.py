"""Decides which paths of a vault are read as notes. `patterns.py` matches the lists that it goes by."""

import os
import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.settings.editors import read_editor_settings
from erstwhile.core.settings.vault import FILE_NAME, ignore_in
from erstwhile.core.utf8 import without_surrogates
from erstwhile.indexing.conflict_copies import is_marked_as_a_copy
from erstwhile.indexing.gitignore import GITIGNORE, lists_at_vault, lists_in
from erstwhile.indexing.patterns import Patterns, as_git_reads, as_meant, place_of
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.own_kinds import OWN_NAMES
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES

_NOT_NOTES = ("node_modules/", "__pycache__/", "logseq/bak/", "logseq/version-files/", "*.excalidraw.md")
# "Email template migration.md" is a note, but "Meeting Template.md" and "adr-template.md" are not.
_TEMPLATE_FOLDER = re.compile(r"[\W\d_]*(?:\w+[ _-])?templat(?:es?|er)", re.IGNORECASE)
_TEMPLATE_FILE = re.compile(r"(?:.*[ _.(-])?template\)?\.(?:mdx?|markdown)|template(?: -|_|-).*", re.IGNORECASE)


class LeftOut(Enum):
    """Why a file or folder is not read."""

    NO_NOTE = auto()
    BY_NAME = auto()  # a file that is named like a template
    BY_SETTING = auto()  # `ignore`
    BY_GIT = auto()


IGNORED = (LeftOut.BY_SETTING, LeftOut.BY_GIT)


class _Lists(NamedTuple):
    """The lists of patterns that hold in one folder, the weakest first."""

    settings: list[Patterns]
    git: list[Patterns]


class Rules:
    """Which paths of one vault are notes, by their names, the `ignore` setting and git's ignore files.

    Paths count from the vault's folder, and need not exist. With `ignore=None`, neither a setting nor git counts.
    """

    def __init__(self, root: Path, ignore: tuple[str, ...] | None) -> None:
        self._root, self._place = root, f"{place_of(root)}/"
        self._heeds_lists = ignore is not None
        self._own = as_meant(root, ignore or ())
        self.editors = read_editor_settings(root)
        templates = _as_patterns(self.editors.template_folders)
        self._built_in = as_git_reads(root, "\n".join([*_NOT_NOTES, *templates]), False)
        self._lists = {"": _Lists([], [])}
        if self._heeds_lists:
            settings = [each for each in (*_settings_above(root), self._own) if each.patterns]
            self._lists[""] = _Lists(settings, lists_at_vault(root))
        self._why_not = cache(self._first_reason)

    def wants(self, path: str) -> bool:
        """Whether a file at this path would be read as a note."""
        return self._why_not(path, False) is None

    def ignores(self, path: str) -> bool:
        """Whether it would be a note, but for `ignore` or git."""
        is_ignored = self._why_not(path, False) in IGNORED
        return is_ignored and path.lower().endswith(NOTE_SUFFIXES)

    def enter(self, folder: str, names: Collection[str]) -> None:
        """Takes note of the names in a folder, which spares looking there for each ignore file."""
        if folder and not {GITIGNORE, ".git", FILE_NAME}.intersection(names):
            self._lists[folder] = self._lists_in(folder.rpartition("/")[0])

    def leaves_out(self, path: str, is_folder: bool) -> LeftOut | None:
        """Why an entry is left out, or None if it is not. Its folder must be one that is read."""
        folder, _, name = path.rpartition("/")
        is_note = is_folder or name.lower().endswith(NOTE_SUFFIXES)
        if not is_note or name.startswith(".") or ("<" in name and redact(name).hidden):
            return LeftOut.NO_NOTE
        lists, place = self._lists_in(folder), self._place + path
        if lists.settings and any(each.ignores(place, is_folder) for each in lists.settings):
            return LeftOut.BY_SETTING
        is_template = "templat" in name.lower() and (_TEMPLATE_FOLDER if is_folder else _TEMPLATE_FILE).fullmatch(name)
        if (is_template or self._built_in.ignores(place, is_folder)) and not self.brings_back(path, is_folder):
            is_doubtful = is_template and not is_folder and not _is_ignored_by_git(lists, place, is_folder)
            return LeftOut.BY_NAME if is_doubtful else LeftOut.NO_NOTE
        if _is_ignored_by_git(lists, place, is_folder) and OWN_NAMES.isdisjoint(path.split("/")):
            return LeftOut.BY_GIT
        return None

    def brings_back(self, path: str, is_folder: bool) -> bool:
        """Whether a `!pattern` names it, or a folder above it."""
        folder = path.rpartition("/")[0]
        if any(each.ignores(self._place + path, is_folder) is False for each in self._lists_in(folder).settings):
            return True
        return bool(folder) and self.brings_back(folder, True)

    def idle_patterns(self, left_out: Collection[tuple[str, bool]]) -> list[str]:
        """The vault's `ignore` patterns that do nothing, and so may be mistyped. `left_out` is what a scan skipped."""
        idle = {pattern for pattern in self._own.patterns if not pattern.brings_back}
        for path, is_folder in left_out if idle else ():
            idle.difference_update(self._own.matching(self._place + path, is_folder))
        # No scan looks into a folder that is left out, so nothing there is ignored in vain, or brought back.
        folders = tuple(f"{path.casefold()}/" for path, is_folder in left_out if is_folder)
        unseen = {p for p in self._own.patterns for glob in p.globs if glob.text.lstrip("/").startswith(folders)}
        return sorted(p.text for p in self._own.patterns if p in (unseen if p.brings_back else idle - unseen))

    def _first_reason(self, path: str, is_folder: bool) -> LeftOut | None:
        folder, _, name = path.rpartition("/")
        if without_surrogates(path) != path:
            return LeftOut.NO_NOTE
        if reason := (self._why_not(folder, True) if folder else None) or self.leaves_out(path, is_folder):
            return reason
        return LeftOut.NO_NOTE if is_marked_as_a_copy(name) and not self.brings_back(path, is_folder) else None

    def _lists_in(self, folder: str) -> _Lists:
        if folder not in self._lists:
            lists, here = self._lists_in(folder.rpartition("/")[0]), self._root / folder
            if self._heeds_lists:
                own = [as_meant(here, ignore)] if (ignore := ignore_in(here)) else []
                lists = _Lists(lists.settings + own, lists_in(here, lists.git))
            self._lists[folder] = lists
        return self._lists[folder]


def _is_ignored_by_git(lists: _Lists, place: str, is_folder: bool) -> bool:
    matches = [pattern for each in lists.git if each.patterns for pattern in each.matching(place, is_folder)]
    if not matches or matches[-1].brings_back or _overrules_git(lists, place, is_folder):
        return False
    # `!out/` answers `out/*` as it does `out/`.
    is_only_as_content = all(pattern.text.endswith(("/*", "/**")) for pattern in matches)
    return not (is_only_as_content and _overrules_git(lists, place.rpartition("/")[0], True))


def _overrules_git(lists: _Lists, place: str, is_folder: bool) -> bool:
    """Whether a setting brings back what git ignores. An exception to an earlier pattern of its own list does not."""
    matches = (each.matching(place, is_folder) for each in lists.settings)
    return any(found and all(pattern.brings_back for pattern in found) for found in matches)


def _settings_above(root: Path) -> Iterator[Patterns]:
    """The `ignore` settings of the folders above, which also hold when only one folder of a vault is indexed."""
    for folder in reversed(root.parents):
        patterns = as_meant(folder, ignore_in(folder))
        on_the_way = (path for path in (root, *root.parents) if folder in path.parents and patterns.patterns)
        ignored = next((place for place in map(place_of, on_the_way) if patterns.ignores(place, True)), None)
        if ignored is None:
            yield patterns
        elif not os.path.isfile(root / FILE_NAME):
            pattern = patterns.matching(ignored, True)[-1].text
            remedy = f"Remove that pattern, or give this folder an {FILE_NAME}, which makes it a vault of its own."
            raise InvalidArgumentError(f"{root} is ignored by “{pattern}” in {folder / FILE_NAME}.", remedy)


def _as_patterns(folders: list[str]) -> list[str]:
    return ["/" + re.sub(r"[\\\[\]*?]", r"\\\g<0>", folder) + "/" for folder in folders]
