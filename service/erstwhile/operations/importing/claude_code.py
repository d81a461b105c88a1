"""Reads a transcript of Claude Code: a tree of lines, of which the conversation is the branch that ends last."""

import re
from collections.abc import Iterator
from pathlib import Path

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
    packed,
    records_in,
    scrub,
    spooled,
    spooling,
    text_of,
    time_or_last,
)
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.times import Instant

_BOOKKEEPING = re.compile(
    r"system|summary|progress|attachment|tag|mode|result|queue-operation|last-prompt|pr-link|permission-mode|"
    r"content-replacement|worktree-state|relocated|continued-in|fork-context-ref|session-owner|tools-used|"
    r"(?:custom|ai)-title|(?:agent|artifact)-[a-z-]+|[a-z-]+-snapshot"
)
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")
_INJECTED = re.compile(
    r"<(system-reminder|command-(?:name|message|args|contents)|local-command-[a-z]+|bash-(?:input|stdout|stderr)|"
    r"task-notification|scheduled-task|teammate-message|ide_[a-z_]+|[a-z-]{1,30}-hook|persisted-output|"
    r"claude-mem-context|system[_-]instruction)(?: [^<>]*)?>.*?(?:</\1>|\Z)",
    re.DOTALL,
)
_NOT_TYPED = ("[Request interrupted", "This session is being continued from a previous", "Caveat: The messages below")

# A side branch that begins with words was taken back. One that begins with a tool's call ran beside another.
_ABANDONED = """
WITH RECURSIVE live (row) AS (
    SELECT :leaf UNION ALL SELECT parent FROM lines JOIN live USING (row) WHERE parent NOTNULL
), dead (row) AS (
    SELECT row FROM lines WHERE has_words AND parent IN live AND row NOT IN live
    UNION ALL SELECT lines.row FROM lines JOIN dead ON lines.parent = dead.row
)
UPDATE lines SET turns = NULL WHERE turns NOTNULL AND row IN dead
"""


def transcripts_in(folder: Path) -> list[Path]:
    """The transcripts in a folder. A subagent's are left out, since no user speaks in them."""
    found = (file for file in folder.rglob("*.jsonl") if "subagents" not in file.relative_to(folder).parts)
    own = (file for file in found if not file.name.startswith("agent-") and file != folder / "history.jsonl")
    return sorted(own)


def read_claude_code(file: Path, tally: Tally) -> Iterator[Conversation]:
    """The conversations in a transcript. A resumed session may begin with the lines of an earlier one."""
    workspaces: dict[str, str] = {}
    session = key_of(file.stem)
    at = leaf = last = None
    with spooling() as db:
        for record in map(_as_a_turn, records_in(file, tally)):
            kind, turns = record.get("type"), []
            if record.get("isSidechain") or _row_of(db, record.get("uuid")):
                continue
            if is_a_turn := kind in ("user", "assistant"):
                at = time_or_last(record.get("timestamp"), at, file)
                session = key_of(record.get("sessionId")) or session
                turns = _turns_of(record, at, tally)
                if turns and not workspaces.get(session):
                    workspaces[session] = tidy_path(scrub(text_of(record.get("cwd"))))
            elif not _BOOKKEEPING.fullmatch(text_of(kind)):
                tally.count_unknown(kind)
            if is_a_turn or record.get("uuid"):
                # A compaction, or a broken line, cuts the chain.
                parent = _row_of(db, record.get("parentUuid")) or last
                has_words = any(turn.text for turn in turns)
                values = key_of(record.get("uuid")) or None, parent, session, has_words, packed(turns)
                db.execute("INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?)", values)
                last = db.last_insert_rowid()
                leaf = last if is_a_turn else leaf
        db.execute(_ABANDONED, {"leaf": leaf})
        tally.abandoned += db.changes()
        for session, workspace in workspaces.items():
            yield Conversation(session, workspace, spooled(db, session))


def typed(prompt: str) -> str:
    """A prompt without what the agent or its plug-ins put into it."""
    return "" if prompt.lstrip().startswith(_NOT_TYPED) else _INJECTED.sub("", prompt)


def _as_a_turn(record: Record) -> Record:
    """What the user types while the agent works is kept only as an attachment."""
    queued = object_of(record.get("attachment"))
    if queued.get("type") != "queued_command" or queued.get("commandMode", "prompt") != "prompt":
        return record
    marks = {key: queued[key] for key in ("origin", "isMeta") if queued.get(key)}
    return record | marks | {"type": "user", "message": {"content": queued.get("prompt")}}


def _row_of(db: apsw.Connection, uuid: object) -> int | None:
    row: int | None = db.execute("SELECT row FROM lines WHERE key = ?", (key_of(uuid),)).get
    return row


def _turns_of(record: Record, at: Instant, tally: Tally) -> list[Turn]:
    message = object_of(record.get("message"))
    if not isinstance(content := message.get("content"), str | list):
        tally.broken += 1
        return []
    if any(record.get(flag) for flag in _NOT_SAID) or message.get("model") == "<synthetic>":
        return []
    blocks = objects_of(content)
    texts = [text_of(content), *(text_of(block.get("text")) for block in blocks if block.get("type") == "text")]
    if record["type"] == "user":
        origin = object_of(record.get("origin")).get("kind", "human")
        if origin != "human" or any(block.get("type") == "tool_result" for block in blocks):
            return []
        return make_turn(at, "user", map(typed, texts), (), tally)
    inputs = [(block.get("name"), object_of(block.get("input"))) for block in blocks if block.get("type") == "tool_use"]
    files = (text_of(given.get(key)) for _, given in inputs for key in ("file_path", "notebook_path"))
    lists = [objects_of(given.get("todos")) for name, given in inputs if name == "TodoWrite"]
    return make_turn(at, "assistant", texts, filter(None, files), tally, _tasks(lists[-1]) if lists else None)


def _tasks(todos: list[Record]) -> tuple[tuple[str, str], ...]:
    return tuple((scrub(text_of(todo.get("content"))), scrub(text_of(todo.get("status")))) for todo in todos)
