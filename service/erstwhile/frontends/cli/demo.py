"""Indexes a copy of the example vault as its notes were written, and asks it what search cannot answer."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from erstwhile.core.context import Access
from erstwhile.core.paths import real_path
from erstwhile.core.store.backups import Backups
from erstwhile.core.store.location import default_store, store_file
from erstwhile.core.utf8 import decode
from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.cli.index import index_with_progress
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.showing import show
from erstwhile.frontends.cli.terminal import print_json, say, warn
from erstwhile.operations.health import gaps, index_health
from erstwhile.operations.index import index
from erstwhile.operations.opening import open_vault
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.store.database import Database

EXAMPLE = Path(__file__).parent / "example_vault"
_FIRST_DAY = "2025-01-06"
_SERVICE = "billing service"
_OWNER = {"subject": _SERVICE, "predicate": "owner"}
_QUESTIONS: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("Who owns the billing service?", "facts", _OWNER),
    ("Who owned it on 1 March 2025?", "facts", _OWNER | {"as_of": "2025-03-01"}),
    ("What did the notes say on 1 May 2025?", "facts", _OWNER | {"known_at": "2025-05-01"}),
    ("Which notes disagree?", "contradictions", {}),
    ("What has happened to it?", "timeline", {"subject": _SERVICE}),
)


def demo(*, options: Options = DEFAULTS) -> None:
    """Index a copy of an example vault, and show its answers. With --vault, the copy is kept in that new folder."""
    with ExitStack() as stack:
        root = _new_folder(options.vault) if options.vault else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Always named, so that ERSTWHILE_DB cannot send the example into a real store.
        store = _new_folder(options.db) if options.db else default_store(Path(real_path(root))).parent
        if not options.vault:
            stack.callback(shutil.rmtree, Backups(Database(store_file(root, store))).folder, ignore_errors=True)
        _replay(root, store)
        ctx = stack.enter_context(open_vault(root, Access(), db=store))
        answers = [(question, name, OPERATIONS[name].answer(ctx, query)) for question, name, query in _QUESTIONS]
        lacking, notes = gaps(ctx), index_health(ctx).notes
    if options.json:
        shown = [
            {"question": question, "command": _command(name, answer.asked), "reply": answer.reply}
            for question, name, answer in answers
        ]
        print_json(reply_with(notices=lacking, answers=shown))
        return
    say(f"Indexed {counted(notes, 'example note')}, each on the day that it was written.")
    for question, name, answer in answers:
        say(f"\n{question}", "bold magenta")
        say(f"$ {_command(name, answer.asked)}", "dim")
        show(name, answer)
    for gap in lacking:
        warn(f"\nThese answers rest on fields alone, so they are out of date. {gap}")
    kept = f"cd {_as_typed([str(root)])}" if options.vault else "erstwhile demo --vault example"
    say(f"\nAsk your own questions: {kept}\nIndex your own notes:   erstwhile index --vault PATH")


def _new_folder(path: Path) -> Path:
    folder = Path(os.path.expanduser(path))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            return folder
        cause = "is not empty"
    except OSError as error:
        cause = f"cannot be made ({error.strerror})"
    raise InvalidArgumentError(f"The folder {folder} {cause}.", "The demo writes example notes, so give it a new one.")


def _replay(root: Path, store: Path) -> None:
    """Copies and indexes the notes day by day, with the clock set to each day, so that `known_at` has a history."""
    for day, notes in groupby(sorted(EXAMPLE.rglob("*.md"), key=_written_on), key=_written_on):
        evening = datetime.fromisoformat(day).replace(hour=18, tzinfo=UTC)
        for note in notes:
            copy = root / note.relative_to(EXAMPLE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(note, copy)
            os.utime(copy, (evening.timestamp(), evening.timestamp()))
        with open_vault(root, Access(), clock=lambda at=evening: at, db=store) as ctx:  # type: ignore[misc]
            index(ctx, download=False, allow_empty=True)  # an earlier demo may have left a backup
    with open_vault(root, Access(), db=store) as ctx:
        index_with_progress(ctx)  # fetches the model if need be, once, and then reads the prose of every day


def _written_on(note: Path) -> str:
    dated = re.match(r"\d{4}-\d\d-\d\d", note.name) or re.search(r"(?m)(?<=^Date: )\S+", decode(note.read_bytes()))
    return max(dated[0], _FIRST_DAY) if dated else _FIRST_DAY


def _command(name: str, query: dict[str, Any]) -> str:
    words = ["erstwhile", name]
    for key, value in query.items():
        words += [value] if key == "subject" else [f"--{key.replace('_', '-')}", value]
    return _as_typed(words)


def _as_typed(words: list[str]) -> str:
    """A command as this system's shell takes it. Windows' command prompt knows no single quotes."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
