"""Where the resolver gets its claims."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from erstwhile_graph.model import NameLink, TrackedClaim
from erstwhile_graph.predicates import Vocabulary


class ClaimSource(Protocol):
    """The claims of one view, by the keys of their names as written."""

    vocabulary: Vocabulary

    def about(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]: ...
    def naming(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]: ...
    def links_touching(self, key: str) -> Sequence[NameLink]: ...
    def excerpts_with(self, phrases: Iterable[str]) -> Sequence[object]: ...
