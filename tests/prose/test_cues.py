"""A vault's own cues, which need no training."""

import pytest

SETTINGS = """
    [predicates.mentored_by]
    subject = "person"
    object = "person"
    cues = ["{subject} is mentored by {object}", "{object} mentors {subject}"]
    start_cues = ["{object} took on {subject}"]
    end_cues = ["{object} stopped mentoring {subject}"]
"""
TODAY = "2025-06-02"


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Raj Patel mentors Ana Ruiz.", [("Raj Patel", TODAY, None)]),
        ("Since the reorg, Ana Ruiz is now mentored by Raj Patel, who is glad.", [("Raj Patel", TODAY, None)]),
        ("Raj Patel has mentored Ana Ruiz since March 2024.", [("Raj Patel", "2024-03", None)]),
        ("Raj Patel mentors Tom Berg and Ana Ruiz.", [("Raj Patel", TODAY, None)]),
        ("Raj Patel took on Ana Ruiz in January.", [("Raj Patel", "2025-01", None)]),
        ("Raj Patel will take on Ana Ruiz on 1 July.", [("Raj Patel", "2025-07-01", None)]),
        ("Raj Patel stopped mentoring Ana Ruiz in May.", [("Raj Patel", None, "2025-05")]),
        ("Raj Patel no longer mentors Ana Ruiz.", [("Raj Patel", None, TODAY)]),
        ("Ana Ruiz was mentored by Raj Patel from 2019 to 2021.", [("Raj Patel", "2019", "2021")]),
        ("## Ana Ruiz\n- is mentored by Raj Patel", [("Raj Patel", TODAY, None)]),
        ("Raj Patel might mentor Ana Ruiz.", []),
        ("Raj Patel does not mentor Ana Ruiz.", []),
        ("Who says that Raj Patel mentors Ana Ruiz?", []),
        ("If Raj Patel mentors Ana Ruiz, we are done.", []),
    ],
)
def test_a_cue_is_read_in_any_tense(notes, text, spans):
    notes.write({"erstwhile.toml": SETTINGS, f"meetings/{TODAY} Sync.md": text})
    assert notes.spans("Ana Ruiz", "mentored_by") == spans


def test_a_cue_overrules_the_model(notes):
    notes.write({f"meetings/{TODAY} Sync.md": "Ana Ruiz reports to Raj Patel."})
    assert notes.triples() == ["Ana Ruiz | reports_to | Raj Patel"]
    notes.write({"erstwhile.toml": 'predicates.briefs.cues = ["{subject} reports to {object}"]'})
    assert notes.triples() == ["Ana Ruiz | briefs | Raj Patel"]
