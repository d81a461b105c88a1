"""Pairs of entities that look like one, with the evidence. Nothing here merges them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import cached_property, lru_cache, partial
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

from erstwhile_graph.findings.census import Census, Named, is_stated
from erstwhile_graph.ids import content_id
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Page, Proposal, Side, Source
from erstwhile_graph.resolve.results import ResolvedFact

Words: TypeAlias = tuple[str, ...]

_WORD = re.compile(r"\d+(?:[.-]\d+)*|(?:(?!\d)[^\s.,:;'\"“”()\[\]/_–—-])+")
_CROWD = 40  # so many names on one pattern are a series, and no slip
# fmt: off
_SHORT_FOR = {
    "&": "and", "acct": "account", "admin": "administration", "app": "application", "arch": "architecture",
    "assoc": "association", "auth": "authentication authorization", "cfg": "config", "config": "configuration",
    "corp": "corporation", "db": "database", "dept": "department", "dev": "development", "docs": "documentation",
    "eng": "engineering", "env": "environment", "govt": "government", "grp": "group", "gw": "gateway",
    "infra": "infrastructure", "inst": "institute", "intl": "international", "k8s": "kubernetes", "lab": "laboratory",
    "lib": "library", "ltd": "limited", "mgmt": "management", "mgr": "manager", "mktg": "marketing",
    "ops": "operations", "org": "organisation organization", "pkg": "package", "prod": "production", "proj": "project",
    "repo": "repository", "srv": "server service", "st": "saint street", "svc": "service", "svcs": "services",
    "sys": "system", "uni": "university", "univ": "university",
}
# fmt: on
_LEGAL_FORMS = {"inc", "ltd", "llc", "gmbh", "corp", "corporation", "limited", "plc"}
_KINDS = {"team", "service", "project", "app"}
_SMALL_WORDS = {"of", "and", "for", "the", "&"}
_QUOTES = 3
_SHARED = 5
_KEPT = 200  # names whose facts are at hand, since one may be in many pairs


class Strength(IntEnum):
    """How alike two names are, and so how much else it takes to propose a merge."""

    SAME_WORDS = 0  # enough even if each name has a page
    CLOSE = 1  # enough unless each has a page
    LOOSE = 2  # the notes must also use both in the same way
    GUESS = 3  # the notes must also say one same thing of both


class Lookalike(NamedTuple):
    """Two names that may be spellings of one, and why."""

    one: str
    other: str
    reason: str
    strength: Strength


def lookalikes(keys: Iterable[str]) -> list[Lookalike]:
    """The pairs of names that look alike, each with its best reason. Only names that share a pattern are compared."""
    words = {key: found for key in sorted(keys) if (found := _words(key)) and len(key) <= 80}
    found_pairs: dict[frozenset[str], Lookalike] = {}
    for rule in (_respelled, _one_word_apart, _one_word_more, _initials):
        for lookalike in rule(words):
            if _numbers(words[lookalike.one]) == _numbers(words[lookalike.other]):
                found_pairs.setdefault(frozenset(lookalike[:2]), lookalike)
    return list(found_pairs.values())


def _words(key: str) -> Words:
    plain = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", key))
    return tuple(_WORD.findall(unicodedata.normalize("NFC", plain)))


def _numbers(words: Words) -> list[str]:
    return [word for word in words if word[0].isdigit()]


def _sharing(words: dict[str, Words], patterns: Callable[[Words], Iterable[object]]) -> Iterator[tuple[str, str]]:
    first: dict[object, str] = {}
    groups: dict[object, list[str]] = {}  # only of the few patterns that come twice
    for key, own in words.items():
        for pattern in patterns(own):
            if pattern in first:
                groups.setdefault(pattern, [first[pattern]]).append(key)
            else:
                first[pattern] = key
    for keys in groups.values():
        yield from combinations(dict.fromkeys(keys), 2) if len(keys) <= _CROWD else ()


def _respelled(words: dict[str, Words]) -> Iterator[Lookalike]:
    for one, other in _sharing(words, lambda own: ["".join(own)]):
        # `.NET` is not `net`, nor `-5` `5`.
        if len("".join(words[one])) > 2 and one[0].isalnum() == other[0].isalnum():
            yield Lookalike(one, other, "They differ only in spaces, accents or punctuation.", Strength.SAME_WORDS)
    for one, other in _sharing(words, lambda own: [tuple(sorted(own))] if len(own) in (2, 3) else []):
        strength = Strength.SAME_WORDS if "," in one + other else Strength.GUESS
        yield Lookalike(one, other, "They have the same words in another order.", strength)


def _one_word_apart(words: dict[str, Words]) -> Iterator[Lookalike]:
    """A few names at a time, since each has dozens of patterns."""
    for place in range(max(map(len, words.values()), default=0)):
        by_the_rest: dict[Words, list[str]] = defaultdict(list)
        for key, own in words.items():
            if place < len(own):
                by_the_rest[own[:place] + own[place + 1 :]].append(key)
        for rest, keys in (group for group in by_the_rest.items() if len(group[1]) > 1):
            for one, other in _sharing({key: words[key] for key in keys}, partial(_forms, place)):
                short, long = sorted((words[one][place], words[other][place]), key=len)
                if short != long and (why := _why_alike(short, long, alone=not rest)):
                    yield Lookalike(one, other, *why)


def _forms(place: int, own: Words) -> Iterator[object]:
    word = own[place]
    if len(own) > 1:
        yield "initial", word[0]
    yield from (word, *_SHORT_FOR.get(word, "").split())
    # Words that are one slip apart agree once a letter is dropped from each.
    yield from (word[:at] + word[at + 1 :] for at in range(len(word)) if len(word) > 3)
    if word.endswith("ies"):
        yield f"{word[:-3]}y"


def _why_alike(short: str, long: str, alone: bool) -> tuple[str, Strength] | None:
    from rapidfuzz import distance

    if long in _SHORT_FOR.get(short, "").split():
        return f"“{short}” is short for “{long}”.", Strength.LOOSE if alone else Strength.SAME_WORDS
    if not (short.isalpha() and long.isalpha() and short[0] == long[0]):
        return None
    if len(short) > 3 and long in (f"{short}s", f"{short.removesuffix('y')}ies"):
        return f"“{long}” is the plural of “{short}”.", Strength.LOOSE if alone else Strength.CLOSE
    is_skeleton = not re.search("[aeiouy]", short[1:]) and distance.LCSseq.similarity(short, long) == len(short)
    if not alone and is_skeleton and len(short) >= 3 and len(long) >= len(short) + 3 and not long.startswith(short):
        return f"“{short}” may be short for “{long}”.", Strength.GUESS
    if len(short) == 1 and len(long) > 2 and not alone:
        return f"“{short}” is the initial of “{long}”.", Strength.GUESS
    # An ending makes another name: Daniel and Daniela.
    if len(long) >= 6 and distance.OSA.distance(short, long) == 1 and short[:-1] != long[:-1] and short != long[:-1]:
        return f"“{short}” and “{long}” are one slip apart.", Strength.LOOSE
    return None


def _one_word_more(words: dict[str, Words]) -> Iterator[Lookalike]:
    by_words = {own: key for key, own in words.items()}
    for key, own in words.items():
        if own[-1] in _LEGAL_FORMS | _KINDS and (shorter := by_words.get(own[:-1])):
            strength = Strength.CLOSE if own[-1] in _LEGAL_FORMS else Strength.LOOSE
            yield Lookalike(shorter, key, f"One only adds “{own[-1]}”.", strength)
        is_initial = len(own) == 3 and len(own[1]) == 1 and own[1].isalpha() and f"{own[1]}." in key
        if is_initial and (shorter := by_words.get(own[::2])):
            yield Lookalike(shorter, key, "One only adds a middle initial.", Strength.CLOSE)


def _initials(words: dict[str, Words]) -> Iterator[Lookalike]:
    by_words = {own: key for key, own in words.items()}
    for key, own in words.items():
        initials = "".join(word[0] for word in own if word not in _SMALL_WORDS)
        if len(initials) >= 3 and (short := by_words.get((initials,))):
            yield Lookalike(short, key, f"“{initials.upper()}” are the initials of the other.", Strength.LOOSE)


def proposals(view: View, limit: int | None, offset: int) -> Page[Proposal]:
    """A page of the pairs of entities that may be one, the likeliest first."""
    census, show = Census(view), Presenter(view)
    facts = lru_cache(_KEPT)(census.facts)
    pairs = [pair for lookalike in lookalikes(census.entities) if (pair := _Pair(census, facts, lookalike)).is_likely()]
    pairs.sort(key=lambda pair: (pair.lookalike.strength, -len(pair.shared), pair.keys))
    shown, total, has_more = window(pairs, limit, offset)
    return Page((pair.proposal(show) for pair in shown), total, has_more)


class _Pair:
    def __init__(self, census: Census, facts: Callable[[str], list[ResolvedFact]], lookalike: Lookalike) -> None:
        self.census, self.facts, self.lookalike, self.linker = census, facts, lookalike, census.view.linker

    @cached_property
    def keys(self) -> list[str]:
        named = self.census.entities
        return sorted(self.lookalike[:2], key=lambda key: (not named[key].pages, -self._notes(key), -len(key), key))

    @property
    def both(self) -> list[Named]:
        return [self.census.entities[key] for key in self.keys]

    def is_likely(self) -> bool:
        strength, names = self.lookalike.strength, self.census.view.resolver.names
        if strength > Strength.SAME_WORDS and all(self.census.entities[key].pages for key in self.lookalike[:2]):
            return False
        if self.linker.kept_apart(*self.keys) or not all(names.is_known(named.name) for named in self.both):
            return False
        if (strength == Strength.LOOSE and not self._stand_alike()) or (strength == Strength.GUESS and not self.shared):
            return False
        return not self._are_told_apart()

    def proposal(self, show: Presenter) -> Proposal:
        sides = []
        for named in self.both:
            by_line = {(source.path, source.lines): source for source in self._sources(named, show)}
            sources = sorted(by_line.values(), key=lambda source: named.name.casefold() not in source.quote.casefold())
            sides.append(Side(says=named.name, fact_id=None, sources=sources[:_QUOTES], source_count=len(sources)))
        return Proposal(
            id=content_id(*sorted(self.keys)),
            names=[named.name for named in self.both],
            reason=self.lookalike.reason,
            shared=self.shared[:_SHARED],
            sides=sides,
        )

    @cached_property
    def shared(self) -> list[str]:
        one, other = ({self._with_gap(fact, key) for fact in self.facts(key)} for key in self.keys)
        return sorted(one & other)

    def _notes(self, key: str) -> int:
        rows = (row for fact in self.facts(key) for row in fact.rows)
        return len(self.census.claim_notes.of(rows).union(self.census.entities[key].pages))

    def _with_gap(self, fact: ResolvedFact, key: str) -> str:
        if fact.subject == key:
            return f"… {fact.predicate} {self._name(fact.object) or fact.object_name}"
        return f"{self._name(fact.subject) or fact.subject_name} {fact.predicate} …"

    def _name(self, key: str) -> str | None:
        return self.census.entities[key].name if key in self.census.entities else None

    def _stand_alike(self) -> bool:
        """Both are owners, say. A page that has no facts could be anything."""
        one, other = ({(f.predicate, f.subject == key) for f in self.facts(key)} for key in self.keys)
        return bool(one & other) or not (one and other)

    def _are_told_apart(self) -> bool:
        types = {kind.casefold() for key in self.keys if (kind := self.linker.page_type(key))}
        if len(types) > 1 or any({fact.subject, fact.object} == set(self.keys) for fact in self.facts(self.keys[1])):
            return True
        # Nobody lists one thing twice in a line.
        return bool(self._lines(self.keys[0]) & self._lines(self.keys[1]))

    def _lines(self, key: str) -> set[tuple[int, tuple[int, int]]]:
        claims = self.census.view.claims.placed(row for fact in self.facts(key) for row in fact.rows)
        return {(placed.tracked.note, placed.lines) for placed in claims.values()}

    def _sources(self, named: Named, show: Presenter) -> Iterator[Source]:
        for fact in self.facts(named.key):
            yield from (s for s in show.fact(fact).sources if is_stated(s))
        for page in named.pages:
            yield from (show.mention(first) for _, first in islice(self.census.survey.excerpts(page), 1))
