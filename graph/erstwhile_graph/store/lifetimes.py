"""Keeps what was derived from each note: its claims and excerpts, each with its lifetime."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import apsw

from erstwhile_graph.model import Claim, ClaimLifetime, Excerpt, ExcerptLifetime, Lifetime, Naming, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.rivals import fills_a_slot
from erstwhile_graph.store.codec import decode, encode
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import MAX_INSTANT, Instant, When, start_of

Table: TypeAlias = Literal["claims", "excerpts"]
_LIFETIME = "row, known_from, known_to, scope, private, first_line, last_line, payload"


class Shift(NamedTuple):
    """A stretch of lines that one edit moved, and by how much.

    A claim keeps only where it stood last, and an earlier view undoes the shifts since. So a line added at the top of a
    long log costs one row, and not one for each line below it.
    """

    table: Table
    at: Instant
    first: int  # the stretch of lines that moved, as numbered after the edit
    last: int
    by: int


def shifts_between(table: Table, at: Instant, moves: Iterable[tuple[int, int]]) -> list[Shift]:
    """The shifts that one edit made. `moves` has the first line after and before the edit, for all that outlived it."""
    runs = ((by, list(run)) for by, run in groupby(sorted(moves), key=lambda move: move[0] - move[1]))
    return [Shift(table, at, run[0][0], run[-1][0], by) for by, run in runs if by]


def lines_at(
    connection: apsw.Connection, table: Table, note: int, lines: tuple[int, int], known_at: Instant, known_to: Instant
) -> tuple[int, int]:
    """Where some lines stood at an earlier transaction time."""
    sql = """SELECT at, first_line, last_line, distance FROM shifts
        WHERE note = ? AND kind = ? AND at > ? AND at < ? ORDER BY at DESC"""
    line = lines[0]
    for _, edit in groupby(rows(connection, sql, note, table, known_at, known_to), key=lambda shift: shift[0]):
        line -= next((by for _, first, last, by in edit if first <= line <= last), 0)
    return line, line + lines[1] - lines[0]


class Impact(StrEnum):
    """How far the effect of a changed claim can spread from a name."""

    SUBJECT = "subject"
    NAME = "name"
    SLOT = "slot"  # an office or a group, and so all who fill it
    REPLACEMENT = "replacement"
    EVERYTHING = "everything"


@dataclass(slots=True)
class NoteLifetimes:
    """The claims and excerpts of one note, while the indexer works on them."""

    note: int
    masked: bool = False  # these are what agents get of a note with a secret
    claims: list[ClaimLifetime] = field(default_factory=list)
    excerpts: list[ExcerptLifetime] = field(default_factory=list)
    shifts: list[Shift] = field(default_factory=list)  # not yet stored
    stored: dict[tuple[str, int], tuple[Instant, tuple[int, int]]] = field(default_factory=dict)  # as it was loaded


class Lifetimes:
    """Loads and saves each note's lifetimes, and marks the names that must be resolved again."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def has_masked(self, note: int) -> bool:
        selects = (f"SELECT 1 FROM {table} WHERE note = ?1 AND masked" for table in ("claims", "excerpts"))
        return bool(rows(self.db, f"{' UNION ALL '.join(selects)} LIMIT 1", note))

    def load(self, note: int, masked: bool = False) -> NoteLifetimes:
        found = NoteLifetimes(note, masked)
        for table, condition in (("claims", ""), ("excerpts", f"AND known_to = {MAX_INSTANT}")):
            sql = f"SELECT {_LIFETIME} FROM {table} WHERE note = ? AND masked = ? {condition} ORDER BY row"
            for row, known_from, known_to, scope, private, first, last, payload in rows(self.db, sql, note, masked):
                shared = {
                    "row": row,
                    "known_from": known_from,
                    "known_to": known_to,
                    "scope": scope,
                    "private": bool(private),
                    "lines": (first, last),
                }
                if table == "claims":
                    found.claims.append(ClaimLifetime(tracked=decode(payload, TrackedClaim), **shared))
                else:
                    found.excerpts.append(ExcerptLifetime(excerpt=decode(payload, Excerpt), **shared))
                found.stored[table, row] = known_to, (first, last)
        return found

    def save(self, lifetimes: NoteLifetimes) -> None:
        changed: list[Claim] = []
        for life in lifetimes.claims:
            claim = life.tracked.claim
            if not life.row:
                keys = map(name_key, (claim.subject, claim.object, claim.qualifier, claim.page))
                details = encode(life.tracked), _instant(claim.reference_time), life.tracked.id, claim.predicate, *keys
                self._insert("claims", lifetimes, life, details)
            if not life.row or self._update("claims", life, lifetimes):
                changed.append(claim)
        for excerpt in lifetimes.excerpts:
            if excerpt.row:
                self._update("excerpts", excerpt, lifetimes)
            else:
                stored = encode(excerpt.excerpt), _instant(excerpt.excerpt.reference_time)
                self._insert("excerpts", lifetimes, excerpt, stored)
                sql = "INSERT INTO excerpt_words (rowid, words) VALUES (?, ?)"
                self.db.execute(sql, (self.db.last_insert_rowid(), excerpt.excerpt.words))
        shifts = [(lifetimes.note, *shift) for shift in lifetimes.shifts]
        self.db.executemany("INSERT INTO shifts VALUES (?, ?, ?, ?, ?, ?)", shifts)
        self._touch(changed)

    def forget(self, note: int) -> None:
        """Drops all that was derived from a note, so that it is derived again from its first revision."""
        self.touch_note(note)
        # One by one, since a delete with a subquery makes the word index write out its buffer, even if it finds none.
        excerpts = rows(self.db, "SELECT row FROM excerpts WHERE note = ?", note)
        self.db.executemany("DELETE FROM excerpt_words WHERE rowid = ?", excerpts)
        for table in ("claims", "excerpts", "shifts", "progress", "problems", "llm_tallies"):
            self.db.execute(f"DELETE FROM {table} WHERE note = ?", (note,))

    def touch_note(self, note: int) -> None:
        """Marks every name that the note ever had a claim about, to be resolved again."""
        payloads = column(self.db, "SELECT payload FROM claims WHERE note = ?", note)
        self._touch(decode(payload, TrackedClaim).claim for payload in payloads)

    def forget_all(self) -> None:
        self.db.execute("INSERT INTO excerpt_words (excerpt_words) VALUES ('delete-all')")
        for table in ("claims", "excerpts", "shifts", "progress", "problems WHERE note IS NOT NULL", "resolutions"):
            self.db.execute(f"DELETE FROM {table}")
        self.db.execute("DELETE FROM disputes")
        self.touch_everything()

    def touch_everything(self) -> None:
        self.db.execute("INSERT OR IGNORE INTO touched VALUES ('', ?)", (Impact.EVERYTHING.value,))

    def is_all_touched(self) -> bool:
        return bool(rows(self.db, "SELECT 1 FROM touched WHERE key = '' AND reach = ?", Impact.EVERYTHING.value))

    def _insert(
        self, table: str, of: NoteLifetimes, life: Lifetime, details: tuple[bytes | str | int | None, ...]
    ) -> None:
        values = of.note, life.known_from, life.known_to, life.scope, life.private, *life.lines, *details, of.masked
        self.db.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", values)

    def _update(self, table: str, life: Lifetime, lifetimes: NoteLifetimes) -> bool:
        """Returns whether the lifetime ended."""
        known_to, lines = lifetimes.stored[table, life.row]
        if (known_to, lines) != (life.known_to, life.lines):
            sql = f"UPDATE {table} SET known_to = ?, first_line = ?, last_line = ? WHERE row = ?"
            self.db.execute(sql, (life.known_to, *life.lines, life.row))
        return known_to != life.known_to

    def _touch(self, claims: Iterable[Claim]) -> None:
        if self.is_all_touched():
            return
        touched: set[tuple[str, str]] = set()
        for claim in claims:
            impact = _impact_of(claim)
            touched.add((name_key(claim.subject), impact.value))
            if (impact != Impact.SUBJECT and claim.predicate != Naming.PAGE) or claim.predicate in SYMMETRIC:
                touched.add((name_key(claim.object), impact.value))
            if fills_a_slot(claim):
                touched.add((name_key(claim.object), Impact.SLOT.value))
        self.db.executemany("INSERT OR IGNORE INTO touched VALUES (?, ?)", touched)


def _impact_of(claim: Claim) -> Impact:
    if claim.is_naming:
        return Impact.NAME
    return Impact.REPLACEMENT if claim.predicate == "replaced_by" else Impact.SUBJECT


def _instant(when: When | None) -> Instant | None:
    return start_of(when) if when else None
