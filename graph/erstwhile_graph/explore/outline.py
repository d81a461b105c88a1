"""Finds names, dates and the facts around a name by the store's indexes, without resolving the whole vault."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Naming
from erstwhile_graph.names import name_key, spellings_of_state, value_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.queries.entities import Subject
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import ALLOWED, CLAIMS, IN_LIST, IS_AN_EDIT, IS_NAMING, VISIBLE, VisibleClaims
from erstwhile_graph.store.codec import json_list
from erstwhile_graph.store.job_results import JobResults
from erstwhile_graph.times import Instant


class Outline(VisibleClaims):
    """The explorer's own queries on the claims of a view."""

    def __init__(self, view: View) -> None:
        super().__init__(view.db, view.filter)

    def keys_with(self, part: str, values_of: Iterable[str], limit: int) -> list[str]:
        """The keys that contain `part`: first those that begin with it, then those with a word that does."""
        is_name = f"(c.predicate {IN_LIST} OR c.predicate IN ('{Naming.ALIAS}', '{Naming.TITLE}', '{Naming.FORMER}'))"
        is_said = f"(NOT ({IS_NAMING}) OR c.predicate IN ('{Naming.PAGE}', '{Naming.PERSON}'))"
        sql = f"""SELECT key FROM (
                SELECT c.subject AS key {CLAIMS} instr(c.subject, :part) AND {is_said} AND {VISIBLE}
                UNION SELECT c.object {CLAIMS} instr(c.object, :part) AND {is_name} AND {VISIBLE}
            ) ORDER BY instr(key, :part) > 1, instr(key, ' ' || :part) = 0, length(key), key LIMIT :limit"""
        return [key for (key,) in self._run(sql, part=part, list=json_list(values_of), limit=limit)]

    def busiest(self, limit: int) -> list[str]:
        sql = f"SELECT c.subject {CLAIMS} NOT ({IS_NAMING}) AND {VISIBLE} GROUP BY 1 ORDER BY count(*) DESC, 1"
        return [key for (key,) in self._run(f"{sql} LIMIT :limit", limit=limit)]

    def subjects_naming(self, keys: Iterable[str]) -> list[str]:
        """The subjects with these objects. Predicates take turns, so a team's lead is not lost among its members."""
        sql = f"SELECT DISTINCT c.predicate, c.subject {CLAIMS} c.object {IN_LIST} AND NOT ({IS_NAMING})"
        by_predicate = defaultdict(list)
        for predicate, subject in self._run(f"{sql} AND {VISIBLE} ORDER BY 1, 2", list=json_list(keys)):
            by_predicate[predicate].append(subject)
        return [key for key in dict.fromkeys(chain(*zip_longest(*by_predicate.values()))) if key]

    def subjects_after(self, key: str, limit: int) -> list[str]:
        sql = f"SELECT DISTINCT c.subject {CLAIMS} c.subject > :key AND NOT ({IS_NAMING}) AND {VISIBLE} ORDER BY 1"
        return [subject for (subject,) in self._run(f"{sql} LIMIT :limit", key=key, limit=limit)]

    def partners_of(self, keys: Iterable[str]) -> list[str]:
        """The other ends of symmetric claims. A marriage is a fact of both, though only one may be the subject."""
        sql = f"""SELECT DISTINCT c.object {CLAIMS} c.subject {IN_LIST}
            AND c.predicate IN (SELECT value FROM json_each(:mutual)) AND {VISIBLE}"""
        return [key for (key,) in self._run(sql, list=json_list(keys), mutual=json_list(SYMMETRIC))]

    def last_edits(self, wanted: int) -> list[tuple[Instant, str]]:
        """The latest edits up to the view's time, as `edits` gives them. Only the notes edited last are read."""
        latest = """SELECT r.note, r.recorded_at FROM revisions r JOIN notes n ON n.id = r.note
            WHERE r.recorded_at <= :known_at AND (:private OR NOT n.private) ORDER BY r.id DESC LIMIT :limit"""
        counts = f"c.note {IN_LIST} AND {IS_AN_EDIT} AND {ALLOWED}"
        sql = " UNION ".join(
            f"SELECT c.{edge}, c.subject {CLAIMS} c.{edge} BETWEEN :since AND :known_at AND {counts}"
            for edge in ("known_from", "known_to")
        )
        limit = wanted
        while revisions := self._run(latest, limit=limit):
            notes, since = json_list({note for note, _ in revisions}), min(at for _, at in revisions)
            edits = self._run(f"{sql} ORDER BY 1 DESC, 2 LIMIT :limit", list=notes, since=since, limit=wanted)
            if len(edits) == wanted or len(revisions) < limit:
                return edits
            limit *= 4
        return []

    def beginnings(self) -> tuple[Instant | None, Instant | None]:
        """The earliest transaction time and the earliest reference time of any claim."""
        ((recorded, reference_time),) = self._run(f"SELECT min(c.known_from), min(c.speaks) {CLAIMS} {ALLOWED}")
        return recorded, reference_time

    def note_at(self, path: str) -> int | None:
        """The note that had this path last, up to the view's time."""
        sql = """SELECT r.note FROM revisions r JOIN notes n ON n.id = r.note
            WHERE r.path = :path AND r.recorded_at <= :known_at AND r.digest IS NOT NULL AND (:private OR NOT n.private)
            ORDER BY r.id DESC LIMIT 1"""
        return next((note for (note,) in self._run(sql, path=path)), None)

    def stamp(self) -> str:
        """A digest that changes whenever an answer may have."""
        sql = """SELECT (SELECT max(row) FROM claims), (SELECT count(*) FROM claims), (SELECT count(*) FROM touched),
            (SELECT max(at) FROM job_runs WHERE job = 'topics')"""
        return content_id(list(JobResults(self.db).basis(bool(self._filter["private"]))), self._run(sql))


@dataclass
class Surroundings(Subject):
    """A `Subject` that reads the facts of only `most` of the subjects that name it."""

    most: int

    @cached_property
    def incoming(self) -> list[ResolvedFact]:
        values = {value_key(self.asked), *self.entities}
        facts = facts_of(self.view, self.view.entities_for(self._subjects[: self.most]))
        return [fact for fact in facts if fact.object in values and fact.predicate not in SYMMETRIC]

    @property
    def unread(self) -> int:
        return max(0, len(self._subjects) - self.most)

    @cached_property
    def _subjects(self) -> list[str]:
        keys = {name_key(self.asked), *spellings_of_state(self.asked)}
        keys.update(key for entity in self.entities for key in self.view.linker.keys_of(entity))
        return Outline(self.view).subjects_naming(keys)
