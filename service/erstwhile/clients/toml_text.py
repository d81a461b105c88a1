"""Sets one table in TOML text. Comments, spacing and order stay."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

parse = tomllib.loads


def with_value(text: str, keys: Sequence[str], value: Any, line_end: str) -> str:
    outer, name = keys
    table = tomlkit.dumps({outer: {name: value}}).replace("\n", line_end)
    appended = text + line_end * bool(text) * (1 if text.endswith("\n") else 2) + table
    if name not in parse(text).get(outer, {}):
        with suppress(tomllib.TOMLDecodeError):  # an inline table cannot be added to from below
            parse(appended)
            return appended
    document: Any = tomlkit.parse(text)
    if name not in document[outer]:
        document[outer][name] = tomlkit.inline_table()
    entry = document[outer][name]
    for key in [key for key in entry if key not in value]:
        del entry[key]
    for key in (key for key in value if entry.get(key) != value[key]):
        entry[key] = _inline(value[key]) if key not in entry or not isinstance(value[key], dict) else value[key]
    changed = tomlkit.dumps(document)
    return changed if re.search(r"(?<!\r)\n", text) else re.sub(r"\r?\n", line_end, changed)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table
