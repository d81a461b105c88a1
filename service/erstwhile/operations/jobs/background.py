"""Keeps the index current and runs the jobs, for as long as a server does."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from erstwhile.operations.jobs.refresher import Refresher

_HEAD_START = 1.0  # seconds for the handshake, before the worker's imports share the interpreter with it


@contextmanager
def keeping_up(refresher: Refresher, infer: bool = False, write_digest: bool = False) -> Iterator[None]:
    stop = Event()

    def work() -> None:
        if not stop.wait(_HEAD_START):
            refresher.vault.worker(stop, infer=infer, write_digest=write_digest)

    worker = Thread(target=work, name="worker", daemon=True)
    refresher.start()
    worker.start()
    try:
        yield
    finally:
        stop.set()
        refresher.stop()
        worker.join(timeout=4 if infer else 1)  # a job that is cut off runs again, but a call is paid for
