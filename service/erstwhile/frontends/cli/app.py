"""Joins the commands, runs one, and turns errors into messages and exit codes."""

import errno
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, Group, Parameter

from erstwhile.core.settings.environment import variable
from erstwhile.core.version import __version__
from erstwhile.frontends.api.replies import envelope_of
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.cli import index
from erstwhile.frontends.cli.declared import command_for
from erstwhile.frontends.cli.terminal import PLAIN_PUNCTUATION, print_json, warn
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError

_ABOUT = "Facts with two clocks from a folder of markdown notes: what is true now, what was, and which notes disagree."
_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141  # 1 means that a check found something
_TASKS = {
    "Start": "demo index ui doctor",
    "Ask your notes": "ask search read facts entity timeline related changes digest topics synthesize",
    "Check and correct": "contradictions review resolve blame explain proposals duplicates",
    "Remember and write": "remember recall forget write_note context_pack delta",
    "Connect an agent": "install uninstall serve token hook",
    "Keep the index up": "health worker consolidate jobs embed infer rebuild",
    "Move, back up and erase": "import export backups restore purge mirror",
}
_GROUPS = [(Group(title, sort_key=order), names.split()) for order, (title, names) in enumerate(_TASKS.items())]
_PLACES = {name: (group, order) for group, names in _GROUPS for order, name in enumerate(names)}


def build_app(only: str = "") -> App:
    """The program with all its commands, or with `only` that one if it is run often and should start sooner."""
    app = App(
        name="erstwhile",
        help=_ABOUT,
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for command in _commands(only):
        if isinstance(command, App):
            command.group, command.sort_key = _PLACES[command.name[0]]
            app.command(command)
        else:
            name = command.__name__.rstrip("_")  # as in Python and MCP, and also as a shell would have it
            group, order = _PLACES[name]
            app.command(command, name=list(dict.fromkeys([name, name.replace("_", "-")])), group=group, sort_key=order)
    app["--help"].group = app["--version"].group = Group("Options", sort_key=len(_GROUPS))
    return app


def _commands(only: str) -> list[Callable[..., int | None] | App]:
    if only in OPERATIONS:
        return [command_for(OPERATIONS[only])]
    if only == "index":
        return [index.index]
    from erstwhile.frontends.cli import data, demo, doctor, install, jobs, llm, mirror, review, serving, tokens

    return [
        *(demo.demo, index.index, *map(command_for, OPERATIONS.values()), review.review, index.embed, llm.infer),
        *(serving.ui, serving.serve, install.install, install.uninstall, install.hook, tokens.token),
        *(jobs.worker, jobs.consolidate, jobs.jobs),
        *(data.export, data.import_, data.backups, data.restore, data.rebuild, data.purge, doctor.doctor, mirror.app),
    ]


def run(arguments: Sequence[str]) -> int:
    """Runs one command, and gives its exit code."""
    app = build_app(arguments[0] if arguments else "")
    try:
        return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        return _fail(InvalidArgumentError(str(error).strip(), "See `erstwhile COMMAND --help`."), arguments)
    except ErstwhileError as error:
        return _fail(error, arguments)
    except KeyboardInterrupt:
        warn("Stopped. The next run goes on from here.")
        return _INTERRUPTED


def main() -> None:
    """Runs the command that this process was started with, and exits."""
    _prepare_streams()
    logging.getLogger("erstwhile").setLevel(logging.ERROR)  # the commands show warnings themselves
    try:
        code = run(sys.argv[1:])
        if sys.stdout and not sys.stdout.closed:
            sys.stdout.flush()
    except OSError as error:
        code = _PIPE_CLOSED if _is_closed_pipe(error) else _FAILED
        if code == _FAILED:
            warn(f"error: {error}", "red")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would fail again as it exits
    sys.exit(code)


def _prepare_streams() -> None:
    """Windows gives pipes and files an old code page, which lacks most of the letters that names may have."""
    in_utf8 = sys.platform == "win32" and not variable("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if in_utf8 else None, errors=PLAIN_PUNCTUATION)
    if in_utf8 and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _fail(error: ErstwhileError, arguments: Sequence[str]) -> int:
    if {"--json", "--json=true"} & set(arguments) and "serve" not in arguments[:1]:
        print_json(envelope_of(error))
    warn(f"error: {error}", "red")
    return _FAILED
