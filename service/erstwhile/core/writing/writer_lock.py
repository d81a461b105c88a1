"""Lets one writer at a time at a vault's notes, whichever process it is in and whichever store it uses."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from hashlib import blake2b
from pathlib import Path

from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import data_folder
from erstwhile_graph.errors import StoreBusyError

_WORK = "writing to this vault"


@contextmanager
def writer_lock(root: Path, wait: float) -> Iterator[None]:
    """It leaves no file in the vault, and dies with its process."""
    with ExitStack() as held:
        if not _lock_folder(root, wait, held):
            held.enter_context(_in_data_folder(root, wait))
        yield


def _lock_folder(root: Path, wait: float, held: ExitStack) -> bool:
    """False where a folder cannot be locked: on Windows, and on some network file systems."""
    if sys.platform == "win32":
        return False
    import fcntl

    deadline = time.monotonic() + wait
    held.callback(os.close, descriptor := os.open(root, os.O_RDONLY))
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise StoreBusyError(f"Another process is {_WORK}.", "Try again.") from None
            time.sleep(0.01)
        except OSError:
            return False
        else:
            return True


def _in_data_folder(root: Path, wait: float) -> AbstractContextManager[None]:
    from erstwhile_graph.store.database import Database

    folder = data_folder() / "locks"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    key = blake2b(os.fsencode(real_path(root)), digest_size=8).hexdigest()
    return Database(folder / key).alone("lock", _WORK, wait)
