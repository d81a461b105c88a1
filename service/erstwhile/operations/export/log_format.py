"""The records of an exported log. Every later release reads each version, so a released record never changes.

To add a field or a kind of record, raise `VERSION` and give the field a default. Field names are the store's column
names for now; where the two come to differ, `row` and `of` translate.
"""

import zlib
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from erstwhile_graph.store import tombstones
from erstwhile_graph.store.log import PRIVATE

FORMAT, VERSION = "erstwhile-log", 1
EXPORTED_STATE = ("indexed_at", "vault", "git", "llm")

Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**62)]
Time: TypeAlias = Annotated[int, Meta(ge=-62_135_596_800_000_000, lt=253_402_300_800_000_000)]  # years 1 to 9999


class Header(Struct, tag="header", tag_field="record"):
    """The first line. All versions start so, and only `format` and `version` need be there."""

    format: str
    version: int
    written_by: str = ""
    exported_at: int = 0


class Line(Struct, tag_field="record", forbid_unknown_fields=True):
    """Any line after the header."""


class End(Line, tag="end"):
    """The last line, which shows that the file is whole."""

    records: int
    sha256: str  # of the lines before it, in their canonical form


class Record(Line):
    """One row of the store's `table`. `only` is the SQL condition for the rows that are exported."""

    table: ClassVar[str]
    only: ClassVar[str] = "1"

    @classmethod
    def columns(cls) -> tuple[str, ...]:
        return cls.__struct_fields__

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> Self:
        return msgspec.convert(dict(zip(cls.__struct_fields__, row, strict=True)), cls, strict=False)

    def row(self) -> tuple[Any, ...]:
        return astuple(self)


class State(Record, tag="state"):
    """One value of the store's state, such as how far git's history was read."""

    table, only = "meta", f"key IN {EXPORTED_STATE}"
    key: Literal["indexed_at", "vault", "git", "llm"]
    value: Time | str


class Tombstone(Record, tag="tombstone"):
    """The salted digest of something that was purged."""

    table = "tombstones"
    salt: tombstones.Salt
    kind: tombstones.Kind
    digest: str
    words: Count
    cue: Count


class Note(Record, tag="note"):
    """A note, with its last path and its latest revision."""

    table = "notes"
    id: Count
    path: str
    private: bool
    latest: Count

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> Self:
        """Whether a note is withheld follows from the vault that takes the log in."""
        return super().of((*row[:2], row[2] & PRIVATE, row[3]))


class Text(Record, tag="text"):
    """A text that one or more revisions have."""

    table = "texts"
    digest: str
    text: str

    @classmethod
    def columns(cls) -> tuple[str, ...]:
        return "digest", "zlib"

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> Self:
        return cls(row[0], zlib.decompress(row[1]).decode())

    def row(self) -> tuple[Any, ...]:
        return self.digest, zlib.compress(self.text.encode())


class Revision(Record, tag="revision"):
    """One version of a note. One with no digest is a deletion."""

    table = "revisions"
    id: Count
    note: Count
    path: str
    digest: str | None
    recorded_at: Time
    modified_at: Time | None
    conceals: bool
    resumes: Time | None


class Redaction(Record, tag="veil"):
    """A line that became private, and what is shown in its place. `veil` is its stored name."""

    table = "veils"
    note: Count
    line: str
    shown: str
    anchor: str
    through: Count


class Commit(Record, tag="commit"):
    """A git commit that was read."""

    table = "commits"
    id: Count
    hash: str
    author: str
    recorded_at: Time
    dropped_at: Time | None


class CommitEdit(Record, tag="commit_edit"):
    """The lines of a note that a commit changed."""

    table = "commit_edits"
    id: Count
    note: Count
    commit_id: Count
    at: Time
    lines: bytes


class Branch(Record, tag="branch"):
    """A git branch that was left, with its tip at that time."""

    table = "branches"
    name: str
    tip: str
    left_at: Time


class LlmCall(Record, tag="llm_call"):
    """One call to the LLM, with its cost."""

    table = "llm_calls"
    id: Count
    at: Time
    note: Count
    revision: Count
    model: str
    outcome: str
    input_tokens: Count
    output_tokens: Count
    cost: float
    estimated: bool


class LlmAnswer(Record, tag="llm_answer"):
    """What the LLM answered for one piece of a note."""

    table = "llm_answers"
    id: Count
    call: Count
    key: str
    payload: Any

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> Self:
        try:
            return super().of((*row[:3], msgspec.json.decode(row[3])))
        except (msgspec.DecodeError, UnicodeError):
            return super().of((*row[:3], None))  # damaged, so it is asked for again

    def row(self) -> tuple[Any, ...]:
        return self.id, self.call, self.key, msgspec.json.encode(self.payload)


class LlmFailure(Record, tag="llm_failure"):
    """How often asking about a piece has failed."""

    table = "llm_failures"
    key: str
    times: Count


RECORDS: tuple[type[Record], ...] = (
    *(State, Tombstone, Note, Text, Revision, Redaction, Commit, CommitEdit, Branch),
    *(LlmCall, LlmAnswer, LlmFailure),
)
