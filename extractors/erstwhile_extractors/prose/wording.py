"""Finds a quote or a name in a text, in any script."""

import re
import unicodedata
from itertools import pairwise
from typing import TypeAlias

Extent: TypeAlias = tuple[int, int]

# Thai, Lao, Burmese, Khmer, Chinese and Japanese leave no space between words, and Korean none before a particle.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|vs))(?<!\.[a-z])[.!?؟।]+[\"”’)]*\s+(?![a-z])|[。！？]+\s*"
)
_GOES_ON = re.compile(r"[+#]|[.,]\d|(?<=\d)-\d")  # `C` is not in "C++", nor `4.1` in "4.1.2"
_SHORTEST_QUOTE = 4  # letters


def find_quote(quote: str, text: str) -> Extent | None:
    """Where a quote stands in a text. Only letters and digits count, since a model may change the rest."""
    wanted = letters_in(quote)[0]
    if len(wanted) < _SHORTEST_QUOTE:
        return None
    letters, places = letters_in(text)
    at = letters.find(wanted)
    return None if at < 0 else (places[at], places[at + len(wanted) - 1] + 1)


def find_name(name: str, text: str) -> Extent | None:
    """Where a name stands in a text, as whole words and in any letter case."""
    words = re.split(r"[\s_]+|(?<=[^\W\d])-(?=\w)", unicodedata.normalize("NFC", name).strip())
    if not any(words):
        return None
    pattern = r"[\s_-]+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words)
    for match in re.finditer(pattern, text, re.IGNORECASE):
        start, end = match.span()
        in_a_number = text[start].isdigit() and re.search(r"\d[.,]$", text[max(0, start - 2) : start])
        if not (_joins(text, start) or _joins(text, end) or _GOES_ON.match(text, end) or in_a_number):
            return start, end
    return None


def sentences_in(text: str) -> list[Extent]:
    """The start and the end of each sentence of a text."""
    edges = [0, *(end.end() for end in _SENTENCE_END.finditer(text) if end.end() < len(text)), len(text)]
    return list(pairwise(edges))


def sentence_around(stretch: Extent, text: str) -> Extent:
    """Widens a part of a text to the whole sentences that it touches."""
    touched = [(start, end) for start, end in sentences_in(text) if start < stretch[1] and end > stretch[0]]
    return touched[0][0], touched[-1][1]


def letters_in(text: str) -> tuple[str, list[int]]:
    """The letters and digits of a text, normalised and in lower case, and the offset of each."""
    kept = [
        (letter, place)
        for place, character in enumerate(text)
        if _is_letter(character)
        for letter in unicodedata.normalize("NFKD", character).casefold()
    ]
    return "".join(letter for letter, _ in kept), [place for _, place in kept]


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _joins(text: str, place: int) -> bool:
    """Whether the characters on either side of a place belong to one word."""
    pair = text[max(0, place - 1) : place + 1]
    if len(pair) < 2 or _UNSPACED.search(pair) or re.fullmatch(r"[vV]\d", pair):
        return False
    return all(map(_is_letter, pair))
