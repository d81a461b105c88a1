"""Reads a note of decisions. Each line is read by itself, so that a damaged one harms no other."""

import re

from erstwhile_extractors.markdown.blocks import lines_of_kind
from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.note.privacy import frontmatter_of, is_private
from erstwhile_graph.decision_lines import EVERY_SCOPE, claim_of, read_decision
from erstwhile_graph.model import Flaw, Reading, Remark

# The user's own headings, remarks and struck-out lines are no damage.
_MEANT_AS_ONE = re.compile(r"[\s*+>-]*\d{4}-\d\d-\d\dT|(?![\s*+-]*~~).*?(?:[a-z2-7]{12}\)|\b(?:merge|separate) [\"“])")
_DAMAGED = "This decision cannot be read, so it changes nothing. It was edited, or a newer Erstwhile wrote it."
_REMEDY = "Undo the edit, or delete the line and decide again."


def read_decisions(text: str, explaining: bool = False) -> Reading:
    """Reads each decision into a claim, and reports each damaged line as a flaw."""
    claims, flaws, remarks = [], [], []
    for number, line in body_lines(text):
        if decision := read_decision(line):
            claims.append(claim_of(decision, line, number))
            remarks.append(Remark((number, number), "decision", "It rules on other lines, and gives no fact itself."))
        elif _MEANT_AS_ONE.match(line):
            flaws.append(Flaw(number, "damaged-decision", _DAMAGED, _REMEDY))
    return Reading(
        scope=EVERY_SCOPE,
        private=is_private(text),
        claims=tuple(claims),
        flaws=tuple(flaws),
        remarks=tuple(remarks) if explaining else (),
    )


def body_lines(text: str) -> list[tuple[int, str]]:
    """The numbered lines below a note's frontmatter, without code blocks and with comments blanked."""
    skipped = frontmatter_of(text).count("\n")
    body = without_comments("\n".join(text.split("\n")[skipped:]))
    code = lines_of_kind(body, ("CodeBlock",), skipped + 1)
    return [(number, line) for number, line in enumerate(body.split("\n"), skipped + 1) if number not in code]
