"""Works off the queue. Whatever goes wrong, each reply that came is kept, and all else stays queued."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from erstwhile.core.context import Context
from erstwhile.core.settings.llm import LlmConfig
from erstwhile.indexing.llm_answers import encoded
from erstwhile.operations.llm.endpoint import CallError, Endpoint, Fault, require_whole
from erstwhile.operations.llm.gate import Exclusions, Gate
from erstwhile.operations.llm.organisation import organisation
from erstwhile.operations.llm.queue import Waiting, update_queue
from erstwhile.operations.llm.report import Account, InferReport, amount, charge_for, most_for
from erstwhile.operations.llm.status import Status, load_status, save_status
from erstwhile_extractors.llm.answers import answers_to
from erstwhile_extractors.llm.prompt import MalformedReplyError, Prompt, prompt_for, statements_in
from erstwhile_graph.errors import StoreError
from erstwhile_graph.records import Problem
from erstwhile_graph.store.replies import ANSWERED, Charge, LlmProgress, Replies
from erstwhile_graph.times import datetime_of

_FAILURES_IN_A_ROW = 3  # then the model is at fault, and not the text
_UNATTENDED_FAILURES = 3  # of one chunk, after which only a run by hand pays for another try
_UNATTENDED_REST = 60_000_000  # microseconds since a note's last edit: one that is being typed is not sent
_TRIES = 3  # at a busy server, which charges nothing for turning a call away
_FIRST_PAUSE = 1.0  # seconds, and twice as long each time, where the server names none
_LONGEST_PAUSE = 60.0  # for a longer one the run ends, and the next keeps to it
_SECOND = 1_000_000


@dataclass
class Run:
    """One run over the queue. The caller holds the lock for asking, so no other process pays for the same chunk."""

    ctx: Context
    gate: Gate
    config: LlmConfig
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
                    self._send_all(_Sender(self.ctx, self.gate, endpoint, status, self.account, self._beat), queued)
        except _StopRunError as stop:
            self.account.stopped = status.last_error = str(stop)
        if self.account.chunks:  # another note may have had the same lines
            self._update(list(self._queued()))
        left = sum(self._queued().values())
        if not self.account.stopped and not self.account.problems and not left:
            status.last_error = status.retry_at = None
        with self.ctx.database.writing() as db:
            save_status(db, status)
        return self.account.report(False, left, self.gate.warnings())

    def _begin(self) -> Status:
        config = self.config
        with self.ctx.database.writing() as db:
            last, notes = load_status(db) or Status(), LlmProgress(db).notes_to_survey()
            status = Status(host=config.host, cap=config.cap, exclude=config.exclude, last_error=last.last_error)
            status.retry_at = last.retry_at if last.host == config.host else None
            save_status(db, status)
        self._update(notes)
        return status

    def _send_all(self, sender: _Sender, notes: dict[int, int]) -> None:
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

    def _send(self, sender: _Sender, waiting: Waiting) -> bool:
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
        is_resting = self.ctx.now() - waiting.revision.recorded_at >= _UNATTENDED_REST
        return (is_resting or not self.unattended) and self.gate.lets_through(waiting.revision)

    def _note_failure(self, error: CallError, waiting: Waiting) -> None:
        fault = error.fault
        self._failures_in_a_row += 1
        message, line = fault.message(self.config.host), waiting.chunk.asked[0].passage.line
        detailed = f"{message.removesuffix('.')} ({error.detail.removesuffix('.')})." if error.detail else message
        self.account.problems.append(Problem(waiting.revision.path, line, "llm", detailed, fault.remedy))
        if fault.is_the_servers:
            raise _StopRunError(f"{message} {fault.remedy}")
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise _StopRunError(f"{_FAILURES_IN_A_ROW} calls in a row failed. {message} {fault.remedy}")

    def _queued(self) -> dict[int, int]:
        excluded = Exclusions(self.gate.root, self.gate.settings().llm_exclude, self.config.exclude)
        with self.ctx.database.reading() as db:
            return {note: chunks for note, path, chunks in LlmProgress(db).queued() if path not in excluded}

    def _update(self, notes: list[int]) -> list[Waiting]:
        return update_queue(self.ctx.database, notes, self.gate.settings(), lambda *_: self._beat())

    def _beat(self) -> None:
        self.progress("Asking the LLM", self.account.chunks, max(self._total, self.account.chunks + 1))


class _StopRunError(Exception):
    """Says why no further chunk can be sent for now."""


@dataclass
class _Sender:
    """Asks about one chunk, within the cap, and stores what came of it. No transaction is open during a call."""

    ctx: Context
    gate: Gate
    endpoint: Endpoint
    status: Status
    account: Account
    heartbeat: Callable[[], None]  # lets the caller end a pause, by raising

    def send(self, waiting: Waiting, may_send: Callable[[], bool]) -> bool:
        """Returns False if the chunk may not be sent after all. Raises `CallError` and `_StopRunError`."""
        for attempt in range(_TRIES):
            self._keep_pause()
            if not may_send():
                return False
            whose = organisation(self.ctx, self.gate)
            prompt = prompt_for(waiting.note, waiting.chunk, whose)
            call, most = self._open(waiting, prompt)
            if not attempt:
                self.account.count(waiting.revision.path)
            try:
                self._call(call, most, waiting, prompt, whose, _FIRST_PAUSE * 2**attempt)
                break
            except CallError as error:
                if error.fault != Fault.BUSY or attempt == _TRIES - 1:
                    raise
        return True

    def _keep_pause(self) -> None:
        retry_at = self.status.retry_at
        seconds = 0.0 if retry_at is None else (retry_at - self.ctx.now()) / _SECOND
        if retry_at and seconds > _LONGEST_PAUSE:
            when = f"{datetime_of(retry_at):%Y-%m-%d %H:%M:%S} UTC"
            raise _StopRunError(f"{self.status.host} asked for a pause until {when}. Run `erstwhile infer` after that.")
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.heartbeat()
            time.sleep(min(left, 0.2))
        self.status.retry_at = None

    def _open(self, waiting: Waiting, prompt: Prompt) -> tuple[int, Charge]:
        config = self.endpoint.config
        most = most_for(prompt, config)
        with self.ctx.database.writing() as db:
            spent = Replies(db).spent()
            if config.cap is not None and most.cost and spent + most.cost > config.cap:
                raise _StopRunError(
                    f"The spending cap is reached: {amount(spent)} of {amount(config.cap)} is spent, "
                    f"and the next call could cost {amount(most.cost)}. Raise `cap` to go on."
                )
            return Replies(db).open_call(waiting.revision, config.model, self.ctx.now(), most), most

    def _call(self, call: int, most: Charge, waiting: Waiting, prompt: Prompt, whose: str, pause: float) -> None:
        charge = most  # where no reply comes, the server may still have written and charged for one
        try:
            completion = self.endpoint.complete(prompt)
            charge = charge_for(prompt, completion, self.endpoint.config)
            require_whole(completion)
            try:
                statements = statements_in(completion.text)
            except MalformedReplyError:
                raise CallError(Fault.MALFORMED) from None
        except CallError as error:
            if error.fault == Fault.BUSY:
                self.status.retry_at = self.ctx.now() + int((error.retry_after or pause) * _SECOND)
            self._close(call, Charge() if error.fault.is_free else charge, waiting, error.fault)
            raise
        self._close(call, charge, waiting, encoded(answers_to(waiting.chunk, statements, waiting.note, whose)))

    def _close(self, call: int, charge: Charge, waiting: Waiting, outcome: Fault | dict[str, bytes]) -> None:
        self.account.charges.append(charge)
        with self.ctx.database.writing() as db:
            replies = Replies(db)
            if not replies.close_call(call, outcome.name.lower() if isinstance(outcome, Fault) else ANSWERED, charge):
                raise StoreError("The store was deleted during a call to the LLM.", "Run `erstwhile infer` again.")
            if isinstance(outcome, Fault):
                self.status.last_error = f"{outcome.message(self.status.host)} {outcome.remedy}"
                replies.count_failure(() if outcome.is_the_servers else (piece.key for piece in waiting.chunk.asked))
            else:
                replies.keep(call, outcome)
                LlmProgress(db).mark_unread(waiting.revision.note)
            save_status(db, self.status)
