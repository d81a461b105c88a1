"""Writes, replaces and removes files safely. The Stop hook imports this, so it imports little."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Windows will not replace or delete a file that is open, and indexers and virus scanners open every new file.
_TIMEOUT = 2.0 if sys.platform == "win32" else 0.0  # seconds


@contextmanager
def write_atomically(
    file: str | os.PathLike[str], mode: int | None = 0o600, suffix: str = ".part"
) -> Iterator[io.BufferedWriter]:
    """Gives a stream whose bytes replace `file` when the block ends. After a failure the file is as it was.

    By default only its user can read the file. With `mode=None` it gets the usual permissions of a new file.
    `suffix` ends the name of the temporary file.
    """
    draft = os.path.join(os.path.dirname(file), f".erstwhile-{os.urandom(6).hex()}{suffix}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else mode)
    try:
        with open(descriptor, "wb") as stream:
            if mode is not None:
                with suppress(OSError):  # some drives have no permissions
                    os.chmod(draft, mode)  # the umask may have taken some away
            yield stream
            stream.flush()
            os.fsync(descriptor)
        replace_file(draft, file)
    finally:
        remove_file(draft)


def replace_file(draft: str | os.PathLike[str], file: str | os.PathLike[str]) -> None:
    """Renames `draft` over `file`. On Windows it waits briefly for other programs to close them."""
    _once_closed(lambda: os.replace(draft, file))


def remove_file(file: str | os.PathLike[str]) -> None:
    """Deletes a file if it is there. On Windows it waits briefly for other programs to close it."""
    with suppress(FileNotFoundError):
        _once_closed(lambda: os.unlink(file))


@contextmanager
def os_errors_as(kind: Callable[[str, str], Exception], failure: str, remedy: str) -> Iterator[None]:
    """Turns an `OSError` into an error of that kind, with the system's reason after `failure`."""
    try:
        yield
    except OSError as error:
        raise kind(f"{failure}: {error.strerror}.", remedy) from error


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
