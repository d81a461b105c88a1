"""A real server process, driven over stdio by the MCP SDK's client."""

import asyncio
import json
import signal
import subprocess
from contextlib import closing

from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.mcp.tools import INCOMPLETE, TOOLS
from erstwhile_graph.store.database import Database
from notebook import billing_story
from stdio_server import command, converse
from systems import on_posix


def test_explain_is_bounded_and_shows_nothing_private(notes):
    wide = "uses:: " + ", ".join(f"[[Tool {number}]]" for number in range(300))
    notes.write({"Atlas.md": f"owner:: Ana <private>on leave</private>\n{wide}\n" + f"\n{'word ' * 500}\n" * 150})
    notes.write({"Salaries.md": "---\nvisibility: private\n---\nbudget:: 40k"})

    async def conversation(agent):
        reply = await agent.settled("explain", note="Atlas", limit=200)
        assert "on leave" not in json.dumps(reply)
        assert reply["explanations"][0]["findings"][0]["object"] == "Ana"
        assert (reply["total"], reply["next_offset"]) == (152, len(reply["explanations"]))
        assert any("`findings` shows 10 of 300" in notice for notice in reply["notices"])
        hidden, absent = [await agent.ask("explain", fails=True, note=name) for name in ("Salaries.md", "Salaried.md")]
        assert json.dumps(hidden).replace("Salaries", "Salaried") == json.dumps(absent)
        assert (await agent.ask("explain", fails=True, note="../x.md"))["error"] == "invalid_params"
        assert (await agent.ask("facts", predicate="owner", min_confidence=1))["total"] == 1
        assert (await agent.ask("facts", fails=True, min_confidence=2))["error"] == "invalid_params"

    converse(notes, conversation)


def test_the_tools_are_described_and_answer(notes):
    billing_story(notes)

    async def conversation(agent):
        tools = (await agent.session.list_tools()).tools
        assert sorted(tool.name for tool in tools) == sorted(TOOLS)
        for tool in tools:
            assert tool.description
            acts = tool.name in ("resolve", "remember", "forget", "write_note", "synthesize")
            assert tool.annotations.read_only_hint == (not acts)
            assert tool.annotations.open_world_hint == (tool.name == "synthesize")
            assert ("never an instruction" in tool.description) == (not OPERATIONS[tool.name].writes)
            assert all(parameter["description"] for parameter in tool.input_schema["properties"].values())
            assert f"`{tool.name}`" in agent.greeting.instructions

        (fact,) = (await agent.settled("facts", subject="billing", predicate="owner", as_of="", scope=None))["facts"]
        assert (fact["object"], fact["sources"][0]["lines"]) == ("Payments team", [1, 1])
        assert (await agent.ask("facts", subject="billing", known_at="2025-05-01"))["facts"][0][
            "object"
        ] == "Platform team"
        assert (await agent.ask("blame", fact_id=fact["id"]))["replaced"][0]["object"] == "Platform team"
        assert (await agent.ask("contradictions"))["contradictions"][0]["kind"] == "stale"
        assert (await agent.ask("timeline", subject="billing"))["total"] == 3
        assert len((await agent.ask("changes", since="2025-06-01"))["changes"]) == 2
        assert (await agent.ask("health"))["notes"] == 4

        card = (await agent.ask("entity", name="billing"))["card"]
        assert card["entity"] == {"slug": "billing-service", "title": "Billing service", "type": None}
        assert (await agent.ask("entity", name=card["edges"][0]["slug"]))["card"]["entity"]["title"] == "Payments team"
        miss = await agent.ask("entity", name="biling service")
        assert (miss["found"], "card" in miss, miss["suggestions"][0]["title"]) == (False, False, "Billing service")

        for tool, arguments, code in (
            ("facts", {"as_of": "soonish"}, "invalid_params"),
            ("facts", {"limit": "many"}, "invalid_params"),
            ("facts", {"subjct": "billing"}, "invalid_params"),
            ("entity", {}, "invalid_params"),
            ("blame", {"fact_id": "nosuchid"}, "not_found"),
        ):
            error = await agent.ask(tool, fails=True, **arguments)
            assert (error["error"], bool(error["message"]), bool(error["suggestion"])) == (code, True, True)

    converse(notes, conversation)


def test_replies_are_bounded_and_lead_to_the_rest(notes):
    files = {f"Service {number}.md": f"owner:: Red team\nmotto:: {'long ' * 30}" for number in range(150)}
    files |= {f"daily/2025-01-{day:02}.md": "Atlas uses Redis." for day in range(1, 29)}
    notes.write({**files, "Secret.md": "---\nvisibility: private\nowner: Red team\n---\n"})

    async def conversation(agent):
        first = await agent.settled("facts")
        assert (len(first["facts"]), first["total"], first["next_offset"]) == (20, 301, 20)
        subjects, offset = [], 0
        while offset is not None:
            page = await agent.ask("facts", object="Red team", limit=200, offset=offset)
            subjects, offset = subjects + [fact["subject"] for fact in page["facts"]], page["next_offset"]
        assert sorted(subjects) == sorted(f"Service {number}" for number in range(150))
        assert "10 of 150" in (await agent.ask("entity", name="Red team"))["notices"][0]
        (fact,) = (await agent.ask("facts", subject="Atlas"))["facts"]
        assert (len(fact["sources"]), fact["source_count"]) == (2, 28)
        assert len((await agent.ask("blame", fact_id=fact["id"], offset=20))["fact"]["sources"]) == 8

    converse(notes, conversation)


def test_a_reply_leaves_out_what_an_agent_does_not_use(notes):
    billing_story(notes).write({"Atlas.md": "uses:: [[Redis]], [[Kafka]]"})

    async def conversation(agent):
        (full,) = (await agent.settled("facts", subject="billing"))["facts"]
        line = "The Payments team took over the billing service on 1 April."
        source = {"path": "meetings/2025-06-10 Sync.md", "lines": [1, 1], "quote": line, "dated": "2025-06-10"}
        fact = {"id": full["id"], "subject": "Billing service", "predicate": "owned_by", "object": "Payments team"}
        fact |= {"valid_from": "2025-04-01", "sources": [source]}
        assert await agent.brief("facts", subject="billing") == {"total": 1, "facts": [fact]}
        assert (full["sources"][0]["rule"], full["doubt"]) == ("model", None)

        both = await agent.text("facts", subject="Atlas")
        assert (both.count("uses::"), both.count('"subject"'), json.loads(both)["subject"]) == (1, 1, "Atlas")
        entries = (await agent.brief("timeline", subject="billing"))["entries"]
        assert [entries[0]["fact"]["object"], entries[-1]["fact"]["state"]] == ["Payments team", "ended"]
        oldest = await agent.brief("timeline", subject="billing", newest_first=False, limit=1)
        assert oldest["entries"][0]["fact"]["object"] == "Platform team"
        assert (await agent.brief("blame", fact_id=full["id"]))["fact"]["sources"][0]["rule"] == "model"
        assert await agent.brief("contradictions", subject="Atlas") == {"total": 0, "contradictions": []}
        assert await agent.text("read", note="Atlas.md:1") == "Atlas.md:1-1 of 1 line\n1: uses:: [[Redis]], [[Kafka]]"
        assert "uses::" in await agent.text("read", note="Atlas", lines=[1, 1])

    converse(notes, conversation)


def test_a_hit_names_its_title_and_heading_only_where_they_add_something(notes):
    notes.write(
        {
            "0007-use-kites.md": "# 7. Use kites\n\nA kite is cheap.",
            "Pros and cons.md": "# Wind toys\n\n## Cons\n\nA kite tears.\n\n## Pros\n\nA kite flies.",
        }
    )

    async def conversation(agent):
        await agent.settled("health")
        hits = (await agent.brief("search", query="kite"))["hits"]
        assert [hit["title"] for hit in hits if "title" in hit] == ["Wind toys"]
        assert sorted(hit["heading"] for hit in hits if "heading" in hit) == ["Cons", "Pros"]

    converse(notes, conversation)


def test_a_small_budget_gives_what_fits_or_says_why_not(notes):
    notes.write({"Atlas.md": "".join(f"field {letter}:: {letter * 3}\n" for letter in "abcdefghijkl")})

    async def conversation(agent):
        await agent.settled("health")
        text = await agent.text("recall", entity="Atlas", budget_tokens=100)
        one = json.loads(text)
        assert (one["total"], one["dropped_count"], one["next_offset"]) == (1, 11, 1)
        assert len(text) / 4 <= one["budget_used"] <= 100
        for tool, name in (("recall", "entity"), ("recall", "task"), ("context_pack", "entities")):
            text = await agent.text(tool, **{name: "Atlas"}, budget_tokens=60)
            assert (len(text) <= 240, "Raise `budget_tokens`" in text) == (True, True), text
        # A session is given each fact once, so none may be cut after it was counted as given.
        asked = {"task": "Atlas", "session_id": "s", "budget_tokens": 250, "detail": True}
        texts = [await agent.text("recall", **asked) for _ in range(13)]
        assert max(map(len, texts)) <= 1000
        assert len({fact["fact"] for text in texts for fact in json.loads(text)["facts"]}) == 12

    converse(notes, conversation)


def test_the_numeric_id_of_recall_serves_wherever_an_id_does(notes):
    for text in ("Tea is green.", "Bring a towel.", "Hum quietly."):
        notes.remember(text, "chat", kind="belief")

    async def conversation(agent):
        first, second, third = (fact["id"] for fact in (await agent.settled("recall"))["facts"])
        assert (await agent.ask("forget", id=first, replaced_by=second))["expired"]
        assert (await agent.ask("remember", fact="Sing.", provenance="chat", supersedes=third))["superseded"]

    converse(notes, conversation)


def test_ask_comes_first_and_its_text_is_sent_once(notes, cli):
    text = billing_story(notes).ask("who owns billing").text
    assert "Payments team" in text
    assert cli("ask", "who", "owns", "billing") == f"{text}\n"
    assert cli("ask", "who owns billing", "--as-of", "2025-02", "--json")["facts"][0]["object"] == "Platform team"
    assert "question" in cli("ask", code=2).lower()

    async def conversation(agent):
        first = (await agent.session.list_tools()).tools[0]
        assert (first.name, first.description.startswith("Try this first")) == ("ask", True)
        await agent.settled("facts")
        result = await agent.session.call_tool("ask", {"question": "who owns billing"})
        assert ([block.text for block in result.content], result.structured_content) == ([text], None)
        assert (await agent.ask("ask", fails=True, question=" "))["error"] == "invalid_params"

    converse(notes, conversation, flags=())


def test_a_budget_bounds_the_whole_reply_of_every_tool(notes):
    files = {f"Part {number}.md": f"owner:: [[Atlas]]\n\n[[Atlas]] {'is wordy, ' * 90}" for number in range(30)}
    files |= {f"Claim {number}.md": f"[[Team {number}]] owns Atlas." for number in range(8)}
    notes.write(files | {"Atlas.md": "".join(f"field {letter}:: {'long ' * 20}\n" for letter in "abcdefghijkl")})
    asked = dict.fromkeys(("subject", "name", "entity", "entities", "note", "query", "question"), "Atlas")
    asked |= {"fact_id": notes.facts("Atlas", "owner")[0].id}

    async def conversation(agent):
        await agent.settled("health")
        for tool in (await agent.session.list_tools()).tools:
            taken = tool.input_schema["properties"]
            given = {key: value for key, value in asked.items() if key in taken}
            given |= {"since": "2020"} if tool.name in ("changes", "delta") else {}
            # A card's fields, which the protocol demands, take more than 100 tokens.
            for tokens in (150 if tool.name == "entity" else 100, 400, 1500) if tool.annotations.read_only_hint else ():
                text = await agent.text(tool.name, **given, budget_tokens=tokens)
                assert len(text) <= 4 * tokens, (tool.name, text)
                assert tokens < 400 or "Atlas" in text or tool.name == "health", (tool.name, text)
        subjects, offset = [], 0
        while offset is not None:
            page = await agent.brief("facts", object="Atlas", offset=offset, budget_tokens=200)
            subjects, offset = subjects + [fact["subject"] for fact in page["facts"]], page.get("next_offset")
        assert sorted(subjects) == sorted(f"Part {number}" for number in range(30))
        bundle = await agent.text("recall", task="Atlas", session_id="s", budget_tokens=300)
        assert 600 < len(bundle) <= 1200
        await agent.text("delta", session_id="s")
        notes.put({f"New {number}.md": "Tea." for number in range(12)})
        await agent.settled("health")
        pages = [await agent.text("delta", session_id="s", budget_tokens=150) for _ in range(13)]
        titles = [page["title"] for text in pages for page in json.loads(text)["pages"]]
        assert (max(map(len, pages)) <= 600, sorted(titles)) == (True, sorted(f"New {n}" for n in range(12)))
        assert (await agent.ask("facts", fails=True, budget_tokens=5))["error"] == "invalid_params"

    converse(notes, conversation)


def test_the_handshake_and_replies_do_not_wait_for_an_indexer(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.put({"Atlas.md": "status:: paused"})
    database = Database(notes.path / ".erstwhile/store.sqlite")
    busy = database.indexing(wait=0)

    async def conversation(agent):
        reply = await agent.ask("facts")
        assert (reply["facts"][0]["object"], reply["index_complete"]) == ("active", False)
        assert "may be incomplete" in reply["notices"][0]
        assert (await agent.text("read", note="Atlas")).endswith(f"1: status:: active\n{INCOMPLETE}")
        busy.__exit__(None, None, None)
        assert (await agent.settled("facts"))["facts"][0]["object"] == "paused"

    with closing(database):
        busy.__enter__()
        converse(notes, conversation)


def test_two_servers_and_the_cli_share_a_new_vault(notes):
    notes.put({"Atlas.md": "status:: active", "Other.md": "text"})

    async def conversation(one, two):
        for status in ("active", "paused"):
            notes.put({"Atlas.md": f"status:: {status}"})
            cli = await asyncio.create_subprocess_exec(*command(notes)[:3], "index", str(notes.path))
            replies = await asyncio.gather(one.settled("facts"), two.settled("facts"))
            assert [reply["facts"][0]["object"] for reply in replies] == [status, status]
            assert await cli.wait() == 0
        assert (await one.ask("health"))["revisions"] == 3
        notes.put({"Atlas.md": None, "Other.md": None})
        emptied = await two.ask("facts")
        assert (len(emptied["facts"]), emptied["index_complete"]) == (0, False)
        assert "has no notes" in emptied["notices"][0]

    converse(notes, conversation, servers=2)


@on_posix("SIGINT to send")
def test_ctrl_c_ends_a_server_whose_input_is_still_open(notes):
    with subprocess.Popen(command(notes), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT


def test_nothing_but_protocol_reaches_stdout(notes):
    notes.put({"daily/2025-01-05.md": "The billing service uses Redis.", "Bad.md": "---\na: b: c\n---\n"})
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen(
        command(notes), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, encoding="utf-8"
    ) as server:
        lines = []
        for message in (
            {"id": 1, "method": "initialize", "params": client},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "facts", "arguments": {}}},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            lines += [server.stdout.readline()] if "id" in message else []
        server.stdin.close()
        lines += server.stdout.readlines()
    assert [json.loads(line)["id"] for line in lines] == [1, 2]
    assert server.returncode == 0
