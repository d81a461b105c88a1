"""Serving over HTTP: the guards in this process, and a real server with the MCP SDK's client."""

import asyncio
import re
import signal
import socket
import sys
from functools import partial

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from erstwhile import InvalidArgumentError
from erstwhile.frontends.web.address import Address, read_address
from erstwhile.frontends.web.guards import MAX_REQUEST_BYTES, guarded, may_write
from erstwhile.frontends.web.tokens import Tokens
from http_server import serving
from notebook import billing_story

OWN = "a-secret-that-the-user-chose"


@pytest.fixture
def tokens(notes):
    return Tokens(notes.path)


@pytest.fixture
def own_token(monkeypatch):
    monkeypatch.setenv("ERSTWHILE_TOKEN", OWN)
    return f"Bearer {OWN}"


def behind_guards(tokens, host=None, names=(), origins=()):
    """A route that knows nothing of them."""

    async def page(request):
        return JSONResponse({"size": len(await request.body()), "writes": may_write(request.scope)})

    routes = [Route("/page", page, methods=["GET", "POST"])]
    app = guarded(Starlette(routes=routes), read_address(host, 0, names, origins), tokens)

    def call(method="GET", path="/page", content=None, **headers):
        async def run():
            async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), trust_env=False) as client:
                named = {name.replace("_", "-"): value for name, value in headers.items()}
                return await client.request(method, f"http://127.0.0.1:8765{path}", headers=named, content=content)

        return asyncio.run(run())

    return call


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "LocalHost:9000"}, 200),
        ({"host": "[::1]:8765"}, 200),
        ({"origin": "http://127.0.0.1:8765"}, 200),
        ({"host": "other.example:8765"}, 421),
        ({"host": "localhost.other.example"}, 421),
        ({"host": "127.0.0.1.other.example"}, 421),
        ({"host": "other.example@localhost"}, 421),
        ({"host": ""}, 421),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"authorization": "Bearer wrong"}, 401),
    ],
)
def test_the_host_the_origin_and_the_token_are_checked(headers, status, tokens, own_token):
    reply = behind_guards(tokens)(**{"authorization": own_token} | headers)
    assert (reply.status_code, reply.headers["cache-control"]) == (status, "no-store")
    assert status == 200 or reply.json()["suggestion"]


def test_allowed_names_and_origins_pass_and_still_need_a_token(tokens):
    bearer = f"Bearer {tokens.create('app', 'read')[1]}"
    call = behind_guards(tokens, names=["Notes.example"], origins=["https://App.example:443/"])
    site = {"host": "notes.example", "origin": "https://app.example"}
    assert call("OPTIONS", **site, access_control_request_method="POST").status_code == 200
    assert call(**site).status_code == 401
    assert call(**site, authorization=bearer).headers["access-control-allow-origin"] == "https://app.example"
    assert call(host="notes.example", origin="http://app.example", authorization=bearer).status_code == 403


@pytest.mark.parametrize("where", [{}, {"host": "0.0.0.0"}, {"host": "[::]"}, {"names": ["a.example"]}])
def test_every_address_needs_a_token(where, tokens, monkeypatch):
    call = behind_guards(tokens, **where)
    assert [call(**each).status_code for each in ({}, {"authorization": "Bearer "})] == [401, 401]
    monkeypatch.setenv("ERSTWHILE_TOKEN", OWN)
    assert (call().status_code, call(authorization=f"bearer {OWN}").json()["writes"]) == (401, True)


@pytest.fixture
def start(cli, monkeypatch):
    """Runs `serve --http` up to where it would answer. Gives the token that it showed, and the app's check of one."""
    apps = []

    def serve(app, address, listener, announce):
        apps.append(app)
        announce("http://127.0.0.1:8765")

    async def state(secret):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(apps[-1]), trust_env=False) as client:
            headers = {"authorization": f"Bearer {secret}"} if secret else {}
            return await client.get("http://127.0.0.1:8765/api/state", headers=headers)

    def access_of(secret):
        reply = asyncio.run(state(secret))
        if reply.status_code == 401:
            return None
        return "read" if reply.json()["cannot_write"] else "write"

    def run(*flags):
        shown = re.search(r"\bew_\S{43}", cli("serve", "--http", "--port", "0", *flags))
        return shown[0] if shown else None, access_of

    monkeypatch.setattr("erstwhile.frontends.web.app.serve", serve)
    return run


def test_the_first_start_makes_a_token_that_writes_and_shows_it_once(start):
    secret, access_of = start()
    assert (access_of(None), access_of(secret)) == (None, "write")
    again, access_of = start()
    assert (again, access_of(None), access_of(secret)) == (None, None, "write")


def test_a_start_after_the_last_token_is_revoked_makes_another(start, cli):
    revoked, _ = start()
    assert "makes a new one" in cli("token", "revoke", "first")
    secret, access_of = start()
    assert [access_of(each) for each in (None, revoked, secret)] == [None, None, "write"]


def test_a_renamed_vault_still_needs_a_token(start, tmp_path):
    (tmp_path / "before").mkdir()
    Tokens(tmp_path / "before").create("laptop", "write")
    secret, access_of = start("--vault", (tmp_path / "before").rename(tmp_path / "after"))
    assert (access_of(None), access_of(secret)) == (None, "write")


def test_a_token_that_cannot_be_stored_lasts_for_one_run(start, cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "file/data"))
    earlier, _ = start()
    secret, access_of = start()
    assert [access_of(each) for each in (None, earlier, secret)] == [None, None, "write"]
    assert "until this server stops" in cli("serve", "--http", "--port", "0")


def test_no_token_is_made_beside_one_that_the_user_has(start, cli, tokens, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_TOKEN", "short")
    assert "at least 24" in cli("serve", "--http", "--port", "0", code=2)
    monkeypatch.setenv("ERSTWHILE_TOKEN", OWN)  # as Compose does
    shown, access_of = start()
    assert (shown, access_of(OWN), tokens.listed()) == (None, "write", [])
    monkeypatch.delenv("ERSTWHILE_TOKEN")
    reader = tokens.create("phone", "read")[1]
    shown, access_of = start()
    assert (shown, access_of(reader), len(tokens.listed())) == (None, "read", 1)


def test_a_start_that_fails_leaves_no_token_that_nobody_saw(cli, tokens):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--http", "--port", taken.getsockname()[1], code=2)
    assert tokens.listed() == []


def test_tokens_count_at_once_and_revoking_the_last_opens_nothing(cli, tokens, tmp_path):
    call = behind_guards(tokens)
    reader = cli("token", "create", "phone").split()[0]
    writer = cli("token", "create", "laptop", "--write", "--json")["secret"]
    assert call().headers["www-authenticate"].startswith("Bearer")
    assert [call(authorization=f"Bearer {each}").json()["writes"] for each in (reader, writer)] == [False, True]
    listed = cli("token", "list", "--json")["tokens"]
    assert sorted((each["name"], each["access"]) for each in listed) == [("laptop", "write"), ("phone", "read")]
    stored = "".join(file.name + file.read_text() for file in tokens.folder.iterdir())
    assert not any(secret[3:] in stored + cli("token", "list") for secret in (reader, writer))
    for wrong in (f"Bearer {next(tokens.folder.iterdir()).stem}", f"Basic {writer}", "Bearer", writer):
        assert call(authorization=wrong).status_code == 401
    assert Tokens(tmp_path).access_of(writer) is None

    assert "already" in cli("token", "create", "phone", code=2)
    assert "no name" in cli("token", "create", "../x", code=2)
    assert "no token named" in cli("token", "revoke", "tablet", code=2)
    (tokens.folder / "damaged.json").write_text("{")
    cli("token", "revoke", "phone")
    assert "Delete that file" in cli("token", "list", code=2)
    (tokens.folder / "damaged.json").unlink()
    assert "No token is left" in cli("token", "revoke", "laptop")
    assert [call(**each).status_code for each in ({}, {"authorization": f"Bearer {writer}"})] == [401, 401]


def test_a_request_has_a_size_limit_whether_or_not_it_says_its_size(tokens, own_token):
    async def chunks():
        for _ in range(3):
            yield b"x" * (MAX_REQUEST_BYTES // 2)

    call = partial(behind_guards(tokens), authorization=own_token)
    assert call("POST", content=b"x" * MAX_REQUEST_BYTES).json()["size"] == MAX_REQUEST_BYTES
    assert call("POST", content=b"x" * (MAX_REQUEST_BYTES + 1)).status_code == 413
    assert call("POST", content=chunks()).status_code == 413


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--port 80", "Add --http"),
        ("--http --port 70000", "no port"),
        ("--http --host localhost:80", "no host"),
        ("--http --allow-host *", "no host name"),
        ("--http --allow-origin app.example", "no origin"),
        ("--read-only --review", "no write to review"),
        ("--read-only --write-digest", "writes to the vault"),
    ],
)
def test_flags_that_cannot_work_are_named(flags, cause, cli):
    assert cause in cli("serve", *flags.split(), code=2)


def test_flags_come_before_variables_and_a_taken_port_is_named(monkeypatch):
    assert read_address(None, None, (), ()) == Address("127.0.0.1", 8765)
    for name, value in {"HOST": "0.0.0.0", "PORT": "9000", "ALLOWED_HOSTS": "a, b.example:80"}.items():
        monkeypatch.setenv(f"ERSTWHILE_{name}", value)
    assert read_address(None, None, (), ()) == Address("0.0.0.0", 9000, frozenset({"a", "b.example"}))
    assert read_address("::1", 0, ["c"], ()) == Address("::1", 0, frozenset({"c"}))
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InvalidArgumentError, match="another --port"):
        Address(port=taken.getsockname()[1]).listen()


def test_a_real_client_reads_and_writes_by_its_token_and_the_server_stops_cleanly(notes, tokens):
    billing_story(notes)
    reader, writer = tokens.create("phone", "read")[1], tokens.create("laptop", "write")[1]
    decision = {"action": "keep", "target": notes.contradictions()[0].id, "choice": 2, "reason": "Asked Ana."}

    async def conversation(server):
        async with server.agent(reader) as reading, server.agent(writer) as writing:
            assert (await reading.settled("facts", subject="billing"))["facts"][0]["object"] == "Payments team"
            offered = (await reading.session.list_tools()).tools
            assert [tool.name for tool in offered if not tool.annotations.read_only_hint] == []
            assert "resolve" in [tool.name for tool in (await writing.session.list_tools()).tools]
            assert (await reading.ask("resolve", fails=True, **decision))["error"] == "scope_denied"
            assert not (notes.path / "Erstwhile decisions.md").exists()
            assert (await writing.ask("resolve", **decision))["path"] == "Erstwhile decisions.md"

    with serving(notes) as server:
        assert "http://127.0.0.1:" in server.announced
        assert server.request("GET", "/healthz").json() == {"status": "ok"}
        assert server.request("GET", "/healthz", headers={"host": "other.example"}).status_code == 421
        assert [server.request("POST", path).status_code for path in ("/mcp", "/mcp/", "/other")] == [401] * 3
        bearer = {"authorization": f"Bearer {writer}", "content-type": "application/json"}
        assert server.request("POST", "/mcp", headers=bearer, content=iter([b" " * 2_100_000])).status_code == 413
        assert server.request("POST", "/mcp", headers=bearer, content=b"{").status_code == 400
        asyncio.run(conversation(server))
        if sys.platform != "win32":
            server.process.send_signal(signal.SIGTERM)
            assert (server.process.wait(60), server.process.stderr.read()) == (0, "")
