"""Finds the words that name a status."""

import re

from erstwhile_graph.gazetteer.lookup import states

# "Draft" alone is more often a thing than its status.
_WORDS = sorted(states().keys() - {"draft"}, key=lambda word: (-len(word), word))
_STATES = re.compile(rf"(?:{'|'.join(_WORDS).replace(' of ', '.of.')})(?![\w-])", re.IGNORECASE)


def state_at(text: str) -> str | None:
    """The status that a text starts with, such as "on hold", if any."""
    match = _STATES.match(text)
    return match[0] if match else None
