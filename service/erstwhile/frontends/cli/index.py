"""The command that builds the index."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.tables import described
from erstwhile.frontends.cli.terminal import counted, print_report, say, warn
from erstwhile.frontends.cli.waiting import with_progress
from erstwhile.indexing.indexer import IndexReport
from erstwhile.operations.index import Indexing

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
    with replace(options, vault=folder or options.vault).open_to_ask() as vault:
        report = run_indexer(vault, allow_empty, git)
        if options.json:
            print_report(report)
            return
        facts, disputes = vault.facts(history=True, limit=1).total or 0, vault.contradictions(limit=1).total or 0
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        warn(described(problem))
    if len(report.problems) > _PROBLEMS_SHOWN:
        warn(f"`erstwhile doctor` lists {len(report.problems) - _PROBLEMS_SHOWN} more problems.")
    for warning in report.warnings or ([] if report.notes else [f"There are no markdown notes in {vault.path}."]):
        warn(warning)
    if options.date_order:
        warn(f'That holds for this run only. To keep it, put date_order = "{options.date_order}" in erstwhile.toml.')
    counts = {"added": report.added, "edited": report.edited, "moved": report.moved, "deleted": report.deleted}
    changed = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count) or "none changed"
    changed += f"; {counted(report.commits, 'commit')} read" if report.commits else ""
    say(f"{counted(report.notes, 'note')} ({changed}): {counted(facts, 'fact')}, {counted(disputes, 'contradiction')}.")


def run_indexer(vault: Indexing, allow_empty: bool = False, git: bool | None = None) -> IndexReport:
    work = partial(vault.index, allow_empty=allow_empty, git=git)
    return with_progress(work, "Waiting for another process to finish indexing.")
