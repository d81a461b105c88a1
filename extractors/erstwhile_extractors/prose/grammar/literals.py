"""Reads the objects that are not names: a state, a version, a date, a quantity."""

import re

from erstwhile_extractors.dates.mentions import Mention, mention_at
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set
from erstwhile_extractors.prose.grammar.phrases import read_phrase
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, is_release

_AFTER_A_STATE = word_set("""
    , - . : ; after again and any anymore as because but due following for in now officially on pending since so too
    until while yet
""")
_WHEN_OR_WHERE = word_set("good now prod production staging")  # "paused for now", "live in production"
_NO_UNIT = FUNCTION_WORDS - {"am"} | {"today", "last", "next"}
_DATE_PREPOSITION = re.compile(r"(?:(to|until|till|for)|on|by|in(?= [A-Z\d])|at|before)\s+(?:the end of )?")
_QUANTITY = re.compile(
    r"(?:[~≈<>] ?)?(?:[$€£¥]|(?:USD|EUR|GBP|CHF) ?)?-?\d(?:[\d,.:]*\d)?[^\s,;.!?()]*"
    r"(?: (?!(?:ago|back|effective|starting)\b)(?P<unit>[°µ%]?[^\W\d_]+(?:/\w+)?\b|%)(?: (?:per|a) [a-z]+)?)?"
    r"(?: (?:per|a) (?:second|minute|hour|day|week|month|year|user|seat|person|night))?"
)


def read_state(sentence: Sentence, index: int) -> tuple[str, int] | None:
    """Reads a status such as "on hold". Returns it and the next index."""
    state = state_at(sentence.source.plain, sentence[index].start) if sentence[index].kind == Kind.WORD else None
    if not state:
        return None
    end = sentence.index_at(sentence[index].start + len(state))
    following = sentence[end]
    if following.word == "and" and (later := read_state(sentence, end + 1)):
        return later  # "was proposed and accepted"
    if following.word in ("in", "on", "for") and sentence[end + 1].word not in _WHEN_OR_WHERE:
        return None  # "closed on Mondays", "published in Nature"
    ends_clause = following.time or following.word in _AFTER_A_STATE or following.kind == Kind.MARK
    return (state.lower(), end) if ends_clause else None


def read_version(sentence: Sentence, index: int, marked: bool) -> tuple[str, int] | None:
    """Reads a version, and returns it and the next index. With `marked`, a bare number is not enough."""
    labelled = sentence[index].word in ("version", "release")
    token = sentence[index + labelled]
    number = token.kind == Kind.WORD and token.text.isdigit() and (labelled or not marked)
    following = sentence[index + labelled + 1]
    counts_something = following.kind == Kind.WORD and following.word not in FUNCTION_WORDS and following.text.isalpha()
    if counts_something and not labelled and sentence.tag(index + 1).startswith("NN"):
        return None
    return (token.text, index + labelled + 1) if is_release(token) or number else None


def read_due_date(sentence: Sentence, index: int, moved: bool) -> tuple[Mention, int] | None:
    """Reads a deadline, and returns it and the next index. With `moved`, it is the date moved to."""
    token, plain = sentence[index], sentence.source.plain
    if token.time and token.time.until and (moved or token.time.since):
        return token.time.until, index + 1  # "from 1 March to 14 March"
    if token.kind == Kind.MARK:
        return None
    bare = mention_at(plain, token.start)
    preposition = None if bare else _DATE_PREPOSITION.match(plain, token.start)
    if (moved and not (preposition and preposition[1])) or (not moved and preposition and preposition[1] == "to"):
        return None
    mention = bare or (preposition and mention_at(plain, token.start + len(preposition[0].split()[0]) + 1))
    if not mention or (re.match(r" [A-Z][a-z]", plain[mention.end : mention.end + 3]) and mention.weak):
        return None
    return mention, sentence.index_at(mention.end)


def read_value(sentence: Sentence, index: int) -> tuple[str, int] | None:
    """Reads a quantity or a name as an open predicate's value, and returns it and the next index."""
    token, plain = sentence[index], sentence.source.plain
    if token.kind in (Kind.WORD, Kind.MARK) and token.text and (quantity := _QUANTITY.match(plain, token.start)):
        has_no_unit = (quantity["unit"] or "").casefold() in _NO_UNIT
        end = quantity.start("unit") - 1 if has_no_unit else quantity.end()
        return plain[token.start : end], sentence.index_at(end)
    first = sentence[index + (token.word == "the")]
    is_a_word = first.text.isalpha() and first.text.islower() and first.kind == Kind.WORD
    phrase = None if is_a_word else read_phrase(sentence, index, versions=True)
    is_name = phrase is not None and phrase.proper and phrase.determiner in ("", "the")
    return (phrase.text, phrase.end) if phrase and is_name else None
