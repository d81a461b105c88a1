"""The operations that run jobs and list them."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta

from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.mirror import is_configured, load_address
from erstwhile.core.settings.schedules import IMPORTS, MIRROR, ROUND, read_jobs
from erstwhile.core.store.location import prepare_folder
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.digest.file import is_unwritten
from erstwhile.operations.importing.job import has_sources
from erstwhile.operations.importing.queue import waiting
from erstwhile.operations.jobs.mirror_job import mirror_jobs, run_mirror_job
from erstwhile.operations.jobs.rounds import run_round, statuses
from erstwhile.operations.jobs.tasks import Tasks, index_for_jobs
from erstwhile_graph.errors import StoreBusyError, StoreError
from erstwhile_graph.records import Job
from erstwhile_graph.times import datetime_of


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
    ran = _run_jobs(ctx, names, dry_run, due, infer, write_digest, unattended, wait, progress) if names else []
    if wants_mirror and not (ran or dry_run):
        index_for_jobs(ctx, unattended, wait, progress)
    return ran + (run_mirror_job(ctx, due, dry_run, wait, progress) if wants_mirror else [])


def _run_jobs(
    ctx: Context,
    names: list[str],
    dry_run: bool,
    due: bool,
    infer: bool,
    write_digest: bool,
    unattended: bool,
    wait: float | None,
    progress: Progress | None,
) -> list[Job]:
    if infer:
        load_config({}).require_endpoint()
    if due and not due_jobs(ctx, names, write_digest):
        return []
    if dry_run:
        ctx.require_store()
    else:
        prepare_folder(ctx.database.file)
    tasks = Tasks(ctx, dry_run, infer, write_digest, unattended, wait, progress)
    with nullcontext() if dry_run else ctx.database.consolidating(wait):
        names = due_jobs(ctx, names, write_digest) if due else names  # another process may just have run them
        return run_round(tasks, names) if names else []


def jobs(ctx: Context) -> list[Job]:
    """The last result and the next run of each job. This works before there is a store, too."""
    with ctx.database.reading() if ctx.has_store else nullcontext() as db:
        jobs = statuses(db, ctx.settings.schedules, ctx.now(), ctx.access.private)
    listed = (_imports_job(ctx, job) if job.name == IMPORTS else job for job in jobs)
    return [*filter(None, listed), *mirror_jobs(ctx)]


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
