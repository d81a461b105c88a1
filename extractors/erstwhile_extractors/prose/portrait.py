"""Tells an article on a life from other pages, by its first sentence."""

import re
from dataclasses import dataclass

from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.mentions import find_dates
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.times import When

_OPENING = re.compile(
    r"(?P<subject>.{2,300}?)(?<![\w-])(?P<verb>is|was) (?:(?:an?|the|one) |(?=[A-Z]))(?P<kind>[^.;]{2,120})", re.S
)
_ASIDE = re.compile(r"\([^()]*\)")
_LIFE = re.compile(r"\bborn\b|\d{4}\b[^()]{0,30}[–-][^()]{0,20}\d{4}")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_SPORTING = word_set("""
    baseball basketball cricket cricketer cyclist football footballer goalkeeper handball hockey player rugby soccer
    volleyball
""")
_SUFFIXES = word_set("jr sr ii iii")
_PASSAGES_READ = 200
_LONG_PARAGRAPH = 200  # characters


@dataclass(frozen=True, slots=True)
class Portrait:
    """What an article says of its own subject. It is empty for a page that is no article."""

    name_words: frozenset[str] = frozenset()  # of its subject's names
    surname: str = ""  # if that is a person
    tells_a_story: bool = False  # so its past tense may be long ago
    is_sporting: bool = False
    died: When | None = None

    def is_called(self, name: str) -> bool:
        words = [word for word in words_in(name) if word not in _SUFFIXES]
        is_a_part = bool(words) and self.name_words.issuperset(words)
        return is_a_part and (words[-1] == self.surname if self.surname else len(words) > 1 or name.isupper())


def portrait_of(note: Note, passages: list[Passage]) -> Portrait:
    """An article opens by saying what its subject is, and goes on with years in long paragraphs."""
    texts = [passage.text.plain for passage in passages[:_PASSAGES_READ] if passage.block.kind != "heading"]
    if not (opening := texts and note.topic == note.name and _OPENING.match(texts[0])):
        return Portrait()
    own = [word for word in words_in(_ASIDE.sub("", note.name).partition(",")[0]) if word not in _SUFFIXES]
    subject, asides = words_in(_ASIDE.sub("", opening["subject"])), " ".join(_ASIDE.findall(opening["subject"]))
    has_pronouns = len(re.findall(r"(?i)\b(?:he|his|she|her)\b", " ".join(texts))) > 1
    is_a_life = has_pronouns and bool(_LIFE.search(asides)) and subject[:1] != ["the"]
    is_long = sum(len(_YEAR.findall(text)) for text in texts if len(text) > _LONG_PARAGRAPH) > 3
    if not own or not (is_a_life or is_long) or len(set(own) & set(subject)) < min(2 - is_a_life, len(own)):
        return Portrait()
    if not (is_a_life or (has_pronouns and note.may_be_person)):
        return Portrait(frozenset({*own, *subject}), tells_a_story=True)
    dates = [mention for mention in find_dates(asides) if mention.has_year]
    died = dates[1].read_or_none(DateContext()) if len(dates) == 2 and opening["verb"] == "was" else None
    is_sporting = not _SPORTING.isdisjoint(words_in(opening["kind"]))
    return Portrait(frozenset({*own, *subject}), own[-1], True, is_sporting, died)
