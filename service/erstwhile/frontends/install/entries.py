"""Where each client keeps its servers, and the entry by which it starts ours."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from erstwhile.core.settings import environment

ClientName: TypeAlias = Literal["claude-code", "claude-desktop", "codex", "cursor", "gemini"]
# A client gives its servers few of the user's variables. These decide what is read and where it is kept.
_PLACES = ("ERSTWHILE_CACHE", "ERSTWHILE_CONFIG", "ERSTWHILE_DATA", "ERSTWHILE_MODEL")
_SETTINGS = ("ERSTWHILE_DATE_ORDER", "ERSTWHILE_IGNORE", "ERSTWHILE_LLM_EXCLUDE", "ERSTWHILE_OFFLINE")
_OF_A_REMOTE_SERVER = ("type", "url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var")


class Client(NamedTuple):
    """An MCP client, and where in its configuration the servers are listed."""

    title: str
    file: Path
    table: str
    own_fields: dict[str, Any]  # beside `command`, `args` and `env`


def client_named(name: ClientName) -> Client:
    """The client of that name, with its file on this machine."""
    home = Path.home()
    match name:
        case "claude-code":
            file = _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json"
            return Client("Claude Code", file, "mcpServers", {"type": "stdio"})
        case "claude-desktop":
            return Client("Claude Desktop", _desktop_folder(home) / "claude_desktop_config.json", "mcpServers", {})
        case "codex":  # which gives a server only ten seconds to start
            file = _folder("CODEX_HOME", home / ".codex") / "config.toml"
            return Client("Codex", file, "mcp_servers", {"startup_timeout_sec": 30})
        case "cursor":
            return Client("Cursor", home / ".cursor/mcp.json", "mcpServers", {"type": "stdio"})
        case "gemini":
            return Client("Gemini CLI", _folder("GEMINI_CLI_HOME", home) / ".gemini/settings.json", "mcpServers", {})


def claude_code_settings() -> Path:
    """The file that holds Claude Code's hooks. Its servers are in another."""
    return _folder("CLAUDE_CONFIG_DIR", Path.home() / ".claude") / "settings.json"


def _desktop_folder(home: Path) -> Path:
    system: str = sys.platform
    if system == "darwin":
        return home / "Library/Application Support/Claude"
    if system != "win32":
        return _folder("XDG_CONFIG_HOME", home / ".config") / "Claude"
    # Installed as a Windows package, it reads a copy of its own.
    packaged = _folder("LOCALAPPDATA", home / "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming/Claude")
    return min(packaged, default=_folder("APPDATA", home / "AppData/Roaming") / "Claude")


def _folder(variable: str, usual: Path) -> Path:
    return Path(os.path.expanduser(environment.variable(variable) or usual)).absolute()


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
