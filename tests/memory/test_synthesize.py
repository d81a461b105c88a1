"""`synthesize`, against a mock LLM on loopback."""

import json

import pytest

from erstwhile import ErstwhileError, InvalidArgumentError
from erstwhile.frontends.api.replies import envelope_of
from mock_llm import configure
from notebook import billing_story


def answers(llm, answer, cited=(), gaps=()):
    llm.script.append(lambda call: call.complete(json.dumps({"answer": answer, "cited": cited, "gaps": gaps})))


def shown(llm):
    return json.loads(llm.requests[-1].message)


def test_the_answer_cites_its_lines_and_is_on_the_ledger(notes, llm, monkeypatch):
    configure(monkeypatch, input_price=1, output_price=10)
    billing_story(notes)
    answers(llm, "The Payments team [1], says one [1, 99] note [98].", gaps=["Why it moved."])
    made = notes.synthesize("Who owned the billing service?")
    assert (made.answer, made.synthesis_status) == ("The Payments team [1], says one [1] note.", "ok")
    assert (made.sources, made.gaps, made.pages_gathered) == (["meetings/2025-06-10 Sync"], ["Why it moved."], 4)
    assert [(cited.number, cited.lines) for cited in made.citations] == [(1, (1, 1))]
    assert "does not exist" in made.warnings[0]
    (old,) = (excerpt for excerpt in shown(llm)["excerpts"] if "January 2024" in excerpt["text"])
    assert old["outdated"]
    assert old["replaced_by"] == ["Billing service owned_by Payments team from 2025-04-01 [1]"]
    assert (made.cost.model, made.cost.input_tokens, made.cost.usd_estimate) == ("mock-1", 1000, 0.002)
    assert notes.health().llm.spent == 0.002


def test_disputes_are_named_whatever_the_model_says(notes, llm):
    notes.write({"Atlas.md": "owner:: Ana Ruiz", "List.md": "| Service | Owner |\n|-|-|\n| Atlas | Raj Patel |"})
    answers(llm, "Ana Ruiz [1].")
    made = notes.synthesize("Ana")
    (dispute,) = made.disputes
    assert all(part in dispute for part in ("Ana Ruiz", "Raj Patel", "[1]", "[2]"))
    assert made.sources == ["Atlas", "List"]


def test_private_and_excluded_notes_are_never_sent(notes, llm):
    notes.put({"erstwhile.toml": '[llm]\nexclude = ["hr/"]'})
    notes.write(
        {
            "2025-01-06.md": "Atlas is owned by Ana Ruiz. <private>Atlas is quokka.</private>",
            "hr/2025-02-06.md": "Atlas is owned by Walrus Jones.",
            "2025-03-06.md": "---\nvisibility: private\n---\nAtlas is owned by Heron Smith.",
            "Late.md": "Atlas has a lynx.",
        }
    )
    notes.put({"Late.md": "---\nvisibility: private\n---\nAtlas has a lynx."})
    answers(llm, "Ana [1].")
    made = notes.synthesize("Who owns Atlas?")
    assert "Ana Ruiz" in llm.sent
    assert [word for word in ("quokka", "Walrus", "Heron", "lynx", "hr/") if word in llm.sent] == []
    assert "left out" in made.warnings[0]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda call: call.respond(503), "busy"),
        (lambda call: call.complete("Ana, I think."), "not JSON"),
        (lambda call: call.complete("{", ending="cut off"), "cut off"),
        (lambda call: call.complete('{"answer": "Zed did.", "cited": [7]}'), "cited no note"),
    ],
)
def test_when_the_model_fails_the_hits_are_quoted(notes, llm, fault, cause):
    notes.write({"Shed.md": "The ladder is in the shed."})
    llm.script.append(fault)
    made = notes.synthesize("Where is the ladder?")
    assert (made.answer, made.sources) == ("“The ladder is in the shed.” [1]", ["Shed"])
    assert (made.synthesis_status, cause in made.warnings[0]) == ("extractive_fallback", True)


def test_no_call_passes_the_cap(notes, llm, monkeypatch):
    configure(monkeypatch, input_price=1, output_price=1, cap=0.001)
    notes.write({"Shed.md": "The ladder is in the shed."})
    made = notes.synthesize("ladder")
    assert (llm.requests, made.cost.usd_estimate, "cap" in made.warnings[0]) == ([], 0, True)


def test_with_no_hits_nothing_is_made_up(notes, llm):
    notes.write({"2025-01-06.md": "The ladder is in the shed."})
    answers(llm, "In the attic [1].", gaps=["Where it is."])
    made = notes.synthesize("ladder", since="2025-02")
    assert (made.sources, made.gaps, "attic" in made.answer) == ([], ["Where it is."], False)
    llm.script.append(lambda call: call.respond(503))
    with pytest.raises(ErstwhileError, match="busy") as raised:
        notes.synthesize("ladder", until="2024")
    assert envelope_of(raised.value)["error"] == "unavailable"


def test_with_no_llm_it_is_unavailable(notes, config_file, cli):
    notes.write({"Shed.md": "The ladder is in the shed."})
    reply = cli("synthesize", "ladder", "--json", code=2)
    assert (reply["error"], "ERSTWHILE_LLM_URL" in reply["suggestion"]) == ("unavailable", True)
    with pytest.raises(InvalidArgumentError, match="question"):
        notes.synthesize(" ")


def test_the_command_shows_the_answer_and_its_lines(notes, llm, cli):
    notes.write({"Shed.md": "The ladder is in the shed."})
    answers(llm, "In the shed [1].\x1b[2J", gaps=["Which shed."])
    printed = cli("synthesize", "Where is the ladder?")
    assert all(part in printed for part in ("In the shed [1].", "Gap: Which shed.", "[1] Shed.md:1", "1,000 tokens"))
    assert "\x1b" not in printed
