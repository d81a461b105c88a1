"""What a request of the page asks for."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass

from erstwhile.core.arguments import read_optional_text, read_text
from erstwhile.core.context import Context
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries.view import View

_LARGEST = 5000


@dataclass(frozen=True, slots=True)
class Asked:
    """One request's vault and query string."""

    ctx: Context
    given: Mapping[str, str]

    def text(self, name: str) -> str:
        return read_text(name, self.given.get(name, ""))

    def optional(self, name: str) -> str | None:
        return read_optional_text(name, self.given.get(name) or None)

    def count(self, name: str, default: int) -> int:
        stated = self.given.get(name) or str(default)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", stated):
            raise InvalidArgumentError(f"`{name}` is “{stated[:80]}”.", "Give a whole number of at least 1.")
        return min(int(stated), _LARGEST)

    def view(self, min_confidence: float = DEFAULT_MIN_CONFIDENCE) -> AbstractContextManager[View]:
        """At the two times that the page's controls are set to."""
        return self.ctx.view(self.optional("as_of"), self.optional("known_at"), None, min_confidence)
