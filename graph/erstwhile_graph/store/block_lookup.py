"""Reads the search index through a view's filter and a search's own. Both apply before any limit."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import apsw

from erstwhile_graph.search.blocks import Facet, StoredBlock
from erstwhile_graph.search.terms import terms_of
from erstwhile_graph.store.blocks import Shelf
from erstwhile_graph.store.claims import LATEST, Filter
from erstwhile_graph.store.codec import json_list
from erstwhile_graph.times import Instant

_COLUMNS = ", ".join(f"b.{name}" for name in StoredBlock._fields)
_OF_ROWS = "json_each(:list) j CROSS JOIN blocks b ON b.row = j.value"
_IN_A_SCOPE = 20_000  # blocks. To count them would take a scan, and the other scopes must not shape the order.
_LONGEST_PHRASE = 12  # terms
_MOST_COUNTED = 50_000  # blocks with one term. Beyond that, it is just common.
_MOST_RANKED = 2_000  # blocks with the rarer terms. A term that would take them beyond this counts as common.
_MOST_SCORED = 5_000  # for one FTS5 query, which takes the latest to be indexed of those that pass the filters


@dataclass(frozen=True, slots=True, kw_only=True)
class Narrowing:
    """A search's own filters, beside those of its view."""

    facets: tuple[Facet, ...] = ()
    period: tuple[Instant, Instant] | None = None  # both ends included; only dated blocks lie in one
    session: str | None = None
    as_of: Instant | None = None

    def __bool__(self) -> bool:
        return self != Narrowing()


class BlockLookup:
    """Finds and reads the search blocks that pass a view's filter and a search's own."""

    def __init__(self, connection: apsw.Connection, filter_: Filter, narrowing: Narrowing) -> None:
        self.db, self._filter, self._narrowing = connection, filter_, narrowing
        self._sizes: dict[str, int] = dict(connection.execute("SELECT shelf, blocks FROM shelf_sizes WHERE blocks"))
        in_view = {Shelf.PUBLIC: True, Shelf.PRIVATE: filter_.private, Shelf.PAST: filter_.known_at != LATEST}
        self._shelves = [shelf for shelf in Shelf if in_view[shelf] and shelf in self._sizes]
        self._standing = [shelf for shelf in self._shelves if shelf != Shelf.PAST]
        self._values: dict[str, Any] = {"known_at": filter_.known_at, "scope": filter_.scope}
        self._values |= {"session": narrowing.session, "as_of": narrowing.as_of}
        conditions = ["b.known_from <= :known_at AND b.known_to > :known_at"]
        is_hidden = "b.masked" if filter_.private else "b.private OR (SELECT private FROM notes WHERE id = b.note)"
        conditions.append(f"NOT ({is_hidden})")
        if filter_.scope is not None:
            conditions.append("b.scope = :scope")
        if narrowing.session is not None:
            conditions.append("b.session = :session AND b.session != ''")
        if narrowing.as_of is not None:
            # A later line may tell of that time.
            tells = "SELECT 1 FROM claims c WHERE c.note = b.note AND c.first_line BETWEEN b.first_line AND b.last_line"
            conditions.append(f"(b.starts IS NULL OR b.starts <= :as_of OR EXISTS ({tells}))")
        if narrowing.period:
            conditions.append("b.ends > :since AND b.starts <= :until")
            self._values |= {"since": narrowing.period[0], "until": narrowing.period[1]}
        for n, (name, value) in enumerate(narrowing.facets):
            conditions.append(
                f"""b.note IN (SELECT note FROM facets WHERE name = :name{n} AND value = :value{n}
                    AND known_from <= :known_at AND known_to > :known_at)"""
            )
            self._values |= {f"name{n}": name, f"value{n}": value}
        self._passes = " AND ".join(conditions)
        self.is_narrowed = bool(narrowing) or filter_.scope is not None or filter_.known_at != LATEST

    def size(self) -> int:
        return sum(self._sizes[shelf] for shelf in self._standing) if self._filter.scope is None else _IN_A_SCOPE

    def blocks_with(self, term: str) -> int:
        count, scope = 0, self._filter.scope
        for shelf in self._standing:
            limit = f"LIMIT {_MOST_COUNTED}" if self._sizes[shelf] > _MOST_COUNTED else ""  # it slows the count
            join = "" if scope is None else f"CROSS JOIN blocks b ON b.row = {shelf}.rowid AND b.scope = :scope"
            sql = f"SELECT count(*) FROM (SELECT 1 FROM {shelf} {join} WHERE {shelf} MATCH :term {limit})"
            count += self.db.execute(sql, {"term": _any([term]), "scope": scope}).get
        return count

    def matching(self, counts: Mapping[str, int], limit: int) -> tuple[set[int], bool]:
        """The rows that match best, and whether there may be more.

        Scoring costs time for each block with a term, so common terms only choose among the blocks with rare ones,
        unless those are too few.
        """
        rare: list[str] = []
        common: list[str] = []
        ranked = 0
        for term in sorted(counts, key=counts.__getitem__):
            is_affordable = not ranked or ranked + counts[term] <= _MOST_RANKED
            (rare if is_affordable else common).append(term)
            ranked += counts[term]
        found, cut = self._search(_any(rare), limit, by_rank=True)
        if counts[rare[-1]] > _MOST_SCORED:  # or an old page about it, or an old full match, would be missed
            found |= self._search(f"context: ({_any(rare)}) AND own: ({_any(rare)})", limit, by_rank=True)[0]
            if len(common) > 1:
                found |= self._search(_every(counts), limit, by_rank=True)[0]
        if common and cut:
            found |= self._search(f"({_any(rare)}) AND ({_any(common)})", limit, by_rank=True)[0]
        elif common:
            for expression in dict.fromkeys((_every(common), _any(common))):
                newest, cut = self._search(expression, limit, by_rank=False)
                found |= newest
        return found, cut

    def get(self, rows: Iterable[int]) -> list[StoredBlock]:
        return self._blocks(_OF_ROWS, list=json_list(rows))

    def at_places(self, places: Collection[tuple[int, int]]) -> list[StoredBlock]:
        """The blocks at these pairs of a note and a place in it."""
        source = "json_each(:list) j CROSS JOIN blocks b ON b.note = j.value ->> 0 AND b.place = j.value ->> 1"
        return self._blocks(source, list=json_list(places))

    def beside(self, block: StoredBlock, step: int, limit: int) -> Iterator[StoredBlock]:
        """The blocks after one, or with a `step` of -1 before it, the nearest first. They are read as they are used."""
        side = "b.place > :place ORDER BY b.place" if step > 0 else "b.place < :place ORDER BY b.place DESC"
        sql = f"SELECT {_COLUMNS} FROM blocks b WHERE {self._passes} AND b.note = :note AND {side}"
        found = self.db.execute(sql, self._values | {"note": block.note, "place": block.place})
        return map(StoredBlock._make, islice(found, limit))

    def at_lines(self, places: Collection[tuple[int, int]]) -> list[StoredBlock]:
        """The blocks that hold these pairs of a note and a line."""
        holds = "b.note = j.value ->> 0 AND j.value ->> 1 BETWEEN b.first_line AND b.last_line"
        return self._blocks(f"json_each(:list) j CROSS JOIN blocks b ON {holds}", list=json_list(places))

    def newest_with(
        self, every: Iterable[str], some: Collection[str], period: tuple[Instant, Instant], limit: int
    ) -> list[StoredBlock]:
        """Those with all of some terms and one of others, dated after the period's start and by its end."""
        expression = f"{_every(every)} AND ({_any(some)})" if some else _every(every)
        values = {"expression": expression, "after": period[0], "by": period[1], "limit": limit}
        found = []
        for shelf in self._shelves:
            latest = f"""SELECT b.row, b.starts FROM {shelf} CROSS JOIN blocks b ON b.row = {shelf}.rowid
                WHERE {shelf} MATCH :expression AND {self._passes}
                ORDER BY {shelf}.rowid DESC LIMIT {_MOST_RANKED}"""
            in_period = "starts > :after AND starts <= :by"
            sql = f"SELECT row FROM ({latest}) WHERE {in_period} ORDER BY starts DESC LIMIT :limit"
            found += [row for (row,) in self.db.execute(sql, self._values | values)]
        return self.get(found)

    def with_phrases(self, phrases: Iterable[list[str]], limit: int) -> tuple[set[int], bool]:
        """The latest rows whose own text has the terms of one phrase in a row, and whether there may be more."""
        expression = _any(" ".join(terms) for terms in phrases if terms)
        return self._search(f"own: ({expression})", limit, by_rank=False) if expression else (set(), False)

    def with_text(self, text: str) -> list[StoredBlock]:
        rows, _ = self.with_phrases([terms_of(text)[:_LONGEST_PHRASE]], _MOST_SCORED)
        return self._blocks(_OF_ROWS, "AND b.text = :text", list=json_list(rows), text=text)

    def has(self, term: str) -> bool:
        """Whether a block that passes has a term."""
        sql = "SELECT 1 FROM {0} CROSS JOIN blocks b ON b.row = {0}.rowid WHERE {0} MATCH :term AND {1} LIMIT 1"
        values = self._values | {"term": _any([term])}
        return any(self.db.execute(sql.format(shelf, self._passes), values).get for shelf in self._shelves)

    def within(self, start: Instant, end: Instant) -> "BlockLookup":
        """The same lookup, kept to the blocks that are dated in a period."""
        first, last = self._narrowing.period or (start, end)
        return BlockLookup(self.db, self._filter, replace(self._narrowing, period=(max(start, first), min(end, last))))

    def headings_in(self, note: int) -> list[StoredBlock]:
        return self._blocks("blocks b", "AND b.note = :note AND b.kind = 'heading'", note=note)

    def of_the_period(self, limit: int) -> set[int]:
        """The latest rows whose dates lie wholly in the search's period, whatever their words."""
        sql = f"""SELECT b.row FROM blocks b INDEXED BY blocks_by_date WHERE {self._passes} AND b.ends <= :until + 1
            AND b.kind != 'field'
            ORDER BY b.ends DESC, b.row LIMIT :limit"""
        return {row for (row,) in self.db.execute(sql, self._values | {"limit": limit})}

    def in_note(self, note: int) -> list[StoredBlock]:
        return self._blocks("blocks b", "AND b.note = :note ORDER BY b.place", note=note)

    def notes_newest_first(self) -> Iterator[int]:
        sql = f"""SELECT b.note FROM blocks b JOIN notes n ON n.id = b.note WHERE {self._passes}
            GROUP BY b.note ORDER BY max(b.starts) DESC, n.path"""
        return iter([note for (note,) in self.db.execute(sql, self._values)])

    def passing(self, rows: Iterable[int]) -> list[int]:
        """Those of the rows that pass the filters, in the order given."""
        sql = f"SELECT b.row FROM json_each(:list) j CROSS JOIN blocks b ON b.row = j.value WHERE {self._passes}"
        return [row for (row,) in self.db.execute(sql, self._values | {"list": json_list(rows)})]

    def has_rows_after(self, row: int, more_than: int) -> bool:
        sql = f"SELECT 1 FROM blocks b WHERE b.row > :row AND {self._passes} LIMIT 1 OFFSET :more_than"
        return bool(self.db.execute(sql, self._values | {"row": row, "more_than": more_than}).get)

    def _search(self, expression: str, limit: int, by_rank: bool) -> tuple[set[int], bool]:
        found, cut = set[int](), False
        for shelf in self._shelves:
            # A standing shelf holds little that an unfiltered view may not see, and `get` leaves that out.
            join = f"CROSS JOIN blocks b ON b.row = {shelf}.rowid AND {self._passes}" if self.is_narrowed else ""
            score = f"bm25({shelf}, 1, 0.4)" if by_rank else "0"
            latest = f"""SELECT {shelf}.rowid AS row, {score} AS score FROM {shelf} {join}
                WHERE {shelf} MATCH :expression ORDER BY {shelf}.rowid DESC LIMIT :scored"""
            scored = max(limit, _MOST_SCORED) if by_rank else limit
            values = {"expression": expression, "limit": limit, "scored": scored}
            sql = f"SELECT row FROM ({latest}) ORDER BY score, row DESC LIMIT :limit"
            best: list[Any] = self.db.execute(sql, self._values | values).fetchall()
            found.update(row for (row,) in best)
            cut |= len(best) == limit
        return found, cut

    def _blocks(self, source: str, more: str = "", **values: Any) -> list[StoredBlock]:
        sql = f"SELECT {_COLUMNS} FROM {source} WHERE {self._passes} {more}"
        return list(map(StoredBlock._make, self.db.execute(sql, self._values | values)))


def _any(terms: Iterable[str]) -> str:
    """No term holds a quotation mark."""
    return " OR ".join(f'"{term}"' for term in terms)


def _every(terms: Iterable[str]) -> str:
    return " AND ".join(f'"{term}"' for term in terms)
