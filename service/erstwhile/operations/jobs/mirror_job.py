"""The job that syncs the mirror. It runs apart from the others, so that none of them waits for a server."""

import time
from contextlib import nullcontext

import apsw

from erstwhile.core.context import Context
from erstwhile.core.settings.mirror import is_configured
from erstwhile.core.settings.schedules import AFTER_EACH_EDIT, MIRROR
from erstwhile.core.wording import counted
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.operations.jobs.rounds import cause_of, job_of, next_due, record_run
from erstwhile.operations.mirror.state import load_state
from erstwhile.operations.mirror.sync import mirror_status, mirror_sync
from erstwhile_graph.errors import StoreBusyError
from erstwhile_graph.records import Job, MirrorReport
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.job_results import JobResults, Run, failure, groundless
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import HOUR, datetime_of

_AFTER_A_FAILURE = HOUR // 120


def mirror_jobs(ctx: Context) -> list[Job]:
    """The job's status. It is listed only where a server is named, or was."""
    with ctx.database.reading() if ctx.has_store else nullcontext() as db:
        return [_status(ctx, db)] if is_configured() or (db and load_state(db)) else []


def run_mirror_job(ctx: Context, due: bool, dry_run: bool, wait: float | None, progress: Progress | None) -> list[Job]:
    """Syncs the mirror as a job; with `due`, only if its schedule calls for that."""
    if not ctx.has_store:
        return []
    with ctx.database.reading() as db:
        is_indexed, next_run = get_meta(db, INDEXED_AT) is not None, _status(ctx, db).next_run
    at, began = ctx.now(), time.monotonic()
    if not is_indexed or (due and not (next_run and next_run <= datetime_of(at))):
        return []
    if dry_run:
        status = mirror_status(ctx)
        summary = "Would only check on the server." if status and status.in_step else "Would send what changed."
        return [job_of(MIRROR, ctx.settings.schedules[MIRROR], None, summary, None)]
    try:
        summary = summary_of(mirror_sync(ctx, wait=wait, progress=progress))
        results, failed = dict.fromkeys((True, False), groundless(summary)), False
    except StoreBusyError:
        raise
    except Exception as error:
        results, failed = failure(cause_of(MIRROR, error)), True
    record_run(ctx, MIRROR, Run(at, round(time.monotonic() - began, 2), failed), results)
    return mirror_jobs(ctx)


def summary_of(report: MirrorReport) -> str:
    """What a sync did, in a sentence."""
    if not report.differences:
        return "The mirror was in step."
    counts = f"{report.missing:,} added, {report.different:,} replaced, {report.extra:,} removed"
    return f"Sent {counted(report.differences, 'change')}: {counts}."


def _status(ctx: Context, db: apsw.Connection | None) -> Job:
    schedule, now = ctx.settings.schedules[MIRROR], ctx.now()
    run = JobResults(db).runs().get(MIRROR) if db else None
    result = JobResults(db).get(MIRROR, ctx.access.private) if db else None
    due = next_due(schedule, run, now)
    if due and run and run.failed:
        due = min(due, run.at + _AFTER_A_FAILURE)
    elif due and db and schedule == AFTER_EACH_EDIT and not MirrorQueue(db).is_in_step():
        due = min(due, now)
    return job_of(MIRROR, schedule, run, result.summary if result else None, due)
