"""Writes to the terminal. A note's text is never taken for markup or for a control sequence."""

from __future__ import annotations

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from erstwhile.core.settings.environment import variable
from erstwhile.frontends.api.replies import as_json, reply_with
from erstwhile.indexing.indexer import Progress as Report
from erstwhile_graph.errors import StoreBusyError

# Rich is imported once there is something to draw, which for `--json` is never.
if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID
    from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_Result = TypeVar("_Result")
_PIPED_WIDTH = 140
PLAIN_PUNCTUATION = "erstwhile-plain"  # for a terminal that is not in UTF-8
_STAND_INS = {"“": '"', "”": '"', "’": "'", "…": "~"}


def plain(text: object, style: str = "") -> Text:
    """Styled text for Rich, with control characters replaced and no markup read."""
    from rich.text import Text

    return Text(_harmless(text), style)


def _harmless(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text)).expandtabs(2)


@cache
def _console_class() -> type[Console]:
    from rich.console import Console

    class RaisingConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means that a check found something

    return RaisingConsole


def console(stderr: bool = False) -> Console:
    """A Rich console for standard output or standard error."""
    stream = sys.stderr if stderr else sys.stdout
    piped = not (stream and stream.isatty()) and not variable("COLUMNS")
    width = _PIPED_WIDTH if piped else None
    return _console_class()(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def _plain_punctuation(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_STAND_INS.get(character, "?") for character in error.object[error.start : error.end]), error.end


codecs.register_error(PLAIN_PUNCTUATION, _plain_punctuation)


def say(text: object = "", style: str = "") -> None:
    """Prints a line on standard output."""
    _write(text, style, stderr=False)


def warn(text: object, style: str = "yellow") -> None:
    """Prints a line on standard error."""
    _write(text, style, stderr=True)


def _write(text: object, style: str, stderr: bool) -> None:
    if style:
        console(stderr).print(plain(text, style), soft_wrap=True)
    elif stream := sys.stderr if stderr else sys.stdout:
        print(_harmless(text), file=stream, flush=True)


def warn_of(warnings: Iterable[str]) -> None:
    """Prints each warning on standard error."""
    for warning in warnings:
        warn(warning)


def first_few(lines: list[str], most: int) -> list[str]:
    """At most `most` lines, and then one that says how many were left out."""
    return [*lines[:most], f"… and {len(lines) - most:,} more, which --json lists."] if len(lines) > most else lines


def is_attended() -> bool:
    """Whether standard input is a terminal, so that a person can be asked."""
    return bool(sys.stdin and sys.stdin.isatty())


def print_json(reply: object) -> None:
    """Prints a reply as JSON."""
    print(json.dumps(as_json(reply), indent=2))


def print_report(report: object) -> None:
    """Prints the fields of a command's report as a JSON reply."""
    print_json(reply_with(**as_json(report)))


@contextmanager
def progress_bars() -> Iterator[Report]:
    """Gives a callback that draws progress bars on standard error. In a log, each long stage gets one line instead."""
    screen = cache(partial(console, stderr=True))
    tasks: dict[str, TaskID | None] = {}

    @cache
    def bars() -> Progress:
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
        return Progress(*columns, console=screen(), transient=True)

    def report(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bars().add_task(stage, total=total) if screen().is_terminal else None
            if screen().is_terminal:
                bars().start()
            elif total > 200:
                warn(f"{stage}…", style="")
        if (task := tasks[stage]) is not None:
            bars().update(task, completed=min(done + 1, total))

    try:
        with redirect_stdout(sys.stderr):  # another package's extractor may print, which would spoil --json
            yield report
    finally:
        if tasks and screen().is_terminal:
            bars().stop()


def with_progress(work: Callable[..., _Result], notice: str = "") -> _Result:
    """Runs `work(wait, progress)` behind progress bars, and says so if another process must finish first."""
    with progress_bars() as progress:
        try:
            return work(wait=1, progress=progress)
        except StoreBusyError as error:
            warn(notice or f"{error.message} Waiting for it to finish.")
            return work(progress=progress)
