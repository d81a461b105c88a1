"""Adds a ruling to the vault's note of decisions."""

from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.core.writing.quoted_text import keeping_private
from erstwhile.indexing.rules import Rules
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.own_kinds import DECISIONS, DECISIONS_FILE, PRIVATE_DECISIONS_FILE
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.errors import VaultError
from erstwhile_graph.markdown_text import on_one_line, without_markup

_HEADING = """\
---
erstwhile: {kind}
{visibility}---
# Decisions

`erstwhile resolve` adds a line here for each decision. Delete a line to undo it.

"""


def line_of(decision: DecisionLine) -> str:
    text = keeping_private(on_one_line(decision.reason), without_markup)
    return f'{decision.statement}, because "{text}"' if text else decision.statement


def add_decision(
    writer: NoteWriter,
    decision: DecisionLine,
    known: list[str],
    private: bool,
    sees_private: bool,
    ignore: tuple[str, ...],
) -> str:
    """Gives the note's path. `known` are those that hold decisions already, since the user may have moved them."""
    from erstwhile_extractors.own_notes.decisions import read_decisions

    usual = PRIVATE_DECISIONS_FILE if private else DECISIONS_FILE
    fitting = (path for path in known if is_private(writer.text(path) or "") == private)
    path = min(fitting, key=lambda path: (not path.endswith(usual), path), default=usual)
    heading = _HEADING.format(kind=DECISIONS, visibility="visibility: private\n" * private)
    text, line = writer.text(path) or heading, line_of(decision)
    if private and not is_private(text):
        message = f"This decision rests on something private, and {path} is not private. Nothing was written."
        raise VaultError(message, "Put `visibility: private` in its frontmatter.")
    if is_private(text) and not sees_private:
        raise VaultError("The note of decisions is closed to this client.", "Decide with `erstwhile resolve` instead.")
    if Rules(writer.root, ignore).ignores(path):
        raise VaultError(
            f"`ignore` covers {path}, so a decision in it would not be read.", f"Add `!{path}` to `ignore`."
        )
    whole = text.removesuffix("\n") + f"\n{line}"
    if whole.count("\n") + 1 not in (claim.lines[0] for claim in read_decisions(redact(whole).text).claims):
        message = f"{path} ends inside a comment, a code block or a <private> tag, where a decision would not be read."
        raise VaultError(message, "Close that, and decide again.")
    writer.append(path, [line], heading)
    return path
