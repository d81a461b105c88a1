"""Edits another program's configuration file."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from erstwhile.core.files import write_atomically
from erstwhile.core.utf8 import decode, encode_like
from erstwhile.frontends.install import json_text
from erstwhile_graph.errors import InvalidArgumentError


class ConfigFile:
    """A JSON or TOML file in which the values asked for are changed, and nothing else. Only `save` writes it."""

    def __init__(self, file: Path) -> None:
        from erstwhile.frontends.install import toml_text  # no query pays for importing a TOML writer

        self.file = file
        self._real = Path(os.path.realpath(file))  # a link into somebody's dotfiles stays one
        self._syntax = toml_text if file.suffix == ".toml" else json_text
        with self._explained("read"):
            self._before = self._read()
            self._text = decode(self._before)
            self._syntax.parse(self._text)

    def table(self, keys: Sequence[str]) -> dict[str, Any]:
        """The table under those keys. Empty if it is missing."""
        found = self._syntax.parse(self._text)
        for depth in range(len(keys) + 1):
            if not isinstance(found, dict):
                what = f"`{'.'.join(keys[:depth])}` in {self.file}" if depth else self.file
                raise InvalidArgumentError(f"{what} does not hold named settings.", "Nothing was changed. Mend it.")
            if depth < len(keys):
                found = {} if found.get(keys[depth]) is None else found[keys[depth]]
        return dict(found)

    def set(self, keys: Sequence[str], value: Any) -> None:
        """Sets a value, and makes the tables above it that are missing."""
        self.table(keys[:-1])
        expected = holder = self._syntax.parse(self._text)
        for key in keys[:-1]:
            holder[key] = holder.get(key) or {}
            holder = holder[key]
        holder[keys[-1]] = value
        self._take(lambda: self._syntax.with_value(self._text, keys, value, self._line_end), expected)

    def change(self, keys: Sequence[str | int], value: Any) -> None:
        """Replaces a value that is there. Only for JSON, as is `append`. A number is a place in a list."""
        expected, holder = self._holder_of(keys)
        holder[keys[-1]] = value
        self._take(lambda: json_text.with_change(self._text, keys, value, self._line_end), expected)

    def append(self, keys: Sequence[str | int], value: Any) -> None:
        expected, holder = self._holder_of(keys)
        holder[keys[-1]].append(value)
        self._take(lambda: json_text.with_item(self._text, keys, value, self._line_end), expected)

    def remove(self, keys: Sequence[str | int]) -> None:
        expected, holder = self._holder_of(keys)
        del holder[keys[-1]]
        self._take(lambda: self._syntax.without(self._text, keys), expected)

    def save(self) -> None:
        with self._explained("written"):
            if self._real.exists() and not os.access(self._real, os.W_OK):  # a rename would not ask
                raise ValueError("it is read-only")
            self._real.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(self._real.stat().st_mode) if self._real.exists() else 0o600
            with write_atomically(self._real, mode) as stream:
                stream.write(encode_like(self._before, self._text))
                if self._read() != self._before:
                    raise ValueError("its program saved it just now")

    @property
    def _line_end(self) -> str:
        return "\r\n" if "\r\n" in self._text else "\n"

    def _holder_of(self, keys: Sequence[str | int]) -> tuple[Any, Any]:
        """All the settings, and the table or list in them that holds the last key."""
        whole = holder = self._syntax.parse(self._text)
        for key in keys[:-1]:
            holder = holder[key]
        return whole, holder

    def _take(self, edit: Callable[[], str], expected: dict[str, Any]) -> None:
        with self._explained("changed"):
            found = self._syntax.parse(text := edit())
            # TOML's `[servers.only]` takes `servers` with it.
            if {key: value for key, value in expected.items() if value != {} or key in found} != found:
                raise ValueError("another setting would change too")
            text.encode()
        self._text = text

    def _read(self) -> bytes:
        with suppress(FileNotFoundError):
            return self._real.read_bytes()
        return b""

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RecursionError) as error:
            cause = "it is not in UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
            remedy = "Nothing was changed. Mend that and try again, or edit it by hand."
            raise InvalidArgumentError(f"{self.file} cannot be {verb}: {cause}.", remedy) from error
