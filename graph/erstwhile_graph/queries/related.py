"""An entity's neighbours and the paths between two, along facts in either direction and imported conversations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

import networkx as nx

from erstwhile_graph.conversations import CONVERSATION, MENTIONS, TOUCHED, file_name
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.queries.entities import names_one_of
from erstwhile_graph.queries.facts import joins
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Connection, Link, Page
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.codec import json_list
from erstwhile_graph.times import When, start_of

_KINDS = {"touched": TOUCHED, "mentions": MENTIONS}  # by the names that `predicate` takes
MOST_READ = 2000  # entities whose facts one question may read
_MOST_JOINED = 10_000  # entities that it may reach, since one subject may name thousands
MOST_PATHS = 200


def related(
    view: View, name: str, to: str | None, depth: int | None, predicate: str | None, limit: int | None, offset: int
) -> Page[Connection]:
    """A page of a name's neighbours, or of its paths to another, nearest first.

    `total` is None where a bound cut the search short.
    """
    search = _Search(view, predicate)
    start = search.conversations.key_for(name)
    if to is not None:
        paths = search.paths(start, search.conversations.key_for(to), depth or 4)
    elif depth is None and search.conversations.is_one(start):
        paths = search.around_conversation(start)
    else:
        paths = search.neighbours(start, depth or 1)
    shown, total, has_more = window(paths, limit, offset)
    return Page(map(search.connection, shown), None if search.is_cut else total, has_more)


class _Tie(NamedTuple):
    """What joins a conversation to a file or a name."""

    conversation: str  # the keys of its two ends
    other: str
    names: tuple[str, str]
    kind: str
    at: When | None
    note: int


class _Conversations:
    def __init__(self, view: View, predicate: str | None) -> None:
        self.view, self._show = view, Presenter(view)
        self._kinds = [kind for name, kind in _KINDS.items() if predicate is None or name_key(predicate) == name]
        self._asked: dict[str, str] = {}  # names as the question has them, by key
        self._files: dict[str, str] = {}  # the key of the name that a file was asked for by

    def key_for(self, name: str) -> str:
        """The key for a name. A conversation also answers to its note's path, and a file to any end of its path."""
        stem = name_key(PurePosixPath(name).stem) if name.endswith(".md") else ""
        key = stem if stem and self.is_one(stem) else self.view.linker.entity(name, may_be_person=True)
        self._asked[key] = name
        end = name_key(name.replace("\\", "/").removeprefix("./"))
        condition = "c.qualifier = :name AND c.qualifier != '' AND c.predicate = :kind"
        for placed in self.view.claims.where(condition, name=name_key(file_name(name)), kind=TOUCHED):
            if (path := name_key(placed.tracked.claim.object)) == end or path.endswith(f"/{end}"):
                self._files[path] = key
        return key

    def is_one(self, key: str) -> bool:
        return bool(self.view.claims.about(key, CONVERSATION))

    def ties_of(self, key: str) -> Iterator[_Tie]:
        keys = {*self.view.linker.keys_of(key), *(path for path, asked in self._files.items() if asked == key)}
        for kind in self._kinds:
            named = (tracked for other in sorted(keys) for tracked in self.view.claims.naming(other, kind))
            yield from self._so_far(map(self._tie, (*self.view.claims.about(key, kind), *named)))
        if key in self._asked and key not in (ME, WE) and MENTIONS in self._kinds:
            yield from self._so_far(self._saying(key))

    def link(self, tie: _Tie) -> Link:
        return Link(
            fact_id=None,
            subject=tie.names[0],
            predicate=tie.kind.lstrip("@"),
            object=tie.names[1],
            qualifier=None,
            valid_from=tie.at,
            valid_to=None,
            disputed=False,
            path=self._show.revision_of(tie.note).path,
        )

    def _tie(self, tracked: TrackedClaim) -> _Tie:
        claim, key = tracked.claim, name_key(tracked.claim.object)
        is_file = claim.predicate == TOUCHED
        other = self._files.get(key, key) if is_file else self.view.linker.entity_of_key(key, True)
        names = claim.subject, claim.object if is_file else self.view.linker.display(other) or claim.object
        return _Tie(name_key(claim.subject), other, names, claim.predicate, claim.reference_time, tracked.note)

    def _saying(self, key: str) -> Iterator[_Tie]:
        """A name that is asked about is also looked for in the words, where no rule need have fired."""
        name = self.view.linker.display(key) or self._asked[key]
        spellings = {name_key(each) for each in (name, *self.view.linker.other_names(key))} - {ME, WE}
        found = reversed(self.view.claims.excerpts_with([name, *spellings])) if spellings else ()
        said = {each.note: each.excerpt.reference_time for each in found if names_one_of(each, spellings)}
        condition = "c.note IN (SELECT value FROM json_each(:notes)) AND c.predicate = :kind"
        for placed in self.view.claims.where(condition, notes=json_list(said), kind=CONVERSATION):
            note, title = placed.tracked.note, placed.tracked.claim.subject
            yield _Tie(name_key(title), key, (title, name), MENTIONS, said[note], note)

    def _so_far(self, ties: Iterable[_Tie]) -> Iterator[_Tie]:
        return (t for t in ties if t.conversation != t.other and (not t.at or start_of(t.at) <= self.view.as_of))


class _Search:
    def __init__(self, view: View, predicate: str | None) -> None:
        self.view, self.predicates = view, None if predicate is None else view.vocabulary.meant_by(predicate)
        self.conversations = _Conversations(view, predicate)
        self.ties: dict[frozenset[str], dict[tuple[str, str], _Tie]] = {}
        self.graph: nx.Graph[str] = nx.Graph()
        self.facts: dict[frozenset[str], dict[str, ResolvedFact]] = {}
        self.names: dict[str, str] = {}
        self.is_cut = False
        self._read: set[str] = set()
        self._naming = cache(self._keys_naming)

    def neighbours(self, start: str, depth: int) -> list[list[str]]:
        reached, frontier = {start}, {start}
        for _ in range(depth):
            frontier = self._widen(frontier, reached)
        paths = nx.single_source_shortest_path(self._in_order(), start, depth) if start in self.graph else {}
        return sorted((path for path in paths.values() if path[1:]), key=self._nearest_first)

    def around_conversation(self, start: str) -> list[list[str]]:
        """The conversations that share most with it, each by way of the rarest thing shared; then its own ties."""
        own, shared = self.neighbours(start, 1), defaultdict(list)
        between = {path[1] for path in own}
        self._widen(between, {start, *between})
        for step, ties in self.ties.items():
            tie = next(iter(ties.values()))
            if start not in step and tie.other in between:
                shared[tie.conversation].append((self.graph.degree[tie.other], tie.other))
        paths = sorted(([start, min(ways)[1], other] for other, ways in shared.items()), key=self._nearest_first)
        return sorted(paths, key=lambda path: -len(shared[path[2]])) + own

    def paths(self, start: str, end: str, depth: int) -> list[list[str]]:
        """The search grows from whichever end is cheaper, so a way through a hub is found without reading the hub."""
        reached, frontiers = [{start}, {end}], [{start}, {end}]
        for _ in range(depth):
            side = min((0, 1), key=lambda side: sum(len(self._naming(entity)) + 1 for entity in frontiers[side]))
            frontiers[side] = self._widen(frontiers[side], reached[side]) - {start, end}
        if start == end or start not in self.graph or end not in self.graph or not nx.has_path(self.graph, start, end):
            return []
        shortest_first = nx.shortest_simple_paths(self._in_order(), start, end)
        paths = list(islice(takewhile(lambda path: len(path) <= depth + 1, shortest_first), MOST_PATHS + 1))
        self.is_cut |= len(paths) > MOST_PATHS
        return sorted(paths[:MOST_PATHS], key=self._nearest_first)

    def connection(self, path: list[str]) -> Connection:
        links = [link for step in pairwise(path) for link in self._links(frozenset(step))]
        names = [self.names[entity] for entity in path]
        return Connection(name=names[-1], distance=len(path) - 1, path=names, links=links)

    def _links(self, step: frozenset[str]) -> Iterable[Link]:
        for _, fact in sorted(self.facts.get(step, {}).items()):
            yield Link(
                fact_id=fact.id,
                subject=fact.subject_name,
                predicate=fact.predicate,
                object=fact.object_name,
                qualifier=fact.qualifier or None,
                valid_from=fact.valid_from,
                valid_to=fact.valid_to,
                disputed=fact.is_disputed_at(self.view.as_of),
            )
        yield from map(self.conversations.link, self.ties.get(step, {}).values())

    def _nearest_first(self, path: list[str]) -> tuple[int, int, int, list[str]]:
        """Facts go before conversations, and of those the latest first."""
        steps = [step for step in map(frozenset, pairwise(path)) if step not in self.facts]
        times = [start_of(tie.at) for step in steps[-1:] for tie in self.ties[step].values() if tie.at]
        return len(path), len(steps), -max(times, default=0), path

    def _widen(self, frontier: set[str], reached: set[str]) -> set[str]:
        """Hubs come last, so that it is they that a bound cuts short."""
        fewest_first = sorted(frontier, key=lambda entity: (len(self._naming(entity)), entity))
        for entity in fewest_first:
            self._take_facts_of(entity)
        for key in (key for entity in fewest_first for key in self._naming(entity)):
            if self.is_cut:
                break
            for subject in self.view.entities_for([key]):
                self._take_facts_of(subject)
        fresh = {other for entity in frontier if entity in self.graph for other in self.graph[entity]} - reached
        reached |= fresh
        return fresh

    def _keys_naming(self, entity: str) -> list[str]:
        keys = () if self.is_cut else self.view.linker.keys_of(entity)
        return sorted({subject for key in keys for subject in self.view.claims.subjects_where("object", key)})

    def _take_facts_of(self, entity: str) -> None:
        if entity in self._read:
            return
        if len(self._read) >= MOST_READ:
            self.is_cut = True
            return
        self._read.add(entity)
        for fact in self._joining(self.view.resolution(entity).facts):
            if len(self.graph) >= _MOST_JOINED:
                self.is_cut = True
                return
            self.graph.add_edge(entity, fact.object)
            self.names[entity] = fact.subject_name
            self.names.setdefault(fact.object, fact.object_name)
            # A marriage is listed under both, and is one link.
            key = fact.predicate if fact.predicate in SYMMETRIC else f"{fact.predicate} {fact.id}"
            known = self.facts.setdefault(frozenset((entity, fact.object)), {})
            if not (fact.echo and key in known):
                known[key] = fact
        for tie in self.conversations.ties_of(entity):
            if len(self.graph) >= _MOST_JOINED:
                self.is_cut = True
                return
            ends = tie.conversation, tie.other
            self.graph.add_edge(*ends)
            for end, name in zip(ends, tie.names, strict=True):
                self.names.setdefault(end, name)
            self.ties.setdefault(frozenset(ends), {}).setdefault((tie.kind, name_key(tie.names[1])), tie)

    def _joining(self, facts: list[ResolvedFact]) -> Iterable[ResolvedFact]:
        for fact in facts:
            is_wanted = self.predicates is None or fact.predicate in self.predicates
            if is_wanted and fact.holds_at(self.view.as_of) and joins(self.view, fact):
                yield fact

    def _in_order(self) -> "nx.Graph[str]":
        """Among equally short ways, NetworkX takes the first that it was given."""
        return nx.Graph(sorted((min(edge), max(edge)) for edge in self.graph.edges))
