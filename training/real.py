"""Reads the labels of real notes, and finds their text again in clones of the repositories in sources.tsv.

A file holds one repository's labels. `=== PATH` names a note, `# LINE DIGEST` a window of it that was labelled, and
each `@@ LABEL` belongs to the window above it. In place of words, a label has their offsets in `words_of` it.
As a script, it counts them: real.py FOLDER_OF_CLONES
"""

import csv
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from labels import STAND_INS, Label, locate, parse_label, sections_of, summary_of
from windows import Window, pointer_of, windows_of, words_of

HERE = Path(__file__).parent


class Source(NamedTuple):
    """A public repository, at the commit that was labelled."""

    repo: str
    commit: str
    licence: str
    genre: str

    @property
    def name(self) -> str:
        return self.repo.replace("/", "+")

    def note(self, clones: Path, path: str) -> str:
        command = ["git", "-C", str(clones / self.name / "repo"), "show", f"{self.commit}:{path}"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8-sig").stdout


def sources() -> list[Source]:
    """Every repository that has labels."""
    with (HERE / "sources.tsv").open(encoding="utf-8") as lines:
        return [Source(**row) for row in csv.DictReader(lines, delimiter="\t")]


def read_real(
    stored: str, note: Callable[[str], str], report: Callable[[str], None]
) -> Iterator[tuple[Window, list[Label]]]:
    """Each window of a file of labels. One that its note no longer gives is reported and left out."""
    for path, body in sections_of(stored, "==="):
        windows = {pointer_of(window): window for window in windows_of(path, note(path))}
        for pointer, lines in sections_of(body, "#"):
            if window := windows.get(pointer):
                yield window, [parse_label(_with_words(line, window), window) for line in lines.splitlines()]
            else:
                report(f"{path}: there is no window {pointer}")


def stored_form(window: Window, labels: list[Label]) -> str:
    """The lines that keep a window's labels, with none of its words."""

    def offsets(key: str, words: str) -> str:
        return words if words in STAND_INS else "{}:{}".format(*locate(key, words, window))

    lines = [f"# {pointer_of(window)}\n"]
    for label in labels:
        subject, value = offsets("subject", label.subject), offsets("object", label.object)
        spans = {key: offsets(key, words) for key, words in label.spans.items()}
        lines.append(f"@@ {replace(label, subject=subject, object=value, spans=spans)}\n")
    return "".join(lines)


def _with_words(line: str, window: Window) -> str:
    return re.sub(r"(\d+):(\d+)", lambda at: words_of(window)[int(at[1]) : int(at[2])], line.removeprefix("@@ "))


if __name__ == "__main__":
    faults: list[str] = []
    rows: list[tuple[Window, list[Label]]] = []
    for source in sources():
        stored = (HERE / "real" / f"{source.name}.txt").read_text("utf-8")
        rows += read_real(stored, partial(source.note, Path(sys.argv[1])), faults.append)
    print(*faults, summary_of(rows), sep="\n")
    sys.exit(bool(faults))
