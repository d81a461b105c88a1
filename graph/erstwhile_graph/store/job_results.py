"""When each job last ran, and what it found with and without private notes."""

from typing import NamedTuple

import apsw

from erstwhile_graph.ids import content_id
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import Instant


class Run(NamedTuple):
    at: Instant
    seconds: float
    failed: bool


class Basis(NamedTuple):
    """The state of the log that a result rests on."""

    newest_note: int
    newest_revision: int
    hidden: str  # a digest of what was private


class Result(NamedTuple):
    basis: Basis
    summary: str
    findings: bytes | None = None


def failure(cause: str) -> dict[bool, Result]:
    """By whether private notes are in view, since a cause may name one."""
    return {True: groundless(cause), False: groundless("`erstwhile jobs` says why.")}


def groundless(summary: str) -> Result:
    """It rests on no note, so it always shows."""
    return Result(Basis(0, 0, content_id([], [])), summary)


class JobResults:
    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def runs(self) -> dict[str, Run]:
        found = rows(self.db, "SELECT job, at, seconds, failed FROM job_runs")
        return {job: Run(at, seconds, bool(failed)) for job, at, seconds, failed in found}

    def put_run(self, job: str, run: Run) -> None:
        self.db.execute("INSERT OR REPLACE INTO job_runs VALUES (?, ?, ?, ?)", (job, *run))

    def get(self, job: str, private: bool) -> Result | None:
        """None once anything that the job saw has become private, since even a count could give it away."""
        sql = "SELECT newest_note, newest_revision, hidden, summary, findings FROM job_results"
        for *basis, summary, findings in rows(self.db, f"{sql} WHERE job = ? AND private = ?", job, private):
            if not self.hides_more(Basis(*basis), private):
                return Result(Basis(*basis), summary, findings)
        return None

    def put(self, job: str, private: bool, result: Result) -> None:
        values = job, private, *result.basis, result.summary, result.findings
        self.db.execute("INSERT OR REPLACE INTO job_results VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def put_failure(self, job: str, run: Run, cause: str) -> None:
        self.put_run(job, run)
        for private, result in failure(cause).items():
            self.put(job, private, result)

    def notes_changed_since(self, revision: int, private: bool) -> list[int]:
        return column(self.db, "SELECT id FROM notes WHERE latest > ? AND (? OR NOT private)", revision, private)

    def forget_all(self) -> None:
        self.db.execute("DELETE FROM job_results")

    def basis(self, private: bool) -> Basis:
        sql = "SELECT coalesce(max(id), 0), coalesce(max(latest), 0) FROM notes WHERE ? OR NOT private"
        note, revision = rows(self.db, sql, private)[0]
        return Basis(note, revision, self._hidden(note, private))

    def hides_more(self, basis: Basis, private: bool) -> bool:
        """Text that is back in the open counts too, which costs only a run."""
        return self._hidden(basis.newest_note, private) != basis.hidden

    def _hidden(self, newest_note: int, private: bool) -> str:
        """A note that is private from its start changes nothing here for those who cannot see it."""
        notes = [] if private else column(self.db, "SELECT id FROM notes WHERE private AND id <= ?", newest_note)
        sql = """SELECT note, line, shown FROM veils JOIN notes n ON n.id = note
            WHERE note <= ? AND (? OR NOT n.private) ORDER BY note, line"""
        return content_id(notes, rows(self.db, sql, newest_note, private))
