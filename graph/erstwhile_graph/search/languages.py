"""Tells which language in Latin script a text is in, where it is not English."""

import re
from collections import Counter

# By Snowball's name for each: its own letters | little words that are no English word and no part of a name | the
# endings, beside none, that make a word's dictionary form from its stem. Of two that fit as well, the first is taken.
_TABLE = """
    german     äöüß      | und ist nicht das ein eine einen wir ich für auf sind wurde wird dem zum zur auch | e en ung
    french     éèêàçùœ   | le les une des pour avec dans sur est sont nous pas qui que aux cette été | e er ir ion
    spanish    ñáéíóú    | que los las una para por está están fue pero como sus muy también hemos | a e o ar er ir
    portuguese ãõçáéêíóú | que não uma para foi são está pelo pela nas aos também muito mais | a e o ar er ir
    italian    àèìòù     | che il gli una sono è nel nella delle degli alla anche questo abbiamo | a e o are ere ire
    polish     ąćęłńśźżó | się nie jest że oraz dla przez czy jak kto są był była jako przy tym | a e o y ac
    turkish    çğıöşü    | bir bu için ile değil çok daha olarak olan ancak sonra önce göre kadar yok | mak mek
    dutch      ë         | het een niet zijn voor ook wij naar heeft hebben wordt werd deze bij | e en
    swedish    åäö       | och är att för inte på av ett har från vår också | a e
    norwegian  æøå       | og ikke på av til har fra jeg også ble etter noe | e
    danish     æøå       | og ikke på af til har fra jeg også blev efter noget | e
    finnish    äö        | ja ei että oli ovat mutta myös kanssa tämä joka | a i o u s
    czech      ěřůčšžýáí | jsme jsou že není byl byla jako nebo také při který jsem | a e o y at
    hungarian  őűáéíóöü  | és az egy hogy nem már csak vagy lesz még | a e
    romanian   ăâîșțşţ   | și şi este în pentru sunt fost din că acest | a e
    serbian    čćđšž     | je smo nije koji će što kao ili bilo | a e o ati
    catalan    àèòçïé    | amb els és les una dels aquest també però | a e ar
    lithuanian ąęėįųūčšž | yra kad buvo į iš tačiau apie | a as e is us
    estonian   õäöü      | ja ei oli kui aga mis ning või | a e i
    indonesian           | untuk dengan tidak ini itu dari sudah akan adalah pada |
"""
_ENGLISH = frozenset(["the", "and", "of", "with", "that", "this", "are", "from", "has", "have", "it", "you", "at"])

ENDINGS: dict[str, list[str]] = {}
_BY_WORD: dict[str, list[str]] = {}
_BY_LETTER: dict[str, list[str]] = {}
for _row in _TABLE.strip().splitlines():
    (_language, *_letters), _words, _endings = map(str.split, _row.split("|"))
    ENDINGS[_language] = _endings
    for _word in _words:
        _BY_WORD.setdefault(_word, []).append(_language)
    for _letter in "".join(_letters):
        _BY_LETTER.setdefault(_letter, []).append(_language)
_PLAIN_WORDS = frozenset(filter(str.isascii, _BY_WORD))
_AROUND = '.,;:!?¿¡()[]*_"«»„“”'
_ACCENTED = re.compile(f"[{''.join(_BY_LETTER)}]")


def language_of(text: str, words: list[str]) -> str | None:
    """The language that a text and its folded words show more than English. Names show nothing: they go anywhere."""
    if _PLAIN_WORDS.isdisjoint(words) and (text.isascii() or not _ACCENTED.search(text)):
        return None
    signs: Counter[str] = Counter()
    for word in (piece.strip(_AROUND) for piece in text.split()):
        if word.isalpha() and word.islower():
            signs.update(_BY_WORD.get(word, ()))
            if not word.isascii():
                signs.update(language for letter in set(word) for language in _BY_LETTER.get(letter, ()))
    best = max(ENDINGS, key=signs.__getitem__)
    return best if signs[best] > sum(word in _ENGLISH for word in words) else None
