"""A new memory is offered those that it may replace, here by their words, and a pair is settled by one line."""

import io
from datetime import UTC, datetime, timedelta

import pytest

from erstwhile import InvalidArgumentError, NotFoundError

OLD, NEW = "The pool opens at 7 on weekdays.", "The pool opens at 8 on weekdays."


def remember(notes, *texts, **more):
    return [notes.remember(text, "chat", **more) for text in texts]


def marks(vault):
    return {fact.fact: fact.possibly_outdated_by for fact in vault.recall().facts}


def rebuilt(notes):
    notes.delete_store()
    notes.index(allow_empty=True)
    return notes


def test_an_update_is_offered_marked_and_ended_in_one_call(notes):
    _, old, again, new = remember(notes, "Bring a towel.", OLD, "On weekdays the pool opens at seven sharp.", NEW)
    assert [(each.id, each.text) for each in new.may_replace][:1] == [(old.id, OLD)]
    assert (len(new.may_replace), f'replaced_by="{new.id}"' in new.status_text, new.degraded_dedup) == (2, True, True)
    assert marks(notes)[OLD] == marks(rebuilt(notes))[OLD] == (new.id,)
    assert not any(fact.outdated for fact in notes.recall().facts)

    assert notes.forget(f"{old.id}, {again.id}", replaced_by=new.id).expired
    assert f'({old.id}), replaced_by "{new.id}"' in (notes.path / new.path).read_text()
    assert marks(rebuilt(notes)) == {NEW: (), "Bring a towel.": ()}
    ended = {f.fact_id: (f.state, f.superseded_by) for f in notes.recall(include_expired=True).facts}
    assert ended[old.id] == ended[again.id] == ("superseded", (new.id,))
    assert [each.id for each in notes.remember("The pool opens late.", "chat").may_replace] == [new.id]
    assert (notes.forget(old.id, undo=True).restored, marks(notes)[OLD]) == (True, ())


@pytest.mark.parametrize(
    ("old", "new", "is_marked"),
    [
        ("The reading group meets on Monday.", "The reading group meets on Friday.", True),
        ("Parcels go to the front desk.", "The front desk no longer takes parcels.", True),
        ("Parcels go to the front desk.", "Letters now go to the front desk.", False),
        ("Parcels go to the front desk.", "The front desk now also takes parcels for next door.", False),
        ("Room 4 has a whiteboard.", "Room 5 has a whiteboard.", False),
        ("The shed key hangs by the door.", "The bike key hangs by the door.", False),
        ("Mia Holt hums at her desk.", "Mia Holt now cycles in.", False),
    ],
)
def test_only_a_sign_of_change_marks_the_older(notes, old, new, is_marked):
    first, second = remember(notes, old, new, kind="belief")
    assert ([each.id for each in second.may_replace], bool(marks(notes)[old])) == ([first.id], is_marked)


def test_a_mark_follows_the_newer_memory_and_goes_with_it(notes):
    _, new = remember(notes, OLD, NEW)
    last = notes.remember("Swimming starts at nine.", "chat", supersedes=new.id, ttl="1d")
    assert marks(notes)[OLD] == (last.id,)
    assert notes.recall(query="weekdays 7").facts[0].fact_id == last.id
    notes.now += timedelta(days=2)
    assert marks(notes) == {OLD: ()}


def test_a_query_gets_the_latest_of_unsettled_updates_first(notes):
    texts = [f"The pool opens at {hour}." for hour in ("7", "8", "9")]
    remember(notes, *texts, kind="belief")
    assert [fact.fact for fact in notes.recall(query="7").facts] == texts[::-1]


def test_an_update_that_leaves_the_name_out_is_recalled_by_it(notes):
    old, new = notes.remember(OLD, "chat", entity="Lido"), notes.remember(NEW, "chat")
    assert [fact.fact for fact in notes.recall("Lido").facts] == [NEW, OLD]
    notes.forget(old.id, replaced_by=new.id)
    assert [fact.fact for fact in notes.recall("Lido").facts] == [NEW]


def test_what_may_replace_a_pinned_memory_comes_with_it(notes):
    notes.remember(OLD, "chat", pin=True)
    notes.remember(NEW, "chat")
    for bundle in (notes.recall(task="Paint the shed"), notes.context_pack("nobody")):
        assert [(fact.fact, fact.pinned) for fact in bundle.facts] == [(NEW, False), (OLD, True)]


def test_a_pin_passes_on_through_ids_and_facts_alike(notes):
    def lives_in(city, **more):
        return notes.remember(f"Mia is in {city}.", "chat", entity="Mia", predicate="lives_in", object=city, **more)

    def pinned(vault=notes):
        return [fact.fact for fact in vault.recall(task="Paint the shed").facts]

    lives_in("Porto", pin=True)
    second = lives_in("Braga")
    assert "It is pinned." in second.status_text
    lives_in("Faro", supersedes=second.id)
    last = lives_in("Evora")
    lives_in("Beja", visibility="private")
    assert pinned(rebuilt(notes).outsider()) == ["Mia is in Evora."]
    notes.outsider().forget(last.id, unpin=True)
    assert pinned(notes.outsider()) == []


def test_several_ids_are_taken_only_where_they_can_be(notes):
    one, other, new = remember(notes, "Bring a towel.", OLD, NEW)
    with pytest.raises(InvalidArgumentError, match="one id"):
        notes.forget(f"{one.id},{other.id}")
    with pytest.raises(InvalidArgumentError, match="one id"):
        notes.remember("Stay home.", "chat", supersedes=f"{one.id},{other.id}")
    assert notes.forget(f"{other.id},", replaced_by=new.id).id == other.id


def test_a_replacement_that_is_still_to_come_waits_for_its_day(notes):
    old, new = notes.remember(OLD, "chat"), notes.remember(NEW, "chat", valid_from="2025-07-01")
    assert marks(notes)[OLD] == ()
    notes.forget(old.id, replaced_by=new.id)
    assert OLD in marks(notes)
    notes.now += timedelta(days=30)
    assert OLD not in marks(notes)


def test_the_commands_show_offers_and_marks(notes, cli):
    old = notes.remember(OLD, "chat", pin=True)
    shown = cli("remember", NEW)
    assert f"may replace {old.id}: {OLD}" in shown
    assert (f"erstwhile forget {old.id} --replaced-by" in shown, "forget(" in shown) == (True, False)
    assert all(mark in cli("recall") for mark in ("possibly outdated by", "pinned"))


def test_review_asks_about_each_pair_once(notes, cli, monkeypatch):
    remember(
        notes, OLD, NEW, "Mia parks in bay 12.", "Mia parks in bay 14.", "Tea costs about 2.", "Tea costs about 3."
    )
    monkeypatch.setattr("sys.stdin", io.StringIO("what\nreplaces\nboth hold\n\n"))
    shown = cli("review")
    assert all(text in shown for text in (OLD, NEW, "none of these", "1 replaced, 1 kept, 1 skipped"))
    notes.now = datetime.now(UTC)  # the command dated its lines by the real clock
    left = marks(rebuilt(notes))
    assert (OLD in left, left["Mia parks in bay 12."], len(left["Tea costs about 2."])) == (False, (), 1)
    monkeypatch.setattr("sys.stdin", io.StringIO("b\n"))
    counts = cli("review", "--json")
    assert [counts[key] for key in ("replaced", "kept", "skipped")] == [0, 1, 0]
    assert "nothing to review" in cli("review")


def test_nothing_private_or_of_another_scope_is_offered_or_shapes_a_public_line(notes):
    hidden = notes.remember(OLD, "chat", visibility="private")
    notes.remember(OLD, "chat", scope="club")
    agent = notes.outsider()
    new = agent.remember(NEW, "chat")
    assert new.may_replace == agent.remember(f"{OLD} Really.", "chat", visibility="private").may_replace == []
    assert [each.id for each in notes.remember("The pool opens early.", "chat").may_replace] == [new.id]
    with pytest.raises(NotFoundError):
        agent.forget(new.id, replaced_by=hidden.id)

    before = agent.recall(include_expired=True)
    secret = notes.remember("The pool opens at 9 on weekdays.", "chat", visibility="private")
    notes.forget(f"{new.id},{hidden.id}", replaced_by=secret.id)
    assert (NEW in marks(notes), agent.recall(include_expired=True)) == (False, before)
    assert secret.id not in (notes.path / new.path).read_text()


def test_a_replacement_that_makes_no_sense_is_refused_whole(notes):
    notes.write({"Atlas.md": "status:: paused"})
    old, new, gone = remember(notes, OLD, NEW, "Bring a towel.")
    elsewhere = notes.remember(OLD, "chat", scope="club")
    notes.forget(gone.id)
    for older, newer, cause in (
        (new.id, new.id, "itself"),
        (old.id, gone.id, "has ended"),
        (f"{old.id},{elsewhere.id}", new.id, "scopes"),
        (f"{old.id},{notes.facts('Atlas')[0].id}", new.id, "not of a memory"),
    ):
        with pytest.raises(InvalidArgumentError, match=cause):
            notes.forget(older, replaced_by=newer)
    assert [fact.state for fact in notes.recall(include_expired=True).facts if fact.fact == OLD] == ["current"] * 2


def test_words_stand_in_for_a_model_that_is_missing_or_broken(notes, monkeypatch, tmp_path):
    monkeypatch.delenv("ERSTWHILE_SEARCH_METHOD")
    monkeypatch.setenv("ERSTWHILE_EMBEDDING_MODEL", str(tmp_path))
    old, new = remember(notes, OLD, NEW)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    last = notes.remember("The pool opens at 9 on weekdays.", "chat")
    assert [(done.degraded_dedup, done.may_replace[-1].id) for done in (new, last)] == [(True, old.id)] * 2
