"""`kill -9` in the middle of each kind of write."""

import os
import signal
import sys
import time
from itertools import count
from random import Random

import apsw
import pytest

from erstwhile.indexing import derive
from erstwhile_graph.store import resolutions
from forks import SEED, forked, on_linux, sized
from scenarios import SCENARIOS, Stage

pytestmark = on_linux

KILLS = sized(2, 50)  # in each scenario
_CHANGES_FILES = {"open", "write", "close", "__exit__", "fsync", "mkdir", "replace", "rename", "unlink", "step"}


def before_each_write(act):
    """Before each call that may change a file, and each statement."""

    def watch(frame, event, function):
        if event == "c_call" and (
            function.__name__ in _CHANGES_FILES or isinstance(function.__self__, apsw.Connection)
        ):
            act()

    sys.setprofile(watch)


def measured(stage):
    """How many such calls the steps make, and how long they take."""

    def counting(tell):
        calls = count()
        before_each_write(calls.__next__)
        stage.run(lambda _: None)
        tell(next(calls))

    stage.reset()
    with forked(counting) as fork:
        (calls,) = fork.finish()
    stage.reset()
    with forked(stage.run) as fork:
        began = time.monotonic()
        fork.finish()
    return calls, time.monotonic() - began


def killed_at_call(stage, last):
    def work(tell):
        calls = count()
        before_each_write(lambda: next(calls) == last and os.kill(os.getpid(), signal.SIGKILL))
        stage.run(tell)

    with forked(work) as fork:
        return fork.finish(), fork.status


def killed_after(stage, seconds):
    """This reaches the inside of SQLite too, but a seed does not repeat it exactly."""
    with forked(stage.run) as fork:
        time.sleep(seconds)
        fork.kill()
        return fork.finish(), fork.status


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_killed_write_is_whole_or_not_made(scenario, tmp_path, monkeypatch):
    monkeypatch.setattr(derive, "_BATCH_SECONDS", 0)  # as many transactions as a large vault would take
    monkeypatch.setattr(resolutions, "_BATCH", 3)
    stage, random = Stage(scenario, tmp_path, monkeypatch), Random(f"{scenario.__name__} {SEED}")
    (calls, seconds), kills = measured(stage), 0
    while kills < KILLS:
        stage.reset()
        kill, when = (
            (killed_after, random.uniform(0, seconds)) if kills % 2 else (killed_at_call, random.randrange(calls))
        )
        confirmed, status = kill(stage, when)
        try:
            stage.check_after(len(confirmed))
        except Exception as error:
            error.add_note(f"{kill.__name__} {when}, with {len(confirmed)} steps confirmed")
            raise
        kills += status == -signal.SIGKILL
        seconds *= 1 if status else 0.95  # it ended first, so the machine is less busy than it was
