"""Works out a note's bytes with one section added, extended or replaced. All other bytes stay as they are."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from erstwhile.core.utf8 import encode_like, without_surrogates
from erstwhile.core.writing.digest_marks import without_digests
from erstwhile.core.writing.note_writer import note_text
from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, VaultError
from erstwhile_graph.masking.secrets import mask_secrets

Status: TypeAlias = Literal["created", "added", "extended", "replaced", "unchanged"]

_LONGEST_CONTENT = 100_000
_LONGEST_NAME = 200
_LEVEL = 2
_BOARD_SETTINGS = "%% kanban:settings"  # Obsidian keeps them below the last column
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DEFINITION = re.compile(r" {0,3}(\[[^\]]+\]):")  # of a footnote or a link
_ITEM = re.compile(r"\s*(?:(?P<list>[-*+]|\d+[.)]) |(?P<table>\|))")


class Heading(NamedTuple):
    """A heading of a note, and the lines that it takes."""

    first: int  # lines count from 0 here
    body: int  # the line after it
    level: int
    name: str  # without markup, case or spacing


class Layout:
    """A note's lines, both as on disk and as the indexer reads them, and its headings."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = _LINE.findall(text)  # each with its own ending
        whole = without_surrogates("\n".join(line.rstrip("\r\n") for line in self.lines))
        self._whole = unicodedata.normalize("NFC", whole)
        self._redacted = redact(self._whole).text

    @property
    def line_end(self) -> str:
        endings = Counter(line[len(line.rstrip("\r\n")) :] for line in self.lines)
        return max(("\n", "\r\n", "\r"), key=endings.__getitem__)

    @cached_property
    def read(self) -> list[str]:
        """Each line without its private parts and comments. The frontmatter is blank."""
        from erstwhile_extractors.markdown.frontmatter import read_frontmatter

        text = without_digests(self._redacted)
        front = read_frontmatter(text).line_count
        body = without_comments("\n".join(text.split("\n")[front:])).split("\n")
        return ([""] * front + body + [""] * len(self.lines))[: len(self.lines)]

    @cached_property
    def private_lines(self) -> set[int]:
        return self._lines_unlike(self._redacted)

    @cached_property
    def hidden_lines(self) -> set[int]:
        """The lines with private text or a secret, which an agent is not shown whole and so could not write back."""
        return self._lines_unlike(mask_secrets(self._redacted))

    def _lines_unlike(self, text: str) -> set[int]:
        pairs = zip(self._whole.split("\n"), text.split("\n"), strict=True)
        return {number for number, (whole, shown) in enumerate(pairs) if whole != shown}

    @cached_property
    def headings(self) -> list[Heading]:
        """The headings that start a section, and so none in a list, a quote, code or a comment."""
        from pyromark import Markdown  # no query pays for importing it

        source = "\n".join(self.read)
        starts = list(accumulate(len(line.encode()) + 1 for line in self.read))
        found, depth, words = [], 0, ""
        for event, extent in Markdown().events_with_range(source):
            match event:
                case {"Start": _}:
                    depth, words = depth + 1, words if depth else ""
                case {"Text": str(text)} | {"Code": str(text)}:
                    words += text
                case {"End": {"Heading": level}} if depth == 1:
                    first, last = (bisect_right(starts, at) for at in (extent["start"], extent["end"] - 1))
                    found.append(Heading(first, last + 1, int(str(level)[1]), " ".join(words.casefold().split())))
                    depth -= 1
                case {"End": _}:
                    depth -= 1
        return found


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenNote:
    """What `write_note` did, and where the section now stands."""

    path: str
    status: Status
    lines: tuple[int, int]  # of the section, with its heading
    warnings: list[str]


class Section(NamedTuple):
    """A `##` heading, and the lines to put under it."""

    heading: str
    name: str  # as in `Heading`
    lines: list[str]


class Edited(NamedTuple):
    """A note's bytes after an edit, with the section's first and last line."""

    data: bytes
    status: Status
    lines: tuple[int, int]


def read_section(section: str, content: str) -> Section:
    """Checks a caller's heading and content, which must make exactly one closed section."""
    title = section.strip().removeprefix("## ").strip() if isinstance(section, str) else ""
    alone = Layout(f"## {title}\n\n## end")
    if not 0 < len(title) <= _LONGEST_NAME or len(alone.lines) != 3 or len(alone.headings) != 2 or alone.private_lines:
        message = f"`section` must be a heading of one line and at most {_LONGEST_NAME} characters."
        raise InvalidArgumentError(message, "Give its words alone, such as Status, with no comment or <private> tag.")
    if not isinstance(content, str) or len(content) > _LONGEST_CONTENT:
        message = f"`content` must be text of at most {_LONGEST_CONTENT:,} characters."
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
    """The YAML block for a new note, or empty text if there are no fields."""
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
    """A note with the section added, extended or replaced."""
    old = Layout(note_text(path, data))
    own = [heading for heading in old.headings if (heading.level, heading.name) == (_LEVEL, section.name)]
    if replace and len(own) > 1:
        message = f"{path} has that heading on lines {', '.join(str(heading.first + 1) for heading in own[:10])}."
        raise InvalidArgumentError(message, "Nothing was replaced. Rename all but one of them.")
    status: Status = "added" if not own else "replaced" if replace else "extended"
    if not own:
        start = end = len(old.lines)
        new = [*_gap(old, start - 1), section.heading, *(["", *section.lines] if section.lines else [])]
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
    """The start and the end of a section's old lines, and the lines that take their place."""
    start, end = heading.body, _end_of(old, heading, _LEVEL)
    if not section.lines:
        return start, end, []
    if start == end:
        return start, end, ["", *section.lines, *_gap(old, end)]
    while not _has_text(old, start):
        start += 1
    return start, end, section.lines + _gap(old, end)


def _extending(old: Layout, heading: Heading, section: Section) -> tuple[int, int, list[str]]:
    """As `_replacing`, but it only inserts: above any subsections, or the text would take on the last one's topic."""
    at = _end_of(old, heading, _LEVEL if re.match(r"#{3,6} ", section.lines[0]) else 6)
    last, first = _ITEM.match(old.lines[at - 1]), _ITEM.match(section.lines[0])
    goes_on = bool(last and first and last.lastgroup == first.lastgroup)
    return at, at, ([] if goes_on else [""]) + section.lines + _gap(old, at)


def _end_of(layout: Layout, heading: Heading, level: int) -> int:
    """The line after a section, not counting blank lines at its end, or footnotes there that other sections cite."""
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


def _gap(layout: Layout, number: int) -> list[str]:
    """A blank line, if one is needed to keep new text apart from that line."""
    return [""] if _has_text(layout, number) else []


def _checked(path: str, old: Layout, now: Layout, change: tuple[int, int, int], section: Section) -> Heading:
    """The section's heading, once it is sure that the new lines are read there and all others are read as before."""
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
