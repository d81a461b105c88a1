"""Puts any text on one line of markdown, so that it stays text there and can be read back."""

import re
import unicodedata

NOTE_SUFFIXES = (".md", ".markdown")

_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# Links, emphasis, code, comments, formulas, tags, table cells, inline fields, entities and templates.
_MARKUP = re.compile(r"""[\\"`*\[\]~%$#|^{}]|(?<![^\W_])_|_(?![^\W_])|(?<=:):|(?<==)=|(?<=#)\+|&(?=#?\w+;)""")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&lt;")


def on_one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub(" ", text)).split())


def markdown_text(text: str) -> str:
    # A backslash would not do for "<": `<private` is looked for before any markdown is read.
    return _MARKUP.sub(r"\\\g<0>", on_one_line(text)).replace("<", "&lt;")


def plain_text(escaped: str) -> str:
    return _ESCAPED.sub(lambda match: match[1] or "<", escaped)


def shortened(text: str, longest: int) -> str:
    return text[:longest] + "…" * (len(text) > longest)
