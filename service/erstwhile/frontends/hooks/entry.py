"""`erstwhile hook EVENT`. Whatever happens, it ends soon and with 0: Claude Code takes a 2 as an order to go on."""

import gc
import json
import os
import sys
import threading
from contextlib import suppress

from erstwhile.core import hook_state
from erstwhile.core.settings import environment
from erstwhile.frontends.hooks.calls import (
    SESSION_START,
    STOP,
    TIMEOUTS,
    Call,
    describe_error,
    note_success,
    record_failure,
)
from erstwhile.operations.importing import queue


def main(arguments: list[str]) -> None:
    """Runs a hook and ends the process. Python's own exit would fail on a closed pipe, and wait for threads."""
    try:
        call = Call(arguments)
        timeout = TIMEOUTS.get(call.event, 1)
        threading.Timer(timeout, _give_up, (call, timeout)).start()
        try:
            _run(call)
        except BaseException as error:
            _report(call, describe_error(error))
    finally:
        os._exit(0)


def _run(call: Call) -> None:
    data = sys.stdin.buffer.read() if sys.stdin and not sys.stdin.isatty() else b""
    if not environment.switch("ERSTWHILE_HOOKS", default=True):
        return
    call.check()
    call.receive(data)
    folder = _folder(call)
    if call.event == STOP:
        queue.add(folder, call.transcript, call.scope)
    elif call.event == SESSION_START:
        gc.disable()  # the process is short, and most of it is imports, which leave no garbage
        from erstwhile.frontends.hooks.session_start import start_session

        start_session(call, folder, _add_context)
    else:
        from erstwhile.frontends.hooks.pre_compact import write_checkpoint

        write_checkpoint(call)
    note_success(folder, call.event)


def _add_context(text: str) -> None:
    output = {"hookSpecificOutput": {"hookEventName": SESSION_START, "additionalContext": text}}
    print(json.dumps(output), flush=True)


def _give_up(call: Call, timeout: int) -> None:
    try:
        causes = "Its input was never closed, the store is locked, or a disk is very slow."
        _report(call, f"It gave up after {timeout} seconds. {causes}")
    finally:
        os._exit(0)


def _report(call: Call, message: str) -> None:
    with suppress(OSError):
        record_failure(_folder(call), call.vault, call.event, message)
    print(f"erstwhile hook {call.event}: {message}", file=sys.stderr, flush=True)


def _folder(call: Call) -> str:
    return hook_state.folder_for(call.vault or os.sep, call.flags.get("--data"))
