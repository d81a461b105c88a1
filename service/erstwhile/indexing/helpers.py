"""Other processes that derive notes ahead of the indexer, when there are many.

A helper only reads the log. The indexer stores every note in its usual order, and derives whichever no helper has
delivered, so the claims are the same with helpers, without them, and if they fail.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple, Self

from erstwhile.indexing.derive import Derived, derive_afresh
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_extractors.prose.language import English
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.vocabulary import Vocabulary

_logger = logging.getLogger("erstwhile")
_MOST_HELPERS = 3  # each holds a language model, and one indexer can store no more than they find
_CHUNK = 4  # notes in one request
_LEAD = 32  # notes left to the indexer, so that it seldom reaches those that a helper is still at
_MOST_WAITING = 2_000  # delivered notes, which take memory


class Brief(NamedTuple):
    store: Path
    model: Path | None
    date_order: DateOrder | None
    vocabulary: Vocabulary
    code_digest: str  # a package may be upgraded under a running server


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_HELPERS) if sys.executable and not getattr(sys, "frozen", False) else 0


class Helpers:
    def __init__(self, brief: Brief, notes: list[int], without_prose: Collection[int], parses: StoredParses) -> None:
        """`notes` are in the order in which they will be taken."""
        self._brief, self._notes, self._without_prose, self._parses = brief, notes, without_prose, parses
        self._places = {note: place for place, note in enumerate(notes)}
        self._state = threading.Condition()
        self._reached = self._handed_out = 0
        self._in_hand: set[int] = set()
        self._delivered: dict[int, tuple[Derived, dict[bytes, bytes]]] = {}
        self._running: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def __enter__(self) -> Self:
        # -P, since the current folder may be a vault, and nothing in one may be imported.
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        variables = {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)), "OMP_NUM_THREADS": "1"}
        pipe = subprocess.PIPE
        for _ in range(spare_cores()):
            with suppress(OSError):
                process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | variables
                )
                self._running.append((process, threading.Thread(target=self._keep_busy, args=[process], daemon=True)))
                self._running[-1][1].start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._state:
            self._handed_out = len(self._notes)
            self._delivered.clear()
            self._state.notify_all()
        for process, thread in self._running:
            process.kill()
            thread.join()
            process.wait()

    def take(self, note: int, still_at_it: Callable[[], None]) -> Derived | None:
        """None if the caller is to derive it."""
        while True:
            still_at_it()
            with self._state:
                self._reached = max(self._reached, self._places.get(note, -1) + 1)
                if self._state.wait_for(lambda: note not in self._in_hand, timeout=0.2):
                    derived, parses = self._delivered.pop(note, (None, {}))
                    self._state.notify_all()
                    break
        for key, payload in parses.items():
            self._parses.put(key, payload)
        # The indexer may fetch a model that the helper lacked, and says why if it cannot.
        return None if derived and derived.prose_pending and note not in self._without_prose else derived

    def _keep_busy(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        chunk: list[int] = []
        try:
            with process.stdin as requests, process.stdout as replies:
                _send(self._brief, requests)
                pickle.load(replies)  # it has started
                while chunk := self._next_chunk():
                    _send([(note, note in self._without_prose) for note in chunk], requests)
                    delivered = dict(zip(chunk, pickle.load(replies), strict=True))
                    with self._state:
                        self._delivered |= delivered
                        self._release(chunk)
        except Exception:
            _logger.debug("A helper of the indexer stopped", exc_info=True)
        finally:
            self._release(chunk)

    def _next_chunk(self) -> list[int]:
        with self._state:
            self._state.wait_for(lambda: len(self._delivered) < _MOST_WAITING)
            first = self._handed_out if self._handed_out > self._reached + _CHUNK else self._reached + _LEAD
            first = max(first, self._handed_out)
            self._handed_out = first + _CHUNK
            self._in_hand.update(chunk := self._notes[first : self._handed_out])
            return chunk

    def _release(self, chunk: list[int]) -> None:
        with self._state:
            self._in_hand.difference_update(chunk)
            self._state.notify_all()


def serve() -> None:
    """A helper's whole life, which ends with its input, so with the indexer however that ends."""
    from erstwhile.indexing.indexer import code_digest

    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    gc.set_threshold(50_000)
    brief: Brief = pickle.load(requests)
    if brief.code_digest != code_digest():
        return
    database = Database(brief.store)
    parses = StoredParses(database)
    reader = NoteReader(English(lambda: brief.model, parses), brief.date_order, brief.vocabulary)
    hasty = replace(reader, english=English(lambda: None))
    _send(None, replies)
    with suppress(EOFError):
        while chunk := pickle.load(requests):
            with database.reading() as db:
                found = [
                    (derive_afresh(db, hasty if in_haste else reader, note), parses.take_unsaved())
                    for note, in_haste in chunk
                ]
            _send(found, replies)


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()
