"""What an import from another program did."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceReport:
    """What an import from another program wrote, and what it left out."""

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
