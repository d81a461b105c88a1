"""The folders that are imported on a schedule. Only the user's own file names them: a vault may be someone else's."""

import os
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import config_file
from erstwhile.core.settings.vault import read_toml, refuse_unknown
from erstwhile_graph.errors import InvalidArgumentError

SourceKind: TypeAlias = Literal["claude-code", "gemini", "opencode", "claude-mem", "mnemo-mcp", "mcp-memory"]
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "mnemo": "mnemo-mcp", "memory-server": "mcp-memory"}
_KEYS = ("from", "path", "vault", "scope", "private")
_EXAMPLE = 'Write [[import]], and below it from = "claude-code", path = "~/.claude/projects" and vault = "~/notes".'


class Folder(NamedTuple):
    """A folder or a file to import from, with the scope and the privacy that its notes get."""

    kind: SourceKind
    path: Path
    scope: str | None = None
    private: bool = False


def read_kind(value: object) -> SourceKind:
    """The kind of source that a name, or another usual name for it, stands for."""
    name = str(value).strip().lower()
    if (name := _OTHER_NAMES.get(name, name)) not in get_args(SourceKind):
        remedy = f"The kinds are {', '.join(get_args(SourceKind))}."
        raise InvalidArgumentError(f"Nothing can be imported from “{str(value)[:80]}”.", remedy)
    return cast(SourceKind, name)


def folders_for(root: Path) -> list[Folder]:
    """The `[[import]]` entries of the user's settings that name this vault.

    Each must name its vault, or every vault that is opened, a shared one too, would get the user's conversations.
    """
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
    """The source with the scope and the privacy that the user set for any configured folder around it."""
    path = Path(real_path(source.path))
    around = [folder for folder in folders if path.is_relative_to(folder.path)]
    scope = source.scope or next((folder.scope for folder in around if folder.scope), None)
    return Folder(source.kind, path, scope, source.private or any(folder.private for folder in around))


def _path(entry: dict[str, object], key: str, file: Path) -> Path:
    path = os.path.expanduser(value) if isinstance(value := entry.get(key), str) and "\0" not in value else ""
    if not os.path.isabs(path):
        raise InvalidArgumentError(f"An [[import]] in {file} has no full path as `{key}`.", _EXAMPLE)
    return Path(real_path(path))
