"""Compiles the cues, and indexes them by the word that follows the subject."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from erstwhile_extractors.prose.cues import CUES, Cue
from erstwhile_extractors.prose.lexicon import IRREGULAR_VERBS
from erstwhile_extractors.words import FUNCTION_WORDS


class Form(Enum):
    BASE = auto()
    THIRD = auto()
    PAST = auto()  # and the past participle
    ING = auto()


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    guard: str = ""


@dataclass(frozen=True, slots=True)
class Optional:
    steps: tuple["Step", ...]


Step: TypeAlias = Slot | Optional | frozenset[str]


@dataclass(frozen=True, slots=True)
class Pattern:
    cue: Cue
    rank: int
    doer: Slot
    steps: tuple[Step, ...]  # after the verb

    @property
    def rule(self) -> str:
        return self.cue.pattern


def inflections(verb: str) -> dict[str, Form]:
    stem = verb[:-1] if verb.endswith("e") else verb
    doubled = verb + verb[-1] if re.search(r"[^aeiou][aeiou][bdglmnprt]$", verb) else stem
    after_consonant = re.search(r"[^aeiou]y$", verb)
    pasts = IRREGULAR_VERBS.get(verb, "").split() or [
        f"{verb[:-1]}ied" if after_consonant else f"{stem}ed",
        f"{doubled}ed",
    ]
    third = f"{verb[:-1]}ies" if after_consonant else verb + ("es" if verb.endswith(("ch", "sh", "s", "o")) else "s")
    forms = {f"{stem}ing": Form.ING, f"{doubled}ing": Form.ING, "has" if verb == "have" else third: Form.THIRD}
    # "Quit" alone is a report, but "run" and "become" alone are the present.
    return forms | dict.fromkeys(pasts, Form.PAST) | ({} if pasts == [verb] else {verb: Form.BASE})


def _steps(text: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    for optional, slot, words in re.findall(r"\[([^\]]+)\]|\{([^}]+)\}|(\S+)", text):
        steps.append(
            Optional(_steps(optional)) if optional else Slot(*slot.split(":")) if slot else frozenset(words.split("|"))
        )
    return tuple(steps)


def compile_cue(cue: Cue, rank: int) -> tuple[Pattern, frozenset[str]]:
    """Also gives its verbs."""
    doer, verbs, *steps = _steps(cue.pattern)
    if not (isinstance(doer, Slot) and isinstance(verbs, frozenset)):
        raise ValueError(f"A pattern starts with a slot and a verb: {cue.pattern}")
    return Pattern(cue, rank, doer, tuple(steps)), verbs


def _compile() -> tuple[dict[str, list[tuple[Pattern, Form]]], list[Pattern]]:
    by_verb: dict[str, list[tuple[Pattern, Form]]] = defaultdict(list)
    after_be: list[Pattern] = []
    for rank, cue in enumerate(CUES):
        pattern, verbs = compile_cue(cue, rank)
        if verbs == {"be"}:
            after_be.append(pattern)
        for verb in verbs - {"be"}:
            for word, form in inflections(verb).items():
                by_verb[word].append((pattern, form))
    return dict(by_verb), after_be


BY_VERB, _AFTER_BE = _compile()
_BY_FIRST_WORD: dict[str, list[Pattern]] = defaultdict(list)
for _pattern in _AFTER_BE:
    for _word in _pattern.steps[0] if isinstance(_pattern.steps[0], frozenset) else ("",):
        _BY_FIRST_WORD[_word].append(_pattern)


CUE_WORDS = frozenset(
    {*BY_VERB, *_BY_FIRST_WORD} - FUNCTION_WORDS - {""} | {"like", "own", "manager", "boss", "dependency", "day"}
)


def after_be(word: str) -> list[Pattern]:
    return [*_BY_FIRST_WORD.get(word, ()), *_BY_FIRST_WORD[""]] if word else _BY_FIRST_WORD[""]
