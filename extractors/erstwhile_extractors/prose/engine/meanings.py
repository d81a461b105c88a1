"""Spells out the statements of a matched cue."""

import re
from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.prose.engine.matching import Match
from erstwhile_extractors.prose.engine.post_meanings import statements_of_post
from erstwhile_extractors.prose.engine.posts import Post
from erstwhile_extractors.prose.engine.subject_constraints import can_have
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.people import People
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import ProseStatement
from erstwhile_extractors.prose.vocabulary.cues import Aspect, Cue
from erstwhile_graph.model import Naming
from erstwhile_graph.names import WE
from erstwhile_graph.predicates import EntityType


def statements_of(cue: Cue, aspect: Aspect, match: Match, referents: Referents) -> list[ProseStatement]:
    """The statements that a matched cue makes, for each subject that can have its predicate."""
    statements: list[ProseStatement] = []
    if cue.predicate == "works_at" and len(match.names.get("O", ())) > 1:
        return []  # "joins Ana and Raj", "works at Marks and Spencer"
    for subject in match.names["S"]:
        if cue.predicate == "due":
            subject = replace(subject, text=re.sub(r"(?<=.) (?:deadline|due date)$", "", subject.text))
        if not can_have(subject, cue, match, referents):
            continue
        if "O" not in match.names and cue.predicate in ("works_at", "married_to"):
            statements += _end_of_last_tie(subject.text, cue, referents)
        elif cue.predicate != "role":
            is_rename = cue.predicate == Naming.RENAMED
            expected = EntityType.THING if is_rename else referents.note.vocabulary.named(cue.predicate).object
            direct = list(_direct(cue, aspect, subject.text, match, expected))
            statements += _whereabouts(direct, subject, cue, referents.people)
        if match.post and not (cue.written and cue.predicate != "role"):
            statements += _of_post(cue, aspect, subject.text, match.post, match, referents)
    return statements


def _end_of_last_tie(subject: str, cue: Cue, referents: Referents) -> list[ProseStatement]:
    """ "Ana joined Acme in 2019 and left in 2021"."""
    kinds = ("married_to",) if cue.predicate == "married_to" else ("works_at", "member_of")
    told = [s for s in referents.pronouns.just_told() if s.subject == subject and s.predicate in kinds]
    if not told or told[-1].aspect == Aspect.END:
        return []
    return [ProseStatement(subject, told[-1].predicate, told[-1].object, Aspect.END)]


def _whereabouts(statements: list[ProseStatement], subject: Name, cue: Cue, people: People) -> list[ProseStatement]:
    """One note often cannot tell whether the "Marlow" that moved to Leeds is a person or a firm."""
    if not cue.of_anyone or not people.may_be_person(subject.text) or people.is_surely_someone(subject):
        return statements
    if people.is_someone(subject.text, strictly=True) and cue.predicate == "lives_in":
        return statements
    return [replace(statement, predicate="lives_in", unsure=cue.predicate) for statement in statements]


def _direct(cue: Cue, aspect: Aspect, subject: str, match: Match, expected: EntityType) -> Iterator[ProseStatement]:
    named = not expected.is_literal and expected not in (EntityType.TASTE, EntityType.VALUE)
    names = [name.text for name in match.names.get("O", ())]
    names = [match.post.title] if match.post and expected == EntityType.TITLE else names
    values = [match.date] if match.date else [cue.value] if cue.value else names
    others = cue.also.split()
    for predicate in dict.fromkeys([cue.predicate, *others]):
        unsure = aspect == Aspect.END and predicate in others
        yield from (ProseStatement(subject, predicate, value, aspect, named, only_ends=unsure) for value in values)
        yield from (ProseStatement(subject, predicate, value, aspect, named, place) for value, place in match.elsewhere)
        for old in match.names.get("OLD", ()):
            yield ProseStatement(subject, predicate, old.text, Aspect.END, named, only_ends=predicate in others)
    if cue.replaces and subject == WE and len(olds := match.names["OLD"]) == len(names) == 1:
        yield ProseStatement(olds[0].text, "replaced_by", names[0], aspect)
    if cue.status:
        yield ProseStatement(subject, "status", cue.status, aspect, named=False)


def _of_post(
    cue: Cue, aspect: Aspect, person: str, post: Post, match: Match, referents: Referents
) -> Iterator[ProseStatement]:
    employer = next((name.text for name in match.names.get("O", ())), "")
    yield from statements_of_post(person, post, aspect, referents, employer, joins=cue.predicate != "role")
    for predecessor in match.names.get("OLD", ()) if cue.predicate == "role" else ():
        yield from statements_of_post(predecessor.text, post, Aspect.END, referents)
