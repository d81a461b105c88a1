"""What went wrong in a hook, which tells nobody at the time. Each event keeps its latest failure."""

import os
import time
from contextlib import suppress

from erstwhile.core import hook_state
from erstwhile.core.files import remove_file, replace_file

STANDING, MENDED = "failed-", "mended-"


class HookError(Exception):
    """Its message names the cause and the remedy."""


def record(folder: str, vault: str, event: str, message: str) -> None:
    hook_state.save(
        _file(folder, STANDING, event), {"vault": vault, "event": event, "at": time.time(), "message": message}
    )
    remove_file(_file(folder, MENDED, event))


def note_success(folder: str, event: str) -> None:
    with suppress(FileNotFoundError):
        replace_file(_file(folder, STANDING, event), _file(folder, MENDED, event))


def forget_all(folder: str) -> None:
    for file in (*hook_state.files_in(folder, STANDING), *hook_state.files_in(folder, MENDED)):
        remove_file(file)


def described(error: BaseException) -> str:
    """The message of an unforeseen error may quote a note or a transcript, so only its kind and place are told."""
    from erstwhile_graph.errors import ErstwhileError

    if isinstance(error, HookError | ErstwhileError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'} cannot be used: {error.strerror}. Check its permissions and its disk."
    place, trace = "", error.__traceback__
    while trace:
        place, trace = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}", trace.tb_next
    return f"It ended in {type(error).__name__} at {place}. If that happens again, please report it."


def _file(folder: str, kind: str, event: str) -> str:
    return os.path.join(folder, kind + event)
