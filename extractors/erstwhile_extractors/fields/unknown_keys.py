"""Tells `Day rate: £950` from a speaker's turn, a term being defined, or half a sentence before a colon."""

import re

from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, could_be_person, words_in
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.sections import Mood, is_name_like, mood_of

_NOT_IN_A_KEY = FUNCTION_WORDS - {"of", "per", "on", "to"}


def looks_like_a_quantity(value: Text) -> bool:
    """Whether a value is a few words that start with a number or a price."""
    return bool(re.match(r"[~≈<>$€£]? ?\d", value.plain)) and len(value.plain.split()) <= 4


def looks_like_a_value(text: str) -> bool:
    """Whether a text is a quantity or a short phrase, and not a sentence."""
    words = text.casefold().split()
    return looks_like_a_quantity(Text(text)) or (len(words) <= 6 and _NOT_IN_A_KEY.isdisjoint(words))


def looks_like_data(key: Text, value: Text) -> bool:
    """Whether a `Key: value` line with an unknown key is a field, and not prose."""
    words, is_bold = value.plain.casefold().split(), key.whole("strong") is not None
    if not _looks_like_a_key(key) or not 0 < len(words) <= 6:
        return False
    if value.whole("link", "code") or looks_like_a_quantity(value):
        return True
    is_sentence = not FUNCTION_WORDS.isdisjoint(words) or value.plain.endswith((".", "!", "?"))
    is_speaker = " " in key.plain and key.plain.istitle() and could_be_person(key.plain) and not is_bold
    if is_sentence or is_speaker or state_at(value.plain) or any(span.kind == "url" for span in value.spans):
        return False
    return is_name_like(value.plain.replace(",", "")) or (is_bold and len(words) <= 2)


def _looks_like_a_key(key: Text) -> bool:
    words, is_plain = words_in(key.plain), all(span.kind == "strong" for span in key.spans)
    is_short = 0 < len(words) <= 4 and _NOT_IN_A_KEY.isdisjoint(words) and not re.search(r"[\d,.()\"“]", key.plain)
    return is_plain and is_short and mood_of(key.plain) != Mood.HEDGED
