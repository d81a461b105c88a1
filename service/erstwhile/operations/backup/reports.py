"""What an export, an import, a restore and a purge tell their caller."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from erstwhile.core.store.backups import Backup

ExportFormat: TypeAlias = Literal["jsonl", "csv", "graphml"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportReport:
    """What was written."""

    file: Path
    format: ExportFormat
    records: int  # lines of JSON, or facts
    private_notes: int  # in the vault
    includes_private: bool
    warnings: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportReport:
    """What an import or a restore brought in."""

    source: Path
    changed: bool  # False if the store held all of it already
    notes: int  # in the source
    revisions: int
    set_aside: Backup | None  # the store as it was
    warnings: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class PurgeReport:
    """What a purge erased, or would."""

    done: bool
    notes: list[str]  # erased whole
    rewritten: list[str]  # notes that lose a phrase
    matches: list[str]  # each way in which the phrase is written
    revisions: int
    llm_answers: int
    backups: int
    still_in: list[str]  # files of the vault, as PATH or PATH:LINE
    warnings: list[str]
