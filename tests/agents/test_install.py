"""`install`, under a scratch home with invented files."""

import asyncio
import json
import os
import tomllib

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from erstwhile import InvalidArgumentError
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.entries import client_named
from stdio_server import Agent
from systems import make_link

MOVING = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in MOVING:
        monkeypatch.delenv(name, raising=False)
    return folder


def configured(client, content):
    file = client_named(client).file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def only_gained(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@pytest.mark.parametrize(
    ("client", "table"),
    [(name, "mcpServers") for name in ("claude-code", "claude-desktop", "cursor", "gemini")]
    + [("codex", "mcp_servers")],
)
def test_a_dry_run_changes_nothing_and_a_second_run_no_more(client, table, cli, notes, home):
    assert "would be added" in cli("install", client, "--dry-run")
    assert list(home.iterdir()) == []
    reply = cli("install", client, "--review", "--scope", "work", "--json")
    (file,) = (file for file in home.rglob("*") if file.is_file())
    entry = (tomllib if client == "codex" else json).loads(text := file.read_text("utf-8"))[table]["erstwhile"]
    assert (entry, os.path.isabs(entry["command"])) == (reply["entry"], True)
    assert entry["args"][-6:] == ["serve", "--vault", str(notes.path), "--scope", "work", "--review"]
    assert "already" in cli("install", client, "--review", "--scope", "work")
    assert "--replace" in cli("install", client, code=2)
    assert file.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("client", "system", "variable", "path"),
    [
        ("claude-code", "linux", None, ".claude.json"),
        ("claude-code", "linux", "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        ("claude-desktop", "linux", None, ".config/Claude/claude_desktop_config.json"),
        ("claude-desktop", "darwin", None, "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "win32", "APPDATA", "moved/Claude/claude_desktop_config.json"),
        ("codex", "linux", None, ".codex/config.toml"),
        ("codex", "linux", "CODEX_HOME", "moved/config.toml"),
        ("cursor", "linux", None, ".cursor/mcp.json"),
        ("gemini", "linux", None, ".gemini/settings.json"),
        ("gemini", "linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
    ],
)
def test_where_each_client_looks(client, system, variable, path, home, monkeypatch):
    if variable:
        monkeypatch.setenv(variable, str(home / "moved"))
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        found = client_named(client).file
    assert found == home / path


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("claude-code", '{"n":1.50,"big":1e400,"s":"\\u00e9\\ud83d","projects":{"/a":{"mcpServers":{}}}}'),
        ("cursor", '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"a": {"url": "https://a.example/*x*/"}\r\n\t}\r\n}\r\n'),
        ("cursor", '{"mcpServers": {"a": {}}, "mcpServers": {"b": {"args": ["}", ",]",],},},}'),
        ("cursor", " \n"),
        ("gemini", '// mine\n{\n  /* "mcpServers": {}, */\n  "theme": "dark" // a, b\n}'),
        ("gemini", '{"mcpServers": { // none yet\n}}'),
        ("gemini", "// nothing yet"),
        ("codex", "# mine\nmodel = 'a'   # b"),
        ("codex", '\ufeff[mcp_servers.a]\r\ncommand = "a"\r\n\r\n[tui]\r\nx = 1_000\r\n'),
        ("codex", 'mcp_servers = { a = { command = "a" } }\n'),
        ("codex", 'mcp_servers.a.command = "a"\n[tui]\n'),
    ],
)
def test_every_byte_that_was_there_stays(client, before, cli):
    file = configured(client, before)
    was, table = file.read_bytes(), client_named(client).table
    others = ConfigFile(file).table([table])
    entry = cli("install", client, "--json")["entry"]
    assert only_gained(was, now := file.read_bytes())
    assert ConfigFile(file).table([table]) == others | {"erstwhile": entry}
    assert b"\r\n" not in was or now.count(b"\n") == now.count(b"\r\n")


def test_the_entry_is_laid_out_like_its_neighbours(home):
    file = configured("cursor", '{\n    "mcpServers": {\n        "a": {} // mine\n    }\n}\n')
    config = ConfigFile(file)
    config.set(["mcpServers", "b"], {"c": 1})
    config.save()
    added = '        "b": {\n            "c": 1\n        }\n'
    assert file.read_text() == f'{{\n    "mcpServers": {{\n        "a": {{}}, // mine\n{added}    }}\n}}\n'


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("gemini", '{"mcpServers": {"erstwhile": {"url": "x", "env": {"KEY": "hush"}, "timeout": 5}}}\n// end\n'),
        (
            "codex",
            '[mcp_servers.erstwhile]\nurl = "x"\ntimeout = 5\n[mcp_servers.erstwhile.env]\nKEY = "hush"\n# end\n',
        ),
        ("codex", '[mcp_servers]\nerstwhile = { url = "x", timeout = 5, env = { KEY = "hush" } }\n# end\n'),
    ],
)
def test_replacing_keeps_what_the_user_added_and_shows_no_secret(client, before, cli, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_IGNORE", "diary/")
    monkeypatch.setenv("ERSTWHILE_LLM_API_KEY", "hush too")
    file = configured(client, before)
    assert "hush" not in cli("install", client, "--replace", "--db", "store")
    entry = ConfigFile(file).table([client_named(client).table, "erstwhile"])
    assert (entry["timeout"], entry["env"]["KEY"], entry["env"]["ERSTWHILE_IGNORE"]) == (5, "hush", "diary/")
    assert ("url" in entry, entry["args"][-1]) == (False, os.path.abspath("store"))
    assert ("hush too" in file.read_text(), " end\n" in file.read_text()) == (False, True)


@pytest.mark.parametrize(
    ("client", "before", "cause"),
    [
        ("cursor", '{\n"a": }', "line 2"),
        ("cursor", "[]", "named settings"),
        ("cursor", '{"mcpServers": []}', "`mcpServers`"),
        ("cursor", b'{"a": "\xe9"}', "UTF-8"),
        ("codex", "a = \n", "line 1"),
        ("codex", "[[mcp_servers]]\n", "`mcp_servers`"),
    ],
)
def test_a_file_that_cannot_be_understood_is_left_alone(client, before, cause, cli):
    file = configured(client, before)
    was = file.read_bytes()
    assert cause in cli("install", client, code=2)
    assert file.read_bytes() == was


def test_a_link_a_mode_and_the_clients_own_save_survive(cli, home):
    (real := home / "dotfiles.json").write_text("{}")
    real.chmod(0o640)
    mode = real.stat().st_mode
    make_link(link := home / ".claude.json", real)
    cli("install", "claude-code")
    assert (link.is_symlink(), real.stat().st_mode, "erstwhile" in real.read_text()) == (True, mode, True)
    config = ConfigFile(link)
    real.write_text('{"saved": 1}')
    with pytest.raises(InvalidArgumentError, match="just now"):
        config.save()
    assert (real.read_text(), len(list(home.iterdir()))) == ('{"saved": 1}', 2)


def test_a_client_can_start_what_was_installed(cli, notes, home):
    notes.write({"Atlas.md": "status:: active"})
    entry = cli("install", "cursor", "--read-only", "--json")["entry"]
    variables = entry["env"] | {name: os.environ[name] for name in ("PYTHONPATH",) if name in os.environ}
    server = StdioServerParameters(command=entry["command"], args=entry["args"], env=variables, cwd=home)

    async def run():
        async with stdio_client(server, errlog=None) as streams, ClientSession(*streams) as session:
            agent = Agent(session, await session.initialize())
            assert (await agent.ask("facts"))["facts"][0]["object"] == "active"
            offered = (await session.list_tools()).tools
            assert [tool.name for tool in offered if not tool.annotations.read_only_hint] == []

    asyncio.run(run())
