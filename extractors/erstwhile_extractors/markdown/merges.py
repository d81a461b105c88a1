"""Finds the conflicts that a merge left in a note, so that both sides are read and the markers are not."""

import re
from typing import NamedTuple

from erstwhile_extractors.markdown.blocks import lines_of_kind
from erstwhile_graph.model import Flaw

_MARKER = re.compile(r"(?:<{7}|\|{7}|>{7})(?: .*)?|={7}\s*")


class MergeConflict(NamedTuple):
    """The numbers of the lines with a conflict's markers."""

    start: int
    base: int  # where the common ancestor's text starts, or else the same as `middle`
    middle: int
    end: int

    @property
    def flaw(self) -> Flaw:
        message = "A merge left a conflict here. Both sides are read, and the values in which they differ are disputed."
        return Flaw(self.start, "merge-conflict", message, "Keep one side, and delete the markers.")

    def side_of(self, line: int) -> int:
        """1 or 2, or 0 for a line outside."""
        if not self.start < line < self.end:
            return 0
        return 1 if line < self.middle else 2


def merge_conflicts(text: str) -> list[MergeConflict]:
    """The conflicts in a note. One that is shown in a code block is none."""
    if "<<<<<<<" not in text:
        return []
    code, found = lines_of_kind(text, ("CodeBlock",), 1), []
    seen: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not _MARKER.fullmatch(line):
            continue
        if line[0] == "<":
            seen = {} if number in code else {"<": number}
        elif line[0] == ">" and {"<", "="} <= seen.keys():
            found.append(MergeConflict(seen["<"], min(seen.get("|", number), seen["="]), seen["="], number))
            seen = {}
        else:
            seen.setdefault(line[0], number)
    return found


def without_markers(lines: list[str], conflicts: list[MergeConflict]) -> list[str]:
    """Blanks the markers and the ancestor's text. In a table they become empty rows, so that it goes on."""
    kept = list(lines)
    for start, base, middle, end in conflicts:
        for number in (start, *range(base, middle + 1), end):
            kept[number - 1] = "| |" if number > 1 and kept[number - 2].startswith("|") else ""
    return kept
