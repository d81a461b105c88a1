"""Decides whether what was derived is outdated: by a change of code, of the vault's settings or of the plug-ins."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from typing import TYPE_CHECKING

from msgspec import json

import erstwhile_extractors
import erstwhile_graph
from erstwhile.core.settings.vault import Settings
from erstwhile.indexing.plugins.installed import InstalledPlugins, Roster
from erstwhile_extractors.model.reader import TrainedReader, key_prefix
from erstwhile_graph.search import terms
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import OF_EXTRACTORS, IndexState, Prose
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.store.replies import LlmProgress
from erstwhile_graph.store.vocabulary import store_vocabulary, stored_vocabulary

if TYPE_CHECKING:
    from erstwhile_extractors.reading import NoteReader

# A test holds these two lists to the import graph. A new module of the graph counts until it is listed.
_OF_INDEXING = """
    deferred.py derive.py llm_answers.py moves.py replaced_names.py search_index.py
    plugins/interface.py plugins/running.py
"""
_NOT_OF_GRAPH = """
    drafting explore findings mirror queries search/ranking.py search/readable.py search/scoring.py
    store/block_lookup.py store/erasure.py store/job_results.py store/survey.py store/vectors.py
"""
_DERIVED_BY = "derived_by"
_PLUGINS = "plugins"


@cache
def code_digest() -> str:
    """A digest of the code that derives. When it changes, all is derived again, so better code improves the past."""
    digest = blake2b(digest_size=12)
    for file in deriving_files():
        with open(file, "rb", buffering=0) as code:
            digest.update(code.readall())
    return digest.hexdigest()


def deriving_files() -> Iterator[str]:
    """The files of the code that derives, in a fixed order."""
    graph = erstwhile_graph.__path__[0]
    yield from _code_in(graph, but=set(_paths(graph, _NOT_OF_GRAPH)))
    yield from _code_in(erstwhile_extractors.__path__[0], but=set())
    yield from _paths(os.path.dirname(__file__), _OF_INDEXING)


def _paths(folder: str, names: str) -> list[str]:
    return [os.path.join(folder, *name.split("/")) for name in names.split()]


def _code_in(folder: str, but: set[str]) -> Iterator[str]:
    """Every command asks, and pathlib takes three times as long."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.path in but:
            continue
        if entry.name.endswith((".py", ".json", ".txt")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _code_in(entry.path, but)


def prepare_reader(database: Database, settings: Settings, model: TrainedReader) -> "NoteReader | None":
    """Loads the extractors and the plug-ins, and forgets all that was derived if others derived it.

    None if there is nothing to derive. Then nothing is imported, so a query of an unchanged vault starts quickly.
    """
    recipe = f"{code_digest()} {terms.VERSION} {settings.dating}"
    with database.reading() as db:
        state = IndexState(db)
        is_outdated = get_meta(db, _DERIVED_BY) != recipe or stored_vocabulary(db) != settings.vocabulary
        roster = json.decode(get_meta(db, _PLUGINS) or "{}", type=Roster)
        has_work = bool(state.notes_behind() or state.has_prose(Prose.PUT_OFF) or LlmProgress(db).unread())
        awaited_model = state.has_prose(Prose.AWAITS_MODEL)
        had_problems = state.has_problems(OF_EXTRACTORS)
    has_model_now = awaited_model and model.is_available
    installed = InstalledPlugins(were_any=bool(roster))
    if not (is_outdated or has_work or has_model_now or had_problems) and installed.looks_like(roster):
        return None
    from erstwhile_extractors.reading import NoteReader

    loaded = installed.load(roster)
    if is_outdated:
        StoredParses(database).keep_only(key_prefix())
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
    return NoteReader(model, settings.dating, settings.vocabulary, tuple(loaded.plugins))
