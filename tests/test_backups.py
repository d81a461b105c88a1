import shutil
import stat

import pytest

from erstwhile import StoreError
from erstwhile.backups import KEPT
from notebook import Notebook, billing_story
from store_files import back_up, damage, run_sql, store_of


def fees(notes, days):
    for day in range(days):
        notes.write({"Atlas.md": f"fee:: {day}"}, days=2)
        back_up(notes)


def sizes(notes):
    return [backup.revisions for backup in notes._backups.listed()]


def test_a_backup_is_outside_the_vault_and_only_its_user_can_read_it(notes):
    backup = back_up(billing_story(notes))
    assert (backup.kind, backup.notes, backup.revisions, backup.made_at) == ("backup", 4, 4, notes.now)
    assert not backup.file.is_relative_to(notes.path)
    assert list(backup.file.parent.iterdir()) == [backup.file]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (backup.file, backup.file.parent)] == [0o600, 0o700]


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
    shutil.rmtree(notes.path / ".erstwhile")
    notes.index(allow_empty=True)
    for _ in range(KEPT + 1):
        back_up(notes)
    assert sizes(notes) == [1] * KEPT + [2, 1]


@pytest.mark.parametrize("harm", ["pages", "UPDATE texts SET zlib = x'00'", "DELETE FROM revisions WHERE id = 2"])
def test_a_damaged_store_changes_no_backup(harm, notes):
    fees(notes, 2)
    before = {file: file.read_bytes() for file in notes._backups.folder.iterdir()}
    damage(notes) if harm == "pages" else run_sql(store_of(notes), harm)
    with pytest.raises(StoreError, match=r"store\.sqlite is damaged"):
        back_up(notes)
    assert {file: file.read_bytes() for file in notes._backups.folder.iterdir()} == before


def test_a_missing_store_offers_a_restore_before_a_new_history_starts(notes):
    fees(notes, 2)
    shutil.rmtree(notes.path / ".erstwhile")
    for attempt in (notes.index, notes.facts):
        with pytest.raises(StoreError, match=r"missing.*revisions: 2.*erstwhile restore"):
            attempt()
    assert not store_of(notes).exists()
    notes.index(allow_empty=True)
    assert notes.index().notes == 1


def test_backups_follow_a_vault_that_is_moved_but_not_one_that_is_copied(notes, tmp_path):
    fees(notes, 2)
    notes.close()
    with Notebook(shutil.copytree(notes.path, tmp_path / "copy")) as copy:
        back_up(copy)
        assert (sizes(copy), sizes(notes)) == ([2], [2, 1])
    with Notebook(notes.path.rename(tmp_path / "moved")) as moved:
        back_up(moved)
        assert (sizes(moved), sizes(notes)) == ([2, 2, 1], [])


def test_a_data_folder_that_cannot_be_written_is_named(notes, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "file"))
    with pytest.raises(StoreError, match=r"cannot be written.*ERSTWHILE_DATA"):
        back_up(billing_story(notes))
