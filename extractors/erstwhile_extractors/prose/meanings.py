"""Spells out the statements of a matched cue."""

import re
from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.prose.cues import Aspect, Cue
from erstwhile_extractors.prose.guards import GUARDS
from erstwhile_extractors.prose.lexicon import GENERIC
from erstwhile_extractors.prose.matching import Match
from erstwhile_extractors.prose.page_subject import names_a_document
from erstwhile_extractors.prose.places import is_well_known_place
from erstwhile_extractors.prose.post_meanings import statements_of_post
from erstwhile_extractors.prose.posts import Post
from erstwhile_extractors.prose.referents import Name, Referents
from erstwhile_extractors.prose.statements import Statement
from erstwhile_extractors.prose.technologies import is_technology
from erstwhile_extractors.words import EVENTS, THINGS, first_name_of, is_group, word_set
from erstwhile_graph.model import Naming
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import Sort

# Their verbs are so common in technical writing that only a named subject is trusted.
_NEEDS_A_NAME = ("uses", "depends_on", "part_of", "created_by", "@renamed")


_OF_SYSTEMS = ("uses", "runs_on")
_STEPS = word_set("accepted approved closed complete completed done merged published rejected resolved submitted")
_PROGRAMS_TOO = word_set("assistant controller driver editor inspector manager planner reporter")
_DONE_BY_PEOPLE = word_set("accepted approved deferred finished proposed rejected retired submitted")


def statements_of(cue: Cue, aspect: Aspect, match: Match, referents: Referents) -> list[Statement]:
    statements: list[Statement] = []
    if cue.predicate == "works_at" and len(match.names.get("O", ())) > 1:
        return []  # "joins Ana and Raj", "works at Marks and Spencer"
    for subject in match.names["S"]:
        if cue.predicate == "due":
            subject = replace(subject, text=re.sub(r"(?<=.) (?:deadline|due date)$", "", subject.text))
        if not _can_have(subject, cue, match, referents):
            continue
        if "O" not in match.names and cue.predicate in ("works_at", "married_to"):
            statements += _end_of_last_tie(subject.text, cue, referents)
        elif cue.predicate != "role":
            sort = (
                Sort.THING if cue.predicate == Naming.RENAMED else referents.note.vocabulary.named(cue.predicate).object
            )
            statements += _whereabouts(list(_direct(cue, aspect, subject.text, match, sort)), subject, cue, referents)
        if match.post and not (cue.written and cue.predicate != "role"):
            statements += _of_post(cue, aspect, subject.text, match.post, match, referents)
    return statements


def _can_have(subject: Name, cue: Cue, match: Match, referents: Referents) -> bool:
    if cue.written:
        return True
    if referents.is_any_such_thing(subject) or (cue.predicate in _OF_SYSTEMS and names_a_document(subject.text)):
        return False
    if cue.predicate == "works_at" and not subject.is_inferred:
        return GUARDS["employee"](subject, referents)
    if subject.text in EVENTS:  # "the meeting" has a day and a place, but whoever takes it over does not own it
        return cue.predicate in ("due", "located_in")
    if cue.predicate in _NEEDS_A_NAME:
        return _is_named(subject, referents)
    if cue.predicate == "runs_on" and not subject.is_inferred:
        is_a_system = GUARDS["owned"](subject, referents) and subject.text.casefold() not in GENERIC
        return is_a_system or referents.is_distinct(subject)
    if cue.predicate == "role":
        is_a_program_too = match.post is not None and match.post.head in _PROGRAMS_TOO and match.post.title.islower()
        return GUARDS["someone" if is_a_program_too else "resident"](subject, referents)
    if cue.predicate == "status":
        return (
            subject.text != WE
            and _has_a_status(subject, match, referents)
            and not _is_the_doer(subject, match, referents)
        )
    if cue.predicate == "due":
        return not is_group(subject.text)
    if cue.predicate == "located_in":
        is_a_visit = not cue.of_anyone and referents.is_someone(subject.text, strictly=True)
        return not (is_a_visit or is_well_known_place(subject.text) or subject.text == WE)
    return True


def _is_the_doer(subject: Name, match: Match, referents: Referents) -> bool:
    """ "Ana accepted" and "TAC approved" leave out what was."""
    is_a_body = subject.text.isupper() and subject.text.endswith("C") and subject.text.isalpha()
    may_act = referents.may_be_person(subject.text) or is_a_body or is_group(subject.text)
    is_an_act = any(state.text in _DONE_BY_PEOPLE for state in match.names.get("O", ()))
    return may_act and is_an_act and not (match.circumstances.tense or subject.is_inferred)


def _has_a_status(subject: Name, match: Match, referents: Referents) -> bool:
    """A manual says what happens to any ticket or post: "the ticket is then resolved"."""
    states, flags = {state.text for state in match.names.get("O", ())}, match.circumstances
    if re.fullmatch(r"v?\d[\d.]*", subject.text):
        return False
    if "unsupported" in states and is_technology(subject.text):
        return False  # by the thing under discussion
    if "cancelled" in states and flags.times and subject.text.rpartition(" ")[2] in ("call", "meeting", "standup"):
        return False  # just the once
    if "merged" in states and (is_group(subject.text) or len(match.names["S"]) > 1):
        return False  # with another
    if subject.is_inferred:
        is_labelled = subject.phrase is None and referents.topic_is_sure and first_name_of(subject.text) is not None
        is_labelled |= subject.text == referents.speaker
        return not referents.is_someone(subject.text, strictly=not is_labelled)
    is_dated = referents.note.date is not None or referents.in_dated_entry or bool(flags.times)
    is_a_step = bool(states & _STEPS) and flags.tense == "present" and "perfect" not in flags and "now" not in flags
    if is_a_step and not (is_dated and referents.is_distinct(subject)):
        return False
    is_a_thing = subject.phrase is not None and subject.phrase.head in THINGS and " " in subject.text
    return referents.is_distinct(subject) or (is_dated and (is_a_thing or not states & _STEPS))


def _end_of_last_tie(subject: str, cue: Cue, referents: Referents) -> list[Statement]:
    """ "Ana joined Acme in 2019 and left in 2021"."""
    kinds = ("married_to",) if cue.predicate == "married_to" else ("works_at", "member_of")
    told = [s for s in referents.pronouns.just_told() if s.subject == subject and s.predicate in kinds]
    return [
        Statement(subject, last.predicate, last.object, Aspect.END) for last in told[-1:] if last.aspect != Aspect.END
    ]


def _whereabouts(statements: list[Statement], subject: Name, cue: Cue, referents: Referents) -> list[Statement]:
    """One note often cannot tell whether the "Marlow" that moved to Leeds is a person or a firm."""
    if not cue.of_anyone or not referents.may_be_person(subject.text) or referents.is_surely_someone(subject):
        return statements
    if referents.is_someone(subject.text, strictly=True) and cue.predicate == "lives_in":
        return statements
    return [replace(statement, predicate="lives_in", unsure=cue.predicate) for statement in statements]


def _is_named(name: Name, referents: Referents) -> bool:
    if name.text in (ME, WE) or name.is_inferred:
        return True
    bare = name.phrase is not None and not name.phrase.determiner and " " not in name.text
    return bare or GUARDS["named"](name, referents) or GUARDS["group"](name, referents) or name.is_proper


def _direct(cue: Cue, aspect: Aspect, subject: str, match: Match, sort: Sort) -> Iterator[Statement]:
    named = not sort.is_literal and sort not in (Sort.TASTE, Sort.VALUE)
    names = [name.text for name in match.names.get("O", ())]
    names = [match.post.title] if match.post and sort == Sort.TITLE else names
    values = [match.date] if match.date else [cue.value] if cue.value else names
    others = cue.also.split()
    for predicate in dict.fromkeys([cue.predicate, *others]):
        unsure = aspect == Aspect.END and predicate in others
        yield from (Statement(subject, predicate, value, aspect, named, only_ends=unsure) for value in values)
        yield from (Statement(subject, predicate, value, aspect, named, place) for value, place in match.elsewhere)
        for old in match.names.get("OLD", ()):
            yield Statement(subject, predicate, old.text, Aspect.END, named, only_ends=predicate in others)
    if cue.replaces and subject == WE and len(olds := match.names["OLD"]) == len(names) == 1:
        yield Statement(olds[0].text, "replaced_by", names[0], aspect)
    if cue.status:
        yield Statement(subject, "status", cue.status, aspect, named=False)


def _of_post(
    cue: Cue, aspect: Aspect, person: str, post: Post, match: Match, referents: Referents
) -> Iterator[Statement]:
    employer = next((name.text for name in match.names.get("O", ())), "")
    yield from statements_of_post(person, post, aspect, referents, employer, joins=cue.predicate != "role")
    for predecessor in match.names.get("OLD", ()) if cue.predicate == "role" else ():
        yield from statements_of_post(predecessor.text, post, Aspect.END, referents)
