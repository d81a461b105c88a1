"""Finds the communities of the graph that facts and links make between entities."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from erstwhile_graph.findings.census import Census
from erstwhile_graph.queries.view import View

_FACT, _LINK = 2, 1  # weights
_SMALLEST = 3
_LIST_OF_LINKS = 6  # in one passage; more are an index, and have little to do with one another


def communities(view: View) -> list[list[str]]:
    """The Louvain communities of a view: the largest first, and in each the best connected entity first."""
    import networkx as nx  # slow to import, and a plain query must not pay for it

    # Louvain's result depends on the order of nodes and edges. Sorting and a seed make it depend on the notes alone.
    weights = _weights(Census(view))
    graph: nx.Graph[str] = nx.Graph()
    graph.add_weighted_edges_from((*edge, weights.pop(edge)) for edge in sorted(weights))
    found = []
    for members in nx.community.louvain_communities(graph, seed=0):
        ties = {one: sum(edge["weight"] for other, edge in graph[one].items() if other in members) for one in members}
        found.append(sorted(ties, key=lambda member: (-ties[member], member)))
    return sorted((members for members in found if len(members) >= _SMALLEST), key=lambda m: (-len(m), m))


def _weights(census: Census) -> Counter[tuple[str, str]]:
    """The weight of each edge. A fact or a link counts once in each direction, however often it is written."""
    weights: Counter[tuple[str, str]] = Counter()
    named = census.entities
    for weight, edges in ((_FACT, census.joined), (_LINK, _links(census))):
        for one, other in {(named[a].key, named[b].key) for a, b in edges if a != b and a in named and b in named}:
            weights[min(one, other), max(one, other)] += weight
    return weights


def _links(census: Census) -> Iterator[tuple[str, str]]:
    """A page is tied to what it links. A journal is about nothing, so there the links of one passage are tied."""
    about = {note: entity for entity, named in census.entities.items() for note in named.pages}
    for _, placed in census.survey.excerpts():
        linked = sorted({census.view.linker.entity(link) for link in placed.excerpt.links})
        if page := about.get(placed.note):
            yield from ((page, entity) for entity in linked)
        elif len(linked) <= _LIST_OF_LINKS:
            yield from combinations(linked, 2)
