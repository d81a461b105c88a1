"""What the settings of Obsidian and Logseq say about a vault. One that is damaged is reported, and then passed over."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from erstwhile.core.paths import composed
from erstwhile.core.utf8 import decode, without_surrogates
from erstwhile_extractors.dates.calendar import DailyFormat
from erstwhile_graph.records import Problem

_MOST_BYTES = 1_000_000
_LONGEST_TEXT = 300
_EDN_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|;[^\n]*|#_|\\.|[{}]|[^\s,";{}]+', re.DOTALL)
_LOGSEQ_TOKEN = re.compile(r"'([^']*)'|do|d+|y+|E+")
_AS_MOMENT = {"do": "Do", "d": "D", "dd": "DD", "yy": "YY", "yyyy": "YYYY", "EEEE": "dddd"}


@dataclass(slots=True)
class EditorSettings:
    """How a vault's editors name daily notes, and where they keep templates."""

    daily: list[DailyFormat] = field(default_factory=list)
    template_folders: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_editor_settings(root: Path) -> EditorSettings:
    """Reads those of the editors' files that the vault has."""
    found = EditorSettings()

    def read(name: str, parse: Callable[[str], Any]) -> list[Any]:
        try:
            if not (file := root / name).is_file():
                return []
            if file.stat().st_size > _MOST_BYTES:
                raise ValueError("it is larger than 1 MB")
            return list(parse(decode(file.read_bytes())))
        except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
            cause = str(error) if isinstance(error, ValueError) else getattr(error, "strerror", "its layout is wrong")
            message = f"These settings cannot be read ({cause}), so the notes are read without them."
            found.problems.append(Problem(name, 1, "editor-settings", message, "Mend the file, or delete it."))
            return []

    found.daily += read(".obsidian/plugins/periodic-notes/data.json", _periodic_notes)
    found.daily += read(".obsidian/daily-notes.json", lambda text: _obsidian(json.loads(text)))
    found.daily += read("logseq/config.edn", _logseq)
    found.template_folders += read(".obsidian/templates.json", lambda text: _folder(text, "folder"))
    templater = ".obsidian/plugins/templater-obsidian/data.json"
    found.template_folders += read(templater, lambda text: _folder(text, "templates_folder"))
    return found


def _text(value: object) -> str:
    if value is not None and not (isinstance(value, str) and len(value) <= _LONGEST_TEXT):
        raise ValueError(f"a format or a folder is not text of at most {_LONGEST_TEXT} characters")
    return composed(without_surrogates(value or "")).strip().strip("/")


def _folder(text: str, key: str) -> Iterator[str]:
    if folder := _text(json.loads(text).get(key)):
        yield folder


def _obsidian(stated: dict[str, object]) -> Iterator[DailyFormat]:
    if written := _text(stated.get("format")):
        yield DailyFormat(_text(stated.get("folder")), written)


def _periodic_notes(text: str) -> Iterator[DailyFormat]:
    """Version 1 of the plug-in has sets of calendars, and keeps the earlier versions' `daily` beside them."""
    stated = json.loads(text)
    calendars = [each.get("day") for each in stated.get("calendarSets") or ()] or [stated.get("daily")]
    for daily in calendars[:10]:
        if daily and daily.get("enabled"):
            yield from _obsidian(daily)


def _logseq(text: str) -> Iterator[DailyFormat]:
    """Logseq also takes a file that is named as a journal's title for that journal."""
    tokens = [token for token in _EDN_TOKEN.findall(text) if not token.startswith(";")]
    if tokens and (tokens[0] != "{" or tokens.count("{") != tokens.count("}")):
        raise ValueError("its braces or quotes do not match")
    pairs = zip(["", *tokens], pairwise(tokens), strict=False)
    stated = {key: value[1:-1] for before, (key, value) in pairs if before != "#_" and value.startswith('"')}
    folder = _text(stated.get(":journals-directory")) or "journals"
    for key in (":journal/file-name-format", ":journal/page-title-format"):
        if written := _text(stated.get(key)):
            yield DailyFormat(folder, _LOGSEQ_TOKEN.sub(_as_moment, written))


def _as_moment(token: re.Match[str]) -> str:
    if token[1] is not None:
        return f"[{token[1]}]"
    return _AS_MOMENT.get(token[0], "ddd" if token[0].startswith("E") else token[0])
