"""The graph as one reader may see it at one transaction time."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import apsw
from msgspec import structs

from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE, Revision, TrackedClaim
from erstwhile_graph.names import ME, MYSELF, name_key, without_accents
from erstwhile_graph.resolve.amendments import Amendment
from erstwhile_graph.resolve.results import Resolution, ResolvedFact
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import LATEST, Filter, VisibleClaims
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.resolutions import StoredResolutions, subjects_in
from erstwhile_graph.times import HOUR, Instant

_Item = TypeVar("_Item")
_FURTHEST_ZONE = 14 * HOUR


class View:
    """The bi-temporal graph at one valid time (`as_of`) and one transaction time, as one reader may see it."""

    def __init__(
        self,
        connection: apsw.Connection,
        filter_: Filter,
        now: Instant,
        as_of: Instant | None = None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> None:
        self.db, self.filter, self.now = connection, filter_, now
        self.claims = VisibleClaims(connection, filter_)
        self.vocabulary, self.min_confidence = self.claims.vocabulary, min_confidence
        with_weak = min_confidence < DEFAULT_MIN_CONFIDENCE
        self.resolver = Resolver(self.claims, with_weak)
        self.linker = self.resolver.linker
        self.stored = None if with_weak else StoredResolutions.matching(connection, filter_)
        self._resolutions: dict[str, Resolution] = {}
        if as_of is None:
            as_of = self._present() if filter_.known_at == LATEST else filter_.known_at
        self.as_of = as_of

    @property
    def hides_nothing(self) -> bool:
        return self.filter.private and self.filter.scope is None

    def known_at(self, instant: Instant) -> "View":
        return View(self.db, replace(self.filter, known_at=instant), self.now, min_confidence=self.min_confidence)

    def of_any_confidence(self) -> "View":
        return View(self.db, self.filter, self.now, min_confidence=0)

    def without_private(self) -> "View":
        return View(self.db, replace(self.filter, private=False), self.now)

    def text_of(self, revision: Revision) -> str:
        """A revision's text, as this view's reader may see it."""
        return Log(self.db).visible_text(revision, masked=not self.filter.private)

    def resolution(self, entity: str) -> Resolution:
        if entity not in self._resolutions:
            self._resolutions[entity] = self.read(entity)
        return self._resolutions[entity]

    def read(self, entity: str) -> Resolution:
        """Like `resolution`, but not cached: for going through a whole vault."""
        found = self.stored.get(entity) if self.stored else self.resolver.resolve(entity)
        return Resolution(self._shown(found.facts), found.contradictions)

    def facts_with(self, entity: str, values: Collection[str]) -> list[ResolvedFact]:
        """An entity's facts whose object is one of `values`. Its other predicates need not be resolved for that."""
        if self.stored or entity in self._resolutions:
            facts = self.resolution(entity).facts
        else:
            facts = self._shown(self.resolver.resolve(entity, values).facts)
        return [fact for fact in facts if fact.object in values]

    def subjects(self, predicates: Iterable[str] | None = None) -> list[str]:
        if self.stored and predicates is None:
            return sorted(self.stored.entities())
        return sorted(subjects_in(self.claims, self.linker, predicates))

    def subjects_that_may_disagree(self) -> list[str]:
        return sorted(self.stored.entities(disagreeing=True)) if self.stored else self.subjects()

    def entities_for(self, keys: Iterable[str]) -> list[str]:
        return sorted(self.linker.entities_for(keys))

    def meant_by(self, name: str) -> list[str]:
        """The entities that a query means by a name. One that the notes lack is tried as people also type it."""
        if name_key(name) in MYSELF:
            users = [key for key in MYSELF if key == ME or not self.linker.display(key)]  # `User` may be a page
            if name_key(name) in users:
                return list(dict.fromkeys(map(self.linker.entity_of_key, users)))
        if owner := self.linker.with_handle(name):
            return [owner]
        for key in (name_key(name), *_loose_keys(name)):
            entities = self.linker.meant_by(key)
            if entities != {key} or self.linker.display(key) or self.claims.states_of(key):
                return sorted(entities)
        return [name_key(name)]

    def amendment_of(self, tracked: TrackedClaim) -> Amendment | None:
        """What decisions have made of a claim."""
        return self.resolver.amendments(self.linker.subject_of(tracked), [(tracked, False)]).get(tracked.row)

    def value_of(self, earlier: ResolvedFact) -> str:
        """The object of a fact from an earlier view, under the name that it has in this one."""
        return self.linker.entity_of_key(earlier.object) if earlier.named else earlier.object

    def _shown(self, facts: list[ResolvedFact]) -> list[ResolvedFact]:
        return [self._with_decisions(fact) for fact in facts if fact.confidence >= self.min_confidence]

    def _with_decisions(self, fact: ResolvedFact) -> ResolvedFact:
        """A decision's line names each of its sides, so a reader from whom one may be hidden is not shown it."""
        if fact.partial_decisions and self.hides_nothing:
            return structs.replace(fact, backing=fact.backing + fact.partial_decisions)
        return fact

    def _present(self) -> Instant:
        """The valid time of "now". East of Greenwich, today's journal is written while it is yesterday in UTC."""
        now = max(self.now, Log(self.db).last_recorded_at() or self.now)  # an edit is never in the future
        return self.claims.last_reference_time(now, now + _FURTHEST_ZONE) or now


def _loose_keys(name: str) -> list[str]:
    """Without "my", accents or a file's extension."""
    bare = re.sub(r"^(?:my|our) |\.[a-z]{1,4}$", "", name_key(name))
    return list(dict.fromkeys([bare, without_accents(bare)]))


def window(items: Sequence[_Item], limit: int | None, offset: int) -> tuple[Sequence[_Item], int, bool]:
    """The items to show, how many there are in all, and whether more follow."""
    end = len(items) if limit is None else offset + limit
    return items[offset:end], len(items), end < len(items)
