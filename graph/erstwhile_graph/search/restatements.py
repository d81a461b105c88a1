"""Tells when two statements differ only in their value. That orders hits, and ends no fact."""

import re
from collections.abc import Collection
from functools import lru_cache

from erstwhile_graph.search.question import STOP_WORDS
from erstwhile_graph.search.terms import folded, terms_of

_STAMP = re.compile(r"^[\W\d]*\d{4}[-/.]\d\d[-/.]\d\d(?:[T ]\d\d:\d\d[\d:Z]*)?|^\W*\d\d?:\d\d")
_WORD = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]|[^\W\u3041-\u30ff\u3400-\u9fff]+")
_WITHIN_NAMES = frozenset(("of", "the", "and", "de"))
_LONGEST_STATEMENT = 60  # words
_LONGEST_NAME, _LONGEST_PHRASE = 12, 3


def differ_in_value(one: str, other: str, asked: Collection[str]) -> bool:
    """Whether two statements are alike but for one stretch, which holds none of the terms in `asked`."""
    (written, a), (other_written, b) = _words(one), _words(other)
    if a == b or (a[:1] != b[:1] and a[-1:] != b[-1:]) or max(len(a), len(b)) > _LONGEST_STATEMENT:
        return False
    before = _shared_start(a, b)
    after = _shared_start(a[before:][::-1], b[before:][::-1])
    values = written[before : len(a) - after], other_written[before : len(b) - after]
    frame = [*a[:before], *a[len(a) - after :]]
    is_field = not after and ":" in _STAMP.sub("", one) and ":" in _STAMP.sub("", other)
    return (
        sum(word not in STOP_WORDS for word in frame) >= (1 if is_field else 2)
        and all(map(_could_be_a_value, values))
        and not _share_a_word(a[before : len(a) - after], b[before : len(b) - after])
        and set(terms_of(" ".join(a))).intersection(asked) <= set(terms_of(" ".join(frame)))
    )


def edge_terms(text: str) -> list[str]:
    """The terms of the first and the last word. A statement that differs only in its value has one of them."""
    words = _words(text)[1]
    return terms_of(" ".join((*words[:1], *words[-1:])))


def _shared_start(a: tuple[str, ...], b: tuple[str, ...]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _share_a_word(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Then they differ in two places, as in "Ana is in Oslo" and "Raj is in Lima"."""
    return bool(STOP_WORDS.intersection(a, b) - _WITHIN_NAMES)


def _could_be_a_value(words: tuple[str, ...]) -> bool:
    lower_case = sum(word.islower() and word not in STOP_WORDS for word in words)
    return len(words) <= _LONGEST_PHRASE or (len(words) <= _LONGEST_NAME and 3 * lower_case <= len(words))


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    written = tuple(_WORD.findall(_STAMP.sub("", text)))
    return written, tuple(map(folded, written))
