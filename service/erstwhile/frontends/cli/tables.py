"""Shows replies as tables."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from erstwhile.core.wording import counted
from erstwhile.frontends.api.replies import BlameReply
from erstwhile.frontends.cli.terminal import console, plain, say
from erstwhile.operations.memory.cards import Card
from erstwhile.operations.synthesis.records import Citation
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.records import Change, Contradiction, Explanation, Fact, Finding, Hit, Problem, Source
from erstwhile_graph.times import When, when_of

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text


_LONGEST_QUOTE = 240
_KINDS = {
    "value": "two values for the same time",
    "polarity": "one note denies what another says",
    "date": "the notes give different dates",
    "interval": "it ends before it starts",
    "stale": "a page still says what is no longer so",
    "cycle": "these notes supersede one another",
}


def table(*headers: str, ratios: tuple[int, ...]) -> Table:
    """An empty table in the command line's style. `ratios` are the columns' relative widths. Headers are optional."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.HORIZONTALS, show_edge=False, show_lines=True, pad_edge=False, expand=True, border_style="dim")
    made.show_header = bool(headers)
    for header, ratio in zip(headers or [""] * len(ratios), ratios, strict=True):
        made.add_column(header, ratio=ratio, overflow="fold", width=12)  # an id is never split
    return made


def short(when: When | datetime) -> str:
    """A date, or a time to the minute."""
    text = when_of(when) if isinstance(when, datetime) else when
    return f"{text[:10]} {text[11:16]}" if "T" in text else text


def stretch(fact: Fact) -> str:
    """A fact's valid interval in words, such as "from 2025-03"."""
    start, end = fact.valid_from and short(fact.valid_from), fact.valid_to and short(fact.valid_to)
    if start and end:
        return f"{start} to {end}"
    if fact.state == "ended" and not end:
        return f"in {start}" if start else "formerly"
    return f"from {start}" if start else f"until {end}" if end else "undated"


def place(source: Source | Hit | Citation) -> str:
    """A source as `path:line` or `path:first-last`."""
    first, last = source.lines
    return f"{source.path}:{first}" + (f"-{last}" if last > first else "")


def quoted(sources: list[Source], most: int | None = 2) -> Text:
    """The places and quotes of at most `most` sources: the first ones, and the last."""
    shown = sources if most is None or len(sources) <= most else [*sources[: most - 1], sources[-1]]
    lines = []
    for source in shown:
        quote = " ".join(source.quote.split())
        remarks = [f"removed {short(source.removed_at)}"] if source.removed_at else []
        remarks += {"ended": ["ends it"], "denied": ["denies it"]}.get(source.says, [])
        lines.append(plain(place(source), "cyan") + plain(f" ({', '.join(remarks)})" if remarks else "", "dim"))
        lines.append(plain(f"“{quote if most is None else shortened(quote, _LONGEST_QUOTE)}”"))
    if len(shown) < len(sources):
        lines.append(plain(f"and {len(sources) - len(shown)} more", "dim"))
    return plain("\n").join(lines)


def valued(fact: Fact) -> Text:
    """A fact's object, with its qualifier and whether it is disputed."""
    text = plain(fact.object, "bold") + plain(f" ({fact.qualifier})" if fact.qualifier else "")
    return text + plain(" disputed", "red") if fact.disputed else text


def _stated(fact: Fact) -> Text:
    return plain("\n").join([plain(fact.subject), plain(f"{fact.predicate} ", "dim") + valued(fact)])


def _timed(fact: Fact) -> Text:
    lines = [plain(stretch(fact), "" if fact.state == "current" else "yellow")]
    lines += [plain(f"confirmed {short(fact.last_confirmed)}", "dim")] if fact.last_confirmed else []
    if fact.doubt:
        why = f"see {place(fact.doubt.passage)}" if fact.doubt.passage else "not said since"
        lines.append(plain(f"in doubt: {why}", "yellow"))
    lines += [plain(f"retracted {short(fact.retracted_at)}", "red")] if fact.retracted_at else []
    return plain("\n").join([*lines, plain(f"id {fact.id}", "dim")])


def show_facts(facts: Iterable[Fact], most_sources: int | None = 2) -> None:
    """Prints facts with their valid intervals and sources."""
    shown = table("Fact", "Valid", "Source", ratios=(3, 3, 5))
    for fact in facts:
        shown.add_row(_stated(fact), _timed(fact), quoted(fact.sources, most_sources))
    console().print(shown)


def heading_of(found: Contradiction) -> Text:
    """A contradiction's kind, what it is about, and what that kind means."""
    about = plain(f"  {found.subject} {found.predicate}", "bold")
    return plain(found.kind, "bold red") + about + plain(f": {_KINDS[found.kind]}")


def show_contradictions(contradictions: Iterable[Contradiction]) -> None:
    """Prints each contradiction with its numbered sides."""
    for index, found in enumerate(contradictions):
        console().print(plain("\n" if index else "") + heading_of(found) + plain(f"  id {found.id}", "dim"))
        shown = table(ratios=(3, 8))
        for number, side in enumerate(found.sides, 1):
            shown.add_row(plain(f"{number}. ", "dim") + plain(side.says), quoted(side.sources, None))
        console().print(shown)


def show_changes(changes: Iterable[Change]) -> None:
    """Prints changes to facts, each with the time when it was recorded."""
    shown = table("Recorded", "Fact", "Valid", "Source", ratios=(2, 3, 3, 4))
    for change in changes:
        valid = _timed(change.fact) + plain(f"\nwas {stretch(change.before)}" if change.before else "", "yellow")
        recorded = plain(f"{short(change.recorded_at)}\n") + plain(change.kind, "bold")
        shown.add_row(recorded, _stated(change.fact), valid, quoted(change.fact.sources))
    console().print(shown)


def show_blame(blame: BlameReply) -> None:
    """Prints a fact with all its sources, who recorded it, and what came before and after."""
    show_facts([blame.fact], most_sources=None)
    rules = dict.fromkeys(f"{source.extractor} ({source.rule})" for source in blame.fact.sources)
    say(f"Recorded {short(blame.fact.recorded_at)}, by {', '.join(rules)}.", "dim")
    commits = dict.fromkeys((source.commit, source.author, source.path) for source in blame.fact.sources)
    for commit, author, path in commits:
        if commit:
            say(f"Added to {path} in commit {commit[:12]}, by {author}.", "dim")
    _sections(("It replaced", blame.replaced), ("It was replaced by", blame.replaced_by), disputes=blame.contradictions)


def show_explanations(explanations: list[Explanation]) -> None:
    """Prints each line of a note beside what was extracted from it, or why nothing was."""
    say(explanations[0].path, "cyan")
    shown = table("Line", "What it gave", ratios=(2, 3))
    for line in explanations:
        text = line.text.strip()
        written = plain(f"{line.line} ", "cyan") + plain(shortened(text, _LONGEST_QUOTE))
        reasons = (plain(reason.kind, "yellow") + plain(f": {reason.message}") for reason in line.reasons)
        shown.add_row(written, plain("\n").join([*map(_found, line.findings), *reasons]))
    console().print(shown)


def _found(finding: Finding) -> Text:
    details = [finding.qualifier, finding.says != "holds" and finding.says]
    details += [finding.valid_from and f"from {finding.valid_from}", finding.valid_to and f"until {finding.valid_to}"]
    said = plain(f"{finding.subject} ") + plain(f"{finding.predicate} ", "dim") + plain(finding.object, "bold")
    how = f"\n  {finding.extractor} ({finding.rule}), confidence {finding.confidence:g}"
    how += f", id {finding.fact_id}" if finding.fact_id else ""
    return said + plain("".join(f", {detail}" for detail in details if detail)) + plain(how, "dim")


def show_card(card: Card) -> None:
    """Prints all that is known about an entity."""
    console().print(plain(card.entity.title, "bold") + plain(f"  {card.entity.type or ''}", "dim"))
    details = [f"also {', '.join(card.aka)}"] if card.aka else []
    details += [f"page {card.path}"] if card.path else []
    details += [f"linked from {counted(card.backlink_count, 'note')}"] if card.backlink_count else []
    details += [f"last mentioned {date}"] if (date := card.last_touched.last_timeline_date) else []
    say("; ".join(details), "dim")
    if card.topic:
        say(f"Topic: {card.topic.name} ({counted(card.topic.size, 'name')})", "dim")
    if card.description:
        console().print(quoted(card.description, len(card.description)))
    if not (card.facts or card.incoming or card.remembered or card.description or card.mentions):
        say("No fact about it holds at this time. Its timeline may show more.")
    _sections(("Facts", card.facts), ("Facts that name it", card.incoming), disputes=card.contradictions)
    if card.remembered:
        say("\nRemembered", "bold")
    for memory in card.remembered:
        console().print(plain(memory["fact"]) + plain(f"  id {memory['fact_id']}", "dim"))
    if card.mentions:
        say("\nLatest mentions", "bold")
    for mention in card.mentions:
        console().print(plain(f"{short(mention.dated)}  " if mention.dated else "", "dim") + quoted([mention]))


def _sections(*sections: tuple[str, list[Fact]], disputes: list[Contradiction]) -> None:
    for title, facts in sections:
        if facts:
            say(f"\n{title}", "bold")
            show_facts(facts)
    if disputes:
        say("\nContradictions", "bold")
        show_contradictions(disputes)


def described(problem: Problem) -> str:
    """A problem in a note as one line: its place, its message and its remedy."""
    return f"{problem.path}:{problem.line}: {problem.message} {problem.remedy}"
