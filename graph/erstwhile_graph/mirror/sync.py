"""Brings the mirror up to date, or only compares it.

The store and the server hold the same token after a sync. If they do, only what was queued since is compared. If they
do not, or the last sync did not end, everything is. Either way only differences are sent.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from erstwhile_graph.errors import MirrorError, StoreBusyError
from erstwhile_graph.mirror import cypher
from erstwhile_graph.mirror.comparison import Comparison, Tally
from erstwhile_graph.mirror.elements import Elements
from erstwhile_graph.mirror.server import Server, Write
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.mirror_queue import Changed, Cursor, MirrorQueue

_ROWS = 10_000  # in one transaction, give or take a statement


@dataclass(kw_only=True)
class Sync:
    """For one run. The caller holds the mirror's lock."""

    database: Database
    server: Server
    owner: str
    thorough: bool
    progress: Callable[[str, int, int], None]
    is_whole: bool = True

    def __post_init__(self) -> None:
        self._run = secrets.token_hex(12)
        self._long_pasts: dict[str, bytes] = {}

    def compare(self) -> Tally:
        """Changes nothing on either side."""
        return self._compare(lambda batches: all(True for _ in batches))

    def send(self, take_over: bool) -> Tally:
        held_run = self._claim(take_over)
        with self.database.reading() as db:
            queue = MirrorQueue(db)
            self.is_whole = self.thorough or queue.cursor() != Cursor(held_run, True)
            if not self.is_whole and queue.is_in_step():
                return Tally()
        if self.is_whole:
            self.server.prepare()
        with self._snapshot():  # which refuses half an index before anything is changed
            pass
        with self.database.writing() as db:
            MirrorQueue(db).begin(self._run)
            through = MirrorQueue(db).last()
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
            notes = None if self.is_whole else list(map(int, queue.keys(Changed.NOTE)))
            subjects = (
                elements.all_subjects()
                if self.is_whole
                else elements.subjects_reached(queue.keys(Changed.SUBJECT), queue.keys(Changed.NAME))
            )
        comparison = Comparison(
            server=self.server, snapshot=self._snapshot, thorough=self.thorough, progress=self.progress
        )
        take(comparison.facts(subjects))
        take(comparison.episodes(notes))
        if self.is_whole:
            take(comparison.leftovers())
        take(comparison.standing())
        return comparison.tally

    def _write(self, batches: Iterable[list[Write]]) -> None:
        """The server writes one transaction while the next is worked out."""
        under_way: Future[None] | None = None
        with ThreadPoolExecutor(1) as writer:
            for writes in _transactions(batches):
                if under_way:
                    under_way.result()
                under_way = writer.submit(self.server.write, self._run, writes)
            if under_way:
                under_way.result()

    @contextmanager
    def _snapshot(self) -> Iterator[Elements]:
        with self.database.reading() as db:
            if MirrorQueue(db).is_being_derived_afresh():  # the mirror would lose facts that are about to come back
                raise StoreBusyError("The vault is still being indexed.", "Run `erstwhile index`, and sync again.")
            elements = Elements(db, self.server.group, reuse=not self.thorough)
            yield elements
            self._long_pasts |= elements.beliefs.long_pasts


def _transactions(batches: Iterable[list[Write]]) -> Iterator[list[Write]]:
    for batch in batches:
        writes: list[Write] = []
        for write in batch:
            writes.append(write)
            if sum(len(rows) for _, rows in writes) >= _ROWS:
                yield writes
                writes = []
        if writes:
            yield writes
