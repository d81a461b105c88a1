"""`search`, which finds text by its words and by its meaning."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple
from weakref import WeakKeyDictionary

from erstwhile.core.arguments import Time, check_paging, read_optional_text
from erstwhile.core.context import Context
from erstwhile.core.settings.search import (
    chosen_method,
    chosen_model,
    chosen_reranker,
    has_runtime,
)
from erstwhile.core.utf8 import without_surrogates
from erstwhile.operations.search.embedding import blocks_behind, embed_missing
from erstwhile.operations.search.question import question_of
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, StoreBusyError
from erstwhile_graph.queries.matching import Meaning
from erstwhile_graph.queries.search import Search, by_folder
from erstwhile_graph.records import Hits, Method
from erstwhile_graph.search.blocks import facet
from erstwhile_graph.search.scoring import Question
from erstwhile_graph.store.block_lookup import Narrowing
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.vectors import Reach, Vectors
from erstwhile_graph.times import datetime_of

if TYPE_CHECKING:
    from erstwhile.operations.search.meaning import HeldVectors

_FEW_BLOCKS = 200  # under a second of embedding
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u2bff]")  # than Latin, which an English model cannot read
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

    With no `method`, it uses the models that are there. Asked to go by meaning, it first fetches missing ones,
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
    if query:
        prepare_models(ctx, method, wait)
    question = read_question(ctx, query, as_of or known_at)
    with ctx.view(as_of or judged_at(ctx, question), known_at, scope) as view:
        narrowing = Narrowing(
            facets=tuple(each for each in facets if each not in (("folder", ""), ("folder", "."))),
            period=period,
            session=read_optional_text("session_id", session_id),
            as_of=None if as_of is None else view.as_of,
        )
        search = Search(view, narrowing)
        if query:
            hits = _ranked(ctx, search, question, limit, offset, method)
        else:
            hits = search.listed(limit, offset) if narrowing or facets or scope or known_at else Hits()
    return by_folder(hits) if group else hits


class Models(NamedTuple):
    """What there is for one question beside its words, and why that is less than it could be."""

    meaning: Meaning | None = None
    notices: Sequence[str] = ()


def read_question(ctx: Context, text: str, asked_at: Time | None) -> Question:
    """A query's words and its time. "Yesterday" counts from `asked_at`, or else from the caller's own day."""
    today = ctx.clock().date() if asked_at is None else datetime_of(ctx.read_time("as_of", asked_at, "end")).date()
    return question_of(text, today, ctx.settings.dating.order)


def judged_at(ctx: Context, question: Question) -> datetime | None:
    """The end of the period that a question asks about, unless that period is still going on."""
    if not question.period or question.period[0] <= ctx.now() < question.period[1]:
        return None
    return datetime_of(question.period[1] - 1)


def prepare_models(ctx: Context, method: Method | None = None, wait: float | None = None) -> None:
    """Asked to go by meaning, it embeds all that it can. By default only a few edits, where no server does that."""
    if (method := chosen_method(method)) in ("semantic", "hybrid"):
        with suppress(StoreBusyError):  # another process is at it, and the hits say how far it has come
            embed_missing(ctx, wait, download=True, seconds=wait)
    elif not method and has_runtime() and ctx.has_store and not ctx.in_child and chosen_model().weights:
        with suppress(ErstwhileError):  # the hits tell of what is missing
            if blocks_behind(ctx) <= _FEW_BLOCKS:
                embed_missing(ctx, wait=0)


def models_for(ctx: Context, search: Search, question: Question, method: Method | None = None) -> Models:
    """The models that are ready for a question. One that fails is an error only if `method` asks for it."""
    if (method := chosen_method(method)) == "keyword" or not question.terms or not has_runtime():
        return Models()
    if (
        not method
        and chosen_model().is_for_english
        and len(_OTHER_SCRIPT.findall(question.text)) > len(question.text) / 4
    ):
        return Models()
    try:
        return _models(ctx, search, question.text)
    except ErstwhileError as error:
        if method or isinstance(error, InvalidArgumentError):
            raise
        return Models(None, ["Only keywords were used, since a model fails. `erstwhile embed` says why."])


def _models(ctx: Context, search: Search, question: str) -> Models:
    embedder, reranker = chosen_model(), chosen_reranker()
    how = "`erstwhile index` does that, and so does a running server or worker."
    if not embedder.weights:
        return Models(
            None, [] if ctx.settings.offline else [f"Only keywords were used: no model is fetched yet. {how}"]
        )
    from erstwhile.operations.search.meaning import HeldVectors, QuestionMeaning
    from erstwhile.operations.search.model import model_at

    vectors = Vectors(search.lookup.db, embedder.name)
    reach = vectors.reach() or Reach(0, 0)
    chunks = _HELD.setdefault(ctx.database, HeldVectors()).chunks(vectors, reach)
    reranking = model_at(reranker, False) if reranker and (reranker.weights or not reranker.is_on_the_hub) else None
    notices = [f"Some text is not embedded yet, and is found only by its words. {how}"]
    meaning = QuestionMeaning(question, chunks, model_at(embedder, False), reranking)
    return Models(meaning, notices if search.lookup.has_rows_after(reach.through, _FEW_BLOCKS) else [])


def _ranked(ctx: Context, search: Search, question: Question, limit: int, offset: int, method: Method | None) -> Hits:
    meaning, notices = models_for(ctx, search, question, method)
    hits = search.ranked(
        search.scorer(question), limit, offset, (method or "hybrid") if meaning else "keyword", meaning
    )
    hits.notices = list(notices)
    return hits
