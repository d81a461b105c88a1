"""What must hold for any vault. Set PROPERTY_SEEDS to try more seeds."""

import os
from datetime import timedelta
from random import Random

import apsw
import pytest

import random_vaults
from notebook import Notebook
from random_vaults import answers, live
from slow_model import World

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "25"))))


def gist(vault):
    """What is true and disputed, leaving out ids and recorded times."""
    facts = [
        (f.subject, f.predicate, f.object, f.valid_from, f.valid_to, f.state, f.disputed)
        for f in vault.facts(history=True)
    ]
    return sorted(map(str, facts)), vault.disputes()


def test_any_reading_order_gives_the_same_facts(seed, tmp_path_factory):
    random = Random(seed)
    files = dict(random_vaults.dated_note(random) for _ in range(8))
    files |= {path.split("/")[1]: text for path, text in (random_vaults.page(random) for _ in range(4))}
    results = []
    for _ in range(3):
        # Files are read in the order of their paths, so numbered folders shuffle them.
        folders = random.sample(range(100, 200), len(files))
        with Notebook(tmp_path_factory.mktemp("order")) as notes:
            notes.write({f"{folder}/{path}": text for folder, (path, text) in zip(folders, files.items(), strict=True)})
            results.append((gist(notes), sorted(fact.id for fact in notes.facts(history=True))))
    assert results[0][0][0]
    assert results[0] == results[1] == results[2]


def test_dated_notes_give_the_same_facts_in_whatever_order_they_arrive(seed, tmp_path_factory):
    random = Random(seed)
    files = list(dict(random_vaults.dated_note(random) for _ in range(8)).items())
    results = []
    for _ in range(2):
        random.shuffle(files)
        with Notebook(tmp_path_factory.mktemp("arrival")) as notes:
            for path, text in files:
                notes.write({path: text}, days=2)
            results.append(gist(notes))
    assert results[0] == results[1]


def test_incremental_indexing_equals_a_replay_from_the_log(seed, notes):
    times = [notes.now for _ in live(notes, Random(seed), steps=14)]

    def everything():
        with notes.outsider() as outsider:
            return [answers(vault, known_at=at) for vault in (notes, outsider) for at in (None, *times[::3])]

    incremental = everything()
    store = apsw.Connection(str(notes.path / ".erstwhile/store.sqlite"))
    store.execute("DELETE FROM meta WHERE key = 'derived_by'; DELETE FROM claims; DELETE FROM resolutions")
    store.close()
    assert notes.facts(history=True) == []
    notes.index()
    assert everything() == incremental


def test_the_stored_view_equals_one_resolved_afresh(seed, notes):
    with notes.outsider() as outsider:
        for _ in live(notes, Random(seed), steps=14):
            assert answers(notes) == answers(notes, known_at=notes.now)
            assert answers(outsider) == answers(outsider, known_at=notes.now)


def test_facts_asked_for_by_their_object_are_those_of_the_whole_view(seed, notes):
    for _ in live(notes, Random(seed), steps=10):
        pass
    for name in {fact.object for fact in notes.facts(history=True)}:
        assert notes.facts(object=name, history=True, known_at=notes.now) == notes.facts(object=name, history=True)


def test_a_later_edit_never_changes_what_was_known_before(seed, notes):
    # Newly private text is the one exception, so these edits hide nothing.
    then = [(notes.now, answers(notes)) for _ in live(notes, Random(seed), steps=14, private=False)]
    assert any(expected for _, expected in then)
    for at, expected in then:
        assert answers(notes, known_at=at) == expected


def test_blame_finds_every_fact_that_changes_reports(seed, notes):
    for _ in live(notes, Random(seed), steps=8, private=False):
        pass
    changes = notes.changes("2025")
    assert changes
    for change in changes:
        blamed = notes.blame(change.fact.id, known_at=change.recorded_at).fact
        assert {source.quote for source in blamed.sources} & {source.quote for source in change.fact.sources}


def test_no_two_facts_share_an_id(seed, notes):
    for _ in live(notes, Random(seed), steps=14):
        ids = [fact.id for fact in notes.facts(history=True)]
        assert len(ids) == len(set(ids))


def test_the_store_agrees_with_a_slow_obvious_model(seed, notes):
    random, world = Random(seed), World()
    times = []
    for _ in range(16):
        notes.now += timedelta(days=3)
        notes.write(world.edit(random, notes.now))
        times.append(notes.now)
    with notes.outsider() as outsider:
        for _ in range(60):
            known_at, scope = random.choice([None, *times]), random.choice([None, "work", "default"])
            as_of = random.choice([World.some_day(random), random.choice(times).date()])
            vault = random.choice([notes, outsider])
            expected = world.facts(as_of, known_at or notes.now, scope, private=vault is notes)
            got = {(f.subject, f.predicate, f.object) for f in vault.facts(as_of=as_of, known_at=known_at, scope=scope)}
            assert got == expected, (as_of, known_at, scope)
