"""The task list that Claude Code builds call by call, with TaskCreate and TaskUpdate, in place of one TodoWrite."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

_LONGEST_LINE = 1_000_000


def tasks_in(transcript: Path) -> list[tuple[str, str]]:
    """Each with its status. The text is as the assistant wrote it."""
    tasks: dict[str, dict[str, Any]] = {}
    with transcript.open("rb") as stream:
        for line in iter(partial(stream.readline, _LONGEST_LINE), b""):
            if b'"TaskUpdate"' in line or b'"task"' in line:
                with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
                    _apply(json.loads(line), tasks)
    return [(str(task["subject"]), str(task["status"])) for task in tasks.values()]


def _apply(record: dict[str, Any], tasks: dict[str, dict[str, Any]]) -> None:
    if record.get("isSidechain"):
        return
    if record["type"] == "user":  # only the result of TaskCreate has the id
        task = record["toolUseResult"]["task"]
        tasks.setdefault(str(task["id"]), {"subject": task["subject"], "status": task.get("status", "pending")})
        return
    for block in record["message"]["content"]:
        if block.get("name") == "TaskUpdate" and (task := tasks.get(str(block["input"]["taskId"]))):
            task.update({key: block["input"][key] for key in task if block["input"].get(key)})
