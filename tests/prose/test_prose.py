"""Sentences and the claims that they must give.

Each file of `examples` has, for each note, a text and its claims as `subject | predicate | object @qualifier |
STANCE from..to`. A text with nothing after it must give no claim. Dates that a line only implies are not shown.

The model was not trained on them. It misreads some, and each training others, so they are judged as a whole.
"""

from pathlib import Path

import pytest
import yaml

EXAMPLES = Path(__file__).parent / "examples"


def spelled(claim):
    parts = [
        claim.subject,
        claim.unsure or claim.predicate,
        claim.object + (f" @{claim.qualifier}" if claim.qualifier else ""),
    ]
    marks = [] if claim.stance == "holds" else [claim.stance.upper()]
    if (claim.valid_from or claim.valid_to) and not claim.implied:
        marks.append(f"{claim.valid_from or ''}..{claim.valid_to or ''}")
    return " | ".join(parts + ([" ".join(marks)] if marks else []))


def compared(name, read):
    """The claims that a file's texts give, and those that they should."""
    found, wanted = set(), set()
    for path, cases in yaml.safe_load((EXAMPLES / f"{name}.yaml").read_text("utf-8")).items():
        for text, expected in cases.items():
            claims = (c for c in read(path, text).claims if not (c.only_ends or c.is_weak))
            found |= {(text, spelled(c)) for c in claims if not c.is_naming or c.predicate == "@renamed"}
            wanted |= {(text, claim) for claim in expected.split("; ")} if expected else set()
    return found, wanted


@pytest.mark.parametrize(
    ("name", "precision", "recall"),
    [
        ("clauses", 0.87, 0.92),
        ("constructions", 0.77, 0.8),
        ("lists", 0.85, 0.65),
        ("lookalikes", 0.55, 0.85),
        ("languages", 1, 1),
    ],
)
def test_examples(name, precision, recall, read):
    found, wanted = compared(name, read)
    assert len(found & wanted) >= precision * len(found), sorted(found - wanted)
    assert len(found & wanted) >= recall * len(wanted), sorted(wanted - found)


def test_an_ending_with_several_readings_ends_only_what_is_known(notes):
    notes.write(
        {"daily/2025-01-05.md": "Ana Ruiz lives in Berlin.", "daily/2025-05-05.md": "Ana Ruiz left Berlin in March."}
    )
    assert notes.triples(history=True) == ["Ana Ruiz | lives_in | Berlin"]
    assert notes.values("Ana Ruiz") == []


def test_the_rest_of_the_vault_tells_a_person_from_a_firm(notes):
    notes.write(
        {
            "daily/2025-01-05.md": "Marlow Quist reports to Ana Ruiz. Kestrane was founded by Ana Ruiz.",
            "daily/2025-05-05.md": "Marlow is based in Leeds. Kestrane moved to Porto in March.",
        }
    )
    assert notes.values("Marlow Quist", "lives_in") == ["Leeds"]
    assert notes.triples(predicate="located_in") == ["Kestrane | located_in | Porto"]


def test_a_wrapped_sentence_is_quoted_with_both_its_lines(notes):
    text = "A quiet morning.\nAfter a long debate about the rota, the Payments team took over the\nbilling service.\n"
    notes.write({"meetings/2025-06-02 Sync.md": text})
    assert [source.lines for source in notes.facts("billing service")[0].sources] == [(2, 3)]


def test_a_very_long_line_is_quoted_around_its_sentence(notes):
    filler = "The weather was fine that day. " * 100
    notes.write({"daily/2025-06-02.md": f"{filler}Atlas uses Redis. {filler}"})
    quote = notes.facts("Atlas")[0].sources[0].quote
    assert "Atlas uses Redis." in quote
    assert len(quote) < 200


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Ana Ruiz and Raj Patel work at Acme and Globex respectively.", []),
        ("Lunch with Ana Ruiz and Ottilie Varnhagen. She joined Oakline.", []),
        ("Time: Tue, June 10 @ 5-6pm", []),
        ("Ana Ruiz to sort it out.", []),
        ("[Atlas](https://example.com/a) | [uses](https://example.com/b) | [Redis](https://example.com/c)", []),
        ("Atlas is due 21 May and Ledger is due 1 May.", ["Atlas | due | 2025-05-21", "Ledger | due | 2025-05-01"]),
        ("Meeting facilitator: @aruiz", []),
        ("The harbour audit is due in two weeks.", ["harbour audit | due | 2025-06-24"]),
        ("Atlas was built by Ana Ruiz. worth a look?", ["Atlas | created_by | Ana Ruiz"]),
        ("Atlas is on version 5.2 in production.", ["Atlas | version | 5.2 @production"]),
        ("Ana Ruiz works at Acme from 3 May to 2 July.", ["Ana Ruiz | works_at | Acme | 2025-05-03..2025-07-02"]),
        (
            "Ana Ruiz lived in Oslo until 2020, then moved to Berlin.",
            ["Ana Ruiz | lives_in | Berlin | 2020..", "Ana Ruiz | lives_in | Oslo | ENDED ..2020"],
        ),
    ],
)
def test_what_the_checker_settles(text, claims, read):
    found = (c for c in read("meetings/2025-06-10 sync.md", text).claims if c.extractor == "prose")
    assert sorted(spelled(c) for c in found if not (c.only_ends or c.is_weak or c.is_naming)) == claims


def test_a_name_that_the_title_repeats_gives_its_fact_once(read):
    text = "Varnhagen was elected to the Moorgate Academy in 1962 and received the Fernwick Medal in 1989."
    found = [spelled(c) for c in read("Ottilie Varnhagen.md", text).claims if c.predicate == "member_of"]
    assert [claim.partition(" | ")[2] for claim in found] == ["member_of | Moorgate Academy | 1962.."]
