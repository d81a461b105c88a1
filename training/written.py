"""Reads the model-written notes. As a script, it checks the files that it is given, and counts their labels.

A file holds many notes. `=== PATH` begins one, and each `@@ LABEL` belongs to the last line of text above it.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from labels import Label, parse_label, sections_of, summary_of
from windows import Window, windows_of


def read_written(file: Path, report: Callable[[str], None]) -> Iterator[tuple[Window, list[Label]]]:
    """Each window of a file, with its labels. A window with a bad label is reported and left out."""
    for path, body in sections_of(file.read_text("utf-8"), "==="):
        lines: list[str] = []
        written: list[tuple[int, str]] = []
        for line in body.split("\n"):
            if line.startswith("@@ "):
                written.append((len(lines), line.removeprefix("@@ ")))
            else:
                lines.append(line)
        labelled: dict[Window, list[Label]] = {window: [] for window in windows_of(path, "\n".join(lines))}
        spoiled: set[Window] = set()
        for number, line in written:
            near = [window for window in labelled if window.lines[0] <= number <= window.lines[1]]
            if not near:  # the line is read as a field
                continue
            window = max(near, key=lambda window: _overlap(line, window))
            try:
                labelled[window].append(parse_label(line, window))
            except ValueError as error:
                report(f"{file.name}: {path}: @@ {line}: {error}")
                spoiled.update(near)
        yield from ((window, labels) for window, labels in labelled.items() if window not in spoiled)


def written_in(folder: Path, report: Callable[[str], None]) -> list[tuple[Window, list[Label]]]:
    """The windows of all the files in a folder."""
    return [row for file in sorted(folder.iterdir()) for row in read_written(file, report)]


def _overlap(label: str, window: Window) -> int:
    """How much of a label stands in a window's text. A long paragraph is several windows."""
    parts = (part.rpartition("=")[2].strip() for part in label.split("|"))
    return sum(len(part) for part in parts if part in window.text)


if __name__ == "__main__":
    faults: list[str] = []
    rows = [row for name in sys.argv[1:] for row in read_written(Path(name), faults.append)]
    print(*faults, summary_of(rows), sep="\n")
    sys.exit(bool(faults))
