"""Embeds in the background, on a thread that no reply and no job waits for."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from erstwhile.jobs.rounds import StoppedError
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")
_INTERVAL = 3.0  # seconds
_AFTER_TROUBLE = 900.0


@contextmanager
def embedding_meanwhile(embed: Callable[[], object], stopped: threading.Event) -> Iterator[None]:
    def work() -> None:
        pause = _INTERVAL
        while not stopped.wait(pause):
            pause = _INTERVAL if _goes_well(embed) else _AFTER_TROUBLE

    thread = threading.Thread(target=work, name="embedder", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(timeout=1)  # native code that is still running as Python exits may abort the process


def _goes_well(embed: Callable[[], object]) -> bool:
    try:
        embed()
    except (StoreBusyError, StoppedError):
        pass
    except Exception as error:
        _logger.error("Nothing was embedded: %s", error, exc_info=not isinstance(error, ErstwhileError))
        return False
    return True
