"""The time qualifier of a Basic Memory observation: `@effective[2024-01-01,2025-04-01)` or `@2025-04-01`."""

import re

from erstwhile_extractors.dates.calendar import period_of
from erstwhile_extractors.dates.mentions import whole_date
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.times import When, day_of, is_coarse

_QUALIFIER = re.compile(
    r"""@(?P<kind>valid|effective|occurred|due|mentioned)?
    (?: (?P<opens>[\[(]) (?P<since>[^,\])]*) , (?P<until>[^\])]*) (?P<closes>[\])])
      | :?(?P<point>\d\S*|"[^"]+") ) \s+""",
    re.VERBOSE,
)


def split_validity(passage: Passage, note: Note) -> tuple[Text, Period | None]:
    """A passage's text with its time qualifier blanked, and the period that the qualifier gives.

    The period is empty if there is no qualifier, and None for `@due`, whose line does not hold yet.
    """
    match = _QUALIFIER.match(passage.text.plain) if passage.category else None
    if not match:
        return passage.text, Period()

    def read(words: str | None, next_day: bool = False) -> When | None:
        mention = whole_date(words.strip('" ')) if words else None
        when = mention and note.read_date(mention, passage.line)
        return period_of(day_of(when), "day", 1) if when and next_day and when.precision == "day" else when

    text = Text(" " * match.end() + passage.text.plain[match.end() :], passage.text.spans)
    if match["kind"] in ("due", "mentioned"):
        return text, None if match["kind"] == "due" else Period()
    if point := read(match["point"]):
        return text, Period(point, point if is_coarse(point) and match["kind"] != "occurred" else None)
    return text, Period(read(match["since"], match["opens"] == "("), read(match["until"], match["closes"] == "]"))
