"""Clauses about an attribute: "Atlas's budget is $40k", "my manager is Ana", "we raised the limit of X to 5"."""

import re
from dataclasses import replace
from typing import NamedTuple

from erstwhile_extractors.fields.keys import Meaning, meaning_of
from erstwhile_extractors.lexicon.words import EVENTS, word_set
from erstwhile_extractors.prose.engine.matching import Match, Matcher
from erstwhile_extractors.prose.engine.posts import read_post
from erstwhile_extractors.prose.engine.subjects import MEASURES, Attribute, attribute_of, read_attribute
from erstwhile_extractors.prose.engine.tails import read_tail
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, skip_circumstances
from erstwhile_extractors.prose.grammar.literals import read_due_date, read_value
from erstwhile_extractors.prose.grammar.phrases import starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Clause, FoundBy, ProseStatement, Tense, tense_of
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.lexicon import leads
from erstwhile_extractors.prose.vocabulary.patterns import Slot
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import EntityType

CHANGES = word_set("""
    adjusted bumped capped changed cut decreased doubled dropped extended fell gone grew handed increased lowered moved
    passed pushed raised reduced revised rose set shortened slipped switched transferred updated went
""")
_EQUIPMENT = word_set("browser camera distro editor ide keyboard laptop os phone shell smartphone terminal")
_OF_EQUIPMENT = word_set("code daily default everyday main primary text web")
_LONGEST = 9
_AFTER_A_VALUE = word_set("and but so because after for with due")
_SAME_LABEL = {"ownership": "owner", "leadership": "lead"}
_DAY_AT_WORK = re.compile(r"(first|last) day (?:at|with) (.+)", re.IGNORECASE)


class _Verb(NamedTuple):
    flags: Circumstances
    aspect: Aspect
    tense: Tense


def read_attribute_clause(matcher: Matcher, start: int, end: int, head: int, flags: Circumstances) -> Clause | None:
    """Reads a clause whose subject, from `start` to `end`, is an attribute. Its auxiliaries end at `head`."""
    sentence = matcher.sentence
    if sentence[head].word not in CHANGES:
        if "be" in flags:
            return _clause(matcher, start, end, head, _Verb(flags, Aspect.STATE, tense_of(flags)))
        return _had_attribute(matcher, start, end, flags) if head == end else None
    if sentence[start].word in ("we", "i") and end == start + 1:
        return read_change_of_attribute(matcher, head, flags)
    if "under_way" in flags or not (value_at := _new_value_at(sentence, head + 1)):
        return None
    if "be" in flags and tense_of(flags) == "present":  # "is capped at"
        return _clause(matcher, start, end, value_at, _Verb(flags, Aspect.STATE, "present"))
    tense: Tense = "future" if flags.tense == "future" else "past"
    return _clause(matcher, start, end, value_at, _Verb(flags, Aspect.START, tense))


def read_change_of_attribute(matcher: Matcher, verb: int, flags: Circumstances) -> Clause | None:
    """Reads a change of an attribute: "raised the rate limit of the API to 200/s"."""
    if matcher.sentence[verb].word not in CHANGES or flags.tense == "future" or "be" in flags:
        return None
    for end in range(verb + 2, verb + _LONGEST):
        if value_at := _new_value_at(matcher.sentence, end):
            return _clause(matcher, verb + 1, end, value_at, _Verb(flags, Aspect.START, "past"))
    return None


def read_first_day(matcher: Matcher, start: int, flags: Circumstances) -> Clause | None:
    """Reads the start or the end of the writer's job: "first day at Acme", "today is my last day at Acme"."""
    sentence, referents = matcher.sentence, matcher.referents
    mine = flags.times and (sentence.after(start, "is my") or sentence.after(start, "was my"))
    day = mine or start
    begins = sentence.after(day, "first day at") or sentence.after(day, "first day working at")
    name_at = begins or sentence.after(day, "last day at")
    if not name_at or (referents.speaker if mine else referents.topic) != ME:
        return None
    if not (found := matcher.names_at(name_at, EntityType.GROUP, Slot("O", "firm"), False)):
        return None
    end, flags = skip_circumstances(sentence, found[1], flags)
    job = ProseStatement(ME, "works_at", found[0][0].text, Aspect.START if begins else Aspect.END)
    is_whole = sentence[end].kind == Kind.MARK and not any("tomorrow" in sentence[i].text for i in range(start, end))
    return Clause([job], "past", flags, "first day", start, end, found_by="context") if is_whole else None


def _had_attribute(matcher: Matcher, start: int, end: int, flags: Circumstances) -> Clause | None:
    """For "Atlas has a budget of $40k"."""
    sentence = matcher.sentence
    if sentence[end].word not in ("has", "have") or sentence[end + 1].word not in ("a", "an"):
        return None
    of = next((index for index in range(end + 3, end + 6) if sentence[index].word == "of"), 0)
    attribute = attribute_of(sentence, (start, end), (end + 2, of), matcher.referents) if of else None
    if not attribute or not attribute.owner.is_proper:
        return None
    return _valued(matcher, replace(attribute, is_guessed=True), start, of + 1, _Verb(flags, Aspect.STATE, "present"))


def _new_value_at(sentence: Sentence, index: int) -> int | None:
    index += sentence[index].word in ("up", "down", "back", "over", "out")
    if (time := sentence[index].time) and time.until:
        return index
    if sentence[index].word == "from":
        index = next((i for i in range(index + 2, index + 7) if sentence[i].word == "to"), index)
    return index + 1 if sentence[index].word in ("to", "at") else None


def _clause(matcher: Matcher, start: int, end: int, value_at: int, verb: _Verb) -> Clause | None:
    sentence, referents = matcher.sentence, matcher.referents
    if not _may_be_value(sentence, value_at) or not (attribute := read_attribute(sentence, start, end, referents)):
        return None
    if not (day := _DAY_AT_WORK.fullmatch(attribute.label)):
        return _valued(matcher, attribute, start, value_at, verb)
    if not verb.flags.times or not referents.people.may_be_person(attribute.owner.text):
        return None
    job = ProseStatement(attribute.owner.text, "works_at", day[2], Aspect.START if day[1] == "first" else Aspect.END)
    return Clause([job], verb.tense, verb.flags, "attribute", start, value_at)


def _valued(matcher: Matcher, attribute: Attribute, start: int, value_at: int, verb: _Verb) -> Clause | None:
    meaning = _meaning_of(attribute, matcher.referents)
    match = _read_object(matcher, meaning, value_at, verb.flags) if meaning else None
    if not meaning or not match or not (match := read_tail(matcher, match, meaning.predicate, verb.tense == "past")):
        return None
    owner, name, values = attribute.owner.text, meaning.predicate.name, match.names.get("O", [])
    if attribute.is_guessed and not attribute.owner.phrase and owner == matcher.referents.speaker != ME:
        return None  # "Ana: the limit is 5" is not about Ana
    if attribute.is_guessed and not meaning.is_known and not _is_a_measure(attribute.label, values, matcher.referents):
        return None
    aspect = Aspect.LASTING if name == "created_by" else verb.aspect
    statements = [
        ProseStatement(owner, name, v.text, aspect, named=bool(v.phrase) and name != "prefers") for v in values
    ]
    statements += [ProseStatement(owner, name, match.date, aspect, named=False)] if match.date else []
    flags = match.circumstances.flagged("now") if attribute.is_new else match.circumstances
    found_by: FoundBy = "context" if attribute.owner.is_inferred or attribute.is_guessed else "name"
    rule = "attribute" if meaning.is_known else "open attribute"
    return Clause(statements, verb.tense, flags, rule, start, match.end, found_by=found_by, verb=value_at)


def _is_a_measure(label: str, values: list[Name], referents: Referents) -> bool:
    """ "Budget is $40k" tells of the page's subject. "Business is $36" names a tier of it."""
    measures = " " in label or referents.note.date is not None or label.casefold() in MEASURES
    return measures and bool(re.match(r"[$€£~]?\d", values[0].text))


def _may_be_value(sentence: Sentence, index: int) -> bool:
    if sentence[index - 1].time:
        return True  # "the deadline is 4 July"
    return sentence[index].word not in ("a", "an", "to", "that", "not", ".") or sentence[index + 1].text.istitle()


def _meaning_of(attribute: Attribute, referents: Referents) -> Meaning | None:
    """None where its owner cannot have such an attribute."""
    owner, label = attribute.owner, attribute.label.casefold()
    label = "prefers" if label.startswith(("favourite ", "favorite ")) else _SAME_LABEL.get(label, label)
    label = "lead" if leads(label) and label != "manager" else label
    is_equipment = label.split()[-1] in _EQUIPMENT and _OF_EQUIPMENT.issuperset(label.split()[:-1])
    label = "uses" if is_equipment and owner.text in (ME, WE) else label
    may_be_person = referents.people.may_be_person(owner.text)
    is_person = may_be_person and label in ("team", "location") and referents.people.is_someone(owner.text)
    if not (meaning := meaning_of(label, is_person, may_be_person, referents.note.vocabulary)) or meaning.inverse:
        return None
    if not meaning.is_known:
        is_named = owner.is_proper or " " in owner.text or "-" in owner.text or not attribute.is_guessed
        is_one_word = owner.text.islower() and owner.text.isalpha() and owner.text != ME
        is_a_word = is_one_word and referents.english.is_plain(owner.text)
        is_an_event = label.split()[-1] in EVENTS
        return meaning if is_named and owner.text != WE and not (is_a_word or is_an_event) else None
    fits = {EntityType.PERSON: may_be_person, EntityType.THING: owner.text != ME}.get(meaning.predicate.subject, True)
    return meaning if fits else None


def _read_object(matcher: Matcher, meaning: Meaning, index: int, flags: Circumstances) -> Match | None:
    sentence, expected, match = matcher.sentence, meaning.value_type, Match(index, flags)
    if expected == EntityType.DATE:
        # The date was taken for a circumstance, as it stands right after the verb.
        earlier = next((i for i in (index - 1, index - 2) if flags.times and sentence[i].time is flags.times[-1]), None)
        date = read_due_date(sentence, index if earlier is None else earlier, moved=False)
        times = flags.times if earlier is None else flags.times[:-1]
        return Match(max(date[1], index), replace(flags, times=times), date=date[0]) if date else None
    if expected == EntityType.TITLE:
        post = read_post(sentence, index, matcher.referents)
        return match.filled("O", [Name(post.title)], post.end) if post else None
    if expected in (EntityType.STATE, EntityType.VERSION):
        return matcher.fill(Slot("O"), meaning.predicate, match)
    if expected != EntityType.VALUE:
        index += expected == EntityType.PLACE and sentence[index].word in ("in", "at")
        names = matcher.names_at(index, expected, Slot("O"), meaning.predicate.many)
        return match.filled("O", *names) if names and not starts_verb(sentence, names[1]) else None
    if not (value := read_value(sentence, index)):
        return None
    following = sentence[skip_circumstances(sentence, value[1], flags)[0]]
    whole = following.kind == Kind.MARK or following.word in _AFTER_A_VALUE
    return match.filled("O", [Name(value[0])], value[1]) if whole and following.word != "/" else None
