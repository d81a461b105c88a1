"""Turns the phrases of a vault's settings, such as "{object} mentors {subject}", into cues."""

import re
from collections.abc import Iterator
from functools import partial

from erstwhile_extractors.prose.vocabulary.cues import Aspect, Cue
from erstwhile_extractors.prose.vocabulary.inflections import base_forms
from erstwhile_graph.predicates import UserCue

_WORD = re.compile(r"\{subject\}|\{object\}|['’]s\b|\w+(?:[-./&]\w+)*|[,:]")
_SLOTS = {"{subject}": "{S}", "{object}": "{O}"}
_ON_A_DAY = re.compile(r"\b(?:at|in|on) \{object\}")
_BE = ("is", "are", "am", "was", "were", "be", "been")


def cues_of(own: UserCue) -> Iterator[Cue]:
    """The cues for a phrase of the settings: one that matches word for word, and one for any tense of its verb."""
    doer, *words = (_SLOTS.get(word) or word.casefold().replace("’", "'") for word in _WORD.findall(own.phrase))
    aspect = Aspect[own.aspect.upper()]
    if not words:
        return
    cue = partial(Cue, own.predicate, aspect, written=own.phrase, dates_an_event=bool(_ON_A_DAY.search(own.phrase)))
    yield cue(" ".join([doer, *words]), literal=True)
    if words[0] in ("has", "have", "will") and len(words) > 2 and words[1] not in ("a", "an", "the"):
        words = words[1:]
    verbs = ["be"] if words[0] in _BE else base_forms(words[0])
    if verbs and len(words) > 1:
        yield cue(" ".join([doer, "|".join(verbs), *words[1:]]))
