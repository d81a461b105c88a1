"""Compares a part of the graph, or all of it, with the mirror, and gives the writes that would mend each difference."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import to_builtins
from neo4j.time import DateTime

from erstwhile_graph.mirror import cypher
from erstwhile_graph.mirror.elements import Edge, Elements, Endpoint, Node, Properties
from erstwhile_graph.mirror.server import Server, Write
from erstwhile_graph.names import name_key
from erstwhile_graph.times import datetime_of

_Item = TypeVar("_Item")
_BATCH = 250  # subjects or notes that are compared at a time
_ROWS = 5000  # in one statement
_EXAMPLES = 10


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
        if node.any_spelling and name_key(str(self.name)) not in (
            *node.any_spelling,
            name_key(node.properties["name"]),
        ):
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


@dataclass
class Tally:
    """How many nodes and relationships were missing, different or extra, with some examples."""

    facts: int = 0  # that were compared
    counts: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    def add(self, kind: Literal["missing", "different", "extra"], what: object) -> None:
        self.counts[kind] += 1
        if len(self.examples) < _EXAMPLES:
            self.examples.append(f"{kind}: {str(what)[:200]}")


@dataclass
class Comparison:
    """One comparison with the mirror. Each batch has its own snapshot, so a slow server does not hold up the store."""

    server: Server
    snapshot: Callable[[], AbstractContextManager[Elements]]
    progress: Callable[[str, int, int], None]
    whole: bool
    thorough: bool  # it trusts no digest, and counts what others have put into the group
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        # Where everything is compared, one listing spares asking about each node that is not there.
        self._listed = {uuid for (uuid,) in self.server.read(cypher.HELD_UUIDS)} if self.whole else None
        self._checked: set[str] = set()  # nodes
        self._sources: set[str] = set()  # nodes whose outgoing relationships were compared
        self._unsettled: set[str] = set()  # nodes that gained or lost one
        self._made: set[str] = set()  # nodes that were missing
        self._cited: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)  # for each episode, facts and ends
        self._redone: set[str] = set()  # facts that were held for the subjects compared
        self._notes: dict[str, int] = {}
        self._episodes: set[str] = set()  # that may have to change

    def facts(self, subjects: Collection[str]) -> Iterator[list[Write]]:
        for done, batch in _batches(sorted(subjects), _BATCH):
            self.progress("Comparing facts with the mirror", done, len(subjects))
            yield self._subjects(batch)

    def episodes(self, notes: Iterable[int]) -> Iterator[list[Write]]:
        """Compares the episodes of these notes and of the facts that differed, or else all of them."""
        with self.snapshot() as elements:
            edited = {elements.uuid("note", note): note for note in notes}
        self._notes |= edited
        uuids = sorted(self._cited if self.whole else self._episodes | edited.keys())
        for done, batch in _batches(uuids, _BATCH):
            self.progress("Comparing notes with the mirror", done, len(uuids))
            yield self._notes_of(batch)

    def leftovers(self) -> Iterator[list[Write]]:
        """Finds what the mirror should not hold. It runs after all that should be there was compared."""
        held = self._listed or ()
        self._unsettled.update(held)
        for _, batch in _batches([uuid for uuid in held if uuid not in self._sources], _ROWS):
            yield self._edges([], self._held_edges(batch))
        if self.thorough:
            removals = {cypher.STRAY_EDGES: cypher.DELETE_EDGES, cypher.STRAY_NODES: cypher.RELABEL["Gone"]}
            for find, remove in removals.items():
                strays = [id_ for (id_,) in self.server.read(find)]
                for _ in strays:
                    self.tally.add("extra", "something that Erstwhile did not write")
                yield _writes(remove, strays)

    def standing(self) -> Iterator[list[Write]]:
        """Relabels or removes nodes by the relationships that the server holds, so those must be written first."""
        named = {uuid for episode, facts in self._cited.items() for ends in facts.values() for uuid in (episode, *ends)}
        for _, batch in _batches(list(self._unsettled - (self._made & named)), _ROWS):
            by_label: dict[str, list[str]] = defaultdict(list)
            for id_, label in self.server.read(cypher.MISPLACED, uuids=batch):
                self.tally.add("extra" if label == "Gone" else "different", "a node, by the facts that name it")
                by_label[label].append(id_)
            yield [Write(cypher.RELABEL[label], ids, len(ids)) for label, ids in by_label.items()]

    def _subjects(self, keys: list[str]) -> list[Write]:
        edges: list[Edge] = []
        names: dict[str, Endpoint] = {}
        with self.snapshot() as elements:
            sources = {elements.uuid("entity", key): key for key in keys}
            for subject in map(elements.subject, keys):
                edges += subject.edges
                names.update((uuid, name) for uuid, name in subject.ends.items() if uuid not in names)
                self._notes |= subject.notes
            nodes = [elements.node(uuid, name) for uuid, name in names.items() if uuid not in self._checked]
        bare = sources.keys() - names.keys() - self._checked  # a page with no fact of its own may still be an object
        held_nodes, held = self._held_nodes([*bare, *(node.uuid for node in nodes)]), self._held_edges(sources)
        with self.snapshot() as elements:
            for uuid in bare & held_nodes.keys():
                page = Endpoint(sources[uuid], False, str(held_nodes[uuid].name), datetime_of(0))
                nodes.append(elements.node(uuid, page))
        self._redone.update(str(edge.uuid) for edge in held)
        for edge in (edge for edge in edges if edge.type == "RELATES_TO"):
            self.tally.facts += 1
            for episode in edge.properties["episodes"]:
                self._cited[episode][edge.uuid] = edge.source, edge.target
        return self._nodes(cypher.PUT_NAMES, nodes, held_nodes) + self._edges(edges, held)

    def _notes_of(self, uuids: list[str]) -> list[Write]:
        held_nodes = self._held_nodes(uuids)
        # The facts of the subjects that were not compared are as the server has them.
        kept = {uuid: set(node.edges or ()) - self._redone for uuid, node in held_nodes.items() if not self.whole}
        others = list({edge for edges in kept.values() for edge in edges})
        ends = {uuid: (s, t) for uuid, s, t in self.server.read(cypher.ENDS, uuids=others)} if others else {}
        nodes: list[Node] = []
        mentions: list[Edge] = []
        with self.snapshot() as elements:
            for uuid in uuids:
                cited = {edge: ends[edge] for edge in kept.get(uuid, ()) if edge in ends} | self._cited.get(uuid, {})
                note = self._notes.get(uuid) or (held_nodes[uuid].note if uuid in held_nodes else None)
                if note and (node := elements.episode(uuid, note, sorted(cited))):
                    nodes.append(node)
                    mentions += elements.mentions(node, note, {end for pair in cited.values() for end in pair})
        return self._nodes(cypher.PUT_EPISODES, nodes, held_nodes) + self._edges(mentions, self._held_edges(uuids))

    def _nodes(self, statement: str, wanted: list[Node], held: dict[str, HeldNode]) -> list[Write]:
        rows = []
        for node in wanted:
            self._checked.add(node.uuid)
            if not ((was := held.get(node.uuid)) and was.matches(node)):
                self.tally.add("different" if was else "missing", node.properties["name"])
                self._unsettled.add(node.uuid)
                self._made.update(() if was else [node.uuid])
                rows.append(to_builtins(node.properties) | {"digest": node.digest})
        return _writes(statement, rows)

    def _edges(self, wanted: list[Edge], held: list[HeldEdge]) -> list[Write]:
        """One that differs is deleted and made anew, since its ends cannot be changed."""
        unsent, replaced, deleted = {edge.uuid: edge for edge in wanted}, set(), []
        for was in held:
            edge = unsent.get(str(was.uuid))
            if edge and was.matches(edge):
                del unsent[edge.uuid]
                continue
            if edge:
                replaced.add(edge.uuid)
            else:
                self.tally.add("extra", f"{was.type} {was.uuid}")
            deleted.append(was.id)
            self._unsettled.update((was.source, str(was.target)))
            self._episodes.update(was.episodes if isinstance(was.episodes, list) else ())
        by_type: dict[str, list[Edge]] = defaultdict(list)
        for uuid, edge in unsent.items():
            self.tally.add("different" if uuid in replaced else "missing", edge.properties.get("fact", edge.type))
            self._unsettled.update((edge.source, edge.target))
            self._episodes.update(edge.properties.get("episodes", ()))
            by_type[edge.type].append(edge)
        created = (_creation(batch) for edges in by_type.values() for _, batch in _batches(edges, _ROWS))
        return [*_writes(cypher.DELETE_EDGES, deleted), *created]

    def _held_nodes(self, uuids: list[str]) -> dict[str, HeldNode]:
        return {row[0]: HeldNode(*row) for row in self._held(cypher.HELD_NODES, uuids)}

    def _held_edges(self, sources: Collection[str]) -> list[HeldEdge]:
        self._sources.update(sources)
        return [HeldEdge(*row) for row in self._held(cypher.HELD_EDGES, sources)]

    def _held(self, statement: str, uuids: Iterable[str]) -> list[list[Any]]:
        uuids = [uuid for uuid in uuids if self.thorough or self._listed is None or uuid in self._listed]
        return self.server.read(statement, uuids=uuids, thorough=self.thorough) if uuids else []


def _batches(items: list[_Item], size: int) -> Iterator[tuple[int, list[_Item]]]:
    return ((start, items[start : start + size]) for start in range(0, len(items), size))


def _writes(statement: str, rows: list[Any]) -> list[Write]:
    return [Write(statement, batch, len(batch)) for _, batch in _batches(rows, _ROWS)]


def _creation(edges: list[Edge]) -> Write:
    """Of one type, and so with the same properties."""
    times: dict[datetime, int] = {}
    by_source: dict[str, list[list[Any]]] = defaultdict(list)
    for edge in edges:
        values = (times.setdefault(v, len(times)) if isinstance(v, datetime) else v for v in edge.properties.values())
        by_source[edge.source].append([edge.target, *values, edge.digest])
    statement = cypher.create_edges(edges[0].type, [*edges[0].properties, "digest"])
    return Write(statement, [list(row) for row in by_source.items()], len(edges), list(times))
