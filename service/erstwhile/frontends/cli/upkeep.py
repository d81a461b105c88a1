"""The command that shows the state of the index."""

from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.cli.findings import show_briefly
from erstwhile.frontends.cli.llm import show_health
from erstwhile.frontends.cli.mirror import show_status
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import counted, print_json, say, warn, warn_of


def health(*, options: Options = DEFAULTS) -> None:
    """Show the state of the index, without changing it."""
    with options.open() as vault:
        reply, gaps = Answers(vault).health(), Answers(vault).gaps()
    reply.admit(gaps)
    if options.json:
        print_json(reply)
        return
    if reply.indexed_at:
        counts = (
            counted(reply.notes, "note"),
            counted(reply.revisions, "revision"),
            counted(reply.problem_count, "problem"),
        )
        say(f"{', '.join(counts)}. Indexed at {reply.indexed_at[:19]} UTC.")
    if reply.llm:
        show_health(reply.llm)
    if reply.mirror:
        show_status(reply.mirror)
    if reply.indexed_at:
        say("Jobs, with times in UTC:")
        show_briefly(reply.jobs)
    warn_of(gaps)
    for problem in () if reply.indexed_at else reply.problems:
        warn(f"{problem.message} {problem.remedy}")
