"""Which notes are kept from the LLM. Where a pattern can be read in two ways, either excludes."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from erstwhile.real_paths import real_path
from erstwhile_graph.errors import InvalidArgumentError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Exclusions:
    def __init__(self, root: Path, *lists: Sequence[str]) -> None:
        """Each list is read alone, so that a vault's `!pattern` cannot undo what the user excluded."""
        self._root = root
        self._specs = [_spec(patterns) for patterns in lists if patterns]
        # `[private]/`, `#journal/` and `work\hr` are the names of folders to their writers.
        self._places = tuple(self._as_place(pattern) for patterns in lists for pattern in patterns)

    def __contains__(self, path: str) -> bool:
        folded = _folded(path)
        return f"{folded}/".startswith(self._places) or any(spec.match_file(folded) for spec in self._specs)

    def _as_place(self, pattern: str) -> str:
        path = Path(os.path.expanduser(pattern.strip().replace("\\", "/")))
        if path.is_absolute() and (real := Path(real_path(path))).is_relative_to(self._root):
            path = real.relative_to(self._root)
        return "" if pattern.strip() and path == Path() else f"{_folded(path.as_posix()).strip('/')}/"


def idle_patterns(root: Path, patterns: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Those that exclude nothing, and so may be mistyped."""
    alone = ((pattern, Exclusions(root, [pattern])) for pattern in patterns if not pattern.startswith("!"))
    return [pattern for pattern, excluded in alone if not any(path in excluded for path in paths)]


def _spec(patterns: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # here, or every server would load it before its first reply

    try:
        return GitIgnoreSpec.from_lines(_folded(pattern).strip().rstrip("\\") for pattern in patterns)
    except (ValueError, re.error) as error:
        raise InvalidArgumentError(
            f"An `exclude` pattern is not valid: {error}.", "Write it as in .gitignore."
        ) from error


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
