"""The English words of which dates are made, as values and as pieces of patterns."""

import re

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
STEPS = {"last": -1, "previous": -1, "past": -1, "this": 0, "next": 1, "coming": 1, "upcoming": 1, "following": 1}
HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
}

_CARDINALS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen"
    "|eighteen|nineteen"
)
_ORDINALS = (
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|thirteenth|fourteenth"
    "|fifteenth|sixteenth|seventeenth|eighteenth|nineteenth"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_NUMBERS = {
    **{word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words.split("|"), 1)},
    **{word: 10 * number for number, word in enumerate(_TENS.split("|"), 2)},
    "a": 1,
    "an": 1,
    "twentieth": 20,
    "thirtieth": 30,
    "last": -1,
    "final": -1,
}

NUMBER_WORD = "|".join(_NUMBERS)
ORDINAL_WORD = rf"(?:(?:(?:twenty|thirty)[ -])?(?:{_ORDINALS})|twentieth|thirtieth)"
ORDINAL = rf"(?:{ORDINAL_WORD}|\d\d?(?:st|nd|rd|th))"
COUNT = rf"(?P<count>\d{{1,3}}|an?|(?:{_TENS})(?:[ -](?:{_CARDINALS}))?|{_CARDINALS})"
UNIT = r"(?P<unit>day|week|fortnight|month|quarter|year)s?"
STEP = r"(?:this (?=past|last|next|coming|upcoming))?(?P<step>last|previous|past|this|next|coming|upcoming)"
MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
FULL_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
WEEKDAY_NAME = rf"(?:{FULL_WEEKDAY}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
SEASON = r"(?:spring|summer|autumn|fall|winter)"
ROUGHLY = r"(?:(?:early|late|mid)[ -]|(?:the )?(?:start|beginning|middle|(?:early|later|latter) part) of )?"
# Not inside a version, a path or a longer number.
ENDS = r"(?![^\W_]|[./:]\d|%)"


def number_of(text: str) -> int:
    """The number that "21", "21st", "twenty-one" or "twenty-first" stands for. "Last" is -1."""
    digits = re.match(r"\d+", text)
    return int(digits[0]) if digits else sum(_NUMBERS[word] for word in re.split(r"[\s-]+", text.lower()))


def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern that ignores case. A space outside brackets matches any short gap, such as a line break."""
    return re.compile(re.sub(r" (?![^\[]*\])", r"(?:\\s{1,3})", pattern), re.IGNORECASE)
