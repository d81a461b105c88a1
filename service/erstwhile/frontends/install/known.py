"""Where each client keeps the servers that its user has in every project."""

import os
import sys
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from erstwhile.core.settings import environment

ClientName: TypeAlias = Literal["claude-code", "claude-desktop", "codex", "cursor", "gemini"]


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
