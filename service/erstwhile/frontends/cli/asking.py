"""What the commands that ask share: their parameters, picking up edits first, and printing the reply."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from cyclopts import Parameter

from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.queries import Answers, QueryAnswers
from erstwhile.frontends.api.replies import Listing, Reply
from erstwhile.frontends.cli.options import Options
from erstwhile.frontends.cli.terminal import print_json, progress_bars, warn, warn_of
from erstwhile_graph.errors import StoreBusyError, StoreError

_Reply = TypeVar("_Reply", bound=Reply)
_Answers = TypeVar("_Answers", bound=QueryAnswers)
WAIT = 5.0  # seconds, for another process to finish indexing

Subject = Annotated[str, Parameter(help=about.SUBJECT)]
AnySubject = Annotated[str | None, Parameter(help=about.SUBJECT)]
AsOf = Annotated[str | None, Parameter(help=about.AS_OF)]
KnownAt = Annotated[str | None, Parameter(help=about.KNOWN_AT)]
Scope = Annotated[str | None, Parameter(help=about.SCOPE)]
MinConfidence = Annotated[float, Parameter(help=about.MIN_CONFIDENCE)]
Limit = Annotated[int | None, Parameter(help=f"{about.LIMIT} By default 50, and with --json all.")]
Offset = Annotated[int, Parameter(help=about.OFFSET)]


def paging(options: Options, limit: int | None, offset: int) -> dict[str, int | None]:
    return {"limit": 50 if limit is None and not options.json else limit, "offset": offset}


def ask_and_show(
    options: Options, ask: Callable[[QueryAnswers], _Reply], show: Callable[[_Reply], None], wait: float | None = WAIT
) -> _Reply:
    return _answer_from(QueryAnswers(options.open_to_ask()), options, ask, show, wait)


def ask_whole_vault(
    options: Options, ask: Callable[[Answers], _Reply], show: Callable[[_Reply], None], wait: float | None = WAIT
) -> _Reply:
    """For what needs more of the vault than `ask_and_show` loads."""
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
            if options.has_store() or vault._backups.files():
                with progress_bars() as progress:
                    report = vault.index(download=False, finish=wait is None, wait=wait, progress=progress)
                gaps += [*report.warnings, *(f"{p.message} {p.remedy}" for p in report.problems if p.kind == "git")]
                if not vault._is_complete() and vault._index_health().notes_to_index:
                    gaps.append("The fields are read, but not all the prose; `erstwhile index` reads the rest.")
        except StoreError as error:
            if wait is None or not (isinstance(error, StoreBusyError) or vault._index_health().indexed_at):
                raise
            gaps.append(f"Recent edits may be missing. {error.message}")
        reply = ask(answers)
        gaps += answers.gaps()
    reply.admit(list(dict.fromkeys(gaps)))
    if options.json:
        print_json(reply)
        return reply
    show(reply)
    warn_of(reply.notices)
    if isinstance(reply, Listing) and reply.next_offset is not None:
        warn(f"There are {reply.total or 'more'}. Go on with --offset {reply.next_offset}, or raise --limit.")
    return reply
