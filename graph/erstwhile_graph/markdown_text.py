"""Puts any text on one line of markdown, so that it stays text there and can be read back."""

import re
import unicodedata

NOTE_SUFFIXES = (".md", ".markdown")

_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
# Links, emphasis, code, comments, formulas, tags, table cells, inline fields, entities and templates.
_MARKUP = re.compile(r"""[\\"`*\[\]~%$#|^{}]|(?<![^\W_])_|_(?![^\W_])|(?<=:):|(?<==)=|(?<=#)\+|&(?=#?\w+;)""")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&lt;")


def printable(text: str) -> str:
    """Keeps spaces and tabs. Each line break becomes a line feed, and any other control character a space."""
    return unicodedata.normalize("NFC", _UNSEEN.sub(" ", LINE_BREAK.sub("\n", text)))


def on_one_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    return without_markup(on_one_line(text))


def without_markup(text: str) -> str:
    # A backslash would not do for "<": `<private` is looked for before any markdown is read.
    return _MARKUP.sub(r"\\\g<0>", text).replace("<", "&lt;")


def plain_text(escaped: str) -> str:
    return _ESCAPED.sub(lambda match: match[1] or "<", escaped)


def shortened(text: str, longest: int) -> str:
    return text[:longest] + "…" * (len(text) > longest)
