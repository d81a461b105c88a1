"""Matches paths against lists of patterns in the syntax of `.gitignore`."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.paths import composed, real_path

_WILDCARD = re.compile(r"\[.*\]|\\.?|[*?/]")
_MOST_VERDICTS = 200_000


class _Glob(NamedTuple):
    text: str
    folders_only: bool
    literal: str  # which every match holds. Most paths lack it, so most patterns are never compiled.

    def matches(self, path: str, is_folder: bool) -> bool:
        if self.literal not in path or (self.folders_only and not is_folder):
            return False
        regex = _compiled(self.text)
        return bool(regex and regex.search(path))


class Pattern(NamedTuple):
    """One line of a list."""

    text: str  # as it was written
    brings_back: bool  # it starts with `!`
    globs: tuple[_Glob, ...]  # each way to read it


class Patterns:
    """The patterns of one file. As in git, they judge one entry at a time, and nothing in an ignored folder returns."""

    def __init__(self, folder: Path, patterns: Iterable[Pattern], any_case: bool) -> None:
        self.folder, self.patterns, self.any_case = folder, tuple(patterns), any_case
        self._prefix = len(place_of(folder)) + 1
        self.matching = lru_cache(_MOST_VERDICTS)(self._matching)  # a server lists the same paths before each reply

    def ignores(self, place: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores the entry or brings it back. None if none matches."""
        found = self.matching(place, is_folder)
        return not found[-1].brings_back if found else None

    def _matching(self, place: str, is_folder: bool) -> tuple[Pattern, ...]:
        path = place[self._prefix :].casefold() if self.any_case else place[self._prefix :]
        return tuple(p for p in self.patterns for glob in p.globs if glob.matches(path, is_folder))


def place_of(path: Path) -> str:
    """An absolute path in the form that `Patterns` takes."""
    return composed(path.as_posix()).rstrip("/")


@lru_cache(maxsize=1000)
def as_git_reads(folder: Path, text: str, any_case: bool) -> Patterns:
    """The patterns in the text of a `.gitignore` in `folder`, read exactly as git does."""
    lines = re.split(r"[\r\n]", text.casefold() if any_case else text)
    stated = (re.sub(r"(?<!\\) +$", "", line) for line in lines if not line.startswith("#"))
    patterns = (Pattern(line, line[0] == "!", (_glob(line.removeprefix("!")),)) for line in stated if line)
    return Patterns(folder, patterns, any_case)


@lru_cache(maxsize=1000)
def as_meant(folder: Path, stated: tuple[str, ...]) -> Patterns:
    """The patterns of an Erstwhile setting. They keep notes from agents, so each matches however it can be read."""
    patterns = []
    for text in filter(str.strip, stated):
        readings = _readings(folder, text.strip().removeprefix("!"))
        globs = dict.fromkeys(_glob(composed(reading).casefold()) for reading in readings)
        patterns.append(Pattern(text, text.strip().startswith("!"), tuple(globs)))
    return Patterns(folder, patterns, any_case=True)


def _readings(folder: Path, text: str) -> Iterator[str]:
    yield text
    path = os.path.expanduser(text.replace("\\", "/"))
    if os.path.isabs(path) and "\0" not in path and (real := Path(real_path(path))).is_relative_to(folder):
        path = f"./{real.relative_to(folder).as_posix()}"
    path = re.sub(r"(?:^|/)\.(?=/|$)", "/", path)
    path = re.sub(r"//+", "/", path)
    if path == "/":  # the vault itself
        path = "*"
    # `[private]/` is a folder's name to its writer, and `Diary` a note's.
    for reading in (path, re.sub(r"[\[\]]", r"\\\g<0>", path)):
        yield reading
        if not reading.endswith(("/", "*")):
            yield f"{reading}.md"


def _glob(text: str) -> _Glob:
    return _Glob(text.removesuffix("/"), text.endswith("/"), max(_WILDCARD.split(text), key=len))


@cache
def _compiled(glob: str) -> re.Pattern[str] | None:
    """The regex for a glob. None if the glob is not valid, which in git matches nothing."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    # pathspec would take a leading `#` or `!` for syntax, and would also match all that lies inside a match.
    glob = "\\" + glob if glob.startswith(("#", "!")) else glob
    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"{glob}/*" if glob.endswith("/**") else glob)
        return re.compile(rf"(?:{regex})\Z", re.DOTALL) if regex else None
    except (ValueError, re.error):
        return None
