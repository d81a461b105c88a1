"""Reads all of a view at once, which only the jobs need to do."""

from collections.abc import Iterator

from erstwhile_graph.model import Excerpt, TrackedClaim
from erstwhile_graph.store.claims import VISIBLE, PlacedExcerpt, VisibleClaims
from erstwhile_graph.store.codec import decode


class Survey(VisibleClaims):
    def standing(self) -> Iterator[tuple[int, TrackedClaim]]:
        """The rows and claims whose lines are still in their notes. One by one, since there may be a million."""
        sql = f"""SELECT c.row, c.payload FROM claims c JOIN notes n ON n.id = c.note
            WHERE {VISIBLE} ORDER BY n.path, c.first_line, c.row"""
        for row, payload in self.db.execute(sql, self._filter):
            if not (tracked := decode(payload, TrackedClaim)).withdrawn_at:
                yield row, tracked

    def excerpts(self, note: int | None = None) -> Iterator[PlacedExcerpt]:
        sql = f"""SELECT c.payload, c.note, c.first_line, c.last_line, c.known_from, c.known_to
            FROM excerpts c JOIN notes n ON n.id = c.note
            WHERE {"" if note is None else "c.note = :note AND"} {VISIBLE} ORDER BY n.path, c.first_line"""
        for payload, holder, first, last, *known in self._run(sql, note=note):
            yield PlacedExcerpt(decode(payload, Excerpt), holder, (first, last), *known)
