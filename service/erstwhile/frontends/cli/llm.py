"""The command that asks an LLM, and how its state is shown."""

from functools import partial
from typing import Annotated, Literal

from cyclopts import Parameter

from erstwhile.core.wording import counted
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.tables import described
from erstwhile.frontends.cli.terminal import print_report, say, warn, warn_of, with_progress
from erstwhile.operations.health import index_health
from erstwhile.operations.infer import infer as ask_llm
from erstwhile.operations.llm.report import InferReport, amount
from erstwhile_graph.records import LlmHealth

_SHOWN = 20  # paths or problems


def infer(
    *,
    dry_run: Annotated[
        bool, Parameter(help="Send nothing: list the notes that would go, and estimate the cost.")
    ] = False,
    limit: Annotated[int | None, Parameter(help="The most chunks to send.")] = None,
    url: Annotated[str | None, Parameter(help="The API's address, such as http://localhost:11434/v1.")] = None,
    model: Annotated[str | None, Parameter(help="The model's name there.")] = None,
    provider: Annotated[Literal["openai", "anthropic"] | None, Parameter(help="Whose API it speaks.")] = None,
    cap: Annotated[float | None, Parameter(help="The most to spend on this vault, with what is spent already.")] = None,
    options: Options = DEFAULTS,
) -> int:
    """Send the notes' prose to an LLM, for facts that the local model misses. Exits with 1 at a fault or the cap."""
    with options.open() as ctx:
        run = partial(ask_llm, ctx, dry_run=dry_run, limit=limit, url=url, model=model, provider=provider, cap=cap)
        report = with_progress(run)
        health = index_health(ctx).llm
    if options.json:
        print_report(report)
    else:
        _show(report, health)
    return int(bool(report.problems or report.stopped))


def _summary(health: LlmHealth) -> str:
    causes = ", ".join(f"{cause} {count:,}" for cause, count in health.dropped.items())
    dropped = f"{sum(health.dropped.values()):,} dropped" + (f" ({causes})" if causes else "")
    cap = "" if health.cap is None else f" of {amount(health.cap)}"
    spent = f", {amount(health.spent)}{cap} spent" if health.spent or cap else ""
    return f"LLM: {counted(health.claims, 'claim')} kept, {dropped}, {counted(health.queued, 'chunk')} queued{spent}."


def show_health(health: LlmHealth) -> None:
    """Prints what the LLM has given and cost."""
    say(_summary(health))
    for row in health.ledger:
        counts = {"failed": row.failed, "estimated": row.estimated}
        remarks = [f"{count:,} {what}" for what, count in counts.items() if count]
        calls = counted(row.calls, "call") + (f" ({', '.join(remarks)})" if remarks else "")
        say(f"  {row.month} {row.model}: {calls}, {_usage(row.input_tokens, row.output_tokens, row.cost or None)}")
    if health.last_error:
        warn(f"Its last error: {health.last_error}")


def _usage(input_tokens: int, output_tokens: int, cost: float | None) -> str:
    costing = "" if cost is None else f", costing {amount(cost)}"
    return f"{input_tokens:,} tokens in and {output_tokens:,} out{costing}"


def _show(report: InferReport, health: LlmHealth | None) -> None:
    chunks = f"{counted(report.chunks, 'chunk')} of {counted(len(report.paths), 'note')}"
    usage = _usage(report.input_tokens, report.output_tokens, report.cost)
    lines = report.paths if report.dry_run else [described(problem) for problem in report.problems]
    for line in lines[:_SHOWN]:
        (say if report.dry_run else warn)(line)
    if len(lines) > _SHOWN:
        say(f"… and {len(lines) - _SHOWN:,} more, which --json lists.")
    if not (report.chunks or report.stopped):
        say("Nothing to send.")
    elif report.dry_run:
        say(f"Would send {chunks}: about {usage}.{' No prices are set.' if report.cost is None else ''}")
    elif report.chunks:
        say(f"Sent {chunks}, and {report.answered:,} got an answer: {usage}.")
    if health and not report.dry_run:
        say(_summary(health))
    warn_of((*report.warnings, *([f"Stopped: {report.stopped}"] if report.stopped else [])))
