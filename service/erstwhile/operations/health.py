"""The state of the index, and why an answer may lack something that the notes say."""

from dataclasses import replace

from erstwhile.core.context import Context
from erstwhile.core.store.backups import RESTORE_OR_START_ANEW
from erstwhile.indexing.indexer import awaiting_model
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.operations.index import is_complete
from erstwhile.operations.jobs.consolidate import jobs
from erstwhile.operations.llm.status import llm_health
from erstwhile.operations.mirror.sync import mirror_status
from erstwhile_graph.records import Health, Problem
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.schema import FORMAT
from erstwhile_graph.times import datetime_of


def health(ctx: Context) -> Health:
    """How far indexing has got, each problem that it met, and the jobs. This works before there is a store, too."""
    health = replace(index_health(ctx), jobs=jobs(ctx), mirror=mirror_status(ctx))
    if health.indexed_at is None and not health.revisions and (backup := ctx.backups.newest()):
        message = f"The store is missing, but there is a backup of {backup.made_at:%Y-%m-%d %H:%M} UTC."
        problem = Problem(".erstwhile", 1, "missing-store", message, RESTORE_OR_START_ANEW)
        return replace(health, problems=[problem], problem_count=1)
    return _within_scope(ctx, health) if ctx.access.scope and health.indexed_at else health


def index_health(ctx: Context) -> Health:
    """The part of `health` that is about indexing."""
    counts, indexed_at, problems, llm = (0, 0, 0, 0), None, [], None
    if ctx.has_store:
        with ctx.database.reading() as db:
            counts, indexed_at = IndexState(db).counts(ctx.access.private), get_meta(db, INDEXED_AT)
            problems = IndexState(db).problems(ctx.access.private)
            llm = llm_health(ctx, db)
    notes, revisions, to_index, awaiting = counts
    return Health(
        complete=indexed_at is not None and not (to_index or awaiting),
        indexed_at=None if indexed_at is None else datetime_of(indexed_at),
        format_version=FORMAT,
        notes=notes,
        revisions=revisions,
        notes_to_index=to_index,
        notes_awaiting_model=awaiting,
        problems=problems,
        problem_count=len(problems),
        llm=llm,
    )


def gaps(ctx: Context) -> list[str]:
    """Why an answer may lack something that the notes say."""
    if is_complete(ctx):  # every reply asks, so this spares it the counts
        return []
    state = index_health(ctx)
    found = ["The vault has not been indexed yet."] if state.indexed_at is None else []
    if state.notes_to_index:
        found.append(f"The index is incomplete: {state.notes_to_index} of {state.notes} notes are still to be read.")
    if state.notes_awaiting_model:
        found.append(awaiting_model(state.notes_awaiting_model, ctx.settings))
    return found


def _within_scope(ctx: Context, health: Health) -> Health:
    """Without the paths, counts and findings that come from other scopes."""
    with ctx.view() as view:
        notes = view.claims.notes_in_scope()
        revisions = sum(len(Log(view.db).revisions_of(note)) for note in notes)
    paths = set(notes.values())
    problems = [problem for problem in health.problems if problem.path in paths]
    bare = [replace(job, result=None) for job in health.jobs]
    counts = replace(health, notes=len(notes), revisions=revisions, problem_count=len(problems))
    return replace(counts, problems=problems, jobs=bare, llm=None, mirror=None)
