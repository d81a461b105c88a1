"""Decides which work is deferred, so that search and the facts of fields answer soon after a large change.

Two things can wait: reading prose, and the search index of earlier revisions.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import apsw

from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.index_state import IndexState, Prose
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.replies import LlmProgress

_MUCH_TEXT = 30_000  # characters, beyond which all fields come before any prose. The model reads them in a second.
_A_REVISION = 60  # characters that take as long to read as a revision with no new line
_MANY_NOTES = 500  # beyond which search and claims share a pass


class NoteTask(NamedTuple):
    """A note to derive, and how."""

    note: int
    after: int = 0  # the last revision that is derived already. With 0, all that the note had is replaced.
    defers_prose: bool = False
    indexes_words: bool = False  # in the same pass, which parses the note once


def plan_tasks(db: apsw.Connection) -> list[NoteTask]:
    """A task for each note that has new revisions, or new answers of an LLM."""
    state = IndexState(db)
    notes = dict(state.notes_behind()) | dict.fromkeys(LlmProgress(db).unread(), 0)
    put_off = dict.fromkeys(filter(state.is_put_off, notes), 0)  # their prose can only be read from the beginning
    if not has_more_text(db, notes | put_off, _MUCH_TEXT):
        return [NoteTask(note, after) for note, after in (notes | put_off).items()]
    deferred = notes if has_more_text(db, notes, _MUCH_TEXT) else put_off
    afresh = {note for note, after in notes.items() if not after}
    in_one_pass: set[int] = set()
    if len(afresh) > _MANY_NOTES:
        in_one_pass = afresh & {note for note, done in BlockIndex(db).notes_behind().items() if not done}
    return [NoteTask(note, after, note in deferred, note in in_one_pass) for note, after in notes.items()]


def has_more_text(db: apsw.Connection, notes: Mapping[int, int], limit: int) -> bool:
    """Whether the lines that the notes gained, each after the revision given, have over `limit` characters."""
    log, size = Log(db), 0
    for note, after in notes.items():
        revisions = log.revisions_of(note)
        derived = [revision for revision in revisions if revision.id <= after]
        seen = set(log.text(derived[-1].digest).split("\n") if derived else ())
        for revision in revisions[len(derived) :]:
            new = set(log.text(revision.digest).split("\n")) - seen
            seen |= new
            size += _A_REVISION + sum(map(len, new))
            if size > limit:
                return True
    return False


def deferred_notes_about(db: apsw.Connection, keys: Collection[str]) -> list[int]:
    """Of the notes whose prose is deferred, the pages of these names, and then those that mention one."""
    state = IndexState(db)
    pages = {note for key in keys for note in state.pages_of(key)}
    wanted = pages.union(*map(BlockIndex(db).notes_mentioning, keys))
    return sorted((note for note in state.notes_put_off() if note in wanted), key=lambda note: note not in pages)


def has_deferred_work(db: apsw.Connection) -> bool:
    """Prose that awaits the model does not count."""
    return IndexState(db).has_prose(Prose.PUT_OFF) or bool(BlockIndex(db).notes_without_past())
