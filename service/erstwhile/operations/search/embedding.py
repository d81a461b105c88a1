"""Gives vectors to the blocks that have none. No transaction is open while the model runs."""

import math
import time
from collections.abc import Callable

from erstwhile.core.settings.search import ModelPlace
from erstwhile.operations.search.model import embedder_for
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.vectors import Unembedded, Vectors

_BATCH = 64  # about a second's work, which is the most that a killed process loses


def embed_blocks(
    database: Database, place: ModelPlace, download: bool, report: Callable[[int, int], None], seconds: float | None
) -> int:
    """Embeds blocks for at most `seconds`, and returns how many. The caller holds the lock for embedding."""
    embedder, count = embedder_for(place, download), 0
    end, first = time.monotonic() + (math.inf if seconds is None else seconds), None
    while time.monotonic() < end:
        with database.reading() as db:
            vectors = Vectors(db, place.name)
            reach, last = vectors.reach(), vectors.last_row()
            batch = vectors.unembedded(reach.through, _BATCH) if reach else []
        if reach and reach.through >= last:
            break
        first = (reach.through if reach else 0) if first is None else first
        made = []
        for block in batch:
            report(block.row - first, last - first)
            made.append((block, embedder.vector(_wording(block))))
        with database.writing() as db:
            if reach:
                Vectors(db, place.name).add(made, reach._replace(through=batch[-1].row if batch else last))
            else:
                Vectors(db, place.name).begin()
        count += len(made)
    return count


def _wording(block: Unembedded) -> str:
    """A title that starts with a date says little of what a block means."""
    title, heading, _ = block.context.split("\n", 2)
    return ": ".join([*(label for label in (title, heading) if label and not label[0].isdigit()), block.text])
