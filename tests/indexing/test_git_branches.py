"""Merges, switches of branch and rewritten history, against real repositories."""

import pytest

from git_notebook import BODY, THREE_OWNERS, GitNotebook, page, three_owners


@pytest.fixture
def notes(tmp_path):
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook.init()


def test_a_merge_brings_its_branch_in_at_the_time_of_the_merge(notes):
    notes.commit({"Atlas.md": page("Red team")}, "2025-01-10")
    notes.git("switch", "-c", "side")
    notes.commit({"Atlas.md": page("Pink team")}, "2025-01-15")
    notes.commit({"Atlas.md": page("Blue team")}, "2025-01-20")
    notes.git("switch", "main")
    notes.git("merge", "--no-ff", "-m", "Merge", "side", at="2025-02-10", author="Raj Patel")
    notes.write({}, at="2025-03-01")
    assert notes.story() == [("Red team", None, "2025-02-10"), ("Blue team", "2025-02-10", None)]
    assert notes.blamed() == (notes.git("rev-parse", "HEAD"), "Raj Patel")


def test_an_amended_commit_changes_no_fact_and_takes_over_the_blame(notes):
    commits = three_owners(notes)
    notes.later()
    then, before = notes.now, notes.answers_until(notes.now)
    notes.git("commit", "--amend", "--reset-author", "-m", "Reworded", author="Raj Patel")
    notes.later()
    assert (notes.story(), notes.health().revisions, notes.answers_until(then)) == (THREE_OWNERS, 3, before)
    assert (notes.blamed(), notes.blamed(known_at=then)[0]) == (
        (notes.git("rev-parse", "HEAD"), "Raj Patel"),
        commits[2],
    )


def test_a_reset_is_an_edit(notes):
    three_owners(notes)
    notes.later()
    notes.git("reset", "--hard", "HEAD~1")
    notes.write({}, at="2025-04-01")
    assert notes.story() == [
        *THREE_OWNERS[:2],
        ("Green team", "2025-03-10", "2025-04-01"),
        ("Blue team", "2025-04-01", None),
    ]


def test_a_rebase_brings_in_the_commits_of_others_and_leaves_ones_own(notes):
    notes.commit({"Atlas.md": page("Red team", BODY)}, "2025-01-10")
    notes.git("switch", "-c", "upstream")
    theirs = notes.commit(
        {"Atlas.md": page("Red team", BODY + "\nstatus:: active\n"), "Bolt.md": page("Gold team")}, author="Raj Patel"
    )
    notes.git("switch", "main")
    notes.commit({"Atlas.md": page("Blue team", BODY)}, "2025-02-10")
    notes.later()
    then, before = notes.now, notes.answers_until(notes.now)
    notes.git("rebase", "upstream", at="2025-03-01")
    notes.write({}, at="2025-04-01")
    assert (notes.story(), notes.answers_until(then)) == ([THREE_OWNERS[0], ("Blue team", "2025-02-10", None)], before)
    assert notes.blamed() == (notes.git("rev-parse", "HEAD"), "Ana Ruiz")
    assert notes.blamed(predicate="status") == notes.blamed("Bolt") == (theirs, "Raj Patel")


def test_a_history_that_is_squashed_and_pruned_loses_nothing(notes):
    three_owners(notes)
    notes.later()
    notes.git("reset", notes.git("commit-tree", "-m", "All", "HEAD^{tree}"))
    notes.git("reflog", "expire", "--expire=all", "--all")
    notes.git("prune")
    assert (notes.later().problems, notes.story(), notes.health().revisions) == ([], THREE_OWNERS, 3)


def _to_an_older_branch(notes):
    notes.git("switch", "-c", "old", "HEAD~2")
    return ["Atlas | owned_by | Blue team"]


def _to_a_detached_head(notes):
    notes.git("checkout", "HEAD~3")
    return ["Atlas | owned_by | Red team"]


def _to_a_new_branch_with_work(notes):
    notes.git("switch", "-c", "side")
    notes.later()
    notes.commit({"Atlas.md": page("Gold team"), "Bolt.md": None})
    return ["Atlas | owned_by | Gold team"]


def _to_work_that_is_undone(notes):
    notes.git("switch", "-c", "side")
    notes.commit({"Atlas.md": page("Gold team")})
    notes.later()
    notes.commit({"Atlas.md": page("Green team"), "Bolt.md": None})
    return ["Atlas | owned_by | Green team"]


def _to_an_unrelated_branch(notes):
    notes.git("switch", "--orphan", "pages")
    notes.commit({"Atlas.md": page("Gold team")})
    return ["Atlas | owned_by | Gold team"]


@pytest.mark.parametrize(
    "switch",
    [
        _to_an_older_branch,
        _to_a_detached_head,
        _to_a_new_branch_with_work,
        _to_work_that_is_undone,
        _to_an_unrelated_branch,
    ],
)
def test_another_branch_and_back_ends_no_fact(notes, switch):
    three_owners(notes)
    notes.commit({"Bolt.md": page("Red team", "\n- Ana Ruiz joined Acme yesterday.")})
    notes.later()
    then, before, facts = notes.now, notes.answers_until(notes.now), list(notes.facts(history=True))
    there = switch(notes)
    notes.later()
    assert notes.triples() == there
    away = notes.now
    notes.git("switch", "main")
    notes.later()
    assert (list(notes.facts(history=True)), notes.answers_until(then)) == (facts, before)
    assert (notes.triples(known_at=away), notes.changes(away.replace(hour=10)), notes.disputes()) == (there, [], [])


def test_each_branch_keeps_its_own_history_until_one_is_merged(notes):
    three_owners(notes)
    notes.later()
    notes.git("switch", "-c", "side")
    notes.commit({"Atlas.md": page("Gold team")}, "2025-04-01")
    for branch, last in (("side", ("Gold team", "2025-04-01", None)), ("main", THREE_OWNERS[2])) * 2:
        notes.git("switch", branch)
        notes.later()
        assert notes.story()[-1] == last
    notes.git("merge", "--no-ff", "-m", "Merge", "side", at="2025-05-01")
    notes.write({}, at="2025-06-01")
    assert notes.story()[2:] == [("Green team", "2025-03-10", "2025-05-01"), ("Gold team", "2025-05-01", None)]


def test_an_uncommitted_edit_is_carried_across_a_switch(notes):
    three_owners(notes)
    notes.git("switch", "-c", "side")
    notes.commit({"Bolt.md": page("Red team")})
    notes.write({"Atlas.md": page("Gold team")}, at="2025-04-01")
    notes.git("switch", "main")
    notes.later()
    assert (notes.story()[-1], notes.values("Bolt")) == (("Gold team", "2025-04-01", None), [])


def test_an_untracked_note_belongs_to_no_branch(notes):
    three_owners(notes)
    notes.git("branch", "old", "HEAD~1")
    for owner, at in (("Red team", "2025-04-01"), ("Blue team", "2025-05-01")):
        notes.write({"Bolt.md": page(owner)}, at=at)
    notes.git("switch", "old")
    notes.write({"Bolt.md": page("Gold team")}, at="2025-06-01")
    assert [owner for owner, *_ in notes.story("Bolt")] == ["Red team", "Blue team", "Gold team"]


def test_files_that_git_is_still_checking_out_are_no_edits(notes):
    def finish_the_switch(stage, done, total):
        if stage == "Reading files":
            notes.git("symbolic-ref", "HEAD", "refs/heads/old")

    three_owners(notes)
    notes.git("branch", "old", "HEAD~1")
    notes.later()
    notes.git("checkout", "old", "--", ".")
    notes.later(progress=finish_the_switch)
    notes.git("switch", "main")
    notes.later()
    assert notes.story() == THREE_OWNERS
