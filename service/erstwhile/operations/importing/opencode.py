"""Reads Opencode's database, whose messages stand in either of two sets of tables."""

import time
from collections.abc import Iterator
from heapq import merge
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from erstwhile.operations.importing.turns import (
    Conversation,
    Record,
    Tally,
    Turn,
    key_of,
    make_turn,
    object_of,
    objects_of,
    reading,
    record_of,
    scrub,
    tables_in,
    text_of,
    texts_of,
    time_of,
)
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.times import HOUR, Instant

_BOOKKEEPING_TEXT = """
    reasoning file snapshot step-start step-finish agent retry compaction subtask synthetic system skill shell
    agent-switched model-switched location-switched
"""
_BOOKKEEPING = tuple(_BOOKKEEPING_TEXT.split())
_FILE_TOOLS = ("read", "edit", "write", "multiedit")
_SKEW = 250_000  # microseconds between the two rows of one message
# Texts are taken as bytes, since one that is not UTF-8 would stop the rest.
_ROWS = "SELECT CAST(id AS BLOB), time_created, CAST(data AS BLOB){} FROM {} WHERE {} = CAST(? AS TEXT) ORDER BY {}"


class _Message(NamedTuple):
    at: Instant
    role: object
    data: Record
    parts: Iterator[Record]


def databases_in(folder: Path) -> list[Path]:
    """Opencode's databases in a folder."""
    return sorted(folder.glob("opencode*.db"))


def read_opencode(file: Path, tally: Tally) -> Iterator[Conversation]:
    """The conversations in a database, which Opencode may be writing to. Raises `apsw.Error` for any other file."""
    with reading(file) as db:
        tables = tables_in(db)
        # A session with a parent is a subagent's.
        select = "SELECT CAST(id AS BLOB), CAST(directory AS BLOB) FROM {} WHERE coalesce(parent_id, '') = ''"
        names = [name for name in ("session", "session_v2") if name in tables] or ["session"]
        sessions: list[Any] = db.execute(" UNION ".join(map(select.format, names))).fetchall()
        for id_, folder in sessions:
            session, workspace = ((value or b"").decode(errors="replace") for value in (id_, folder))
            older = _older(db, id_, tally) if "message" in tables else iter(())
            newer = _newer(db, id_, "message" in tables, tally) if "session_message" in tables else iter(())
            messages = merge(older, newer, key=lambda message: message.at)
            yield Conversation(key_of(session), tidy_path(scrub(workspace)), _turns(messages, tally))
            tally.on_read(file.stat().st_size // len(sessions))


def _older(db: apsw.Connection, session: bytes, tally: Tally) -> Iterator[_Message]:
    def parts_of(message: object) -> Iterator[Record]:
        rows = db.execute(_ROWS.format("", "part", "message_id", "time_created, id"), (message,))
        return filter(None, (record_of(data, tally) for _, _, data in rows))

    for id_, created, data in db.execute(_ROWS.format("", "message", "session_id", "time_created, id"), (session,)):
        if timed := _timed(created, data, tally):
            yield _Message(timed[0], timed[1].get("role"), timed[1], parts_of(id_))


def _newer(db: apsw.Connection, session: bytes, has_older: bool, tally: Tally) -> Iterator[_Message]:
    """Some releases write each message to both."""
    since = "SELECT max(time_created) FROM message WHERE session_id = CAST(? AS TEXT)"
    covered = (time_of(db.execute(since, (session,)).get) if has_older else None) or 0
    select = _ROWS.format(", CAST(type AS BLOB)", "session_message", "session_id", "time_created, rowid")
    for _, created, data, role in db.execute(select, (session,)):
        if (timed := _timed(created, data, tally)) and timed[0] > (covered + _SKEW if covered else 0):
            message = timed[1]
            parts = [{"type": "text", "text": message.get("text")}, *objects_of(message.get("content"))]
            parts.append({"type": "patch", "files": object_of(message.get("snapshot")).get("files")})
            speaker = role.decode(errors="replace") if isinstance(role, bytes) else ""
            yield _Message(timed[0], speaker, message, iter(parts))


def _timed(created: object, data: object, tally: Tally) -> tuple[Instant, Record] | None:
    if (message := record_of(data, tally)) is None:
        return None
    if at := time_of(created) or time_of(object_of(message.get("time")).get("created")):
        return at, message
    tally.broken += 1
    return None


def _turns(messages: Iterator[_Message], tally: Tally) -> Iterator[Turn]:
    for at, role, data, parts in messages:
        if role not in ("user", "assistant"):
            if role not in _BOOKKEEPING:
                tally.count_unknown(role)
            continue
        times = object_of(data.get("time"))
        is_open = role == "assistant" and times and not (times.get("completed") or data.get("error"))
        if is_open and abs(time.time() * 1e6 - at) < HOUR:
            tally.unfinished += 1
            return
        if data.get("summary") is not True:  # of a compaction
            texts, files = _contents(parts, tally)
            yield from make_turn(at, "user" if role == "user" else "assistant", texts, files, tally)


def _contents(parts: Iterator[Record], tally: Tally) -> tuple[list[str], list[str]]:
    texts, files = [], []
    for part in parts:
        if (kind := part.get("type")) == "text":
            texts += [] if part.get("synthetic") or part.get("ignored") else [text_of(part.get("text"))]
        elif kind == "tool":
            given = object_of(object_of(part.get("state")).get("input"))
            is_about_a_file = part.get("tool", part.get("name")) in _FILE_TOOLS
            files += [text_of(given.get("filePath", given.get("path")))] if is_about_a_file else []
        elif kind == "patch":
            files += texts_of(part.get("files"))
        elif kind not in _BOOKKEEPING:
            tally.count_unknown(kind)
    return texts, files
