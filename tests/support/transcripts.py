"""Invented files in the formats of other programs."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import apsw

START = datetime(2025, 6, 1, 10, tzinfo=UTC)
WORKSPACE = "/home/ana/atlas"


def minute(number):
    return (START + timedelta(minutes=number)).isoformat().replace("+00:00", "Z")


def write_lines(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"".join((r if isinstance(r, bytes) else json.dumps(r).encode()) + b"\n" for r in records))
    return file


def edit(path):
    return [{"type": "tool_use", "name": "Edit", "input": {"file_path": path}}]


def claude(*turns, session="s1", cwd=WORKSPACE, first=0):
    """Each turn is a role, a content and perhaps more fields."""
    return [
        {"type": role, "sessionId": session, "cwd": cwd, "timestamp": minute(n), "uuid": f"u{n}"}
        | {"parentUuid": f"u{n - 1}" if n else None, "message": {"role": role, "content": content}}
        | dict(*more)
        for n, (role, content, *more) in enumerate(turns, first)
    ]


def gemini(*turns):
    messages = [
        {"id": f"m{n}", "timestamp": minute(n), "type": role, "content": content} | dict(*more)
        for n, (role, content, *more) in enumerate(turns)
    ]
    return [{"sessionId": "g1", "projectHash": "00", "startTime": minute(0)}, *messages]


def opencode(file, *messages, newer=()):
    """A message is its data and its parts, and a newer one its type and its data."""
    file.unlink(missing_ok=True)
    start = int(START.timestamp() * 1000)

    def data(value):
        return value if isinstance(value, bytes) else json.dumps(value)

    with closing(apsw.Connection(str(file))) as db:
        db.execute("""PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, project_id, parent_id, directory, title, time_created);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, session_id, time_created, data);
            CREATE TABLE session_message (id, session_id, type, seq, time_created, data)""").fetchall()
        db.execute("INSERT INTO session VALUES ('o1', 'p', NULL, ?, 'T', ?)", (WORKSPACE, start))
        for n, (message, *parts) in enumerate(messages):
            at = start + n * 60_000
            db.execute("INSERT INTO message VALUES (?, 'o1', ?, ?)", (f"m{n}", at, data(message)))
            for k, part in enumerate(parts):
                db.execute("INSERT INTO part VALUES (?, ?, 'o1', ?, ?)", (f"p{k}", f"m{n}", at, data(part)))
        for n, (type_, message) in enumerate(newer):
            values = f"n{n}", type_, n, start + n * 60_000, data(message)
            db.execute("INSERT INTO session_message VALUES (?, 'o1', ?, ?, ?, ?)", values)
    return file


_CLAUDE_MEM = """PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;
    CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id, memory_session_id, project, user_prompt,
        started_at, started_at_epoch);
    CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, content_session_id, prompt_text, created_at, created_at_epoch);
    CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, text, type, title, subtitle, facts,
        narrative, concepts, files_read, files_modified, created_at, created_at_epoch);
    CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, memory_session_id, project, request, investigated, learned,
        completed, next_steps, files_read, files_edited, notes, created_at, created_at_epoch)"""


def claude_mem(file):
    """An empty database of claude-mem's, still open."""
    file.parent.mkdir(exist_ok=True)
    db = apsw.Connection(str(file))
    db.execute(_CLAUDE_MEM).fetchall()
    return db


def add_row(db, table, at, /, **values):
    """A row at a minute. Unless `values` say otherwise, it is of one session in the project atlas."""
    when = "started_at" if table == "sdk_sessions" else "created_at"
    usual = {"content_session_id": "s1", "memory_session_id": "m1", "project": "atlas"}
    usual |= {when: minute(at), f"{when}_epoch": int(START.timestamp() + at * 60) * 1000}
    columns = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
    row = [(usual | values).get(name) for name in columns]
    row = [json.dumps(value) if isinstance(value, list | dict) else value for value in row]
    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def text(words, **flags):
    return {"type": "text", "text": words, **flags}


def contents(notes):
    return {file.relative_to(notes.path).as_posix(): file.read_bytes() for file in notes.path.rglob("*.md")}


def everything(notes):
    return b"\n".join(path.encode() + b"\n" + data for path, data in sorted(contents(notes).items())).decode()
