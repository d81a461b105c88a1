"""Runs the readers of prose over a note, and has the checker turn what they find into claims."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.lexicon.name_shapes import first_name_of
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood
from erstwhile_extractors.note.validity import split_validity
from erstwhile_extractors.prose.assertion import HEDGED, is_doubtful, obstacle_in
from erstwhile_extractors.prose.careers import close_careers
from erstwhile_extractors.prose.checker import PROSE, Checker
from erstwhile_extractors.prose.cues import CueReader
from erstwhile_extractors.prose.foreign import is_foreign
from erstwhile_extractors.prose.patterns import read_patterns
from erstwhile_extractors.prose.qualifiers import says_nothing_new
from erstwhile_extractors.prose.relations import DroppedError, ProseReader, Relation
from erstwhile_extractors.prose.rosters import mark_rosters
from erstwhile_extractors.prose.windows import Window, title_of, window_of, windows_in
from erstwhile_extractors.prose.wording import find_name, sentences_in
from erstwhile_graph.names import WE

_NUMBERING = re.compile(r"(?:AD[DR][- ]?)?\d+[.:]? +(?:[-–—] +)?|", re.IGNORECASE)
_IN_COMPANY = re.compile(r"\b(?:with|met|saw|called|asked|told|visited|emailed) $", re.IGNORECASE)
_LABELLED_ADDRESS = re.compile(r"(?:\w+: )?URL(?: \^\w+)?")
_SEVERAL = re.compile(r"(?i)\b(?:they|their|both|all|I|my|we|our)\b")
_WORDS_OF_A_SENTENCE = 6
_CLEAR_LEAD = 0.15  # in confidence
_SPEAKS = re.compile(r" (?:said|says|told|thinks|asked|called|mentioned|wants|suggested)\b")


def read_prose(claims: Claims, prose: list[Passage], outline: list[Passage], model: ProseReader) -> None:
    """Adds the claims of a note's sentences and lists. `prose` is what the fields left of the `outline`.

    Raises `ModelMissingError` if a window needs the model, and that is not there.
    """
    checker, vocabulary = Checker(claims, outline), claims.note.vocabulary
    windows = [window for window in _windows(checker, prose, outline) if _is_worth_reading(window, checker)]
    cued = [*CueReader().read(windows, vocabulary), *read_patterns(windows, bool(claims.note.date))]
    found = [relation for relation in model.read(windows, vocabulary) if not any(_overlap(relation, c) for c in cued)]
    for passage in prose:
        _notice_company(claims, passage)
    # The longest names come first, so that a first name finds its bearer.
    relations = sorted([*cued, *found], key=lambda relation: " " not in relation.subject)
    by_value, by_passage = defaultdict(list), defaultdict(list)
    for relation in found:
        by_value[_value_of(relation)].append(relation)
        by_passage[id(relation.passage)].append(relation)
    count, read = len(claims.found), list[tuple[int, Relation]]()
    for relation in relations:
        if says_nothing_new(relation, by_passage[id(relation.passage)]):
            continue
        try:
            _check_is_alone(relation, by_value[_value_of(relation)])
            before = len(claims.found)
            checker.add(relation)
            read += [(place, relation) for place in range(before, len(claims.found))]
        except DroppedError as error:
            line = relation.passage.line_at(relation.evidence[0])
            claims.remark((line, line), error.reason, error.detail)
    mark_rosters(claims, read, outline)
    claims.found[count:] = sorted(claims.found[count:], key=lambda claim: claim.lines)
    close_careers(claims, checker.portrait)
    if claims.explaining:
        _remark_on_the_rest(claims, prose, windows, relations)


def _windows(checker: Checker, prose: list[Passage], outline: list[Passage]) -> Iterator[Window]:
    note = checker.note
    if checker.record.is_an_accepted_record and outline and (title := outline[0]).block.kind == "heading":
        numbering = _NUMBERING.match(title.text.plain)  # the title of an accepted record is its decision
        decided = replace(title, setting=replace(title.setting, mood=Mood.DECIDED))
        extent = numbering.end() if numbering else 0, len(title.text.plain)
        yield window_of(note, decided, extent, (title_of(note), "Decision"))
    for heading in (each for each in outline[1:] if each.block.kind == "heading" and note.kind == NoteKind.MEETING):
        if len(heading.text.plain.split()) >= _WORDS_OF_A_SENTENCE:  # minutes often sum a topic up in its heading
            yield window_of(note, heading, (0, len(heading.text.plain)), (title_of(note),))
    blanked = [replace(each, text=split_validity(each, note)[0]) if each.category else each for each in prose]
    stated = {passage.line: passage for passage in prose}
    for window in windows_in(note, outline, blanked):
        original = stated[window.passage.line]
        start = len(window.passage.text.plain) - len(window.passage.text.plain.lstrip())
        yield replace(window, passage=original, extent=(max(start, window.extent[0]), window.extent[1]))


def _is_worth_reading(window: Window, checker: Checker) -> bool:
    if checker.record.mood_of(window.passage) == Mood.HEDGED:
        checker.claims.remark(
            window.lines, "hedged", "It stands under an option, an example, a question or a proposal."
        )
    elif is_foreign(window.text):
        checker.claims.remark(window.lines, "not English", "Only English prose is read. Fields work in any language.")
    elif _only_links(window, checker.note.lines[window.lines[0] - 1]):
        checker.claims.remark(window.lines, "no match", "It has only links.")
    else:
        return bool(window.text)
    return False


def _only_links(window: Window, line: str) -> bool:
    """A menu, or an address with its label."""
    entries = window.text.count(" | ") + 1
    return 2 < entries <= line.count("://") or bool(_LABELLED_ADDRESS.fullmatch(window.text))


def _overlap(one: Relation, other: Relation) -> bool:
    return one.passage is other.passage and one.evidence[0] < other.evidence[1] and other.evidence[0] < one.evidence[1]


def _value_of(relation: Relation) -> tuple[int, int, str, str]:
    """The same for relations that differ only in their subject."""
    return id(relation.passage), relation.evidence[1], relation.predicate, relation.object


def _check_is_alone(relation: Relation, alike: list[Relation]) -> None:
    """The model gives a fact to each one whom a "she" or a "respectively" may mean."""
    rivals = {
        other.subject
        for other in alike
        if other.confidence > relation.confidence - _CLEAR_LEAD
        and not (find_name(other.subject, relation.subject) or find_name(relation.subject, other.subject))
    }
    if not rivals:
        return
    words = relation.last_sentence
    is_named = find_name(relation.subject, words) or relation.subject == WE or _SEVERAL.search(words)
    if "respectively" in words or not is_named:
        raise DroppedError("ambiguous name", f"It may be about {' or '.join(sorted({relation.subject, *rivals}))}.")


def _notice_company(claims: Claims, passage: Passage) -> None:
    """After "lunch with [[Ana Ruiz]]", another note's "Ana" has someone to stand for."""
    text = passage.text.plain
    for link in (link for link in passage.text.links if first_name_of(link.target)):
        was_met = claims.note.kind != NoteKind.PAGE and _IN_COMPANY.search(text[max(0, link.start - 10) : link.start])
        if was_met or _SPEAKS.match(text, link.end):
            claims.name_person(link.target, PROSE)


def _remark_on_the_rest(claims: Claims, prose: list[Passage], windows: list[Window], relations: list[Relation]) -> None:
    for heading in (passage for passage in prose if passage.block.kind == "heading"):
        claims.remark(heading.lines, "heading", "It states nothing by itself.")
    for window in windows:
        passage, words = window.passage, window.passage.text.plain[slice(*window.extent)]
        starts = [relation.evidence[0] - window.extent[0] for relation in relations if relation.passage is passage]
        for start, end in sentences_in(words):
            if not any(start <= at < end for at in starts):
                sentence = words[start:end].rstrip()
                why = HEDGED if is_doubtful(sentence) else ("no match", "The model finds no fact in it.")
                first, last = (passage.line_at(window.extent[0] + start + at) for at in (0, len(sentence)))
                claims.remark((first, last), *(obstacle_in(sentence) or why))
