from datetime import date

import pytest

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import find_dates, whole_date
from erstwhile_extractors.dates.periods import Period, period_at

TUESDAY = DateContext(lambda: date(2025, 6, 10), lean=Lean.PAST)


SPELLINGS = """
    2025-04-23 | 2025/04/23 | 2025.04.23 | 2025-4-23 | 2025_04_23 | 20250423 | 23 April 2025 | 23rd of April, 2025 |
    April 23, 2025 | Apr. 23 2025 | 23 Apr 2025 | 23-Apr-2025 | 23-APR-25 | 23/04/2025 | 04/23/2025 | 23.04.2025 |
    4/23/25 | Wed, 23 Apr 2025 | Wednesday 23 April 2025 | 2025-04-23T00:00:00Z | 2025年4月23日 | 23 April | April 23rd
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


@pytest.mark.parametrize("text", ["version 1.4.20", "v2024.1", "$2000", "3.10", "build 10.11.12.13", "50% of it"])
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
    ],
)
def test_a_note_is_dated_by_its_path(path, notes):
    notes.write({path: "Ana Ruiz joined Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-12", None)]


def test_an_ambiguous_name_is_reported(notes):
    assert [problem.kind for problem in notes.write({"03-04-2025.md": "text"}).problems] == ["ambiguous-date"]
