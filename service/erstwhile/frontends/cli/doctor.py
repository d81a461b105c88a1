"""Checks everything that can stand between the notes and a right answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from erstwhile.core.store.backups import Backups
from erstwhile.core.store.files import check_whole
from erstwhile.core.store.location import store_file
from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.tables import described
from erstwhile.frontends.cli.terminal import first_few, print_json, progress_bars, say
from erstwhile.frontends.install.hook_entries import findings
from erstwhile.indexing import language_model
from erstwhile.indexing.clock import CLOCK_SLACK, clock_behind
from erstwhile.indexing.scan import gitignored_notes, scan_vault
from erstwhile.operations.backup.hidden import HiddenRecord
from erstwhile.operations.backup.purge_plan import HiddenLine, hidden_in_log, purged_in_files
from erstwhile.operations.backup.purges import Purges
from erstwhile.operations.health import health as read_health
from erstwhile.operations.index import index
from erstwhile.operations.write import time_of_write
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import DamagedStoreError, Database
from erstwhile_graph.store.tombstones import Tombstones

_MOST_SHOWN, _LONGEST_SHOWN = 50, 200


@dataclass(frozen=True, slots=True)
class _Check:
    name: str
    ok: bool
    message: str
    remedy: str = ""


def doctor(*, options: Options = DEFAULTS) -> int:
    """Name each problem of the vault, its store and its notes, with the remedy. Exits with 1 if there is any."""
    problems: list[Problem] = []
    hidden: list[HiddenLine] = []
    checks: list[_Check] = []
    try:
        checks.extend(_checks(options, problems, hidden))
    except DamagedStoreError as error:
        remedy = Backups(Database(store_file(options.root(), options.db))).remedy_for_damage()
        checks.append(_Check("store", False, error.message, remedy))
    except ErstwhileError as error:
        checks.append(_Check("store" if checks else "vault", False, error.message, error.remedy))
    healthy = all(check.ok for check in checks)
    if options.json:
        print_json(reply_with(ok=healthy, checks=checks, problems=problems, private_in_log=hidden))
        return int(not healthy)
    for check in checks:
        verdict, style = ("ok  ", "") if check.ok else ("FAIL", "red")
        say(f"{verdict}  {check.name}: {check.message} {check.remedy}".rstrip(), style)
        if check.name == "privacy":
            lines = [f"{h.path}:{h.line} on {h.recorded_at:%Y-%m-%d}: {h.text[:_LONGEST_SHOWN]}" for h in hidden]
            for line in first_few(lines, _MOST_SHOWN):
                say(f"      {line}")
    for problem in problems:
        say(f"      {described(problem)}")
    return int(not healthy)


def _checks(options: Options, problems: list[Problem], hidden: list[HiddenLine]) -> Iterator[_Check]:
    with options.open() as ctx:
        settings = ctx.settings
        model = language_model.find_model(settings)
        yield _Check("vault", True, f"{ctx.root}")
        reader = TrainedReader(lambda: model)
        if reader.is_available:
            yield _Check("model", True, str(model))
        else:
            cause = f"No prose is read without the model, and {reader.fault or 'it has not been fetched'}."
            remedy = language_model.how_to_get_it(settings)
            if not settings.model:
                remedy += " If no prose is waiting for it, run `erstwhile demo` instead."
            yield _Check("model", False, cause, remedy)
        yield from (_Check("hooks", *finding) for finding in findings(ctx.root))
        if not ctx.has_store:
            ctx.backups.offer_if_store_is_missing()
            yield _Check("store", False, "The vault has not been indexed.", "Run `erstwhile index`.")
            return
        check_whole(ctx.database)
        with progress_bars() as progress:
            index(ctx, download=False, wait=5, progress=progress)
        health = read_health(ctx)
        if (present := time_of_write(ctx)) > (now := ctx.now()) + CLOCK_SLACK:
            yield _Check("clock", False, clock_behind(now, present))
        yield _Check("store", True, f"format {health.format_version}, {counted(health.revisions, 'revision')}")
        with ctx.database.reading() as db:
            hidden += hidden_in_log(db)
            standing = list(purged_in_files(Tombstones(db), scan := scan_vault(ctx.root, settings.ignore)))
    if notice := gitignored_notes(scan)[1]:
        yield _Check("gitignore", True, notice)
    yield from _backup_checks(ctx.backups, hidden, standing)
    if mirror := health.mirror:
        state = "in step" if mirror.in_step else "behind until the next sync"
        yield _Check("mirror", not mirror.last_error, mirror.last_error or f"{state}, at {mirror.host}")
    problems += health.problems
    summary = f"{counted(health.notes, 'note')}, {counted(health.problem_count, 'problem')}"
    yield _Check("notes", not problems, summary + (":" if problems else ""))


def _backup_checks(backups: Backups, hidden: list[HiddenLine], standing: list[str]) -> Iterator[_Check]:
    """Checks the backups and the purges. Private text in the log is kept on purpose, so it is only mentioned."""
    if newest := backups.newest():
        yield _Check("backups", True, f"the newest is of {newest.made_at:%Y-%m-%d %H:%M} UTC, in {backups.folder}")
    else:
        yield _Check("backups", True, "There is none yet.", "`erstwhile index` makes one, or says why it cannot.")
    try:
        HiddenRecord(backups).read()
    except ErstwhileError as error:
        yield _Check("backups", False, error.message, error.remedy)
    if hidden:
        message = f"The log still holds {counted(len(hidden), 'line')} that became private, hidden from all answers."
        yield _Check("privacy", True, message, "`erstwhile purge --phrase TEXT` erases text.")
    if Purges(backups).is_under_way():
        remedy = "Stop other programs that have them open, check their disks, and run `erstwhile index`."
        yield _Check("purge", False, "A purge is not complete in the store's files or in the backups.", remedy)
    if standing:
        places = ", ".join(standing[:_MOST_SHOWN]) + (", …" if len(standing) > _MOST_SHOWN else "")
        remedy = "Remove it there. If such a note is a new one, give it another name."
        yield _Check("purge", False, f"What was purged still stands in {places}, and is not read.", remedy)
