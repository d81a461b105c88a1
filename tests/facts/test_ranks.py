"""Weak claims and inferred claims never alter what stronger ones say. Set PROPERTY_SEEDS to try more seeds."""

import os
from dataclasses import asdict
from random import Random

import pytest
from msgspec.structs import replace

import random_vaults
from erstwhile import InvalidArgumentError
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.model import Authority
from notebook import Notebook
from random_vaults import answers

seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "25"))))
RANKS = {
    "weak": {"confidence": 0.5},
    "faint": {"confidence": 0.2},
    "inferred": {"authority": Authority.INFERRED, "extractor": "llm"},
    "resolved": {"authority": Authority.RESOLVED},
}


@pytest.fixture(autouse=True)
def ranks_by_comment(monkeypatch):
    """The real rules read each note. `<!-- weak -->` then changes the rank of its claims, and `<!-- echo -->` has a
    model repeat them."""
    read = NoteReader.read

    def ranked(reader, path, text, *rest):
        reading = read(reader, path, text, *rest)
        rank = next((change for name, change in RANKS.items() if f"<!-- {name} -->" in text), {})
        claims = [replace(claim, **rank) for claim in reading.claims]
        claims += [replace(claim, authority=Authority.INFERRED) for claim in claims if "<!-- echo -->" in text]
        return replace(reading, claims=tuple(claims))

    monkeypatch.setattr(NoteReader, "read", ranked)


def said(notes, *lines):
    """Each is "DAY RANK: sentence", in a meeting note of that day."""
    parts = (line.partition(": ") for line in lines)
    notes.write({f"meetings/{head}.md": f"{text}\n\n<!-- {head.split()[1]} -->\n" for head, _, text in parts})


def dated(facts):
    return [
        (f.id, f.subject, f.predicate, f.object, f.valid_from, f.valid_to, f.state, f.last_confirmed) for f in facts
    ]


OWNS, WORKS = "[[Ana Ruiz]] owns Atlas.", "[[Ana Ruiz]] works at Oakline Ltd."
# What is stated, what would end it, and the predicate under which a model's saying so is a contradiction.
ENDINGS = {
    "superseding": (OWNS, "[[Raj Patel]] took over Atlas on 2025-03-01.", "owned_by"),
    "ending": (WORKS, "[[Ana Ruiz]] left Oakline Ltd on 2025-03-01.", "works_at"),
    "an end date": (OWNS, "[[Ana Ruiz]] owned Atlas from 2025-01-01 to 2025-03-01.", "owned_by"),
    "denying": ("Atlas uses Redis.", "Atlas does not use Redis.", "uses"),
    "calling off": (
        "[[Ana Ruiz]] will join Oakline Ltd on 2025-05-01.",
        "[[Ana Ruiz]] will not join Oakline Ltd after all.",
        "works_at",
    ),
    "staying": (
        f"{WORKS} [[Ana Ruiz]] will leave Oakline Ltd on 2025-05-01.",
        "[[Ana Ruiz]] is no longer leaving Oakline Ltd.",
        "works_at",
    ),
    "the job of a role": ("[[Ana Ruiz]] is a designer at Oakline Ltd.", "[[Ana Ruiz]] left Oakline Ltd.", "works_at"),
    "marrying again": ("[[Ana Ruiz]] married [[Raj Patel]].", "[[Raj Patel]] married [[Mei Lin]].", "married_to"),
    "a rename": (f"{OWNS} [[Raj Patel]] took over Falcon in 2020.", "Falcon is now called Atlas.", None),
}


@pytest.mark.parametrize("way", ENDINGS)
def test_a_lower_claim_ends_nothing_that_a_stated_one_would(notes, way):
    stated, ending, predicate = ENDINGS[way]
    said(notes, f"2025-01-10 stated: {stated}")
    before, whole = dated(notes.facts(history=True)), answers(notes)

    def say_ending(rank):
        notes.write({"meetings/2025-04-01.md": f"{ending}\n\n<!-- {rank} -->\n"})

    say_ending("weak")
    assert answers(notes) == whole
    assert set(before) <= set(dated(notes.facts(history=True, min_confidence=0)))
    say_ending("inferred")
    assert set(before) <= set(dated(notes.facts(history=True)))
    assert [(c.kind, c.predicate) for c in notes.contradictions()] == ([("value", predicate)] if predicate else [])
    say_ending("stated")
    assert not set(before) <= set(dated(notes.facts(history=True)))


@pytest.mark.parametrize("rank", ["weak", "inferred"])
def test_a_lower_link_retires_no_page_and_closes_no_loop(notes, rank):
    notes.write({"Old.md": "Atlas uses Redis.", "New.md": "---\nsuperseded_by: Draft\n---\nAtlas uses Kafka."})
    said(notes, f"2025-06-01 {rank}: [[Old]] was replaced by [[New]].")
    notes.write({"Table.md": f"| name | replaced by |\n|-|-|\n| Old | New |\n| Draft | New |\n\n<!-- {rank} -->"})
    assert notes.values("Old", "replaced_by", min_confidence=0) == ["New"]
    assert notes.values("Atlas", "uses", min_confidence=0) == ["Kafka", "Redis"]
    assert notes.disputes() == []


def test_an_inferred_end_of_a_job_disputes_a_role_that_is_all_the_notes_state(notes):
    notes.write({"meetings/2025-01-10.md": "## [[Ana Ruiz]]\n\nrole:: designer at Oakline Ltd"})
    said(notes, "2025-04-01 inferred: [[Ana Ruiz]] left Oakline Ltd.")
    assert notes.values("Ana Ruiz") == ["Oakline Ltd", "designer"]
    (found,) = notes.contradictions()
    assert [(side.says, side.sources[0].extractor) for side in found.sides] == [
        ("Oakline Ltd", "fields"),
        ("no longer Oakline Ltd", "llm"),
    ]


@pytest.mark.parametrize("rank", ["weak", "inferred"])
@pytest.mark.parametrize("news", ["[[Raj Patel]] took over Atlas on 2025-03-01.", "[[Ana Ruiz]] no longer owns Atlas."])
def test_a_stated_claim_ends_a_lower_one(notes, rank, news):
    said(notes, f"2024-06-01 {rank}: {OWNS}", f"2025-03-01 stated: {news}")
    for day in ("2024-06-01", "2025-02-28"):
        assert [(f.object, f.disputed) for f in notes.facts(as_of=day, min_confidence=0)] == [("Ana Ruiz", False)]
    assert "Ana Ruiz" not in notes.values("Atlas", as_of="2025-03-01", min_confidence=0)
    assert notes.disputes() == []


def test_an_inferred_rival_is_disputed_until_a_note_speaks_again(notes):
    said(notes, f"2025-01-10 stated: {OWNS}", "2025-03-01 inferred: [[Raj Patel]] owns Atlas.")
    assert [(f.object, f.disputed) for f in notes.facts("Atlas")] == [("Ana Ruiz", True), ("Raj Patel", True)]
    said(notes, f"2025-05-01 stated: {OWNS}")
    assert [(f.object, f.disputed) for f in notes.facts("Atlas")] == [("Ana Ruiz", False)]
    assert notes.disputes() == []


def test_an_older_inferred_ending_is_no_contradiction(notes):
    said(notes, f"2025-01-10 stated: {WORKS}", f"2025-05-01 stated: {WORKS}")
    said(notes, "2025-03-01 inferred: [[Ana Ruiz]] left Oakline Ltd.")
    assert notes.spans("Ana Ruiz", "works_at") == [("Oakline Ltd", "2025-01-10", None)]
    assert notes.disputes() == []


def test_an_inferred_claim_that_agrees_is_a_source_and_moves_no_date(notes):
    said(notes, "2025-01-10 stated: The Payments team has owned Atlas since 2024.")
    before = dated(notes.facts())
    said(notes, "2025-03-01 inferred: [[Payments]] took over Atlas on 2023-05-01.")
    assert dated(notes.facts(history=True)) == before
    assert [source.extractor for source in notes.facts()[0].sources] == ["prose", "llm"]
    assert notes.disputes() == []


def test_inferred_claims_follow_one_another_and_yield_to_a_resolution(notes):
    said(notes, f"2025-01-10 inferred: {OWNS}", "2025-03-01 inferred: [[Raj Patel]] took over Atlas.")
    said(notes, "2025-04-01 resolved: [[Mei Lin]] owns Atlas.", f"2025-05-01 stated: {OWNS}")
    assert notes.spans("Atlas", "owned_by") == [
        ("Ana Ruiz", "2025-01-10", "2025-03-01"),
        ("Raj Patel", "2025-03-01", "2025-04-01"),
        ("Mei Lin", "2025-04-01", None),
        ("Ana Ruiz", "2025-05-01", None),
    ]
    assert notes.disputes() == [("value", "Atlas", "owned_by")]


def test_min_confidence_shows_weak_facts_and_hides_less_sure_ones(notes):
    said(notes, f"2025-01-10 stated: {OWNS}", "2025-02-01 weak: [[Raj Patel]] took over Atlas.")
    said(notes, "2025-03-01 faint: [[Mei Lin]] took over Atlas.")
    notes.write({"Atlas.md": "status:: active"})
    shown = {1: ["active"], 0.6: ["Ana Ruiz", "active"], 0.5: ["Ana Ruiz", "Raj Patel", "active"]}
    for least, values in (shown | {0: ["Ana Ruiz", "Mei Lin", "Raj Patel", "active"]}).items():
        assert notes.values("Atlas", min_confidence=least) == values
        assert sorted(fact.object for fact in notes.entity("Atlas", min_confidence=least).facts) == values
        assert sorted(e.fact.object for e in notes.timeline("Atlas", min_confidence=least) if e.fact) == values
        assert sorted(change.fact.object for change in notes.changes("2025", min_confidence=least)) == values
    (weak,) = notes.facts(object="Mei Lin", min_confidence=0)
    assert (weak.confidence, weak.disputed, notes.blame(weak.id).fact) == (0.2, False, weak)


def test_a_line_that_becomes_weak_ends_its_fact_as_if_it_were_removed(notes):
    notes.write({"Atlas.md": "owner:: Ana Ruiz"})
    notes.write({"Atlas.md": "owner:: Ana Ruiz\n\n<!-- weak -->"}, at="2025-07-01")
    assert [valid_to for _, _, valid_to in notes.spans("Atlas", "owner")] == ["2025-07-01T09:00:00Z"]


@pytest.mark.parametrize("least", [-0.1, 60, float("nan"), "0.5", None, True])
def test_min_confidence_is_a_number_from_0_to_1(notes, least):
    notes.write({"Atlas.md": "status:: active"})
    with pytest.raises(InvalidArgumentError, match="from 0 to 1"):
        notes.facts(min_confidence=least)


def random_files(random, folder="stated", ranks=("stated",)):
    files = [*(random_vaults.dated_note(random) for _ in range(12)), *(random_vaults.page(random) for _ in range(3))]
    return {f"{folder}/{path}": f"{text}\n<!-- {random.choice(ranks)} -->\n" for path, text in files}


@seeds
def test_weak_claims_change_no_stronger_fact(seed, notes):
    random = Random(seed)
    notes.write(random_files(random, ranks=("stated", "stated", "inferred")))
    before = answers(notes)
    notes.write(random_files(random, "more", ("weak", "faint")), days=2)
    assert answers(notes) == before
    everything = notes.facts(history=True, min_confidence=0)
    assert [asdict(f) for f in everything if f.confidence >= 0.6] == [asdict(f) for f in notes.facts(history=True)]
    weak = [fact for fact in everything if fact.confidence < 0.6]
    assert weak
    assert not any(fact.disputed or fact.supersedes for fact in weak)
    assert len({fact.id for fact in everything}) == len(everything)
    for least in (0.3, 0.75, 0.95):
        assert notes.facts(history=True, min_confidence=least) == [f for f in everything if f.confidence >= least]


@seeds
def test_inferred_claims_move_no_date_of_a_stated_fact(seed, notes):
    random = Random(seed)
    notes.write(random_files(random))
    days = [None, *(random_vaults.some_day(random) for _ in range(5))]
    before = [set(dated(notes.facts(as_of=day, history=True))) for day in days]
    disputes = {found.id for found in notes.contradictions()}
    notes.write(random_files(random, "more", ("inferred",)), days=2)
    for day, expected in zip(days, before, strict=True):
        assert expected < set(dated(notes.facts(as_of=day, history=True)))
    assert disputes <= {found.id for found in notes.contradictions()}
    assert answers(notes) == answers(notes, known_at=notes.now)
    for fact in notes.facts(history=True):
        assert notes.blame(fact.id).fact.id == fact.id


@seeds
def test_a_model_that_repeats_the_rules_adds_nothing(seed, tmp_path_factory):
    results = []
    for comment in ("none", "echo"):
        with Notebook(tmp_path_factory.mktemp("vault")) as notes:
            notes.write(random_files(Random(seed), ranks=(comment,)))
            facts = notes.facts(history=True)
            results.append((dated(facts), [fact.disputed for fact in facts], notes.disputes()))
    assert results[0] == results[1]


@seeds
def test_ranked_claims_give_the_same_facts_in_any_order(seed, tmp_path_factory):
    random = Random(seed)
    files = list(random_vaults.without_namesakes(random_files(random, ranks=(*RANKS, "stated"))).items())
    results = []
    for _ in range(2):
        folders = random.sample(range(100, 200), len(files))
        with Notebook(tmp_path_factory.mktemp("order")) as notes:
            notes.write({f"{folder}/{path}": text for folder, (path, text) in zip(folders, files, strict=True)})
            results.append((dated(notes.facts(history=True, min_confidence=0)), notes.disputes()))
    assert results[0] == results[1]
