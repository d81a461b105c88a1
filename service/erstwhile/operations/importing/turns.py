"""What the readers of transcripts share: their turns, a spool to keep them in, and ways to read JSON and SQLite.

In another program's JSON, any line may be broken, any field of any type, and any text a secret.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import apsw

from erstwhile.core.utf8 import decode, without_surrogates
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_extractors.own_notes.conversation_layout import Speaker
from erstwhile_graph.markdown_text import LINE_BREAK
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.times import Instant, instant_of

Record: TypeAlias = dict[str, Any]

_LONGEST_TURN = 100_000  # characters
_MOST_FILES = 500  # of one turn

_TABLE = """
PRAGMA journal_mode = OFF;
CREATE TABLE lines (
    row INTEGER PRIMARY KEY, key TEXT UNIQUE, parent INTEGER, session TEXT, has_words INTEGER, turns TEXT
);
CREATE INDEX lines_by_parent ON lines (parent);
BEGIN;
"""
LONGEST_RECORD = 32_000_000  # bytes; a line with several pictures has some millions
_LAST = instant_of(datetime(9000, 1, 1, tzinfo=UTC))
_UNSEEN = re.compile(
    r"\x1b\[[0-?]{0,30}[@-~]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff"
    r"\ufffe\uffff\U000e0000-\U000e007f]"
)
_MASKED_LINES = re.compile(rf"{re.escape(MASK)}(?:\n{re.escape(MASK)})+")  # a private key counts as one secret


class Turn(NamedTuple):
    """What one speaker said or touched at one time, already without secrets and private text."""

    at: Instant
    speaker: Speaker
    text: str = ""
    files: tuple[str, ...] = ()
    tasks: tuple[tuple[str, str], ...] | None = None  # a whole new list of tasks, each with its status

    def changed_by(self, kept: Callable[[str], str]) -> "Turn":
        tasks = self.tasks and tuple((kept(task), status) for task, status in self.tasks)
        return self._replace(text=kept(self.text), files=tuple(map(kept, self.files)), tasks=tasks)


class Conversation(NamedTuple):
    """One session with a coding agent."""

    session: str
    workspace: str
    turns: Iterator[Turn]  # to be used before the next conversation is taken


@dataclass(slots=True)
class Tally:
    """What a reader passed over or took out."""

    broken: int = 0
    unknown: Counter[str] = field(default_factory=Counter)  # by the record's type
    secrets: int = 0
    private: int = 0
    abandoned: int = 0
    shortened: int = 0
    unfinished: int = 0  # a later run will have them
    on_read: Callable[[int], None] = lambda size: None

    def count_unknown(self, type_: object) -> None:
        """Only what looks like a type's name is shown, and a file of nothing but new types stays small."""
        is_plain = isinstance(type_, str) and re.fullmatch(r"[A-Za-z][a-z_-]{0,30}", type_)
        self.unknown[str(type_) if is_plain and (type_ in self.unknown or len(self.unknown) < 20) else "other"] += 1


def scrub(text: str, tally: Tally | None = None) -> str:
    """The text without private spans, secrets and invisible characters, and with line feeds as its only breaks.

    An unclosed `<private>` takes the rest of this text, and no more.
    """
    tally = tally or Tally()
    redacted = redact(unicodedata.normalize("NFC", _UNSEEN.sub("", LINE_BREAK.sub("\n", text))))
    text = re.sub(rf"{MARK}(?:\n+{MARK})+", MARK, redacted.text) if redacted.hidden else redacted.text
    before = text.count(MASK)
    text = _MASKED_LINES.sub(MASK, mask_secrets(text))
    tally.private += len(redacted.hidden)
    tally.secrets += max(0, text.count(MASK) - before)
    return text.strip()


def make_turn(
    at: Instant,
    speaker: Speaker,
    texts: Iterable[str],
    files: Iterable[str],
    tally: Tally,
    tasks: tuple[tuple[str, str], ...] | None = None,
) -> list[Turn]:
    """A list of one scrubbed turn, cut to size, or an empty list if nothing is left of it."""
    text = scrub("\n\n".join(text for text in texts if text.strip()), tally)
    if len(text) > _LONGEST_TURN:
        text = f"{text[:_LONGEST_TURN]}\n\n⟦{len(text) - _LONGEST_TURN:,} more characters⟧"
        tally.shortened += 1
    paths = tuple(dict.fromkeys(filter(None, (tidy_path(scrub(file, tally)) for file in files))))[:_MOST_FILES]
    return [Turn(at, speaker, text, paths, tasks)] if text or paths or tasks is not None else []


@contextmanager
def spooling() -> Iterator[apsw.Connection]:
    """A temporary database for a transcript's lines. SQLite makes no file for it while it is small."""
    try:
        with closing(apsw.Connection("")) as db:
            db.execute(_TABLE).fetchall()
            yield db
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise OSError(0, "the folder for temporary files is full or cannot be written") from error


def packed(turns: list[Turn]) -> str | None:
    """Turns as the spool's column `turns` holds them."""
    return json.dumps(turns) if turns else None


def spooled(db: apsw.Connection, session: str) -> Iterator[Turn]:
    """A session's turns from the spool, in order."""
    for (turns,) in db.execute("SELECT turns FROM lines WHERE session = ? AND turns NOTNULL ORDER BY row", (session,)):
        for at, speaker, text, files, tasks in json.loads(str(turns)):
            yield Turn(at, speaker, text, tuple(files), None if tasks is None else tuple(map(tuple, tasks)))


@contextmanager
def reading(file: Path) -> Iterator[apsw.Connection]:
    """Another program's database as it is at one moment, though that program may be writing to it."""
    # Even a reader makes files beside a database in WAL mode, unless it is told that nobody else has it open.
    with file.open("rb") as stream:
        is_at_rest = stream.read(19)[18:] == b"\2" and not Path(f"{file.resolve()}-wal").exists()
    # SQLite takes no host, so that of a Windows share counts as part of the path.
    address = re.sub("^file://(?!/)", "file:////", file.absolute().as_uri()) + ("?immutable=1" if is_at_rest else "")
    with closing(apsw.Connection(address, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)) as db:
        db.set_busy_timeout(5000)
        db.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
        db.execute("BEGIN")
        yield db


def tables_in(db: apsw.Connection) -> set[str]:
    """The names of a database's tables."""
    return {str(name) for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}


def records_in(file: Path, tally: Tally, longest: int = LONGEST_RECORD) -> Iterator[Record]:
    """The objects in a file of JSON Lines, one in memory at a time. Broken and overlong lines are counted."""
    with file.open("rb") as stream:
        while line := stream.readline(longest):
            tally.on_read(len(line))
            if len(line) == longest:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(1_000_000)
                    tally.on_read(len(line))
                tally.broken += 1
            elif not line.isspace() and (record := record_of(line, tally)) is not None:
                yield record


def record_of(data: object, tally: Tally) -> Record | None:
    """The JSON object in bytes or a text. Anything else is counted as broken, and gives None."""
    with suppress(ValueError, RecursionError):
        text = decode(data) if isinstance(data, bytes) else text_of(data)
        if isinstance(record := json.loads(text, strict=False), dict):
            return record
    tally.broken += 1
    return None


def text_of(value: object) -> str:
    """The value if it is a text, or else ""."""
    return value if isinstance(value, str) else ""


def key_of(value: object) -> str:
    """An id, as text that can be stored."""
    text = str(value) if type(value) is int else text_of(value)
    return without_surrogates(text[:200])


def object_of(value: object) -> Record:
    """The value if it is an object, or else an empty one."""
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Record]:
    """The objects in a value that should be a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_of(value: object) -> list[str]:
    """The texts in a value that should be a list."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def time_of(value: object) -> Instant | None:
    """The instant that ISO text or milliseconds since 1970 give. None for anything else."""
    with suppress(ValueError, OverflowError):
        if isinstance(value, int | float) and not isinstance(value, bool):
            at = int(value * 1000)
        else:
            at = instant_of(datetime.fromisoformat(text_of(value)))
        return at if 0 < at < _LAST else None
    return None


def time_or_last(value: object, last: Instant | None, file: Path) -> Instant:
    """A record's own time, or else that of the one before it, or else its file's."""
    return time_of(value) or last or time_of(file.stat().st_mtime * 1000) or 1
