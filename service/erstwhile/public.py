"""The whole public Python API, which `erstwhile` hands out."""

from erstwhile.core.store.backups import Backup
from erstwhile.core.version import __version__
from erstwhile.indexing.indexer import IndexReport
from erstwhile.indexing.plugins.interface import Extractor, Note, Statement
from erstwhile.operations.backup.reports import ExportReport, ImportReport, PurgeReport
from erstwhile.operations.editing.sections import WrittenNote
from erstwhile.operations.importing.report import SourceReport
from erstwhile.operations.llm.report import InferReport
from erstwhile.operations.memory.records import (
    ChangedPage,
    ContextPack,
    Cursor,
    Delta,
    Forgotten,
    OpenThread,
    PackedCard,
    Recall,
    RecalledFact,
    RecalledPassage,
    Remembered,
)
from erstwhile.operations.synthesis.records import Citation, Cost, Synthesis
from erstwhile.vault import Vault
from erstwhile_graph.errors import (
    DeniedError,
    ErstwhileError,
    InvalidArgumentError,
    MirrorError,
    NotFoundError,
    StoreBusyError,
    StoreError,
    VaultError,
)
from erstwhile_graph.records.connections import Connection, Link
from erstwhile_graph.records.decisions import Decision
from erstwhile_graph.records.entities import Entity
from erstwhile_graph.records.explanations import Explanation, Finding, Reason
from erstwhile_graph.records.facts import Blame, Change, Contradiction, Fact, Side, TimelineEntry
from erstwhile_graph.records.health import Health, LlmHealth, LlmUsage, Problem
from erstwhile_graph.records.hits import Hit, Hits, Replacement
from erstwhile_graph.records.jobs import Duplicate, Job, Proposal, Topic
from erstwhile_graph.records.mirror import MirrorHit, MirrorReport, MirrorStatus
from erstwhile_graph.records.pages import Page
from erstwhile_graph.records.sources import Source
from erstwhile_graph.times import When

__all__ = [
    "Backup",
    "Blame",
    "Change",
    "ChangedPage",
    "Citation",
    "Connection",
    "ContextPack",
    "Contradiction",
    "Cost",
    "Cursor",
    "Decision",
    "Delta",
    "DeniedError",
    "Duplicate",
    "Entity",
    "ErstwhileError",
    "Explanation",
    "ExportReport",
    "Extractor",
    "Fact",
    "Finding",
    "Forgotten",
    "Health",
    "Hit",
    "Hits",
    "ImportReport",
    "IndexReport",
    "InferReport",
    "InvalidArgumentError",
    "Job",
    "Link",
    "LlmHealth",
    "LlmUsage",
    "MirrorError",
    "MirrorHit",
    "MirrorReport",
    "MirrorStatus",
    "NotFoundError",
    "Note",
    "OpenThread",
    "PackedCard",
    "Page",
    "Problem",
    "Proposal",
    "PurgeReport",
    "Reason",
    "Recall",
    "RecalledFact",
    "RecalledPassage",
    "Remembered",
    "Replacement",
    "Side",
    "Source",
    "SourceReport",
    "Statement",
    "StoreBusyError",
    "StoreError",
    "Synthesis",
    "TimelineEntry",
    "Topic",
    "Vault",
    "VaultError",
    "When",
    "WrittenNote",
    "__version__",
]
