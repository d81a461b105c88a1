from random import Random

import networkx
import pytest

from erstwhile_graph.findings.louvain import louvain


@pytest.mark.parametrize("seed", range(40))
def test_the_communities_are_those_of_networkx(seed):
    chance = Random(seed)
    nodes = chance.randint(2, 200)
    graph, reference = [{} for _ in range(nodes)], networkx.empty_graph(nodes)
    for _ in range(chance.randint(1, 4 * nodes)):
        one, other = chance.sample(range(nodes), 2)
        graph[one][other] = graph[other][one] = weight = chance.randint(1, 3)
        reference.add_edge(one, other, weight=weight)
    assert louvain(graph) == list(map(sorted, networkx.community.louvain_communities(reference, seed=0)))
