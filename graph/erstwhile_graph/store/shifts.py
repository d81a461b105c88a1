"""How each edit moved a note's lines.

A claim keeps only where it stood last, and an earlier view undoes the shifts since. A line added at the top of a long
log then costs one row, and not one for each line below it.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import apsw

from erstwhile_graph.store.database import rows
from erstwhile_graph.times import Instant

Table: TypeAlias = Literal["claims", "excerpts"]


class Shift(NamedTuple):
    """A stretch of lines that one edit moved, and by how much."""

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
