"""The Compose profiles, checked without a Docker engine, and the `full` one run as processes."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import pytest
from fastmcp import Client

from compose_files import Container, config, configure, image, services
from erstwhile.indexing.language_model import find_model
from mirrored import eventually


@pytest.fixture
def env_file(notes, tmp_path):
    assert configure(notes.path, tmp_path / "env").returncode == 0
    return tmp_path / "env"


@pytest.mark.parametrize(
    ("profiles", "names"),
    [
        ([], "erstwhile"),
        (["full"], "erstwhile neo4j worker"),
        (["llm"], "erstwhile infer llm llm-model"),
        (["full", "llm"], "erstwhile infer llm llm-model neo4j worker"),
    ],
)
def test_each_profile_is_valid_on_loopback_and_starts_in_order_of_health(profiles, names, env_file, notes):
    found = services(env_file, *profiles)
    assert sorted(found) == names.split()
    assert {port["host_ip"] for service in found.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    waits = {needed["condition"] for service in found.values() for needed in service.get("depends_on", {}).values()}
    assert "service_started" not in waits
    owner = notes.path.stat()
    assert {service["user"] for service in found.values() if "build" in service} == {f"{owner.st_uid}:{owner.st_gid}"}
    assert image()["USER"] == "1000:1000"


@pytest.mark.parametrize("secret", ["MCP_TOKEN", "GRAPH_PASSWORD"])
def test_there_is_no_default_secret(secret, env_file):
    lines = env_file.read_text("utf-8").splitlines()
    env_file.write_text("\n".join(line for line in lines if not line.startswith(secret)), "utf-8")
    refused = config(env_file, "full")
    assert (refused.returncode != 0, secret in refused.stderr, "run configure.py" in refused.stderr) == (True,) * 3


def test_configure_makes_new_secrets_for_any_folder_and_overwrites_none(env_file, tmp_path):
    (vault := tmp_path / 'Ana\'s "$HOME" #notes').mkdir()
    before = env_file.read_bytes()
    assert (configure(vault, env_file).returncode, env_file.read_bytes()) == (2, before)
    assert b"not a folder" in configure(tmp_path / "missing", tmp_path / "other").stderr
    configure(vault, tmp_path / "other")
    first, second = (services(file)["erstwhile"] for file in (env_file, tmp_path / "other"))
    assert second["volumes"][0]["source"] == str(vault)
    assert first["environment"]["ERSTWHILE_TOKEN"] != second["environment"]["ERSTWHILE_TOKEN"]
    assert sys.platform == "win32" or env_file.stat().st_mode & 0o777 == 0o600


def test_the_full_profile_adopts_a_store_and_carries_an_edit_to_mcp_and_cypher(
    env_file, notes, graph, server, tmp_path
):
    notes.write({"Atlas.md": "owner:: [[Platform]]"})
    notes.write({"Atlas.md": "owner:: [[Payments]]"}, days=30)
    notes.close()
    with env_file.open("a", encoding="utf-8") as stream:
        stream.write(f"GRAPH_PASSWORD='{server.password}'\nGRAPH_GROUP={graph.group}\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    found = services(env_file, "full")
    assert found["neo4j"]["environment"]["NEO4J_AUTH"] == f"neo4j/{server.password}"
    here = {"bolt://neo4j:7687": server.url, "0.0.0.0": "127.0.0.1", "8765": str(port)}
    here["/opt/model"] = str(find_model(notes.context.settings))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("URL", "PASSWORD", "GROUP"):  # which Compose must give
            patch.delenv(f"ERSTWHILE_NEO4J_{name}")
        mcp, worker = (Container(found[name], tmp_path, here) for name in ("erstwhile", "worker"))

    def owners(**arguments):
        async def ask():
            async with Client(f"http://127.0.0.1:{port}/mcp", auth=mcp.variables["ERSTWHILE_TOKEN"]) as client:
                return await client.call_tool("facts", {"subject": "Atlas", **arguments})

        return [fact["object"] for fact in json.loads(asyncio.run(ask()).content[0].text)["facts"]]

    def mirrors(owner):
        return graph.triples(datetime.now(UTC)) == [f"Atlas | owned_by | {owner}"]

    assert mcp.start("restore", "/vault/.erstwhile/store.sqlite").wait() == 0
    assert not mcp.is_healthy()
    with ExitStack() as stack:
        running = []
        for container in (mcp, worker):
            running.append(stack.enter_context(container.start(stdout=subprocess.PIPE, stderr=subprocess.STDOUT)))
            stack.callback(running[-1].kill)
            eventually(container.is_healthy, pause=1)  # each check is a process
        eventually(lambda: mirrors("Payments"))
        (notes.path / "Atlas.md").write_text("owner:: [[Billing]]", "utf-8")
        eventually(lambda: mirrors("Billing"), seconds=60)  # before any query, which would pick the edit up itself
        assert (owners(), owners(known_at="2025-06-20")) == (["Billing"], ["Platform"])
        if sys.platform == "linux":
            held = [str(link.resolve()) for process in running for link in Path(f"/proc/{process.pid}/fd").iterdir()]
            assert [name for name in held if "inotify" in name] == []
        for process in running:
            process.terminate()
        printed = b"".join(process.communicate(timeout=15)[0] for process in running).decode()
    assert [process.returncode for process in running] == [0, 0], printed
    assert (server.password in printed, mcp.variables["ERSTWHILE_TOKEN"] in printed) == (False, False)
    assert (tmp_path / "store/erstwhile/store.sqlite").exists()
