"""What "he", "she", "it" and "they" stand for. Where two things could be meant, it is neither."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING

from erstwhile_extractors.lexicon.name_shapes import could_be_person, is_organisation
from erstwhile_extractors.lexicon.words import THINGS
from erstwhile_extractors.prose.grammar.phrases import Phrase, read_phrase, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.statements import Clause, ProseStatement
from erstwhile_extractors.prose.vocabulary.lexicon import REPORTING, is_title_word, is_well_known_place
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import EntityType, predicate_named

if TYPE_CHECKING:
    from erstwhile_extractors.prose.names.referents import Referents

_AFTER_A_SUBJECT = ("and", "because", "so", "that", "through", "to", "when", "which", "with")
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}


@dataclass(slots=True)
class Mentions:
    """Who and what a sentence spoke of."""

    sentence: Sentence
    doers: list[str] = field(default_factory=list)
    things: list[str] = field(default_factory=list)  # subjects of its facts that are not people
    others: list[str] = field(default_factory=list)  # objects of its facts that are not people
    statements: list[ProseStatement] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    meant: dict[str, str] = field(default_factory=dict)  # by its own "he" or "she"
    same_block: bool = True

    def note(self, clause: Clause) -> None:
        self.doers += clause.subjects
        self.statements += clause.statements
        for statement in clause.statements:
            predicate = predicate_named(statement.predicate)
            may_be_a_thing = predicate.subject == EntityType.ANY and statement.subject not in (ME, WE)
            if predicate.subject == EntityType.THING or may_be_a_thing:
                self.things.append(statement.subject)
            if isinstance(statement.object, str) and not predicate.object.may_be_person:
                self.others.append(statement.object)


class Pronouns:
    """Resolves pronouns from what the last few sentences mentioned."""

    def __init__(self, referents: "Referents") -> None:
        self.referents = referents
        self.current: Mentions | None = None
        self.position = 0  # where the clause being read starts in the current sentence
        self.earlier: list[Mentions] = []  # nearest first
        self._genders: dict[str, str] = {}  # only as the note's own pronouns show them, never from a name

    def just_told(self) -> list[ProseStatement]:
        in_block = [m for m in (*self.earlier[:1], self.current) if m and m.same_block]
        return [statement for mentions in in_block for statement in mentions.statements]

    def last_doer(self) -> str | None:
        """Whom a fragment goes on about in "Ana works at Acme. Likes jazz."."""
        for mentions in takewhile(lambda earlier: earlier.same_block, self.earlier):
            if mentions.doers or self._names_in(mentions, len(mentions.sentence)):
                doers = set(mentions.doers) - {ME, WE}
                return doers.pop() if len(doers) == 1 else None
        return None

    def has_rival(self, topic: str) -> bool:
        """Whether a fragment could go on about someone else: "Call with Tom. Joined Stripe in January."."""
        if self.referents.topic_is_labelled or not self.earlier or not (last := self.earlier[0]).same_block:
            return False
        if last.doers:
            return topic not in last.doers
        names = self._names_in(last, len(last.sentence))
        is_personal = topic == ME or self.referents.people.is_someone(topic)
        if is_personal and any(name != topic and _could_be_meant(name, last) for name in names):
            return True
        return topic != ME and names[:1] != [topic] and self._has_other_subject(last)

    def it(self, across_blocks: bool = True) -> str | None:
        referents = self.referents
        is_about_a_thing = referents.portrait.nouns and referents.portrait.tells_a_story
        if is_about_a_thing and referents.topic == referents.note.name and not self._has_other_thing():
            return referents.note.name
        for mentions, names in self._recent():
            if not (mentions.same_block or across_blocks):
                break
            if not mentions.things and self._opens_the_clause() and _brings_in_something_new(mentions.sentence):
                return None
            unsure = [statement.subject for statement in mentions.statements if statement.unsure]
            others = (name for name in names if name not in (*mentions.speakers, *mentions.others))
            things = {*mentions.things, *unsure} or {name for name in others if not referents.people.is_someone(name)}
            if things:
                return things.pop() if len(things) == 1 else None
            if mentions.same_block and self._has_other_subject(mentions):
                return None
            if mentions is not self.current:
                break
        page = referents.unsaid(EntityType.THING)
        return page and page.text

    def they(self) -> list[str]:
        for mentions, names in self._recent():
            people = [name for name in names if self.referents.people.is_someone(name)]
            if found := people if len(people) == 2 else list(dict.fromkeys(mentions.doers)) or names:
                return found
            if mentions is not self.current:
                break
        topic = self.referents.topic
        return [topic] if topic and topic != ME and self.referents.note.is_about_one_thing else []

    def he_or_she(self, word: str) -> str | None:
        gender = _GENDERS[word]
        if (name := self._last_person(gender)) and self.current:
            self.current.meant[gender] = name
            self._genders.setdefault(name, gender)
        return name

    def _last_person(self, gender: str) -> str | None:
        referents, topic = self.referents, self.referents.topic
        page = topic if topic and topic != ME and referents.people.may_be_person(topic) else None
        if topic == referents.note.name and referents.portrait.pronoun == gender:
            return topic  # a biography keeps its pronoun for its subject
        for mentions, names in self._recent():
            if page and not mentions.same_block and (page in mentions.doers or not mentions.doers):
                continue  # on a person's page, a new line is about that person again
            names = [name for name in names if self._genders.get(name, gender) == gender]
            names = [name for name in names if _could_be_meant(name, mentions)]
            sure = [name for name in names if name in mentions.doers or referents.people.is_someone(name)]
            people = list(dict.fromkeys([*(sure or names[:1]), *filter(None, [mentions.meant.get(gender)])]))
            if people:
                return people[0] if len(people) == 1 else None
        return page

    def _recent(self) -> Iterator[tuple[Mentions, list[str]]]:
        if self.current and self.position:
            yield self.current, self._names_in(self.current, self.position)
        for mentions in self.earlier:
            yield mentions, self._names_in(mentions, len(mentions.sentence))

    def _names_in(self, mentions: Mentions, end: int) -> list[str]:
        """Worked out only when a pronoun asks, since it needs the tagger."""
        sentence, index, names = mentions.sentence, 0, list(mentions.doers)
        while index < end:
            phrase = read_phrase(sentence, index)
            if phrase and _names_by_itself(phrase):
                # The capital of "Talked to Ana" makes no name.
                opener = index == 0 and not phrase.marked and len(phrase.words) == 1 and not phrase.determiner
                is_subject = starts_verb(sentence, 1) or sentence[1].word in ("and", ",", ":", "'s", "over", "from")
                name = None if opener and not is_subject else self.referents.resolve(phrase, EntityType.ANY)
                names += [name.text] if name else []
                if name and sentence[phrase.end].word in REPORTING | {"thinks", "asked", "asks"}:
                    mentions.speakers.append(name.text)
            index = phrase.end if phrase else index + 1
        return [name for name in dict.fromkeys(names) if name not in (ME, WE)]

    def _has_other_thing(self) -> bool:
        """In an article about a thing, "it" is that thing unless another has just been the subject."""
        recent = (self.current if self.position else None, *self.earlier[:1])
        last = next((mentions for mentions in recent if mentions and mentions.same_block), None)
        if not last or (self.current and self.current.sentence[self.position].word != "it"):
            return False
        start = next((i for i, token in enumerate(last.sentence.tokens) if not token.time and token.word != ","), 0)
        first, portrait = read_phrase(last.sentence, start), self.referents.portrait
        return not (not first or first.pronoun or first.head in portrait.nouns or portrait.is_called(first.text))

    def _opens_the_clause(self) -> bool:
        return self.current is not None and self.current.sentence[self.position].word in ("it", "its")

    def _has_other_subject(self, mentions: Mentions) -> bool:
        """After "The cache is slow", "it" is not the page; after the fragment "Builds the tiles", it is."""
        sentence = mentions.sentence
        end = self.position if mentions is self.current else len(sentence)
        if mentions is self.current and not mentions.doers:
            return any(sentence[index].word.isalpha() for index in range(end))
        # A subject ends before the first preposition or conjunction.
        reach = next((i for i in range(1, end) if sentence[i].word in _AFTER_A_SUBJECT), end)
        is_a_pronoun = sentence[0].word in ("it", "this", "he", "she")
        return not is_a_pronoun and any(starts_verb(sentence, i) for i in range(1, reach))


def _brings_in_something_new(sentence: Sentence) -> bool:
    """After "Here's a guide to Atlas", "it" is the guide."""
    return sentence[0].word in ("here", "there")


def _names_by_itself(phrase: Phrase) -> bool:
    """Not a pronoun, nor "the API", which would have to be looked up in turn."""
    if len(phrase.words) > 1:
        return phrase.proper or phrase.head in THINGS
    return phrase.proper and (phrase.marked or not phrase.determiner)


def _could_be_meant(name: str, mentions: Mentions) -> bool:
    known_otherwise = name in mentions.others or (name in mentions.things and name not in mentions.doers)
    is_title = is_title_word(name.casefold().rpartition(" ")[2])
    is_other = known_otherwise or is_title or is_organisation(name) or is_well_known_place(name)
    return could_be_person(name) and not is_other
