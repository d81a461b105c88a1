"""Makes a reply of an operation's result: with paging, and with "did you mean" where nothing came back."""

import dataclasses
from datetime import timedelta
from typing import Any, Literal

from msgspec import UNSET

from erstwhile.core.arguments import read_text
from erstwhile.core.context import Context
from erstwhile.core.version import __version__
from erstwhile.frontends.api import replies
from erstwhile.frontends.api.replies import Listing, Reply
from erstwhile.operations import query
from erstwhile.operations.editing.sections import WrittenNote
from erstwhile.operations.memory.cards import RECENT, card_of, slug_of
from erstwhile.operations.memory.recaller import Recaller
from erstwhile.operations.memory.records import Budgeted, Recall, as_fields
from erstwhile.operations.search.search import search as find
from erstwhile_graph.names import MYSELF, WE, name_key
from erstwhile_graph.queries.entities import Subject
from erstwhile_graph.records import Blame, Connection, Decision, Entity, Fact, Health, Hit, Hits, Method, Page
from erstwhile_graph.search.terms import stem, terms_of, written_words
from erstwhile_graph.times import datetime_of, instant_of

Asked = dict[str, Any]
CONNECTIONS = replies.listing_of("connections", Connection)
_PASSAGES, _CANDIDATES = 3, 12
_EMBEDDING_SECONDS = 1.0
TOO_SMALL = "Cut to fit. Raise `budget_tokens`."
# The arguments that may be mistyped, and what each is looked up as.
_LOOKED_UP: dict[str, Literal["name", "predicate", "scope"]] = {
    "scope": "scope",
    "subject": "name",
    "object": "name",
    "predicate": "predicate",
}


def plain(reply: type[Reply], ctx: Context, result: Any, asked: Asked) -> Reply:
    """The usual reply: a page of a list, or the fields of a record."""
    if not issubclass(reply, Listing):
        return fields_as(reply, result)
    fields = _paging(ctx, result, asked)
    fields[reply.__struct_fields__[-1]] = result
    return reply(**fields)


def fields_as(reply: type[Reply], record: Any, **instead: Any) -> Reply:
    """A reply with those fields of a record that it has too."""
    shared = {field.name for field in dataclasses.fields(record)}.intersection(reply.__struct_fields__)
    return reply(**{name: getattr(record, name) for name in shared} | instead)


def facts(ctx: Context, page: Page[Fact], asked: Asked) -> Reply:
    """Where no fact came back, the reply has the likeliest passages, and says what a wider question would give."""

    def count(**instead: Any) -> int | None:
        instead.update(limit=1, offset=0)
        return query.facts(ctx, **asked | instead).total

    reply = replies.FactsReply(facts=page, **_paging(ctx, page, asked))
    if page.total:
        return reply
    reply.passages = _passages(ctx, asked, [asked.get("subject"), asked.get("object")], asked.get("predicate")) or UNSET
    if not reply.notices and not asked.get("history") and (others := count(history=True)):
        reply.notices.append(f"Nothing holds at that time, but `history` gives {others} of other times.")
    # Weak facts are resolved on demand, which is too slow for a hint about the whole vault.
    if (asked.get("subject") or asked.get("object")) and (weaker := count(min_confidence=0)):
        reply.notices.append(f"A lower `min_confidence` gives {weaker} that Erstwhile is less sure of.")
    return reply


def entity(ctx: Context, found: Entity, asked: Asked) -> Reply:
    """The reply has the entity's card. A note's path may stand for its name."""
    name, scope = asked["name"], asked.get("scope")
    when = {key: value for key, value in asked.items() if key != "name"}
    last_part = name.removesuffix(".md").rpartition("/")[2].strip()
    if not found.found and last_part not in (name, "") and (by_path := query.entity(ctx, last_part, **when)).found:
        found = by_path
    suggestions = [replies.Suggestion(slug_of(other), other, "probable") for other in found.suggestions]
    reply = replies.EntityReply(found=found.found, latency_ms=0, suggestions=suggestions)
    if found.found:
        since = datetime_of(ctx.now()) - RECENT
        entries = query.timeline(ctx, found.name, since, since + RECENT + timedelta(seconds=1), **when)
        with ctx.view(asked.get("as_of"), asked.get("known_at"), scope) as view:
            memories = Recaller(view).current_about(found.name)
            reply.card = card_of(found, entries, instant_of(since), view.vocabulary, memories)
    elif scope is not None and scope != "*" and query.suggest(ctx, scope, "scope") is not None:
        reply.notices.append(f"No note has the scope “{scope}”.")
    else:
        reply.passages = _passages(ctx, asked, [name]) or UNSET
    return reply


def _passages(ctx: Context, asked: Asked, given: list[str | None], predicate: str | None = None) -> list[Hit]:
    """The best few hits that have each of the given names, in any spelling or form. Others would only mislead."""
    as_of, known_at, scope = asked.get("as_of"), asked.get("known_at"), asked.get("scope")
    names = [read_text("name", name) for name in given if name and name_key(name) not in (*MYSELF, WE)]
    if not (words := " ".join([*names, (predicate or "").replace("_", " ")]).strip()):
        return []
    with ctx.view(as_of, known_at, scope) as view:
        spellings = [{name_key(name), *Subject(view, name).keys} for name in names]

    def has_the_names(hit: Hit) -> bool:
        text = f"{hit.title} {hit.heading or ''} {hit.text}"
        terms = set(terms_of(f"{text} {name_key(text)}"))
        return all(any(terms.issuperset(map(stem, written_words(key, True))) for key in keys) for keys in spellings)

    method: Method | None = None if predicate else "keyword"  # a name alone has no meaning to go by
    hits = find(ctx, words, _CANDIDATES, as_of, known_at=known_at, scope=scope, method=method, wait=_EMBEDDING_SECONDS)
    return [hit for hit in hits if has_the_names(hit) and hit.text.strip("# ") != hit.title][:_PASSAGES]


def related(ctx: Context, page: Page[Connection], asked: Asked) -> Reply:
    """Both names are looked up as those of a fact are, for "did you mean"."""
    names = {"subject": asked["name"], "object": asked.get("to")}
    reply = plain(CONNECTIONS, ctx, page, asked | names)
    if page.total is None:
        reply.notices.append(
            "The search stopped at its bound, so some connections are missing. "
            "Lower `depth`, give a `predicate`, or list a hub's own with `facts` and `object`."
        )
    return reply


def blame(_: Context, found: Blame, asked: Asked) -> Reply:
    """A tool's `limit` and `offset` page through the fact's sources."""
    sources, next_offset = _window(found.fact.sources, found.fact.source_count, asked)
    fact = dataclasses.replace(found.fact, sources=sources)
    return fields_as(replies.BlameReply, found, fact=fact, next_offset=next_offset)


def health(_: Context, state: Health, asked: Asked) -> Reply:
    """A tool's `limit` and `offset` page through the problems."""
    problems, next_offset = _window(state.problems, state.problem_count, asked)
    indexed_at = state.indexed_at and state.indexed_at.isoformat()
    paged = {"problems": problems, "next_offset": next_offset}
    return fields_as(replies.HealthReply, state, version=__version__, indexed_at=indexed_at, **paged)


def search(ctx: Context, hits: Hits, asked: Asked) -> Reply:
    """With `group`, the reply also lists the folders."""
    reply = replies.SearchReply(method=hits.method, hits=hits, **_paging(ctx, hits, asked))
    reply.notices += hits.notices
    if not hits and (asked.get("since") or asked.get("until")):
        reply.notices.append("`since` and `until` leave out all text that has no date.")
    if asked.get("group"):
        paths: dict[str, list[str]] = {}
        for hit in hits:
            paths.setdefault(hit.folder, []).append(hit.path)
        reply.folders = [replies.Folder(folder, len(each), list(dict.fromkeys(each))) for folder, each in paths.items()]
    return reply


def memory_verb(ctx: Context, record: Any, asked: Asked) -> Reply:
    """The reply has the fields of the verb's record."""
    reply = replies.reply_of(record.__class__)(**as_fields(record))
    if isinstance(record, Recall) and not (record.facts or record.dropped_count):
        # A slip in a name must not pass for "nothing is known".
        names = {"subject": (asked.get("entity") or "").strip(), "scope": asked.get("scope")}
        reply.notices += _paging(ctx, Page([], 0, False), names)["notices"]
    if isinstance(record, Budgeted) and record.dropped_count and not record.budget_used:
        reply.notices.append(TOO_SMALL)
    return reply


def resolve(_: Context, made: Decision, __: Asked) -> Reply:
    """The reply warns if the decision is private."""
    notices = ["It rests on something private, so it binds no MCP client."] if made.private else []
    return fields_as(replies.ResolveReply, made, notices=notices)


def write_note(_: Context, written: WrittenNote, __: Asked) -> Reply:
    """The result's warnings are the reply's notices."""
    lines = list(written.lines)
    return replies.WriteNoteReply(path=written.path, status=written.status, lines=lines, notices=written.warnings)


def _window(items: list[Any], total: int, asked: Asked) -> tuple[list[Any], int | None]:
    if "limit" not in asked:
        return items, None
    start = asked.get("offset", 0)
    end = start + asked["limit"]
    return items[start:end], end if end < total else None


def _paging(ctx: Context, page: Page[Any], asked: Asked) -> dict[str, Any]:
    """The fields that every `Listing` has."""
    notices, suggestions = [], []
    if page.total and not page:
        notices.append(f"The offset is past the end: there are {page.total}.")
    for argument, kind in _LOOKED_UP.items() if page.total == 0 else ():
        word = asked.get(argument)
        if word and word != "*" and (close := query.suggest(ctx, word, kind)) is not None:
            hint = f" Did you mean {' or '.join(f'“{other}”' for other in close)}?" if close else ""
            notices.append(f"No fact has the {argument} “{word}”.{hint}")
            suggestions += close
    next_offset = asked.get("offset", 0) + len(page) if page.has_more else None
    return {"total": page.total, "next_offset": next_offset, "notices": notices, "suggestions": suggestions}
