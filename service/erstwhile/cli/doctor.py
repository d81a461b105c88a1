"""Checks everything that can stand between the notes and a right answer."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from erstwhile import language_model
from erstwhile.cli.options import DEFAULTS, Options
from erstwhile.cli.tables import described
from erstwhile.cli.terminal import counted, print_json, progress_bars, say
from erstwhile.replies import PROTOCOL_VERSION
from erstwhile.settings import load_settings
from erstwhile.store_location import store_file
from erstwhile_extractors.prose.language import English
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.database import Database


@dataclass(frozen=True, slots=True)
class _Check:
    name: str
    ok: bool
    message: str
    remedy: str = ""


def doctor(*, options: Options = DEFAULTS) -> int:
    """Name each problem of the vault, its store and its notes, with the remedy. Exits with 1 if there is any."""
    problems: list[Problem] = []
    checks: list[_Check] = []
    try:
        checks.extend(_checks(options, problems))
    except ErstwhileError as error:
        checks.append(_Check("store" if checks else "vault", False, error.message, error.remedy))
    healthy = all(check.ok for check in checks)
    if options.json:
        print_json({"protocol_version": PROTOCOL_VERSION, "ok": healthy, "checks": checks, "problems": problems})
        return int(not healthy)
    for check in checks:
        say(
            f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.message} {check.remedy}".rstrip(),
            "" if check.ok else "red",
        )
    for problem in problems:
        say(f"      {described(problem)}")
    return int(not healthy)


def _checks(options: Options, problems: list[Problem]) -> Iterator[_Check]:
    with options.open() as vault:
        model = language_model.find_model(load_settings(vault.path, options.date_order))
        yield _Check("vault", True, f"{vault.path}")
        english = English(lambda: model)
        if english.is_available:
            yield _Check("model", True, str(model))
        else:
            cause = f"No prose is read without the English model, and {english.fault or 'it is not installed'}."
            yield _Check(
                "model", False, cause, f"{'Delete that folder. ' if model else ''}{language_model.HOW_TO_GET_IT}"
            )
        if not options.has_store():
            yield _Check("store", False, "The vault has not been indexed.", "Run `erstwhile index`.")
            return
        with closing(Database(store_file(vault.path, options.db))) as database:
            database.check()
        with progress_bars() as progress:
            vault.index(download=False, wait=5, progress=progress)
        health = vault.health()
    yield _Check("store", True, f"format {health.format_version}, {counted(health.revisions, 'revision')}")
    problems += health.problems
    summary = f"{counted(health.notes, 'note')}, {counted(health.problem_count, 'problem')}"
    yield _Check("notes", not problems, summary + (":" if problems else ""))
