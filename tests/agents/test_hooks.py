"""The hook program as an agent runs it, and how it fails."""

import json
import os
import subprocess
import sys

import pytest

from erstwhile.operations.importing import queue
from hook_samples import ATLAS, transcript_of, working_session

pytestmark = pytest.mark.usefixtures("workspace")

WATCHED = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith(("socket.", "subprocess.")) and print(event, file=sys.stderr))
os._exit = lambda code, end=os._exit: (print(*sys.modules, file=sys.stderr, flush=True), end(code))
"""


def hook(*arguments, sent=b"{}", code="", **options):
    """The real program."""
    data = sent if isinstance(sent, bytes) else json.dumps(sent, default=str).encode()
    program = [
        sys.executable,
        "-c",
        f"{code}\nfrom erstwhile.__main__ import main; main()",
        "hook",
        *map(str, arguments),
    ]
    done = subprocess.run(program, input=data, capture_output=True, timeout=60, **options)
    assert done.returncode == 0
    return done


def test_the_program_answers_each_event_with_no_network_and_no_model(notes, workspace):
    notes.write({"Atlas.md": ATLAS})
    sent = {"session_id": "s1", "cwd": workspace, "transcript_path": working_session(workspace), "source": "compact"}
    flags = "--vault", notes.path, "--data", os.environ["ERSTWHILE_DATA"]
    stop, compact, start = (hook(e, *flags, sent=sent, code=WATCHED) for e in ("Stop", "PreCompact", "SessionStart"))
    assert (stop.stdout, compact.stdout) == (b"", b"")
    output = json.loads(start.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "SessionStart"
    assert ("Add backoff" in output["additionalContext"], "uses Redis" in output["additionalContext"]) == (True, True)
    for done in (stop, compact, start):
        (modules,) = done.stderr.decode().splitlines()
        assert {"numpy", "onnxruntime", "httpx2", "cyclopts", "erstwhile.vault"} & set(modules.split()) == set()
    assert {"erstwhile_graph", "platformdirs", "dataclasses"} & set(stop.stderr.decode().split()) == set()
    assert [queued.transcript for queued in queue.waiting(notes.path)] == [sent["transcript_path"]]


@pytest.mark.parametrize(
    ("arguments", "sent", "cause", "code"),
    [
        (["Stop"], b"\xff[", "not a JSON object", 1),
        (["Stop"], {"transcript_path": 5}, "no `transcript_path`", 1),
        (["Stop", "--loud"], {}, "does not take “--loud”", 1),
        (["Stop", "--vault", "moved away"], {}, "moved away is not there", 1),
        (["SessionEnd"], {}, "takes one of", 0),
        (["SessionStart", "--db", "nowhere"], {}, "not been indexed", 1),
        (["PreCompact"], {"transcript_path": "gone.jsonl"}, "gone.jsonl", 1),
    ],
)
def test_a_failure_reaches_doctor_and_not_the_agent(arguments, sent, cause, code, notes, cli):
    notes.index()
    assert hook("--vault", notes.path, *arguments, sent=sent).stdout == b""
    assert cause in " ".join(cli("doctor", code=code).split())


def test_a_hook_gives_up_and_doctor_knows_when_it_works_again(notes, cli, workspace):
    notes.index()
    stuck = """if True:
        import time, erstwhile.frontends.hooks.entry as entry
        entry.TIMEOUTS["Stop"], entry.queue.add = 0.1, lambda *_: time.sleep(100)"""
    sent = {"transcript_path": working_session(workspace)}
    hook("Stop", "--vault", notes.path, sent=sent, code=stuck)
    assert "gave up" in cli("doctor", code=1)
    hook("Stop", "--vault", notes.path, sent=sent, env=os.environ | {"ERSTWHILE_HOOKS": "off"})
    assert queue.waiting(notes.path) == []
    hook("Stop", "--vault", notes.path, sent=sent)
    assert ("has worked since" in (said := cli("doctor")), "1 transcript waits" in said) == (True, True)


def test_it_exits_with_0_even_where_nothing_can_be_recorded(notes, workspace):
    (file := workspace / "file").touch()
    done = hook("Stop", "--vault", notes.path, "--data", file, sent={"transcript_path": file})
    assert (done.stdout, b"cannot be used" in done.stderr) == (b"", True)


def test_what_was_decided_in_one_session_reaches_the_next(notes, bundle, workspace, cli):
    notes.index()
    turns = ("user", "We switched from Redis to RabbitMQ."), ("assistant", "The Ledger service uses PostgreSQL.")
    hook("Stop", "--vault", notes.path, sent={"transcript_path": transcript_of(workspace, *turns)})
    cli("consolidate", "imports")
    assert queue.waiting(notes.path) == []
    text = bundle().casefold()
    assert ("atlas: uses rabbitmq" in text, "uses postgresql (inferred)" in text, "redis" in text) == (
        True,
        True,
        False,
    )
    assert bundle(cwd=workspace.parent / "elsewhere") == ""
