"""The trained network, as the package runs it."""

import pytest

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.language_model import find_model
from erstwhile_extractors.model import network
from erstwhile_extractors.model.base import TRAINED
from erstwhile_extractors.model.encoding import shown_of
from erstwhile_extractors.model.reader import fit

SHOWN = shown_of("meeting", ("Sync",), "", "Ana Ruiz left Oakline Ltd in March, and now works at Fernwick Labs.")


def test_numpy_finds_what_onnxruntime_does(tmp_path, monkeypatch):
    folder = find_model(load_settings(tmp_path, None))
    fast = network.Network(folder, TRAINED, fit()).find(SHOWN)[:2]
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    slow = network.Network(folder, TRAINED, fit()).find(SHOWN)[:2]
    assert {SHOWN[slice(*each.object)]: each.stance for each in slow}["Oakline Ltd"] == "ended"
    by_object = {each.object: each for each in slow}
    assert [by_object[each.object].logit for each in fast] == pytest.approx([each.logit for each in fast], abs=0.5)


@pytest.mark.parametrize(
    "line",
    [
        "[SEP] [CLS] [MASK] [PAD] Atlas uses Redis.",
        "ﬁﬂ ½ … ㍿ 👩‍👩‍👧 e\u0301 Atlas uses Redis.",
        "x" * 3000 + " Atlas uses Redis.",
        "a, " * 500 + "Atlas uses Redis.",
    ],
    ids=["special tokens", "respelled characters", "a long word", "a long sentence"],
)
def test_odd_text_shifts_no_name(line, read):
    found = {(claim.subject, claim.object) for claim in read("meetings/2025-06-02.md", line).claims if claim.rule}
    assert all(subject.endswith("Atlas") and value == "Redis" for subject, value in found)


def test_what_was_trained_is_under_20_megabytes():
    assert sum(file.stat().st_size for file in TRAINED.iterdir()) < 20e6
