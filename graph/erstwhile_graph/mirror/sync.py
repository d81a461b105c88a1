"""Brings the mirror up to date, or only compares it.

The store and the server hold the same token after a sync. If they do, only what was queued since is compared. If they
do not, or the last sync did not end, everything is. Either way only differences are sent.
"""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Thread

from erstwhile_graph.errors import MirrorError
from erstwhile_graph.mirror import cypher
from erstwhile_graph.mirror.comparison import Comparison, Tally
from erstwhile_graph.mirror.elements import Elements, notes_of_memories
from erstwhile_graph.mirror.server import Server, Write
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.mirror_queue import Changed, Cursor, MirrorQueue

_ROWS = 10_000  # in one transaction, give or take a statement


@dataclass(kw_only=True)
class Sync:
    """One sync or comparison of the mirror. The caller holds the mirror's lock."""

    database: Database
    server: Server
    owner: str
    thorough: bool
    progress: Callable[[str, int, int], None]
    is_whole: bool = True
    revision: int = 0  # the newest that the mirror is sure to have afterwards

    def __post_init__(self) -> None:
        self._run = secrets.token_hex(12)
        self._long_pasts: dict[str, bytes] = {}

    def compare(self) -> Tally:
        """Counts the differences, and changes nothing on either side."""
        tally = self._compare(lambda batches: deque(batches, maxlen=0))
        for name in sorted(self.server.missing_indexes()):
            tally.add("missing", f"the index {name}")
        return tally

    def send(self, take_over: bool) -> Tally:
        held_run = self._claim(take_over)
        with self.database.reading() as db:
            queue = MirrorQueue(db)
            self.revision = Log(db).newest_revision()
            self.is_whole = self.thorough or queue.cursor() != Cursor(held_run, True)
            if not self.is_whole and queue.is_in_step():
                return Tally()
        if self.is_whole:
            self.server.prepare()
        with self.database.writing() as db:
            MirrorQueue(db).begin(self._run)
            through, self.revision = MirrorQueue(db).last(), Log(db).newest_revision()
        self.server.read(cypher.BEGIN, owner=self.owner, run=self._run)
        tally = self._compare(self._write)
        with self.database.writing() as db:
            MirrorQueue(db).keep_pasts(self._run, self._long_pasts)
            MirrorQueue(db).complete(self._run, through)
        return tally

    def _claim(self, take_over: bool) -> str:
        """Gives the server's token."""
        marker, group = self.server.read(cypher.MARKER), self.server.group
        remedy = "Set ERSTWHILE_NEO4J_GROUP to another, or run `erstwhile mirror sync --take-over` to replace it."
        if marker and marker[0][0] != self.owner and not take_over:
            raise MirrorError(f"The group “{group}” is the mirror of another vault.", remedy)
        if not marker and not take_over and self.server.read(f"{cypher.STRAY_NODES} LIMIT 1"):
            raise MirrorError(f"The group “{group}” holds a graph that Erstwhile did not write.", remedy)
        return str(marker[0][1]) if marker else ""

    def _compare(self, take: Callable[[Iterable[list[Write]]], object]) -> Tally:
        with self._snapshot() as elements:
            queue = MirrorQueue(elements.db)
            changed = queue.keys(Changed.SUBJECT)
            notes = {*map(int, queue.keys(Changed.NOTE)), *notes_of_memories(elements.claims, changed)}
            if self.is_whole:
                subjects = elements.all_subjects()
            else:
                subjects = elements.subjects_reached(changed, queue.keys(Changed.NAME))
        comparison = Comparison(self.server, self._snapshot, self.progress, whole=self.is_whole, thorough=self.thorough)
        take(comparison.facts(subjects))
        take(comparison.episodes(notes))
        if self.is_whole:
            take(comparison.leftovers())
        take(comparison.standing())
        return comparison.tally

    def _write(self, batches: Iterable[list[Write]]) -> None:
        """The server writes one transaction while the next is worked out."""
        under_way: Future[None] | None = None
        for writes in _transactions(batches):
            if under_way:
                under_way.result()
            under_way = Future()
            # Python would wait at exit for a pool's thread, and so for a server that hangs.
            Thread(target=self._commit, args=(writes, under_way), daemon=True).start()
        if under_way:
            under_way.result()

    def _commit(self, writes: list[Write], outcome: Future[None]) -> None:
        try:
            self.server.write(self._run, writes)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    @contextmanager
    def _snapshot(self) -> Iterator[Elements]:
        with self.database.reading() as db:
            MirrorQueue(db).refuse_half_an_index()
            elements = Elements(db, self.server.group, reuse=not self.thorough)
            yield elements
            self._long_pasts |= elements.beliefs.long_pasts


def _transactions(batches: Iterable[list[Write]]) -> Iterator[list[Write]]:
    for batch in batches:
        writes: list[Write] = []
        for write in batch:
            writes.append(write)
            if sum(write.size for write in writes) >= _ROWS:
                yield writes
                writes = []
        if writes:
            yield writes
