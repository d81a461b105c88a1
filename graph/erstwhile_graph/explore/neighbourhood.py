"""The things that facts join to a name, in columns: what points at it, the name, what it points at, and a step beyond.

Who gets a place, and where, follows from the facts of all times as the notes stand today. So no clock moves a node.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, groupby, islice, zip_longest
from typing import NamedTuple

import networkx as nx
from msgspec import Struct

from erstwhile_graph.explore.outline import Surroundings
from erstwhile_graph.queries.entities import name_meant, similar_names, topic
from erstwhile_graph.queries.facts import joins
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.store.codec import decode
from erstwhile_graph.store.job_results import JobResults
from erstwhile_graph.times import MAX_INSTANT

_READ = 40  # of the subjects that name it
_IN_A_COLUMN = 14
_BEYOND_EACH = 3
_TOPICS = 6


class Node(Struct):
    """An entity, and its place in the drawing."""

    key: str
    name: str
    column: int  # -2 to 2, with the name that was asked for at 0
    row: float  # from the middle
    parent: str | None
    present: bool  # a fact joins it at the chosen time
    topic: int | None = None


class Edge(Struct):
    """A fact that joins two nodes."""

    id: str
    source: str
    target: str
    predicate: str
    disputed: bool


class Neighbourhood(Struct, kw_only=True):
    """The drawing of the graph around one name, and what it leaves out."""

    name: str
    found: bool
    suggestions: list[str]
    nodes: list[Node]
    edges: list[Edge]
    topics: list[str]
    left_out: dict[str, int]  # facts of the chosen time that have no place, by predicate
    unread: int
    span: tuple[int, int] | None  # in milliseconds, within which something changes


class _Seat(NamedTuple):
    name: str
    column: int
    parent: str | None


def neighbourhood(view: View, name: str) -> Neighbourhood:
    """Lays out the entities within two facts of a name."""
    here = Surroundings(view, name_meant(view, name), _READ)
    latest = view if view.filter.known_at == LATEST else view.known_at(LATEST)
    today = here if latest is view else Surroundings(latest, here.asked, _READ)
    centre, links = today.entities[0], _links(here)

    def key_of(entity: str) -> str:
        """Under today's names, so that a node keeps its place through a rename too."""
        return centre if entity in here.entities else latest.linker.entity_of_key(entity)

    seats = _seats(today)
    rows = _rows(seats)
    for fact in links:  # what the notes have since taken back stands below the rest
        column, other, spelling = _far_end(fact, here)
        taken = [rows[key] for key, seat in seats.items() if seat.column == column]
        if key_of(other) not in seats and latest is not view and len(taken) < _IN_A_COLUMN + _BEYOND_EACH:
            seats[key_of(other)], rows[key_of(other)] = _Seat(spelling, column, centre), max(taken, default=-1) + 1

    holding = [fact for fact in links if fact.holds_at(view.as_of)]
    near = {end for fact in holding for end in (fact.subject, fact.object) if key_of(end) in seats} - {*here.entities}
    beyond = (fact for entity in sorted(near) for fact in _onward(view, entity) if fact.holds_at(view.as_of))
    seated = (f for f in chain(holding, beyond) if key_of(f.subject) in seats and key_of(f.object) in seats)
    drawn = {fact.id: fact for fact in seated if key_of(fact.subject) != key_of(fact.object)}
    names = {key_of(fact.object): fact.object_name for fact in drawn.values()}
    names |= {key_of(fact.subject): fact.subject_name for fact in drawn.values()} | {centre: here.name}
    nodes = [
        Node(key, names.get(key, seat.name), seat.column, rows[key], seat.parent, key in names)
        for key, seat in seats.items()
    ]
    found = bool(links or here.own or here.incoming or here.pages or today.own or today.incoming or today.pages)
    times = [edge // 1000 for fact in _links(today) for edge in fact.window if abs(edge) < MAX_INSTANT]
    return Neighbourhood(
        name=here.name,
        found=found,
        suggestions=[] if found else similar_names(view, name),
        nodes=nodes,
        edges=[
            Edge(fact.id, key_of(fact.subject), key_of(fact.object), fact.predicate, fact.is_disputed_at(view.as_of))
            for fact in drawn.values()
        ],
        topics=_mark_topics(latest, nodes),
        left_out=dict(Counter(fact.predicate for fact in holding if fact.id not in drawn)),
        unread=here.unread,
        span=(min(times), max(times)) if times else None,
    )


def _links(around: Surroundings) -> list[ResolvedFact]:
    return [fact for fact in (*around.own, *around.incoming) if joins(around.view, fact)]


def _onward(view: View, entity: str) -> list[ResolvedFact]:
    return [fact for fact in view.resolution(entity).facts if joins(view, fact)]


def _far_end(fact: ResolvedFact, around: Surroundings) -> tuple[int, str, str]:
    is_own = fact.subject in around.entities
    return (1, fact.object, fact.object_name) if is_own else (-1, fact.subject, fact.subject_name)


def _seats(around: Surroundings) -> dict[str, _Seat]:
    centre = around.entities[0]
    seats, links = {centre: _Seat(around.name, 0, None)}, _links(around)
    for column in (1, -1):
        side = (f for f in links if (end := _far_end(f, around))[0] == column and end[1] not in seats)
        chosen = islice(_in_turns(side), _IN_A_COLUMN)
        for fact in sorted(chosen, key=lambda fact: (fact.predicate, fact.window, _far_end(fact, around))):
            _, other, spelling = _far_end(fact, around)
            seats.setdefault(other, _Seat(spelling, column, centre))
    for column in (1, -1):
        near = [key for key, seat in seats.items() if seat.column == column]
        share = max(1, min(_BEYOND_EACH, _IN_A_COLUMN // max(1, len(near))))
        for parent in near:
            fresh = (fact for fact in _in_turns(_onward(around.view, parent)) if fact.object not in seats)
            for fact in islice(fresh, share):
                seats[fact.object] = _Seat(fact.object_name, 2 * column, parent)
    return seats


def _in_turns(facts: Iterable[ResolvedFact]) -> Iterable[ResolvedFact]:
    """Each predicate gets a place before any gets a second, and within one the latest facts do."""
    by_predicate = defaultdict(list)
    for fact in sorted(facts, key=lambda f: (f.predicate, -f.window[1], f.subject, f.object)):
        by_predicate[fact.predicate].append(fact)
    return filter(None, chain(*zip_longest(*by_predicate.values())))


def _rows(seats: dict[str, _Seat]) -> dict[str, float]:
    """A row is the distance between two nodes of a column."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(seats)
    columns = {column: [key for key, seat in seats.items() if seat.column == column] for column in range(-2, 3)}
    filled = {column: keys for column, keys in columns.items() if keys}
    places = nx.multipartite_layout(graph, subset_key=filled)
    longest = max(filled.values(), key=len)
    step = float(places[longest[1]][1] - places[longest[0]][1]) if longest[1:] else 1.0
    rows = {key: round(float(places[key][1]) / step, 2) for key in seats}
    for beyond in (columns[-2], columns[2]):  # each goes as near to its parent as the one above allows
        free = -len(longest) / 2
        for parent, group in groupby(beyond, key=lambda key: seats[key].parent or key):
            children = list(group)
            first = max(free, rows[parent] - (len(children) - 1) / 2)
            rows |= {key: first + number for number, key in enumerate(children)}
            free = first + len(children)
    return rows


def _mark_topics(latest: View, nodes: list[Node]) -> list[str]:
    """As the job last found them. It read every scope, so a view of one has none."""
    stored = None if latest.filter.scope else JobResults(latest.db).get("topics", latest.filter.private)
    communities = decode(stored.findings, list[list[str]]) if stored and stored.findings else []
    number_of = {member: number for number, members in enumerate(communities) for member in members}
    names: list[str] = []
    for number, _ in Counter(number_of[node.key] for node in nodes if node.key in number_of).most_common(_TOPICS):
        if found := topic(latest, communities[number], most=2):
            for node in nodes:
                node.topic = len(names) if number_of.get(node.key) == number else node.topic
            names.append(found.name)
    return names
