"""Lets the patterns, which are written for ASCII digits and the Gregorian calendar, read other scripts."""

import re
import unicodedata
from functools import lru_cache

_STAND_INS = str.maketrans("／－．：（），،‐‑İıſ", "/-.:(),,--Iis")  # the last three match in any case
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_BUDDHIST_YEAR = re.compile(r"(?<!\d)(?:๒[๔-๖]|(?:(?<=[ก-์] )|(?<=ศ\. )|(?<=ศ\.))2[4-6])\d\d(?!\d)")
# Hijri, Persian and Bikram Sambat years look like Gregorian ones, but their months are others.
_FOREIGN_YEAR = re.compile(r"(?<!\d)(?:[١۱][٣٤۳۴]\d\d|२०[६-९]\d)(?!\d)")
_BUDDHIST_ERA = 543


def in_ascii_digits(text: str) -> str:
    """The text with ASCII digits and punctuation, and Gregorian years. Each character keeps its offset."""
    return text if text.isascii() else _converted(text)


@lru_cache(maxsize=16)  # a line is asked about at each of its words
def _converted(text: str) -> str:
    text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - _BUDDHIST_ERA), _FOREIGN_YEAR.sub("0000", text))
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text).translate(_STAND_INS)
