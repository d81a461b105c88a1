"""Reads on from a cue's last word to the end of its clause, for dates, environments and what was replaced."""

from dataclasses import replace

from erstwhile_extractors.prose.circumstances import Circumstances, read_circumstance, skip_circumstances
from erstwhile_extractors.prose.lexicon import ERRAND, LONG_AGO
from erstwhile_extractors.prose.matching import Match, Matcher
from erstwhile_extractors.prose.patterns import Slot
from erstwhile_extractors.prose.phrases import starts_verb
from erstwhile_extractors.prose.tokens import Kind, Sentence, Token
from erstwhile_extractors.words import word_set
from erstwhile_graph.predicates import Predicate, Sort

_CONDITIONS = word_set("when whenever once provided pending until unless where")
_NEW_CLAUSE = word_set("and but so because which who that while after before although though since as then to when")
_REPLACING = ("instead of", "in place of", "replacing", "succeeding", "taking over from")
_AGAIN = ("has done", "has been", "and has done", "and has been", "has", "and has")


def read_tail(matcher: Matcher, match: Match, predicate: Predicate, happened: bool) -> Match | None:
    """None where a condition follows."""
    sentence, index = matcher.sentence, match.end
    adjacent, comma = True, False
    match = replace(match, circumstances=match.circumstances.flagged(*_colouring(sentence, match)))
    while index < len(sentence):
        word = sentence[index].word
        if (
            word in _CONDITIONS
            and not (happened or (comma and word == "where"))
            and (word != "until" or "not" in match.circumstances)
        ):
            return None
        here = replace(match, end=index)
        if extended := _in_another_environment(matcher, here, predicate) or _more_objects(matcher, here, predicate):
            match, index, comma = extended, extended.end, False
        elif (found := read_circumstance(sentence, index, match.circumstances)) and word not in ("not", "never"):
            if comma and not _stands_alone(sentence, index):
                break
            if adjacent or found[1].qualifier or _counts_from_afar(sentence[index], happened):
                match = replace(match, circumstances=found[1])
            index, comma = found[0], False
            match = replace(match, end=index)
        elif word == "," and not comma:
            index, comma = _past_repeated_verb(sentence, index + 1), True
            is_region = predicate.object == Sort.PLACE and sentence[index].text.istitle()
            if is_region and not starts_verb(sentence, index + 1):
                index, comma = index + 1, False  # "Austin, Texas"
        elif comma or sentence[index].kind == Kind.MARK or word in _NEW_CLAUSE or starts_verb(sentence, index):
            break
        else:
            adjacent, index = False, index + 1
    return match


def _counts_from_afar(token: Token, happened: bool) -> bool:
    """Past other words, a date may be theirs: "uses Redis for the launch in March"."""
    return token.word in ("now", "anymore", "any") or (token.time is not None and (happened or not token.time.at))


def _colouring(sentence: Sentence, match: Match) -> list[str]:
    """Flags for words after the cue that give no date or value, yet change what it means."""
    end = next(
        (i for i in range(match.end, len(sentence)) if sentence[i].word in ("and", "but", ";", "-")), len(sentence)
    )
    words = " ".join(
        [*(sentence.source.plain[t.start : t.end] for t in match.circumstances.times), sentence.words(match.end, end)]
    )
    following = sentence[skip_circumstances(sentence, match.end, Circumstances())[0]]
    limited = ["limited"] if following.word in ("for", "on", "in", "as", "with", "during") else []
    return limited + [flag for flag, pattern in (("distant", LONG_AGO), ("errand", ERRAND)) if pattern.search(words)]


def _past_repeated_verb(sentence: Sentence, index: int) -> int:
    """ "…, has done since 2019"."""
    ends = (sentence.after(index, phrase) for phrase in _AGAIN)
    return next((end for end in ends if end and sentence[end].time), index)


def _stands_alone(sentence: Sentence, index: int) -> bool:
    return sentence[skip_circumstances(sentence, index, Circumstances())[0]].kind == Kind.MARK


def _in_another_environment(matcher: Matcher, match: Match, predicate: Predicate) -> Match | None:
    """ "…on 5.2 in production and 5.3 in staging"."""
    sentence = matcher.sentence
    if (
        not match.circumstances.qualifier
        or sentence[match.end].word not in (",", "and", "but")
        or predicate.object == Sort.VALUE
    ):
        return None
    start = sentence.after(match.end, ", and") or match.end + 1
    other = matcher.fill(Slot("O"), predicate, Match(start + (sentence[start].word in ("on", "at")), Circumstances()))
    place = read_circumstance(sentence, other.end, Circumstances()) if other else None
    if not other or not place or not place[1].qualifier:
        return None
    values = tuple((name.text, place[1].qualifier) for name in other.names.get("O", ()))
    return replace(match, end=place[0], elsewhere=match.elsewhere + values)


def _more_objects(matcher: Matcher, match: Match, predicate: Predicate) -> Match | None:
    sentence, index = matcher.sentence, match.end
    if predicate.object.is_literal or "O" not in match.names:
        return None
    for phrase in _REPLACING:
        if (start := sentence.after(index, phrase)) and (
            old := matcher.names_at(start, predicate.object, Slot("OLD"), True)
        ):
            return match.filled("OLD", *old)
    if predicate.name == "uses" and sentence[index].word in ("and", ","):
        start = sentence.after(index, ", and") or index + 1
        more = matcher.names_at(start, Sort.TOOL, Slot("O"), False)
        if more and sentence[more[1]].word in ("for", "as"):  # "Redis for queues and S3 for files"
            return match.filled("O", [*match.names["O"], *more[0]], more[1] + 1)
    return None
