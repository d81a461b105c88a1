"""What search knows of a note."""

from typing import Literal, NamedTuple, TypeAlias

from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.search.terms import folded
from erstwhile_graph.times import When

BlockKind: TypeAlias = Literal["heading", "paragraph", "item", "row", "field", "code", "memory"]
Facet: TypeAlias = tuple[str, str]  # something to filter notes by, such as a tag, and its folded value


class TextBlock(NamedTuple):
    text: str  # its lines as they are written
    context: str  # a line each: the note's name, the nearest heading, and all else that says what it is about
    kind: BlockKind
    date: When | None
    session: str
    first_line: int
    last_line: int


class NoteBlocks(NamedTuple):
    blocks: tuple[TextBlock, ...] = ()
    facets: frozenset[Facet] = frozenset()
    scope: str = DEFAULT_SCOPE
    private: bool = False
    masked: tuple[TextBlock, ...] | None = None  # what agents get instead, if it has a secret


class StoredBlock(NamedTuple):
    row: int
    note: int
    place: int  # among its note's blocks. Like its lines, it is where the block last stood.
    first_line: int
    last_line: int
    kind: BlockKind
    date: str | None
    starts: int | None  # the first instant of its date
    context: str
    text: str


def facet(name: str, value: str) -> Facet:
    value = value.replace("\\", "/") if name == "workspace" else value
    return name, folded(value.strip().lstrip("#").strip("/"))
