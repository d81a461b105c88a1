"""Reads a chat of Gemini CLI: a log in which later lines overwrite and take back earlier ones."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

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
    texts_of,
    time_of,
    time_or_last,
)
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.times import Instant

_NOT_TYPED = ("/", "?", "<session_context>", "System: Please continue")
_SUMMARY = re.compile(r"\A(?:```\w*\s*)?<(?:state_snapshot|scratchpad)>|</state_snapshot>[\s`]*\Z")
_THANKS = "Got it. Thanks for the additional context!"  # put in the model's mouth after a summary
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


class _Message(NamedTuple):
    """A message that is still in the model's history."""

    row: int  # in the spool; a copy has that of its original
    digest: int  # of its words, or 0 if it has none that were said
    kind: Literal["said", "summary", "copy"]


class _Chat:
    """Replays the log. It records the model's history, which Gemini CLI rewrites to save tokens.

    A rewrite adds the turns that it keeps again, under new ids and times, and then removes the old ids.
    """

    def __init__(self, db: apsw.Connection, file: Path, tally: Tally) -> None:
        self.db, self.file, self.tally = db, file, tally
        self.header: Record = {}
        self.at: Instant | None = None
        self.history: dict[str, _Message] = {}  # by id, oldest first

    def take(self, record: Record) -> None:
        if "$rewindTo" in record:
            if first := self.history.get(key_of(record["$rewindTo"])):
                self._take_back(first.row)
        elif "$patch" in record:  # its other parts shorten and reorder what the model sees
            self._remove(set(map(key_of, texts_of(object_of(record["$patch"]).get("removeIds")))))
        elif "$set" in record or ("sessionId" in record and "type" not in record):
            self._update(object_of(record.get("$set", record)))
        else:
            self._take_message(record)

    def _update(self, header: Record) -> None:
        self.header |= {key: header[key] for key in ("sessionId", "projectHash", "kind") if key in header}
        self.at = self.at or time_of(header.get("startTime"))
        if isinstance(header.get("messages"), list):
            messages = objects_of(header["messages"])
            for message in messages:
                if key_of(message.get("id")) not in self.history:
                    self._take_message(message)
            self._remove(self.history.keys() - {key_of(message.get("id")) for message in messages})

    def _remove(self, ids: set[str]) -> None:
        """What leaves the history was still said, unless it is the end of the chat, such as a cancelled prompt."""
        newer = list(takewhile(lambda key: key not in ids, reversed(self.history)))
        removed = [self.history.pop(key) for key in list(self.history) if key in ids]
        if removed and not newer:
            self._take_back(1 + max((message.row for message in self.history.values()), default=0))
        elif originals := [message for message in removed if message.digest]:
            self._drop_copies(newer, originals)

    def _drop_copies(self, newer: list[str], originals: list[_Message]) -> None:
        """Drops the newer messages, which come latest first, if they hold a summary or mostly repeat the originals."""
        rows: dict[int, list[int]] = {}
        for original in originals:
            rows.setdefault(original.digest, []).append(original.row)
        fresh = {key: self.history[key] for key in newer if self.history[key].kind != "copy"}
        summary = next((message for message in fresh.values() if message.kind == "summary"), None)
        repeats = [message.digest in rows for message in fresh.values() if message.digest]
        if not summary and 2 * sum(repeats) <= len(repeats):
            return
        for key, message in fresh.items():
            if not summary or message.row >= summary.row:
                self.db.execute("UPDATE lines SET turns = NULL WHERE row = ?", (message.row,))
                row = rows[message.digest].pop() if rows.get(message.digest) else message.row
                self.history[key] = _Message(row, message.digest, "copy")

    def _take_back(self, row: int) -> None:
        sql = "DELETE FROM lines WHERE row >= ? RETURNING turns NOTNULL"
        self.tally.abandoned += sum(bool(said) for (said,) in self.db.execute(sql, (row,)))
        self.history = {key: message for key, message in self.history.items() if message.row < row}

    def _take_message(self, message: Record) -> None:
        if (kind := message.get("type")) not in ("user", "gemini", "info", "warning", "error"):
            self.tally.count_unknown(kind)
            return
        key, words = key_of(message.get("id")), _words(message.get("content")).strip()
        if key in self.history and self.history[key].kind == "copy":
            return
        self.at = time_or_last(message.get("timestamp"), self.at, self.file)
        is_summary = kind == "user" and bool(_SUMMARY.search(words))
        turns = [] if is_summary or words == _THANKS else self._turns_of(message, self.at)
        sql = """INSERT INTO lines (key, session, turns) VALUES (?, '', ?)
            ON CONFLICT DO UPDATE SET turns = excluded.turns RETURNING row"""
        row = self.db.execute(sql, (key or None, packed(turns))).get
        if key:
            digest = hash(words) if turns and words else 0
            self.history[key] = _Message(row, digest, "summary" if is_summary else "said")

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
