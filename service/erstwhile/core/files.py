"""Windows will not replace or delete a file that is open, and indexers and virus scanners open every new file."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

_TIMEOUT = 2.0 if sys.platform == "win32" else 0.0  # seconds


def replace_file(draft: str | os.PathLike[str], file: str | os.PathLike[str]) -> None:
    _once_closed(lambda: os.replace(draft, file))


def remove_file(file: str | os.PathLike[str]) -> None:
    """If it is there."""
    with suppress(FileNotFoundError):
        _once_closed(lambda: os.unlink(file))


def _once_closed(change: Callable[[], None]) -> None:
    deadline = time.monotonic() + _TIMEOUT
    while True:
        try:
            return change()
        except PermissionError as error:
            if time.monotonic() < deadline:
                time.sleep(0.02)
            elif _TIMEOUT:
                cause = "another program has it open, or it is read-only"
                raise PermissionError(error.errno, cause, error.filename2 or error.filename) from error
            else:
                raise
