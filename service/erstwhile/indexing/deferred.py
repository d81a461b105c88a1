"""Decides which work is deferred, so that search and the facts of fields answer soon after a large change.

Two things can wait: reading prose, and the search index of earlier revisions.
"""

from typing import NamedTuple

import apsw

from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.index_state import IndexState, Prose
from erstwhile_graph.store.replies import LlmProgress

_LONG_HISTORY = 500  # earlier revisions to derive, beyond which all fields come before any prose
_MANY_NOTES = 500  # beyond which search and claims share a pass, and a run that need not finish defers the prose


class NoteTask(NamedTuple):
    """A note to derive, and how."""

    note: int
    after: int = 0  # the last revision that is derived already. With 0, all that the note had is replaced.
    defers_prose: bool = False
    indexes_words: bool = False  # in the same pass, which parses the note once


def plan_tasks(db: apsw.Connection, will_finish: bool) -> list[NoteTask]:
    """A task for each note that has new revisions, or new answers of an LLM."""
    state = IndexState(db)
    notes = dict(state.notes_behind()) | dict.fromkeys(LlmProgress(db).unread(), 0)
    afresh = {note for note, after in notes.items() if not after}
    deferred = set(state.notes_whose_prose(Prose.PUT_OFF))
    in_one_pass: set[int] = set()
    if state.earlier_revisions_behind() > _LONG_HISTORY:
        deferred |= afresh
    elif len(afresh) > _MANY_NOTES:
        in_one_pass = afresh & {note for note, done in BlockIndex(db).notes_behind().items() if not done}
        if not will_finish:
            deferred |= afresh
    return [NoteTask(note, after, note in deferred, note in in_one_pass) for note, after in notes.items()]


def deferred_prose(db: apsw.Connection) -> list[NoteTask]:
    """A task for each note whose prose was deferred, the most urgent first."""
    return [NoteTask(note) for note in IndexState(db).notes_whose_prose(Prose.PUT_OFF)]


def has_deferred_work(db: apsw.Connection) -> bool:
    """Whether the next run has work to do even if no file changes. Prose that awaits the model does not count."""
    state = IndexState(db)
    has_notes_to_derive = not state.is_up_to_date() and state.counts(True)[2]
    return bool(has_notes_to_derive or BlockIndex(db).notes_without_past())
