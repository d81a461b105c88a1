"""A query's words are met halfway, and its answer shows its doubt."""

import pytest


@pytest.fixture
def club(notes):
    notes.write(
        {
            "daily/2025-01-10.md": "Ana Ruiz is the president of the Rowing Club.",
            "Chess Club.md": """
                treasurer:: Raj Patel
                chair:: Bob Gray
                yearly budget:: $400
                start date:: 2020
                former address:: Ely
            """,
        }
    )
    return notes


@pytest.mark.parametrize(
    "query",
    [
        {"predicate": "president"},
        {"predicate": "role", "object": "President"},
        {"subject": "Rowing Club", "predicate": "president"},
        {"subject": "Rowing Club", "predicate": "led_by"},
    ],
)
def test_an_office_is_one_question_in_any_words(club, query):
    (fact,) = club.facts(**query)
    assert "Ana Ruiz" in (fact.subject, fact.object)


@pytest.mark.parametrize(("title", "holder"), [("Treasurer", "Raj Patel"), ("chairperson", "Bob Gray")])
def test_a_bodys_field_answers_for_a_role(club, title, holder):
    (fact,) = club.facts(predicate="role", object=title)
    assert (fact.subject, fact.qualifier) == (holder, "Chess Club")
    assert club.blame(fact.id).fact.object == holder
    assert club.facts("Rowing Club", "treasurer") == []


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("budget", ["$400"]),
        ("who is chairing", ["Bob Gray"]),
        ("end date", []),
        ("former chair", []),
        ("owner", []),
        ("address", []),
        ("yearly", []),
    ],
)
def test_an_unknown_predicate_is_matched_to_the_nearest(club, words, values):
    assert club.values("our Chess Club", words) == values


@pytest.mark.parametrize(
    ("later", "is_doubted"),
    [
        ("Atlas: the great hand-off, finally.", True),
        ("Should we hand Atlas to someone else?", False),
        ("Atlas had a quiet week.", False),
    ],
)
def test_a_later_passage_that_was_not_understood_comes_with_the_answer(notes, later, is_doubted):
    notes.write({"daily/2025-01-10.md": "Ana Ruiz owns Atlas.", "daily/2025-05-10.md": later})
    (fact,) = notes.facts("Atlas", "owner")
    assert (fact.doubt and (fact.doubt.reason, fact.doubt.passage.quote)) == (("unread", later) if is_doubted else None)
    assert notes.entity("Atlas").facts == [fact]
    assert notes.facts("Atlas", "owner", as_of="2025-03-01")[0].doubt is None


def test_a_private_passage_casts_no_doubt_for_an_agent(notes):
    private = "---\nvisibility: private\n---\nAtlas: the great hand-off, finally."
    notes.write({"daily/2025-01-10.md": "Ana Ruiz owns Atlas.", "daily/2025-05-10.md": private})
    with notes.outsider() as agent:
        assert notes.facts("Atlas")[0].doubt
        assert agent.facts("Atlas")[0].doubt is None


def test_a_value_that_the_notes_stopped_repeating_is_in_doubt(notes, cli):
    notes.write({f"daily/2024-0{month}-10.md": "Ana Ruiz owns Atlas." for month in (1, 2, 3)})
    (fact,) = notes.facts("Atlas")
    assert (fact.doubt.reason, fact.last_confirmed) == ("silent", "2024-03-10")
    assert notes.facts("Atlas", as_of="2024-05-01")[0].doubt is None
    assert "in doubt: not said since" in cli("facts", "Atlas")
