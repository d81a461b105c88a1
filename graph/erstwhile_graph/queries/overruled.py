"""Finds the decisions that set a claim aside, for those who ask where its fact went."""

from dataclasses import replace

from erstwhile_graph.errors import NotFoundError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.queries.blame import blame
from erstwhile_graph.queries.memories import Memories
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.facts import Blame
from erstwhile_graph.records.sources import Source
from erstwhile_graph.resolve.results import ResolvedSide


def decisions_against(view: View, tracked: TrackedClaim) -> list[Source] | None:
    """The decisions that set a claim aside, or None if it counts.

    The list leaves out lines that may name what this reader cannot see.
    """
    if not ((amendment := view.amendment_of(tracked)) and amendment.set_aside):
        return None
    rows = tuple(case.row for case in amendment.cases if case.is_whole or view.hides_nothing)
    side = Presenter(view).side(ResolvedSide(says="", rows=rows))
    return [replace(source, says="denied") for source in side.sources]


def blame_with_decisions(view: View, fact_id: str) -> Blame:
    """Like `blame`, but it also takes a memory's id, and cites the decisions that set the fact aside."""
    if held := Memories(view).with_id(fact_id):
        if not (held.facts or held.set_aside):
            message = f"“{fact_id}” was remembered as text, from which no rule read a fact."
            raise NotFoundError(message, "`recall` with `include_expired` shows it, and what became of it.")
        fact_id = (held.facts or held.set_aside)[0].id
    found = (decisions_against(view, placed.tracked) for placed in view.claims.ever_with_id(claim_id_in(fact_id)))
    decisions = next((sources for sources in found if sources), [])
    try:
        blamed = blame(view, fact_id)
    except NotFoundError:
        if not decisions:
            raise
        place = f"{decisions[-1].path}:{decisions[-1].lines[0]}"
        raise NotFoundError(f"The decision at {place} set this fact aside.", "Delete that line to undo it.") from None
    if not (decisions and blamed.fact.retracted_at):
        return blamed
    sources = blamed.fact.sources + decisions
    return replace(blamed, fact=replace(blamed.fact, sources=sources, source_count=len(sources)))
