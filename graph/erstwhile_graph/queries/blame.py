"""Where one fact came from, what it replaced, what replaced it, and any decision that set it aside."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from erstwhile_graph.errors import NotFoundError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.facts import contradictions_of
from erstwhile_graph.queries.memories import Memories
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Blame, Source
from erstwhile_graph.resolve.kinds import stored_as
from erstwhile_graph.resolve.results import ResolvedFact, ResolvedSide
from erstwhile_graph.store.claims import Placed
from erstwhile_graph.times import Instant
from erstwhile_graph.traversal import reachable

_EDITS_SEARCHED = 500


def blame_with_decisions(view: View, fact_id: str) -> Blame:
    """The sources and the succession of a fact, or of a memory's fact, with any decisions that set it aside."""
    if held := Memories(view).with_id(fact_id):
        if not (held.facts or held.set_aside):
            message = f"“{fact_id}” was remembered as text, in which no fact was found."
            raise NotFoundError(message, "`recall` with `include_expired` shows it, and what became of it.")
        fact_id = (held.facts or held.set_aside)[0].id
    found = (decisions_against(view, placed.tracked) for placed in view.claims.ever_with_id(claim_id_in(fact_id)))
    decisions = next((sources for sources in found if sources), [])
    try:
        blamed = _blame(view, fact_id)
    except NotFoundError:
        if not decisions:
            raise
        place = f"{decisions[-1].path}:{decisions[-1].lines[0]}"
        raise NotFoundError(f"The decision at {place} set this fact aside.", "Delete that line to undo it.") from None
    if not (decisions and blamed.fact.retracted_at):
        return blamed
    sources = blamed.fact.sources + decisions
    return replace(blamed, fact=replace(blamed.fact, sources=sources, source_count=len(sources)))


def decisions_against(view: View, tracked: TrackedClaim) -> list[Source] | None:
    """The decisions that set a claim aside, or None if it counts.

    The list leaves out lines that may name what this reader cannot see.
    """
    if not ((amendment := view.amendment_of(tracked)) and amendment.set_aside):
        return None
    rows = tuple(case.row for case in amendment.cases if case.is_whole or view.hides_nothing)
    side = Presenter(view).side(ResolvedSide(says="", rows=rows))
    return [replace(source, says="denied") for source in side.sources]


def _blame(view: View, fact_id: str) -> Blame:
    """A fact with its sources, predecessors and successors. One that was corrected away is shown as it last stood."""
    for placed, then, retracted_at in _views_with(view, claim_id_in(fact_id)):
        if not (fact := _fact_with(then, placed, fact_id)):
            continue
        if retracted_at and (renamed := _under_new_names(fact, view)):
            fact, then, retracted_at = renamed, view, None
        show, by_id = Presenter(then), {other.id: other for other in then.resolution(fact.subject).facts}
        disputes = (c for c in contradictions_of(then, [fact.subject]) if any(s.fact_id == fact.id for s in c.sides))
        return Blame(
            fact=show.fact(fact, retracted_at) if retracted_at else with_doubt(show, fact),
            replaced=[show.fact(other) for other in _chain(fact, by_id, lambda f: f.supersedes)],
            replaced_by=[show.fact(other) for other in _chain(fact, by_id, lambda f: f.superseded_by)],
            contradictions=[show.contradiction(found) for found in disputes],
        )
    raise NotFoundError(f"No fact has the id “{fact_id[:80]}”.", "Take an id from `facts` or `timeline`.")


def _views_with(view: View, claim_id: str) -> Iterator[tuple[Placed, View, Instant | None]]:
    """The latest view of each such claim. Then earlier ones, since a fact can also go when two names become one."""
    known_at, found = view.filter.known_at, view.claims.ever_with_id(claim_id)
    found.sort(key=lambda p: (p.known_to <= known_at, view.linker.goes_by_path(view.linker.subject_of(p.tracked))))
    for placed in found:
        gone = placed.known_to <= known_at
        yield placed, view.known_at(placed.known_to - 1) if gone else view, placed.known_to if gone else None
    for placed in found:
        edits = dict.fromkeys(at for at, _ in view.claims.edits(placed.known_from, min(placed.known_to - 1, known_at)))
        yield from ((placed, view.known_at(at - 1), at) for at in islice(edits, _EDITS_SEARCHED))


def _fact_with(view: View, placed: Placed, fact_id: str) -> ResolvedFact | None:
    claim = placed.tracked.claim
    facts = view.resolution(view.linker.subject_of(placed.tracked)).facts
    facts = [fact for fact in facts if claim.predicate in stored_as(fact.predicate)]
    supported = (fact for fact in facts if placed.tracked.row in fact.own_rows)
    by_claim = next(supported, None) if fact_id == claim_id_in(fact_id) else None
    return next((fact for fact in facts if fact.id == fact_id), by_claim)


def _under_new_names(was: ResolvedFact, view: View) -> ResolvedFact | None:
    """Renaming a page gives its facts new ids, and the old ones lead there."""
    subject, value = view.linker.entity_of_key(was.subject), view.value_of(was)
    if (subject, value) == (was.subject, was.object):
        return None
    wanted = was.predicate, value, was.qualifier, was.valid_from
    facts = view.resolution(subject).facts
    return next((f for f in facts if (f.predicate, f.object, f.qualifier, f.valid_from) == wanted), None)


def _chain(
    start: ResolvedFact, by_id: dict[str, ResolvedFact], links: Callable[[ResolvedFact], Iterable[str]]
) -> list[ResolvedFact]:
    ids = reachable(links(start), lambda id_: links(by_id[id_]))
    return [by_id[id_] for id_ in ids if id_ != start.id]
