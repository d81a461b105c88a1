"""The operations that give an agent what is known, within a budget."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import date

from erstwhile.core.arguments import Time, check_paging, read_count, read_fact, read_name, read_names
from erstwhile.core.context import Context
from erstwhile.operations.index import read_prose_about
from erstwhile.operations.memory import deltas, packs, priming
from erstwhile.operations.memory.likeness import embed_new, embedding
from erstwhile.operations.memory.recaller import Recaller, passages_of
from erstwhile.operations.memory.records import ContextPack, Delta, Recall
from erstwhile.operations.memory.selection import Budget, Selection, reply_budget
from erstwhile.operations.memory.sessions import Session
from erstwhile.operations.search.search import search
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.log import digest_of
from erstwhile_graph.times import MIN_INSTANT, Instant, instant_of

_Item = Held | ResolvedFact
_EARLIEST, _LATEST = instant_of(date.min), instant_of(date.max)  # a zone can put a time off the calendar
_DEFAULT_LIMIT, _LIMIT_FOR_A_QUERY = 50, 10
_PASSAGES_FOR_A_TASK, _RECENT_SESSIONS = 20, 3
_KEYWORDS_ONLY = "keyword_only_no_embedding_provider"


def recall(
    ctx: Context,
    entity: str | None = None,
    *,
    query: str | None = None,
    task: str | None = None,
    since: Time | None = None,
    session_id: str | None = None,
    include_expired: bool = False,
    limit: int | None = None,
    offset: int = 0,
    budget_tokens: int | None = None,
    scope: str | None = None,
) -> Recall:
    """What is remembered or stated about `entity`, newest first, and what bears on `query`.

    With `task`, it is a bundle for that: current facts first, and nothing that `session_id` has had already.
    """
    name, session = read_name("entity", entity), read_name("session_id", session_id)
    count = read_count("limit", limit) or (_LIMIT_FOR_A_QUERY if query and not name else _DEFAULT_LIMIT)
    check_paging(None, offset)
    start, tokens = _since(ctx, since), read_count("budget_tokens", budget_tokens)
    read_prose_about(ctx, name)
    if task is not None:
        if query is not None or include_expired or offset:
            raise InvalidArgumentError("`task` takes no `query`, `offset` or `include_expired`.", "Leave them out.")
        budget = reply_budget(tokens or priming.DEFAULT_BUDGET)
        return _prime(ctx, read_fact(task, "task"), name, start, session, count, budget, scope)
    hits = None if query is None else search(ctx, query, min(2 * count, 1000), scope=scope)
    budget = reply_budget(tokens)
    if query:
        embed_new(ctx)
    with ctx.view(scope=scope) as view:
        selection = Selection(Recaller(view), start, session, include_expired)
        items, elsewhere = _chosen(selection, name, query)
        facts, has_more = selection.page(items, count, offset)
        found = passages_of(selection.recaller, query or "", hits or (), include_expired)
        passages = [passage for passage, _, held in found if not held or held in elsewhere][:count]
    given, results = budget.leading(facts), budget.leading(passages)
    return Recall(
        facts=given,
        total=len(given),
        next_offset=offset + len(given) if has_more or len(given) < len(facts) else None,
        results=None if hits is None else results,
        search_degraded=_KEYWORDS_ONLY if hits is not None and hits.method == "keyword" else None,
        **budget.fields,
    )


def context_pack(
    ctx: Context,
    entities: str | list[str],
    *,
    budget_tokens: int | None = None,
    since: Time | None = None,
    session_id: str | None = None,
    include_private: bool = False,
    scope: str | None = None,
) -> ContextPack:
    """Cards for up to eight names, and then their facts. With `session_id`, `delta` goes on from here."""
    if not (names := read_names(entities, packs.MOST_ENTITIES)):
        raise InvalidArgumentError("`entities` names nothing.", "Give names, with commas between them.")
    budget, start = reply_budget(read_count("budget_tokens", budget_tokens)), _since(ctx, since)
    read_prose_about(ctx, *names)
    with _shared_view(ctx, scope, include_private) as view:
        if (session := _session(ctx, session_id, view)) and session.cursor() is None:
            session.move_to(deltas.present(view).at, digest_of(""))
        return packs.context_pack(Recaller(view), names, start, budget)


def delta(
    ctx: Context,
    since: Time | None = None,
    *,
    since_slug: str | None = None,
    session_id: str | None = None,
    entities: str | list[str] | None = None,
    budget_tokens: int | None = None,
    include_private: bool = False,
    scope: str | None = None,
) -> Delta:
    """The notes and facts that were recorded after a cursor, oldest first. A session's cursor is kept for it."""
    names = read_names(entities, packs.MOST_ENTITIES)
    budget = reply_budget(read_count("budget_tokens", budget_tokens))
    if not isinstance(since_slug, str | None):
        raise InvalidArgumentError("`since_slug` must be text.", "Take it from `next_cursor`.")
    with _shared_view(ctx, scope, include_private) as view:
        session = _session(ctx, session_id, view)
        if since is not None:
            start = deltas.Bookmark(min(max(_since(ctx, since), _EARLIEST), _LATEST), since_slug or "")
        elif session:
            start = deltas.resumed(view, *cursor) if (cursor := session.cursor()) else deltas.present(view)
        else:
            remedy = "Give `since`, such as 2025-03-01T00:00:00Z, or a `session_id` to have the cursor kept."
            raise InvalidArgumentError("`delta` needs to know where to start.", remedy)
        found, end = deltas.delta(Recaller(view), start, names, budget)
    if session:
        session.move_to(end.at, digest_of(end.slug))
    return found


def _chosen(selection: Selection, name: str, query: str | None) -> tuple[Iterable[_Item], list[_Item]]:
    """The facts to give, and the memories that bear on the query but are not about the name."""
    if not (query and query.strip()):
        return selection.about(name) if name else selection.of_anything(), []
    bearing = selection.bearing_on(query, embedding())
    if not name:
        return bearing, []
    own = dict.fromkeys(selection.about(name))
    leading = [item for item in bearing if item in own]
    return dict.fromkeys([*leading, *own]), [item for item in bearing if item not in own]


def _prime(
    ctx: Context, task: str, name: str, since: Instant, session_id: str, limit: int, budget: Budget, scope: str | None
) -> Recall:
    hits = search(ctx, task, _PASSAGES_FOR_A_TASK, scope=scope)
    recent = search(ctx, "", _RECENT_SESSIONS, scope=scope, type="session")
    with ctx.view(scope=scope) as view:
        session, names = _session(ctx, session_id, view), [name] if name else []
        given = session.given() if session else set()
        selection = Selection(Recaller(view), since)
        facts, results = priming.prime(selection, task, names, [*hits, *recent], given, limit, budget)
    if session:
        session.give([*map(priming.digest_for, facts), *map(priming.digest_for, results)])
    degraded = _KEYWORDS_ONLY if hits.method == "keyword" else None
    return Recall(facts=facts, total=len(facts), results=results, search_degraded=degraded, **budget.fields)


def _since(ctx: Context, since: Time | None) -> Instant:
    return MIN_INSTANT if since is None else ctx.read_time("since", since, "start")


def _session(ctx: Context, session_id: str | None, view: View) -> Session | None:
    name = read_name("session_id", session_id)
    key = f"{view.filter.private} {view.filter.scope!r} {name}"
    return Session(ctx.database.file, key, ctx.now()) if name else None


def _shared_view(ctx: Context, scope: str | None, include_private: bool) -> AbstractContextManager[View]:
    """A view for a reply that goes into an agent's context, so even the owner must ask for what is private."""
    return (ctx if include_private else ctx.without_private()).view(scope=scope)
