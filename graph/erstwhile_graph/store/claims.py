"""Reads claims and excerpts through a filter. Every view is such a filter, so nothing hidden can shape an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import apsw
from msgspec.structs import replace

from erstwhile_graph.gazetteer.lookup import usual_names
from erstwhile_graph.link import MOST_NAMESAKES
from erstwhile_graph.model import Excerpt, NameLink, Naming, TrackedClaim
from erstwhile_graph.names import WE, name_key
from erstwhile_graph.predicates import DEFAULT_VOCABULARY, Vocabulary
from erstwhile_graph.store.codec import decode, json_list
from erstwhile_graph.store.vocabulary import stored_vocabulary
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, start_of

LATEST = MAX_INSTANT - 1
_IN_ORDER = itemgetter(0, 1, 2, 3, 4)
_OF_PAGES = (Naming.PAGE, Naming.ALIAS, Naming.TITLE, Naming.FORMER)

# A decision has the empty scope, and holds in all.
ALLOWED = "(:scope IS NULL OR c.scope IN (:scope, '')) AND NOT iif(:private, c.masked, c.private OR n.private)"
VISIBLE = f"c.known_from <= :known_at AND c.known_to > :known_at AND {ALLOWED}"
CLAIMS = "FROM claims c JOIN notes n ON n.id = c.note WHERE"
IS_NAMING = "c.predicate >= '@' AND c.predicate < 'A'"
IS_AN_EDIT = f"(NOT ({IS_NAMING}) OR c.predicate IN ('@settled', '@expiry'))"
# A page's object is its type, and no name. The rest are ranges of an index, since `NOT IN` would pass over each row.
_NO_LINKS_TO = ("@mentions", "@page", "@person", "@touched")
_LINKS_TO = " OR ".join(
    f"(c.object = :key AND c.predicate > '{after}' AND c.predicate < '{before}')"
    for after, before in pairwise(("@", *_NO_LINKS_TO, "A"))
)
_LINKS = f"""SELECT c.payload, 0 {CLAIMS} c.subject = :key AND {IS_NAMING} AND {VISIBLE}
    UNION ALL SELECT c.payload, 0 {CLAIMS} ({_LINKS_TO}) AND {VISIBLE}
    UNION ALL SELECT c.payload, c.subject {CLAIMS} c.object = :key AND c.predicate = '@person' AND {VISIBLE}"""
IN_LIST = "IN (SELECT value FROM json_each(:list))"


@dataclass(frozen=True, slots=True)
class Filter:
    """What a view may see: the transaction time, the scope, and whether private notes are included."""

    known_at: Instant = LATEST
    scope: str | None = None
    private: bool = True


class Placed(NamedTuple):
    """A stored claim with its lines and its lifetime."""

    tracked: TrackedClaim
    lines: tuple[int, int]
    known_from: Instant
    known_to: Instant


class PlacedExcerpt(NamedTuple):
    """A stored excerpt with its note, its lines and its lifetime."""

    excerpt: Excerpt
    note: int
    lines: tuple[int, int]
    recorded_at: Instant
    known_to: Instant


class VisibleClaims:
    """The claims and excerpts that pass one filter, looked up by the keys of their names."""

    def __init__(self, connection: apsw.Connection, filter_: Filter) -> None:
        self.db = connection
        self.vocabulary = stored_vocabulary(connection) or DEFAULT_VOCABULARY
        self._filter = {"known_at": filter_.known_at, "scope": filter_.scope, "private": filter_.private}

    def about(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        """The claims whose subject has this key."""
        return self._claims("subject", key, predicate)

    def naming(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        """The claims whose object has this key."""
        return self._claims("object", key, predicate)

    def links_touching(self, key: str, most_namesakes: int | None = MOST_NAMESAKES) -> Sequence[NameLink]:
        """The name links with this key at either end.

        A large vault has thousands of people with one first name, and a few are enough to show that it stands for none.
        """
        links, namesakes = set(_given_links(key, self.vocabulary)), set[str]()
        given = {stand_in for stand_in, _ in self.vocabulary.own_names}
        for payload, person in (found := self.db.execute(_LINKS, self._filter | {"key": key})):
            tracked = decode(payload, TrackedClaim)
            if (c := tracked.claim).sets_names and not (c.predicate == Naming.SHORT and c.object in given):
                at = start_of(c.reference_time) if c.reference_time else 0
                note = tracked.note if c.predicate in _OF_PAGES else 0
                links.add(NameLink(c.predicate, c.subject, c.object, at, note, c.folder))
                namesakes.update([person] if person else [])
            if len(namesakes) == most_namesakes:
                found.close()
                break
        return sorted(links, key=_IN_ORDER)

    def states_of(self, key: str) -> bool:
        """Whether a claim that gives a fact has this key at either end."""
        sql = f"SELECT 1 {CLAIMS} (c.subject = :key OR c.object = :key) AND NOT ({IS_NAMING}) AND {VISIBLE} LIMIT 1"
        return bool(self._run(sql, key=key))

    def keys(self, predicates: Iterable[str] | None = None, side: str = "subject") -> list[str]:
        condition = f"NOT ({IS_NAMING})" if predicates is None else f"c.predicate {IN_LIST}"
        sql = f"SELECT DISTINCT c.{side} {CLAIMS} {condition} AND {VISIBLE}"
        return [key for (key,) in self._run(sql, list=json_list(predicates or ()))]

    def led_by_office(self, title: str) -> list[str]:
        """The subjects that may be led by the holder of an office. Its key is in the payload alone."""
        sql = f"SELECT DISTINCT c.subject {CLAIMS} c.predicate = 'led_by' AND instr(c.payload, :title) AND {VISIBLE}"
        return [key for (key,) in self._run(sql, title=title.encode())]

    def subjects_where(self, column: str, key: str) -> list[str]:
        """The subjects of the claims with this key in a column, without those who only have it as a first name."""
        condition = f"c.{column} = :key AND c.{column} != '' AND (c.predicate != '@person' OR c.object != :key)"
        sql = f"SELECT DISTINCT c.subject {CLAIMS} {condition} AND {VISIBLE}"
        return [subject for (subject,) in self._run(sql, key=key)]

    def subjects_newest_first(self) -> list[str]:
        sql = f"SELECT c.subject {CLAIMS} NOT ({IS_NAMING}) AND {VISIBLE} GROUP BY 1"
        return [subject for (subject,) in self._run(f"{sql} ORDER BY max(coalesce(c.speaks, c.known_from)) DESC, 1")]

    def predicates(self) -> list[str]:
        return [name for (name,) in self._run(f"SELECT DISTINCT c.predicate {CLAIMS} NOT ({IS_NAMING}) AND {VISIBLE}")]

    def scopes(self) -> list[str]:
        sql = f"SELECT DISTINCT c.scope {CLAIMS} c.scope != '' AND {VISIBLE} ORDER BY 1"
        return [scope for (scope,) in self._run(sql)]

    def notes_in_scope(self) -> dict[int, str]:
        """The path of each note that says something in this view's scope."""
        select = f"SELECT n.id, n.path FROM {{}} c JOIN notes n ON n.id = c.note WHERE c.scope = :scope AND {VISIBLE}"
        return dict(self._run(" UNION ".join(map(select.format, ("claims", "blocks")))))

    def pages(self, keys: Iterable[str]) -> list[int]:
        sql = f"SELECT c.note {CLAIMS} c.subject {IN_LIST} AND c.predicate = :page AND {VISIBLE} ORDER BY n.path"
        return [note for (note,) in self._run(sql, list=json_list(keys), page=Naming.PAGE.value)]

    def placed(self, rows: Iterable[int]) -> dict[int, Placed]:
        """The claims in these rows, unfiltered: the rows must come from a resolution of this view."""
        return {placed.tracked.row: placed for placed in self._placed(f"c.row {IN_LIST}", list=json_list(rows))}

    def in_note(self, note: int) -> list[Placed]:
        """The claims that are still in a note's text."""
        found = self._placed(f"c.note = :note AND {VISIBLE} ORDER BY c.row", note=note)
        return [placed for placed in found if not placed.tracked.withdrawn_at]

    def on_lines(self, note: int, first: int, last: int) -> list[Placed]:
        """The claims on these lines. Only for the latest view, in which each claim is where it last stood."""
        condition = f"c.note = :note AND c.first_line <= :last AND c.last_line >= :first AND {VISIBLE} ORDER BY c.row"
        found = self._placed(condition, note=note, first=first, last=last)
        return [placed for placed in found if not placed.tracked.withdrawn_at]

    def where(self, condition: str, order: str = "c.row", limit: int = -1, **values: Any) -> list[Placed]:
        """The claims that meet a condition. It and `order` are SQL about the claim `c`, never a caller's text."""
        return self._placed(f"{condition} AND {VISIBLE} ORDER BY {order} LIMIT :limit", limit=limit, **values)

    def ever(self, condition: str, **values: Any) -> list[Placed]:
        """Like `where`, for all transaction times."""
        return self._placed(f"{condition} AND {ALLOWED}", **values)

    def ever_with_id(self, claim_id: str) -> list[Placed]:
        condition = f"c.id = :id AND NOT ({IS_NAMING}) AND c.known_from <= :known_at AND {ALLOWED}"
        return self._placed(f"{condition} ORDER BY c.known_to DESC", id=claim_id)

    def edits(self, after: Instant, until: Instant) -> list[tuple[Instant, str]]:
        """When a claim came or went in that period, and the key of its subject. Newest first."""
        select = f"SELECT c.{{0}}, c.subject {CLAIMS} c.{{0}} > :after AND c.{{0}} <= :until"
        selects = (f"{select.format(edge)} AND {IS_AN_EDIT} AND {ALLOWED}" for edge in ("known_from", "known_to"))
        sql = f"{' UNION '.join(selects)} ORDER BY 1 DESC, 2"
        return self._run(sql, after=max(after, MIN_INSTANT), until=min(until, LATEST))

    def last_reference_time(self, after: Instant, until: Instant) -> Instant | None:
        sql = f"SELECT max(c.speaks) {CLAIMS} c.speaks > :after AND c.speaks <= :until AND {VISIBLE}"
        last: Instant | None = self._run(sql, after=after, until=until)[0][0]
        return last

    def excerpts_with(self, phrases: Iterable[str]) -> list[PlacedExcerpt]:
        return self._excerpts(_any_of(phrases), "ORDER BY c.speaks, n.path, c.first_line")

    def excerpts_in(self, note: int, limit: int) -> list[PlacedExcerpt]:
        """The first excerpts of a note."""
        rest = "AND c.note = :note ORDER BY c.first_line LIMIT :limit"
        return self._excerpts_from("excerpts c", rest, note=note, limit=limit)

    def excerpts_after(
        self, phrases: list[list[str]], after: Instant, until: Instant, written: Instant
    ) -> list[PlacedExcerpt]:
        """The last few with a phrase from each list. An undated one counts from when it came, if after `written`."""
        parts = list(map(_any_of, phrases))
        said = "coalesce(c.speaks, iif(c.known_from > :written, c.known_from, NULL))"
        rest = f"AND {said} > :after AND {said} <= :until ORDER BY {said} DESC, n.path, c.first_line LIMIT 10"
        query = " AND ".join(f"({part})" for part in parts) if all(parts) else ""
        return self._excerpts(query, rest, after=after, until=until, written=written)

    def _excerpts(self, query: str, rest: str, **values: Any) -> list[PlacedExcerpt]:
        source, rest = "excerpt_words w JOIN excerpts c ON c.row = w.rowid", f"AND excerpt_words MATCH :query {rest}"
        return self._excerpts_from(source, rest, query=query, **values) if query else []

    def _excerpts_from(self, source: str, rest: str, **values: Any) -> list[PlacedExcerpt]:
        sql = f"""SELECT c.payload, c.note, c.first_line, c.last_line, c.known_from, c.known_to
            FROM {source} JOIN notes n ON n.id = c.note WHERE {VISIBLE} {rest}"""
        found = self._run(sql, **values)
        return [PlacedExcerpt(decode(payload, Excerpt), note, (a, b), *known) for payload, note, a, b, *known in found]

    def _claims(self, side: str, key: str, predicate: str | None) -> list[TrackedClaim]:
        condition = f"NOT ({IS_NAMING})" if predicate is None else "c.predicate = :predicate"
        sql = f"SELECT c.row, c.payload {CLAIMS} c.{side} = :key AND {condition} AND {VISIBLE}"
        found = self._run(sql, key=key, predicate=predicate)
        return [replace(decode(payload, TrackedClaim), row=row) for row, payload in found]

    def _placed(self, condition: str, **values: Any) -> list[Placed]:
        sql = f"SELECT c.row, c.payload, c.first_line, c.last_line, c.known_from, c.known_to {CLAIMS} {condition}"
        return [
            Placed(replace(decode(payload, TrackedClaim), row=row), (first, last), known_from, known_to)
            for row, payload, first, last, known_from, known_to in self._run(sql, **values)
        ]

    def _run(self, sql: str, **values: Any) -> list[Any]:
        return self.db.execute(sql, self._filter | values).fetchall()


def _any_of(phrases: Iterable[str]) -> str:
    distinct = dict.fromkeys(phrase.lower() if phrase.isascii() else phrase for phrase in phrases)
    return " OR ".join('"' + phrase.replace('"', '""').replace("\0", " ") + '"' for phrase in distinct)


def _given_links(key: str, vocabulary: Vocabulary) -> list[NameLink]:
    """The links that no note needs to make: a tool's usual names, and those that the settings give `me` and `we`."""
    families = [usual_names(key), *((*names, stand_in) for stand_in, names in vocabulary.own_names)]
    families += [("board", *(f"{name} board" for name in names)) for who, names in vocabulary.own_names if who == WE]
    pairs = ((names[0], other) for names in families for other in names[1:])
    return [NameLink(Naming.SHORT, *pair) for pair in pairs if key in map(name_key, pair)]
