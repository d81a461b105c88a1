import shutil
from datetime import timedelta

import pytest

from erstwhile import ErstwhileError, StoreBusyError, StoreError, Vault
from erstwhile.core.store.backups import KEPT
from erstwhile.frontends.cli.app import run
from git_notebook import THREE_OWNERS, GitNotebook, page
from notebook import FIRST_DAY, Notebook, billing_story
from random_vaults import answers
from store_files import back_up, damage, dated_backups, run_sql, store_of
from systems import has_mode

SHARING = {"erstwhile.toml": "share_deleted = true"}  # or a deletion alone would hide a note


def fees(notes, days):
    for day in range(days):
        notes.write({"Atlas.md": f"fee:: {day}"}, days=2)
        back_up(notes)


def sizes(notes):
    return [backup.revisions for backup in dated_backups(notes)]


def test_a_backup_is_outside_the_vault_and_only_its_user_can_read_it(notes):
    backup = back_up(billing_story(notes))
    assert (backup.kind, backup.notes, backup.revisions, backup.made_at) == ("backup", 4, 4, notes.now)
    assert not backup.file.is_relative_to(notes.path)
    assert sorted(file.name for file in backup.file.parent.iterdir()) == [backup.file.name, "latest.sqlite"]
    assert all(has_mode(file, 0o600) for file in backup.file.parent.iterdir())
    assert has_mode(backup.file.parent, 0o700)


def test_no_history_makes_no_backup_and_no_store(notes):
    assert back_up(notes) is None
    assert not store_of(notes).exists()
    notes.index()
    assert back_up(notes) is None


def test_the_newest_backups_are_kept(notes):
    fees(notes, KEPT + 2)
    assert sizes(notes) == list(range(KEPT + 2, 2, -1))


def test_a_new_history_never_pushes_out_the_old(notes):
    fees(notes, 2)
    notes.delete_store()
    notes.index(allow_empty=True)
    for _ in range(KEPT + 1):
        back_up(notes)
    assert sizes(notes) == [1] * KEPT + [2, 1]


@pytest.mark.parametrize("harm", ["pages", "UPDATE texts SET zlib = x'00'", "DELETE FROM revisions WHERE id = 2"])
def test_a_damaged_store_changes_no_backup(harm, notes):
    fees(notes, 2)
    before = {file: file.read_bytes() for file in notes.context.backups.folder.iterdir()}
    damage(notes) if harm == "pages" else run_sql(store_of(notes), harm)
    with pytest.raises(StoreError, match=r"store\.sqlite is damaged"):
        back_up(notes)
    assert {file: file.read_bytes() for file in notes.context.backups.folder.iterdir()} == before


def test_what_another_process_writes_is_not_taken_for_damage(notes):
    notes.write({"Atlas.md": "fee:: 0"})
    with Vault(notes.path, lambda: notes.now) as other:
        for fee in range(1, 20):
            assert notes.search("fee")
            notes.put({"Atlas.md": f"fee:: {fee}"})
            other.index()
            assert back_up(notes).revisions == fee + 1


def test_a_missing_store_is_offered_its_backup_until_an_indexing_restores_that(notes):
    fees(notes, 2)
    notes.delete_store()
    with pytest.raises(StoreError, match=r"missing.*backup of 2025-06-.. 09:00 UTC\..*erstwhile restore"):
        notes.facts()
    assert "erstwhile restore" in notes.health().problems[0].remedy
    assert not store_of(notes).exists()
    assert "restored" in notes.index().warnings[0]
    assert notes.values("Atlas", history=True) == ["0", "1"]


def test_restore_with_no_name_leaves_a_store_that_lacks_nothing(notes):
    fees(notes, 1)
    notes.write({"Atlas.md": "fee:: 5"}, days=2)
    assert (notes.restore().changed, notes.health().revisions, len(notes.backups())) == (False, 2, 2)


def test_backups_follow_a_vault_that_is_moved_but_not_one_that_is_copied(notes, tmp_path):
    fees(notes, 2)
    notes.close()
    with Notebook(shutil.copytree(notes.path, tmp_path / "copy")) as copy:
        back_up(copy)
        assert (sizes(copy), sizes(notes)) == ([2], [2, 1])
    notes.let_go()
    with Notebook(notes.path.rename(tmp_path / "moved")) as moved:
        back_up(moved)
        assert (sizes(moved), sizes(notes)) == ([2, 2, 1], [])


def test_a_data_folder_that_cannot_be_written_is_named(notes, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "file"))
    with pytest.raises(StoreError, match=r"cannot be written.*ERSTWHILE_DATA"):
        back_up(billing_story(notes))


def test_restore_brings_the_history_back_after_git_clean_and_then_reads_the_notes(notes):
    fees(notes, 2)
    then = notes.now
    notes.delete_store()
    notes.put({"Borealis.md": "status:: active"})
    notes.now += timedelta(days=3)
    report = notes.restore()
    assert (report.revisions, report.set_aside, report.warnings) == (2, None, [])
    assert notes.values("Atlas", history=True) == ["0", "1"]
    assert (notes.values("Borealis"), notes.values("Borealis", known_at=then)) == (["active"], [])
    assert (notes.path / ".erstwhile/.gitignore").exists()


def test_restore_sets_the_present_store_aside_and_an_open_vault_sees_both(notes):
    fees(notes, 1)
    (backup,) = dated_backups(notes)
    for fee in (5, 6):
        notes.write({"Atlas.md": f"fee:: {fee}"}, days=2)
    before = answers(notes)
    with notes.outsider() as server:
        assert len(server.facts(history=True)) == 3
        aside = notes.restore(backup.name).set_aside
        assert sorted(fact.object for fact in server.facts(history=True)) == ["0", "6"]
        for _ in range(KEPT + 1):
            back_up(notes)
        notes.restore(aside.name)
        assert answers(server) == before


def test_a_restored_log_does_not_show_what_became_private_since(notes):
    notes.write({"Atlas.md": "fee:: 100\nstatus:: active"})
    backup = back_up(notes)
    notes.write({"Atlas.md": "<private>fee:: 100</private>\nstatus:: active"}, days=2)
    notes.restore(backup.name)
    assert notes.values("Atlas", history=True, known_at=FIRST_DAY) == ["active"]


@pytest.mark.parametrize("hidden", ["<private>fee:: 100</private>", "---\nvisibility: private\n---\nfee:: 100"])
@pytest.mark.parametrize("way_back", ["restore", "import"])
@pytest.mark.parametrize("fate", ["kept", "damaged", "lost", "begun anew"])
def test_nor_what_became_private_and_was_then_deleted(hidden, way_back, fate, notes, tmp_path):
    notes.write({"Atlas.md": "fee:: 100", "Bolt.md": "status:: active", **SHARING})
    backup = back_up(notes)
    notes.export(tmp_path / "log.jsonl")
    notes.write({"Atlas.md": hidden}, days=2)
    notes.write({"Atlas.md": None}, days=2)
    if fate == "damaged":
        damage(notes)
    elif fate != "kept":
        lose_store(notes)
    if fate == "begun anew":
        notes.index(allow_empty=True)
    notes.restore(backup.name) if way_back == "restore" else notes.import_(tmp_path / "log.jsonl", replace=True)
    with notes.outsider() as agent:
        assert [fact.object for fact in agent.facts(known_at=FIRST_DAY)] == ["active"]


def lose_store(notes):
    notes.close()
    notes.delete_store()


def shown_on_the_first_day(notes):
    with notes.outsider() as agent:
        return sorted(fact.object for fact in agent.facts(known_at=FIRST_DAY.date()))


def test_it_stays_hidden_after_a_purge_and_whichever_backup_comes_first(notes):
    notes.write({"Bolt.md": "status:: active", **SHARING})
    first = back_up(notes)
    notes.write({"Atlas.md": "fee:: 100 zebras\n\ncode:: red"}, hours=1)
    second = back_up(notes)
    notes.write({"Atlas.md": "fee:: <private>100 zebras</private>\n\ncode:: red"}, days=2)
    notes.write({"Atlas.md": None}, days=2)
    (record,) = notes.context.backups.matching("*.hidden")
    assert [word for word in ("Atlas", "fee:", "zebras") if word in record.read_text()] == []
    lose_store(notes)
    notes.restore(first.name)
    notes.purge(phrase="zebras", confirm=True)
    assert not record.exists()
    notes.restore(second.name)
    assert shown_on_the_first_day(notes) == ["active", "red"]
    with notes.outsider() as agent:
        assert agent.search("fee", known_at=FIRST_DAY.date()) == []


def test_what_was_made_public_again_is_restored_so(notes):
    notes.write({"Atlas.md": "fee:: 100", "Bolt.md": "status:: active", **SHARING})
    back_up(notes)
    for text in ("<private>fee:: 100</private>", "---\nvisibility: private\n---\nfee:: 100", "fee:: 100", None):
        notes.write({"Atlas.md": text}, days=2)
    lose_store(notes)
    notes.restore()
    assert shown_on_the_first_day(notes) == ["100", "active"]


def test_a_spoilt_record_of_what_is_private_stops_a_restore_and_no_indexing(notes):
    notes.write({"Atlas.md": "fee:: 100"})
    backup = back_up(notes)
    notes.write({"Atlas.md": "<private>fee:: 100</private>"}, days=2)
    notes.context.backups.matching("*.hidden")[0].write_text("[{")
    with pytest.raises(StoreError, match="record of what is private"):
        notes.restore(backup.name)
    notes.write({"Atlas.md": "fee:: 100"}, days=2)
    assert notes.restore(backup.name).changed


def test_doctor_finds_a_spoilt_record_of_what_is_private_before_a_restore_needs_it(notes, capsys):
    notes.write({"Atlas.md": "fee:: 100"})
    back_up(notes)
    notes.write({"Atlas.md": "<private>fee:: 100</private>"}, days=2)
    (record,) = notes.context.backups.matching("*.hidden")
    whole = record.read_bytes()
    record.write_text("[{")
    assert run(["doctor", "--vault", str(notes.path)]) == 1
    assert "record of what is private" in capsys.readouterr().out
    record.unlink()
    notes.index()
    assert (record.read_bytes(), run(["doctor", "--vault", str(notes.path)])) == (whole, 0)


def test_a_rebuild_keeps_when_the_jobs_ran(notes):
    notes.write({"Atlas.md": "fee:: 100"})
    notes.consolidate()
    before = {job.name: job for job in notes.jobs()}
    notes.rebuild()
    after = {job.name: job for job in notes.jobs()}
    assert [job.last_run for job in after.values()] == [job.last_run for job in before.values()]
    assert (after["upkeep"], after["topics"].next_run < before["topics"].next_run) == (before["upkeep"], True)


@pytest.mark.parametrize("harm", ["a table", "its header"])
def test_a_damaged_store_is_kept_as_it_is_and_replaced(harm, notes):
    fees(notes, 2)
    notes.close()
    damage(notes) if harm == "a table" else store_of(notes).write_bytes(b"junk" * 2000)
    damaged = store_of(notes).read_bytes()
    with pytest.raises(StoreError, match="damaged"):
        notes.rebuild()
    aside = notes.restore().set_aside
    assert (aside.kind, aside.file.read_bytes()) == ("damaged", damaged)
    assert notes.values("Atlas", history=True) == ["0", "1"]


def test_restore_passes_over_a_damaged_backup_and_refuses_what_is_no_backup(notes, tmp_path):
    fees(notes, 2)
    newest, older = dated_backups(notes)
    newest.file.write_bytes(newest.file.read_bytes()[:8192])
    (tmp_path / "empty").touch()
    run_sql(shutil.copy(older.file, tmp_path / "newer"), "PRAGMA user_version = 99")
    refused = {
        newest.name: "damaged",
        tmp_path / "empty": "no backup",
        notes.path / "Atlas.md": "no backup",
        tmp_path / "newer": "newer has format 99",
        store_of(notes): "itself",
        "yesterday": "There is no backup",
    }
    for name, cause in refused.items():
        with pytest.raises(ErstwhileError, match=cause):
            notes.restore(name)
    assert (len(dated_backups(notes)), notes.health().revisions, (tmp_path / "empty").read_bytes()) == (2, 2, b"")
    notes.delete_store()
    assert notes.restore().source == older.file


def test_restore_waits_for_an_indexer(notes):
    fees(notes, 1)
    with notes.context.database.indexing(0), pytest.raises(StoreBusyError):
        notes.restore(wait=0)


@pytest.mark.parametrize("harm", ["wrong rows", "damaged pages"])
def test_rebuild_derives_everything_again_and_keeps_the_log(harm, notes):
    def seen():
        return answers(notes), answers(notes, known_at="2025-05-01"), notes.health().revisions

    billing_story(notes)
    before = seen()
    damage(notes, "claims") if harm == "damaged pages" else run_sql(store_of(notes), "DELETE FROM claims")
    notes.rebuild()
    assert seen() == before


def test_the_commands(cli, notes):
    assert "No backups" in cli("backups")
    assert "There is no backup" in cli("restore", code=2)
    name = back_up(billing_story(notes)).name
    notes.delete_store()
    for command, code in (("health", 0), ("doctor", 1)):
        assert "erstwhile restore" in cli(command, code=code)
    assert [backup["name"] for backup in cli("backups", "--json")["backups"]] == [name]
    assert "Restored 4 notes and 4 revisions" in cli("restore")
    assert cli("restore", name, "--json")["set_aside"]["revisions"] == 4
    assert "from 4 revisions" in cli("rebuild")
    assert cli("rebuild", "--json")["notes"] == 4


def test_commits_since_a_backup_get_their_own_times_back(tmp_path):
    with GitNotebook(tmp_path / "vault") as notes:
        notes.init().commit({"Atlas.md": page("Red team")}, "2025-01-10")
        notes.index()
        backup = back_up(notes)
        notes.commit({"Atlas.md": page("Blue team")}, "2025-02-10")
        notes.commit({"Atlas.md": page("Green team")}, "2025-03-10")
        notes.later()
        notes.close()
        notes.let_go()
        notes.git("clean", "-fdx")
        notes.restore(backup.name)
        assert notes.story() == THREE_OWNERS
