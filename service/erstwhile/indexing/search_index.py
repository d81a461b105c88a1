"""Brings the search index up to the log. It waits for no deferred prose, so keywords find notes early."""

import logging
import math
import time
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from erstwhile_extractors.dates.calendar import Dating
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.model import Revision
from erstwhile_graph.search.blocks import NoteBlocks
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log

_logger = logging.getLogger("erstwhile")
_BATCH_SECONDS = 0.5


class BlockUpdate(NamedTuple):
    """Some revisions of one note, cut into blocks for the search index."""

    readings: list[tuple[Revision, NoteBlocks]]
    lacks_past: bool

    def store(self, index: BlockIndex) -> None:
        for revision, blocks in self.readings:
            index.advance(revision.note, blocks, revision.recorded_at)
        index.set_progress(revision.note, revision.id, self.lacks_past)


def cut_into_blocks(
    log: Log,
    note: int,
    dating: Dating,
    done: int = 0,
    with_past: bool = False,
    may_have_secrets: bool = True,
) -> BlockUpdate:
    """Cuts a note's revisions after `done`. Of a note that is new to the index only the latest, unless `with_past`."""
    revisions = [revision for revision in log.revisions_of(note) if revision.id > done]
    taken = revisions if done or with_past else revisions[-1:]
    readings = [(revision, _read(log, revision, dating, may_have_secrets)) for revision in taken]
    return BlockUpdate(readings, lacks_past=len(taken) < len(revisions))


def index_blocks(
    database: Database, dating: Dating, report: Callable[[int, int], None], but: Collection[int] = ()
) -> None:
    """Indexes the words of new revisions. A new note's past is deferred, so that its present is found soon."""
    with database.reading() as db:
        notes = {note: done for note, done in BlockIndex(db).notes_behind().items() if note not in but}
    _take_in(database, notes, dating, report, with_past=False)


def index_past_blocks(
    database: Database, dating: Dating, report: Callable[[int, int], None], seconds: float = math.inf
) -> None:
    """Indexes the words of the earlier revisions that `index_blocks` deferred, for about `seconds`."""
    with database.reading() as db:
        notes = dict.fromkeys(BlockIndex(db).notes_without_past(), 0)
    _take_in(database, notes, dating, report, with_past=True, seconds=seconds)


def _take_in(
    database: Database,
    notes: Mapping[int, int],
    dating: Dating,
    report: Callable[[int, int], None],
    with_past: bool,
    seconds: float = math.inf,
) -> None:
    queue, end = list(notes.items())[::-1], time.monotonic() + seconds
    while queue and time.monotonic() < end:
        batch: dict[int, BlockUpdate] = {}
        deadline = time.monotonic() + _BATCH_SECONDS
        with database.reading() as db:
            while queue and (not batch or time.monotonic() < deadline):
                report(len(notes) - len(queue), len(notes))
                note, done = queue.pop()
                batch[note] = cut_into_blocks(Log(db), note, dating, done, with_past)
        with database.writing() as db:
            index = BlockIndex(db)
            for note, blocks in batch.items():
                if with_past:
                    index.forget(note, keep_vectors=True)
                blocks.store(index)


def _read(log: Log, revision: Revision, dating: Dating, may_have_secrets: bool) -> NoteBlocks:
    from erstwhile_extractors.search_blocks import read_for_search

    if revision.digest is None:
        return NoteBlocks()
    text = log.visible_text(revision, masked=False)
    try:
        blocks = read_for_search(revision.path, text, dating)
        if may_have_secrets and (without_secrets := mask_secrets(text)) != text:
            masked = read_for_search(revision.path, without_secrets, dating)
            blocks = blocks._replace(masked=masked.blocks, facets=masked.facets)
    except Exception:  # one note must not stop the rest, and reading its claims reports it
        _logger.debug("Reading %s for search failed", revision.path, exc_info=True)
        return NoteBlocks()
    return blocks._replace(private=blocks.private or log.is_private(revision.note))
