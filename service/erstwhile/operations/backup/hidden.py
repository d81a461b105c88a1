"""Keeps what has been made private hidden in an older log that is brought back.

Text that was made private and then deleted is in no file, so only the store knows to hide it. In case the store is
lost, that knowledge is also kept beside the backups, as digests and without any text or path.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from erstwhile.core.files import remove_file, write_atomically
from erstwhile.core.store.backups import Backups
from erstwhile_graph.errors import StoreError
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Revision
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.log import PRIVATE, Log, Redaction, digest_of
from erstwhile_graph.store.tombstones import MARK
from erstwhile_graph.times import Instant

_SUFFIX = ".hidden"
_PRIVATE = f"SELECT id FROM notes WHERE private AND private & {PRIVATE} ORDER BY id"


class HiddenNote(msgspec.Struct, frozen=True):
    """A note that is private or has redactions, known only by digests."""

    note: int
    history: list[tuple[Instant, str, str | None]]  # for each revision: when, and the digests of its path and text
    private: bool
    redactions: list[Redaction] = msgspec.field(name="veils")  # their stored name, here and as a table


def hidden_in(log: Log) -> Iterator[HiddenNote]:
    """Each note of the log that is private or has redactions."""
    private = set(column(log.db, _PRIVATE))
    for note in sorted(private | set(column(log.db, "SELECT note FROM veils"))):
        yield HiddenNote(note, _history(log.revisions_of(note)), note in private, sorted(log.redactions(note)))


def keep_hidden(notes: Iterable[HiddenNote], older: Log) -> None:
    """Hides in an older log what is hidden of those notes."""
    by_path: dict[str, set[int]] = defaultdict(set)
    for path, note in older.db.execute("SELECT DISTINCT path, note FROM revisions"):
        by_path[digest_of(path)].add(note)
    for hidden in notes:
        digests, length = {digest for *_, digest in hidden.history} - {None}, len(hidden.history)
        for twin in {twin for _, path, _ in hidden.history for twin in by_path[path]}:
            theirs = older.revisions_of(twin)
            goes_on = len(theirs) > length and _history(theirs[:length]) == hidden.history
            # A log that goes on from that one knows better, and another note may have had that path.
            if not goes_on and not digests.isdisjoint(revision.digest for revision in theirs):
                _hide(older, theirs, hidden)


class HiddenRecord:
    """The file beside the backups that lists the hidden notes. The caller holds the indexer's lock."""

    def __init__(self, backups: Backups) -> None:
        self.backups = backups

    def read(self) -> list[HiddenNote]:
        return [note for file in self._files() for note in _read(file)]

    def apart_from(self, log: Log) -> list[HiddenNote]:
        """The notes of which that log knows nothing, or less than the record."""
        return [note for note in self.read() if not _knows(log, note)]

    def update(self) -> None:
        """Brings the file up to date. A failure is only logged, since it must not stop indexing."""
        if not self.backups.files():
            return
        try:
            with self.backups.database.reading() as db, self.backups.explained():
                self._update(Log(db))
        except StoreError as error:
            logging.getLogger("erstwhile").warning("The backups do not know what has become private. %s", error)

    def remove(self) -> None:
        for file in self._files():
            remove_file(file)

    def _update(self, log: Log) -> None:
        """The file is named after what is hidden, so that most indexings need not read it."""
        state = column(log.db, _PRIVATE), rows(log.db, "SELECT * FROM veils ORDER BY note, line")
        began = rows(log.db, "SELECT recorded_at FROM revisions ORDER BY id LIMIT 1")
        file, before = self.backups.folder / f"{content_id(began, *state)}{_SUFFIX}", self._files()
        if before == [file] or not (before or any(state)):
            return
        notes = [
            replace(note, redactions=[redaction._replace(shown=MARK) for redaction in note.redactions])
            for note in hidden_in(log)
        ]
        for old in before:
            with suppress(StoreError):
                notes += [note for note in _read(old) if not _knows(log, note)]
        with write_atomically(file) as out:
            out.write(msgspec.json.encode(notes))
        for old in set(before) - {file}:
            remove_file(old)

    def _files(self) -> list[Path]:
        return self.backups.matching(f"*{_SUFFIX}")


def _hide(log: Log, revisions: list[Revision], hidden: HiddenNote) -> None:
    note, through = revisions[-1].note, revisions[-1].id
    if hidden.private:
        log.set_private(note, True)
    if hidden.redactions:
        lines = log.line_digests(revisions)
        redactions = {redaction.line: redaction for redaction in log.redactions(note)}
        redactions |= {
            redaction.line: redaction._replace(through=through)
            for redaction in hidden.redactions
            if redaction.line in lines
        }
        log.set_redactions(note, set(redactions.values()))


def _history(revisions: list[Revision]) -> list[tuple[Instant, str, str | None]]:
    return [(revision.recorded_at, digest_of(revision.path), revision.digest) for revision in revisions]


def _knows(log: Log, hidden: HiddenNote) -> bool:
    return _history(log.revisions_of(hidden.note)[: len(hidden.history)]) == hidden.history


def _read(file: Path) -> list[HiddenNote]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=list[HiddenNote])
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        remedy = "Mend its permissions, or delete it: text that was made private and then deleted may then come back."
        raise StoreError(f"The record of what is private, {file}, cannot be read ({error}).", remedy) from error
