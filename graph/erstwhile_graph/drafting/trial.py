"""Shows what a decision would do, before its line is written."""

from collections.abc import Iterable, Sequence

from erstwhile_graph.decision_lines import DecisionLine, claim_of, read_decision
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.link import NameLink
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import LATEST


def resolver_with(decision: DecisionLine, source: ClaimSource, with_weak: bool = False) -> Resolver:
    """A resolver that sees the claims as if the decision's line were written and read back."""
    if (written := read_decision(decision.statement)) is None:
        raise InvalidArgumentError("A name here is nothing that a line could hold.", "Mend it in its note.")
    return Resolver(_WithDecision(source, written), with_weak)


class _WithDecision:
    def __init__(self, source: ClaimSource, decision: DecisionLine) -> None:
        self.source, self.vocabulary = source, source.vocabulary
        claim = claim_of(decision, decision.statement, 1)
        self.tracked = TrackedClaim(claim=claim, note=0, recorded_at=LATEST, written_at=LATEST, row=-1)
        self.link = NameLink(claim.predicate, claim.subject, claim.object, decision.instant)

    def about(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        is_asked = (key, predicate) == (name_key(self.link.subject), self.link.kind)
        written = self.source.about(key, predicate)
        return [*written, self.tracked] if is_asked else written

    def naming(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        return self.source.naming(key, predicate)

    def links_touching(self, key: str) -> Sequence[NameLink]:
        touches = key in (name_key(self.link.subject), name_key(self.link.object))
        written = self.source.links_touching(key)
        return [*written, self.link] if touches else written

    def excerpts_with(self, phrases: Iterable[str]) -> Sequence[object]:
        return self.source.excerpts_with(phrases)
