"""A reply is paid for once, and outlives all but an edit of its own text."""

import random

import pytest

from erstwhile_graph.store.database import Database, set_meta
from mock_llm import MINDS, NESTS, configure, fact, inferred

OWNED, HOUSED = "Atlas | owned_by | Ana Ruiz", "Raj Patel | lives_in | Lisbon"


def rebuild(notes):
    database = Database(notes.path / ".erstwhile/store.sqlite")
    with database.writing() as db:
        set_meta(db, "derived_by", "an earlier release")
    database.close()
    notes.index()


@pytest.fixture
def answered(notes, llm):
    notes.write({"Log.md": f"{MINDS} It was sunny.\n\n## People\n\n{NESTS}\n"})
    notes.infer()
    assert (inferred(notes), len(llm.requests)) == ([OWNED, HOUSED], 1)
    llm.requests.clear()
    return notes


def test_it_is_off_until_it_is_run_whatever_is_configured(notes, llm):
    notes.write({"Log.md": MINDS})
    assert (llm.requests, inferred(notes), notes.health().llm) == ([], [], None)


@pytest.mark.parametrize(
    "change",
    [
        lambda notes, _: None,
        lambda notes, _: rebuild(notes),
        lambda notes, _: notes.write({"erstwhile.toml": 'date_order = "dmy"\n[predicates.mentor]\n'}),
        lambda notes, _: (notes.path / "Log.md").rename(notes.path / "2024-03-04.md"),
        lambda notes, _: notes.put(
            {"Log.md": f"---\ntags: [a]\n---\n# Title\n\n{(notes.path / 'Log.md').read_text()}"}
        ),
        lambda notes, _: notes.put({"Log.md": (notes.path / "Log.md").read_text().replace("Atlas", "**Atlas**")}),
        lambda notes, _: notes.put({"Copy.md": (notes.path / "Log.md").read_text()}),
        lambda _, monkeypatch: configure(monkeypatch, model="mock-2", provider="anthropic"),
    ],
    ids=["nothing", "rebuild", "settings", "rename", "frontmatter", "markup", "copy", "model"],
)
def test_no_call_is_made_and_no_claim_is_lost(answered, llm, monkeypatch, change):
    change(answered, monkeypatch)
    answered.write({}, days=2)
    assert inferred(answered) == [OWNED, HOUSED]
    assert (answered.infer().chunks, llm.requests, inferred(answered)) == (0, [], [OWNED, HOUSED])


def test_claims_stay_with_no_llm_set_up_and_after_their_folder_is_excluded(answered, monkeypatch):
    monkeypatch.delenv("ERSTWHILE_LLM_URL")
    answered.write({"erstwhile.toml": '[llm]\nexclude = ["*.md"]'})
    rebuild(answered)
    assert inferred(answered) == [OWNED, HOUSED]


def test_two_notes_with_one_text_make_one_call(notes, llm):
    notes.write({"a.md": MINDS, "b.md": MINDS, "c.md": MINDS})
    assert notes.infer(limit=1).queued == 0
    assert [fact.source_count for fact in notes.facts("Atlas")] == [3]


def test_a_line_about_its_page_follows_a_rename_but_not_a_copy(notes, llm):
    line = "Hangs the hat in Oslo."
    notes.write({"people/Ana.md": line})
    llm.says(fact(line, "Ana", "lives_in", "Oslo"))
    notes.infer()
    notes.write({"people/Ana.md": None, "people/Ana Ruiz.md": line}, days=2)
    assert (inferred(notes), notes.health().llm.queued) == (["Ana Ruiz | lives_in | Oslo"], 0)
    notes.write({"people/Raj Patel.md": line}, days=2)
    assert (inferred(notes), notes.health().llm.queued) == (["Ana Ruiz | lives_in | Oslo"], 1)


def test_a_note_that_gets_another_date_reads_its_dates_anew(notes, llm):
    text = f"{MINDS[:-1]} as of yesterday."
    llm.known = [fact(text, "Atlas", "owned_by", "Ana Ruiz", "started", since="yesterday")]
    notes.write({"2024-03-05.md": text})
    notes.infer()
    notes.write({"2024-03-05.md": None, "2024-04-05.md": text}, days=2)
    assert notes.spans("Atlas", "owned_by") == [("Ana Ruiz", "2024-04-04", None)]


def test_an_edit_in_a_long_note_asks_about_only_that_line_and_shows_those_around_it(notes, llm):
    lines = [f"- Entry {number} tells of the weather and of lunch at some length." for number in range(200)]
    notes.write({"Log.md": "\n".join(lines)})
    assert notes.infer().chunks == 7
    assert [line for request in llm.requests for line in request.asked] == [line[2:] for line in lines]
    notes.write({"Log.md": "\n".join([*lines[:90], f"- {MINDS}", *lines[90:]])})
    assert (notes.health().llm.queued, notes.infer().chunks) == (1, 1)
    shown = [f"| {line[2:]}" for line in lines]
    assert llm.requests[-1].message.split("\n")[3:] == [*shown[63:90], f"> {MINDS}", *shown[90:96]]


def test_lines_that_another_note_had_answered_are_shown_in_their_place(notes, llm):
    usual = [f"Item {number} was read out." for number in range(5)]
    notes.write({"a.md": "\n\n".join([*usual, "Carried."])})
    notes.infer()
    notes.write({"b.md": "\n\n".join([MINDS, *usual, NESTS, "Carried."])})
    notes.infer()
    expected = [f"> {MINDS}", *(f"| {line}" for line in usual), f"> {NESTS}", "| Carried."]
    assert llm.requests[1].message.split("\n")[3:] == expected


def test_each_chunk_has_the_first_heading(notes, llm):
    notes.write({"Log.md": "# Board of Initech\n\n" + "\n".join(f"- Entry {n} tells of lunch." for n in range(120))})
    notes.infer()
    assert [request.message.split("\n")[3] for request in llm.requests] == ["| Board of Initech"] * 2


def test_a_line_that_took_a_name_from_the_first_heading_is_asked_about_under_another(notes, llm):
    line = "Hangs the hat in Oslo."
    for name in ("Ana Ruiz", "Mia Chen"):
        notes.write({"Log.md": f"# On {name}\n\n{line}"}, hours=1)
        llm.says(fact(line, name, "lives_in", "Oslo"))
        notes.infer()
        assert inferred(notes) == [f"{name} | lives_in | Oslo"]


def test_the_model_is_told_whom_we_stands_for(notes, llm):
    line = "We took the plunge with Redis."
    notes.write({"Initech.md": "---\naliases: [we]\n---\n", "2024-03-04.md": line, "projects/Atlas.md": NESTS})
    llm.knows(line, "Initech", "uses", "Redis")
    notes.infer()
    journal, project = sorted(request.message for request in llm.requests)
    assert journal.startswith("Notes of: Initech\nNote: 2024-03-04 (journal entry)\nDate:")
    assert project.startswith("Notes of: Initech\nNote: Atlas (page)\nWe: Atlas\n")
    assert "Initech | uses | Redis" in inferred(notes)


def test_a_very_long_paragraph_goes_by_sentences(notes, llm):
    notes.write({"Log.md": " ".join([*(f"Sentence {number} is of no interest." for number in range(200)), MINDS])})
    notes.infer()
    assert inferred(notes) == [OWNED]
    assert max(len(request.message) for request in llm.requests) < 2600


def test_only_the_current_revision_is_sent_and_a_line_keeps_its_age(notes, llm):
    notes.write({"Log.md": "A first thought."})
    notes.write({"Log.md": f"A second thought.\n\n{MINDS}", "Gone.md": NESTS}, days=2)
    written = notes.now
    notes.write({"Log.md": f"A third thought.\n\n{MINDS}", "Gone.md": None}, days=2)
    notes.infer()
    assert [request.asked for request in llm.requests] == [["A third thought.", MINDS]]
    assert [found.recorded_at for found in notes.facts("Atlas")] == [written]


@pytest.mark.parametrize(
    "edited", [f"{MINDS} It was not sunny after all.", "Ana Ruiz keeps all the lights on for Atlas. It was sunny."]
)
def test_a_claim_stands_while_its_edited_line_waits(answered, llm, edited):
    (before,) = answered.facts("Atlas")
    llm.knows(edited, "Atlas", "owned_by", "Ana Ruiz")
    for step in (
        lambda: answered.write({"Log.md": edited}, days=2),
        lambda: answered.write({"Log.md": f"{edited} More."}, days=2),
        lambda: rebuild(answered),
        answered.infer,
    ):
        step()
        (found,) = answered.facts("Atlas", history=True)
        assert (found.id, found.state, found.recorded_at) == (before.id, "current", before.recorded_at)
    assert len(llm.requests) == 1


@pytest.mark.parametrize(
    "edited",
    [
        "It was sunny.",
        "Mia Chen keeps the lights on for Atlas. Ana Ruiz was out.",
        "Ana Ruiz no longer keeps the lights on for Atlas.",
        f"~~{MINDS}~~ It was sunny.",
        f"## Ideas\n\n{MINDS}",
    ],
)
def test_an_edit_that_takes_a_statement_back_ends_it_without_the_model(answered, edited):
    answered.write({"Log.md": edited}, days=2)
    assert inferred(answered) == []
    assert OWNED in inferred(answered, history=True)


def test_the_new_answer_has_the_last_word(answered, llm):
    answered.write({"Log.md": f"{MINDS} That was a joke."}, hours=1)
    llm.says()
    answered.infer()
    assert inferred(answered, history=True) == []


def test_a_pronoun_is_asked_about_again_when_its_name_changes(notes, llm):
    line = "She frets over Atlas."
    for name in ("Ana Ruiz", "Mia Chen"):
        notes.write({"Log.md": f"Ana Ruiz and Mia Chen were there.\n\n{name} spoke.\n\n{line}"}, hours=1)
        llm.says(fact(line, "Atlas", "owned_by", name))
        notes.infer()
        assert (llm.requests[-1].asked[-1], inferred(notes)) == (line, [f"Atlas | owned_by | {name}"])
    assert notes.infer().chunks == 0


def test_a_claim_outlives_a_release_that_splits_notes_otherwise(answered, monkeypatch):
    monkeypatch.setattr("erstwhile_extractors.llm.pieces.LONGEST_PIECE", 45)
    answered.write({"Log.md": f"Hello.\n\n{(answered.path / 'Log.md').read_text()}"}, days=2)
    rebuild(answered)
    assert inferred(answered) == [OWNED, HOUSED]


@pytest.mark.parametrize("seed", range(6))
def test_a_rebuild_gives_what_the_edits_gave_one_by_one(notes, llm, seed):
    dice = random.Random(seed)
    lines = [MINDS, f"{MINDS} Fine.", MINDS.replace("the", "teh"), NESTS, f"<private>{NESTS}</private>", "## Ideas"]
    for _ in range(12):
        notes.write({"Log.md": "\n\n".join(dice.sample(lines, dice.randint(1, 4)))}, hours=dice.choice([1, 50]))
        if dice.random() < 0.4:
            notes.infer()
    before = notes.facts(history=True), notes.health().llm
    rebuild(notes)
    assert (notes.facts(history=True), notes.health().llm) == before
