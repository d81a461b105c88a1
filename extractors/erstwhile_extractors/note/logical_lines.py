"""Tells a line that was wrapped from one that ends a statement."""

import re
from collections.abc import Iterator

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.markdown.text import Text

STARTS_ANEW = re.compile(r"[^\s:]+(?: [^\s:]+){0,3}::? |\[?\d{4}-\d\d-\d\d")
_WRAPPED_WIDTH = 55


def logical_lines(block: Block, source: list[str]) -> Iterator[tuple[Text, int]]:
    """Splits a block at the line breaks that end a statement. Yields each part with its line number."""
    lines, start, line, offset = block.text.plain.split("\n"), 0, block.line, 0
    punctuated = bool(re.search(r"[.!?](?:\s|$)", block.text.plain))
    for index, (this, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        offset += len(this) + 1
        is_full = len(source[block.line + index - 1]) >= _WRAPPED_WIDTH
        is_in_a_link = bool(following) and block.text.is_literal(offset - 1)
        if not (is_in_a_link or _continues(this, following, is_full, punctuated)):
            yield block.text.cut(start, offset - 1).strip(), line
            start, line = offset, block.line + index + 1


def _continues(this: str, following: str, is_full: bool, punctuated: bool) -> bool:
    if not this or not following or "::" in this or STARTS_ANEW.match(following) or this.endswith((".", "!", "?", ":")):
        return False
    dangling = this.endswith(",") or this.rpartition(" ")[2] in FUNCTION_WORDS - {"now", "too", "again", "it", "me"}
    lower = following[0].islower()
    return dangling or (is_full and (lower or punctuated)) or (lower and punctuated and not STARTS_ANEW.match(this))
