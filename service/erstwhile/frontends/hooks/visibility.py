"""What a hook may show to an agent. A hook has no time to index, so it checks the store against the files."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from erstwhile.core.paths import real_path
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.location import store_file
from erstwhile.frontends.hooks.calls import Call
from erstwhile.indexing.rules import Rules
from erstwhile.indexing.scan import NoteFile, file_at
from erstwhile.indexing.session_notes import SessionNote, purge_mark, session_notes
from erstwhile_extractors.note.own_kinds import CONVERSATION, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import StoreError
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import Placed
from erstwhile_graph.store.database import Database, column
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.tombstones import Tombstones

if TYPE_CHECKING:
    from erstwhile.indexing.loading import Loaded


class _Note(NamedTuple):
    path: str
    is_edited: bool  # since the last indexing
    text: str | None  # of an edited one, without private text. None if it may not be shown at all.


class SourceChecker:
    """Tells whether an indexed line is still in its note's file, and still open to agents."""

    def __init__(self, view: View, vault: Path) -> None:
        self._view, self._vault = view, vault
        self._rules = _rules_of(vault)
        self._note = cache(self._look_at)
        self.edited: dict[str, None] = {}  # the paths of the edited notes that were met, and may be named

    def path_of(self, placed: Placed) -> str:
        return self._note(placed.tracked.note).path

    def may_show(self, placed: Placed) -> bool:
        note, quote = self._note(placed.tracked.note), _trimmed(placed.tracked.claim.quote)
        return not note.is_edited or (note.text is not None and quote in note.text)

    def is_as_indexed(self, path: str) -> bool:
        """Whether the note at a path is open to agents, and has not been edited."""
        notes = column(self._view.db, "SELECT id FROM notes WHERE path = ? ORDER BY latest DESC LIMIT 1", path)
        return any(not self._note(note).is_edited for note in notes)

    def may_name(self, entities: Iterable[str]) -> bool:
        """Whether their pages are open. A page gives its entity's name, whichever note states the fact."""
        return all(note.text is not None for note in map(self._note, self._view.claims.pages(entities)))

    def _look_at(self, note: int) -> _Note:
        sql = "SELECT n.path, f.signature FROM notes n LEFT JOIN files f ON f.path = n.path WHERE n.id = ?"
        path, signature = self._view.db.execute(sql, (note,)).get
        log = Log(self._view.db)
        unchanged, hidden = _Note(path, False, ""), _Note(path, True, None)
        if not self._rules.wants(path):
            return hidden
        if not (file := file_at(self._vault, path)):
            # A view has a note whose deletion was indexed only if deleted notes are shared.
            return hidden if log.latest_of(note).digest else unchanged
        if file.signature == signature:
            return unchanged
        if (text := _text_for_agent(path, file, self._view.filter.scope)) is None:
            return hidden
        if text == log.visible_text(log.latest_of(note), masked=True):
            return unchanged
        self.edited[path] = None
        if own_kind(path, text) == CONVERSATION:  # its claims quote a turn without the marks of the block quote
            from erstwhile_extractors.own_notes.conversation_layout import parts_of

            text = "\n".join([text, *(line for part in parts_of(text) for line in part.lines)])
        return _Note(path, True, _trimmed(text))


class SessionPrivacy(NamedTuple):
    """What the user has hidden or purged of a session. Its transcript still has all of it."""

    is_private: bool = False
    is_purged: bool = False
    without_purged: Callable[[str], str] = str


def session_privacy(call: Call, session: str) -> SessionPrivacy:
    """Looks a session up in the store and in its notes' files. With no readable store, nothing counts as hidden."""
    vault = Path(real_path(call.vault))
    if (file := store_file(vault, call.flags.get("--db"))).is_file():
        with suppress(StoreError), closing(Database(file)) as database, database.reading() as db:
            tombstones = Tombstones(db)
            hides = any(_hides_anything(vault, note) for note in session_notes(db, [session]))
            return SessionPrivacy(hides, tombstones.bars(purge_mark(session)), tombstones.scrubbed)
    return SessionPrivacy()


def visible_text(vault: Path, path: str, scope: str | None) -> str | None:
    """What an agent may see of a file. None if it is private, of another scope or no note."""
    file = _wanted_file(vault, path)
    return _text_for_agent(path, file, scope) if file else None


def _hides_anything(vault: Path, note: SessionNote) -> bool:
    if note.is_hidden:
        return True
    if not (file := _wanted_file(vault, note.path)):
        return not note.is_checkpoint  # to delete or ignore a conversation hides it
    loaded = _load_unless_private(note.path, file)
    return loaded is None or loaded.has_private_text


def _text_for_agent(path: str, file: NoteFile, scope: str | None) -> str | None:
    from erstwhile_graph.masking.secrets import mask_secrets

    if not (loaded := _load_unless_private(path, file)):
        return None
    text = mask_secrets(loaded.redacted.text)
    if scope is None:
        return text
    from erstwhile_extractors.note.scopes import scope_in

    return text if scope_in(path, text) == scope else None


def _load_unless_private(path: str, file: NoteFile) -> "Loaded | None":
    """The one place where a hook reads a note, and it does so as indexing does. None also if it is unreadable."""
    from erstwhile.indexing.loading import Loaded, load  # most calls read no file

    loaded = load(path, file)
    if not isinstance(loaded, Loaded) or is_private(loaded.whole) or is_private(loaded.redacted.text):
        return None
    return loaded


def _wanted_file(vault: Path, path: str) -> NoteFile | None:
    file = file_at(vault, path)
    return file if file and _rules_of(vault).wants(path) else None


def _rules_of(vault: Path) -> Rules:
    return Rules(vault, load_settings(vault, None).ignore)


def _trimmed(text: str) -> str:
    """With a line break at each end, so that only whole lines match."""
    return "\n".join(["", *(line.strip() for line in text.strip().split("\n")), ""])
