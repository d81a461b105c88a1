"""Writes a log as JSON Lines, and reads one back, a line at a time."""

import codecs
import json
from collections.abc import Iterator
from functools import partial, reduce
from hashlib import sha256
from itertools import chain
from operator import or_
from pathlib import Path
from typing import BinaryIO

import apsw
import msgspec

from erstwhile.core.files import os_errors_as
from erstwhile.core.version import __version__
from erstwhile.indexing.history.position import Position
from erstwhile.operations.export.log_format import FORMAT, RECORDS, VERSION, End, Header, Record
from erstwhile.operations.llm.status import load_status
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.parts import flaw_in_log, references_indexed
from erstwhile_graph.times import Instant

_LONGEST_LINE = 64_000_000  # bytes: far more than a note can take, so that a wrong file is not read into memory
_OTHER_LINE_BREAKS = "\x85\u2028\u2029"  # JSON allows them, but some readers of lines split there
_EXPORT_AGAIN = "Export or copy it again. Nothing was changed."


def write_log(db: apsw.Connection, stream: BinaryIO, now: Instant) -> int:
    """Writes the log as JSON Lines. Returns the number of records, without the first and the last line."""
    checksum, count = sha256(), -1
    for record in chain([Header(FORMAT, VERSION, __version__, now)], _records(db)):
        line = msgspec.json.encode(record) + b"\n"
        for character in _OTHER_LINE_BREAKS:
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
        stream.write(line)
        checksum.update(_canonical(line))
        count += 1
    stream.write(msgspec.json.encode(End(count, checksum.hexdigest())) + b"\n")
    return count


def _records(db: apsw.Connection) -> Iterator[Record]:
    for kind in RECORDS:
        yield from map(kind.of, db.execute(f"SELECT {', '.join(kind.columns())} FROM {kind.table} WHERE {kind.only}"))


def read_log(file: Path, target: Database) -> None:
    """Reads an exported log into a new store, and only if all of it is sound."""
    unreadable = os_errors_as(InvalidArgumentError, f"{file} cannot be read", "Check the path.")
    with unreadable, file.open("rb") as stream, target.writing() as db, references_indexed(db):
        db.execute("PRAGMA defer_foreign_keys = ON")
        for number, record in _read(file, stream):
            marks = ", ".join("?" * len(columns := record.columns()))
            try:
                db.execute(f"INSERT INTO {record.table} ({', '.join(columns)}) VALUES ({marks})", record.row())
            except apsw.ConstraintError as error:
                raise _damaged(file, f"line {number} repeats a record") from error
        if flaw := flaw_in_log(db) or _flaw_in_state(db):
            raise _damaged(file, flaw)


def _read(file: Path, stream: BinaryIO) -> Iterator[tuple[int, Record]]:
    """Git or an editor may have changed its line endings, or added a byte order mark or empty lines."""
    raw = enumerate(iter(partial(stream.readline, _LONGEST_LINE), b""), 1)
    lines = ((number, line) for number, whole in raw if (line := whole.removeprefix(codecs.BOM_UTF8).strip()))
    _, first = next(lines, (1, b""))
    _check_header(file, first)
    checksum, decoder = sha256(_canonical(first)), msgspec.json.Decoder(reduce(or_, RECORDS, End))
    for count, (number, line) in enumerate(lines):
        try:
            record = decoder.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            is_last = not isinstance(error, msgspec.ValidationError) and next(lines, None) is None
            raise _damaged(file, f"it is cut off in line {number}" if is_last else f"line {number}: {error}") from error
        if isinstance(record, End):
            if record != End(count, checksum.hexdigest()):
                raise _damaged(file, "its lines do not match the checksum at its end")
            if following := next(lines, None):
                raise _damaged(file, f"line {following[0]} comes after its end")
            return
        checksum.update(_canonical(line))
        yield number, record
    raise _damaged(file, "it is cut off before its end")


def _canonical(line: bytes) -> bytes:
    """So that a file which went through jq or a database, and says the same, has the same checksum."""
    value = json.loads(line, parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number)
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode() + b"\n"


def _check_header(file: Path, line: bytes) -> None:
    try:
        header = msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        header = None
    if header is None or header.format != FORMAT or header.version < 1:
        remedy = (
            "Give a .jsonl file from `erstwhile export`, unpacked and in UTF-8. For a backup, use `restore`, "
            "and for another program's file, `import --from KIND`."
        )
        raise InvalidArgumentError(f"{file} is not an export of a log.", remedy)
    if header.version > VERSION:
        raise InvalidArgumentError(
            f"{file} has version {header.version}, from a newer Erstwhile; this one reads up to version {VERSION}.",
            "Upgrade Erstwhile. Nothing was changed.",
        )


def _flaw_in_state(db: apsw.Connection) -> str | None:
    try:
        load_status(db)
        Position.load(db)
    except (msgspec.DecodeError, TypeError):
        return "its state of git or of the LLM cannot be read"
    mistyped = db.execute("SELECT key FROM meta WHERE (key = 'indexed_at') != (typeof(value) = 'integer') LIMIT 1").get
    return mistyped and f"its state `{mistyped}` cannot be read"


def _damaged(file: Path, cause: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{file} is damaged: {cause}.", _EXPORT_AGAIN)
