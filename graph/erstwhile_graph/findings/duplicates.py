"""Statements that repeat across notes: one fact however it is worded, or one passage word for word."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from erstwhile_graph.findings.census import is_stated
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.presenter import SAYS, Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records.jobs import Duplicate
from erstwhile_graph.records.pages import Page
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import PlacedExcerpt
from erstwhile_graph.store.survey import Survey

_FEWEST_WORDS = 8  # shorter lines repeat by chance
_TEMPLATE = 20  # a passage in more notes than this comes from a template


def duplicates(view: View, limit: int | None, offset: int) -> Page[Duplicate]:
    """Facts first, and of each kind the most repeated."""
    survey, show = Survey(view.db, view.filter), Presenter(view)
    stating = {row: tracked.note for row, tracked in survey.standing() if SAYS[tracked.claim.stance] == "holds"}
    counted = ((len({stating[row] for row in f.rows if row in stating}), f) for f in facts_of(view, view.subjects()))
    repeated = sorted((each for each in counted if each[0] > 1 and not each[1].echo), key=lambda each: -each[0])
    found: list[Callable[[], Duplicate]] = [partial(_of_fact, show, fact) for _, fact in repeated]
    found += [partial(_of_text, show, passages) for passages in _shared_passages(survey)]
    shown, total, has_more = window(found, limit, offset)
    return Page((build() for build in shown), total, has_more)


def _shared_passages(survey: Survey) -> Iterator[list[list[PlacedExcerpt]]]:
    """Grouped by the notes that share them, so that a copied note is one finding."""
    places: dict[str, dict[int, PlacedExcerpt]] = defaultdict(dict)
    for placed in (placed for placed in survey.excerpts() if not placed.excerpt.memory):  # which may be forgotten
        text = placed.excerpt.words.partition(" | ")[0]  # the rest names its links and its page
        if len(words := re.findall(r"[\w+#]+(?:[.,]\d+)*|[<>=%$€£?]", text.casefold())) >= _FEWEST_WORDS:
            places[" ".join(words)].setdefault(placed.note, placed)
    by_notes: dict[tuple[int, ...], list[list[PlacedExcerpt]]] = defaultdict(list)
    for in_notes in places.values():
        if 1 < len(in_notes) <= _TEMPLATE:
            by_notes[tuple(in_notes)].append(list(in_notes.values()))
    yield from sorted(by_notes.values(), key=lambda passages: (-len(passages), -len(passages[0])))


def _of_fact(show: Presenter, resolved: ResolvedFact) -> Duplicate:
    fact = show.fact(resolved)
    stating = [source for source in fact.sources if is_stated(source)]
    sources = sorted({source.path: source for source in reversed(stating)}.values(), key=lambda source: source.path)
    said = f"{fact.subject} {fact.predicate} {fact.object}" + (f" ({fact.qualifier})" if fact.qualifier else "")
    return Duplicate(statement=said, fact_id=fact.id, passages=1, sources=sources)


def _of_text(show: Presenter, passages: list[list[PlacedExcerpt]]) -> Duplicate:
    longest = max(passages, key=lambda places: len(places[0].excerpt.words))
    said = " ".join(longest[0].excerpt.words.partition(" | ")[0].split())
    return Duplicate(statement=said, fact_id=None, passages=len(passages), sources=list(map(show.mention, longest)))
