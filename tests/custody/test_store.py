import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event, Timer

import apsw
import pytest

from erstwhile import StoreBusyError, StoreError, Vault, VaultError
from erstwhile_graph.store import schema
from erstwhile_graph.store.database import Database, set_meta
from mock_llm import MINDS, inferred
from notebook import Notebook, billing_story
from random_vaults import answers
from store_files import back_up, make_older, run_sql, store_of
from systems import make_link

KILLED = """
import os, sys
from erstwhile import Vault
from erstwhile.indexing import derive
from erstwhile_graph.store import resolutions

derive._BATCH_SECONDS, resolutions._BATCH = 0, 5

def die_halfway(stage, done, total):
    if stage == sys.argv[2] and done >= total // 2:
        os._exit(9)  # with no clean-up, as if killed

Vault(sys.argv[1]).index(progress=die_halfway)
"""
MANY = {f"Service {number}.md": f"---\nowner: Team {number}\n---\n" for number in range(40)}


def test_the_store_hides_itself_from_git(notes):
    notes.write(MANY)
    assert (notes.path / ".erstwhile/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    ("version", "remedy"), [(1, "Move it away"), (2, "Move it away"), (3, "Move it away"), (99, "Upgrade Erstwhile")]
)
def test_a_newer_or_unreleased_format_is_refused_and_left_as_it_is(notes, version, remedy):
    billing_story(notes).close()
    run_sql(store_of(notes), f"PRAGMA user_version = {version}")
    before = store_of(notes).read_bytes()
    for attempt in (notes.index, notes.facts):
        with pytest.raises(StoreError, match=f"format {version}.*{remedy}"):
            attempt()
    assert store_of(notes).read_bytes() == before


def add_migration(monkeypatch, step):
    monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT + 1, step)
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)


def test_a_migration_keeps_the_history(notes, monkeypatch):
    billing_story(notes).close()
    add_migration(monkeypatch, "ALTER TABLE notes ADD COLUMN pinned INTEGER")
    assert notes.values("billing", known_at="2025-05-01") == ["Platform team"]
    assert run_sql(store_of(notes), "SELECT count(pinned), (SELECT * FROM pragma_user_version) FROM notes") == (
        0,
        schema.FORMAT,
    )


def test_a_store_of_the_first_released_format_opens_whole(notes, llm):
    billing_story(notes).write({"Log.md": f"{MINDS}\n\nfee:: 100"}, days=1)
    notes.infer()
    notes.write({"Log.md": f"{MINDS}\n\n<private>fee:: 100</private>"}, days=2)

    def seen():
        days = ("2025-02-01", "2025-06-10", "2025-06-11", None)
        return [answers(notes, known_at=day) for day in days], notes.health().llm, notes.health().revisions

    before = seen()
    make_older(notes)
    assert seen() == before
    notes.index()
    assert seen() == before
    assert (inferred(notes), back_up(notes).revisions) == (["Atlas | owned_by | Ana Ruiz"], 6)


def test_a_migration_that_fails_changes_nothing(notes, monkeypatch):
    billing_story(notes).close()
    with monkeypatch.context() as patch:
        add_migration(patch, "DROP TABLE claims; SELECT nonsense")
        with pytest.raises(apsw.SQLError):
            notes.facts()
    assert notes.values("billing") == ["Payments team"]


def test_a_damaged_or_foreign_file_is_named_and_left_alone(notes, tmp_path):
    (tmp_path / "junk.db").write_bytes(b"not a database" * 100)
    run_sql(tmp_path / "theirs.db", "CREATE TABLE invoices (id)")
    for name, cause in (("junk.db", "damaged"), ("theirs.db", "other program")):
        before = (tmp_path / name).read_bytes()
        with Vault(notes.path, db=tmp_path / name) as vault, pytest.raises(StoreError, match=cause):
            vault.index()
        assert (tmp_path / name).read_bytes() == before


def test_a_store_elsewhere_leaves_the_vault_untouched_and_serves_only_it(notes, tmp_path):
    with Notebook(notes.path, db=tmp_path / "stores/one") as elsewhere:
        elsewhere.write({"Atlas.md": "status:: active"})
        assert elsewhere.values("Atlas") == ["active"]
    assert [path.name for path in notes.path.iterdir()] == ["Atlas.md"]
    (tmp_path / "second").mkdir()
    with (
        Notebook(tmp_path / "second", db=tmp_path / "stores/one") as other,
        pytest.raises(VaultError, match="its own --db"),
    ):
        other.write({"Borealis.md": "text"})


def test_a_store_that_is_a_link_is_refused(notes, tmp_path):
    make_link(notes.path / ".erstwhile", tmp_path)
    with pytest.raises(StoreError, match="is a link"):
        Vault(notes.path)


@pytest.mark.parametrize("stage", ["Reading files", "Finding claims", "Resolving facts"])
def test_a_killed_indexer_leaves_a_store_that_the_next_run_completes(stage, notes):
    notes.put(MANY)
    assert subprocess.run([sys.executable, "-c", KILLED, notes.path, stage], check=False).returncode == 9
    with Vault(notes.path) as vault:
        assert vault.health().complete == (len(vault.facts()) == len(MANY))
        vault.index(wait=0)
        assert (len(vault.facts()), vault.health().revisions, vault.health().complete) == (len(MANY), len(MANY), True)


def test_processes_that_start_together_record_each_note_once(notes):
    notes.put(MANY)
    command = [sys.executable, "-m", "erstwhile", "index", "--vault", notes.path]
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(lambda _: subprocess.run(command, capture_output=True, text=True, check=False), range(4))
        )
    assert [result.returncode for result in results] == [0] * 4, results
    assert notes.health().revisions == len(MANY)


def test_readers_go_on_while_an_indexer_works(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.put(MANY)
    seen = []

    def meanwhile(stage, done, total):
        with Vault(notes.path) as other:
            seen.append(len(other.facts("Atlas")))
            with pytest.raises(StoreBusyError):
                other.index(wait=0)

    notes.index(progress=meanwhile)
    assert set(seen) == {1}


def test_a_store_that_is_deleted_and_rebuilt_is_reopened(notes):
    notes.write({"Atlas.md": "fee:: 100"})
    notes.write({"Atlas.md": "fee:: 200"}, days=5)
    notes.delete_store()
    with Vault(notes.path) as other:
        other.index()
    assert notes.values("Atlas", history=True) == ["200"]


def test_the_write_ahead_log_stays_short_beside_a_reader_that_never_pauses(tmp_path, monkeypatch):
    monkeypatch.setattr("erstwhile_graph.store.database._LONG_WAL", 1_000_000)
    monkeypatch.setattr("erstwhile_graph.store.database._MOMENT", 10_000)
    database, written, sizes = Database(tmp_path / "store"), Event(), []

    def read():
        while not written.is_set():
            with database.reading():
                written.wait(0.02)

    with closing(database), ThreadPoolExecutor(1) as pool:
        database.check()
        reader = pool.submit(read)
        try:
            for number in range(20):
                with database.writing() as db:
                    set_meta(db, "filler", bytes([number]) * 300_000)
                sizes.append((tmp_path / "store-wal").stat().st_size)
        finally:
            written.set()
        reader.result()
    assert max(sizes) <= 1_000_000


def test_a_held_write_lock_stops_no_reader_is_waited_for_and_is_reported(notes, monkeypatch):
    notes.write({"Atlas.md": "fee:: 100"})
    notes.close()
    with closing(apsw.Connection(str(store_of(notes)))) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setattr("erstwhile_graph.store.database._TIMEOUT", 0)
            assert notes.values("Atlas") == ["100"]
            with pytest.raises(StoreBusyError, match="has locked the store"):
                notes.write({"Atlas.md": "fee:: 200"}, days=3)
            assert "It is saved" in notes.remember("Hello", "a call", wait=0.1).status_text
            notes.close()
        (release := Timer(0.2, other.execute, ["COMMIT"])).start()
        notes.index()
        release.join()
    assert (notes.values("Atlas"), len(notes.recall("Hello").facts)) == (["200"], 1)
