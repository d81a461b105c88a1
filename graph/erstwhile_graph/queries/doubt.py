"""Finds reasons to doubt a current fact: a later passage that was not understood, or notes that fell silent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from erstwhile_graph.gazetteer.lookup import is_office, names_of_title, words_of_change
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Doubt, Fact
from erstwhile_graph.resolve.kinds import stored_as
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import PlacedExcerpt
from erstwhile_graph.times import DAY, Instant, instant_of, start_of

_SERIES = 3  # notes that repeat a value
_SILENT_GAPS, _SILENT_AT_LEAST = 4, 30 * DAY

_NEAR = 60  # characters between a name and a word of change
_SENTENCE = re.compile(r"(?<=[.!;])\s+(?=[A-Z])")
_IS_NO_NEWS = re.compile(r"(?i)\b(?:could|if|maybe|might|should|whether|would)\b|\?\W*$")


def with_doubt(show: Presenter, resolved: ResolvedFact, searches: bool = True) -> Fact:
    """A fact's record with its doubt, if it is current and there is one. To look for a passage takes a query."""
    fact, as_of = show.fact(resolved), show.view.as_of
    if fact.state != "current":
        return fact
    holding = [source for source in fact.sources if source.says == "holds"]
    said = sorted({start_of(source.dated) for source in holding if source.dated})
    is_on_a_page = any(not (source.dated or source.removed_at) for source in holding)
    if said and said[-1] > as_of:
        return fact
    if searches and (passage := _unread_passage(show, resolved, fact, said[-1] if said else None)):
        return replace(fact, doubt=Doubt(reason="unread", passage=show.mention(passage)))
    if not is_on_a_page and len(said) >= _SERIES:
        usual = median(later - earlier for earlier, later in pairwise(said))
        if as_of - said[-1] > max(_SILENT_GAPS * usual, _SILENT_AT_LEAST):
            return replace(fact, doubt=Doubt(reason="silent", passage=None))
    return fact


def _unread_passage(show: Presenter, resolved: ResolvedFact, fact: Fact, said: Instant | None) -> PlacedExcerpt | None:
    if not (words_of_change(fact.predicate) and fact.sources):
        return None
    view, written = show.view, max(instant_of(source.recorded_at) for source in fact.sources)
    after = said or (start_of(fact.last_confirmed) if fact.last_confirmed else written)
    for names, words in _searches(view, resolved) if after < view.as_of else ():
        for found in view.claims.excerpts_after([*names, words], after, view.as_of, written):
            if _tells_of_a_change(found.excerpt.words, names, words) and not _was_read(show, found, resolved):
                return found
    return None


def _searches(view: View, fact: ResolvedFact) -> Iterator[tuple[list[list[str]], list[str]]]:
    """The names that a passage on the same matter has, one of each list, and the words of change near them."""
    linker, changes = view.linker, words_of_change(fact.predicate)
    keys = set(linker.keys_of(fact.subject))
    subject = sorted(key for key in keys if key == fact.subject or not linker.namesakes(key))
    value = list(linker.keys_of(fact.object))
    if not keys.isdisjoint((ME, WE)):  # who are in every other line
        yield [value], changes
    elif not view.vocabulary.named(fact.predicate).many:
        yield [subject], changes
    else:
        yield [subject, value], changes
    if fact.predicate in ("works_at", "member_of"):
        yield [subject, value], words_of_change("both")
    elif fact.predicate == "role" and not fact.qualifier and is_office(fact.object):
        yield [names_of_title(fact.object)], words_of_change("office")


def _tells_of_a_change(text: str, names: list[list[str]], words: list[str]) -> bool:
    """Whether one sentence has a word of change, and near it a name from each list."""
    for sentence in (name_key(each) for each in _SENTENCE.split(text) if not _IS_NO_NEWS.search(each)):
        for at in _places(words, sentence):
            if all(any(abs(place - at) <= _NEAR for place in _places(each, sentence)) for each in names):
                return True
    return False


def _places(phrases: list[str], text: str) -> list[int]:
    return [match.start() for match in re.finditer(rf"(?<!\w)(?:{'|'.join(map(re.escape, phrases))})(?!\w)", text)]


def _was_read(show: Presenter, passage: PlacedExcerpt, fact: ResolvedFact) -> bool:
    """Whether the passage gave a claim on the same matter, which has then had its say."""
    linker, (first, last) = show.view.linker, passage.lines
    for tracked in (placed.tracked for placed in show.view.claims.on_lines(passage.note, first, last)):
        is_alike = tracked.claim.predicate in stored_as(fact.predicate) and not tracked.claim.is_weak
        if is_alike and (linker.subject_of(tracked) == fact.subject or linker.object_of(tracked) == fact.object):
            return True
    return False
