"""A call that fails loses nothing, and none is made beyond the cap."""

import json
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import mock_llm
from erstwhile import StoreBusyError
from mock_llm import MINDS, NESTS, configure, inferred

OWNED = "Atlas | owned_by | Ana Ruiz"
NOTE = {"Atlas.md": f"status:: live\n\n{MINDS}"}
FIVE = {f"{name}.md": f"Some words on {name}." for name in "abcde"}
WHOLE = json.dumps({"facts": []})


@pytest.fixture
def priced(llm, monkeypatch):
    """Each of the mock's replies then costs 1, and a call at most about 5."""
    configure(monkeypatch, input_price=100, output_price=9000, max_output_tokens=500)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("erstwhile.operations.llm.run._FIRST_PAUSE", 0.001)


def hang(call):
    call.server.closing.wait()


def drip(call):
    call.respond(200, b"", {"content-length": 1_000_000})
    while not call.server.closing.wait(0.05):
        call.wfile.write(b" ")


FAULTS = {
    "silence": (hang, "in time"),
    "drip": (drip, "in time"),
    "hang-up": (lambda call: None, "broke"),
    "half a body": (lambda call: call.respond(200, b"{", {"content-length": 99}), "broke"),
    "refusal": (lambda call: call.complete("I cannot.", "refused"), "refused"),
    "cut off": (lambda call: call.complete(WHOLE[:-2], "cut off"), "cut off"),
    "cut off, but JSON": (lambda call: call.complete(WHOLE, "cut off"), "cut off"),
    "prose": (lambda call: call.complete("Here are the facts."), "not JSON"),
    "empty": (lambda call: call.complete(""), "not JSON"),
    "other JSON": (lambda call: call.complete('{"facts": [{"quote": 7}]}'), "not JSON"),
    "deep JSON": (lambda call: call.complete('{"facts": [{"quote": ' + "[" * 100_000), "not JSON"),
    "a web page": (lambda call: call.respond(200, b"<html>\xff"), "not JSON"),
    "a flood": (lambda call: call.respond(200, b" " * 5_000_000), "not JSON"),
    "too long": (lambda call: call.respond(400, {"error": {"message": "Context exceeded"}}), "rejected"),
    "wrong key": (lambda call: call.respond(401), "key"),
    "wrong model": (lambda call: call.respond(404), "the model"),
}


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_leaves_the_rule_facts_standing_and_the_chunk_queued(notes, llm, monkeypatch, provider, name):
    script, words = FAULTS[name]
    configure(monkeypatch, provider=provider, timeout=0.3 if words == "in time" else 60)
    notes.write(NOTE)
    llm.script.append(script)
    report, health = notes.infer(), notes.health()
    assert (len(llm.requests), report.answered, report.queued) == (1, 0, 1)
    assert [(problem.path, problem.line, words in problem.message) for problem in report.problems] == [
        ("Atlas.md", 3, True)
    ]
    assert (notes.triples(), health.complete, health.llm.queued) == (["Atlas | status | live"], True, 1)
    assert words in health.llm.last_error
    configure(monkeypatch, timeout=60)
    assert notes.infer().answered == 1
    health = notes.health().llm
    assert (inferred(notes), health.queued, health.last_error, health.ledger[0].failed) == ([OWNED], 0, None, 1)


@pytest.mark.parametrize(
    ("provider", "reason", "words"),
    [
        ("anthropic", "schema_enforcement_failed", "not JSON"),
        ("anthropic", "a_reason_of_next_year", "not JSON"),
        ("anthropic", "model_context_window_exceeded", "context"),
        ("openai", "content_filter", "refused"),
        ("openai", "model_length", "context"),
        ("openai", "error", "not JSON"),
    ],
)
def test_a_reply_that_ended_badly_is_paid_for_but_not_kept(notes, llm, priced, provider, reason, words):
    notes.write(NOTE)
    llm.script.append(lambda call: call.answer(ending=reason))
    report = notes.infer(provider=provider)
    assert (inferred(notes), report.queued, report.cost, words in report.problems[0].message) == ([], 1, 1, True)


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (402, "Pay up"),
        (429, {"type": "insufficient_quota", "code": None}),
        (429, {"type": "requests", "code": "project_spend_limit_exceeded"}),
        (429, {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
        (400, {"type": "invalid_request_error", "message": "Your credit balance is too low to access the API."}),
        (403, {"type": "billing_error"}),
    ],
)
def test_an_account_without_credit_ends_the_run_at_once_and_no_text_is_blamed(notes, llm, priced, status, error):
    notes.write(FIVE)
    llm.script.append(lambda call: call.respond(status, {"error": error}))
    report = notes.infer()
    assert ("out of credit" in report.stopped, len(llm.requests), report.cost) == (True, 1, 0)
    assert notes.infer(limit=1).paths == ["a.md"]


def test_a_complaint_that_repeats_a_note_about_credit_ends_no_run(notes, llm):
    notes.write(FIVE)
    llm.script.append(lambda call: call.respond(400, {"error": {"message": "Bad input: insufficient_quota"}}))
    assert notes.infer().answered == 4


@pytest.mark.parametrize(
    ("context", "tokens", "is_kept"),
    [
        (4096, (1500, 2000), True),
        (4096, (1500, 2700), False),
        (4096, (4096, 50), False),
        (4096, (2050, 50), False),
        (8192, (2050, 2700), True),
        (None, (1500, 2700), True),
    ],
)
def test_a_reply_is_not_kept_if_ollama_cut_its_prompt(notes, llm, context, tokens, is_kept):
    notes.write(NOTE)
    llm.running = {
        "models": [{"name": "other", "context_length": 9}, {"name": "mock-1:latest", "context_length": context}]
    }
    llm.script.append(lambda call: call.answer(tokens=tokens))
    remedies = [problem.remedy for problem in notes.infer().problems]
    assert (inferred(notes) == [OWNED], "OLLAMA_CONTEXT_LENGTH" not in str(remedies)) == (is_kept, is_kept)


def test_a_server_that_is_down_ends_the_run_at_once(notes, config_file):
    notes.write(FIVE)
    with mock_llm.running() as server:
        url = server.url
    report = notes.infer(url=url, model="mock-1")
    assert ("cannot be reached" in report.stopped, report.chunks, report.queued) == (True, 1, 5)


def test_each_api_is_asked_for_the_schema_in_its_own_way(notes, llm):
    for provider, name in (("openai", "a"), ("anthropic", "b")):
        notes.write({f"{name}.md": f"Words on {name}."})
        notes.infer(provider=provider)
    chat, messages = llm.requests
    assert (chat.path, messages.path) == ("/v1/chat/completions", "/v1/messages")
    form = chat.body["response_format"]
    schema = form["json_schema"]["schema"]
    assert (form["type"], form["json_schema"]["strict"], chat.body["max_tokens"]) == ("json_schema", True, 4096)
    assert messages.body["output_config"] == {"format": {"type": "json_schema", "schema": schema}}
    assert (messages.body["system"], "anthropic-version" in messages.headers) == (
        chat.body["messages"][0]["content"],
        True,
    )
    for record in (schema, schema["properties"]["facts"]["items"]):
        assert (record["required"], record["additionalProperties"]) == (list(record["properties"]), False)


def test_a_model_that_wants_the_newer_parameter_gets_it(notes, llm):
    notes.write({"a.md": MINDS, "b.md": NESTS})
    llm.script.append(lambda call: call.respond(400, {"error": {"message": "Use 'max_completion_tokens' instead."}}))
    assert notes.infer().answered == 2
    assert [{"max_tokens", "temperature"} & request.body.keys() for request in llm.requests[1:]] == [set(), set()]


def test_a_server_that_ignores_the_schema_is_understood(notes, llm):
    notes.write(NOTE)
    reply = json.dumps({"facts": [llm.known[0] | {"since": None, "remark": "sure"}]})
    llm.script.append(lambda call: call.complete(f"<think>Hm.</think>\n```json\n{reply}\n```\n"))
    notes.infer()
    assert inferred(notes) == [OWNED]


@pytest.mark.parametrize(("status", "header"), [(429, "0.2"), (429, "soon"), (503, None), (529, None)])
def test_a_busy_server_is_asked_again(notes, llm, priced, status, header):
    notes.write(NOTE)
    llm.script += [lambda call: call.respond(status, headers=header and {"retry-after": header})] * 2
    report = notes.infer()
    assert (report.answered, report.problems, report.cost, len(llm.requests)) == (1, [], 1, 3)
    assert (notes.health().llm.last_error, notes.health().llm.retry_at) == (None, None)


def test_a_server_that_stays_busy_ends_the_run(notes, llm):
    notes.write(FIVE)
    llm.script += [lambda call: call.respond(429)] * 9
    assert ("rate limit" in notes.infer().stopped, len(llm.requests), notes.health().llm.queued) == (True, 3, 5)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_kept_by_later_runs(notes, llm, as_date):
    notes.write(NOTE)
    header = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True) if as_date else "7200"
    llm.script.append(lambda call: call.respond(429, headers={"retry-after": header}))
    for hours in (0, 1):
        notes.write({}, hours=hours)
        assert ("asked for a pause" in notes.infer().stopped, len(llm.requests)) == (True, 1)
    assert notes.now < notes.health().llm.retry_at <= notes.now + timedelta(hours=1)
    notes.write({}, hours=1)
    assert notes.infer().answered == 1


def test_chunks_that_keep_failing_end_a_run_but_hold_up_no_other(notes, llm):
    notes.write(FIVE)
    llm.script += [FAULTS["refusal"][0]] * 3
    assert "3 calls in a row" in notes.infer().stopped
    assert notes.infer(limit=2).paths == ["d.md", "e.md"]
    assert notes.infer().paths == ["a.md", "b.md", "c.md"]


def test_a_chunk_that_was_cut_off_is_sent_in_halves(notes, llm):
    notes.write(
        {"Log.md": "\n".join(f"- Entry {number:02} tells of the weather, and of lunch." for number in range(40))}
    )
    llm.script.append(FAULTS["cut off"][0])
    assert (notes.infer().queued, notes.infer().queued) == (2, 0)
    assert [len(request.asked) for request in llm.requests] == [40, 22, 18]


def test_unattended_it_leaves_a_note_that_is_being_typed_and_a_chunk_that_keeps_failing(notes, llm):
    notes.write(NOTE)
    assert notes.infer(unattended=True).chunks == 0
    notes.write({}, minutes=1)
    llm.script += [FAULTS["refusal"][0]] * 3
    assert [notes.infer(unattended=True).chunks for _ in range(4)] == [1, 1, 1, 0]
    assert (notes.health().llm.queued, notes.infer().answered) == (1, 1)


def test_the_cap_holds_across_runs(notes, llm, priced):
    notes.write(FIVE)
    for answered in (2, 0):
        report = notes.infer(cap=6.5)
        assert (report.answered, report.queued, "cap is reached" in report.stopped) == (answered, 3, True)
    health = notes.health().llm
    assert (health.spent, health.cap, health.last_error) == (2, 6.5, report.stopped)
    assert (notes.infer(cap=20).cost, len(llm.requests)) == (3, 5)
    (row,) = notes.health().llm.ledger
    assert (row.month, row.model, row.calls, row.input_tokens, row.output_tokens) == ("2025-06", "mock-1", 5, 5000, 500)


def test_a_cap_of_nothing_allows_only_what_is_free(notes, llm, priced, monkeypatch):
    notes.write(NOTE)
    assert (notes.infer(cap=0).chunks, llm.requests) == (0, [])
    configure(monkeypatch, input_price=0, output_price=0)
    assert notes.infer(cap=0).answered == 1


@pytest.mark.parametrize("tokens", [None, (0, 0), (-5, 10), ("many", None)])
def test_a_reply_without_figures_is_estimated(notes, llm, priced, tokens):
    notes.write(NOTE)
    llm.script.append(lambda call: call.answer(tokens=tokens))
    notes.infer()
    (row,) = notes.health().llm.ledger
    assert (inferred(notes), row.estimated, 0.3 < row.cost < 2) == ([OWNED], 1, True)


def test_a_reply_that_is_of_no_use_is_paid_for_and_a_time_out_at_its_worst(notes, llm, priced, monkeypatch):
    notes.write(NOTE)
    llm.script += [FAULTS["prose"][0], hang]
    assert notes.infer().cost == 1
    configure(monkeypatch, timeout=0.2)
    assert notes.infer().cost > 4.5


def test_a_dry_run_estimates_and_sends_nothing(notes, llm, priced):
    notes.put(FIVE)
    report = notes.infer(dry_run=True, cap=1)
    assert (llm.requests, notes.health().llm) == ([], None)
    assert (report.dry_run, report.paths, report.chunks) == (True, sorted(FIVE), 5)
    assert report.cost == pytest.approx((report.input_tokens * 100 + report.output_tokens * 9000) / 1e6)
    assert "would stop it early" in report.warnings[0]
    assert notes.infer(limit=2).paths == ["a.md", "b.md"]
    assert notes.infer(dry_run=True).chunks == notes.health().llm.queued == 3


def start_inferring(notes):
    return subprocess.Popen([sys.executable, "-m", "erstwhile", "infer", "--vault", notes.path])


def test_during_a_call_nothing_waits_and_a_killed_process_loses_only_that_call(notes, llm, priced):
    notes.write({"a.md": MINDS, "b.md": NESTS})
    under_way = threading.Event()
    llm.script += [lambda call: call.answer(), lambda call: (under_way.set(), hang(call))]
    with start_inferring(notes) as process:
        try:
            assert under_way.wait(120)
            notes.put({"Billing.md": "status:: live"})
            notes.index(wait=0)
            assert (notes.values("Billing"), inferred(notes)) == (["live"], [OWNED])
            with pytest.raises(StoreBusyError, match="asking the LLM"):
                notes.infer(wait=0)
        finally:
            process.kill()
    assert notes.health().llm.spent > 5.5
    assert notes.infer().paths == ["b.md"]


def test_processes_that_start_together_pay_once_and_keep_one_cap(notes, llm, priced, monkeypatch):
    configure(monkeypatch, cap=8.5)
    notes.write(FIVE)
    assert [process.wait() for process in [start_inferring(notes) for _ in range(3)]] == [1, 1, 1]
    assert [request.asked for request in llm.requests] == [[text] for text in FIVE.values()][:4]
    assert notes.health().llm.spent == 4
