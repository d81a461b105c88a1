"""Which notes are kept from the LLM."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from erstwhile.core.settings.vault import llm_exclude_in
from erstwhile.indexing.patterns import Patterns, as_meant, place_of


class Exclusions:
    def __init__(self, root: Path, *lists: Sequence[str]) -> None:
        """Each list is read alone, so that a vault's `!pattern` cannot undo what the user excluded."""
        self._root = root
        self._lists = [as_meant(root, tuple(patterns)) for patterns in lists]
        self._of_other_vault = cache(lambda folder: as_meant(folder, llm_exclude_in(folder)))

    def __contains__(self, path: str) -> bool:
        note = self._root / path
        others = (self._of_other_vault(folder) for folder in note.parents if folder != self._root)
        return any(_covers(patterns, note) for patterns in (*self._lists, *others))


def idle_patterns(root: Path, patterns: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Those that exclude nothing, and so may be mistyped."""
    alone = ((pattern, as_meant(root, (pattern,))) for pattern in patterns if not pattern.startswith("!"))
    return [pattern for pattern, excluded in alone if not any(_covers(excluded, root / path) for path in paths)]


def _covers(patterns: Patterns, note: Path) -> bool:
    if not patterns.patterns:
        return False
    folders = (folder for folder in note.parents if patterns.folder in folder.parents)
    return bool(patterns.ignores(place_of(note), False)) or any(patterns.ignores(place_of(f), True) for f in folders)
