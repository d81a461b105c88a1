"""Sets, adds or removes one value in JSON text. Comments, spacing, order and the spelling of every other value stay."""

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
    """Reads JSON that may have comments and trailing commas. An empty text is an empty object."""
    return json.loads(_plain(text)) if _plain(text).strip() else {}


def with_value(text: str, keys: Sequence[str], value: Any, line_end: str) -> str:
    """The text with a value set. Each key but the last must be missing, null or an object."""
    if not _plain(text).strip():
        text += (line_end if text and not text.endswith("\n") else "") + "{}" + line_end
    plain = _plain(text)
    opening, (key, *inner) = plain.index("{"), keys
    members, _ = _members(plain, opening)
    while inner and key in members and plain[members[key].start] == "{":
        opening, (key, *inner) = members[key].start, inner
        members, _ = _members(plain, opening)
    for name in reversed(inner):
        value = {name: value}
    if own := members.get(key):
        return _replaced(text, own, value, line_end)
    return _added(text, opening, f"{json.dumps(key, ensure_ascii=False)}: ", value, line_end)


def with_change(text: str, keys: Sequence[str | int], value: Any, line_end: str) -> str:
    """The text with a value replaced. Here and below the keys must exist, and a number is a place in a list."""
    return _replaced(text, _found(_plain(text), keys)[1], value, line_end)


def with_item(text: str, keys: Sequence[str | int], value: Any, line_end: str) -> str:
    """The text with an item added at the end of a list."""
    return _added(text, _found(_plain(text), keys)[1].start, "", value, line_end)


def without(text: str, keys: Sequence[str | int]) -> str:
    """The text with a member or an item removed."""
    opening, own = _found(plain := _plain(text), keys)
    members, closing = _members(plain, opening)
    bare, start = _blanked(_COMMENT, text), len(text[: own.key_at].rstrip())
    if len(members) == 1 and not (text[opening + 1 : own.key_at] + text[own.end : closing]).strip():
        return text[: opening + 1] + text[closing:]
    if bare[own.end :].lstrip().startswith(","):
        comma = bare.index(",", own.end)
        rest = text[own.end : comma] + text[comma + 1 :]
    else:
        rest = text[own.end :]
        if bare[: own.key_at].rstrip().endswith(","):
            comma = bare.rindex(",", 0, own.key_at)
            text, start = text[:comma] + text[comma + 1 :], start - 1
    # A comment before it must keep the line break that ends it.
    is_open = not re.match(r"[ \t]*[\r\n]", rest) and _blanked(_COMMENT, text[:start]).endswith(" ")
    return text[:start] + ("\n" if is_open else "") + rest


def _found(plain: str, keys: Sequence[str | int]) -> tuple[int, _Member]:
    """Where its holder opens, and the member."""
    opening = plain.index("{")
    for key in keys[:-1]:
        opening = _members(plain, opening)[0][key].start
    return opening, _members(plain, opening)[0][keys[-1]]


def _replaced(text: str, own: _Member, value: Any, line_end: str) -> str:
    return text[: own.start] + _spelled(text, value, line_end + _indent_at(text, own.key_at)) + text[own.end :]


def _added(text: str, opening: int, label: str, value: Any, line_end: str) -> str:
    members, closing = _members(_plain(text), opening)
    last, outer = max(members.values(), default=None), _indent_at(text, opening)
    indent = max(_indent_at(text, last.key_at) if last else "", outer + _step(text), key=len)
    at = len(text[:closing].rstrip())  # after any comment on the last member
    added = f"{line_end}{indent}{label}{_spelled(text, value, line_end + indent)}"
    tail = text[at:] if re.search("[\r\n]", text[at:closing]) else line_end + outer + text[at:]
    if last and "," not in _blanked(_COMMENT, text[last.end : closing]):
        return f"{text[: last.end]},{text[last.end : at]}{added}{tail}"
    return text[:at] + added + tail


def _spelled(text: str, value: Any, line_start: str) -> str:
    return json.dumps(value, indent=_step(text), ensure_ascii=False).replace("\n", line_start)


def _step(text: str) -> str:
    return indented[1] if (indented := re.search(r'[\r\n]([ \t]+)"', _plain(text))) else "  "


def _plain(text: str) -> str:
    """Strict JSON, with everything where it was."""
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _members(plain: str, opening: int) -> tuple[dict[str | int, _Member], int]:
    """Those of the object or list that opens there, and where it closes. Of two with one key, the last counts."""
    members: dict[str | int, _Member] = {}
    end = opening + 1
    while plain[key_at := _next(plain, end)] not in "}]":
        key, end = _DECODER.raw_decode(plain, key_at) if plain[opening] == "{" else (len(members), key_at)
        _, end = _DECODER.raw_decode(plain, start := _next(plain, end))
        members[key] = _Member(key_at, start, end)
    return members, key_at


def _next(plain: str, at: int) -> int:
    return between.end() if (between := _BETWEEN.match(plain, at)) else at


def _indent_at(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
