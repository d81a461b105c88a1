"""Work that a worker repeats on a thread of its own, which no reply and no job waits for."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from erstwhile.operations.jobs.rounds import StoppedError
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")


@dataclass(frozen=True, slots=True, kw_only=True)
class Chore:
    """Its times are in seconds."""

    name: str
    complaint: str  # for the log
    head_start: float
    interval: float
    after_trouble: float
    grace: float  # for a round that is under way when the worker stops

    @contextmanager
    def meanwhile(self, work: Callable[[], bool | None], stopped: threading.Event) -> Iterator[None]:
        """`work` gives False for trouble that it has reported itself."""

        def repeat() -> None:
            pause = self.head_start
            while not stopped.wait(pause):
                pause = self.interval if self._goes_well(work) else self.after_trouble

        thread = threading.Thread(target=repeat, name=self.name, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join(timeout=self.grace)

    def _goes_well(self, work: Callable[[], bool | None]) -> bool:
        try:
            return work() is not False
        except (StoreBusyError, StoppedError):
            return True
        except Exception as error:
            _logger.error("%s: %s", self.complaint, error, exc_info=not isinstance(error, ErstwhileError))
            return False


# Native code that is still running as Python exits may abort the process.
EMBEDDING = Chore(
    name="embedder", complaint="Nothing was embedded", head_start=3, interval=3, after_trouble=900, grace=1
)
# The handshake and the first indexing go first, and a call that is under way is paid for either way.
INFERRING = Chore(name="llm", complaint="The LLM was not asked", head_start=5, interval=30, after_trouble=900, grace=3)
# A sync that is cut off is completed by the next.
MIRRORING = Chore(
    name="mirror", complaint="The mirror's job did not run", head_start=1, interval=1, after_trouble=60, grace=0.5
)
