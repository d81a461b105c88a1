"""How each job last went and when it is next due, from the stored runs alone."""

import apsw

from erstwhile.core.settings.schedules import ROUND, Schedule
from erstwhile_graph.records.jobs import Job
from erstwhile_graph.store.job_results import JobResults, Run
from erstwhile_graph.times import HOUR, Instant, datetime_of

_AFTER_A_FAILURE = HOUR // 4
_AFTER_WITHHOLDING = HOUR // 60  # so that a private passage that is being typed does not cause a run at each save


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
    sooner = [run.at + _AFTER_A_FAILURE] * run.failed + [run.at + _AFTER_WITHHOLDING] * is_missed
    return min([schedule.after(run.at), *sooner])
