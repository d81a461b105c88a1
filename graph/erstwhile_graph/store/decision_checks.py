"""Keeps track of which decisions still have something to decide on."""

import apsw

from erstwhile_graph.decision_lines import APART, MERGED
from erstwhile_graph.model import Claim, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.decided_names import DecidedNames
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import Filter, Placed, VisibleClaims
from erstwhile_graph.store.database import column, get_meta, set_meta
from erstwhile_graph.store.log import Log

_CHECKED_AT = "rulings_checked_at"  # the stored key for the revision at which the decisions were last checked
_IN_FORCE = {True: "merges_in_force", False: "public_merges_in_force"}  # the ids of their claims
_IDLE = "idle-decision"
_MESSAGE = "What this decision is about is not in the notes now, so it changes nothing."
_REMEDY = "Delete the line, unless the notes are only away for a while."


def decisions_in(claims: VisibleClaims) -> list[Placed]:
    """The claims in view of each note that holds a decision."""
    return [placed for note in _notes_with_decisions(claims.db) for placed in claims.in_note(note)]


def _is_idle(tracked: TrackedClaim, resolver: Resolver) -> bool:
    claim, names = tracked.claim, resolver.names
    if claim.predicate == MERGED:
        return not names.can_merge(claim.subject, claim.object)
    if claim.predicate == APART:
        return not (names.is_known(claim.subject) and names.is_known(claim.object))
    return resolver.citations.case_of(tracked).is_idle


def merges_that_turned(db: apsw.Connection, private: bool) -> set[str]:
    """The names in merges that began or ceased to apply, as one of their names came into the view or left it."""
    before = set((get_meta(db, _IN_FORCE[private]) or "").split())
    turned = [claim for id_, claim, applies in _merges(db, private) if applies != (id_ in before)]
    return {name_key(name) for claim in turned for name in (claim.subject, claim.object)}


def decisions_are_checked(db: apsw.Connection) -> bool:
    """Whether `check_decisions` has run since the last revision, or has nothing to check."""
    return not _notes_with_decisions(db) or bool(get_meta(db, _CHECKED_AT) == Log(db).newest_revision())


def check_decisions(db: apsw.Connection) -> None:
    """Lists as problems the decisions whose subject is gone. The message quotes nothing, which may be private."""
    claims = VisibleClaims(db, Filter())
    resolver = Resolver(claims)
    idle = [placed for placed in decisions_in(claims) if _is_idle(placed.tracked, resolver)]
    db.execute("DELETE FROM problems WHERE kind = ?", (_IDLE,))
    db.executemany(
        "INSERT INTO problems SELECT id, path, ?, ?, ?, ? FROM notes WHERE id = ?",
        [(placed.lines[0], _IDLE, _MESSAGE, _REMEDY, placed.tracked.note) for placed in idle],
    )
    for private, key in _IN_FORCE.items():
        set_meta(db, key, " ".join(id_ for id_, _, applies in _merges(db, private) if applies))
    set_meta(db, _CHECKED_AT, Log(db).newest_revision())


def _merges(db: apsw.Connection, private: bool) -> list[tuple[str, Claim, bool]]:
    claims = VisibleClaims(db, Filter(private=private))
    names = DecidedNames(claims)
    merges = (placed.tracked for placed in decisions_in(claims) if placed.tracked.claim.predicate == MERGED)
    return [(merge.id, merge.claim, names.can_merge(merge.claim.subject, merge.claim.object)) for merge in merges]


def _notes_with_decisions(db: apsw.Connection) -> list[int]:
    return column(db, "SELECT DISTINCT note FROM claims WHERE scope = ''")
