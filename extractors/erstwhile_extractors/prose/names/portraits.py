"""What the first sentence of a page says that its subject is: "Ana María Ruiz (born 1970) is a Spanish chemist"."""

import re
from dataclasses import dataclass

from erstwhile_extractors.dates.calendar import DateContext, UnreadableDateError
from erstwhile_extractors.dates.mentions import find_dates
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set, words_in
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.vocabulary.lexicon import JOBS
from erstwhile_graph.times import When

_OPENING = re.compile(
    r"(?P<subject>.{2,300}?)(?<![\w-])(?P<verb>is|was) (?:(?:an?|the|one) |(?=[A-Z]))(?P<kind>[^.;]{2,120})", re.S
)
_ASIDE = re.compile(r"\([^()]*\)")
_LIFE = re.compile(r"\bborn\b|\d{4}\b[^()]{0,30}[–-][^()]{0,20}\d{4}")
_PLAYERS = word_set("""
    cricketer cyclist defender footballer goalkeeper goaltender midfielder pitcher player quarterback striker
""")
_GAMES = word_set("baseball basketball cricket football handball hockey rugby soccer volleyball")
_CALLINGS = JOBS | _PLAYERS | word_set("activist author businessman businesswoman entrepreneur leader politician")
_VESSELS = word_set("battleship boat carrier cruiser destroyer ferry frigate liner ship submarine vessel")
_SUFFIXES = word_set("jr sr ii iii cbe obe mbe qc")
_FIRMS = word_set("business company corporation firm")
# What an article may go on to call its subject.
_CALLED = word_set("""
    airline bank brand building castle channel club college company estate event festival firm franchise house
    institution manor museum newspaper organisation organization painting party property school ship station statue
    studio team tournament university vessel
""")
_FEWEST_MENTIONS = 3
_PASSAGES_READ = 200
_LONG_PARAGRAPH = 200
_IN_A_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


@dataclass(frozen=True, slots=True)
class Portrait:
    """What a page says of its own subject. It is empty if the page does not open by saying that."""

    name_words: tuple[str, ...] = ()  # of its subject's names, the page's own first
    nouns: frozenset[str] = frozenset()  # "the museum" is the subject, if "museum" is here
    surname: str = ""
    pronoun: str = ""  # the one that the page mostly uses
    is_person: bool = False
    tells_a_story: bool = False  # an article, whose headings only divide it and whose past tense may be long ago
    is_sporting: bool = False  # so what they join is a club
    died: When | None = None

    @property
    def is_a_vessel(self) -> bool:
        return self.pronoun == "she" and not self.is_person

    def is_called(self, name: str) -> bool:
        words = [word for word in words_in(name) if word not in _SUFFIXES]
        if not words or not set(words) <= set(self.name_words):
            return False
        if self.is_person:
            return words[-1] == self.surname
        return name.isupper() or (self.tells_a_story and (words[0] == self.name_words[0] or len(words) > 1))


def portrait_of(note: Note, passages: list[Passage]) -> Portrait:
    """Reads a page's portrait from its first sentence and the pronouns that it uses."""
    first = next((passage for passage in passages if passage.block.kind != "heading"), None)
    opening = first and note.topic == note.name and _OPENING.match(first.text.plain)
    if not opening:
        return Portrait()
    own = [word for word in words_in(_ASIDE.sub("", note.name).partition(",")[0]) if word not in _SUFFIXES]
    subject = words_in(_ASIDE.sub("", opening["subject"]).partition(",")[0])
    asides, pronoun = " ".join(_ASIDE.findall(opening["subject"])), _usual_pronoun(passages)
    is_a_life = bool(pronoun and _LIFE.search(asides)) and not opening["subject"].startswith("The ")
    is_a_life &= "born" in asides or _VESSELS.isdisjoint(words_in(opening["kind"]))
    shared = set(own) & set(words_in(opening["subject"]))
    if not own or len(shared) < min(1 if is_a_life else 2, len(own)) or len(subject) > len(own) + 6:
        return Portrait()
    kind = words_in(re.split(r" (?:of|in|for|that|which|who|from|by|at|on|with) ", opening["kind"])[0])
    paragraphs = (passage.text.plain for passage in passages[:_PASSAGES_READ] if passage.block.kind == "paragraph")
    is_long = (
        sum(len(_IN_A_YEAR.findall(text)) for text in paragraphs if len(text) > _LONG_PARAGRAPH) > _FEWEST_MENTIONS
    )
    if is_a_life or (note.may_be_person and len(own) > 1 and pronoun and not _CALLINGS.isdisjoint(kind)):
        is_sporting = not (_PLAYERS | _GAMES).isdisjoint(words_in(opening["kind"]))
        died = _last_date(asides) if opening["verb"] == "was" and "born" not in asides else None
        return Portrait((*own, *subject), frozenset(), own[-1], pronoun, True, is_a_life or is_long, is_sporting, died)
    if not is_long and shared != set(own):
        return Portrait()
    acronyms = (word.casefold() for word in re.findall(r"\b[A-Z]{2,6}\b", opening["subject"]))
    nouns = {*kind, *(own[-1:] if len(own) > 1 else ()), *(_CALLED if is_long else ())} - FUNCTION_WORDS
    return Portrait(
        (*own, *subject, *acronyms),
        frozenset(nouns | (_FIRMS if nouns & _FIRMS else set())),
        pronoun="she" if _VESSELS & set(kind) else "",
        tells_a_story=is_long,
    )


def _usual_pronoun(passages: list[Passage]) -> str:
    text = " ".join(passage.text.plain for passage in passages[:_PASSAGES_READ])
    he, she = (len(re.findall(rf"(?i)\b(?:{words})\b", text)) for words in ("he|his|him", "she|her"))
    return "" if max(he, she) < 2 else "he" if he > she else "she"


def _last_date(asides: str) -> When | None:
    dates = [mention for mention in find_dates(asides) if mention.has_year]
    try:
        return dates[-1].read(DateContext()) if len(dates) == 2 else None
    except UnreadableDateError:
        return None
