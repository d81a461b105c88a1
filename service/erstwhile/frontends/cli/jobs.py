"""The commands that run and show jobs."""

import json
import signal
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from cyclopts import Parameter

from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.api.replies import JobsReply, as_json
from erstwhile.frontends.cli import findings
from erstwhile.frontends.cli.index import index_with_progress
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import print_json, say, warn, warn_of, with_progress
from erstwhile.operations.health import gaps
from erstwhile.operations.jobs import consolidate as scheduled
from erstwhile.operations.jobs.worker import worker as work
from erstwhile_graph.errors import StoreError
from erstwhile_graph.records import Job

JobName = Literal["rescan", "imports", "names", "duplicates", "topics", "digest", "upkeep", "mirror"]
Infer = Annotated[bool, Parameter(help="Also send this vault's prose to the LLM.")]
WriteDigest = Annotated[bool, Parameter(help="Write the digest to “Erstwhile digest.md” in the vault.")]


def worker(*, infer: Infer = False, write_digest: WriteDigest = False, options: Options = DEFAULTS) -> None:
    """Follow edits and run each job when it is due, until stopped. With --json, each run is one line."""
    if infer:
        load_config({}).require_endpoint()

    def report(job: Job) -> None:
        if options.json:
            print(json.dumps(as_json(_reply(ctx, [job]))), flush=True)
        else:
            findings.show_run(job)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with options.open() as ctx, suppress(KeyboardInterrupt):
        if scheduled.has_worker(ctx):
            warn(f"Another process is working on {ctx.root}. This one takes over when it ends.", style="")
        else:
            index_with_progress(ctx)
            warn(f"Watching {ctx.root}. Stop with Ctrl-C.", style="")
        work(ctx, infer=infer, write_digest=write_digest, report=report)


def consolidate(
    *jobs: Annotated[JobName, Parameter(help="The jobs to run. By default, all that are not off.")],
    dry_run: Annotated[bool, Parameter(help="Say what each would find or do, and change nothing.")] = False,
    due: Annotated[bool, Parameter(help="Run only those that their schedule calls for, as from cron.")] = False,
    infer: Infer = False,
    write_digest: WriteDigest = False,
    options: Options = DEFAULTS,
) -> int:
    """Run the jobs once. Exits with 1 if one fails."""
    with options.open() as ctx:
        run = partial(
            scheduled.consolidate, ctx, jobs, dry_run=dry_run, due=due, infer=infer, write_digest=write_digest
        )
        reply = _reply(ctx, ran := with_progress(run))
    if options.json:
        print_json(reply)
    else:
        findings.show_round(ran, dry_run)
    return int(any(job.failed for job in ran))


def jobs(*, options: Options = DEFAULTS) -> None:
    """Show the last result and the next run of each job."""
    with options.open() as ctx:
        reply = _reply(ctx, scheduled.jobs(ctx))
        if not scheduled.has_worker(ctx):
            reply.notices.append("No server or worker is running, so no job will run by itself.")
    if options.json:
        print_json(reply)
        return
    findings.show_jobs(reply.jobs)
    say(findings.WHERE_TO_LOOK, "dim")
    warn_of(reply.notices)


def _reply(ctx: Context, jobs: list[Job]) -> JobsReply:
    reply = JobsReply(jobs=jobs)
    try:
        reply.admit(gaps(ctx))
    except StoreError as error:  # which a job may have met too, and that job must still be shown
        reply.admit([error.message])
    return reply
