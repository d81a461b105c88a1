"""Gives vectors to the blocks that have none. No transaction is open while the model runs."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from erstwhile.core.context import Context
from erstwhile.core.settings.search import chosen_model, chosen_reranker, is_meaning_wanted, require_runtime
from erstwhile.indexing.indexer import Progress
from erstwhile_graph.errors import ErstwhileError, StoreBusyError
from erstwhile_graph.search.readable import wording_of
from erstwhile_graph.store.vectors import Vectors

_BATCH = 128  # about a second's work, which is the most that a killed process loses


def embed(ctx: Context, *, wait: float | None = None, progress: Progress | None = None) -> int:
    """Gives a vector to each indexed block that has none, and returns their number. It fetches missing models."""
    count = embed_missing(ctx, wait, progress, download=True)
    from erstwhile.operations.search.model import model_at

    for place in filter(None, (chosen_model(), chosen_reranker())):
        model_at(place, download=False)  # even with nothing to embed, it tells of a broken model
    return count


def embed_after_indexing(ctx: Context, download: bool, progress: Progress | None) -> list[str]:
    """The last step of a whole indexing. It gives a warning in place of an error, since words still find the text."""
    try:
        if _can_embed(ctx, download):
            with suppress(StoreBusyError):  # another process is at it
                embed_missing(ctx, 0, progress, download)
    except ErstwhileError as error:
        return [f"Search by meaning is not ready. {error.message} {error.remedy}"]
    return []


def embed_unattended(ctx: Context, progress: Progress) -> None:
    """Embeds what is new, for a worker, on one core and unless an indexer is at work."""
    if _can_embed(ctx, download=True) and ctx.has_store and _has_work(ctx, download=not ctx.settings.offline):
        with ctx.database.indexing(wait=0):  # raises while an indexer runs: facts come first
            pass
        embed_missing(ctx, 0, progress, download=True, threads=1)


def embed_missing(
    ctx: Context,
    wait: float | None,
    progress: Progress | None = None,
    download: bool = False,
    seconds: float | None = None,
    threads: int | None = None,
) -> int:
    """Embeds for about `seconds` at most, once it has waited for another process that does so."""
    require_runtime()
    ctx.require_store()
    download, report = download and not ctx.settings.offline, progress or (lambda *_: None)
    if not _has_work(ctx, download):
        return 0
    from erstwhile.operations.search.model import CORES, in_threads, model_at  # a keyword search pays for no runtime

    with ctx.database.alone("embed-lock", "embedding this vault", wait):
        if download and not chosen_model().weights:
            report("Fetching the models for search", 0, 1)
        model = model_at(chosen_model(), download)
        count = _embed(ctx, lambda texts: in_threads(model.vector, texts, threads or CORES), report, seconds)
        if download and (reranker := chosen_reranker()) and not reranker.weights:
            report("Fetching the models for search", 0, 1)
            model_at(reranker, download)
        return count


def blocks_behind(ctx: Context) -> int:
    """How many blocks may lack a vector."""
    with ctx.database.reading() as db:
        vectors = Vectors(db, chosen_model().name)
        return vectors.last_row() - (reach.through if (reach := vectors.reach()) else 0)


def _can_embed(ctx: Context, download: bool) -> bool:
    """Whether it is wanted, and the model is there or may be fetched."""
    return is_meaning_wanted() and bool(chosen_model().weights or (download and not ctx.settings.offline))


def _has_work(ctx: Context, download: bool) -> bool:
    reranker = chosen_reranker()
    return blocks_behind(ctx) > 0 or not chosen_model().weights or bool(download and reranker and not reranker.weights)


def _embed(
    ctx: Context, vectors_of: Callable[[list[str]], list[bytes]], report: Progress, seconds: float | None
) -> int:
    name, count, first = chosen_model().name, 0, None
    end = time.monotonic() + (math.inf if seconds is None else seconds)
    while time.monotonic() < end:
        with ctx.database.reading() as db:
            vectors = Vectors(db, name)
            reach, last = vectors.reach(), vectors.last_row()
            batch = vectors.unembedded(reach.through, _BATCH) if reach else []
        if reach and reach.through >= last:
            break
        first = (reach.through if reach else 0) if first is None else first
        if batch:
            report("Embedding", batch[0].row - first, last - first)
        made = zip(batch, vectors_of([wording_of(block.context, block.text) for block in batch]), strict=True)
        with ctx.database.writing() as db:
            if reach:
                Vectors(db, name).add(made, reach._replace(through=batch[-1].row if batch else last))
            else:
                Vectors(db, name).begin()
        count += len(batch)
    return count
