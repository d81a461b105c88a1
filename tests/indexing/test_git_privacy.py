"""What is private or ignored today is not brought in from git's history."""

import pytest

from git_notebook import BODY, GitNotebook, page


@pytest.fixture
def notes(tmp_path):
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook.init()


def test_text_that_is_private_today_is_not_brought_in(notes):
    notes.commit(
        {"Ana.md": f"role:: Engineer\n\nsalary:: 90210\n{BODY}", "Team.md": "Hello.\n\n- Raj is getting divorced\n"}
    )
    notes.commit({"Ana.md": f"role:: Engineer\n\nsalary:: 120345\n{BODY}\nHer door code is 4711 now.\n"})
    notes.commit({"Ana.md": None, "Ana Ruiz.md": (notes.path / "Ana.md").read_text(), "Team.md": None})
    secrets = (
        "<private>salary:: 120345</private>",
        "Her door code is <private>4711</private> now.",
        "<private>Raj is getting divorced</private>",
    )
    notes.put({"Ana Ruiz.md": "\n\n".join(["role:: Lead", BODY, *secrets])})
    notes.later()
    assert [word for word in ("90210", "120345", "4711", "divorced") if word in notes.logged_text()] == []
    assert [role for role, *_ in notes.story("Ana Ruiz", "role")] == ["Engineer", "Lead"]


def test_nor_is_it_from_commits_made_after_the_first_index(notes):
    notes.commit({"Ana.md": "role:: Engineer\n"})
    notes.later()
    notes.commit({"Ana.md": "role:: Engineer\n\nsalary:: 90210\n"})
    notes.commit({"Ana.md": "role:: Engineer\n\n<private>salary:: 120345</private>\n"})
    assert (notes.later().commits, "90210" in notes.logged_text()) == (2, False)


def test_the_past_of_a_private_or_ignored_note_is_not_brought_in(notes):
    notes.commit(
        {"Plan.md": page("Secret team", BODY), "Pay.md": "Bonus of 777.\n\nFor all.", "hr/Case.md": "A grievance."}
    )
    notes.commit(
        {
            "Plan.md": None,
            "Merger.md": page("Secret team", BODY),
            "Pay.md": None,
            "hr/Pay.md": "Bonus of 777.\n\nFor all.",
        }
    )
    notes.put({"Merger.md": page("Red team\nvisibility: private", BODY), "erstwhile.toml": 'ignore = ["hr/"]'})
    notes.later()
    assert [word for word in ("Secret", "Plan", "777", "Pay", "grievance") if word in notes.logged_text()] == []
    assert (notes.values("Merger"), list(notes.outsider().facts(history=True))) == (["Red team"], [])


def test_a_commit_that_makes_text_private_hides_what_the_log_has(notes):
    notes.commit({"Atlas.md": page("Red team", BODY), "Team.md": "lead:: Ana Ruiz\n\nbudget:: 90k\n"}, "2025-01-10")
    notes.later()
    closed = page("Red team\nvisibility: private", BODY)
    notes.commit({"Atlas.md": None, "secret/Atlas.md": closed, "Team.md": "lead:: Ana Ruiz\n"})
    notes.commit({"secret/Atlas.md": closed + "\nbudget:: 90k\n"})
    notes.later()
    assert [fact.object for fact in notes.outsider().facts(known_at="2025-01-11")] == ["Ana Ruiz"]
