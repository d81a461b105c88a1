"""Subject constraints: which subjects a predicate can have. A person has no version, and a meeting no owner."""

import re
from collections.abc import Callable

from erstwhile_extractors.lexicon.name_shapes import first_name_of, is_given_name, is_group
from erstwhile_extractors.lexicon.words import EVENTS, GROUPS, THINGS, word_set
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.engine.matching import Match
from erstwhile_extractors.prose.grammar.phrases import Phrase
from erstwhile_extractors.prose.names.guards import GUARDS, is_any_work
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.page_subject import names_a_document
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary import lexicon
from erstwhile_extractors.prose.vocabulary.cues import Cue
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_extractors.prose.vocabulary.patterns import forms_of
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.names import ME, WE, name_key

_NO_SUBJECT = re.compile(
    r"CLI|CMS|CSS|DNS|HTML|ID|JSX|MVP|POC|PR|RFC|RFP|SDK|UI"
    r"|Inc|far|role|\d+[a-z]|(?:Level|Part|Section|Step) \d+|[A-Z]{2,}s"
    r"|(?:Jan|Febr)uary|(?:Septem|Octo|Novem|Decem)ber|(?:adding|getting|keeping|making|using) .+"
)
# Their verbs are so common in technical writing that only a named subject is trusted.
_NEEDS_A_NAME = ("uses", "depends_on", "part_of", "created_by", "@renamed")
_OF_SYSTEMS = ("uses", "runs_on")
_NEVER_OF_A_PERSON = ("runs_on", "version")
_STEPS = word_set("accepted approved closed complete completed done merged published rejected resolved submitted")
_NO_MORE_THAN_A_NUMBER = re.compile(r"v?\d[\d./]*(?:-\w+| \(\w+\)|k?\+.*)?|(?:\w+ )?Q[1-4]")
_RECURRING = word_set("call meeting session standup sync")
_IN_ANY_MINUTES = word_set("""
    ci conflict core deadline dev discussion flag kinda move nicely nomination refactoring tag verdict voting
""")
_BUSINESS = lexicon.COMMON_SUBJECTS | lexicon.GENERIC | _RECURRING | _IN_ANY_MINUTES
_PROGRAMS_TOO = word_set("assistant controller driver editor inspector manager planner reporter")
_DONE_BY_PEOPLE = word_set("accepted approved deferred finished proposed rejected retired submitted")


def can_have(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    """Whether a subject meets the constraints of the cue's predicate. A vault's own cues have none."""
    if cue.written:
        return True
    if is_any_such_thing(subject, referents) or (cue.predicate in _OF_SYSTEMS and names_a_document(subject.text)):
        return False
    if cue.predicate in _NEVER_OF_A_PERSON and referents.people.is_no_thing(subject):
        return False
    if subject.text.endswith(("self", "selves")) or (cue.predicate == "version" and subject.text == WE):
        return False
    if subject.text in EVENTS:  # "the meeting" has a day and a place, but whoever takes it over does not own it
        return cue.predicate in ("due", "located_in") and not _is_any_business(subject, referents)
    if cue.predicate in _NEEDS_A_NAME and not _is_named(subject, referents):
        return False
    return cue.predicate not in _TESTS or _TESTS[cue.predicate](subject, cue, match, referents)


def is_any_such_thing(name: Name, referents: Referents) -> bool:
    """Whether a subject is generic, as in a manual's "Container images are stored in…"."""
    phrase = name.phrase
    if name.is_page or referents.is_linked(name.text):
        return False
    if not phrase or phrase.pronoun:
        return bool(re.fullmatch(r"[A-Z]{2}|[A-Z]{2,}s", name.text))  # someone's initials, or a plural
    if _NO_SUBJECT.fullmatch(phrase.text):
        return True
    if phrase.text.casefold().removesuffix("s").rpartition("-")[2] in lexicon.ANYONE and not phrase.determiner:
        return phrase.text.endswith("s")
    if _is_plural_with_a_singular_verb(phrase, referents):
        return False
    is_in_a_manual = referents.note.kind == NoteKind.PAGE and not referents.in_dated_entry
    if is_in_a_manual and not phrase.marked and _is_everyday(phrase, referents):
        return True
    is_plural = referents.english.is_plural(phrase.head) and not is_group(name.text)
    opens_sentence = phrase.start == 0 and not phrase.determiner and phrase.text not in referents.words_within
    is_lower_case = phrase.text[opens_sentence:].islower() and referents.english.is_plain(phrase.text)
    is_a_kind = " " in phrase.text and phrase.text.split()[-1].islower() and not phrase.marked  # "HTML files"
    return is_in_a_manual and is_plural and (is_lower_case or is_a_kind)


def _is_plural_with_a_singular_verb(phrase: Phrase, referents: Referents) -> bool:
    """ "Payments uses Stripe" makes a name of the word."""
    if not referents.pronouns.current or not referents.english.is_plural(phrase.head) or not phrase.proper:
        return False
    sentence = referents.pronouns.current.sentence
    verb = sentence[phrase.end + (sentence[phrase.end].word in ("also", "now", "still"))].word
    is_singular = verb in ("is", "was", "has") or VerbForm.THIRD in forms_of(verb)
    return is_singular and sentence[phrase.end - 1].word == phrase.head


def _is_everyday(phrase: Phrase, referents: Referents) -> bool:
    stems = {phrase.head, phrase.head.removesuffix("s"), re.sub("ies$", "y", phrase.head)}
    if stems.isdisjoint(lexicon.EVERYDAY) or name_key(phrase.text) == name_key(referents.note.name):
        return False
    is_plain = phrase.text.islower() and referents.english.is_plain(phrase.text)
    is_described = is_plain and stems.isdisjoint(THINGS | GROUPS)
    return is_described or (len(phrase.words) == 1 and (phrase.text.istitle() or not phrase.determiner))


def _is_assigned(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    """One also picks up a book."""
    is_told_of = referents.note.kind == NoteKind.PAGE and cue.everyday
    return not is_told_of or all(name.text != ME for name in match.names["O"])


def _is_created(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    return not is_any_work(subject, referents)


def _depends(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    """ "We need a review" is a wish."""
    if subject.text not in (ME, WE):
        return True
    return all(GUARDS["tool"](name, referents) for name in match.names["O"]) and not cue.everyday


def _is_due(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    return not is_group(subject.text) and not _is_any_business(subject, referents)


def _is_located(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    is_someone = referents.people.is_someone(subject.text, strictly=True) or is_given_name(subject.text)
    is_a_visit = is_someone and not cue.of_anyone
    return not (is_a_visit or lexicon.is_well_known_place(subject.text) or subject.text == WE)


def _prefers(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    name = subject.text
    is_a_party = name in (ME, WE) or GUARDS["party"](subject, referents) or GUARDS["company"](subject, referents)
    is_a_name = subject.is_proper and name[0].isupper() and not referents.english.is_plural(name.casefold())
    is_a_name &= referents.is_distinct(subject) or is_given_name(name)
    return is_a_party or is_a_name


def _has_a_role(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    is_plain = subject.text.islower() or any(map(referents.english.is_plural, subject.text.casefold().split()))
    is_no_name = is_plain or names_a_document(subject.text)
    if subject.is_inferred and is_no_name and not GUARDS["someone"](subject, referents):
        return False
    if subject.is_inferred and subject.text == referents.note.name and not _may_be_a_persons_page(subject, referents):
        return False
    is_a_program_too = match.post is not None and match.post.head in _PROGRAMS_TOO and match.post.title.islower()
    return GUARDS["someone" if is_a_program_too else "resident"](subject, referents)


def _runs(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    is_a_system = GUARDS["owned"](subject, referents) and subject.text.casefold() not in lexicon.GENERIC
    return subject.is_inferred or is_a_system or referents.is_distinct(subject)


def _is_in_a_state(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    is_a_thing = subject.text != WE and not _is_the_doer(subject, match, referents)
    return is_a_thing and _has_a_status(subject, match, referents)


def _uses(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    return not (cue.of_things and referents.people.is_no_thing(subject))


def _works(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    return subject.is_inferred or GUARDS["employee"](subject, referents)


def _is_any_business(name: Name, referents: Referents) -> bool:
    """Minutes say "election done" and "meeting moved" of a different one each time."""
    word = name.text.casefold().removesuffix("s")
    return word in _BUSINESS and not (name.phrase and name.phrase.marked) and name.text != referents.note.name


def _is_the_doer(subject: Name, match: Match, referents: Referents) -> bool:
    """ "Ana accepted" and "TAC approved" leave out what was."""
    is_a_body = subject.text.isupper() and subject.text.endswith("C") and subject.text.isalpha()
    may_act = referents.people.may_be_person(subject.text) or is_a_body or is_group(subject.text)
    acts = _DONE_BY_PEOPLE | (_STEPS if referents.people.is_called_like_someone(subject.text) else set())
    is_an_act = any(state.text in acts for state in match.names.get("O", ()))
    return may_act and is_an_act and not (match.circumstances.tense or subject.is_inferred)


def _may_be_a_persons_page(page: Name, referents: Referents) -> bool:
    if referents.people.page_is_person or is_given_name(page.text.split()[0]):
        return True
    return not any(map(referents.english.is_plain, page.text.casefold().split()))


def _has_a_status(subject: Name, match: Match, referents: Referents) -> bool:
    """A manual says what happens to any ticket or post: "the ticket is then resolved"."""
    states, flags = {state.text for state in match.names.get("O", ())}, match.circumstances
    if _NO_MORE_THAN_A_NUMBER.fullmatch(subject.text):
        return False
    if "unsupported" in states and is_technology(subject.text):
        return False  # by the thing under discussion
    is_a_gathering = subject.text.rpartition(" ")[2].casefold() in _RECURRING or is_group(subject.text)
    is_called_off = is_a_gathering and states & {"cancelled", "canceled"}
    if is_called_off and (flags.times or referents.note.kind == NoteKind.MEETING):
        return False  # just the once
    if _is_any_business(subject, referents) or ("perfect" in flags and "be" not in flags and states & _STEPS):
        return False
    if "merged" in states and (is_group(subject.text) or len(match.names["S"]) > 1):
        return False  # with another
    if subject.is_inferred:
        is_labelled = subject.phrase is None and referents.topic_is_sure and first_name_of(subject.text) is not None
        is_labelled |= subject.text == referents.speaker
        return not referents.people.is_someone(subject.text, strictly=not is_labelled)
    is_dated = referents.note.date is not None or referents.in_dated_entry or bool(flags.times)
    is_a_step = bool(states & _STEPS) and flags.tense == "present" and "perfect" not in flags and "now" not in flags
    if is_a_step and not (is_dated and referents.is_distinct(subject)):
        return False
    is_a_thing = subject.phrase is not None and subject.phrase.head in THINGS and " " in subject.text
    return referents.is_distinct(subject) or (is_dated and (is_a_thing or not states & _STEPS))


def _is_named(name: Name, referents: Referents) -> bool:
    if name.text in (ME, WE) or name.is_inferred:
        return True
    bare = name.phrase is not None and not name.phrase.determiner and " " not in name.text
    return bare or GUARDS["named"](name, referents) or GUARDS["group"](name, referents) or name.is_proper


_TESTS: dict[str, Callable[[Name, Cue, Match, Referents], bool]] = {
    "assigned_to": _is_assigned,
    "created_by": _is_created,
    "depends_on": _depends,
    "due": _is_due,
    "located_in": _is_located,
    "prefers": _prefers,
    "role": _has_a_role,
    "runs_on": _runs,
    "status": _is_in_a_state,
    "uses": _uses,
    "works_at": _works,
}
