"""Where the systems differ in how a child process starts and ends."""

import subprocess

# Under a desktop program, each child would open a console window on Windows.
WITHOUT_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_FIRST_FATAL_STATUS = 0xC0000000  # Windows has no signals, and ends a process with such a code instead


def was_stopped(exit_code: int) -> bool:
    return not 0 <= exit_code < _FIRST_FATAL_STATUS
