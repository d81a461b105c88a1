"""The job `imports`: the folders in the user's configuration, and the transcripts that a hook has queued."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from erstwhile.core.context import Access, Context
from erstwhile.core.settings.environment import config_file
from erstwhile.core.settings.imports import Folder, as_configured, folders_for
from erstwhile.core.wording import counted
from erstwhile.indexing.indexer import Progress
from erstwhile.operations.importing.import_from import import_source
from erstwhile.operations.importing.queue import waiting
from erstwhile.operations.importing.report import SourceReport
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, StoreBusyError


class Outcome(NamedTuple):
    """What one run of the job imported, and what failed."""

    reports: list[SourceReport]
    faults: list[str]

    @property
    def notes(self) -> int:
        return sum(len(report.created) + len(report.extended) for report in self.reports)

    def summary(self, dry_run: bool) -> str:
        turns = sum(report.turns for report in self.reports)
        facts = sum(report.facts for report in self.reports)
        skipped = sum(report.broken + sum(report.unknown.values()) for report in self.reports)
        what = counted(turns, "turn") + (f" and {counted(facts, 'fact')}" if facts else "")
        added = f"{'Would add' if dry_run else 'Added'} {what} to {counted(self.notes, 'note')}."
        done = added if self.notes else "Nothing new."
        return f"{done} Skipped {counted(skipped, 'line')}." if skipped else done


def has_sources(root: Path) -> bool:
    """Whether there is anything to import. Broken settings count too, so that the job runs and says what is wrong."""
    try:
        return bool(waiting(root) or folders_for(root))
    except InvalidArgumentError:
        with suppress(OSError):
            return b"[import]" in config_file().read_bytes()
        return False


def import_configured(ctx: Context, dry_run: bool, wait: float | None, progress: Progress | None) -> Outcome:
    """Imports the queued transcripts and the configured folders. One source that fails stops no other."""
    from erstwhile.operations.importing.run import files_of

    owner = ctx.with_access(Access(private=ctx.access.private))  # a server's limits do not bind what the user set up
    outcome, folders = Outcome([], []), folders_for(ctx.root)

    def fault_of(source: Folder) -> str | None:
        try:
            files = files_of(source.kind, source.path)
            report = import_source(owner, source, files, wait, progress, dry_run=dry_run, only_changed=True)
        except StoreBusyError:
            raise
        except ErstwhileError as error:
            outcome.faults.append(str(error))
        else:
            outcome.reports.append(report)
            outcome.faults.extend(report.problems)
            if not report.problems:
                return None
        return outcome.faults[-1]

    for queued in waiting(ctx.root):
        fault = fault_of(as_configured(Folder("claude-code", queued.transcript, queued.scope), folders))
        if fault and not dry_run:
            queued.failed(fault)
        elif not dry_run:
            queued.done()
    for folder in sorted(folders, key=lambda folder: (not folder.private, -len(folder.path.parts))):
        fault_of(folder)
    return outcome
