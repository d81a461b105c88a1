"""Keeps a vector for each block that was embedded. It belongs to the block's note, and goes when that is forgotten."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import apsw

from erstwhile_graph.store.codec import json_list
from erstwhile_graph.store.database import rows
from erstwhile_graph.times import MAX_INSTANT

_ITS_VECTOR = "vectors v ON v.note = b.note AND v.digest = b.digest"


class Reach(NamedTuple):
    """How far embedding has come. Within one epoch, a row's vector never changes."""

    epoch: int
    through: int


class Unembedded(NamedTuple):
    """A block that has no vector yet."""

    row: int
    digest: bytes
    context: str
    text: str


class Vectors:
    """Reads and writes one embedding model's vectors."""

    def __init__(self, connection: apsw.Connection, model: str) -> None:
        self.db, self._model = connection, model

    def reach(self) -> Reach | None:
        """How far embedding has come, or None if there are no vectors or they are another model's."""
        found = rows(self.db, "SELECT epoch, through FROM vector_progress WHERE model = ?", self._model)
        return Reach(*found[0]) if found else None

    def begin(self) -> None:
        if not self.reach():
            self.db.execute("DELETE FROM vectors; DELETE FROM vector_progress")
            self.db.execute("INSERT INTO vector_progress VALUES (?, random(), 0)", (self._model,))

    def last_row(self) -> int:
        return self.db.execute("SELECT max(row) FROM blocks").get or 0

    def unembedded(self, after: int, limit: int) -> list[Unembedded]:
        """The current blocks that have no vector. A block that has gone keeps its vector, and gets no new one."""
        sql = f"""SELECT b.row, b.digest, b.context, b.text FROM blocks b LEFT JOIN {_ITS_VECTOR}
            WHERE b.row > ? AND b.known_to = {MAX_INSTANT} AND v.note IS NULL ORDER BY b.row LIMIT ?"""
        return [Unembedded(*row) for row in rows(self.db, sql, after, limit)]

    def add(self, made: Iterable[tuple[Unembedded, bytes]], reach: Reach) -> None:
        """Stores vectors, but only of blocks that are still there: one may have been purged or hidden meanwhile."""
        sql = "INSERT OR IGNORE INTO vectors SELECT note, digest, ? FROM blocks WHERE row = ? AND digest = ?"
        if (now := self.reach()) and now.epoch == reach.epoch:
            self.db.executemany(sql, [(vector, block.row, block.digest) for block, vector in made])
            self.db.execute("UPDATE vector_progress SET through = ?", (reach.through,))

    def add_ahead(self, made: Iterable[tuple[Unembedded, bytes]]) -> None:
        """Stores vectors out of turn. The reach stays, and embedding will pass over these blocks."""
        self.begin()
        if reach := self.reach():
            self.add(made, reach)

    def of_rows(self, blocks: Iterable[int]) -> dict[int, bytes]:
        """The vectors of those of these blocks that have one."""
        sql = f"SELECT b.row, v.vector FROM json_each(?) j CROSS JOIN blocks b ON b.row = j.value JOIN {_ITS_VECTOR}"
        return dict(rows(self.db, sql, json_list(blocks))) if self.reach() else {}

    def between(self, after: int, through: int) -> Iterator[tuple[int, bytes]]:
        sql = f"SELECT b.row, v.vector FROM blocks b CROSS JOIN {_ITS_VECTOR} WHERE b.row > ? AND b.row <= ?"
        return self.db.execute(f"{sql} ORDER BY b.row", (after, through))
