"""How claims add up, in cases that the stories do not cover."""

import pytest


def days(notes, *lines):
    """One journal entry on the fifth of each month from January."""
    notes.write({f"daily/2025-{month:02}-05.md": line for month, line in enumerate(lines, 1)})


@pytest.mark.parametrize(
    ("page", "joined"),
    [("Teams/Payments.md", ["Payments"]), ("Projects/Payments.md", ["Payments"]), ("People/Payments.md", [])],
)
def test_joining_what_is_no_firm_ends_no_job(page, joined, notes):
    notes.write({page: "text"})
    days(notes, "Ana Ruiz works at Acme.", "Ana Ruiz joined [[Payments]].")
    assert notes.values("Ana Ruiz", "works_at") == ["Acme"]
    assert [fact.object for fact in notes.facts(predicate="member_of")] == joined


def test_a_plan_for_later_this_month_is_not_yet_current(notes):
    notes.write(
        {"daily/2025-06-01.md": "Ana works at Acme.", "daily/2025-06-10.md": "Ana will join Globex later this month."}
    )
    assert (notes.values("Ana"), notes.values("Ana", as_of="2025-07-01")) == (["Acme"], ["Globex"])


def test_someone_who_will_leave_this_year_is_still_there(notes):
    days(notes, "Kim will leave Acme this year.")
    assert notes.values("Kim") == ["Acme"]


@pytest.mark.parametrize(
    ("plan", "cancellation"),
    [
        ("Raj will take over Atlas from Ana on 1 May.", "Raj will not take over Atlas."),
        ("Raj is taking over Atlas on 1 May.", "Raj is no longer taking over Atlas."),
    ],
)
def test_a_plan_that_is_called_off_never_happens(plan, cancellation, notes):
    days(notes, "Ana owns Atlas.", plan, cancellation)
    assert notes.spans("Atlas", "owner") == [("Ana", "2025-01-05", None)]


def test_a_departure_that_is_called_off_never_happens(notes):
    days(notes, "Ana works at Acme.", "Ana will leave Acme on 1 May.", "Ana is not leaving Acme.")
    assert notes.values("Ana") == ["Acme"]


def test_a_denial_for_one_environment_leaves_the_general_fact(notes):
    days(notes, "Atlas uses Redis.", "Atlas doesn't use Redis in staging.")
    assert ([(f.object, f.qualifier) for f in notes.facts("Atlas")], notes.disputes()) == ([("Redis", None)], [])


@pytest.mark.parametrize(
    ("field", "sentence"),
    [
        ("owner:: Payments", "The Payments team has owned Atlas since 2024."),
        ("status:: on hold", "Atlas was paused on 1 January."),
        ("budget:: $40,000", "Atlas's budget is $40k."),
        ("timeout:: 30 seconds", "Atlas's timeout is 30s."),
    ],
)
def test_another_spelling_of_a_value_is_no_change(field, sentence, notes):
    notes.write({"Atlas.md": field, "daily/2025-03-01.md": sentence})
    assert ([fact.source_count for fact in notes.facts(history=True)], notes.disputes()) == ([2], [])


def test_a_handover_on_the_day_of_an_observation_is_no_dispute(notes):
    notes.write(
        {"daily/2025-03-01.md": "Ana owns Atlas.", "meetings/2025-03-01 Sync.md": "Raj took over Atlas from Ana."}
    )
    assert (notes.values("Atlas", "owned_by"), notes.disputes()) == (["Raj"], [])


def test_times_of_day_put_one_days_changes_in_order(notes):
    days(notes, "- 09:00 Atlas was upgraded from 4.1 to 4.2.\n- 15:00 Atlas was rolled back from 4.2 to 4.1.")
    assert (notes.values("Atlas"), notes.disputes()) == (["4.1"], [])


def test_deploying_again_is_no_second_start(notes):
    days(notes, "Atlas was deployed to AWS.", "Atlas was deployed to AWS today.")
    assert (notes.spans("Atlas", "runs_on"), notes.disputes()) == ([("AWS", "2025-01-05", None)], [])


def test_a_pages_field_does_not_lose_to_its_own_history(notes):
    notes.write({"Other.md": "text"}, at="2025-01-05")
    notes.write({"people/Ana.md": "---\ncompany: Initech\n---\nAna joined Acme in 2015."}, at="2025-03-05")
    assert (notes.values("Ana"), notes.disputes()) == (["Initech"], [])
