"""Who held an office when: "Ana Ruiz (2015–2019)" under "Presidents"."""

import re
from collections.abc import Iterator

from erstwhile_extractors.dates.periods import PeriodPhrase
from erstwhile_extractors.markdown.page_names import without_qualifier
from erstwhile_extractors.prose.lists.entries import Entry, Finding, parts_of, periods_in, person_in
from erstwhile_extractors.prose.titles import is_title_word, leads, singular
from erstwhile_extractors.words import FUNCTION_WORDS, words_in

_LIST_OF = re.compile(r"(?i)^.*?\b(?:list|history|timeline) of |^(?:the|our|former|past|previous) ")
_ONE_SORT_OF_LEADER = ("leadership", "management", "managerial history", "heads of")
_HOLDERS = re.compile(r"(?i)\b(?:office ?holders?|incumbents|holders)\b")
_LONGEST = 12  # words of an entry


def read_roster(entry: Entry) -> Iterator[Finding]:
    if not entry.period:
        return
    key, *_ = entry.parts or [None]
    periods = periods_in(entry.text)
    is_keyed = key is not None and entry.text.plain.startswith(f"{key.plain}:") and _office_in(key.plain) is not None
    office = next(filter(None, map(_office_in, [key.plain] if key and is_keyed else entry.labels[:2])), None)
    if not office or (len(periods) == 1 and entry.passage.block.kind == "heading"):
        return
    for person, period in _holders(entry, periods, skips_key=is_keyed):
        yield from _findings(entry, office, person, period)


def _holders(entry: Entry, periods: list[PeriodPhrase], skips_key: bool) -> Iterator[tuple[str, PeriodPhrase]]:
    if len(periods) == 1 or (not skips_key and periods[0].start > 0 and "," not in entry.text.plain):
        parts = entry.parts[skips_key:]
        if parts and len(entry.text.plain.split()) <= _LONGEST + 4 and (person := person_in(parts[0])):
            yield person, periods[0]
        return
    for before, period in zip(entry.text.around((p.start, p.end) for p in periods), periods, strict=False):
        parts = parts_of(before)
        if (
            parts
            and before.plain.endswith("(")
            and (person := person_in(parts[-1].cut(4 if parts[-1].plain.startswith("and ") else 0)))
        ):
            yield person, period


def _office_in(label: str) -> str | None:
    """The title that a label lists the holders of, in the singular."""
    label = _LIST_OF.sub("", _LIST_OF.sub("", label.partition("(")[0].strip(" :")))
    if label.casefold() in _ONE_SORT_OF_LEADER or _HOLDERS.search(label):
        return "leader"
    words = label.split()
    reach = next((i for i, word in enumerate(words) if word.casefold() in FUNCTION_WORDS), len(words))
    last = re.sub(r"ies$", "y", words[reach - 1].casefold()) if reach else ""
    head = singular(re.sub(r"s(?=-(?:general|in-chief)$)|(?<=chief)s$", "", last))
    is_office = is_title_word(head) or head.endswith("-general")
    return " ".join([*words[: reach - 1], head]).casefold() if is_office and reach <= 3 else None


def _findings(entry: Entry, office: str, person: str, period: PeriodPhrase) -> Iterator[Finding]:
    note, setting = entry.referents.note, entry.passage.setting
    if note.topic != note.name or entry.referents.page_is_person:
        return
    page = setting.topic if setting.topic and setting.topic_is_marked else note.name
    own_title = _office_in(page)
    if own_title and (office in (own_title, "leader") or words_in(own_title)[-1:] == words_in(office)):
        yield Finding(person, "role", without_qualifier(page), "roster", period)  # the page is about the office itself
    elif leads(office):
        yield Finding(page, "led_by", person, "roster", period)
    elif office.rpartition(" ")[2] == "member":
        yield Finding(person, "member_of", page, "roster", period)
    elif office in ("maintainer", "owner"):
        yield Finding(page, "owned_by", person, "roster", period)
    else:
        yield Finding(person, "role", office, "roster", period, qualifier=page)
