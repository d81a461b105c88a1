import io
import shutil
import subprocess
import sys

import pytest

from erstwhile import InvalidArgumentError, NotFoundError
from erstwhile_extractors.markdown import private
from erstwhile_graph.store.tombstones import MARK
from git_notebook import GitNotebook, page
from mock_llm import MINDS, inferred
from notebook import FIRST_DAY, Notebook
from store_files import back_up, damage, files_with, run_sql

SECRET = "Zanzibar Quokka"
WORDS = ("zanzibar", "quokka")
NESTS = f"Raj Patel hangs his hat in {SECRET}."
DIARY = "---\nowner: Zanzibar Ltd\n---\nThe quokka was moved to a safe place today.\n"
KILLED = """
import os, sys
from erstwhile import Vault
from erstwhile.operations.backup import purges
from erstwhile_graph.store.database import Database

calls = []

def dying(work):
    def counted(*arguments):
        calls.append(work)
        if len(calls) == int(sys.argv[2]):
            os._exit(9)  # with no clean-up, as if killed
        work(*arguments)
    return counted

purges.erase, Database.compact = dying(purges.erase), dying(Database.compact)
Vault(sys.argv[1]).purge(phrase="Zanzibar Quokka", confirm=True)
"""


def traces(notes):
    return files_with(WORDS, notes)


def texts_of(notes, note):
    return [line.text for line in notes.explain(note)]


def test_a_purged_phrase_is_in_no_file_of_the_store_or_its_backups(notes, llm):
    llm.knows(NESTS, "Raj Patel", "lives_in", SECRET)
    filler = "".join(f"Line {number} fills a page with {number**9}.\n\n" for number in range(600))
    files = {
        "Atlas.md": f"---\nowner: {SECRET}\nstatus: active\n---\n",
        "Long.md": f"```\n{filler}```\n\nAsk **zanzibar**\n_QUOKKA_ first.\n",
        "Log.md": f"{MINDS}\n\n{NESTS}\n",
        f"people/{SECRET}.md": "role:: designer",
        f"{SECRET} plan.md": "status:: paused\nfee:: 5\nowner:: Ana Ruiz",
        "zanzibar-quokka.md": b"\0\1\2\3" * 100,
        "Veiled.md": f"contact:: {SECRET} (of Oakline)\nstatus:: active",
    }
    notes.write(files)
    notes.infer()
    back_up(notes)
    notes.restore()
    moved = {f"{SECRET} plan.md": None, "Osprey.md": files[f"{SECRET} plan.md"]}
    notes.write({"Veiled.md": f"<private>contact:: {SECRET} (of Oakline)</private>\nstatus:: active", **moved}, days=2)
    back_up(notes)
    ledger = notes.health().llm.ledger
    with notes.outsider() as server:  # keeps the write-ahead log in place
        assert server.facts(object=SECRET)
        assert {"store.sqlite-wal", *(backup.file.name for backup in notes.backups())} <= set(traces(notes))
        report = notes.purge(phrase=SECRET, confirm=True)
        assert traces(notes) == []
        assert not server.facts(object=SECRET, history=True, known_at=FIRST_DAY)
    assert (report.notes, report.backups, report.llm_answers > 0) == ([f"people/{SECRET}.md"], 3, True)
    assert report.rewritten == ["Atlas.md", "Log.md", "Long.md", "Osprey.md", "Veiled.md"]
    assert {"Atlas.md:2", "Log.md:3", f"people/{SECRET}.md"} <= set(report.still_in)
    assert (notes.values("Atlas", "status"), notes.values("Osprey", "fee", known_at=FIRST_DAY)) == (["active"], ["5"])
    assert (inferred(notes), notes.health().llm.ledger) == (["Atlas | owned_by | Ana Ruiz"], ledger)
    assert SECRET in (notes.path / "Atlas.md").read_text()
    revisions, llm.requests[:] = notes.health().revisions, []
    notes.rebuild()
    notes.infer()
    assert (traces(notes), notes.health().revisions, "Quokka" in llm.sent) == ([], revisions, False)


def test_the_search_finds_text_that_is_only_packed(notes):
    notes.write({"Atlas.md": f"<!-- {'padding ' * 50}{SECRET} -->"})
    backup = back_up(notes)
    assert SECRET.encode() not in backup.file.read_bytes()
    assert backup.file.name in traces(notes)


def test_a_purged_note_goes_with_all_its_versions_and_names_and_the_ledger_stays(notes, llm):
    notes.write({"Zanzibar.md": DIARY + MINDS, "Atlas.md": "status:: active"})
    notes.infer()
    back_up(notes)
    notes.write({"Zanzibar.md": None, "diary/Quokka.md": DIARY + MINDS}, days=2)
    notes.write({"diary/Quokka.md": DIARY + "fee:: 5"}, days=2)
    ledger = notes.health().llm.ledger
    assert len(traces(notes)) > 1
    report = notes.purge("quokka", confirm=True)
    assert (report.notes, report.revisions, report.still_in) == (["diary/Quokka.md"], 3, ["diary/Quokka.md"])
    for later in (notes.index, notes.rebuild, notes.restore):
        later()
        assert traces(notes) == []
        assert notes.triples(history=True, known_at=FIRST_DAY) == ["Atlas | status | active"]
        assert (notes.health().notes, notes.health().llm.ledger) == (1, ledger)


@pytest.mark.parametrize("text", [DIARY, DIARY + "One more.\n"])
def test_a_purged_note_is_known_again_after_a_move(text, notes):
    notes.write({"Diary.md": DIARY, "Atlas.md": "status:: active"})
    notes.purge("Diary.md", confirm=True)
    assert notes.write({"Diary.md": None, "Elsewhere.md": text}, days=2).notes == 1
    assert traces(notes) == []


def test_notes_that_share_its_template_or_take_its_old_name_are_not_taken_for_a_purged_one(notes):
    template = "Fill this in after every single meeting.\n\nstatus:: active\n"
    notes.write({"Untitled.md": template + "Met the quokka.\n", "Atlas.md": template})
    notes.write({"Untitled.md": None, "Diary.md": template + "Met the quokka.\n"}, days=2)
    assert "also in Atlas.md" in notes.purge("Diary.md", confirm=True).warnings[0]
    notes.write({"Untitled.md": template + "fee:: 5", "Borealis.md": template}, days=2)
    assert (notes.health().notes, traces(notes)) == (3, [])


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("ana ruiz", "Ask Ana  Ruiz, [[ana-ruiz]] or Anabel Ruiz.", ["Ask #, [[#]] or Anabel Ruiz."]),
        ("ana ruiz", "> Ask Ana\n> Ruiz now.\n\nLater.", ["> Ask #", "# now.", "Later."]),
        ("sk-live_4f9a", "KEY=sk-live_4f9a;", ["KEY=#;"]),
        ("no no", "Say no no no.", ["Say #."]),
        ("STRASSE", "Die Straße.", ["Die #."]),
        ("Jose\u0301", "José and Jose.", ["# and Jose."]),
        ("田中", "昨日田中さんに会った。", ["昨日#さんに会った。"]),
        ("काम", "काम और कम", ["# और कम"]),
        ("private", "A private <private>x</private> word.", ["A # # word."]),
    ],
)
def test_a_phrase_is_its_whole_words_however_they_are_written(phrase, text, left, notes):
    notes.write({"Atlas.md": text})
    notes.purge(phrase=phrase, confirm=True)
    assert texts_of(notes, "Atlas") == [line.replace("#", MARK) for line in left]
    assert (notes.health().revisions, MARK) == (1, private.MARK)


def test_a_phrase_that_stays_inside_a_longer_word_is_reported(notes):
    notes.write({"Atlas.md": "The quokka.", "Borealis.md": "Two quokkas."})
    (warning,) = notes.purge(phrase="quokka", confirm=False).warnings
    assert "longer word in Borealis.md:" in warning


def test_what_was_hidden_of_a_line_stays_hidden_when_a_phrase_leaves_it(notes):
    line = f"Ana Ruiz joined Oakline. She met {SECRET}."
    notes.write({"Atlas.md": f"{line}\n\nstatus:: active"})
    assert notes.values("Ana Ruiz") == ["Oakline"]
    notes.write({"Atlas.md": f"<private>{line}</private>\n\nstatus:: active"}, days=2)
    notes.write({"Atlas.md": "status:: active"}, days=2)
    notes.purge(phrase=SECRET, confirm=True)
    assert notes.triples(history=True, known_at=FIRST_DAY) == ["Atlas | status | active"]


def test_a_line_that_lost_a_phrase_is_hidden_when_it_becomes_private(notes):
    line = f"[[Ana]] joined [[Oakline]]. {SECRET}."
    notes.write({"Atlas.md": f"{line}\n\nOakline joined Ana."})
    notes.purge(phrase=SECRET, confirm=True)
    assert notes.values("Ana") == ["Oakline"]
    notes.write({"Atlas.md": f"<private>{line}</private>\n\nOakline joined Ana."}, days=2)
    assert notes.values("Ana", history=True, known_at=FIRST_DAY) == []


@pytest.mark.parametrize("is_indexed", [True, False])
def test_git_replay_does_not_bring_a_phrase_back_and_lines_keep_their_commits(is_indexed, tmp_path):
    with GitNotebook(tmp_path / "repository").init() as notes:
        notes.commit({"Atlas.md": page("Red team"), f"{SECRET}.md": "status:: active"}, author=SECRET)
        notes.commit({"Atlas.md": page("Red team", f"Met {SECRET}.\n")})
        commit = notes.commit({"Atlas.md": page(f"Blue team # says {SECRET}"), f"{SECRET}.md": None}, author="Raj")
        if is_indexed:
            notes.later()
            assert traces(notes)
        notes.purge(phrase=SECRET, confirm=True)
        for _ in range(2):
            notes.later()
            assert (traces(notes), notes.blamed()) == ([], (commit, "Raj"))
            assert [owner for owner, _, _ in notes.story()] == ["Red team", "Blue team"]
            notes.let_go()
            notes.git("clean", "-xdf")


def test_git_replay_does_not_bring_a_note_back_under_any_of_its_names(tmp_path):
    with GitNotebook(tmp_path / "repository").init() as notes:
        notes.commit({"Zanzibar.md": "fee:: 1\n", "Atlas.md": page("Red team")})
        notes.commit({"Zanzibar.md": DIARY})
        notes.commit({"Zanzibar.md": None, "Quokka.md": DIARY})
        notes.commit({"Quokka.md": None})
        notes.later()
        assert notes.purge("Zanzibar.md", confirm=True).notes == ["Quokka.md"]
        notes.let_go()
        notes.git("clean", "-xdf")
        notes.later()
        assert (traces(notes), notes.health().revisions) == ([], 1)


@pytest.mark.parametrize("target", [{"phrase": SECRET}, {"note": "Diary.md"}])
def test_no_import_restore_or_new_store_brings_the_text_back(target, notes, tmp_path):
    notes.write({"Diary.md": f"The owner of it all is {SECRET}.", "Atlas.md": "status:: active"})
    notes.export(tmp_path / "before.jsonl")
    copy = shutil.copy(back_up(notes).file, tmp_path / "copy.sqlite")
    notes.purge(**target, confirm=True)
    for way_back in (
        lambda: notes.import_(tmp_path / "before.jsonl", replace=True),
        lambda: notes.restore(copy),
        lambda: notes.index(allow_empty=True),
        lambda: ((notes.path / ".erstwhile").mkdir(), shutil.copy(copy, notes.context.database.file), notes.index()),
    ):
        notes.delete_store()
        way_back()
        assert (traces(notes), notes.values("Atlas")) == ([], ["active"])


def test_an_export_carries_the_tombstones_and_none_of_the_text(notes, tmp_path):
    notes.write({"Atlas.md": f"owner:: {SECRET}\nstatus:: active"})
    notes.purge(phrase=SECRET, confirm=True)
    notes.export(tmp_path / "after.jsonl")
    assert "quokka" not in (tmp_path / "after.jsonl").read_text("utf-8").lower()
    with Notebook(shutil.copytree(notes.path, tmp_path / "other", ignore=lambda *_: [".erstwhile"])) as other:
        other.import_(tmp_path / "after.jsonl")
        assert (traces(other), other.values("Atlas")) == ([], ["active"])


def test_two_stores_hash_one_phrase_differently(notes, tmp_path):
    with Notebook(notes.path, db=tmp_path / "second") as second:
        for vault in (notes, second):
            vault.purge(phrase=SECRET, confirm=True)
        digests = [run_sql(vault.context.database.file, "SELECT digest FROM tombstones") for vault in (notes, second)]
    assert len(set(digests)) == 2


def test_a_note_that_only_a_backup_has_is_purged_and_a_damaged_copy_goes_whole(notes):
    notes.write({"Diary.md": DIARY, "Atlas.md": "status:: active"})
    back_up(notes)
    damage(notes)
    notes.restore()
    notes.delete_store()
    notes.put({"Diary.md": None})
    notes.index(allow_empty=True)
    assert len(traces(notes)) == 2
    assert "deleted whole" in notes.purge("Diary", confirm=True).warnings[0]
    assert (traces(notes), [backup.revisions for backup in notes.backups()]) == ([], [1, 1])


@pytest.mark.parametrize("step", range(1, 5))
def test_a_purge_that_is_killed_is_completed_by_the_next_index(step, notes):
    notes.write({"Atlas.md": f"owner:: {SECRET}\nstatus:: active"})
    back_up(notes)
    assert subprocess.run([sys.executable, "-c", KILLED, notes.path, str(step)], check=False).returncode == 9
    assert traces(notes)
    notes.index()
    assert (traces(notes), notes.values("Atlas")) == ([], ["active"])


def test_a_reader_that_keeps_the_old_pages_is_named_and_the_purge_is_completed_later(cli, notes, monkeypatch):
    monkeypatch.setattr("erstwhile_graph.store.database._TIMEOUT", 0)
    notes.write({"Atlas.md": f"owner:: {SECRET}\nstatus:: active"})
    notes.put({"Atlas.md": "status:: active"})
    with notes.context.database.reading():
        assert "the purge is not complete" in cli("purge", "--phrase", SECRET, "--yes", code=2)
        assert "FAIL  purge: A purge is not complete" in cli("doctor", code=1)
        assert (notes.values("Atlas", known_at=FIRST_DAY), bool(traces(notes))) == (["active"], True)
    cli("doctor")
    assert traces(notes) == []


def test_decisions_what_jobs_found_and_a_written_digest_lose_the_text_even_after_an_import(notes, tmp_path):
    notes.write({"Atlas.md": f"owner:: [[{SECRET}]]", "Borealis.md": f"owner:: [[{SECRET} team]]\nstatus:: active"})
    notes.write({"Comet.md": f"owner:: [[{SECRET} Partners]]"})
    notes.resolve("merge", SECRET, "Atlas", reason=f"Ask {SECRET}.")
    notes.resolve("reject", notes.facts("Borealis", "owner")[0].id)
    notes.export(tmp_path / "log.jsonl")
    notes.consolidate(write_digest=True)
    notes.import_(tmp_path / "log.jsonl", replace=True)
    notes.consolidate(["names", "topics", "duplicates"])
    digest = notes.path / "Erstwhile digest.md"
    assert SECRET in digest.read_text("utf-8")
    notes.purge(phrase=SECRET, confirm=True)
    assert (traces(notes), SECRET in digest.read_text("utf-8")) == ([], False)
    assert notes.triples() == ["Borealis | status | active"]


def test_the_statistics_that_upkeep_gathers_lose_the_text(notes):
    notes.write({"Atlas.md": f"owner:: {SECRET}", "Borealis.md": "owner:: Red team"})
    notes.consolidate(["upkeep"])
    notes.purge(phrase=SECRET, confirm=True)
    assert traces(notes) == []


def test_a_written_digest_loses_the_text_even_if_it_outlived_its_store(notes):
    notes.write({"Atlas.md": f"owner:: {SECRET}"})
    notes.consolidate(["digest"], write_digest=True)
    digest = notes.path / "Erstwhile digest.md"
    assert SECRET in digest.read_text("utf-8")
    notes.delete_store()
    notes.index()
    notes.purge(phrase=SECRET, confirm=True)
    assert SECRET not in digest.read_text("utf-8")


def test_bad_requests_and_a_preview_erase_nothing(notes):
    notes.write({"a/Diary.md": DIARY, "b/Diary.md": "status:: active"})
    for request in ({}, {"note": "a/Diary", "phrase": "x"}, {"phrase": " ?! "}, {"note": "Diary"}, {"note": "../x"}):
        with pytest.raises(InvalidArgumentError):
            notes.purge(**request, confirm=True)
    with pytest.raises(NotFoundError, match="--phrase"):
        notes.purge("the quokka", confirm=True)
    with notes.outsider() as agent, pytest.raises(InvalidArgumentError, match="hides private"):
        agent.purge("a/Diary", confirm=True)
    preview = notes.purge("a/Diary", confirm=False)
    assert (preview.done, preview.notes, notes.index().notes) == (False, ["a/Diary.md"], 2)


class Typed(io.StringIO):
    def isatty(self):
        return True


def test_the_command_asks_first(cli, notes, monkeypatch):
    notes.write({"Atlas.md": f"owner:: {SECRET}\nstatus:: active"})
    assert "must be confirmed" in cli("purge", "--phrase", SECRET, code=2)
    assert cli("purge", "--phrase", SECRET.lower(), "--dry-run", "--json")["matches"] == [SECRET]
    for typed in ("y\n", ""):
        monkeypatch.setattr("sys.stdin", Typed(typed))
        assert "Nothing was erased" in cli("purge", "Atlas.md", code=1)
    assert traces(notes)
    monkeypatch.setattr("sys.stdin", Typed("purge\n"))
    assert "Atlas.md:1" in cli("purge", "--phrase", SECRET)
    assert traces(notes) == []
    monkeypatch.setattr("sys.stdin", io.StringIO("active\n"))
    report = cli("purge", "--phrase", "-", "--yes", "--json")
    assert (report["rewritten"], report["still_in"]) == (["Atlas.md"], ["Atlas.md:2"])


def test_doctor_lists_private_text_in_the_log_and_purged_text_in_notes(cli, notes):
    notes.write({"Atlas.md": f"status:: active\nowner:: {SECRET}"})
    notes.write({"Atlas.md": f"status:: active\n<private>owner:: {SECRET}</private>\n<private>new</private>"}, days=2)
    assert f"Atlas.md:2 on 2025-06-10: owner:: {SECRET}" in cli("doctor")
    notes.purge(phrase=f"owner:: {SECRET}", confirm=True)
    assert cli("doctor", "--json")["private_in_log"] == []
    notes.put({"Borealis.md": f"\\\nowner:: {SECRET}"})
    assert "still stands in Borealis.md:2" in cli("doctor", code=1)
