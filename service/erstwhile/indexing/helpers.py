"""Other processes that derive notes ahead of the indexer, when there are many.

A helper only reads the log. The indexer stores every note in its usual order, and derives whichever no helper has
delivered, so the claims are the same with helpers, without them, and if they fail.
"""

import logging
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from erstwhile.indexing.code_digest import code_digest
from erstwhile.indexing.derive import Derived, Haste, derive_note
from erstwhile.indexing.standby import Standby
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.vocabulary import Vocabulary

_logger = logging.getLogger("erstwhile")
_CHUNK = 6  # notes in one request
_OPEN_REQUESTS = 3  # so that a helper has work while the indexer's busy interpreter is slow to take a reply
_MOST_WAITING = 2_000  # delivered notes, which take memory


class Brief(NamedTuple):
    store: Path
    model: Path | None
    date_order: DateOrder | None
    vocabulary: Vocabulary
    haste: Haste
    code_digest: str  # a package may be upgraded under a running server


class Helpers:
    def __init__(self, standby: Standby, brief: Brief, notes: list[int], parses: StoredParses) -> None:
        """`notes` are in the order in which they will be taken."""
        self._standby, self._brief, self._notes, self._parses = standby, brief, notes, parses
        self._places = {note: place for place, note in enumerate(notes)}
        self._state = threading.Condition()
        self._handed_out = 0
        self._in_hand: set[int] = set()
        self._delivered: dict[int, tuple[Derived, dict[bytes, bytes]]] = {}
        self._derived_here: dict[int, Derived] = {}
        self._running: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def __enter__(self) -> Self:
        self._standby.start(for_prose=False)
        for process in self._standby.take():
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

    def take(self, note: int, derive_here: Callable[[int], Derived], still_at_it: Callable[[], None]) -> Derived | None:
        """None if the caller is to derive it. While a helper is at it, the caller derives later notes."""
        while True:
            still_at_it()
            with self._state:
                self._handed_out = max(self._handed_out, self._places.get(note, -1) + 1)
                if note not in self._in_hand:
                    derived, parses = self._delivered.pop(note, (None, {}))
                    self._state.notify_all()
                    break
                if not (later := self._hand_out(1)):
                    self._state.wait(timeout=0.2)
            self._derived_here.update({other: derive_here(other) for other in later})
        for key, payload in parses.items():
            self._parses.put(key, payload)
        # The indexer may fetch a model that the helper lacked, and says why if it cannot.
        if derived and (not derived.prose_pending or note in self._brief.haste.without_prose):
            return derived
        return self._derived_here.pop(note, None)

    def _keep_busy(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        asked: deque[list[int]] = deque()
        try:
            with process.stdin as requests, process.stdout as replies:
                _send(self._brief, requests)
                _receive(replies)  # it has started
                while True:
                    while len(asked) < _OPEN_REQUESTS and (chunk := self._next_chunk(wait=not asked)):
                        asked.append(chunk)
                        _send(chunk, requests)
                    if not asked:
                        return
                    delivered = dict(zip(asked[0], _receive(replies), strict=True))
                    with self._state:
                        self._delivered |= delivered
                        self._release(asked.popleft())
        except Exception:
            _logger.debug("A helper of the indexer stopped", exc_info=True)
        finally:
            self._release([note for chunk in asked for note in chunk])

    def _next_chunk(self, wait: bool) -> list[int]:
        with self._state:
            self._state.wait_for(lambda: not wait or self._has_room or self._handed_out >= len(self._notes))
            self._in_hand.update(chunk := self._hand_out(_CHUNK))
            return chunk

    @property
    def _has_room(self) -> bool:
        return len(self._delivered) + len(self._derived_here) < _MOST_WAITING

    def _hand_out(self, most: int) -> list[int]:
        notes = self._notes[self._handed_out : self._handed_out + most] if self._has_room else []
        self._handed_out += len(notes)
        return notes

    def _release(self, notes: list[int]) -> None:
        with self._state:
            self._in_hand.difference_update(notes)
            self._state.notify_all()


def serve(for_prose: bool) -> None:
    """A helper's whole life, which ends with its input, so with the indexer however that ends."""
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    if for_prose:
        import spacy  # noqa: F401 (while the indexer has no notes yet)
    brief: Brief = _receive(requests)
    if brief.code_digest != code_digest():
        return
    database = Database(brief.store)
    parses = StoredParses(database)
    reader = NoteReader(English(lambda: brief.model, parses), brief.date_order, brief.vocabulary)
    _send(None, replies)
    # A reply may be larger than the pipe, and the next notes need not wait until it is read.
    with suppress(EOFError), ThreadPoolExecutor(1) as sender:
        while chunk := _receive(requests):
            with database.reading() as db:
                found = [(derive_note(db, reader, brief.haste, note), parses.take_unsaved()) for note in chunk]
            sender.submit(_send_packed, _packed(found), replies)


def _send(message: object, stream: IO[bytes]) -> None:
    _send_packed(_packed(message), stream)


def _packed(message: object) -> bytes:
    """With its length first, since `pickle.load` reads in small pieces, and each waits for the interpreter."""
    packed = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(packed).to_bytes(8) + packed


def _send_packed(packed: bytes, stream: IO[bytes]) -> None:
    stream.write(packed)
    stream.flush()


def _receive(stream: IO[bytes]) -> Any:
    return pickle.loads(stream.read(int.from_bytes(stream.read(8))))
