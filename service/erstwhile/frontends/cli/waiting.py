"""Runs long work behind a progress bar, and says so if another process must finish first."""

from collections.abc import Callable
from typing import TypeVar

from erstwhile.frontends.cli.terminal import progress_bars, warn
from erstwhile_graph.errors import StoreBusyError

_Result = TypeVar("_Result")


def with_progress(work: Callable[..., _Result], notice: str = "") -> _Result:
    """`work` takes `wait` and `progress`."""
    with progress_bars() as progress:
        try:
            return work(wait=1, progress=progress)
        except StoreBusyError as error:
            warn(notice or f"{error.message} Waiting for it to finish.")
            return work(progress=progress)
