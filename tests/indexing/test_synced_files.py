"""What editors and sync tools do to files loses no history, and makes up none."""

import pytest

from git_notebook import page
from notebook import Notebook

COPIES = [
    "Atlas (Ana Ruiz's conflicted copy 2025-06-11).md",
    "Atlas (conflicted copy 2025-06-11 093612).md",
    "Atlas (Conflicted copy MacBook 202506111430).md",
    "Atlas (In Konflikt stehende Kopie von Ana 2025-06-11).md",
    "Atlas (Case Conflict).md",
    "Atlas.sync-conflict-20250611-093612-ABCDEFG.md",
    "Atlas_conflict-20250611-093612.md",
    "Atlas (SFConflict ana@example.org 2025-06-11-09-36-12).md",
    "Atlas [conflicted].md",
    "Atlas[Conflict 1].md",
    "Atlas (# Edit conflict 2025-06-11 ab12cdC #).md",
    "Atlas_LAPTOP_Jun-11-093612-2025_Conflict.md",
    "Atlas_BACKUP_4711.md",
]
BODY = "\nOne line.\n\nAnother line.\n\nA third line.\n"


def test_conflict_copies_are_reported_and_not_read(notes):
    report = notes.write({"Atlas.md": page("Red team")} | dict.fromkeys(COPIES, page("Blue team")))
    assert {(problem.path, problem.kind) for problem in report.problems} == {(copy, "conflict-copy") for copy in COPIES}
    assert (report.notes, notes.triples()) == (1, ["Atlas | owned_by | Red team"])
    assert notes.write(dict.fromkeys(COPIES), days=1).problems == []


def test_notes_about_conflicts_are_notes_and_a_pattern_brings_a_copy_back(notes):
    names = ["Conflict.md", "Merge conflict (copy).md", "Team (conflict resolution).md", "db_backup_2024.md", COPIES[0]]
    report = notes.write(dict.fromkeys(names, "Text.") | {"erstwhile.toml": 'ignore = ["!Atlas (Ana*"]'})
    assert (report.notes, report.problems) == (5, [])


@pytest.mark.parametrize(("folder", "copies"), [("Mobile Documents/vault", ["Atlas 2.md"]), ("vault", [])])
def test_a_numbered_twin_is_a_conflict_copy_only_in_icloud(tmp_path, folder, copies):
    (tmp_path / folder).mkdir(parents=True)
    with Notebook(tmp_path / folder) as notes:
        twins = {"Atlas.md": page("Red team", BODY), "Atlas 2.md": page("Blue team", BODY)}
        report = notes.write(twins | {"Chapter.md": BODY, "Chapter 2.md": "Other text."})
    assert ([problem.path for problem in report.problems], report.notes) == (copies, 4 - len(copies))


def test_a_copy_does_not_give_away_the_name_of_a_private_note(notes):
    assert len(notes.write(dict.fromkeys(["Atlas.md", COPIES[0]], "---\nvisibility: private\n---\n")).problems) == 1
    assert notes.outsider().health().problems == []


@pytest.mark.parametrize("seen_halfway", [False, True])
def test_a_save_by_way_of_another_file_is_one_change(notes, seen_halfway):
    notes.write({"Atlas.md": page("Red team", "status:: active"), "Other.md": "Text."}, at="2025-01-10")
    (status,) = notes.facts("Atlas", "status")
    (notes.path / "Atlas.md").rename(notes.path / "Atlas.md~")
    notes.put({".Atlas.md.tmp": page("Blue team", "status:: active")})
    if seen_halfway:
        notes.write({}, at="2025-02-10")
    (notes.path / ".Atlas.md.tmp").rename(notes.path / "Atlas.md")
    notes.write({}, at="2025-02-10T09:00:01")
    assert [owner for owner, *_ in notes.spans("Atlas", "owner")] == ["Red team", "Blue team"]
    assert notes.facts("Atlas", "status") == [status]


@pytest.mark.parametrize("seen_halfway", [False, True])
def test_a_moved_folder_keeps_the_history_of_each_note(notes, tmp_path, seen_halfway):
    names = [f"{team}/{name}.md" for team in ("north", "south") for name in ("README", f"Plan {team}")]
    notes.write({f"old/{name}": page("Red team") for name in names} | {"Other.md": "Text."}, at="2025-01-10")
    notes.write({f"old/{name}": page("Blue team") for name in names}, at="2025-02-10")
    before = [(f.id, f.valid_from, f.valid_to, f.recorded_at) for f in notes.facts(history=True)]
    (notes.path / "old").rename(tmp_path / "on its way")
    if seen_halfway:
        notes.write({}, days=30)
    (tmp_path / "on its way").rename(notes.path / "new")
    notes.write({}, minutes=1)
    assert (len(before), [(f.id, f.valid_from, f.valid_to, f.recorded_at) for f in notes.facts(history=True)]) == (
        8,
        before,
    )
    assert {f.sources[0].path for f in notes.facts()} == {f"new/{name}" for name in names}
