"""The LLM as the command line and an MCP client meet it."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta

import stdio_server
from mock_llm import MINDS, NESTS, configure, fact


def test_infer_from_an_estimate_to_health(notes, llm, cli, monkeypatch):
    configure(monkeypatch, input_price=3, output_price=15)
    notes.put({"Log.md": MINDS})
    assert cli("infer", "--dry-run").startswith("Log.md\nWould send 1 chunk of 1 note: about ")
    llm.says(llm.known[0], fact(MINDS, "Atlas", "owned_by", "Mallory"))
    summary = "LLM: 1 claim kept, 1 dropped (name 1), 0 chunks queued, 0.0045 of 2.00 spent."
    usage = "1,000 tokens in and 100 out, costing 0.0045"
    assert cli("infer", "--cap", "2") == f"Sent 1 chunk of 1 note, and 1 got an answer: {usage}.\n{summary}\n"
    assert f"{summary}\n  {datetime.now(UTC):%Y-%m} mock-1: 1 call, {usage}\n" in cli("health")
    assert cli("facts", "Atlas", "--json")["facts"][0]["sources"][0]["extractor"] == "llm"
    assert cli("infer", "--json")["chunks"] == 0


def test_a_fault_is_shown_as_plain_text_with_its_place(notes, llm, cli):
    notes.put({"Log.md": f"# Log\n\n{MINDS}"})
    llm.script.append(lambda call: call.respond(400, {"error": "\x1b[2J[red]No such schema"}))
    printed = cli("infer", code=1)
    assert "Log.md:3" in printed
    assert "(HTTP 400: \ufffd[2J[red]No such schema)" in printed
    assert "Its last error" in cli("health")
    assert cli("health", "--json")["llm"]["queued"] == 1


def test_no_other_command_calls_it(notes, llm, cli):
    notes.write({"Log.md": MINDS})
    notes.infer()
    notes.put({"Log.md": NESTS})
    for command in (["facts"], ["index"], ["doctor"], ["health"], ["explain", "Log.md"]):
        cli(*command)

    async def conversation(agent):
        assert (await agent.settled("health"))["llm"]["queued"] == 1

    stdio_server.converse(notes, conversation)
    assert len(llm.requests) == 1


def test_serve_refuses_to_start_inferring_with_no_llm(config_file, cli):
    assert "No LLM is set up" in cli("serve", "--infer", code=2)


def test_serve_works_off_the_queue_while_it_answers(notes, llm, monkeypatch):
    notes.write({"Atlas.md": f"status:: live\n\n{MINDS}"}, at=datetime.now(UTC) - timedelta(hours=1))
    under_way, go_on = threading.Event(), threading.Event()
    llm.script.append(lambda call: (under_way.set(), go_on.wait(120), call.answer()))
    plain = stdio_server.command(notes)
    monkeypatch.setattr(stdio_server, "command", lambda _: [*plain, "--infer"])

    async def values(agent):
        return sorted(found["object"] for found in (await agent.settled("facts", subject="Atlas"))["facts"])

    async def conversation(agent):
        assert await asyncio.to_thread(under_way.wait, 120)
        notes.put({"Log.md": "[[Atlas]]\n- version:: 2"})
        assert await values(agent) == ["2", "live"]
        go_on.set()
        for _ in range(600):
            if await values(agent) == ["2", "Ana Ruiz", "live"]:
                break
            await asyncio.sleep(0.1)
        health = (await agent.settled("health"))["llm"]
        assert (health["claims"], health["ledger"][0]["calls"]) == (1, 1)

    stdio_server.converse(notes, conversation)
