"""The turns that a reader of transcripts gives, and the file that holds them while later lines may take them back."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import apsw

from erstwhile.core.utf8 import without_surrogates
from erstwhile.operations.importing.records import scrub
from erstwhile_extractors.own_notes.conversation_layout import Speaker
from erstwhile_graph.times import Instant

if TYPE_CHECKING:
    from erstwhile_extractors.own_notes.conversation_layout import Speaker

_HOME = re.compile(r"(?:[A-Za-z]:)?(?:/|/root|/tmp|(?:/var)?/(?:home|Users)(?:/[^/]+)?)?")
# Every project has these, so the name alone would make them one.
_COMMON = re.compile(
    r"api|apps?|backend|client|code|core|docs?|frontend|lib|main|master|projects?|repo|server|src|tests?|ui|web|"
    r"work|workspace",
    re.IGNORECASE,
)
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


class Turn(NamedTuple):
    """What one speaker said or touched at one time, already without secrets and private text."""

    at: Instant
    speaker: "Speaker"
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


def tidy_path(path: str) -> str:
    """A path from any system, on one line, with forward slashes and at most 500 characters."""
    path = " ".join(path.replace("\\", "/").replace("`", "'").split())[:500]
    return path and posixpath.normpath(path)


def project_of(workspace: str) -> str:
    """Whom "we" stands for in a workspace's conversations. Empty for a folder that is no project."""
    if _HOME.fullmatch(path := tidy_path(workspace)):
        return ""
    above, _, name = path.rpartition("/")
    return f"{project_of(above)}/{name}".lstrip("/") if _COMMON.fullmatch(name) else name


def yaml_text(value: str) -> str:
    """A value for the frontmatter. `<` is escaped, since it could open a `<private>` tag."""
    return json.dumps(without_surrogates(value), ensure_ascii=False).replace("<", "\\u003c")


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
