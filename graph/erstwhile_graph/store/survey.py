"""Reads all of a view, which only the jobs need to do. One by one, since there may be a million claims."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from erstwhile_graph.model import Excerpt, Naming, Stance, TrackedClaim
from erstwhile_graph.store.claims import CLAIMS, VISIBLE, PlacedExcerpt, VisibleClaims
from erstwhile_graph.store.codec import decode

_EXCERPT = "c.payload, c.note, c.first_line, c.last_line, c.known_from, c.known_to"


class ClaimNotes:
    """The note of each claim whose line is still in it, at four bytes a claim."""

    def __init__(self, survey: "Survey", stances: Collection[Stance] = frozenset(Stance)) -> None:
        self._notes = array("I", [0]) * (survey.db.execute("SELECT coalesce(max(row), 0) FROM claims").get + 1)
        for row, tracked in survey.standing():
            if tracked.claim.stance in stances:
                self._notes[row] = tracked.note

    def of(self, rows: Iterable[int]) -> set[int]:
        """The notes in which these claims still stand."""
        return {note for row in rows if (note := self._notes[row])}


class Survey(VisibleClaims):
    """Goes through all the claims and excerpts of a view."""

    def standing(self) -> Iterator[tuple[int, TrackedClaim]]:
        """The rows and claims whose lines are still in their notes."""
        return self._standing(VISIBLE)

    def standing_pages(self) -> Iterator[TrackedClaim]:
        condition = f"c.predicate = '{Naming.PAGE.value}' AND {VISIBLE} ORDER BY n.path, c.first_line, c.row"
        return (tracked for _, tracked in self._standing(condition))

    def excerpts(self, note: int | None = None) -> Iterator[tuple[int, PlacedExcerpt]]:
        """The excerpts of one note or of all, each with its row."""
        sql = f"""SELECT c.row, {_EXCERPT} FROM excerpts c JOIN notes n ON n.id = c.note
            WHERE {"" if note is None else "c.note = :note AND"} {VISIBLE} ORDER BY n.path, c.first_line"""
        for row, *columns in self.db.execute(sql, self._filter | {"note": note}):
            yield row, _placed(*columns)

    def excerpt(self, row: int) -> PlacedExcerpt:
        """The excerpt in a row that `excerpts` gave."""
        return _placed(*self.db.execute(f"SELECT {_EXCERPT} FROM excerpts c WHERE c.row = ?", (row,)).get)

    def _standing(self, condition: str) -> Iterator[tuple[int, TrackedClaim]]:
        for row, payload in self.db.execute(f"SELECT c.row, c.payload {CLAIMS} {condition}", self._filter):
            if not (tracked := decode(payload, TrackedClaim)).withdrawn_at:
                yield row, tracked


def _placed(payload: bytes, note: int, first: int, last: int, *known: Any) -> PlacedExcerpt:
    return PlacedExcerpt(decode(payload, Excerpt), note, (first, last), *known)
