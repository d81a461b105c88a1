"""What each release stored opens whole, and gives the answers that it gave then."""

import re
import shutil
from contextlib import closing

import pytest

from erstwhile import __version__
from erstwhile_graph.store.database import Database, rows
from release import RELEASES, approve_waiting_writes, differences, notes_of, recorded, vault_of

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
pytestmark = pytest.mark.usefixtures("config_file")


def test_this_version_has_its_fixtures():
    assert __version__ in [folder.name for folder in RELEASES], "Run `python tests/releases/make.py`."


@each_release
def test_its_store_opens_whole_and_goes_on(release, tmp_path):
    answers = recorded(release)
    with vault_of(release, tmp_path) as notes:
        report = notes.index()
        assert (report.added, report.edited, report.moved, report.deleted, report.commits) == (0, 0, 0, 0, 0)
        assert differences(notes, answers["with the log"]) == []
        approve_waiting_writes(notes)
        assert differences(notes, answers["afterwards"]) == []


def schema_of(file):
    """The statement of each table, index and trigger once the store is opened, without comments and spacing."""
    with closing(Database(file)) as database, database.reading() as db:
        found = rows(db, "SELECT name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat*'")
    return {name: re.findall(r"\w+|\S", re.sub("--.*", "", sql or "")) for name, sql in found}


@each_release
def test_its_store_is_migrated_to_the_schema_of_a_new_one(release, tmp_path):
    shutil.unpack_archive(release / "store.zip", tmp_path)
    assert schema_of(tmp_path / "store.sqlite") == schema_of(tmp_path / "new.sqlite")


@each_release
def test_its_store_gives_the_same_when_the_rules_read_more(release, tmp_path):
    with vault_of(release, tmp_path) as notes:
        with (notes.path / "erstwhile.toml").open("a", encoding="utf-8") as settings:
            settings.write('\n[predicates.lives_in]\ncues = ["{subject} hangs his hat in {object}"]\n')
        notes.index()
        (line,) = notes.explain("Log.md")
        assert len({finding.extractor for finding in line.findings}) == 2
        assert differences(notes, recorded(release)["with the log"]) == []


@each_release
def test_agents_are_shown_nothing_by_its_rules_before_the_first_indexing(release, tmp_path):
    with vault_of(release, tmp_path) as notes, notes.outsider() as agent:
        assert (notes.values("Atlas", "status"), agent.facts(), list(agent.search("active"))) == (["active"], [], [])
        notes.index()
        assert agent.facts("Atlas", "status")
        assert [bool(vault.facts("Old page", known_at="2025-02-01")) for vault in (notes, agent)] == [True, False]


@each_release
def test_its_backup_is_restored(release, tmp_path):
    shutil.unpack_archive(release / "backup.zip", tmp_path / "backups")
    with notes_of(release, tmp_path) as notes:
        notes.restore(*map(str, (tmp_path / "backups").iterdir()))
        assert differences(notes, recorded(release)["with the log"]) == []


@each_release
def test_its_exported_log_is_imported(release, tmp_path):
    with notes_of(release, tmp_path) as notes:
        notes.import_(release / "log.jsonl")
        assert differences(notes, recorded(release)["with the log"]) == []


@each_release
def test_the_markdown_that_it_wrote_is_read_without_its_store(release, tmp_path):
    with notes_of(release, tmp_path) as notes:
        notes.index()
        assert differences(notes, recorded(release)["notes alone"]) == []
