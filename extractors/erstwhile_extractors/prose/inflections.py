"""The forms of an English verb."""

import re
from enum import Enum, auto

_IRREGULAR = {
    "become": "became become",
    "begin": "began begun",
    "bring": "brought",
    "build": "built",
    "buy": "bought",
    "choose": "chose chosen",
    "come": "came come",
    "do": "did done",
    "get": "got",
    "give": "gave given",
    "go": "went gone",
    "grow": "grew grown",
    "head": "headed",
    "hold": "held",
    "keep": "kept",
    "lead": "led",
    "leave": "left",
    "make": "made",
    "pay": "paid",
    "put": "put",
    "quit": "quit",
    "rewrite": "rewrote rewritten",
    "rise": "rose risen",
    "run": "ran run",
    "sell": "sold",
    "send": "sent",
    "set": "set",
    "shut": "shut",
    "sit": "sat",
    "spend": "spent",
    "split": "split",
    "stand": "stood",
    "take": "took taken",
    "teach": "taught",
    "withdraw": "withdrew withdrawn",
    "write": "wrote written",
}


class VerbForm(Enum):
    """The forms that a verb can take: own, owns, owned, owning."""

    BASE = auto()
    THIRD = auto()
    PAST = auto()  # and the past participle
    ING = auto()


def inflections(verb: str) -> dict[str, VerbForm]:
    """Each spelling of a verb, with the form that it is."""
    stem = verb[:-1] if verb.endswith("e") else verb
    doubled = verb + verb[-1] if re.search(r"[^aeiou][aeiou][bdglmnprt]$", verb) else stem
    after_consonant = re.search(r"[^aeiou]y$", verb)
    pasts = _IRREGULAR.get(verb, "").split() or [f"{verb[:-1]}ied" if after_consonant else f"{stem}ed", f"{doubled}ed"]
    third = f"{verb[:-1]}ies" if after_consonant else verb + ("es" if verb.endswith(("ch", "sh", "s", "o")) else "s")
    forms = {
        f"{stem}ing": VerbForm.ING,
        f"{doubled}ing": VerbForm.ING,
        "has" if verb == "have" else third: VerbForm.THIRD,
    }
    # "Quit" alone is a report, but "run" and "become" alone are the present.
    return forms | dict.fromkeys(pasts, VerbForm.PAST) | ({} if pasts == [verb] else {verb: VerbForm.BASE})


def base_forms(word: str) -> list[str]:
    """Each verb that the word could be a form of. One that is no English, such as "mentore", never matches."""
    stems = {word[:-cut] + ending for cut in range(1, 5) for ending in ("", "e", "y")}
    bases = [verb for verb in sorted({*stems, *_IRREGULAR, "have"}) if len(verb) > 1 and word in inflections(verb)]
    return bases or ([word] if word.isalpha() else [])
