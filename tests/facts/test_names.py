"""One thing under many names, two under one, and who is speaking."""

import pytest

from erstwhile import InvalidArgumentError


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("Zoë Müller works at Oakline.", "Zoe Muller left Oakline.", "Zoë Müller"),
        ("Ana Ruiz works at Oakline GmbH.", "Ana Ruiz left Oakline.", "Ana Ruiz"),
        ("Ana Ruiz (@aruiz) works at Oakline.", "@aruiz left Oakline.", "Ana Ruiz"),
        ("Ana Ruiz (@nightowl) works at Oakline.", "@nightowl left Oakline.", "Ana Ruiz"),
        ("Ana Ruiz works at the Lake Water Trust (LWT).", "Ana Ruiz left LWT.", "Ana Ruiz"),
    ],
)
def test_another_form_of_a_name_is_the_same_thing(notes, first, second, name):
    notes.write({"daily/2025-01-10.md": first})
    assert notes.values(name, "works_at")
    notes.write({"daily/2025-05-10.md": second}, days=1)
    assert notes.values(name, "works_at") == []


@pytest.mark.parametrize(
    ("text", "owner"), [("Hannah Reed (HR) sent it.", "HR"), ("Ana Ruiz (@platform) sent it.", "Platform")]
)
def test_a_persons_initials_or_handle_take_no_other_name(notes, text, owner):
    notes.write({"daily/2025-01-10.md": text, "Onboarding.md": f"owner: {owner}"})
    assert notes.values("Onboarding") == [owner]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("README.md", "We are Kubernetes users.", "Kubernetes"),
        ("Acme/README.md", "We are Acme Robotics.", "Acme Robotics"),
        ("Lena/README.md", "My name is Lena Fox.", "Lena Fox"),
        ("About me.md", "I am Head of Design at Acme.", "Head of Design"),
    ],
)
def test_other_words_name_neither_me_nor_us(notes, path, text, name):
    notes.write({path: text, "daily/2025-01-10.md": "We use Terraform.\n\nI use Vim."})
    assert notes.values(name, "uses") == []


def test_a_short_form_of_two_names_stands_for_neither(notes):
    notes.write(
        {
            "daily/2025-01-10.md": "Ana Ruiz works at Oakline GmbH.\n\nRaj Patel works at Oakline Inc.",
            "daily/2025-05-10.md": "Ana Ruiz left Oakline.",
        }
    )
    assert [fact.subject for fact in notes.facts(object="Oakline Inc", predicate="works_at")] == ["Raj Patel"]


def test_a_tools_page_takes_its_other_names(notes):
    notes.write({"Postgres.md": "status:: active", "Atlas.md": "uses:: PostgreSQL"})
    assert [fact.subject for fact in notes.facts(object="Postgres")] == ["Atlas"]
    assert notes.values("pgsql", "status") == ["active"]


def test_a_first_name_goes_to_the_one_who_is_about(notes):
    notes.write({"daily/2019-01-10.md": "Ana Ruiz works at Oakline.", "daily/2025-03-10.md": "Ana moved to Porto."})
    notes.write({"daily/2025-01-10.md": "Ana Okoro works at Fernwick."}, days=1)
    assert (notes.values("Ana Okoro", "lives_in"), notes.values("Ana Ruiz", "lives_in")) == (["Porto"], [])
    notes.write({"daily/2025-02-10.md": "Ana Ruiz is a designer."}, days=1)
    assert notes.values("Ana Okoro", "lives_in") == []


def test_pages_of_one_name_are_told_apart_and_joined_again(notes):
    notes.write({"a/Kickoff.md": "owner:: Ana Ruiz"})
    notes.write({"b/Kickoff.md": "---\naliases: [Day one]\n---\nowner:: Raj Patel"}, days=2)
    assert [notes.values(name, "owner") for name in ("a/Kickoff", "Day one", "Kickoff")] == [
        ["Ana Ruiz"],
        ["Raj Patel"],
        ["Ana Ruiz", "Raj Patel"],
    ]
    notes.write({"b/Kickoff.md": None}, days=2)
    assert notes.triples() == ["Kickoff | owned_by | Ana Ruiz"]


def test_a_bare_name_is_the_page_that_is_not_archived(notes):
    notes.write({"projects/Atlas.md": "owner:: Ana Ruiz", "archive/Atlas.md": "owner:: Bob Gray"}, at="2025-01-10")
    notes.write({"daily/2025-05-10.md": "Raj Patel took over Atlas."}, at="2025-05-10")
    assert (notes.values("Atlas", "owner"), notes.values("archive/Atlas", "owner")) == (["Raj Patel"], ["Bob Gray"])


def test_the_settings_name_me_and_we(notes):
    notes.put({"erstwhile.toml": 'me = "Ana Ruiz"\nwe = ["Oakline", "the studio"]'})
    notes.write(
        {
            "daily/2025-01-10.md": "I live in Leeds.\n\nWe use Redis.\n\nRaj Patel joined the Oakline board.",
            "daily/2025-05-10.md": "Ana Ruiz moved to Porto.\n\nOakline dropped Redis.",
        }
    )
    assert (notes.values("me", "lives_in"), notes.values("studio", "uses")) == (["Porto"], [])
    assert [fact.subject for fact in notes.facts(object="board")] == ["Raj Patel"]


@pytest.mark.parametrize("value", ["3", "[]", '[" "]'])
def test_a_bad_own_name_is_refused(notes, value):
    notes.put({"erstwhile.toml": f"me = {value}"})
    with pytest.raises(InvalidArgumentError, match=r"`me` in erstwhile\.toml is no name"):
        notes.index()


def test_the_front_page_names_us(notes):
    notes.write({"README.md": "Here at Oakline Studio we keep notes.", "daily/2025-01-10.md": "We use Redis."})
    assert notes.values("Oakline Studio", "uses") == ["Redis"]


def test_two_users_files_name_no_me(notes):
    notes.write(
        {"a/USER.md": "Name: Ana Ruiz", "b/USER.md": "Name: Raj Patel", "daily/2025-01-10.md": "I live in Leeds."}
    )
    assert (notes.values("Ana Ruiz", "lives_in"), notes.values("user", "lives_in")) == ([], ["Leeds"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("daily/2025-01-10.md", "She wrote: “I live in Leeds.”"),
        ("daily/2025-01-10.md", "Speaker B: I live in Leeds."),
        ("daily/2025-01-10.md", "**Speaker 2**\n\nI live in Leeds."),
        ("daily/2025-01-10.md", "My brother lives in Leeds."),
        ("people/Raj Patel.md", "I live in Leeds."),
    ],
)
def test_somebody_elses_words_are_not_about_me(notes, path, text):
    notes.write({path: text, "daily/2024-01-10.md": "I live in Porto."})
    assert notes.values("me", "lives_in") == ["Porto"]
