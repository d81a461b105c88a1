"""Finds text that is where its writer may not expect it: private but in the log, or purged but in a note."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import apsw

from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.scan import Scan
from erstwhile_graph.store.database import column
from erstwhile_graph.store.log import Log, digest_of
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import datetime_of


@dataclass(frozen=True, slots=True)
class HiddenLine:
    """A line that was made private after it had been recorded."""

    path: str
    line: int  # where it first stood
    recorded_at: datetime
    text: str


def hidden_in_log(db: apsw.Connection) -> Iterator[HiddenLine]:
    """The redacted lines, whose text is still in the log."""
    log = Log(db)
    for note in column(db, "SELECT DISTINCT note FROM veils JOIN notes n ON n.id = note ORDER BY n.path"):
        redacted, revisions = {redaction.line for redaction in log.redactions(note)}, log.revisions_of(note)
        for revision in revisions:
            for number, line in enumerate(log.text(revision.digest).split("\n") if redacted else (), 1):
                if (digest := digest_of(line)) in redacted:
                    redacted.remove(digest)
                    yield HiddenLine(revisions[-1].path, number, datetime_of(revision.recorded_at), line.strip())


def purged_in_files(tombstones: Tombstones, scan: Scan) -> Iterator[str]:
    """Where the vault still has purged text: as PATH for a whole note, and as PATH:LINE for a phrase."""
    for path, file in sorted(scan.files.items()) if tombstones.all else ():
        loaded = load(path, file)
        text = loaded.redacted.text if isinstance(loaded, Loaded) else ""
        if tombstones.without_purged(path, text) is None:
            yield path
        else:
            lines = (text.count("\n", 0, start) + 1 for start, _ in tombstones.places(text))
            yield from (f"{path}:{line}" for line in dict.fromkeys(lines))
