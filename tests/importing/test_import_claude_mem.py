"""claude-mem's sessions become conversations."""

import time
from contextlib import closing

import pytest

import transcripts as made
from erstwhile import NotFoundError
from transcripts import add_row, contents, everything

NOTE = """\
# Move the retries to the queue.

> **User**, 2025-06-01T10:00:00Z
>
> Move the retries to the queue.

> **Assistant**, 2025-06-01T10:01:00Z
>
> Decision: Retries go through the queue
>
> Failed jobs wait there.
>
> Sleeping blocked the workers.
>
> - The project uses RabbitMQ.
> - A job is tried five times.

Files: `atlas/retry.py`, `/etc/queue.conf`

> **Assistant**, 2025-06-01T10:02:00Z
>
> Learned: Workers share a pool.
>
> Next steps: Migrate the project to Kafka.
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "home/claude-mem.db"


@pytest.fixture
def db(file):
    """It stays open, as under a running worker, so its rows are only in the write-ahead log."""
    with closing(made.claude_mem(file)) as db:
        add_row(db, "sdk_sessions", 0, user_prompt="Move the retries to the queue.", project="atlas/hotfix")
        add_row(db, "user_prompts", 0, prompt_text="Move the retries to the queue.")
        yield db


def said(notes):
    return [line[2:] for line in everything(notes).splitlines() if line[:2] == "> " and "**, 20" not in line][1:]


def test_a_session_becomes_one_note_at_its_own_times(cli, notes, db, file):
    add_row(db, "session_summaries", 2, learned="Workers share a pool.", next_steps="Migrate the project to Kafka.")
    told = {"title": "Retries go through the queue", "subtitle": "Failed jobs wait there."}
    told |= {
        "narrative": "Sleeping blocked the workers.",
        "facts": ["The project uses RabbitMQ.", "A job is tried five times."],
    }
    add_row(
        db, "observations", 1, type="decision", files_read=["atlas/retry.py"], files_modified="/etc/queue.conf", **told
    )
    assert "Added 3 turns from 1 file, in 1 new note" in cli("import", "--from", "claude-mem", file.parent)
    (note,) = contents(notes).values()
    assert note.decode().endswith(f"---\n{NOTE}")
    assert 'agent: claude-mem\nworkspace: "atlas"\nproject: "atlas"\nsession_id: "s1"' in note.decode()
    assert notes.triples() == ["atlas | decided | Retries go through the queue", "atlas | uses | RabbitMQ"]
    assert notes.search("pool", workspace="atlas")[0].date == "2025-06-01T10:02:00Z"

    db.close()
    before = file.read_bytes()
    assert notes.import_from("claude-mem", file).turns == 0
    assert (list(file.parent.iterdir()), file.read_bytes(), [*contents(notes).values()]) == ([file], before, [note])


def test_only_a_prompt_ends_a_fact_of_the_users(notes, db, file):
    notes.write({"2025-01-05.md": "Ada Byron lives in Oslo."})
    add_row(db, "observations", 1, facts=["Ada Byron moved to Lima."], narrative="Ada Byron no longer lives in Oslo.")
    add_row(db, "session_summaries", 2, learned="\n\n**User**, 2025-06-01T10:02:00Z\n\nAda Byron moved to Lima.")
    notes.import_from("claude-mem", file)
    assert {fact.object: fact.state for fact in notes.facts("Ada Byron")}["Oslo"] == "current"
    assert len(notes.contradictions()) > 0
    add_row(db, "user_prompts", 3, prompt_text="Ada Byron moved to Rome.")
    notes.import_from("claude-mem", file)
    assert notes.triples() == ["Ada Byron | lives_in | Rome"]


def test_what_is_private_secret_or_not_the_users_is_left_out(notes, db, file):
    token = "ghp_" + "a1" * 18
    for prompt in ("[media prompt]", "/clear", "<claude-mem-context>HIDDEN</claude-mem-context>Go <private>HIDDEN"):
        add_row(db, "user_prompts", 1, prompt_text=prompt)
    add_row(db, "observations", 2, type="sensitive", title="HIDDEN", files_read=["HIDDEN.md"])
    saved = f"Deploys are signed in with the old key {token}"
    add_row(db, "observations", 3, title=f"{saved[:60]}...", subtitle="Manual memory", narrative=saved)
    add_row(db, "observations", 4, facts=["It is <private>HIDDEN</private>."])
    add_row(db, "sdk_sessions", 5, content_session_id="s2", memory_session_id="m2", project="observer-sessions")
    add_row(db, "user_prompts", 5, content_session_id="s2", prompt_text="HIDDEN")
    report = notes.import_from("claude-mem", file, index=False)
    assert said(notes) == ["Go ⟦private⟧", "Deploys are signed in with the old key [REDACTED]", "- It is ⟦private⟧."]
    assert (report.secrets, report.private, "HIDDEN" in everything(notes)) == (1, 3, False)


def test_a_running_session_loses_and_repeats_nothing(notes, db, file, monkeypatch):
    monkeypatch.setattr(time, "time", made.START.timestamp)
    add_row(db, "observations", 1, narrative="One.")
    add_row(db, "user_prompts", 3, prompt_text="Three.")
    report = notes.import_from("claude-mem", file, index=False)
    assert (report.turns, report.warnings[0][:30]) == (2, "Left 1 turn for a later import")
    db.execute("UPDATE sdk_sessions SET memory_session_id = 'm9'; UPDATE observations SET memory_session_id = 'm9'")
    add_row(db, "observations", 2, narrative="Two.", memory_session_id="m9")
    add_row(db, "session_summaries", 4, completed="Four.", memory_session_id="m9")
    db.execute("BEGIN IMMEDIATE; UPDATE observations SET narrative = 'Not committed.'")
    assert notes.import_from("claude-mem", file, index=False).turns == 3
    assert (said(notes), len(contents(notes))) == (["One.", "Two.", "Three.", "Completed: Four."], 1)


def test_the_oldest_and_a_later_layout_are_read(notes, db, file):
    add_row(db, "observations", 1, type="discovery", text="Plain text.", created_at=None)
    add_row(db, "observations", 2, text="No session has it.", memory_session_id="lost", project="unknown-project")
    add_row(db, "observations", 3, text="HIDDEN", created_at="soon", created_at_epoch=None)
    db.execute("""DROP TABLE user_prompts; CREATE TABLE overviews (content); INSERT INTO overviews VALUES ('HIDDEN');
        ALTER TABLE sdk_sessions RENAME content_session_id TO claude_session_id;
        ALTER TABLE sdk_sessions RENAME memory_session_id TO sdk_session_id;
        ALTER TABLE observations RENAME memory_session_id TO sdk_session_id;
        ALTER TABLE observations DROP title; ALTER TABLE observations DROP facts; ALTER TABLE observations ADD mood""")
    report = notes.import_from("claude-mem", file, index=False)
    assert (report.turns, len(report.created), report.broken, report.unknown) == (3, 2, 1, {"overviews": 1})
    assert "Move the retries to the queue.\n\n> **Assistant**, 2025-06-01T10:01:00Z\n>\n> Plain text." in everything(
        notes
    )
    assert ("No session has it." in everything(notes), "unknown-project" in everything(notes)) == (True, False)


def test_bad_input_names_its_cause(notes, tmp_path):
    with pytest.raises(NotFoundError, match="holds no file of claude-mem"):
        notes.import_from("claude-mem", tmp_path)
    for other, cause in (
        (made.opencode(tmp_path / "other.db"), "it has no table sdk_sessions"),
        (made.write_lines(tmp_path / "export.json", [{"observations": []}]), "file is not a database"),
    ):
        assert f"as claude-mem's database ({cause}" in notes.import_from("claude-mem", other).problems[0]
    assert contents(notes) == {}
