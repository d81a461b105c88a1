"""The commands that ask questions. Each first picks up edits."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from msgspec import UNSET

from erstwhile.core.paths import real_path
from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.replies import TimelineReply
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.asking import (
    WAIT,
    AnySubject,
    AsOf,
    KnownAt,
    Limit,
    MinConfidence,
    Offset,
    Scope,
    Subject,
    ask_and_show,
    paging,
)
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import say
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.resolve.results import ContradictionKind


def facts(
    subject: AnySubject = None,
    *,
    predicate: Annotated[str | None, Parameter(help=about.PREDICATE)] = None,
    object: Annotated[str | None, Parameter(help=about.OBJECT)] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    history: Annotated[bool, Parameter(help=about.HISTORY)] = False,
    scope: Scope = None,
    limit: Limit = None,
    offset: Offset = 0,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """Show what is true now, or was then."""
    query = {"subject": subject, "predicate": predicate, "object": object, "as_of": as_of, "known_at": known_at}
    ask_and_show(
        options,
        lambda answers: answers.facts(
            **query, history=history, scope=scope, min_confidence=min_confidence, **paging(options, limit, offset)
        ),
        lambda reply: tables.show_facts(reply.facts) if reply.facts else say("No facts."),
    )


def timeline(
    subject: Subject,
    *,
    valid_from: Annotated[str | None, Parameter(help=about.VALID_FROM)] = None,
    valid_to: Annotated[str | None, Parameter(help=about.VALID_TO)] = None,
    as_of: Annotated[str | None, Parameter(help=about.TIMELINE_AS_OF)] = None,
    known_at: KnownAt = None,
    scope: Scope = None,
    limit: Limit = None,
    offset: Offset = 0,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """Draw one thing's facts and dated mentions over time."""
    times = {"valid_from": valid_from, "valid_to": valid_to, "as_of": as_of, "known_at": known_at}
    ask_and_show(
        options,
        lambda answers: answers.timeline(
            subject=subject, **times, scope=scope, min_confidence=min_confidence, **paging(options, limit, offset)
        ),
        partial(_show_timeline, subject),
    )


def _show_timeline(subject: str, reply: TimelineReply) -> None:
    from erstwhile.frontends.cli.bars import show_timeline

    if reply.entries:
        show_timeline(subject, reply.entries)
    else:
        say("No facts or dated mentions.")


def entity(
    name: Subject,
    *,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    scope: Scope = None,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """Show all that is known about one name."""

    def unknown(close: list[str]) -> None:
        say(f"Nothing is known as “{name}”." + (f" Did you mean {' or '.join(close)}?" if close else ""))

    ask_and_show(
        options,
        lambda answers: answers.entity(
            name, as_of=as_of, known_at=known_at, scope=scope, min_confidence=min_confidence
        ),
        lambda reply: (
            unknown([f"“{s.title}”" for s in reply.suggestions])
            if reply.card is UNSET
            else tables.show_card(reply.card)
        ),
    )


def contradictions(
    subject: AnySubject = None,
    *,
    kind: Annotated[ContradictionKind | None, Parameter(help=about.KIND)] = None,
    check: Annotated[bool, Parameter(help="Exit with 1 if there are any, for a pre-commit hook.")] = False,
    known_at: KnownAt = None,
    scope: Scope = None,
    limit: Limit = None,
    offset: Offset = 0,
    options: Options = DEFAULTS,
) -> int:
    """List the notes that disagree, and the pages that are stale."""
    query = {"subject": subject, "kind": kind, "known_at": known_at, "scope": scope}
    reply = ask_and_show(
        options,
        lambda answers: answers.contradictions(**query, **paging(options, limit, offset)),
        lambda reply: tables.show_contradictions(reply.contradictions) if reply.total else say("No contradictions."),
        wait=None if check else WAIT,
    )
    return int(check and bool(reply.total))


def blame(
    fact_id: Annotated[str, Parameter(help=about.FACT_ID)],
    *,
    known_at: KnownAt = None,
    scope: Scope = None,
    options: Options = DEFAULTS,
) -> None:
    """Show the lines behind a fact, what it replaced and what replaced it."""
    ask_and_show(
        options, lambda answers: answers.blame(fact_id=fact_id, known_at=known_at, scope=scope), tables.show_blame
    )


def changes(
    since: Annotated[str, Parameter(help=about.SINCE)],
    *,
    until: Annotated[str | None, Parameter(help=about.UNTIL)] = None,
    subject: AnySubject = None,
    scope: Scope = None,
    limit: Limit = None,
    offset: Offset = 0,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """List what was learned, ended or corrected in a period."""
    query = {"since": since, "until": until, "subject": subject, "scope": scope, "min_confidence": min_confidence}
    ask_and_show(
        options,
        lambda answers: answers.changes(**query, **paging(options, limit, offset)),
        lambda reply: tables.show_changes(reply.changes) if reply.changes else say("No changes."),
    )


def explain(
    note: Annotated[str, Parameter(help=about.NOTE)],
    *,
    line: Annotated[int | None, Parameter(help=about.LINE)] = None,
    limit: Limit = None,
    offset: Offset = 0,
    min_confidence: MinConfidence = DEFAULT_MIN_CONFIDENCE,
    options: Options = DEFAULTS,
) -> None:
    """Show what each line of a note gave and by which rule, or why it gave nothing."""
    query = {"note": _as_the_shell_means(note, options), "line": line, "min_confidence": min_confidence}
    ask_and_show(
        options,
        lambda answers: answers.explain(**query, **paging(options, limit, offset)),
        lambda reply: tables.show_explanations(reply.explanations) if reply.explanations else say("No lines."),
    )


def _as_the_shell_means(note: str, options: Options) -> str:
    """A path that the shell completed counts from the current folder."""
    file = re.sub(r":[\d-]+$", "", note)
    if not os.path.isfile(file):
        return note
    path = Path(real_path(file))
    return f"{path}{note[len(file) :]}" if path.is_relative_to(real_path(options.root())) else note
