"""Whether a name is a person's, and whose. Rules differ in how sure they must be: the surest test comes first."""

import re
from collections import defaultdict

from erstwhile_extractors.fields.frontmatter import is_persons_page
from erstwhile_extractors.lexicon.given_names import is_given_name
from erstwhile_extractors.lexicon.words import (
    FUNCTION_WORDS,
    could_be_person,
    first_name_of,
)
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.portraits import Portrait
from erstwhile_extractors.prose.vocabulary.places import is_well_known_place
from erstwhile_extractors.prose.vocabulary.technologies import is_only_a_technology
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import EntityType

_FULL_NAME = re.compile(
    r"(?<![\w'’-])[^\W\d_a-z][\w'’-]+(?: (?:(?:van|von|de|der|da|del|la|al) )*[^\W\d_a-z][\w'’-]+)+"
)
_TITLES = re.compile(r"^(?:Dr|Prof|Mr|Mrs|Ms|Sir) (?=\S+ \S)")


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
        return (
            self.is_surely_someone(name)
            or is_a_first_name
            or (len(words) > 1 and is_given_name(words[0]) and self.is_someone(name.text))
        )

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
