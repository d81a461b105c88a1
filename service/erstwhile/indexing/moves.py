"""Recognises a moved or renamed note by its content, so that it keeps its history."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

_COMMON_LINE = 50  # in more vanished notes than this, a line comes from a template and tells nothing
_COPY_MARK = re.compile(r"(?:[ _-]+(?:copy|\d\d?|\([^()]*\)))+$")


def match_moves(gone: dict[str, str], new: dict[str, str], lenient: bool = False) -> dict[str, str]:
    """Maps each new path that is a moved note to its old path. `gone` and `new` give the texts, by path."""
    vanished = VanishedNotes(gone)
    candidates = [
        (-score, -_shared_folders(old, path), old, path)
        for path, text in new.items()
        for old, score in vanished.like(path, text, lenient)
    ]
    moves: dict[str, str] = {}
    taken: set[str] = set()
    for _, _, old, path in sorted(candidates):
        if path not in moves and old not in taken:
            moves[path] = old
            taken.add(old)
    return moves


def match_renamings(gone: dict[str, str], new: dict[str, str], edits: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Like `match_moves`, for pages whose name was replaced in their text, and in one of the `edits` too."""

    def nameless(path: str, text: str) -> tuple[str, ...]:
        return tuple(text.split(PurePosixPath(path).stem))

    by_text = {nameless(path, text): path for path, text in gone.items()}
    alike = {old: path for path, text in new.items() if (old := by_text.get(nameless(path, text)))}
    texts = list(edits) if alike else []
    return {
        path: old
        for old, path in alike.items()
        if any(replaces_name(*edit, PurePosixPath(old).stem, PurePosixPath(path).stem) for edit in texts)
    }


def replaces_name(before: str, after: str, old: str, new: str) -> bool:
    """Whether an edit put `new` for `old` in a line, and left `old` nowhere."""
    if old not in before or new not in after:
        return False
    name, lines = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)"), set(after.split("\n"))
    if name.search(after if new in old else after.replace(new, "")):
        return False
    return any(new.join(name.split(line)) in lines for line in before.split("\n") if name.search(line))


def is_named_after(path: str, original: str) -> bool:
    """Whether a file is named like a copy of another: `backup/Atlas.md`, `Atlas 1.md` or `Atlas - Copy.md`."""
    return _name(original) in (_name(path), _COPY_MARK.sub("", _name(path)))


class VanishedNotes:
    """The notes whose paths have vanished, indexed to find those that resemble a new note."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._lines = {path: _lines(text) for path, text in texts.items()}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_text: dict[str, list[str]] = defaultdict(list)
        self._by_line: dict[str, list[str]] = defaultdict(list)
        for path, text in texts.items():
            self._by_name[_name(path)].append(path)
            self._by_text[text].append(path)
            for line in self._lines[path]:
                self._by_line[line].append(path)

    def like(self, path: str, text: str, lenient: bool) -> Iterator[tuple[str, float]]:
        """Each path that a note may have come from, with a score. If `lenient`, half the lines will do, as in git."""
        fewest, least_like = (2, 0.5) if lenient else (3, 0.75)
        own, by_line = _lines(text), self._by_line
        sharing = Counter(old for line in own if len(by_line[line]) <= _COMMON_LINE for old in by_line[line])
        # Identical notes under other names could be any of one another.
        twins = self._by_text[text] if own and len(self._by_text[text]) == 1 else []
        for old in {*self._by_name[_name(path)], *twins, *(old for old, _ in sharing.most_common(3))}:
            shared = len(own & self._lines[old])
            same_name = _name(old) == _name(path)
            same_text = text == self._texts[old]
            likeness = 1.0 if same_text else shared / max(len(own), len(self._lines[old]), 1)
            is_alike = old in twins if same_text else shared >= fewest and likeness >= least_like
            if is_alike or (same_name and likeness >= 0.3):
                yield old, likeness + same_name


def _name(path: str) -> str:
    return PurePosixPath(path).stem.casefold()


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if any(c.isalnum() for c in line)}


def _shared_folders(one: str, other: str) -> int:
    return len(set(one.split("/")[:-1]) & set(other.split("/")[:-1]))
