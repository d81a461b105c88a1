"""Makes a command of each declared operation."""

import inspect
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from erstwhile.core.context import Context
from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import variable
from erstwhile.core.settings.search import chosen_method
from erstwhile.core.utf8 import decode
from erstwhile.frontends.api.declaration import Operation, with_signature
from erstwhile.frontends.api.memory_verbs import MEMORY_VERBS
from erstwhile.frontends.api.replies import Listing
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.showing import show
from erstwhile.frontends.cli.terminal import (
    is_attended,
    print_json,
    progress_bars,
    warn,
    warn_of,
)
from erstwhile.operations.health import gaps, index_health
from erstwhile.operations.index import catch_up, index, is_complete
from erstwhile.operations.search.embedding import embed
from erstwhile_graph.errors import InvalidArgumentError, StoreBusyError, StoreError

_WAIT = 5.0  # seconds, for another process to finish indexing
_PAGE = 50  # results, unless they are printed as JSON


def command_for(operation: Operation) -> Callable[..., int | None]:
    """The function that Cyclopts reads the command's flags from, and calls."""

    def command(*args: Any, **kwargs: Any) -> int:
        given = inspect.signature(command).bind(*args, **kwargs)
        given.apply_defaults()
        return _run(operation, given.arguments.pop("options"), given.arguments)

    command.__name__, command.__doc__ = operation.name, operation.summary
    parameters = operation.signature("command", lambda text, **options: Parameter(help=text, **options))
    shared = inspect.Parameter("options", inspect.Parameter.KEYWORD_ONLY, default=DEFAULTS, annotation=Options)
    return with_signature(command, [*parameters, shared])


def _run(operation: Operation, options: Options, asked: dict[str, Any]) -> int:
    _read_as_typed(operation.name, options, asked)
    with options.open() as ctx:
        is_named = options.vault or variable("ERSTWHILE_VAULT")
        if operation.name == "resolve" or (operation in MEMORY_VERBS and not is_named):
            _require_vault(ctx)
        notices = ctx.warnings = []
        if not (operation.writes or operation.name == "health"):  # a write picks up edits by itself
            notices += _pick_up_edits(ctx, finish=asked.get("check", False))
        if operation.name == "search" and asked["query"]:
            _embed_for(ctx, asked["method"])
        with redirect_stdout(sys.stderr):  # another package's extractor may print, which would spoil --json
            answer = operation.answer(ctx, asked)
        reply = answer.reply
        reply.admit(list(dict.fromkeys([*notices, *gaps(ctx)])))
    if options.json:
        print_json(reply)
    else:
        show(operation.name, answer)
        warn_of(reply.notices)
        if isinstance(reply, Listing) and reply.next_offset is not None:
            warn(f"There are {reply.total or 'more'}. Go on with --offset {reply.next_offset}, or raise --limit.")
    return int(bool(asked.get("check") and reply.total))


def _read_as_typed(name: str, options: Options, asked: dict[str, Any]) -> None:
    """Turns what is handy in a shell into what the operation takes."""
    if "limit" in asked and asked["limit"] is None and not options.json:
        asked["limit"] = _PAGE
    if name in ("ask", "search"):
        words = "question" if name == "ask" else "query"
        asked[words] = " ".join(asked[words])
    elif name in ("explain", "read"):
        asked["note"] = _as_the_shell_means(asked["note"], options)
    elif name == "write_note":
        asked["frontmatter"], asked["content"] = _fields(asked["frontmatter"]), _content(asked["content"])


def _require_vault(ctx: Context) -> None:
    """Or a command in the wrong folder would index it, and write there."""
    if not ctx.backups.files():
        ctx.require_store()


def _pick_up_edits(ctx: Context, finish: bool) -> list[str]:
    """Indexes, if the vault has a store or had one. Gives what the answer may lack all the same."""
    if not (ctx.has_store or ctx.backups.files()):
        return []
    try:
        with progress_bars() as progress:
            report = index(ctx, download=False, progress=progress) if finish else catch_up(ctx, _WAIT, progress)
    except StoreError as error:
        if finish or not (isinstance(error, StoreBusyError) or index_health(ctx).indexed_at):
            raise
        return [f"Recent edits may be missing. {error.message}"]
    lacking = [f"{problem.message} {problem.remedy}" for problem in report.problems if problem.kind == "git"]
    if not is_complete(ctx) and index_health(ctx).notes_to_index:
        lacking.append("The fields are read, but not all the prose; `erstwhile index` reads the rest.")
    return lacking


def _embed_for(ctx: Context, method: str | None) -> None:
    """The search would do so too, but with no progress bar."""
    if chosen_method(method) in ("semantic", "hybrid"):
        with progress_bars() as progress:
            embed(ctx, progress=progress)


def _as_the_shell_means(note: str, options: Options) -> str:
    """A path that the shell completed counts from the current folder."""
    file = re.sub(r":[\d-]+$", "", note)
    if not os.path.isfile(file):
        return note
    path = Path(real_path(file))
    return f"{path}{note[len(file) :]}" if path.is_relative_to(real_path(options.root())) else note


def _fields(pairs: tuple[str, ...]) -> dict[str, object]:
    """A name that is given twice makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, is_pair, value = pair.partition("=")
        if not (name.strip() and is_pair):
            raise InvalidArgumentError(f"--frontmatter “{pair[:80]}” is not NAME=VALUE.", "Write it as type=project.")
        values.setdefault(name.strip(), []).append(value.strip())
    return {name: given if len(given) > 1 else given[0] for name, given in values.items()}


def _content(given: str | None) -> str:
    """The argument, or standard input. A command before the pipe that failed must not empty a section."""
    if given and given.startswith("--") and given[2:3].isalpha():
        raise InvalidArgumentError(f"“{given[:80]}” is no option.", "If it is the text, give it on standard input.")
    if given is not None and given != "-":
        return given
    data = b"" if is_attended() or not sys.stdin else sys.stdin.buffer.read()
    try:
        text = decode(data)
    except UnicodeError as error:
        raise InvalidArgumentError("The text on standard input is not in UTF-8.", "Convert it first.") from error
    if not text.strip():
        raise InvalidArgumentError("No text was given.", 'Give it as an argument or pipe it in; "" empties a section.')
    return text
