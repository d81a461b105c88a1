"""Finds the communities of the graph that facts and links make between entities."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import networkx

from erstwhile_graph.findings.census import Census
from erstwhile_graph.queries.view import View

_FACT, _LINK = 2, 1  # weights
_SMALLEST = 3
_LIST_OF_LINKS = 6  # in one passage; more are an index, and have little to do with one another


def communities(view: View) -> list[list[str]]:
    """The largest first, and in each the best connected. The same notes always give the same ones."""
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_weighted_edges_from((*ends, weight) for ends, weight in sorted(_weights(Census(view)).items()))
    found = []
    for members in networkx.community.louvain_communities(graph, seed=0) if graph else ():
        ties = {one: sum(e["weight"] for other, e in graph[one].items() if other in members) for one in members}
        found.append(sorted(members, key=lambda member: (-ties[member], member)))
    return sorted((members for members in found if len(members) >= _SMALLEST), key=lambda m: (-len(m), m))


def _weights(census: Census) -> Counter[tuple[str, str]]:
    weights: Counter[tuple[str, str]] = Counter()
    named = census.entities
    for weight, edges in ((_FACT, set(census.joined)), (_LINK, set(_links(census)))):
        for one, other in edges:
            if one != other and one in named and other in named:
                weights[named[min(one, other)].key, named[max(one, other)].key] += weight  # one copy of each key
    return weights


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
