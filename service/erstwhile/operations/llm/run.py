"""Works off the queue. Whatever goes wrong, each reply that came is kept, and all else stays queued."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.operations.llm.endpoint import Endpoint
from erstwhile.operations.llm.exclusions import Exclusions
from erstwhile.operations.llm.faults import CallError
from erstwhile.operations.llm.gate import Gate
from erstwhile.operations.llm.queue import Waiting, update_queue
from erstwhile.operations.llm.report import Account, InferReport
from erstwhile.operations.llm.sender import Sender, StopRunError
from erstwhile.operations.llm.status import Status, load_status, save_status
from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.llm_progress import LlmProgress
from erstwhile_graph.times import Instant

_FAILURES_IN_A_ROW = 3  # then the model is at fault, and not the text
_UNATTENDED_FAILURES = 3  # of one chunk, after which only a run by hand pays for another try
_UNATTENDED_REST = 60_000_000  # microseconds since a note's last edit: one that is being typed is not sent


@dataclass
class Run:
    """The caller holds the store's lock for asking, so no other process pays for the same chunk."""

    database: Database
    gate: Gate
    config: LlmConfig
    now: Callable[[], Instant]
    progress: Callable[[str, int, int], None]
    limit: int | None
    unattended: bool
    _tried: set[str] = field(default_factory=set)  # the keys of pieces
    _failures_in_a_row: int = 0
    _total: int = 0

    def __post_init__(self) -> None:
        self.account = Account(self.config)

    def work(self) -> InferReport:
        status = self._begin()
        queued = self._queued()
        self._total = min(sum(queued.values()), self.limit or sum(queued.values()))
        try:
            if queued:
                with Endpoint(self.config) as endpoint:
                    self._send_all(Sender(self.database, endpoint, status, self.account, self.now, self._beat), queued)
        except StopRunError as stop:
            self.account.stopped = status.last_error = str(stop)
        if self.account.chunks:  # another note may have had the same lines
            self._update(list(self._queued()))
        left = sum(self._queued().values())
        if not self.account.stopped and not self.account.problems and not left:
            status.last_error = status.retry_at = None
        with self.database.writing() as db:
            save_status(db, status)
        return self.account.report(False, left, self.gate.warnings())

    def _begin(self) -> Status:
        config = self.config
        with self.database.writing() as db:
            last, notes = load_status(db) or Status(), LlmProgress(db).notes_to_survey()
            status = Status(host=config.host, cap=config.cap, exclude=config.exclude, last_error=last.last_error)
            status.retry_at = last.retry_at if last.host == config.host else None
            save_status(db, status)
        self._update(notes)
        return status

    def _send_all(self, sender: Sender, notes: dict[int, int]) -> None:
        """Chunks that have failed before go last, the least tried first, so that they hold up nothing."""
        put_off: dict[int, int] = {}
        for note in notes:
            for waiting in self._update([note]):
                if failures := waiting.chunk.failures:
                    put_off[note] = min(failures, put_off.get(note, failures))
                elif not self._send(sender, waiting):
                    return
        for note in sorted(put_off, key=put_off.__getitem__):
            for waiting in sorted(self._update([note]), key=lambda waiting: waiting.chunk.failures):
                is_given_up = self.unattended and waiting.chunk.failures >= _UNATTENDED_FAILURES
                is_tried = not self._tried.isdisjoint(piece.key for piece in waiting.chunk.asked)
                if not (is_given_up or is_tried or self._send(sender, waiting)):
                    return

    def _send(self, sender: Sender, waiting: Waiting) -> bool:
        """Returns whether the limit allows for more."""
        self._beat()
        self._tried.update(piece.key for piece in waiting.chunk.asked)
        try:
            if sender.send(waiting, partial(self._may_send, waiting)):
                self.account.answered += 1
                self._failures_in_a_row = 0
        except CallError as error:
            self._note_failure(error, waiting)
        return self.limit is None or self.account.chunks < self.limit

    def _may_send(self, waiting: Waiting) -> bool:
        is_resting = self.now() - waiting.revision.recorded_at >= _UNATTENDED_REST
        return (is_resting or not self.unattended) and self.gate.lets_through(waiting.revision)

    def _note_failure(self, error: CallError, waiting: Waiting) -> None:
        fault, self._failures_in_a_row = error.fault, self._failures_in_a_row + 1
        message, line = fault.message(self.config.host), waiting.chunk.asked[0].passage.line
        detailed = f"{message.removesuffix('.')} ({error.detail.removesuffix('.')})." if error.detail else message
        self.account.problems.append(Problem(waiting.revision.path, line, "llm", detailed, fault.remedy))
        if fault.is_the_servers:
            raise StopRunError(f"{message} {fault.remedy}")
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise StopRunError(f"{_FAILURES_IN_A_ROW} calls in a row failed. {message} {fault.remedy}")

    def _queued(self) -> dict[int, int]:
        excluded = Exclusions(self.gate.root, self.gate.settings().llm_exclude, self.config.exclude)
        with self.database.reading() as db:
            return {note: chunks for note, path, chunks in LlmProgress(db).queued() if path not in excluded}

    def _update(self, notes: list[int]) -> list[Waiting]:
        return update_queue(self.database, notes, self.gate.settings(), lambda *_: self._beat())

    def _beat(self) -> None:
        self.progress("Asking the LLM", self.account.chunks, max(self._total, self.account.chunks + 1))
