"""Starts the indexer's helpers. They take a second to load the rules, which can pass while it still reads the files."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import subprocess

_MOST_HELPERS = 3  # each holds a language model, and one indexer can store no more than they find
_SERVE = "import gc; gc.set_threshold(50_000); from erstwhile.indexing.helpers import serve; serve(for_prose={})"


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_HELPERS) if sys.executable and not getattr(sys, "frozen", False) else 0


class Standby:
    def __init__(self) -> None:
        self._waiting: list[subprocess.Popen[bytes]] | None = None

    def start(self, for_prose: bool) -> None:
        if self._waiting is None:
            self._waiting = []
            for _ in range(spare_cores()):
                with suppress(OSError):
                    self._waiting.append(_helper(for_prose))

    def take(self) -> "list[subprocess.Popen[bytes]]":
        """The caller must end them."""
        taken, self._waiting = self._waiting or [], None
        return taken

    def close(self) -> None:
        for process in self.take():
            with process:
                process.kill()


def _helper(for_prose: bool) -> "subprocess.Popen[bytes]":
    import subprocess

    from erstwhile.indexing.processes import WITHOUT_WINDOW

    variables = {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)), "OMP_NUM_THREADS": "1"}
    # -P, since the current folder may be a vault, and nothing in one may be imported.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE.format(for_prose)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
        creationflags=WITHOUT_WINDOW,
    )
