"""Asks about one chunk, within the cap, and writes down what came of it. No transaction is open during a call."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from erstwhile.indexing.llm_answers import encoded
from erstwhile.operations.llm.charges import charge_for, most_for
from erstwhile.operations.llm.endpoint import Endpoint
from erstwhile.operations.llm.faults import CallError, Fault
from erstwhile.operations.llm.queue import Waiting
from erstwhile.operations.llm.report import Account, amount
from erstwhile.operations.llm.status import Status, save_status
from erstwhile_extractors.llm.answers import answers_to
from erstwhile_extractors.llm.prompt import MalformedReplyError, Prompt, prompt_for, statements_in
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.llm_progress import LlmProgress
from erstwhile_graph.store.replies import ANSWERED, Charge, Replies
from erstwhile_graph.times import Instant, datetime_of

_TRIES = 3  # at a busy server, which charges nothing for turning a call away
_FIRST_PAUSE = 1.0  # seconds, and twice as long each time, where the server names none
_LONGEST_PAUSE = 60.0  # for a longer one the run ends, and the next keeps to it
_SECOND = 1_000_000


class StopRunError(Exception):
    """Says why no further chunk can be sent for now."""


@dataclass
class Sender:
    database: Database
    endpoint: Endpoint
    status: Status
    account: Account
    now: Callable[[], Instant]
    heartbeat: Callable[[], None]  # lets the caller end a pause, by raising

    def send(self, waiting: Waiting, may_send: Callable[[], bool]) -> bool:
        """False if it may not be sent after all. Raises `CallError` and `StopRunError`."""
        prompt = prompt_for(waiting.note, waiting.chunk)
        for attempt in range(_TRIES):
            self._keep_pause()
            if not may_send():
                return False
            call, most = self._open(waiting, prompt)
            if not attempt:
                self.account.count(waiting.revision.path)
            try:
                self._call(call, most, waiting, prompt, _FIRST_PAUSE * 2**attempt)
                break
            except CallError as error:
                if error.fault != Fault.BUSY or attempt == _TRIES - 1:
                    raise
        return True

    def _keep_pause(self) -> None:
        retry_at = self.status.retry_at
        seconds = 0.0 if retry_at is None else (retry_at - self.now()) / _SECOND
        if retry_at and seconds > _LONGEST_PAUSE:
            when = f"{datetime_of(retry_at):%Y-%m-%d %H:%M:%S} UTC"
            raise StopRunError(f"{self.status.host} asked for a pause until {when}. Run `erstwhile infer` after that.")
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.heartbeat()
            time.sleep(min(left, 0.2))
        self.status.retry_at = None

    def _open(self, waiting: Waiting, prompt: Prompt) -> tuple[int, Charge]:
        config = self.endpoint.config
        most = most_for(prompt, config)
        with self.database.writing() as db:
            spent = Replies(db).spent()
            if config.cap is not None and most.cost and spent + most.cost > config.cap:
                raise StopRunError(
                    f"The spending cap is reached: {amount(spent)} of {amount(config.cap)} is spent, "
                    f"and the next call could cost {amount(most.cost)}. Raise `cap` to go on."
                )
            return Replies(db).open_call(waiting.revision, config.model, self.now(), most), most

    def _call(self, call: int, most: Charge, waiting: Waiting, prompt: Prompt, pause: float) -> None:
        charge = most  # where no reply comes, the server may still have written and charged for one
        try:
            completion = self.endpoint.complete(prompt)
            charge = charge_for(prompt, completion, self.endpoint.config)
            if completion.ending != "whole":
                raise CallError(Fault.REFUSED if completion.ending == "refused" else Fault.CUT_OFF)
            try:
                statements = statements_in(completion.text)
            except MalformedReplyError:
                raise CallError(Fault.MALFORMED) from None
        except CallError as error:
            if error.fault == Fault.BUSY:
                self.status.retry_at = self.now() + int((error.retry_after or pause) * _SECOND)
            self._close(call, Charge() if error.fault.is_free else charge, waiting, error.fault)
            raise
        self._close(call, charge, waiting, encoded(answers_to(waiting.chunk, statements, waiting.note)))

    def _close(self, call: int, charge: Charge, waiting: Waiting, outcome: Fault | dict[str, bytes]) -> None:
        self.account.charges.append(charge)
        with self.database.writing() as db:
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
