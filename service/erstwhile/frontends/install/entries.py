"""The entry by which a client starts the server."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from erstwhile.core.settings import environment
from erstwhile.frontends.install.known import Client

# A client gives its servers few of the user's variables. These decide what is read and where it is kept.
_PLACES = ("ERSTWHILE_CACHE", "ERSTWHILE_CONFIG", "ERSTWHILE_DATA", "ERSTWHILE_MODEL")
_SETTINGS = ("ERSTWHILE_DATE_ORDER", "ERSTWHILE_IGNORE", "ERSTWHILE_LLM_EXCLUDE", "ERSTWHILE_OFFLINE")
_OF_A_REMOTE_SERVER = ("type", "url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var")


def own_command() -> list[str]:
    """The command that runs Erstwhile, by its whole path, since a desktop program lacks the shell's PATH."""
    script = Path(sysconfig.get_path("scripts"), "erstwhile.exe" if os.name == "nt" else "erstwhile")
    # Without -P, a folder named erstwhile in the client's project would be run instead.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "erstwhile"]


def entry_for(client: Client, arguments: Sequence[str]) -> dict[str, Any]:
    """The client's entry for a server with those arguments. It holds no secret."""
    program, *rest = *own_command(), *arguments
    stated = {name: value for name in (*_PLACES, *_SETTINGS) if (value := environment.variable(name))}
    variables = {name: whole_path(value) if name in _PLACES else value for name, value in stated.items()}
    return {"command": program, "args": rest, **({"env": variables} if variables else {}), **client.own_fields}


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The new entry with what the user added to the old one, such as a key, a timeout or allowed tools."""
    kept = {key: value for key, value in old.items() if key not in _OF_A_REMOTE_SERVER or value == "stdio"}
    entry = new | kept | {"command": new["command"], "args": new["args"]}
    if "env" in new:
        entry["env"] = (old["env"] if isinstance(old.get("env"), dict) else {}) | new["env"]
    return entry


def whole_path(path: str | os.PathLike[str]) -> str:
    """An absolute path, with `~` expanded."""
    return os.path.abspath(os.path.expanduser(path))
