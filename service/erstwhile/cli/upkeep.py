"""The commands that build, check and serve the index."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from erstwhile.answers import Answers
from erstwhile.cli.llm import show_health
from erstwhile.cli.options import DEFAULTS, Options
from erstwhile.cli.tables import described
from erstwhile.cli.terminal import counted, print_json, progress_bars, say, warn
from erstwhile.indexing.indexer import IndexReport
from erstwhile.llm.config import load_config
from erstwhile.replies import PROTOCOL_VERSION, as_json
from erstwhile.vault import Vault
from erstwhile_graph.errors import StoreBusyError

_PROBLEMS_SHOWN = 20


def index(
    folder: Annotated[Path | None, Parameter(help="The same as --vault.")] = None,
    /,
    *,
    allow_empty: Annotated[bool, Parameter(help="Accept that every known note is gone.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Read what changed in the notes. The first run makes the store."""
    with replace(options, vault=folder or options.vault).open() as vault:
        report = run_indexer(vault, allow_empty)
        if options.json:
            print_json({"protocol_version": PROTOCOL_VERSION, **as_json(report)})
            return
        facts, disputes = vault.facts(history=True, limit=1).total or 0, vault.contradictions(limit=1).total or 0
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        warn(described(problem))
    if len(report.problems) > _PROBLEMS_SHOWN:
        warn(f"`erstwhile doctor` lists {len(report.problems) - _PROBLEMS_SHOWN} more problems.")
    for warning in report.warnings if report.notes else [f"There are no markdown notes in {vault.path}."]:
        warn(warning)
    if options.date_order:
        warn(f'That holds for this run only. To keep it, put date_order = "{options.date_order}" in erstwhile.toml.')
    counts = {"added": report.added, "edited": report.edited, "moved": report.moved, "deleted": report.deleted}
    changed = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count) or "none changed"
    say(f"{counted(report.notes, 'note')} ({changed}): {counted(facts, 'fact')}, {counted(disputes, 'contradiction')}.")


def run_indexer(vault: Vault, allow_empty: bool = False) -> IndexReport:
    with progress_bars() as progress:
        try:
            return vault.index(allow_empty=allow_empty, wait=1, progress=progress)
        except StoreBusyError:
            warn("Waiting for another process to finish indexing.")
            return vault.index(allow_empty=allow_empty, progress=progress)


def health(*, options: Options = DEFAULTS) -> None:
    """Show the state of the index, without changing it."""
    with options.open() as vault:
        reply, gaps = Answers(vault).health(), Answers(vault).gaps()
    reply.admit(gaps)
    if options.json:
        print_json(reply)
        return
    if reply.indexed_at:
        counts = (
            counted(reply.notes, "note"),
            counted(reply.revisions, "revision"),
            counted(reply.problem_count, "problem"),
        )
        say(f"{', '.join(counts)}. Indexed at {reply.indexed_at[:19]} UTC.")
    if reply.llm:
        show_health(reply.llm)
    for gap in gaps:
        warn(gap)


def serve(
    *,
    infer: Annotated[bool, Parameter(help="Also send this vault's prose to the LLM, in the background.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Answer an agent over MCP, on standard input and output. Private notes are left out."""
    if infer:
        load_config({}).require_endpoint()
    with options.open(include_private=False) as vault:
        from erstwhile.server import app  # FastMCP takes seconds to import

        app.serve(vault, infer)
