"""The reply of `write_note`, for MCP and for `--json`, and what its parameters mean."""

from typing import Any

from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import Reply
from erstwhile.operations.editing.sections import Status

PATH = "The note, from the vault's folder, such as projects/Atlas.md."
SECTION = "The words of a ## heading."
CONTENT = "Markdown, with no # or ## heading."
REPLACE = "Replace the section's text and subsections."
FRONTMATTER = "Fields for a new note."
SCOPE = "The note's scope."


class WriteNoteReply(Reply, kw_only=True):
    path: str
    status: Status
    lines: list[int]


def write_note(answers: Answers, **asked: Any) -> WriteNoteReply:
    written = answers.vault.write_note(**asked)
    return WriteNoteReply(path=written.path, status=written.status, lines=list(written.lines), notices=written.warnings)
