"""Reads claude-mem's database: each session's prompts, and the observations and summaries that its model wrote."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import apsw

from erstwhile.operations.importing.claude_code import typed
from erstwhile.operations.importing.turns import (
    Conversation,
    Tally,
    Turn,
    key_of,
    make_turn,
    reading,
    scrub,
    tables_in,
    texts_of,
    time_of,
)
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.times import HOUR, Instant

_Row: TypeAlias = dict[str, str]

_SESSIONS, _PROMPTS, _OBSERVATIONS, _SUMMARIES = "sdk_sessions", "user_prompts", "observations", "session_summaries"
_NOT_READ = ("memories", "overviews", "memory_items")  # of releases before 4, and of its team server
_OLDER_NAMES = {"content_session_id": "claude_session_id", "memory_session_id": "sdk_session_id"}
_OLDER_NAMES |= {"created_at": "started_at", "created_at_epoch": "started_at_epoch", "prompt_text": "user_prompt"}
_KEYS = ("rowid", "content_session_id", "memory_session_id", "project", "created_at", "created_at_epoch")
_SUMMARY = ("request", "investigated", "learned", "completed", "next_steps", "notes")
_FILES = ("files_read", "files_modified", "files_edited")
_CONTENTS = ("prompt_text", "type", "title", "subtitle", "text", "narrative", "facts", *_SUMMARY, *_FILES)
_OWN_SESSIONS = "observer-sessions"  # the project of its model's sessions, whose prompts no user typed
_NO_PROJECT = ("unknown", "unknown-project")
_NO_WORDS = re.compile(r"\s*(?:\[media prompt\]|/[\w:-]+)\s*")
_ABSOLUTE = re.compile(r"[/\\~]|[A-Za-z]:")


class _Entry(NamedTuple):
    """Where a turn is stored. Entries sort in the order of their turns."""

    at: Instant
    is_a_models: bool
    table: str
    rowid: int


def databases_in(folder: Path) -> list[Path]:
    """claude-mem's database in its folder."""
    return [folder / "claude-mem.db"]


def read_claude_mem(file: Path, tally: Tally) -> Iterator[Conversation]:
    """The sessions in a database, which claude-mem may be writing to. Raises `apsw.Error` for any other file."""
    with reading(file) as db:
        tables = tables_in(db)
        if _SESSIONS not in tables:
            raise apsw.SQLError(f"it has no table {_SESSIONS}, as all have since claude-mem 4")
        for table in tables.intersection(_NOT_READ):
            if count := db.execute(f"SELECT count(*) FROM {table}").get:
                tally.unknown[table] += count
        projects, sessions = _sessions(db, tables, tally)
        selects = {table: f"{_select(db, table, _CONTENTS)} WHERE rowid = ?" for table in _tables_of_turns(tables)}
        for session, entries in sessions.items():
            # A worktree is named "project/worktree".
            project = tidy_path(scrub(projects[session])).partition("/")[0]
            if project != _OWN_SESSIONS:
                project = "" if project in _NO_PROJECT else project
                turns = (
                    turn
                    for entry in _settled(entries, tally)
                    for row in _rows(db, selects[entry.table], _CONTENTS, entry.rowid)
                    for turn in _turn(entry, row, project, tally)
                )
                yield Conversation(key_of(session), project, turns)
            tally.on_read(file.stat().st_size // len(sessions))


def _tables_of_turns(tables: set[str]) -> list[str]:
    return [table for table in (_SESSIONS, _PROMPTS, _OBSERVATIONS, _SUMMARIES) if table in tables]


def _select(db: apsw.Connection, table: str, columns: Iterable[str]) -> str:
    """Releases differ in their columns. Texts are taken as bytes, since one that is not UTF-8 would stop the rest."""
    present = {"rowid", *(name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,)))}
    names = (next((name for name in (new, _OLDER_NAMES.get(new)) if name in present), "NULL") for new in columns)
    return f"SELECT {', '.join(f'CAST({name} AS BLOB)' for name in names)} FROM {table}"


def _rows(db: apsw.Connection, select: str, columns: Iterable[str], *values: int) -> Iterator[_Row]:
    for row in db.execute(select, values):
        texts = (value.decode(errors="replace") if isinstance(value, bytes) else "" for value in row)
        yield dict(zip(columns, texts, strict=True))


def _sessions(db: apsw.Connection, tables: set[str], tally: Tally) -> tuple[dict[str, str], dict[str, list[_Entry]]]:
    """Each session's project and entries, by the agent's id for it, since claude-mem's own id changes."""
    by_own_id: dict[str, str] = {}
    projects: dict[str, str] = {}
    sessions: dict[str, list[_Entry]] = {}
    for table in _tables_of_turns(tables):
        for row in _rows(db, _select(db, table, _KEYS), _KEYS):
            own_id, epoch = row["memory_session_id"], row["created_at_epoch"]
            session = row["content_session_id"] or by_own_id.get(own_id, own_id)
            if own_id:
                by_own_id.setdefault(own_id, session)
            projects[session] = projects.get(session) or row["project"]
            at = time_of(row["created_at"]) or (time_of(float(epoch)) if epoch.isdecimal() else None)
            if at and session:
                entry = _Entry(at, table in (_OBSERVATIONS, _SUMMARIES), table, int(row["rowid"]))
                sessions.setdefault(session, []).append(entry)
            else:
                tally.broken += 1
    return projects, sessions


def _settled(entries: list[_Entry], tally: Tally) -> list[_Entry]:
    """A session's entries in order, without fresh prompts that the model has not caught up with.

    Its rows are dated when the work was done but stored later, and a note only grows at its end.
    """
    has_prompts = any(entry.table == _PROMPTS for entry in entries)  # or else the session's row has the first
    settled = sorted(entry for entry in entries if not (has_prompts and entry.table == _SESSIONS))
    while settled and not settled[-1].is_a_models and abs(time.time() * 1e6 - settled[-1].at) < HOUR:
        settled.pop()
        tally.unfinished += 1
    return settled


def _turn(entry: _Entry, row: _Row, project: str, tally: Tally) -> list[Turn]:
    if not entry.is_a_models:
        prompt = typed(row["prompt_text"])
        return [] if _NO_WORDS.fullmatch(prompt) else make_turn(entry.at, "user", [prompt], (), tally)
    if row["type"] == "sensitive":
        tally.private += 1
        return []
    summary = [f"{_label(name)} {row[name]}" for name in _SUMMARY if row[name].strip()]
    files = (file for column in _FILES for file in _listed(row[column]) if file)
    paths = (file if _ABSOLUTE.match(file) or not project else f"{project}/{file}" for file in files)
    return make_turn(entry.at, "assistant", [*_observed(row), *summary], paths, tally)


def _observed(row: _Row) -> list[str]:
    """An observation's paragraphs. One that was saved by hand has its first words as a title, cut anywhere."""
    title, story = row["title"].strip(), row["narrative"] or row["text"]
    if story.strip().startswith(title.removesuffix("...")):
        title = ""
    elif re.fullmatch("[a-z_-]{1,30}", row["type"]):
        title = f"{_label(row['type'])} {title}"
    subtitle = "" if row["subtitle"] == "Manual memory" else row["subtitle"]
    return [title, subtitle, story, "\n".join(f"- {fact}" for fact in _listed(row["facts"]))]


def _label(name: str) -> str:
    return f"{name.replace('_', ' ').capitalize()}:"


def _listed(text: str) -> list[str]:
    """The items of a column that holds a JSON list, or one bare item."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        return texts_of(value if isinstance(value, list) else [value])
    return [text] if text.strip() else []
