"""The commands of the Neo4j mirror."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from cyclopts import App, Parameter

from erstwhile.core.settings.mirror import load_address
from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.index import index_with_progress
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.tables import short, table
from erstwhile.frontends.cli.terminal import console, plain, print_json, print_report, say, warn, warn_of, with_progress
from erstwhile.operations.jobs.consolidate import summary_of
from erstwhile.operations.mirror.sync import mirror_search, mirror_status, mirror_sync, mirror_verify
from erstwhile_graph.records import MirrorHit, MirrorReport, MirrorStatus

app = App(name="mirror", help="Keep a copy of the public graph in Neo4j, which Graphiti can read.")


@app.command(sort_key=0)
def sync(
    *,
    take_over: Annotated[bool, Parameter(help="Replace whatever else the group holds.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Send what changed to the server that ERSTWHILE_NEO4J_URL names."""
    report = _run(options, partial(mirror_sync, take_over=take_over))
    if not options.json:
        say(f"{summary_of(report)} Group {report.group_id}, {report.seconds:g} s.")


@app.command(sort_key=1)
def status(*, options: Options = DEFAULTS) -> None:
    """Show how far the mirror lags. It does not ask the server."""
    with options.open() as ctx:
        if ctx.has_store:
            index_with_progress(ctx)
        found = mirror_status(ctx)
    if options.json:
        print_json(reply_with(mirror=found))
    elif found:
        show_status(found)
    else:
        say("This vault has no mirror. `erstwhile mirror sync` makes one.")


@app.command(sort_key=2)
def verify(
    *, repair: Annotated[bool, Parameter(help="Mend what differs.")] = False, options: Options = DEFAULTS
) -> int:
    """Compare every property on both sides. Exits with 1 if they differ and stay so."""
    report = _run(options, partial(mirror_verify, repair=repair))
    if not options.json:
        counts = f"{report.missing:,} missing, {report.different:,} different, {report.extra:,} extra"
        verdict = f"{'Mended' if repair else 'Found'} {counted(report.differences, 'difference')}: {counts}."
        say(f"Compared {counted(report.facts, 'fact')}. {verdict if report.differences else 'Both sides agree.'}")
        for example in report.examples:
            say(f"  {example}", "dim")
        if report.differences and not repair:
            warn("`erstwhile mirror sync` sends recent edits, and `erstwhile mirror verify --repair` mends the rest.")
    return int(bool(report.differences) and not repair)


@app.command(sort_key=3)
def search(
    query: str,
    *,
    as_of: Annotated[str | None, Parameter(help="When the facts must hold. By default, now.")] = None,
    history: Annotated[bool, Parameter(help="Find facts of any time.")] = False,
    limit: Annotated[int, Parameter(help="The most facts to show.")] = 10,
    options: Options = DEFAULTS,
) -> None:
    """Find facts in the mirror with Graphiti's own search. It needs no LLM."""
    with options.open() as ctx:
        hits = mirror_search(ctx, query, as_of=as_of, history=history, limit=limit)
        found = mirror_status(ctx)
    notices = ["The mirror is behind the store; see `erstwhile mirror status`."] if found and not found.in_step else []
    if options.json:
        print_json(reply_with(notices=notices, hits=hits))
        return
    _show_hits(hits)
    warn_of(notices)


def show_status(found: MirrorStatus) -> None:
    """Prints how far the mirror lags."""
    synced = f"last synced {short(found.synced_at)} UTC" if found.synced_at else "never synced"
    lag = "In step." if found.in_step else "The next sync has work to do."
    if found.behind_since:
        lag = f"{counted(found.notes_behind, 'note')} behind, since {short(found.behind_since)} UTC."
    say(f"Mirror: group {found.group_id} of “{found.database}” at {found.host}, {synced}. {lag}")
    if found.last_error:
        warn(found.last_error)


def _run(options: Options, work: Callable[..., MirrorReport]) -> MirrorReport:
    load_address()  # before an indexing that may be long
    with options.open() as ctx:
        if ctx.has_store:
            index_with_progress(ctx)
        report = with_progress(partial(work, ctx))
    if options.json:
        print_report(report)
    return report


def _show_hits(hits: list[MirrorHit]) -> None:
    if not hits:
        say("No fact matches.")
        return
    shown = table("Fact", "Valid", "Source", ratios=(4, 3, 5))
    for hit in hits:
        ends = [f"{word} {short(when)}" for word, when in (("from", hit.valid_from), ("until", hit.valid_to)) if when]
        shown.add_row(
            plain(hit.fact) + plain(" disputed" if hit.disputed else "", "red"),
            plain(" ".join(ends) or "undated") + plain(f"\nid {hit.fact_id}", "dim"),
            plain("".join(f"{path}\n" for path in hit.paths[:1]), "cyan") + plain("".join(hit.quotes[:1])),
        )
    console().print(shown)
