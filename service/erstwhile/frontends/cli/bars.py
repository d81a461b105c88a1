"""Draws a timeline: a bar for each fact and a dot for each mention, on one axis."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from erstwhile.frontends.cli.tables import place, short, stretch, valued
from erstwhile.frontends.cli.terminal import console, plain
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.records import Fact, TimelineEntry
from erstwhile_graph.times import DAY, Instant, datetime_of, instant_of, start_of

if TYPE_CHECKING:
    from rich.text import Text

_LONGEST_QUOTE = 160
_STYLES = {"current": "green", "ended": "dim", "future": "blue"}


def show_timeline(subject: str, entries: Sequence[TimelineEntry]) -> None:
    """Prints the entries on an axis that reaches the present."""
    from rich.table import Table

    screen = console()
    axis = _Axis(entries, instant_of(datetime.now(UTC)), max(22, screen.width // 4), screen.options.ascii_only)
    shown = Table(box=None, pad_edge=False, expand=True, header_style="dim")
    shown.add_column(axis.labels(), no_wrap=True, width=axis.width)
    shown.add_column("", ratio=1, overflow="fold")
    for entry in entries:
        source = entry.fact.sources[0] if entry.fact else entry.mention
        quote = shortened(" ".join(source.quote.split()), _LONGEST_QUOTE) if source else ""
        evidence = plain(f"{place(source)} " if source else "", "cyan") + plain(f"“{quote}”", "dim")
        if fact := entry.fact:
            about = "" if fact.subject.casefold() == subject.casefold() else f"{fact.subject} "
            said = plain(f"{about}{fact.predicate} ") + valued(fact) + plain(f", {stretch(fact)}\n")
            shown.add_row(axis.bar(fact), said + evidence)
        elif entry.when:
            shown.add_row(axis.dot(start_of(entry.when)), plain(f"mentioned {short(entry.when)}\n") + evidence)
    screen.print(shown)


class _Axis:
    def __init__(self, entries: Sequence[TimelineEntry], now: Instant, width: int, ascii_only: bool) -> None:
        dates = [when for e in entries for when in (e.when, e.fact.valid_to if e.fact else None) if when]
        instants = [*map(start_of, dates), now]
        self.start, self.end, self.width = min(min(instants), max(instants) - DAY), max(instants), width
        self.solid, self.faint, self.point = "#.*" if ascii_only else "█░●"

    def labels(self) -> str:
        first, last = (f"{datetime_of(instant).date()}" for instant in (self.start, self.end))
        return first + last.rjust(self.width - len(first))

    def bar(self, fact: Fact) -> "Text":
        """A fact's valid interval as a bar, which is faint if its start or its end is not known."""
        first = self._cell(start_of(fact.valid_from)) if fact.valid_from else 0
        open_end = first + 1 if fact.state == "ended" else self.width
        last = self._cell(start_of(fact.valid_to)) if fact.valid_to else open_end
        known = fact.valid_from is not None and (fact.valid_to is not None or fact.state != "ended")
        bar = (self.solid if known else self.faint) * max(1, last - first)
        return plain(" " * first + bar, "red" if fact.disputed else _STYLES[fact.state])

    def dot(self, instant: Instant) -> "Text":
        return plain(" " * self._cell(instant) + self.point, "cyan")

    def _cell(self, instant: Instant) -> int:
        return (instant - self.start) * (self.width - 1) // (self.end - self.start)
