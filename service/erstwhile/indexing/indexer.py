"""One run of the indexer. Each stage commits what the next needs, so a run that is killed is completed by the next."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from hashlib import blake2b
from inspect import getfile
from pathlib import Path
from typing import TypeAlias

from msgspec import json

import erstwhile_extractors
import erstwhile_graph
from erstwhile import language_model
from erstwhile.indexing.derive import derive
from erstwhile.indexing.record import record
from erstwhile.indexing.scan import scan_vault
from erstwhile.llm.queue import update_queue
from erstwhile.llm.status import load_status
from erstwhile.plugins.installed import Installed, Roster
from erstwhile.plugins.running import Plugin
from erstwhile.settings import Settings
from erstwhile_extractors.prose.language import English
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.ledger import OF_EXTRACTORS, Ledger
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.llm_progress import LlmProgress
from erstwhile_graph.store.resolutions import refresh_resolutions
from erstwhile_graph.store.vocabulary import store_vocabulary, stored_vocabulary
from erstwhile_graph.times import Instant

Progress: TypeAlias = Callable[[str, int, int], None]  # a stage, how much of it is done, and of how much

_logger = logging.getLogger("erstwhile")
_DERIVED_BY = "derived_by"
_PLUGINS = "plugins"


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexReport:
    """What one indexing found."""

    notes: int
    added: int
    edited: int
    moved: int
    deleted: int
    problems: list[Problem]
    warnings: list[str]


@dataclass(slots=True)
class Indexer:
    database: Database
    root: Path
    settings: Settings
    progress: Progress
    download: bool
    why_no_model: str = "it is not installed"

    def run(self, now: Instant, allow_empty: bool, private: bool) -> IndexReport:
        if self.settings.model:
            language_model.find_model(self.settings)  # a wrong setting is reported even if no note needs it yet
        scan = scan_vault(self.root, self.settings.ignore)
        recorded = record(self.database, self.root, scan, now, allow_empty, partial(self.progress, "Reading files"))
        english = English(self._locate_model)
        notes_to_derive, plugins = self._plan(english)
        reader = NoteReader(english, self.settings.date_order, self.settings.vocabulary, tuple(plugins))
        derive(self.database, reader, notes_to_derive, partial(self.progress, "Finding claims"))
        self._count_llm_queue()
        refresh_resolutions(self.database, partial(self.progress, "Resolving facts"))
        with self.database.reading() as db:
            (notes, _, _, awaiting), problems = Ledger(db).counts(private), Ledger(db).problems(private)
        warnings = [awaiting_model(awaiting, english.fault or self.why_no_model)] if awaiting else []
        for warning in warnings:
            _logger.warning(warning)
        return IndexReport(
            notes=notes,
            added=recorded.added,
            edited=recorded.edited,
            moved=recorded.moved,
            deleted=recorded.deleted,
            problems=problems,
            warnings=warnings,
        )

    def _plan(self, english: English) -> tuple[dict[int, int], list[Plugin]]:
        """The notes to derive, and other packages' extractors. With nothing to derive, those are not imported."""
        recipe, installed = f"{_code_digest()} {self.settings.date_order}", Installed()
        with self.database.reading() as db:
            is_outdated = get_meta(db, _DERIVED_BY) != recipe or stored_vocabulary(db) != self.settings.vocabulary
            roster = json.decode(get_meta(db, _PLUGINS) or "{}", type=Roster)
            is_behind, awaiting = bool(Ledger(db).notes_behind()), Ledger(db).notes_awaiting_model()
            unread = dict.fromkeys(LlmProgress(db).unread(), 0)
            had_problems = Ledger(db).has_problems(OF_EXTRACTORS)
        readable = dict.fromkeys(awaiting, 0) if awaiting and english.is_available else {}
        if not (is_outdated or is_behind or readable or unread or had_problems) and installed.looks_like(roster):
            return {}, []
        loaded = installed.load(roster)
        with self.database.writing() as db:
            if is_outdated or loaded.differs_from(roster):
                Lifetimes(db).forget_all()
                LlmProgress(db).forget_queue()
                set_meta(db, _DERIVED_BY, recipe)
                store_vocabulary(db, self.settings.vocabulary)
            set_meta(db, _PLUGINS, json.encode(loaded.roster).decode())
            Ledger(db).set_problems(OF_EXTRACTORS, loaded.problems)
            return dict(Ledger(db).notes_behind()) | readable | unread, loaded.plugins

    def _count_llm_queue(self) -> None:
        with self.database.reading() as db:
            notes = LlmProgress(db).notes_to_survey() if load_status(db) else []
        update_queue(self.database, notes, self.settings, partial(self.progress, "Queueing for the LLM"))

    def _locate_model(self) -> Path | None:
        found = language_model.find_model(self.settings)
        if found or self.settings.offline or not self.download:
            return found
        try:
            return language_model.download_model(partial(self.progress, "Fetching the English model"))
        except language_model.DownloadError as error:
            self.why_no_model = f"it could not be fetched: {error}"
            return None


def awaiting_model(notes: int, why: str = "it is missing or damaged") -> str:
    subject = "1 note" if notes == 1 else f"{notes} notes"
    return f"The prose of {subject} is unread for want of the English model ({why}). {language_model.HOW_TO_GET_IT}"


@cache
def _code_digest() -> str:
    """Any change to the rules derives everything again, so that a better extractor improves the past too."""
    digest = blake2b(digest_size=12)
    packages = (Path(package.__path__[0]) for package in (erstwhile_graph, erstwhile_extractors))
    files = [file for package in packages for file in sorted((*package.rglob("*.py"), *package.rglob("*.tsv")))]
    for file in (*files, Path(getfile(derive)), Path(getfile(Plugin))):
        digest.update(file.read_bytes())
    return digest.hexdigest()
