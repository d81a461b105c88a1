"""Fields, dates and names in other scripts and languages."""

import unicodedata

import pytest

from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.mentions import find_dates, whole_date

SPELLINGS = """
    ٢٠٢٤-٠٣-٠٥ | ۲۰۲۴-۰۳-۰۵ | २०२४-०३-०५ | ২০২৪-০৩-০৫ | ２０２４－０３－０５ | ๒๕๖๗-๐๓-๐๕ | 2024年3月5日 |
    ２０２４年３月５日（火） | 2024 年 3 月 5 日 星期二 | 2024년 3월 5일 | 2024년 3월 5일 화요일 | 2024. 3. 5. |
    5. März 2024 | Dienstag, den 5. März 2024 | 5. Mrz. 2024 | 5-Maerz-2024 | 5 mars 2024 | mardi 5 mars 2024 |
    5 de marzo de 2024 | 5 de mar. de 2024 | terça-feira, 5 de março de 2024 | 5 marzo 2024 | 5 maart 2024 |
    5 марта 2024 г. | 5 марта 2024 года | 5 березня 2024 | 5 marca 2024 r. | 5 Mart 2024 Salı | 5. března 2024 |
    5 Μαρτίου 2024 | ٥ مارس ٢٠٢٤ | 5 במרץ 2024 | ५ मार्च २०२४ | 5 มีนาคม 2567 | 5 มีนาคม พ.ศ. 2567 |
    5 มีนาคม ค.ศ. 2024
"""
spellings = pytest.mark.parametrize("spelling", [spelling.strip() for spelling in SPELLINGS.split("|")])

# A page's name, a field's key, and two people.
SCRIPTS = {
    "Cyrillic": ("Проект Атлас", "куратор", "Анна Йорданова", "Пётр Иванов"),
    "Greek": ("Έργο Άτλας", "υπεύθυνη", "Ελένη Παππά", "Νίκος Δήμου"),
    "Arabic": ("مشروع أطلس", "المسؤول", "ليلى حدّاد", "عمر خليل"),
    "Hebrew": ("פרויקט אטלס", "אחראי", "נועה לוי", "דוד כהן"),
    "Devanagari": ("परियोजना एटलस", "प्रभारी", "प्रिया शर्मा", "राहुल वर्मा"),
    "Thai": ("โครงการแอตลาส", "ผู้ดูแล", "สมศรี ใจดี", "วิชัย รักไทย"),
    "Chinese": ("星图项目", "负责人", "王芳", "李伟"),
    "Japanese": ("アトラス計画", "担当者", "山田花子", "佐藤けんじ"),
    "Korean": ("아틀라스 사업", "담당자", "김민지", "박서준"),
}
scripts = pytest.mark.parametrize(("page", "key", "one", "other"), SCRIPTS.values(), ids=SCRIPTS)


@spellings
@pytest.mark.parametrize(
    "text", ["due:: {}", "- Deadline: {}", "---\ndue: {}\n---\n", "| Field | Value |\n|-|-|\n| due | {} |"]
)
def test_a_date_as_a_value(spelling, text, notes):
    report = notes.write({"Audit.md": text.format(spelling)})
    assert (notes.values("Audit", "due"), report.problems) == (["2024-03-05"], [])


@spellings
@pytest.mark.parametrize(
    ("path", "top"), [("Log.md", "---\ndate: {}\n---"), ("Log.md", "## {}"), ("{}.md", ""), ("会议 {} Sync.md", "")]
)
def test_a_date_says_when_a_line_speaks(spelling, path, top, notes):
    notes.write({path.format(spelling): f"{top.format(spelling)}\nAna Ruiz started working at Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2024-03-04", None)]


@pytest.mark.parametrize(
    ("words", "expected"),
    {
        "2024年3月": "2024-03",
        "2024년 3월": "2024-03",
        "März 2024": "2024-03",
        "marzo de 2024": "2024-03",
        "Март 2024": "2024-03",
        "ARALIK 2024": "2024-12",
        "NİSAN 2024": "2024-04",
        "1er août 2024": "2024-08-01",
        "1 fevrier 2024": "2024-02-01",
        unicodedata.normalize("NFD", "1 février 2024"): "2024-02-01",
        "1º de outubro de 2024": "2024-10-01",
        "5 set 2024": "2024-09-05",
        "5 października 2024": "2024-10-05",
        "٢٥\u200f/٣\u200f/٢٠٢٤": "2024-03-25",
        "Montag, 25.03.2024": "2024-03-25",
    }.items(),
)
def test_a_date_keeps_its_precision(words, expected):
    mention = whole_date(words)
    assert (mention.words, mention.read(DateContext())) == (words, expected)


@pytest.mark.parametrize("heading", ["3月5日", "3월 5일", "5 марта", "5. März", "5 de marzo"])
def test_a_heading_with_no_year_takes_that_of_its_note(heading, notes):
    notes.write({"2024-03.md": f"## {heading}\nAna Ruiz joined Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2024-03-04", None)]


@pytest.mark.parametrize(
    ("words", "beside", "expected"),
    [
        ("5. listopada 2024.", "", "2024-10-05"),
        ("5. studenoga 2024.", "", "2024-11-05"),
        ("5 listopada 2024", "", "2024-11-05"),
        ("5. listopadu 2024", "", "2024-11-05"),
        ("listopad 2024", "Čeka se izvješće.", "2024-10"),
        ("listopad 2024", "Zespół czeka.", "2024-11"),
        ("5. lip 2024", "Čeka se izvješće.", "2024-06-05"),
        ("listopad 2024", "", None),
        ("5-lis-2024", "", None),
        ("5. listopada 2024", "Zespół czeka.", None),
    ],
)
def test_a_month_that_differs_between_languages(words, beside, expected, notes):
    report = notes.write({"Audit.md": f"due:: {words}\n\n{beside}"})
    found = notes.values("Audit", "due"), [problem.kind for problem in report.problems]
    assert found == (([expected], []) if expected else ([], ["unclear-date"]))


def test_a_date_may_touch_the_words_around_it(notes):
    notes.write({"周会2024年3月5日记录.md": "Ana Ruiz joined Acme yesterday."})
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2024-03-04", None)]


def test_other_digits_show_the_order_of_day_and_month(notes):
    notes.write({"Audit.md": "due:: ٠٥/٠٣/٢٠٢٤\nkick-off:: ٢٥/٠١/٢٠٢٤\n"})
    assert notes.values("Audit", "due") == ["2024-03-05"]


@pytest.mark.parametrize("words", ["۱۴۰۳/۰۱/۱۵", "١٤٤٥-٠٨-٢٤", "२०८१-०१-१५", "令和6年3月5日"])
def test_a_date_of_another_calendar_is_not_taken_for_a_gregorian_one(words):
    assert list(find_dates(words)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Mars 2020",
        "Marco 2024",
        "Gen 2024",
        "2. Julio",
        "2 mayo",
        "3 out",
        "We studied 3 Mars 2020 samples.",
        "Step 2 set 2000 as the limit.",
        "We asked Julio 2019 questions.",
        "They flew to Mai 2024 times.",
    ],
)
def test_english_holds_no_foreign_dates(text):
    assert [mention.words for mention in find_dates(text) if "month" in mention.parts] == []


@scripts
@pytest.mark.parametrize("text", ["{}:: {}", "---\n{}: {}\n---\n", "- {}:: [[{}]]", "Notes [{}:: {}]"])
def test_fields_and_their_history(page, key, one, other, text, notes):
    notes.write({f"{page}.md": text.format(key, one)}, at="2025-01-10")
    notes.write({f"{page}.md": text.format(key, other)}, at="2025-03-10")
    assert notes.triples() == [f"{page} | {key} | {other}"]
    assert notes.values(page, key, as_of="2025-02-01") == [one]


@scripts
def test_names_join_notes(page, key, one, other, notes):
    notes.write(
        {
            f"{page}.md": f"owner:: [[{one}]] (since 2024年3月5日)",
            f"people/{one}.md": f"---\naliases: [{key}]\nmanager: {other}\n---\n",
            "Catalogue.md": f"| Service | Lead |\n|-|-|\n| {page} | {other} |",
        }
    )
    assert notes.spans(page.upper(), "owner") == [(one, "2024-03-05", None)]
    assert notes.values(unicodedata.normalize("NFD", page), "lead") == [other]
    assert notes.values(key, "manager") == [other]
    assert [fact.subject for fact in notes.entity(one).incoming] == [page]


@scripts
def test_two_pages_disagree(page, key, one, other, notes):
    notes.write({f"{page}.md": f"owner:: {one}", "Catalogue.md": f"| Service | Owner |\n|-|-|\n| {page} | {other} |"})
    assert notes.disputes() == [("value", page, "owned_by")]
