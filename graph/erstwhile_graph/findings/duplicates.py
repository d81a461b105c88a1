"""Statements that repeat across notes: one fact however it is worded, or one passage word for word."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from erstwhile_graph.findings.census import is_stated
from erstwhile_graph.model import Excerpt
from erstwhile_graph.queries.presenter import SAYS, Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Duplicate, Page
from erstwhile_graph.store.survey import ClaimNotes, Survey

_FEWEST_WORDS = 8  # shorter lines repeat by chance
_TEMPLATE = 20  # a passage in more notes than this comes from a template


def duplicates(view: View, limit: int | None, offset: int) -> Page[Duplicate]:
    """A page of what several notes repeat: facts before passages, and of each the most repeated first."""
    survey, show = Survey(view.db, view.filter), Presenter(view)
    stating = ClaimNotes(survey, {stance for stance, says in SAYS.items() if says == "holds"})
    repeated = sorted(
        (-notes, subject, place)
        for subject in view.subjects()
        for place, fact in enumerate(view.read(subject).facts)
        if not fact.echo and (notes := len(stating.of(fact.rows))) > 1
    )
    found: list[Callable[[], Duplicate]] = [partial(_of_fact, show, subject, place) for _, subject, place in repeated]
    found += [partial(_of_text, show, survey, passages) for passages in _shared_passages(survey)]
    shown, total, has_more = window(found, limit, offset)
    return Page((build() for build in shown), total, has_more)


def _shared_passages(survey: Survey) -> list[list[list[int]]]:
    """The rows of their excerpts. Grouped by the notes that share them, so that a copied note is one finding."""
    places: dict[str, dict[int, int]] = defaultdict(dict)
    for row in _rows_that_may_repeat(survey):
        placed = survey.excerpt(row)
        places[_wording(placed.excerpt)].setdefault(placed.note, row)
    by_notes: dict[tuple[int, ...], list[list[int]]] = defaultdict(list)
    for in_notes in places.values():
        if 1 < len(in_notes) <= _TEMPLATE:
            by_notes[tuple(in_notes)].append(list(in_notes.values()))
    return sorted(by_notes.values(), key=lambda passages: (-len(passages), -len(passages[0])))


def _rows_that_may_repeat(survey: Survey) -> Iterator[int]:
    """By hashes, so that the text of the whole vault is not held."""
    rows, hashes = array("q"), array("q")
    for row, placed in survey.excerpts():
        if not placed.excerpt.memory and (wording := _wording(placed.excerpt)):  # a memory may be forgotten
            rows.append(row)
            hashes.append(hash(wording))
    repeated = {one for one, other in pairwise(sorted(hashes)) if one == other}
    return (row for row, hashed in zip(rows, hashes, strict=True) if hashed in repeated)


def _wording(excerpt: Excerpt) -> str:
    text = excerpt.words.partition(" | ")[0]  # the rest names its links and its page
    words = re.findall(r"[\w+#]+(?:[.,]\d+)*|[<>=%$€£?]", text.casefold())
    return " ".join(words) if len(words) >= _FEWEST_WORDS else ""


def _of_fact(show: Presenter, subject: str, place: int) -> Duplicate:
    fact = show.fact(show.view.resolution(subject).facts[place])
    stating = [source for source in fact.sources if is_stated(source)]
    sources = sorted({source.path: source for source in reversed(stating)}.values(), key=lambda source: source.path)
    said = f"{fact.subject} {fact.predicate} {fact.object}" + (f" ({fact.qualifier})" if fact.qualifier else "")
    return Duplicate(statement=said, fact_id=fact.id, passages=1, sources=sources)


def _of_text(show: Presenter, survey: Survey, passages: list[list[int]]) -> Duplicate:
    longest = list(map(survey.excerpt, max(passages, key=lambda rows: len(survey.excerpt(rows[0]).excerpt.words))))
    said = " ".join(longest[0].excerpt.words.partition(" | ")[0].split())
    return Duplicate(statement=said, fact_id=None, passages=len(passages), sources=list(map(show.mention, longest)))
