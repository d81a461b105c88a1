"""Reads a query. Nothing in it is syntax, so any text is one."""

import re
from dataclasses import dataclass
from itertools import pairwise

from erstwhile_graph.search.terms import stem, words_of

_STOP_WORDS = """
    a about after all also am an and any are as at be been before being both but by can could did do does doing during
    for from had has have having he her here hers him his how i if in into is it its many may me might much my of on or
    our she should so some than that the their them then there these they this those to us was we were what when where
    which while who whom whose why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_NAME = re.compile(r"\b(?:[A-Z]{2,3}|May|(?<=\w )(?:Will|Can|An|[A-HJ-Z]))\b")  # "the IT budget", "plan A"
_LONGEST = 20_000  # characters that are read
_MOST_TERMS = 64


@dataclass(frozen=True, slots=True)
class Question:
    """The terms of a query, without its stop words."""

    terms: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]  # of terms that follow each other in it

    @classmethod
    def of(cls, text: str) -> "Question":
        text = text[:_LONGEST]
        words = words_of(text, asking=True)
        names = set() if text.isupper() else {name.lower() for name in _NAME.findall(text)} - {"and", "or"}
        telling = [word for word in words if word not in STOP_WORDS or word in names] or words
        terms = tuple(dict.fromkeys(map(stem, telling)))[:_MOST_TERMS]
        return cls(terms, frozenset(pairwise(map(stem, words))))
