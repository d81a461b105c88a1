"""Reads all of a view at once, which only the jobs need to do."""

from collections.abc import Iterator

from erstwhile_graph.model import Excerpt
from erstwhile_graph.store.claims import VISIBLE, Placed, PlacedExcerpt, VisibleClaims
from erstwhile_graph.store.codec import decode


class Survey(VisibleClaims):
    def standing(self) -> list[Placed]:
        """The claims whose lines are still in their notes."""
        found = self._placed(f"{VISIBLE} ORDER BY n.path, c.first_line, c.row")
        return [placed for placed in found if not placed.tracked.withdrawn_at]

    def excerpts(self, note: int | None = None) -> Iterator[PlacedExcerpt]:
        sql = f"""SELECT c.payload, c.note, c.first_line, c.last_line, c.known_from, c.known_to
            FROM excerpts c JOIN notes n ON n.id = c.note
            WHERE {"" if note is None else "c.note = :note AND"} {VISIBLE} ORDER BY n.path, c.first_line"""
        for payload, holder, first, last, *known in self._run(sql, note=note):
            yield PlacedExcerpt(decode(payload, Excerpt), holder, (first, last), *known)
