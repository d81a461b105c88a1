"""Finds the loop of links that a node lies on."""

from collections import defaultdict
from collections.abc import Callable, Iterable


def loop_through(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """The nodes that lead back to `start`, sorted; empty if there is no loop.

    The graph is discovered link by link from the store, so there is no whole graph to hand to a library.
    """
    predecessors: dict[str, list[str]] = defaultdict(list)
    reached, queue = {start}, [start]
    while queue:
        node = queue.pop()
        for successor in successors(node):
            predecessors[successor].append(node)
            if successor not in reached:
                reached.add(successor)
                queue.append(successor)
    loop: set[str] = set()
    queue = list(predecessors[start])
    while queue:
        if (node := queue.pop()) not in loop:
            loop.add(node)
            queue += predecessors[node]
    return sorted(loop)
