"""The words around a verb that say when, where and whether: auxiliaries, adverbs, dates and environments."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from erstwhile_extractors.dates.periods import PeriodPhrase
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, word_set
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.vocabulary.lexicon import ADVERBS

SimpleTense: TypeAlias = Literal["present", "past", "future"]

_PRESENT_BE, _PAST_BE = word_set("is are am 's remains stays"), word_set("was were remained")
_AFTER_IS = word_set("a at based due in leaving moving no not now on still the")
_FLAGS = {
    **dict.fromkeys(("now", "nowadays", "these days", "from now on", "going forward"), "now"),
    **dict.fromkeys(("also", "too", "as well", "additionally"), "also"),
    **dict.fromkeys(("anymore", "any more", "any longer", "no longer"), "no_longer"),
    **dict.fromkeys(("formerly", "previously", "used to"), "formerly"),
    **dict.fromkeys(("recently", "lately", "earlier", "briefly", "long"), "vague"),
    **dict.fromkeys(("still", "for now"), "still"),
    **dict.fromkeys(("later", "then", "subsequently", "eventually"), "then"),
    "already": "vague",
    "originally": "distant",
    "not": "not",
    "never": "never",
    "yet": "yet",
}
_FLAG_OPENERS = frozenset(phrase.split()[0] for phrase in _FLAGS)
_PHASES = {
    **dict.fromkeys(("started", "began", "begun", "starts", "begins", "start"), "start"),
    **dict.fromkeys(("stopped", "stops", "stop", "quit", "ceased"), "stop"),
    **dict.fromkeys(("continues", "continue", "keeps", "keep"), "still"),
}
_PAST_PHASES = word_set("started began begun stopped quit ceased")
_GLAD = word_set("delighted excited glad happy honored honoured pleased proud thrilled")
# With these, to say it is to do it: "we are glad to welcome Ana".
_SAID = word_set("announce introduce join launch present release welcome")
_DECISIONS = word_set("decided agreed chose chosen opted voted")


@dataclass(frozen=True, slots=True)
class Circumstances:
    """The dates, the environment, the tense and the flags (such as "not") gathered around a verb."""

    times: tuple[PeriodPhrase, ...] = ()
    fallback: tuple[PeriodPhrase, ...] = ()  # from the clause before, for a change with no date of its own
    qualifier: str = ""
    flags: frozenset[str] = frozenset()
    tense: SimpleTense | Literal[""] = ""  # of the auxiliary, if there is one

    def __contains__(self, flag: str) -> bool:
        return flag in self.flags

    def flagged(self, *flags: str) -> "Circumstances":
        return replace(self, flags=self.flags.union(flags))


def read_circumstance(sentence: Sentence, index: int, known: Circumstances) -> tuple[int, Circumstances] | None:
    """Reads one date, adverb or environment into `known`. Returns the next index and the result."""
    token = sentence[index]
    if token.time:
        return index + 1, replace(known, times=(*known.times, token.time))
    if not token.word:
        return None
    for length in (3, 2, 1) if token.word in _FLAG_OPENERS else ():
        if flag := _FLAGS.get(" ".join(sentence[index + i].word for i in range(length))):
            return index + length, known.flagged(flag)
    if token.word in ("in", "on", "for"):
        place = index + 1 + (sentence[index + 1].word == "the")
        if environment := ENVIRONMENTS.get(sentence[place].word):
            end = place + 1 + (sentence[place + 1].word in ("environment", "env", "cluster"))
            if place == index + 1 or end > place + 1:
                return end, replace(known, qualifier=environment)
    is_adverb = token.word == "instead" and sentence[index + 1].word != "of"
    if sentence.after(index, "for free"):
        return index + 2, known
    return (index + 1, known) if is_adverb or token.word in ADVERBS else None


def skip_circumstances(sentence: Sentence, index: int, known: Circumstances) -> tuple[int, Circumstances]:
    """Reads all the circumstances in a row. Returns the next index and the result."""
    while found := read_circumstance(sentence, index, known):
        index, known = found
    return index, known


def read_auxiliaries(sentence: Sentence, index: int, known: Circumstances) -> tuple[int, Circumstances]:
    """Reads all between a subject and its main verb. It stops at a modal, so such a clause matches nothing."""
    while True:
        index += sentence[index].may_be_a_life
        passive_use = "be" in known and sentence[index].word == "used"  # "is used to store"
        found = None if passive_use else read_circumstance(sentence, index, known)
        if not (found := found or _read_auxiliary(sentence, index, known)):
            return index, known
        index, known = found


def _says_it(sentence: Sentence, index: int) -> bool:
    return sentence[index + (sentence[index].word in ADVERBS)].word in _SAID


def _read_auxiliary(sentence: Sentence, index: int, known: Circumstances) -> tuple[int, Circumstances] | None:
    word, following = sentence[index].word, sentence[index + 1].word

    def tensed(tense: SimpleTense, *flags: str) -> Circumstances:
        return replace(known.flagged(*flags), tense=known.tense or tense)

    if word == "'s" and following in ("been", "left", "joined", "moved", "taken"):
        return index + 1, tensed("present", "perfect")
    if word == "'s" and sentence[index - 1].word not in ("he", "she", "it", "who") and following not in _AFTER_IS:
        return None  # a possessive
    if word in _PRESENT_BE or word in _PAST_BE:
        return index + 1, tensed("past" if word in _PAST_BE else "present", "be")
    if word in ("be", "been") and (known.tense or "formerly" in known or word == "been"):
        return index + 1, tensed("present", "be", *(["perfect"] if word == "been" else []))
    if word == "being" and "be" in known:
        return index + 1, known.flagged("under_way")
    if word in ("got", "gets") and following.endswith("ed"):
        return index + 1, tensed("past" if word == "got" else "present", "be", "became")
    if word in ("has", "have", "had") and following not in ("a", "an", "to", "no"):
        return index + 1, tensed("past" if word == "had" else "present", "perfect")
    if word in ("does", "do", "did") and following not in ("a", "an", "her", "his", "my"):
        return index + 1, tensed("past" if word == "did" else "present", "do")
    if word == "will" and (not sentence[index].text.istitle() or (index == 0 and following.islower())):
        return index + 1, tensed("future")
    if sentence[index].text[1:] == "d" and following == "been":  # "I'd been"
        return index + 1, tensed("past", "perfect")
    return _read_verb_before_a_verb(sentence, index, known)


def _read_verb_before_a_verb(sentence: Sentence, index: int, known: Circumstances) -> tuple[int, Circumstances] | None:
    """ "Decided to use", "stopped using", "is happy to announce"."""
    word, following = sentence[index].word, sentence[index + 1].word
    if following == "to" and _says_it(sentence, index + 2) and ((word in _GLAD and "be" in known) or word == "like"):
        return index + 2, replace(known, tense="present", flags=known.flags - {"be"} | {"performed"})
    if word == "would" and following == "like":
        return (index + 1, known) if sentence[index + 2].word == "to" and _says_it(sentence, index + 3) else None
    if (word == "going" and "be" in known) or word in _DECISIONS:
        flags = known.flags - {"be", "perfect"} | ({"decided"} if word != "going" else set())
        return (index + 2, replace(known, tense="future", flags=flags)) if following == "to" else None
    if sentence.after(index, "ended up") and sentence[index + 2].word == "using":
        return index + 2, replace(known.flagged("start", "phased"), tense=known.tense or "past")
    if word in _PHASES and (following.endswith("ing") or following == "to"):
        tense = known.tense or ("past" if word in _PAST_PHASES else "present")
        phased = replace(known.flagged(_PHASES[word], "phased"), tense=tense)
        return index + 1 + (following == "to"), phased.flagged("be") if following == "being" else phased
    return None
