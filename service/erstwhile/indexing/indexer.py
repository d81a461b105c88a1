"""One run of the indexer. Each stage commits what the next needs, so a run that is killed is completed by the next."""

import logging
import math
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec import json

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing import language_model
from erstwhile.indexing.code_digest import code_digest
from erstwhile.indexing.plugins.installed import Installed, Roster
from erstwhile.indexing.record import Recorded, Recording
from erstwhile.indexing.scan import Scan, gitignored_notes
from erstwhile.indexing.search_index import index_blocks, index_past_blocks
from erstwhile.indexing.standby import Standby
from erstwhile.operations.llm.status import load_status
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_graph.records.health import Problem
from erstwhile_graph.search import terms
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import OF_EXTRACTORS, IndexState, Prose
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.llm_progress import LlmProgress
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.store.resolutions import refresh_resolutions
from erstwhile_graph.store.vocabulary import store_vocabulary, stored_vocabulary
from erstwhile_graph.times import Instant

# The rules are imported once there is a note to read, so that a query of an unchanged vault starts quickly.
if TYPE_CHECKING:
    from erstwhile.indexing.derive import Haste
    from erstwhile.indexing.helpers import Helpers
    from erstwhile_extractors.reading import NoteReader

Progress: TypeAlias = Callable[[str, int, int], None]  # a stage, how much of it is done, and of how much

_logger = logging.getLogger("erstwhile")
_DERIVED_BY = "derived_by"
_PLUGINS = "plugins"
_GITIGNORED = "gitignored_notes"
_LONG_HISTORY = 500  # earlier revisions to derive, beyond which all fields come before any prose
_MANY_NOTES = 500  # beyond which search and claims share a pass, and a run that need not finish puts off the prose
_WORTH_HELPERS = 400  # revisions to derive, beyond which starting other processes pays
_ROUND_SECONDS = 5.0
_PAST_SECONDS = 1.0  # for the search index of earlier revisions, in a run that need not finish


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
    commits: int = 0  # taken in from git


@dataclass
class Indexer:
    database: Database
    root: Path
    settings: Settings
    progress: Progress
    download: bool
    why_no_model: str = "it is not installed"

    def __post_init__(self) -> None:
        self._parses = StoredParses(self.database)
        self._english = English(self._locate_model, self._parses)
        self._reader: NoteReader | None = None
        self._standby = Standby()

    def run(
        self, clock: Callable[[], Instant], allow_empty: bool, private: bool, git: bool | None, finish: bool
    ) -> IndexReport:
        if self.settings.model:
            language_model.find_model(self.settings)  # a wrong setting is reported even if no note needs it yet

        def follow(stage: str, done: int, total: int) -> None:
            if total > _WORTH_HELPERS:
                self._standby.start(for_prose=finish)
            self.progress(stage, done, total)

        recording, recorded = Recording(self.database, self.root, self.settings, allow_empty, follow), Recorded()
        with closing(self._standby):
            self._derive_all(lambda: recording.run(clock(), git, recorded), finish)
        if finish and private and recorded.scan:
            recorded.warnings += self._news_of_gitignored(recorded.scan)
        return self._report(recorded, private)

    def derive_only(self, private: bool) -> IndexReport:
        """From the log alone, with no look at the files."""
        self._derive_all(lambda: None, finish=True)
        return self._report(Recorded(), private)

    def _derive_all(self, record: Callable[[], None], finish: bool) -> None:
        """Prose that was put off is read in rounds, and the edits made meanwhile are taken in between them."""
        total = 0
        while True:
            record()
            backlog = self._derive_edits(finish)
            if backlog:
                total = max(total, len(backlog))
                self._read_prose(backlog, total)
            else:
                report = partial(self.progress, "Indexing earlier words")
                index_past_blocks(
                    self.database, self.settings.date_order, report, math.inf if finish else _PAST_SECONDS
                )
            if not (backlog and finish):
                return

    def _derive_edits(self, finish: bool) -> list[int]:
        """Returns the notes whose prose can be read next."""
        if notes := self._plan():
            self._derive(notes, finish)
        else:
            self._index_blocks()
        self._count_llm_queue()
        refresh_resolutions(self.database, partial(self.progress, "Resolving facts"))
        with self.database.reading() as db:
            return IndexState(db).notes_whose_prose(Prose.PUT_OFF)

    def _derive(self, notes: dict[int, int], finish: bool) -> None:
        from erstwhile.indexing.derive import Haste, derive

        assert self._reader is not None, "the plan makes one wherever there are notes"
        afresh = [note for note, derived in notes.items() if not derived]
        with self.database.reading() as db:
            put_off, earlier = (
                set(IndexState(db).notes_whose_prose(Prose.PUT_OFF)),
                IndexState(db).earlier_revisions_behind(),
            )
            with_blocks: set[int] = set()
            if earlier > _LONG_HISTORY:
                put_off.update(afresh)
            elif len(afresh) > _MANY_NOTES:
                put_off.update(() if finish else afresh)
                with_blocks = {note for note, done in BlockIndex(db).notes_behind().items() if not done} & set(afresh)
        haste = Haste(frozenset(put_off), frozenset(with_blocks))
        with self._helpers(afresh if len(afresh) + earlier > _WORTH_HELPERS else [], haste) as helpers:
            self._index_blocks(but=with_blocks)
            report = partial(self.progress, "Finding claims")
            derive(self.database, self._reader, self._parses, notes, report, haste, helpers=helpers)

    def _index_blocks(self, but: Collection[int] = ()) -> None:
        index_blocks(self.database, self.settings.date_order, partial(self.progress, "Indexing words"), but)

    def _helpers(self, notes: list[int], haste: "Haste") -> AbstractContextManager["Helpers | None"]:
        """None beside other packages' extractors, which were not written to run in several processes."""
        if not notes or not self._reader or self._reader.added:
            self._standby.close()
            return nullcontext()
        from erstwhile.indexing.helpers import Brief, Helpers

        model, settings = language_model.find_model(self.settings), self.settings
        brief = Brief(self.database.file, model, settings.date_order, settings.vocabulary, haste, code_digest())
        return Helpers(self._standby, brief, notes, self._parses)

    def _read_prose(self, backlog: list[int], total: int) -> None:
        from erstwhile.indexing.derive import derive

        def report(done: int, _: int) -> None:
            self.progress("Reading prose (field facts are ready)", total - len(backlog) + done, total)

        assert self._reader is not None, "the plan makes one wherever prose is put off"
        derive(self.database, self._reader, self._parses, dict.fromkeys(backlog, 0), report, seconds=_ROUND_SECONDS)
        refresh_resolutions(self.database, lambda *_: None)

    def _news_of_gitignored(self, scan: Scan) -> list[str]:
        """It is told again only when their number has changed."""
        count, notice = gitignored_notes(scan)
        with self.database.reading() as db:
            if count == (get_meta(db, _GITIGNORED) or 0):
                return []
        with self.database.writing() as db:
            set_meta(db, _GITIGNORED, count)
        return [notice] if count else []

    def _report(self, recorded: Recorded, private: bool) -> IndexReport:
        with self.database.reading() as db:
            (notes, _, _, awaiting), problems = IndexState(db).counts(private), IndexState(db).problems(private)
        warnings = [awaiting_model(awaiting, self._english.fault or self.why_no_model)] if awaiting else []
        warnings += recorded.warnings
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
            commits=recorded.commits,
        )

    def _plan(self) -> dict[int, int]:
        """The notes to derive. With none, and no prose put off, other packages' extractors are not imported."""
        recipe = f"{code_digest()} {terms.VERSION} {self.settings.date_order}"
        with self.database.reading() as db:
            index_state = IndexState(db)
            is_outdated = get_meta(db, _DERIVED_BY) != recipe or stored_vocabulary(db) != self.settings.vocabulary
            roster = json.decode(get_meta(db, _PLUGINS) or "{}", type=Roster)
            behind, unread = dict(index_state.notes_behind()), dict.fromkeys(LlmProgress(db).unread(), 0)
            awaiting, put_off = (
                index_state.notes_whose_prose(Prose.AWAITS_MODEL),
                index_state.notes_whose_prose(Prose.PUT_OFF),
            )
            had_problems = index_state.has_problems(OF_EXTRACTORS)
        if self._reader:
            return behind | unread
        readable, installed = bool(awaiting) and self._english.is_available, Installed(were_any=bool(roster))
        has_work = is_outdated or behind or readable or put_off or unread or had_problems
        if not has_work and installed.looks_like(roster):
            return {}
        from erstwhile_extractors.reading import NoteReader

        loaded = installed.load(roster)
        self._reader = NoteReader(
            self._english, self.settings.date_order, self.settings.vocabulary, tuple(loaded.plugins)
        )
        with self.database.writing() as db:
            if is_outdated or loaded.differs_from(roster):
                Lifetimes(db).forget_all()
                BlockIndex(db).forget_all()
                LlmProgress(db).forget_queue()
                set_meta(db, _DERIVED_BY, recipe)
                store_vocabulary(db, self.settings.vocabulary)
            if readable:
                IndexState(db).move_prose(Prose.AWAITS_MODEL, Prose.PUT_OFF)
            set_meta(db, _PLUGINS, json.encode(loaded.roster).decode())
            IndexState(db).set_problems(OF_EXTRACTORS, loaded.problems)
            return dict(IndexState(db).notes_behind()) | unread

    def _count_llm_queue(self) -> None:
        with self.database.reading() as db:
            notes = LlmProgress(db).notes_to_survey() if load_status(db) else []
        if notes:
            from erstwhile.operations.llm.queue import update_queue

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
