"""Runs functions in another Python process.

`ProcessPoolExecutor` does not fit: its children run the caller's `__main__` again, and have the current folder on
`sys.path`. That folder may be someone else's vault, and nothing in one may be imported.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, NoReturn, TypeVar

_Result = TypeVar("_Result")

# Under a desktop program, each child would open a console window on Windows.
WITHOUT_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# Ctrl-C reaches every process of a terminal, and it is for the parent to decide what ends.
_MAIN = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from {__name__} import _serve; _serve()"

interrupted = threading.Event()  # in the child: set by `interrupt`, and cleared by the function that heeds it


class ChildDiedError(Exception):
    """The child process ended, or was closed, before it replied."""


class ChildProcess:
    """A Python process that runs the functions it is sent, one at a time. It ends with its parent, however that ends.

    What it prints goes to the parent's stderr, or nowhere if it is `quiet`. `variables` are added to its environment.
    Raises `OSError` if it cannot be started.
    """

    def __init__(self, *, quiet: bool = False, variables: Mapping[str, str] | None = None) -> None:
        path = os.pathsep.join(filter(os.path.isabs, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN],  # -P keeps the current folder off sys.path
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env={**os.environ, **(variables or {}), "PYTHONPATH": path},
            creationflags=WITHOUT_WINDOW,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._in_use, self._sending = threading.Lock(), threading.Lock()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., _Result], *args: object) -> _Result:
        """Returns what `function(*args)` returns in the child, or raises what it raises. All of these must pickle."""
        request = pickle.dumps((function, args))
        with self._in_use:
            try:
                with self._sending:
                    _send(request, self._requests)
                reply = pickle.load(self._replies)
            except BaseException as error:
                self._process.kill()  # or the next call would get this one's reply
                code = self._process.wait()
                if isinstance(error, Exception):
                    raise ChildDiedError(f"The child process ended with the code {code}.") from error
                raise
        result: _Result
        result, failure = pickle.loads(reply)
        if failure is not None:
            raise failure
        return result

    def interrupt(self) -> None:
        """Asks the function that is running to return soon, by setting `interrupted` in the child."""
        with self._sending, suppress(OSError, ValueError):  # the child has ended, or was closed
            _send(b"", self._requests)

    def close(self) -> None:
        """Ends the child at once. A call that another thread is waiting in raises `ChildDiedError`."""
        self._process.kill()
        self._process.wait()
        with self._in_use, suppress(OSError):  # a request may be left that can no longer be sent
            self._replies.close()
            self._requests.close()


def _send(message: bytes, pipe: IO[bytes]) -> None:
    """A message is pickled before it is sent, so one that cannot be pickled or unpickled leaves the pipe in order."""
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> NoReturn:
    """The child's main function. The pipes move off stdin and stdout, so that no other code can use them."""
    nothing = os.open(os.devnull, os.O_RDWR)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """In a thread, so that the child ends with its input even in the middle of a call."""
        try:
            while True:
                if request := pickle.load(requests):
                    calls.put(request)
                else:
                    interrupted.set()
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(_answer(calls.get()), replies)
    finally:
        os._exit(0)  # the parent has gone, and a normal exit would wait for the pipe that `listen` holds


def _answer(request: bytes) -> bytes:
    try:
        function, args = pickle.loads(request)
        return pickle.dumps((function(*args), None))
    except BaseException as error:
        trace = f"In the child process:\n{traceback.format_exc()}"
        error.add_note(trace)
        try:
            pickle.loads(reply := pickle.dumps((None, error)))
        except Exception:  # some libraries' exceptions do not survive pickling
            return pickle.dumps((None, RuntimeError(trace)))
        return reply
