"""Cuts a list of names at its separators. A comma may also stand inside a name, or between a title and its body."""

import re

from erstwhile_extractors.lexicon.name_shapes import NAME_PARTICLES, could_be_person, is_given_name, is_group
from erstwhile_extractors.lexicon.words import ORGANISATIONS, SCHOOLS, word_set, words_in
from erstwhile_extractors.markdown.text import Span, Text
from erstwhile_extractors.note.sections import is_name_like, only_divides

_BETWEEN_PEOPLE = re.compile(r" *; *| (?:and|&) ")
_INITIAL = re.compile(r"(?:^|[ .-])[^\W\d_]\.$")
_HANDLE = re.compile(r"(?<=[\w.]) +@[\w.-]*\w$")
_TAG = re.compile(r"(?<![^\s,;])#([^\W\d][\w/-]*)?")
_AT = re.compile(r" (?:at|@) ")
_COMMA = re.compile(r", ")
_HIGHER_SCHOOLS = word_set("college institute university")
_DEPARTMENTS = word_set("""
    ai analytics android billing brand cloud compliance core design energy finance growth hr ios it legal logistics
    media ml mobile payments policy qa quality research risk sales search security services software solutions strategy
    support systems talent web
""")
_OCCUPATION = re.compile(r"\w+(?:er|or|ist|ant|ent|ian|ect)|c\wo|[se]?vp|chair|head|lead|coach|fellow|poet|staff|ii+")


def surnames_first(text: Text, is_one: bool) -> list[Text]:
    """The people in "Halloran, Maeve T.; Okoro, Ben", with their given names first. Empty if it is no such list.

    "Brask, Hedda" may as well be two people, so it counts only if `is_one` says that the field holds one.
    """
    parts = [part.split(_COMMA) for part in text.split(_BETWEEN_PEOPLE)] if not text.links else []
    pairs = [(part[0].plain, part[1].plain) for part in parts if len(part) == 2]
    if not pairs or len(pairs) < len(parts) or not all(_may_be_inverted(*pair) for pair in pairs):
        return []
    surname, given = pairs[0]
    is_sure = len(pairs) > 1 or _INITIAL.search(given) or (is_one and not is_given_name(surname) and " " not in given)
    return [Text(f"{given} {surname}") for surname, given in pairs] if is_sure else []


def _may_be_inverted(surname: str, given: str) -> bool:
    is_one_word = sum(word.casefold() not in NAME_PARTICLES for word in surname.split()) == 1
    is_a_suffix = given.rstrip(".") in ("Jr", "Sr", "PhD") or given.casefold() in _DEPARTMENTS
    return is_one_word and not is_a_suffix and could_be_person(f"{given} {surname}") and not _is_a_firm(given)


def is_one_campus(text: Text) -> bool:
    """Whether a text is a school and its town, as "University of California, Berkeley" is."""
    parts = [part.plain for part in text.split(_COMMA)]
    if len(parts) != 2 or text.links or _HIGHER_SCHOOLS.isdisjoint(words_in(parts[0])):
        return False
    return parts[1].istitle() and is_name_like(parts[1]) and (SCHOOLS | ORGANISATIONS).isdisjoint(words_in(parts[1]))


def without_handle(text: Text) -> Text:
    """The name in "Ana Ruiz @aruiz"."""
    handle = text.find(_HANDLE)
    return text.cut(0, handle.start()) if handle and could_be_person(text.plain[: handle.start()]) else text


def tags_as_links(text: Text) -> Text:
    """Turns `#Redis #[[Apache Kafka]]` into two links. A tag that follows a value only labels it, and stays."""
    tags = list(text.find_all(_TAG)) if text.plain.startswith("#") else []
    linked = {link.start for link in text.links}
    for tag in reversed(tags):
        if tag.start() + 1 in linked:
            text = text.without(tag.start(), tag.start() + 1)
        elif tag[1]:
            spans = tuple(sorted((*text.spans, Span(tag.start() + 1, tag.end(), "link", tag[1]))))
            text = Text(text.plain, spans).without(tag.start(), tag.start() + 1)
    return text


def title_and_body(text: Text) -> tuple[Text, str, bool]:
    """Splits "Researcher at Oakline" or "Researcher, Oakline". Also tells whether the body is surely the employer.

    After a comma it may be a department, which is a part of the title: "Director, Sales".
    """
    if (at := text.find(_AT)) and (body := text.cut(at.end()).split(_COMMA)):
        return text.cut(0, at.start()), body[0].name, True
    parts = text.split(_COMMA)
    if len(parts) != 2:
        return text, "", False
    title, name = parts[0], parts[1].name
    words = words_in(name)
    if _is_a_firm(name) or parts[1].whole("link"):
        return title, name, _is_a_firm(name)
    is_unit = only_divides(name) or is_group(name) or not _DEPARTMENTS.isdisjoint(words)
    if is_unit or not is_name_like(name) or _OCCUPATION.fullmatch(words[-1]):
        return text, "", False
    return title, name, False


def _is_a_firm(name: str) -> bool:
    words = words_in(name)
    has_its_kind = not (ORGANISATIONS - _DEPARTMENTS - {"engineering"} | _HIGHER_SCHOOLS).isdisjoint(words)
    return has_its_kind and name[:1].isupper()
