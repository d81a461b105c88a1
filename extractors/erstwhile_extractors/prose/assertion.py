"""Whether a sentence tells a relation as true. Only words that bear on that relation count."""

import re

from erstwhile_extractors.lexicon.words import HEDGES
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.sections import Mood, mood_of
from erstwhile_extractors.prose.relations import HOLDING, DroppedError, Relation
from erstwhile_extractors.prose.wording import Extent, find_name

_QUESTION = re.compile(r"[?？؟][!\"”’)\s]*$")
_FULL_STOP = re.compile(r"(?<=\w{3})(?<!etc)[.!](?= )")
_NEW_CLAUSE = re.compile(r";|, (?:and|so)\b|\b(?:but|because|although|though)\b")
_CLAUSE_END = re.compile(r"[,;:(–—]|\b(?:but|and|because|so|who|which|that|to)\b")
_AFTERTHOUGHT = re.compile(r"[^,;:(–—]{0,40}?[,(–—] ?(\w+)|[^\w;.]*(?:\w+ ){0,3}?(if|unless)\b")
_ASIDE = re.compile(r"\([^()]*\)")
_JOINT = re.compile(r"[,;:(–—]|\b(?:but|and|because)\b")
_MODAL = re.compile(r"\b(?:could|might|should|would|wants? to|hopes? to|wish(?:es)?)\b(?! like to)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not(?! only)|never|no longer)\b|n['’]t\b", re.IGNORECASE)
_DENIAL = re.compile(r"\bnot (?:so|true|the case) that\b", re.IGNORECASE)
_IN_APPOSITION = re.compile(r"\W*(?:(?:from|at|of|our|my|the|an?)\W+)*", re.IGNORECASE)

HEDGED = "hedged", "It is told as doubtful, as a wish or as an example."


def obstacle_in(sentence: str) -> tuple[str, str] | None:
    """What keeps a whole sentence from stating anything."""
    if MARK in sentence:
        return "private", "A part of the sentence is private."
    if _QUESTION.search(sentence):
        return "question", "A question states nothing."
    label, colon, _ = sentence.partition(":")
    return HEDGED if colon and len(label.split()) <= 4 and mood_of(label) == Mood.HEDGED else None


def is_doubtful(words: str) -> bool:
    """Whether any of the words is a hedge or a modal verb."""
    return _has_hedge(words) or bool(_MODAL.search(words))


def check_is_asserted(relation: Relation, sentence: Extent) -> None:
    """Raises `DroppedError` for a relation that is asked about, doubted, wished for, negated or partly private."""
    text, (start, end) = relation.passage.text.plain, relation.evidence
    spans = relation.passage.text.spans
    stop = _FULL_STOP.search(text, end, sentence[1])  # the next sentence may begin in lower case
    if obstacle := obstacle_in(text[sentence[0] : stop.end() if stop and MARK not in text else sentence[1]]):
        raise DroppedError(*obstacle)
    if any(":: " in text[span.start : end] for span in spans if span.kind == "code" and end <= span.end):
        raise DroppedError("no match", "It stands in code.")
    before, between = _NEW_CLAUSE.split(_ASIDE.sub("", text[sentence[0] : start]))[-1], text[start:end]
    found = [place for name in (relation.subject, relation.object) if (place := find_name(name, between))]
    if len(found) == 2:
        between = between[min(found)[1] : max(found)[0]]
        if _IN_APPOSITION.fullmatch(between) and not _MODAL.search(between) and relation.says != "uncertain":
            return  # "maybe ask Ana (Acme)" takes her employer for granted
    else:
        between = _CLAUSE_END.split(before)[-1] + ("" if found else between)
    verb = _JOINT.split(_ASIDE.sub("", between))[-1]
    afterthought = _AFTERTHOUGHT.match(text[end : sentence[1]])
    if (
        relation.says == "uncertain"
        or _has_hedge(f"{before} {verb} {afterthought[afterthought.lastindex or 0] if afterthought else ''}")
        or _MODAL.search(verb)
        or (relation.says in HOLDING and (_NEGATION.search(verb) or _DENIAL.search(before)) and not stays(verb))
    ):
        raise DroppedError(*HEDGED)


def stays(words: str) -> bool:
    """Whether the words call off an ending."""
    return bool(re.search(r"(?:not|n['’]t|no longer) (?:be )?leaving|\bstay(?:s|ing)?\b.*\bafter all", words))


def _has_hedge(words: str) -> bool:
    """With a capital in mid-sentence, it is part of a name."""
    first, *rest = re.findall(r"\w+", words) or [""]
    return not HEDGES.isdisjoint([first.casefold(), *(word.casefold() for word in rest if not word.istitle())])
