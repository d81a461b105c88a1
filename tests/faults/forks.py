"""Runs work in a copy of this process, which has everything imported and the model loaded, so a trial costs little."""

import ctypes
import os
import pickle
import signal
import sys
import traceback
from contextlib import contextmanager, suppress

import pytest

pytest.register_assert_rewrite("scenarios")

SOAK = bool(os.environ.get("SOAK"))
SEED = int(os.environ.get("SOAK_SEED", "0"))

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork, resource limits and /proc")


def sized(short, long):
    """For `make test` and for `make soak`."""
    return long if SOAK else short


class Fork:
    def __init__(self, pid, pipe):
        self.pid, self.pipe, self.status = pid, pipe, None

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def finish(self):
        """All that the work told before it ended, in whatever way."""
        self.status, told = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), []
        with suppress(EOFError):
            while True:
                told.append(pickle.load(self.pipe))
        assert self.status in (0, -signal.SIGKILL), told[-1] if told else f"it ended with {self.status}"
        return told


@contextmanager
def forked(work):
    """`work` gets a function by which to tell the parent a few things. No store may be open meanwhile."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            work(lambda value: os.write(writing, pickle.dumps(value)))
            os._exit(0)
        except BaseException:
            os.write(writing, pickle.dumps(traceback.format_exc()[-8000:]))
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        fork = Fork(pid, pipe)
        try:
            yield fork
        finally:
            if fork.status is None:
                fork.kill()
                os.waitpid(pid, 0)


def apart(work):
    """The result of work that changes its process for good."""
    with forked(lambda tell: tell(work())) as fork:
        (result,) = fork.finish()
    return result


def obey_permissions():
    """Root, as in a container, would read and write whatever a file's mode says. It gives up that right."""
    if os.geteuid() == 0:
        version, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version, none) == 0


def memory_of(pid, kind="VmRSS"):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith(f"{kind}:"))
