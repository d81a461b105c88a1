"""Tells by the words around them that numbers which look like dates are amounts, versions or identifiers."""

import re

_LABELS = (
    r"ports?|tickets?|issues?|bugs?|prs?|rfcs?|cve|builds?|versions?|revisions?|ids?|invoices?|rooms?|pages?|pp?\."
    r"|lines?|rows?|errors?|codes?|scores?|scored|elo|rating"
)
_LABELLED = re.compile(rf"\b(?:{_LABELS}|no\.|number|won|lost|(?:up|down)graded to)(?::?\s|-)$", re.IGNORECASE)
_OF_AMOUNTS = re.compile(
    rf"\b(?:{_LABELS}|limits?|timeouts?|sizes?|(?-i:counts?)(?! of)|quotas?|budgets?|prices?|costs?|totals?"
    r"|latency|capacity|width|height|threshold|batch|buffer"
    r"|(?:in|de)creas\w+|rais\w+|reduc\w+|lower\w+|grew|rose|fell|dropped|bumped|cut"
    r"|scaled|rang\w+|var(?:y|ies|ied)|capped|(?:is|are|was|were)(?=\s$))(?!\w)[^.;]*$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"\s?(?:[€£$+]|(?:ms|sec|min|px|dpi|rpm|[rq]ps|[kmgt]i?b|[kmg]?hz|kg|km|m|ft|feet|usd|eur|gbp|people|hrs|per"
    r"|(?:milli)?seconds|minutes|hours|days|bytes|pixels|euros|dollars|metres|meters|miles)\b)",
    re.IGNORECASE,
)
_PLURAL = re.compile(r" (?!(?:was|has|his|its|this|thus|does|plus|as|is|[a-z]+(?:wards|ss|ous))\b)[a-z]+s\b(?!['’])")
_TIME_WORD = re.compile(r"\b(?:on|by|from|since|until|till|to|of|before|after|due|the)\s$", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(?:the|an?)\s$", re.IGNORECASE)  # "the 1990–95 war" dates no clause
_VERB = re.compile(r" (?!(?:at|to|and|or|in|for|with|until|when|we|i)\b)[a-z]")
_SURE_OPENERS = ("in", "since", "during", "until", "till", "of")
_LONGEST_RANGE = 150


def is_labelled(text: str, start: int) -> bool:
    """Whether a label makes the number an identifier: "ticket 20240305", "version 2024.1.5", "ports 2000-2010"."""
    return _follows(_LABELLED, text, start)


def is_modal_may(text: str, start: int, end: int) -> bool:
    """Whether the "may" of a seeming date is a verb: "step 3 may fail"."""
    before = _follows(_TIME_WORD, text, start)
    return text.endswith(" may", start, end) and not before and bool(_VERB.match(text, end))


def is_fraction(text: str, end: int, opener: str) -> bool:
    """Whether a seeming date is a fraction: "in 3/4 of cases", "rated at 4/5"."""
    return opener in ("in", "at", "around") or text.startswith(" of ", end) or bool(_UNIT.match(text, end))


def are_amounts(text: str, span: tuple[int, int], opener: str, numbers: list[int]) -> bool:
    """Whether the bare numbers of a phrase are amounts, and not years. `opener` is its preposition's last word."""
    start, end = span
    is_round = [number % 50 == 0 or number % 128 == 0 for number in numbers]
    if _UNIT.match(text, end) or (any(is_round) and max(numbers) - min(numbers) > _LONGEST_RANGE):
        return True
    if opener in ("on", "at") or (not opener and (is_labelled(text, start) or _follows(_ARTICLE, text, start))):
        return True
    counts, early, rounded = bool(_PLURAL.match(text, end)), min(numbers) < 1500, all(is_round)
    if opener in _SURE_OPENERS:
        return counts and (rounded or early) and text[start].islower()  # but "In 2000 sales rose"
    if early and (rounded or not (opener or text.endswith("(", 0, start))):
        return True
    if counts and (rounded or min(numbers) < 1900 or opener in ("around", "to")):
        return True
    return (rounded or min(numbers) < 1900) and bool(_OF_AMOUNTS.search(text[max(0, start - 40) : start]))


def _follows(word: re.Pattern[str], text: str, start: int) -> bool:
    return bool(word.search(text, max(0, start - 16), start))
