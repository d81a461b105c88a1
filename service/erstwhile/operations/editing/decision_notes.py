"""Adds a decision to the vault's note of decisions."""

from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.core.writing.quoted_text import keeping_private
from erstwhile.indexing.rules import Rules
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.own_kinds import DECISIONS, DECISIONS_FILE, PRIVATE_DECISIONS_FILE
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.errors import VaultError
from erstwhile_graph.markdown_text import on_one_line, without_markup
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.store.log import Log

_HEADING = """\
---
erstwhile: {kind}
{visibility}---
# Decisions

`erstwhile resolve` adds a line here for each decision. Delete a line to undo it.

"""


def line_of(decision: DecisionLine) -> str:
    """The line of markdown that records a decision, with its reason."""
    text = keeping_private(on_one_line(decision.reason), without_markup)
    return f'{decision.statement}, because "{text}"' if text else decision.statement


def add_decision(ctx: Context, writer: NoteWriter, view: View, decision: DecisionLine, private: bool) -> str:
    """Drafts the line in the public or private note of decisions, wherever the user has moved it. Gives its path."""
    from erstwhile_extractors.own_notes.decisions import read_decisions

    known = {Log(view.db).latest_of(placed.tracked.note).path for placed in decisions_in(view.claims)}
    usual = PRIVATE_DECISIONS_FILE if private else DECISIONS_FILE
    fitting = (path for path in known if is_private(writer.text(path) or "") == private)
    path = min(fitting, key=lambda path: (not path.endswith(usual), path), default=usual)
    heading = _HEADING.format(kind=DECISIONS, visibility="visibility: private\n" if private else "")
    text, line = writer.text(path) or heading, line_of(decision)
    if private and not is_private(text):
        message = f"This decision rests on something private, and {path} is not private. Nothing was written."
        raise VaultError(message, "Put `visibility: private` in its frontmatter.")
    if is_private(text) and not (ctx.access.private or private):
        raise VaultError("The note of decisions is closed to this client.", "Decide with `erstwhile resolve` instead.")
    if Rules(ctx.root, ctx.settings.ignore).ignores(path):
        message = f"`ignore` covers {path}, so a decision in it would not be read."
        raise VaultError(message, f"Add `!{path}` to `ignore`.")
    whole = text.removesuffix("\n") + f"\n{line}"
    if whole.count("\n") + 1 not in (claim.lines[0] for claim in read_decisions(redact(whole).text).claims):
        message = f"{path} ends inside a comment, a code block or a <private> tag, where a decision would not be read."
        raise VaultError(message, "Close that, and decide again.")
    writer.append(path, [line], heading)
    return path
