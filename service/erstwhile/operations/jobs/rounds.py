"""Runs jobs one after another, records how each went, and tells from that when each is next due.

One that fails does not stop the rest.
"""

import gc
import logging
import time
from contextlib import nullcontext, suppress

import apsw

from erstwhile.core.context import Context
from erstwhile.core.settings.schedules import ROUND, Schedule
from erstwhile.operations.index import is_indexed
from erstwhile.operations.jobs.tasks import Results, Tasks
from erstwhile_graph.errors import ErstwhileError, StoreBusyError, StoreError
from erstwhile_graph.records import Job
from erstwhile_graph.store.job_results import JobResults, Run, failure
from erstwhile_graph.times import HOUR, Instant, datetime_of

_logger = logging.getLogger("erstwhile")
_LONG_JOB = 1.0  # seconds
_AFTER_A_FAILURE = HOUR // 4
_AFTER_WITHHOLDING = HOUR // 60  # so that a private passage that is being typed does not cause a run at each save


class StoppedError(BaseException):
    """Raised by a `progress` to end a round. It is no job's failure."""


def run_round(tasks: Tasks, names: list[str]) -> list[Job]:
    """Indexes, and then runs the named jobs."""
    ctx, progress = tasks.ctx, tasks.progress or (lambda *_: None)
    began, fault = time.monotonic(), None
    try:
        tasks.catch_up()
    except StoreBusyError:
        raise  # the jobs would see half an index, and then not run again for a day
    except Exception as error:
        if not is_indexed(ctx):
            raise
        fault = error  # the others can still work on what the store has
    jobs = []
    for done, name in enumerate(names):
        progress("Running jobs", done, len(names))
        at = ctx.now()
        try:
            if fault and name == "rescan":
                raise fault
            results, failed = getattr(tasks, name)(), False
        except Exception as error:
            results, failed = failure(cause_of(name, error)), True
        if time.monotonic() - began > _LONG_JOB:
            gc.collect()  # its view holds much of the vault, in cycles that the next job or reply would have to free
        run, began = Run(at, round(time.monotonic() - began, 2), failed), time.monotonic()
        if not tasks.dry_run:
            record_run(ctx, name, run, results)
        schedule = ctx.settings.schedules[name]
        due = None if tasks.dry_run else next_due(schedule, run, at)
        jobs.append(job_of(name, schedule, run, results[ctx.access.private].summary, due))
    return jobs


def cause_of(name: str, error: Exception) -> str:
    """What is shown of a job's failure. An unforeseen error may quote a note, so it is only logged."""
    if isinstance(error, ErstwhileError):
        return str(error)
    _logger.error("The job %s failed", name, exc_info=error)
    return f"Erstwhile failed here ({type(error).__name__}). Run `erstwhile doctor`, and please report it."


def record_run(ctx: Context, name: str, run: Run, results: Results) -> None:
    """Stores how a job went. A failure is still reported if the store is too damaged to take it."""
    with suppress(StoreError) if run.failed else nullcontext(), ctx.database.writing() as db:
        JobResults(db).put_run(name, run)
        for private, result in results.items():
            JobResults(db).put(name, private, result)


def statuses(db: apsw.Connection | None, schedules: dict[str, Schedule], now: Instant, private: bool) -> list[Job]:
    """The status of each job but the mirror's. `db` is None where there is no store yet."""
    results = JobResults(db) if db else None
    runs, jobs = results.runs() if results else {}, []
    for name, schedule in ((name, schedules[name]) for name in ROUND):
        run, result = runs.get(name), results and results.get(name, private)
        # Cards show only stored topics. The other findings are worked out when they are asked for.
        is_missed = name == "topics" and not (results and results.get(name, True) and results.get(name, False))
        due = next_due(schedule, run, now, is_missed)
        jobs.append(job_of(name, schedule, run, result.summary if result else None, due))
    return jobs


def job_of(name: str, schedule: Schedule, run: Run | None, summary: str | None, due: Instant | None) -> Job:
    """The record of a job."""
    return Job(
        name=name,
        schedule=schedule.text,
        last_run=datetime_of(run.at) if run else None,
        seconds=run.seconds if run else None,
        failed=bool(run and run.failed),
        result=summary,
        next_run=None if due is None else datetime_of(due),
    )


def next_due(schedule: Schedule, run: Run | None, now: Instant, is_missed: bool = False) -> Instant | None:
    """When a job should run next, or None if it is off."""
    if schedule.is_off:
        return None
    if run is None or run.at > now + HOUR:  # a clock that was wrong must not put a job off for years
        return now
    due = schedule.after(run.at)
    if run.failed:
        due = min(due, run.at + _AFTER_A_FAILURE)
    return min(due, run.at + _AFTER_WITHHOLDING) if is_missed else due
