"""With nothing configured, the history outlives `git clean`, a synced folder, a wrong clock and a git that fails."""

import os
import shutil
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random

import apsw
import pytest

from erstwhile import StoreError, Vault
from erstwhile.core.writing.pending import PendingWrite, PendingWrites
from erstwhile_graph.store.parts import DERIVED_META, log_tables
from git_notebook import THREE_OWNERS, GitNotebook, page, three_owners
from mock_llm import NESTS
from random_vaults import edit
from store_files import files_with, store_of
from transcripts import claude, write_lines

RED_THEN_BLUE = [("Red team", None, "2025-06-15"), ("Blue team", "2025-06-15", None)]


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "data"))
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook


def two_owners(notes):
    notes.write({"Atlas.md": page("Red team"), "sub/Other.md": "Text."})
    notes.write({"Atlas.md": page("Blue team")}, days=5)


def reopened(notes, path=None):
    notes.close()
    again = GitNotebook(path or notes.path)
    again.now = notes.now
    return again


def live_files(root):
    return [file.name for file in root.rglob("*sqlite*")]


def log_in(file):
    with closing(apsw.Connection(str(file))) as db:
        tables = {table: set(db.execute(f"SELECT * FROM {table}")) for table in log_tables(db)}
    return tables | {"meta": {row for row in tables["meta"] if row[0] not in (*DERIVED_META, "indexed_at")}}


@pytest.mark.parametrize("folder", [".", "sub"])
def test_after_git_clean_the_next_query_brings_back_even_the_last_edit(folder, notes, cli, monkeypatch):
    notes.init().commit({"Atlas.md": page("Red team"), "sub/Other.md": "Text."}, at="2025-01-10")
    cli("index")
    notes.put({"Atlas.md": page("Blue team")})
    cli("facts", "Atlas")
    notes.git("checkout", ".")
    notes.git("clean", "-xfd")
    monkeypatch.chdir(notes.path / folder)
    shown = cli("changes", "--since", "2025-02-01")
    assert all(words in shown for words in ("Blue team", "history was restored"))
    assert "restored" not in cli("facts", "Atlas")


def test_a_new_vault_in_an_old_ones_place_starts_afresh_and_says_how_to_go_back(notes):
    two_owners(notes)
    notes.close()
    time.sleep(0.02)  # files' times have coarse ticks
    shutil.rmtree(notes.path)
    (warning,) = notes.write({"Atlas.md": page("Green team")}, days=5).warnings
    assert notes.story() == [("Green team", None, None)]
    notes.restore(warning.partition("erstwhile restore ")[2].partition("`")[0])
    assert [owner for owner, *_ in notes.story()] == ["Red team", "Blue team", "Green team"]


def test_an_older_repository_in_a_vaults_place_does_not_get_its_history(notes, tmp_path):
    with GitNotebook(tmp_path / "other") as other:
        other.init().commit({"README.md": "Hello."})
    notes.put({"README.md": "Mine."})
    two_owners(notes)
    notes.close()
    shutil.rmtree(notes.path)
    other.path.rename(notes.path)
    assert ("a new one begins" in notes.index().warnings[0], notes.story()) == (True, [])


def test_after_git_clean_an_import_leaves_out_what_was_deleted_and_lost_notes_are_told(notes, tmp_path, cli):
    notes.init().commit({"Atlas.md": page("Red team")})
    talk = write_lines(tmp_path / "talk.jsonl", claude(("user", "About my divorce."), ("assistant", "Yes?")))
    notes.write({notes.import_from("claude-code", talk).created[0]: None})
    notes.remember("I am allergic to nuts.", "chat", visibility="private")
    notes.close()
    notes.git("clean", "-xfd")
    command = notes.later().warnings[-1].split("`")[1].split()[1:]
    assert "allergic" in cli(*command, "nuts")
    assert notes.import_from("claude-code", talk).created == []


def test_an_older_export_does_not_replace_the_history_after_git_clean(notes, tmp_path):
    notes.init().commit({"Atlas.md": page("Red team")}, at="2025-01-10")
    notes.index()
    notes.export(tmp_path / "old.jsonl")
    notes.write({"Atlas.md": page("Blue team")}, days=5)
    notes.write({"Atlas.md": page("Green team")}, days=5)
    notes.close()
    notes.git("clean", "-xfd")
    assert (notes.import_(tmp_path / "old.jsonl").changed, len(notes.later() and notes.story())) == (False, 3)


@pytest.mark.parametrize("seed", range(3))
def test_the_latest_backup_always_has_the_whole_log(seed, notes, llm):
    random, files = Random(seed), {}
    notes.init()
    for step in range(12):
        if step == 8:
            notes.purge(phrase="Lisbon", confirm=True)
        changes = edit(random, files) | {"Log.md": f"{NESTS}\n\nfee:: {step}\n\n<private>fee:: {step - 2}</private>"}
        notes.commit(changes) if random.random() < 0.5 else notes.put(changes)
        notes.later()
        if step == 4:
            notes.infer()
        (latest,) = notes.backups()
        assert log_in(latest.file) == log_in(store_of(notes))


def test_a_backup_that_cannot_be_made_is_told_and_stops_nothing(notes, tmp_path):
    (tmp_path / "data").write_text("a file")
    (warning,) = notes.write({"Atlas.md": page("Red team")}).warnings
    assert ("not backed up" in warning, "ERSTWHILE_DATA" in warning, notes.values("Atlas")) == (
        True,
        True,
        ["Red team"],
    )


def test_a_damaged_backup_is_made_anew(notes):
    two_owners(notes)
    notes.backups()[0].file.write_bytes(b"x" * 9000)
    notes.write({"New.md": "Text."})
    assert [backup.revisions for backup in notes.backups()] == [4]


def test_the_demo_can_be_made_again_and_a_passing_one_leaves_nothing(notes, cli, tmp_path):
    first = cli("demo", "--json")
    assert list((tmp_path / "data/backups").iterdir()) == []
    for _ in range(2):
        again = cli("demo", "--vault", tmp_path / "example", "--json")
        assert [each["reply"] for each in again["answers"]] == [each["reply"] for each in first["answers"]]
        shutil.rmtree(tmp_path / "example")


@pytest.mark.parametrize(
    ("vault", "mark"),
    [
        ("Dropbox/notes", None),
        ("OneDrive - Acme/notes", None),
        ("Library/Mobile Documents/iCloud~md~obsidian/Documents/notes", None),
        ("Library/CloudStorage/GoogleDrive-ana/notes", None),
        ("notes", "notes/.stfolder"),
        ("shared/notes", "shared/.nextcloudsync.log"),
    ],
)
def test_a_synced_vault_holds_no_database(vault, mark, notes, tmp_path):
    (tmp_path / vault).mkdir(parents=True)
    if mark:
        (tmp_path / mark).touch()
    with GitNotebook(tmp_path / vault) as synced:
        two_owners(synced)
        assert (live_files(synced.path), reopened(synced).story()) == ([], RED_THEN_BLUE)


def test_a_store_moves_out_with_all_that_lies_beside_it_and_follows_its_vault(notes, tmp_path):
    two_owners(notes)
    waiting = PendingWrite("remember", {"fact": "Tea."}, None, 0)
    PendingWrites(store_of(notes)).add(waiting)
    (notes.path / ".stfolder").mkdir()
    with reopened(notes) as moved:
        assert (live_files(notes.path), moved.story(), moved.index().warnings) == ([], RED_THEN_BLUE, [])
        assert PendingWrites(moved.context.database.file).holds(waiting)
    with reopened(notes, shutil.copytree(notes.path, tmp_path / "copy")) as copy:
        assert copy.index().added == 2
    with reopened(notes, notes.path.rename(tmp_path / "renamed")) as renamed:
        assert (renamed.index().added, renamed.story(), len(renamed.backups())) == (0, RED_THEN_BLUE, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_synced_vault_keeps_its_store_when_a_new_folder_takes_its_name(order, notes, tmp_path):
    (tmp_path / ".stfolder").mkdir()
    two_owners(old := reopened(notes))
    old.close()
    renamed = notes.path.rename(tmp_path / "archive")
    notes.put({"Atlas.md": page("Green team")})
    for path, story in [(renamed, RED_THEN_BLUE), (notes.path, [("Green team", None, None)])][::order]:
        with reopened(old, path) as vault:
            assert (vault.index().warnings, vault.story()) == ([], story)


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_synced_vault_keeps_its_history_without_its_own_folder(has_moved, notes):
    two_owners(notes)
    (notes.path / ".stfolder").mkdir()
    if has_moved:
        reopened(notes).close()
    notes.close()
    shutil.rmtree(notes.path / ".erstwhile")
    with reopened(notes) as cleaned:
        assert (cleaned.index().added, cleaned.story(), live_files(notes.path)) == (0, RED_THEN_BLUE, [])


def test_a_program_whose_store_has_moved_away_starts_no_second_one(notes):
    two_owners(notes)
    notes.close()
    (notes.path / ".stfolder").mkdir()
    GitNotebook(notes.path).close()
    with pytest.raises(StoreError, match="has moved"):
        notes.index()
    assert live_files(notes.path) == []


def test_a_store_that_is_in_use_moves_later(notes):
    two_owners(notes)
    (notes.path / ".stfolder").mkdir()
    with notes.context.database.working(0), GitNotebook(notes.path) as meanwhile:
        assert (meanwhile.story(), "store.sqlite" in live_files(notes.path)) == (RED_THEN_BLUE, True)
    assert (reopened(notes).story(), live_files(notes.path)) == (RED_THEN_BLUE, [])


@pytest.mark.parametrize(
    "name",
    [
        "store.sync-conflict-20250611-101112-ABCDEFG.sqlite",
        "store (Ana's conflicted copy).sqlite",
        "store 2.sqlite",
        "store-LAPTOP.sqlite",
    ],
)
def test_a_conflict_copy_of_the_store_is_kept_where_a_purge_reaches_it(name, notes):
    two_owners(notes)
    notes.close()
    if "LAPTOP" in name:  # that name alone is no sign of a sync
        (notes.path / ".stfolder").mkdir()
    shutil.copy(store_of(notes), store_of(notes).with_name(name))
    with reopened(notes) as moved:
        assert (live_files(notes.path), [backup.revisions for backup in moved.backups()]) == ([], [3, 3])
        moved.purge(phrase="Red team", confirm=True)
        assert files_with(["Red team"], moved) == []
        assert [backup.kind for backup in moved.backups()] == ["backup", "set-aside"]


def test_edits_are_dated_rightly_again_once_a_clock_that_ran_ahead_is_back(notes):
    notes.init().commit({"Atlas.md": page("Red team")}, at="2025-01-10")
    notes.write({}, at="2025-01-11")
    notes.write({"Atlas.md": page("Blue team")}, at="2086-01-01")
    (warning,) = notes.write({}, at="2025-02-10").warnings
    assert "2086-01-01" in warning
    notes.commit({"Atlas.md": page("Green team")}, at="2025-03-10")
    assert notes.later().warnings == []
    assert notes.story() == THREE_OWNERS


def test_a_memory_is_dated_rightly_by_the_first_command_after_that(notes):
    notes.write({"Atlas.md": page("Red team")}, at="2086-01-01")
    with Vault(notes.path) as vault:
        vault.remember("Tea is black.", "chat")
        assert [file.stem for file in notes.path.glob("Erstwhile memory/*")] == [f"{datetime.now(UTC):%Y-%m-%d}"]


def test_a_look_at_the_future_that_recorded_nothing_delays_no_commit(notes):
    notes.init().commit({"Atlas.md": page("Red team")}, at="2025-01-10")
    notes.write({}, at="2025-01-11")
    notes.write({}, at="2086-01-01")
    notes.commit({"Atlas.md": page("Blue team")}, at="2025-02-10")
    notes.index()
    assert notes.story()[0] == THREE_OWNERS[0]


@pytest.mark.parametrize("edits", [(-20, 10, 50), (-50, 9, 10.5), (-20, 200, 500)])
def test_a_history_is_not_moved_for_a_clock_that_is_set_back_into_it(edits, notes, cli):
    today = datetime.now(UTC)
    for days in edits:
        notes.write({"Atlas.md": f"fee:: {days}"}, at=today + timedelta(days=days))
    before = notes.spans("Atlas", "fee")
    (warning,) = notes.write({}, at=today).warnings
    assert ("Check the clock" in warning, notes.spans("Atlas", "fee")) == (True, before)
    assert "Check the clock" in cli("facts", "Atlas")


def test_a_history_that_git_refused_is_read_once_it_can_be(notes, monkeypatch, llm):
    notes.init().commit({"Old.md": "budget:: 300", "Dropped.md": "size:: 9", "Log.md": NESTS}, at="2025-01-05")
    commits = three_owners(notes)
    notes.commit({"Old.md": None}, at="2025-03-20")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.devnull)
        assert notes.write({"Dropped.md": None, "Kite.md": "fee:: 1"}, at="2025-04-01").problems[0].kind == "git"
        notes.infer()
        notes.write({"Kite.md": "fee:: 2"}, at="2025-04-10")
    report = notes.later()
    assert (report.commits, report.problems, report.added, report.deleted) == (5, [], 0, 0)
    assert (notes.story(), notes.blamed()) == (THREE_OWNERS, (commits[-1], "Zoë Ek"))
    assert notes.story("Kite", "fee") == [("1", None, "2025-04-10"), ("2", "2025-04-10", None)]
    assert [notes.values(name, known_at="2025-02-01") for name in ("Old", "Dropped")] == [["300"], ["9"]]
    assert (notes.values("Dropped"), notes.values("Raj Patel")) == ([], ["Lisbon"])
    assert len(notes.outsider().facts(known_at="2025-02-01", predicate="budget")) == 0
    assert log_in(notes.backups()[0].file) == log_in(store_of(notes))


def test_a_history_that_is_read_late_hides_what_was_made_private_meanwhile(notes, monkeypatch, cli):
    notes.init().commit({"Atlas.md": "size:: 3\nsalary:: 90000"}, at="2025-01-05")
    notes.commit({"Atlas.md": "size:: 3\nsalary:: 95000"}, at="2025-02-05")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.devnull)
        notes.write({}, at="2025-03-01")
        notes.write({"Atlas.md": "size:: 3\n<private>salary:: 95000</private>"}, days=5)
        notes.write({"Atlas.md": "size:: 3"}, days=5)
        assert "git history cannot be read" in cli("facts", "Atlas")
    notes.later()
    assert [fact.object for fact in notes.facts("Atlas", known_at="2025-01-20")] == ["3"]
