"""Checkpoint notes: where they lie, and what they hold. They are read from their files, which are not yet indexed."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from erstwhile.core import hook_state
from erstwhile.core.writing.quoted_text import yaml_text
from erstwhile.frontends.hooks.visibility import visible_text
from erstwhile_extractors.note.own_kinds import CHECKPOINT, CHECKPOINTS_FOLDER
from erstwhile_graph.markdown_text import markdown_text, on_one_line, plain_text


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkpoint:
    """The note that keeps a session's working set through a compaction."""

    at: datetime
    session: str
    workspace: str
    scope: str | None
    private: bool
    sections: dict[str, list[str]]

    @property
    def path(self) -> str:
        folder = f"{CHECKPOINTS_FOLDER}/private" if self.private else CHECKPOINTS_FOLDER
        return f"{folder}/{self.at:%Y-%m-%d %H%M%S}{_ending(self.session)}"

    @property
    def text(self) -> str:
        fields = {"session_id": self.session, "workspace": self.workspace, "scope": self.scope}
        lines = ["---", f"erstwhile: {CHECKPOINT}", "type: checkpoint", f"date: {self.at:%Y-%m-%dT%H:%M:%SZ}"]
        lines += [f"{key}: {yaml_text(value)}" for key, value in fields.items() if value]
        if self.private:
            lines.append("visibility: private")
        lines += ["---", f"# Checkpoint of {markdown_text(Path(self.workspace).name or 'a session')}"]
        for heading, items in self.sections.items():
            lines += ["", f"## {heading}", *(f"- {markdown_text(item)}" for item in items)] if items else []
        return "\n".join([*lines, ""])


def latest_checkpoint(vault: Path, session: str, scope: str | None) -> tuple[str, list[str]] | None:
    """The path and the lines of a session's last checkpoint, if an agent may see it.

    Another session's would mislead, even in the same workspace.
    """
    files = [file for file in hook_state.files_in(str(vault / CHECKPOINTS_FOLDER)) if file.endswith(_ending(session))]
    path = f"{CHECKPOINTS_FOLDER}/{Path(files[-1]).name}" if files and session else ""
    if not path or not (text := visible_text(vault, path, scope)):
        return None
    _, heading, rest = text.partition("\n## ")
    return path, [on_one_line(plain_text(line)) for line in (heading + rest).split("\n") if line.strip()]


def _ending(session: str) -> str:
    return f" {hook_state.key_of(session)[:8]}.md"
