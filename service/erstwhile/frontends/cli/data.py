"""The commands that carry, restore and erase the user's data."""

import os
import sys
from contextlib import suppress
from functools import partial
from getpass import getpass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from erstwhile.core.paths import real_path
from erstwhile.core.settings.imports import read_kind
from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.cli.index import index_with_progress
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import (
    first_few,
    is_attended,
    print_json,
    print_report,
    say,
    warn,
    warn_of,
    with_progress,
)
from erstwhile.operations import data, query
from erstwhile.operations.backup.reports import ExportFormat, ImportReport, PurgeReport
from erstwhile.operations.health import index_health
from erstwhile.operations.importing.import_from import import_from
from erstwhile.operations.importing.report import SourceReport
from erstwhile_graph.errors import InvalidArgumentError, StoreError, VaultError

_SHOWN = 20
_PATHS_SHOWN = 10


def export(
    file: Annotated[Path, Parameter(help="Where to write: NAME.jsonl for the log, NAME.csv or .graphml for facts.")],
    *,
    format: Annotated[ExportFormat | None, Parameter(help="In place of what the name's ending says.")] = None,
    as_of: Annotated[str | None, Parameter(help="Only the facts that hold at this time.")] = None,
    known_at: Annotated[str | None, Parameter(help="The facts as the notes had them at this time.")] = None,
    scope: Annotated[str | None, Parameter(help="Only the facts of this scope.")] = None,
    include_private: Annotated[bool, Parameter(help="Facts of private notes too. A log always has them.")] = False,
    replace: Annotated[bool, Parameter(help="Replace the file if it exists, but never a note.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Write the whole revision log as JSON Lines, or the facts as CSV or GraphML."""
    with options.open() as ctx:
        try:
            if ctx.has_store:
                index_with_progress(ctx)
        except (StoreError, VaultError) as error:  # a log is wanted most when its notes are gone
            warn(f"Recent edits may be missing. {error.message}")
        report = data.export(
            ctx,
            file,
            format,
            as_of=as_of,
            known_at=known_at,
            scope=scope,
            include_private=include_private,
            replace=replace,
        )
    if options.json:
        return print_report(report)
    say(f"Wrote {counted(report.records, 'record' if report.format == 'jsonl' else 'fact')} to {report.file}.")
    private = counted(report.private_notes, "private note")
    if report.format == "jsonl":
        held = f"{private}, and " if report.private_notes else ""
        say(f"It holds every version of every note, with {held}any text that was made private after it was recorded.")
    elif report.private_notes:
        say(f"It draws on {private}." if include_private else f"It leaves out {private}; see --include-private.")
    return warn_of(report.warnings)


def import_(
    file: Annotated[Path, Parameter(help="A .jsonl file from `erstwhile export`; with --from, a file or a folder.")],
    *,
    from_: Annotated[
        str | None, Parameter(name="--from", help="claude-code, gemini, opencode, claude-mem, mnemo-mcp or mcp-memory.")
    ] = None,
    dry_run: Annotated[bool, Parameter(help="With --from: only show what would be added.")] = False,
    scope: Annotated[str | None, Parameter(help="With --from: the scope of new notes.")] = None,
    private: Annotated[bool, Parameter(help="With --from: hide what is added from MCP clients.")] = False,
    again: Annotated[bool, Parameter(help="With --from: also bring back imported notes that you deleted.")] = False,
    replace: Annotated[bool, Parameter(help="If the store has another history, set that aside.")] = False,
    options: Options = DEFAULTS,
) -> int:
    """Take in an exported revision log, or with --from a coding agent's transcripts or another memory store."""
    if from_ is None and (dry_run or scope or private or again):
        raise InvalidArgumentError("--dry-run, --scope, --private and --again need --from.", "Add it, or drop them.")
    if from_ is not None and replace:
        raise InvalidArgumentError("--replace is for an exported log. --from only adds notes.", "Leave it out.")
    with options.open() as ctx:
        if from_ is None:
            _show_incoming(with_progress(partial(data.import_, ctx, file, replace=replace)), "Imported", options)
            return 0
        work = partial(import_from, ctx, read_kind(from_), file, dry_run=dry_run, scope=scope, private=private)
        report = with_progress(partial(work, again=again))
    (print_report if options.json else _show_import)(report)
    return 1 if report.problems else 0


def restore(
    backup: Annotated[str | None, Parameter(help="Its name or its file. By default, the newest.")] = None,
    *,
    options: Options = DEFAULTS,
) -> None:
    """Bring a backup back. The present store is set aside, and can be restored in turn."""
    with options.open() as ctx:
        _show_incoming(with_progress(partial(data.restore, ctx, backup)), "Restored", options)


def backups(*, options: Options = DEFAULTS) -> None:
    """List the backups of this vault's log, newest first."""
    with options.open() as ctx:
        listed = data.backups(ctx)
    if options.json:
        return print_json(reply_with(backups=listed))
    for found in listed:
        size = f"{counted(found.notes or 0, 'note')}, {counted(found.revisions or 0, 'revision')}"
        say(f"{found.name:<29} {size if found.revisions else 'cannot be read'}")
    return say(f"They are in {listed[0].file.parent}." if listed else "No backups. `erstwhile index` makes one.")


def rebuild(*, options: Options = DEFAULTS) -> None:
    """Derive everything again from the revision log, which is kept."""
    with options.open() as ctx:
        report = with_progress(partial(data.rebuild, ctx))
        facts, revisions = query.facts(ctx, history=True, limit=1).total or 0, index_health(ctx).revisions
    if options.json:
        return print_report(report)
    say(f"Derived {counted(facts, 'fact')} from {counted(revisions, 'revision')}.")
    return warn_of(report.warnings)


def purge(
    note: Annotated[str | None, Parameter(help="A note's path, to erase it with all its versions.")] = None,
    *,
    phrase: Annotated[
        str | None,
        Parameter(
            help="Words to erase from all notes' versions. With -, read from standard input.", allow_leading_hyphen=True
        ),
    ] = None,
    dry_run: Annotated[bool, Parameter(help="Only show what would be erased.")] = False,
    yes: Annotated[bool, Parameter(help="Do not ask for confirmation.")] = False,
    options: Options = DEFAULTS,
) -> int:
    """Erase a note or a phrase from the store and its backups, for good. The notes themselves are not changed."""
    if phrase == "-":  # which keeps it out of the shell's history
        phrase = getpass("Phrase: ") if is_attended() else sys.stdin.read()
    if note and os.path.isfile(note) and Path(real_path(note)).is_relative_to(real_path(options.root())):
        note = real_path(note)
    with options.open() as ctx:
        if dry_run or not yes:
            preview = data.purge(ctx, note, phrase=phrase, confirm=False)
            if not options.json:
                _show_purge(preview)
            elif dry_run:
                print_report(preview)
            if dry_run:
                return 0
            if not _is_confirmed(options):
                say("Nothing was erased.")
                return 1
        report = with_progress(partial(data.purge, ctx, note, phrase=phrase, confirm=True))
    if options.json:
        print_report(report)
    elif yes:
        _show_purge(report)
    else:
        say("Erased.")
    return 0


def _is_confirmed(options: Options) -> bool:
    if options.json or not is_attended():
        raise InvalidArgumentError("A purge must be confirmed. Nothing was erased.", "Pass --yes, or --dry-run.")
    warn("This cannot be undone, and the text is never indexed again. Type “purge” to go on:")
    with suppress(EOFError):
        return input().strip().lower() == "purge"
    return False


def _show_purge(report: PurgeReport) -> None:
    sizes = counted(report.revisions, "revision"), counted(report.llm_answers, "LLM answer")
    copies = f", and from {counted(report.backups, 'backup')}" if report.backups else ""
    say(f"{'Erased' if report.done else 'This would erase'} text from {' and '.join(sizes)}{copies}.", "bold")
    if not report.revisions:
        say("The log holds none of it. A tombstone still keeps it out.")
    _show_list("Whole notes, with all their versions:", report.notes)
    _show_list("Notes whose versions lose the phrase:", report.rewritten)
    _show_list("It is written as:", [] if report.done else report.matches)  # a script's log must not keep it
    _show_list("Notes are never changed. Purged text still stands here, unread, until you remove it:", report.still_in)
    warn_of(report.warnings)
    say("Git's own history, exports and other copies of the store are out of its reach.", "dim")


def _show_list(title: str, items: list[str]) -> None:
    if items:
        say(title)
    for item in first_few(items, _SHOWN):
        say(f"  {item}")


def _show_incoming(report: ImportReport, verb: str, options: Options) -> None:
    if options.json:
        return print_report(report)
    size = f"{counted(report.notes, 'note')} and {counted(report.revisions, 'revision')}"
    held = f"The store holds all of {report.source} already."
    say(f"{verb} {size} from {report.source}." if report.changed else held)
    if aside := report.set_aside:
        way_back = f"`erstwhile restore {aside.name}` brings it back" if aside.revisions else f"it is at {aside.file}"
        say(f"The store as it was is set aside: {way_back}.")
    return warn_of(report.warnings)


def _show_import(report: SourceReport) -> None:
    added = _listed({"turn": report.turns, "fact": report.facts}) or "lines"
    notes = _listed({"new note": len(report.created), "earlier note": len(report.extended)})
    files = counted(report.files, "file")
    if notes:
        say(f"{'Would add' if report.dry_run else 'Added'} {added} from {files}, in {notes}.")
    else:
        say(f"Nothing new in {files}.")
    for path in first_few([*report.created, *report.extended], _PATHS_SHOWN):
        say(f"  {path}", "dim")
    if notes and (removed := _listed({"secret": report.secrets, "private passage": report.private})):
        say(f"Left out {removed}.")
    if notes and report.abandoned:
        say(f"Left out {counted(report.abandoned, 'turn')} that a rewind took back.")
    if notes and report.shortened:
        say(f"Shortened {counted(report.shortened, 'very long text')}.")
    if report.deleted:
        say(f"Did not bring back {report.deleted:,} that you had deleted; --again does.")
    if skipped := _listed({"broken line": report.broken, "unknown record": sum(report.unknown.values())}):
        types = ", ".join(f"{name} {count:,}" for name, count in sorted(report.unknown.items()))
        warn(f"Skipped {skipped} ({types})." if types else f"Skipped {skipped}.")
    warn_of((*report.problems, *report.warnings))


def _listed(counts: dict[str, int]) -> str:
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count)
