"""An entity's neighbours, and the paths between two. A fact is followed in either direction."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice, pairwise, takewhile

import networkx as nx

from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.queries.conversations import Conversations, Tie
from erstwhile_graph.queries.facts import joins
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records.connections import Connection, Link
from erstwhile_graph.records.pages import Page
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.times import start_of

MOST_READ = 2000  # entities whose facts one question may read
MOST_JOINED = 10_000  # entities that it may reach, since one subject may name thousands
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


class _Search:
    def __init__(self, view: View, predicate: str | None) -> None:
        self.view, self.predicates = view, None if predicate is None else view.vocabulary.meant_by(predicate)
        self.conversations = Conversations(view, predicate)
        self.ties: dict[frozenset[str], dict[tuple[str, str], Tie]] = {}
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
            if len(self.graph) >= MOST_JOINED:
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
            if len(self.graph) >= MOST_JOINED:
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
