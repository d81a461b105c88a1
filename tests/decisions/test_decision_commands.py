"""`resolve`, `review` and `related` at the command line and over MCP."""

import io
import json
import os
import subprocess
import sys

from quarrels import FILE, QUARRELS, history, quarrel
from stdio_server import converse
from systems import on_posix

ANA, RAJ = "Ana Ruiz", "Raj Patel"
TO_REVIEW = QUARRELS["value"] | QUARRELS["polarity"] | {"Billing service.md": "tier:: 1", "Billing svc.md": "zone:: eu"}


def test_resolving_at_the_command_line(notes, cli):
    target = quarrel(notes, "value")
    assert target in cli("contradictions")
    assert cli("resolve", "keep", target, "--json", code=2)["error"] == "invalid_params"
    shown = cli("resolve", "replace", target, RAJ, "--on", "1 April 2025", "--reason", "Asked.")
    assert f"Written to {FILE}:8" in shown
    assert history(notes) == [(ANA, None, "2025-04-01"), (RAJ, "2025-04-01", None)]
    assert "decisions (replace)" in cli("blame", notes.facts()[0].id)
    assert cli("resolve", "reject", notes.facts()[0].id, "--json")["line"] == 9


def test_related_at_the_command_line(notes, cli):
    quarrel(notes, "value")
    assert "Ana Ruiz > Atlas > Raj Patel" in cli("related", ANA, RAJ)
    assert "Did you mean “Atlas”" in cli("related", "Atlsa")
    assert [link["disputed"] for way in cli("related", "Atlas", "--json")["connections"] for link in way["links"]] == [
        True
    ] * 2


def test_review_takes_piped_answers_and_asks_again_after_a_bad_one(notes, cli, monkeypatch):
    notes.write(TO_REVIEW)
    typed = ["r", "keep 7", "replace 1", "Asked.", "replace 2 1 April 2025", "", "merge 2", "A short form."]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed) + "\n"))
    stays = notes.proposals()[0].names[1]
    shown = cli("review")
    assert any("owner:: [[Ana Ruiz]]" in line and "owns Atlas." in line for line in shown.split("\n"))
    for said in ("could be replace or reject", "from 1 to 2", "needs the date", "2 decisions made, 1 skipped."):
        assert said in shown
    assert notes.disputes() == [("polarity", "Atlas", "uses")]
    assert [fact.subject for fact in notes.facts("Billing service")] == [stays] * 2
    assert 'on 2025-04-01, because "Asked."' in (notes.path / FILE).read_text("utf-8")


def test_review_decides_nothing_when_its_input_ends(notes, cli, monkeypatch):
    notes.write(TO_REVIEW)
    monkeypatch.setattr("sys.stdin", io.StringIO("keep 1\n"))
    assert cli("review", "--json")["decisions"] == []
    assert "nothing to review" in cli("review", "--kind", "cycle")
    assert not (notes.path / FILE).exists()


@on_posix("pseudo-terminals")
def test_review_in_a_terminal_shows_a_notes_control_characters_as_text(notes):
    quarrel(notes, "value", {"Catalogue.md": "[[Raj Patel]] owns Atlas. \x1b[2J [bold]x"})
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "erstwhile", "review", "--vault", notes.path]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as program:
        os.close(terminal)
        shown = b""
        for prompt, answer in ((b"> ", b"a\n"), (b"Why? ", b"They share it.\n"), (b"1 decision made", b"")):
            while prompt not in shown:
                shown += os.read(screen, 4096)
            os.write(screen, answer)
    os.close(screen)
    assert (program.returncode, b"\x1b[2J" in shown, b"[bold]x" in shown) == (0, False, True)
    assert (notes.values("Atlas"), notes.disputes()) == ([ANA, RAJ], [])


def test_an_agent_resolves_and_follows_connections(notes):
    secret = {"Secret.md": "---\nvisibility: private\n---\nowner:: [[Ana Ruiz]]"}
    many = {"Borealis.md": "uses:: " + ", ".join(f"[[Tool {number}]]" for number in range(300)), "Boreal.md": "text"}
    target = quarrel(notes, "value", secret | many)

    async def conversation(agent):
        tools = {tool.name: tool for tool in (await agent.session.list_tools()).tools}
        assert not tools["resolve"].annotations.read_only_hint
        (way,) = (await agent.settled("related", name="Ana", to="Raj"))["connections"]
        assert way["path"] == [ANA, "Atlas", RAJ]
        hub = await agent.ask("related", name="Borealis", limit=200)
        assert (hub["total"], hub["next_offset"]) == (300, len(hub["connections"]))

        assert "`reason`" in (await agent.ask("resolve", fails=True, action="keep", target=target))["message"]
        hidden = await agent.ask("resolve", fails=True, action="merge", target="Secret", choice="Atlas", reason="x")
        assert hidden["error"] == "not_found"
        made = await agent.ask("resolve", action="keep", target=target, choice=1, reason="The user said so.")
        assert ([fact["object"] for fact in made["facts"]], made["path"]) == ([ANA], FILE)
        assert (await agent.ask("contradictions"))["total"] == 0
        assert "Secret" not in json.dumps(await agent.ask("related", name=ANA, depth=6))

        merged = await agent.ask("resolve", action="merge", target="Boreal", choice="Borealis", reason="A slip.")
        assert ("next_offset" in merged, merged["notices"][0][:24]) == (False, "`facts` shows 10 of 300;")
        (notes.path / FILE).unlink()
        assert (await agent.settled("contradictions"))["total"] == 1

    converse(notes, conversation)


def test_resolving_in_a_folder_that_was_never_indexed_makes_no_store(notes, cli):
    notes.put({"Atlas.md": "owner:: [[Ana Ruiz]]"})
    assert "has not been indexed" in cli("resolve", "merge", "Atlas", ANA, code=2)
    assert [file.name for file in notes.path.iterdir()] == ["Atlas.md"]
