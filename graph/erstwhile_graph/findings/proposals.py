"""Pairs of entities that look like one, with the evidence. Nothing here merges them."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from erstwhile_graph.findings.census import Census, Named, is_stated
from erstwhile_graph.findings.likeness import Lookalike, Strength, lookalikes
from erstwhile_graph.ids import content_id
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records.facts import Side
from erstwhile_graph.records.jobs import Proposal
from erstwhile_graph.records.pages import Page
from erstwhile_graph.records.sources import Source
from erstwhile_graph.resolve.results import ResolvedFact

_QUOTES = 3
_SHARED = 5
_KEPT = 200  # names whose facts are at hand, since one may be in many pairs


def proposals(view: View, limit: int | None, offset: int) -> Page[Proposal]:
    """A page of the pairs of entities that may be one, the likeliest first."""
    census, show = Census(view), Presenter(view)
    facts = lru_cache(_KEPT)(census.facts)
    pairs = [pair for lookalike in lookalikes(census.entities) if (pair := _Pair(census, facts, lookalike)).is_likely()]
    pairs.sort(key=lambda pair: (pair.lookalike.strength, -len(pair.shared), pair.keys))
    shown, total, has_more = window(pairs, limit, offset)
    return Page((pair.proposal(show) for pair in shown), total, has_more)


class _Pair:
    def __init__(self, census: Census, facts: Callable[[str], list[ResolvedFact]], lookalike: Lookalike) -> None:
        self.census, self.facts, self.lookalike, self.linker = census, facts, lookalike, census.view.linker

    @cached_property
    def keys(self) -> list[str]:
        named = self.census.entities
        return sorted(self.lookalike[:2], key=lambda key: (not named[key].pages, -self._notes(key), -len(key), key))

    @property
    def both(self) -> list[Named]:
        return [self.census.entities[key] for key in self.keys]

    def is_likely(self) -> bool:
        strength, names = self.lookalike.strength, self.census.view.resolver.names
        if strength > Strength.SAME_WORDS and all(self.census.entities[key].pages for key in self.lookalike[:2]):
            return False
        if self.linker.kept_apart(*self.keys) or not all(names.is_known(named.name) for named in self.both):
            return False
        if (strength == Strength.LOOSE and not self._stand_alike()) or (strength == Strength.GUESS and not self.shared):
            return False
        return not self._are_told_apart()

    def proposal(self, show: Presenter) -> Proposal:
        sides = []
        for named in self.both:
            by_line = {(source.path, source.lines): source for source in self._sources(named, show)}
            sources = sorted(by_line.values(), key=lambda source: named.name.casefold() not in source.quote.casefold())
            sides.append(Side(says=named.name, fact_id=None, sources=sources[:_QUOTES], source_count=len(sources)))
        return Proposal(
            id=content_id(*sorted(self.keys)),
            names=[named.name for named in self.both],
            reason=self.lookalike.reason,
            shared=self.shared[:_SHARED],
            sides=sides,
        )

    @cached_property
    def shared(self) -> list[str]:
        one, other = ({self._with_gap(fact, key) for fact in self.facts(key)} for key in self.keys)
        return sorted(one & other)

    def _notes(self, key: str) -> int:
        rows = (row for fact in self.facts(key) for row in fact.rows)
        return len(self.census.claim_notes.of(rows).union(self.census.entities[key].pages))

    def _with_gap(self, fact: ResolvedFact, key: str) -> str:
        if fact.subject == key:
            return f"… {fact.predicate} {self._name(fact.object) or fact.object_name}"
        return f"{self._name(fact.subject) or fact.subject_name} {fact.predicate} …"

    def _name(self, key: str) -> str | None:
        return self.census.entities[key].name if key in self.census.entities else None

    def _stand_alike(self) -> bool:
        """Both are owners, say. A page that has no facts could be anything."""
        one, other = ({(f.predicate, f.subject == key) for f in self.facts(key)} for key in self.keys)
        return bool(one & other) or not (one and other)

    def _are_told_apart(self) -> bool:
        types = {kind.casefold() for key in self.keys if (kind := self.linker.page_type(key))}
        if len(types) > 1 or any({fact.subject, fact.object} == set(self.keys) for fact in self.facts(self.keys[1])):
            return True
        # Nobody lists one thing twice in a line.
        one, other = (
            {
                (placed.tracked.note, placed.lines)
                for placed in self.census.view.claims.placed(row for f in self.facts(key) for row in f.rows).values()
            }
            for key in self.keys
        )
        return bool(one & other)

    def _sources(self, named: Named, show: Presenter) -> Iterator[Source]:
        for fact in self.facts(named.key):
            yield from (s for s in show.fact(fact).sources if is_stated(s))
        for page in named.pages:
            yield from (show.mention(first) for _, first in islice(self.census.survey.excerpts(page), 1))
