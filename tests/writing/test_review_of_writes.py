"""With `serve --review`, nothing reaches the vault that a person has not seen and approved."""

import io
from datetime import timedelta

import pytest

from erstwhile import DeniedError, InvalidArgumentError, StoreError
from erstwhile.operations.review import approve, pending_in, preview
from notebook import FIRST_DAY


@pytest.fixture
def propose(notes):
    notes.write({"Atlas.md": "# Atlas\n\n## Facts\nstatus:: active\n"})

    def call(*arguments, method="write_note", kept_to=None, **named):
        write = notes.propose(method, *arguments, kept_to=kept_to, **named)
        notes.now += timedelta(seconds=1)
        return write

    return call


@pytest.fixture
def review(cli, monkeypatch):
    def call(*answers, flags=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        return cli("review", *flags)

    return call


def waiting(notes):
    return len(pending_in(notes.context).files())


def test_a_person_sees_the_change_and_approves_declines_or_skips_it(notes, propose, review):
    assert (
        propose("Atlas", "Facts", "status:: paused", True).id == propose("Atlas", "Facts", "status:: paused", True).id
    )
    propose("B.md", "S", "[red]b\x7f\U000e0041")
    propose("C.md", "S", "c", kept_to="work")
    assert (notes.values("Atlas", "status"), len(list(notes.path.glob("*.md")))) == (["active"], 1)
    shown = review("what", "approve", "d", "")
    assert "-status:: active\n+status:: paused\n" in shown
    assert "+[red]b\ufffd<U+E0041>" in shown
    assert "1 write approved, 1 declined, 1 skipped." in shown
    assert "status:: paused" in (notes.path / "Atlas.md").read_text()
    assert "0 writes approved" in review()
    assert review("a", flags=["--json"])["approved"] == 1
    assert ((notes.path / "B.md").exists(), "scope: work" in (notes.path / "C.md").read_text()) == (False, True)
    assert "nothing to review" in review()


def test_a_call_that_is_wrong_or_changes_nothing_is_answered_at_once(notes, propose):
    with pytest.raises(InvalidArgumentError):
        propose("../A.md", "S", "x")
    assert propose("Atlas.md", "Facts", "status:: active", True).status == "unchanged"
    with notes.outsider(writes="reviewed") as agent, pytest.raises(DeniedError):
        agent.write_note("Atlas.md", "Facts", "past the review")
    assert waiting(notes) == 0


def test_a_proposal_follows_edits_and_is_made_only_as_shown_and_once(notes, propose):
    write = propose("Atlas.md", "Log", "- one")
    shown = preview(notes.context, write)
    notes.write({"Atlas.md": "# Atlas\nmine\n"})
    assert not approve(notes.context, write, shown)
    assert approve(notes.context, write, preview(notes.context, write))
    assert not approve(notes.context, write, preview(notes.context, write))
    assert (notes.path / "Atlas.md").read_text() == "# Atlas\nmine\n\n## Log\n\n- one\n"


def test_approving_gives_an_agent_no_more_rights_than_it_had(notes, propose, review):
    propose("Atlas.md", "Facts", "gone", True)
    notes.write({"Atlas.md": (text := "## Facts\n<private>mine</private>\n")})
    shown = review("approve", "decline")
    assert ("holds private text" in shown, "is none of these" in shown) == (True, True)
    assert ((notes.path / "Atlas.md").read_text(), waiting(notes)) == (text, 0)


def test_a_decision_is_dated_when_it_was_proposed(notes, propose, review):
    propose("reject", notes.facts("Atlas")[0].id, method="resolve", reason="Wrong.")
    assert notes.values("Atlas", "status") == ["active"]
    review("approve")
    assert f"{FIRST_DAY:%Y-%m-%dT%H:%M}" in (notes.path / "Erstwhile decisions.md").read_text()
    assert notes.values("Atlas", "status") == []


def test_a_write_to_two_notes_is_shown_and_made_as_one(notes, propose, review):
    triple = {"subject": "Atlas", "predicate": "status", "object": "paused"}
    propose("Atlas is paused.", "chat", method="remember", **triple, supersedes=notes.facts("Atlas")[0].id)
    assert len(list(notes.path.rglob("*.md"))) == 1
    assert review("approve").count(".md (new)") == 2
    assert (notes.values("Atlas", "status"), notes.disputes()) == (["paused"], [])


def test_a_purge_reaches_what_waits_and_an_export_says_that_it_does_not(notes, propose, tmp_path):
    propose("B.md", "S", "The code is Blue Heron.")
    propose("Atlas", "S", "more")
    kept = propose("C.md", "S", "other")
    assert "erstwhile review" in notes.export(tmp_path / "log.jsonl").warnings[0]
    assert "1 write" in notes.purge(phrase="blue heron", confirm=False).warnings[0]
    assert waiting(notes) == 3
    notes.purge(phrase="blue heron", confirm=True)
    notes.purge("Atlas.md", confirm=True)
    assert pending_in(notes.context).listed() == ([kept], [])


def test_a_damaged_proposal_hides_no_other_and_the_queue_has_an_end(notes, propose, review, monkeypatch):
    propose("B.md", "S", "b")
    pending_in(notes.context).files()[0].write_text("{")
    propose("C.md", "S", "c")
    monkeypatch.setattr("erstwhile.core.writing.pending.MOST_PENDING", 2)
    with pytest.raises(StoreError, match="not kept"):
        propose("D.md", "S", "d")
    shown = review("approve")
    assert ("Delete the file" in shown, "Written to C.md" in shown) == (True, True)
