"""Recognises a moved or renamed note by its content, so that it keeps its history."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath

_COMMON_LINE = 50  # in more vanished notes than this, a line comes from a template and tells nothing


def match_moves(gone: dict[str, str], new: dict[str, str], lenient: bool = False) -> dict[str, str]:
    """From the texts of paths that vanished and paths that appeared, the old path of each new one that is a move.

    `lenient` is for the two halves of one commit, where git too takes half the lines for enough.
    """
    fewest, least_like = (2, 0.5) if lenient else (3, 0.75)
    lines = {path: _lines(text) for path, text in gone.items()}
    by_name: dict[str, list[str]] = defaultdict(list)
    by_text: dict[str, list[str]] = defaultdict(list)
    by_line: dict[str, list[str]] = defaultdict(list)
    for path, text in gone.items():
        by_name[_name(path)].append(path)
        by_text[text].append(path)
        for line in lines[path]:
            by_line[line].append(path)
    candidates = []
    for path, text in new.items():
        own = _lines(text)
        sharing = Counter(old for line in own if len(by_line[line]) <= _COMMON_LINE for old in by_line[line])
        # Identical notes under other names could be any of one another.
        twins = by_text[text] if own and len(by_text[text]) == 1 else []
        for old in {*by_name[_name(path)], *twins, *(old for old, _ in sharing.most_common(3))}:
            shared, same_name = len(own & lines[old]), _name(old) == _name(path)
            likeness = 1.0 if text == gone[old] else shared / max(len(own), len(lines[old]), 1)
            is_copy = text == gone[old] and (same_name or old in twins)
            if (
                is_copy
                or (same_name and likeness >= 0.3)
                or (text != gone[old] and shared >= fewest and likeness >= least_like)
            ):
                candidates.append((-(likeness + same_name), -_shared_folders(old, path), old, path))
    moves: dict[str, str] = {}
    taken: set[str] = set()
    for _, _, old, path in sorted(candidates):
        if path not in moves and old not in taken:
            moves[path] = old
            taken.add(old)
    return moves


def _name(path: str) -> str:
    return PurePosixPath(path).stem.casefold()


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if any(c.isalnum() for c in line)}


def _shared_folders(one: str, other: str) -> int:
    return len(set(one.split("/")[:-1]) & set(other.split("/")[:-1]))
