"""What is kept for an agent before a compaction, and who may see it."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from erstwhile import Vault
from erstwhile.frontends.hooks.pre_compact import write_checkpoint
from erstwhile_graph.errors import StoreError
from git_notebook import GitNotebook
from hook_samples import ATLAS, KEY, tool, transcript_of, working_session

pytestmark = pytest.mark.usefixtures("workspace")


def test_a_checkpoint_holds_the_working_set_and_gives_no_facts(notes, call, workspace):
    write_checkpoint(call("PreCompact", transcript_path=working_session(workspace), custom_instructions="the ledger"))
    (file,) = notes.path.rglob("*.md")
    text = file.read_text("utf-8")
    intent, tasks, decisions, files = (part.strip().split("\n")[1:] for part in text.split("\n## ")[1:])
    assert [line.partition(":")[0] for line in intent] == [
        "- First request",
        "- Later request",
        "- To keep in the summary",
    ]
    assert tasks == ["- Add backoff (in progress)", "- Write tests"]
    assert decisions == ["- User: Never retry a refund.", "- Assistant: I chose a ledger, e.g. a table."]
    assert files == ["- src/retry.py"]
    assert [word for word in ("Pay band", KEY) if word in text] == []
    assert (notes.index().problems, notes.triples(min_confidence=0)) == ([], [])


def test_a_transcript_in_a_private_folder_gives_a_private_checkpoint(notes, call, bundle, workspace, config_file):
    places = f"path = {json.dumps(str(workspace.parent))}\nvault = {json.dumps(str(notes.path))}"
    config_file.write_text(f'[[import]]\nfrom = "claude-code"\n{places}\nprivate = true\nscope = "work"\n', "utf-8")
    write_checkpoint(call("PreCompact", transcript_path=working_session(workspace)))
    notes.index()
    assert [hit.folder for hit in notes.search(type="checkpoint", scope="work")] == ["Erstwhile checkpoints/private"]
    with notes.outsider() as agent:
        assert (agent.search(type="checkpoint"), bundle(source="compact")) == ([], "")


def imported_with_a_checkpoint(notes, call, workspace):
    transcript = transcript_of(workspace, ("user", "Move the Zebra ledger to cold storage."))
    write_checkpoint(call("PreCompact", transcript_path=transcript))
    write_checkpoint(call("PreCompact", transcript_path=transcript, session_id="another"))
    (path,) = notes.import_from("claude-code", transcript).created
    for file in notes.path.glob("Erstwhile checkpoints/*.md"):  # so that the next one has another name
        file.rename(file.with_name(f"2025-06-10 090000 {file.name.split()[-1]}"))
    notes.index()
    return transcript, notes.path / path


def sessions_with_checkpoints(notes, **times):
    with notes.outsider() as agent:
        return {hit.text.partition('session_id: "')[2][:2] for hit in agent.search(type="checkpoint", **times)}


@pytest.mark.parametrize(
    ("old", "new"), [("agent:", "visibility: private\nagent:"), ("Zebra", "<private>Zebra</private>")]
)
def test_a_checkpoint_is_no_more_open_than_its_conversation(old, new, notes, call, bundle, workspace):
    transcript, note = imported_with_a_checkpoint(notes, call, workspace)
    text, files = note.read_text("utf-8"), {f: f.read_bytes() for f in notes.path.glob("Erstwhile checkpoints/*.md")}
    assert (sessions_with_checkpoints(notes), "Zebra" in bundle(source="compact")) == ({"s1", "an"}, True)
    note.write_text(text.replace(old, new), "utf-8")
    write_checkpoint(call("PreCompact", transcript_path=transcript))  # before any indexing
    assert len(list(notes.path.glob("Erstwhile checkpoints/private/*.md"))) == 1
    assert "Zebra" not in bundle(source="compact")
    notes.write({}, days=2)
    assert sessions_with_checkpoints(notes) == sessions_with_checkpoints(notes, known_at="2025-06-11") == {"an"}
    notes.rebuild()
    assert sessions_with_checkpoints(notes) == {"an"}
    note.write_text(text, "utf-8")
    notes.write({}, days=1)
    assert sessions_with_checkpoints(notes) == {"s1", "an"}
    note.write_text(text.replace(old, new), "utf-8")
    notes.close()
    notes.delete_store()
    notes.write({}, days=1)
    assert sessions_with_checkpoints(notes) == {"an"}
    assert {file: file.read_bytes() for file in files} == files


def make_private(conversation):
    conversation.write_text(conversation.read_text("utf-8").replace("agent:", "visibility: private\nagent:"), "utf-8")


@pytest.mark.parametrize("indexed_between", [False, True])
def test_a_deleted_checkpoint_is_hidden_with_its_conversation(indexed_between, notes, call, workspace):
    _, note = imported_with_a_checkpoint(notes, call, workspace)
    notes.put({"erstwhile.toml": "share_deleted = true"})
    before = notes.now + timedelta(days=1)
    shutil.rmtree(notes.path / "Erstwhile checkpoints")
    notes.now += timedelta(days=2)
    if indexed_between:
        notes.index()
    assert sessions_with_checkpoints(notes, known_at=before) == {"s1", "an"}
    make_private(note)
    notes.write({}, days=2)
    assert sessions_with_checkpoints(notes, known_at=before) == {"an"}


def test_the_checkpoints_of_a_deleted_conversation_are_hidden(notes, call, workspace):
    _, note = imported_with_a_checkpoint(notes, call, workspace)
    note.unlink()
    notes.write({}, days=2)
    assert sessions_with_checkpoints(notes) == {"an"}


def test_git_brings_back_no_checkpoint_of_a_private_conversation(notes, call, workspace):
    _, note = imported_with_a_checkpoint(notes, call, workspace)
    make_private(note)
    next(f for f in notes.path.glob("Erstwhile checkpoints/*.md") if "another" in f.read_text("utf-8")).unlink()
    with GitNotebook(notes.path, db=workspace).init() as clone:
        clone.commit({"Plan.md": "Feed the zebra."}, at="2025-03-01")
        shutil.rmtree(notes.path / "Erstwhile checkpoints")
        clone.commit({})
        clone.later()
        with Vault(notes.path, db=workspace, include_private=False) as agent:
            assert [hit.path for hit in agent.search("Zebra", known_at="2025-03-02")] == ["Plan.md"]


def test_a_purged_conversation_takes_its_checkpoints_and_gets_no_more(notes, call, bundle, workspace):
    transcript, note = imported_with_a_checkpoint(notes, call, workspace)
    before = set(notes.path.rglob("*.md"))
    assert len(notes.purge(note, confirm=True).notes) == 2
    write_checkpoint(call("PreCompact", transcript_path=transcript))
    assert (set(notes.path.rglob("*.md")), sessions_with_checkpoints(notes)) == (before, {"an"})
    assert "Zebra" not in bundle(source="compact")


def test_a_purged_phrase_is_not_written_again_from_the_transcript(notes, call, bundle, workspace):
    imported_with_a_checkpoint(notes, call, workspace)
    notes.purge(phrase="zebra ledger", confirm=True)
    assert ("cold storage" in (text := bundle(source="compact")), "Zebra" in text) == (True, False)
    shutil.rmtree(notes.path / "Erstwhile checkpoints")
    shutil.rmtree(notes.path / "Erstwhile conversations")
    todos = [{"content": "Copy the Zebra ledger", "status": "pending"}]
    transcript = transcript_of(
        workspace,
        ("user", f"{'word ' * 59}Zebra ledger, cut short. Always check the Zebra\nledger."),
        ("assistant", [tool("Edit", file_path="zebra/ledger.py"), tool("TodoWrite", todos=todos)]),
    )
    write_checkpoint(call("PreCompact", transcript_path=transcript, custom_instructions="the zebra ledger"))
    notes.import_from("claude-code", transcript, again=True)
    written = [file.read_text("utf-8").lower() for file in notes.path.rglob("*.md")]
    assert [("always check" in text, "zebra" in text) for text in written] == [(True, False)] * 2


def test_tasks_that_were_made_one_by_one_are_kept(notes, call, workspace):
    def created(number, subject):
        return "user", [{"type": "tool_result"}], {"toolUseResult": {"task": {"id": str(number), "subject": subject}}}

    updates = [tool("TaskUpdate", taskId=number, status=to) for number, to in (("1", "completed"), ("3", "deleted"))]
    turns = [created(1, "Read"), created(2, f"Rotate {KEY}"), created(3, "Drop"), ("assistant", updates)]
    write_checkpoint(call("PreCompact", transcript_path=transcript_of(workspace, ("user", "Rotate keys"), *turns)))
    (file,) = notes.path.rglob("*.md")
    (task,) = file.read_text("utf-8").partition("## Open tasks\n")[2].splitlines()
    assert (task.startswith("- Rotate"), KEY in task) == (True, False)


def test_an_agent_lists_and_loads_checkpoints_by_search(notes, call, workspace, monkeypatch):
    for hour, session in enumerate(["s1", "s2", "s1"]):
        at = datetime(2025, 6, 10, 6, tzinfo=UTC) + timedelta(hours=hour)
        monkeypatch.setattr(
            "erstwhile.frontends.hooks.pre_compact.datetime", type("Clock", (), {"now": lambda _, at=at: at})
        )
        transcript = transcript_of(workspace, ("user", f"Mend `step_{hour}` in __init__.py"))
        write_checkpoint(call("PreCompact", "--scope", "work", transcript_path=transcript, session_id=session))
    notes.index()
    with notes.outsider() as agent:
        listed = agent.search(type="checkpoint", workspace="atlas", scope="work")
        assert [hit.text.partition("`step_")[2][:1] for hit in listed] == ["2", "1", "0"]
        assert 'session_id: "s2"' in listed[1].text
        (loaded,) = agent.search(type="checkpoint", session_id="s1", limit=1)
        assert "Mend `step_2` in __init__.py" in loaded.text
        assert agent.search(type="checkpoint", scope="home") == []


def test_after_a_compaction_a_session_gets_its_own_checkpoint_even_from_a_broken_store(notes, call, bundle, workspace):
    notes.write({"Atlas.md": ATLAS})
    write_checkpoint(call("PreCompact", transcript_path=working_session(workspace)))
    assert "Add backoff" in bundle(source="compact")
    assert "Add backoff" not in bundle(source="startup") + bundle(source="compact", session_id="s2")
    assert "Add backoff" not in bundle("--scope", "work", source="compact")
    notes.close()
    (notes.path / ".erstwhile/store.sqlite").write_bytes(b"no database" * 500)
    with pytest.raises(StoreError):
        bundle(source="compact", told=(told := []))
    assert "Add backoff" in told[0]
