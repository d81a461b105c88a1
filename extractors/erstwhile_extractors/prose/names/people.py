"""Whether a name is a person's, and whose, and what a page's first sentence says that its subject is."""

import re
from collections import defaultdict
from dataclasses import dataclass

from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.mentions import find_dates
from erstwhile_extractors.fields.frontmatter import is_persons_page
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of, is_given_name
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set, words_in
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.vocabulary.lexicon import JOBS, is_well_known_place
from erstwhile_extractors.prose.vocabulary.technologies import is_only_a_technology
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import EntityType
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
_FULL_NAME = re.compile(
    r"(?<![\w'’-])[^\W\d_a-z][\w'’-]+(?: (?:(?:van|von|de|der|da|del|la|al) )*[^\W\d_a-z][\w'’-]+)+"
)
_TITLES = re.compile(r"^(?:Dr|Prof|Mr|Mrs|Ms|Sir) (?=\S+ \S)")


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
    years = sum(len(_IN_A_YEAR.findall(text)) for text in paragraphs if len(text) > _LONG_PARAGRAPH)
    is_long = years > _FEWEST_MENTIONS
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
    return dates[-1].read_or_none(DateContext()) if len(dates) == 2 else None


class People:
    """Knows the people of one note, and judges whether a name is a person's."""

    def __init__(
        self, claims: Claims, passages: list[Passage], english: English, portrait: Portrait, linked: set[str]
    ) -> None:
        self.claims, self.note, self.english, self.portrait = claims, claims.note, english, portrait
        self.page_is_person = portrait.is_person or is_persons_page(self.note)
        self._linked = linked  # the keys of what the note links to
        self._full_names: dict[str, set[str]] = defaultdict(set)
        self._by_surname: dict[str, set[str]] = defaultdict(set)
        for passage in passages:
            self._collect(passage)
        if self.note.may_be_person:
            self._know(self.note.name)

    def is_declared(self, name: str) -> bool:
        """Whether it is the writer, a handle, or a name that a fact of this note gives to a person."""
        return name == ME or name.startswith("@") or name in self.claims.people.values()

    def is_surely_someone(self, name: Name) -> bool:
        """Whether the note itself shows it to be a person, whatever the name looks like."""
        personal = name.phrase is not None and name.phrase.pronoun in ("he", "she")
        own_page = self.page_is_person and name.text == self.note.name
        return personal or own_page or name.text == ME or name_key(name.text) in self.claims.people

    def is_no_thing(self, name: Name) -> bool:
        """Whether it is too surely a person to have a version or a host: "Ana", "Mark Hill", but not "Mark"."""
        words = name.text.split()
        is_a_first_name = is_given_name(name.text) and not self.english.is_word(name.text)
        is_a_full_name = len(words) > 1 and is_given_name(words[0])
        return self.is_surely_someone(name) or is_a_first_name or (is_a_full_name and self.is_someone(name.text))

    def is_someone(self, name: str, strictly: bool = False) -> bool:
        """Whether it is likely a person. With `strictly`, an unknown name of plain English words is not."""
        if name == ME or name.startswith("@") or name_key(name) in self.claims.people:
            return True
        if name == self.note.name and (self.page_is_person or not self.may_be_person(name)):
            return self.page_is_person
        parts = name.split()
        if parts and is_given_name(parts[0]) and could_be_person(name) and not is_well_known_place(name):
            return len(parts) > 1 or not self.english.is_word(name) or not strictly
        if len(parts) < 2 or not could_be_person(name) or any(map(is_only_a_technology, parts)):
            return False
        coined = [not self.english.is_plain(part) for part in (parts[0], parts[-1])]
        return all(coined) if strictly else any(coined) and not is_well_known_place(name)

    def is_called_like_someone(self, name: str) -> bool:
        """Like `is_someone`, but a first name alone counts if it is common or the note gives it in full."""
        return is_given_name(name) or self.is_someone(name) or any(map(self.is_someone, self.in_full(name)))

    def may_be_person(self, name: str) -> bool:
        if name == self.note.name:
            return self.page_is_person or (self.note.may_be_person and not self.portrait.nouns)
        if is_only_a_technology(name):
            return False
        return name == ME or could_be_person(name) or (name_key(name) in self._linked and name.isalpha())

    def in_full(self, first_name: str) -> set[str]:
        return self._full_names.get(name_key(first_name), set())

    def meant_by(self, name: str, expected: EntityType) -> set[str]:
        """Everyone of the note whom a first name or a surname could mean, or else the name itself."""
        full_names = self.in_full(name)
        if not full_names and expected == EntityType.PERSON and self.portrait.tells_a_story:
            full_names = self._by_surname.get(name_key(name), set())  # an article calls people by surname
        if expected != EntityType.PERSON:
            full_names = {full for full in full_names if self._is_someones_in_full(full, name)}
        return full_names or {_TITLES.sub("", name)}

    def _is_someones_in_full(self, full: str, part: str) -> bool:
        is_doubtful = name_key(full) not in self._linked and (full.count(" ") > 1 or self.english.is_plain(part))
        return self.is_someone(full, strictly=is_doubtful)

    def _collect(self, passage: Passage) -> None:
        text = passage.text
        for link in text.links:
            self._know(link.target)
            if could_be_person(link.target) and (shown := text.plain[link.start : link.end]).isalpha():
                self._full_names[name_key(shown)].add(link.target)
        for match in text.find_all(_FULL_NAME):
            name = re.sub(r"['’]s$", "", match[0])
            opens_sentence = match.start() == 0 or text.plain[max(0, match.start() - 2)] in ".:!?"
            if name.split()[0].casefold() not in FUNCTION_WORDS and not (opens_sentence and name.count(" ") > 1):
                self._know(name)

    def _know(self, name: str) -> None:
        if first := first_name_of(name):
            self._full_names[name_key(first)].add(_TITLES.sub("", name))
            self._by_surname[name_key(name.split()[-1])].add(_TITLES.sub("", name))
