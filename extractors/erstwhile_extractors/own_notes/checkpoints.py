"""Reads a checkpoint for search. It gives no facts, since it only repeats a conversation."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_graph.markdown_text import plain_text
from erstwhile_graph.search.blocks import BlockKind, TextBlock
from erstwhile_graph.times import When, datetime_of, instant_of, when_of


def checkpoint_blocks(text: str, fields: dict[str, list[str]]) -> Iterator[TextBlock]:
    """A search block for each line, dated to the second so that a day's checkpoints are listed in order."""
    at, session = _time_of(fields.get("date", [""])[0]), fields.get("session_id", [""])[0]
    lines, front = text.split("\n"), frontmatter_of(text).count("\n") + 1
    title = next((plain_text(line[2:122]) for line in lines[front:] if line.startswith("# ")), "")
    heading = ""
    for number, line in enumerate(lines, 1):
        is_field = number <= front
        if not line.strip() or (is_field and not line.startswith(("session_id:", "workspace:"))):
            continue
        kind: BlockKind = "field" if is_field else "heading" if line.startswith("#") else "paragraph"
        heading = line[3:123] if line.startswith("## ") else heading
        words = line if is_field else plain_text(line)
        yield TextBlock(words, f"{title}\n{heading}\n", kind, at, session, number, number)


def _time_of(stated: str) -> When | None:
    with suppress(ValueError, OverflowError):
        return when_of(datetime_of(instant_of(datetime.fromisoformat(stated))))
    return None
