"""Reads on from a cue's last word, for dates, environments, and further values that share its verb."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from erstwhile_extractors.lexicon.words import PRONOUNS, word_set
from erstwhile_extractors.prose.engine.matching import Match, Matcher
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_circumstance, skip_circumstances
from erstwhile_extractors.prose.grammar.phrases import read_name, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, Token
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.vocabulary.lexicon import ERRAND, LONG_AGO
from erstwhile_extractors.prose.vocabulary.patterns import Pattern, Slot
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.predicates import EntityType, Predicate

_CONDITIONS = word_set("when whenever once provided pending until unless where")
_NEW_CLAUSE = word_set("and but so because which who that while after before although though since as then to when")
_REPLACING = ("instead of", "in place of", "replacing", "succeeding", "taking over from")
_GOES_ON = word_set("remained remaining served serving signing starting stayed staying worked")
_LEAVES = word_set("completed completing earned earning graduated graduating obtained obtaining received receiving")
_FURTHEST_DATE = 18
_AGAIN = ("has done", "has been", "and has done", "and has been", "has", "and has")
_JOINERS = (",", ";", "and", "then", "later")
_REPEATED = ("as", "at", "for", "in", "of", "on", "to", "with")


def read_tail(matcher: Matcher, match: Match, predicate: Predicate, happened: bool) -> Match | None:
    """Extends a match with what follows it in its clause. None if that undoes the cue, as a condition does."""
    sentence, index = matcher.sentence, match.end
    if predicate.name == "status" and sentence.after(index, "as a"):
        return None  # "proposed as a lead"
    adjacent, comma = True, False
    match = replace(match, circumstances=match.circumstances.flagged(*_colouring(sentence, match)))
    while index < len(sentence):
        word = sentence[index].word
        is_a_condition = word in _CONDITIONS and not (happened or (comma and word == "where"))
        if is_a_condition and (word != "until" or "not" in match.circumstances):
            return None
        here = replace(match, end=index)
        if extended := _in_another_environment(matcher, here, predicate) or _more_objects(matcher, here, predicate):
            match, index, comma = extended, extended.end, False
        elif sentence[index].may_be_a_life and predicate.object.may_be_person:
            index += 1
        elif (found := read_circumstance(sentence, index, match.circumstances)) and word not in ("not", "never"):
            if comma and not _stands_alone(sentence, index):
                break
            if adjacent or found[1].qualifier or _counts_from_afar(sentence[index], happened):
                match = replace(match, circumstances=found[1])
            index, comma = found[0], False
            match = replace(match, end=index)
        elif word == "," and not comma:
            index, comma = _past_repeated_verb(sentence, index + 1), True
            is_a_place = predicate.object == EntityType.PLACE
            region = read_name(sentence, index + (sentence[index].word == "the")) if is_a_place else None
            if region and not starts_verb(sentence, region.end):  # "Austin, Texas"
                index, comma = region.end, False
        elif comma or _ends_the_clause(sentence, index, happened and not match.circumstances.times):
            break
        else:
            adjacent, index = False, index + 1
    return _with_later_date(sentence, match, index, predicate) if happened else match


def _ends_the_clause(sentence: Sentence, index: int, seeks_a_date: bool) -> bool:
    word, following = sentence[index].word, sentence[index + 1]
    if seeks_a_date and word in ("as", "to"):  # "as a clerk in 1950", "to the minister from 1998"
        return following.word in PRONOUNS or sentence.tag(index + 1) == "VB"
    if seeks_a_date and word == "and":
        return not (sentence[index - 1].text.istitle() and following.text.istitle())
    return sentence[index].kind == Kind.MARK or word in _NEW_CLAUSE or starts_verb(sentence, index)


def _with_later_date(sentence: Sentence, match: Match, index: int, predicate: Predicate) -> Match:
    """The date of "…, serving until 1981" and "…, where she graduated in 1988" belongs to what came before."""
    words = [token.word for token in sentence.tokens[index : index + 4]]
    opening = words if words[:1] in (["where"], ["from"]) else words[:1]
    verb = next((word for word in opening if word in _GOES_ON | _LEAVES), None)
    reach = sentence.tokens[index : index + _FURTHEST_DATE] if verb else []
    time = next((token.time for token in takewhile(lambda t: t.word not in (";", "but"), reach) if token.time), None)
    known = match.circumstances.times
    if not time or any(earlier.until for earlier in known):
        return match
    if verb in _LEAVES and time.at and predicate.name == "studied_at":
        time = replace(time, at=None, until=time.at)
    elif verb in _LEAVES or (known and not time.until):
        return match
    return replace(match, circumstances=replace(match.circumstances, times=(*known, time)))


def _counts_from_afar(token: Token, happened: bool) -> bool:
    """Past other words, a date may be theirs: "uses Redis for the launch in March"."""
    return token.word in ("now", "anymore", "any") or (token.time is not None and (happened or not token.time.at))


def _colouring(sentence: Sentence, match: Match) -> list[str]:
    """Flags for words after the cue that give no date or value, yet change what it means."""
    joints = (i for i in range(match.end, len(sentence)) if sentence[i].word in ("and", "but", ";", "-"))
    end = next(joints, len(sentence))
    times = (sentence.source.plain[time.start : time.end] for time in match.circumstances.times)
    words = " ".join([*times, sentence.words(match.end, end)])
    following = sentence[skip_circumstances(sentence, match.end, Circumstances())[0]]
    words = f"{sentence.words(0, min(5, match.end))} {words}" if sentence[0].word == "in" else words
    lasts = ["lasts"] if re.search(r"\b(?:for|since|always)\b", sentence.words(0, end)) else []
    limited = ["limited"] if following.word in ("for", "on", "in", "as", "with", "during") else []
    others = [flag for flag, pattern in (("distant", LONG_AGO), ("errand", ERRAND)) if pattern.search(words)]
    return limited + lasts + others


def _past_repeated_verb(sentence: Sentence, index: int) -> int:
    """ "…, has done since 2019"."""
    ends = (sentence.after(index, phrase) for phrase in _AGAIN)
    return next((end for end in ends if end and sentence[end].time), index)


def _stands_alone(sentence: Sentence, index: int) -> bool:
    return sentence[skip_circumstances(sentence, index, Circumstances())[0]].kind == Kind.MARK


def _in_another_environment(matcher: Matcher, match: Match, predicate: Predicate) -> Match | None:
    """ "…on 5.2 in production and 5.3 in staging"."""
    sentence = matcher.sentence
    goes_on = sentence[match.end].word in (",", "and", "but")
    if not match.circumstances.qualifier or not goes_on or predicate.object == EntityType.VALUE:
        return None
    start = sentence.after(match.end, ", and") or match.end + 1
    other = matcher.fill(Slot("O"), predicate, Match(start + (sentence[start].word in ("on", "at")), Circumstances()))
    place = read_circumstance(sentence, other.end, Circumstances()) if other else None
    if not other or not place or not place[1].qualifier:
        return None
    values = tuple((name.text, place[1].qualifier) for name in other.names.get("O", ()))
    return replace(match, end=place[0], elsewhere=match.elsewhere + values)


def _is_a_purpose(sentence: Sentence, found: tuple[list[Name], int]) -> bool:
    names, end = found
    return sentence[end].word == "to" and all(is_technology(name.text) for name in names)


def _more_objects(matcher: Matcher, match: Match, predicate: Predicate) -> Match | None:
    sentence, index = matcher.sentence, match.end
    if predicate.object.is_literal or "O" not in match.names:
        return None
    for phrase in _REPLACING:
        start = sentence.after(index, phrase)
        if start and (old := matcher.names_at(start, predicate.object, Slot("OLD"), True)):
            return match.filled("OLD", *old)
    if predicate.name == "uses" and sentence[index].word in ("and", ","):
        start = sentence.after(index, ", and") or index + 1
        more = matcher.names_at(start, EntityType.TOOL, Slot("O"), False)
        # "Redis for queues and S3 for files"
        if more and (sentence[more[1]].word in ("for", "as") or _is_a_purpose(sentence, more)):
            return match.filled("O", [*match.names["O"], *more[0]], more[1] + 1)
    return None


def read_parallels(matcher: Matcher, pattern: Pattern, first: Match) -> Iterator[Match]:
    """Yields a match for each further dated value that shares the verb of `first`."""
    sentence = matcher.sentence
    slots = [step for step in pattern.steps if isinstance(step, Slot) and step.name in ("O", "POST", "S")]
    end = first.end
    while slots and first.circumstances.times and sentence[end].word in _JOINERS:
        while sentence[end].word in _JOINERS and end < len(sentence):
            end += 1
        leading = sentence[end].time  # "…and in 1979 to the Arena"
        start = end + bool(leading)
        start += sentence[start].word in _REPEATED
        names = {slot: found for slot, found in first.names.items() if slot not in (slots[-1].name, "OLD")}
        fresh = Match(start, Circumstances(), names)
        # Either the value alone is said again, or all that followed the verb.
        match = matcher.match(pattern.steps, pattern.predicate, replace(fresh, end=end)) if not leading else None
        match = match or matcher.fill(slots[-1], pattern.predicate, fresh)
        if not match or not (time := leading or sentence[match.end].time):
            return
        end = match.end + (not leading)
        yield replace(match, end=end, circumstances=replace(first.circumstances, times=(time,)))
