"""When two spellings are the same name or value. Anything looser is a suggestion, never a merge."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

ME = "me"
WE = "we"
MYSELF = (ME, "i", "myself", "user")  # what a caller may say for `me`

# A hyphen beside a letter only joins words ("billing-service"); between digits or before one it means something.
_JOINER = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])")
_DIGIT_GROUPING = re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d) (?=\D)")
_VERSION_PREFIX = re.compile(r"^(?:version |v\.?)(?=\d)")
_AMOUNT = re.compile(r"([$€£])(\d{1,9}(?:\.\d{1,3})?)([km])")
_DURATION = re.compile(r"(?<=\d)(?=(?:sec(?:ond)?|hour|day)s?$)(.).*")
_SAME_STATE = {"on hold": "paused", "canceled": "cancelled", "complete": "done", "completed": "done"}
_STROKED = str.maketrans("łŁøØđĐ", "lLoOdD")
_SAME_LETTER = str.maketrans({"’": "'", "‘": "'", "ı": "i", "\u0307": None, "‑": "-"})


@lru_cache(maxsize=131072)
def name_key(name: str) -> str:
    """A name in the form in which it is compared: without case, a leading "the" or hyphens between words."""
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_SAME_LETTER)
    words = _JOINER.sub(" ", folded).strip()
    return words.removeprefix("the ").removeprefix("@") or words


def plain_key(name: str) -> str:
    """A name's key without accents and punctuation, to tell whether two full names are spellings of one."""
    return "".join(c for c in unicodedata.normalize("NFKD", name_key(name)) if c.isalnum()).replace("limited", "ltd")


def without_accents(name: str) -> str:
    """A name as it is typed on an English keyboard. One in another script stays as it is."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.translate(_STROKED)) if not unicodedata.combining(c))
    return bare if bare.isascii() else name


def value_key(value: str) -> str:
    """A plain value in the form in which it is compared: `30 seconds` is `30s`, and `$40k` is `$40,000`."""
    key = _DIGIT_GROUPING.sub("", _VERSION_PREFIX.sub("", name_key(value)))
    if amount := _AMOUNT.fullmatch(key):
        return f"{amount[1]}{Decimal(amount[2]) * (1000 if amount[3] == 'k' else 1_000_000):.0f}"
    return _SAME_STATE.get(key) or _DURATION.sub(r"\1", key)


def spellings_of_state(value: str) -> set[str]:
    """The keys that mean the same status as this value, such as `paused` and `on hold`."""
    key = value_key(value)
    return {key, *(other for other, same in _SAME_STATE.items() if same == key)}


@lru_cache(maxsize=32768)
def snake_case(words: str) -> str:
    """A label as a predicate's name: `Due Date` and `dueDate` give `due_date`."""
    spaced = unicodedata.normalize("NFKC", words)
    if spaced[:1].islower() or re.fullmatch(r"(?:[A-Z][a-z]+)+(?:By|On|At|To|Of|Date)", spaced):  # but not "GitHub"
        spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", spaced)
    # Combining marks are part of a word in many scripts, though `\w` does not match them.
    kept = (c if c.isalnum() or unicodedata.category(c).startswith("M") else " " for c in spaced.casefold())
    return "_".join("".join(kept).split())
