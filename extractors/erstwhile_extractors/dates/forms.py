"""The ways in which a date is written, each with how it is read. A new spelling is one entry."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from erstwhile_extractors.dates import english, readers
from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.english import COUNT, FULL_WEEKDAY, ORDINAL_WORD, ROUGHLY, SEASON, STEP, UNIT
from erstwhile_extractors.dates.languages import WORD, is_full_date, is_partial_date
from erstwhile_graph.times import When

_MONTH = rf"(?P<month>{english.MONTH_NAME})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_NTH = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|['’]\d\d|(?:last|this|next) year)"
_OF_YEAR = rf"(?: ?, ?| (?:of |in (?=19|20))?){_ANY_YEAR}"
_WEEKDAY = rf"(?P<weekday>{english.WEEKDAY_NAME})"
_ON_WEEKDAY = rf"(?:{english.WEEKDAY_NAME}\.?(?: ?,)? )?"
_CLOCK = r"(?P<clock>[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?)(?: ?(?P<half>[ap]m))?"
_ZONE = r"(?: ?(?P<zone>z|utc|[+-][01]\d:?[0-5]\d))?"
_YEAR_LEAD = rf"{ROUGHLY}(?:(?:the )?(?:{SEASON}|(?:calendar )?year) (?:of )?)?"
_QUARTER = r"(?P<number>first|second|third|fourth|1st|2nd|3rd|4th) (?P<part>quarter|half)"
_HOLIDAY = "(?P<holiday>{})".format("|".join(english.HOLIDAYS).replace("'", "['’]"))
_NO_WORD_FOLLOWS = r"(?![ -]?\w)"
_NO_NOUN_FOLLOWS = (  # "the 18th century"
    r"(?!-\w| century| (?!(?:a[nst]?|and|after|because|but|by|for|from|he|i[nst]|o[nr]|she|so|the|they|to|until|was"
    r"|we|when|with)\b)(?-i:[a-z]))"
)
_NOT_OF = r"(?! of\b)"  # "the last week of term"
_GAP = r"\u200f?(?P<gap>[-/._])"  # Arabic puts a mark of direction before each slash
_SAME_GAP = r"\u200f?(?P=gap)"
_HAN_YEAR, _HAN_MONTH, _HAN_DAY = rf"{_YEAR} ?[年년]", r"(?P<month>[01]?\d) ?[月월]", r"(?P<day>[0-3]?\d) ?[日일号號]"
_FOREIGN_DAY = r"(?P<day>[0-3]?\d)(?:er|\.?[º°]|-?го|-е)?(?=(?P<after_day>.))"
_FOREIGN_YEAR = rf"(?:[พค]\.ศ\. ?)?{_YEAR}(?: ?(?:года?|року|roku|[гр]\.?|r\.))?"


@dataclass(frozen=True)
class Form:
    """One way to write a date: a pattern, and the function that resolves what it matched."""

    source: str
    read: Callable[[readers.Parts, DateContext], When]
    weak: bool = False  # a date only where one is expected: "in 2019", but not "Expo 2019"
    narrative: bool = False  # may count from the last event told, rather than from the day of writing
    accepts: Callable[[re.Match[str]], bool] | None = None
    ends: str = english.ENDS

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, since a query seldom needs any."""
        return english.compiled(f"(?:{self.source}){self.ends}")


# Of two that match equally far, the first is taken.
FORMS = (
    Form(
        rf"{_ON_WEEKDAY}{_YEAR}{_GAP}(?P<month>[01]?\d){_SAME_GAP}{_DAY}(?:(?:t|,? ){_CLOCK}{_ZONE})?",
        readers.calendar_day,
    ),
    Form(rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)", readers.calendar_day, weak=True),
    Form(rf"{_YEAR}\. (?P<month>[01]?\d)\. (?P<day>[0-3]?\d)(?:\.|$)", readers.calendar_day),
    Form(rf"{_YEAR}[ /-]{_MONTH}[ /-]{_DAY}", readers.calendar_day),
    Form(
        rf"{_ON_WEEKDAY}(?P<first>[0-3]?\d)\u200f?(?P<gap>[-/.]|\. )(?P<second>[0-3]?\d){_SAME_GAP}{_YEAR}",
        readers.numeric_day,
    ),
    Form(rf"{_ON_WEEKDAY}(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)/(?P<year>\d\d)", readers.numeric_day),
    Form(r"(?!24/7)(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)", readers.numeric_day, weak=True),
    Form(rf"{_ON_WEEKDAY}(?:the )?{_DAY}\.? ?(?:(?:day )?of )?{_MONTH}(?:\.?(?:{_OF_YEAR}))?", readers.calendar_day),
    Form(rf"{_DAY}(?P<gap>[-/]|){_MONTH}(?P=gap)(?P<year>(?:[12]\d)?\d\d|['’]\d\d)", readers.calendar_day),
    Form(rf"{_ON_WEEKDAY}(?:the )?(?P<day>{ORDINAL_WORD}) (?:day )?of {_MONTH}(?:{_OF_YEAR})?", readers.calendar_day),
    Form(rf"{_ON_WEEKDAY}{_MONTH}\.? (?:the )?{_DAY}(?:{_OF_YEAR})?", readers.calendar_day),
    Form(
        rf"{_ON_WEEKDAY}{_MONTH} (?:the )?(?P<day>{ORDINAL_WORD})(?:{_OF_YEAR}|{_NO_WORD_FOLLOWS})",
        readers.calendar_day,
    ),
    Form(rf"{_MONTH}(?P<gap>[-/]){_DAY}(?P=gap){_YEAR}", readers.calendar_day),
    Form(rf"{ROUGHLY}{_MONTH}\.?(?: ?, ?| (?:of )?|[-/]){_ANY_YEAR}", readers.whole_month),
    Form(rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2]|{english.MONTH_NAME})(?!-\d)", readers.whole_month),
    Form(rf"{_YEAR} {_MONTH}{_NO_WORD_FOLLOWS}", readers.whole_month, weak=True),
    Form(rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}", readers.whole_month),
    Form(rf"(?P<year>(?:last|this|next) year),? in {_MONTH}", readers.whole_month),
    Form(rf"{ROUGHLY}{_MONTH}", readers.whole_month, weak=True),
    Form(rf"{STEP} {_MONTH}", readers.stepped_month),
    Form(rf"{ROUGHLY}(?P<part>[qh])(?P<number>[1-4])(?:,? (?:of )?|[-/]|(?=['’])){_ANY_YEAR}", readers.part_of_year),
    Form(rf"(?P<number>[1-4])(?P<part>q) ?{_ANY_YEAR}", readers.part_of_year),
    Form(rf"{_YEAR}[ -]?(?P<part>[qh]|w(?=\d\d)|week )(?P<number>\d\d?)", readers.part_of_year),
    Form(rf"{_YEAR},? {_QUARTER}", readers.part_of_year, weak=True),
    Form(rf"(?:the )?(?P<part>week) (?P<number>\d\d?) of {_ANY_YEAR}", readers.part_of_year),
    Form(
        rf"{ROUGHLY}(?:the (?=week))?(?P<part>[qh]|week )(?P<number>\d\d?)(?:,? (?:of )?{_ANY_YEAR})?",
        readers.part_of_year,
        weak=True,
    ),
    Form(rf"(?:the )?{_QUARTER} (?:of )?{_ANY_YEAR}", readers.part_of_year),
    # Seasons differ between the hemispheres, so only the year is kept.
    Form(rf"{_YEAR_LEAD}(?P<year>(?:1[5-9]|20)\d\d)", readers.whole_year, weak=True),
    Form(r"(?:the )?(?P<name>day before yesterday|day after tomorrow)", readers.named_day),
    Form(
        r"(?P<name>today|tonight|yesterday|tomorrow|last night|this (?:morning|afternoon|evening))", readers.named_day
    ),
    Form(rf"(?:about |around )?{COUNT} {UNIT} (?:(?P<ago>ago|back)|from now)", readers.counted),
    Form(rf"{_WEEKDAY},? {COUNT} (?P<unit>week)s? (?:(?P<ago>ago)|from now)", readers.counted),
    Form(rf"in {COUNT} {UNIT}(?:['’]s? time| from now)?", readers.counted),
    Form(rf"(?:earlier |later |the )?{ROUGHLY}{STEP} (?P<unit>week|month|quarter|year){_NOT_OF}", readers.stepped),
    Form(
        rf"the (?P<unit>week|month|year) (?P<twice>after(?= next)|before(?= last)) {STEP}{_NO_WORD_FOLLOWS}",
        readers.stepped,
    ),
    Form(rf"{STEP} (?P<unit>month) on the {_NTH}", readers.stepped),
    Form(r"(?:the )?(?P<unit>week|month|quarter|year)", readers.stepped, weak=True),
    Form(rf"{STEP} {_WEEKDAY}{_NOT_OF}", readers.weekday),
    Form(rf"{_WEEKDAY},? (?:of (?:the )?)?(?P<week>last|this|next) week", readers.weekday),
    Form(rf"(?P<week>last|this|next) week (?:on )?(?P<weekday>{FULL_WEEKDAY})", readers.weekday),
    Form(_WEEKDAY, readers.weekday, weak=True),
    Form(rf"(?:{FULL_WEEKDAY},? )?the {_NTH}{_NO_NOUN_FOLLOWS}", readers.day_of_month, weak=True),
    Form(r"(?P<step>last|next) (?P<season>spring|summer|autumn|fall)", readers.season),
    Form(rf"(?:{STEP}|(?:in|over|during|since|until) the) (?:{SEASON}(?! (?:of )?\d{{4}})|weekend)", readers.vague),
    Form(
        r"(?:(?:a few|a couple(?: of)?|several|some|many) )?(?:days|weeks|months|years|ages) (?:ago|back)",
        readers.vague,
    ),
    Form(r"a while (?:ago|back)|long ago|the other (?:day|week)|at some point|back then|at the time", readers.vague),
    # Chinese, Japanese and Korean put no space between a date and the next word.
    Form(rf"{_HAN_YEAR} ?{_HAN_MONTH} ?{_HAN_DAY}", readers.calendar_day, ends=""),
    Form(rf"{_HAN_YEAR} ?{_HAN_MONTH}", readers.whole_month, ends=r"(?!\d)"),
    Form(rf"(?<![年년])(?<![年년]\s){_HAN_MONTH} ?{_HAN_DAY}", readers.calendar_day, ends=""),
    Form(_HAN_YEAR, readers.whole_year, weak=True),
    Form(
        rf"{_FOREIGN_DAY}(?:\.? (?P<of>de )?|[-./])(?P<month>{WORD})(?:[.,]? (?:del? )?|[-./]){_FOREIGN_YEAR}",
        readers.calendar_day,
        accepts=is_full_date,
    ),
)

# Dates only where they are a whole value, heading or file name.
LONE_FORMS = (
    Form(rf"{_FOREIGN_DAY}\.? (?P<of>de )?(?P<month>{WORD})$", readers.calendar_day, accepts=is_partial_date),
    Form(rf"(?P<month>{WORD})(?: (?P<of>del? )?|-){_FOREIGN_YEAR}$", readers.whole_month, accepts=is_partial_date),
)

# Dates only within a sentence. As a heading or a stamp, "1204", "Christmas" and "The next day" date nothing.
_ONWARD = r"(?P<step>next|previous|following)"
_THAT_YEAR = r"(?:of )?(?:the |that )?(?P<year>(?:following|previous|same|that) year)"
PHRASE_FORMS = (
    Form(rf"{_DAY} {_MONTH} {_THAT_YEAR}", readers.calendar_day, narrative=True),
    Form(rf"{_MONTH} {_DAY} {_THAT_YEAR}", readers.calendar_day, narrative=True),
    Form(rf"{_MONTH} {_THAT_YEAR}", readers.whole_month, narrative=True),
    Form(rf"(?:about |around )?{COUNT} {UNIT} (?:later|(?P<ago>earlier))(?! than)", readers.counted, narrative=True),
    Form(rf"the {_ONWARD} (?P<unit>day|week|month|quarter|year){_NOT_OF}", readers.stepped, narrative=True),
    Form(rf"{_WEEKDAY} of the (?P<week>previous|following) week", readers.weekday, narrative=True),
    *FORMS,
    Form(rf"{_YEAR_LEAD}(?P<year>1[0-4]\d\d)", readers.whole_year, weak=True),
    Form(rf"{_HOLIDAY}(?:{_OF_YEAR}|(?! [a-z]{{3,}}s\b))", readers.holiday, weak=True),
    Form(rf"(?P<step>last|next) {_HOLIDAY}", readers.holiday),
)

# What a date or a phrase of time can begin with, so that most words are passed over without trying any form.
BEGINNING = re.compile(
    r"(?<![^\W_\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af])(?<!\d[./:])(?<![\d$€£#])"
    r"(?:\d|[qh]\d|ca?\.\s?\d|for(?=\s+(?:the\s+\d|\S+\s+(?:day|week|month|year)))"
    rf"|(?:{english.MONTH_NAME}|{english.WEEKDAY_NAME}|{SEASON}|{english.NUMBER_WORD}|{'|'.join(english.STEPS)}"
    r"|the|in|at|to(?:day|night|morrow)|yesterday|earl(?:y|ier)|later?|mid"
    r"|middle|(?:mid|half|part)way|start|beginning|end|(?:day|week|month|quarter|year|age)s?|about|around|circa|over|during|since|until"
    r"|several|some|many|long|back|calendar|christmas|boxing|new(?=\s+year)|valentine)\b)",
    re.IGNORECASE,
)
