"""What every method of a vault shares: its folder, settings, clock and store."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from erstwhile.core.arguments import (
    Time,
    read_confidence,
    read_scope,
    read_time,
)
from erstwhile.core.paths import real_path
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.backups import Backups
from erstwhile.core.store.location import leave_pointer, prepare_folder, store_file, store_inside
from erstwhile.core.writing.note_writer import NoteWriter, writing_notes
from erstwhile.core.writing.rehearsal import Draft, Rehearsed, RehearsingWriter
from erstwhile.indexing.clock import ran_ahead
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.backup.hidden import HiddenRecord
from erstwhile.operations.backup.moving import settled_store
from erstwhile.operations.backup.purges import Purges
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, StoreError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import LATEST, Filter
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, instant_of
from erstwhile_graph.vocabulary import Vocabulary

Writes = Literal["made", "held", "none"]  # a write that is held waits for review

_SECOND = 1_000_000


class VaultBase:
    def __init__(
        self,
        path: str | os.PathLike[str],
        clock: Callable[[], datetime] | None = None,
        *,
        db: str | os.PathLike[str] | None = None,
        include_private: bool = True,
        date_order: Literal["dmy", "mdy"] | None = None,
    ) -> None:
        self._root = Path(real_path(os.path.expanduser(path)))
        require_folder(self._root)
        self._clock = clock or (lambda: datetime.now(UTC))
        self._private, self._date_order = include_private, date_order
        self._settings = load_settings(self._root, date_order)
        self._db, self._database = db, Database(settled_store(self._root, db))
        self._backups = Backups(self._database)
        self._scope: str | None = None  # the only one that the caller may read and write
        self._writes: Writes = "made"
        self._proposed_at: Instant | None = None  # while a write that waits for review is tried or approved
        self._after_rehearsal: Callable[[NoteWriter, list[Draft]], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def path(self) -> Path:
        return self._root

    def _restrict(self, scope: str | None, writes: Writes) -> None:
        """For a server. Every query passes `_view` and every write `_writing`, so no tool has to think of it."""
        self._scope, self._writes = scope, writes

    @contextmanager
    def _indexing(self, wait: float | None, may_start_anew: bool = False) -> Iterator[list[str]]:
        """Makes way for an indexer, and backs up what that adds to the log. Gives a list for what the user is told."""
        self._prepare_store()
        with self._database.indexing(wait):
            notices = [] if may_start_anew else self._recover()
            Purges(self._backups).catch_up()
            try:
                yield notices
            finally:
                try:
                    self._backups.keep_latest(self._now())
                except StoreError as error:
                    notices.append(f"The history is not backed up. {error}")
                HiddenRecord(self._backups).update()

    def _prepare_store(self) -> None:
        file = self._database.file
        if file == store_inside(self._root) and not file.exists() and store_file(self._root, self._db) != file:
            raise StoreError("The store has moved out of the synced folder.", "Start this program again.")
        prepare_folder(file)
        leave_pointer(self._root, file)

    def _recover(self) -> list[str]:
        """Under the indexer's lock. Gives what the user is told."""
        if not self._backups.outlive_store():
            return []
        from erstwhile.operations.backup.recovery import recover

        return recover(self._backups, self._root, self._now())

    @contextmanager
    def _writing(self, wait: float | None) -> Iterator[NoteWriter]:
        """For whatever a caller asks to have written. A rehearsal writes nothing, and ends in `Rehearsed`."""
        if self._writes != "made":
            raise DeniedError("This server may not write to the vault.", "Tell the user what you would have written.")
        with writing_notes(self._root, wait) as writer:
            if self._after_rehearsal is None:
                yield writer
                return
            rehearsal = RehearsingWriter(self._root)
            yield rehearsal
            if drafts := list(rehearsal.drafts.values()):
                self._after_rehearsal(writer, drafts)
                raise Rehearsed(drafts)

    def _asked_at(self) -> Instant:
        """What dates a write, and what "yesterday" in it counts from, however late it is approved."""
        return self._proposed_at or self._present()

    def _present(self) -> Instant:
        """If the clock was set back, a write is dated at the store's latest time, so that it still sorts last."""
        now = self._now()
        if self._database.file.exists():
            with suppress(StoreError), self._database.reading() as db:
                if (last := Log(db).last_recorded_at() or now) > now + _SECOND and not ran_ahead(db, now):
                    return last
        return now

    def _scope_of(self, asked: str | None) -> str | None:
        """The scope to read or write. None is all."""
        scope = read_scope(asked)
        if self._scope is not None and scope not in (None, self._scope):
            raise DeniedError(f"This server is kept to the scope “{self._scope}”.", "Leave `scope` out.")
        return self._scope or scope

    def _require_store(self) -> None:
        if not self._database.file.exists():
            self._backups.offer_if_store_is_missing()
            raise StoreError(f"The vault {self._root} has not been indexed.", "Run `erstwhile index` there first.")

    def _vocabulary(self) -> Vocabulary:
        with self._view(None, None, None) as view:
            return view.vocabulary

    def _now(self) -> Instant:
        now = self._clock()
        if not isinstance(now, datetime) or now.tzinfo is None:
            raise InvalidArgumentError("The clock gave no datetime with a time zone.", "Return datetime.now(UTC).")
        return instant_of(now)

    def _time(self, name: str, value: Time, edge: Literal["start", "end"]) -> Instant:
        return read_time(name, value, edge, self._now(), self._settings.date_order)

    def _period(self, first: str, start: Time | None, last: str, end: Time | None) -> tuple[Instant, Instant]:
        period = (
            MIN_INSTANT if start is None else self._time(first, start, "start"),
            MAX_INSTANT - 1 if end is None else self._time(last, end, "end"),
        )
        if period[0] > period[1]:
            raise InvalidArgumentError(f"`{first}` is after `{last}`.", "Swap them.")
        return period

    @contextmanager
    def _view(
        self,
        as_of: Time | None,
        known_at: Time | None,
        scope: str | None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Iterator[View]:
        min_confidence = read_confidence(min_confidence)
        valid = None if as_of is None else self._time("as_of", as_of, "end")
        known = LATEST if known_at is None else self._time("known_at", known_at, "end")
        scope = self._scope_of(scope)
        self._require_store()
        with self._database.reading() as db:
            yield View(db, Filter(known, scope, self._private), self._now(), valid, min_confidence)
