"""Keeps the words of forgotten memories out of the mirror, where any search of notes would find them again."""

from collections.abc import Iterable

from erstwhile_graph.memories import EXPIRY, KEY_PREFIX, MEMORY, key_of, read_memory
from erstwhile_graph.model import Claim
from erstwhile_graph.resolve.expiry import is_forgotten
from erstwhile_graph.store.claims import VisibleClaims
from erstwhile_graph.store.database import column

_CARRIES = f"predicate IN ('{MEMORY}', '{EXPIRY}')"


def may_quote(claims: VisibleClaims, claim: Claim) -> bool:
    """Whether the mirror may hold a claim's quote: not if it is from a forgotten memory."""
    return not (claim.page.startswith(KEY_PREFIX) and is_forgotten(claims, claim.page))


def without_forgotten(claims: VisibleClaims, note: int, text: str) -> str:
    """A note's text without the lines of forgotten memories, or those that forget them, which repeat their words."""
    keys = column(claims.db, f"SELECT DISTINCT subject FROM claims WHERE note = ? AND +{_CARRIES}", note)
    if not (gone := {key for key in keys if is_forgotten(claims, key)}):
        return text
    lines = ((line, read_memory(line)) for line in text.split("\n"))
    return "\n".join(line for line, memory in lines if not (memory and key_of(memory.id) in gone))


def notes_of_memories(claims: VisibleClaims, keys: Iterable[str]) -> set[int]:
    """The notes with a line about these memories. One that is forgotten elsewhere changes without an edit."""
    sql = f"SELECT note FROM claims WHERE subject = ? AND {_CARRIES}"
    return {note for key in keys if key.startswith(KEY_PREFIX) for note in column(claims.db, sql, key)}
