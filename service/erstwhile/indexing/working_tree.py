"""The notes as their files are now, each read at most once in a run."""

import time
from collections.abc import Callable, Collection

from erstwhile.indexing.loading import Loaded, admitted, load
from erstwhile.indexing.scan import Scan
from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.tombstones import Tombstones


class WorkingTree:
    """The texts of the files that a scan found, read when they are first asked for."""

    def __init__(self, database: Database, scan: Scan) -> None:
        self.database, self.scan = database, scan
        self.began_ns = time.time_ns()
        self.problems: list[Problem] = []
        self._read: dict[str, Loaded | None] = {}

    def get(self, path: str) -> Loaded | None:
        return self.load([path]).get(path)

    def load(self, paths: Collection[str], report: Callable[[int, int], None] = lambda *_: None) -> dict[str, Loaded]:
        """The notes at those paths that can be read. A purged one is taken out of the scan, as if it were not there."""
        paths = list(paths)
        if unread := [path for path in paths if path in self.scan.files and path not in self._read]:
            with self.database.reading() as db:
                tombstones = Tombstones(db)
                for done, path in enumerate(unread):
                    report(done, len(unread))
                    self._read[path] = self._load(path, tombstones)
        return {path: note for path in paths if (note := self._read.get(path))}

    def _load(self, path: str, tombstones: Tombstones) -> Loaded | None:
        found = None if tombstones.bars(path) else load(path, self.scan.files[path])
        if isinstance(found, Problem):
            self.problems.append(found)
            return None
        note = found and admitted(path, found, tombstones)
        if note is None:
            del self.scan.files[path]
        elif line := note.redacted.unclosed_line:
            message = "This <private> tag is never closed, so all the rest of the note is hidden."
            self.problems.append(Problem(path, line, "private", message, "Add </private>."))
        return note
