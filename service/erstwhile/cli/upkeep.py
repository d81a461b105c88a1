"""The commands that check and serve the index."""

from typing import Annotated

from cyclopts import Parameter

from erstwhile.answers import Answers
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
    for gap in gaps:
        warn(gap)


def serve(
    *,
    infer: Annotated[bool, Parameter(help="Also send this vault's prose to the LLM, in the background.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Answer an agent over MCP, on standard input and output. Private notes are left out."""
    if infer:
        load_config({}).require_endpoint()
    with options.open(include_private=False) as vault:
        from erstwhile.server import app  # FastMCP takes seconds to import

        app.serve(vault, infer)
