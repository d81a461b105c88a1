"""Reads the lists, and looks names up in them."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from erstwhile_graph.names import name_key

_INTERIM = re.compile(r"^(?:acting|interim) ")
_OF_THE_BOARD = re.compile(r"^board | of the board$")
_VERSION = re.compile(r" v?\d[\w.]*(?: lts)?$")
_OF_ONE_HOLDER = ("chair", "deputy", "elected", "executive", "head")


class Entry(NamedTuple):
    """One line of a list."""

    kind: str  # the section that it stands in
    names: tuple[str, ...]  # as keys, the main one first


class Title(NamedTuple):
    """An office or a side duty. A job title is neither."""

    key: str  # the same for all its names
    kind: str
    is_interim: bool

    @property
    def value(self) -> str:
        """Its key as the value of a fact."""
        return f"interim {self.key}" if self.is_interim else self.key

    @property
    def is_an_office(self) -> bool:
        return self.kind in _OF_ONE_HOLDER

    @property
    def is_a_job(self) -> bool:
        return self.kind == "executive" or (self.kind == "head" and self.key != "president")

    @property
    def leads(self) -> bool:
        return self.kind in ("chair", "head")


@lru_cache(maxsize=4096)
def title_of(name: str) -> Title | None:
    """The office or side duty that a role is, if any."""
    key, titles = name_key(name), _read("titles")
    bare = _INTERIM.sub("", key)
    if entry := titles.get(bare) or titles.get(_OF_THE_BOARD.sub("", bare)):
        return Title(entry.names[0], entry.kind, bare != key)
    last = titles.get(bare.rpartition(" ")[2])
    is_a_duty = (last and last.kind == "duty") or (bare.startswith("co") and bare[2:].lstrip() in titles)
    return Title(bare, "duty", bare != key) if is_a_duty else None


def is_office(name: str) -> bool:
    """Whether a role is an office."""
    return bool((title := title_of(name)) and title.is_an_office)


def names_of_title(name: str) -> list[str]:
    """The keys under which notes may name a title, also for one who holds it for the time being."""
    title = title_of(name)
    entry = title and _read("titles").get(title.key)
    names = entry.names if entry else (name_key(name),)
    forms = ("{}", "board {}", "{} of the board") if title and title.is_an_office else ("{}",)
    return [lead + form.format(each) for each in names for form in forms for lead in ("", "acting ", "interim ")]


def usual_names(key: str) -> tuple[str, ...]:
    """All the names of a well-known tool or body, the main one first. Empty for any other name."""
    entry = _read("names").get(key)
    return entry.names if entry and len(entry.names) > 1 else ()


def kind_of_tool(key: str) -> str | None:
    """Such as `host`, `system` or `runtime`, with or without a version after the name."""
    entry = _read("names").get(key) or _read("names").get(_VERSION.sub("", key))
    return entry.kind if entry else None


def country_of(place: str) -> str | None:
    """The country of a well-known place, or of one that is written with it: "Ely, England"."""
    entry = _read("places").get(place) or _read("places").get(place.rpartition(", ")[2])
    return entry.kind if entry else None


def is_country(place: str) -> bool:
    """Whether a key is one of a country's own names."""
    entry = _read("places").get(place)
    return entry is not None and entry.kind == entry.names[0]


def states() -> dict[str, Entry]:
    """The well-known statuses, each with its stage."""
    return _read("states")


@cache
def words_of_change(predicate: str) -> list[str]:
    """Those after which a value of this predicate may no longer hold."""
    return [entry.names[0] for entry in _entries("changes") if predicate in entry.kind.split()]


@cache
def _read(name: Literal["names", "places", "states", "titles"]) -> dict[str, Entry]:
    return {key: entry for entry in _entries(name) for key in entry.names}


def _entries(name: str) -> Iterator[Entry]:
    kind = ""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as lines:
        for line in map(str.strip, lines):
            if line.startswith("["):
                kind = line.strip("[]")
            elif line and not line.startswith("#"):
                yield from (Entry(kind, tuple(thing.split(", "))) for thing in line.split("; "))
