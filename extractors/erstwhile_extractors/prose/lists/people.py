"""Lists of people with where they work or what they do, and the lines of a CV."""

import re
from collections.abc import Iterator

from erstwhile_extractors.lexicon import name_shapes
from erstwhile_extractors.lexicon.name_shapes import are_initials_of, is_given_name
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, SCHOOLS, word_set, words_in
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.sections import SECTION_WORDS, is_name_like
from erstwhile_extractors.prose.engine.posts import FIELDS
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact, person_in
from erstwhile_extractors.prose.vocabulary import lexicon
from erstwhile_extractors.prose.vocabulary.lexicon import is_title_word, is_well_known_place
from erstwhile_graph.names import ME

_PRESENT = re.compile(r"(?i)\b(?:attend(?:ees|ance|ing)|participants|present|guests|speakers|roll call)\b")
_AT = re.compile(r" (?:at|@) ")
# What one is for the length of a meeting or a review.
_FOR_THE_DAY = word_set("approver editor moderator presenter reporter reviewer secretary speaker volunteer")
_NO_FIRM = word_set("""
    absent apologies chair guest he her him host independent individual late notes observer online remote self she they
    unaffiliated voting
""")
_CAREER = re.compile(r"(?i)\b(?:career|education|employment|experience|jobs|positions|posts|roles|work history)\b")
_TITLES = re.compile(r" (?:&|/|and) ")
_IN_A_NAME = ("and", "for", "of", "on", "the", "to")
_DEGREE = re.compile(r"(?i)\b(?:ph\.?d|[bm]\.?(?:sc|a|s|eng)|mba|bachelor|master)\b")
_RETURN = re.compile(r"^(?:Return to|Loan to|Back to|Second (?:stint|spell) (?:at|with)) (?:the )?")
_NO_CLUB = SECTION_WORDS | word_set(
    "breakthrough coaching college comeback injuries injury retirement season seasons years youth"
)
_LONGEST = 10  # words of a title


def read_person(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the employer and the roles that an entry gives a person."""
    parts = entry.parts
    if entry.period or not (entry.passage.block.kind == "item" or _is_a_signature(entry)) or len(parts) < 2:
        return
    referents = entry.referents
    in_attendance = any(_PRESENT.search(label) for label in entry.labels[:1])
    # Minutes that give "Ana Ruiz, Acme" a line of its own say who was there.
    after_the_name = entry.text.plain[len(parts[0].plain) :]
    is_bare = len(parts) == 2 and after_the_name.startswith((", ", " (")) and not entry.passage.block.parent
    in_attendance |= is_bare and referents.note.kind != NoteKind.PAGE and is_given_name(parts[0].plain.split()[0])
    if (person := person_in(parts[0])) and not _titles_in(parts[0]):
        is_speech = after_the_name.startswith(":")
        if (in_attendance or referents.people.is_someone(person)) and not is_speech:
            yield from _described(entry, person, parts[1:3], in_attendance)
    elif len(parts) == 2 and (person := person_in(parts[1])) and referents.people.is_someone(person):
        is_election = any(re.search(r"(?i)\b(?:officers?|elect\w+|board)\b", label) for label in entry.labels[:1])
        for title in _titles_in(parts[0]):
            is_shaped = " " in title and not is_given_name(title.split()[0]) and title.istitle()
            is_a_job = is_shaped and words_in(title)[-1] not in _FOR_THE_DAY | lexicon.ONLY_RELATIONS
            if (is_election or is_a_job) and _is_a_role(title):
                yield ListFact(person, "role", title, "title: name")


def _is_a_signature(entry: ListEntry) -> bool:
    """A line of its own: "Ana Ruiz, Staff Engineer, Acme"."""
    is_short = entry.passage.block.kind == "paragraph" and 2 <= len(entry.parts) <= 3
    return is_short and not entry.text.plain.endswith(".") and bool(_titles_in(entry.parts[1].split(_AT)[0]))


def _described(entry: ListEntry, person: str, parts: list[Text], in_attendance: bool) -> Iterator[ListFact]:
    halves = [half for part in parts for half in part.split(_AT)]
    if person.startswith("@") and _spells_out_a_handle(halves[0].plain):
        return  # a handle, and the name behind it
    titles = [title for half in halves[:2] for title in _titles_in(half) if not are_initials_of(title, person)]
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
    is_shaped = " " in name and name_shapes.could_be_person(name) and not any(map(is_title_word, words_in(name)))
    return is_given_name(name.split()[0]) or (is_shaped and name.casefold() not in lexicon.FIRMS | {"red hat"})


def _is_a_role(title: str) -> bool:
    is_a_relation = lexicon.singular(title.casefold().partition(" of ")[0]) in lexicon.ONLY_RELATIONS
    return not is_a_relation and words_in(title)[-1] not in ("member", "members")


def _may_be_a_title(part: Text, entry: ListEntry) -> bool:
    """A reading list gives an author, and a link on "High Output Management"."""
    return bool(part.whole("url")) and entry.referents.english.is_plain(part.name)


def _is_a_firm(part: Text, entry: ListEntry, in_attendance: bool) -> bool:
    name, words = part.name, words_in(part.name)
    is_a_name = is_name_like(name) and name[0].isupper()
    if not is_a_name or _titles_in(part) or name_shapes.is_group(name) or is_well_known_place(name):
        return False
    is_named_like_one = name_shapes.is_organisation(name) and len(words) > 1
    if name.casefold() in lexicon.FIRMS or (is_named_like_one and not _may_be_a_title(part, entry)):
        return True
    is_other = not _NO_FIRM.isdisjoint(words) or name.casefold() in FIELDS or bool(part.whole("url", "link", "code"))
    # An acronym in the note's own name is the body that meets, and initials or a handle are no firm.
    is_own = set(words) & set(words_in(f"{entry.referents.note.name} {entry.parts[0].plain}"))
    person = entry.parts[0].plain
    is_handle = are_initials_of(name, person) or any(w in name.casefold() for w in words_in(person) if len(w) > 2)
    is_colleague = entry.referents.people.is_someone(name) or re.search(r"[\[\]]|\w- ", name)
    is_other |= name.isupper() and len(name) <= 4 and name.endswith(("C", "WG", "SIG"))  # a committee or a council
    return in_attendance and not (is_other or is_own or is_handle or is_colleague)


def read_position(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the employer or school, and the roles, of a dated line of a CV."""
    if not entry.period or not (person := _whose(entry)) or not entry.parts:
        return
    if entry.passage.block.kind == "heading" and entry.referents.portrait.is_sporting and len(entry.parts) == 1:
        yield from _time_at_a_club(entry, person)
    parts = [half.strip(".") for part in entry.parts[:3] for half in part.split(_AT)]
    title = next((part for part in parts[:2] if _titles_in(part) or _DEGREE.search(part.plain)), None)
    if title is None:
        return
    others = (part for part in parts[:2] if part is not title and _is_a_body(part))
    body = next((part.name for part in others), "")
    is_study = bool(_DEGREE.search(title.plain) or "student" in words_in(title.plain))
    if body and (not is_study or not SCHOOLS.isdisjoint(words_in(body))):
        yield ListFact(person, "studied_at" if is_study else "works_at", body, "position", entry.period)
    for one in _titles_in(title):
        yield ListFact(person, "role", one, "position", entry.period, qualifier=body)


def _time_at_a_club(entry: ListEntry, player: str) -> Iterator[ListFact]:
    """Reads a heading of a player's article that gives a club and its years."""
    club = _RETURN.sub("", entry.parts[0].name)
    words = words_in(club)
    if all(word[0].isupper() or word[0].isdigit() for word in club.split()) and _NO_CLUB.isdisjoint(words):
        is_coaching = any(re.search(r"(?i)coach|manager", label) for label in entry.labels[:1])
        if is_coaching:
            yield ListFact(club, "led_by", player, "heading with years", entry.period)
        else:
            yield ListFact(player, "member_of", club, "heading with years", entry.period)


def _titles_in(text: Text) -> list[str]:
    """The job titles, if a text is nothing but those: "Developer & Team Lead", "Minister of Health and Sport"."""
    words = text.plain.casefold().split()
    if len(words) > _LONGEST or not (FUNCTION_WORDS - set(_IN_A_NAME)).isdisjoint(words):
        return []
    halves = [half.name for half in text.split(_TITLES)]
    return halves if all(map(_is_title, halves)) else [text.name] if _is_title(text.plain) else []


def _is_title(title: str) -> bool:
    words = re.split(r" (?:of|for|to) ", title.casefold())[0].split()
    if not 0 < len(words) <= 6 or words[0] in FUNCTION_WORDS or re.fullmatch(r"\w\.", words[0]):
        return False
    if "member" in words[:-1]:
        return False
    return is_title_word(words[-1]) or (any(map(is_title_word, words[1:3])) and title.istitle())


def _whose(entry: ListEntry) -> str | None:
    referents = entry.referents
    if referents.people.page_is_person:
        return referents.note.name
    is_career = any(_CAREER.search(label) for label in entry.labels)
    return ME if referents.note.is_about_me or (is_career and referents.note.name.casefold() == "about") else None


def _is_a_body(part: Text) -> bool:
    words = part.plain.split()
    is_named = all(not word[0].islower() or word in _IN_A_NAME for word in words) or part.whole("link", "url")
    return bool(is_named) and len(words) <= 7 and not is_well_known_place(part.plain) and part.plain != "Remote"
