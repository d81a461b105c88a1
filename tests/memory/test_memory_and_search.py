"""What becomes of a remembered fact must show alike in `recall`, `search` and `synthesize`."""

import pytest

from erstwhile import InvalidArgumentError, NotFoundError
from test_synthesize import answers, shown


def recalled(notes, entity, **more):
    return {fact.fact: fact.state for fact in notes.recall(entity, **more).facts}


def hand_over(notes):
    notes.write({"Atlas.md": "owner:: Ana Ruiz"})
    return notes.remember("Raj has it now.", "chat", entity="Atlas", predicate="owner", object="Raj Patel")


@pytest.mark.parametrize("old_is_remembered", [True, False])
def test_what_a_memory_supersedes_by_id_ranks_below_it_and_names_it(notes, llm, cli, old_is_remembered):
    notes.write({"2025-01-06.md": "Nothing." if old_is_remembered else "Boreas uses Kafka."})
    old = notes.remember("Boreas is on Kafka, sadly.", "chat") if old_is_remembered else notes.facts("Boreas")[0]
    between = notes.remember("It went by pigeon.", "chat", supersedes=old.id)
    new = notes.remember("For Boreas it all goes by post.", "chat", supersedes=between.id)
    first, second = notes.search("Boreas Kafka")
    assert (first.text, second.outdated, second.replaced_by_memory.fact_id) == (new_text(notes, new), True, new.id)
    assert "replaced by: For Boreas it all goes by post." in cli("search", "Kafka")
    found = notes.recall(query="Kafka")
    told = [fact.fact for fact in found.facts] + [text for passage in found.results for text in passage.replaced_by]
    assert told == [first.text]
    assert [fact.fact_id for fact in notes.recall(task="Kafka").facts] == [new.id]
    (ended,) = (fact for fact in notes.recall(include_expired=True).facts if fact.fact_id == old.id)
    assert (ended.state, ended.superseded_by) == ("superseded", (between.id,))
    answers(llm, "By post [1].")
    assert notes.synthesize("Kafka").citations[0].quote == first.text
    notes.forget(new.id)
    assert notes.search("Kafka")[0].replaced_by_memory is None


def new_text(notes, remembered):
    return next(fact.fact for fact in notes.recall().facts if fact.fact_id == remembered.id)


def test_a_private_successor_is_not_named(notes):
    notes.write({})
    old = notes.remember("Takes tea black.", "chat")
    notes.remember("Takes no tea.", "chat", supersedes=old.id, visibility="private")
    with notes.outsider() as agent:
        assert [(hit.outdated, hit.replaced_by_memory) for hit in agent.search("tea")] == [(False, None)]


@pytest.mark.parametrize("by_its_fact", [False, True])
def test_a_forgotten_fact_does_not_come_back_as_a_successor(notes, llm, by_its_fact):
    raj = hand_over(notes)
    assert notes.recall(query="Ana").results[0].replaced_by == ("Atlas: owned by Raj Patel",)
    assert ("`reject`" in notes.forget(raj.facts[0].id if by_its_fact else raj.id).status_text) != by_its_fact
    answers(llm, "Nobody [1].")
    notes.synthesize("Ana")
    assert "Raj" not in str([notes.search("Ana")[0].replaced_by, notes.recall(query="Ana"), shown(llm)])


def test_a_successor_that_is_over_is_not_given_as_true(notes, llm):
    notes.write({"2025-01-06.md": "Ana Ruiz owns Atlas.", "2025-02-06.md": "Raj Patel took over Atlas."})
    notes.write({"2025-03-06.md": "Raj Patel no longer owns Atlas."})
    assert notes.recall(query="Ana").results[0].replaced_by == ()
    answers(llm, "Nobody [1].")
    notes.synthesize("Ana")
    assert "which ended too" in str(shown(llm))


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_memory_is_rejected_by_its_own_id_and_what_it_replaced_holds_again(notes, forgotten):
    raj = hand_over(notes)
    if forgotten:
        notes.forget(raj.id)
    notes.resolve("reject", raj.id)
    assert recalled(notes, "Atlas") == {"Atlas: owned by Ana Ruiz": "current"}
    assert recalled(notes, "Atlas", include_expired=True)["Raj has it now."] == ("rejected", "forgotten")[forgotten]
    assert "Raj" not in str([notes.context_pack("Atlas"), notes.delta("2020"), notes.recall(task="Atlas owner")])
    assert [hit.outdated for hit in notes.search("Raj")] == [True] * (not forgotten)
    assert "decisions.md" in blamed(notes, raj.id)


def blamed(notes, fact_id):
    try:
        return str(notes.blame(fact_id))
    except NotFoundError as error:
        return error.message


def test_the_side_that_a_decision_goes_against_leaves_recall(notes):
    hand_over(notes)
    notes.resolve("keep", notes.contradictions()[0].id, "Ana Ruiz")
    assert recalled(notes, "Atlas") == {"Atlas: owned by Ana Ruiz": "current"}


STANDUP = "Standup uses Zoom."


def standing(notes):
    return {fact.fact: (fact.state, fact.outdated) for fact in notes.recall(include_expired=True).facts}


def test_rejecting_a_misread_fact_keeps_the_memory(notes):
    told = notes.remember(STANDUP, "chat")
    assert notes.resolve("reject", told.facts[0].id).text.endswith(", keeping the memory")
    notes.delete_store()
    notes.index()
    assert (standing(notes), notes.triples(history=True)) == ({STANDUP: ("current", False)}, [])
    assert [(hit.text, hit.outdated) for hit in notes.search("standup")] == [(STANDUP, False)]
    assert STANDUP in str(notes.recall(task="Prepare the standup"))
    assert notes.remember(STANDUP, "chat").status == "duplicate"
    assert notes.forget(told.id).expired
    assert notes.recall().facts == []


def test_forgetting_a_fact_keeps_the_text_that_it_was_read_from(notes):
    fact = notes.remember(STANDUP, "chat").facts[0]
    assert "remembered text stays" in notes.forget(fact.id).status_text
    assert (standing(notes), notes.triples()) == ({STANDUP: ("current", True)}, [])
    assert notes.forget(fact.id, undo=True).restored
    assert standing(notes) == {STANDUP: ("current", False)}


@pytest.mark.parametrize(("action", "side", "outdated"), [("reject", "Raj Patel", False), ("keep", "Ana Ruiz", True)])
def test_settling_a_contradiction_against_remembered_text_keeps_the_text(notes, action, side, outdated):
    notes.write({"Atlas.md": "owner:: Ana Ruiz"})
    told = notes.remember("Raj Patel owns Atlas.", "chat")
    notes.resolve(action, told.contradictions[0].id, side)
    assert (standing(notes)["Raj Patel owns Atlas."], notes.values("Atlas")) == (("current", outdated), ["Ana Ruiz"])


def test_rejecting_a_memory_by_its_own_id_leaves_a_note_that_says_the_same(notes):
    notes.write({"2025-01-06.md": "Boreas uses Kafka."})
    notes.resolve("reject", notes.remember("Boreas uses Kafka.", "chat").id)
    assert recalled(notes, "Boreas") == {"Boreas: uses Kafka": "current"}


@pytest.mark.parametrize(("action", "state"), [("reject", "rejected"), ("forget", "forgotten")])
def test_a_decision_that_does_not_say_to_keep_the_memory_takes_it_along(notes, action, state):
    fact = notes.remember(STANDUP, "chat").facts[0]
    line = f'- 2025-06-10T10:00:00Z "Standup" uses: {action} "Zoom" ({fact.id})'
    notes.write({"Erstwhile decisions.md": line}, hours=2)
    assert standing(notes) == {STANDUP: (state, True)}


def test_text_that_says_more_than_the_rejected_fact_stays_and_is_marked(notes):
    notes.write({})
    told = notes.remember("Boreas uses Kafka. The pager is loud.", "chat")
    notes.resolve("reject", told.id)
    assert [(fact.state, fact.outdated) for fact in notes.recall().facts] == [("current", True)]
    with pytest.raises(InvalidArgumentError, match="forget"):
        notes.resolve("reject", notes.remember("Hm.", "chat").id)


@pytest.mark.parametrize("ending", [{"ttl": "2020-01-01"}, {"valid_to": "15 January"}])
def test_remember_says_when_a_fact_is_over_already(notes, ending):
    notes.write({})
    assert "ended already" in notes.remember("The door code is on the fridge.", "chat", **ending).status_text
    assert "ended already" not in notes.remember("The key is under the mat.", "chat", ttl="1h").status_text


def test_recall_says_when_a_name_or_a_scope_is_unknown(notes, cli):
    hand_over(notes)
    notes.forget(notes.remember("Is loud.", "chat", entity="Pager").id)
    assert "Did you mean “Atlas”?" in cli("recall", "Atlass")
    assert "scope “wrok”" in cli("recall", "--scope", "wrok", "--json")["notices"][0]
    assert cli("recall", "Atlas", "--budget-tokens", 1, "--json")["notices"] == ["Cut to fit. Raise `budget_tokens`."]


@pytest.mark.parametrize(
    ("ask", "advice"),
    [
        (lambda notes: notes.entity(" "), "required"),
        (lambda notes: notes.forget(""), "required"),
        (lambda notes: notes.entity("x" * 1001), "Shorten"),
        (lambda notes: notes.entity(7), "as text"),
        (lambda notes: notes.search("x", tag=" "), "leave it out"),
        (lambda notes: notes.recall(offset=2**40), "smaller"),
        (lambda notes: notes.digest("2999"), "has passed"),
    ],
)
def test_the_advice_of_an_error_fits_its_cause(notes, ask, advice):
    notes.write({})
    with pytest.raises(InvalidArgumentError) as raised:
        ask(notes)
    assert advice in raised.value.remedy


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_forgotten_by_one_of_its_ids_is_restored_by_the_other(notes, order):
    raj = hand_over(notes)
    one, other = (raj.id, raj.facts[0].id)[::order]
    notes.forget(one)
    assert recalled(notes, "Atlas", include_expired=True)["Raj has it now."] == "forgotten"
    assert notes.forget(other, undo=True).restored
    assert (recalled(notes, "Atlas"), notes.values("Atlas")) == ({"Raj has it now.": "current"}, ["Raj Patel"])
    assert not notes.forget(other, undo=True).restored


def test_a_plan_that_is_forgotten_by_its_facts_id_leaves_recall_and_search(notes):
    notes.write({})
    plan = notes.remember("Raj gets it.", "chat", entity="Atlas", predicate="owner", object="Raj", valid_from="2025-09")
    notes.forget(plan.facts[0].id)
    assert (recalled(notes, "Atlas"), notes.search("Raj")) == ({}, [])
    assert notes.forget(plan.id, undo=True).restored
    assert recalled(notes, "Atlas") == {"Raj gets it.": "current"}


def test_a_pack_says_that_a_fact_is_still_to_come(notes):
    notes.write({})
    notes.remember("Raj owns it.", "chat", entity="Atlas", predicate="owner", object="Raj", valid_from="2025-09")
    notes.remember("It is loud.", "chat", entity="Atlas")
    assert notes.context_pack("Atlas").text.splitlines()[-2:] == ["- It is loud.", "- Raj owns it. (from 2025-09)"]


def test_the_verbs_work_without_the_language_model(notes, no_model):
    notes.write({"2025-01-06.md": "Ana Ruiz moved to Quito after all."})
    told = notes.remember("Ben Ito moved to Accra after all.", "chat")
    found = notes.delta("2020")
    assert ([page.slug for page in found.pages], [fact.fact_id for fact in found.facts]) == (["2025-01-06"], [told.id])
    assert len(notes.search("moved")) == 2
