"""Finds the communities of the graph that facts and links make between entities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from erstwhile_graph.findings.census import Census
from erstwhile_graph.findings.louvain import Graph, louvain
from erstwhile_graph.queries.view import View

_FACT, _LINK = 2, 1  # weights
_SMALLEST = 3
_LIST_OF_LINKS = 6  # in one passage; more are an index, and have little to do with one another


def communities(view: View) -> list[list[str]]:
    """The largest first, and in each the best connected. The same notes always give the same ones."""
    names, graph = _numbered(_weights(Census(view)))
    found = []
    for members in map(set, louvain(graph) if graph else ()):
        ties = {names[one]: sum(weight for other, weight in graph[one].items() if other in members) for one in members}
        found.append(sorted(ties, key=lambda member: (-ties[member], member)))
    return sorted((members for members in found if len(members) >= _SMALLEST), key=lambda m: (-len(m), m))


def _weights(census: Census) -> dict[str, dict[str, int]]:
    """Each edge is under the first of its ends. A tie counts once in each direction, however often it is made."""
    weights: dict[str, dict[str, int]] = defaultdict(dict)
    named = census.entities
    for weight, edges in ((_FACT, census.joined), (_LINK, _links(census))):
        for one, other in _distinct((named[a].key, named[b].key) for a, b in edges if a in named and b in named):
            if one != other:
                later = weights[min(one, other)]
                later[max(one, other)] = later.get(max(one, other), 0) + weight
    return weights


def _distinct(edges: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A set of all the pairs would take several times the memory."""
    ends: dict[str, list[str]] = defaultdict(list)
    for one, other in edges:
        ends[one].append(other)
    return ((one, other) for one, others in ends.items() for other in set(others))


def _numbered(weights: dict[str, dict[str, int]]) -> tuple[list[str], Graph]:
    numbers: dict[str, int] = {}
    graph: dict[int, dict[int, int]] = defaultdict(dict)
    for first in sorted(weights):
        for last, weight in sorted(weights.pop(first).items()):
            one, other = numbers.setdefault(first, len(numbers)), numbers.setdefault(last, len(numbers))
            graph[one][other] = graph[other][one] = weight
    return list(numbers), [graph[number] for number in numbers.values()]


def _links(census: Census) -> Iterator[tuple[str, str]]:
    """A page is tied to what it links. A journal is about nothing, so there the links of one passage are tied."""
    about: dict[int, str] = defaultdict(str)
    about.update((note, entity) for entity, named in census.entities.items() for note in named.pages)
    for _, placed in census.survey.excerpts():
        linked = sorted({census.view.linker.entity(link) for link in placed.excerpt.links})
        if page := about[placed.note]:
            yield from ((page, entity) for entity in linked)
        elif len(linked) <= _LIST_OF_LINKS:
            yield from combinations(linked, 2)
