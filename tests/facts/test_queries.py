from datetime import date, datetime

import pytest

from erstwhile import InvalidArgumentError, NotFoundError, StoreError
from notebook import billing_story, moment


@pytest.fixture
def billing(notes):
    return billing_story(notes)


def test_the_case_to_beat(billing):
    assert billing.values("billing service", "owner") == ["Payments team"]
    assert billing.values("billing service", "owner", as_of="2025-03-01") == ["Platform team"]
    assert billing.values("billing service", "owner", known_at="2025-05-01") == ["Platform team"]
    (stale,) = billing.contradictions()
    assert stale.kind == "stale"
    assert [
        (side.says, side.sources[0].path, side.sources[0].lines, side.sources[0].quote) for side in stale.sides
    ] == [
        ("Platform team", "Billing service.md", (2, 2), "owner: Platform team"),
        (
            "Payments team",
            "meetings/2025-06-10 Sync.md",
            (1, 1),
            "The Payments team took over the billing service on 1 April.",
        ),
    ]


@pytest.mark.parametrize(
    "as_of",
    [
        date(2025, 3, 1),
        datetime.fromisoformat("2025-03-01T12:00"),
        "2025-03-01T12:00+09:00",
        "last March",
        "2024",
        "1 March",
    ],
)
def test_times_are_accepted_in_many_forms(as_of, billing):
    assert billing.values("billing", as_of=as_of) == ["Platform team"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"as_of": "the other week"}, "not a time"),
        ({"as_of": "2025-02-30"}, "not a time"),
        ({"known_at": "03/04/2025"}, "day or its month"),
        ({"as_of": 3.5}, "float"),
        ({"subject": " "}, "must be text"),
        ({"limit": 0}, "at least 1"),
    ],
)
def test_bad_arguments_name_their_cause(query, cause, billing):
    with pytest.raises(InvalidArgumentError, match=cause):
        billing.facts(**query)


def test_a_query_before_any_index_says_so_and_makes_no_store(notes):
    with pytest.raises(StoreError, match="erstwhile index"):
        notes.facts()
    assert not notes.health().complete
    assert list(notes.path.iterdir()) == []


def test_a_fact_shows_when_it_was_last_confirmed(notes):
    notes.write({f"daily/{day}.md": "Atlas uses Redis." for day in ("2025-01-05", "2025-04-05")})
    (fact,) = notes.facts("Atlas")
    assert (fact.valid_from, fact.last_confirmed, fact.source_count) == ("2025-01-05", "2025-04-05", 2)


def test_pages_cover_every_fact_once(notes):
    notes.write({f"Service {number}.md": "status:: active" for number in range(7)})
    pages = [notes.facts(limit=3, offset=offset) for offset in (0, 3, 6)]
    assert [fact for page in pages for fact in page] == notes.facts()
    assert [(page.total, page.has_more) for page in pages] == [(7, True), (7, True), (7, False)]


def test_a_timeline_has_facts_and_mentions_in_order(billing):
    entries = billing.timeline("billing")
    assert [(entry.kind, entry.when) for entry in entries] == [
        ("fact", "2024-01"),
        ("mention", "2025-03-03"),
        ("fact", "2025-04-01"),
    ]
    assert entries[1].mention.quote == "- [[Billing service]] was four hours late."
    assert len(billing.timeline("billing", valid_from="2025-04-01")) == 1
    assert (
        len(billing.timeline("billing", valid_to="2025-03-03"))
        == len(billing.timeline("billing", known_at="2025-05-01"))
        == 2
    )
    assert [entry.fact.state for entry in billing.timeline("billing", as_of="2025-01-01")] == ["current"]


def test_a_timeline_is_useful_where_no_rule_fired(notes):
    notes.write({"daily/2025-01-05.md": "- Wrestled with C all day\n- C++ was worse\n", "Undated.md": "C again"})
    assert [entry.mention.quote for entry in notes.timeline("C")] == ["- Wrestled with C all day"]


def test_an_entity_has_its_names_and_both_directions(billing):
    service, team = billing.entity("BILLING"), billing.entity("Payments team")
    assert (service.name, service.aliases, service.path, service.backlink_count) == (
        "Billing service",
        ["billing"],
        "Billing service.md",
        1,
    )
    assert (len(service.contradictions), service.last_mentioned) == (1, "2025-06-10")
    assert (team.found, team.facts, team.incoming) == (True, [], service.facts)


def test_an_unknown_name_gets_suggestions(billing):
    assert billing.facts("biling servce") == []
    assert billing.entity("biling servce").suggestions == billing.suggest("biling servce") == ["Billing service"]
    assert billing.suggest("payments") == ["Payments team"]
    assert billing.suggest("ownr", "predicate") == ["owned_by"]
    assert (billing.suggest("billing"), billing.suggest("zzz")) == (None, [])


def test_blame_shows_both_neighbours(notes):
    notes.write(
        {
            f"daily/2025-0{i}-05.md": f"The {team} team took over Atlas."
            for i, team in enumerate(("Red", "Green", "Blue"), 1)
        }
    )
    blame = notes.blame(notes.facts("Atlas", as_of="2025-02-20")[0].id)
    assert [[fact.object for fact in part] for part in (blame.replaced, [blame.fact], blame.replaced_by)] == [
        ["Red team"],
        ["Green team"],
        ["Blue team"],
    ]
    with pytest.raises(NotFoundError):
        notes.blame("nosuchid")


def test_blame_finds_a_fact_that_was_corrected_away(notes):
    notes.write({"daily/2025-01-05.md": "Ana Ruiz lives in Genoa."}, at="2025-01-05")
    (wrong,) = notes.facts()
    notes.write({"daily/2025-01-05.md": "Ana Ruiz lives in Geneva."}, at="2025-02-05")
    assert (notes.blame(wrong.id).fact.object, notes.blame(wrong.id).fact.retracted_at) == (
        "Genoa",
        moment("2025-02-05"),
    )


def test_changes_tell_what_was_learned_ended_and_corrected(billing):
    billing.write(
        {"meetings/2025-06-10 Sync.md": "The Payments team took over the billing service on 2 April."}, at="2025-07-01"
    )

    def told(*period, **query):
        return [(change.kind, change.fact.object) for change in billing.changes(*period, **query)]

    assert told("2025-01-01", "2025-05-01") == [("learned", "Platform team")]
    assert told("2025-06-10", "2025-06-10") == [("ended", "Platform team"), ("learned", "Payments team")]
    assert told("2025-07-01") == [("corrected", "Platform team"), ("corrected", "Payments team")]
    assert billing.changes("2025-07-01")[1].before.valid_from == "2025-04-01"
    assert told("2025", subject="Atlas") == []
    assert billing.changes("2025", limit=2).has_more


def test_users_text_stays_text(notes):
    name = "x'); DROP TABLE claims; -- \" OR * NEAR("
    notes.write({"daily/2025-01-05.md": "Nothing.", "Atlas.md": f"motto:: {name}"})
    assert notes.values("Atlas") == [name]
    assert [entry.fact.subject for entry in notes.timeline(name)] == ["Atlas"]


def test_a_timeline_can_start_from_the_newest(billing):
    assert billing.timeline("billing", newest_first=True, limit=2) == billing.timeline("billing")[::-1][:2]


def test_a_card_with_no_facts_has_what_the_page_and_the_latest_mentions_say(notes, cli):
    page = '---\ntype: "[[People]]"\n---\n# Noor Haddad\n\nPatient, funny, and wary of meetings.\n\nemployer:: Acme\n'
    days = {f"daily/2025-03-0{day}.md": f"- Walk number {day} with [[Noor Haddad]]" for day in range(1, 6)}
    notes.write({"Noor Haddad.md": page, "Pay.md": "---\nvisibility: private\n---\n[[Noor Haddad]] again"} | days)
    notes.write({"Noor Haddad.md": page.replace("employer:: Acme", "")}, days=1)
    with notes.outsider() as agent:
        assert [source.quote for source in agent.entity("Noor Haddad").description] == [page.split("\n")[5]]
        assert [m.dated[-1] for m in agent.entity("Noor Haddad").mentions] == ["5", "4", "3"]
        assert [m.dated[-1] for m in agent.entity("Noor Haddad", as_of="2025-03-02").mentions] == ["2", "1"]
    assert cli("entity", "Noor Haddad", "--json")["card"]["summary"] == "Patient, funny, and wary of meetings."
    assert all(words in cli("entity", "Noor Haddad") for words in ("wary of meetings", "Walk number 5"))


def test_a_card_does_not_describe_a_thing_by_an_outdated_line(notes):
    notes.write({"Atlas.md": "The Platform team owns Atlas.\n\nSlow on Mondays."}, at="2025-01-06")
    notes.write({"daily/2025-06-10.md": "The Payments team took over Atlas on 1 April."}, at="2025-06-10")
    card = notes.entity("Atlas")
    assert ([source.quote for source in card.description], card.mentions) == (["Slow on Mondays."], [])


def test_where_nothing_is_found_the_likeliest_passages_are_given(notes, cli):
    diary = "- Atlas: money is tight, the budget talk went badly\n- The budget of Boreas, again\n- Lunch with Wim"
    notes.write({"Atlas.md": "# Atlas", "daily/2025-03-03.md": diary})

    def passages(*arguments):
        return [hit["lines"][0] for hit in cli(*arguments, "--json").get("passages", ())]

    assert passages("facts", "Atlas", "--predicate", "budget") == [1]
    assert passages("entity", "Wim") == passages("entity", "lunches") == [3]
    assert passages("entity", "Wim Smit") == passages("entity", "Wim", "--as-of", "2025-01") == []
    assert "Lunch with Wim" in cli("entity", "Wim")
    assert "budget talk" in cli("facts", "Atlas", "--predicate", "budget")
