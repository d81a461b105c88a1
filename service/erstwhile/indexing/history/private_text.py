"""Keeps what is private in the notes today out of the versions that git has of them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial

from erstwhile.indexing.git import Change
from erstwhile.indexing.loading import Loaded
from erstwhile.indexing.moves import VanishedNotes
from erstwhile.indexing.redactions import bare, redactor_for, telling_lines
from erstwhile.indexing.working_tree import WorkingTree
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.privacy import is_private


class PrivateText:
    """What is private today, and how to take it out of the versions in a series of commits."""

    def __init__(self, tree: WorkingTree, changes: Iterable[Change], text_of: Callable[[str, str], str]) -> None:
        """`text_of` gives a blob of a path with its private text."""
        self._tree, self._text_of = tree, text_of
        self._births: dict[str, list[str]] = defaultdict(list)
        self._deaths: dict[str, str] = {}
        last: dict[str, str | None] = {}
        for path, old, new in changes:
            if path not in last and old:
                self._births[path].append(old)
            if new and not old:
                self._births[path].append(new)
            if old and not new:
                self._deaths[path] = old
            last[path] = new
        scan = tree.scan
        self._deaths |= {path: blob for path, blob in last.items() if blob and not scan.may_still_hold(path)}
        self._vanished = cache(
            lambda: VanishedNotes({path: text_of(path, blob) for path, blob in self._deaths.items()})
        )
        notes = tree.load(scan.files)
        closed = {path for path, note in notes.items() if is_private(note.whole)}
        # What cannot be read may be private, and a folder is often ignored because it is.
        unknown = {path for path in last if scan.may_still_hold(path) and path not in notes}
        ignored = {path for path in last if scan.rules.ignores(path) and os.path.isfile(scan.root / path)}
        self._withheld = {old for path in closed | unknown | ignored for old in self._paths_of(path)}
        self._heirs: dict[str, list[str]] = defaultdict(list)
        for path in (path for path, note in notes.items() if note.redacted.hidden and path not in closed):
            for old in self._paths_of(path):
                self._heirs[old].append(path)
        hidden = (
            span for path, note in notes.items() for span in ([note.whole] if path in closed else note.redacted.hidden)
        )
        self._lines = telling_lines(line for span in hidden for line in span.split("\n"))
        for path in notes.keys() - closed if self._lines else ():
            self._lines.difference_update(map(bare, notes[path].redacted.text.split("\n")))
        self._redactor_of = cache(self._redact)

    def withholds(self, path: str) -> bool:
        return path in self._withheld

    def removed_from(self, path: str, version: Loaded) -> Loaded:
        heirs = self._heirs.get(path) or ([path] if self._lines else [])
        text = version.redacted.text
        for heir in heirs:
            text = "\n".join(map(self._redactor_of(heir), text.split("\n")))
        return version if text == version.redacted.text else version.with_text(text)

    def _redact(self, path: str) -> Callable[[str], str]:
        note = self._tree.get(path)
        return redactor_for(*((note.redacted, note.whole) if note else (redact(""), "")), self._lines)

    def _paths_of(self, path: str) -> list[str]:
        """A path, and every path that its note may have had. Hiding too much is the lesser harm."""
        paths = [path]
        for name in paths:
            note = self._tree.get(name) if name == path else None
            texts = [*map(partial(self._text_of, name), self._births[name]), *([note.whole] if note else [])]
            paths += {old for text in texts for old, _ in self._vanished().like(name, text, lenient=True)} - {*paths}
        return paths
