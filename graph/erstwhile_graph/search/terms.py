"""Turns text into the terms that are indexed and asked for. Both sides must go through here."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

from erstwhile_graph.search.languages import ENDINGS, language_of

try:
    from Stemmer import Stemmer, version

    VERSION, _stemmer = version(), cache(lambda language: Stemmer(language, 0))
except ImportError:  # the same stemmers in plain Python, where PyStemmer has no wheel
    import os

    import snowballstemmer

    _sizes = (file.stat().st_size for file in os.scandir(snowballstemmer.__path__[0]) if file.is_file())
    VERSION, _stemmer = str(sum(_sizes)), cache(snowballstemmer.stemmer)  # asking for its version would take longer

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul for its suffixes.
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED += "\U00020000-\U000323af"
_EMOJI = "\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
_INDIC_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # vowel signs are no letters to `\w`
_SIGNED = r"[a-z](?:\+\+|#(?!\w))"  # C++ and C# are not C
_ASCII_WORD = re.compile(rf"{_SIGNED}|[a-z0-9]+")
_WORD = rf"([{_UNSPACED}]+)|({_SIGNED}|(?:[^\W_{_UNSPACED}]|[{_INDIC_SIGNS}])+|[{_EMOJI}])"  # slow to compile
_CLITIC = re.compile(r"['’](?<=\w.)(?:s|t|d|m|re|ve|ll)\b")
# Russian й is a letter of its own, on which endings depend.
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u200c\u200d](?<!и\u0306)")
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe"})

_UPPER, _LOWER = "A-ZÀ-ÖØ-ÞΑ-ΩЀ-Я", "a-zß-öø-ÿά-ώа-џ"
# A capital that begins a part of a word: "parse|HTTP|Header" and "utf8|Decode", but not "URLs".
_HUMP = re.compile(rf"[{_UPPER}](?<=[^\W_].)(?:(?<=[{_LOWER}].)|(?=[{_LOWER}]{{2}}))")
_LONGEST_IDENTIFIER = 64  # letters. A longer run is encoded data.
_SHORTEST_INFLECTED = 4

# The language of a word that begins in each script
_SCRIPTS = {"CYRILLIC": "russian", "GREEK": "greek", "ARMENIAN": "armenian", "ARABIC": "arabic"}
_SCRIPTS |= {"DEVANAGARI": "hindi", "TAMIL": "tamil"}
_PERSIAN_LETTERS = frozenset("پچژگکی")  # a Persian word may have none, so Arabic's stemmer runs on all
_ARABIC_AND = re.compile("^[وف](?=[بك]?ال..|لل..)")  # before the article, where Snowball leaves it
# Plural, owner and case. Snowball cuts a Turkish noun at different places in its different forms.
_TURKISH_ENDING = re.compile(
    "(l[ae]r)?([iu]?[mn]([iu]z)?|s?[iu])?([ny]?[aeiu]|n?[dt][ae](n|ki)?|n?[iu]n|y?l[ae])?([dt][iu]r)?"
)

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
    """The folded words of a text, and after them the other words that it is found by, or that it asks for.

    Those are the parts of an identifier, and the plain forms of words in a Latin-script language other than English.
    They only add, so a word is found as it is written whatever is made of the text around it.
    """
    text = unicodedata.normalize("NFC", text)
    words = written_words(text, asking)
    language = language_of(text, words)
    if _HUMP.search(text):
        for word in re.findall(r"[^\W_]+", " ".join(filter(_HUMP.search, text.split()))):
            words += _parts(word, asking)
    if language:
        inflected = re.findall(rf"[^\W\d_]{{{_SHORTEST_INFLECTED},}}", text.replace("İ", "i").lower())
        words += [form for word in inflected for form in _plain_forms(word, language, asking)]
    return words


def written_words(text: str, asking: bool = False) -> list[str]:
    """The folded words of a text, and no others.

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
    """A folded word's stem, in the language that its script tells, or else in English. "Bought" gives that of "buy"."""
    word = _BASE_FORMS.get(word, word)[:100]
    language = "english" if word.isascii() else _SCRIPTS.get(unicodedata.name(word[0], "").partition(" ")[0], "english")
    if language == "arabic":
        word = _ARABIC_AND.sub("", word) if _PERSIAN_LETTERS.isdisjoint(word) else _snowball(word, "persian")
    return _snowball(word, language)


def _snowball(word: str, language: str) -> str:
    with _one_thread:
        return _stemmer(language).stemWord(word) or word


@lru_cache(maxsize=20_000)
def _parts(word: str, asking: bool) -> tuple[str, ...]:
    """An identifier's parts, and each two of them joined, so that "github" finds `GitHubClient`.

    A query for a name such as "GitHub" or "iPhone" does not ask for its parts.
    """
    cuts = [hump.start() for hump in _HUMP.finditer(word)]
    if not cuts or len(word) > _LONGEST_IDENTIFIER or (asking and len(cuts) == 1 and not word[:2].islower()):
        return ()
    parts = [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]
    joined = map("".join, pairwise(parts)) if len(parts) > 2 and not asking else ()
    return tuple(written_words(" ".join(part for part in (*parts, *joined) if len(part) > 1)))


@lru_cache(maxsize=100_000)
def _plain_forms(word: str, language: str, asking: bool) -> tuple[str, ...]:
    """A word's stem in its language. A note also gets the forms that a query too short to show its language may use."""
    root, written = folded(_snowball(word, language)), folded(word)
    if not written.isascii():  # of another script
        return ()
    forms = [root] if asking else [root, *(root + ending for ending in ENDINGS[language])]
    if language == "turkish":
        forms += [written[:end] for end in range(3, len(written)) if _TURKISH_ENDING.fullmatch(written, end)]
    by_stem = {stem(form): form for form in forms if len(form) > 1}
    return tuple(form for its_stem, form in by_stem.items() if its_stem != stem(written))
