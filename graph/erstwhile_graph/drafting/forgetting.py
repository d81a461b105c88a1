"""Drafts the decisions that make a fact of the notes expire, and that bring it back."""

from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.drafting.trial import DraftSide, claims_behind, endings_said_with, shown_fact
from erstwhile_graph.errors import NotFoundError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.model import Stance
from erstwhile_graph.queries.memories import Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.times import When


def fact_with_id(view: View, fact_id: str) -> ResolvedFact | None:
    """The fact with this id, of any confidence. The id of any of its claims does too, as other views may show it."""
    if found := shown_fact(view, fact_id) or shown_fact(view.of_any_confidence(), fact_id):
        return found
    memories = Memories(view)
    saying = (p.tracked for p in view.claims.ever_with_id(fact_id) if p.tracked.claim.stance == Stance.HOLDS)
    return max((f for t in saying for f in memories.facts_with(t)), key=lambda fact: fact.window, default=None)


def draft_forgetting(
    view: View, fact_id: str, at: When, on: When | None = None, superseded: bool = False
) -> DecisionLine | None:
    """Drafts the decision that forgets a fact, or gives None if the fact is over already."""
    fact = fact_with_id(view, fact_id)
    if fact is None and _forgetting(view, fact_id) is None:
        raise no_such_fact(fact_id)
    if fact is None or fact.window[1] <= view.as_of:
        return None
    own = [tracked for tracked in claims_behind(view, fact) if tracked.claim.object]
    # If Raj is not to take over after all, Ana does not hand over either.
    endings = endings_said_with(view, fact.subject, own) if view.as_of < fact.window[0] else []
    side = DraftSide(fact.object_name, own + endings)
    keeps_memory = side.rests_on_remembered_text and not superseded
    return DecisionLine(
        at, "forget", fact.subject_name, fact.predicate, (), (side.party,), on, keeps_memory=keeps_memory
    )


def draft_restoring(view: View, fact_id: str, at: When) -> DecisionLine | None:
    """Drafts the decision that brings a forgotten fact back, or gives None if it is not forgotten."""
    forgetting = _forgetting(view, fact_id)
    if forgetting is None and fact_with_id(view, fact_id) is None:
        raise no_such_fact(fact_id)
    return forgetting and forgetting._replace(at=at, action="restore", on=None, reason="", keeps_memory=False)


def no_such_fact(fact_id: str) -> NotFoundError:
    """The error for an id that no fact has."""
    remedy = "Take a `fact_id` from `recall`, or an id from `facts`."
    return NotFoundError(f"No fact has the id “{fact_id[:80]}”.", remedy)


def _forgetting(view: View, fact_id: str) -> DecisionLine | None:
    for placed in view.claims.ever_with_id(claim_id_in(fact_id)):
        if (amendment := view.amendment_of(placed.tracked)) and amendment.forgotten_by:
            return amendment.forgotten_by.decision
    return None
