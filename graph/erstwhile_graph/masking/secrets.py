"""Masks passwords, keys and tokens, and leaves every line and the markdown around them in place.

A quick search finds cues: labels, commands, and words as long as a key. Only there does each kind of secret get its
turn, as a function that yields the spans to mask.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from erstwhile_graph.masking.labels import (
    LABEL_END,
    below_label,
    beside_labels,
    cues_in,
    in_table,
    label_at_end,
    labels_in,
    whole_value,
)
from erstwhile_graph.masking.shapes import in_addresses, in_commands, in_known_shapes, in_private_keys
from erstwhile_graph.masking.spans import MASK, Cue, Span, line_end, moved, regex
from erstwhile_graph.masking.values import Kind, Trust


def mask_secrets(text: str) -> str:
    """The text with `MASK` for each secret. Lines keep their numbers, and masking the result changes nothing."""
    # A mask can change how the text beside it reads, so go on until nothing is left.
    while (spans := sorted(_secrets(text))) and (masked := _masked(text, spans)) != text:
        text = masked
    return text


def _secrets(text: str) -> Iterator[Span]:
    if "\x1b" in text or not text.isascii():  # a terminal's colours and a web page's spaces come with a paste
        text = regex(r"\x1b\[[\d;]{0,20}m|[\xa0\u2000-\u200a\u202f]").sub(lambda odd: " " * len(odd[0]), text)
    yield from in_private_keys(text)
    for start, line, cues in _lines_with_cues(text):
        if regex(_OWN_LINE).match(line):
            yield from moved(_in_own_line(line), start)
            continue
        if "|" in line and line.lstrip(" \t>").startswith("|"):
            line = regex(r"(?<!\\)\|").sub("\n", line)  # so that no value runs on into the next cell
        labels = list(labels_in(line, cues))
        yield from moved([*in_known_shapes(line, cues), *in_commands(line, cues), *beside_labels(line, labels)], start)
        yield from moved(in_addresses(line), start) if "@" in line else ()
        if any(regex(LABEL_END).match(line, end) for _, end, _ in labels):
            row = text[start : start + len(line)]
            yield from in_table(text, start, row)
            yield from below_label(text, start, row)


def _lines_with_cues(text: str) -> list[tuple[int, str, list[Cue]]]:
    lines: list[tuple[int, str, list[Cue]]] = []
    start, end = 0, -1
    for at, word in cues_in(text):
        if at > end:
            start, end = text.rfind("\n", 0, at) + 1, line_end(text, at)
            lines.append((start, text[start:end], []))
        lines[-1][2].append((at - start, word))
    return lines


# Erstwhile's own lines for memories and decisions. Only their quoted texts are touched, so they still parse.

_OWN_LINE = r'\s*[-*+] \d{4}-\d\d-\d\dT\S{5,25} (?:(?:remember|forget|restore|merge|separate) )?"'
_TEXT = r'"((?:[^"\\]|\\.)*+)"?'


def _in_own_line(line: str) -> Iterator[Span]:
    kind: Kind | None = None
    previous, at = "", 0  # the quoted text before this one, and its end
    values = []
    for text in regex(_TEXT).finditer(line):
        pieces = regex(r"\\[!-/:-@\[-`{-~]|&lt;|<br>|(?s:.)").findall(text[1])
        plain = "".join({"&lt;": "<", "<br>": "\n"}.get(piece, piece[-1]) for piece in pieces)
        offsets = list(accumulate(map(len, pieces), initial=text.start(1)))
        field = line[at : text.start()].strip(", ")
        if field == "object" or ":" in field:  # the value of a triple, or the first side of a decision
            kind = label_at_end(previous if field == "object" else field.partition(":")[0])
        elif not field.endswith(("over", "and", "with", "current")):
            kind = None
        if kind and whole_value(plain, kind, Trust.ASSIGNED):
            values.append(text[1])
        yield from ((offsets[start], offsets[end]) for start, end in _secrets(plain))
        previous, at = plain, text.end()
    for value in values[:20]:  # a memory's text repeats its object
        for text in regex(_TEXT).finditer(line):
            repeats = re.finditer(rf"(?<![\w\\]){re.escape(value)}(?!\w)", text[1])
            yield from moved((found.span() for found in repeats), text.start(1))


# Writing the masks.


def _masked(text: str, spans: list[Span]) -> str:
    edits = [(start, end, MASK) for start, end in spans] + list(_frontmatter_quotes(text, spans))
    pieces, at = [], 0
    for start, end, new in sorted(edits):
        if start >= at and text[start - 1 : start] + text[end : end + 1] == "[]" and new == MASK:
            new = MASK[1:-1]  # double brackets would make a wikilink
        if start >= at or start == end:
            pieces += [text[at:start], new]
        at = max(at, end)
    return "".join(pieces) + text[at:]


def _frontmatter_quotes(text: str, spans: list[Span]) -> Iterator[tuple[int, int, str]]:
    """Quotes for the bare values that a mask would break, such as `note: [REDACTED] is old`."""
    head = regex(r"(?s)(---|\+\+\+)[ \t\r]*\n.{0,100000}?\n(?=(?:\1|\.\.\.)(?!\S))").match(text)
    if not head or spans[0][0] >= head.end():
        return
    import yaml  # only now, so that hooks start quickly

    hidden = {at for start, end in spans for at in range(start, min(end, head.end()))}
    values = [value.span(1) for value in regex(r"= *(\w+)\s*\n").finditer(head[0])] if head[1] == "+++" else []
    with suppress(yaml.YAMLError):
        for token in yaml.scan(head[0], yaml.BaseLoader) if head[1] == "---" else ():
            start, end = token.start_mark.index, token.end_mark.index
            is_whole = hidden.issuperset(range(start, end)) and text[end : end + 1] != ":"
            if isinstance(token, yaml.ScalarToken) and token.plain and not is_whole:
                values.append((start, end))
    for start, end in values:
        if not hidden.isdisjoint(range(start, end)):
            apostrophes = (at for at in range(start, end) if text[at] == "'" and at not in hidden)
            yield from ((at, at, "'") for at in (start, *apostrophes, end))
