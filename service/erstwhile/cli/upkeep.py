"""The commands that check and serve the index."""

from typing import Literal

from erstwhile.answers import Answers
from erstwhile.cli.findings import show_briefly
from erstwhile.cli.jobs import Infer, WriteDigest
from erstwhile.cli.llm import show_health
from erstwhile.cli.options import DEFAULTS, Options
from erstwhile.cli.terminal import counted, print_json, say, warn
from erstwhile.llm.config import load_config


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
    if reply.indexed_at:
        say("Jobs, with times in UTC:")
        show_briefly(reply.jobs)
    for gap in gaps:
        warn(gap)
    for problem in () if reply.indexed_at else reply.problems:
        warn(f"{problem.message} {problem.remedy}")


def serve(
    *,
    surface: Literal["verbs", "default", "full"] = "default",
    infer: Infer = False,
    write_digest: WriteDigest = False,
    options: Options = DEFAULTS,
) -> None:
    """Answer an agent over MCP, on standard input and output, and run the jobs. Private notes are left out."""
    if infer:
        load_config({}).require_endpoint()
    with options.open(include_private=False) as vault:
        from erstwhile.server import app  # FastMCP takes seconds to import

        app.serve(vault, infer, write_digest, surface)
