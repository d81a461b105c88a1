"""Sets up the interpreter where the process is Erstwhile's own. The Python API leaves all this alone."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import _bootstrap
from threading import RLock

_M_ARENA_MAX = -8  # in malloc.h
_TIMEOUT = 30.0  # seconds, after which an import is taken to wait for another thread's, which Python allows


@contextmanager
def collecting_paused() -> Iterator[Callable[[], None]]:
    """Imports make much that stays, and next to no garbage. What it gives ends the pause early."""

    def resume() -> None:
        if not gc.isenabled():
            gc.freeze()
            gc.enable()

    gc.disable()
    try:
        yield resume
    finally:
        resume()


@contextmanager
def one_import_at_a_time() -> Iterator[None]:
    """Python locks each module apart, so two threads that enter one package by different modules block each other, and
    one of them is then given a half-made module. Libraries do that to each other too, out of our imports' reach.

    No public hook runs before a module is locked. This one serves `import` and `import_module` alike.
    """
    importing, turn = vars(_bootstrap), RLock()
    if not (load := importing.get("_find_and_load")):  # it is private, and a later Python may drop it
        yield
        return

    def load_in_turn(name: str, *arguments: object, **named: object) -> object:
        if name in sys.modules:
            return load(name, *arguments, **named)
        if not turn.acquire(timeout=_TIMEOUT):
            importing["_find_and_load"] = load
            return load(name, *arguments, **named)
        try:
            return load(name, *arguments, **named)
        finally:
            turn.release()

    importing["_find_and_load"] = load_in_turn
    try:
        yield
    finally:
        importing["_find_and_load"] = load  # a thread that is cut off at exit would keep its turn


def share_one_heap() -> None:
    """For a process that stays. glibc gives each thread a heap that only grows, though one runs Python at a time."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):  # other C libraries may have no such call
            import ctypes

            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
