"""Compiles the cues, and indexes them by the word that follows the subject."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS
from erstwhile_extractors.prose.vocabulary.cues import CUES, Cue
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm, inflections
from erstwhile_extractors.prose.vocabulary.own_cues import cues_of
from erstwhile_graph.model import Naming
from erstwhile_graph.predicates import DEFAULT_VOCABULARY, EntityType, Predicate, Vocabulary

_RENAME = Predicate(Naming.RENAMED.value, EntityType.THING, EntityType.THING)
# Function words that are cues, and the nouns of the rules that have no pattern.
_FURTHER_CUE_WORDS = {"like", "own", "manager", "boss", "dependency", "day"}


@dataclass(frozen=True, slots=True)
class Slot:
    """A gap in a pattern, such as `{O:group}`, with the guard that its filler must pass."""

    name: str
    guard: str = ""


@dataclass(frozen=True, slots=True)
class OptionalSteps:
    """A part of a pattern that may be left out, written in square brackets."""

    steps: tuple["Step", ...]


Step: TypeAlias = Slot | OptionalSteps | frozenset[str]


@dataclass(frozen=True, slots=True)
class Pattern:
    """A compiled cue: the slot before the verb, the verbs, and the steps after."""

    cue: Cue
    predicate: Predicate
    rank: int
    doer: Slot
    verbs: frozenset[str]
    steps: tuple[Step, ...]  # after the verb

    @property
    def rule(self) -> str:
        return self.cue.written or " ".join(self.cue.pattern.split())


def compile_cue(cue: Cue, rank: int, vocabulary: Vocabulary = DEFAULT_VOCABULARY) -> Pattern:
    """Parses a cue's pattern. Of two that match equally far, the lower `rank` wins."""
    doer, verbs, *steps = _steps(cue.pattern)
    if not isinstance(doer, Slot) or not isinstance(verbs, frozenset):
        raise ValueError(f"A pattern starts with a slot and a verb: {cue.pattern}")
    predicate = _RENAME if cue.predicate == _RENAME.name else vocabulary.named(cue.predicate)
    return Pattern(cue, predicate, rank, doer, verbs, tuple(steps))


def _steps(text: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    for optional, slot, words in re.findall(r"\[([^\]]+)\]|\{([^}]+)\}|(\S+)", text):
        if optional:
            steps.append(OptionalSteps(_steps(optional)))
        else:
            steps.append(Slot(*slot.split(":")) if slot else frozenset(words.split("|")))
    return tuple(steps)


class Grammar:
    """The cues of one vault."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.by_verb: dict[str, list[tuple[Pattern, VerbForm]]] = {}
        self.literal: dict[str, list[Pattern]] = {}
        self._after_be: dict[str, list[Pattern]] = defaultdict(list)  # by the next word; "" if any may follow
        for pattern in patterns:
            self._add(pattern)
        verbs = {*self.by_verb, *self._after_be} - FUNCTION_WORDS - {""}
        self.cue_words = frozenset(verbs | _FURTHER_CUE_WORDS | self.literal.keys())

    def after_be(self, word: str) -> list[Pattern]:
        return [*(self._after_be.get(word, ()) if word else ()), *self._after_be[""]]

    def _add(self, pattern: Pattern) -> None:
        if pattern.cue.literal:
            self.literal.setdefault(min(pattern.verbs), []).append(pattern)
        elif pattern.verbs == {"be"}:
            for word in pattern.steps[0] if isinstance(pattern.steps[0], frozenset) else ("",):
                self._after_be[word].append(pattern)
        else:
            forms = {word: form for verb in sorted(pattern.verbs) for word, form in inflections(verb).items()}
            for word, form in forms.items():
                self.by_verb.setdefault(word, []).append((pattern, form))


@lru_cache(maxsize=8)
def grammar_of(vocabulary: Vocabulary) -> Grammar:
    """Compiles a vault's cues. Its own go first, so they win over a built-in one that reads the same words."""
    cues = [*(cue for own in vocabulary.cues for cue in cues_of(own)), *CUES]
    return Grammar(compile_cue(cue, rank, vocabulary) for rank, cue in enumerate(cues))


BY_VERB = grammar_of(DEFAULT_VOCABULARY).by_verb


def forms_of(word: str) -> set[VerbForm]:
    """The forms of the built-in cues' verbs that a word can be."""
    return {form for _, form in BY_VERB.get(word, ())}
