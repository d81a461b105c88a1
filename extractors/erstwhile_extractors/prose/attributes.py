"""Clauses about an attribute: "Atlas's budget is $40k", "my manager is Ana", "we raised the limit of X to 5"."""

import re
from dataclasses import replace

from erstwhile_extractors.fields.keys import Meaning, meaning_of
from erstwhile_extractors.prose.circumstances import Circumstances, skip_circumstances
from erstwhile_extractors.prose.cues import Aspect
from erstwhile_extractors.prose.literals import read_due_date, read_state, read_value, read_version
from erstwhile_extractors.prose.matching import Match, Matcher
from erstwhile_extractors.prose.patterns import Slot
from erstwhile_extractors.prose.phrases import starts_verb
from erstwhile_extractors.prose.posts import read_post
from erstwhile_extractors.prose.referents import Name
from erstwhile_extractors.prose.statements import Clause, Statement, Tense, tense_of
from erstwhile_extractors.prose.subjects import Attribute, attribute_of, read_attribute
from erstwhile_extractors.prose.tails import read_tail
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_extractors.words import word_set
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import BUILT_IN, Sort

CHANGES = word_set("""
    adjusted bumped capped changed cut decreased doubled dropped extended fell gone grew handed increased lowered moved
    passed pushed raised reduced revised rose set shortened slipped switched transferred updated went
""")
_LONGEST = 9


def read_attribute_clause(matcher: Matcher, start: int, gap: int, head: int, flags: Circumstances) -> Clause | None:
    sentence = matcher.sentence
    if sentence[start].word in ("we", "i") and sentence[head].word in CHANGES and gap == start + 1:
        return read_change_of_attribute(matcher, head, flags)
    if sentence[head].word in CHANGES:
        tense: Tense = "future" if flags.tense == "future" else "past"
        stative = flags.tense == "present" and "be" in flags and "perfect" not in flags
        aspect, tense = (Aspect.STATE, "present") if stative else (Aspect.START, tense)
        index = _new_value_at(sentence, head + 1)
        return (
            _clause(matcher, (start, gap), index, flags, aspect, tense) if index and "under_way" not in flags else None
        )
    if "be" not in flags:
        return _had_attribute(matcher, start, gap, flags) if head == gap else None
    return _clause(matcher, (start, gap), head, flags, Aspect.STATE, tense_of(flags))


def read_change_of_attribute(matcher: Matcher, verb: int, flags: Circumstances) -> Clause | None:
    """ "Raised the rate limit of the API to 200/s"."""
    if matcher.sentence[verb].word not in CHANGES or flags.tense == "future" or "be" in flags:
        return None
    for end in range(verb + 2, verb + _LONGEST):
        if index := _new_value_at(matcher.sentence, end):
            return _clause(matcher, (verb + 1, end), index, flags, Aspect.START, "past")
    return None


def _had_attribute(matcher: Matcher, start: int, gap: int, flags: Circumstances) -> Clause | None:
    """ "Atlas has a budget of $40k"."""
    sentence = matcher.sentence
    if sentence[gap].word not in ("has", "have") or sentence[gap + 1].word not in ("a", "an"):
        return None
    of = next((index for index in range(gap + 3, gap + 6) if sentence[index].word == "of"), None)
    attribute = of and attribute_of(sentence, (start, gap), (gap + 2, of), matcher.referents)
    if not of or not attribute or not attribute.owner.is_proper:
        return None
    return _valued(matcher, replace(attribute, is_guessed=True), start, of + 1, flags, Aspect.STATE, "present")


def _new_value_at(sentence: Sentence, index: int) -> int | None:
    index += sentence[index].word in ("up", "down", "back", "over", "out")
    if (time := sentence[index].time) and time.until:
        return index
    if sentence[index].word == "from":
        index = next((i for i in range(index + 2, index + 7) if sentence[i].word == "to"), index)
    return index + 1 if sentence[index].word in ("to", "at") else None


def _clause(
    matcher: Matcher, subject: tuple[int, int], index: int, flags: Circumstances, aspect: Aspect, tense: Tense
) -> Clause | None:
    sentence = matcher.sentence
    attribute = read_attribute(sentence, *subject, matcher.referents) if _may_be_value(sentence, index) else None
    return _valued(matcher, attribute, subject[0], index, flags, aspect, tense) if attribute else None


def _valued(
    matcher: Matcher, attribute: Attribute, start: int, index: int, flags: Circumstances, aspect: Aspect, tense: Tense
) -> Clause | None:
    referents = matcher.referents
    owner = attribute.owner.text
    label = {"ownership": "owner", "leadership": "lead"}.get(attribute.label.casefold(), attribute.label)
    personal = referents.may_be_person(owner)
    if day := re.fullmatch(r"(first|last) day (?:at|with) (.+)", label, re.IGNORECASE):
        aspect = Aspect.START if day[1].casefold() == "first" else Aspect.END
        return (
            Clause([Statement(owner, "works_at", day[2], aspect)], tense, flags, "attribute", start, index)
            if flags.times and personal
            else None
        )
    if label.casefold().startswith(("favourite ", "favorite ")):
        label = "prefers"
    meaning = meaning_of(
        label, personal and label.casefold() in ("team", "location") and referents.is_someone(owner), personal
    )
    if not meaning or meaning.inverse or not _suits(meaning, attribute, personal):
        return None
    match = _read_object(matcher, meaning, index, flags)
    match = match and read_tail(matcher, match, meaning.predicate, happened=tense == "past")
    if not match or (
        attribute.is_guessed
        and not meaning.is_built_in
        and not match.names["O"][0].text[:2].strip("$€£~")[:1].isdigit()
    ):
        return None
    name = meaning.predicate.name
    aspect = Aspect.LASTING if name == "created_by" else aspect
    named = {value.text: value.phrase is not None and name != "prefers" for value in match.names.get("O", ())}
    statements = [Statement(owner, name, value, aspect, is_name) for value, is_name in named.items()]
    statements += [Statement(owner, name, match.date, aspect, named=False)] if match.date else []
    flags = match.circumstances.flagged("now") if attribute.is_new else match.circumstances
    return Clause(statements, tense, flags, "attribute", start, match.end, inferred=attribute.owner.is_inferred)


def _may_be_value(sentence: Sentence, index: int) -> bool:
    if sentence[index - 1].time:
        return True  # "the deadline is 4 July"
    return sentence[index].word not in ("a", "an", "to", "that", "not", ".") or sentence[index + 1].text.istitle()


def _suits(meaning: Meaning, attribute: Attribute, personal: bool) -> bool:
    owner, sort = attribute.owner, meaning.predicate.subject
    if meaning.predicate.name not in BUILT_IN:
        return owner.text != WE and (
            owner.is_proper or " " in owner.text or "-" in owner.text or not attribute.is_guessed
        )
    return personal if sort == Sort.PERSON else sort != Sort.THING or owner.text != ME


def _read_object(matcher: Matcher, meaning: Meaning, index: int, flags: Circumstances) -> Match | None:
    sentence, sort, match = matcher.sentence, meaning.value_sort, Match(index, flags)
    if sort == Sort.DATE:
        # The date was taken for a circumstance, as it stands right after the verb.
        earlier = next((i for i in (index - 1, index - 2) if flags.times and sentence[i].time is flags.times[-1]), None)
        date = read_due_date(sentence, index if earlier is None else earlier, moved=False)
        times = flags.times if earlier is None else flags.times[:-1]
        return Match(max(date[1], index), replace(flags, times=times), date=date[0]) if date else None
    if sort == Sort.TITLE:
        post = read_post(sentence, index, matcher.referents)
        return match.filled("O", [Name(post.title)], post.end) if post else None
    if sort in (Sort.STATE, Sort.VERSION):
        literal = read_state(sentence, index) if sort == Sort.STATE else read_version(sentence, index, marked=False)
        return match.filled("O", [Name(literal[0])], literal[1]) if literal else None
    if sort != Sort.VALUE:
        index += sort == Sort.PLACE and sentence[index].word in ("in", "at")
        names = matcher.names_at(index, sort, Slot("O"), meaning.predicate.many)
        return match.filled("O", *names) if names and not starts_verb(sentence, names[1]) else None
    if not (value := read_value(sentence, index)):
        return None
    following = sentence[skip_circumstances(sentence, value[1], flags)[0]]
    whole = following.kind == Kind.MARK or following.word in (
        "and",
        "but",
        "so",
        "because",
        "after",
        "for",
        "with",
        "due",
    )
    return match.filled("O", [Name(value[0])], value[1]) if whole and following.word != "/" else None
