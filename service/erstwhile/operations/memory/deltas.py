"""What was recorded after a cursor, oldest first. The order is total, so that paging skips nothing."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from erstwhile.operations.memory.recaller import Recaller, page_slug
from erstwhile.operations.memory.records import ChangedPage, Cursor, Delta, OpenThread, RecalledFact
from erstwhile.operations.memory.selection import Budget, Selection, cost_of
from erstwhile_extractors.markdown.page_names import name_of_path
from erstwhile_extractors.note.own_kinds import own_kind
from erstwhile_graph.memories import MEMORY, moment_of
from erstwhile_graph.model import Revision
from erstwhile_graph.queries.entities import name_meant, notes_about
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import Placed
from erstwhile_graph.store.database import column
from erstwhile_graph.store.log import Log, digest_of
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, datetime_of

_Item = ChangedPage | RecalledFact

_MOST = 50
_CURSOR = 25  # tokens
_ROOM, _FIELDS = 18_000, 250  # characters of a reply, and what each item's other fields add
_BATCH = 200
_FACT = "fact:"  # begins the slug of a cursor that stands at a fact


class Bookmark(NamedTuple):
    """A place in the order of recorded notes and facts: by transaction time, then by slug. Callers get a `Cursor`."""

    at: Instant
    slug: str = ""  # of the last item given for that instant; empty if all were

    @property
    def order(self) -> tuple[Instant, bool, str]:
        return self.at, self.slug.startswith(_FACT), self.slug

    def precedes(self, other: "Bookmark") -> bool:
        return self.order < other.order if self.slug else self.at < other.at


def delta(recaller: Recaller, start: Bookmark, names: list[str], budget: Budget) -> tuple[Delta, Bookmark]:
    """The notes and facts after `start` that fit in one reply, and the place where that reply ends."""
    view, until = recaller.view, _first_unread(recaller.view)
    names = [name_meant(view, name) for name in names]
    stream = merge(_pages(view, start, names), _facts(recaller, start, names), key=lambda pair: pair[0].order)
    waiting = list(islice((pair for pair in stream if pair[0].at < until), _MOST + 1))
    given: list[_Item] = []
    room, end = Budget(_ROOM), start
    budget.reserved += _CURSOR
    for bookmark, item in waiting[:_MOST]:
        if isinstance(item, ChangedPage):
            size = len(item.title) + 2 * len(item.path)
        else:
            size = len(item.fact) + len(item.provenance) + len(item.doubt or "")
        if not (room.affords(size + _FIELDS) and budget.affords(cost_of(item))):
            if given:
                break
            budget.used += cost_of(item)  # the first is always given, or the cursor could never pass it
        given.append(item)
        end = bookmark
    budget.dropped = len(waiting) - len(given)
    facts = [item for item in given if isinstance(item, RecalledFact)]
    commitments = (fact for fact in facts if fact.kind == "commitment")
    found = Delta(
        since=datetime_of(start.at).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        pages=[item for item in given if isinstance(item, ChangedPage)],
        facts=facts,
        threads=[OpenThread(kind="commitment", text=f.fact[:100], date=f.valid_until) for f in commitments][:10],
        has_more=len(given) < len(waiting),
        next_cursor=Cursor(since=moment_of(end.at), slug=end.slug),
        **budget.fields,
    )
    return found, end


def present(view: View) -> Bookmark:
    """The place of the last revision in view. The clock will not do: an indexer may yet record an earlier time."""
    last = max((revision.recorded_at for revision in _revisions(view, MIN_INSTANT)), default=0)
    return Bookmark(min(last, _first_unread(view) - 1))


def resumed(view: View, at: Instant, slug_digest: str) -> Bookmark:
    """The place that a session stored as a time and a slug's digest. If that item is gone, its instant is repeated."""
    if slug_digest == digest_of(""):
        return Bookmark(at)
    pages = (page_slug(revision.path) for revision in _revisions(view, at) if revision.recorded_at == at)
    facts = (_bookmark_of(placed).slug for placed in view.claims.where("c.known_from = :at", at=at))
    slug = next((slug for slug in (*pages, *facts) if digest_of(slug) == slug_digest), None)
    return Bookmark(at, slug) if slug else Bookmark(at - 1)


def _first_unread(view: View) -> Instant:
    """The time of the oldest revision whose facts are not derived yet. A cursor must not pass it."""
    sql = """SELECT min(r.recorded_at) FROM notes n LEFT JOIN progress p ON p.note = n.id
        JOIN revisions r ON r.note = n.id AND r.id > coalesce(p.revision, 0)
        WHERE n.latest != coalesce(p.revision, 0) AND (? OR NOT n.private)"""
    first: Instant | None = view.db.execute(sql, (view.filter.private,)).get
    return MAX_INSTANT if first is None else first


def _revisions(view: View, since: Instant) -> list[Revision]:
    standing = [r for r in Log(view.db).standing_revisions(view.filter.private) if r.recorded_at >= since]
    if view.filter.scope is None:
        return standing
    selects = (f"SELECT note FROM {table} WHERE scope = ?1 AND known_to = ?2" for table in ("claims", "excerpts"))
    in_scope = set(column(view.db, " UNION ".join(selects), view.filter.scope, MAX_INSTANT))
    return [revision for revision in standing if revision.note in in_scope]


def _pages(view: View, start: Bookmark, names: list[str]) -> Iterator[tuple[Bookmark, _Item]]:
    wanted = {note for name in names for note in notes_about(view, name)}
    placed = [(Bookmark(r.recorded_at, page_slug(r.path)), r) for r in _revisions(view, start.at)]
    for bookmark, revision in sorted(placed, key=lambda pair: pair[0].order):
        is_asked = start.precedes(bookmark) and (not names or revision.note in wanted)
        if is_asked and not own_kind(revision.path, Log(view.db).text(revision.digest)):
            title, updated_at = name_of_path(PurePosixPath(revision.path)), moment_of(bookmark.at)
            yield bookmark, ChangedPage(slug=bookmark.slug, title=title, path=revision.path, updated_at=updated_at)


def _facts(recaller: Recaller, start: Bookmark, names: list[str]) -> Iterator[tuple[Bookmark, _Item]]:
    selection, seen = Selection(recaller, MIN_INSTANT), set[str]()
    wanted = {_id_of(item) for name in names for item in selection.about(name)}
    for placed in _claims_after(recaller.view, start):
        tracked = placed.tracked
        is_memory = tracked.claim.predicate == MEMORY
        items = [Held(recaller.memories, placed)] if is_memory else recaller.memories.facts_with(tracked)
        for item in items[:1]:
            if (id_ := _id_of(item)) not in seen and (not names or id_ in wanted) and selection.shows(item):
                seen.add(id_)
                yield _bookmark_of(placed), recaller.recalled(item)


def _claims_after(view: View, start: Bookmark) -> Iterator[Placed]:
    at = start.at
    after = start.slug.removeprefix(_FACT) if start.slug.startswith(_FACT) else "" if start.slug else "~"
    condition = f"(c.known_from, c.id) > (:at, :after) AND (c.predicate NOT LIKE '@%' OR c.predicate = '{MEMORY}')"
    while batch := view.claims.where(condition, "c.known_from, c.id", _BATCH, at=at, after=after):
        yield from batch
        at, after = batch[-1].known_from, batch[-1].tracked.id


def _bookmark_of(placed: Placed) -> Bookmark:
    return Bookmark(placed.known_from, f"{_FACT}{placed.tracked.id}")


def _id_of(item: Held | ResolvedFact) -> str:
    return item.memory.id if isinstance(item, Held) else item.id
