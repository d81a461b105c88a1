"""A hook has no time to index, so it checks what it is about to show against the notes as they are now."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.rules import Rules
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import Placed
from erstwhile_graph.store.log import Log


class _Note(NamedTuple):
    path: str
    is_edited: bool  # since the last indexing
    text: str | None  # of an edited one, without private text. None if it may not be shown at all.


class Standing:
    def __init__(self, view: View, vault: Path) -> None:
        self._view, self._vault = view, vault
        self._rules = rules_of(vault)
        self._note = cache(self._look_at)
        self.edited: dict[str, None] = {}  # the paths of those that were met, and may be named

    def path_of(self, placed: Placed) -> str:
        return self._note(placed.tracked.note).path

    def stands(self, placed: Placed) -> bool:
        note, quote = self._note(placed.tracked.note), _trimmed(placed.tracked.claim.quote)
        return not note.is_edited or (note.text is not None and quote in note.text)

    def names_stand(self, entities: Iterable[str]) -> bool:
        """A page gives its entity the name that is shown, whichever note states the fact."""
        return all(note.text is not None for note in map(self._note, self._view.claims.pages(entities)))

    def _look_at(self, note: int) -> _Note:
        sql = "SELECT n.path, f.signature FROM notes n LEFT JOIN files f ON f.path = n.path WHERE n.id = ?"
        path, signature = self._view.db.execute(sql, (note,)).get
        log = Log(self._view.db)
        if not self._rules.wants(path):
            return _Note(path, True, None)
        try:
            status = os.stat(self._vault / path)
        except OSError:  # a view has a note whose deletion was indexed only if deleted notes are shared
            return _Note(path, True, None) if log.latest_of(note).digest else _Note(path, False, "")
        if str(signature).startswith(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "):
            return _Note(path, False, "")
        text = visible_text(self._vault, path, self._view.filter.scope)
        if text is not None:
            if text == log.visible_text(log.latest_of(note), masked=True):
                return _Note(path, False, "")
            self.edited[path] = None
            if "\nerstwhile: conversation\n" in text:  # a turn is read without the marks of its quote
                text = text.replace("\n> ", "\n")
        return _Note(path, True, text and _trimmed(text))


def rules_of(vault: Path) -> Rules:
    return Rules(vault, load_settings(vault, None).ignore)


def visible_text(vault: Path, path: str, scope: str | None) -> str | None:
    """What an agent may see of a file. None if it is private, of another scope or no note."""
    file = vault / path
    if not file.is_file() or not file.resolve().is_relative_to(vault):
        return None
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_NOTE_BYTES + 1)
    except OSError:
        return None
    text = _without_private(path, data)
    if text is None or scope is None:
        return text
    from erstwhile_extractors.note.scopes import scope_in

    return text if scope_in(path, text) == scope else None


def _without_private(path: str, data: bytes) -> str | None:
    from erstwhile.indexing.loading import Loaded, loaded_from
    from erstwhile_extractors.note.privacy import is_private
    from erstwhile_graph.masking.secrets import mask_secrets

    loaded = loaded_from(path, data)
    if not isinstance(loaded, Loaded) or is_private(loaded.whole) or is_private(loaded.redacted.text):
        return None
    return mask_secrets(loaded.redacted.text)


def _trimmed(text: str) -> str:
    """With a line break at each end, so that only whole lines match."""
    return "\n".join(["", *(line.strip() for line in text.strip().split("\n")), ""])
