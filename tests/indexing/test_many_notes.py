"""With many notes to derive, other processes help, and a run that need not finish reads the fields first."""

import subprocess
import sys
import time

import pytest

from erstwhile.indexing import helpers, standby
from notebook import Notebook

FILES = {
    **{f"Kiln {n}.md": f"owner:: Team {n}\n\n- [[Kiln {n + 1}]] is near\n\ndue:: 03/04/2025" for n in range(20)},
    "meetings/2025-06-01 Sync.md": "The Payments team took over [[Kiln 3]] on 1 April.",
    "Secret.md": "visibility:: private\nowner:: Mia Chen",
}


@pytest.fixture
def helped(monkeypatch):
    """The notes that a helper delivered, and the helpers."""
    delivered, processes, take, start = [], [], helpers.Helpers.take, subprocess.Popen

    def taking(self, note, *rest):
        while not self._handed_out and all(thread.is_alive() for _, thread in self._running):
            time.sleep(0.01)  # or the indexer would be done before a helper has started
        delivered.extend([note] if (found := take(self, note, *rest)) else [])
        return found

    def starting(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr("erstwhile.indexing.indexer._WORTH_HELPERS", 10)
    monkeypatch.setattr(standby, "spare_cores", lambda: 1)
    monkeypatch.setattr(helpers, "_CHUNK", len(FILES))
    monkeypatch.setattr(helpers.Helpers, "take", taking)
    monkeypatch.setattr(subprocess, "Popen", starting)
    return delivered, processes


@pytest.fixture
def alone(tmp_path_factory):
    with Notebook(tmp_path_factory.mktemp("alone")) as notes:
        return _all_of(notes, notes.write(FILES))


def _all_of(notes, report):
    return report, list(notes.facts(history=True)), list(notes.contradictions()), list(notes.timeline("Kiln 3"))


def test_a_helper_changes_no_answer_and_imports_nothing_from_the_vault(alone, helped, notes, monkeypatch):
    notes.put({"pickle.py": "raise SystemExit"})
    monkeypatch.chdir(notes.path)
    monkeypatch.setattr(sys, "path", ["", *(path for path in sys.path if path)])
    assert _all_of(notes, notes.write(FILES)) == alone
    delivered, processes = helped
    assert len(delivered) == len(FILES)
    assert [process.poll() is None for process in processes] == [False]


def test_the_indexer_does_what_a_dead_helper_left(alone, helped, notes, monkeypatch):
    (delivered, processes), next_chunk = helped, helpers.Helpers._next_chunk

    def dying(self, wait):
        processes[0].kill()
        return next_chunk(self, wait)

    monkeypatch.setattr(helpers.Helpers, "_next_chunk", dying)
    assert _all_of(notes, notes.write(FILES)) == alone
    assert delivered == []


def test_a_helper_that_was_started_for_nothing_is_ended(helped, notes):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    notes.put(FILES)
    with pytest.raises(KeyboardInterrupt):
        notes.index(progress=interrupt)
    assert [process.poll() is None for process in helped[1]] == [False]


def test_fields_come_first_in_a_run_that_need_not_finish(alone, notes, monkeypatch):
    seen = []

    def follow(stage, done, total):
        if stage.startswith("Reading prose"):
            seen.append((notes.values("Kiln 3", "owner"), notes.health().complete))

    monkeypatch.setattr("erstwhile.indexing.indexer._MANY_NOTES", 10)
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
    monkeypatch.setattr("erstwhile.indexing.indexer._MANY_NOTES", 10)
    notes.put(FILES)
    stages = set()
    notes.index(finish=finish, progress=lambda stage, *_: stages.add(stage))
    assert "Indexing words" not in stages
    assert all(expected)
    assert hits(notes) == expected
