"""Decides whether a note may be sent. A run can take hours, so it asks again before each call."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from erstwhile.core.settings.vault import Settings, llm_exclude_in
from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.patterns import Patterns, as_meant, place_of
from erstwhile.indexing.scan import scan_vault
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.model import Revision


class Gate:
    """Checks each note against its file and the exclusions, just before it is sent."""

    def __init__(self, root: Path, settings: Callable[[], Settings], exclude: tuple[str, ...]) -> None:
        """`settings` gives them as they are at that moment, and `exclude` is the user's own list."""
        self.root, self.settings, self.exclude = root, settings, exclude
        self._files = cache(lambda ignore: scan_vault(root, ignore).files)

    def lets_through(self, revision: Revision) -> bool:
        """Whether it may be sent. Its file may have been made private, edited or deleted since it was indexed."""
        settings = self.settings()
        file = self._files(settings.ignore).get(revision.path)
        if file is None or revision.path in Exclusions(self.root, settings.llm_exclude, self.exclude):
            return False
        loaded = load(revision.path, file)
        return isinstance(loaded, Loaded) and loaded.digest == revision.digest and not is_private(loaded.whole)

    def warnings(self) -> list[str]:
        settings = self.settings()
        idle = _idle_patterns(self.root, settings.llm_exclude, list(self._files(settings.ignore)))
        return [f"The `exclude` pattern “{pattern}” matches no note." for pattern in idle]


class Exclusions:
    """The paths that `exclude` patterns keep from the LLM, with those of vaults around or inside this one."""

    def __init__(self, root: Path, *lists: Sequence[str]) -> None:
        """Each list is read alone, so that a vault's `!pattern` cannot undo what the user excluded."""
        self._root = root
        self._lists = [as_meant(root, tuple(patterns)) for patterns in lists]
        self._of_other_vault = cache(lambda folder: as_meant(folder, llm_exclude_in(folder)))

    def __contains__(self, path: str) -> bool:
        note = self._root / path
        others = (self._of_other_vault(folder) for folder in note.parents if folder != self._root)
        return any(_covers(patterns, note) for patterns in (*self._lists, *others))


def _idle_patterns(root: Path, patterns: Sequence[str], paths: Sequence[str]) -> list[str]:
    """The patterns that exclude nothing, and so may be mistyped."""
    alone = ((pattern, as_meant(root, (pattern,))) for pattern in patterns if not pattern.startswith("!"))
    return [pattern for pattern, excluded in alone if not any(_covers(excluded, root / path) for path in paths)]


def _covers(patterns: Patterns, note: Path) -> bool:
    if not patterns.patterns:
        return False
    folders = (folder for folder in note.parents if patterns.folder in folder.parents)
    return bool(patterns.ignores(place_of(note), False)) or any(patterns.ignores(place_of(f), True) for f in folders)
