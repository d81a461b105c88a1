"""The 28 checks of MEMORY_VERBS v1's conformance run, in its order, against a real server over stdio."""

import asyncio
import json
import os
import sys
from datetime import UTC, datetime, timedelta

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

E = "people/conformance-k3x9"
KINDS = {"event", "preference", "commitment", "belief", "fact"}
SAFETY = {"exists", "probable", "unknown"}
MAYBE = (str, type(None))
# A key that ends in "?" may be absent. Null is allowed only where a type says so.
THREAD = {"kind": {"commitment", "recent_event"}, "text": str, "date": MAYBE}
EDGE = {"type": str, "direction": {"out", "in"}, "slug": str, "context?": MAYBE}
SHORT_FACT = {"fact": str, "kind": str, "entity_slug?": MAYBE, "valid_from?": str, "confidence?": (int, float)}
BUDGET = {"budget_tokens?": int, "budget_used?": int, "dropped_count?": int}
FACT = {"id": int, "fact_id": str, "fact": str, "kind": KINDS, "provenance": str}
FACT |= {"entity_slug?": MAYBE, "valid_until?": MAYBE, "visibility?": {"world"}}
EVIDENCE = {"alias_hit", "exact_title_match", "high_vector_match", "keyword_exact", "weak_semantic"}
RESULT = {
    "slug": str,
    "title": MAYBE,
    "chunk?": MAYBE,
    "evidence": EVIDENCE,
    "create_safety": SAFETY,
    "provenance": str,
}
CARD = {
    "entity": {"slug": str, "title": str, "type": MAYBE},
    "aka": [str],
    "summary": str,
    "last_touched": {"updated_at": MAYBE, "last_retrieved_at": MAYBE, "last_timeline_date": MAYBE},
    "open_threads": [THREAD],
    "edges": [EDGE],
    "backlink_count": int,
    "active_fact_count": int,
}
SHAPES = {
    "remember": {"id": str, "status": {"inserted", "duplicate", "superseded"}, "status_text": str}
    | {"entity_slug": MAYBE, "valid_until": MAYBE, "degraded_dedup?": bool},
    "recall": {"facts": [FACT], "total": int, "results?": [RESULT], "search_degraded?": str} | BUDGET,
    "entity": {"found": bool, "latency_ms": int, "card?": CARD}
    | {"suggestions?": [{"slug": str, "title": str, "create_safety": SAFETY}]},
    "forget": {"id": str, "expired": bool, "reason": MAYBE},
    "context_pack": {"entities": [str], "open_threads": [THREAD], "facts": [SHORT_FACT], "text?": str}
    | {"cards": [{"slug": str, "title": str, "summary": str, "open_threads": [THREAD], "type?": MAYBE}]}
    | {"degraded_reason?": str}
    | BUDGET,
    "delta": {"since": str, "pages": [{"slug": str, "title": str, "updated_at": str}], "facts": [SHORT_FACT]}
    | {"threads": [THREAD], "has_more?": bool, "next_cursor?": {"since": str, "slug": str}}
    | BUDGET,
}


def check_shape(value, shape, where):
    if isinstance(shape, dict):
        for key, part in shape.items():
            if key.rstrip("?") in value or not key.endswith("?"):
                check_shape(value[key.rstrip("?")], part, f"{where}.{key}")
    elif isinstance(shape, list):
        assert isinstance(value, list), where
        for item in value:
            check_shape(item, shape[0], where)
    else:
        assert value in shape if isinstance(shape, set) else isinstance(value, shape), (where, value)


async def converse(session, got):
    async def call(label, tool, **arguments):
        result = await session.call_tool(tool, arguments)
        (block,) = result.content
        got[label] = reply = json.loads(block.text)
        assert (reply["protocol_version"], bool(result.is_error)) == (1, "error" in reply)
        if result.is_error:
            assert reply["message"].strip()
            assert reply["suggestion"].strip()
        else:
            check_shape(reply, SHAPES.get(tool, {}), tool)
        return reply

    got["tools"] = {tool.name: tool for tool in (await session.list_tools()).tools}
    source = {"provenance": "conformance run"}
    await call("empty", "recall")
    await call(9, "remember", fact="No source.")
    await call(10, "remember", fact="Blank source.", provenance="   ")
    await call(11, "remember", fact="Bad ttl.", ttl="P30D", **source)
    await call(12, "remember", fact="Keeps bees.", entity=E, kind="fact", **source)
    brief = await call(13, "remember", fact="Is away this month.", entity=E, ttl="30d", **source)
    secret = {"fact": "PRIVATE-SENTINEL will call back.", "kind": "commitment", "visibility": "private"}
    hidden = await call(14, "remember", **secret, entity=E, **source)
    await call(15, "recall", entity=E)
    await call(16, "recall", entity=E, budget_tokens=10000)
    await call(17, "recall", entity=E, budget_tokens=1)
    await call(18, "recall", query="bees", budget_tokens=8000)
    await call(19, "entity", name=E)
    await call(20, "entity", name="zzz-no-such-entity-k3x9")
    await call(22, "forget", id=brief["id"], reason="Back early.")
    await call(23, "forget", id=brief["id"])
    await call(24, "forget", id="999999999")
    await call(25, "synthesize", question="Who keeps bees?")
    await call(26, "context_pack", entities="zzz-no-such-entity-k3x9", budget_tokens=500)
    await call(27, "delta", since="1970-01-01T00:00:00Z", budget_tokens=500)
    await call(28, "delta")

    await call("forgotten", "recall", entity=E, query="away this month")
    await call("forget private", "forget", id=hidden["id"])
    await call("pack", "context_pack", entities=f"{E}, nobody", include_private=True)
    await call("delta", "delta", since="1970-01-01", include_private=True)
    await call("everything", "recall", query="PRIVATE-SENTINEL call back", include_expired=True)
    await call("task", "recall", task="call back about the bees")
    await call("empty provenance", "remember", fact="x", provenance="")
    await call("mistyped", "remember", fact=5, **source)
    ended = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
    await call("ended", "remember", fact="Was at the door.", entity="Courier", ttl=ended, **source)
    await call("expired", "recall", entity="Courier")
    await call("undone", "forget", id=brief["id"], undo=True)
    await call("restored", "recall", entity=E, limit=1.0)
    for number in range(4):
        await call("long", "remember", fact=f"{number} {'word ' * 1900}", entity="Wordy", kind="belief", **source)
    await call("bounded", "recall", entity="Wordy", budget_tokens=100_000)


@pytest.fixture(scope="module")
def got(tmp_path_factory):
    vault = tmp_path_factory.mktemp("conformance")
    (vault / "people").mkdir()
    (vault / f"{E}.md").write_text("---\ntitle: Conformance k3x9\ntype: person\n---\n")
    arguments = ["-m", "erstwhile", "serve", "--vault", str(vault), "--surface", "full"]
    server, replies = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)), {}

    async def run():
        async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            await converse(session, replies)

    asyncio.run(run())
    return replies


@pytest.mark.parametrize("verb", ["remember", "recall", "entity", "synthesize", "forget", "context_pack", "delta"])
def test_1_to_7_each_verb_is_listed(got, verb):
    assert verb in got["tools"]


def test_8_synthesize_says_that_it_is_expensive(got):
    assert got["tools"]["synthesize"].description.startswith("[EXPENSIVE")


@pytest.mark.parametrize(
    ("check", "code"),
    [
        (9, "invalid_params"),
        (10, "provenance_required"),
        (11, "invalid_params"),
        (24, "not_found"),
        (25, "unavailable"),
        (28, "invalid_params"),
        ("empty provenance", "provenance_required"),
        ("mistyped", "invalid_params"),
        ("forget private", "not_found"),
    ],
)
def test_a_failure_has_its_code(got, check, code):
    assert got[check]["error"] == code


def test_12_to_14_remember(got):
    assert [got[check]["status"] for check in (12, 13, 14)] == ["inserted"] * 3
    assert (got[12]["valid_until"], got[12]["entity_slug"]) == (None, got[19]["card"]["entity"]["slug"])
    assert (datetime.fromisoformat(got[13]["valid_until"]) - datetime.now(UTC)).days == 29


def test_15_recall_gives_the_newest_first(got):
    assert [(fact["fact_id"], fact["provenance"]) for fact in got[15]["facts"]] == [
        (got[check]["id"], "conformance run") for check in (13, 12)
    ]
    assert (got[15]["total"], {"results", "budget_tokens"} & set(got[15])) == (2, set())
    assert (got["empty"]["facts"], got["empty"]["total"]) == ([], 0)


def test_16_and_17_recall_keeps_to_its_budget(got):
    assert [got[16][key] for key in ("budget_tokens", "total", "dropped_count")] == [10000, 2, 0]
    assert 100 < got[16]["budget_used"] < 200
    assert [got[17][key] for key in ("total", "budget_used", "dropped_count")] == [0, 0, 2]


def test_18_recall_searches(got):
    assert [(fact["fact"], fact["fact_id"]) for fact in got[18]["facts"]] == [("Keeps bees.", got[12]["id"])]
    assert got[18]["results"] == []


def test_19_and_20_entity(got):
    card = got[19]["card"]
    assert (card["entity"]["type"], card["backlink_count"], card["active_fact_count"]) == ("person", 0, 2)
    assert (got[20]["found"], got[20]["suggestions"], "card" in got[20]) == (False, [], False)


def test_21_nothing_private_shows(got):
    assert got[19]["card"]["open_threads"]
    assert [label for label, reply in got.items() if "SENTINEL" in str(reply)] == []
    assert [label for label, reply in got.items() if got[14]["id"] in str(reply)] == [14, "forget private"]


def test_22_and_23_forget(got):
    assert [(got[check]["expired"], got[check]["reason"]) for check in (22, 23)] == [
        (True, "Back early."),
        (False, None),
    ]
    assert ([fact["fact"] for fact in got["forgotten"]["facts"]], got["forgotten"]["results"]) == (["Keeps bees."], [])
    assert (got["undone"]["restored"], got["restored"]["facts"][0]["fact_id"]) == (True, got[13]["id"])


def test_26_context_pack(got):
    assert (got[26]["cards"], got[26]["budget_tokens"]) == ([], 500)
    assert ([card["title"] for card in got["pack"]["cards"]], len(got["pack"]["facts"])) == (["Conformance k3x9"], 1)


def test_27_delta(got):
    assert got[27]["since"] == "1970-01-01T00:00:00.000Z"
    assert ([page["slug"] for page in got[27]["pages"]], [f["fact"] for f in got[27]["facts"]]) == (
        [E],
        ["Keeps bees."],
    )


def test_an_expired_fact_is_not_recalled(got):
    assert (got["ended"]["status"], got["expired"]["total"]) == ("inserted", 0)


def test_a_long_reply_loses_whole_facts_and_says_so(got):
    reply = got["bounded"]
    assert [reply[key] for key in ("total", "next_offset", "dropped_count")] == [2, 2, 2]
    assert any("did not fit" in notice for notice in reply["notices"])
