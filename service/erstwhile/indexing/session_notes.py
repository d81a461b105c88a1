"""Finds the notes of one session with an agent: its conversation, and its checkpoints, which repeat parts of it."""

import re
from collections.abc import Collection
from typing import NamedTuple

import apsw

from erstwhile_extractors.note.own_kinds import CHECKPOINT, CONVERSATION, own_kind
from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_graph.ids import content_id
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import column
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import MAX_INSTANT

_SESSION = re.compile(r"""^session_id:[ \t]*["']?([^"'\n]*[^"'\s])""", re.MULTILINE)


class SessionNote(NamedTuple):
    """A conversation or a checkpoint in the log."""

    id: int
    session: str
    path: str  # its last, if it is deleted
    is_checkpoint: bool
    is_hidden: bool  # whole or in part, as the log has it


def session_of(path: str, text: str, kinds: Collection[str] = (CHECKPOINT, CONVERSATION)) -> str | None:
    """The session that a conversation or a checkpoint belongs to. It parses no YAML, which may be broken."""
    found = _SESSION.search(frontmatter_of(text))
    return found[1] if found and own_kind(path, text) in kinds else None


def session_notes(db: apsw.Connection, sessions: Collection[str]) -> list[SessionNote]:
    """The notes of those sessions. The search index finds them, and notes that it lacks as yet are all read."""
    log, found = Log(db), []
    notes = set(BlockIndex(db).notes_behind() if sessions else ())
    for wanted in sessions:
        notes.update(column(db, "SELECT DISTINCT note FROM blocks WHERE session = ? AND session != ''", wanted))
    for last in filter(None, (log.revision_at(note, MAX_INSTANT) for note in sorted(notes))):
        text = log.text(last.digest)
        if (session := session_of(last.path, text)) and session in sessions:
            is_hidden = log.is_private(last.note) or bool(log.redactions(last.note))
            is_checkpoint = own_kind(last.path, text) == CHECKPOINT
            found.append(SessionNote(last.note, session, last.path, is_checkpoint, is_hidden))
    return found


def purge_mark(session: str) -> str:
    """The entry among purged paths that bars a session's future checkpoints. It is stored, so never change it."""
    return f"/{content_id('session', session)}"
