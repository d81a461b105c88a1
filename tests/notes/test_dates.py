import re
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import find_dates, whole_date
from erstwhile_extractors.dates.periods import Period, period_at

TUESDAY = DateContext(lambda: date(2025, 6, 10), lean=Lean.PAST)


SPELLINGS = """
    2025-04-23 | 2025/04/23 | 2025.04.23 | 2025-4-23 | 2025_04_23 | 20250423 | 23 April 2025 | 23rd of April, 2025 |
    April 23, 2025 | Apr. 23 2025 | 23 Apr 2025 | 23-Apr-2025 | 23-APR-25 | 23/04/2025 | 04/23/2025 | 23.04.2025 |
    4/23/25 | Wed, 23 Apr 2025 | Wednesday 23 April 2025 | 2025-04-23T00:00:00Z | 2025年4月23日 | 23 April |
    April 23 , 2025 | April 23,2025 | 23 April , 2025 | April 23rd of 2025 | 23 April in 2025 | Apr-23-2025 |
    the twenty-third of April 2025 | April twenty third, 2025 | the 23rd day of April | 2025/Apr/23 |
    2025. 4. 23. | 23. 4. 2025 | the fourth Wednesday of April | a week before 30 April 2025 | the day after 22 April |
    23Apr2025 | April 23rd | 2025.4.23
"""


@pytest.mark.parametrize("spelling", [spelling.strip() for spelling in SPELLINGS.split("|")])
def test_spellings_of_one_day(spelling):
    assert whole_date(spelling).read(TUESDAY) == "2025-04-23"


@pytest.mark.parametrize(
    ("words", "expected"),
    {
        "2024": "2024",
        "March 2024": "2024-03",
        "early March 2024": "2024-03",
        "Q3 2018": "2018-Q3",
        "the second half of 2024": "2024-H2",
        "2025-W07": "2025-W07",
        "yesterday": "2025-06-09",
        "three days ago": "2025-06-07",
        "two months ago": "2025-04",
        "in two weeks": "2025-06-24",
        "last week": "2025-W23",
        "last year": "2024",
        "last March": "2025-03",
        "last June": "2024-06",
        "last Tuesday": "2025-06-03",
        "Friday": "2025-06-06",
        "29 February": "2024-02-29",
        "the end of March": "2025-03-31",
        "summer 2019": "2019",
        "two years ago": "2023",
        "twenty-one days ago": "2025-05-20",
        "last fall": "2024",
        "last summer": "2024",
        "next spring": "2026",
        "this coming Friday": "2025-06-13",
        "next week on Monday": "2025-06-16",
        "Friday two weeks ago": "2025-05-30",
        "a week from Thursday next week": "2025-06-26",
        "two months from tomorrow": "2025-08-11",
        "a month after 31 January 2024": "2024-02-29",
        "the week before last": "2025-W22",
        "the year after next": "2027",
        "the 15th of next month": "2025-07-15",
        "last month on the 2nd": "2025-05-02",
        "last year in March": "2024-03",
        "the last Friday of March": "2025-03-28",
        "the last day of the month": "2025-06-30",
        "the last quarter of 2020": "2020-Q4",
        "the last week of March 2024": "2024-W13",
        "the second month of last year": "2024-02",
        "week 9 of next year": "2026-W09",
        "3Q 2018": "2018-Q3",
        "Q3'18": "2018-Q3",
        "Mar/2024": "2024-03",
        "2024-Mar": "2024-03",
        "14 October 1066": "1066-10-14",
    }.items(),
)
def test_a_date_keeps_its_precision(words, expected):
    assert whole_date(words).read(TUESDAY) == expected


@pytest.mark.parametrize(("lean", "expected"), [(Lean.PAST, "2024-11-03"), (Lean.FUTURE, "2025-11-03")])
def test_a_date_with_no_year_follows_the_tense(lean, expected):
    assert whole_date("3 November").read(DateContext(TUESDAY.today, lean=lean)) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    {
        "since March 2024": Period(since="2024-03"),
        "until 3 May": Period(until="2025-05-03"),
        "through 3 May": Period(until="2025-05-04"),
        "from 2019 to 2022": Period("2019", "2022"),
        "2019–present": Period(since="2019"),
        "from March to June 2023": Period("2023-03", "2023-06"),
        "from 1 December to 5 January": Period("2024-12-01", "2025-01-05"),
        "a while ago": Period(vague=True),
    }.items(),
)
def test_periods(words, expected):
    assert period_at(words, 0).read(TUESDAY, lambda mention, error: None) == expected


def phrases_in(text):
    """As the checker meets them: at the start of a word, and never two that overlap."""
    reached = 0
    for word in re.finditer(r"[$#]?\w+(?:[-./,]\w+)*", text):
        if word.start() >= reached and (phrase := period_at(text, word.start())):
            reached = phrase.end
            yield phrase


def read(phrase, lean=Lean.PAST):
    return phrase.read(replace(TUESDAY, lean=lean), lambda mention, error: None)


@pytest.mark.parametrize(
    ("words", "expected"),
    {
        "from 1990 to 1995": Period("1990", "1995"),
        "from 1990 until 1995": Period("1990", "1995"),
        "from 1990 up to 1995": Period("1990", "1995"),
        "Between 1990 and 1995": Period("1990", "1995"),
        "1990–95": Period("1990", "1995"),
        "1990-95": Period("1990", "1995"),
        "1990–1995": Period("1990", "1995"),
        "1990 – 1995": Period("1990", "1995"),
        "from 1998–02": Period("1998", "2002"),
        "2003–04": Period("2003", "2004"),
        "2003-04": Period(at="2003-04"),
        "1990–12 May 1995": Period("1990", "1995-05-12"),
        "1990–present": Period(since="1990"),
        "from 1990 to the present day": Period(since="1990"),
        "from 1990 onwards": Period(since="1990"),
        "from May 1990 to June 1995": Period("1990-05", "1995-06"),
        "from 3 May to 7 June 1990": Period("1990-05-03", "1990-06-07"),
        "from May 3 , 1990 , to June 7 , 1995": Period("1990-05-03", "1995-06-07"),
        "3–7 May 1990": Period("1990-05-03", "1990-05-07"),
        "between 3 and 7 May": Period("2025-05-03", "2025-05-07"),
        "May 3–7, 1990": Period("1990-05-03", "1990-05-07"),
        "from May 3 through 7": Period("2025-05-03", "2025-05-08"),
        "from 1990 until her death in 1995": Period("1990", "1995"),
        "from its founding in 1990 to May 1995": Period("1990", "1995-05"),
        "until his retirement on 3 May 1995": Period(until="1995-05-03"),
        "for two years from 1990": Period("1990", "1992"),
        "for two weeks from 3 May": Period("2025-05-03", "2025-05-17"),
        "ten days starting tomorrow": Period("2025-06-11", "2025-06-21"),
        "the last three days of May 2020": Period("2020-05-29", "2020-06-01"),
        "next work week": Period("2025-06-16", "2025-06-21"),
        "in the week of 3 March 2025": Period(at="2025-W10"),
        "in the 1994–95 season": Period("1994", "1995"),
        "for the 1994/95 season": Period("1994", "1995"),
        "during the 2011/12 Serie A season": Period("2011", "2012"),
        "in the 1999-2000 academic year": Period("1999", "2000"),
        "midway through the 1994–95 season": Period("1994", "1995"),
        "on 10 January of the following year": Period(vague=True),
        "in March that year": Period(vague=True),
        "from 1682 to 1865": Period("1682", "1865"),
        "for the 1995 season": Period(at="1995"),
        "since the 1994–95 season": Period(since="1994"),
        "until the end of the 1994–95 season": Period(until="1995"),
        "at the start of the 1994–95 season": Period(at="1994"),
        "at the end of the 1994–95 season": Period(at="1995"),
        "before the 1994–95 season": Period(at="1994"),
        "after the 1994–95 season": Period(at="1995"),
        "from 1994–95 to 1997–98": Period("1994", "1998"),
        "in the summer of 2003": Period(at="2003"),
        "since the autumn of 2003": Period(since="2003"),
        "in early 2003": Period(at="2003"),
        "in mid-2003": Period(at="2003"),
        "in late 2003": Period(at="2003"),
        "by 1961": Period(at="1961"),
        "before 1961": Period(vague=True),
        "around 1850": Period(at="1850"),
        "in about 1850": Period(at="1850"),
        "circa 1850": Period(at="1850"),
        "from c. 1850 to c. 1862": Period("1850", "1862"),
        "as of March 2020": Period(since="2020-03"),
        "in 1000": Period(at="1000"),
        "from 1066 to 1087": Period("1066", "1087"),
        "on May 3 , 1990": Period(at="1990-05-03"),
        "two years ago": Period(at="2023"),
        "last fall": Period(at="2024"),
        "last spring": Period(vague=True),
        "last winter": Period(vague=True),
        "at Christmas": Period(at="2024-12-25"),
        "three days after New Year’s Day 2020": Period(at="2020-01-04"),
    }.items(),
)
@pytest.mark.parametrize("frame", ["She was there {}.", "Mayor ({}), and then", "{} she was there"])
def test_a_phrase_is_read_whole(words, expected, frame):
    text = frame.format(words)
    assert [(text[phrase.start : phrase.end], read(phrase)) for phrase in phrases_in(text)] == [(words, expected)]


@pytest.mark.parametrize(
    ("words", "within"),
    [("in the 1994–95 season", True), ("in 1994–95", True), ("from 1994–95", False), ("1994–95", False)],
)
def test_a_phrase_says_whether_a_change_only_falls_within_it(words, within):
    assert period_at(words, 0).within is within


def test_a_deadline_starts_nothing():
    assert read(period_at("by 2030", 0), Lean.FUTURE) == Period(vague=True)


@pytest.mark.parametrize(
    ("words", "expected"),
    [("two years later", "2027"), ("the following year", "2026"), ("the next day", "2025-06-11")],
)
def test_in_a_story_later_does_not_count_from_the_day_of_writing(words, expected):
    assert read(period_at(words, 0), Lean.PAST) == Period(vague=True)
    assert read(period_at(words, 0), Lean.NEAREST) == Period(at=expected)


@pytest.mark.parametrize(
    "text",
    [
        "It listens on 2049.",
        "The port moved from 1433 to 1434.",
        "Open ports 2000-2010 to the office.",
        "See tickets 1990-95.",
        "Fixed in 1234 files.",
        "See 1234-56 and 1204–1209.",
        "We raised the limit from 1024 to 2048.",
        "The timeout went from 1900 to 2000.",
        "It went from 1950 to 2050 ms.",
        "We have around 1850 users.",
        "Latency is around 1800.",
        "It grew by 2000.",
        "It was built by 2000 volunteers.",
        "It converges in 2000 steps.",
        "It takes up to 2000 requests.",
        "Her rating rose from 1712 to 1790.",
        "They won 3-2, and then 21–19.",
        "It is rated at 4/5.",
        "It fails in 3/4 of cases.",
        "We are on 24/7 support.",
        "We upgraded to 2024.1.5.",
        "Step 3 may fail.",
        "The first may be slow.",
        "It was the last week of term.",
        "It has stood since the 18th century.",
        "He served in the 5th Division.",
        "She starred in Christmas Vacation.",
        "He reported on the 1990–95 war.",
    ],
)
def test_sentences_with_no_time_in_them(text):
    assert [text[phrase.start : phrase.end] for phrase in phrases_in(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "In 2000 sales rose.",
        "The limit was raised in 2000.",
        "By 1961 critics had noticed her.",
        "Her budget doubled from 2019 to 2022.",
        "He was mayor from 1850 to 1862.",
        "We met on 3 may because it rained.",
    ],
)
def test_a_date_beside_words_of_quantity_is_still_one(text):
    assert [read(phrase).vague for phrase in phrases_in(text)] == [False]


@pytest.mark.parametrize("heading", ["1204", "Christmas", "Two years later"])
def test_headings_that_date_nothing(heading, notes):
    notes.write({"2025-03-03.md": f"## {heading}\nAna Ruiz joined Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-03-02", None)]


def test_any_run_of_date_words_is_read_or_refused():
    words = """
        the first last ſix 0 00 3 31 99 0th 31st 999 1000 1990 2999 –95 /95 - , . of in from to for and between starting
        end May February Friday day week weeks month year years season ago later before after next tomorrow Christmas
        Q4 W60 März ٢٠٢٤ 年 月 fall work c.
    """
    random, count = Random(0), 0
    for _ in range(3000):
        text = "".join(word + random.choice(["", " ", " ", " "]) for word in random.choices(words.split(), k=8))
        for phrase in phrases_in(text):
            period, count = read(phrase, random.choice(list(Lean))), count + 1
            assert phrase.start < phrase.end <= len(text), text
            assert period.vague or all(when.precision for when in period[:3] if when), text
    assert count > 300


@pytest.mark.parametrize(
    "text",
    [
        "version 1.4.20",
        "v2024.1",
        "$2000",
        "3.10",
        "build 10.11.12.13",
        "50% of it",
        "version 2024.1.5",
        "ticket 20240305",
        "RFC-2024-03",
        "1204",
    ],
)
def test_numbers_that_are_no_dates(text):
    assert list(find_dates(text)) == []


@pytest.mark.parametrize(
    ("words", "kind"), [("03/04/2025", "ambiguous"), ("31 February 2025", "impossible"), ("yesterday", "unanchored")]
)
def test_dates_that_cannot_be_trusted(words, kind):
    with pytest.raises(UnreadableDateError) as raised:
        whole_date(words).read(DateContext())
    assert raised.value.kind == kind


def test_an_ambiguous_date_is_reported_and_never_guessed(notes):
    report = notes.write({"Audit.md": "# Audit\ndue:: 03/04/2025\n"})
    assert notes.values("Audit", "due") == []
    assert [(p.path, p.line, p.kind) for p in report.problems] == [("Audit.md", 2, "ambiguous-date")]


def test_the_setting_settles_it_for_the_past_too(notes):
    notes.write({"Audit.md": "due:: 03/04/2025\n"})
    report = notes.write({"erstwhile.toml": 'date_order = "mdy"'})
    assert (notes.values("Audit", "due"), report.problems) == (["2025-03-04"], [])


def test_the_notes_other_dates_settle_it(notes):
    notes.write({"Audit.md": "due:: 03/04/2025\n\nKick-off was on 25/01/2025.", "erstwhile.toml": 'date_order = "mdy"'})
    assert notes.values("Audit", "due") == ["2025-04-03"]


def test_lines_under_an_unreadable_date_wait_for_it(notes):
    notes.write({"Log.md": "## 03/04/2025\nAna Ruiz owns Atlas.\n## 2025-01-05\nRaj Patel owns Atlas.\n"})
    assert notes.values("Atlas", "owner") == ["Raj Patel"]


def test_a_relative_date_on_a_living_page_counts_from_the_edit_that_added_it(notes):
    notes.write({"people/Ana Ruiz.md": "- joined Fernwick Labs last month\n"}, at="2025-01-10")
    assert notes.spans("Ana Ruiz", "works_at") == [("Fernwick Labs", None, None)]  # of unknown age
    moved = "- joined Fernwick Labs last month\n- moved to Porto yesterday\n"
    notes.write({"people/Ana Ruiz.md": moved}, at="2025-03-10")
    notes.write({"people/Ana Ruiz.md": f"# Ana Ruiz\n{moved}"}, at="2025-09-10")
    assert notes.spans("Ana Ruiz", "lives_in") == [("Porto", "2025-03-09", None)]


@pytest.mark.parametrize(
    "path",
    [
        "13-04-2025.md",
        "04_13_2025.md",
        "2025/04/13.md",
        "2025/April/13.md",
        "202504131030.md",
        "2025-04-13-1030 call.md",
        "13 April 2025.md",
        "2025 04 13, Sun.md",
        "13 04 2025.md",
        "2025/04-13 Sun.md",
        "2025/Sunday 13.04.md",
        "2025/04 - April/13 Sunday.md",
        "2025/April/13 Sunday.md",
        "2025/abril/13.md",
        "meetings/2025/04-13 Planning.md",
    ],
)
def test_a_note_is_dated_by_its_path(path, notes):
    notes.write({path: "Ana Ruiz started working at Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-12", None)]


@pytest.mark.parametrize("path", ["03-04-2025.md", "2025/03-04.md"])
def test_an_ambiguous_name_is_reported(path, notes):
    assert [problem.kind for problem in notes.write({path: "text"}).problems] == ["ambiguous-date"]


@pytest.mark.parametrize("path", ["03-04-2025 Thu.md", "2025/04-03 Thursday.md", "2025/04/03-04-2025.md"])
def test_a_weekday_or_the_folder_of_a_month_settles_a_name(path, notes):
    notes.write({path: JOINED})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-02", None)]


def test_the_number_of_a_chapter_is_no_day(notes):
    assert notes.write({"2025/01-02 Intro.md": "text"}).problems == []


DAILY_NOTES, PERIODIC_NOTES = ".obsidian/daily-notes.json", ".obsidian/plugins/periodic-notes/data.json"
JOINED = "Ana Ruiz started working at Acme yesterday."


@pytest.mark.parametrize(
    ("file", "settings", "path"),
    [
        (DAILY_NOTES, '{"format": "DD-MM-YYYY"}', "03-04-2025.md"),
        (DAILY_NOTES, '{"format": "DD-MM-YYYY", "folder": "Days"}', "Archive/03-04-2025.md"),
        (DAILY_NOTES, '{"format": "MMDDYY", "folder": "/Days/"}', "Days/040325.md"),
        (DAILY_NOTES, '{"format": "YYYY-DD-MM"}', "2025-03-04.md"),
        (DAILY_NOTES, '{"format": "YYYY/[Q]Q/MMMM/[Day] Do, dddd"}', "2025/Q2/April/Day 3rd, Thursday.md"),
        (DAILY_NOTES, '{"format": "YYYY/MM/YY.MM.DD ddd"}', "Old/25.04.03 jeu..md"),
        (DAILY_NOTES, '{"format": "YYYY-DDDD"}', "2025-093.md"),
        (PERIODIC_NOTES, '{"daily": {"enabled": true, "format": "YY-MM-DD"}}', "25-04-03.md"),
        (PERIODIC_NOTES, '{"calendarSets": [{"day": {"enabled": true, "format": "M.D.YY"}}]}', "4.3.25.md"),
        ("logseq/config.edn", '{:journal/file-name-format "dd_MM_yy"}', "journals/03_04_25.md"),
        (
            "logseq/config.edn",
            '{;; :journal/file-name-format "EEE MM-dd-yy"\n :journals-directory "log" :hidden ["a;b}"]\n'
            ' :journal/page-title-format "EEE dd-MM-yy"}',
            "log/Thu 03-04-25.md",
        ),
    ],
)
def test_a_daily_note_is_dated_as_its_editor_names_it(file, settings, path, notes):
    assert notes.write({file: settings, path: JOINED}).problems == []
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-02", None)]


def test_a_new_daily_format_dates_facts_and_search_again(notes):
    notes.write({"03-04-25.md": JOINED, DAILY_NOTES: '{"format": "DD-MM-YY"}'})
    assert notes.search("Acme", as_of="2025-03-20") == []
    notes.write({DAILY_NOTES: '{"format": "MM-DD-YY"}'})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-03-03", None)]
    assert len(notes.search("Acme", as_of="2025-03-20")) == 1


def test_a_daily_format_holds_only_in_its_folder(notes):
    notes.write({DAILY_NOTES: '{"format": "DDMMYY", "folder": "Days"}', "tickets/030425.md": "owner:: Ana Ruiz"})
    assert notes.values("030425", "owner") == ["Ana Ruiz"]


def test_a_link_to_a_journal_follows_the_format_of_its_title(notes):
    notes.write({"logseq/config.edn": '{:journal/page-title-format "MM/dd/yyyy"}', "Audit.md": "due:: [[03/04/2025]]"})
    assert notes.values("Audit", "due") == ["2025-03-04"]


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        (DAILY_NOTES, '{"format": "DD-'),
        (DAILY_NOTES, "[]"),
        (DAILY_NOTES, '{"format": 3}'),
        (DAILY_NOTES, b"\xff\xfe\xfd"),
        (DAILY_NOTES, '{"format": "' + "DM" * 500 + '"}'),
        (DAILY_NOTES, "{}" + " " * 1_000_000),
        (PERIODIC_NOTES, '{"calendarSets": 1}'),
        (".obsidian/templates.json", "[" * 200_000),
        ("logseq/config.edn", '{:journal/file-name-format "dd'),
    ],
    ids=range(9),
)
def test_damaged_settings_of_an_editor_are_reported(file, settings, notes):
    report = notes.write({file: settings, "2025-04-03.md": JOINED})
    assert [(problem.path, problem.kind) for problem in report.problems] == [(file, "editor-settings")]
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-02", None)]
    assert notes.write({file: None}).problems == []
