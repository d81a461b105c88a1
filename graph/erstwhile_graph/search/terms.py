"""Turns text into the terms that are indexed and asked for. Both sides must go through here."""

import re
import threading
import unicodedata
from functools import lru_cache

try:
    import Stemmer

    VERSION, _stemmer = Stemmer.version(), Stemmer.Stemmer("english", 0)
except ImportError:  # the same stemmer in plain Python, where PyStemmer has no wheel
    import zlib

    from snowballstemmer import english_stemmer

    with open(english_stemmer.__file__, "rb") as _source:  # asking for its version would take longer
        VERSION, _stemmer = str(zlib.crc32(_source.read())), english_stemmer.EnglishStemmer()

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul for its suffixes.
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED += "\U00020000-\U000323af"
_EMOJI = "\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
_INDIC_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # vowel signs are no letters to `\w`
_SIGNED = r"[a-z](?:\+\+|#(?!\w))"  # C++ and C# are not C
_ASCII_WORD = re.compile(rf"{_SIGNED}|[a-z0-9]+")
_WORD = rf"([{_UNSPACED}]+)|({_SIGNED}|(?:[^\W_{_UNSPACED}]|[{_INDIC_SIGNS}])+|[{_EMOJI}])"  # slow to compile
_CLITIC = re.compile(r"['’](?<=\w.)(?:s|t|d|m|re|ve|ll)\b")
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u200c\u200d]")
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe"})

# A question has the infinitive ("when did we buy"), and its answer the past.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven, eat ate eaten, fall fell fallen,
    feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten,
    give gave given, go went gone goes, grow grew grown, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, lead led, leave left, lend lent, lose lost, make made, mean meant, meet met, pay paid,
    ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, shoot shot, show shown, sing sang sung,
    sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam, take took taken,
    teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke, wear wore worn,
    win won, write wrote written, child children, person people, woman women
"""
_BASE_FORMS = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()[1:]}
_one_thread = threading.Lock()


def folded(text: str) -> str:
    """The text without case or accents, and with one letter for the four that Turkish has for i."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def words_of(text: str, asking: bool = False) -> list[str]:
    """The folded words of a text.

    Unspaced text is indexed by each character and each pair, and asked for by pairs where it has any.
    """
    text = folded(text)
    if "'" in text or "’" in text:
        text = _CLITIC.sub("", text)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    words = []
    for run, word in re.findall(_WORD, text):
        pairs = [run[at : at + 2] for at in range(len(run) - 1)]
        if word:
            words.append(word)
        else:
            words += pairs if asking and pairs else [*pairs, *run]
    return words


def terms_of(text: str) -> list[str]:
    """The stemmed words of a text."""
    return list(map(stem, words_of(text)))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of an English word. An irregular form such as "bought" gives that of its base form."""
    with _one_thread:
        stemmed: str = _stemmer.stemWord(_BASE_FORMS.get(word, word)[:100])
    return stemmed
