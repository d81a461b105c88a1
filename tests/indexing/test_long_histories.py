"""Fields come before the prose of a long history, and the model reads no window twice."""

from collections import Counter
from contextlib import closing

import pytest

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing import indexer
from erstwhile.indexing.deferred import has_deferred_work
from erstwhile.indexing.record import unindexed_edits
from erstwhile_extractors.model import reader
from erstwhile_graph.store.database import Database
from erstwhile_graph.times import instant_of
from git_notebook import GitNotebook, page
from store_files import run_sql, store_of

NAMES = ("Atlas", "Bolt", "Comet")


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", 300)
    with GitNotebook(tmp_path / "vault") as notebook:
        notebook.init()
        for owner, at in (("Red team", "2025-01-10"), ("Blue team", "2025-02-10")):
            notebook.commit({f"{name}.md": page(owner, f"The {name} service uses Redis.") for name in NAMES}, at)
        yield notebook


def users_of_redis(notes):
    return len(notes.facts(predicate="uses", known_at="2025-01-20"))


def test_field_facts_are_there_before_any_prose_is_read(notes):
    seen = []

    def look(stage, done, total):
        if stage.startswith("Reading prose") and not seen:
            seen.append(
                (notes.values("Atlas", "owner", known_at="2025-01-20"), users_of_redis(notes), notes.health().complete)
            )

    assert notes.later(progress=look).warnings == []
    assert (seen, users_of_redis(notes), notes.health().complete) == ([(["Red team"], 0, False)], 3, True)


def test_a_query_reads_some_prose_and_says_that_more_is_left(notes, cli, one_note_a_round):
    notes.later(finish=False)
    assert (users_of_redis(notes), notes.health().notes_to_index) == (1, 2)
    assert "`erstwhile index` reads the rest" in cli("facts")
    cli("index")
    assert (users_of_redis(notes), cli("facts", "Atlas", "--json")["notices"]) == (3, [])


def test_edits_come_in_without_any_deferred_work_and_rounds_do_the_rest(notes, one_note_a_round):
    def run(seconds):
        options = {"private": True, "progress": lambda *_: None, "download": False, "deferred_seconds": seconds}
        with closing(Database(store_of(notes))) as database:
            indexer.run_indexer(database, notes.path, settings, now=lambda: instant_of(notes.now), **options)
            with database.reading() as db:
                assert unindexed_edits(db, notes.path, settings, private=True) == 0
                return users_of_redis(notes), has_deferred_work(db)

    settings = load_settings(notes.path, None)
    notes.later(finish=False)
    notes.put({"Drum.md": page("Gold team")})
    assert (run(0), notes.values("Drum")) == ((1, True), ["Gold team"])
    assert [run(60), run(60), run(0), run(60)] == [(2, True), (3, True), (3, True), (3, False)]


def test_edits_are_taken_in_while_the_prose_is_read(notes, one_note_a_round):
    def edit(stage, done, total):
        if stage.startswith("Reading prose") and not done:
            notes.put({"Drum.md": page("Gold team")})

    assert (notes.later(progress=edit).added, notes.values("Drum")) == (4, ["Gold team"])


def test_without_the_model_the_prose_waits_for_it(notes, no_model):
    assert "The prose of 3 notes is unread" in notes.later().warnings[0]
    no_model.undo()
    assert (notes.later().warnings, users_of_redis(notes)) == ([], 3)


def test_a_window_is_read_once_across_revisions_and_runs(notes, monkeypatch):
    parsed = Counter()

    def counting(network, shown):
        parsed[shown] += 1
        return network.find(shown)

    monkeypatch.setattr(reader, "_found", counting)
    sentence = "The night shift of the warehouse depends on the old ledger."
    notes.write({"Log.md": sentence}, days=2)
    first, facts = dict(parsed), notes.triples()
    notes.write({"Log.md": f"\n\n{sentence}\n"}, days=2)
    run_sql(store_of(notes), "DELETE FROM meta WHERE key = 'derived_by'")
    notes.later()
    assert (set(first.values()), parsed, notes.triples()) == ({1}, first, facts)
    assert b"warehouse" not in bytes.fromhex(
        run_sql(store_of(notes), "SELECT group_concat(hex(key || payload), '') FROM parses")
    )
