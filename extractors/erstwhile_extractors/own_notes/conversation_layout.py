"""The parts of a conversation's note. It is a stored format, described in docs/importing.md.

Only the first line of a quote names the speaker. All that was said stands inside the quote, so no text can open
another, and a quote that has lost its first line is nobody's.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.markdown.frontmatter import read_frontmatter
from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_graph.times import Instant, When, datetime_of, instant_of, when_of

Speaker: TypeAlias = Literal["user", "assistant"]
Role: TypeAlias = Literal["user", "assistant", "unnamed", "files", "title", "own"]

_LABEL = re.compile(r"> \*\*(User|Assistant)\*\*, (\d{4}-\d\d-\d\dT[-+:.\dZ]{5,25})\s*")
_FILES = "Files: "
_FILE = re.compile(r"`([^`]+)`")
_QUOTED = re.compile(r" {0,3}> ?")
# Claude Code's tags around a paste, perhaps escaped. The closing one repeats the id, so that a paste can hold another.
_PASTE = re.compile(r"\\?<pasted_content( [^<>\n]{0,80})?>(?:.*?</pasted_content\1?>|.*)", re.DOTALL)
_MASKS: dict[Role, str] = {"unnamed": ">", "files": _FILES, "title": "# "}


class Part(NamedTuple):
    """A run of lines of a conversation: one turn, a list of files, the title, or the owner's own text."""

    role: Role
    at: When | None  # of the last label at or above it
    line: int  # of the first of its lines, which is the one after the label
    lines: tuple[str, ...]  # without the marks of the quote

    @property
    def files(self) -> list[str]:
        return [name for line in self.lines for name in _FILE.findall(line)] if self.role == "files" else []


def label(speaker: Speaker, at: Instant) -> str:
    """The first line of a turn's quote, which gives its speaker and its time."""
    return f"> **{speaker.title()}**, {when_of(datetime_of(at))}"


def files_line(paths: list[str]) -> str:
    """The line that lists the files that a turn touched."""
    return _FILES + ", ".join(f"`{path}`" for path in paths)


def fields_of(text: str) -> dict[str, list[str]]:
    """The values of a note's frontmatter, by key."""
    fields: dict[str, list[str]] = {}
    for entry in (entry for entry in read_frontmatter(text).entries if entry.value):
        fields.setdefault(entry.key, []).append(entry.value)
    return fields


def parts_of(text: str) -> Iterator[Part]:
    """Splits a conversation's note into its parts, leaving out what is in comments."""
    skipped = frontmatter_of(text).count("\n") + bool(frontmatter_of(text))
    body, at = text.split("\n")[skipped:], None
    # The note's owner can put a turn in a comment, but nothing that was said can open or close one.
    masked = [_MASKS.get(_role_of(line), line) for line in body]
    kept = without_comments("\n".join(masked)).split("\n")
    shown = (
        line if mask != line and left == mask else left for line, mask, left in zip(body, masked, kept, strict=True)
    )
    for role, group in groupby(enumerate(shown, skipped + 1), key=lambda numbered: _role_of(numbered[1])):
        numbers, lines = zip(*group, strict=True)
        if role != "unnamed":
            if any(map(str.strip, lines)):
                yield Part(role, at, numbers[0], lines)
            continue
        said = tuple(_QUOTED.sub("", line, count=1) for line in lines)
        if labelled := _read_label(lines[0]):
            at = labelled[1]
            yield Part(labelled[0], at, numbers[0] + 1, said[1:])
        else:
            yield Part(role, at, numbers[0], said)


def paragraphs_of(part: Part, most_lines: int) -> Iterator[tuple[int, str]]:
    """Splits a part into paragraphs of at most `most_lines`, each with the number of its first line."""
    for has_text, group in groupby(enumerate(part.lines, part.line), key=lambda numbered: bool(numbered[1].strip())):
        run = list(group) if has_text else []
        for start in range(0, len(run), most_lines):
            yield run[start][0], "\n".join(line for _, line in run[start : start + most_lines])


def without_pastes(text: str) -> str:
    """What was typed in a turn, on the same lines. A paste that is not closed takes the rest."""
    return _PASTE.sub(lambda paste: "\n" * paste[0].count("\n"), text)


def _role_of(line: str) -> Role:
    if _QUOTED.match(line):
        return "unnamed"
    return "files" if line.startswith(f"{_FILES}`") else "title" if line.startswith("# ") else "own"


def _read_label(line: str) -> tuple[Speaker, When] | None:
    if found := _LABEL.fullmatch(line):
        with suppress(ValueError, OverflowError):
            at = when_of(datetime_of(instant_of(datetime.fromisoformat(found[2]))))
            return ("user" if found[1] == "User" else "assistant", at) if "1970" <= at < "9000" else None
    return None
