"""Where one fact came from, what it replaced and what replaced it."""

from collections.abc import Callable, Iterable

from erstwhile_graph.errors import NotFoundError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.queries.facts import contradictions_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Blame
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import Placed


def blame(view: View, fact_id: str) -> Blame:
    """A fact that was corrected away is shown as it last stood."""
    for placed in view.claims.ever_with_id(claim_id_in(fact_id)):
        retracted_at = placed.known_to if placed.known_to <= view.filter.known_at else None
        then = view if retracted_at is None else view.known_at(retracted_at - 1)
        if not (fact := _fact_with(then, placed, fact_id)):
            continue
        show, by_id = Presenter(then), {other.id: other for other in then.resolution(fact.subject).facts}
        disputes = (c for c in contradictions_of(then, [fact.subject]) if any(s.fact_id == fact.id for s in c.sides))
        return Blame(
            fact=show.fact(fact, retracted_at),
            replaced=[show.fact(other) for other in _chain(fact, by_id, lambda f: f.supersedes)],
            replaced_by=[show.fact(other) for other in _chain(fact, by_id, lambda f: f.superseded_by)],
            contradictions=[show.contradiction(found) for found in disputes],
        )
    raise NotFoundError(f"No fact has the id “{fact_id[:80]}”.", "Take an id from `facts` or `timeline`.")


def _fact_with(view: View, placed: Placed, fact_id: str) -> ResolvedFact | None:
    claim = placed.tracked.claim
    facts = [
        f
        for f in view.resolution(view.linker.subject_of(claim)).facts
        if f.predicate == claim.predicate or claim.unsure
    ]
    supported = (f for f in facts if placed.tracked.row in f.rows and fact_id == claim_id_in(fact_id))
    return next((fact for fact in facts if fact.id == fact_id), None) or next(supported, None)


def _chain(
    start: ResolvedFact, by_id: dict[str, ResolvedFact], links: Callable[[ResolvedFact], Iterable[str]]
) -> list[ResolvedFact]:
    chain, seen = [start], {start.id}
    for fact in chain:
        fresh = [other for other in links(fact) if other not in seen]
        seen.update(fresh)
        chain += (by_id[other] for other in fresh)
    return chain[1:]
