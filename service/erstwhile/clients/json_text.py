"""Sets one value in JSON text. Comments, spacing, order and the spelling of every other value stay."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key_at: int
    start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_plain(text)) if _plain(text).strip() else {}


def with_value(text: str, keys: Sequence[str], value: Any, line_end: str) -> str:
    """The text must parse, and each key but the last must be missing, null or an object."""
    if not _plain(text).strip():
        text += line_end * bool(text and not text.endswith("\n")) + "{}" + line_end
    plain = _plain(text)
    step = indented[1] if (indented := re.search(r'[\r\n]([ \t]+)"', plain)) else "  "
    opening, (key, *inner) = plain.index("{"), keys
    members, closing = _members(plain, opening)
    while inner and key in members and plain[members[key].start] == "{":
        opening, (key, *inner) = members[key].start, inner
        members, closing = _members(plain, opening)
    for name in reversed(inner):
        value = {name: value}

    def spelled(indent: str) -> str:
        return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", line_end + indent)

    if own := members.get(key):
        return text[: own.start] + spelled(_indent_at(text, own.key_at)) + text[own.end :]
    last, outer = max(members.values(), default=None), _indent_at(text, opening)
    indent = max(_indent_at(text, last.key_at) if last else "", outer + step, key=len)
    at = len(text[:closing].rstrip())  # after any comment on the last member
    added = f"{line_end}{indent}{json.dumps(key, ensure_ascii=False)}: {spelled(indent)}"
    tail = text[at:] if re.search("[\r\n]", text[at:closing]) else line_end + outer + text[at:]
    if last and "," not in _blanked(_COMMENT, text[last.end : closing]):
        return f"{text[: last.end]},{text[last.end : at]}{added}{tail}"
    return text[:at] + added + tail


def _plain(text: str) -> str:
    """Strict JSON, with everything where it was."""
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _members(plain: str, opening: int) -> tuple[dict[str, _Member], int]:
    """Those of the object that opens there, and where it closes. Of two with one key, a client takes the last."""
    members, end = {}, opening + 1
    while plain[key_at := _next(plain, end)] != "}":
        key, end = _DECODER.raw_decode(plain, key_at)
        _, end = _DECODER.raw_decode(plain, start := _next(plain, end))
        members[key] = _Member(key_at, start, end)
    return members, key_at


def _next(plain: str, at: int) -> int:
    return between.end() if (between := _BETWEEN.match(plain, at)) else at


def _indent_at(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
