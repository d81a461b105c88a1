"""The lines of a CV: "Backend Engineer at Acme | 2019–2022"."""

import re
from collections.abc import Iterator

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, SCHOOLS, word_set, words_in
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.sections import SECTION_WORDS
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact
from erstwhile_extractors.prose.vocabulary.places import is_well_known_place
from erstwhile_extractors.prose.vocabulary.titles import is_title_word
from erstwhile_graph.names import ME

_CAREER = re.compile(r"(?i)\b(?:career|education|employment|experience|jobs|positions|posts|roles|work history)\b")
_AT = re.compile(r" (?:at|@) ")
_TITLES = re.compile(r" (?:&|/|and) ")
_IN_A_NAME = ("and", "for", "of", "on", "the", "to")
_DEGREE = re.compile(r"(?i)\b(?:ph\.?d|[bm]\.?(?:sc|a|s|eng)|mba|bachelor|master)\b")
_RETURN = re.compile(r"^(?:Return to|Loan to|Back to|Second (?:stint|spell) (?:at|with)) (?:the )?")
_NO_CLUB = SECTION_WORDS | word_set(
    "breakthrough coaching college comeback injuries injury retirement season seasons years youth"
)
_LONGEST = 10  # words of a title


def read_position(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the employer or school, and the roles, of a dated line of a CV."""
    if not entry.period or not (person := _whose(entry)) or not entry.parts:
        return
    if entry.passage.block.kind == "heading" and entry.referents.portrait.is_sporting and len(entry.parts) == 1:
        yield from _time_at_a_club(entry, person)
    parts = [half.strip(".") for part in entry.parts[:3] for half in part.split(_AT)]
    title = next((part for part in parts[:2] if titles_in(part) or _DEGREE.search(part.plain)), None)
    if title is None:
        return
    others = (part for part in parts[:2] if part is not title and _is_a_body(part))
    body = next((part.name for part in others), "")
    is_study = bool(_DEGREE.search(title.plain) or "student" in words_in(title.plain))
    if body and (not is_study or not SCHOOLS.isdisjoint(words_in(body))):
        yield ListFact(person, "studied_at" if is_study else "works_at", body, "position", entry.period)
    for one in titles_in(title):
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


def titles_in(text: Text) -> list[str]:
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
