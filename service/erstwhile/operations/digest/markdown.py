"""Writes the news of a view as markdown. It names facts and their places, and quotes no line."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from erstwhile.core.writing.digest_marks import marked
from erstwhile_graph.findings.news import SOON_DAYS, UNCONFIRMED_DAYS, Section, news, still_stands
from erstwhile_graph.markdown_text import markdown_text, shortened
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Source
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact
from erstwhile_graph.times import Instant, datetime_of

_Item = TypeVar("_Item")
_SIDES = 4
_LONGEST_TEXT = 120


class Digest:
    """What changed in a view since some time, as one line or as a page of markdown."""

    def __init__(self, view: View, since: Instant) -> None:
        self.view, self.since, self.news = view, since, news(view, since)
        self.cited: set[int] = set()  # the notes that `markdown` drew on
        self._show = Presenter(view)

    def summary(self) -> str:
        found = self.news
        counts = {
            "changed": found.changed.count,
            "ended": found.ended.count,
            "new": found.learned.count,
            "withdrawn": found.withdrawn,
            "about to end": found.ending.count,
            "long unconfirmed": found.unconfirmed.count,
        }
        facts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no news"
        return f"Facts: {facts}. New contradictions: {found.contradictions.count:,}."

    def markdown(self) -> str:
        found = self.news
        lines = [
            f"# Digest, {_day(self.since)} to {_day(self.view.now)}",
            "",
            self.summary(),
            *_section("Changed", found.changed, lambda change: self._change(*change)),
            *_section("Ended", found.ended, self._ended),
            *_section("New", found.learned, self._learned),
            *_section("New contradictions", found.contradictions, self._contradiction),
            *_section(f"Ending or due within {SOON_DAYS} days", found.ending, self._until),
            *_section(f"Unconfirmed for over {UNCONFIRMED_DAYS} days", found.unconfirmed, self._unconfirmed),
        ]
        return marked("\n".join(lines))

    def _change(self, fact: ResolvedFact, earlier: list[ResolvedFact]) -> str:
        self._cite(row for old in earlier for row in old.rows)
        return self._fact(fact, f"was {' and '.join(_text(old.object_name) for old in earlier[:_SIDES])}")

    def _ended(self, fact: ResolvedFact) -> str:
        """The line for an ended fact. It leaves out a value that was deleted, which must not come back in this file."""
        if still_stands(self.view, fact):
            return self._until(fact)
        self._cite(fact.rows)
        place = _place(self._show.fact(fact).sources)
        return f"{_about(fact.subject_name, fact.predicate)}: a value was removed{place}"

    def _until(self, fact: ResolvedFact) -> str:
        return self._fact(fact, fact.valid_to and f"until {fact.valid_to[:10]}", last=True)

    def _learned(self, fact: ResolvedFact) -> str:
        ends = (f"{word} {when[:10]}" for word, when in (("from", fact.valid_from), ("until", fact.valid_to)) if when)
        is_over = not (fact.valid_to or fact.holds_at(self.view.as_of) or fact.window[0] > self.view.as_of)
        return self._fact(fact, " ".join(["formerly", *ends] if is_over else ends))

    def _unconfirmed(self, fact: ResolvedFact) -> str:
        return self._fact(fact, f"last said {self._show.fact(fact).last_confirmed}", last=True)

    def _fact(self, fact: ResolvedFact, remark: str | None, last: bool = False) -> str:
        self._cite(fact.rows)
        sources = self._show.fact(fact).sources
        value = _text(fact.object_name + (f" ({fact.qualifier})" if fact.qualifier else ""))
        said = f"{_about(fact.subject_name, fact.predicate)}: {value}{f', {remark}' if remark else ''}"
        return said + _place(sources[::-1] if last else sources)

    def _contradiction(self, resolved: ResolvedContradiction) -> str:
        self._cite(row for side in resolved.sides for row in side.rows)
        found = self._show.contradiction(resolved)
        sides = " against ".join(_text(side.says) + _place(side.sources) for side in found.sides[:_SIDES])
        return f"{_about(found.subject, found.predicate)}, {found.kind}: {sides}"

    def _cite(self, rows: Iterable[int]) -> None:
        self.cited.update(placed.tracked.note for placed in self.view.claims.placed(rows).values())


def _section(title: str, section: Section[_Item], line: Callable[[_Item], str]) -> list[str]:
    lines = [f"- {line(item)}" for item in section.shown]
    more = [f"- and {section.count - len(lines):,} more"] if section.count > len(lines) else []
    return ["", f"## {title}", "", *lines, *more] if lines else []


def _about(subject: str, predicate: str) -> str:
    return f"**{_text(subject)}** {_text(predicate.replace('_', ' '))}"


def _place(sources: list[Source]) -> str:
    """The first source, as text. An editor would rewrite a link on a rename, and list the digest as a backlink."""
    return f" ({markdown_text(sources[0].path)}:{sources[0].lines[0]})" if sources else ""


def _text(text: str) -> str:
    return markdown_text(shortened(text, _LONGEST_TEXT))


def _day(instant: Instant) -> str:
    return datetime_of(instant).date().isoformat()
