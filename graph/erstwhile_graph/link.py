"""Turns names as written into entities. An entity is known by the key of its main name."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from erstwhile_graph.decision_lines import APART, MERGED, SETTLED
from erstwhile_graph.gazetteer.lookup import title_of
from erstwhile_graph.model import NameLink, Naming, TrackedClaim
from erstwhile_graph.names import ME, WE, name_key, plain_key, value_key
from erstwhile_graph.namesakes import KEPT_NAMES, Namesakes
from erstwhile_graph.predicates import Vocabulary
from erstwhile_graph.times import DAY, MIN_INSTANT, Instant, When, datetime_of, when_of

# A name that several pages answer to goes to the one with the best right to it.
_PAGE_NAMES = (Naming.ALIAS, Naming.TITLE, Naming.FORMER)
_JOINS = (Naming.RENAMED, MERGED)
MOST_NAMESAKES = 25
_ABOUT = 400 * DAY  # someone who was named this near to a time is taken to be about at that time


class Linker:
    """Finds the entity that a name stands for, through pages, aliases, renames and merges.

    It looks only at the links around the names that it is asked about, so its cost does not grow with the vault.
    """

    def __init__(self, links_touching: Callable[[str], Sequence[NameLink]], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._namesakes = Namesakes(links_touching)
        self._links = lru_cache(KEPT_NAMES)(self._namesakes.links_touching)
        self._sorted_links = lru_cache(KEPT_NAMES)(self._by_kind_and_end)
        self._linked_entity = lru_cache(KEPT_NAMES)(self._follow_links)
        self._bearers = lru_cache(KEPT_NAMES)(self._read_bearers)
        self.keys_of = lru_cache(KEPT_NAMES)(self._keys_of)

    def entity(self, name: str, may_be_person: bool = False) -> str:
        return self.entity_of_key(name_key(name), may_be_person)

    def entity_of_key(self, key: str, may_be_person: bool = False) -> str:
        return self._linked_entity(key, may_be_person) if self._links(key) else key

    def entities_for(self, keys: Iterable[str]) -> set[str]:
        """Every entity that a note may mean by one of these keys."""
        found = set()
        for key in keys:
            found |= {
                self.entity_of_key(key),
                *self._bearers(key),
                *self._handle_owners(key),
                *self._pages_by_path(key),
            }
        return found

    def meant_by(self, key: str) -> set[str]:
        """The entities that a query means by a name. A first name may give two: a person, and a thing of that name."""
        pages = [] if self._namesakes.has_main_page(key) else self._pages_by_path(key)
        return {self.entity_of_key(key), self.entity_of_key(key, True), *pages}

    def subject_of(self, tracked: TrackedClaim) -> str:
        entity_type = self.vocabulary.named(tracked.claim.predicate).subject
        return self.entity_in(tracked, tracked.claim.subject, entity_type.may_be_person)

    def object_of(self, tracked: TrackedClaim) -> str:
        claim = tracked.claim
        entity_type = self.vocabulary.named(claim.predicate).object
        if entity_type.is_literal or not claim.object:
            title = title_of(claim.object) if claim.predicate == "role" else None
            return title.value if title else value_key(claim.object)
        entity = self.entity_in(tracked, claim.object, entity_type.may_be_person)
        return entity if claim.named or entity != name_key(claim.object) else self._plain(entity)

    def entity_in(self, tracked: TrackedClaim, name: str, may_be_person: bool = False) -> str:
        """The entity that a name stands for in one claim. A first name goes to the one who is about at its time."""
        key = name_key(self._namesakes.meant_in(tracked, name))
        if may_be_person and (owner := self.with_handle(name)):
            return owner
        is_dated = tracked.claim.reference_time and not tracked.claim.editable
        if may_be_person and is_dated and len(bearers := self._bearers(key)) > 1:
            about = [who for who, times in bearers.items() if any(_is_near(at, tracked.said_at) for at in times)]
            if len(about) == 1:
                return about[0]
        return self.entity_of_key(key, may_be_person)

    def with_handle(self, name: str) -> str | None:
        """The one person whose handle a name is, if it is written with its @."""
        owners = self._handle_owners(name_key(name)) if name.startswith("@") else set()
        return owners.pop() if len(owners) == 1 else None

    def may_be_among(self, name: str, values: Collection[str]) -> bool:
        """A cheap check, which is False only if `object_of` would give none of the values for this name."""
        key, title = name_key(name), title_of(name)
        spellings = {value_key(name), value_key(key), title and title.value}
        return any(key in self.keys_of(value) or value in spellings for value in values)

    def display(self, entity: str) -> str | None:
        """The spelling to show for an entity, or None where no page, rename or full name settles it."""
        if not self._links(entity):
            return None
        forms = (entity, *(name_key(link.object) for link in self._from(entity, Naming.SHORT)))
        renamed = (link.object for key in forms for kind in _JOINS for link in self._to(key, kind))
        return (
            min((link.subject for link in self._from(entity, Naming.PAGE)), default=None)
            or min(renamed, default=None)
            or min((link.subject for link in self._from(entity, Naming.PERSON)), default=None)
        )

    def other_names(self, entity: str) -> list[str]:
        keys = set(self.keys_of(entity)) - {entity}
        links = [link for key in keys for link in self._links(key) if link.kind not in (Naming.PERSON, APART, SETTLED)]
        spellings = sorted({name for link in links for name in (link.subject, link.object)}, reverse=True)
        return sorted({name_key(name): name for name in spellings if name_key(name) in keys}.values())

    def namesakes(self, first_name: str) -> list[str]:
        """The people that a first name could stand for, if there are several, so that it stands for none."""
        people = self._people(name_key(first_name))
        return sorted(self.display(person) or person for person in people) if len(people) > 1 else []

    def kept_apart(self, entity: str, other: str) -> bool:
        """Whether a person has decided that the two are different entities."""
        keys = (key for key in self.keys_of(entity) if self.entity_of_key(key) == entity)
        strangers = {link.other_than(key) for key in keys for link in self._links(key) if link.kind == APART}
        return any(self.entity_of_key(key) == other for key in strangers)

    def merged_away(self, name: str) -> list[NameLink]:
        """The decisions by which a name, or its page, stands for another."""
        key = name_key(name)
        if self.entity_of_key(key) == key:
            return []
        return [link for same in sorted(self._page_keys(self._node(name))) for link in self._from(same, MERGED)]

    def is_person(self, entity: str) -> bool:
        return bool(self._from(entity, Naming.PERSON)) or (self.page_type(entity) or "").casefold() == "person"

    def page_type(self, entity: str) -> str | None:
        pages = (link for key in self.keys_of(entity) for link in self._from(key, Naming.PAGE))
        return min((link.object for link in pages if link.object), default=None)

    def goes_by_path(self, entity: str) -> bool:
        return bool(self._namesakes.names_in_notes(entity))

    def page_date(self, entity: str) -> When | None:
        pages = (link for key in self.keys_of(entity) for link in self._from(key, Naming.PAGE))
        return min((when_of(datetime_of(p.reference_time).date()) for p in pages if p.reference_time), default=None)

    def _follow_links(self, key: str, may_be_person: bool) -> str:
        if may_be_person and len(bearers := self._bearers(key)) == 1:
            return next(iter(bearers))
        return self._newest_name(self._page(key) or key)

    def _keys_of(self, entity: str) -> tuple[str, ...]:
        """Every key that can stand for the entity. A first name does so only where a person is meant."""
        keys = {key for node in self._renamings(entity)[0] for key in self._page_keys(node)}
        keys.update(*map(self._namesakes.names_in_notes, list(keys)))
        first_names = {name_key(link.object) for key in keys for link in self._from(key, Naming.PERSON)}
        return tuple(
            sorted(keys | {key for key in first_names if entity in {*self._bearers(key), *self._handle_owners(key)}})
        )

    def _is_free(self, key: str) -> bool:
        """Whether it is left to stand for whoever has it as a first name."""
        return self._page(key) is None and not self._from(key, MERGED)

    def _plain(self, key: str) -> str:
        # A field may name an entity without linking it, so only numbers are folded further.
        return key if key[:1].isalpha() or self._from(key, Naming.PAGE) else value_key(key)

    def _from(self, key: str, kind: str) -> list[NameLink]:
        return self._sorted_links(key).get((kind, "subject"), [])

    def _to(self, key: str, kind: str) -> list[NameLink]:
        return self._sorted_links(key).get((kind, "object"), [])

    def _by_kind_and_end(self, key: str) -> dict[tuple[str, str], list[NameLink]]:
        found: dict[tuple[str, str], list[NameLink]] = {}
        for link in self._links(key):
            for end, name in (("subject", link.subject), ("object", link.object)):
                if name_key(name) == key:
                    found.setdefault((link.kind, end), []).append(link)
        return found

    def _page(self, key: str) -> str | None:
        if self._from(key, Naming.PAGE):
            return key
        for kind in _PAGE_NAMES:
            if pages := {name_key(link.subject) for link in self._to(key, kind)}:
                return pages.pop() if len(pages) == 1 else key
        return None

    def _page_keys(self, page: str) -> set[str]:
        names = {name_key(link.object) for kind in _PAGE_NAMES for link in self._from(page, kind)}
        return {page} | {key for key in names if self._page(key) == page}

    def _pages_by_path(self, key: str) -> list[str]:
        return [self.entity(path) for path in self._namesakes.paths_of(key).values()]

    def _people(self, first_name: str) -> dict[str, list[Instant]]:
        """Those who have a first name, each with the times of the notes that name them in full."""
        people: dict[str, list[Instant]] = {}
        for link in self._to(first_name, Naming.PERSON) if self._is_free(first_name) else ():
            if not link.object.startswith("@"):
                people.setdefault(self.entity(link.subject), []).append(link.reference_time)
        return people

    def _handle_owners(self, key: str) -> set[str]:
        return {self.entity(link.subject) for link in self._to(key, Naming.PERSON) if link.object.startswith("@")}

    def _read_bearers(self, first_name: str) -> dict[str, list[Instant]]:
        """Those whom a first name can stand for. Of a very common one, only some are known, so it stands for none."""
        is_common = len({name_key(link.subject) for link in self._to(first_name, Naming.PERSON)}) >= MOST_NAMESAKES
        return {} if is_common else self._people(first_name)

    def _is_same(self, link: NameLink) -> bool:
        """A short form is its full name, if no other has it and the two are not pages of their own."""
        short = name_key(link.object)
        bearers = {plain_key(other.subject) for other in self._to(short, Naming.SHORT)}
        return len(bearers) == 1 and not (self._page(short) and self._page(name_key(link.subject)))

    def _node(self, name: str) -> str:
        return self._page(name_key(name)) or name_key(name)

    def _renamings(self, start: str) -> tuple[set[str], set[tuple[Instant, str, str]]]:
        """The names that renames join to this one, and those renames as (time, old, new)."""
        nodes, renames, queue = {start}, set(), [start]
        while queue:
            node = queue.pop()
            for link in (link for key in self._page_keys(node) for link in self._links(key)):
                is_short = link.kind == Naming.SHORT and self._is_same(link)
                if not (is_short or link.kind in _JOINS):
                    continue
                old, new = self._node(link.subject), self._node(link.object)
                if is_short and (self._page(old) or not (self._page(new) or new in (ME, WE))):
                    old, new = new, old
                if old != new and node in (old, new):
                    renames.add((MIN_INSTANT if is_short else link.reference_time, old, new))
                    queue += {old, new} - nodes
                    nodes |= {old, new}
        return nodes, renames

    def _newest_name(self, key: str) -> str:
        renames = self._renamings(key)[1]
        given_up = {old for _, old, _ in renames}
        ranked = ((new not in given_up, at, new) for at, _, new in renames)
        return max(ranked)[2] if renames else key


def _is_near(named_at: Instant, instant: Instant) -> bool:
    return not named_at or abs(named_at - instant) <= _ABOUT
