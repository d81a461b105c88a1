"""Turns an export of mnemo-mcp into remembered facts."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from erstwhile.operations.importing.target import Target
from erstwhile.operations.importing.turns import (
    Record,
    Tally,
    key_of,
    objects_of,
    record_of,
    records_in,
    scrub,
    text_of,
    texts_of,
    time_of,
)
from erstwhile.operations.memory.notes import add_beside, line_of, note_for
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_extractors.own_notes.memories import memory_lines
from erstwhile_graph.ids import content_id
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.memories import Kind, Memory, moment_of, with_breaks
from erstwhile_graph.times import Instant, start_of

_SOURCE = "mnemo-mcp"
_DELETED, _ARCHIVED, _RESTORED = (f"{what} in {_SOURCE}." for what in ("Deleted", "Archived", "Restored"))
_KINDS: dict[str, Kind] = {"preference": "preference", "task": "commitment"}
_LONGEST_FACT = 10_000
_LONGEST_EXPORT = 500_000_000  # the tool's reply has all rows on one line
_LINES_A_NOTE = 100


class _Row(NamedTuple):
    id: str
    memory: Memory
    updated: Instant | None
    ended: Instant | None
    successor: str


def exports_in(folder: Path) -> list[Path]:
    """The JSON files in a folder."""
    return sorted(file for file in folder.glob("*.json*") if file.suffix in (".json", ".jsonl"))


def import_mnemo(file: Path, target: Target, tally: Tally) -> None:
    """Writes an export's new rows as memories, and adds what was since deleted, archived or restored."""
    rows = {row.id: row for record in _records(file, tally) if (row := _row_of(record, tally))}
    target.counts["understood"] += len(rows)
    held, replaced = _Held(target), defaultdict(list)
    for row in rows.values():
        if row.successor in rows and row.successor != row.id:
            replaced[row.successor].append(row)
    fresh: list[Memory] = []
    later: list[Memory] = []
    for row in rows.values():
        if held.has(memory := row.memory):
            later += held.news_of(row)
        else:
            # Older releases of mnemo-mcp change a row in place, under the same id.
            earlier = held.versions[memory.source.partition(",")[0]]
            times = [start_of(memory.at), *(old.ended for old in replaced[row.id]), row.updated if earlier else None]
            supersedes = (*(old.memory.id for old in replaced[row.id]), *earlier[-1:])
            fresh.append(memory._replace(at=moment_of(max(filter(None, times))), supersedes=supersedes))
        if row.ended and row not in replaced.get(row.successor, ()):
            ending = Memory(moment_of(row.ended), "forget", memory.text, memory.id, because=_DELETED)
            later += [] if held.has(ending) else [ending]
    _add_facts(target, held, fresh)
    _add_later_news(target, held, later)


def _records(file: Path, tally: Tally) -> Iterator[Record]:
    """The lines themselves, or the reply of the tool that holds them."""
    with file.open("rb") as stream:
        is_spread = stream.readline(20).strip(b"\xef\xbb\xbf \r\n") in (b"{", b"[")
    records: Iterator[Record] = records_in(file, tally, _LONGEST_EXPORT)
    if is_spread and (whole := record_of(b'{"data":' + file.read_bytes().lstrip(b"\xef\xbb\xbf") + b"}", Tally())):
        records = iter([whole["data"] if isinstance(whole["data"], dict) else whole])
    for record in records:
        if "data" in record and "content" not in record:
            lines = (record_of(line, tally) for line in text_of(record["data"]).split("\n") if line.strip())
            yield from (*objects_of(record["data"]), *(line for line in lines if line is not None))
        else:
            yield record


def _row_of(record: Record, tally: Tally) -> _Row | None:
    if "content" not in record:
        tally.count_unknown(record.get("type"))
        return None
    id_, at = key_of(record.get("id")), time_of(record.get("valid_from")) or time_of(record.get("created_at"))
    if not (id_ and at and isinstance(record["content"], str)):
        tally.broken += 1
        return None
    if not (text := _plain(record["content"], tally)).replace(MASK, "").strip():
        return None
    if len(text) > _LONGEST_FACT:
        text = f"{text[:_LONGEST_FACT]}…".replace("<", "‹")
        tally.shortened += 1
    tags, category = record.get("tags"), text_of(record.get("category"))
    with suppress(ValueError, RecursionError):
        tags = json.loads(tags) if isinstance(tags, str) else tags
    tags = [*texts_of(tags)[:50], *([] if category == "general" else [category])]
    origin = [f"{_SOURCE} {_label(id_, tally).replace(',', ' ')}", _label(text_of(record.get("source")), tally)]
    archived = time_of(record.get("archived_at"))
    memory = Memory(
        at=moment_of(at),
        verb="remember",
        text=text,
        id=content_id(_SOURCE, id_, text),
        source=", ".join(filter(None, origin)),
        kind=_KINDS.get(text_of(record.get("context_type")), "fact"),
        archived=moment_of(archived) if archived else None,
        tags=tuple(dict.fromkeys(filter(None, (_label(tag, tally) for tag in tags)))),
    )
    successor = key_of(record.get("superseded_by"))
    updated = time_of(record.get("updated_at"))
    ended = time_of(record.get("valid_to")) or (updated or at if successor else None)
    return _Row(id_, memory, updated, ended, successor)


def _plain(text: str, tally: Tally) -> str:
    return scrub(text, tally).replace(MARK, MASK)


def _label(text: str, tally: Tally) -> str:
    return " ".join(_plain(text, tally).split())[:200].replace("<", "‹")


def _key(line: Memory) -> str:
    return content_id(line.id, line.verb, "" if line.verb == "remember" else line.at)


class _Held:
    """The lines that earlier imports wrote, wherever they stand now and whatever the user made of their text."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.keys: set[str] = set()
        self.places: dict[str, str] = {}
        self.versions: dict[str, list[str]] = defaultdict(list)
        self.archived: dict[str, Instant | None] = {}
        found = ((path, line) for path in target.holdings.memories for _, _, line in memory_lines(target.read(path)))
        for path, line in sorted(((path, line) for path, line in found if line), key=lambda each: start_of(each[1].at)):
            self.take(path, line)

    def take(self, path: str, line: Memory) -> None:
        self.keys.add(_key(line))
        if line.verb == "remember":
            self.places[line.id] = path
            self.versions[line.source.partition(",")[0]].append(line.id)
            self.archived[line.id] = start_of(line.archived) if line.archived else None
        elif line.because in (_ARCHIVED, _RESTORED):
            self.archived[line.id] = start_of(line.at) if line.because == _ARCHIVED else None

    def has(self, line: Memory) -> bool:
        is_deleted = _key(line) not in self.keys and self.target.remembers(_key(line))
        self.target.counts["deleted"] += is_deleted
        return is_deleted or _key(line) in self.keys

    def news_of(self, row: _Row) -> list[Memory]:
        """A line is never changed, so what was archived or brought back since gets one more."""
        memory, since = row.memory, self.archived.get(row.memory.id)
        if memory.archived and not since:
            line = Memory(memory.archived, "forget", memory.text, memory.id, because=_ARCHIVED)
        elif since and not memory.archived and not row.ended and (row.updated or 0) > since:
            line = Memory(moment_of(row.updated or since), "restore", memory.text, memory.id, because=_RESTORED)
        else:
            return []
        return [] if self.has(line) else [line]


def _add_facts(target: Target, held: _Held, facts: list[Memory]) -> None:
    for _, group in groupby(sorted(facts, key=lambda fact: start_of(fact.at)), key=lambda fact: fact.at[:10]):
        waiting = list(group)
        while waiting:
            with target.writing() as writer:
                note = note_for(writer, waiting[0].at, target.scope, target.private, target.ignore, target.is_purged)
                room = max(1, _LINES_A_NOTE + note.heading.count("\n") + 1 - note.next_line)
                batch, waiting = waiting[:room], waiting[room:]
                if writer.read(note.path) is None and note.path not in target.created:
                    target.created.append(note.path)
                    target.holdings.memories.append(note.path)
                if not target.dry_run:
                    writer.append(note.path, [line_of(fact) for fact in batch], note.heading)
            target.counts["facts"] += len(batch)
            _record(target, held, note.path, batch)


def _add_later_news(target: Target, held: _Held, lines: list[Memory]) -> None:
    """Beside the fact that each is about, and without its text if the user has changed that."""
    for line in (line for line in lines if line.id in held.places):
        path = held.places[line.id]
        if not target.dry_run:
            with target.writing() as writer:
                is_as_written = f'"{with_breaks(line.text)}" ({line.id})' in redact(writer.text(path) or "").text
                add_beside(writer, path, line if is_as_written else line._replace(text="…"))
        _record(target, held, path, [line])


def _record(target: Target, held: _Held, path: str, lines: list[Memory]) -> None:
    target.note_change(path)
    target.marks.put(dict.fromkeys(map(_key, lines), "1"))
    for line in lines:
        held.take(path, line)
