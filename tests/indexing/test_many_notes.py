"""With many notes to derive, workers derive some, and a run that need not finish reads the fields first."""

import subprocess
import sys
import time
from concurrent.futures import wait
from threading import Event

import pytest

from erstwhile import Vault
from erstwhile.indexing import derive, worker_pool
from erstwhile.indexing.worker_pool import WorkerPool
from notebook import Notebook
from store_files import run_sql, store_of

TAKE = WorkerPool.take
FILES = {
    **{f"Kiln {n}.md": f"owner:: Team {n}\n\n- [[Kiln {n + 1}]] is near\n\ndue:: 03/04/2025" for n in range(20)},
    "meetings/2025-06-01 Sync.md": "The Payments team took over [[Kiln 3]] on 1 April.",
    "Login.md": "The kiln login has the password: Zx9qLm42vB",
    "Secret.md": "visibility:: private\nowner:: Mia Chen",
}


@pytest.fixture
def workers(monkeypatch):
    """The notes that a worker delivered, and the workers' processes."""
    delivered, processes, start = [], [], subprocess.Popen

    def taking(self, task, *rest):
        if task in self._sent and not self._sent[task].cancelled():
            wait([self._sent[task]])  # or the indexer would be done before a worker has started
        if found := TAKE(self, task, *rest):
            delivered.append(task.note)
        return found

    def starting(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr("erstwhile.indexing.indexer._WORTH_WORKERS", 10)
    monkeypatch.setattr(worker_pool, "_spare_cores", lambda: 1)
    monkeypatch.setattr(worker_pool, "_CHUNK", 4)
    monkeypatch.setattr(worker_pool, "_MOST_AHEAD", 8)
    monkeypatch.setattr(WorkerPool, "take", taking)
    monkeypatch.setattr(subprocess, "Popen", starting)
    return delivered, processes


@pytest.fixture
def alone(tmp_path_factory):
    with Notebook(tmp_path_factory.mktemp("alone")) as notes:
        return _all_of(notes, notes.write(FILES))


def _all_of(notes, report):
    return report, list(notes.facts(history=True)), list(notes.contradictions()), list(notes.timeline("Kiln 3"))


def test_a_worker_changes_no_answer_and_imports_nothing_from_the_vault(alone, workers, notes, monkeypatch):
    notes.put({"pickle.py": "raise SystemExit"})
    monkeypatch.chdir(notes.path)
    monkeypatch.setattr(sys, "path", ["", *(path for path in sys.path if path)])
    assert _all_of(notes, notes.write(FILES)) == alone
    delivered, processes = workers
    assert len(delivered) == len(FILES)
    assert [process.poll() is None for process in processes] == [False]


def test_the_indexer_does_what_a_dead_worker_left(alone, workers, notes):
    delivered, processes = workers

    def kill(stage, done, total):
        if delivered:
            processes[0].kill()

    notes.put(FILES)
    assert _all_of(notes, notes.index(progress=kill)) == alone
    assert 0 < len(delivered) < len(FILES)


def test_a_worker_with_other_code_is_not_used(alone, workers, notes, monkeypatch):
    monkeypatch.setattr("erstwhile.indexing.indexer.code_digest", lambda: "before the upgrade")
    assert _all_of(notes, notes.write(FILES)) == alone
    assert workers[0] == []


def test_the_indexer_derives_later_notes_while_it_waits(alone, workers, notes, monkeypatch):
    asked, waited, ask, derive_note = Event(), Event(), WorkerPool._ask, derive.derive_note

    def slow(*arguments):
        asked.set()
        assert waited.wait(60)
        return ask(*arguments)

    def deriving(*arguments, **options):
        waited.set()
        return derive_note(*arguments, **options)

    def follow(stage, done, total):
        assert stage != "Indexing words" or asked.wait(60)

    monkeypatch.setattr(WorkerPool, "take", TAKE)
    monkeypatch.setattr(WorkerPool, "_ask", slow)
    monkeypatch.setattr(derive, "derive_note", deriving)
    notes.put(FILES)
    began = time.monotonic()
    assert _all_of(notes, notes.index(progress=follow)) == alone
    assert time.monotonic() - began < 60


def test_a_worker_that_was_started_for_nothing_is_ended(workers, notes):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    notes.put(FILES)
    with pytest.raises(KeyboardInterrupt):
        notes.index(progress=interrupt)
    assert [process.poll() is None for process in workers[1]] == [False]


@pytest.fixture
def much_prose(workers, notes, one_note_a_round, monkeypatch):
    """Few notes, whose prose is worth a worker."""
    monkeypatch.setattr("erstwhile.indexing.indexer._PROSE_WORTH_WORKERS", 300)
    notes.put({f"Vega {n}.md": f"Vega {n} uses Redis." for n in range(6)})


def test_one_worker_reads_the_prose_of_all_rounds_and_saves_its_parses(much_prose, workers, notes):
    notes.index()
    delivered, processes = workers
    assert (len(delivered), len(processes), len(notes.facts(object="Redis"))) == (6, 1, 6)
    assert run_sql(store_of(notes), "SELECT count(*) FROM parses") >= 6


def test_what_a_worker_read_before_an_edit_is_not_stored(much_prose, workers, notes, monkeypatch):
    seen, take = [], WorkerPool.take

    def editing(self, task, *rest):
        if not workers[0] and self._sent:
            wait(self._sent.values())
            notes.put({"Vega 5.md": "Vega 5 uses Kafka."})
        return take(self, task, *rest)

    def storing(db, task, derived, store=derive._store):
        seen.append((task.note, derived.latest.id))
        store(db, task, derived)

    monkeypatch.setattr(WorkerPool, "take", editing)
    monkeypatch.setattr(derive, "_store", storing)
    notes.index()
    assert notes.values("Vega 5") == ["Kafka"]
    assert sorted(seen, key=lambda stored: stored[0]) == sorted(seen)  # no note went back to an earlier revision


def test_fields_come_first_in_a_run_that_need_not_finish(alone, notes, monkeypatch):
    seen = []

    def follow(stage, done, total):
        if stage.startswith("Reading prose"):
            seen.append((notes.values("Kiln 3", "owner"), notes.health().complete))

    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", 300)
    monkeypatch.setattr("erstwhile.operations.index._NAME_WAIT", 0)
    notes.put(FILES)
    report = notes.index(finish=False, progress=follow)
    assert seen[0] == (["Team 3"], False)
    notes.index()
    assert _all_of(notes, report) == alone


@pytest.mark.parametrize("finish", [True, False])
def test_one_pass_for_search_and_claims_finds_what_two_do(finish, notes, tmp_path_factory, monkeypatch):
    def hits(vault):
        return [list(vault.search(words, method="keyword")) for words in ("Payments team", "kiln near", "Mia")]

    with Notebook(tmp_path_factory.mktemp("two")) as other:
        other.write(FILES)
        expected = hits(other)
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", 300)
    monkeypatch.setattr("erstwhile.indexing.deferred._MANY_NOTES", 10)
    notes.put(FILES)
    stages = set()
    notes.index(finish=finish, progress=lambda stage, *_: stages.add(stage))
    assert "Indexing words" not in stages
    assert all(expected)
    assert hits(notes) == expected
    with Vault(notes.path, include_private=False) as agent:
        assert [hit.text for hit in agent.search("login", method="keyword")] == [
            "The kiln login has the password: [REDACTED]"
        ]
