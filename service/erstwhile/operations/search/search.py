"""`search` and `embed`, which find text by its words and by its meaning."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from erstwhile.core.arguments import Time, check_paging, read_optional_text
from erstwhile.core.context import Context
from erstwhile.core.settings.search import chosen_method, chosen_model, has_runtime, is_meaning_wanted, require_runtime
from erstwhile.core.utf8 import without_surrogates
from erstwhile.indexing.indexer import Progress
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, StoreBusyError
from erstwhile_graph.queries.search import Search, by_folder
from erstwhile_graph.records import Hits, Method
from erstwhile_graph.search.blocks import facet
from erstwhile_graph.search.scoring import Question
from erstwhile_graph.store.block_lookup import Narrowing
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.vectors import Vectors

if TYPE_CHECKING:
    from erstwhile.operations.search.nearness import HeldVectors, Nearness

_HELD: "WeakKeyDictionary[Database, HeldVectors]" = WeakKeyDictionary()  # in memory while a vault is open


def search(
    ctx: Context,
    query: str = "",
    limit: int = 10,
    as_of: Time | None = None,
    *,
    known_at: Time | None = None,
    scope: str | None = None,
    since: Time | None = None,
    until: Time | None = None,
    type: str | None = None,
    folder: str | None = None,
    tag: str | None = None,
    workspace: str | None = None,
    session_id: str | None = None,
    method: Method | None = None,
    group: Literal["folder"] | None = None,
    offset: int = 0,
    wait: float | None = None,
) -> Hits:
    """The blocks that match best, what is current first. With filters and no query, notes, newest first.

    With no `method`, it uses what vectors there are. Asked to go by meaning, it first fetches a missing model,
    and embeds what has no vector for about `wait` seconds at most.
    """
    check_paging(0 if limit is None else limit, offset)
    if not isinstance(query, str):
        raise InvalidArgumentError("`query` is not text.", "Give the words to look for.")
    if group not in (None, "folder"):
        raise InvalidArgumentError(f"`group` is “{str(group)[:80]}”.", "Use folder, or leave it out.")
    query, method = without_surrogates(query).strip(), chosen_method(method)
    named = {"type": type, "folder": folder, "tag": tag, "workspace": workspace}
    facets = [facet(name, text) for name, value in named.items() if (text := read_optional_text(name, value))]
    period = None if since is None and until is None else ctx.read_period("since", since, "until", until)
    if query and method in ("semantic", "hybrid"):
        with suppress(StoreBusyError):  # another process is at it, and the hits say how far it has come
            _embed(ctx, wait, seconds=wait)
    with ctx.view(as_of, known_at, scope) as view:
        narrowing = Narrowing(
            facets=tuple(each for each in facets if each not in (("folder", ""), ("folder", "."))),
            period=period,
            session=read_optional_text("session_id", session_id),
            as_of=None if as_of is None else view.as_of,
        )
        search = Search(view, narrowing)
        if query:
            hits = _ranked(ctx, search, query, limit, offset, method)
        else:
            hits = search.listed(limit, offset) if narrowing or facets or scope or known_at else Hits()
    return by_folder(hits) if group else hits


def embed(ctx: Context, *, wait: float | None = None, progress: Progress | None = None) -> int:
    """Gives a vector to each indexed block that has none, and returns their number. It fetches a missing model."""
    count = _embed(ctx, wait, progress=progress)
    from erstwhile.operations.search.model import embedder_for

    embedder_for(chosen_model(), download=False)  # even with nothing to embed, it tells of a broken model
    return count


def _embed(
    ctx: Context,
    wait: float | None,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> int:
    require_runtime()
    ctx.require_store()
    if not _has_work_to_embed(ctx):
        return 0
    from erstwhile.operations.search.model import embed_blocks  # a keyword search pays for no runtime

    download, report = not ctx.settings.offline, partial(progress or (lambda *_: None), "Embedding")
    with ctx.database.alone("embed-lock", "embedding this vault", wait):
        return embed_blocks(ctx.database, chosen_model(), download, report, seconds)


def embed_unattended(ctx: Context, progress: Progress) -> None:
    """Embeds what is new, for a worker, unless an indexer is at work."""
    if is_meaning_wanted() and ctx.has_store and _has_work_to_embed(ctx):
        with ctx.database.indexing(wait=0):  # raises while an indexer runs: facts come first
            pass
        _embed(ctx, wait=0, progress=progress)


def _has_work_to_embed(ctx: Context) -> bool:
    place = chosen_model()
    with ctx.database.reading() as db:
        vectors = Vectors(db, place.name)
        return not ((reach := vectors.reach()) and reach.through >= vectors.last_row() and place.weights)


def _ranked(ctx: Context, search: Search, query: str, limit: int, offset: int, method: Method | None) -> Hits:
    question, nearness, notices = Question.of(query), None, list[str]()
    if method != "keyword" and question.terms and has_runtime():
        try:
            nearness, notices = _nearness(ctx, search, query, is_wanted=bool(method) or is_meaning_wanted())
        except ErstwhileError as error:
            if method or isinstance(error, InvalidArgumentError):
                raise
            notices = ["Only keywords were used, since the embedding model fails. `erstwhile embed` says why."]
    hits = search.ranked(question, limit, offset, (method or "hybrid") if nearness else "keyword", nearness)
    hits.notices = notices
    return hits


def _nearness(ctx: Context, search: Search, query: str, is_wanted: bool) -> tuple["Nearness | None", list[str]]:
    place, how = chosen_model(), "`erstwhile embed` does that, and so does a running server or worker."
    vectors = Vectors(search.lookup.db, place.name)
    if not (reach := vectors.reach()) or not reach.through:
        return None, [f"Only keywords were used, since nothing is embedded yet. {how}"] if is_wanted else []
    from erstwhile.operations.search.model import embedder_for
    from erstwhile.operations.search.nearness import HeldVectors, Nearness

    asked = embedder_for(place, download=False).vector(query)
    notices = [f"Some text is not embedded yet, and is found only by its words. {how}"]
    nearness = Nearness(_HELD.setdefault(ctx.database, HeldVectors()).chunks(vectors, reach), asked, search.lookup)
    return nearness, notices if search.lookup.has_rows_after(reach.through) else []
