"""What search knows of a note."""

from typing import Literal, NamedTuple, TypeAlias

from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.search.terms import folded
from erstwhile_graph.times import When

BlockKind: TypeAlias = Literal["heading", "paragraph", "item", "row", "field", "code", "memory"]
Facet: TypeAlias = tuple[str, str]  # something to filter notes by, such as a tag, and its folded value


class TextBlock(NamedTuple):
    """The unit that search finds, such as a paragraph or a list item, as it is cut from a note."""

    text: str  # its lines as they are written
    context: str  # a line each: the note's name, the nearest heading, and all else that says what it is about
    kind: BlockKind
    date: When | None
    session: str
    first_line: int
    last_line: int


class NoteBlocks(NamedTuple):
    """All that search keeps of one revision of a note."""

    blocks: tuple[TextBlock, ...] = ()
    facets: frozenset[Facet] = frozenset()
    scope: str = DEFAULT_SCOPE
    private: bool = False
    masked: tuple[TextBlock, ...] | None = None  # what agents get instead, if it has a secret


class StoredBlock(NamedTuple):
    """A block as the index gives it back."""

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
    """A filter's name and value, in the form in which they are stored and compared."""
    value = value.replace("\\", "/") if name == "workspace" else value
    return name, folded(value.strip().lstrip("#").strip("/"))
