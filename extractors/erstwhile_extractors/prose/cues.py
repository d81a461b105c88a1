"""Reads the phrases of a vault's settings, such as "{object} mentors {subject}", in any tense of their verb."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from erstwhile_extractors.dates.mentions import mention_at
from erstwhile_extractors.dates.periods import period_at
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS
from erstwhile_extractors.prose.inflections import VerbForm, base_forms, inflections
from erstwhile_extractors.prose.relations import Relation, Says
from erstwhile_extractors.prose.windows import Window
from erstwhile_extractors.prose.wording import Extent, sentences_in
from erstwhile_graph.predicates import EntityType, UserCue, Vocabulary

_CONFIDENCE = 0.9  # not measured: the cue's writer vouches for it, as for a field
_BE = ("is", "are", "am", "was", "were", "be", "been")
_HELPERS = (
    r"(?P<helpers>(?:\b(?:ha(?:s|ve|d)|is|are|am|was|were|be|been|do(?:es)?|did|will|won['’]t|not|never|no longer|now"
    r"|still|also|just|already|currently|used to|may|might|could|should|would)(?:n['’]t)?\s+)*)"
)
_BREAK = re.compile(r"[;:()!?]|[.,](?:\s|$)|\s[-–—]\s")
_IN_A_NAME = ("of", "and", "the", "i", "me", "we", "us", "he", "she", "my", "our")
_MOST_WORDS = 6


class CueReader:
    """The reader of a vault's own cues."""

    def read(self, windows: Sequence[Window], vocabulary: Vocabulary) -> Iterator[Relation]:
        for cue in vocabulary.cues:
            is_dated = vocabulary.named(cue.predicate).object == EntityType.DATE
            for window in windows:
                for match in _pattern(cue.phrase).finditer(window.passage.text.plain, *window.extent):
                    verb = match["verb"].casefold()
                    if match["helpers"] or not verb.endswith("ing") or verb in cue.phrase:  # not "stopped mentoring"
                        yield from _relations(cue, window, match, is_dated)


@lru_cache(maxsize=256)
def _pattern(phrase: str) -> re.Pattern[str]:
    """It matches from after the first name. The second is in `inner` if words follow it, and otherwise comes next."""
    middle, last = (part.casefold().strip(" .").split() for part in re.split(r"\{\w+\}", phrase)[1:])
    if middle[0] in ("has", "have", "will") and len(middle) > 1 and middle[1] not in ("a", "an", "the"):
        middle = middle[1:]
    forms = _BE if middle[0] in _BE else [form for base in base_forms(middle[0]) for form in inflections(base)]
    verb, *rest = ("|".join(map(_literal, {middle[0], *forms})), *map(_literal, middle[1:]))
    inner = rf"(?P<inner>\S+(?: \S+){{0,{_MOST_WORDS - 1}}}?)\s*{r' '.join(map(_literal, last))}(?!\w)" if last else ""
    between = "".join(rf"\s+(?:(?:not|never|no longer|now|still|also)\s+)?{word}" for word in rest)
    return re.compile(rf"{_HELPERS}(?:(?<!\w)|(?=\W))(?P<verb>{verb}){between}\s+{inner}", re.IGNORECASE)


def _literal(word: str) -> str:
    return re.sub("['’]", "['’]", re.escape(word))


def _relations(cue: UserCue, window: Window, match: re.Match[str], is_dated: bool) -> Iterator[Relation]:
    passage, text = window.passage, window.passage.text.plain
    opens, closes = next(edges for edges in sentences_in(text) if edges[1] > match.start())
    subject_first = cue.phrase.index("{subject}") < cue.phrase.index("{object}")
    first = _name_before(window, opens, match.start())
    if match.groupdict().get("inner"):
        second = match.span("inner")
    elif is_dated and subject_first:
        second = match.end(), mention.end if (mention := mention_at(text, match.end())) else match.end()
    else:
        second = _name_after(window, match.end(), closes)
    starts = (word.start() for word in re.compile(r"\w+").finditer(text, max(second[1], match.end()), closes))
    phrase = next(filter(None, (period_at(text, start) for start in starts)), None)
    firsts = _listed(window, first) or ([passage.setting.topic or window.context[0]] if first[1] <= opens else [])
    for one in firsts:
        for other in [text[slice(*second)]] if is_dated and subject_first else _listed(window, second):
            if other and other.casefold() not in ("no", "none"):
                yield Relation(
                    passage=passage,
                    evidence=(first[0], second[1]),
                    subject=one if subject_first else other,
                    predicate=cue.predicate,
                    object=other if subject_first else one,
                    says=_says(cue, match, is_dated),
                    since=text[phrase.start : phrase.end] if phrase else "",
                    adds="also" in match[0].split(),
                    confidence=_CONFIDENCE,
                    rule=cue.phrase,
                )


def _says(cue: UserCue, match: re.Match[str], is_dated: bool) -> Says:
    words, own = (re.sub("n['’]t", " not", each.casefold()).split() for each in (match[0], cue.phrase))
    added, verb = set(words) - set(own), match["verb"].casefold()
    if added & {"may", "might", "could", "should", "would"}:
        return "uncertain"
    if added & {"longer", "used"}:
        return "ended"
    if added & {"not", "never"}:
        return "is_not" if cue.aspect == "state" and not is_dated else "uncertain"
    if cue.aspect != "state":
        changes: tuple[Says, Says] = ("started", "will_start") if cue.aspect == "start" else ("ended", "will_end")
        return changes["will" in words]
    is_past = verb in ("was", "were") or any(inflections(base).get(verb) == VerbForm.PAST for base in base_forms(verb))
    if "will" in added:
        return "will_start"
    return "was" if is_past and verb in added and not match["helpers"] else "is"


def _name_before(window: Window, opens: int, end: int) -> Extent:
    """The words before the verb, back to a mark, a function word or the verb of another clause."""
    text = window.passage.text
    start = max([opens, *(mark.end() for mark in text.find_all(_BREAK) if mark.end() <= end)])
    words = list(re.compile(r"\S+").finditer(text.plain, start, end))[-_MOST_WORDS:]
    start = end
    for word in reversed(words):
        ends_a_name = start < end and text.plain[start].isupper() and word[0].islower() and word[0] not in _IN_A_NAME
        if not text.is_literal(word.start()) and (_is_outside(word[0]) or ends_a_name):
            break
        start = word.start()
    return start, end


def _name_after(window: Window, start: int, closes: int) -> Extent:
    text = window.passage.text
    closes = min([closes, *(mark.start() for mark in text.find_all(_BREAK) if mark.start() > start)])
    end = start
    for word in list(re.compile(r"\S+").finditer(text.plain, start, closes))[:_MOST_WORDS]:
        ends_a_name = text.plain[start].isupper() and word[0].islower() and word[0] not in _IN_A_NAME
        is_beyond = _is_outside(word[0]) or ends_a_name or period_at(text.plain, word.start())
        if end > start and not text.is_literal(word.start()) and is_beyond:
            break
        end = word.end()
    return start, end


def _is_outside(word: str) -> bool:
    return word.casefold() in FUNCTION_WORDS and word.casefold() not in _IN_A_NAME and word not in ("Will", "May")


def _listed(window: Window, extent: Extent) -> list[str]:
    names = window.passage.text.cut(*extent).split(re.compile(r"(?:^| )and(?: |$)"))
    return [re.sub(r"^(?:The|Our) ", "", name.plain) for name in names]
