"""Shows the jobs, and what they find."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from erstwhile.core.wording import counted
from erstwhile.frontends.cli.tables import place, quoted, short, table
from erstwhile.frontends.cli.terminal import console, plain, say
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.records import Duplicate, Job, Proposal, Topic

if TYPE_CHECKING:
    from rich.text import Text

WHERE_TO_LOOK = "To see what they find: erstwhile proposals, duplicates, topics or digest."

_PLACES = 6
_MEMBERS = 15
_LONGEST_STATEMENT = 200


def show_jobs(jobs: list[Job]) -> None:
    """Prints a table of the jobs, with the last and the next run of each."""
    shown = table("Job", "Last run (UTC)", "Result", "Next run (UTC)", ratios=(2, 2, 5, 2))
    for job in jobs:
        last = plain(short(job.last_run)) + plain(f"\n{job.seconds} s", "dim") if job.last_run else plain("never")
        name = plain(job.name, "bold") + plain(f"\n{job.schedule}", "dim")
        shown.add_row(name, last, _result(job), plain(_next(job)))
    console().print(shown)


def show_briefly(jobs: list[Job]) -> None:
    """Prints one line for each job, for `health`."""
    for job in jobs:
        last = plain(f"{short(job.last_run)} ") + _result(job) if job.last_run else plain("never run.")
        console().print(plain(f"  {job.name:<10} ") + last + plain(f" Next: {_next(job)}.", "dim"), soft_wrap=True)


def show_round(jobs: list[Job], dry_run: bool) -> None:
    """Prints the result of each job that has just run."""
    for job in jobs:
        console().print(plain(f"{job.name:<10} ", "bold") + _result(job), soft_wrap=True)
    closing = f"Nothing was changed. {WHERE_TO_LOOK}" if dry_run else WHERE_TO_LOOK
    say(closing if jobs else "No job is due.", "dim")


def show_run(job: Job) -> None:
    """Prints one run of a job as a line of a worker's log."""
    console().print(plain(f"{job.last_run:%Y-%m-%d %H:%M:%S}Z {job.name:<10} ") + _result(job), soft_wrap=True)


def show_proposals(proposals: list[Proposal]) -> None:
    """Prints the pairs of names that may be one entity."""
    for proposal in proposals:
        heading = plain(" and ".join(f"“{name}”" for name in proposal.names), "bold")
        console().print(heading + plain(f": {proposal.reason}"))
        if proposal.shared:
            say(f"Said of both: {'; '.join(proposal.shared)}", "dim")
        shown = table(ratios=(3, 8))
        for side in proposal.sides:
            shown.add_row(plain(side.says), quoted(side.sources[:2]))
        console().print(shown, "")
    say("Nothing is merged until you say so, in `erstwhile review`." if proposals else "No proposals.")


def show_duplicates(duplicates: list[Duplicate]) -> None:
    """Prints the statements that stand in several places."""
    shown = table("Statement", "Stands in", ratios=(1, 1))
    for found in duplicates:
        text = shortened(found.statement, _LONGEST_STATEMENT)
        said = plain(text, "bold") + plain(f"\nid {found.fact_id}", "dim") if found.fact_id else plain(f"“{text}”")
        others = f"\nand {counted(found.passages - 1, 'other passage')}" if found.passages > 1 else ""
        places = [plain(place(source), "cyan") for source in found.sources[:_PLACES]]
        places += [plain(f"and {len(found.sources) - _PLACES} more", "dim")] if found.sources[_PLACES:] else []
        shown.add_row(said + plain(others, "dim"), plain("\n").join(places))
    console().print(shown if duplicates else "No duplicates.")


def show_topics(topics: list[Topic]) -> None:
    """Prints each topic's size and first members."""
    shown = table("Size", "Members", ratios=(1, 12))
    for topic in topics:
        more = ", …" if topic.size > _MEMBERS else ""
        shown.add_row(f"{topic.size:,}", plain(", ".join(topic.members[:_MEMBERS]) + more))
    console().print(shown if topics else "No topics.")


def _result(job: Job) -> "Text":
    if job.failed:
        return plain(f"Failed: {job.result or ''}", "red")
    return plain(job.result or ("Its result is out of date." if job.last_run else ""))


def _next(job: Job) -> str:
    return "off" if job.next_run is None else "due now" if job.next_run <= datetime.now(UTC) else short(job.next_run)
