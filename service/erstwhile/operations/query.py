"""The questions that are answered from the store, as the last indexing left it."""

import os
from contextlib import suppress
from typing import Literal

from erstwhile.core.arguments import (
    Time,
    check_paging,
    read_choice,
    read_depth,
    read_optional_text,
    read_place,
    read_text,
)
from erstwhile.core.context import Context
from erstwhile.indexing.language_model import find_model
from erstwhile.operations.digest.file import last_start
from erstwhile.operations.digest.markdown import Digest
from erstwhile.operations.index import read_prose_about
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_extractors.note.own_kinds import repeats_other_notes
from erstwhile_graph.errors import InvalidArgumentError, StoreError
from erstwhile_graph.findings.communities import communities
from erstwhile_graph.findings.duplicates import duplicates as find_duplicates
from erstwhile_graph.findings.proposals import proposals as find_proposals
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries import changes as graph_changes
from erstwhile_graph.queries import entities
from erstwhile_graph.queries import explain as graph_explain
from erstwhile_graph.queries import facts as graph_facts
from erstwhile_graph.queries.blame import blame_with_decisions
from erstwhile_graph.queries.view import window
from erstwhile_graph.records import (
    Blame,
    Change,
    Connection,
    Contradiction,
    Duplicate,
    Entity,
    Explanation,
    Fact,
    Page,
    Proposal,
    TimelineEntry,
    Topic,
)
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.store.tombstones import Tombstones

_TIMEOUT = 10.0  # seconds


def facts(
    ctx: Context,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    as_of: Time | None = None,
    known_at: Time | None = None,
    history: bool = False,
    *,
    scope: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Page[Fact]:
    """The facts that hold at `as_of`, or with `history` those of any time."""
    check_paging(limit, offset)
    subject, value = read_optional_text("subject", subject), read_optional_text("object", object)
    read_prose_about(ctx, subject, value)
    with ctx.view(as_of, known_at, scope, min_confidence) as view:
        predicate = read_optional_text("predicate", predicate)
        return graph_facts.facts(view, subject, predicate, value, history, limit, offset)


def timeline(
    ctx: Context,
    subject: str,
    valid_from: Time | None = None,
    valid_to: Time | None = None,
    as_of: Time | None = None,
    known_at: Time | None = None,
    *,
    newest_first: bool = False,
    scope: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Page[TimelineEntry]:
    """A subject's facts and dated mentions, in order of time. `as_of` leaves out what had not begun by then."""
    check_paging(limit, offset)
    start, end = ctx.read_period("valid_from", valid_from, "valid_to", valid_to)
    subject = read_text("subject", subject)
    read_prose_about(ctx, subject)
    with ctx.view(as_of, known_at, scope, min_confidence) as view:
        end = end if as_of is None else min(end, view.as_of)
        return entities.timeline(view, subject, (start, end + 1), limit, offset, newest_first)


def entity(
    ctx: Context,
    name: str,
    as_of: Time | None = None,
    known_at: Time | None = None,
    *,
    scope: str | None = None,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Entity:
    """What is known about a name. An unknown one is no error: `found` is false, and there are suggestions."""
    name = read_text("name", name)
    read_prose_about(ctx, name)
    with ctx.view(as_of, known_at, scope, min_confidence) as view:
        return entities.entity(view, entities.name_meant(view, name))


def related(
    ctx: Context,
    name: str,
    to: str | None = None,
    *,
    depth: int | None = None,
    predicate: str | None = None,
    as_of: Time | None = None,
    known_at: Time | None = None,
    scope: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Page[Connection]:
    """A name's neighbours, or with `to` the paths between two, along the facts that hold at `as_of`."""
    from erstwhile_graph.queries.related import related as connections  # no other query pays for importing NetworkX

    check_paging(limit, offset)
    name, to = read_text("name", name), read_optional_text("to", to)
    depth, predicate = read_depth(depth), read_optional_text("predicate", predicate)
    read_prose_about(ctx, name, to)
    with ctx.view(as_of, known_at, scope, min_confidence) as view:
        return connections(view, name, to, depth, predicate, limit, offset)


def contradictions(
    ctx: Context,
    subject: str | None = None,
    kind: ContradictionKind | None = None,
    *,
    known_at: Time | None = None,
    scope: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Page[Contradiction]:
    """Where the notes disagree."""
    check_paging(limit, offset)
    if kind is not None:
        read_choice("kind", kind, ContradictionKind)
    subject = read_optional_text("subject", subject)
    read_prose_about(ctx, subject)
    with ctx.view(None, known_at, scope) as view:
        return graph_facts.contradictions(view, subject, kind, limit, offset)


def blame(ctx: Context, fact_id: str, *, known_at: Time | None = None, scope: str | None = None) -> Blame:
    """The lines behind a fact, what it replaced and what replaced it. Its confidence may be any."""
    with ctx.view(None, known_at, scope, min_confidence=0) as view:
        return blame_with_decisions(view, read_text("fact_id", fact_id).lower())


def changes(
    ctx: Context,
    since: Time,
    until: Time | None = None,
    *,
    subject: str | None = None,
    scope: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Page[Change]:
    """What was learned, ended or corrected in a period of recorded time, newest first."""
    check_paging(limit, offset)
    start, end = ctx.read_period("since", since, "until", until)
    subject = read_optional_text("subject", subject)
    read_prose_about(ctx, subject)
    with ctx.view(None, None, scope, min_confidence) as view:
        return graph_changes.changes(view, start, end, subject, limit, offset)


def explain(
    ctx: Context,
    note: str | os.PathLike[str],
    line: int | None = None,
    *,
    limit: int | None = None,
    offset: int = 0,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Page[Explanation]:
    """What each line of a note gave and by which rule, or why it gave nothing. `note` may end in `:LINE`."""
    check_paging(limit, offset)
    name, line = read_place(ctx.root, note, line)
    return ctx.with_extractors(_TIMEOUT, _explain, name, line, limit, offset, min_confidence)


def _explain(
    ctx: Context, name: str, line: int | None, limit: int | None, offset: int, min_confidence: float
) -> Page[Explanation]:
    from erstwhile.indexing.derive import read_latest
    from erstwhile_extractors.reading import NoteReader

    parses = StoredParses(ctx.database)
    with ctx.view(min_confidence=min_confidence) as view:
        revision, model = graph_explain.note_named(view, name), TrainedReader(lambda: find_model(ctx.settings), parses)
        if not ctx.access.private and repeats_other_notes(revision.path, view.text_of(revision)):
            raise InvalidArgumentError(f"Erstwhile wrote {revision.path}, and it gives no facts.", "See its sources.")
        reader = NoteReader(model, ctx.settings.dating, view.vocabulary, explaining=True)
        remarks = read_latest(Log(view.db), reader, revision.note, masked=not ctx.access.private).remarks
        explained, purged = graph_explain.explain(view, revision, remarks, line, limit, offset), Tombstones(view.db).all
    with suppress(StoreError), ctx.database.indexing(wait=0):
        with ctx.database.reading() as db:
            is_purged_since = Tombstones(db).all != purged
        if not is_purged_since:  # or it would put back what was erased
            parses.save()
    return explained


def suggest(
    ctx: Context, name: str, of: Literal["name", "predicate", "scope"] = "name", *, scope: str | None = None
) -> list[str] | None:
    """What an unknown name, predicate or scope may be a slip for. None if it is known."""
    name = read_text("name", name)
    with ctx.view(scope=scope) as view:
        if of == "scope":
            return None if name in (scopes := view.claims.scopes()) else scopes[:10]
        if of == "predicate":
            return entities.similar_predicates(view, name)
        return None if entities.is_known(view, name) else entities.similar_names(view, name)


def proposals(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Proposal]:
    """Pairs of names that look like one and that nobody has decided on, the likeliest first."""
    check_paging(limit, offset)
    with ctx.view() as view:
        return find_proposals(view, limit, offset)


def duplicates(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Duplicate]:
    """The facts, and then the passages, that stand in several notes."""
    check_paging(limit, offset)
    with ctx.view() as view:
        return find_duplicates(view, limit, offset)


def topics(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Topic]:
    """The communities of the graph of facts and links, the largest first."""
    check_paging(limit, offset)
    with ctx.view() as view:
        shown, total, has_more = window(communities(view), limit, offset)
        return Page(filter(None, (entities.topic(view, members) for members in shown)), total, has_more)


def digest(ctx: Context, since: Time | None = None) -> str:
    """What changed and what needs a look, as markdown. By default it begins where the job's last one did."""
    start = None if since is None else ctx.read_time("since", since, "start")
    if start is not None and start > ctx.now():
        raise InvalidArgumentError("`since` is in the future.", "Give a time that has passed, or leave it out.")
    with ctx.view() as view:
        return Digest(view, last_start(view.db, view.now) if start is None else start).markdown()
