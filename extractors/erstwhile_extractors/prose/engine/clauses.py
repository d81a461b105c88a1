"""Reads the clause that starts at a given word: a subject, a verb that is a cue, and what the cue takes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from erstwhile_extractors.lexicon.name_shapes import is_group
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set
from erstwhile_extractors.prose.engine.attributes import read_attribute_clause
from erstwhile_extractors.prose.engine.matching import Match, Matcher, entity_type_of, passes
from erstwhile_extractors.prose.engine.meanings import statements_of
from erstwhile_extractors.prose.engine.subject_constraints import is_any_such_thing
from erstwhile_extractors.prose.engine.subjects import release_in, subject_phrases
from erstwhile_extractors.prose.engine.tails import read_parallels, read_tail
from erstwhile_extractors.prose.engine.verbs import Verb, literal_verbs_at, verbs_at
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_auxiliaries
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.page_subject import names_a_document
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Clause, FoundBy
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.lexicon import INSTRUCTIONS
from erstwhile_extractors.prose.vocabulary.patterns import Slot
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import EntityType

# The subject of the clause before: None at the start of a statement, and empty where it is not known.
Carried: TypeAlias = tuple[str, ...] | None

_LONGEST_SUBJECT = 14
_PARTLY = word_set("almost gets largely mostly nearly pending")
_LEADS_ON = word_set("the and of for my our")
_IN_A_SUBJECT = _LEADS_ON | word_set(
    "all at both each most from he her his i it its on she their they this we will may"
)


class Subject(NamedTuple):
    """The tokens of a clause's subject, and the subject of the clause before."""

    start: int
    end: int
    carried: Carried
    phrases: list[Phrase] | None = None  # where the parser found them

    @property
    def is_said(self) -> bool:
        return self.end > self.start


class ClauseReader:
    """Reads one clause of a sentence by trying the cues on it."""

    def __init__(self, sentence: Sentence, referents: Referents) -> None:
        self.sentence, self.referents = sentence, referents
        self.matcher = Matcher(sentence, referents)

    def read(self, start: int, leading: Circumstances, carried: Carried) -> Clause | None:
        """Reads the clause at `start`. It tries ever longer subjects, since the tagger may miss the verb."""
        sentence = self.sentence
        for end in range(start, min(len(sentence), start + _LONGEST_SUBJECT)):
            subject = Subject(start, end, carried)
            if sentence[end].word in (";", ":", "-") or (subject.is_said and self._has_overrun(subject)):
                break
            head, circumstances = read_auxiliaries(sentence, end, leading)
            own_verbs = literal_verbs_at(sentence, end, self.referents)
            if subject.is_said and (own := self.best(own_verbs, subject, leading)):
                return replace(own, verb=head)
            verbs = verbs_at(sentence, head, circumstances, subject.is_said, self.referents)
            if clause := self.best(verbs, subject, circumstances):
                return replace(clause, verb=head)
            if subject.is_said and (clause := read_attribute_clause(self.matcher, start, end, head, circumstances)):
                return clause
        return None

    def best(self, verbs: Iterable[Verb], subject: Subject, circumstances: Circumstances) -> Clause | None:
        readings = [reading for verb in verbs if (reading := self._try(verb, subject, circumstances))]
        return max(readings, key=lambda reading: reading[1])[0] if readings else None

    def _has_overrun(self, subject: Subject) -> bool:
        last = self.sentence[subject.end - 1]
        if last.kind in (Kind.BLANK, Kind.QUOTE):
            return True
        in_an_aside = any(token.word == "," for token in self.sentence.tokens[subject.start : subject.end])
        in_a_name = last.text[0].isupper() and subject.end > 1
        return last.word in FUNCTION_WORDS - _IN_A_SUBJECT and not (in_an_aside or in_a_name)

    def _try(self, verb: Verb, subject: Subject, circumstances: Circumstances) -> tuple[Clause, tuple[int, int]] | None:
        """The clause, and how good a reading it is."""
        sentence, pattern, predicate = self.sentence, verb.pattern, verb.pattern.predicate
        if subject.is_said and sentence[subject.end - 1].word in _LEADS_ON:
            return None
        match = self.matcher.match(pattern.steps, predicate, Match(verb.rest, circumstances))
        # In "tasks assigned to Ana are late", the real verb is still to come.
        if not match or (verb.elided and (subject.is_said or match.post) and starts_verb(sentence, match.end)):
            return None
        is_a_bare_title = match.post and not match.post.holder and isinstance(pattern.steps[0], Slot)
        if verb.elided and is_a_bare_title and sentence[match.end].word in ("for", "the", "to"):
            return None  # "Ana: advocate for more tests"
        if verb.aspect == Aspect.LASTING and predicate.name == "uses" and self._is_a_description(subject):
            return None
        if predicate.name == "reports_to" and sentence[match.end].word == "that":
            return None
        if predicate.name == "status" and self._is_no_report_of_a_state(subject, match):
            return None
        words_read = match.end
        match = self._with_doers(match, verb, subject)
        if match and pattern.cue.of_the_page:
            portrait, page = self.referents.portrait, Name(self.referents.note.name)
            is_led = portrait.tells_a_story and not portrait.is_person and sentence[match.end].word not in ("as", "at")
            match = match.filled("S", [page]) if is_led and not is_name_word(sentence, match.end) else None
        match = match and self._with_what_is_unsaid(match, has_value=bool(pattern.cue.value))
        match = match and read_tail(self.matcher, match, predicate, happened=verb.tense in ("past", "perfect"))
        if not match or not (clause := self._clause(verb, subject.start, match)):
            return None
        parallels = (self._clause(verb, other.end, other) for other in read_parallels(self.matcher, pattern, match))
        return replace(clause, parallels=tuple(filter(None, parallels))), (words_read, -pattern.rank)

    def _is_no_report_of_a_state(self, subject: Subject, match: Match) -> bool:
        """ "Done:" heads a list, "get X merged" is a task, and "mostly done" is not done."""
        sentence = self.sentence
        words = {token.word for token in sentence.tokens[subject.end : match.end + 1]}
        is_a_label = not subject.is_said and sentence[match.end].word in (":", "/")
        is_a_task = sentence[subject.start].word == "get" or sentence[subject.start - 1].word == "get"
        return is_a_label or is_a_task or not _PARTLY.isdisjoint(words)

    def _is_a_description(self, subject: Subject) -> bool:
        """ "Fast data engine written in Rust" says what something is, and not which."""
        words = self.sentence.tokens[subject.start : subject.end]
        is_plain = all(token.kind == Kind.WORD and self.referents.english.is_plain(token.text) for token in words)
        is_definite = self.sentence[subject.start].word in ("the", "our")
        has_a_verb = self.sentence[subject.end].word in ("is", "was", "has")
        return is_plain and len(words) > 1 and words[-1].text.islower() and not (is_definite or has_a_verb)

    def _clause(self, verb: Verb, start: int, match: Match) -> Clause | None:
        pattern = verb.pattern
        if not (statements := statements_of(pattern.cue, verb.aspect, match, self.referents)):
            return None
        doers = tuple(name.text for name in match.names.get(pattern.doer.name, ()))
        found_by: FoundBy = "context" if any(name.is_inferred for name in match.names["S"]) else "name"
        flags = match.circumstances.flagged("now") if match.post and match.post.new else match.circumstances
        flags = flags.flagged("not") if pattern.cue.denies else flags
        flags = flags.flagged("repeats") if pattern.cue.repeats else flags
        return Clause(statements, verb.tense, flags, pattern.rule, start, match.end, doers, found_by, cue=pattern.cue)

    def _with_doers(self, match: Match, verb: Verb, subject: Subject) -> Match | None:
        slot = verb.pattern.doer
        if slot.name == "RELEASE":
            if not (release := release_in(self.sentence, subject.start, subject.end)):
                return None
            subject, match = subject._replace(end=release[0]), match.filled("O", [Name(release[1])])
        said = subject.phrases if slot.name != "RELEASE" else None
        phrases = said or (subject_phrases(self.sentence, subject.start, subject.end) if subject.is_said else [])
        if phrases is None or (verb.bare and not self._may_be_bare(verb, match, phrases, subject.carried)):
            return None
        if slot.name == "_":
            return self._with_agents(match, verb, phrases)
        expected = entity_type_of(slot, verb.pattern.predicate)
        names = [self.referents.resolve(phrase, expected) for phrase in phrases]
        names = names or self._unsaid(verb, expected, subject.carried)
        if slot.name == "PAIR" and phrases and phrases[0].pronoun == "they":
            names = [Name(name) for name in self.referents.pronouns.they()]
        names = names[-1:] if _share_a_noun(phrases, self.sentence[subject.end].word) else names
        found = [name for name in names if name and passes(name, slot, self.referents)]
        if verb.pattern.cue.ours and subject.is_said and not (found and all(map(self._is_a_name, found))):
            return match.filled("S", [Name(self.referents.we)]) if not phrases[0].pronoun else None
        if not found or len(found) < len(names) or (slot.guard == "renamed" and "now" not in match.circumstances):
            return None
        if slot.name == "PAIR":
            return match.filled("S", found[:1]).filled("O", found[1:]) if len(found) == 2 else None
        return match.filled("S" if slot.name == "RELEASE" else slot.name, found)

    def _is_a_name(self, name: Name) -> bool:
        return name.is_proper and not is_any_such_thing(name, self.referents)

    def _with_agents(self, match: Match, verb: Verb, phrases: list[Phrase]) -> Match | None:
        """It was done, or people do it. "The script upgrades X to 2.0" only tells what a script is for."""
        if not phrases and starts_verb(self.sentence, match.end):
            return None  # "retired repos are moved"
        if not phrases:
            return match if verb.tense in ("past", "perfect") or (verb.bare and self.referents.is_decided) else None
        agents = [name for phrase in phrases if (name := self.referents.resolve(phrase, EntityType.ANY))]
        are_people = phrases[0].pronoun == "we" or any(GUARDS["maker"](name, self.referents) for name in agents[:1])
        is_an_order = not agents and self.sentence.tag(phrases[0].start) in ("VB", "VBP")  # "remove deprecated X"
        is_an_order |= phrases[0].text.casefold() in INSTRUCTIONS
        acted = verb.tense != "present" or verb.aspect == Aspect.STATE
        was_done = verb.tense == "past" and not is_an_order
        return match.filled("_", agents) if (are_people and acted) or was_done else None

    def _unsaid(self, verb: Verb, expected: EntityType, carried: Carried) -> list[Name | None]:
        is_our_own = verb.pattern.predicate.name == "uses" and self.referents.speaker is not None
        if carried is None and is_our_own and verb.bare and not verb.elided:
            return [Name(self.referents.we)]
        if carried is None and verb.third_person and self.referents.topic in (None, ME):
            doer = self.referents.pronouns.last_doer()  # "Lives in Oslo" is never about me
            carried = (doer,) if doer else ()
        if carried is None:
            topic = self.referents.unsaid(expected) or self._owned_topic(verb, expected)
            if not topic and is_our_own and self.referents.topic in (None, self.referents.note.name):
                was_done = verb.aspect in (Aspect.START, Aspect.END) and verb.tense == "past"
                topic = Name(WE) if was_done or (verb.third_person and self.referents.topic) else None
            return [None if topic and self.referents.pronouns.has_rival(topic.text) else topic]
        if expected == EntityType.PERSON:
            return [Name(name) if self.referents.people.may_be_person(name) else None for name in carried]
        return [None if expected == EntityType.THING and name == ME else Name(name) for name in carried]

    def _owned_topic(self, verb: Verb, expected: EntityType) -> Name | None:
        """A line that opens with "Owned by" shows that its page or heading names a thing."""
        topic = self.referents.topic
        is_its_owner = verb.pattern.predicate.name == "owned_by" and self.sentence.after(0, "owned by")
        if not topic or topic == ME or expected != EntityType.THING or not is_its_owner:
            return None
        return None if names_a_document(topic) else Name(topic)

    def _with_what_is_unsaid(self, match: Match, has_value: bool) -> Match | None:
        """For "Raj took over" and "Ana left", unless words follow that were not understood."""
        following = self.sentence[match.end]
        whole = following.kind in (Kind.MARK, Kind.TIME) or following.word in ("in", "and", "again", "after")
        if "S" in match.names:
            lacks_object = match.names.keys() == {"S"} and not (match.post or match.date) and not has_value
            return match if whole or not lacks_object else None
        thing = self.referents.pronouns.it(across_blocks=False) if whole else None
        return match.filled("S", [Name(thing)]) if thing else None

    def _may_be_bare(self, verb: Verb, match: Match, phrases: list[Phrase], carried: Carried) -> bool:
        if verb.elided:  # "moving to Ghent on 3 May", or "working at Acme" on a page about its writer
            about_me = not phrases and verb.aspect == Aspect.STATE and self.referents.note.is_about_me
            return bool(match.circumstances.times) or about_me
        if not phrases:  # an order, unless it is a decision's
            is_choice = verb.pattern.predicate.name in ("uses", "runs_on", "replaced_by") and carried is None
            return bool(carried and carried[0] in (ME, WE)) or (is_choice and self.referents.is_decided)
        first = phrases[0]
        is_a_preposition_too = verb.pattern.cue.predicate == "prefers"  # "Code Editors like Helix"
        plural = not is_a_preposition_too and (first.proper or first.name_part) and first.text.endswith("s")
        is_plural = first.pronoun in ("i", "we", "they") or is_group(first.text) or (plural and " " in first.text)
        if len(phrases) > 1 or is_plural:
            return True
        of_a_tool = any(is_technology(name.text) for name in match.names.get("O", ()))
        is_collective = first.proper and verb.pattern.predicate.name == "uses" and of_a_tool  # "Acme use Jira"
        return is_collective and not self.referents.english.is_plain(first.text)


def _share_a_noun(phrases: list[Phrase], verb: str) -> bool:
    """In "the Atlas and Borealis work is done", Atlas is not."""
    if len(phrases) != 2 or verb in ("are", "were", "have"):
        return False
    first, last = phrases
    return len(first.words) == 1 and not first.pronoun and len(last.words) > 1 and last.text.split()[-1].islower()
