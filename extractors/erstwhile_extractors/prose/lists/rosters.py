"""Who held an office when: "Ana Ruiz (2015–2019)" under "Presidents"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from erstwhile_extractors.dates.mentions import find_dates, mention_at
from erstwhile_extractors.dates.periods import PeriodPhrase
from erstwhile_extractors.lexicon.name_shapes import is_given_name
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set, words_in
from erstwhile_extractors.markdown.page_names import without_qualifier
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact, parts_of, periods_in, person_in
from erstwhile_extractors.prose.vocabulary.lexicon import is_title_word, leads, singular

_LIST_OF = re.compile(r"(?i)^.*?\b(?:list|history|timeline|succession) of |^(?:the|our|former|past|previous|notable) ")
_LEADERS = re.compile(
    r"(?i)\b(?:leadership|management|(?:managerial|coaching) history|heads? of|office ?-?holders?|incumbents|holders"
    r"|commanded by|command|administration)\b"
)
_UNDER_ANOTHER = word_set("""
    advisor adviser assistant associate captain deputy fellow honorary member patron player student treasurer trustee
    vice vice-chair vice-president
""")
_NUMBERING = re.compile(r"^\W*(?:(?:\d{1,3}(?:st|nd|rd|th)?|[IVX]+)[.):] +)?")
_YEAR = re.compile(r"(?<![\w.-])(?:1\d|20)\d\d(?![\w-]|\.\d)")
_KEY = re.compile(r"([^:\d]{3,40}): ")
_LONGEST = 22  # words of an entry


def read_roster(entry: ListEntry) -> Iterator[ListFact]:
    """Yields a dated fact for each holder of an office that an entry names."""
    note, plain = entry.referents.note, entry.text.plain
    if note.topic != note.name or entry.referents.people.page_is_person or not re.search(r"\d{4}", plain):
        return
    key = _KEY.match(plain)
    own_office = key and _office_in(key[1])
    office = own_office or next(filter(None, map(_office_in, entry.labels[:3])), None)
    if not office or entry.passage.block.kind in ("heading", "row"):
        return
    text = entry.text.cut(key.end()) if key and own_office else entry.text
    for person, period in _holders(text, entry):
        if not entry.referents.english.is_plain(person) or is_given_name(person.split()[0]):  # "Effective Date: 2022"
            yield _fact(entry, office, person, period)


def _holders(text: Text, entry: ListEntry) -> Iterator[tuple[str, PeriodPhrase]]:
    periods = periods_in(text)
    around = text.around((period.start, period.end) for period in periods)
    in_a_row = [
        (_last_person(before), period)
        for before, period in zip(around, periods, strict=False)
        if before.plain.endswith("(")
    ]
    if len(in_a_row) > 1 and all(person for person, _ in in_a_row):  # "Ana Ruiz (2015–2019), Raj Patel (2019–2023)"
        yield from ((person, period) for person, period in in_a_row if person)
        return
    is_sentence = entry.passage.block.kind != "item" and text.plain.endswith(".")
    if len(text.plain.split()) > _LONGEST or is_sentence or not (term := periods[0] if periods else _bare_term(text)):
        return
    parts = [part for half in text.around([(term.start, term.end)]) for part in parts_of(half)]
    if parts and (person := person_in(parts[0].cut(len(parts[0].plain) - len(_NUMBERING.sub("", parts[0].plain))))):
        # "(1995–1999, 2002–2004)"
        is_listed = all(gap.plain in (",", ";", "and") for gap in around[1:-1])
        yield from ((person, one) for one in (periods if periods and is_listed else [term]))


def _last_person(text: Text) -> str | None:
    parts = parts_of(text)
    return person_in(parts[-1].cut(len("and ") if parts[-1].plain.startswith("and ") else 0)) if parts else None


def _bare_term(text: Text) -> PeriodPhrase | None:
    """A start, and perhaps an end, with nothing that joins them: "1894", "elected 1878, died 1904"."""
    years = (mention_at(text.plain[: year.end()], year.start()) for year in _YEAR.finditer(text.plain))
    dates = [date for date in find_dates(text.plain) if date.has_year and not date.weak] or list(filter(None, years))
    if not 0 < len(dates) <= 2 or re.search(r"\b(?:born|b\.|until|to)\b", text.plain[: dates[0].start]):
        return None
    if len(dates) == 1 and re.search(r"\b(?:died|d\.)", text.plain):
        return None
    return PeriodPhrase(dates[0].start, dates[-1].end, since=dates[0], until=dates[1] if dates[1:] else None)


def _office_in(label: str) -> str | None:
    """The title that a label lists the holders of, in the singular."""
    label = re.sub(r"\([^()]*\)", "", label.rpartition(". ")[2]).strip(" :")
    words = _LIST_OF.sub("", _LIST_OF.sub("", label)).casefold().split()
    reach = next((i for i, word in enumerate(words) if word in FUNCTION_WORDS or word[0].isdigit()), len(words))
    last = re.sub(r"ies$", "y", words[reach - 1]) if reach else ""
    head = singular(re.sub(r"s(?=-(?:general|in-chief)$)|(?<=chief)s$", "", last))
    if is_title_word(head) and reach <= 3:
        return " ".join([*words[: reach - 1], head])
    if words[1:2] == ["general"] and is_title_word(first := singular(re.sub(r"ies$", "y", words[0]))):
        return f"{first}-general"
    # "…has had these mayors", "…have served as mayor"
    named = (word for before, word in pairwise(words) if singular(word) != word or before == "as")
    is_lead_in = len(words) > 4 and any(map(leads, named))
    return "leader" if is_lead_in or (len(words) <= 4 and _LEADERS.search(label)) else None


def _fact(entry: ListEntry, office: str, person: str, period: PeriodPhrase) -> ListFact:
    referents, setting = entry.referents, entry.passage.setting
    page = setting.topic if setting.topic and setting.topic_is_marked else referents.note.name
    own_title, head = _office_in(page), office.rpartition(" ")[2]
    if own_title and (office in (own_title, "leader") or words_in(own_title)[-1:] == words_in(office)):
        return ListFact(person, "role", without_qualifier(page), "roster", period)  # the page is about the office
    if head == "member":
        return ListFact(person, "member_of", page, "roster", period)
    if office in ("maintainer", "owner"):
        return ListFact(page, "owned_by", person, "roster", period)
    # An article lists the terms only of those at the top, whatever they are called: abbots, conductors, editors.
    is_at_the_top = referents.portrait.name_words and _UNDER_ANOTHER.isdisjoint(office.split()) and not own_title
    if (leads(office) and office != "captain") or is_at_the_top:
        return ListFact(page, "led_by", person, "roster", period)
    return ListFact(person, "role", office, "roster", period, qualifier=page)
