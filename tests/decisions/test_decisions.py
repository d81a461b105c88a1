"""What each decision does to the facts, and what later notes can do to it."""

from dataclasses import asdict

import pytest

from erstwhile import InvalidArgumentError, NotFoundError
from git_notebook import GitNotebook
from quarrels import FILE, QUARRELS, history, quarrel
from random_vaults import answers

ANA, RAJ, KIM = "Ana Ruiz", "Raj Patel", "Kim Lee"
OUTCOMES = [
    ("value", "keep", ANA, None, [(ANA, None, None)]),
    ("value", "keep", RAJ, None, [(RAJ, None, None)]),
    ("value", "reject", RAJ, None, [(ANA, None, None)]),
    ("value", "accept", None, None, [(ANA, None, None), (RAJ, None, None)]),
    ("value", "replace", RAJ, "2025-04-01", [(ANA, None, "2025-04-01"), (RAJ, "2025-04-01", None)]),
    ("value", "replace", ANA, "April 2025", [(RAJ, None, "2025-04"), (ANA, "2025-04", None)]),
    ("value", "replace", ANA, "2026-01-01", [(RAJ, None, "2026-01-01"), (ANA, "2026-01-01", None)]),
    ("polarity", "keep", "Redis", None, [("Redis", "2025-03-01", None)]),
    ("polarity", "keep", "not Redis", None, []),
    ("polarity", "replace", "not Redis", "2025-04-01", [("Redis", "2025-03-01", "2025-04-01")]),
    ("polarity", "replace", "not Redis", "2025-02-01", [("Redis", None, "2025-02-01")]),
    ("polarity", "replace", "Redis", "2025-04-01", [("Redis", "2025-04-01", None)]),
    ("date", "keep", 1, None, [("Acme", "2019-03", None)]),
    ("date", "keep", "Acme from 2020-06", None, [("Acme", "2020-06", None)]),
    ("date", "reject", 1, None, [("Acme", "2020-06", None)]),
    ("date", "accept", None, None, [("Acme", "2019-03", None)]),
    ("interval", "keep", 1, None, [("Acme", "2022-05-01", None)]),
    ("interval", "keep", 2, None, [("Acme", None, "2019-02-01")]),
    ("interval", "reject", None, None, []),
    ("stale", "keep", RAJ, None, [(ANA, "2025-01-05", "2025-04-01"), (RAJ, "2025-04-01", None)]),
    ("stale", "keep", ANA, None, [(ANA, "2025-01-05", None)]),
    ("stale", "replace", RAJ, "2025-03-15", [(ANA, "2025-01-05", "2025-03-15"), (RAJ, "2025-03-15", None)]),
    (
        "stale",
        "replace",
        ANA,
        "2025-05-01",
        [(ANA, "2025-01-05", "2025-04-01"), (RAJ, "2025-04-01", "2025-05-01"), (ANA, "2025-05-01", None)],
    ),
    ("stale", "accept", None, None, [(ANA, "2025-01-05", None), (RAJ, "2025-04-01", None)]),
    ("cycle", "keep", "Atlas replaced by Borealis", None, [("Borealis", None, None)]),
    ("cycle", "keep", "Borealis replaced by Atlas", None, [("Atlas", None, None)]),
    ("cycle", "reject", "Borealis replaced by Atlas", None, [("Borealis", None, None)]),
    (
        "cycle",
        "replace",
        "Atlas replaced by Borealis",
        "2025-04-01",
        [("Borealis", "2025-04-01", None), ("Atlas", None, "2025-04-01")],
    ),
]


def forget_store(notes):
    notes.close()
    notes.delete_store()
    notes.write({}, days=1)


@pytest.mark.parametrize(("kind", "action", "choice", "on", "expected"), OUTCOMES)
def test_a_decision_settles_outlives_the_store_and_is_undone_with_its_line(kind, action, choice, on, expected, notes):
    target = quarrel(notes, kind)
    before, earlier = answers(notes), notes.now.replace(minute=30, hour=9)
    made = notes.resolve(action, target, choice, on=on, reason="Asked them.")
    assert (history(notes), notes.disputes(), made.contradictions) == (expected, [], [])
    assert answers(notes, known_at=earlier) == before
    assert (notes.health().problems, made.private) == ([], False)
    text = (notes.path / FILE).read_text("utf-8")
    assert text.split("\n")[made.line - 1] == made.text
    assert made.text.startswith("- 2025-06-10T10:00:00Z ")
    assert made.text.endswith(', because "Asked them."')

    notes.write({FILE: text.replace(made.text, "")}, hours=1)
    assert answers(notes) == before
    notes.write({FILE: text}, hours=1)
    forget_store(notes)
    assert (history(notes), notes.disputes()) == (expected, [])


@pytest.mark.parametrize(
    ("kind", "arguments", "cause"),
    [
        ("polarity", {"action": "accept"}, "cannot both hold and not hold"),
        ("date", {"action": "replace", "choice": 1, "on": "2021"}, "one value here"),
        ("interval", {"action": "accept"}, "ends before it starts"),
        ("interval", {"action": "replace", "choice": 1, "on": "2021"}, "Use `keep` or `reject`"),
        ("cycle", {"action": "accept"}, "supersede one another"),
        ("value", {"action": "keep"}, "needs a side.*1 “.*2 “"),
        ("value", {"action": "keep", "choice": 3}, "is no side"),
        ("value", {"action": "keep", "choice": "Kim"}, "is no side"),
        ("value", {"action": "accept", "choice": 1}, "takes every side"),
        ("value", {"action": "replace", "choice": 1}, "needs the date"),
        ("value", {"action": "replace", "choice": 1, "on": "soonish"}, "not a time"),
        ("value", {"action": "replace", "choice": 1, "on": "9999-12-31"}, "end of the calendar"),
        ("value", {"action": "keep", "choice": 1, "on": "2021"}, "takes no date"),
        ("value", {"action": "keep", "choice": 1, "reason": "x" * 1001}, "`reason`"),
        ("value", {"action": "merge"}, "two names"),
        ("value", {"action": "shrug"}, "Use one of keep"),
        ("stale", {"action": "replace", "choice": ANA, "on": "2025-03-01"}, "began on 2025-04-01"),
    ],
)
def test_what_makes_no_sense_is_refused_and_nothing_is_written(kind, arguments, cause, notes):
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.resolve(target=quarrel(notes, kind), **arguments)
    assert not (notes.path / FILE).exists()


def test_a_contradiction_is_settled_once_and_a_fact_is_no_contradiction(notes):
    target = quarrel(notes, "value")
    notes.resolve("keep", target.upper(), notes.facts("Atlas", object=ANA)[0].id)
    with pytest.raises(NotFoundError, match="settled already"):
        notes.resolve("keep", target, RAJ)
    with pytest.raises(InvalidArgumentError, match="is a fact"):
        notes.resolve("keep", notes.facts("Atlas")[0].id, 1)
    assert notes.values("Atlas") == [ANA]


def test_a_number_that_is_also_a_value_is_not_guessed(notes):
    notes.write({"Atlas.md": "replicas:: 2"})
    notes.write({"Cluster.md": "## [[Atlas]]\nreplicas:: 1"}, days=2)
    (found,) = notes.contradictions()
    assert [side.says for side in found.sides] == ["2", "1"]
    with pytest.raises(InvalidArgumentError, match="more than one side"):
        notes.resolve("keep", found.id, "2")
    assert [fact.object for fact in notes.resolve("keep", found.id, 2).facts] == ["1"]


def test_a_value_named_beside_the_kept_one_stays(notes):
    target = quarrel(notes, "value", {"Atlas.md": f"owner:: [[{ANA}]], [[{KIM}]]"})
    notes.resolve("keep", target, ANA)
    assert (notes.values("Atlas"), notes.disputes()) == ([ANA, KIM], [])


def test_every_note_that_gives_the_wrong_date_is_overruled_at_once(notes):
    target = quarrel(notes, "date", {"daily/2025-05-01.md": "Ana Ruiz has worked at Acme since March 2019."})
    notes.resolve("keep", target, 2)
    assert (history(notes), notes.disputes()) == ([("Acme", "2020-06", None)], [])


def test_the_starts_can_be_settled_before_the_ends(notes):
    lines = {"03": "from 2019-03-01 to 2022-05-01", "04": "from 2020-06-01 to 2023-02-01"}
    notes.write({f"daily/2025-{month}-01.md": f"Ana Ruiz worked at Acme {dates}." for month, dates in lines.items()})
    for side in ("Acme from 2020-06-01", "Acme until 2022-05-01"):
        notes.resolve("keep", notes.contradictions()[0].id, side)
    assert (history(notes), notes.disputes()) == ([("Acme", "2020-06-01", "2022-05-01")], [])


def test_a_stale_page_that_is_kept_holds_again_after_a_stated_end(notes):
    target = quarrel(notes, "stale", {"daily/2025-01-05.md": f"[[{ANA}]] owned Atlas from 2024-01-01 to 2024-06-01."})
    with pytest.raises(InvalidArgumentError, match="2025-04-01"):
        notes.resolve("replace", target, ANA, on="2024-03-01")
    notes.resolve("keep", target, ANA)
    assert (notes.values("Atlas"), notes.disputes()) == ([ANA], [])


def test_a_value_can_come_back_after_an_undated_ending(notes):
    notes.write(
        {"Ana Ruiz.md": "employer:: Acme", "Alumni.md": "Ana Ruiz left Acme.", "2025-01-11.md": "Ana Ruiz left Acme."}
    )
    notes.resolve("replace", notes.contradictions()[0].id, 1, on="2025-03-05")
    assert (history(notes)[-1], notes.disputes()) == (("Acme", "2025-03-05", None), [])


def test_keeping_a_link_of_a_longer_loop_leaves_the_note_that_it_leads_to(notes):
    pages = {"Borealis.md": "---\nsupersedes: Cirrus\n---\n", "Cirrus.md": "---\nsupersedes: Atlas\n---\n"}
    notes.resolve("keep", quarrel(notes, "cycle", pages), "Borealis replaced by Atlas")
    assert notes.triples(predicate="replaced_by") == [
        "Borealis | replaced_by | Atlas",
        "Cirrus | replaced_by | Borealis",
    ]


def test_a_marriage_is_settled_for_everyone_in_it(notes):
    notes.write({f"{ANA}.md": f"spouse:: [[{RAJ}]]", f"{KIM}.md": f"spouse:: [[{ANA}]]"})
    notes.resolve("keep", notes.contradictions()[0].id, RAJ)
    assert [notes.values(name) for name in (ANA, RAJ, KIM)] == [[RAJ], [ANA], []]


def test_the_facts_show_the_decision_and_it_gives_none_itself(notes):
    reason = "The Search team owns Borealis. status:: paused [[Cirrus]]"
    target, loser = quarrel(notes, "value"), notes.facts(object=RAJ)[0]
    made = notes.resolve("keep", target, ANA, reason=reason)
    (fact,) = notes.facts(history=True, min_confidence=0)
    source = notes.blame(fact.id).fact.sources[-1]
    assert (source.extractor, source.rule, source.path, source.lines[0]) == ("decisions", "keep", FILE, made.line)
    assert [asdict(each) for each in made.facts] == [asdict(fact)]
    assert not any(notes.entity(name).found for name in ("Borealis", "Cirrus", "Erstwhile decisions", "Decisions"))
    assert [entry.kind for entry in notes.timeline("Atlas")] == ["fact"]

    gone = notes.blame(loser.id).fact
    assert (gone.retracted_at, gone.sources[-1].quote) == (notes.now, made.text)
    assert [(change.kind, change.fact.object) for change in notes.changes(notes.now)] == [("corrected", RAJ)]
    assert notes.explain("Catalogue.md")[0].reasons[-1].message.startswith(f"A decision at {FILE}:{made.line} set")
    assert [reason.kind for reason in notes.explain(FILE, made.line)[0].reasons] == ["decision"]
    forget_store(notes)
    with pytest.raises(NotFoundError, match=f"{FILE}:{made.line}"):
        notes.blame(loser.id)


def test_a_rejected_handover_ends_nothing(notes):
    notes.write({"daily/2025-01-05.md": "Ana owns Atlas.", "daily/2025-04-10.md": "Raj took over Atlas from Ana."})
    notes.resolve("reject", notes.facts("Atlas")[0].id)
    assert history(notes) == [("Ana", "2025-01-05", None)]


def test_rejecting_a_role_leaves_the_job_that_ended_it(notes):
    days = {"daily/2025-01-05.md": "Ana is a designer at Acme.", "daily/2025-03-05.md": "Ana left Acme."}
    notes.write(days)
    notes.resolve("reject", notes.facts("Ana", "role", history=True)[0].id)
    assert history(notes) == [("Acme", "2025-01-05", "2025-03-05")]


def test_rejecting_a_value_that_came_back_leaves_its_first_time(notes):
    for status in ("active", "paused", "active"):
        notes.write({"Atlas.md": f"status:: {status}"}, days=5)
    first, _, second = notes.facts(history=True)
    with pytest.raises(InvalidArgumentError, match="same words"):
        notes.resolve("reject", first.id)
    notes.resolve("reject", second.id)
    assert [fact.object for fact in notes.facts(history=True)] == ["active", "paused"]


@pytest.mark.parametrize(
    ("action", "choice", "on"), [("keep", ANA, None), ("replace", ANA, "2025-02"), ("accept", None, None)]
)
@pytest.mark.parametrize(
    "news",
    [
        {"daily/2025-08-01.md": f"[[{KIM}]] took over Atlas on 1 July."},
        {"daily/2025-08-01.md": f"[[{KIM}]] owns Atlas."},
        {"daily/2025-06-20.md": f"[[{KIM}]] took over Atlas."},
    ],
)
def test_a_later_change_supersedes_what_was_decided(action, choice, on, news, notes):
    target = quarrel(notes, "value")
    notes.write({}, at="2025-06-20")
    notes.resolve(action, target, choice, on=on)
    notes.write(news, at="2025-08-01")
    assert [(fact.object, fact.disputed) for fact in notes.facts("Atlas")] == [(KIM, False)]
    assert ANA in notes.values("Atlas", as_of="2025-06-01")


def test_editing_the_kept_page_is_a_change_and_the_loser_stays_out(notes):
    notes.resolve("keep", quarrel(notes, "value"), ANA)
    notes.write({"Atlas.md": f"owner:: [[{KIM}]]"}, at="2025-08-01")
    assert ([value for value, *_ in history(notes)], notes.values("Atlas"), notes.disputes()) == ([ANA, KIM], [KIM], [])


@pytest.mark.parametrize("day", ["2025-05-01", "2025-08-01"])
@pytest.mark.parametrize("then", [("keep", ANA, None, [ANA]), ("replace", KIM, "2025-03-01", [KIM])])
def test_news_of_a_change_before_the_decision_can_only_dispute_it(day, then, notes):
    notes.resolve("keep", quarrel(notes, "value"), ANA)
    notes.write({f"daily/{day}.md": f"[[{KIM}]] took over Atlas on 1 March."}, at="2025-08-01")
    assert [(fact.object, fact.disputed) for fact in notes.facts("Atlas")] == [(KIM, True), (ANA, True)]
    (found,) = notes.contradictions()
    notes.resolve(then[0], found.id, then[1], on=then[2])
    assert (notes.values("Atlas"), notes.disputes()) == (then[3], [])


def test_news_of_an_ending_before_the_decision_can_only_dispute_it(notes):
    notes.resolve("keep", quarrel(notes, "polarity"), "Redis")
    notes.write({"daily/2025-08-01.md": "Atlas dropped Redis on 1 May."}, at="2025-08-01")
    assert history(notes) == [("Redis", "2025-03-01", None, "disputed")]
    notes.resolve("keep", notes.contradictions()[0].id, "no longer Redis")
    assert (history(notes), notes.disputes()) == ([("Redis", "2025-03-01", "2025-05-01")], [])


def test_the_losing_value_on_another_page_is_new_evidence_but_a_moved_line_is_not(notes):
    notes.resolve("keep", quarrel(notes, "value"), ANA)
    line = QUARRELS["value"]["Catalogue.md"]
    notes.write({"Catalogue.md": "Nothing here.", "Systems.md": f"A list.\n\n{line}"}, days=5)
    assert notes.disputes() == []
    notes.write({"Handbook.md": f"For newcomers.\n\n{line}"}, days=5)
    assert notes.disputes() == [("value", "Atlas", "owned_by")]


def test_naming_one_of_two_accepted_values_again_does_not_end_the_other(notes):
    notes.resolve("accept", quarrel(notes, "value"))
    notes.write({"daily/2025-08-01.md": f"[[{ANA}]] owns Atlas."}, at="2025-08-01")
    assert (notes.values("Atlas"), notes.disputes()) == ([ANA, RAJ], [])


@pytest.mark.parametrize(
    ("old", "new"), [("Catalogue.md", "old/Systems.md"), ("Atlas.md", "done/Titan.md"), (FILE, "meta/Rulings.md")]
)
def test_a_decision_follows_a_note_that_is_moved_or_renamed(old, new, notes):
    notes.resolve("keep", quarrel(notes, "value"), RAJ if old == "Atlas.md" else ANA)
    expected = history(notes)
    notes.write({old: None, new: (notes.path / old).read_bytes()}, days=3)
    assert (history(notes), notes.disputes(), notes.health().problems) == (expected, [], [])
    assert notes.resolve("reject", notes.facts()[0].id).path == (new if old == FILE else FILE)
    assert history(notes) == []


def test_a_decision_holds_in_every_scope(notes):
    notes.write({path: f"---\nscope: work\n---\n{text}" for path, text in QUARRELS["value"].items()})
    notes.resolve("keep", notes.contradictions()[0].id, ANA)
    assert (notes.values("Atlas", scope="work"), notes.suggest("other", "scope")) == ([ANA], ["work"])


def test_a_rebuild_keeps_each_decision_and_when_it_was_made(notes):
    target, undecided = quarrel(notes, "value"), answers(notes)
    notes.resolve("replace", target, RAJ, on="2025-04-01")
    decided = answers(notes)
    notes.rebuild()
    assert (answers(notes), answers(notes, known_at="2025-06-10T09:30Z")) == (decided, undecided)


def test_git_brings_back_a_decisions_time_and_a_former_name(tmp_path):
    with GitNotebook(tmp_path / "vault").init() as notes:
        notes.commit(QUARRELS["value"], at="2025-01-10")
        notes.later()
        notes.resolve("keep", notes.contradictions()[0].id, RAJ)
        commit = notes.commit({}, at="2025-02-10")
        notes.commit({"Atlas.md": None, "Titan.md": QUARRELS["value"]["Atlas.md"]}, at="2025-03-10")
        forget_store(notes)
        assert (notes.values("Atlas", known_at="2025-01-11"), notes.values("Titan")) == ([ANA, RAJ], [RAJ])
        assert notes.facts("Titan")[0].sources[-1].commit == commit


def test_purging_a_name_takes_it_out_of_the_decisions_too(notes):
    notes.resolve("keep", quarrel(notes, "value", {"Catalogue.md": f"Atlas is owned by [[{RAJ}]]."}), ANA)
    notes.purge(phrase=RAJ, confirm=True)
    assert notes.values("Atlas") == [ANA]
    assert RAJ not in str([answers(notes), notes.explain(FILE)])


def test_of_two_decisions_in_one_second_the_later_wins(notes):
    notes.resolve("replace", quarrel(notes, "value"), "Raj Patel", on="2025-04-01")
    notes.resolve("reject", notes.facts("Atlas")[0].id)
    decided = history(notes)
    assert [value for value, *_ in decided] == ["Ana Ruiz"]
    notes.delete_store()
    notes.index()
    assert history(notes) == decided


def test_purging_a_note_names_the_decisions_that_quote_it(notes):
    notes.resolve("keep", quarrel(notes, "value", {"Bolt.md": "status:: active"}), ANA)
    assert notes.purge("Bolt.md", confirm=False).warnings == []
    assert f"{FILE}:8" in notes.purge("Catalogue.md", confirm=True).warnings[0]
