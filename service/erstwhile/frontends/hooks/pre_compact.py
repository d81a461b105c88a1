"""PreCompact: writes the session's working set to a note, by plain rules, before Claude Code sums it up."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from erstwhile.core.paths import real_path
from erstwhile.core.settings.imports import Folder, as_configured, folders_for
from erstwhile.core.writing.note_writer import writing_notes
from erstwhile.frontends.hooks.calls import Call
from erstwhile.frontends.hooks.checkpoints import Checkpoint
from erstwhile.frontends.hooks.visibility import session_privacy
from erstwhile.operations.importing.claude_code import read_claude_code
from erstwhile.operations.importing.turns import Tally, Turn, scrub
from erstwhile.operations.importing.workspaces import tidy_path
from erstwhile_graph.markdown_text import on_one_line, shortened

_MOST_DECISIONS, _MOST_TASKS, _MOST_FILES = 7, 10, 15
_LONGEST_REQUEST, _LONGEST_LINE, _LONGEST_TASK = 300, 200, 120
_LEAST_WORDS = 4  # "yes, go on" says nothing of the intent
_WAIT = 5.0  # seconds, for another writer
_CODE = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\w\.\w\.)(?<!\bvs\.)\s+|\n")
_DECIDES = re.compile(
    r"""\b(?:decided|decision(?=\W*:)|chose|agreed|settled\ on|opted|(?:go|going|went)\ with|stick(?:ing)?\ with
    |(?:switch|migrat)(?:ed|ing)\ (?:\w+\ ){0,3}to|from\ now\ on
    |(?:we['’]ll|we\ will|let['’]s)\ (?:use|keep|drop|switch))\b""",
    re.IGNORECASE | re.VERBOSE,
)
# From an assistant, these mostly tell of its next step.
_ORDERS = re.compile(r"^\W*(?:please\s+)?(?:never|always|do not|don['’]t)\b|\binstead of\b", re.IGNORECASE)
_UNSURE = re.compile(
    r"\?\W*$|\b(?:could|might|maybe|perhaps|would|if|whether|undecided)\b|(?:\bnot|n['’]t) (?:\w+ )?(?:decided|agreed)",
    re.IGNORECASE,
)
_BOX = re.compile(r"^\s*[-*+] \[([ xX])\] +(\S.*)", re.MULTILINE)
_LONGEST_RECORD = 1_000_000  # bytes


def write_checkpoint(call: Call) -> None:
    """Writes a checkpoint note from the session's transcript, unless the session was purged or has nothing to keep."""
    transcript, working = Path(call.transcript), _WorkingSet(call.workspace)
    session = call.sent("session_id") or transcript.stem
    if (privacy := session_privacy(call, session)).is_purged:
        return
    kept = privacy.without_purged  # before anything is cut short, since half a phrase would not be known
    for conversation in read_claude_code(transcript, Tally()):
        working = _WorkingSet(call.workspace)  # the last is the file's own
        working.take(turn.changed_by(kept) for turn in conversation.turns)
    working.tasks = {kept(scrub(task)): status for task, status in _tasks_in(transcript)} or working.tasks
    sections = working.sections(kept(scrub(call.sent("custom_instructions"))))
    if not any(sections.values()):
        return
    vault = Path(real_path(call.vault))
    source = as_configured(Folder("claude-code", transcript, call.scope), folders_for(vault))
    checkpoint = Checkpoint(
        at=datetime.now(UTC),
        session=session,
        workspace=kept(call.workspace),
        scope=source.scope,
        private=source.private or privacy.is_private,
        sections=sections,
    )
    with writing_notes(vault, _WAIT) as writer:
        writer.replace(checkpoint.path, checkpoint.text)


class _WorkingSet:
    """The requests, decisions, open tasks and files of a session, gathered turn by turn."""

    def __init__(self, workspace: str) -> None:
        self._workspace = workspace
        self._first = ""  # request
        self._requests: deque[str] = deque(maxlen=2)
        self._decisions: dict[str, dict[str, None]] = {"user": {}, "assistant": {}}
        self._files: dict[str, None] = {}
        self._boxes: dict[str, str] = {}
        self.tasks: dict[str, str] = {}  # and the status of each

    def take(self, turns: Iterable[Turn]) -> None:
        for turn in turns:
            text = _CODE.sub("", turn.text)
            least = _LEAST_WORDS if self._first else 1
            if turn.speaker == "user" and len(text.split(maxsplit=least)) >= least:
                self._first = self._first or _short(text, _LONGEST_REQUEST)
                self._requests.append(_short(text, _LONGEST_REQUEST))
            for sentence in _decisions_in(text, turn.speaker):
                _keep_last(self._decisions[turn.speaker], sentence, _MOST_DECISIONS)
            for file in turn.files:
                _keep_last(self._files, self._shown(file), _MOST_FILES)
            self._boxes |= {task.strip(): "pending" if box == " " else "completed" for box, task in _BOX.findall(text)}
            self.tasks = self.tasks if turn.tasks is None else dict(turn.tasks)

    def sections(self, focus: str) -> dict[str, list[str]]:
        intent = [f"First request: {self._first}"] if self._first else []
        intent += [f"Later request: {text}" for text in dict.fromkeys(self._requests) if text != self._first]
        if focus.strip():
            intent.append(f"To keep in the summary: {_short(focus, _LONGEST_LINE)}")
        # An assistant says far more, and must not crowd out what the user decided.
        decisions = [f"Assistant: {text}" for text in self._decisions["assistant"]]
        users = [f"User: {text}" for text in self._decisions["user"]][-_MOST_DECISIONS + min(2, len(decisions)) :]
        tasks = [
            _short(task, _LONGEST_TASK) + (" (in progress)" if status == "in_progress" else "")
            for task, status in (self.tasks or self._boxes).items()
            if status in ("pending", "in_progress")
        ]
        if len(tasks) > _MOST_TASKS:
            tasks[_MOST_TASKS:] = [f"… and {len(tasks) - _MOST_TASKS} more"]
        return {
            "Intent": intent,
            "Open tasks": tasks,
            "Decisions": users + decisions[::-1][: _MOST_DECISIONS - len(users)][::-1],
            "Files": list(self._files)[::-1],
        }

    def _shown(self, file: str) -> str:
        return _short(scrub(file.removeprefix(f"{tidy_path(self._workspace).rstrip('/')}/")), _LONGEST_LINE)


def _decisions_in(text: str, speaker: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(text):
        decides = _DECIDES.search(sentence) or (speaker == "user" and _ORDERS.search(sentence))
        if decides and not _UNSURE.search(sentence) and not sentence.lstrip().startswith(">"):
            yield _short(sentence.strip().removeprefix("- ").replace("**", ""), _LONGEST_LINE)


def _keep_last(items: dict[str, None], item: str, most: int) -> None:
    items.pop(item, None)
    items[item] = None
    if len(items) > most:
        del items[next(iter(items))]


def _short(text: str, longest: int) -> str:
    return shortened(on_one_line(text[: 4 * longest]), longest)


def _tasks_in(transcript: Path) -> list[tuple[str, str]]:
    """The tasks that Claude Code listed with TaskCreate and TaskUpdate, each with its status. Not yet scrubbed."""
    tasks: dict[str, dict[str, Any]] = {}
    with transcript.open("rb") as stream:
        for line in iter(partial(stream.readline, _LONGEST_RECORD), b""):
            if b'"TaskUpdate"' in line or b'"task"' in line:
                with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
                    _apply_task_call(json.loads(line), tasks)
    return [(str(task["subject"]), str(task["status"])) for task in tasks.values()]


def _apply_task_call(record: dict[str, Any], tasks: dict[str, dict[str, Any]]) -> None:
    if record.get("isSidechain"):
        return
    if record["type"] == "user":  # only the result of TaskCreate has the id
        task = record["toolUseResult"]["task"]
        tasks.setdefault(str(task["id"]), {"subject": task["subject"], "status": task.get("status", "pending")})
        return
    for block in record["message"]["content"]:
        if block.get("name") == "TaskUpdate" and (task := tasks.get(str(block["input"]["taskId"]))):
            task.update({key: block["input"][key] for key in task if block["input"].get(key)})
