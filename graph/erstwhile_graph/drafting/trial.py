"""The claims that a decision must name, and what it would do, before its line is written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from erstwhile_graph.decision_lines import DecisionLine, Edge, Party, claim_of, read_decision
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.memories import EXTRACTOR, KEY_PREFIX
from erstwhile_graph.model import NameLink, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.kinds import stored_as
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.resolve.source import ClaimSource
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.times import When

_LONGEST_LABEL = 200


@dataclass(frozen=True, slots=True)
class DraftSide:
    """One side of a decision that is being drafted, with the claims that it will cite."""

    says: str
    claims: list[TrackedClaim] = field(compare=False)
    fact: ResolvedFact | None = None
    edge: Edge | None = None
    when: When | None = None
    current: bool = False

    @property
    def rows(self) -> set[int]:
        return {tracked.row for tracked in self.claims}

    @property
    def rests_on_remembered_text(self) -> bool:
        """Whether it was read in a memory's text. It may be a misreading, so the text can be true all the same."""
        return any(t.claim.page.startswith(KEY_PREFIX) and t.claim.extractor != EXTRACTOR for t in self.claims)

    @property
    def party(self) -> Party:
        says = shortened(self.says, _LONGEST_LABEL)
        return Party(says, tuple(sorted({tracked.id for tracked in self.claims})), self.edge, self.when, self.current)


def shown_fact(view: View, fact_id: str) -> ResolvedFact | None:
    """The fact that has exactly this id in a view, or None."""
    subjects = {view.linker.subject_of(p.tracked) for p in view.claims.ever_with_id(claim_id_in(fact_id))}
    return next((f for entity in sorted(subjects) for f in view.resolution(entity).facts if f.id == fact_id), None)


def claims_behind(view: View, fact: ResolvedFact) -> list[TrackedClaim]:
    """A fact's own claims, without those of another fact that only ended it, as a job's end does a role."""
    rows, claims = fact.own_rows, view.resolver.claims_of(fact.subject)
    return [t for t, _ in claims if t.row in rows and t.claim.predicate in stored_as(fact.predicate)]


def endings_said_with(view: View, entity: str, claims: list[TrackedClaim]) -> list[TrackedClaim]:
    """The endings that the same statements give.

    If "Raj took over from Ana" is wrong about Raj, it does not end Ana's time either.
    """
    said = {(t.note, t.claim.statement, t.claim.predicate) for t in claims if t.claim.stance == Stance.HOLDS}
    endings = [t for t, _ in view.resolver.claims_of(entity) if t.claim.stance == Stance.ENDED]
    own = [t for t in endings if t.claim.statement and (t.note, t.claim.statement, t.claim.predicate) in said]
    # Another line may give the same ending, under the same id. That line is not in question.
    elsewhere = {t.id for t in endings if t not in own and t.withdrawn_at is None}
    return [t for t in own if t.id not in elsewhere]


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
