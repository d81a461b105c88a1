"""Finds the further names that a note gives: handles, initials, and its writer's own."""

import re

from erstwhile_extractors.lexicon.name_shapes import first_name_of, is_given_name
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.model import Naming
from erstwhile_graph.names import ME, WE

_WORD = r"[^\W\d_a-z](?:\.|[\w'’-]*(?:\.\w+)*)"
_NAME = rf"{_WORD}(?: (?:(?:van|von|de|der|da|del|of|for) )?{_WORD}){{0,5}}"
_WITH_HANDLE = re.compile(rf"(?<![\w@])(?P<name>{_NAME})(?: \((?P<aside>@[\w-]+)[,)]| (?P<handle>@[\w-]+)(?= \(|$))")
_WITH_INITIALS = re.compile(rf"(?<!\w)(?P<name>{_NAME}) \((?P<initials>[A-Z]{{3,6}})\)")
_MY_NAME = re.compile(
    rf"(?:^(?P<label>(?i:(?:full )?name)::?)|\b(?P<said>[Mm]y name is)|\bI am|\bI['’]m) (?P<name>{_NAME})(?<!['’]s)"
)
_OUR_NAME = re.compile(rf"\b(?:[Hh]ere at|We at|We are|We['’]re) (?:the )?(?P<name>{_NAME})(?=[.,]| we\b|$)")
_FRONT_PAGE = re.compile(r"(?i)(?:(?:content|docs|pages|src)/)?(?:about(?:[ _-]us)?|_?index|readme)\.\w+")
_LONGEST = 2000  # characters of a passage that are searched


def read_other_names(claims: Claims, passages: list[Passage]) -> None:
    """Adds the claims that join such names to the full ones."""
    note = claims.note
    is_front_page = _FRONT_PAGE.fullmatch(note.path) and not note.date
    own = [entry.value for entry in note.values("name")] if note.is_about_me else []
    for passage in passages:
        text = passage.text.plain[:_LONGEST]
        for match in _WITH_HANDLE.finditer(text) if "@" in text else ():
            if first_name_of(match["name"]) and (match["aside"] or not match.start()):
                claims.name_person(match["name"], handle=match["aside"] or match["handle"])
        for match in _WITH_INITIALS.finditer(text) if "(" in text else ():
            if (name := _spelled_by(match["initials"], match["name"].split())) and not is_given_name(name.split()[0]):
                claims.name(Naming.SHORT, name, match["initials"], passage.line)
        if passage.block.quoted or '"' in text or "“" in text:
            continue
        for match in (
            _MY_NAME.finditer(text) if (is_front_page or note.is_about_me) and not passage.setting.topic else ()
        ):
            is_a_name = first_name_of(match["name"]) and is_given_name(match["name"].split()[0])
            if match["said"] or (note.is_about_me and (match["label"] or is_a_name)):
                own.append(match["name"])
        for match in _OUR_NAME.finditer(text) if is_front_page else ():
            claims.name(Naming.SHORT, match["name"], WE, passage.line)
    for name in own[:1]:
        claims.name(Naming.SHORT, name, ME)
        claims.name_person(name)


def _spelled_by(initials: str, words: list[str]) -> str | None:
    """The last words that have these initials. A pronoun stands for nothing else."""
    for start in range(len(words) - 1) if initials.casefold() not in FUNCTION_WORDS else ():
        if "".join(word[0] for word in words[start:] if word[0].isupper()) == initials and words[start][0].isupper():
            return " ".join(words[start:])
    return None
