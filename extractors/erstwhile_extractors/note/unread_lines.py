"""Explains the lines that no extractor is shown: code, comments, private text and bare markup."""

import re

from erstwhile_extractors.markdown.blocks import lines_of_kind
from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.claims import Claims

_PRIVATE = re.compile(rf"{MARK}(?:\n+(?={MARK}|\Z))?")
_STRUCK_OUT = re.compile(r"~~.+~~|<(?:del|s|strike)>", re.IGNORECASE)
_BY_KIND = {
    "CodeBlock": ("code", "Code blocks are not read."),
    "HtmlBlock": ("markup", "Of a block of HTML, only the rows of tables are read."),
    "TableHead": ("heading", "It names the columns of a table."),
}


def remark_on_unread_lines(claims: Claims) -> None:
    """Adds a remark for each line that no extractor sees, saying why."""
    note = claims.note
    skipped, private = note.front.line_count, _private_lines("\n".join(note.lines))
    body = without_comments("\n".join(note.lines[skipped:]))
    kinds = lines_of_kind(body, tuple(_BY_KIND), skipped + 1)
    read = {line for block in note.blocks for line in range(block.line, block.last_line + 1)}
    for line in sorted(private):
        claims.remark((line, line), "private", "Text inside <private> is neither stored nor read.")
    for line, (written, shown) in enumerate(zip(note.lines[skipped:], body.split("\n"), strict=True), skipped + 1):
        if line in kinds and line not in read:
            claims.remark((line, line), *_BY_KIND[kinds[line]])
            continue
        if has_comment := written.strip() != shown.strip():
            claims.remark((line, line), "comment", "Comments, formulas, templates and query blocks are not read.")
        if _STRUCK_OUT.search(shown):
            claims.remark((line, line), "struck out", "Struck-out text is not read.")
        elif shown.strip() and not has_comment and line not in read and line not in private:
            claims.remark((line, line), "markup", "It holds no text to read.")


def _private_lines(text: str) -> set[int]:
    lines: set[int] = set()
    line, position = 1, 0
    for span in _PRIVATE.finditer(text):
        line, position = line + text.count("\n", position, span.start()), span.start()
        lines.update(range(line, line + max(1, span[0].count("\n"))))
    return lines
