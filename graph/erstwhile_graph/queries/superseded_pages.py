"""Tells when a whole note is out of date, as a decision record is once another supersedes it."""

from typing import NamedTuple

from erstwhile_graph.model import Naming
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact

# Nearly every note fails this, which is far cheaper than resolving its subject.
_MAY_BE_SUPERSEDED = f"""
    SELECT page.subject FROM claims page INDEXED BY claims_by_note
    WHERE page.note = :note AND page.predicate = '{Naming.PAGE}'
        AND page.known_from <= :known_at AND page.known_to > :known_at AND EXISTS (
            SELECT 1 FROM claims name INDEXED BY claims_by_subject
            JOIN claims c INDEXED BY claims_by_subject ON c.subject IN (name.subject, name.object)
            WHERE name.subject = page.subject AND name.predicate >= '@' AND name.predicate < 'A'
                AND c.predicate IN ('status', 'replaced_by') AND (c.predicate != 'status' OR c.object = 'superseded')
        )
"""


class Supersession(NamedTuple):
    """Why a whole note is out of date, and the notes that took its place."""

    facts: list[ResolvedFact]  # that say so
    successors: set[int]  # notes


def supersession_of(view: View, note: int, is_dated: bool) -> Supersession | None:
    """What supersedes a note, or None.

    A tool that was replaced is still what its living page says, so that needs the status `superseded`.
    """
    keys = [key for (key,) in view.db.execute(_MAY_BE_SUPERSEDED, {"note": note, "known_at": view.filter.known_at})]
    if not keys:
        return None
    facts = [f for entity in view.entities_for(keys) for f in view.resolution(entity).facts if f.holds_at(view.as_of)]
    status = [fact for fact in facts if (fact.predicate, fact.object) == ("status", "superseded")]
    replaced = [fact for fact in facts if fact.predicate == "replaced_by"]
    if not (status or (replaced and is_dated)):
        return None
    successors = {page for fact in replaced for page in view.claims.pages(view.linker.keys_of(fact.object))}
    return Supersession([*replaced, *status], successors - {note})
