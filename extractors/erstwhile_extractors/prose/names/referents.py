"""Says which entity a phrase means, if it surely means one: names, first names, pronouns, and no subject at all."""

import re
from functools import cached_property

from erstwhile_extractors.lexicon.name_shapes import could_be_person, is_group, is_organisation
from erstwhile_extractors.lexicon.words import EVENTS, GROUPS, THINGS, word_set
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.grammar.phrases import Phrase
from erstwhile_extractors.prose.names import page_subject
from erstwhile_extractors.prose.names.name import OWN_SITES, Name
from erstwhile_extractors.prose.names.people import People, portrait_of
from erstwhile_extractors.prose.names.pronouns import Pronouns
from erstwhile_extractors.prose.names.tool_names import DESCRIPTION, is_described_tool, is_no_tool, tool_in
from erstwhile_extractors.prose.vocabulary.lexicon import ANYONE, COMMON_SUBJECTS, GENERIC, POINTING, is_demonym
from erstwhile_extractors.prose.vocabulary.patterns import grammar_of
from erstwhile_extractors.prose.vocabulary.technologies import is_only_a_technology, is_technology
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.predicates import EntityType

_WITHIN_A_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b(?![-./]\w)")  # where a capital means something
_NEVER_A_HEAD = word_set("""
    answer approach behavior behaviour button case change changes class code command example field file files function
    idea item items line link method mode name number object one option part people point problem property question
    result section setting settings step stuff text thing things time type value version way word
""")
_IN_CODE = re.compile(r"^[a-z]+[A-Z]|_|^[~/.#-]|\(|/.*/")  # a variable, a flag or a path
_OF_A_THING = ("depends_on", "led_by", "owned_by", "runs_on", "version")
_STANDS_FOR_THE_PAGE = THINGS | GROUPS | word_set("company firm client organisation organization business paper page")


class Referents:
    """Resolves the phrases of one note to names, and keeps the current topic and speaker."""

    def __init__(self, claims: Claims, passages: list[Passage], english: English) -> None:
        self.claims, self.note, self.english = claims, claims.note, english
        self.grammar = grammar_of(self.note.vocabulary)
        self.portrait = portrait_of(self.note, passages)
        self.topic: str | None = None
        self.speaker: str | None = ME
        self.topic_is_labelled = False  # on this same line: "KEEL-212: done"
        self.topic_is_sure = False  # a link, or on this same line
        self.in_dated_entry = False
        self.is_decided = False  # so an order is a fact: "Decision: use Redis"
        self.keeps_decisions = False  # unlike a post, whose "Conclusion" decides nothing
        self.doubts: list[str] = []  # why names of the current sentence stand for nobody
        self.pronouns = Pronouns(self)
        self._linked = {name_key(link.target) for passage in passages for link in passage.text.links}
        self.words_within = {word for passage in passages for word in _WITHIN_A_SENTENCE.findall(passage.text.plain)}
        self.people = People(claims, passages, english, self.portrait, self._linked)

    @cached_property
    def page_is_a_thing(self) -> bool:
        if page_subject.names_a_document(self.note.name) and not self.note.stated.keys() & {"type", "aliases", "alias"}:
            return False  # even in a folder of projects
        has_fields = any(c.extractor == "fields" and c.predicate in _OF_A_THING for c in self.claims.found)
        is_described = bool(self.portrait.name_words) or self.people.page_is_person
        return is_described or has_fields or page_subject.names_a_thing(self.note, self.english)

    @property
    def we(self) -> str:
        is_a_thing = self.note.we != WE and self.page_is_a_thing
        return self.note.we if is_a_thing and not page_subject.names_a_topic(self.note, self.english) else WE

    def is_linked(self, name: str) -> bool:
        return name_key(name) in self._linked

    def is_distinct(self, name: Name) -> bool:
        """Whether it is surely a name, and not words that any text might have."""
        phrase, text = name.phrase, name.text
        if phrase is None or phrase.marked or phrase.pronoun or text == self.note.name or self.is_linked(text):
            return True
        if text.endswith("s") and text[:-1].isupper():  # "PRs"
            return False
        first = text.split()[0]
        is_within_a_sentence = phrase.start > 0 or bool(phrase.determiner) or first in self.words_within
        is_capitalised = first[0].isupper() and is_within_a_sentence
        is_singular = phrase.proper and not any(map(self.english.is_plural, text.split()[-1].split("/")))
        return is_capitalised or is_singular or bool(re.search(r"\d", text)) or not self.english.is_plain(text)

    def unsaid(self, expected: EntityType) -> Name | None:
        """The subject of a line that has none."""
        topic = self.topic
        if topic is None or (topic == self.note.name and not self.page_is_a_thing):
            return None
        is_a_thing = self.is_linked(topic) or self.note.is_declared_a_thing
        if not is_a_thing and page_subject.names_an_aspect(topic, self.english):
            return None
        may_be_a_word = self.note.kind != NoteKind.PAGE or self.note.is_about_one_thing or topic in self.words_within
        is_sure = self.topic_is_sure or topic in (ME, self.note.name)
        if not (is_sure or page_subject.heads_a_thing(topic, self.english, may_be_a_word)):
            return None
        is_of_people = expected in (EntityType.PERSON, EntityType.PARTY)
        if is_of_people and " " in topic and not self.people.is_someone(topic) and not is_group(topic):
            return Name(topic) if expected == EntityType.PARTY and is_organisation(topic) else None
        person = topic == ME or (self.people.page_is_person and topic == self.note.name)
        if expected == EntityType.PERSON:
            fits = self.people.may_be_person(topic)
        elif expected == EntityType.PARTY:
            is_a_body = is_group(topic) or is_organisation(topic) or "team" in self.note.labels
            fits = is_a_body or self.people.may_be_person(topic)
        else:
            fits = expected == EntityType.ANY or (expected == EntityType.THING and not person)
        return Name(topic) if fits else None

    def pronoun(self, word: str) -> str | None:
        if word in ("i", "me"):
            return self.speaker
        if word in ("we", "us"):
            return self.we if self.speaker else None
        if word == "it":
            return self.pronouns.it()
        if word in ("they", "them"):
            return names[0] if len(names := self.pronouns.they()) == 1 else None
        return self.pronouns.he_or_she(word)

    def resolve(self, phrase: Phrase, expected: EntityType) -> Name | None:
        text = self._pronoun_as(phrase.pronoun, expected) if phrase.pronoun else self._name_as(phrase, expected)
        if phrase.pronoun in ("he", "she", "it", "they") and not text and not self.pronoun(phrase.pronoun):
            self.doubts.append(f"It is not sure who or what “{phrase.text}” is.")
        return Name(text, phrase, text == self.note.name) if text else None

    def _pronoun_as(self, word: str, expected: EntityType) -> str | None:
        personal = word not in ("it", "we", "us", "they", "them")
        allowed = {
            EntityType.PERSON: personal or (word == "they" and self.people.page_is_person),
            EntityType.PARTY: word != "it",
            EntityType.ANY: True,
            EntityType.THING: (not personal and word != "them")
            or (word in ("she", "her") and self.portrait.is_a_vessel),
            EntityType.GROUP: word in ("us", "them"),
        }
        name = self.pronoun(word) if allowed.get(expected) else None
        return None if name == WE and expected == EntityType.GROUP else name

    def _name_as(self, phrase: Phrase, expected: EntityType) -> str | None:
        words = phrase.words
        if expected == EntityType.PERSON and words == ["user"] and phrase.determiner in ("", "the"):
            return ME  # as an agent's memory calls the owner of the notes
        is_the_page = phrase.proper and self.portrait.is_called(phrase.text)
        if is_the_page and expected not in (EntityType.TASTE, EntityType.PLACE):
            return self.note.name if expected != EntityType.PERSON or self.people.page_is_person else None
        if expected == EntityType.TOOL and not self.is_linked(phrase.text) and is_no_tool(phrase.text, self.english):
            return None
        if expected == EntityType.TOOL and (phrase.name_part or is_described_tool(phrase)):
            return tool_in(phrase)
        if expected in (EntityType.TOOL, EntityType.PLACE) and self._is_code(phrase):
            return phrase.text if is_technology(phrase.text) else None
        if expected == EntityType.TASTE:
            return _taste_in(phrase)
        if phrase.determiner in ("the", "this") and len(words) <= 2 and phrase.head in self.portrait.nouns:
            is_page = len(words) == 1 or (not phrase.proper and words[0] in self.portrait.nouns)
            if is_page and expected in (EntityType.THING, EntityType.ANY, EntityType.GROUP, EntityType.PARTY):
                return self.note.name
        site = f"{phrase.determiner} {phrase.text}"
        if site in OWN_SITES and expected in (EntityType.THING, EntityType.ANY) and self._is_a_post:
            return site
        if phrase.determiner in ("a", "an") or (not phrase.marked and len(words) == 1 and words[0] in GENERIC):
            return None
        if not phrase.marked and (self._is_plain_word(phrase) or is_demonym(phrase.text)):
            return None
        is_no_person = expected == EntityType.PERSON and (is_group(phrase.text) or is_organisation(phrase.text))
        if phrase.marked and not is_no_person:
            return phrase.text
        if len(words) == 1 and words[0] in _STANDS_FOR_THE_PAGE and not (phrase.determiner and phrase.text.istitle()):
            is_definite = phrase.determiner in ("the", "this", "our")
            own = is_definite and expected not in (EntityType.PERSON, EntityType.TOOL, EntityType.PLACE)
            is_ours = words[0] == "team" and expected == EntityType.ANY and phrase.determiner in ("the", "our")
            return (self._page_called(words[0], expected) or (self.pronoun("we") if is_ours else None)) if own else None
        return self._as_written(phrase, expected)

    @property
    def _is_a_post(self) -> bool:
        note = self.note
        is_dated_or_personal = note.date is not None or note.topic in (ME, None)
        return note.kind == NoteKind.PAGE and not note.is_about_one_thing and is_dated_or_personal

    def _is_code(self, phrase: Phrase) -> bool:
        return phrase.marked and bool(_IN_CODE.search(phrase.text)) and not self.is_linked(phrase.text)

    def _as_written(self, phrase: Phrase, expected: EntityType) -> str | None:
        """A phrase that stands for nothing else."""
        words = phrase.words
        if expected.may_be_person and phrase.proper and not phrase.determiner and could_be_person(phrase.text):
            return self._person(phrase.text, expected)
        if expected == EntityType.PERSON and len(words) == 1 and not phrase.determiner and words[0].isalpha():
            is_coined = not self.english.is_word(words[0]) and not words[0].endswith(("s", "ed", "ing"))
            # "raj works at Acme"
            return self._person(phrase.text, expected) if is_coined and self.note.date else None
        if expected == EntityType.PERSON or phrase.determiner == "this":
            return None
        if phrase.proper:
            is_anyone = expected == EntityType.PARTY and phrase.head.removesuffix("s") in ANYONE and len(words) == 1
            return None if is_anyone or (expected == EntityType.PARTY and words == ["team"]) else phrase.text
        is_pointing = words[0] in POINTING and expected != EntityType.TOOL and words[0] != "legacy"
        return None if is_pointing else self._common(phrase, expected)

    def _is_plain_word(self, phrase: Phrase) -> bool:
        """Whether a capital at the start of a sentence is all that makes a word look like a name."""
        word = phrase.text.casefold()
        if phrase.start > 0 or not phrase.text.istitle() or not word.isalpha() or phrase.determiner:
            return False
        if word in self._linked or word == name_key(self.note.name) or self.people.in_full(word):
            return False
        if phrase.text in self.words_within or not self.english.is_word(word):
            return False
        is_common = word in COMMON_SUBJECTS or word.removesuffix("s") in COMMON_SUBJECTS | GENERIC
        return is_common or word in self.words_within or word.endswith(("ing", "tion", "ment"))

    def _page_called(self, noun: str, expected: EntityType) -> str | None:
        """ "The service" is the page's, or the one just named. "The team" is so only if that is a team."""
        name = self.pronouns.it() if expected != EntityType.GROUP else self.topic
        if not name or name == ME or (expected in (EntityType.GROUP, EntityType.PARTY) and noun in THINGS):
            return None
        declared = noun in name.casefold().split() or (name == self.note.name and {noun, f"{noun}s"} & self.note.labels)
        ends_in_a_kind = " " in name and name.casefold().split()[-1] in THINGS
        if noun in ("company", "project") and not declared and name != self.note.name and ends_in_a_kind:
            return None  # after "the retry module", "the project" is something else
        return name if declared or noun in ("project", "service", "app", "plugin", "company", "repo", "tool") else None

    def _person(self, name: str, expected: EntityType) -> str | None:
        if len(meant := self.people.meant_by(name, expected)) > 1:
            self.doubts.append(f"“{name}” could be {' or '.join(sorted(meant))}.")
            return None
        return next(iter(meant))

    def _common(self, phrase: Phrase, expected: EntityType) -> str | None:
        """A phrase with words in lower case."""
        words, head = phrase.words, phrase.head
        if expected in (EntityType.GROUP, EntityType.PARTY):
            return phrase.text if is_group(phrase.text) and (phrase.name_part or head != "community") else None
        if expected == EntityType.PLACE:
            return phrase.text if phrase.name_part and head in ("office", "campus", "building", "site") else None
        if expected == EntityType.TOOL:
            is_bare = len(words) == 1 and not phrase.determiner
            if is_only_a_technology(head) or (is_bare and is_technology(head.title())):
                return head
            if len(words) > 1 or phrase.determiner or not head[0].isalnum() or DESCRIPTION.search(head):
                return None
            is_coined = not all(map(self.english.is_word, head.split("-")))
            return phrase.text if is_coined or self.is_linked(head) else None
        if len(words) == 1:
            plural = self.english.is_plural(head)
            known = self.is_linked(head) or name_key(head) == name_key(self.note.name)
            bare_name = not phrase.determiner and not plural and head not in EVENTS and not head.endswith("ing")
            return phrase.text if known or bare_name or "-" in head or (phrase.determiner and head in EVENTS) else None
        return None if head in _NEVER_A_HEAD and not phrase.name_part else phrase.text


def _taste_in(phrase: Phrase) -> str | None:
    is_a_clause = len(phrase.words) > 1 and phrase.words[0].endswith("ing")
    is_vague = phrase.head in GENERIC and (is_a_clause or len(phrase.words) == 1)
    return None if is_vague or phrase.determiner else phrase.text
