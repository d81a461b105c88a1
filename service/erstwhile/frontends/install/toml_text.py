"""Sets or removes one table in TOML text. Comments, spacing and order stay."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

parse = tomllib.loads


def with_value(text: str, keys: Sequence[str], value: Any, line_end: str) -> str:
    """The text with the table `[outer.name]` set to `value`."""
    outer, name = keys
    table = tomlkit.dumps({outer: {name: value}}).replace("\n", line_end)
    gap = line_end if text.endswith("\n") else 2 * line_end
    appended = text + gap + table if text else table
    if name not in parse(text).get(outer, {}):
        with suppress(tomllib.TOMLDecodeError):  # an inline table cannot be added to from below
            parse(appended)
            return appended
    document: Any = tomlkit.parse(text)
    _update(document[outer], {**document[outer].unwrap(), name: value})
    changed = tomlkit.dumps(document)
    return changed if re.search(r"(?<!\r)\n", text) else re.sub(r"\r?\n", line_end, changed)


def without(text: str, keys: Sequence[str | int]) -> str:
    """The text with the table `[outer.name]` removed."""
    outer, name = keys
    document: Any = tomlkit.parse(text)
    del document[outer][name]
    return tomlkit.dumps(document)


def _update(table: Any, wanted: dict[str, Any]) -> None:
    """Key by key, since the comments in and below a table would go with it."""
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict):
            if not isinstance(table.get(key), dict):
                table[key] = tomlkit.inline_table()
            _update(table[key], value)
        elif table.get(key) != value:
            table[key] = value
