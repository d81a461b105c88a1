"""A prose rule's confidence follows from how its claims were judged."""

import pytest

from erstwhile_extractors.prose import confidence
from erstwhile_extractors.prose.confidence import confidence_of

COUNTS = """predicate\trule\tright\tjudged
uses\tgood\t95\t100
uses\tpoor (embedded)\t25\t100
role\trare\t0\t1
"""


def forget_counts():
    confidence._counts.cache_clear()
    confidence_of.cache_clear()


@pytest.fixture
def judged(tmp_path, monkeypatch):
    (tmp_path / "precision.tsv").write_text(COUNTS)
    monkeypatch.setattr(confidence, "COUNTS", tmp_path / "precision.tsv")
    forget_counts()
    yield
    forget_counts()


@pytest.mark.usefixtures("judged")
def test_a_rule_that_was_judged_often_has_about_its_own_precision():
    assert confidence_of("uses", "good") == 0.94
    assert confidence_of("uses", "poor (embedded)") == 0.26


@pytest.mark.usefixtures("judged")
def test_one_wrong_claim_does_not_condemn_a_rule():
    assert confidence_of("role", "rare") == 0.53
    assert confidence_of("due", "unjudged") == 0.59


@pytest.mark.usefixtures("judged")
def test_a_new_rule_has_the_confidence_of_its_family():
    assert confidence_of("uses", "new") == 0.89
    assert confidence_of("uses", "new (embedded)") == 0.31
