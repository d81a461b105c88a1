"""The operations that run jobs and list them. The mirror's job runs apart, so that no other waits for a server."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta

import apsw

from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.mirror import is_configured, load_address
from erstwhile.core.settings.schedules import AFTER_EACH_EDIT, IMPORTS, MIRROR, ROUND, read_jobs
from erstwhile.core.store.location import prepare_folder
from erstwhile.core.wording import counted
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.digest.file import is_unwritten
from erstwhile.operations.importing.job import has_sources
from erstwhile.operations.importing.queue import waiting
from erstwhile.operations.index import is_indexed
from erstwhile.operations.jobs.rounds import cause_of, job_of, next_due, record_run, run_round, statuses
from erstwhile.operations.jobs.tasks import Tasks
from erstwhile.operations.mirror.state import load_state
from erstwhile.operations.mirror.sync import mirror_status, mirror_sync
from erstwhile_graph.errors import StoreBusyError, StoreError
from erstwhile_graph.records import Job, MirrorReport
from erstwhile_graph.store.job_results import JobResults, Run, failure, groundless
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import HOUR, datetime_of

_AFTER_A_FAILURE = HOUR // 120


def consolidate(
    ctx: Context,
    jobs: Sequence[str] | None = None,
    *,
    dry_run: bool = False,
    due: bool = False,
    infer: bool = False,
    write_digest: bool = False,
    unattended: bool = False,
    wait: float | None = None,
    progress: Progress | None = None,
) -> list[Job]:
    """Runs the named jobs, or all that are not off. A job that fails says so in its record, and raises nothing."""
    require_folder(ctx.root)
    ctx.reload_settings()
    names = read_jobs(jobs) if jobs else [job for job in ROUND if not ctx.settings.schedules[job].is_off]
    if IMPORTS in names and not (_has_imports(ctx) if due or not jobs else ctx.access.writes != "none"):
        names.remove(IMPORTS)
    if MIRROR in names:
        load_address()
    wants_mirror = MIRROR in names if jobs else is_configured() and not ctx.settings.schedules[MIRROR].is_off
    names = [name for name in names if name != MIRROR]
    tasks = Tasks(ctx, dry_run, infer, write_digest, unattended, wait, progress)
    ran = _run_jobs(tasks, names, due) if names else []
    if wants_mirror and not (ran or dry_run):
        tasks.index()
    return ran + (run_mirror_job(ctx, due, dry_run, wait, progress) if wants_mirror else [])


def _run_jobs(tasks: Tasks, names: list[str], due: bool) -> list[Job]:
    ctx, write_digest = tasks.ctx, tasks.write_digest
    if tasks.infer:
        load_config({}).require_endpoint()
    if due and not due_jobs(ctx, names, write_digest):
        return []
    if tasks.dry_run:
        ctx.require_store()
    else:
        prepare_folder(ctx.database.file)
    with nullcontext() if tasks.dry_run else ctx.database.consolidating(tasks.wait):
        names = due_jobs(ctx, names, write_digest) if due else names  # another process may just have run them
        return run_round(tasks, names) if names else []


def jobs(ctx: Context) -> list[Job]:
    """The last result and the next run of each job. This works before there is a store, too."""
    with ctx.database.reading() if ctx.has_store else nullcontext() as db:
        jobs = statuses(db, ctx.settings.schedules, ctx.now(), ctx.access.private)
    listed = (_imports_job(ctx, job) if job.name == IMPORTS else job for job in jobs)
    return [*filter(None, listed), *_mirror_jobs(ctx)]


def _has_imports(ctx: Context) -> bool:
    return ctx.access.writes != "none" and has_sources(ctx.root)


def _imports_job(ctx: Context, job: Job) -> Job | None:
    """It is listed only where there is something to import, or was. What a hook has queued does not wait long."""
    if not _has_imports(ctx):
        return replace(job, next_run=None, schedule="nothing to import") if job.last_run else None
    if job.next_run and job.last_run and any(not queued.failure for queued in waiting(ctx.root)):
        return replace(job, next_run=min(job.next_run, job.last_run + timedelta(minutes=1)))
    return job


def due_jobs(ctx: Context, names: list[str], write_digest: bool) -> list[str]:
    """Those of the named jobs that should run now."""
    scheduled = [job for job in jobs(ctx) if job.name in names and job.next_run]
    now, wants_file = datetime_of(ctx.now()), write_digest and is_unwritten(ctx.database)
    return [job.name for job in scheduled if (job.next_run or now) <= now or (wants_file and job.name == "digest")]


def has_worker(ctx: Context) -> bool:
    """Whether some process is watching the vault and running its jobs."""
    try:
        with ctx.database.working(wait=0):
            return False
    except StoreError as error:
        return isinstance(error, StoreBusyError)


def _mirror_jobs(ctx: Context) -> list[Job]:
    """The status of the mirror's job. It is listed only where a server is named, or was."""
    with ctx.database.reading() if ctx.has_store else nullcontext() as db:
        return [_mirror_job(ctx, db)] if is_configured() or (db and load_state(db)) else []


def run_mirror_job(ctx: Context, due: bool, dry_run: bool, wait: float | None, progress: Progress | None) -> list[Job]:
    """Syncs the mirror as a job; with `due`, only if its schedule calls for that."""
    if not is_indexed(ctx):
        return []
    with ctx.database.reading() as db:
        next_run = _mirror_job(ctx, db).next_run
    at, began = ctx.now(), time.monotonic()
    if due and not (next_run and next_run <= datetime_of(at)):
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
    return _mirror_jobs(ctx)


def summary_of(report: MirrorReport) -> str:
    """What a sync did, in a sentence."""
    if not report.differences:
        return "The mirror was in step."
    counts = f"{report.missing:,} added, {report.different:,} replaced, {report.extra:,} removed"
    return f"Sent {counted(report.differences, 'change')}: {counts}."


def _mirror_job(ctx: Context, db: apsw.Connection | None) -> Job:
    schedule, now = ctx.settings.schedules[MIRROR], ctx.now()
    run = JobResults(db).runs().get(MIRROR) if db else None
    result = JobResults(db).get(MIRROR, ctx.access.private) if db else None
    due = next_due(schedule, run, now)
    if due and run and run.failed:
        due = min(due, run.at + _AFTER_A_FAILURE)
    elif due and db and schedule == AFTER_EACH_EDIT and not MirrorQueue(db).is_in_step():
        due = min(due, now)
    return job_of(MIRROR, schedule, run, result.summary if result else None, due)
