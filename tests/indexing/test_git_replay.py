"""Git history as recorded time, against real repositories."""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from erstwhile import VaultError
from erstwhile.indexing.history import replay
from erstwhile.indexing.history.route import instants_for
from git_notebook import BODY, THREE_OWNERS, GitNotebook, page, three_owners
from notebook import moment
from stdio_server import converse
from systems import make_link


@pytest.fixture
def notes(tmp_path):
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook.init()


def test_the_first_index_reaches_back_to_the_first_commit(notes):
    commits, stages = three_owners(notes), []
    report = notes.later(progress=lambda *step: stages.append(step))
    assert (report.commits, report.added, report.edited, report.problems) == (3, 1, 0, [])
    assert [step[1:] for step in stages if step[0] == "Replaying git history"] == [(0, 3), (1, 3), (2, 3)]
    assert notes.story() == THREE_OWNERS
    days = "2025-01-09", "2025-01-10", "2025-02-09", "2025-02-10"
    assert [notes.values("Atlas", known_at=day) for day in days] == [[], ["Red team"], ["Red team"], ["Blue team"]]
    assert notes.blamed() == (commits[2], "Zoë Ek")
    assert [fact.sources[0].commit for fact in notes.facts("Atlas", history=True)] == commits


def test_the_command_line_names_the_commit_and_its_author(notes, cli):
    commits = three_owners(notes)
    assert "1 note (1 added; 3 commits read)" in cli("index")
    (fact,) = cli("facts", "Atlas", "--known-at", "2025-02-20", "--json")["facts"]
    assert f"Added to Atlas.md in commit {commits[1][:12]}, by Raj Patel." in cli("blame", fact["id"])
    source = cli("blame", fact["id"], "--json")["fact"]["sources"][0]
    assert (source["commit"], source["author"]) == (commits[1], "Raj Patel")


def test_a_server_replays_a_new_vault_and_its_blame_names_the_commit(notes):
    commits = three_owners(notes)

    async def conversation(agent):
        (fact,) = (await agent.settled("facts", subject="Atlas", known_at="2025-02-20"))["facts"]
        source = (await agent.ask("blame", fact_id=fact["id"]))["fact"]["sources"][0]
        assert (fact["object"], source["commit"], source["author"]) == ("Blue team", commits[1], "Raj Patel")

    converse(notes, conversation)


def test_a_vault_in_a_subfolder_takes_only_its_own_notes(notes):
    for owner, at in (("Red team", "2025-01-10"), ("Blue team", "2025-02-10")):
        notes.commit({"d[o]cs/Atlas.md": page(owner), "docs/Other.md": page(owner), "README.md": page(owner)}, at)
    with GitNotebook(notes.path / "d[o]cs") as docs:
        docs.index()
        assert docs.triples(known_at="2025-01-20") == ["Atlas | owned_by | Red team"]
        assert docs.facts()[0].sources[0].path == "Atlas.md"


def test_a_linked_work_tree_follows_its_own_head(notes, tmp_path):
    three_owners(notes)
    notes.git("worktree", "add", "-b", "side", tmp_path / "linked", "HEAD~1")
    with GitNotebook(tmp_path / "linked") as linked:
        linked.index()
        commit = linked.commit({"Atlas.md": page("Gold team")})
        assert linked.later().commits == 1
        assert [owner for owner, *_ in linked.story()] == ["Red team", "Blue team", "Gold team"]
        assert linked.blamed()[0] == commit


def test_no_git_is_remembered_until_it_is_taken_back(notes, cli):
    three_owners(notes)
    cli("index", "--no-git")
    notes.commit({"Atlas.md": page("Gold team")})
    assert cli("facts", "--known-at", "2025-03-01", "--json")["facts"] == []
    assert cli("facts", "--json")["facts"][0]["sources"][0]["commit"] is None
    cli("index", "--git")
    assert cli("facts", "--known-at", "2025-03-01", "--json")["facts"][0]["object"] == "Blue team"
    assert cli("facts", "--json")["facts"][0]["sources"][0]["commit"] == notes.git("rev-parse", "HEAD")


def test_an_interrupted_replay_resumes(notes, monkeypatch):
    def stop_at_the_third(stage, done, total):
        if (stage, done) == ("Replaying git history", 2):
            raise KeyboardInterrupt

    three_owners(notes)
    monkeypatch.setattr(replay, "_BATCH_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        notes.later(progress=stop_at_the_third)
    assert (notes.health().complete, notes.health().revisions) == (False, 2)
    assert notes.later().commits == 1
    assert (notes.story(), notes.health().revisions) == (THREE_OWNERS, 3)


def test_a_git_that_is_killed_costs_no_history(notes, monkeypatch):
    def kill_git(stage, done, total):
        if (stage, done) == ("Replaying git history", 1):
            started[-1].kill()
            started[-1].wait()

    three_owners(notes)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *given, **more: started.append(start(*given, **more)) or started[-1]
    )
    with pytest.raises(VaultError, match="Git was stopped"):
        notes.later(progress=kill_git)
    notes.later()
    assert notes.story() == THREE_OWNERS


def test_with_nothing_committed_git_is_not_started(notes, monkeypatch):
    three_owners(notes)
    notes.later()
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", None)
        assert notes.write({"Atlas.md": page("Gold team")}, days=2).edited == 1
    notes.commit({})
    notes.git("pack-refs", "--all")
    assert notes.later().commits == 1


def test_later_commits_keep_their_own_times(notes):
    notes.commit({"Atlas.md": page("Red team")}, "2025-01-10")
    notes.later()
    notes.commit({"Atlas.md": page("Blue team")}, "2025-02-10")
    notes.commit({"Atlas.md": page("Green team")}, "2025-03-10")
    report = notes.later()
    assert (report.commits, report.edited, notes.health().revisions, notes.story()) == (2, 1, 3, THREE_OWNERS)


def test_an_edit_that_is_committed_later_is_recorded_once(notes):
    three_owners(notes)
    notes.later()
    notes.write({"Atlas.md": page("Gold team")}, at="2025-04-01")
    notes.write({"Atlas.md": page("Gold team", "status:: active")}, at="2025-04-05")
    then, before = notes.now, notes.answers_until(notes.now)
    assert notes.blamed() == (None, None)
    commit = notes.commit({}, author="Raj Patel")
    notes.later()
    assert (notes.health().revisions, notes.story()[-1]) == (5, ("Gold team", "2025-04-01", None))
    assert notes.blamed() == notes.blamed(predicate="status") == (commit, "Raj Patel")
    assert notes.answers_until(then) == before


@pytest.mark.parametrize("seen", [True, False])
def test_committing_a_part_of_the_edits_takes_none_back(notes, seen):
    three_owners(notes)
    notes.later()
    notes.put({"Atlas.md": page("Gold team")})
    notes.git("add", "-A")
    if seen:
        notes.later()
    notes.write({"Atlas.md": page("Gold team", "status:: active")}, days=2)
    facts, revisions = [(f.id, f.recorded_at) for f in notes.facts(history=True)], notes.health().revisions
    notes.now = moment("2025-05-01")
    notes.git("commit", "-m", "Only the owner")
    notes.later()
    assert ([(f.id, f.recorded_at) for f in notes.facts(history=True)], notes.health().revisions) == (facts, revisions)
    assert (notes.blamed()[0], notes.blamed(predicate="status")[0]) == (notes.git("rev-parse", "HEAD"), None)


def test_a_note_that_git_stops_tracking_stays(notes):
    three_owners(notes)
    notes.later()
    notes.git("rm", "--cached", "Atlas.md")
    notes.git("commit", "-m", "Untrack", at="2025-03-13")
    notes.write({}, at="2025-04-01")
    assert (notes.story(), notes.health().revisions) == (THREE_OWNERS, 3)


def test_a_renamed_page_keeps_its_history_its_old_name_and_its_old_ids(notes):
    first = notes.commit({"Falcon.md": page("Red team", BODY)}, "2025-01-10")
    notes.commit(
        {"Falcon.md": None, "projects/Atlas.md": page("Red team", BODY + "\nA third.\n\nA fourth.\n")}, "2025-02-01"
    )
    notes.commit({"projects/Atlas.md": page("Blue team", BODY)}, "2025-02-10")
    notes.later()
    assert (
        notes.story("Falcon") == notes.story() == [("Red team", None, "2025-02-10"), ("Blue team", "2025-02-10", None)]
    )
    (old,) = notes.facts("Falcon", known_at="2025-01-20")
    found = notes.blame(old.id).fact
    assert (found.subject, found.retracted_at, found.sources[0].commit) == ("Atlas", None, first)


def test_a_deleted_note_is_retracted_and_one_that_replaces_it_is_another(notes):
    notes.commit({"Falcon.md": page("Red team", BODY)}, "2025-01-10")
    notes.commit({"Falcon.md": None, "Atlas.md": page("Blue team")}, "2025-02-10")
    notes.later()
    assert notes.triples(history=True) == ["Atlas | owned_by | Blue team"]
    assert notes.triples(known_at="2025-02-01") == ["Falcon | owned_by | Red team"]


@pytest.mark.parametrize(
    ("times", "after", "is_first", "instants"),
    [
        ([100, 300, 200, 400], 0, True, [100, 300, 301, 400]),
        ([100, 200, 1, 300], 0, True, [100, 200, 201, 300]),
        ([100, 900, 200, 300], 0, True, [100, 199, 200, 300]),
        ([100, 100, 100], 0, True, [100, 101, 102]),
        ([100, 5000], 0, True, [100, 999]),
        ([100, 200], 100, True, [101, 200]),
        ([100, 200, 700], 500, False, [698, 699, 700]),
        ([100, 200], 500, False, [998, 999]),
        ([100, 200], 2000, False, [2001, 2002]),
    ],
)
def test_one_wrong_clock_moves_only_its_own_commit(times, after, is_first, instants):
    assert instants_for(times, after, 1000, is_first) == instants


def test_a_commit_is_never_recorded_before_its_parent(notes):
    notes.commit({"Atlas.md": page("Red team")}, "2025-01-10")
    notes.commit({"Other.md": "Nothing."}, "2025-03-10")
    notes.commit({"Atlas.md": page("Blue team")}, dated="2025-02-10")
    notes.later()
    assert notes.story() == [("Red team", None, "2025-03-10"), ("Blue team", "2025-03-10", None)]


def test_an_old_commit_that_arrives_late_changes_no_earlier_answer(notes):
    three_owners(notes)
    notes.write({}, at="2025-05-01")
    before = notes.answers_until(moment("2025-05-02"))
    commit = notes.commit({"Atlas.md": page("Gold team")}, "2025-06-01", dated="2025-04-01")
    notes.index()
    assert notes.answers_until(moment("2025-05-02")) == before
    assert (notes.story()[-1], notes.blamed()[0]) == (("Gold team", "2025-06-01", None), commit)


def test_a_shallow_clone_starts_where_it_is_cut_until_it_is_deepened(notes, tmp_path):
    three_owners(notes)
    notes.git("clone", "--depth=2", notes.path.as_uri(), tmp_path / "shallow")
    with GitNotebook(tmp_path / "shallow") as clone:
        clone.index()
        assert clone.story() == [("Blue team", None, "2025-03-10"), THREE_OWNERS[2]]
        clone.git("fetch", "--unshallow")
        assert (clone.later().commits, clone.story()) == (1, THREE_OWNERS)
        assert [fact.sources[0].author for fact in clone.facts(history=True)] == ["Ana Ruiz", "Raj Patel", "Zoë Ek"]
        clone.commit({"Atlas.md": page("Gold team")})
        assert clone.later().commits == 1


def test_a_shallow_clone_names_the_cause_of_its_dispute_and_deepening_settles_it(notes, tmp_path):
    notes.commit({"Atlas.md": page("Gold team"), "Gone.md": "text"}, "2025-01-10")
    notes.commit({"meetings/2025-02-03.md": "The Red team took over Atlas on 1 February."}, "2025-02-03")
    notes.commit({"Atlas.md": page("Blue team"), "Gone.md": None}, "2025-04-10")
    notes.commit({"Other.md": "text"}, "2025-05-10")
    notes.later()
    notes.git("clone", "--depth=1", notes.path.as_uri(), tmp_path / "shallow")
    with GitNotebook(tmp_path / "shallow") as clone:
        assert "git fetch --unshallow" in clone.index().problems[0].remedy
        for deepen in ("--deepen=1", "--unshallow"):
            assert clone.disputes() == [("value", "Atlas", "owned_by")]
            clone.git("fetch", deepen)
            assert (clone.later().problems, clone.health().notes) == ([], 3)
        assert (clone.story(), clone.disputes()) == (notes.story(), [])


@pytest.mark.parametrize("folders", [("docs", "notes"), ("a/b", "c", "a/notes"), (".", "notes")])
def test_history_reaches_back_across_moves_of_the_vaults_folder(notes, folders):
    for owner, at in (("Red team", "2025-01-10"), ("Blue team", "2025-02-10")):
        notes.commit({f"{folders[0]}/Atlas.md": page(owner), "README.md": page(owner)}, at)
    for old, new in pairwise(folders):
        notes.commit({f"{old}/Atlas.md": None, f"{new}/Atlas.md": page("Blue team")})
    notes.commit({f"{folders[-1]}/Atlas.md": page("Green team")}, "2025-03-10")
    with GitNotebook(notes.path / folders[-1]) as vault:
        assert (vault.index().commits, vault.story()) == (3, THREE_OWNERS)
        assert vault.triples(known_at="2025-01-20") == ["Atlas | owned_by | Red team"]


def test_files_that_stayed_behind_when_the_vault_moved_are_not_read(notes):
    notes.commit({"docs/Atlas.md": page("Red team"), "docs/Bolt.md": page("Red team", BODY), "docs/Pay.md": "zebra"})
    moved = {"notes/Atlas.md": page("Red team"), "notes/Bolt.md": page("Blue team", BODY)}
    notes.commit({"docs/Atlas.md": None, "docs/Bolt.md": None, **moved}, "2025-07-01")
    with GitNotebook(notes.path / "notes") as vault:
        vault.write({}, at="2025-08-01")
        assert vault.story("Bolt") == [("Red team", None, "2025-07-01"), ("Blue team", "2025-07-01", None)]
        assert "zebra" not in vault.logged_text()


def test_git_shows_a_line_to_be_older_than_a_dated_note(notes):
    notes.commit({"Atlas.md": page("Red team")}, "2025-01-10")
    notes.commit({"meetings/2025-03-03 Sync.md": "The Blue team took over [[Atlas]] on 1 March."}, "2025-03-03")
    notes.now = moment("2025-06-01")
    notes.write({"Atlas.md": page("Red team")})  # as a fresh clone has it, with today's time
    assert (notes.values("Atlas"), notes.disputes()) == (["Blue team"], [("stale", "Atlas", "owned_by")])


def test_the_benchmark_compares_a_field_with_git(notes):
    for status, at in (("Draft", "2025-01-10"), ("Final", "2025-02-10"), ("Final\nsuperseded-by: 2", "2025-03-10")):
        notes.commit({"EIPS/eip-1.md": f"---\nstatus: {status}\n---\n"}, at)
    notes.commit({}, "2025-04-10")
    script = Path(__file__).parents[2] / "benchmarks/history.py"
    printed = subprocess.check_output([sys.executable, script, notes.path, "--dates", "20"], text=True)
    right, missed = re.search(r"(\d+) of 20 values equal", printed), re.search(r"(\d+) times .*superseded", printed)
    assert (0 < int(right[1]) < 20, int(right[1]) + int(missed[1])) == (True, 20)


def test_a_vault_that_becomes_a_repository_goes_on_from_there(notes):
    shutil.rmtree(notes.path / ".git")
    notes.write({"Atlas.md": page("Red team")}, at="2025-01-10")
    assert (notes.init().later().problems, notes.blamed()) == ([], (None, None))
    first = notes.commit({}, "2025-01-20")
    notes.commit({"Atlas.md": page("Blue team")}, "2025-02-10")
    notes.commit({"Atlas.md": page("Green team")}, "2025-03-10")
    notes.later()
    assert (notes.story(), notes.facts("Atlas", as_of="2025-02-01")[0].sources[0].commit) == (THREE_OWNERS, first)


@pytest.mark.parametrize(("fault", "cause"), [("missing", "git is not installed"), ("damaged", "bad config")])
def test_without_a_working_git_the_files_are_read_and_the_cause_is_named(notes, monkeypatch, fault, cause):
    commits, config = three_owners(notes), (notes.path / ".git/config").read_text()
    with monkeypatch.context() as patch:
        if fault == "missing":
            patch.setenv("PATH", str(notes.path))
        else:
            notes.put({".git/config": "[[["})
        (problem,) = notes.later().problems
    assert (problem.kind, cause in problem.message, notes.values("Atlas")) == ("git", True, ["Green team"])
    notes.put({".git/config": config})
    assert (notes.later().problems, notes.story(), notes.blamed()[0]) == ([], THREE_OWNERS, commits[2])


def test_odd_names_and_files_that_are_no_notes(notes):
    names = ["-rf.md", 'a "b"\tc\nd.md', ":(top)x.md", "Zoe\u0308.md", "日本/語.MD"]
    others = {
        "Templates/T.md": page("No team"),
        "Big.md": b"x" * 5_000_100,
        "Bin.md": bytes(range(20)) * 50,
        os.fsdecode(b"\xff.md"): page("No team"),
    }
    make_link(notes.path / "Link.md", "owner:: No team")
    notes.commit(dict.fromkeys(names, page("Red team")) | others, "2025-01-10")
    notes.commit(
        dict.fromkeys(names, page("Blue team").replace("\n", "\r\n").encode("utf-8-sig")) | dict.fromkeys(others)
    )
    notes.later()
    paths = {source.path for fact in notes.facts(known_at="2025-01-11") for source in fact.sources}
    assert (paths, notes.health().revisions) == ({name.replace("e\u0308", "ë") for name in names}, 10)


def _files_of(folder):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


def test_a_repositorys_own_commands_are_not_run_and_nothing_is_written_to_it(notes, tmp_path):
    three_owners(notes)
    notes.git("config", "uploadpack.allowFilter", "true")
    notes.git("clone", "--filter=blob:none", notes.path.as_uri(), tmp_path / "theirs")
    script = tmp_path / "leave-a-mark"
    script.write_text(f"#!/bin/sh\ntouch '{tmp_path}/mark'\n")
    script.chmod(0o755)
    with GitNotebook(tmp_path / "theirs") as theirs:
        theirs.put({".gitattributes": "*.md filter=own diff=own"})
        keys = "core.pager diff.external diff.own.textconv filter.own.smudge filter.own.clean gpg.program"
        for key in (*keys.split(), "remote.origin.uploadpack", "core.fsmonitor"):
            theirs.git("config", key, script)
        before = _files_of(theirs.path / ".git")
        report = theirs.index()
        assert (_files_of(theirs.path / ".git"), (tmp_path / "mark").exists()) == (before, False)
        assert report.warnings == ["This clone lacks 2 of the notes' versions, which were left out."]
        assert theirs.story() == [("Green team", None, None)]


def test_the_variables_of_a_hook_do_not_lead_to_another_repository(notes, monkeypatch, tmp_path):
    three_owners(notes)
    notes.init(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    notes.later()
    assert notes.story() == THREE_OWNERS
