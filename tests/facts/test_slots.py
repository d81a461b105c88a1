"""Offices, rosters and purposes: what competes with what."""

import pytest


def holders(notes, title, **query):
    return sorted(fact.subject for fact in notes.facts(object=title, predicate="role", **query))


def members(notes, group, **query):
    return sorted(fact.subject for fact in notes.facts(object=group, predicate="member_of", **query))


def minutes(**by_day):
    return {f"minutes/{day[1:].replace('_', '-')}.md": text for day, text in by_day.items()}


def test_an_office_passes_to_its_next_holder_and_may_come_back(notes):
    notes.write(
        minutes(
            _2022_01_10="Ana Ruiz was elected treasurer.",
            _2023_01_10="Raj Patel was elected treasurer.",
            _2024_01_10="Ana Ruiz was elected treasurer.",
        )
    )
    assert [holders(notes, "treasurer", as_of=f"{year}-06-01") for year in (2022, 2023, 2024)] == [
        ["Ana Ruiz"],
        ["Raj Patel"],
        ["Ana Ruiz"],
    ]
    first = notes.facts("Ana Ruiz", "role", as_of="2022-06-01")[0]
    assert (first.valid_to, first.last_confirmed) == ("2023-01-10", "2022-01-10")
    assert [(source.says, source.quote) for source in first.sources][-1] == (
        "ended",
        "Raj Patel was elected treasurer.",
    )
    assert notes.disputes() == []


def test_a_later_note_and_its_removal_reach_the_earlier_holder(notes):
    notes.write(minutes(_2022_01_10="Ana Ruiz was elected chairperson."))
    notes.write(minutes(_2023_01_10="Raj Patel was elected chair."), days=2)
    assert holders(notes, "chairman") == ["Raj Patel"]
    notes.write(minutes(_2023_01_10=None), days=2)
    assert holders(notes, "chair") == ["Ana Ruiz"]


def test_rejecting_the_successor_gives_the_office_back(notes):
    notes.write(minutes(_2022_01_10="Ana Ruiz was elected treasurer.", _2023_01_10="Raj Patel was elected treasurer."))
    notes.resolve("reject", notes.facts("Raj Patel", "role")[0].id)
    assert holders(notes, "treasurer") == ["Ana Ruiz"]


def test_rejecting_an_office_takes_the_lead_with_it(notes):
    notes.write(minutes(_2022_01_10="Ana Ruiz was elected president."))
    notes.resolve("reject", notes.facts("Ana Ruiz", "role")[0].id)
    assert notes.facts() == []


def test_a_private_note_ends_no_office_for_an_agent(notes):
    private = "---\nvisibility: private\n---\nRaj Patel was elected treasurer."
    notes.write(minutes(_2022_01_10="Ana Ruiz was elected treasurer.", _2023_01_10=private))
    with notes.outsider() as agent:
        assert (holders(notes, "treasurer"), holders(agent, "treasurer")) == (["Raj Patel"], ["Ana Ruiz"])


@pytest.mark.parametrize(
    ("earlier", "later", "title"),
    [
        ("Ana Ruiz is the CEO of Fernwick Labs.", "Raj Patel is the CEO of Oakline Ltd.", "CEO"),
        ("Ana Ruiz is chair of the Finance Committee.", "Raj Patel is chair of the Events Committee.", "chair"),
        ("Ana Ruiz is a vice president at Oakline Ltd.", "Raj Patel is a vice president at Oakline Ltd.", "VP"),
        ("Ana Ruiz is the treasurer.", "Raj Patel is also a treasurer.", "treasurer"),
        ("Ana Ruiz is the treasurer.", "Raj Patel is acting treasurer.", "treasurer"),
    ],
)
def test_two_may_hold_one_title(notes, earlier, later, title):
    notes.write(minutes(_2022_01_10=earlier, _2023_01_10=later))
    assert holders(notes, title) == ["Ana Ruiz", "Raj Patel"]


def test_each_committees_minutes_have_their_own_chair(notes):
    notes.write(
        {
            "minutes/Finance Committee/2022-01-10.md": "Ana Ruiz was elected chair.",
            "minutes/Events Committee/2023-01-10.md": "Raj Patel was elected chair.",
        }
    )
    assert holders(notes, "chair") == ["Ana Ruiz", "Raj Patel"]
    assert notes.values("Finance Committee", "led_by") == ["Ana Ruiz"]


def test_an_office_ends_neither_a_job_nor_another_office(notes):
    notes.write(
        minutes(
            _2021_01_10="Ana Ruiz is a nurse.",
            _2022_01_10="Ana Ruiz was elected treasurer.",
            _2023_01_10="Ana Ruiz was elected secretary.",
        )
    )
    assert notes.values("Ana Ruiz", "role") == ["nurse", "secretary", "treasurer"]


def test_leaving_the_board_ends_its_office_and_the_lead_with_it(notes):
    notes.write(
        minutes(_2022_01_10="The board elected Ana Ruiz as its chair.", _2023_01_10="Ana Ruiz resigned from the board.")
    )
    assert notes.values("board", "led_by", as_of="2022-06-01") == ["Ana Ruiz"]
    assert (holders(notes, "chair"), notes.values("board", "led_by")) == ([], [])


def test_a_chair_and_a_ceo_do_not_end_each_other(notes):
    notes.write(
        minutes(_2022_01_10="Ana Ruiz is the CEO of Oakline Ltd.", _2023_01_10="Raj Patel is the chair of Oakline Ltd.")
    )
    assert {(fact.object, fact.qualifier) for fact in notes.facts("Oakline", "led_by")} == {
        ("Ana Ruiz", "ceo"),
        ("Raj Patel", "chair"),
    }


def test_a_page_that_keeps_a_passed_office_is_stale(notes):
    notes.write(
        {
            "people/Ana Ruiz.md": "Ana Ruiz is the treasurer of the Rowing Club.",
            **minutes(_2023_01_10="Raj Patel was elected treasurer of the Rowing Club."),
        }
    )
    assert holders(notes, "treasurer") == ["Raj Patel"]
    (found,) = notes.contradictions()
    assert (found.kind, found.subject) == ("stale", "Ana Ruiz")
    notes.resolve("keep", found.id, 2)
    assert (holders(notes, "treasurer"), notes.disputes()) == (["Raj Patel"], [])


@pytest.mark.parametrize(
    "later",
    ["The board is now Raj Patel and Bob Gray.", "The new board:\n\n- Raj Patel\n- Bob Gray\n"],
)
def test_a_whole_list_ends_whom_it_lacks(notes, later):
    notes.write(minutes(_2022_01_10="The board consists of Ana Ruiz and Raj Patel."))
    notes.write(minutes(_2023_01_10=later), days=1)
    assert members(notes, "board of directors") == ["Bob Gray", "Raj Patel"]
    assert members(notes, "board", as_of="2022-06-01") == ["Ana Ruiz", "Raj Patel"]


@pytest.mark.parametrize(
    "later",
    [
        "New board members are Eva Lind and Bob Gray.",
        "Eva Lind and Bob Gray are now on the board.",
        "The board now includes Raj Patel and Bob Gray.",
        "Board members present:\n\n- Raj Patel\n- Bob Gray\n- Eva Lind\n",
    ],
)
def test_a_part_of_a_list_ends_nobody(notes, later):
    notes.write(minutes(_2022_01_10="The board consists of Ana Ruiz and Raj Patel.", _2023_01_10=later))
    assert "Ana Ruiz" in members(notes, "board")


@pytest.mark.parametrize(("meetings", "is_member"), [(3, True), (5, False)])
def test_a_member_who_is_missing_from_every_list_for_a_year_has_gone(notes, meetings, is_member):
    present = "Board members present:\n\n- Raj Patel\n- Bob Gray\n- Eva Lind\n"
    days = ["_2022_04_10", "_2022_07_10", "_2022_10_10", "_2023_01_20", "_2023_04_10"][:meetings]
    notes.write(minutes(_2022_01_10=f"{present}- Ana Ruiz\n", **dict.fromkeys(days, present)))
    assert ("Ana Ruiz" in members(notes, "board")) == is_member
    assert notes.spans("Ana Ruiz", "member_of") == [("Board", "2022-01-10", None if is_member else "2022-04-10")]


def test_a_whole_stack_ends_what_the_last_one_had_and_nothing_else(notes):
    notes.write(
        minutes(
            _2022_01_10="Our stack is Go, Redis and Kafka.\n\nWe use Slack.",
            _2023_01_10="Our stack is now Go and Kafka.",
        )
    )
    assert notes.values("we", "uses") == ["Go", "Kafka", "Slack"]


@pytest.mark.parametrize(
    ("predicate", "earlier", "later", "holding"),
    [
        ("uses", "Atlas uses Nagios for monitoring.", "Atlas uses Datadog for monitoring.", ["Datadog"]),
        ("uses", "Atlas uses Nagios for monitoring.", "Atlas uses Redis for caching.", ["Nagios", "Redis"]),
        ("uses", "Atlas uses Nagios for monitoring.", "Atlas also uses Loki for monitoring.", ["Loki", "Nagios"]),
        ("uses", "Atlas uses Hugo for the site.", "Atlas uses Netlify for the site.", ["Hugo", "Netlify"]),
        ("runs_on", "Atlas runs on Heroku.", "Atlas runs on Ubuntu.", ["Heroku", "Ubuntu"]),
        ("runs_on", "Atlas runs on Debian.", "Atlas runs on Ubuntu.", ["Ubuntu"]),
        ("runs_on", "Atlas runs on Heroku.", "Atlas failed over from Heroku to Render for a day.", ["Heroku"]),
        ("located_in", "Atlas Ltd is based in Lyon.", "Atlas Ltd is based in France.", ["France", "Lyon"]),
        ("located_in", "Atlas Ltd is based in Lyon.", "Atlas Ltd is based in Spain.", ["Spain"]),
        ("version", "Released Atlas 1.9.", "We released Atlas 1.10 and Atlas 1.9.4.", ["1.10"]),
    ],
)
def test_values_compete_when_they_serve_one_purpose(notes, predicate, earlier, later, holding):
    notes.write(minutes(_2022_01_10=earlier, _2023_01_10=later))
    assert (notes.values("Atlas", predicate), notes.disputes()) == (holding, [])


def test_a_bare_handover_passes_on_all_that_was_held(notes):
    held = "Ana Ruiz and Bob Gray own Atlas.\n\nAna Ruiz leads the Search team.\n\nAna Ruiz is the treasurer."
    notes.write(minutes(_2022_01_10=held))
    notes.write(minutes(_2023_01_10="Raj Patel took over from Ana Ruiz."), days=1)
    assert (notes.values("Atlas"), holders(notes, "treasurer")) == (["Bob Gray", "Raj Patel"], ["Raj Patel"])
    notes.write(minutes(_2024_01_10="Eva Lind took over from Raj Patel."), days=1)
    (lead,) = notes.facts(object="Eva Lind", predicate="led_by")
    assert (lead.subject, lead.valid_from, notes.blame(lead.id).fact) == ("Search team", "2024-01-10", lead)
    notes.write(minutes(_2023_01_10=None), days=1)
    assert notes.values("Search team") == ["Ana Ruiz"]


@pytest.mark.parametrize(("action", "side"), [("keep", 1), ("reject", 2)])
def test_a_page_may_be_upheld_against_a_handover(notes, action, side):
    notes.write({"Atlas.md": "owner: Ana Ruiz", **minutes(_2023_01_10="Raj Patel took over from Ana Ruiz.")})
    (found,) = notes.contradictions()
    notes.resolve(action, found.id, side)
    assert (notes.values("Atlas"), notes.disputes()) == (["Ana Ruiz"], [])


def test_rejecting_what_was_taken_over_rejects_the_handover(notes):
    notes.write(minutes(_2022_01_10="Ana Ruiz owns Atlas.", _2023_01_10="Raj Patel took over from Ana Ruiz."))
    notes.resolve("reject", notes.facts("Atlas")[0].id)
    assert notes.values("Atlas") == ["Ana Ruiz"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("meetings/2023-01-10 Acme call.md", "## Attendees\n- Raj Patel (President)"),
        ("meetings/2023-01-10 Brindle call.md", "Met Raj Patel from Brindle. Raj Patel is the president."),
        ("daily/2023-01-10.md", "Watched the news. Raj Patel was elected president."),
        ("meetings/2023-01-10 School Board.md", "Raj Patel was elected president."),
    ],
)
def test_another_bodys_president_is_not_ours(notes, path, text):
    notes.write({**minutes(_2022_01_10="Ana Ruiz was elected president."), path: text})
    assert "Ana Ruiz" in holders(notes, "president")
    assert notes.values("we", "led_by") == ["Ana Ruiz"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("an engineer", "VP"), ("a sales rep", "sales manager"), ("a research fellow", "professor"), ("the CTO", "CEO")],
)
def test_a_promotion_ends_the_job_before_it(notes, earlier, later):
    days = {
        "daily/2022-01-10.md": f"Ana Ruiz is {earlier}.",
        "daily/2023-01-10.md": f"Ana Ruiz was promoted to {later}.",
    }
    notes.write(days)
    assert notes.values("Ana Ruiz", "role") == [later]


def test_one_firms_board_ends_nobody_on_anothers(notes):
    acme, brindle = "# Acme\nThe board is Ana Ruiz and Bob Gray.", "# Brindle\nThe board is now Eva Lind and Raj Patel."
    notes.write({"daily/2022-01-10.md": acme, "daily/2023-01-10.md": brindle})
    assert notes.values("Ana Ruiz", "member_of")


@pytest.mark.parametrize(
    "later",
    [
        "Raj Patel took over from Ana Ruiz on support duty.",
        "## On-call\n\nRaj Patel takes over from Ana Ruiz today.",
        "Raj Patel replaces Ana Ruiz this week.",
    ],
)
def test_a_handover_of_one_thing_passes_on_no_other(notes, later):
    notes.write(minutes(_2022_01_10="Ana Ruiz owns Atlas.", _2023_01_10=later))
    assert notes.values("Atlas") == ["Ana Ruiz"]


def test_a_table_of_officers_passes_their_offices_on(notes):
    table = "| Office | Name |\n|-|-|\n| President | Raj Patel |\n| Treasurer | Bob Gray |\n"
    notes.write(minutes(_2022_01_10="Ana Ruiz was elected president.", _2023_01_10=table))
    assert (holders(notes, "president"), notes.values("we", "led_by")) == (["Raj Patel"], ["Raj Patel"])


def test_a_logs_versions_are_read_without_a_sentence(notes):
    notes.write(
        minutes(
            _2025_01_10="- `tools/sync-notes.ts` — v1.2.0, faster start",
            _2025_02_10="- sync-notes v1.2.0 → v1.3.0\n- a bug from sync-notes v0.9.0\n- sync-notes v2.0.0 is planned",
        )
    )
    assert notes.spans("sync-notes.ts", "version") == [
        ("1.2.0", "2025-01-10", "2025-02-10"),
        ("1.3.0", "2025-02-10", None),
    ]


def test_titles_in_prose_are_no_contradiction(notes):
    notes.write({"Sales.md": "Ana Ruiz is an account manager.", "Hiring.md": "Ana Ruiz is a recruiter."})
    assert (notes.values("Ana Ruiz", "role"), notes.disputes()) == (["account manager", "recruiter"], [])


@pytest.mark.parametrize(
    ("field", "is_listed"), [("Status: live", False), ("Status: paused", True), ("status:: live", True)]
)
def test_two_wordings_of_a_status_are_no_contradiction(notes, field, is_listed):
    notes.write({"Atlas.md": field, "Index.md": "| Project | Status |\n|-|-|\n| Atlas | in progress |"})
    assert notes.disputes() == ([("value", "Atlas", "status")] if is_listed else [])


@pytest.mark.parametrize(
    "text",
    [
        "## Owners\n\n- Ana Ruiz (since 2024-07-01)\n- Raj Patel (since 2025-01-01)",
        "## Maintainers\n\n- Ana Ruiz (Oakline) @aruiz\n- Raj Patel, Fernwick Labs",
    ],
)
def test_those_in_one_list_lead_or_own_together(notes, text):
    notes.write({"projects/Atlas.md": text})
    assert (notes.values("Atlas"), notes.disputes()) == (["Ana Ruiz", "Raj Patel"], [])


def test_the_reports_of_two_years_do_not_contradict_each_other(notes):
    notes.write({"2021 report.md": "Ana Ruiz works at Oakline.", "2022 report.md": "Ana Ruiz works at Fernwick Labs."})
    assert notes.disputes() == []


def test_an_ending_does_not_take_the_date_of_its_start(notes):
    notes.write(minutes(_2023_01_10="Ana Ruiz joined the Search team in June 2019, and has now stepped down from it."))
    assert notes.spans("Ana Ruiz", "member_of") == [("Search team", "2019-06", "2023-01-10")]


def test_a_managing_director_among_many_leads_nothing(notes):
    notes.write(minutes(_2023_01_10="Ana Ruiz is a managing director at Oakline Ltd."))
    assert (notes.values("Ana Ruiz", "role"), notes.values("Oakline Ltd")) == (["managing director"], [])
