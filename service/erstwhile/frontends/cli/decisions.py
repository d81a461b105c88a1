"""The commands that settle contradictions and names, and that follow facts from one thing to another."""

from collections.abc import Callable
from typing import Annotated

from cyclopts import Parameter
from rich.text import Text

from erstwhile.frontends.api import decisions as decision_answers
from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.decisions import ResolveReply
from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.asking import (
    AsOf,
    KnownAt,
    Limit,
    MinConfidence,
    Offset,
    Scope,
    Subject,
    ask_whole_vault,
    paging,
)
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.review import review, show_outcome
from erstwhile.frontends.cli.terminal import console, plain, say
from erstwhile_graph.decision_lines import Action
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.records.connections import Connection, Link


def resolve(
    action: Annotated[Action, Parameter(help=about.ACTION)],
    target: Annotated[str, Parameter(help=about.TARGET)],
    choice: Annotated[str | None, Parameter(help=about.CHOICE)] = None,
    *,
    on: Annotated[str | None, Parameter(help=about.ON)] = None,
    reason: Annotated[str | None, Parameter(help=about.REASON)] = None,
    options: Options = DEFAULTS,
) -> None:
    """Settle a contradiction, reject a fact, or merge or separate two names."""
    asked = {"action": action, "target": target, "choice": choice, "on": on, "reason": reason}

    def decide(answers: Answers) -> ResolveReply:
        answers.vault._require_store()  # or a command in the wrong folder would index it
        return decision_answers.resolve(answers, **asked)

    ask_whole_vault(options, decide, show_outcome)


def related(
    name: Subject,
    to: Annotated[str | None, Parameter(help=about.TO)] = None,
    *,
    depth: Annotated[int | None, Parameter(help=about.DEPTH)] = None,
    predicate: Annotated[str | None, Parameter(help=about.FOLLOWED)] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    scope: Scope = None,
    limit: Limit = None,
    offset: Offset = 0,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """Show one thing's neighbours, or the paths between two."""
    query = {"name": name, "to": to, "depth": depth, "predicate": predicate, "as_of": as_of, "known_at": known_at}
    ask_whole_vault(
        options,
        lambda answers: decision_answers.related(
            answers, **query, scope=scope, min_confidence=min_confidence, **paging(options, limit, offset)
        ),
        lambda reply: _show(reply.connections) if reply.connections else say("No connections."),
    )


def _show(connections: list[Connection]) -> None:
    shown = tables.table("Path", "Facts", ratios=(2, 3))
    for connection in connections:
        path = plain("".join(f"{name} > " for name in connection.path[:-1]), "dim") + plain(connection.name, "bold")
        shown.add_row(path, Text("\n").join(map(_stated, connection.links)))
    console().print(shown)


def _stated(link: Link) -> Text:
    stated = plain(f"{link.subject} ") + plain(f"{link.predicate} ", "dim") + plain(link.object)
    stated += plain(f" ({link.qualifier})" if link.qualifier else "") + plain(" disputed" * link.disputed, "red")
    return stated + plain(f"  id {link.fact_id}" if link.fact_id else f"  in {link.path}", "dim")


COMMANDS: tuple[Callable[..., int | None], ...] = (related, resolve, review)
