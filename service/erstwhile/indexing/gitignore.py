"""Finds git's lists of what to ignore, as ripgrep does: from the files, with no git process."""

import os
import re
from contextlib import suppress
from pathlib import Path

from erstwhile.core.paths import composed
from erstwhile.core.settings import environment
from erstwhile.core.store.location import FOLDER_NAME
from erstwhile.indexing.git import Repository
from erstwhile.indexing.patterns import Patterns, as_git_reads, place_of

GITIGNORE = ".gitignore"

_MOST_BYTES = 1_000_000
_ANY_NOTE = "\ufffd.md"  # only a pattern for all notes matches this name
_EXCLUDES_FILE = re.compile(r'^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])', re.IGNORECASE | re.MULTILINE)
_IGNORE_CASE = re.compile(r"^[ \t]*ignorecase[ \t]*=[ \t]*true", re.IGNORECASE | re.MULTILINE)


def lists_at_vault(root: Path) -> list[Patterns]:
    """Git's ignore lists that hold in the vault's own folder, the weakest first."""
    repository = Repository.around(root)
    if repository and repository.top == root:
        return lists_in(root, [])
    # With no repository, a vault's lists still hold when only one of its folders is indexed.
    tops = [repository.top] if repository else [each for each in root.parents if os.path.isdir(each / FOLDER_NAME)]
    lists: list[Patterns] = []
    for folder in (*reversed(root.parents), root):
        if folder == root or any(map(folder.is_relative_to, tops)):
            lists = lists_in(folder, lists)
    return [_without_blankets(each, root) for each in lists]


def lists_in(folder: Path, outer: list[Patterns]) -> list[Patterns]:
    """Git's ignore lists that hold in a folder, given those of the folder above. A repository starts afresh."""
    if repository := Repository.at(folder):
        user_config = Path(environment.variable("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")) / "git"
        chosen = environment.variable("GIT_CONFIG_GLOBAL")
        configs = [Path(chosen)] if chosen else [user_config / "config", Path(os.path.expanduser("~/.gitconfig"))]
        # The repository's own configuration may be a stranger's, so it names no file to read.
        named = _EXCLUDES_FILE.findall("\n".join(map(_text_of, configs)))
        users = Path(os.path.expanduser(named[-1])) if named else user_config / "ignore"
        any_case = bool(_IGNORE_CASE.search(_text_of(repository.common / "config")))
        files = users, repository.common / "info" / "exclude", folder / GITIGNORE
        return [as_git_reads(folder, _text_of(file), any_case) for file in files]
    return [*outer, as_git_reads(folder, _text_of(folder / GITIGNORE), any(each.any_case for each in outer))]


def _without_blankets(stated: Patterns, root: Path) -> Patterns:
    """Drops patterns that keep the whole vault out of git. Without exceptions, they say nothing about agents."""
    blankets = stated.matching(f"{place_of(root)}/{_ANY_NOTE}", False)
    inside = re.escape(f"{place_of(root)}/".removeprefix(f"{place_of(stated.folder)}/"))
    if not blankets or any(re.match(rf"(?i)!/?{inside}[^./]", pattern.text) for pattern in stated.patterns):
        return stated
    return Patterns(stated.folder, (p for p in stated.patterns if p not in blankets), stated.any_case)


def _text_of(file: Path) -> str:
    """A file's text, or "". It holds file names, which are bytes to git."""
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open("rb") as stream:
                return composed(stream.read(_MOST_BYTES).decode("utf-8-sig", "surrogateescape"))
    return ""
