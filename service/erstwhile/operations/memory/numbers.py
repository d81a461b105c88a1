"""The protocol's numeric `id`. It is made of the start of a fact's id, so that the fact can be found by it."""

import re

from erstwhile.core.arguments import read_name
from erstwhile_graph.ids import content_id, repeated_id
from erstwhile_graph.memories import KEY_PREFIX, MEMORY, key_of
from erstwhile_graph.queries.view import View

_LETTERS = "abcdefghijklmnopqrstuvwxyz234567"
_KEPT, _OCCURRENCES = 9, 256  # 45 bits and 8, which JavaScript holds exactly


def number_of(fact_id: str) -> int:
    """The number that stands for an id."""
    parts = re.fullmatch(r"([a-z2-7]{12})(?:-(\d+))?", fact_id)
    letters, occurrence = (parts[1], int(parts[2] or 1)) if parts else (content_id(fact_id), 1)
    number = sum(_LETTERS.index(letter) << 5 * place for place, letter in enumerate(letters[:_KEPT]))
    return number * _OCCURRENCES + (occurrence if occurrence < _OCCURRENCES else 0)


def read_id(name: str, value: str | int | None) -> str:
    """An argument that is an id or its number, as text. It is empty if it was left out."""
    return read_name(name, str(value) if isinstance(value, int) else value).lower()


def id_meant(view: View, given: str) -> str:
    """The id that a number stands for, if just one in the view does. Any other text is an id already."""
    if not re.fullmatch(r"[0-9]{1,16}", given):
        return given
    number, occurrence = divmod(int(given), _OCCURRENCES)
    start = "".join(_LETTERS[number >> 5 * place & 31] for place in range(_KEPT))
    stated = view.claims.ever("c.id > :start AND c.id < :start || '~'", start=start)
    is_memory = f"c.subject > :start AND c.subject < :start || '~' AND c.predicate = '{MEMORY}'"
    ids = {repeated_id(placed.tracked.id, occurrence) for placed in stated}
    ids |= {p.tracked.claim.subject.removeprefix(KEY_PREFIX) for p in view.claims.where(is_memory, start=key_of(start))}
    meant = [id_ for id_ in ids if number_of(id_) == int(given)]
    return meant[0] if len(meant) == 1 else given
