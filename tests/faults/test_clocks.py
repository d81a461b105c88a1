"""A clock that is set back. What was written later must still count as later."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from forks import SEED, sized
from quarrels import quarrel
from random_vaults import answers

SETBACKS = [{"seconds": 20}, {"hours": 5}, {"days": 3650}]


def remember(notes, value, **more):
    return notes.remember(f"Atlas is {value}", "a call", subject="Atlas", predicate="status", object=value, **more)


def test_it_is_told_until_the_clock_has_caught_up(notes):
    notes.write({"Atlas.md": "fee:: 100"}, at="2025-06-10")
    assert notes.write({}, seconds=-20).warnings == []
    (warning,) = notes.write({"Atlas.md": "fee:: 200"}, at="2025-06-01").warnings
    assert all(part in warning for part in ("clock", "2025-06-01 09:00", "2025-06-10 09:00"))
    assert notes.write({}, at="2025-06-11").warnings == []


def test_doctor_names_a_store_that_is_ahead_of_the_clock(notes, cli):
    notes.write({"Atlas.md": "fee:: 100"}, at=datetime.now(UTC) + timedelta(hours=5))
    assert "FAIL  clock" in cli("doctor", code=1)


@pytest.mark.parametrize("setback", SETBACKS, ids=str)
def test_the_last_value_remembered_holds(setback, notes):
    remember(notes, "active")
    notes.now -= timedelta(**setback)
    remember(notes, "paused")
    assert notes.values("Atlas") == ["paused"]


@pytest.mark.parametrize("setback", SETBACKS, ids=str)
def test_a_memory_with_a_short_life_is_not_born_expired(setback, notes):
    notes.write({"Bolt.md": "fee:: 100"})
    notes.now -= timedelta(**setback)
    remember(notes, "paused", ttl="5m")
    assert notes.values("Atlas") == ["paused"]


@pytest.mark.parametrize("setback", SETBACKS, ids=str)
def test_forgetting_and_its_undoing_take_effect(setback, notes):
    notes.write({"Bolt.md": "fee:: 100"})
    for target in (remember(notes, "active").id, notes.facts("Bolt")[0].id):
        for undo in (False, True):
            notes.now -= timedelta(**setback)
            notes.forget(target, undo=undo)
            assert len(notes.facts()) == 1 + undo


@pytest.mark.parametrize("setback", SETBACKS, ids=str)
def test_the_last_decision_holds(setback, notes):
    notes.write({"Atlas.md": "fee:: 1", "Bolt.md": "size:: 2"})
    for action, facts in (("merge", 2), ("separate", 1)):
        notes.resolve(action, "Atlas", "Bolt")
        assert len(notes.facts("Atlas")) == facts
        notes.now -= timedelta(**setback)


@pytest.mark.parametrize("setback", SETBACKS, ids=str)
def test_a_contradiction_can_be_settled(setback, notes):
    target = quarrel(notes, "value")
    notes.now -= timedelta(**setback)
    assert notes.resolve("keep", target, "Ana Ruiz").contradictions == []
    assert notes.values("Atlas") == ["Ana Ruiz"]


@pytest.mark.parametrize("seed", range(sized(2, 40)))
def test_under_a_clock_that_jumps_every_write_shows_and_the_past_stays(seed, notes):
    random, past = Random(f"{seed} {SEED}"), {}
    for step in range(10):
        notes.now += timedelta(seconds=random.choice([-1, 1]) * 10 ** random.uniform(0, 7))
        if random.random() < 0.5:
            notes.write({"Bolt.md": f"fee:: {step}"})
            assert notes.values("Bolt") == [str(step)]
        else:
            remember(notes, f"stage {step}")
            assert notes.values("Atlas") == [f"stage {step}"]
        assert {at: answers(notes, known_at=at) for at in past} == past
        at = max(fact.recorded_at for fact in notes.facts())
        past[at] = answers(notes, known_at=at)
