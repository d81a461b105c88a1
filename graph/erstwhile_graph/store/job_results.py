"""When each job last ran, and what it found with and without private notes."""

from typing import NamedTuple

import apsw

from erstwhile_graph.ids import content_id
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import Instant


class Run(NamedTuple):
    """When a job last ran, for how long, and whether it failed."""

    at: Instant
    seconds: float
    failed: bool


class Basis(NamedTuple):
    """The state of the log that a result rests on."""

    newest_note: int
    newest_revision: int
    hidden: str  # a digest of what was private


class Result(NamedTuple):
    """What a job found in one view, and the state of the log that it saw."""

    basis: Basis
    summary: str
    findings: bytes | None = None


def failure(cause: str) -> dict[bool, Result]:
    """The results of a failed job, with and without private notes in view. Only the first gives the cause."""
    return {True: groundless(cause), False: groundless("`erstwhile jobs` says why.")}


def groundless(summary: str) -> Result:
    """A result that rests on no note, and so is always shown."""
    return Result(Basis(0, 0, content_id([], [])), summary)


class JobResults:
    """Reads and writes the jobs' last runs and results."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def runs(self) -> dict[str, Run]:
        found = rows(self.db, "SELECT job, at, seconds, failed FROM job_runs")
        return {job: Run(at, seconds, bool(failed)) for job, at, seconds, failed in found}

    def put_run(self, job: str, run: Run) -> None:
        self.db.execute("INSERT OR REPLACE INTO job_runs VALUES (?, ?, ?, ?)", (job, *run))

    def get(self, job: str, private: bool) -> Result | None:
        """A job's last result. None once anything that it saw has become private: even a count could give it away."""
        sql = "SELECT newest_note, newest_revision, hidden, summary, findings FROM job_results"
        for *stored, summary, findings in rows(self.db, f"{sql} WHERE job = ? AND private = ?", job, private):
            basis = Basis(*stored)
            if self._hidden(basis.newest_note, private) == basis.hidden:  # text that is public again costs a run too
                return Result(basis, summary, findings)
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

    def _hidden(self, newest_note: int, private: bool) -> str:
        """A note that is private from its start changes nothing here for those who cannot see it."""
        notes = [] if private else column(self.db, "SELECT id FROM notes WHERE private AND id <= ?", newest_note)
        sql = """SELECT note, line, shown FROM veils JOIN notes n ON n.id = note
            WHERE note <= ? AND (? OR NOT n.private) ORDER BY note, line"""
        return content_id(notes, rows(self.db, sql, newest_note, private))
