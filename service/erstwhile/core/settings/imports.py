"""The folders that are imported on a schedule. Only the user's own file names them: a vault may be someone else's."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import config_file
from erstwhile.core.settings.vault import read_toml, refuse_unknown
from erstwhile.operations.importing.queue import waiting
from erstwhile.operations.importing.report import SourceKind, read_kind
from erstwhile_graph.errors import InvalidArgumentError

_KEYS = ("from", "path", "vault", "scope", "private")
_EXAMPLE = 'Write [[import]], and below it from = "claude-code", path = "~/.claude/projects" and vault = "~/notes".'


class Folder(NamedTuple):
    kind: SourceKind
    path: Path
    scope: str | None = None
    private: bool = False


def folders_for(root: Path) -> list[Folder]:
    """Each names its vault, or every vault that is opened, a shared one too, would get the user's conversations."""
    file, found = config_file(), []
    entries = read_toml(file).get("import", [])
    for entry in entries if isinstance(entries, list) else [entries]:
        if not isinstance(entry, dict):
            raise InvalidArgumentError(f"`import` in {file} is not a table.", _EXAMPLE)
        if _path(entry, "vault", file) != root:
            continue
        refuse_unknown(entry, _KEYS, file)
        scope, private = entry.get("scope"), entry.get("private", False)
        if "from" not in entry or not isinstance(scope, str | None) or not isinstance(private, bool):
            raise InvalidArgumentError(f"An [[import]] in {file} lacks `from`, or has a wrong value.", _EXAMPLE)
        found.append(Folder(read_kind(entry["from"]), _path(entry, "path", file), scope, private))
    return found


def as_configured(source: Folder, folders: list[Folder]) -> Folder:
    """What the user set for importing a folder holds for all that is written from it, whichever way it arrives."""
    path = Path(real_path(source.path))
    around = [folder for folder in folders if path.is_relative_to(folder.path)]
    scope = source.scope or next((folder.scope for folder in around if folder.scope), None)
    return Folder(source.kind, path, scope, source.private or any(folder.private for folder in around))


def has_sources(root: Path) -> bool:
    """Also where they cannot be read, so that the job runs and says why."""
    try:
        return bool(waiting(root) or folders_for(root))
    except InvalidArgumentError:
        with suppress(OSError):
            return b"[import]" in config_file().read_bytes()
        return False


def _path(entry: dict[str, object], key: str, file: Path) -> Path:
    path = os.path.expanduser(value) if isinstance(value := entry.get(key), str) and "\0" not in value else ""
    if not os.path.isabs(path):
        raise InvalidArgumentError(f"An [[import]] in {file} has no full path as `{key}`.", _EXAMPLE)
    return Path(real_path(path))
