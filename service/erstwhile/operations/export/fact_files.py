"""Writes facts for other programs: as a table, and as a graph."""

import codecs
import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Fact
from erstwhile_graph.resolve.results import ResolvedFact

_COLUMNS = (
    *("id", "subject", "predicate", "object", "qualifier", "valid_from", "valid_to", "state", "recorded_at"),
    *("last_confirmed", "disputed", "confidence", "supersedes", "superseded_by", "path", "line", "quote", "sources"),
)
# Also after a semicolon, where a spreadsheet that expects that separator starts a new cell.
_FORMULA = re.compile(r"^(?=[\t\r]|\s*[=+\-@＝＋－＠])|(?<=;)(?=[=+\-@])")
# Controls but tab and line feed, what turns the direction of text, and what XML cannot hold.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def write_facts(whole: View, format_: str, private: bool, history: bool, stream: BinaryIO) -> int:
    """Writes the current facts, or with `history` all, as CSV or GraphML. Returns how many."""
    view = View(whole.db, replace(whole.filter, private=private), whole.now, whole.as_of)
    facts = [f for f in facts_of(view, view.subjects()) if not f.echo and (history or f.holds_at(view.as_of))]
    (_write_csv if format_ == "csv" else _write_graphml)(view, facts, stream)
    return len(facts)


def _write_csv(view: View, facts: Sequence[ResolvedFact], stream: BinaryIO) -> None:
    stream.write(codecs.BOM_UTF8)  # without it, Excel guesses another encoding
    writer, presenter = csv.DictWriter(codecs.getwriter("utf-8")(stream), _COLUMNS), Presenter(view)
    writer.writeheader()
    for fact in facts:
        writer.writerow({key: _as_cell(value) for key, value in _fields(presenter.fact(fact)).items()})


def _write_graphml(view: View, facts: Sequence[ResolvedFact], stream: BinaryIO) -> None:
    """An entity is one node. A plain value is a node for each fact, or all that is `active` would look related."""
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    presenter = Presenter(view)
    nodes: dict[str | int, str] = {}

    def node(key: str | int, name: str, kind: str) -> str:
        if key not in nodes:
            nodes[key] = f"n{len(nodes)}"
            graph.add_node(nodes[key], label=_harmless(name), kind=kind)
        return nodes[key]

    for number, fact in enumerate(facts):
        start = node(fact.subject, fact.subject_name, "entity")
        end = node(fact.object, fact.object_name, "entity") if fact.named else node(number, fact.object_name, "value")
        fields = _fields(presenter.fact(fact))
        fields |= {"fact_id": fields.pop("id"), "label": fact.predicate}
        data = {key: value for key, value in fields.items() if value != ""}
        graph.add_edge(start, end, number, **data)
    networkx.write_graphml_xml(graph, stream)


def _fields(fact: Fact) -> dict[str, str | float]:
    first = fact.sources[0]
    values = (
        *(fact.id, fact.subject, fact.predicate, fact.object, fact.qualifier, fact.valid_from, fact.valid_to),
        *(fact.state, fact.recorded_at.isoformat(), fact.last_confirmed, fact.disputed, float(fact.confidence)),
        *(" ".join(fact.supersedes), " ".join(fact.superseded_by), first.path, first.lines[0], first.quote),
        fact.source_count,
    )
    plain = (value if isinstance(value, int | float) else _harmless(str(value or "")) for value in values)
    return dict(zip(_COLUMNS, plain, strict=True))


def _harmless(text: str) -> str:
    return _HARMFUL.sub("\ufffd", text)


def _as_cell(value: str | float) -> str:
    return _FORMULA.sub("'", value) if isinstance(value, str) else str(value).lower()
