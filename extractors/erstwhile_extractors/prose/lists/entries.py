"""One line of a list, taken apart: its period, its parts, and the labels that it stands under."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from erstwhile_extractors.dates.periods import PeriodPhrase, period_at
from erstwhile_extractors.lexicon.name_shapes import NAME_PARTICLES, could_be_person
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary.lexicon import is_title_word

_SEPARATOR = re.compile(r"(?:^| +)[-–—|·•](?: +|$)|[:,;](?: +|$)(?!(?:Inc|Ltd|LLC|Jr|Sr)\b)|[()]|\n")
_YEAR = re.compile(r"\b[12]\d{3}\b")
_WORD_START = re.compile(r"(?<![^\s(])\w")
_HONORIFICS = word_set("""
    adm air baron brig capt cdr col count dame dom dr emir father fr gen general hon king lady lcdr lord lt maj major mr
    mrs ms prince prof rear rev right see sir the vice zur
""")
_LETTERS_AFTER = re.compile(r"(?: (?:[A-Z]{2,5}|Bt))+$")  # "OBE", "USN"
_LONGEST_NAME = 6
_PARTICLES = NAME_PARTICLES | word_set("af do dos of und zu zur")


class ListFact(NamedTuple):
    """A fact that a list entry states, before it becomes a claim."""

    subject: str
    predicate: str
    object: str
    rule: str
    period: PeriodPhrase | None = None
    qualifier: str = ""


@dataclass(frozen=True)
class ListEntry:
    """A passage seen as an entry of a list, with the labels above it."""

    passage: Passage
    labels: tuple[str, ...]  # its lead-in and parents, then its headings, nearest first
    referents: Referents

    @property
    def text(self) -> Text:
        return self.passage.text

    @cached_property
    def period(self) -> PeriodPhrase | None:
        return next(iter(periods_in(self.text)), None)

    @cached_property
    def parts(self) -> list[Text]:
        """What stands between its separators and brackets, without the period."""
        halves = self.text.around([(self.period.start, self.period.end)] if self.period else [])
        return [part for half in halves for part in parts_of(half)]


def parts_of(text: Text) -> list[Text]:
    """Splits a text at its separators and brackets."""
    parts = (part.strip("[]") for part in text.split(_SEPARATOR))
    return [part for part in parts if re.search(r"\w", part.plain)]


def periods_in(text: Text) -> list[PeriodPhrase]:
    """The periods in a text that have a start. A single date is no term of office."""
    found: list[PeriodPhrase] = []
    for start in _WORD_START.finditer(text.plain) if _YEAR.search(text.plain) else ():
        if not found or start.start() >= found[-1].end:
            phrase = period_at(text.plain, start.start())
            found += [phrase] if phrase and phrase.since else []
    return found


def person_in(text: Text) -> str | None:
    """The name, if the text is nothing but a person's full name or a handle."""
    name = text.name.strip(". ")
    words = (_LETTERS_AFTER.sub("", name) if name.count(" ") > 1 else name).split()
    while len(words) > 2 and _is_honorific(words[0].casefold()):
        words = words[1:]
    own = [word for word in words if word not in _PARTICLES]
    if not own or own[0].casefold() in FUNCTION_WORDS - {"will", "may"} or is_title_word(own[-1].casefold()):
        return None
    is_whole = len(own) > 1 or name.startswith("@") or text.whole("link")
    is_shaped = len(own) <= _LONGEST_NAME and could_be_person(" ".join(own[-4:])) and not own[0][0].islower()
    return " ".join(words) if is_whole and is_shaped else None


def _is_honorific(word: str) -> bool:
    is_abbreviated = bool(re.fullmatch(r"\w{2,}\.[\w.]*", word))
    return is_abbreviated or word in _HONORIFICS or is_title_word(word) or word.endswith(("leutnant", "kapitän"))
