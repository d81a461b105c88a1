"""Chooses what an LLM is shown of the hits: nothing that comes from a note which may not be sent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from erstwhile.operations.synthesis.records import Citation
from erstwhile_graph.records import Contradiction, Fact, Hit, Source
from erstwhile_graph.times import When

_MOST_HITS = 20
_LONGEST_QUOTE = 1200
_MOST_CHARACTERS = 9000  # of all quotes, which leaves room in a context of 4,096 tokens
_MOST_DISPUTES = 5


@dataclass(frozen=True, slots=True)
class Exhibit:
    """One numbered excerpt that the LLM is shown."""

    citation: Citation
    heading: str | None = None
    replaced_by: tuple[str, ...] = ()


class Exhibits:
    """The excerpts for one question, with what replaced them and where the notes disagree."""

    def __init__(self, may_send: Callable[[str], bool]) -> None:
        self._may_send = may_send
        self._exhibits: dict[tuple[str, int], Exhibit] = {}
        self.disputes: list[str] = []
        self.in_dispute: set[int] = set()  # the numbers that those cite
        self.withheld = False

    @property
    def exhibits(self) -> list[Exhibit]:
        return list(self._exhibits.values())

    def gather(self, hits: Iterable[Hit], contradictions_of: Callable[[str], Iterable[Contradiction]]) -> None:
        disputed: dict[tuple[str, str], None] = {}
        for hit in hits:
            size = sum(len(exhibit.citation.quote) for exhibit in self._exhibits.values())
            if len(self._exhibits) >= _MOST_HITS or size >= _MOST_CHARACTERS:
                break
            if self._may_send(hit.path):
                self._add_hit(hit)
                disputed |= {(fact.subject, fact.predicate): None for fact in hit.facts if fact.disputed}
            else:
                self.withheld = True
        for subject, predicate in list(disputed)[:_MOST_DISPUTES]:
            for found in contradictions_of(subject):
                if found.predicate == predicate and found.kind != "stale":
                    self._add_dispute(found)

    def _add_hit(self, hit: Hit) -> None:
        newer = (fact for fact in hit.replaced_by[:3] if self._are_open(fact.sources))
        replaced_by = tuple(f"{_stated(fact)} [{self._cite(fact.sources[0])}]" for fact in newer)
        if not replaced_by and (said := hit.replaced_by_memory) and self._may_send(said.path):
            cited = self._cite_lines(said.path, (said.line, said.line), said.text, None, outdated=False)
            replaced_by = (f"{said.text[:200]} [{cited}]",)
        known = self._exhibits.get(place := (hit.path, hit.lines[0]))
        citation = Citation(
            number=known.citation.number if known else len(self._exhibits) + 1,
            path=hit.path,
            lines=hit.lines,
            quote=hit.text[:_LONGEST_QUOTE],
            date=hit.date,
            outdated=hit.outdated,
        )
        self._exhibits[place] = Exhibit(citation, hit.heading, replaced_by)

    def _add_dispute(self, found: Contradiction) -> None:
        if all(self._are_open(side.sources) for side in found.sides):
            cited = [(side.says[:200], self._cite(side.sources[0])) for side in found.sides[:4]]
            sides = (f"“{says}” [{number}]" for says, number in cited)
            self.in_dispute.update(number for _, number in cited)
            self.disputes.append(f"The notes disagree on {found.subject} {found.predicate}: {' or '.join(sides)}.")

    def _are_open(self, sources: list[Source]) -> bool:
        is_open = bool(sources) and all(self._may_send(source.path) for source in sources)
        self.withheld |= not is_open
        return is_open

    def _cite(self, source: Source) -> int:
        return self._cite_lines(source.path, source.lines, source.quote, source.dated, source.removed_at is not None)

    def _cite_lines(self, path: str, lines: tuple[int, int], quote: str, date: When | None, outdated: bool) -> int:
        number, quote = len(self._exhibits) + 1, quote[:_LONGEST_QUOTE]
        citation = Citation(number=number, path=path, lines=lines, quote=quote, date=date, outdated=outdated)
        return self._exhibits.setdefault((path, lines[0]), Exhibit(citation)).citation.number


def _stated(fact: Fact) -> str:
    since = f" from {fact.valid_from}" if fact.valid_from else ""
    over = f", which ended too ({fact.valid_to or 'no date'})" if fact.state == "ended" else ""
    return f"{fact.subject} {fact.predicate} {fact.object[:200]}{since}{over}"
