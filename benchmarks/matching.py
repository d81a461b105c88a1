"""When a name that came back counts as the name that was expected."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"(?:[^\W_]|[+#]|(?<=\d)\.(?=\d))+")
_ARTICLES = ("a", "an", "the")


def words_of(name: object) -> list[str]:
    """Without case, accents, a leading article or punctuation, but `C++`, `C#` and `1.2` stay whole."""
    letters = unicodedata.normalize("NFKD", str(name).casefold())
    words = _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))
    return words[1:] if words[1:] and words[0] in _ARTICLES else words


def holds(whole: object, part: object, spare: int) -> bool:
    """Whether `whole` is the words of `part`, in a row, and at most `spare` more."""
    outer, inner = words_of(whole), words_of(part)
    return bool(inner) and len(outer) <= len(inner) + spare and f" {' '.join(inner)} " in f" {' '.join(outer)} "


def is_one_of(name: object, spellings: Iterable[object], spare: int = 0) -> bool:
    return any(holds(name, spelling, spare) for spelling in spellings)
