"""Facts told in passing, beside a name or in brackets: "my wife Ana", "Raj from Globex", "Ana Ruiz (CEO of Acme)"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.lexicon.name_shapes import are_initials_of
from erstwhile_extractors.lexicon.words import EVENTS, POSSESSIVES, word_set
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.engine.clauses import ClauseReader
from erstwhile_extractors.prose.engine.post_meanings import statements_of_post
from erstwhile_extractors.prose.engine.posts import FIELDS, Post, read_post
from erstwhile_extractors.prose.engine.verbs import is_participle
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_name, read_phrase, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.guards import EVENT_NAME, GUARDS, is_any_work
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Clause, ProseStatement, Tense
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.lexicon import FIRMS, GENERIC, UNREAL, is_title_word, is_well_known_place
from erstwhile_extractors.prose.vocabulary.patterns import BY_VERB
from erstwhile_graph.predicates import EntityType

_KNOWN_TO_BE_PAST = ("then", "late", "future", "previous", "old", "outgoing", "incoming")
_BEFORE_A_PERSON = word_set(", . - : and by thanks welcome with")
_A_JOB = word_set("career colleagues days internship job position role stint team tenure time work years")
_NO_WORK = word_set("cover demo image intro photo picture presentation review talk update")
_LONGEST_NAME = 5


def read_appositions(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    """Yields a clause for each fact that stands beside a name."""
    has_title = any(is_title_word(token.word) for token in sentence.tokens)
    reached = 0
    for index in range(len(sentence)):
        if index < reached:
            continue
        referents.pronouns.position = index
        clause = _titled(sentence, index, referents) if has_title else None
        if clause := clause or _job_at(sentence, index, referents) or _beside_a_name(sentence, index, referents):
            reached = clause.end
            yield clause


def read_asides(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    """Yields a clause for each fact that stands in brackets."""
    for position, tokens in sentence.asides.items():
        aside = Sentence(sentence.source, sentence.english, tokens)
        anchor = _name_before(sentence, position, referents)
        of_anchor = _of_anchor(aside, anchor, referents) if anchor else None
        for clause in [of_anchor] if of_anchor else read_appositions(aside, referents):
            # It stands at its bracket, as far as the doubts of the sentence go.
            yield replace(clause, start=position, end=position, rule=f"{clause.rule}, in brackets")


def _clause(statements: list[ProseStatement], rule: str, start: int, end: int, tense: Tense) -> Clause | None:
    return Clause(statements, tense, Circumstances(), rule, start, end) if statements else None


def _titled(sentence: Sentence, index: int, referents: Referents) -> Clause | None:
    found = _title_then_name(sentence, index, referents) or _name_then_title(sentence, index, referents)
    person = found and referents.resolve(found[0], EntityType.PERSON)
    if not found or not person or not referents.people.may_be_person(person.text):
        return None
    phrase, post = found
    # "Our new CTO, Ana, starts in July" does not say that she is one yet.
    ahead = post.new and any(token.time or token.word in UNREAL | {"will"} for token in sentence.tokens)
    if ahead or post.title.casefold().startswith(_KNOWN_TO_BE_PAST):
        return None
    statements = list(statements_of_post(person.text, post, Aspect.STATE, referents))
    # An article tells of long ago, and its titles were held then.
    tense: Tense = "past" if referents.portrait.tells_a_story and _is_told_as_past(sentence) else "present"
    rule = "title before a name" if post.end <= phrase.start else "title after a name"
    end = max(phrase.end, post.end)
    return Clause(statements, tense, Circumstances(), rule, index, end, (person.text,)) if statements else None


def _is_told_as_past(sentence: Sentence) -> bool:
    return any(sentence.tag(index) == "VBD" for index in range(len(sentence)))


def _title_then_name(sentence: Sentence, index: int, referents: Referents) -> tuple[Phrase, Post] | None:
    is_owned = sentence[index].word in POSSESSIVES or "'s" in (sentence[index + 1].word, sentence[index + 2].word)
    is_compound = is_name_word(sentence, index) and is_title_word(sentence[index + 1].word)  # "Acme CEO Ana Ruiz"
    is_compound |= bool(re.fullmatch(r"C[A-Z]O", sentence[index].text))
    is_within_a_name = sentence[index].word not in POSSESSIVES and is_name_word(sentence, index - 1)
    if not (is_owned or is_compound) or is_within_a_name:
        return None
    post = read_post(sentence, index, referents, known=True, before_name=True)
    if not post or not (is_owned or post.holder or post.title.isupper()):
        return None
    comma = sentence[post.end].word in (",", ":") and is_owned
    phrase = read_phrase(sentence, post.end + comma)
    if not phrase or not phrase.proper or phrase.determiner or phrase.text.isupper():
        return None
    if post.head == "co-founder" and sentence[index].word in ("my", "his", "her"):
        return None  # they founded something together, which is not said
    if phrase.text.islower() and referents.english.is_plain(phrase.text):
        return None  # a link on a common noun
    closed = not comma or (sentence[phrase.end].kind == Kind.MARK and not _lists_more(sentence, phrase.end))
    if post.title[0].isupper() and referents.english.is_plain(phrase.text):
        return None  # "our VP, Legal", "their Contributor Ladder"
    return (phrase, post) if closed and (is_owned or referents.people.is_someone(phrase.text)) else None


def _name_then_title(sentence: Sentence, index: int, referents: Referents) -> tuple[Phrase, Post] | None:
    starts_name = sentence[index].kind == Kind.LINK or sentence[index].text.istitle()
    if not starts_name or "," not in (sentence[index + i].word for i in (1, 2, 3)):
        return None
    phrase = read_phrase(sentence, index)
    if not phrase or not phrase.proper or phrase.determiner or sentence[phrase.end].word != ",":
        return None
    if is_title_word(phrase.head) or phrase.text.casefold() in FIRMS:
        return None
    follows_a_preposition = sentence[index - 1].word in ("at", "of", "in", "from", "for")
    is_someone = referents.people.is_someone(phrase.text, strictly=follows_a_preposition)
    if follows_a_preposition and not is_someone:
        return None  # "at Acme, the lead engineer…"
    post = read_post(sentence, phrase.end + 1, referents, known=True)
    if not post or _lists_more(sentence, post.end) or starts_verb(sentence, post.end):
        return None
    described = is_someone and sentence[phrase.end + 1].word in ("a", "an", "our")
    return (phrase, post) if described or (post.holder and sentence[post.end].kind == Kind.MARK) else None


def _lists_more(sentence: Sentence, index: int) -> bool:
    """ "My manager, Ana, and Raj" may be three people."""
    following = sentence[index + 1 + (sentence[index + 1].word == "and")]
    is_name = following.kind == Kind.LINK or following.text.istitle()
    return sentence[index].word == "," and is_name and following.word != "i"


def _job_at(sentence: Sentence, index: int, referents: Referents) -> Clause | None:
    """ "My job at Acme" and "At Acme, I built…" show that it was one, and not that it still is."""
    phrase = read_name(sentence, 1) if index == 0 and sentence[0].word == "at" else None
    if phrase and sentence.after(phrase.end, ", i"):
        return _job("i", phrase, "company", referents, "past") if _is_told_as_past(sentence) else None
    if sentence[index].word not in ("my", "his", "her"):
        return None
    pronoun, is_current = POSSESSIVES[sentence[index].word], sentence[index + 1].word in ("current", "new")
    after = index + 2 + (is_current or sentence[index + 1].word in ("first", "last", "previous", "old"))
    noun, joiner = sentence[after - 1].word, sentence[after].word
    tense: Tense = "present" if is_current else "past"
    if noun in ("home", "flat", "apartment") and joiner == "in" and (place := read_name(sentence, after + 1)):
        person = referents.pronoun(pronoun) if is_well_known_place(place.text) and after == index + 2 else None
        told: Tense = "past" if _is_told_as_past(sentence) else "present"
        statements = [ProseStatement(person, "lives_in", place.text, Aspect.STATE)] if person else []
        return _clause(statements, "home in", index, place.end, told)
    if noun in _A_JOB and joiner == "as" and (post := read_post(sentence, after + 1, referents, known=True)):
        person = referents.pronoun(pronoun)
        statements = list(statements_of_post(person, post, Aspect.STATE, referents)) if person else []
        return _clause(statements, "job at", index, post.end, tense)
    phrase = read_name(sentence, after + 1) if noun in _A_JOB and joiner == "at" else None
    guard = "company" if noun in ("days", "time", "years") else "firm"  # one also spends time at a school or a fair
    return _job(pronoun, phrase, guard, referents, tense) if phrase else None


def _job(pronoun: str, phrase: Phrase, guard: str, referents: Referents, tense: Tense) -> Clause | None:
    person, firm = referents.pronoun(pronoun), referents.resolve(phrase, EntityType.GROUP)
    if not person or not firm or not GUARDS[guard](firm, referents):
        return None
    job = ProseStatement(person, "works_at", firm.text, Aspect.STATE)
    return _clause([job], "job at", phrase.start, phrase.end, tense)


def _beside_a_name(sentence: Sentence, index: int, referents: Referents) -> Clause | None:
    joiners = (sentence[index + i].word for i in range(1, 6))
    if not is_name_word(sentence, index) or _BESIDE.keys().isdisjoint(joiners):
        return None
    if (index and is_name_word(sentence, index - 1)) or not (first := read_name(sentence, index)):
        return None
    at = first.end + (sentence[first.end].word in EVENTS)
    if sentence[at].word not in _BESIDE or not (second := read_name(sentence, at + 1)):
        return None
    if sentence[second.end].word == "'s":
        return None
    statement = _BESIDE[sentence[at].word](sentence, first, second, referents)
    return _clause([statement], f"name {sentence[at].word} name", index, second.end, "present") if statement else None


def _affiliation(sentence: Sentence, first: Phrase, second: Phrase, referents: Referents) -> ProseStatement | None:
    person, firm = referents.resolve(first, EntityType.PERSON), referents.resolve(second, EntityType.GROUP)
    may_be_a_person = sentence[first.start - 1].word in _BEFORE_A_PERSON
    if not person or not firm or not may_be_a_person or firm.text.casefold() in FIELDS:
        return None
    in_minutes = referents.note.kind == NoteKind.MEETING and GUARDS["firm"](firm, referents)
    in_minutes &= sentence[first.end].word == "from"
    is_firm = GUARDS["company"](firm, referents) or (in_minutes and not referents.english.is_word(firm.text))
    is_person = referents.people.is_someone(person.text) or (in_minutes and _is_a_lone_name(person.text, referents))
    is_moving = sentence[second.end].word == "to"
    is_employed = is_firm and is_person and not is_moving
    return ProseStatement(person.text, "works_at", firm.text, Aspect.STATE) if is_employed else None


def _is_a_lone_name(name: str, referents: Referents) -> bool:
    return " " not in name and not referents.english.is_plain(name)


def _venue(sentence: Sentence, first: Phrase, second: Phrase, referents: Referents) -> ProseStatement | None:
    is_event = EVENT_NAME.search(first.text) or sentence[first.end].word in ("conference", "summit")
    # Only an event that is named with its year or its region is always in one place.
    is_one_event = re.search(r"\d\d|\b(?:EU|NA|Europe|Asia|America)\b", first.text)
    is_sure = is_event and is_one_event and is_well_known_place(second.text)
    return ProseStatement(first.text, "located_in", second.text, Aspect.LASTING) if is_sure else None


def _authorship(sentence: Sentence, first: Phrase, second: Phrase, referents: Referents) -> ProseStatement | None:
    stands_alone = sentence[first.start - 1].word in (".", ",", "read", "reading", "book", "novel")
    is_work = (first.marked or first.start == 0) and not first.text.endswith("ed") and stands_alone
    is_work &= sentence[first.start].word not in _NO_WORK and sentence[second.end].word != "and"
    is_work &= first.marked or not (referents.english.is_plain(first.text) and _is_no_title(sentence, first))
    is_work &= sentence[first.end].word == "by" and not is_any_work(Name(first.text, first), referents)
    if not is_work or not referents.people.is_someone(second.text) or referents.note.kind == NoteKind.MEETING:
        return None
    return ProseStatement(first.text, "created_by", second.text, Aspect.LASTING)


def _is_no_title(sentence: Sentence, title: Phrase) -> bool:
    """ "Built by Ana", "First PR by Ana"."""
    return title.head in GENERIC or title.head in BY_VERB or sentence.tag(title.start).startswith("VB")


_BESIDE = {"from": _affiliation, "of": _affiliation, "in": _venue, "by": _authorship}


def _name_before(sentence: Sentence, end: int, referents: Referents) -> Name | None:
    phrases = (read_phrase(sentence, start, end) for start in range(max(0, end - _LONGEST_NAME), end))
    phrase = next((p for p in phrases if p and p.end == end and (p.proper or p.determiner)), None)
    name = phrase and referents.resolve(phrase, EntityType.ANY)
    return name if name and phrase and sentence[phrase.start - 1].word not in ("of", "'s") else None


def _of_anchor(aside: Sentence, anchor: Name, referents: Referents) -> Clause | None:
    if is_participle(aside[0].text) and aside[1].word in ("by", "on", "at", "in", "with"):
        clause = ClauseReader(aside, referents).read(0, Circumstances(), (anchor.text,))
        is_a_change = clause is not None and clause.statements[0].aspect == Aspect.START
        return None if is_a_change or not referents.is_distinct(anchor) else clause
    if " " not in anchor.text or not referents.people.is_someone(anchor.text):
        return None
    if are_initials_of(aside.words(0, len(aside)), anchor.text):
        return None
    statements: list[ProseStatement] = []
    if (post := read_post(aside, 0, referents, known=True)) and post.end == len(aside):
        statements = list(statements_of_post(anchor.text, post, Aspect.STATE, referents))
    elif (phrase := read_name(aside, 0)) and phrase.end == len(aside):
        is_a_firm = GUARDS["company"](Name(phrase.text, phrase), referents)
        statements = [ProseStatement(anchor.text, "works_at", phrase.text, Aspect.STATE)] if is_a_firm else []
    tense: Tense = "past" if referents.portrait.tells_a_story else "present"
    return _clause(statements, "after a name", 0, 0, tense)
