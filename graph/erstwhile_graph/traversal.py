"""Walks a graph whose links are looked up one node at a time, so that there is no whole graph to give NetworkX."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node")


def reachable(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """The starts and all that they lead to, each once, in breadth-first order."""
    reached = list(dict.fromkeys(starts))
    seen = set(reached)
    for node in reached:
        for other in neighbours(node):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return reached
