"""The kinds of source, and what an import of one did."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, cast, get_args

from erstwhile_graph.errors import InvalidArgumentError

SourceKind: TypeAlias = Literal["claude-code", "gemini", "opencode", "mnemo-mcp", "mcp-memory"]
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "mnemo": "mnemo-mcp", "memory-server": "mcp-memory"}


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceReport:
    kind: str
    source: Path
    dry_run: bool  # then it says what would be done
    files: int  # that were read
    created: list[str]  # notes
    extended: list[str]
    turns: int  # that were added
    facts: int  # remembered facts, observations and relations that were added
    deleted: int  # notes and facts that the user deleted, and that were not written again
    broken: int  # lines; this and the following count all that was read, new or not
    unknown: dict[str, int]  # records, by their type
    abandoned: int  # turns that a rewind took back
    shortened: int
    secrets: int
    private: int
    problems: list[str]  # files that could not be read or written
    warnings: list[str]


def read_kind(value: object) -> SourceKind:
    name = str(value).strip().lower()
    if (name := _OTHER_NAMES.get(name, name)) not in get_args(SourceKind):
        remedy = f"The kinds are {', '.join(get_args(SourceKind))}."
        raise InvalidArgumentError(f"Nothing can be imported from “{str(value)[:80]}”.", remedy)
    return cast(SourceKind, name)
