"""The commands that build the index."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from erstwhile.core.context import Context
from erstwhile.core.settings.search import require_runtime
from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.tables import described
from erstwhile.frontends.cli.terminal import print_json, print_report, progress_bars, say, warn, with_progress
from erstwhile.indexing.indexer import IndexReport
from erstwhile.operations import index as indexing
from erstwhile.operations import query
from erstwhile.operations.search import embedding

_PROBLEMS_SHOWN = 20


def index(
    folder: Annotated[Path | None, Parameter(help="The same as --vault.")] = None,
    /,
    *,
    allow_empty: Annotated[bool, Parameter(help="Accept that every known note is gone.")] = False,
    git: Annotated[
        bool | None,
        Parameter(negative="--no-git", help="Follow the vault's git history, as by default. The choice is remembered."),
    ] = None,
    options: Options = DEFAULTS,
) -> None:
    """Read what changed in the notes. The first run makes the store."""
    with replace(options, vault=folder or options.vault).open() as ctx:
        report = index_with_progress(ctx, allow_empty, git)
        if options.json:
            print_report(report)
            return
        facts = query.facts(ctx, history=True, limit=1).total or 0
        disputes = query.contradictions(ctx, limit=1).total or 0
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        warn(described(problem))
    if len(report.problems) > _PROBLEMS_SHOWN:
        warn(f"`erstwhile doctor` lists {len(report.problems) - _PROBLEMS_SHOWN} more problems.")
    for warning in report.warnings or ([] if report.notes else [f"There are no markdown notes in {ctx.root}."]):
        warn(warning)
    if options.date_order:
        warn(f'That holds for this run only. To keep it, put date_order = "{options.date_order}" in erstwhile.toml.')
    counts = {"added": report.added, "edited": report.edited, "moved": report.moved, "deleted": report.deleted}
    changed = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count) or "none changed"
    changed += f"; {counted(report.commits, 'commit')} read" if report.commits else ""
    say(f"{counted(report.notes, 'note')} ({changed}): {counted(facts, 'fact')}, {counted(disputes, 'contradiction')}.")


def index_with_progress(ctx: Context, allow_empty: bool = False, git: bool | None = None) -> IndexReport:
    """Indexes to the end, behind progress bars."""
    work = partial(indexing.index, ctx, allow_empty=allow_empty, git=git)
    return with_progress(work, "Waiting for another process to finish indexing.")


def embed(*, options: Options = DEFAULTS) -> None:
    """Prepare the notes for search by meaning, as `index` does, and say why if that fails."""
    require_runtime()
    with options.open() as ctx, progress_bars() as progress:
        indexing.run(ctx, math.inf, None, progress, download=True)
        count = embedding.embed(ctx, progress=progress)
    if options.json:
        print_json(reply_with(embedded=count))
    else:
        say(f"{counted(count, 'block')} embedded." if count else "Every block has its vector.")
