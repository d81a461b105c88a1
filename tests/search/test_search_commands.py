"""`search` on the command line and over MCP."""

import json

import pytest

from erstwhile import ErstwhileError
from erstwhile.operations.search.embedding import embed_unattended
from notebook import billing_story
from stdio_server import converse


def test_the_command_shows_what_is_outdated_and_what_replaced_it(notes, cli):
    billing_story(notes).write({"Odd.md": "[red]billing[/red] \x1b[2J"})
    printed = cli("search", "who", "owned", "billing")
    assert printed.startswith("meetings/2025-06-10 Sync.md:1  2025-06-10\n")
    assert "meetings/2025-01-06 Review.md:1  2025-01-06  outdated" in printed
    assert "replaced by: Billing service owned_by Payments team, from 2025-04-01" in printed
    assert ("[red]billing[/red]" in printed, "\x1b" in printed) == (True, False)
    assert "No hits." in cli("search", "") + cli("search", "--", "-zebra")
    folders = cli("search", "billing", "--group", "folder", "--since", "2025", "--json")["folders"]
    assert sorted((each["folder"], each["hit_count"]) for each in folders) == [("daily", 1), ("meetings", 2)]


def test_a_model_that_cannot_be_fetched_is_named_and_words_still_work(notes, monkeypatch, tmp_path):
    pytest.importorskip("onnxruntime")
    notes.write({"Note.md": "Tea."})
    asked = []

    def refuse(repository, *_):
        asked.append(repository)
        raise ConnectionError

    monkeypatch.setattr("erstwhile.core.hub.download", refuse)
    monkeypatch.setenv("ERSTWHILE_CACHE", str(tmp_path / "empty"))
    monkeypatch.delenv("ERSTWHILE_SEARCH_METHOD")
    hits = notes.search("tea")
    assert (len(hits), hits.method, "no model is fetched yet" in hits.notices[0]) == (1, "keyword", True)
    assert (notes.index(download=False).warnings, notes.index(finish=False).warnings, asked) == ([], [], [])
    assert "all-MiniLM-L6-v2 could not be fetched (ConnectionError)" in notes.index().warnings[0]
    for needs_it in (lambda: notes.search("tea", method="hybrid"), lambda: embed_unattended(notes.context, print)):
        with pytest.raises(ErstwhileError, match="could not be fetched"):
            needs_it()
    monkeypatch.setenv("ERSTWHILE_OFFLINE", "1")
    assert (notes.index().warnings, notes.search("tea").notices, len(asked)) == ([], [], 3)


def test_without_onnxruntime_meaning_is_refused_and_words_still_work(notes, cli, monkeypatch):
    for module in ("core.settings.search", "operations.search.search"):
        monkeypatch.setattr(f"erstwhile.{module}.has_runtime", lambda: False)
    monkeypatch.delenv("ERSTWHILE_SEARCH_METHOD")
    notes.write({"Note.md": "Tea."})
    assert "needs onnxruntime" in cli("search", "tea", "--method", "hybrid", code=2)
    assert "needs onnxruntime" in cli("embed", code=2)
    reply = cli("search", "tea", "--json")
    assert (reply["method"], reply["total"], reply["notices"]) == ("keyword", 1, [])
    monkeypatch.setenv("ERSTWHILE_SEARCH_METHOD", "best")
    assert "ERSTWHILE_SEARCH_METHOD" in cli("search", "tea", code=2)


def test_an_agent_gets_bounded_pages_and_nothing_private(notes, config_file):
    long = {f"f{n % 3}/{n}.md": f"Otter {n} {'word ' * 600}" for n in range(30)}
    billing_story(notes).write(long | {"Pay.md": "---\nvisibility: private\n---\nOtter quokka."})

    async def conversation(agent):
        reply = await agent.settled("search", query="who owned billing")
        assert [hit["outdated"] for hit in reply["hits"][:2]] == [False, True]
        assert reply["hits"][1]["replaced_by"][0]["object"] == "Payments team"
        assert "text" in reply["quoted"]["fields"]
        paths, offset = [], 0
        while offset is not None:
            reply = await agent.ask("search", query="otter quokka", limit=200, offset=offset)
            paths, offset = paths + [hit["path"] for hit in reply["hits"]], reply["next_offset"]
        assert sorted(paths) == sorted(long)
        grouped = await agent.ask("search", query="otter", limit=200, group="folder")
        assert [folder["hit_count"] for folder in grouped["folders"]] == [10, 10, 10]
        assert "quokka" not in json.dumps(grouped)
        assert (await agent.ask("search", query=""))["hits"] == []
        assert (await agent.ask("search", fails=True, query="x", since="soonish"))["error"] == "invalid_params"
        assert (await agent.ask("synthesize", fails=True, question="Who?"))["error"] == "unavailable"

    converse(notes, conversation)


def test_an_agent_on_the_verbs_surface_gets_a_synthesis(notes, llm):
    notes.write({"Shed.md": "The ladder is in the shed."})
    llm.script.append(lambda call: call.complete('{"answer": "In the shed [1].", "cited": [1], "gaps": []}'))

    async def conversation(agent):
        offered = {tool.name: tool for tool in (await agent.session.list_tools()).tools}
        assert (offered["synthesize"].description.startswith("[EXPENSIVE"), "search" in offered) == (True, False)
        reply = await agent.ask("synthesize", question="Where is the ladder?")
        assert (reply["answer"], reply["sources"], reply["synthesis_status"]) == ("In the shed [1].", ["Shed"], "ok")
        assert reply["cost"] == {"model": "mock-1", "input_tokens": 1000, "output_tokens": 100, "usd_estimate": None}

    converse(notes, conversation, flags=["--surface", "verbs"])
