"""Keeps the search index: each note's blocks with their lifetimes, and the terms in them.

Terms lie on three shelves. So a search of the present pays nothing for the past, and how rare a term is in public
notes owes nothing to private ones.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from enum import StrEnum
from hashlib import blake2b

import apsw

from erstwhile_graph.search.blocks import NoteBlocks, TextBlock
from erstwhile_graph.search.terms import stem, terms_of, written_words
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import MAX_INSTANT, Instant, end_of, start_of


class Shelf(StrEnum):
    """The three FTS5 tables of terms: of public, of private and of past blocks."""

    PUBLIC = "public_terms"
    PRIVATE = "private_terms"
    PAST = "past_terms"


_PLAIN_TABLES = ("blocks", "facets", "shelf_sizes", "block_progress")
SEARCH_TABLES = (*_PLAIN_TABLES, *(shelf.value for shelf in Shelf))
_IDENTITY = "text, context, kind, date, session, scope, private, masked"

_Current = dict[Hashable, list[tuple[int, ...]]]  # by identity: each block's row, place and lines


class BlockIndex:
    """Writes the search index, one revision of a note at a time."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def notes_behind(self) -> dict[int, int]:
        """Each note with revisions still to take in, and the last that was."""
        sql = """SELECT n.id, coalesce(p.revision, 0) FROM notes n LEFT JOIN block_progress p ON p.note = n.id
            WHERE p.revision IS NOT n.latest ORDER BY n.id"""
        return dict(rows(self.db, sql))

    def notes_without_past(self) -> list[int]:
        return column(self.db, "SELECT note FROM block_progress WHERE lacks_past")

    def notes_mentioning(self, name: str) -> set[int]:
        """The notes that have or had a block with all the words of a name, in its text or its title and headings."""
        if not (every := " ".join(f'"{stem(word)}"' for word in written_words(name))):
            return set()
        sql = "SELECT DISTINCT note FROM {0} CROSS JOIN blocks b ON b.row = {0}.rowid WHERE {0} MATCH ?"
        return {note for shelf in Shelf for note in column(self.db, sql.format(shelf), every)}

    def set_progress(self, note: int, revision: int, lacks_past: bool) -> None:
        self.db.execute(
            "INSERT INTO block_progress VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = ?2",
            (note, revision, lacks_past),
        )

    def advance(self, note: int, now: NoteBlocks, at: Instant) -> None:
        """Takes in a note's next revision. A block that is still there keeps its row."""
        sql = f"""SELECT row, place, first_line, last_line, {_IDENTITY} FROM blocks
            WHERE note = ? AND known_to = {MAX_INSTANT} ORDER BY place DESC"""
        standing: _Current = {}
        for stored in rows(self.db, sql, note):
            standing.setdefault(stored[4:], []).append(stored[:4])
        if now.masked is None:
            self._place(note, now, False, standing, at)
        else:
            self._place(note, now._replace(private=True), False, standing, at)
            self._place(note, now._replace(blocks=now.masked), True, standing, at)
        self._retire([gone[0] for same in standing.values() for gone in same], at)
        self._set_facets(note, now, at)

    def forget(self, note: int, keep_vectors: bool = False) -> None:
        self._unshelve(rows(self.db, "SELECT row, private, known_to FROM blocks WHERE note = ?", note))
        for table in ("blocks", "facets", "block_progress", *(() if keep_vectors else ("vectors",))):
            self.db.execute(f"DELETE FROM {table} WHERE note = ?", (note,))

    def forget_all(self) -> None:
        """Empties the index, with no term left behind. Vectors stay: they are found again by their text's digest."""
        for shelf in Shelf:
            self.db.execute(f"INSERT INTO {shelf} ({shelf}) VALUES ('delete-all')")
        for table in _PLAIN_TABLES:
            self.db.execute(f"DELETE FROM {table}")
        self.db.execute("UPDATE vector_progress SET epoch = random(), through = 0")

    def _place(self, note: int, now: NoteBlocks, masked: bool, standing: _Current, at: Instant) -> None:
        """Takes the blocks that are still there out of `standing`, and adds the others."""
        added = 0
        for place, block in enumerate(now.blocks):
            position = place, block.first_line, block.last_line
            if not (same := standing.get((*block[:5], now.scope, now.private, masked))):
                self._add(note, block, now, masked, place, at)
                added += 1
            elif (kept := same.pop())[1:] != position:
                sql = "UPDATE blocks SET place = ?, first_line = ?, last_line = ? WHERE row = ?"
                self.db.execute(sql, (*position, kept[0]))
        self._resize(_shelf(now.private), added)

    def _add(self, note: int, block: TextBlock, of: NoteBlocks, masked: bool, place: int, at: Instant) -> None:
        period = (start_of(block.date), end_of(block.date)) if block.date else (None, None)
        digest = blake2b(f"{block.context}\0{block.text}".encode(), digest_size=8).digest()
        values = note, at, MAX_INSTANT, of.scope, of.private, place, block.first_line, block.last_line, *period
        details = block.date, block.session, block.kind, digest, block.context, block.text, masked
        self.db.execute(f"INSERT INTO blocks VALUES (NULL{', ?' * 17})", (*values, *details))
        self._shelve(_shelf(of.private), self.db.last_insert_rowid(), block.text, block.context)

    def _retire(self, gone: list[int], at: Instant) -> None:
        sql = "UPDATE blocks SET known_to = ? WHERE row = ? RETURNING row, private, text, context"
        retired = [rows(self.db, sql, at, row)[0] for row in sorted(gone)]
        self._unshelve([(row, private, MAX_INSTANT) for row, private, *_ in retired])
        for row, _, text, context in retired:
            self._shelve(Shelf.PAST, row, text, context)
        self._resize(Shelf.PAST, len(retired))

    def _shelve(self, shelf: Shelf, row: int, text: str, context: str) -> None:
        terms = " ".join(terms_of(text)), " ".join(dict.fromkeys(terms_of(context)))
        self.db.execute(f"INSERT INTO {shelf} (rowid, own, context) VALUES (?, ?, ?)", (row, *terms))

    def _unshelve(self, blocks: Iterable[tuple[int, int, Instant]]) -> None:
        taken: Counter[Shelf] = Counter()
        for row, private, known_to in blocks:
            shelf = _shelf(bool(private)) if known_to == MAX_INSTANT else Shelf.PAST
            self.db.execute(f"DELETE FROM {shelf} WHERE rowid = ?", (row,))
            taken[shelf] += 1
        for shelf, count in taken.items():
            self._resize(shelf, -count)

    def _resize(self, shelf: Shelf, by: int) -> None:
        if by:
            sql = "INSERT INTO shelf_sizes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET blocks = blocks + ?2"
            self.db.execute(sql, (shelf.value, by))

    def _set_facets(self, note: int, now: NoteBlocks, at: Instant) -> None:
        standing = f"note = ? AND known_to = {MAX_INSTANT}"
        before = set(rows(self.db, f"SELECT name, value FROM facets WHERE {standing}", note))
        sql = f"UPDATE facets SET known_to = ? WHERE {standing} AND name = ? AND value = ?"
        self.db.executemany(sql, [(at, note, *facet) for facet in before - now.facets])
        sql = f"INSERT INTO facets VALUES (?, ?, ?, ?, {MAX_INSTANT})"
        self.db.executemany(sql, [(note, *facet, at) for facet in sorted(now.facets - before)])


def _shelf(private: bool) -> Shelf:
    return Shelf.PRIVATE if private else Shelf.PUBLIC
