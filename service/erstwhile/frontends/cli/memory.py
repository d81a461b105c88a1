"""The commands that remember, recall and forget."""

import os
from collections.abc import Callable
from typing import Annotated, Any

from cyclopts import Parameter

from erstwhile.frontends.api import memory_parameters as about
from erstwhile.frontends.api.memory import reply_of
from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import Reply
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.asking import ask_whole_vault
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import console, plain, say, warn
from erstwhile.operations.memory.records import ContextPack, Delta, Recall, RecalledFact, Remembered, Visibility
from erstwhile_graph.memories import Kind

Budget = Annotated[int | None, Parameter(help=about.BUDGET)]
Scoped = Annotated[str | None, Parameter(help=about.SCOPED)]
Private = Annotated[bool, Parameter(help=about.INCLUDE_PRIVATE)]


def remember(
    fact: Annotated[str, Parameter(help=about.FACT)],
    *,
    provenance: Annotated[str, Parameter(help=about.PROVENANCE)] = "the command line",
    ttl: Annotated[str | None, Parameter(help=about.TTL)] = None,
    entity: Annotated[str | None, Parameter(help=about.ENTITY)] = None,
    kind: Annotated[Kind, Parameter(help=about.KIND)] = "fact",
    visibility: Annotated[Visibility, Parameter(help=about.VISIBILITY)] = "world",
    subject: Annotated[str | None, Parameter(help=about.SUBJECT)] = None,
    predicate: Annotated[str | None, Parameter(help=about.PREDICATE)] = None,
    object: Annotated[str | None, Parameter(help=about.OBJECT)] = None,
    valid_from: Annotated[str | None, Parameter(help=about.VALID_FROM)] = None,
    valid_to: Annotated[str | None, Parameter(help=about.VALID_TO)] = None,
    supersedes: Annotated[str | None, Parameter(help=about.SUPERSEDES)] = None,
    session_id: Annotated[str | None, Parameter(help=about.SESSION)] = None,
    scope: Annotated[str | None, Parameter(help=about.SCOPE)] = None,
    options: Options = DEFAULTS,
) -> None:
    """Add a fact to the vault, as a line of markdown."""
    told = {"fact": fact, "provenance": provenance, "entity": entity, "kind": kind, "visibility": visibility}
    stated = {"subject": subject, "predicate": predicate, "object": object, "supersedes": supersedes}
    times = {"ttl": ttl, "valid_from": valid_from, "valid_to": valid_to}
    _run("remember", options, _show_remembered, **told, **stated, **times, session_id=session_id, scope=scope)


def recall(
    entity: Annotated[str | None, Parameter(help=about.ABOUT)] = None,
    *,
    query: Annotated[str | None, Parameter(help=about.QUERY)] = None,
    task: Annotated[str | None, Parameter(help=about.TASK)] = None,
    since: Annotated[str | None, Parameter(help=about.SINCE)] = None,
    session_id: Annotated[str | None, Parameter(help=about.OF_SESSION)] = None,
    include_expired: Annotated[bool, Parameter(help=about.INCLUDE_EXPIRED)] = False,
    limit: Annotated[int | None, Parameter(help=about.LIMIT)] = None,
    offset: Annotated[int, Parameter(help=about.OFFSET)] = 0,
    budget_tokens: Budget = None,
    scope: Scoped = None,
    options: Options = DEFAULTS,
) -> None:
    """Show what was remembered and what the notes state, newest first."""
    asked = {"entity": entity, "query": query, "task": task, "since": since, "session_id": session_id, "scope": scope}
    amounts = {"limit": limit, "offset": offset, "budget_tokens": budget_tokens}
    _run("recall", options, _show_recall, **asked, **amounts, include_expired=include_expired)


def forget(
    id: Annotated[str, Parameter(help=about.ID)],
    *,
    reason: Annotated[str | None, Parameter(help=about.REASON)] = None,
    undo: Annotated[bool, Parameter(help=about.UNDO)] = False,
    options: Options = DEFAULTS,
) -> None:
    """Let a fact expire, or undo that."""
    _run("forget", options, lambda done: say(done.status_text), id=id, reason=reason, undo=undo)


def context_pack(
    entities: Annotated[str, Parameter(help=about.ENTITIES)],
    *,
    budget_tokens: Budget = None,
    since: Annotated[str | None, Parameter(help=about.SINCE)] = None,
    session_id: Annotated[str | None, Parameter(help=about.SESSION)] = None,
    include_private: Private = False,
    scope: Scoped = None,
    options: Options = DEFAULTS,
) -> None:
    """Print cards and facts for some names, to start a conversation with."""
    asked = {"entities": entities, "since": since, "session_id": session_id, "scope": scope}
    _run("context_pack", options, _show_pack, **asked, budget_tokens=budget_tokens, include_private=include_private)


def delta(
    since: Annotated[str | None, Parameter(help=about.CURSOR)] = None,
    *,
    since_slug: Annotated[str | None, Parameter(help=about.CURSOR_SLUG)] = None,
    session_id: Annotated[str | None, Parameter(help=about.CURSOR_SESSION)] = None,
    entities: Annotated[str | None, Parameter(help=about.ENTITIES)] = None,
    budget_tokens: Budget = None,
    include_private: Private = False,
    scope: Scoped = None,
    options: Options = DEFAULTS,
) -> None:
    """Show the notes and facts that were recorded after a cursor."""
    asked = {"since": since, "since_slug": since_slug, "session_id": session_id, "entities": entities, "scope": scope}
    _run("delta", options, _show_delta, **asked, budget_tokens=budget_tokens, include_private=include_private)


def _run(verb: str, options: Options, show: Callable[[Any], None], /, **asked: object) -> None:
    records = []

    def ask(answers: Answers) -> Reply:
        if not (options.vault or os.environ.get("ERSTWHILE_VAULT")):
            answers.vault._require_store()  # or a command in the wrong folder would write there
        records.append(getattr(answers.vault, verb)(**asked))
        return reply_of(verb, records[0], answers, asked)

    ask_whole_vault(options, ask, lambda _: show(records[0]))


def _show_remembered(done: Remembered) -> None:
    say(done.status_text)
    say(f"id {done.id}  {done.path}:{done.line}", "dim")
    if done.facts:
        tables.show_facts(done.facts)


def _show_facts(facts: list[RecalledFact]) -> None:
    shown = tables.table("Fact", "From", "Source", ratios=(5, 2, 3))
    for fact in facts:
        marks = {fact.state: fact.state != "current", "partly outdated": fact.outdated and fact.state == "current"}
        text = plain(fact.fact, "" if fact.state == "current" else "dim")
        for mark in (name for name, is_so in (marks | {"disputed": fact.disputed}).items() if is_so):
            text += plain(f" {mark}", "red")
        text += plain(" private" * (fact.visibility == "private"), "yellow") + plain(f"\nid {fact.fact_id}", "dim")
        until = f"\nuntil {fact.valid_until[:10]}" if fact.valid_until else ""
        shown.add_row(text, plain(f"{(fact.valid_from or '')[:10]}{until}"), plain(fact.provenance))
    console().print(shown)


def _show_recall(found: Recall) -> None:
    if found.facts:
        _show_facts(found.facts)
    for passage in found.results or ():
        under = f", under {passage.heading}" if passage.heading else ""
        say(f"{passage.path}:{passage.lines[0]}{under}{' (outdated)' * passage.outdated}", "dim")
        say(passage.chunk)
    if not (found.facts or found.results):
        say("Nothing.")
    if found.dropped_count:
        warn(f"{found.dropped_count} more did not fit the budget.")
    elif found.next_offset is not None:
        warn(f"There are more. Go on with --offset {found.next_offset}, or raise --limit.")


def _show_pack(pack: ContextPack) -> None:
    say(pack.text or "Nothing.")


def _show_delta(found: Delta) -> None:
    for page in found.pages:
        say(f"{page.updated_at[:19]}Z  {page.path}")
    if found.facts:
        _show_facts(found.facts)
    if not (found.pages or found.facts):
        say("Nothing new.")
    if found.has_more:
        warn(f"There is more. Go on from {found.next_cursor.since} with --since-slug “{found.next_cursor.slug}”.")


COMMANDS: tuple[Callable[..., int | None], ...] = (remember, recall, forget, context_pack, delta)
