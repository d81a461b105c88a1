"""What `recall`, `context_pack` and `delta` give, and in what order."""

import json
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from erstwhile import InvalidArgumentError
from notebook import billing_story


def texts(found):
    return [fact.fact for fact in found.facts]


def test_since_limit_and_offset(notes):
    notes.write({"Atlas.md": "status:: paused"}, at="2025-06-01")
    for day in (2, 3, 4):
        notes.now += timedelta(days=1)
        notes.remember(f"Day {day}.", "chat", entity="Atlas")
    assert (
        texts(notes.recall("Atlas")) == texts(notes.recall()) == ["Day 4.", "Day 3.", "Day 2.", "Atlas: status paused"]
    )
    assert (
        texts(notes.recall("Atlas", since="2025-06-03"))
        == texts(notes.recall(since="2025-06-03"))
        == ["Day 4.", "Day 3."]
    )
    page = notes.recall("Atlas", limit=2, offset=1)
    assert (texts(page), page.total, page.next_offset) == (["Day 3.", "Day 2."], 2, 3)
    assert notes.recall(budget_tokens=0).budget_tokens is None


def test_a_list_stops_at_the_first_that_does_not_fit_and_facts_go_before_results(notes):
    for text in ("Tea.", "Tea, " + "and more " * 100, "Tea too."):
        notes.remember(text, "chat", entity="Ana")
    notes.write({"Shop.md": "Coffee."})
    found = notes.recall("Ana", query="coffee", budget_tokens=165)
    assert (texts(found), [passage.chunk for passage in found.results]) == (["Tea too."], ["Coffee."])
    assert found.dropped_count == 2


@pytest.mark.parametrize(
    "call", [["recall"], ["recall", "--task", "Atlas"], ["context_pack", "Atlas"], ["delta", "2025"]]
)
def test_a_budget_counts_all_that_is_sent(notes, cli, call):
    for number in range(12):
        notes.remember(f"Note {number}.", "chat", entity="Atlas")
    reply = cli(*call, "--budget-tokens", 250, "--json")
    assert reply["facts"]
    assert len(json.dumps(reply, separators=(",", ":"))) <= 4 * 250


def test_a_query_gives_only_what_bears_on_it_and_each_thing_once(notes):
    notes.write({"Garden.md": "The bees swarmed in May."})
    for text in ("Keeps bees.", "Drinks tea.", "Rides a bike."):
        notes.remember(text, "chat", entity="Ana")
    notes.remember("Is afraid of bees.", "chat", entity="Raj")
    found = notes.recall(query="Who keeps bees?")
    assert (texts(found), [each.chunk for each in found.results]) == (["Keeps bees."], ["The bees swarmed in May."])
    assert texts(notes.recall(query="submarines")) == []
    about_ana = notes.recall("Ana", query="bees")
    assert texts(about_ana) == ["Keeps bees.", "Rides a bike.", "Drinks tea."]
    assert [each.chunk for each in about_ana.results if each.fact_id] == ["Is afraid of bees."]


def test_a_query_for_an_old_value_gives_the_one_that_holds(notes):
    for owner in ("Ana Ruiz", "Raj Patel", "Tom Vale"):
        notes.remember(f"{owner} has it.", "chat", entity="Atlas", predicate="owner", object=owner)
    assert texts(notes.recall(query="Ruiz")) == ["Tom Vale has it."]


def test_a_fact_carries_its_doubt(notes):
    notes.write({f"2025-01-{day:02} Sync.md": "Ana Ruiz owns Atlas." for day in (6, 13, 20)})
    assert notes.recall("Atlas").facts[0].doubt == "The notes used to repeat this, and have not since 2025-01-20."
    assert "(possibly outdated)" in notes.context_pack("Atlas").text


def test_a_pinned_memory_is_in_every_bundle_and_its_successor_too(notes):
    def pinned(vault=notes):
        bundles = vault.recall(task="Paint the shed", session_id="s"), vault.context_pack("nobody")
        assert texts(bundles[0]) == texts(bundles[1])
        return texts(bundles[0])

    rule = notes.remember("Answer in Dutch.", "chat", pin=True)
    notes.remember("Hide the gift.", "chat", pin=True, visibility="private", scope="home")
    agent = notes.outsider()
    assert pinned(agent) == pinned(agent) == ["Answer in Dutch."]
    notes.forget(notes.recall(scope="home").facts[0].fact_id)
    unpinned = notes.forget(rule.id, unpin=True)
    assert (unpinned.expired, pinned(), texts(notes.recall())) == (False, [], ["Answer in Dutch."])
    again = notes.remember("Answer in Dutch.", "chat", pin=True)
    assert (again.id, "It is pinned." in again.status_text, pinned()) == (rule.id, True, ["Answer in Dutch."])
    newer = notes.remember("Reply in Frisian.", "chat", supersedes=rule.id)
    notes.delete_store()
    notes.index(allow_empty=True)
    assert pinned() == ["Reply in Frisian."]
    notes.forget(newer.id, unpin=True)
    assert pinned() == []
    assert (notes.forget(newer.id, unpin=True, undo=True).status_text, pinned()) == ("Pinned.", ["Reply in Frisian."])


def test_a_path_names_its_page_and_a_synonym_its_predicate(notes):
    notes.write({"Folks/Ana Ruiz.md": "lives in:: Oslo"})
    notes.remember("Moved.", "chat", entity="Folks/Ana Ruiz.md", predicate="moved to", object="Porto")
    assert (notes.triples(), texts(notes.recall("Ana Ruiz"))) == (["Ana Ruiz | lives_in | Porto"], ["Moved."])


def test_a_memory_about_nothing_is_found_by_a_name_in_it(notes):
    notes.remember("Lunch with Ana Ruiz went well.", "chat")
    notes.remember("Dislikes Ana Ruiz's tests.", "chat", entity="Raj Patel")
    notes.remember("Is slow.", "chat", entity="CI/CD")
    assert texts(notes.recall("Ana Ruiz")) == ["Lunch with Ana Ruiz went well."]
    assert (texts(notes.recall("ci/cd")), texts(notes.recall("CD"))) == (["Is slow."], [])


def test_a_task_gets_current_facts_first_and_nothing_twice(notes):
    billing_story(notes)
    twice = "The billing service retries a failed invoice three times before it pages anyone."
    session = "---\ntype: session\ncreated: 2025-06-09\n---\nTidied the rota."
    notes.write({"Runbook.md": twice, "Copy.md": f"- {twice}", "sessions/2025-06-09.md": session})
    notes.write({"Advice.md": "Any change of habit takes a month of patient work."})
    notes.remember("Never deploy it on a Friday.", "chat", entity="billing")
    notes.remember("Keeps bees.", "chat", entity="Ana Ruiz")
    task = "Who should review my change to the billing service's invoice retries?"
    bundle = notes.recall(task=task, session_id="s1")
    assert sorted(texts(bundle)) == ["Billing service: owned by Payments team", "Never deploy it on a Friday."]
    chunks = [passage.chunk for passage in bundle.results]
    assert (sum(twice in chunk for chunk in chunks), sum("Tidied" in chunk for chunk in chunks)) == (1, 1)
    assert not any(word in chunk for word in ("Platform", "Friday", "habit", "aliases") for chunk in chunks)
    assert bundle.budget_used <= bundle.budget_tokens == 4000

    tight = notes.recall(task=task, budget_tokens=185)
    assert (sorted(texts(tight)), tight.results, tight.dropped_count) == (sorted(texts(bundle)), [], len(chunks))
    notes.remember("It is frozen until July.", "chat", entity="billing")
    again = notes.recall(task=task, session_id="s1")
    assert (texts(again), again.results) == (["It is frozen until July."], [])
    with pytest.raises(InvalidArgumentError):
        notes.recall(task=task, query="billing")


def test_a_pack_has_cards_before_facts(notes):
    billing_story(notes)
    notes.remember("Will send the audit\n# by Friday.", "chat", entity="billing", kind="commitment")
    pack = notes.context_pack("billing, Billing service, Payments team, nobody")
    assert [card.title for card in pack.cards] == ["Billing service", "Payments team"]
    assert (pack.open_threads[0].kind, len(pack.facts)) == ("commitment", 2)
    assert not any(line.startswith("#") for line in pack.text.splitlines())
    spent = notes.context_pack("billing", budget_tokens=10_000).budget_used
    tight = notes.context_pack("billing", budget_tokens=spent - 1)
    assert (len(tight.cards), len(tight.facts), tight.dropped_count) == (1, 1, 1)
    assert len(notes.context_pack([f"n{number}" for number in range(12)]).entities) == 8


def test_delta_gives_everything_once_however_it_is_paged(notes):
    notes.write({f"Page {number}.md": f"status:: s{number}" for number in range(7)})
    notes.remember("Will call.", "chat", kind="commitment", entity="Page 1")
    whole = notes.delta("2025-01-01")
    assert (len(whole.pages), len(whole.facts), len(whole.threads), whole.has_more) == (7, 8, 1, False)
    assert notes.delta(whole.next_cursor.since, since_slug=whole.next_cursor.slug).facts == []
    about_one = notes.delta("2025-01-01", entities="Page 1")
    assert ([page.slug for page in about_one.pages], len(about_one.facts)) == (["Page 1"], 2)

    for by_session in (False, True):
        steps = [notes.delta("2025-01-01", budget_tokens=7, session_id="s1" if by_session else None)]
        while steps[-1].has_more:
            cursor = steps[-1].next_cursor
            place = {"session_id": "s1"} if by_session else {"since": cursor.since, "since_slug": cursor.slug}
            steps.append(notes.delta(**place, budget_tokens=7))
        assert len(steps) > 5
        assert [page for step in steps for page in step.pages] == whole.pages
        assert [fact for step in steps for fact in step.facts] == whole.facts


def test_a_session_starts_empty_and_keeps_its_cursor(notes):
    notes.write({"Old.md": "Text."})
    assert notes.delta(session_id="s1").pages == []
    notes.context_pack("Old", session_id="s2")
    notes.write({"New.md": "Text."}, hours=1)
    for session in ("s1", "s2"):
        assert [[page.slug for page in notes.delta(session_id=session).pages] for _ in range(2)] == [["New"], []]
    assert len(notes.delta("0001-01-01T00:00:00+05:00").pages) == 2
    assert notes.delta("2025-01-01", scope="other").pages == []


def test_the_commands(notes, cli):
    assert "has not been indexed" in cli("remember", "In the wrong folder.", code=2)
    assert cli("forget", "nothing", "--vault", notes.path, "--json", code=2)["error"] == "not_found"
    done = cli(
        "remember", "Ana [red]has[/] it.", "--entity", "Atlas", "--predicate", "owner", "--object", "Ana", "--json"
    )
    assert "It supersedes" in cli(
        "remember", "Raj has it.", "--subject", "Atlas", "--predicate", "owner", "--object", "Raj"
    )
    assert "Ana [red]has[/] it. superseded" in cli("recall", "Atlas", "--include-expired")
    assert "Raj has it." in cli("recall", "--task", "ship Atlas")
    assert "Raj has it." in cli("context_pack", "Atlas") == cli("context-pack", "Atlas")
    assert "Raj has it." in cli("delta", "2020")
    assert cli("forget", done["id"], "--json")["expired"] is False
    assert cli("remember", "x", "--provenance", " ", "--json", code=2)["error"] == "provenance_required"
    cli("remember", "Is behind plan.", "--entity", "Atlas")
    assert "Is behind plan." in cli("entity", "Atlas")


def test_writers_beside_an_indexer_lose_nothing():
    script = Path(__file__).parents[2] / "benchmarks/remembering.py"
    run = subprocess.run([sys.executable, script, "--clients", "4", "--facts", "15"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "60 of 60 recalled, 0 errors" in run.stdout
