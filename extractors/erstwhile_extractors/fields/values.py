"""Reads a field's value, according to the entity type that its predicate takes."""

import re
from dataclasses import dataclass, field, replace

from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.mentions import mention_at, whole_date
from erstwhile_extractors.dates.periods import Period, period_at
from erstwhile_extractors.fields.name_lists import (
    is_one_campus,
    surnames_first,
    tags_as_links,
    title_and_body,
    without_handle,
)
from erstwhile_extractors.lexicon.name_shapes import could_be_person
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, FUNCTION_WORDS, HEDGES, word_set, words_in
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.sections import Mood, is_name_like, mood_of
from erstwhile_graph.model import Stance
from erstwhile_graph.names import ME
from erstwhile_graph.predicates import EntityType

_NOTHING = re.compile(
    r"""[\W_]* | \#?n/?a | none | null | nil | tb[acd] | todo | unknown | unassigned | nobody | no.?one | vacant | x{3,}
    | (?-i:nan|NaN|NaT|undefined|\#(?:REF|VALUE|DIV/0)!)  # a spreadsheet's or a script's
    | not\ (?:yet\ )?(?:applicable|known|provided|set|specified) | unspecified
    | to\ be\ (?:announced|confirmed|decided|determined|filled(?:\ in)?)""",
    re.IGNORECASE | re.VERBOSE,
)
_BLANK_WORD = r"""(?:author|city|company|date|description|email|employer|first|full|here|job|last|lead|link|location
    |manager|name|number|optional|organi[sz]ation|owner|person|placeholder|project|required|role|status|team|text|title
    |value|version|n/?a|none|tb[acd]|todo|unknown)"""
# What a template has where the value goes.
_UNFILLED = re.compile(
    rf"""\([^()]*\) | (?:your|enter|insert)(?:\ {_BLANK_WORD})+ | [YMD]{{2,4}}[-/.][MD]{{2}}[-/.][YD]{{2,4}}
    | \[\ ?(?: (?:add|choose|describe|e\.g|enter|fill|insert|list|select|what|who|your)\b[^\]]*
             | {_BLANK_WORD}(?:[\ _/]{{1,3}}{_BLANK_WORD})* | [^\]|]*\|[^\]]* | [^\]/]*\ /\ [^\]]* )\ ?\]""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST = re.compile(
    r"(?:, +|; *|[、，،] *|,(?=[^\d\s])|\n| / | \+ | · | and )(?![^()]*\))(?!(?:Inc|Ltd|LLC|Jr|Sr)\b)(?:and )?"
)
_ASIDE = re.compile(r" *\(([^()]*)\)| +<?[\w.+-]+@[\w.-]+\w>?| *\[[^\[\]]*\]")
_COMMENT = re.compile(r" +[-–—] +|(?<=\w\w\w)\. +(?=[A-Z])| +#[\w/-]+$| +\^[\w-]+$")
_BLOCK_ID = re.compile(r" +\^[\w-]+$")
_ARROW = re.compile(r" *(?:→|->|=>) *")
_WORD_START = re.compile(r"(?<=[\s(])(?=\w)")
_HANDLES = re.compile(r"(?:@[\w.-]+ +)+@[\w.-]+")
_VERSION = re.compile(r"(?:version )?([vV]?\d[\w.+-]*)")
_NAME_JOINERS = word_set("the of for and")
_BEFORE_ITS_DATE = ("", "acting", "interim", "joined", "started", "valid")
_NOT_IN_A_KEY = FUNCTION_WORDS - {"of", "per", "on", "to"}
_LONGEST_VALUE = 200


@dataclass(frozen=True, slots=True)
class Value:
    """One value of a field, with what stood beside it: "since March", "(staging)", "(former)"."""

    text: str
    named: bool = False
    period: Period = field(default_factory=Period)
    qualifier: str = ""
    stance: Stance = Stance.HOLDS
    at_employer: bool = False  # of a title: its qualifier is where the person works


class ValueReader:
    """Reads the text of a field into values.

    `marked` is for frontmatter and `::` fields, whose writer meant them as data. Other text must look like a value.
    `is_one` is for a field that is expected to hold one name, so that a comma may be a part of it.
    """

    def __init__(self, note: Note, context: DateContext, line: int, marked: bool, is_one: bool) -> None:
        self.note, self.context, self.line, self.marked = note, context, line, marked
        self.is_one = is_one

    def read(self, text: Text, expected: EntityType) -> list[Value]:
        text = text.strip()
        if _NOTHING.fullmatch(text.plain) or len(text.plain) > _LONGEST_VALUE * max(1, len(text.links)):
            return []
        if expected.is_named or (expected == EntityType.VALUE and text.links):  # `channel:: #ops` keeps its spelling
            text = tags_as_links(text)
        if expected != EntityType.VALUE and re.fullmatch(r"\[[^\[\]]+\]", text.plain):
            text = text.cut(1, len(text.plain) - 1)
        if expected == EntityType.VALUE:
            return self._open(text)
        if expected == EntityType.DATE:
            return self._date(text)
        *earlier, text = text.split(_ARROW) or [text]
        values = [self._one(part, expected) for part in self._parts(text, expected)]
        if earlier and values and values[0] and values[0].period.since:  # "Ana → Raj (from 1 July)"
            before = self._one(earlier[-1], expected)
            values += [before and replace(before, period=Period(before.period.since, values[0].period.since))]
        if not self.marked and expected != EntityType.STATE and not (values and values[0]):
            return []  # a sentence, of which a later clause may happen to look like a name
        return [value for value in values if value]

    def read_list(self, text: Text) -> list[Value]:
        """Splits a list of plain values, for a predicate that is declared to have many."""
        parts = [text] if is_hedged(text) else self._parts(text.strip(), EntityType.VALUE)
        return [value for part in parts for value in self.read(part, EntityType.VALUE)]

    def _parts(self, text: Text, expected: EntityType) -> list[Text]:
        if (comment := text.find(_COMMENT)) and not self._period_spans(text, comment.start()):
            if is_hedged(text.cut(comment.end())):
                return []
            text = text.cut(0, comment.start())
        if links := _only_links(text):
            return links
        if expected in (EntityType.STATE, EntityType.TITLE, EntityType.PLACE):
            return [text]
        if expected in (EntityType.PERSON, EntityType.PARTY) and (people := surnames_first(text, self.is_one)):
            return people
        if expected == EntityType.GROUP and self.is_one and is_one_campus(text):
            return [text]
        if _HANDLES.fullmatch(text.plain):
            return text.split(re.compile(" +"))
        cuts = [m for m in text.find_all(_LIST) if not period_at(text.plain, m.end()) and not _in_date(text, m)]
        if expected == EntityType.GROUP:
            cuts = [cut for cut in cuts if cut[0] != " and "]  # "Marks and Spencer"
        parts = text.around(cut.span() for cut in cuts)
        return [person for part in parts for person in _people_joined_by_ampersand(part, expected)]

    def _period_spans(self, text: Text, offset: int) -> bool:
        phrases = (period_at(text.plain, start.start()) for start in _WORD_START.finditer(text.plain, 0, offset))
        return any(phrase and phrase.end > offset + 3 for phrase in phrases)

    def _one(self, text: Text, expected: EntityType) -> Value | None:
        if is_hedged(text):
            return None
        text, value = self._without_circumstances(text)
        text = text.strip('.,;:"“”')
        if not text or _NOTHING.fullmatch(text.plain):
            return None
        if expected == EntityType.STATE:
            return self._state(text, value)
        if expected == EntityType.VERSION:
            version = _VERSION.fullmatch(text.plain)
            return replace(value, text=version[1] if version else text.plain) if version or self.marked else None
        if expected == EntityType.TITLE:
            text, body, at_employer = title_and_body(text)
            value = replace(value, qualifier=body or value.qualifier, at_employer=at_employer)
            return replace(value, text=text.name) if self._is_name(text, longest=7) else None
        if expected == EntityType.PLACE and not text.whole("link"):
            text = text.split(re.compile(", "))[0]
        if len(text.links) == 1 and text.links[0].start == 0 and expected != EntityType.THING:
            text = text.cut(0, text.links[0].end) if self.marked else text
        if expected.may_be_person:
            text = without_handle(text)
        name = ME if text.plain.casefold() in ("me", "myself") else text.name
        return replace(value, text=name, named=True) if name == ME or self._is_name(text, longest=6) else None

    def _is_name(self, text: Text, longest: int) -> bool:
        if text.whole("link", "code"):
            return True
        words = [word.casefold() for word in text.plain.split()]
        is_no_word = "://" in text.plain or not any(c.isalnum() for c in text.plain)
        if is_no_word or words[0] in ("not", "no", "see", "ask", "check", "contact"):
            return False
        if self.marked:
            return len(words) <= 2 * longest
        return len(words) <= longest and (FUNCTION_WORDS - _NAME_JOINERS).isdisjoint(words)

    def _without_circumstances(self, text: Text) -> tuple[Text, Value]:
        """Takes off "since March", "(staging)" and other asides."""
        value = Value("")
        starts = (start.start() for start in text.find_all(_WORD_START))
        for phrase in filter(None, (period_at(text.plain, start) for start in starts)):
            # Not the date of something else: "Ana (away until May)", "active, to be retired in 2026".
            lead = re.split(r"[(,;]", text.plain[: phrase.start])
            is_its_own = len(lead) == 1 or lead[-1].strip().casefold() in _BEFORE_ITS_DATE
            if is_its_own and not text.plain[phrase.end :].strip(" .)"):
                period = phrase.read(self.context, lambda m, error: self.note.report_date(m, error, self.line))
                value = replace(value, period=period)
                opening = text.plain.rfind("(", 0, phrase.start) if ")" in text.plain[phrase.end :] else -1
                text = text.cut(0, opening if opening > 0 else phrase.start).strip(",-–")
                break
        for aside in reversed([aside for aside in text.find_all(_ASIDE) if aside.start()]):
            words = words_in(aside[1] or "")
            if len(words) == 1 and words[0] in ENVIRONMENTS:
                value = replace(value, qualifier=ENVIRONMENTS[words[0]])
            elif words in (["former"], ["formerly"], ["previously"], ["emeritus"], ["left"], ["removed"], ["past"]):
                value = replace(value, stance=Stance.ENDED)
            text = text.without(*aside.span())
        if (place := re.search(r" (?:in|on) (\w+)$", text.plain)) and place[1].casefold() in ENVIRONMENTS:
            value, text = replace(value, qualifier=ENVIRONMENTS[place[1].casefold()]), text.cut(0, place.start())
        if former := re.match(r"(?:formerly|previously|was|ex-) ?", text.plain):
            value, text = replace(value, stance=Stance.ENDED), text.cut(former.end())
        return text, value

    def _state(self, text: Text, value: Value) -> Value | None:
        words = re.sub(r"^[\W_]+|[^\w)]+$", "", text.name)
        known = state_at(words)
        if known and (len(known) == len(words) or not words[len(known) :].strip()[:1].isalnum()):
            return replace(value, text=known)
        if known and words[len(known) :].split()[0] in FUNCTION_WORDS - {"or"}:
            return replace(value, text=known)
        free = self._is_name(Text(words), longest=3) and "|" not in words if words else self.marked
        return replace(value, text=words or text.plain) if free else None

    def _date(self, text: Text) -> list[Value]:
        start = re.match(r"[\W_]*(?:(?:by|on|before|eod)\s+)*", text.plain, re.IGNORECASE)
        mention = mention_at(text.plain, start.end() if start else 0)
        if not mention or is_hedged(text.cut(mention.end)):
            return []
        when = self.note.read_date(mention, self.line, self.context)
        return [Value(when)] if when else []

    def _open(self, text: Text) -> list[Value]:
        if (mention := whole_date(text.plain)) and mention.has_year and not mention.weak:
            when = self.note.read_date(mention, self.line, self.context)
            return [Value(when)] if when else []
        if block_id := text.find(_BLOCK_ID):
            text = text.cut(0, block_id.start())
        if (links := _only_links(text)) and text.plain.casefold() not in ("yes", "no"):
            return [Value(link.name, named=True) for link in links]
        if links:
            return [Value(text.plain)]
        if is_hedged(text) and len(text.plain.split()) <= 6:
            return []
        bare, value = self._without_circumstances(text)
        stated = value.qualifier or value.period.since or value.period.until
        text, value = (bare, value) if stated and bare else (text, Value(""))
        return [replace(value, text=(text if self.marked else text.strip(".")).name, named=bool(text.whole("link")))]


def is_unfilled(text: Text) -> bool:
    """Whether a value is a template's prompt: "[Your Company]", "(optional)"."""
    return not text.links and bool(_UNFILLED.fullmatch(text.plain.strip(" _*.")))


def is_hedged(text: Text) -> bool:
    """Whether a value is in doubt: "Ana?", "Ana or Raj", "probably May"."""
    free = "".join(c for i, c in enumerate(text.plain) if not text.is_literal(i)) if text.spans else text.plain
    return not HEDGES.isdisjoint(words_in(free)) or bool(re.search(r"\?(?!\w)| or |\(proposed\)", free))


def _only_links(text: Text) -> list[Text]:
    links = text.links
    between = " ".join(part.plain for part in text.around((link.start, link.end) for link in links))
    is_a_list = set(words_in(between)) <= {"and"} and "?" not in between
    return [text.cut(link.start, link.end) for link in links] if is_a_list else []


def _in_date(text: Text, cut: re.Match[str]) -> bool:
    """The comma of "March 3, 2025"."""
    follows_a_day = re.search(r"[A-Za-z]{3}\.? \d\d?(?:st|nd|rd|th)?$", text.plain[: cut.start()])
    return bool(follows_a_day and re.match(r"\d{4}\b", text.plain[cut.end() :]))


def _people_joined_by_ampersand(text: Text, expected: EntityType) -> list[Text]:
    """ "Ana Ruiz & Raj Patel" are two, but "Crake & Moss" may be a firm."""
    halves = text.split(re.compile(" & "))
    people = all(could_be_person(half.name) and (expected == EntityType.PERSON or " " in half.name) for half in halves)
    return halves if people and expected.may_be_person else [text]


def looks_like_a_quantity(value: Text) -> bool:
    """Whether a value is a few words that start with a number or a price."""
    return bool(re.match(r"[~≈<>$€£]? ?\d", value.plain)) and len(value.plain.split()) <= 4


def looks_like_a_value(text: str) -> bool:
    """Whether a text is a quantity or a short phrase, and not a sentence."""
    words = text.casefold().split()
    return looks_like_a_quantity(Text(text)) or (len(words) <= 6 and _NOT_IN_A_KEY.isdisjoint(words))


def looks_like_data(key: Text, value: Text) -> bool:
    """Whether a `Key: value` line with an unknown key is a field, and not prose."""
    words, is_bold = value.plain.casefold().split(), key.whole("strong") is not None
    if not _looks_like_a_key(key) or not 0 < len(words) <= 6:
        return False
    if value.whole("link", "code") or looks_like_a_quantity(value):
        return True
    is_sentence = not FUNCTION_WORDS.isdisjoint(words) or value.plain.endswith((".", "!", "?"))
    is_speaker = " " in key.plain and key.plain.istitle() and could_be_person(key.plain) and not is_bold
    if is_sentence or is_speaker or state_at(value.plain) or any(span.kind == "url" for span in value.spans):
        return False
    return is_name_like(value.plain.replace(",", "")) or (is_bold and len(words) <= 2)


def _looks_like_a_key(key: Text) -> bool:
    words, is_plain = words_in(key.plain), all(span.kind == "strong" for span in key.spans)
    is_short = 0 < len(words) <= 4 and _NOT_IN_A_KEY.isdisjoint(words) and not re.search(r"[\d,.()\"“]", key.plain)
    return is_plain and is_short and mood_of(key.plain) != Mood.HEDGED
