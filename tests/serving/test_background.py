"""A server indexes in a child process. The clock is the real one, since the child has no other."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from erstwhile import NotFoundError, StoreBusyError, Vault
from erstwhile.core.context import Access
from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing import derive, language_model
from erstwhile.indexing import indexer as indexing
from erstwhile.operations import index, query
from erstwhile.operations.jobs import background
from erstwhile.operations.jobs.background import BackgroundIndexer
from erstwhile.operations.memory.remember import remember
from erstwhile.operations.opening import open_vault

SERVING = """if True:
    import sys
    from erstwhile.core.context import Access
    from erstwhile.frontends.api.table import OPERATIONS
    from erstwhile.operations.jobs.background import BackgroundIndexer
    from erstwhile.operations.opening import open_vault

    with BackgroundIndexer(open_vault(sys.argv[1], Access(private=False))) as indexer:
        while not indexer.catch_up():
            pass
        print(OPERATIONS["explain"].answer(indexer.ctx, {"note": "Atlas"}).result[0].findings[0].object)
        told = OPERATIONS["remember"].answer(indexer.ctx, {"fact": "Vega uses Kafka.", "provenance": "chat"})
        print(told.result.facts[0].object, "onnx" in sys.modules)"""


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def process_id(_):
    return os.getpid()


def occupy(_, sign):
    sign.touch()
    time.sleep(0.6)


def has_language_model(_):
    return "onnx" in sys.modules


def download_when_told():
    cache = Path(os.environ["ERSTWHILE_CACHE"])
    cache.with_name("downloading").touch()
    until(cache.with_name("arrived").exists)
    cache.mkdir()
    cache.with_name("arrived").rename(cache / "nli-deberta-v3-xsmall")


def read_slowly(_):
    """From now on the child takes half a second for each note's prose, and only a request ends a round."""
    derive_note = derive.derive_note

    def slowly(db, reader, task, **options):
        time.sleep(0 if task.defers_prose else 0.5)
        return derive_note(db, reader, task, **options)

    derive.derive_note, indexing._ROUND_SECONDS, index._NAME_SECONDS = slowly, 1000, 1000


@pytest.fixture
def indexer(notes):
    with open_vault(notes.path, Access(private=False)) as ctx:
        yield BackgroundIndexer(ctx)


def versions(notes):
    with Vault(notes.path) as vault:
        return [fact.object for fact in vault.facts("Atlas", "version")]


def test_indexing_explaining_and_remembering_load_no_model_into_the_server(notes):
    notes.put({"Atlas.md": "The billing service uses Redis."})
    served = subprocess.run([sys.executable, "-c", SERVING, notes.path], capture_output=True, text=True, timeout=120)
    assert served.stdout.split() == ["Redis", "Kafka", "False"], served.stderr


def test_replies_get_each_edit_while_deferred_prose_is_read(notes, indexer):
    notes.put({f"Thing {number}.md": f"Vega {number} uses Redis." for number in range(510)})
    notes.put({"Atlas.md": "version:: 1"})
    with indexer, Vault(notes.path) as vault:
        until(indexer.catch_up)
        assert (versions(notes), vault.health().complete) == (["1"], False)
        notes.put({"Atlas.md": "version:: 22"})
        until(indexer.catch_up)
        assert versions(notes) == ["22"]
        until(lambda: vault.health().complete)  # with no further request
        assert len(vault.facts(object="Redis")) == 510


def test_an_edit_and_a_name_go_ahead_of_a_round_of_prose(notes, indexer, monkeypatch):
    monkeypatch.setattr(background, "_ROUND", 1000)
    monkeypatch.setattr(index, "_NAME_WAIT", 100)
    indexer.ctx.with_extractors(None, read_slowly)
    notes.put({f"Thing {number}.md": f"Vega {number} uses Redis." for number in range(400)})
    notes.put({"2020-01-01.md": "The billing service uses Kafka."})
    with indexer, Vault(notes.path) as vault:
        until(lambda: indexer.ctx.has_store and len(vault.facts()) > 2)  # so a round is under way
        notes.put({"Atlas.md": "version:: 1"})
        until(indexer.catch_up)
        assert [fact.object for fact in query.facts(indexer.ctx, "billing service")] == ["Kafka"]
        assert [fact.object for fact in vault.facts(predicate="version")] == ["1"]
        assert vault.health().notes_to_index > 200


def test_edits_are_answered_while_the_model_is_fetched(notes, indexer, tmp_path, monkeypatch, request):
    model = language_model.find_model(load_settings(tmp_path, None))
    request.getfixturevalue("no_model").delenv("ERSTWHILE_OFFLINE")
    monkeypatch.setattr(background, "_download", download_when_told)
    notes.put({"Atlas.md": "version:: 1\n\nThe billing service uses Redis."})
    with indexer, Vault(notes.path) as vault:
        until((tmp_path / "downloading").exists)
        notes.put({"Atlas.md": "version:: 22\n\nThe billing service uses Redis."})
        until(indexer.catch_up)
        assert (versions(notes), vault.health().notes_awaiting_model) == (["22"], 1)
        (tmp_path / "arrived").symlink_to(model)
        until(lambda: vault.health().complete)  # with no further request
        assert [fact.object for fact in vault.facts("billing service")] == ["Redis"]


def test_jobs_wait_for_deferred_prose(notes, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.index._ROUND_SECONDS", 0)
    notes.put({f"Thing {number}.md": f"Vega {number} uses Redis." for number in range(510)})
    with pytest.raises(StoreBusyError, match="still being indexed"):
        notes.consolidate(unattended=True)


def test_an_idle_server_loads_the_model_before_an_edit_needs_it(notes, indexer):
    notes.write({"Atlas.md": "version:: 1"})
    with indexer:
        until(lambda: indexer.ctx.with_extractors(None, has_language_model))
        assert (indexer.catch_up(), versions(notes)) == (True, ["1"])


def test_a_child_that_is_killed_is_replaced_for_the_next_request_and_without_one(notes, indexer):
    def kill_and_edit(version):
        child = indexer.ctx.with_extractors(None, process_id)
        assert child != os.getpid()
        os.kill(child, signal.SIGTERM)
        notes.put({"Atlas.md": f"version:: {version}"})

    notes.write({"Atlas.md": "version:: 1"})
    with indexer:
        until(indexer.catch_up)
        kill_and_edit("22")
        until(indexer.catch_up)
        assert (indexer.failure, versions(notes)) == (None, ["22"])
        kill_and_edit("333")
        until(lambda: versions(notes) == ["333"])


def test_a_write_sees_a_new_private_marker_while_the_child_does_other_work(notes, indexer):
    notes.write({"Secret.md": "owner:: Zed"})
    (fact,) = notes.facts()
    with indexer, ThreadPoolExecutor() as threads:
        until(indexer.catch_up)
        threads.submit(indexer.ctx.with_extractors, None, occupy, notes.path / "busy")
        until((notes.path / "busy").exists)
        notes.put({"Secret.md": "---\nvisibility: private\n---\nowner:: Zed"})
        with pytest.raises(NotFoundError):
            remember(indexer.ctx, "Somebody else owns it.", "chat", supersedes=fact.id, wait=10)
