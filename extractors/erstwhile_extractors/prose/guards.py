"""Tests that a cue can put on a name, where one verb has several meanings: "joined Acme", "joined the choir"."""

import re
from collections.abc import Callable

from erstwhile_extractors.prose.lexicon import PLATFORMS, TOOLS
from erstwhile_extractors.prose.referents import Name, Referents
from erstwhile_extractors.words import (
    ENVIRONMENTS,
    EVENTS,
    SCHOOLS,
    THINGS,
    could_be_person,
    is_group,
    is_organisation,
    word_set,
    words_in,
)
from erstwhile_graph.names import ME, WE

_SITES = word_set("bay building campus floor hall lab office room site warehouse wing")
_BRANCHES = word_set("main master trunk develop head core")


def _head(name: Name) -> str:
    return (words_in(name.text) or [""])[-1]


def _group(name: Name, referents: Referents) -> bool:
    articled = name.phrase is not None and name.phrase.determiner == "the"
    plural = articled and name.text.endswith("s") and not is_organisation(name.text)  # "the Fellside Runners"
    page_is_team = name.text == referents.note.name and bool({"team", "teams"} & referents.note.labels)
    return is_group(name.text) or plural or page_is_team


def _geography(name: Name, referents: Referents) -> bool:
    unlikely = _tool(name, referents) or is_organisation(name.text) or is_group(name.text)
    return not unlikely and referents.english.kind_of(name.text) in ("GPE", "LOC")


def _employer(name: Name, referents: Referents) -> bool:
    other = (
        _group(name, referents)
        or _head(name) in EVENTS | THINGS - {"system"}
        or name.text.casefold() in ("home", "zoom")
    )
    return not other and not _geography(name, referents) and not _surely_a_person(name, referents)


def _surely_a_person(name: Name, referents: Referents) -> bool:
    return name.text == ME or name.text.startswith("@") or name.text in referents.claims.people.values()


def _platform(name: Name, referents: Referents) -> bool:
    return not PLATFORMS.isdisjoint(name.text.casefold().split())


def _tool(name: Name, referents: Referents) -> bool:
    coded = name.phrase is not None and name.phrase.marked and name.text.islower()
    return (
        coded or name.text.casefold().split()[0] in TOOLS | PLATFORMS or bool(re.search(r"[a-z][A-Z]|\.\w", name.text))
    )


def _place(name: Name, referents: Referents) -> bool:
    other = _tool(name, referents) or is_organisation(name.text) or _group(name, referents)
    return (
        not other and _head(name) not in THINGS | EVENTS | ENVIRONMENTS.keys() and not _surely_a_person(name, referents)
    )


def _person(name: Name, referents: Referents) -> bool:
    return referents.may_be_person(name.text) and name.text != WE


def _resident(name: Name, referents: Referents) -> bool:
    words = name.text.split()
    plain_words = len(words) > 1 and all(map(referents.english.is_word, words))
    return _person(name, referents) and (not plain_words or referents.is_someone(name.text))


def _work(name: Name, referents: Referents) -> bool:
    """Something that can have a status or an owner."""
    phrase = name.phrase
    if phrase is None or phrase.pronoun or phrase.marked or _head(name) in THINGS or re.search(r"\d", name.text):
        return name.text != WE and not _surely_a_person(name, referents)
    if phrase.proper:
        return not (" " in name.text and referents.is_someone(name.text)) and not _surely_a_person(name, referents)
    return phrase.determiner in ("the", "") and (
        len(phrase.words) > 1 or not referents.english.is_word(name.text) or not phrase.determiner
    )


def _named(name: Name, referents: Referents) -> bool:
    return (name.is_proper or _head(name) in THINGS or "-" in name.text) and _work(name, referents)


def _dependency(name: Name, referents: Referents) -> bool:
    return _named(name, referents) or (" " not in name.text and not referents.english.is_word(name.text))


GUARDS: dict[str, Callable[[Name, Referents], bool]] = {
    "chooser": lambda name, referents: name.text in (ME, WE) or not referents.is_someone(name.text),
    "company": lambda name, referents: is_organisation(name.text) and not is_group(name.text),
    "dependency": _dependency,
    "employer": _employer,
    "firm": lambda name, referents: (
        name.is_proper
        and _employer(name, referents)
        and (is_organisation(name.text) or not (" " in name.text and referents.is_someone(name.text)))
    ),
    "geography": _geography,
    "group": _group,
    "host": lambda name, referents: name.text.casefold() not in ENVIRONMENTS and not _surely_a_person(name, referents),
    "led": lambda name, referents: _group(name, referents) or (_named(name, referents) and _head(name) not in EVENTS),
    "maker": lambda name, referents: (
        name.text == ME or is_group(name.text) or is_organisation(name.text) or referents.is_someone(name.text)
    ),
    "named": _named,
    "party": lambda name, referents: (
        is_group(name.text) or (referents.is_someone(name.text) and not _geography(name, referents))
    ),
    "person": _person,
    "place": _place,
    "platform": _platform,
    "resident": _resident,
    "school": lambda name, referents: not SCHOOLS.isdisjoint(words_in(name.text)),
    "site": lambda name, referents: (
        not _SITES.isdisjoint(words_in(name.text))
        or _geography(name, referents)
        or (_place(name, referents) and could_be_person(name.text) and referents.english.kind_of(name.text) == "FAC")
    ),
    "someone": lambda name, referents: (
        referents.is_someone(name.text) or (name.phrase is not None and name.phrase.pronoun in ("he", "she"))
    ),
    "thing": lambda name, referents: not _resident(name, referents) and name.text != WE,
    "ticket": lambda name, referents: bool(re.search(r"^[A-Z]+-\d+$|#\d+$|\b(?:ticket|task|issue|bug)\b", name.text)),
    "tool": _tool,
    "unplaced": lambda name, referents: (
        not _geography(name, referents) and not is_group(name.text) and name.text.casefold() not in ENVIRONMENTS
    ),
    "whole": lambda name, referents: (
        (name.is_proper or _head(name) in THINGS or is_group(name.text)) and name.text.casefold() not in _BRANCHES
    ),
    "work": _work,
}
