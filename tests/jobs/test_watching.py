"""A worker follows real file events. Tests wait for a condition, and never ask a server, which would index."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

import stdio_server
from erstwhile import Vault
from erstwhile.core.settings.schedules import JOBS
from erstwhile.operations.jobs import watcher
from erstwhile.operations.jobs.consolidate import has_worker
from erstwhile_extractors.note.own_kinds import DIGEST_FILE
from store_files import dated_backups
from systems import ON_WINDOWS, make_link, on_posix

ALL_OFF = "[jobs]\n" + "".join(f'{job} = "off"\n' for job in JOBS)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextmanager
def working(notes, **options):
    stop, runs = threading.Event(), []
    thread = threading.Thread(target=notes.worker, args=(stop,), kwargs={"report": runs.append, **options})
    thread.start()
    try:
        yield runs
    finally:
        stop.set()
        thread.join()


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    for name in ("RETRY", "RECHECK"):
        monkeypatch.setattr(f"erstwhile.operations.jobs.worker.{name}", 0.1)


def test_a_burst_of_events_is_one_scan_after_it():
    events = {0.2: True, 0.4: True, 1.0: False, 1.2: True, 2.0: False, 2.3: False, 9.0: False}
    now = []
    activity = (now.append(at) or is_event for at, is_event in events.items())
    assert [now[-1] for is_time in watcher.settled(activity, lambda: now[-1]) if is_time] == [2.3]


def test_saves_moved_folders_and_new_folders_are_followed(notes):
    notes.write({"erstwhile.toml": ALL_OFF, "work/Atlas.md": "status:: active", "work/Vega.md": "status:: new"})
    atlas, first_day = notes.path / "work/Atlas.md", notes.now
    with working(notes):
        notes.put({"Ready.md": "status:: here"})
        until(lambda: notes.values("Ready"))

        notes.now += timedelta(days=2)
        atlas.rename(atlas.with_suffix(".md~"))  # as vim saves
        atlas.write_text("")
        atlas.with_suffix(".tmp").write_text("status:: paused")
        atlas.with_suffix(".tmp").replace(atlas)
        atlas.with_suffix(".md~").unlink()
        until(lambda: notes.values("Atlas") == ["paused"])
        assert notes.health().revisions == 4

        before = [(fact.id, fact.recorded_at) for fact in notes.facts(history=True)]
        (notes.path / "archive").mkdir()
        (notes.path / "work").rename(notes.path / "archive/2025")
        until(lambda: notes.entity("Vega").path == "archive/2025/Vega.md" and notes.health().complete)
        assert [(fact.id, fact.recorded_at) for fact in notes.facts(history=True)] == before
        assert notes.values("Atlas", known_at=first_day) == ["active"]

        notes.put({"archive/2025/Vega.md": "status:: done"})
        until(lambda: notes.values("Vega") == ["done"])


def test_the_timed_rescan_finds_an_edit_whose_event_was_lost(notes, monkeypatch):
    monkeypatch.setattr(watcher, "_activity", lambda root, stop: iter(lambda: stop.wait(0.05), True))
    notes.write({"Atlas.md": "status:: active"})
    with working(notes) as runs:
        until(lambda: len(runs) == 6)
        notes.put({"Atlas.md": "status:: paused"})
        notes.now += timedelta(minutes=5)
        until(lambda: len(runs) == 7)
        assert (runs[-1].result, notes.values("Atlas")) == ("Picked up 1 note.", ["paused"])
        notes.now += timedelta(days=9)  # the lid was closed
        until(lambda: len(runs) == 13)
    assert [job.name for job in runs] == [*JOBS, "rescan", *JOBS]


def test_jobs_run_where_files_cannot_be_watched(notes, monkeypatch, caplog):
    def refuse(*paths, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    notes.put({"Atlas.md": "status:: active"})
    with working(notes) as runs:
        until(lambda: len(runs) == 6 and caplog.messages)
    assert caplog.messages == ["Watching for edits failed: OS file watch limit reached"]
    assert notes.values("Atlas") == ["active"]


def test_a_worker_that_stands_by_still_writes_the_digest_it_was_asked_for(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.consolidate()
    with notes.context.database.working(wait=0), working(notes, write_digest=True) as runs:
        until(lambda: runs)
    assert ([job.name for job in runs], (notes.path / DIGEST_FILE).exists()) == (["digest"], True)


@on_posix("way to delete an open file")
def test_a_worker_outlives_its_store(notes):
    notes.write({"erstwhile.toml": ALL_OFF, "Atlas.md": "status:: active"})
    lock = notes.path / ".erstwhile/store.sqlite-work-lock"
    with working(notes):
        notes.put({"Ready.md": "status:: here"})
        until(lambda: notes.values("Ready") and notes.health().complete)
        shutil.rmtree((notes.path / ".erstwhile").rename(notes.path / ".gone"))
        until(lambda: lock.exists() and has_worker(notes.context) and notes.health().complete)
        assert notes.values("Atlas") == ["active"]


def test_no_link_and_no_hidden_folder_is_watched(notes, tmp_path):
    notes.put({"a/b/Note.md": "", ".git/objects/x": "", "a/node_modules/x/y.md": ""})
    make_link(notes.path / "outside", tmp_path)
    assert watcher._folders(notes.path) == {str(notes.path / folder) for folder in ("", "a", "a/b")}


def test_the_command_reports_each_run_and_ends_cleanly(notes):
    notes.put({"Atlas.md": "status:: active"})
    command = [sys.executable, "-m", "erstwhile", "worker", "--json", "--vault", notes.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
        runs = [json.loads(worker.stdout.readline())["jobs"][0] for _ in JOBS]
        worker.terminate()
    assert [(run["name"], run["failed"]) for run in runs] == [(job, False) for job in JOBS]
    assert ON_WINDOWS or worker.returncode == 0  # there `terminate` kills


def test_a_job_that_hangs_does_not_keep_a_stopped_worker_alive(notes):
    program = """if True:
        import sys, threading, time
        from erstwhile import Vault
        from erstwhile.operations.jobs.tasks import Tasks
        stop = threading.Event()
        Tasks.rescan = lambda _: stop.set() or time.sleep(600)
        Vault(sys.argv[1]).worker(stop)"""
    notes.write({"Atlas.md": "status:: active"})
    subprocess.run([sys.executable, "-c", program, notes.path], check=True, timeout=120)


def test_of_two_servers_one_does_the_work_and_the_other_takes_over(notes, tmp_path, monkeypatch):
    notes.write({"Atlas.md": "status:: active\n\n[[Vega]] [[Nova]]", "Vega.md": "", "Nova.md": ""})
    plain, pid = stdio_server.command(notes), tmp_path / "pid"
    telling = "import os, runpy, sys; open(sys.argv.pop(1), 'w').write(str(os.getpid()))\n"
    telling += "runpy.run_module('erstwhile', run_name='__main__')"
    commands = iter([[sys.executable, "-c", telling, str(pid), *plain[3:]], plain])
    monkeypatch.setattr(stdio_server, "command", lambda _: next(commands))
    store = Vault(notes.path)

    def edit_is_seen(status):
        notes.put({"Atlas.md": f"status:: {status}"})
        until(lambda: [fact.object for fact in store.facts("Atlas", "status")] == [status])

    async def with_second(second):
        assert (await second.ask("entity", name="Vega"))["card"]["topic"]["size"] == 3
        first_runs = [job["last_run"] for job in (await second.ask("health"))["jobs"]]
        edit_is_seen("paused")
        os.kill(int(pid.read_text()), signal.SIGTERM if ON_WINDOWS else signal.SIGKILL)
        edit_is_seen("shipped")
        notes.put({"Atlas (conflicted copy 2025-06-10).md": "status:: lost"})
        until(lambda: store.health().problems)
        health = await second.settled("health")
        assert [problem["path"] for problem in health["problems"]] == ["Atlas (conflicted copy 2025-06-10).md"]
        assert [job["last_run"] for job in health["jobs"]][1:] == first_runs[1:]
        assert len(dated_backups(store)) == 1
        with notes.context.database.writing() as db:
            db.execute("DELETE FROM job_runs WHERE job = 'names'")
        until(lambda: store.jobs()[1].last_run)
        notes.put({"Atlas.md": "status:: archived"})  # and an answer does not wait for the watcher
        assert (await second.settled("facts", subject="Atlas"))["facts"][0]["object"] == "archived"

    async def with_first(first):
        await asyncio.to_thread(until, lambda: all(job.last_run for job in store.jobs()))
        assert all(job.next_run > datetime.now(UTC) for job in store.jobs())
        await asyncio.to_thread(stdio_server.converse, notes, with_second)

    with store:
        stdio_server.converse(notes, with_first)
