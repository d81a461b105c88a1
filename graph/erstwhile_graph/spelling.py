"""Whether a name that an edit put in another's place only mends its spelling. It never joins two names elsewhere."""

import re
import unicodedata
from itertools import zip_longest

from erstwhile_graph.names import name_key, value_key

_ACCENT = re.compile("[\u0300-\u036f]")
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[ .']+(?=[^\W\d])")
_DOUBLED = re.compile(r"(.)\1")
_LONG_WORD = 8  # in a shorter one, another letter often makes another name: Marina and Martina, Iceland and Ireland


def is_respelling(old: str, new: str) -> bool:
    """True for `Platfrom` and `Platform`, or `Zoe` and `Zoë`; not for `v1.2` and `v1.3`, or `Dan` and `Dana`."""
    if value_key(old) == value_key(new):
        return True
    before, after = (_ACCENT.sub("", unicodedata.normalize("NFD", name_key(name))) for name in (old, new))
    if _BETWEEN_LETTERS.sub("", before) == _BETWEEN_LETTERS.sub("", after):
        return True
    was, now = before.split(), after.split()
    differing = [pair for pair in zip_longest(was, now, fillvalue="") if pair[0] != pair[1]]
    if len(was) != len(now) or len(differing) != 1:
        return False
    one, other = differing[0]
    is_code = one.upper() in old and other.upper() in new  # or of a script without capitals
    return not is_code and _is_slip(one, other, shortest=4 if len(was) > 1 else 6)


def _is_slip(one: str, other: str, shortest: int) -> bool:
    """Two letters swapped, a letter doubled, or one wrong letter inside a long word."""
    from rapidfuzz.distance import OSA

    if not (one + other).isalpha() or one[0] != other[0] or OSA.distance(one, other) != 1:
        return False
    if sorted(one) == sorted(other) or _DOUBLED.sub(r"\1", one) == _DOUBLED.sub(r"\1", other):
        return min(len(one), len(other)) >= shortest
    ending = 2 if len(one) == len(other) else 1  # Andersen is not Anderson
    return one[-ending:] == other[-ending:] and max(len(one), len(other)) >= _LONG_WORD
