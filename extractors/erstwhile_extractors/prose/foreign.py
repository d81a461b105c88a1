"""Tells text in another language, of which a model trained on English would make nonsense."""

import re

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set

# The commonest words of the languages that are written in Latin letters, less those that English has too.
_COMMON = word_set("""
    auch auf aus bei das dem den der die ein eine einen für ich im ist mit nach nicht noch seit sich sie sind und vom
    von wir wird wurde zu zum zur
    au aux avec ce chez dans depuis des du elle est et il je la le les nous pas pour que qui sont sur une
    como con del desde el en es está las los para por se su un una y
    ao com da das dos ela ele em foi não os são um uma é
    che dal dei della di gli nel nella sono è
    aan bij dat de een het hij ik naar niet ook sinds van voor wij zijn
    af att av det ett fra från har hon inte jag jeg med och og på som til är
    ale być dla jest jako na nie od oraz się w z že
    bir bu için ile olarak ve
    adalah dan dari dengan untuk yang của là và ja ei oli az és egy nem și în este
""")


def is_foreign(text: str) -> bool:
    """Whether a text is not in English. Names do not count, so they may be in any script."""
    words = re.findall(r"(?<![\w@/.-])[^\W\d_]+(?![\w/-])", text)
    plain = [word for word in words if not word[0].isupper()]
    english = sum(word.casefold() in FUNCTION_WORDS for word in words)
    if all(map(str.isascii, plain)) and _COMMON.isdisjoint(plain):
        return False
    foreign = sum(word in _COMMON or not word.isascii() for word in plain)
    in_names = sum(_joins_a_name(words, index) for index in range(len(words)))
    others = [word for word in plain if word.isascii() and word not in _COMMON]
    return foreign - in_names > english + len(others) / 2 or foreign - in_names > english + 1


def _joins_a_name(words: list[str], index: int) -> bool:
    """The "van" of "Ana van Dijk"."""
    around = words[max(0, index - 1)], words[min(index + 1, len(words) - 1)]
    is_particle = words[index] in ("da", "de", "del", "della", "den", "der", "di", "du", "la", "le", "van", "von", "y")
    return is_particle and any(word[0].isupper() for word in around)
