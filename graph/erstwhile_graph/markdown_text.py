"""Puts any text on one line of markdown, so that it stays text there and can be read back."""

import re
import unicodedata

NOTE_SUFFIXES = (".md", ".markdown", ".mdx")

_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
# Links, emphasis, code, comments, formulas, tags, table cells, inline fields, entities and templates.
_MARKUP = re.compile(r"""[\\"`*\[\]~%$#|^{}]|(?<![^\W_])_|_(?![^\W_])|(?<=:):|(?<==)=|(?<=#)\+|&(?=#?\w+;)""")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&lt;")


def printable(text: str) -> str:
    """The text with a line feed for each line break, and a space for any other control character but the tab."""
    return unicodedata.normalize("NFC", _UNSEEN.sub(" ", LINE_BREAK.sub("\n", text)))


def on_one_line(text: str) -> str:
    """The printable text, with one space for each run of white space."""
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    """The text on one line, with its markup escaped."""
    return without_markup(on_one_line(text))


def without_markup(text: str) -> str:
    """Escapes whatever markdown or Obsidian would read as markup."""
    # A backslash would not do for "<": `<private` is looked for before any markdown is read.
    return _MARKUP.sub(r"\\\g<0>", text).replace("<", "&lt;")


def plain_text(escaped: str) -> str:
    """Undoes the escapes of `without_markup`."""
    return _ESCAPED.sub(lambda match: match[1] or "<", escaped)


def shortened(text: str, longest: int) -> str:
    """The text, cut off with an ellipsis if it is too long."""
    return f"{text[:longest]}…" if len(text) > longest else text
