"""Brings the search index up to the log. It comes before the claims, so keywords find notes while prose is read."""

import logging
import math
import time
from collections.abc import Callable, Mapping

from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_graph.model import Revision
from erstwhile_graph.search.blocks import NoteBlocks
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log

_logger = logging.getLogger("erstwhile")
_BATCH_SECONDS = 0.5


def index_blocks(database: Database, date_order: DateOrder | None, report: Callable[[int, int], None]) -> None:
    """Of a note that is new to the index, only the latest revision: the present does not wait for a long history."""
    with database.reading() as db:
        notes = BlockIndex(db).notes_behind()
    _take_in(database, notes, date_order, report, with_past=False)


def index_past_blocks(
    database: Database, date_order: DateOrder | None, report: Callable[[int, int], None], seconds: float = math.inf
) -> None:
    with database.reading() as db:
        notes = dict.fromkeys(BlockIndex(db).notes_without_past(), 0)
    _take_in(database, notes, date_order, report, with_past=True, seconds=seconds)


def _take_in(
    database: Database,
    notes: Mapping[int, int],
    date_order: DateOrder | None,
    report: Callable[[int, int], None],
    with_past: bool,
    seconds: float = math.inf,
) -> None:
    queue, end = list(notes.items())[::-1], time.monotonic() + seconds
    while queue and time.monotonic() < end:
        batch: list[tuple[int, list[tuple[Revision, NoteBlocks]], bool]] = []
        deadline = time.monotonic() + _BATCH_SECONDS
        with database.reading() as db:
            while queue and (not batch or time.monotonic() < deadline):
                report(len(notes) - len(queue), len(notes))
                (note, done), log = queue.pop(), Log(db)
                revisions = [revision for revision in log.revisions_of(note) if revision.id > done]
                taken = revisions if done or with_past else revisions[-1:]
                batch.append((note, [(r, _read(log, r, date_order)) for r in taken], len(taken) < len(revisions)))
        with database.writing() as db:
            index = BlockIndex(db)
            for note, readings, lacks_past in batch:
                if with_past:
                    index.forget(note, keep_vectors=True)
                for revision, blocks in readings:
                    index.advance(note, blocks, revision.recorded_at)
                index.set_progress(note, readings[-1][0].id, lacks_past)


def _read(log: Log, revision: Revision, date_order: DateOrder | None) -> NoteBlocks:
    from erstwhile_extractors.search_blocks import read_for_search

    if revision.digest is None:
        return NoteBlocks()
    text = log.visible_text(revision)
    try:
        blocks = read_for_search(revision.path, text, date_order)
    except Exception:  # one note must not stop the rest, and reading its claims reports it
        _logger.debug("Reading %s for search failed", revision.path, exc_info=True)
        return NoteBlocks()
    return blocks._replace(private=blocks.private or log.is_private(revision.note))
