"""Chooses the note for a remembered line, and adds the line to it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.core.writing.quoted_text import keeping_private
from erstwhile.indexing.rules import Rules
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.own_kinds import MEMORY, MEMORY_FOLDER, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import InvalidArgumentError, VaultError
from erstwhile_graph.ids import content_id
from erstwhile_graph.memories import Memory, with_breaks
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.times import When

# The log keeps a whole note for each line that is added, so a note stays short.
_MOST_LINES, _MOST_CHARACTERS = 100, 50_000
_MOST_NOTES = 10_000  # for one day
_PROBE = Memory(When("2000-01-01T00:00:00Z"), "remember", "x", "a" * 12)


@dataclass(frozen=True, slots=True)
class MemoryNote:
    """The memory note that takes the next line."""

    path: str
    heading: str
    recent: list[Memory]  # in it and in the one before it, which the store may not hold yet
    next_line: int


def line_of(memory: Memory) -> str:
    """The line of markdown that records a memory."""
    return memory.line(lambda text: keeping_private(text, with_breaks))


def note_for(
    writer: NoteWriter, at: When, scope: str, private: bool, ignore: tuple[str, ...], is_purged: Callable[[str], bool]
) -> MemoryNote:
    """Chooses the day's note for a new memory. It skips one that is full, purged, or edited so as to misread a line."""
    from erstwhile_extractors.note.scopes import scope_of
    from erstwhile_extractors.own_notes.memories import memory_lines

    folder, fields = MEMORY_FOLDER, [f"erstwhile: {MEMORY}"]
    if private:
        folder += "/private"
        fields.append("visibility: private")
    if scope != DEFAULT_SCOPE:
        folder += f"/{_folder_of(scope)}"
        fields.append(f"scope: {json.dumps(scope, ensure_ascii=False)}")
    heading = "\n".join(["---", *fields, "---", f"# Remembered on {at[:10]}", "", ""])
    if (scope_of(heading), is_private(heading), redact(heading).text) != (scope, private, heading):
        raise InvalidArgumentError(f"“{scope[:80]}” cannot be a note's scope.", "Use a plain name.")
    before, rules = "", Rules(writer.root, ignore)
    for number in range(1, _MOST_NOTES + 1):
        path = f"{folder}/{at[:10]}.md" if number == 1 else f"{folder}/{at[:10]} {number}.md"
        if rules.ignores(path):
            break
        text = writer.text(path) or heading
        has_room = len(text) < _MOST_CHARACTERS and text.count("\n") < _MOST_LINES + heading.count("\n")
        if has_room and not is_purged(path):
            shown = redact(text).text
            fits = own_kind(path, shown) == MEMORY and (scope_of(shown), is_private(text)) == (scope, private)
            if fits and _would_read_one_more(text):
                lines = (line for note in (before, text) for line in memory_lines(redact(note).text))
                recent = [memory for _, _, memory in lines if memory]
                return MemoryNote(path, heading, recent, text.removesuffix("\n").count("\n") + 2)
        before = text if (scope_of(text), is_private(text)) == (scope, private) and not is_purged(path) else ""
    remedy = f"Add `!{MEMORY_FOLDER}/**` to `ignore`, and see that the folder's name was not purged."
    raise VaultError(f"A line in {folder} would not be read, so nothing was written.", remedy)


def add_beside(writer: NoteWriter, path: str, memory: Memory) -> None:
    """Drafts a line in the note of the memory that it is about, so that both have the same readers."""
    if not _would_read_one_more(writer.text(path) or ""):
        message = f"{path} ends inside a comment, a code block or a <private> tag, where a line would not be read."
        raise VaultError(message, "Close that, and try again.")
    writer.append(path, [line_of(memory)])


def _would_read_one_more(text: str) -> bool:
    from erstwhile_extractors.own_notes.memories import memory_lines

    whole = text.removesuffix("\n") + f"\n{line_of(_PROBE)}"
    return any(number == whole.count("\n") + 1 for number, _, _ in memory_lines(redact(whole).text))


def _folder_of(scope: str) -> str:
    is_plain = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,40}", scope)
    return f"scope {scope if is_plain else content_id(scope)}"
