"""Once the model is cached, nothing that runs by default opens a connection."""

import os
import socket
import subprocess
import sys

import pytest

from git_notebook import GitNotebook, three_owners
from stdio_server import converse

# Python loads this at the start of every process, so it also watches those that the product starts.
WATCH = """
import os, sys

def watch(event, arguments):
    is_lookup = event.startswith(("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo"))
    is_sending = event in ("socket.connect", "socket.sendto", "socket.sendmsg")
    # It connects from native code, where no event is raised.
    is_native = event == "import" and arguments[0] == "hf_xet"
    # So does this one, unless the variable is set before it is imported.
    is_reporting = event == "import" and arguments[0] == "onnxruntime" and not os.environ.get("ORT_DISABLE_TELEMETRY")
    if is_lookup or is_sending or is_native or is_reporting:
        with open(os.environ["WATCH_LOG"], "a") as log:
            print(event, arguments[is_sending], file=log)
        raise OSError("no network")

sys.addaudithook(watch)
open(os.environ["WATCH_LOG"], "a").close()
"""
COMMANDS = """
from erstwhile.frontends.cli.app import run

for command in (
    "index", "facts", "timeline Atlas", "entity Atlas", "contradictions", "search owner", "recall",
    "remember Hello --provenance me", "consolidate", "digest", "export ../log.jsonl", "restore",
    "health", "doctor", "demo",
):
    assert run(command.split()) == 0, command
"""


@pytest.fixture
def attempts(tmp_path, monkeypatch):
    (folder := tmp_path / "watch").mkdir()
    (folder / "sitecustomize.py").write_text(WATCH)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setenv("WATCH_LOG", str(log := folder / "log"))
    return log.read_text


def test_the_watch_sees_a_connection(attempts):
    with socket.create_server(("127.0.0.1", 0)) as own:
        code = f"import socket; socket.socket().connect({own.getsockname()})"
        assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode
    assert attempts().startswith("socket.connect ('127.0.0.1'")


@pytest.mark.skipif(sys.platform == "win32", reason="asyncio connects to itself there")
def test_the_commands_and_a_server_stay_off_the_network(attempts, tmp_path):
    async def conversation(agent):
        assert (await agent.settled("facts", subject="Bolt"))["facts"]
        await agent.ask("remember", fact="Hello again", provenance="a call")
        await agent.ask("search", query="Redis")

    with GitNotebook(tmp_path / "vault") as notes:
        three_owners(notes.init())
        notes.put({"Log.md": "[[Bolt]] uses Redis."})
        done = subprocess.run([sys.executable, "-c", COMMANDS], cwd=notes.path, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        converse(notes, conversation)
    assert attempts() == ""
