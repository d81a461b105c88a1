"""Decides whether what was derived is outdated: by a change of code, of the vault's settings or of the plug-ins."""

from typing import TYPE_CHECKING

from msgspec import json

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing.code_digest import code_digest
from erstwhile.indexing.plugins.installed import InstalledPlugins, Roster
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_graph.search import terms
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import OF_EXTRACTORS, IndexState, Prose
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.llm_progress import LlmProgress
from erstwhile_graph.store.vocabulary import store_vocabulary, stored_vocabulary

if TYPE_CHECKING:
    from erstwhile_extractors.reading import NoteReader

_DERIVED_BY = "derived_by"
_PLUGINS = "plugins"


def prepare_reader(database: Database, settings: Settings, english: English) -> "NoteReader | None":
    """Loads the extractors and the plug-ins, and forgets all that was derived if others derived it.

    None if there is nothing to derive. Then nothing is imported, so a query of an unchanged vault starts quickly.
    """
    recipe = f"{code_digest()} {terms.VERSION} {settings.date_order}"
    with database.reading() as db:
        state = IndexState(db)
        is_outdated = get_meta(db, _DERIVED_BY) != recipe or stored_vocabulary(db) != settings.vocabulary
        roster = json.decode(get_meta(db, _PLUGINS) or "{}", type=Roster)
        has_work = bool(state.notes_behind() or state.notes_whose_prose(Prose.PUT_OFF) or LlmProgress(db).unread())
        awaited_model = bool(state.notes_whose_prose(Prose.AWAITS_MODEL))
        had_problems = state.has_problems(OF_EXTRACTORS)
    has_model_now = awaited_model and english.is_available
    installed = InstalledPlugins(were_any=bool(roster))
    if not (is_outdated or has_work or has_model_now or had_problems) and installed.looks_like(roster):
        return None
    from erstwhile_extractors.reading import NoteReader

    loaded = installed.load(roster)
    with database.writing() as db:
        if is_outdated or loaded.differs_from(roster):
            Lifetimes(db).forget_all()
            BlockIndex(db).forget_all()
            LlmProgress(db).forget_queue()
            set_meta(db, _DERIVED_BY, recipe)
            store_vocabulary(db, settings.vocabulary)
        if has_model_now:
            IndexState(db).move_prose(Prose.AWAITS_MODEL, Prose.PUT_OFF)
        set_meta(db, _PLUGINS, json.encode(loaded.roster).decode())
        IndexState(db).set_problems(OF_EXTRACTORS, loaded.problems)
    return NoteReader(english, settings.date_order, settings.vocabulary, tuple(loaded.plugins))
