"""The commands that find text, and answer from it."""

from collections.abc import Callable
from itertools import groupby
from textwrap import indent
from typing import Annotated, Literal

from cyclopts import Parameter
from msgspec import UNSET

from erstwhile.core.settings.search import chosen_method, require_extra
from erstwhile.frontends.api import search as about
from erstwhile.frontends.api.parameters import LIMIT
from erstwhile.frontends.api.queries import QueryAnswers
from erstwhile.frontends.api.replies import reply_with
from erstwhile.frontends.api.search import SearchReply, SynthesizeReply
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.asking import KnownAt, Offset, Scope, ask_and_show, ask_whole_vault
from erstwhile.frontends.cli.index import run_indexer
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import console, counted, plain, print_json, progress_bars, say, warn_of
from erstwhile.operations.llm.report import amount
from erstwhile_graph.records.facts import Fact
from erstwhile_graph.records.hits import Hit, Method

Since = Annotated[str | None, Parameter(help=about.SINCE)]
Until = Annotated[str | None, Parameter(help=about.UNTIL)]

_FACTS_SHOWN = 5


def search(
    query: Annotated[tuple[str, ...], Parameter(help=about.QUERY, json_list=False, show_default=False)] = (),
    *,
    since: Since = None,
    until: Until = None,
    type: Annotated[str | None, Parameter(help=about.TYPE)] = None,
    folder: Annotated[str | None, Parameter(help=about.FOLDER)] = None,
    tag: Annotated[str | None, Parameter(help=about.TAG)] = None,
    workspace: Annotated[str | None, Parameter(help=about.WORKSPACE)] = None,
    session_id: Annotated[str | None, Parameter(help=about.SESSION_ID)] = None,
    as_of: Annotated[str | None, Parameter(help=about.AS_OF)] = None,
    known_at: KnownAt = None,
    scope: Scope = None,
    method: Annotated[Method | None, Parameter(help=about.METHOD)] = None,
    group: Annotated[Literal["folder"] | None, Parameter(help=about.GROUP)] = None,
    limit: Annotated[int, Parameter(help=LIMIT)] = 10,
    offset: Offset = 0,
    options: Options = DEFAULTS,
) -> None:
    """Find passages by their words or meaning, with what is outdated marked."""
    filters = {"since": since, "until": until, "type": type, "folder": folder, "tag": tag, "session_id": session_id}
    filters["workspace"] = workspace
    view = {"as_of": as_of, "known_at": known_at, "scope": scope}
    how = {"method": method, "group": group, "limit": limit, "offset": offset}

    def ask(answers: QueryAnswers) -> SearchReply:
        if query and chosen_method(method) in ("semantic", "hybrid"):
            with progress_bars() as progress:
                answers.vault.embed(progress=progress)
        return about.search(answers, query=" ".join(query), **filters, **view, **how)

    ask_and_show(options, ask, _show_hits)


def synthesize(
    question: Annotated[str, Parameter(help=about.QUESTION)],
    *,
    since: Since = None,
    until: Until = None,
    scope: Scope = None,
    options: Options = DEFAULTS,
) -> None:
    """Have your LLM answer a question from the notes, with citations."""
    asked = {"question": question, "since": since, "until": until, "scope": scope}
    ask_whole_vault(options, lambda answers: about.synthesize(answers, **asked), _show_synthesis)


def embed(*, options: Options = DEFAULTS) -> None:
    """Prepare the notes for search by meaning. It needs the semantic extra."""
    require_extra()
    with options.open() as vault:
        run_indexer(vault)
        with progress_bars() as progress:
            count = vault.embed(progress=progress)
    if options.json:
        print_json(reply_with(embedded=count))
    else:
        say(f"{counted(count, 'block')} embedded." if count else "Every block has its vector.")


def _show_hits(reply: SearchReply) -> None:
    if not reply.hits:
        say("No hits.")
    for folder, hits in groupby(reply.hits, key=lambda hit: hit.folder):
        if reply.folders is not UNSET:
            say(f"{folder or '.'}/", "bold underline")
        for hit in hits:
            _show_hit(hit)


def _show_hit(hit: Hit) -> None:
    about_it = "".join(f"  {each}" for each in (hit.date and tables.short(hit.date), hit.heading) if each)
    top = plain(tables.place(hit), "cyan") + plain(about_it, "dim") + plain("  outdated" * hit.outdated, "red")
    console().print(top, soft_wrap=True)
    say(indent(hit.text, "  "), "dim" if hit.outdated else "")
    for fact in hit.facts[:_FACTS_SHOWN]:
        say(f"    {'fact' if fact.state == 'current' else fact.state}: {_stated(fact)}", "dim")
    if len(hit.facts) > _FACTS_SHOWN:
        say(f"    and {counted(len(hit.facts) - _FACTS_SHOWN, 'more fact')}", "dim")
    for fact in hit.replaced_by[:_FACTS_SHOWN]:
        say(f"    replaced by: {_stated(fact)}, {tables.place(fact.sources[0])}", "green")
    if not hit.replaced_by and (said := hit.replaced_by_memory):
        say(f"    replaced by: {' '.join(said.text.split())}, {said.path}:{said.line}", "green")
    say()


def _show_synthesis(reply: SynthesizeReply) -> None:
    say(f"{reply.answer}\n")
    for label, lines in (("Disputed", reply.disputes), ("Gap", reply.gaps)):
        for line in lines:
            say(f"{label}: {line}", "yellow")
    for cited in reply.citations:
        say(f"[{cited.number}] {tables.place(cited)}{'  outdated' * cited.outdated}", "cyan")
    cost = reply.cost
    price = "" if cost.usd_estimate is None else f", cost {amount(cost.usd_estimate)}"
    say(f"{cost.model}: {cost.input_tokens:,} tokens in, {cost.output_tokens:,} out{price}", "dim")
    warn_of(reply.warnings)


def _stated(fact: Fact) -> str:
    qualifier, disputed = f" ({fact.qualifier})" if fact.qualifier else "", ", disputed" * fact.disputed
    return f"{fact.subject} {fact.predicate} {fact.object}{qualifier}, {tables.stretch(fact)}{disputed}"


COMMANDS: tuple[Callable[..., int | None], ...] = (search, synthesize, embed)
