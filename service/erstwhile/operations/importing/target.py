"""The vault as one import sees it: where its earlier notes now are, and how to add to them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property

from erstwhile.core.context import Context
from erstwhile.core.settings.imports import Folder
from erstwhile.core.utf8 import decode, encode_like
from erstwhile.core.writing.note_writer import NoteWriter, note_text
from erstwhile.core.writing.quoted_text import yaml_text
from erstwhile.indexing.rules import Rules
from erstwhile.indexing.scan import scan_vault
from erstwhile.operations.importing.marks import Marks
from erstwhile.operations.write import writing
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.imported import STAMP, STAMP_LINE, stamp_of
from erstwhile_extractors.note.own_kinds import MEMORY, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_extractors.note.scopes import scope_of
from erstwhile_graph.errors import InvalidArgumentError, VaultError
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.tombstones import Tombstones

_HEAD = 100_000  # bytes in which the frontmatter is looked for


def stamp_line(key: str, state: list[str]) -> str:
    """The frontmatter line that says what a note was imported from, and how much of that it has."""
    return f"{STAMP}: {' '.join([key, *state])}"


def restamped(text: str, key: str, state: list[str]) -> str:
    """The note's text with its stamp brought up to date."""
    return STAMP_LINE.sub(stamp_line(key, state), text, count=1)


@dataclass(slots=True)
class Holdings:
    """The vault's imported notes and its memory notes."""

    stamped: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # by key, then by path
    memories: list[str] = field(default_factory=list)


class Target:
    """The vault that an import writes to, with the import's options and what it has written so far."""

    def __init__(self, ctx: Context, source: Folder, marks: Marks, dry_run: bool, again: bool) -> None:
        self.ctx, self.marks, self.dry_run, self.again = ctx, marks, dry_run, again
        self.scope, self.private = ctx.scope_of(source.scope) or DEFAULT_SCOPE, source.private
        self.ignore = ctx.settings.ignore
        self.created: list[str] = []
        self.extended: list[str] = []
        self.counts: Counter[str] = Counter()
        self.without_purged: Callable[[str], str] = str
        if ctx.has_store:
            with ctx.database.reading() as db:
                if (tombstones := Tombstones(db)).all:
                    self.without_purged = tombstones.scrubbed

    @cached_property
    def holdings(self) -> Holdings:
        """Notes are known by their frontmatter, so they may have been moved, renamed or ignored."""
        found = Holdings()
        for path, head in self._heads():
            if stamp := stamp_of(head):
                found.stamped.setdefault(stamp[0], {})[path] = stamp[1]
            elif own_kind(path, head) == MEMORY:
                found.memories.append(path)
        return found

    def readers(self, like: str = "") -> list[str]:
        """The fields that say who may see a new note. One that goes on from another is no more open than that."""
        scope, private = (scope_of(like), is_private(like) or self.private) if like else (self.scope, self.private)
        fields = ["visibility: private"] if private else []
        if scope != DEFAULT_SCOPE:
            fields.append(f"scope: {yaml_text(scope)}")
        if scope_of(redact("\n".join(["---", *fields, "---", ""])).text) != scope:
            raise InvalidArgumentError(f"“{scope[:80]}” cannot be a note's scope.", "Use a plain name.")
        return fields

    def is_too_open(self, text: str) -> bool:
        """Whether a private import must not add to this note. It is never made private, since it is the user's now."""
        is_open = self.private and not is_private(text)
        self.counts["open"] += is_open
        return is_open

    def remembers(self, key: str) -> bool:
        return not self.again and self.marks.get(key) is not None

    def is_purged(self, path: str) -> bool:
        if not self.ctx.has_store:
            return False
        with self.ctx.database.reading() as db:
            return Tombstones(db).bars(path)

    def page_for(self, name: str) -> str:
        """The vault's own name for a thing."""
        if not self.ctx.has_store:
            return name
        with self.ctx.database.reading() as db:
            linker = View(db, Filter(private=False), self.ctx.now()).linker  # a private name must not name a file
            entity = linker.entity(name)
            return name if entity == name_key(name) else linker.display(entity) or name

    def writing(self) -> AbstractContextManager[NoteWriter]:
        """A dry run only reads, and taking the writer's lock would make a folder in the vault."""
        return nullcontext(NoteWriter(self.ctx.root)) if self.dry_run else writing(self.ctx, None)

    def free_path(self, folder: str, name: str) -> str:
        for number in range(1, 1000):
            path = f"{folder}/{name} ({number}).md" if number > 1 else f"{folder}/{name}.md"
            if not self._rules.wants(path):
                break
            if not (path.casefold() in self._taken or (self.ctx.root / path).exists() or self.is_purged(path)):
                return path
        remedy = f"Add `!{folder.partition('/')[0]}/**` to `ignore`, and see that the folder's name was not purged."
        raise VaultError(f"A note at {folder}/{name}.md would not be read, so it was not written.", remedy)

    def create(self, path: str, text: str) -> None:
        if not self.dry_run:
            with self.writing() as writer:
                writer.replace_unless_changed(path, None, text.encode())
        self._taken.add(path.casefold())
        self.created.append(path)

    def read(self, path: str) -> str:
        return "" if path in self.created and self.dry_run else NoteWriter(self.ctx.root).text(path) or ""

    def extend(self, path: str, change: Callable[[str, str], str]) -> None:
        """Edits a note. `change` gets its text and its line end, and every byte that it leaves stays as it was."""
        if not self.dry_run:
            with self.writing() as writer:
                if (before := writer.read(path)) is None:
                    raise VaultError(f"{path} was moved or deleted just now.", "Try again.")
                text = note_text(path, before)
                after = change(text, "\r\n" if "\r\n" in text else "\n")
                writer.replace_unless_changed(path, before, encode_like(before, after))
        self.note_change(path)

    def note_change(self, path: str) -> None:
        if path not in self.created and path not in self.extended:
            self.extended.append(path)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.ctx.root, self.ignore)

    @cached_property
    def _taken(self) -> set[str]:
        """In any letter case, which some file systems do not tell apart."""
        return {path.casefold() for notes in self.holdings.stamped.values() for path in notes}

    def _heads(self) -> Iterator[tuple[str, str]]:
        for path, file in scan_vault(self.ctx.root, None).files.items():
            with suppress(OSError, UnicodeDecodeError), open(file.location, "rb") as stream:
                frontmatter = stream.read(_HEAD).partition(b"\n---")[0]
                yield path, decode(frontmatter).replace("\r", "")
