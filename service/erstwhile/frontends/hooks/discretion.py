"""What the user has hidden or purged of a session. Its transcript still has all of it."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.paths import real_path
from erstwhile.core.store.location import store_file
from erstwhile.frontends.hooks.calls import Call
from erstwhile.frontends.hooks.standing import rules_of
from erstwhile.indexing.session_notes import SessionNote, purge_mark, session_notes
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.tombstones import Tombstones


class Discretion(NamedTuple):
    is_private: bool = False
    is_purged: bool = False
    without_purged: Callable[[str], str] = str


def discretion_for(call: Call, session: str) -> Discretion:
    """A hook does not index, so the files count too. With no store that can be read, nothing is known."""
    vault = Path(real_path(call.vault))
    if (file := store_file(vault, call.flags.get("--db"))).is_file():
        with suppress(StoreError), closing(Database(file)) as database, database.reading() as db:
            tombstones, notes = Tombstones(db), session_notes(db, [session])
            is_private = any(_is_closed(vault, note) for note in notes)
            return Discretion(is_private, tombstones.bars(purge_mark(session)), tombstones.scrubbed)
    return Discretion()


def _is_closed(vault: Path, note: SessionNote) -> bool:
    from erstwhile.indexing.loading import Loaded, loaded_from
    from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES

    path = note.path
    if note.is_hidden:
        return True
    if not ((vault / path).is_file() and rules_of(vault).wants(path)):
        return not note.is_checkpoint
    with suppress(OSError), (vault / path).open("rb") as stream:
        loaded = loaded_from(path, stream.read(MAX_NOTE_BYTES + 1))
        return not isinstance(loaded, Loaded) or loaded.has_private_text
    return True
