"""Says what an import of transcripts or of another memory store did."""

from erstwhile.frontends.cli.terminal import counted, say, warn, warn_of
from erstwhile.operations.importing.report import SourceReport

_SHOWN = 10


def show_import(report: SourceReport) -> None:
    added = _listed({"turn": report.turns, "fact": report.facts}) or "lines"
    notes = _listed({"new note": len(report.created), "earlier note": len(report.extended)})
    files = counted(report.files, "file")
    if notes:
        say(f"{'Would add' if report.dry_run else 'Added'} {added} from {files}, in {notes}.")
    else:
        say(f"Nothing new in {files}.")
    paths = [*report.created, *report.extended]
    for path in paths[:_SHOWN]:
        say(f"  {path}", "dim")
    if paths[_SHOWN:]:
        say(f"  … and {len(paths) - _SHOWN:,} more, which --json lists.", "dim")
    if notes and (removed := _listed({"secret": report.secrets, "private passage": report.private})):
        say(f"Left out {removed}.")
    if notes and report.abandoned:
        say(f"Left out {counted(report.abandoned, 'turn')} that a rewind took back.")
    if notes and report.shortened:
        say(f"Shortened {counted(report.shortened, 'very long text')}.")
    if report.deleted:
        say(f"Did not bring back {report.deleted:,} that you had deleted; --again does.")
    if skipped := _listed({"broken line": report.broken, "unknown record": sum(report.unknown.values())}):
        warn(f"Skipped {skipped}{f' ({_types(report)})' if report.unknown else ''}.")
    warn_of((*report.problems, *report.warnings))


def _types(report: SourceReport) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(report.unknown.items()))


def _listed(counts: dict[str, int]) -> str:
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count)
