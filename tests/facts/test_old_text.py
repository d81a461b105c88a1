"""Old text keeps its age: a line that is copied, respelled, renamed or brought back is no news."""

import pytest

from erstwhile_graph.spelling import is_respelling
from store_files import run_sql, store_of

MEETING = "meetings/2025-06-12.md"
HANDOVER = "- Raj Patel took over Atlas on 1 June.\n"
PAGE, LINE = {"Atlas.md": "owner:: Ana Ruiz"}, "Ana Ruiz owns Atlas."


def outdate(notes, files, meeting=HANDOVER):
    notes.write(files, at="2025-01-10")
    notes.write({MEETING: meeting}, at="2025-06-12")


def owners(notes, subject="Atlas"):
    return notes.values(subject, "owner"), {kind for kind, *_ in notes.disputes()}


STILL_STALE = ["Raj Patel"], {"stale"}


@pytest.mark.parametrize("copy", ["Services.md", "backup/Owners.md", "Owners 1.md"])
def test_a_copied_line_is_no_news(notes, copy):
    outdate(notes, {"Owners.md": LINE})
    notes.write({copy: f"# All of them\n\n- {LINE}\n"}, at="2025-09-01")
    assert owners(notes) == STILL_STALE


@pytest.mark.parametrize("copy", ["backup/Owners.md", "Owners - Copy (2).md"])
def test_a_copied_note_keeps_its_age_when_the_original_goes(notes, copy):
    outdate(notes, {"Owners.md": LINE})
    notes.write({copy: LINE}, at="2025-09-01")
    notes.write({"Owners.md": None}, days=7)
    assert owners(notes) == STILL_STALE


def test_the_old_value_in_new_words_is_news(notes):
    outdate(notes, {"Owners.md": LINE})
    notes.write({"Services.md": "Atlas is owned by Ana Ruiz."}, at="2025-09-01")
    assert notes.values("Atlas") == ["Ana Ruiz"]


def test_a_value_that_returns_to_its_page_is_no_copy_of_a_forgotten_one(notes):
    notes.write({"Owners.md": LINE, "Services.md": LINE}, at="2025-01-10")
    notes.write({"Owners.md": "Raj Patel owns Atlas.", MEETING: HANDOVER}, at="2025-06-12")
    notes.write({"Owners.md": LINE}, at="2025-09-01")
    assert notes.values("Atlas") == ["Ana Ruiz"]


@pytest.mark.parametrize("path", ["Atlas.md", "restored/Atlas.md"])
def test_a_note_that_comes_back_after_weeks_has_its_past(notes, path):
    notes.write({"Atlas.md": "owner:: Bob Gray"}, at="2024-01-10")
    outdate(notes, PAGE)
    before = notes.spans("Atlas", "owner")
    notes.write({"Atlas.md": None}, at="2025-09-01")
    notes.write({path: PAGE["Atlas.md"]}, days=30)
    assert (notes.spans("Atlas", "owner"), owners(notes)) == (before, STILL_STALE)
    assert notes.values("Atlas", history=True, known_at="2025-09-15") == ["Raj Patel"]


@pytest.mark.parametrize(
    ("dates", "owner"),
    [
        ("created: 2019-01-01", "Raj Patel"),
        ("modified: 2019-03-01T09:00:00+02:00", "Raj Patel"),
        ("created: 2019-01-01\nupdated: 2025-08-01", "Bob Gray"),
        ("created: 2025-09-01", "Bob Gray"),
        ("updated: 2031-01-01", "Bob Gray"),
    ],
)
def test_a_note_from_elsewhere_is_as_old_as_it_says(notes, dates, owner):
    notes.write({MEETING: "- Raj Patel owns Atlas."}, at="2025-06-12")
    notes.write({"Atlas.md": f"---\n{dates}\n---\nOwner: Bob Gray\n"}, at="2025-09-01")
    assert notes.values("Atlas", "owner") == [owner]


@pytest.mark.parametrize(
    "head", ["---\nupdated: 1551430800000\n---", "# Atlas\n\nLast edited time: March 1, 2019 9:00 AM"]
)
def test_the_last_update_is_read_as_other_programs_write_it(notes, head):
    notes.write({MEETING: HANDOVER}, at="2025-06-12")
    notes.write({"Atlas.md": f"{head}\nOwner: Bob Gray\n"}, at="2025-09-01")
    assert owners(notes) == STILL_STALE


def test_an_edit_of_a_note_from_elsewhere_is_news(notes):
    notes.write({MEETING: HANDOVER}, at="2025-06-12")
    notes.write({"Atlas.md": "---\nupdated: 2019-03-01\n---\nOwner: Bob Gray\n"}, at="2025-09-01")
    notes.write({"Atlas.md": "---\nupdated: 2019-03-01\n---\nOwner: Eva Lund\n"}, minutes=5)
    assert notes.values("Atlas", history=True) == ["Bob Gray", "Eva Lund", "Raj Patel"]
    assert owners(notes) == (["Eva Lund"], set())


@pytest.mark.parametrize(("key", "kind"), [("updated", "stale"), ("created", "value")])
def test_at_the_first_indexing_only_the_last_update_dates_a_page(notes, key, kind):
    notes.write({MEETING: HANDOVER, "Atlas.md": f"---\n{key}: 2019-03-01\n---\nOwner: Bob Gray\n"}, at="2025-09-01")
    assert notes.disputes() == [(kind, "Atlas", "owned_by")]


SLIPS = """Platfrom team>Platform team, Ana Riuz>Ana Ruiz, Zoe Ek>Zoë Ek, Kubernets>Kubernetes, Git Hub>GitHub,
    Philip Roe>Phillip Roe, NodeJS>Node.js, $40k>$40000, on hold>paused, Platorm>Platform"""
CHANGES = """node-11>node-12, v1.2>v1.3, 1.21>1.12, 1.1>11, Dan Wu>Dana Wu, Daniel Roe>Daniela Roe, Jon Ek>Jan Ek,
    Carol>Carlo, Iceland office>Ireland office, Marina>Martina, Francesco>Francesca, MySQL>MSSQL, React>Preact, C>C++,
    Team A>Team B, Phase XXIV>Phase XXVI, approved>unapproved, eu-west-1a>eu-west-1b, Ana>Ana Ruiz, 田中太郎>田中次郎"""


@pytest.mark.parametrize(("pairs", "expected"), [(SLIPS, True), (CHANGES, False)], ids=["slips", "changes"])
def test_what_counts_as_a_respelling(pairs, expected):
    assert [pair for pair in pairs.split(",") if is_respelling(*pair.strip().split(">")) != expected] == []


def test_a_respelled_value_never_held_under_the_old_spelling(notes):
    outdate(notes, {"Atlas.md": "owner:: Ana Riuz\nhost:: node-11"})
    notes.write({"Atlas.md": "owner:: Ana Ruiz\nhost:: node-12"}, at="2025-09-01")
    assert owners(notes) == STILL_STALE
    assert notes.values("Atlas", as_of="2025-03-01") == ["Ana Ruiz", "node-11"]
    assert notes.values("Atlas", known_at="2025-03-01") == ["Ana Riuz", "node-11"]


def test_another_name_of_the_same_value_is_no_news(notes):
    outdate(notes, {"Atlas.md": "owner:: Annie", "Ana Ruiz.md": "---\naliases: [Annie]\n---\n"})
    notes.write({"Atlas.md": "owner:: [[Ana Ruiz]]"}, at="2025-09-01")
    assert owners(notes) == STILL_STALE


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"Owners.md": LINE}, "Atlas", "Apollo"),
        ({"Atlas.md": "# Atlas\nowner:: Ana Ruiz"}, "Atlas", "Apollo"),
        (PAGE, "Ruiz", "Gray"),
        ({"Atlas.md": "owner:: [[Ana Ruiz]]", "Ana Ruiz.md": "# Ana Ruiz"}, "Ana Ruiz", "Ana Gray"),
    ],
)
def test_a_name_replaced_everywhere_is_no_news(notes, files, old, new):
    files = files | {MEETING: f"{HANDOVER}- Thanks to Ana Ruiz.\n"}
    outdate(notes, {path: text for path, text in files.items() if path != MEETING}, files[MEETING])
    replaced = {path.replace(old, new): text.replace(old, new) for path, text in files.items()}
    notes.write(dict.fromkeys(files) | replaced, at="2025-09-01")
    for _ in ("as it was derived step by step", "and derived afresh"):
        assert owners(notes, "Atlas".replace(old, new)) == STILL_STALE
        run_sql(store_of(notes), "DELETE FROM meta WHERE key = 'derived_by'")
        notes.index()


def test_a_handover_that_is_made_on_many_pages_and_tasks_is_a_change(notes):
    files = {"Atlas.md": "owner:: {}", "Bolt.md": "owner:: {}", "meetings/2025-01-09.md": "- [ ] Ask {} for the keys"}
    for name, at in (("Ana Ruiz", "2025-01-10"), ("Raj Patel", "2025-09-01")):
        notes.write({path: text.format(name) for path, text in files.items()}, at=at)
    assert notes.values("Atlas", history=True) == ["Ana Ruiz", "Raj Patel"]
