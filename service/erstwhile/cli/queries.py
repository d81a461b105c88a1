"""The commands that ask questions. Each first picks up edits."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter
from msgspec import UNSET

from erstwhile.answers import parameters as about
from erstwhile.answers.queries import Answers, QueryAnswers
from erstwhile.answers.replies import Listing, Reply, TimelineReply
from erstwhile.cli import tables
from erstwhile.cli.options import DEFAULTS, Options
from erstwhile.cli.terminal import print_json, progress_bars, say, warn
from erstwhile.real_paths import real_path
from erstwhile_graph.errors import StoreBusyError, StoreError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.resolve.results import ContradictionKind

_Reply = TypeVar("_Reply", bound=Reply)
_Answers = TypeVar("_Answers", bound=QueryAnswers)
_WAIT = 5.0  # seconds, for another process to finish indexing

Subject = Annotated[str, Parameter(help=about.SUBJECT)]
AnySubject = Annotated[str | None, Parameter(help=about.SUBJECT)]
AsOf = Annotated[str | None, Parameter(help=about.AS_OF)]
KnownAt = Annotated[str | None, Parameter(help=about.KNOWN_AT)]
Scope = Annotated[str | None, Parameter(help=about.SCOPE)]
MinConfidence = Annotated[float, Parameter(help=about.MIN_CONFIDENCE)]
Limit = Annotated[int | None, Parameter(help=f"{about.LIMIT} By default 50, and with --json all.")]
Offset = Annotated[int, Parameter(help=about.OFFSET)]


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
    _query(
        options,
        lambda answers: answers.facts(
            **query, history=history, scope=scope, min_confidence=min_confidence, **_page(options, limit, offset)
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
    _query(
        options,
        lambda answers: answers.timeline(
            subject=subject, **times, scope=scope, min_confidence=min_confidence, **_page(options, limit, offset)
        ),
        partial(_show_timeline, subject),
    )


def _show_timeline(subject: str, reply: TimelineReply) -> None:
    from erstwhile.cli.bars import show_timeline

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

    _query(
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
    reply = _query(
        options,
        lambda answers: answers.contradictions(**query, **_page(options, limit, offset)),
        lambda reply: tables.show_contradictions(reply.contradictions) if reply.total else say("No contradictions."),
        wait=None if check else _WAIT,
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
    _query(options, lambda answers: answers.blame(fact_id=fact_id, known_at=known_at, scope=scope), tables.show_blame)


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
    _query(
        options,
        lambda answers: answers.changes(**query, **_page(options, limit, offset)),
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
    _query(
        options,
        lambda answers: answers.explain(**query, **_page(options, limit, offset)),
        lambda reply: tables.show_explanations(reply.explanations) if reply.explanations else say("No lines."),
    )


def _as_the_shell_means(note: str, options: Options) -> str:
    """A path that the shell completed counts from the current folder."""
    file = re.sub(r":[\d-]+$", "", note)
    if not os.path.isfile(file):
        return note
    path = Path(real_path(file))
    return f"{path}{note[len(file) :]}" if path.is_relative_to(real_path(options.root())) else note


def _page(options: Options, limit: int | None, offset: int) -> dict[str, int | None]:
    return {"limit": 50 if limit is None and not options.json else limit, "offset": offset}


def _query(
    options: Options, ask: Callable[[QueryAnswers], _Reply], show: Callable[[_Reply], None], wait: float | None = _WAIT
) -> _Reply:
    return _answer_from(QueryAnswers(options.open_to_ask()), options, ask, show, wait)


def _answer(
    options: Options, ask: Callable[[Answers], _Reply], show: Callable[[_Reply], None], wait: float | None = _WAIT
) -> _Reply:
    """For what needs more of the vault than `_query` loads."""
    return _answer_from(Answers(options.open()), options, ask, show, wait)


def _answer_from(
    answers: _Answers,
    options: Options,
    ask: Callable[[_Answers], _Reply],
    show: Callable[[_Reply], None],
    wait: float | None,
) -> _Reply:
    with answers.vault as vault:
        gaps = []
        try:
            if options.has_store():
                with progress_bars() as progress:
                    vault.index(download=False, finish=wait is None, wait=wait, progress=progress)
                if not vault._is_complete() and vault._index_health().notes_to_index:
                    gaps.append("The fields are read, but not all the prose; `erstwhile index` reads the rest.")
        except StoreError as error:
            if wait is None or not (isinstance(error, StoreBusyError) or vault._index_health().indexed_at):
                raise
            gaps.append(f"Recent edits may be missing. {error.message}")
        reply = ask(answers)
        gaps += answers.gaps()
    reply.admit(gaps)
    if options.json:
        print_json(reply)
        return reply
    show(reply)
    for notice in reply.notices:
        warn(notice)
    if isinstance(reply, Listing) and reply.next_offset is not None:
        warn(f"There are {reply.total or 'more'}. Go on with --offset {reply.next_offset}, or raise --limit.")
    return reply
