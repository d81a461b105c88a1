"""What is current comes before what it replaced."""

import pytest

from notebook import billing_story

OLD, NEW = "Atlas is owned by Ana Ruiz.", "After a long search for someone willing, Raj Patel took over Atlas."


def marks(hits):
    return [(hit.text, hit.outdated) for hit in hits]


def test_a_superseded_line_is_marked_and_ranks_below_the_current_one(notes):
    billing_story(notes)
    first, *rest = notes.search("who has owned the billing service")
    assert ("Payments" in first.text, first.outdated) == (True, False)
    outdated = [hit for hit in rest if hit.outdated]
    assert sorted(hit.path for hit in outdated) == ["Billing service.md", "meetings/2025-01-06 Review.md"]
    assert {fact.object for hit in outdated for fact in hit.replaced_by} == {"Payments team"}


def test_as_of_and_known_at_judge_by_their_time(notes):
    notes.write({"2025-01-06.md": OLD})
    notes.write({"2025-06-12.md": NEW}, days=2)
    assert marks(notes.search("who owns Atlas")) == [(NEW, False), (OLD, True)]
    assert marks(notes.search("who owns Atlas", as_of="2025-03")) == [(OLD, False)]
    assert marks(notes.search("who owns Atlas", known_at="2025-06-10")) == [(OLD, False)]
    assert notes.search("Ana", known_at="2025-06-10")[0].facts[0].object == "Ana Ruiz"


def test_as_of_keeps_a_later_line_that_tells_of_that_time(notes):
    told = "Ana Ruiz worked at Acme from 2019 to 2021."
    notes.write({"2025-01-06.md": f"{told}\n\nAna Ruiz joined Globex in 2023.\n\nAna Ruiz had tea."})
    assert marks(notes.search("Ana", as_of="2020")) == [(told, False)]
    assert marks(notes.search("Acme")) == [(told, False)]


def test_the_replacement_is_the_latest_and_is_named_even_if_it_does_not_match(notes):
    notes.write({"2025-01-06.md": OLD, "2025-02-06.md": NEW, "2025-03-06.md": "Atlas is owned by Mia Chen."})
    (hit,) = notes.search("Ruiz")
    assert [fact.object for fact in hit.replaced_by] == ["Mia Chen"]
    assert [fact.object for fact in notes.search("Ruiz", as_of="2025-02-10")[0].replaced_by] == ["Raj Patel"]


def test_the_current_line_is_first_however_many_old_ones_match_better(notes):
    old = {f"{year}-01-06.md": OLD for year in range(1900, 2025)}
    notes.write({"2025-02-06.md": NEW} | old)
    assert marks(notes.search("Atlas owned by", 2)) == [(NEW, False), (OLD, True)]


def test_a_line_that_was_ended_ranks_below_its_ending(notes):
    ending = "To everybody's great surprise and sorrow, Ana Ruiz left Acme."
    notes.write({"2025-01-06.md": "Ana Ruiz works at Acme.", "2025-02-06.md": ending})
    hits = notes.search("where does Ana Ruiz work")
    assert (marks(hits), hits[1].replaced_by) == ([(ending, False), ("Ana Ruiz works at Acme.", True)], [])


def test_a_rejected_line_is_outdated(notes):
    notes.write({"2025-01-06.md": OLD})
    notes.resolve("reject", notes.facts("Atlas")[0].id)
    assert marks(notes.search("Atlas")) == [(OLD, True)]


def test_the_lines_of_a_superseded_record_are_outdated(notes):
    notes.write(
        {
            "adr/0001 Queues.md": "---\ndate: 2024-01-01\nstatus: accepted\n---\nJobs wait in lists.",
            "adr/0002 Streams.md": "---\ndate: 2025-01-01\nsupersedes: '[[0001 Queues]]'\n---\nJobs go in streams.",
        }
    )
    hits = notes.search("where do jobs wait")
    assert marks(hits) == [("Jobs go in streams.", False), ("Jobs wait in lists.", True)]
    assert [fact.object for fact in hits[1].replaced_by] == ["0002 Streams"]
    assert marks(notes.search("where do jobs wait", as_of="2024-06")) == [("Jobs wait in lists.", False)]


@pytest.mark.parametrize(
    ("older", "newer", "query"),
    [
        ("The spare key hangs behind the Clock.", "The spare key hangs behind the Old Map Of Spain.", "spare key"),
        ("Bus 14 leaves from bay C on weekdays.", "Bus 14 leaves from bay F North on weekdays.", "bus 14 weekdays"),
        ("Blue Heron brews the best coffee here.", "The Tin Cup Company brews the best coffee here.", "best coffee"),
        ("wifi: otter", "wifi: three blind mice", "wifi"),
        ("办公室的密码是苹果", "办公室的密码是大西瓜", "办公室密码"),
    ],
)
def test_statements_that_differ_only_in_their_value_rank_newer_first(notes, older, newer, query):
    notes.write({"Log.md": f"- 2025-04-02: {newer}\n- 2025-01-10: {older}\n"})
    assert marks(notes.search(query)) == [(f"- 2025-04-02: {newer}", False), (f"- 2025-01-10: {older}", False)]
    assert [hit.date for hit in notes.search(query, as_of="2025-02")] == ["2025-01-10"]


@pytest.mark.parametrize(
    ("older", "newer", "query"),
    [
        ("The spare key hangs behind the clock.", "The spare key hangs behind the map.", "spare key clock"),
        ("The spare key is lost.", "The spare key opens neither door, says the man who came by.", "spare key"),
        ("Mia hid it in Room Two.", "Raj and Ana hid it in Room Nine Hundred.", "hid room"),
    ],
)
def test_other_statements_rank_by_how_well_they_match(notes, older, newer, query):
    notes.write({"2025-01-10.md": older, "2025-04-02.md": newer})
    assert [hit.text for hit in notes.search(query)] == [older, newer]


def test_the_newest_value_is_first_however_many_older_ones_match_better(notes):
    older = "".join(f"- {year}-01-10: The parrot says {year}.\n" for year in range(1900, 2025))
    notes.write({"Log.md": f"- 2025-01-10: The parrot says Good Morning To You.\n{older}"})
    assert [hit.date for hit in notes.search("parrot", 2)] == ["2025-01-10", "2024-01-10"]


@pytest.mark.parametrize("key", ["created", "date"])
def test_a_field_that_was_edited_later_is_not_of_its_pages_date(notes, key):
    for status, at in (("Draft", "2025-01-10"), ("Rejected", "2025-05-10")):
        notes.write({"Atlas.md": f"---\n{key}: 2025-01-10\nstatus: {status}\n---\n"}, at=at)
    assert [(hit.text, hit.date) for hit in notes.search("rejected")] == [("status: Rejected", None)]
    assert notes.search("rejected", as_of="2025-02-01") == notes.search("rejected", until="2025-02-01") == []
    assert len(notes.search("rejected", as_of="2025-06-01")) == 1
