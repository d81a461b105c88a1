"""Holds a transcript's turns on disk while later lines may still take them back, so that memory stays bounded."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import apsw

from erstwhile.operations.importing.scrubbing import scrub
from erstwhile.operations.importing.turns import Tally, Turn, tidy_path
from erstwhile_extractors.own_notes.conversation_layout import Speaker
from erstwhile_graph.times import Instant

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


@contextmanager
def spooling() -> Iterator[apsw.Connection]:
    """A temporary database for a transcript's lines. SQLite makes no file for it while it is small."""
    try:
        with closing(apsw.Connection("")) as db:
            db.execute(_TABLE).fetchall()
            yield db
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise OSError(0, "the folder for temporary files is full or cannot be written") from error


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


def packed(turns: list[Turn]) -> str | None:
    """Turns as the spool's column `turns` holds them."""
    return json.dumps(turns) if turns else None


def spooled(db: apsw.Connection, session: str) -> Iterator[Turn]:
    """A session's turns from the spool, in order."""
    for (turns,) in db.execute("SELECT turns FROM lines WHERE session = ? AND turns NOTNULL ORDER BY row", (session,)):
        for at, speaker, text, files, tasks in json.loads(str(turns)):
            yield Turn(at, speaker, text, tuple(files), None if tasks is None else tuple(map(tuple, tasks)))
