import csv
import json
import shutil
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from random import Random

import apsw
import networkx
import pytest

from erstwhile import InvalidArgumentError, StoreError
from erstwhile.operations.export.log_format import EXPORTED_STATE, RECORDS
from erstwhile_graph.store.database import column
from erstwhile_graph.store.parts import DERIVED_META, LOCAL_META, log_tables
from git_notebook import GitNotebook, page, three_owners
from mock_llm import MINDS, inferred
from notebook import Notebook, billing_story
from random_vaults import answers, live
from store_files import dated_backups, store_of
from systems import has_mode, make_link

FIRST_VERSION = Path(__file__).parents[1] / "exports/version-1.jsonl"
PRIVATE = "---\nvisibility: private\nowner: Ana Ruiz\n---\n"


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with Notebook(tmp_path / "other") as notebook:
        yield notebook


@pytest.fixture
def file(tmp_path):
    return tmp_path / "log.jsonl"


def log_of(notes):
    with closing(apsw.Connection(str(store_of(notes)))) as db:
        return {table: set(db.execute(f"SELECT * FROM {table}")) for table in log_tables(db) if table != "meta"}


def sealed(lines):
    """With the checksum that the manual describes."""
    records = [json.loads(line.replace(b'"cost":0.0', b'"cost":0')) for line in lines[:-1]]
    canonical = "".join(json.dumps(record, sort_keys=True, separators=(",", ":")) + "\n" for record in records)
    end = {"record": "end", "records": len(lines) - 2, "sha256": sha256(canonical.encode()).hexdigest()}
    return b"".join(lines[:-1]) + json.dumps(end, separators=(",", ":")).encode()


def test_every_table_column_and_state_is_exported_or_declared_derived(notes, llm):
    notes.put({"Log.md": MINDS})
    notes.infer()
    notes.resolve("merge", "Atlas", "Log")
    assert not any(job.failed for job in notes.consolidate(write_digest=True))
    with closing(apsw.Connection(str(store_of(notes)))) as db:
        in_store = {table: set(column(db, "SELECT name FROM pragma_table_info(?)", table)) for table in log_tables(db)}
        keys = set(column(db, "SELECT key FROM meta"))
    assert {kind.table: set(kind.columns()) for kind in RECORDS} == in_store
    assert keys <= {*EXPORTED_STATE, *DERIVED_META, *LOCAL_META}


@pytest.mark.parametrize("seed", range(6))
def test_a_round_trip_gives_the_same_answers_at_every_known_at(seed, notes, other, file):
    times = [notes.now for _ in live(notes, Random(seed), 12)]
    for dispute in notes.contradictions(kind="value")[:1]:
        notes.resolve("accept", dispute.id)
    notes.resolve("reject", notes.facts(history=True)[0].id)
    notes.export(file)
    other.now = notes.now
    assert "from the log alone" in other.import_(file).warnings[0]
    assert answers(notes)
    with notes.outsider() as agent, other.outsider() as other_agent:
        for known_at in (*times, None):
            assert answers(other, known_at=known_at) == answers(notes, known_at=known_at)
            assert answers(other_agent, known_at=known_at) == answers(agent, known_at=known_at)
    assert other.changes(times[0]) == notes.changes(times[0])
    assert log_of(other) == log_of(notes)


def test_an_llms_replies_and_ledger_are_carried_so_nothing_is_asked_again(notes, other, file, llm):
    notes.put({"Log.md": f"{MINDS}\n\nA line\u2028with\x85other breaks."})
    notes.infer()
    notes.export(file)
    assert [json.loads(line)["record"] for line in file.read_text("utf-8").splitlines()].count("llm_call") == 1
    shutil.copy(notes.path / "Log.md", other.path)
    assert other.import_(file).warnings == []
    assert (inferred(other), other.health().llm) == (["Atlas | owned_by | Ana Ruiz"], notes.health().llm)
    assert (other.infer().chunks, len(llm.requests)) == (0, 1)


def test_commits_and_branches_are_carried_so_a_clone_goes_on_where_the_log_stood(file, tmp_path):
    with GitNotebook(tmp_path / "first").init() as first, GitNotebook(tmp_path / "clone") as clone:
        three_owners(first)
        first.later()
        first.git("switch", "-c", "side", "HEAD~1")
        first.commit({"Atlas.md": page("Grey team")})
        first.later()
        first.git("switch", "main")
        first.later()
        first.export(file)
        clone.git("clone", first.path, ".")
        clone.now = first.now
        clone.import_(file)
        assert all(log_of(first)[table] for table in ("commits", "commit_edits", "branches"))
        assert (log_of(clone), clone.answers_until(first.now)) == (log_of(first), first.answers_until(first.now))
        commit = clone.commit({"Atlas.md": page("Pink team")}, author="Raj Patel")
        assert (clone.later().commits, clone.blamed()) == (1, (commit, "Raj Patel"))


def test_the_first_version_of_the_format_is_read(other):
    """The file is never made again. It has each kind of record, so it pins the hashes of tombstones too."""
    other.import_(FIRST_VERSION)
    assert other.values("Atlas", "status", known_at="2025-06-13") == ["active"]
    (fact,) = other.facts("Atlas", "status")
    assert (fact.object, fact.sources[0].author) == ("paused", "Raj Patel")
    assert (inferred(other), other.health().llm.ledger[0].calls) == (["Atlas | owned_by | Ana Ruiz"], 2)
    assert not other.facts("Atlas", "fee", history=True, known_at="2025-06-13")
    other.put({"Log.md": MINDS, "Diary.md": "status:: kept", "Osprey.md": "code:: blue heron\nstatus:: new"})
    assert (other.index().notes, other.values("Osprey")) == (2, ["new"])


def test_an_import_goes_on_from_an_earlier_one_and_changes_nothing_the_second_time(notes, other, file, tmp_path):
    billing_story(notes).export(file)
    assert [other.import_(file).changed for _ in range(2)] == [True, False]
    notes.write({"Atlas.md": "status:: active"}, days=1)
    notes.export(tmp_path / "later.jsonl")
    assert [other.import_(each).changed for each in (tmp_path / "later.jsonl", file)] == [True, False]
    assert (log_of(other), dated_backups(other)) == (log_of(notes), [])


def test_another_history_is_replaced_only_if_asked_and_is_then_set_aside(notes, other, file):
    billing_story(notes).export(file)
    other.write({"Atlas.md": "status:: active"})
    before = log_of(other)
    with pytest.raises(StoreError, match=r"does not continue.*--replace"):
        other.import_(file)
    assert log_of(other) == before
    aside = other.import_(file, replace=True).set_aside
    assert log_of(other) == log_of(notes)
    other.restore(aside.name)
    assert log_of(other) == before


def without(lines, record):
    return sealed([line for line in lines if f'"record":"{record}"'.encode() not in line])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: b"", "not an export"),
        (lambda lines: b"id,subject\n", "not an export"),
        (lambda lines: b"".join(lines).decode().encode("utf-16"), "not an export"),
        (lambda lines: b"".join(lines[:-1]), "cut off before its end"),
        (lambda lines: b"".join(lines[:5])[:-9], "cut off in line 5"),
        (lambda lines: b"".join([*lines[:3], b"\xff\x00{\n", *lines[3:]]), "line 4"),
        (lambda lines: b"".join([*lines[:-2], lines[-1]]), "checksum"),
        (lambda lines: b"".join(lines).replace(b'"recorded_at":17', b'"recorded_at":16'), "checksum"),
        (lambda lines: b"".join(lines * 2), "after its end"),
        (lambda lines: b"".join(lines).replace(b'"version":1', b'"version":2,"new":0'), "version 2, from a newer"),
        (lambda lines: sealed([*lines[:-1], *lines[-2:]]), "repeats a record"),
        (lambda lines: sealed([line.replace(b"Payments", b"Payroll") for line in lines]), "match its digest"),
        (lambda lines: sealed([line.replace(b'"conceals"', b'"hides"') for line in lines]), "unknown field `hides`"),
        (lambda lines: without(lines, "text"), "texts that are not there"),
        (lambda lines: without(lines, "revision"), "lacks its latest revision"),
    ],
)
def test_a_file_that_is_not_whole_is_refused_and_changes_nothing(spoil, cause, notes, file):
    billing_story(notes).export(file)
    notes.write({"Atlas.md": "status:: active"}, days=1)
    file.write_bytes(spoil(file.read_bytes().splitlines(keepends=True)))
    before = log_of(notes), answers(notes)
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.import_(file, replace=True)
    assert ((log_of(notes), answers(notes)), dated_backups(notes)) == (before, [])
    assert not list(store_of(notes).parent.glob("*incoming*"))


def test_line_endings_a_byte_order_mark_and_another_spelling_of_the_json_do_no_harm(notes, other, file):
    billing_story(notes).export(file)
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in file.read_bytes().splitlines()]
    file.write_text("\n".join(lines) + "\n\n", "utf-8-sig", newline="\r\n")
    other.import_(file)
    assert log_of(other) == log_of(notes)


def test_an_export_replaces_no_note_no_store_and_no_other_file_unasked(notes, file, tmp_path):
    notes.write({"Atlas.md": "status:: active"})
    make_link(tmp_path / "link.csv", notes.path / "Atlas.md")
    for place in (notes.path / "Atlas.md", notes.path / "NEW.MD", tmp_path / "link.csv", store_of(notes), tmp_path):
        with pytest.raises(InvalidArgumentError):
            notes.export(place, "csv", replace=True)
    file.write_text("mine")
    for place, cause in ((file, "exists"), (tmp_path / "no/log.jsonl", "cannot be written"), ("log.xls", "no format")):
        with pytest.raises(InvalidArgumentError, match=cause):
            notes.export(place)
    assert (file.read_text(), (notes.path / "Atlas.md").read_text()) == ("mine", "status:: active")
    notes.export(file, replace=True)
    assert has_mode(file, 0o600)


def test_an_export_that_fails_leaves_the_earlier_file(notes, file, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    billing_story(notes)
    file.write_text("earlier")
    monkeypatch.setattr("os.fsync", fill_the_disk)
    with pytest.raises(InvalidArgumentError, match="No space left"):
        notes.export(file, replace=True)
    assert (file.read_text(), list(file.parent.glob(".erstwhile-*"))) == ("earlier", [])


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_csv_has_each_fact_with_its_times_and_its_line(notes, tmp_path):
    billing_story(notes).export(tmp_path / "all.csv")
    wanted = ("object", "valid_from", "valid_to", "state")
    assert [[row[key] for key in wanted] for row in rows_of(tmp_path / "all.csv")] == [
        ["Platform team", "2024-01", "2025-04-01", "ended"],
        ["Payments team", "2025-04-01", "", "current"],
    ]
    for name, query in {"then.csv": {"as_of": "2025-03-01"}, "known.csv": {"known_at": "2025-05-01"}}.items():
        notes.export(tmp_path / name, **query)
        (row,), (fact,) = rows_of(tmp_path / name), notes.facts(**query)
        assert (row["id"], row["path"], row["quote"]) == (fact.id, fact.sources[0].path, fact.sources[0].quote)


@pytest.mark.parametrize("value", ["=SUM(A1:A9)", "+1 555", "-2+3", "@cmd", "＝1+1"])
def test_a_cell_that_starts_like_a_formula_stays_text(value, notes, tmp_path):
    notes.write({"=Atlas.md": f'---\nbudget: "{value}"\n---\n'})
    notes.export(tmp_path / "facts.csv")
    (row,), (fact,) = rows_of(tmp_path / "facts.csv"), notes.facts()
    assert (row["subject"], row["path"]) == ("'=Atlas", "'=Atlas.md")
    assert row["object"] == (f"'{value}" if fact.object == value else fact.object) != value


@pytest.mark.parametrize("name", ["facts.csv", "facts.graphml"])
@pytest.mark.parametrize("control", ["\x1b", "\x07", "\x7f", "\x9b", "\u202e", "\u2067"])
def test_no_control_character_of_a_note_reaches_a_file_of_facts(control, name, notes, tmp_path):
    notes.write({"Atlas.md": f"code:: red{control}[2J שלום\u200f 👩\u200d💻\nowner:: [[Ana{control}Ruiz]]"})
    notes.export(tmp_path / name)
    text = (tmp_path / name).read_text("utf-8")
    assert control not in text
    assert "red\ufffd[2J שלום\u200f 👩\u200d💻" in text


def test_graphml_loads_in_networkx_whatever_the_characters(notes, tmp_path):
    odd = 'a < b & "c" ]]> \x1b \uffff 東京 🙂'
    notes.write({"Atlas.md": f"owner:: [[Ana Ruiz]]\ncode:: {odd}\nstatus:: active", "Borealis.md": "status:: active"})
    notes.write({"Ana Ruiz.md": "employer:: [[Oakline]]"})
    notes.export(tmp_path / "facts.graphml")
    graph = networkx.read_graphml(tmp_path / "facts.graphml")
    label = networkx.get_node_attributes(graph, "label")
    shown = {(label[a], data["predicate"], label[b], data["fact_id"]) for a, b, data in graph.edges(data=True)}
    legal = str.maketrans("\x1b\uffff", "\ufffd\ufffd")
    assert shown == {(f.subject, f.predicate, f.object.translate(legal), f.id) for f in notes.facts()}
    assert any("東京 🙂" in name for name in label.values())
    assert sorted(map(len, networkx.weakly_connected_components(graph))) == [2, 5]


def test_private_notes_are_in_a_log_and_in_facts_only_if_asked(cli, notes, tmp_path):
    notes.write({"Atlas.md": "status:: active", "Osprey.md": PRIVATE})
    for name in ("facts.csv", "facts.graphml"):
        assert "leaves out 1 private note" in cli("export", tmp_path / name)
        assert "Osprey" not in (tmp_path / name).read_text("utf-8")
        assert cli("export", tmp_path / name, "--include-private", "--replace", "--json")["records"] == 2
    printed = cli("export", "log.jsonl")
    assert "with 1 private note" in printed
    assert "git or a sync may copy it" in printed
    with notes.outsider() as agent, pytest.raises(InvalidArgumentError, match="hides private notes"):
        agent.export(tmp_path / "log.jsonl")


def test_the_commands_carry_a_log_whose_notes_are_gone(cli, notes, other, file):
    notes.write({"Atlas.md": "status:: active"})
    notes.put({"Atlas.md": None})
    assert "Recent edits may be missing" in cli("export", file)
    assert "Imported 1 note and 1 revision" in cli("import", file, "--vault", other.path)
    assert cli("import", file, "--vault", other.path, "--json")["changed"] is False
