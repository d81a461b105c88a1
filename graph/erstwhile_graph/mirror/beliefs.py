"""Every form that a subject's facts have had in transaction time, under the names that things have now."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from erstwhile_graph.decision_lines import SETTLED
from erstwhile_graph.ids import content_id
from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.model import NameLink, TrackedClaim
from erstwhile_graph.predicates import SUCCEEDS, SYMMETRIC
from erstwhile_graph.resolve.amendments import DECIDED_AT_EITHER_END
from erstwhile_graph.resolve.handovers import HANDED_OVER
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import Filter, Placed, VisibleClaims
from erstwhile_graph.store.codec import decode, encode
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.store.resolutions import StoredResolutions
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant
from erstwhile_graph.track import numbered

_Lookup: TypeAlias = tuple[Literal["subject", "object"], str, str | None]  # a side, its key and a predicate

_LONG_PAST = 12  # edits to one subject, from which its past is kept and not resolved again


class Belief(Struct):
    """One form of a fact, and the transaction time for which it was the answer."""

    fact: ResolvedFact
    known_from: Instant
    known_to: Instant = MAX_INSTANT
    retracted: bool = False  # it went altogether, where others only got new dates or a dispute


class Past(Struct):
    """All the beliefs about one subject, and what they were worked out from."""

    beliefs: list[Belief] = []
    contradictions: list[ResolvedContradiction] = []  # as they are now
    through: Instant = MIN_INSTANT
    edits: int = 0
    lookups: list[_Lookup] = []
    basis: str = ""  # a digest of all that it rests on


class Beliefs:
    """Works out the past of each subject, from one snapshot of the store."""

    def __init__(self, claims: VisibleClaims, reuse: bool) -> None:
        resolver = Resolver(claims)
        self.db, self.linker, self.reuse = claims.db, resolver.linker, reuse
        stored = StoredResolutions.matching(self.db, Filter(private=False)) if reuse else None
        self._present = stored.get if stored else resolver.resolve
        self._visible = claims
        self._by_row: dict[int, TrackedClaim] = {}
        self.long_pasts: dict[str, bytes] = {}

    def of(self, entity: str) -> Past:
        """An entity's past. It is resolved again at each instant at which a claim that bears on it came or went."""
        source = _ClaimsThen(self._visible, self._by_row)
        past = self._kept(entity, source) or Past()
        stands_alone = self._stands_alone(entity, source)
        source.at, edits_before = past.through, past.edits
        while (at := source.next_edit()) is not None:
            source.at, past.through, past.edits = at, at, past.edits + 1
            if not stands_alone or source.next_edit() is not None:
                _advance(past.beliefs, Resolver(source, linker=self.linker).resolve(entity).facts, at)
        # What holds now is always what a query would get.
        present = self._present(entity)
        _advance(past.beliefs, present.facts, past.through)
        past.contradictions = present.contradictions
        if past.edits >= _LONG_PAST and past.edits > edits_before:
            past.lookups = list(source.lives)
            past.basis = self._basis(entity, source, past)
            self.long_pasts[entity] = encode(past)
        return past

    def claims_of(self, fact: ResolvedFact) -> list[TrackedClaim]:
        return [self._by_row.get(row) or self._visible.placed([row])[row].tracked for row in fact.rows]

    def _stands_alone(self, entity: str, source: "_ClaimsThen") -> bool:
        """Whether only its own claims bear on it, so that the resolver need not be asked what else does."""
        keys = self.linker.keys_of(entity)
        own = [life.tracked.claim for key in keys for life in source.load(("subject", key, None))]
        far_ends = [life for key in keys for name in SYMMETRIC for life in source.load(("object", key, name))]
        linking = (*DECIDED_AT_EITHER_END, SETTLED, *HANDED_OVER, SUCCEEDS, "member_of")
        if far_ends or any(c.predicate in linking or c.page.startswith(KEY_PREFIX) for c in own):
            return False
        pages = {self.linker.entity(page) for page in {claim.page for claim in own} if page} - {entity}
        others = (key for page in pages for key in self.linker.keys_of(page))
        return not any(source.load(("subject", key, "replaced_by")) for key in others)

    def _kept(self, entity: str, source: "_ClaimsThen") -> Past | None:
        if not (self.reuse and (payload := MirrorQueue(self.db).past(entity))):
            return None
        past = decode(payload, Past)
        return past if past.basis == self._basis(entity, source, past) else None

    def _basis(self, entity: str, source: "_ClaimsThen", past: Past) -> str:
        """A claim that is derived again, as when text becomes private, has a new row."""
        linker, through = self.linker, past.through
        lives = [life for lookup in past.lookups for life in source.load(lookup) if life.known_from <= through]
        claims = [life.tracked.claim for life in lives]
        names = sorted({name for c in claims for name in (c.subject, c.object, c.qualifier, c.page) if name})
        meanings = [linker.entity(name, person) for name in names for person in (False, True)]
        meanings += [end(life.tracked) for life in lives for end in (linker.subject_of, linker.object_of)]
        return content_id(
            sorted((life.tracked.row, min(life.known_to, through + 1)) for life in lives),
            [(meant, linker.display(meant), linker.page_type(meant), linker.is_person(meant)) for meant in meanings],
            list(linker.keys_of(entity)),
        )


class _ClaimsThen:
    """The public claims at one transaction time. It notes when each claim that it is asked for came and went."""

    def __init__(self, claims: VisibleClaims, by_row: dict[int, TrackedClaim]) -> None:
        self.claims, self.vocabulary, self.by_row = claims, claims.vocabulary, by_row
        self.at = MIN_INSTANT
        self.lives: dict[_Lookup, list[Placed]] = {}
        self._edits: set[Instant] = set()

    def about(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        is_apart = predicate is not None and predicate.startswith("@") and predicate != SETTLED
        found = self._standing(("subject", key, predicate if is_apart else None))
        return [t for t in found if t.claim.predicate == predicate or not (predicate or t.claim.is_naming)]

    def naming(self, key: str, predicate: str | None = None) -> Sequence[TrackedClaim]:
        return self._standing(("object", key, predicate))

    def links_touching(self, key: str) -> Sequence[NameLink]:
        """Only the decisions on facts: the linker is today's."""
        return [NameLink(SETTLED, t.claim.subject, t.claim.object) for t in self.about(key, SETTLED)]

    def excerpts_with(self, phrases: Iterable[str]) -> Sequence[object]:
        return ()

    def next_edit(self) -> Instant | None:
        return min((at for at in self._edits if self.at < at < MAX_INSTANT), default=None)

    def load(self, lookup: _Lookup) -> list[Placed]:
        if lookup not in self.lives:
            side, key, predicate = lookup
            wanted = "c.predicate = :name" if predicate else "(c.predicate NOT GLOB '@*' OR c.predicate = :name)"
            self.lives[lookup] = self.claims.ever(f"c.{side} = :key AND {wanted}", key=key, name=predicate or SETTLED)
            for life in self.lives[lookup]:
                self.by_row[life.tracked.row] = life.tracked
                self._edits.update((life.known_from, life.known_to))
        return self.lives[lookup]

    def _standing(self, lookup: _Lookup) -> list[TrackedClaim]:
        return [life.tracked for life in self.load(lookup) if life.known_from <= self.at < life.known_to]


def _advance(beliefs: list[Belief], facts: list[ResolvedFact], at: Instant) -> None:
    standing = [belief for belief in beliefs if belief.known_to == MAX_INSTANT]
    unmatched = numbered(standing, lambda belief: _form(belief.fact))
    fresh = []
    for form, fact in numbered(facts, _form).items():
        if same := unmatched.pop(form, None):
            same.fact = fact
        else:
            fresh.append(fact)
    for gone in unmatched.values():
        gone.known_to, gone.retracted = at, not any(_goes_on(gone.fact, fact) for fact in facts)
    beliefs[:] = [*(b for b in beliefs if b.known_from < b.known_to), *(Belief(fact, at) for fact in fresh)]


def _form(f: ResolvedFact) -> Hashable:
    """What an answer depends on. A further source makes no new form."""
    return f.predicate, f.object, f.qualifier, f.window, f.valid_from, f.valid_to, f.disputed, f.echo


def _goes_on(was: ResolvedFact, fact: ResolvedFact) -> bool:
    if (was.predicate, was.object) != (fact.predicate, fact.object):
        return False
    return was.id == fact.id or was.touches(fact)
