"""A temporal knowledge graph for markdown notes. What this module exports is the whole public Python API."""

from erstwhile.indexing.indexer import IndexReport
from erstwhile.vault import Vault
from erstwhile.version import __version__
from erstwhile_graph.errors import (
    ErstwhileError,
    InvalidArgumentError,
    NotFoundError,
    StoreBusyError,
    StoreError,
    VaultError,
)
from erstwhile_graph.records import (
    Blame,
    Change,
    Contradiction,
    Entity,
    Fact,
    Health,
    Page,
    Problem,
    Side,
    Source,
    TimelineEntry,
)
from erstwhile_graph.times import When

__all__ = [
    "Blame",
    "Change",
    "Contradiction",
    "Entity",
    "ErstwhileError",
    "Fact",
    "Health",
    "IndexReport",
    "InvalidArgumentError",
    "NotFoundError",
    "Page",
    "Problem",
    "Side",
    "Source",
    "StoreBusyError",
    "StoreError",
    "TimelineEntry",
    "Vault",
    "VaultError",
    "When",
    "__version__",
]
