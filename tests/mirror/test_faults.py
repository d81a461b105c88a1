"""A server that is killed, frozen or refuses, and a sync that is killed."""

import logging
import signal
import socketserver
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from erstwhile import MirrorError
from mirrored import eventually, synced
from neo4j_server import Server
from store_files import files_with

_KILLED_SYNC = """
import os, sys
from erstwhile import Vault
from erstwhile_graph.mirror import comparison

comparison._BATCH = 10

def progress(stage, done, total):
    if sys.argv[2] in stage and done >= int(sys.argv[3]):
        os._exit(9)

Vault(sys.argv[1]).mirror_sync(progress=progress)
"""


def services(owner):
    rows = "".join(f"| [[Service {number}]] | [[{owner} {number % 7}]] |\n" for number in range(25))
    return {"Catalogue.md": f"| Service | Owner |\n|---|---|\n{rows}"}


def owned_by(graph, owner):
    statement = "MATCH ()-[f:RELATES_TO {group_id: $group}]->() WHERE f.object STARTS WITH $owner RETURN count(f)"
    return graph.column(statement, owner=owner)[0]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """So that a few facts make a sync of several transactions."""
    monkeypatch.setattr("erstwhile_graph.mirror.comparison._BATCH", 10)


@pytest.fixture
def own_server(server):
    if not isinstance(server, Server):
        pytest.skip("a server that was named is not ours to stop")
    return server


@pytest.fixture
def server_to_restart(own_server):
    return own_server


@pytest.mark.parametrize(("stage", "done"), [("facts", 20), ("notes", 0)])
def test_the_next_sync_completes_one_that_was_killed(stage, done, notes, graph):
    for owner in ("Team", "Squad"):  # the first sync, and then one that has a cursor
        notes.write(services(owner), hours=1)
        assert subprocess.run([sys.executable, "-c", _KILLED_SYNC, notes.path, stage, str(done)]).returncode == 9
        assert owned_by(graph, owner) > 0
        assert not notes.mirror_status().in_step
        assert synced(notes).differences > 0
        assert owned_by(graph, owner) == 25


def test_the_next_sync_completes_one_whose_server_was_killed(server_to_restart, notes, graph):
    def kill(stage, done, total):
        if done >= 20:
            server_to_restart.kill()

    notes.write(services("Team"))
    try:
        with pytest.raises(MirrorError, match="cannot be reached"):
            notes.mirror_sync(progress=kill)
        notes.write({"Atlas.md": "status:: active"}, days=1)
        assert notes.values("Atlas") == ["active"]
        assert "cannot be reached" in notes.health().mirror.last_error
    finally:
        server_to_restart.kill()
        server_to_restart.start()
    assert 0 < owned_by(graph, "Team") < 25
    synced(notes)
    assert (owned_by(graph, "Team"), notes.health().mirror.last_error) == (25, None)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="this system cannot freeze a process")
def test_a_frozen_server_holds_up_nothing_else_and_the_job_catches_up(own_server, notes, graph, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_NEO4J_TIMEOUT", "600")
    notes.write({"Atlas.md": "status:: active"})
    stop, runs = threading.Event(), []
    worker = threading.Thread(target=notes.worker, args=[stop], kwargs={"report": lambda job: runs.append(job.name)})
    own_server.process.send_signal(signal.SIGSTOP)
    worker.start()
    try:
        eventually(notes.mirror_status)  # the sync has begun
        notes.put({"Atlas.md": "status:: paused"})
        eventually(lambda: notes.values("Atlas") == ["paused"] and "upkeep" in runs)
        assert "mirror" not in runs
        own_server.process.send_signal(signal.SIGCONT)
        eventually(lambda: notes.mirror_status().in_step)
    finally:
        own_server.process.send_signal(signal.SIGCONT)
        stop.set()
        worker.join()
    assert graph.triples(notes.now + timedelta(days=1)) == ["Atlas | status | paused"]


def test_a_refused_password_is_reported_and_shown_nowhere(notes, graph, server, cli, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    notes.write({"Atlas.md": "status:: active"})
    synced(notes)
    monkeypatch.setenv("ERSTWHILE_NEO4J_PASSWORD", "wrong-quokka")
    shown = [cli("mirror", "sync", code=2), cli("health"), cli("mirror", "search", "atlas", code=2)]
    shown += [cli("consolidate", "mirror", code=1), str(cli("health", "--json")), cli("jobs"), cli("doctor", code=1)]
    with notes.outsider() as agent:
        shown.append(str(agent.health()))
    assert [text for text in shown if "refused the password" not in " ".join(text.split())] == []
    assert [text for text in (*shown, caplog.text) if "quokka" in text or server.password in text] == []
    assert files_with(["quokka", server.password], notes) == []
    monkeypatch.setenv("ERSTWHILE_NEO4J_PASSWORD", server.password)
    assert "in step" in cli("consolidate", "mirror")
    assert "In step" in cli("mirror", "status")


@pytest.mark.parametrize("reply", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"SSH-2.0-x\r\n", b"\0\0\0\0", b"", None])
def test_a_port_that_is_not_bolt_is_an_error_like_any_other(reply, notes, cli, monkeypatch):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            while self.request.recv(1024) and reply is None:
                pass
            self.request.sendall(reply or b"")

    notes.write({"Atlas.md": "status:: active"})
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.serve_forever, args=[0.01]).start()
        for name, value in {
            "URL": f"bolt://127.0.0.1:{other.server_address[1]}",
            "TIMEOUT": "0.1",
            "GROUP": "x",
        }.items():
            monkeypatch.setenv(f"ERSTWHILE_NEO4J_{name}", value)
        try:
            shown = [cli("mirror", *command, code=2) for command in (["sync"], ["verify"], ["search", "atlas"])]
        finally:
            other.shutdown()
    assert [text for text in shown if "cannot be reached" not in text] == []


def test_a_dropped_index_is_found_and_made_again(own_server, notes, graph):
    notes.write({"Atlas.md": "status:: active"})
    synced(notes)
    graph.run("DROP INDEX edge_name_and_fact")
    assert notes.mirror_verify().examples == ["missing: the index edge_name_and_fact"]
    notes.mirror_verify(repair=True)
    assert [hit.fact for hit in notes.mirror_search("atlas")] == ["Atlas status active"]


def test_a_missing_database_is_named(notes, graph, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_NEO4J_DATABASE", graph.group)
    notes.write({"Atlas.md": "status:: active"})
    with pytest.raises(MirrorError, match="has no database"):
        notes.mirror_sync()


def test_the_job_follows_edits_unless_it_has_a_schedule(notes, graph):
    def run_due(files, **later):
        notes.write(files, **later)
        return [job.name for job in notes.consolidate(["mirror"], due=True)]

    assert [run_due({"Atlas.md": "status:: active"}), run_due({}, minutes=1)] == [["mirror"], []]
    assert [run_due({"Atlas.md": "status:: paused"}, minutes=1), run_due({}, minutes=5)] == [["mirror"], ["mirror"]]
    assert run_due({"erstwhile.toml": '[jobs]\nmirror = "hourly"', "Atlas.md": "status:: done"}, minutes=30) == []
    assert (run_due({}, minutes=30), graph.triples(notes.now)) == (["mirror"], ["Atlas | status | done"])


def test_an_edit_or_a_purge_during_a_sync_is_not_lost(notes, graph):
    def once(action):
        actions = [action]
        return lambda stage, done, total: actions.pop()() if actions and done >= 20 else None

    notes.write(services("Team") | {"Atlas.md": "owner:: [[Quokka Jones]]"})
    notes.mirror_sync(progress=once(lambda: notes.write({"Atlas.md": "lead:: [[Quokka Jones]]"}, hours=1)))
    assert not notes.mirror_status().in_step
    assert not synced(notes).whole
    notes.mirror_verify(repair=True, progress=once(lambda: notes.purge(phrase="Quokka Jones", confirm=True)))
    assert not notes.mirror_status().in_step
    synced(notes)
    assert "Quokka" not in graph.dump()


def test_a_worker_does_not_send_what_became_private_before_it_started(notes, graph):
    notes.write({"Atlas.md": "status:: active", "Borealis.md": "owner:: [[Quokka]]"})
    notes.put({"Borealis.md": "---\nvisibility: private\n---\nowner:: [[Quokka]]"})
    stop, sent = threading.Event(), []

    def report(job):
        sent.append(graph.dump())
        stop.set()

    with notes.context.database.working(wait=0), notes.outsider() as standing_by:  # so nothing else indexes
        standing_by.worker(stop, report=report)
    assert ("Atlas" in sent[0], "Quokka" in sent[0]) == (True, False)
