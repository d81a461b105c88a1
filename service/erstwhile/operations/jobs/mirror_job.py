"""The job that syncs the mirror. It has a thread and a lock of its own, so that no other work waits for a server."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import apsw

from erstwhile.core.settings.schedules import AFTER_EACH_EDIT, MIRROR, Schedule
from erstwhile.core.wording import counted
from erstwhile.operations.jobs.rounds import cause_of
from erstwhile.operations.jobs.status import job_of, next_due
from erstwhile_graph.errors import StoreBusyError
from erstwhile_graph.records.jobs import Job
from erstwhile_graph.records.mirror import MirrorReport
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.job_results import JobResults, Run, failure, groundless
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import HOUR, Instant

_AFTER_A_FAILURE = HOUR // 120


@dataclass(kw_only=True)
class MirrorJob:
    database: Database
    schedule: Schedule
    now: Callable[[], Instant]
    private: bool

    def status(self, db: apsw.Connection | None) -> Job:
        run = JobResults(db).runs().get(MIRROR) if db else None
        result = JobResults(db).get(MIRROR, self.private) if db else None
        due = next_due(self.schedule, run, now := self.now())
        if due and run and run.failed:
            due = min(due, run.at + _AFTER_A_FAILURE)
        elif due and db and self.schedule == AFTER_EACH_EDIT and not MirrorQueue(db).is_in_step():
            due = min(due, now)
        return job_of(MIRROR, self.schedule, run, result.summary if result else None, due)

    def run(self, sync: Callable[[], MirrorReport]) -> Job:
        at, began = self.now(), time.monotonic()
        try:
            results, failed = dict.fromkeys((True, False), groundless(summary_of(sync()))), False
        except StoreBusyError:
            raise
        except Exception as error:
            results, failed = failure(cause_of(MIRROR, error)), True
        with self.database.writing() as db:
            JobResults(db).put_run(MIRROR, Run(at, round(time.monotonic() - began, 2), failed))
            for private, result in results.items():
                JobResults(db).put(MIRROR, private, result)
            return self.status(db)


def summary_of(report: MirrorReport) -> str:
    if not report.differences:
        return "The mirror was in step."
    counts = f"{report.missing:,} added, {report.different:,} replaced, {report.extra:,} removed"
    return f"Sent {counted(report.differences, 'change')}: {counts}."
