"""Finds the name inside a description: "the Spanish club Real Oviedo", "a self-hosted Jenkins server"."""

from dataclasses import replace

from erstwhile_extractors.lexicon import words
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, POSSESSIVES, word_set
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_name
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.vocabulary.lexicon import JOBS, is_demonym
from erstwhile_extractors.prose.vocabulary.technologies import KINDS_OF_TOOL

KIN = word_set("""
    aunt auntie boyfriend brother colleague cousin dad daughter father friend girlfriend hire husband mom mother mum
    neighbor neighbour nephew niece partner sister son uncle wife
""")
SIDES = word_set("club franchise giants outfit side team")
_FIRM_KINDS = word_set("airline brewery business chain conglomerate consultancy firm nonprofit retailer startup")
_KINDS = JOBS | KIN | SIDES | _FIRM_KINDS | KINDS_OF_TOOL | word_set("book city game novel town village")
_KINDS |= words.GROUPS | words.ORGANISATIONS | words.SCHOOLS | words.THINGS
_ARTICLES = word_set("a an the this these") | POSSESSIVES.keys()
_NOT_THE_THING = word_set("""
    alternative anti competing equivalent fake fictional future hypothetical mock non other possible potential proposed
    similar
""")
_LONGEST = 12


def kind_of(word: str) -> str:
    """The kind of thing that a noun names, in the singular."""
    return next((form for form in (word, word.removesuffix("s")) if form in _KINDS), "")


def read_described(sentence: Sentence, start: int, limit: int | None = None) -> Phrase | None:
    """Reads the last name of a noun phrase, with the nouns after it. None if the name stands alone."""
    limit = min(len(sentence) if limit is None else limit, start + _LONGEST)
    body = start + (sentence[start].word in _ARTICLES)
    if not any(is_name_word(sentence, index) for index in range(body, limit)):
        return None
    name, end = _last_name(sentence, body, limit)
    if end < limit - 1 and (called := _name_after(sentence, end, limit)):
        return replace(called, start=start, kind=kind_of(sentence[end - 1].word) or sentence[end - 1].word)
    if not name or any(token.word.partition("-")[0] in _NOT_THE_THING for token in sentence.tokens[body:end]):
        return None
    article = sentence[start].word if body > start else ""
    if name.end < end and is_demonym(name.text):
        return None
    if name.end < end:
        return Phrase(sentence.words(name.start, end), start, end, article, name_part=name.text)
    if name.start == body:
        return None
    kind = kind_of(sentence[name.start - 1].word)
    return replace(name, start=start, kind=kind, determiner="" if kind else article)


def _last_name(sentence: Sentence, start: int, limit: int) -> tuple[Phrase | None, int]:
    """Also gives where the noun phrase ends."""
    name, index, end = None, start, start
    while index < limit:
        if found := read_name(sentence, index, limit):
            name, index, end = found, found.end, found.end
        elif _is_noun(sentence, index):
            index = end = index + 1
        elif _modifies(sentence, index, is_first=end == start, after_name=name is not None and name.end == index):
            index += 1
        else:
            break
    return name, end


def _is_noun(sentence: Sentence, index: int) -> bool:
    token = sentence[index]
    if token.kind != Kind.WORD or token.word in FUNCTION_WORDS or token.word == "'s":
        return False
    return token.word in _KINDS or sentence.tag(index).startswith("NN")


def _modifies(sentence: Sentence, index: int, is_first: bool, after_name: bool) -> bool:
    token = sentence[index]
    if token.word in ("'s", "own"):
        return True
    if token.kind != Kind.WORD or token.word in FUNCTION_WORDS:
        return False
    tag = sentence.tag(index)
    if "-" in token.word or (is_first and tag in ("JJ", "JJS", "CD", "RB", "VBN", "VBG")):
        return True
    return (tag == "JJ" and (not after_name or _is_noun(sentence, index + 1))) or sentence[index - 1].word == "self"


def _name_after(sentence: Sentence, end: int, limit: int) -> Phrase | None:
    """For "a tool called Atlas" and "the retail chain, Lowes"."""
    joiner = sentence[end].word
    if joiner != "called" and (joiner not in ("named", ",") or not kind_of(sentence[end - 1].word)):
        return None
    name = read_name(sentence, end + 1, limit)
    if not name or joiner != ",":
        return name
    is_sure = sentence[end - 1].text in _FIRM_KINDS | SIDES | KIN | {"company"}
    following = sentence[name.end].word
    is_closed = following in (".", ";") or (following == "," and not is_name_word(sentence, name.end + 1))
    return name if is_sure and is_closed else None
