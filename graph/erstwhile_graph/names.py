"""When two spellings are the same name or value. Anything looser is a suggestion, never a merge."""

import re
import unicodedata
from functools import lru_cache

ME = "me"
WE = "we"

# A hyphen beside a letter only joins words ("billing-service"); between digits or before one it means something.
_JOINER = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])")
_DIGIT_GROUPING = re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d) (?=\D)")
_VERSION_PREFIX = re.compile(r"^(?:version |v\.?)(?=\d)")
_SAME_LETTER = str.maketrans({"’": "'", "‘": "'", "ı": "i", "\u0307": None, "‑": "-"})


@lru_cache(maxsize=131072)
def name_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_SAME_LETTER)
    words = _JOINER.sub(" ", folded).strip()
    return words.removeprefix("the ").removeprefix("@") or words


def value_key(value: str) -> str:
    """For values that name no entity: `30 s` is `30s`, `4,000` is `4000` and `v2.1` is `2.1`."""
    return _DIGIT_GROUPING.sub("", _VERSION_PREFIX.sub("", name_key(value)))


def snake_case(words: str) -> str:
    spaced = unicodedata.normalize("NFKC", words)
    if spaced[:1].islower() or re.fullmatch(r"(?:[A-Z][a-z]+)+(?:By|On|At|To|Of|Date)", spaced):  # but not "GitHub"
        spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", spaced)
    # Combining marks are part of a word in many scripts, though `\w` does not match them.
    kept = (c if c.isalnum() or unicodedata.category(c).startswith("M") else " " for c in spaced.casefold())
    return "_".join("".join(kept).split())
