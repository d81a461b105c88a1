import os
import subprocess
import sys

import pytest

import erstwhile
from erstwhile.operations import index as index_operation
from notebook import billing_story
from systems import ON_WINDOWS


def test_version():
    result = subprocess.run(
        [sys.executable, "-m", "erstwhile", "--version"], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == erstwhile.__version__


def test_index_reports_counts_and_each_problem_with_its_line(cli, notes):
    notes.put({"Atlas.md": "status:: active", "Audit.md": "\\\ndue:: 03/04/2025"})
    printed = cli("index")
    assert "2 notes (2 added): 1 fact, 0 contradictions." in printed
    assert "Audit.md:2: The date “03/04/2025”" in printed
    assert cli("index", notes.path, "--date-order", "dmy", "--json")["problems"] == []


def test_each_query_shows_its_quoted_lines(cli, notes):
    fact_id = billing_story(notes).facts("billing")[0].id
    for command in (
        ["facts", "billing"],
        ["timeline", "billing"],
        ["entity", "billing"],
        ["contradictions"],
        ["blame", fact_id],
        ["changes", "2025"],
    ):
        printed = cli(*command)
        assert "meetings/2025-06-10 Sync.md:1" in printed, command
        assert "The Payments team took over" in printed, command
        assert cli(*command, "--json")["protocol_version"] == 1


def test_json_has_the_fields_of_the_records(cli, notes):
    billing_story(notes)
    (fact,) = cli("facts", "billing service", "--predicate", "owner", "--as-of", "2025-03-01", "--json")["facts"]
    assert list(fact) == list(erstwhile.Fact.__dataclass_fields__)
    assert (fact["object"], fact["valid_from"], fact["valid_to"]) == ("Platform team", "2024-01", "2025-04-01")


def test_a_timeline_is_drawn_as_bars_in_their_places(cli, notes):
    billing_story(notes)
    first, second = (line for line in cli("timeline", "billing").splitlines() if "█" in line)
    assert first.index("█") == 0
    assert second.index("█") == first.rindex("█") + 1


def test_a_query_picks_up_edits_but_makes_no_store(cli, notes, monkeypatch):
    notes.put({"a/Atlas.md": "status:: active"})
    assert "erstwhile index" in cli("facts", code=2)
    assert not (notes.path / ".erstwhile").exists()
    cli("index")
    notes.put({"a/Atlas.md": "status:: paused"})
    monkeypatch.chdir(notes.path / "a")
    assert [fact["object"] for fact in cli("facts", "--json")["facts"]] == ["paused"]


def test_check_fails_until_the_notes_agree(cli, notes):
    billing_story(notes)
    assert "stale" in cli("contradictions", "--check", code=1)
    notes.put({"Billing service.md": "---\nowner: Payments team\n---\n"})
    assert "No contradictions." in cli("contradictions", "--check")


def test_did_you_mean(cli, notes):
    billing_story(notes)
    for command in ("facts", "timeline", "entity"):
        assert "Did you mean “Billing service”?" in cli(command, "biling service")


@pytest.mark.parametrize(
    "arguments", [["facts", "--as-of", "soonish"], ["facts", "--nonsense"], ["contradictions", "--kind", "odd"]]
)
def test_errors_exit_with_2_and_have_the_envelope(arguments, cli, notes):
    billing_story(notes)
    assert cli(*arguments, code=2).startswith("error: ")
    assert cli(*arguments, "--json", code=2)["error"] == "invalid_params"


def test_a_notes_text_cannot_drive_the_terminal(cli, notes):
    notes.write({"Atlas.md": "motto:: [bold red]loud[/] :smile: \x1b]0;title\x07"})
    printed = cli("facts") + cli("timeline", "Atlas") + cli("entity", "Atlas")
    assert "[bold red]loud[/] :smile:" in printed
    assert "\x1b" not in printed


def test_doctor_names_each_problem_with_its_remedy(cli, notes):
    assert "Run `erstwhile index`" in cli("doctor", code=1)
    notes.write({"Atlas.md": "---\na: b: c\n---\n"})
    assert "Atlas.md:2: The frontmatter is not valid YAML" in cli("doctor", code=1)
    notes.put({"Atlas.md": "mended"})
    assert cli("doctor", "--json")["ok"]
    assert "does not exist" in cli("doctor", "--vault", "nowhere", code=1)


def test_doctor_misses_the_model(cli, notes, no_model):
    notes.write({"Atlas.md": "text"})
    assert "`erstwhile index` while online" in cli("doctor", code=1)


def test_the_demo_answers_from_the_real_pipeline(cli):
    now, then, known, disputes, timeline = (answer["reply"] for answer in cli("demo", "--json")["answers"])
    assert [reply["facts"][0]["object"] for reply in (now, then, known)] == [
        "Payments team",
        "Platform team",
        "Platform team",
    ]
    assert [(found["kind"], found["sides"][0]["sources"][0]["path"]) for found in disputes["contradictions"]] == [
        ("stale", "services/Billing service.md")
    ]
    assert {entry["kind"] for entry in timeline["entries"]} == {"fact", "mention"}


def test_the_demo_keeps_a_copy_only_in_a_new_folder(cli, notes, tmp_path):
    notes.put({"Mine.md": "text"})
    assert "is not empty" in cli("demo", "--vault", notes.path, code=2)
    assert "Payments team" in cli("demo", "--vault", tmp_path / "example")
    assert (
        cli("facts", "Tomas", "--predicate", "role", "--vault", tmp_path / "example", "--json")["facts"][0]["object"]
        == "Principal Engineer"
    )


def test_the_home_folder_is_not_taken_for_a_vault(cli, notes, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(notes.path))
    assert "--vault" in cli("index", code=2)


def test_a_locale_that_cannot_spell_a_name_deletes_nothing(notes):
    notes.write({"Café.md": "status:: active"})
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    if ON_WINDOWS:  # where the locale does not decide
        ascii_only["PYTHONIOENCODING"] = "ascii"
    command = [sys.executable, "-m", "erstwhile", "facts", "--vault", notes.path]
    assert b'"status:: active"' in subprocess.run(command, env=ascii_only, capture_output=True, check=True).stdout
    assert notes.health().revisions == 1


def test_a_closed_pipe_does_not_pass_a_failing_check(notes):
    billing_story(notes)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "erstwhile", "contradictions", "--check", "--json", "--vault", notes.path]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_explain_takes_a_path_from_the_current_folder(cli, notes, monkeypatch):
    notes.write({"a/Atlas.md": "**Owner:** [red]Ana\nStatus: active\n", "b/Atlas.md": "status:: paused"})
    monkeypatch.chdir(notes.path / "a")
    printed = cli("explain", "Atlas.md")
    assert "[red]Ana" in printed
    assert "fields (key-value), confidence" in printed
    (line,) = cli("explain", "../b/Atlas.md:1", "--json")["explanations"]
    assert (line["path"], line["findings"][0]["object"]) == ("b/Atlas.md", "paused")
    assert "2 notes answer" in cli("explain", "Atlas", code=2)


def test_an_empty_answer_tells_of_facts_below_min_confidence(cli, notes):
    notes.write({"Atlas.md": "Status: active"})
    assert "A lower `min_confidence` gives 1" in cli("facts", "Atlas", "--min-confidence", "1")


def test_remember_indexes_once_and_also_before_if_a_note_was_edited(notes, cli, monkeypatch):
    runs, run_indexer = [], index_operation.run_indexer
    monkeypatch.setattr(index_operation, "run_indexer", lambda *a, **k: runs.append(1) or run_indexer(*a, **k))
    notes.write({"Atlas.md": "status:: active"})
    cli("remember", "Tea is at four.")
    assert len(runs) == 1 + 1
    notes.put({"Atlas.md": "status:: paused"})
    cli("remember", "Atlas is done.", "--subject", "Atlas", "--predicate", "status", "--object", "done")
    assert (len(runs), [fact["object"] for fact in cli("facts", "Atlas", "--json")["facts"]]) == (2 + 2, ["done"])


def test_a_memory_that_cannot_be_indexed_is_reported_as_saved_with_the_cause(notes, cli, monkeypatch, tmp_path):
    notes.write({"Atlas.md": "status:: active"})
    monkeypatch.setenv("ERSTWHILE_MODEL", str(tmp_path))
    told = cli("remember", "Tea is at four.")
    assert ("It is saved" in told, "has no tokenizer.json" in told) == (True, True)


def test_an_offset_past_the_end_does_not_say_that_there_is_nothing(notes, cli):
    billing_story(notes)
    told = cli("contradictions", "--check", "--offset", 5, code=1)
    assert ("No contradictions" in told, "past the end" in told) == (False, True)


def test_help_groups_the_commands_by_what_a_user_is_doing(cli):
    shown = cli("--help")
    order = ("─ Start", "demo", "─ Ask your notes", "entity", "─ Remember and write", "forget", "─ Move,", "mirror")
    places = [shown.index(words if words[0] == "─" else f"│ {words}") for words in order]
    assert (places, "─ Commands" in shown) == (sorted(places), False)
