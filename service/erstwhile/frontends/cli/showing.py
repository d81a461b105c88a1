"""Prints the answer of each declared operation for a person."""

from collections.abc import Callable
from itertools import groupby
from textwrap import indent
from typing import TYPE_CHECKING

from msgspec import UNSET

from erstwhile.core.wording import counted
from erstwhile.frontends.api.declaration import Answer
from erstwhile.frontends.api.replies import EntityReply, FactsReply, HealthReply, Reply, ResolveReply, SearchReply
from erstwhile.frontends.cli import findings, tables
from erstwhile.frontends.cli.bars import show_timeline
from erstwhile.frontends.cli.llm import show_health
from erstwhile.frontends.cli.mirror import show_status
from erstwhile.frontends.cli.terminal import console, plain, say, warn, warn_of
from erstwhile.operations.llm.report import amount
from erstwhile.operations.memory.records import Delta, Recall, RecalledFact, Remembered
from erstwhile.operations.memory.remember import how_to_replace
from erstwhile.operations.synthesis.records import Synthesis
from erstwhile_graph.records import Connection, Fact, Hit, Link

if TYPE_CHECKING:
    from rich.text import Text

_FACTS_SHOWN, _MOST_FACTS_DECIDED = 5, 10
_TOLD = {
    "created": "Made the note",
    "added": "Added the section",
    "extended": "Added to the section",
    "replaced": "Replaced the section",
    "unchanged": "The section says that already",
}


_IF_EMPTY = {
    "facts": "No facts.",
    "timeline": "No facts or dated mentions.",
    "related": "No connections.",
    "contradictions": "No contradictions.",
    "changes": "No changes.",
    "explain": "No lines.",
    "search": "No hits.",
}


def show(name: str, answer: Answer) -> None:
    """Prints all but the reply's notices."""
    asked, result, reply = answer
    if name in _IF_EMPTY and not result:
        if not result.total:  # else a notice says that the offset is past the end
            say(_IF_EMPTY[name])
            _show_passages(reply)
        return
    shows: dict[str, Callable[[], None]] = {
        "ask": lambda: say(result.text),
        "read": lambda: say(result.text),
        "facts": lambda: tables.show_facts(result),
        "timeline": lambda: show_timeline(asked["subject"], result),
        "entity": lambda: _show_entity(asked["name"], reply),
        "related": lambda: _show_connections(result),
        "contradictions": lambda: tables.show_contradictions(result),
        "blame": lambda: tables.show_blame(reply),
        "changes": lambda: tables.show_changes(result),
        "explain": lambda: tables.show_explanations(result),
        "search": lambda: _show_hits(reply),
        "synthesize": lambda: _show_synthesis(result),
        "health": lambda: _show_health(reply),
        "remember": lambda: _show_remembered(result),
        "recall": lambda: _show_recall(result),
        "forget": lambda: say(result.status_text),
        "context_pack": lambda: say(result.text or "Nothing."),
        "delta": lambda: _show_delta(result),
        "resolve": lambda: show_decision(reply),
        "write_note": lambda: say(f"{_TOLD[reply.status]}: {reply.path}:{reply.lines[0]}-{reply.lines[1]}"),
        "proposals": lambda: findings.show_proposals(result),
        "duplicates": lambda: findings.show_duplicates(result),
        "topics": lambda: findings.show_topics(result),
        "digest": lambda: say(result.rstrip()),
    }
    shows[name]()


def show_decision(reply: ResolveReply) -> None:
    """Prints where a decision was written, and what it left."""
    place = plain(f"{reply.path}:{reply.line}", "cyan")
    console().print(plain("Written to ") + place + plain(". Delete that line to undo it."))
    say(reply.text, "dim")
    if reply.facts:
        tables.show_facts(reply.facts[-_MOST_FACTS_DECIDED:])
    if reply.contradictions:
        say(f"Still open about this: {counted(len(reply.contradictions), 'contradiction')}.")


def _show_entity(name: str, reply: EntityReply) -> None:
    if reply.card is not UNSET:
        tables.show_card(reply.card)
        return
    close = " or ".join(f"“{other.title}”" for other in reply.suggestions)
    say(f"Nothing is known as “{name}”." + (f" Did you mean {close}?" if close else ""))
    _show_passages(reply)


def _show_passages(reply: Reply) -> None:
    if isinstance(reply, FactsReply | EntityReply) and reply.passages is not UNSET:
        say("\nThe likeliest passages", "bold")
        for hit in reply.passages:
            _show_hit(hit)


def _show_health(reply: HealthReply) -> None:
    if reply.indexed_at:
        size = f"{counted(reply.notes, 'note')}, {counted(reply.revisions, 'revision')}"
        say(f"{size}, {counted(reply.problem_count, 'problem')}. Indexed at {reply.indexed_at[:19]} UTC.")
    if reply.llm:
        show_health(reply.llm)
    if reply.mirror:
        show_status(reply.mirror)
    if reply.indexed_at:
        say("Jobs, with times in UTC:")
        findings.show_briefly(reply.jobs)
    else:
        for problem in reply.problems:
            warn(f"{problem.message} {problem.remedy}")


def _show_connections(connections: list[Connection]) -> None:
    shown = tables.table("Path", "Facts", ratios=(2, 3))
    for connection in connections:
        path = plain("".join(f"{name} > " for name in connection.path[:-1]), "dim") + plain(connection.name, "bold")
        shown.add_row(path, plain("\n").join(map(_link, connection.links)))
    console().print(shown)


def _link(link: Link) -> "Text":
    stated = plain(f"{link.subject} ") + plain(f"{link.predicate} ", "dim") + plain(link.object)
    stated += plain(f" ({link.qualifier})" if link.qualifier else "")
    stated += plain(" disputed" if link.disputed else "", "red")
    return stated + plain(f"  id {link.fact_id}" if link.fact_id else f"  in {link.path}", "dim")


def _show_hits(reply: SearchReply) -> None:
    for folder, hits in groupby(reply.hits, key=lambda hit: hit.folder):
        if reply.folders is not UNSET:
            say(f"{folder or '.'}/", "bold underline")
        for hit in hits:
            _show_hit(hit)


def _show_hit(hit: Hit) -> None:
    about_it = "".join(f"  {each}" for each in (hit.date and tables.short(hit.date), hit.heading) if each)
    top = plain(tables.place(hit), "cyan") + plain(about_it, "dim")
    console().print(top + plain("  outdated" if hit.outdated else "", "red"), soft_wrap=True)
    if hit.parent:
        say(indent(hit.parent, "  "), "dim")
    say(indent(hit.text, "  "), "dim" if hit.outdated else "")
    for child in hit.children:
        say(indent(child, "  "), "dim")
    if again := hit.repeats:
        say(f"    {again.count} times, from {tables.short(again.first)} to {tables.short(again.last)}", "dim")
    for fact in hit.facts[:_FACTS_SHOWN]:
        say(f"    {'fact' if fact.state == 'current' else fact.state}: {_stated(fact)}", "dim")
    if len(hit.facts) > _FACTS_SHOWN:
        say(f"    and {counted(len(hit.facts) - _FACTS_SHOWN, 'more fact')}", "dim")
    for fact in hit.replaced_by[:_FACTS_SHOWN]:
        say(f"    replaced by: {_stated(fact)}, {tables.place(fact.sources[0])}", "green")
    if not hit.replaced_by and (said := hit.replaced_by_memory):
        say(f"    replaced by: {' '.join(said.text.split())}, {said.path}:{said.line}", "green")
    if said := hit.possibly_outdated_by:
        say(f"    possibly outdated by: {' '.join(said.text.split())}, {said.path}:{said.line}", "yellow")
    say()


def _show_synthesis(reply: Synthesis) -> None:
    say(f"{reply.answer}\n")
    for label, lines in (("Disputed", reply.disputes), ("Gap", reply.gaps)):
        for line in lines:
            say(f"{label}: {line}", "yellow")
    for cited in reply.citations:
        say(f"[{cited.number}] {tables.place(cited)}{'  outdated' if cited.outdated else ''}", "cyan")
    cost = reply.cost
    price = "" if cost.usd_estimate is None else f", cost {amount(cost.usd_estimate)}"
    say(f"{cost.model}: {cost.input_tokens:,} tokens in, {cost.output_tokens:,} out{price}", "dim")
    warn_of(reply.warnings)


def _stated(fact: Fact) -> str:
    qualifier = f" ({fact.qualifier})" if fact.qualifier else ""
    disputed = ", disputed" if fact.disputed else ""
    return f"{fact.subject} {fact.predicate} {fact.object}{qualifier}, {tables.stretch(fact)}{disputed}"


def _show_remembered(done: Remembered) -> None:
    say(done.status_text.replace(f" {how_to_replace(done.id)}", ""))
    say(f"id {done.id}  {done.path}:{done.line}", "dim")
    for earlier in done.may_replace:
        say(f"may replace {earlier.id}: {' '.join(earlier.text.split())}")
    if done.may_replace:
        say(f"If it does: erstwhile forget {done.may_replace[0].id} --replaced-by {done.id}", "dim")
    if done.facts:
        tables.show_facts(done.facts)


def _show_facts(facts: list[RecalledFact]) -> None:
    shown = tables.table("Fact", "From", "Source", ratios=(5, 2, 3))
    for fact in facts:
        marks = {fact.state: fact.state != "current", "partly outdated": fact.outdated and fact.state == "current"}
        text = plain(fact.fact, "" if fact.state == "current" else "dim")
        for mark in (name for name, is_so in (marks | {"disputed": fact.disputed}).items() if is_so):
            text += plain(f" {mark}", "red")
        text += plain(" private" if fact.visibility == "private" else "", "yellow")
        text += plain(" pinned" if fact.pinned else "", "cyan")
        doubts = [*(f"possibly outdated by {id_}" for id_ in fact.possibly_outdated_by), fact.doubt]
        text += plain("".join(f"\n{doubt}" for doubt in doubts if doubt), "yellow")
        text += plain(f"\nid {fact.fact_id}", "dim")
        until = f"\nuntil {fact.valid_until[:10]}" if fact.valid_until else ""
        shown.add_row(text, plain(f"{(fact.valid_from or '')[:10]}{until}"), plain(fact.provenance))
    console().print(shown)


def _show_recall(found: Recall) -> None:
    if found.facts:
        _show_facts(found.facts)
    for passage in found.results or ():
        under = f", under {passage.heading}" if passage.heading else ""
        say(f"{passage.path}:{passage.lines[0]}{under}{' (outdated)' if passage.outdated else ''}", "dim")
        say(passage.chunk)
    if not (found.facts or found.results):
        say("Nothing.")
    elif found.dropped_count:
        warn(f"{found.dropped_count} more did not fit the budget.")
    elif found.next_offset is not None:
        warn(f"There are more. Go on with --offset {found.next_offset}, or raise --limit.")


def _show_delta(found: Delta) -> None:
    for page in found.pages:
        say(f"{page.updated_at[:19]}Z  {page.path}")
    if found.facts:
        _show_facts(found.facts)
    if not (found.pages or found.facts):
        say("Nothing new.")
    if found.has_more:
        warn(f"There is more. Go on from {found.next_cursor.since} with --since-slug “{found.next_cursor.slug}”.")
