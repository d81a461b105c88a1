"""The Louvain method. It gives what NetworkX gives with the seed 0, which needs several times the memory."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import TypeAlias

Graph: TypeAlias = list[dict[int, int]]  # for each node, the weight of its edge to each neighbour

_LEAST_GAIN = 1e-7


def louvain(graph: Graph) -> list[list[int]]:
    """The nodes of each community. The graph has at least one edge."""
    chance, community_of = Random(0), list(range(len(graph)))
    graph = _merged(graph, community_of)  # ties go by the order of neighbours, which this sets as NetworkX does
    while True:
        before, moved = _modularity(graph), _moved(graph, chance)
        graph, community_of = _merged(graph, moved), [moved[node] for node in community_of]
        if _modularity(graph) - before <= _LEAST_GAIN:
            break
    members: list[list[int]] = [[] for _ in graph]
    for node, community in enumerate(community_of):
        members[community].append(node)
    return members


def _moved(graph: Graph, chance: Random) -> list[int]:
    """The community of each node, once none gains by joining a neighbour's."""
    degrees, community_of, order = _degrees(graph), list(range(len(graph))), list(range(len(graph)))
    totals, size = degrees.copy(), sum(degrees) / 2
    scale, has_moved = 2 * size**2, True
    chance.shuffle(order)
    while has_moved:
        has_moved = False
        for node in order:
            ties: dict[int, int] = defaultdict(int)
            for other, weight in graph[node].items():
                if other != node:
                    ties[community_of[other]] += weight
            own, degree = community_of[node], degrees[node]
            totals[own] -= degree
            best, best_gain, leaving = own, 0.0, -ties[own] / size + totals[own] * degree / scale
            for community, weight in ties.items():
                if (gain := leaving + weight / size - totals[community] * degree / scale) > best_gain:
                    best, best_gain = community, gain
            totals[best] += degree
            community_of[node], has_moved = best, has_moved or best != own
    numbers = {community: number for number, community in enumerate(sorted(set(community_of)))}
    return [numbers[community] for community in community_of]


def _merged(graph: Graph, community_of: Sequence[int]) -> Graph:
    """With one node for each community."""
    merged: Graph = [{} for _ in range(max(community_of) + 1)]
    for node, edges in enumerate(graph):
        for neighbour, weight in edges.items():
            if neighbour >= node:
                one, other = community_of[node], community_of[neighbour]
                merged[one][other] = merged[other][one] = merged[one].get(other, 0) + weight
    return merged


def _modularity(graph: Graph) -> float:
    """With each node as a community."""
    degrees = _degrees(graph)
    total = sum(degrees)
    return sum(2 * graph[node].get(node, 0) / total - (degree / total) ** 2 for node, degree in enumerate(degrees))


def _degrees(graph: Graph) -> list[int]:
    return [sum(edges.values()) + edges.get(node, 0) for node, edges in enumerate(graph)]  # a loop has two ends
