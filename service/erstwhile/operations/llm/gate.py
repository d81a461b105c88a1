"""Decides whether a note may be sent. A run can take hours, so it asks again before each call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.scan import NoteFile, scan_vault
from erstwhile.operations.llm.exclusions import Exclusions, idle_patterns
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.model import Revision


@dataclass
class Gate:
    root: Path
    settings: Callable[[], Settings]  # as they are at that moment
    exclude: tuple[str, ...]  # the user's own
    _files: Callable[[tuple[str, ...]], dict[str, NoteFile]] = field(init=False)

    def __post_init__(self) -> None:
        self._files = cache(partial(_files_in, self.root))

    def lets_through(self, revision: Revision) -> bool:
        """The file itself is read, since it may have been made private, edited or deleted since it was indexed."""
        settings = self.settings()
        file = self._files(settings.ignore).get(revision.path)
        if file is None or revision.path in Exclusions(self.root, settings.llm_exclude, self.exclude):
            return False
        loaded = load(revision.path, file)
        return isinstance(loaded, Loaded) and loaded.digest == revision.digest and not is_private(loaded.whole)

    def warnings(self) -> list[str]:
        settings = self.settings()
        idle = idle_patterns(self.root, settings.llm_exclude, list(self._files(settings.ignore)))
        return [f"The `exclude` pattern “{pattern}” matches no note." for pattern in idle]


def _files_in(root: Path, ignore: tuple[str, ...]) -> dict[str, NoteFile]:
    return scan_vault(root, ignore).files
