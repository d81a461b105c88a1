"""Reads a chat of Gemini CLI: a log in which later lines overwrite and take back earlier ones."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import apsw

from erstwhile.core.utf8 import decode
from erstwhile.operations.importing.turns import (
    LONGEST_RECORD,
    Conversation,
    Record,
    Tally,
    Turn,
    key_of,
    make_turn,
    object_of,
    objects_of,
    packed,
    record_of,
    records_in,
    scrub,
    spooled,
    spooling,
    text_of,
    time_of,
    time_or_last,
)
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.times import Instant

_NOT_TYPED = ("/", "?", "<session_context>", "<state_snapshot>", "System: Please continue")
_INJECTED = re.compile(
    r"<(hook_context|session_context)>.*?(?:</\1>|\Z)|--- Content from referenced files ---.*", re.DOTALL
)
_MESSAGES = re.compile(r',?\s*"messages"\s*:\s*\[')
_CHUNK = 1_000_000


def chats_in(folder: Path) -> list[Path]:
    """The chats in a folder. One in the older format is left out if it has a twin in the newer, which holds it all."""
    files = {file for file in folder.rglob("session-*.json*") if file.suffix in (".json", ".jsonl")}
    return sorted(file for file in files if file.suffix == ".jsonl" or file.with_suffix(".jsonl") not in files)


def read_gemini(file: Path, tally: Tally) -> Iterator[Conversation]:
    """The conversation in a chat, unless it is a subagent's."""
    with spooling() as db:
        chat = _Chat(db, file, tally)
        for record in (_records_of_whole if file.suffix == ".json" else records_in)(file, tally):
            chat.take(record)
        if chat.header.get("kind") != "subagent":
            session = key_of(chat.header.get("sessionId")) or key_of(file.stem)
            workspace = _workspace(file.parent.parent, text_of(chat.header.get("projectHash")))
            yield Conversation(session, tidy_path(scrub(workspace)), spooled(db, ""))


class _Chat:
    def __init__(self, db: apsw.Connection, file: Path, tally: Tally) -> None:
        self.db, self.file, self.tally = db, file, tally
        self.header: Record = {}
        self.at: Instant | None = None

    def take(self, record: Record) -> None:
        if "$rewindTo" in record:
            sql = "DELETE FROM lines WHERE row >= (SELECT row FROM lines WHERE key = ?) RETURNING turns NOTNULL"
            self.tally.abandoned += sum(bool(said) for (said,) in self.db.execute(sql, (key_of(record["$rewindTo"]),)))
        elif "$set" in record or ("sessionId" in record and "type" not in record):
            self._update(object_of(record.get("$set", record)))
        else:
            self._take_message(record)

    def _update(self, header: Record) -> None:
        self.header |= {key: header[key] for key in ("sessionId", "projectHash", "kind") if key in header}
        self.at = self.at or time_of(header.get("startTime"))
        if not isinstance(header.get("messages"), list):
            return
        messages = objects_of(header["messages"])
        # A compression puts a summary in place of the earlier turns, which were still said.
        if not any("<state_snapshot>" in _words(message.get("content")) for message in messages):
            self.db.execute("DELETE FROM lines")
        for message in messages:
            self._take_message(message)

    def _take_message(self, message: Record) -> None:
        if (kind := message.get("type")) not in ("user", "gemini", "info", "warning", "error"):
            self.tally.count_unknown(kind)
            return
        self.at = time_or_last(message.get("timestamp"), self.at, self.file)
        sql = """INSERT INTO lines (key, session, turns) VALUES (?, '', ?)
            ON CONFLICT DO UPDATE SET turns = excluded.turns"""
        self.db.execute(sql, (key_of(message.get("id")) or None, packed(self._turns_of(message, self.at))))

    def _turns_of(self, message: Record, at: Instant) -> list[Turn]:
        if message["type"] == "user":
            words = _words(message.get("displayContent") or message.get("content")).lstrip()
            typed = [] if words.startswith(_NOT_TYPED) else [_INJECTED.sub("", words)]
            return make_turn(at, "user", typed, (), self.tally)
        if message["type"] != "gemini":
            return []
        turns = make_turn(at, "assistant", [_words(message.get("content"))], (), self.tally)
        # Each call is a turn of its own, since it may be added to a message that was imported already.
        for given in (object_of(call.get("args")) for call in objects_of(message.get("toolCalls"))):
            file = text_of(given.get("file_path", given.get("absolute_path")))
            turns += make_turn(at, "assistant", (), [file], self.tally)
        return turns


def _words(content: object) -> str:
    parts = content if isinstance(content, list) else [content]
    said = (part for part in parts if not object_of(part).get("thought"))
    return "".join(text_of(part) or text_of(object_of(part).get("text")) for part in said)


def _records_of_whole(file: Path, tally: Tally) -> Iterator[Record]:
    """The older format is one object, whose messages are taken one at a time. Nothing after a fault can be read."""
    decoder, between = json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    with file.open(encoding="utf-8-sig") as stream:
        text = stream.read(_CHUNK)
        tally.on_read(len(text))
        if not (opening := _MESSAGES.search(text)):
            tally.broken += 1
            return
        yield {"$set": record_of(text[: opening.start()] + "}", tally)}
        place = opening.end()
        while True:
            place = gap.end() if (gap := between.match(text, place)) else place
            if text.startswith("]", place):
                yield {"$set": record_of("{" + (text[place + 1 :] + stream.read(_CHUNK)).lstrip(", \n"), Tally())}
                return
            try:
                message, place = decoder.raw_decode(text, place)
            except (ValueError, RecursionError):
                if len(text) - place > LONGEST_RECORD or not (more := stream.read(_CHUNK)):
                    tally.broken += 1
                    return
                tally.on_read(len(more))
                text, place = text[place:] + more, 0
            else:
                yield object_of(message)


def _workspace(project: Path, digest: str) -> str:
    with suppress(OSError, UnicodeDecodeError):
        if (marker := project / ".project_root").is_file():
            return decode(marker.read_bytes())[:1000]
        registry = record_of((project.parent.parent / "projects.json").read_bytes(), Tally()) or {}
        for path, name in object_of(registry.get("projects")).items():
            if name == project.name or sha256(path.encode(errors="replace")).hexdigest() == digest:
                return path
    return ""
