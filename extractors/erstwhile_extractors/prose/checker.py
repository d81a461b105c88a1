"""The one way from a reader's relation to a claim: its names, its value, its stance and its dates are checked here."""

import re
from contextlib import suppress

from msgspec.structs import replace

from erstwhile_extractors.fields.decision_records import RecordStatus
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import ENVIRONMENTS
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.assertion import check_is_asserted
from erstwhile_extractors.prose.names import NO_NAME, Names, bare
from erstwhile_extractors.prose.portrait import portrait_of
from erstwhile_extractors.prose.qualifiers import (
    is_in_passing,
    is_of_a_relative,
    is_one_of_several,
    is_our_office,
    names_its_body,
    passed_over,
    purpose_of,
)
from erstwhile_extractors.prose.relations import ENDING, DroppedError, Relation
from erstwhile_extractors.prose.timing import NO_DATE, NOT_YET, Timing
from erstwhile_extractors.prose.wording import find_name, sentence_around
from erstwhile_graph.gazetteer.lookup import title_of
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Authority, Claim, Naming, Stance
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.predicates import BUILT_IN, SUCCEEDS, EntityType, Predicate

PROSE = "prose"
_LONGEST_ATTRIBUTE = 4  # words
_ENVIRONMENT = re.compile(rf"(?ai) (?:in|on) ({'|'.join(ENVIRONMENTS)})\b(?!-)")
_STAGE = re.compile(
    r"(?i)\b(?:alpha|beta|draft|experimental|GA|online|pilot|planned|prototype|read.only|released|stable)\b"
)
_OF_SEVERAL = re.compile(r"^((?:(?!of |for )[\w-]+ )*[\w-]*(?:er|or|dent|ist|chair|lead|ative|intern|ee))s$")
_NO_TASK = re.compile(r"[a-z]+(?: (?:it|this|that|them|these|up|out))*")  # "Ana to sort it out"
_FOR_A_MEETING = re.compile(r"(?i)^(?:meeting \w+|facilitator|moderator|note.?taker|scribe|time.?keeper)$")
_SURE_OF_A_RENAME = 0.7  # it joins two names for good
_SURE_OF_A_NICKNAME = 0.85
# An ending is often open to two readings. The second counts only if that value is known.
_ENDS_TOO = {
    "works_at": "member_of",
    "member_of": "works_at",
    "uses": "runs_on",
    "runs_on": "uses",
    "owned_by": "led_by",
    "led_by": "owned_by",
}


class Checker:
    """Checks the relations of one note, and adds their claims."""

    def __init__(self, claims: Claims, outline: list[Passage]) -> None:
        self.claims, self.note = claims, claims.note
        self.record, self.portrait = RecordStatus(claims, outline), portrait_of(claims.note, outline)
        self.names = Names(claims, outline, self.portrait)

    def add(self, relation: Relation, extractor: str = PROSE, statement: str = "") -> None:
        """Raises `DroppedError` if the note does not bear the relation out. Another `extractor` only infers."""
        passage = relation.passage
        sentence = sentence_around(relation.evidence, passage.text.plain)
        check_is_asserted(relation, sentence)
        words = passage.text.plain[slice(*sentence)].rstrip()
        lines = passage.line_at(sentence[0]), passage.line_at(sentence[0] + len(words))
        timing = Timing(self.note, relation, sentence, self.record.mood_of(passage), self.portrait.tells_a_story)
        if relation.predicate == "also_called":
            self._nickname(relation)
            return
        claim = timing.timed(self._claim(relation, timing))
        if claim.predicate == "renamed_to":
            self._rename(claim, lines[0], passage)
            return
        claim = replace(
            claim,
            statement=statement or content_id(words, (claim.valid_from or claim.valid_to or "")),
            extractor=extractor,
            authority=Authority.STATED if extractor == PROSE else Authority.INFERRED,
        )
        count = len(self.claims.found)
        is_named = bool(claim.qualifier) and names_its_body(relation)
        in_passing = bool(passage.setting.attendance) or is_in_passing(relation)
        for each in self.claims.offices.claims_of(claim, is_named, is_our_office(relation), in_passing):
            self.claims.add(each, passage.setting, lines, words, is_field=False)
        if len(self.claims.found) == count:
            raise DroppedError(*(NO_DATE if passage.setting.undatable else NO_NAME))
        if extractor == PROSE and claim.stance == Stance.ENDED and claim.object and claim.predicate in _ENDS_TOO:
            other = replace(claim, predicate=_ENDS_TOO[claim.predicate], only_ends=True)
            self.claims.add(other, passage.setting, lines, words, is_field=False)
        if claim.predicate == "prefers" and claim.stance == Stance.HOLDS and (worse := passed_over(relation)):
            other = replace(claim, object=worse, stance=Stance.ENDED, valid_from=None, only_ends=True, purpose="")
            self.claims.add(other, passage.setting, lines, words, is_field=False)

    def _claim(self, relation: Relation, timing: Timing) -> Claim:
        passage, predicate = relation.passage, self._predicate(relation)
        subject = self.names.entity(relation.subject, predicate.subject, passage)
        if predicate.subject.may_be_person and predicate.object != EntityType.PERSON and is_of_a_relative(relation):
            raise DroppedError(*NO_NAME)
        linked = {name_key(link.target) for link in passage.text.links}
        is_linked = name_key(bare(relation.object)) in linked
        named = (
            predicate.object.is_named
            or predicate.name == "renamed_to"
            or (is_linked and not predicate.object.is_literal)
        )
        if not relation.object and relation.says in ENDING:
            value = ""
        elif named:
            value = self.names.entity(relation.object, predicate.object, passage)
        else:
            value = self._value(relation, predicate, timing)
        if self._is_the_meeting(relation, value):
            raise DroppedError(*NOT_YET)
        if predicate.name == "assigned_to" and _NO_TASK.fullmatch(subject) and not passage.text.links:
            raise DroppedError(*NO_NAME)
        ends = (subject, predicate.subject), (value, predicate.object)
        people = (name for name, expected in ends if expected == EntityType.PERSON)
        is_no_person = any(name == WE or (", " in name and name_key(name) not in linked) for name in people)
        is_not_me = subject == ME and (predicate.subject == EntityType.THING or self.names.is_anothers_page)
        is_our_home = subject == WE and predicate.name == "lives_in"
        if (is_no_person and not is_our_home) or is_not_me:
            raise DroppedError(*NO_NAME)
        # Whether "Marlow" lives in Leeds or is located there may show only in the rest of the vault.
        may_be_either = " " not in subject or (predicate.name == "located_in" and could_be_person(subject))
        is_unsure = predicate.name in ("lives_in", "located_in") and may_be_either and subject != ME
        return Claim(
            subject=subject,
            predicate="lives_in" if is_unsure and relation.rule == "model" else predicate.name,
            unsure=predicate.name if is_unsure and relation.rule == "model" else "",
            object=value,
            named=named,
            qualifier=self._qualifier(relation, predicate, (subject, value)),
            purpose=purpose_of(relation) if predicate.name in ("prefers", "uses") else "",
            adds=relation.adds or relation.is_stopgap or self._adds_to_others(relation),
            only_ends=predicate.name == "due"
            and relation.says in ENDING,  # a moved deadline ends only one that is known
            many=predicate.name in ("decided", SUCCEEDS),
            rule=relation.rule,
            confidence=relation.confidence,
        )

    def _predicate(self, relation: Relation) -> Predicate:
        predicate = self.note.vocabulary.labelled(relation.predicate)
        is_short = predicate.name.count("_") < _LONGEST_ATTRIBUTE or predicate.declared
        is_open = relation.rule == "model" and relation.predicate not in (*BUILT_IN, "decided", SUCCEEDS)
        is_in_the_text = is_open and find_name(relation.predicate, relation.passage.text.plain)
        is_anothers = is_in_the_text and not find_name(relation.predicate, relation.last_sentence)
        if is_anothers or not (predicate.name[:1].isalpha() and is_short):
            raise DroppedError("no match", "It names no attribute.")
        return predicate

    def _value(self, relation: Relation, predicate: Predicate, timing: Timing) -> str:
        """Reads a value that names no entity."""
        given = bare(relation.object)
        if predicate.object == EntityType.DATE:
            return str(timing.date_in(given))
        if predicate.object == EntityType.STATE and state_at(given) == given:
            return given.lower()  # "pulled the plug on Atlas" does not say "cancelled"
        is_no_state = predicate.object == EntityType.STATE and relation.rule == "model" and not _STAGE.search(given)
        if given in (ME, WE) or is_no_state or (predicate.object == EntityType.VERSION and not re.search(r"\d", given)):
            raise DroppedError(*NO_NAME)
        spelled = self.names.spelled(given, relation.passage)
        if predicate.name != "role":
            return spelled
        interim = re.search(rf"(?i)\b(?:acting|interim) (?={re.escape(spelled)})", relation.passage.text.plain)
        return (interim[0] if interim and title_of(spelled) else "") + _OF_SEVERAL.sub(r"\1", spelled)

    def _qualifier(self, relation: Relation, predicate: Predicate, ends: tuple[str, str]) -> str:
        """Values compete within one environment, and roles within one body."""
        given, place = bare(relation.qualifier), _ENVIRONMENT.match(relation.passage.text.plain, relation.evidence[1])
        if place and predicate.subject != EntityType.PERSON:
            return ENVIRONMENTS[place[1].casefold()]
        if not given or name_key(given) in (WE, ME, *map(name_key, ends)):
            return ""
        spelled = self.names.spelled(given, relation.passage)
        if predicate.name != "role":
            return ENVIRONMENTS.get(spelled.casefold().removesuffix(" environment"), "")
        with suppress(DroppedError):
            return self.names.entity(given, EntityType.GROUP, relation.passage)
        return ""

    def _is_the_meeting(self, relation: Relation, value: str) -> bool:
        """Minutes give their own day, and who took the notes."""
        if relation.predicate == "due":
            return value == self.note.date and not find_name(relation.subject, relation.passage.text.plain)
        return relation.predicate == "role" and bool(_FOR_A_MEETING.search(value))

    def _adds_to_others(self, relation: Relation) -> bool:
        """An article's "is a chemist" is no rival to the posts that it goes on to tell of."""
        is_undated = relation.says in ("is", "was") and not (relation.since or relation.until)
        is_a_calling = bool(self.portrait.surname) and is_undated
        return (relation.predicate == "role" and is_a_calling) or is_one_of_several(relation)

    def _nickname(self, relation: Relation) -> None:
        name, short = (self.names.spelled(each, relation.passage) for each in (relation.subject, relation.object))
        is_sure = relation.confidence >= _SURE_OF_A_NICKNAME and relation.says == "is"
        if (
            not (is_sure and first_name_of(name) and re.fullmatch(r"@?[\w-]+", short))
            or short.isupper()
            or name_key(short) in (ME, WE)
        ):
            raise DroppedError(*NO_NAME)
        self.claims.name_person(name, PROSE, handle=short)

    def _rename(self, claim: Claim, line: int, passage: Passage) -> None:
        is_of_a_stand_in = {claim.subject, claim.object} & {ME, WE, ""}
        if claim.stance != Stance.HOLDS or claim.confidence < _SURE_OF_A_RENAME or is_of_a_stand_in:
            raise DroppedError(*NO_NAME)
        if passage.setting.undatable:
            raise DroppedError(*NO_DATE)
        when = claim.valid_from or passage.setting.reference_time or self.note.date
        self.claims.name(Naming.RENAMED, claim.subject, claim.object, line, when, PROSE)
