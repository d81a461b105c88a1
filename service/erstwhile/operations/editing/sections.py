"""Works out a note's bytes with one section added, extended or replaced. All others stay as they are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

from erstwhile.core.utf8 import encode_like
from erstwhile.core.writing.note_writer import note_text
from erstwhile.operations.editing.layout import Heading, Layout
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, VaultError

Status: TypeAlias = Literal["created", "added", "extended", "replaced", "unchanged"]

LONGEST_CONTENT = 100_000
_LONGEST_NAME = 200
_LEVEL = 2
_BOARD_SETTINGS = "%% kanban:settings"  # Obsidian keeps them below the last column
_DEFINITION = re.compile(r" {0,3}(\[[^\]]+\]):")  # of a footnote or a link
_ITEM = re.compile(r"\s*(?:(?P<list>[-*+]|\d+[.)]) |(?P<table>\|))")


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenNote:
    path: str
    status: Status
    lines: tuple[int, int]  # of the section, with its heading
    warnings: list[str]


class Section(NamedTuple):
    heading: str
    name: str  # as in `Heading`
    lines: list[str]


class Edited(NamedTuple):
    data: bytes
    status: Status
    lines: tuple[int, int]


def read_section(section: str, content: str) -> Section:
    title = section.strip().removeprefix("## ").strip() if isinstance(section, str) else ""
    alone = Layout(f"## {title}\n\n## end")
    if not 0 < len(title) <= _LONGEST_NAME or len(alone.lines) != 3 or len(alone.headings) != 2 or alone.private_lines:
        message = f"`section` must be a heading of one line and at most {_LONGEST_NAME} characters."
        raise InvalidArgumentError(message, "Give its words alone, such as Status, with no comment or <private> tag.")
    if not isinstance(content, str) or len(content) > LONGEST_CONTENT:
        message = f"`content` must be text of at most {LONGEST_CONTENT:,} characters."
        raise InvalidArgumentError(message, "Split it into several sections.")
    if re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", title + content):
        raise InvalidArgumentError("The text has a control character, or is not valid Unicode.", "Give plain text.")
    text = re.sub(r"\A(?:[ \t]*\n)+", "", re.sub(r"\r\n?", "\n", content.lstrip("\ufeff"))).rstrip()
    lines = text.split("\n") if text else []
    tried = Layout("\n".join([f"## {title}", "", *lines, "", "## end"]))
    _, *inner = (heading.first - 2 for heading in tried.headings if heading.level <= _LEVEL)
    if inner and inner[0] < len(lines):
        message = f"Line {inner[0] + 1} of `content` is a heading that would end the section."
        raise InvalidArgumentError(message, "Use ### for headings in it, and leave out the section's own.")
    if not inner:
        message = "`content` leaves a code block, a comment or a <private> tag open, which would swallow what follows."
        raise InvalidArgumentError(message, "Close it.")
    return Section(f"## {title}", alone.headings[0].name, lines)


def frontmatter_text(stated: Mapping[str, object] | None, scope: str | None) -> str:
    import yaml

    def is_plain(value: object) -> bool:
        return isinstance(value, int | float | date) or (isinstance(value, str) and not re.search("[\r\n]", value))

    if not isinstance(stated, Mapping | None) or not all(
        isinstance(key, str) and is_plain(key) and all(map(is_plain, value if isinstance(value, list) else [value]))
        for key, value in (stated or {}).items()
    ):
        message = "`frontmatter` takes names, each with a number, a date, a line of text or a list of those."
        raise InvalidArgumentError(message, 'Write it as {"type": "project", "tags": ["work"]}.')
    fields = {**(stated or {}), **({"scope": scope} if scope and "scope" not in (stated or {}) else {})}
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=2**30)}---\n" if fields else ""


def with_section(path: str, data: bytes, section: Section, replace: bool, sees_private: bool) -> Edited:
    old = Layout(note_text(path, data))
    own = [heading for heading in old.headings if (heading.level, heading.name) == (_LEVEL, section.name)]
    if replace and len(own) > 1:
        message = f"{path} has that heading on lines {', '.join(str(heading.first + 1) for heading in own[:10])}."
        raise InvalidArgumentError(message, "Nothing was replaced. Rename all but one of them.")
    status: Status = "added" if not own else "replaced" if replace else "extended"
    if not own:
        start = end = len(old.lines)
        new = [""] * _has_text(old, start - 1) + [section.heading] + [""] * bool(section.lines) + section.lines
    else:
        start, end, new = _replacing(old, own[0], section) if replace else _extending(old, own[-1], section)
    if not sees_private and old.hidden_lines & set(range(start, end)):
        message = f"That section of {path} holds private text or a secret, so it cannot be replaced from here."
        raise DeniedError(message, "Add to it instead, or ask the user to edit it.")
    head, line_end = "".join(old.lines[:start]), old.line_end
    joint = line_end if new and head and not head.endswith(("\n", "\r")) else ""
    text = head + joint + "".join(line + line_end for line in new) + "".join(old.lines[end:])
    now = Layout(text)
    heading = _checked(path, old, now, (start, end, start + len(new)), section)
    after = encode_like(data, text)
    return Edited(after, "unchanged" if after == data else status, (heading.first + 1, _end_of(now, heading, _LEVEL)))


def _replacing(old: Layout, heading: Heading, section: Section) -> tuple[int, int, list[str]]:
    start, end = heading.body, _end_of(old, heading, _LEVEL)
    if not section.lines:
        return start, end, []
    if start == end:
        return start, end, ["", *section.lines, *[""] * _has_text(old, end)]
    while not _has_text(old, start):
        start += 1
    return start, end, section.lines + [""] * _has_text(old, end)


def _extending(old: Layout, heading: Heading, section: Section) -> tuple[int, int, list[str]]:
    """Text goes above the subsections, or it would take on the topic and the date of the last."""
    at = _end_of(old, heading, _LEVEL if re.match(r"#{3,6} ", section.lines[0]) else 6)
    last, first = _ITEM.match(old.lines[at - 1]), _ITEM.match(section.lines[0])
    goes_on = bool(last and first and last.lastgroup == first.lastgroup)
    return at, at, [""] * (not goes_on) + section.lines + [""] * _has_text(old, at)


def _end_of(layout: Layout, heading: Heading, level: int) -> int:
    """Blank lines at its end are not part of a section, and nor are footnotes there that other sections cite."""
    later = (other.first for other in layout.headings if other.first > heading.first and other.level <= level)
    end = next(later, len(layout.lines))
    end = next((n for n in range(heading.body, end) if layout.lines[n].startswith(_BOARD_SETTINGS)), end)
    elsewhere = "".join(layout.lines[: heading.body] + layout.lines[end:]).casefold()
    for number in range(end - 1, heading.body - 1, -1):
        line = layout.lines[number]
        defined = _DEFINITION.match(layout.read[number])
        if defined and defined[1].casefold() in elsewhere:
            end = number
        elif line.strip() and not defined and not line.startswith(("    ", "\t")):
            break
    while end > heading.body and not _has_text(layout, end - 1):
        end -= 1
    return end


def _has_text(layout: Layout, number: int) -> bool:
    return 0 <= number < len(layout.lines) and bool(layout.lines[number].strip())


def _checked(path: str, old: Layout, now: Layout, change: tuple[int, int, int], section: Section) -> Heading:
    """The new lines must be read where they stand, and every other line as it was. Gives the section's heading."""
    start, old_end, new_end = change

    def around(layout: Layout, end: int) -> object:
        numbers = [*range(start), *range(end, len(layout.lines))]
        levels = {heading.first: heading.level for heading in layout.headings}
        return [(layout.read[n], n in layout.private_lines, levels.get(n)) for n in numbers]

    above = [heading for heading in now.headings if heading.level <= _LEVEL and heading.first < new_end]
    probe = Layout("".join(now.lines[:new_end]) + "\n\n## end")
    is_closed = probe.headings and probe.headings[-1].first >= new_end
    if not (is_closed and above and above[-1].name == section.name) or around(old, old_end) != around(now, new_end):
        message = f"{path} has a code block, a comment or a <private> tag that is open where this section goes."
        raise VaultError(message, "Nothing was written. Close it in the note.")
    return above[-1]
