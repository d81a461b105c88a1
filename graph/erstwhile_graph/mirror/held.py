"""What the server holds, and whether that is what it should."""

from typing import Any, NamedTuple

from neo4j.time import DateTime

from erstwhile_graph.mirror.elements import Edge, Node, Properties
from erstwhile_graph.names import name_key


class HeldNode(NamedTuple):
    """A node as the server holds it."""

    uuid: str
    digest: str | None
    name: Any
    note: Any
    edges: Any
    labels: list[str]
    properties: Properties | None  # only if digests are not trusted

    def matches(self, node: Node) -> bool:
        if self.digest != node.digest or self.properties is None:
            return self.digest == node.digest
        if node.any_spelling and name_key(str(self.name)) != name_key(node.properties["name"]):
            return False
        labels = set(node.properties.get("labels", ["Episodic"])) - {"Entity"}
        return labels <= set(self.labels) and _agree(self.properties, node.compared)


class HeldEdge(NamedTuple):
    """A relationship as the server holds it."""

    id: str
    type: str
    source: str
    target: Any
    uuid: Any
    digest: str | None
    episodes: Any
    properties: Properties | None

    def matches(self, edge: Edge) -> bool:
        if (self.type, self.source, self.target, self.digest) != (edge.type, edge.source, edge.target, edge.digest):
            return False
        return self.properties is None or _agree(self.properties, edge.properties)


def _agree(held: Properties, wanted: Properties) -> bool:
    """Further properties, such as embeddings, are their owner's business."""
    return all(_native(held.get(key)) == value for key, value in wanted.items())


def _native(value: object) -> object:
    return value.to_native() if isinstance(value, DateTime) else value
