"""Imported conversations in `related`, and imports on a schedule."""

import json
from datetime import timedelta

import pytest

from erstwhile import InvalidArgumentError
from erstwhile.core import hook_state
from erstwhile.core.context import Access
from erstwhile.core.settings.llm import load_config
from erstwhile.operations.importing import queue
from transcripts import claude, contents, edit, everything, write_lines


def talk(folder, session, words, *files, first=0, **options):
    turns = [("user", words), *(("assistant", edit(f"/home/ana/atlas/{file}")) for file in files)]
    return write_lines(folder / f"{session}.jsonl", claude(*turns, session=session, first=first, **options))


def titles(connections):
    return [each.name.split()[1] if each.name.startswith("2025") else each.name for each in connections]


def test_related_leads_to_conversations_and_between_them(notes, tmp_path, cli):
    notes.write({"Billing service.md": "---\nowner: Platform team\naliases: [biller]\n---\n"})
    talk(tmp_path / "in", "s1", "One", "src/a.py", "src/b.py")
    talk(tmp_path / "in", "s2", "Two looks at the biller", "src/a.py", "src/b.py", first=10)
    talk(tmp_path / "in", "s3", "Three. The billing service uses Redis.", "lib/a.py", first=20)
    paths = notes.import_from("claude-code", tmp_path / "in").created
    notes.import_from("claude-code", talk(tmp_path, "s4", "Four", "src/a.py", first=30), private=True)
    with notes.outsider() as agent:
        for name in ("src/a.py", "./src/a.py", "/home/ana/atlas/src/a.py"):
            assert titles(agent.related(name)) == ["Two", "One"]
        assert (titles(agent.related("a.py")), agent.related("rc/a.py")) == (["Three", "Two", "One"], [])
        assert titles(agent.related("Billing service")) == ["Platform team", "Redis", "Three", "Two"]
        assert titles(agent.related("Billing service", predicate="owner")) == ["Platform team"]
        assert titles(agent.related("a.py", as_of="2025-06-01T10:05:00Z")) == ["One"]
        around = agent.related(paths[0])
        assert titles(around)[:2] == ["Two", "Three"]
        assert [(link.predicate, link.path) for link in around[0].links] == [("touched", path) for path in paths[:2]]
        assert {"Two", "Three"} < set(titles(agent.related(around[0].path[0], depth=2)))
        assert agent.related("lib/a.py", "Platform team")[0].distance == 3
    assert titles(notes.related("src/a.py"))[0] == "Four"
    assert {fact.predicate for fact in notes.facts()} == {"owned_by", "uses"}
    assert "touched" in cli("related", "b.py")


def imports(notes, **options):
    return [(job.failed, job.result) for job in notes.consolidate(**options) if job.name == "imports"]


def configure(file, *entries):
    tables = ("".join(f"{key} = {json.dumps(value, default=str)}\n" for key, value in each.items()) for each in entries)
    file.write_text("".join(f"[[import]]\n{table}" for table in tables))


@pytest.fixture
def own_config(monkeypatch, tmp_path):
    (file := tmp_path / "config.toml").touch()
    monkeypatch.setenv("ERSTWHILE_CONFIG", str(file))
    return file


def test_a_configured_folder_is_imported_when_it_is_due(notes, tmp_path, own_config):
    notes.write({"A.md": "Text."})
    file, entry = talk(tmp_path / "in", "s1", "First."), {"from": "claude-code", "path": tmp_path / "in"}
    configure(own_config, entry | {"vault": tmp_path / "another"})
    assert (imports(notes), [job for job in notes.jobs() if job.name == "imports"]) == ([], [])
    configure(own_config, entry | {"vault": notes.path, "scope": "work"})
    assert load_config({}).url == ""
    assert imports(notes, dry_run=True) == [(False, "Would add 1 turn to 1 note.")]
    notes.context.access = Access(scope="home", writes="none")
    assert (imports(notes, due=True), len(contents(notes))) == ([], 1)
    notes.context.access = Access(scope="home", writes="reviewed")
    assert imports(notes, due=True) == [(False, "Added 1 turn to 1 note.")]
    notes.context.access = Access(writes="direct")
    write_lines(file, [*claude(("user", "First."), ("user", "Second.")), b"{"])
    assert imports(notes, due=True) == []
    for result in ("Added 1 turn to 1 note. Skipped 1 line.", "Nothing new."):
        notes.now += timedelta(minutes=5)
        assert imports(notes, due=True) == [(False, result)]
    assert notes.search("second", scope="work")


def test_the_queue_is_worked_off_with_the_settings_of_its_folder(notes, tmp_path, own_config):
    notes.write({"A.md": "Text."})
    queue.add(hook_state.folder_for(notes.path), str(talk(tmp_path, "s1", "First.")), "work")
    assert imports(notes, due=True) == [(False, "Added 1 turn to 1 note.")]
    assert (queue.waiting(notes.path), bool(notes.search("first", scope="work"))) == ([], True)
    entry = {"from": "claude-code", "vault": notes.path}
    configure(own_config, entry | {"path": tmp_path / "gone"}, entry | {"path": tmp_path / "in", "private": True})
    queue.add(hook_state.folder_for(notes.path), str(talk(tmp_path / "in", "s2", "Second.")), None)
    notes.now += timedelta(minutes=1)
    ((failed, cause),) = imports(notes, due=True)
    assert (failed, "gone does not exist" in cause, everything(notes).count("> Second.")) == (True, True, 1)
    assert not notes.outsider().search("second")


def test_a_fault_in_the_configuration_is_the_jobs_result(notes, own_config):
    configure(own_config, {"from": "claude-code", "path": "/in"})
    assert "no full path as `vault`" in imports(notes)[0][1]


def test_a_vault_cannot_name_a_folder(notes, tmp_path):
    configure(notes.path / "erstwhile.toml", {"from": "claude-code", "path": tmp_path, "vault": notes.path})
    with pytest.raises(InvalidArgumentError, match="unknown setting, `import`"):
        notes.consolidate()


def test_an_import_by_hand_keeps_a_configured_folder_private(notes, tmp_path, own_config):
    file = talk(tmp_path / "in", "s1", "First.")
    entry = {"from": "claude-code", "path": tmp_path / "in", "vault": notes.path}
    configure(own_config, entry | {"private": True, "scope": "work"})
    notes.import_from("claude-code", file)
    (note,) = notes.path.rglob("*.md")
    assert "private" in note.relative_to(notes.path).parts
    assert {"visibility: private", "scope: work"} <= set(note.read_text().replace('"', "").splitlines())
