"""What an operation works with: a vault's folder, its store, its settings, a clock, and what the caller may do."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from erstwhile.core.arguments import Time, read_confidence, read_scope, read_time
from erstwhile.core.settings.vault import Settings, load_settings
from erstwhile.core.store.backups import Backups
from erstwhile.core.store.location import leave_pointer, prepare_folder, store_file, store_inside
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, StoreError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import LATEST, Filter
from erstwhile_graph.store.database import Database
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, instant_of

_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True, kw_only=True)
class Access:
    """What a caller may see and do. The defaults are those of the vault's owner."""

    private: bool = True  # whether private notes are in view
    scope: str | None = None  # the only one that may be read and written
    writes: Literal["direct", "reviewed", "none"] = "direct"


@dataclass(slots=True, kw_only=True)
class Context:
    """An open vault. Every query reads it through `view`, which holds the caller to its `access`."""

    root: Path
    database: Database
    backups: Backups
    settings: Settings  # as they were at the last indexing
    clock: Callable[[], datetime]
    access: Access
    db: str | os.PathLike[str] | None  # these two are as the caller gave them
    date_order: DateOrder | None
    proposed_at: Instant | None = None  # set while a write that waits for review is planned
    proposed_zone: str = ""
    warnings: list[str] | None = None  # set by a caller that wants those of the indexing that a write does
    in_child: Callable[..., Any] | None = None  # set by a server: see `with_extractors`
    reads_deferred: bool = True  # whether catching up, or a query for a name, gives some time to deferred prose

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def with_access(self, access: Access) -> Self:
        return replace(self, access=access)

    def without_private(self) -> Self:
        return self.with_access(replace(self.access, private=False))

    def with_extractors(self, wait: float | None, function: Callable[..., _Result], *args: object) -> _Result:
        """Calls `function(ctx, *args)`, which may load the extractors and their model.

        A server has its child process do that, and waits at most `wait` seconds for its turn.
        """
        return self.in_child(wait, self.access, function, *args) if self.in_child else function(self, *args)

    def reload_settings(self) -> Settings:
        self.settings = load_settings(self.root, self.date_order)
        return self.settings

    @contextmanager
    def view(
        self,
        as_of: Time | None = None,
        known_at: Time | None = None,
        scope: str | None = None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Iterator[View]:
        """One snapshot of the graph, at the valid time `as_of` and the transaction time `known_at`."""
        min_confidence = read_confidence(min_confidence)
        valid = None if as_of is None else self.read_time("as_of", as_of, "end")
        known = LATEST if known_at is None else self.read_time("known_at", known_at, "end")
        scope = self.scope_of(scope)
        self.require_store()
        with self.database.reading() as db:
            yield View(db, Filter(known, scope, self.access.private), self.now(), valid, min_confidence)

    def scope_of(self, asked: str | None) -> str | None:
        """The scope to read or write. None is all."""
        scope, allowed = read_scope(asked), self.access.scope
        if allowed is not None and scope not in (None, allowed):
            raise DeniedError(f"This server is kept to the scope “{allowed}”.", "Leave `scope` out.")
        return allowed or scope

    def now(self) -> Instant:
        now = self.clock()
        if not isinstance(now, datetime) or now.tzinfo is None:
            raise InvalidArgumentError("The clock gave no datetime with a time zone.", "Return datetime.now(UTC).")
        return instant_of(now)

    def read_time(self, name: str, value: Time, edge: Literal["start", "end"]) -> Instant:
        return read_time(name, value, edge, self.now(), self.settings.dating.order)

    def read_period(self, first: str, start: Time | None, last: str, end: Time | None) -> tuple[Instant, Instant]:
        """`first` and `last` are the names of the two parameters."""
        period = (
            MIN_INSTANT if start is None else self.read_time(first, start, "start"),
            MAX_INSTANT - 1 if end is None else self.read_time(last, end, "end"),
        )
        if period[0] > period[1]:
            raise InvalidArgumentError(f"`{first}` is after `{last}`.", "Swap them.")
        return period

    @property
    def has_store(self) -> bool:
        return self.database.file.exists()

    def require_store(self) -> None:
        if not self.has_store:
            self.backups.offer_if_store_is_missing()
            raise StoreError(f"The vault {self.root} has not been indexed.", "Run `erstwhile index` there first.")

    def prepare_store(self) -> None:
        """Makes the store's folder, before anything is written there."""
        file = self.database.file
        if file == store_inside(self.root) and not file.exists() and store_file(self.root, self.db) != file:
            raise StoreError("The store has moved out of the synced folder.", "Start this program again.")
        prepare_folder(file)
        leave_pointer(self.root, file)
