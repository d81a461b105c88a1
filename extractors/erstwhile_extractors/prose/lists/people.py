"""Lists of people, with where they work or what they do: "Ana Ruiz (Acme)", "Treasurer: Raj Patel"."""

import re
from collections.abc import Iterator

from erstwhile_extractors.lexicon.given_names import is_given_name
from erstwhile_extractors.lexicon.words import (
    are_initials_of,
    could_be_person,
    is_group,
    is_organisation,
    word_set,
    words_in,
)
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.sections import is_name_like
from erstwhile_extractors.prose.constructions.posts import FIELDS
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact, person_in
from erstwhile_extractors.prose.lists.positions import titles_in
from erstwhile_extractors.prose.vocabulary.lexicon import FIRMS
from erstwhile_extractors.prose.vocabulary.places import is_well_known_place
from erstwhile_extractors.prose.vocabulary.titles import ONLY_RELATIONS, is_title_word, singular

_PRESENT = re.compile(r"(?i)\b(?:attend(?:ees|ance|ing)|participants|present|guests|speakers|roll call)\b")
_AT = re.compile(r" (?:at|@) ")
# What one is for the length of a meeting or a review.
_FOR_THE_DAY = word_set("approver editor moderator presenter reporter reviewer secretary speaker volunteer")
_NO_FIRM = word_set("""
    absent apologies chair guest he her him host independent individual late notes observer online remote self she they
    unaffiliated voting
""")


def read_person(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the employer and the roles that an entry gives a person."""
    parts = entry.parts
    if entry.period or not (entry.passage.block.kind == "item" or _is_a_signature(entry)) or len(parts) < 2:
        return
    referents = entry.referents
    in_attendance = any(_PRESENT.search(label) for label in entry.labels[:1])
    # Minutes that give "Ana Ruiz, Acme" a line of its own say who was there.
    is_bare = (
        len(parts) == 2
        and entry.text.plain[len(parts[0].plain) :].startswith((", ", " ("))
        and not entry.passage.block.parent
    )
    in_attendance |= is_bare and referents.note.kind != NoteKind.PAGE and is_given_name(parts[0].plain.split()[0])
    if (person := person_in(parts[0])) and not titles_in(parts[0]):
        if in_attendance or referents.people.is_someone(person):
            is_speech = entry.text.plain[len(parts[0].plain) :].startswith(":")
            yield from () if is_speech else _described(entry, person, parts[1:3], in_attendance)
    elif len(parts) == 2 and (person := person_in(parts[1])) and referents.people.is_someone(person):
        is_election = any(re.search(r"(?i)\b(?:officers?|elect\w+|board)\b", label) for label in entry.labels[:1])
        for title in titles_in(parts[0]):
            is_a_job = (
                " " in title
                and not is_given_name(title.split()[0])
                and title.istitle()
                and words_in(title)[-1] not in _FOR_THE_DAY | ONLY_RELATIONS
            )
            if (is_election or is_a_job) and _is_a_role(title):
                yield ListFact(person, "role", title, "title: name")


def _is_a_signature(entry: ListEntry) -> bool:
    """A line of its own: "Ana Ruiz, Staff Engineer, Acme"."""
    is_short = entry.passage.block.kind == "paragraph" and 2 <= len(entry.parts) <= 3
    return is_short and not entry.text.plain.endswith(".") and bool(titles_in(entry.parts[1].split(_AT)[0]))


def _described(entry: ListEntry, person: str, parts: list[Text], in_attendance: bool) -> Iterator[ListFact]:
    halves = [half for part in parts for half in part.split(_AT)]
    if person.startswith("@") and _spells_out_a_handle(halves[0].plain):
        return  # a handle, and the name behind it
    titles = [title for half in halves[:2] for title in titles_in(half) if not are_initials_of(title, person)]
    if not titles and not _is_a_firm(halves[0], entry, in_attendance):
        return
    firm = next((half.name for half in halves[:2] if _is_a_firm(half, entry, in_attendance)), "")
    if firm:
        yield ListFact(person, "works_at", firm, "name, firm")
    for title in filter(_is_a_role, titles):
        if words_in(title)[-1] not in _FOR_THE_DAY or not in_attendance:
            has_own_body = title.split()[0].isupper() and " " in title  # "(Acme, TAC Chair)"
            yield ListFact(person, "role", title, "name, title", qualifier="" if has_own_body else firm)


def _spells_out_a_handle(name: str) -> bool:
    is_shaped = " " in name and could_be_person(name) and not any(map(is_title_word, words_in(name)))
    return is_given_name(name.split()[0]) or (is_shaped and name.casefold() not in FIRMS | {"red hat"})


def _is_a_role(title: str) -> bool:
    is_a_relation = singular(title.casefold().partition(" of ")[0]) in ONLY_RELATIONS
    return not is_a_relation and words_in(title)[-1] not in ("member", "members")


def _may_be_a_title(part: Text, entry: ListEntry) -> bool:
    """A reading list gives an author, and a link on "High Output Management"."""
    return bool(part.whole("url")) and entry.referents.english.is_plain(part.name)


def _is_a_firm(part: Text, entry: ListEntry, in_attendance: bool) -> bool:
    name, words = part.name, words_in(part.name)
    if (
        not is_name_like(name)
        or not name[0].isupper()
        or titles_in(part)
        or is_group(name)
        or is_well_known_place(name)
    ):
        return False
    if name.casefold() in FIRMS or (is_organisation(name) and len(words) > 1 and not _may_be_a_title(part, entry)):
        return True
    is_other = not _NO_FIRM.isdisjoint(words) or name.casefold() in FIELDS or bool(part.whole("url", "link", "code"))
    # An acronym in the note's own name is the body that meets, and initials or a handle are no firm.
    is_own = set(words) & set(words_in(f"{entry.referents.note.name} {entry.parts[0].plain}"))
    is_handle = are_initials_of(name, entry.parts[0].plain) or any(
        word in name.casefold() for word in words_in(entry.parts[0].plain) if len(word) > 2
    )
    is_colleague = entry.referents.people.is_someone(name) or re.search(r"[\[\]]|\w- ", name)
    is_other |= name.isupper() and len(name) <= 4 and name.endswith(("C", "WG", "SIG"))  # a committee or a council
    return in_attendance and not (is_other or is_own or is_handle or is_colleague)
