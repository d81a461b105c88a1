"""A real server and a real model. They prove the plumbing, and nothing about quality."""

import pytest

from llama_server import MODEL, serving
from mock_llm import KEY, configure, inferred

# Like the prompt's example, since a model of this size can do little more than follow that.
NOTE = {"meetings/2024-06-10 Sync.md": "lead:: Ana Ruiz\n\nRaj Patel drew his first Globex pay cheque."}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(KEY, tmp_path_factory.mktemp("llama") / "server.log") as address:
        yield address


@pytest.fixture(autouse=True)
def configured(url, config_file, monkeypatch):
    configure(monkeypatch, url=url, model=MODEL, api_key=KEY, input_price=1, output_price=2, cap=1, timeout=300)
    configure(monkeypatch, max_output_tokens=400)


def test_a_note_is_indexed_through_it_once(notes):
    notes.put(NOTE)
    estimate, report = notes.infer(dry_run=True), notes.infer()
    assert (report.answered, report.problems) == (1, [])
    assert inferred(notes) == ["Raj Patel | works_at | Globex"]
    (usage,) = notes.health().llm.ledger
    assert (usage.model, usage.calls, usage.estimated) == (MODEL, 1, 0)
    assert usage.cost == pytest.approx((usage.input_tokens + 2 * usage.output_tokens) / 1e6)
    assert estimate.input_tokens / 2 < usage.input_tokens < estimate.input_tokens * 2
    assert notes.infer().chunks == 0


@pytest.mark.parametrize(("setting", "error"), [({"max_output_tokens": 5}, "cut off"), ({"api_key": "wrong"}, "key")])
def test_its_own_faults_are_told_apart(notes, monkeypatch, setting, error):
    configure(monkeypatch, **setting)
    rule_facts = notes.write(NOTE) and notes.triples()
    assert notes.infer().queued == 1
    assert error in notes.health().llm.last_error
    assert notes.triples() == rule_facts != []


def test_it_takes_the_form_of_a_synthesis(notes):
    """So small a model may cite nothing or ramble on, and then the hits are quoted."""
    notes.write({"Shed.md": "The ladder is in the shed."})
    made = notes.synthesize("Where is the ladder?")
    (usage,) = notes.health().llm.ledger
    assert (usage.calls, usage.estimated, usage.input_tokens) == (1, 0, made.cost.input_tokens)
    assert made.cost.output_tokens > 0
    assert made.sources == ["Shed"] or made.gaps
