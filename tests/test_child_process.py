"""A child process runs functions, keeps its output to itself, and ends with its parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from erstwhile import StoreBusyError
from erstwhile.core.child_process import ChildDiedError, ChildProcess
from systems import ON_WINDOWS

BUSY = "from erstwhile import StoreBusyError; raise StoreBusyError('It is busy.', 'Wait.')"
PARENT = """if True:
    from erstwhile.core.child_process import ChildProcess
    print("parent", flush=True)
    ChildProcess().call(exec, "import time; print('at work', flush=True); time.sleep(600)")
"""


@pytest.fixture
def child():
    with closing(ChildProcess()) as child:
        yield child


def test_a_call_returns_its_result_or_raises_its_error(child):
    with pytest.raises(StoreBusyError) as raised:
        child.call(exec, BUSY)
    assert (raised.value.message, raised.value.remedy) == ("It is busy.", "Wait.")
    with pytest.raises(SystemExit):
        child.call(sys.exit)
    assert child.call(bytes, 1_000_000) == bytes(1_000_000)
    assert child.call(os.getpid) != os.getpid()


def test_what_does_not_pickle_fails_only_its_own_call(child):
    with pytest.raises(TypeError, match="pickle"):
        child.call(threading.Lock)
    with pytest.raises(RuntimeError, match="ValueError"):
        child.call(exec, "raise ValueError(lambda: 1)")
    assert child.call(abs, -1) == 1


@pytest.mark.parametrize(("quiet", "shown"), [(False, "one\ntwo\n"), (True, "")])
def test_what_a_child_prints_never_reaches_stdout(quiet, shown, capfd):
    with closing(ChildProcess(quiet=quiet)) as child:
        child.call(print, "one")
        child.call(os.write, 1, b"two\n")
        assert child.call(os.read, 0, 1) == b""
    out, err = capfd.readouterr()
    assert (out, err.replace("\r", "")) == ("", shown)


def test_each_call_to_a_dead_child_says_so(child):
    for function in (os._exit, abs):
        with pytest.raises(ChildDiedError):
            child.call(function, 3)


def test_closing_ends_a_call_that_is_under_way(child):
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(child.call, time.sleep, 600)
        time.sleep(0.2)
        child.close()
    assert isinstance(call.exception(), ChildDiedError)


@pytest.mark.skipif(ON_WINDOWS, reason="Windows cannot send one process a signal")
def test_a_child_ignores_ctrl_c(child):
    os.kill(child.call(os.getpid), signal.SIGINT)
    assert child.call(abs, -1) == 1


def test_a_busy_child_ends_with_its_parent_and_does_not_run_its_script(tmp_path):
    (script := tmp_path / "parent.py").write_text(PARENT)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"at work"
        parent.kill()
        out, err = parent.communicate(timeout=60)  # the child holds stderr open while it lives
    assert (out.strip(), err) == (b"parent", b"")
