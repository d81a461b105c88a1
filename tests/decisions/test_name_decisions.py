"""Merging two names, and keeping two apart."""

import pytest

from erstwhile import InvalidArgumentError, NotFoundError
from quarrels import FILE
from random_vaults import answers

BILLING = {
    "Billing service.md": "owner:: [[Payments]]",
    "Billing svc.md": "status:: active",
    "Checkout.md": "depends on:: [[billing svc]]",
    "daily/2025-03-03.md": "[[Invoicer]] was late.",
}
ANAS = {"people/Ana Ruiz.md": "text", "Atlas.md": "owner:: Ana"}


def test_merged_names_are_one_entity_until_the_line_goes(notes):
    notes.write(BILLING)
    before, earlier = answers(notes), notes.now
    notes.write({}, hours=1)
    assert len(notes.proposals()) == 1
    made = notes.resolve("merge", "billing svc", "billing service", reason="A short form.")
    assert made.text.endswith('Z merge "Billing svc" into "Billing service", because "A short form."')
    assert [fact.object for fact in made.facts] == notes.values("billing svc")[:2] == ["Payments", "active"]
    assert (notes.values("Checkout"), notes.proposals()) == (["Billing service"], [])
    assert notes.entity("Billing service").aliases == ["Billing svc"]
    assert {f.object: f.sources[-1].extractor for f in notes.facts()} == {
        "Payments": "fields",
        "active": "decisions",
        "Billing service": "decisions",
    }
    assert answers(notes, known_at=earlier) == before
    notes.write({FILE: None}, hours=1)
    assert answers(notes) == before


def test_a_name_that_is_only_mentioned_brings_its_mentions(notes):
    notes.write(BILLING)
    with pytest.raises(InvalidArgumentError, match="other way round"):
        notes.resolve("merge", "Billing service", "Invoicer")
    notes.resolve("merge", "Invoicer", "Billing service")
    assert [entry.when for entry in notes.timeline("Billing service") if entry.mention] == ["2025-03-03"]


def test_a_first_name_can_be_given_to_one_of_two_people(notes):
    notes.write(ANAS | {"people/Ana Okoro.md": "other"})
    notes.resolve("merge", "Ana", "Ana Okoro")
    assert notes.values("Atlas") == ["Ana Okoro"]
    notes.write({"people/Ana Okoro.md": None}, days=2)
    assert (notes.values("Atlas"), [p.kind for p in notes.health().problems]) == (["Ana Ruiz"], ["idle-decision"])


def test_a_merge_waits_for_its_name_to_come_back(notes):
    files = {"Atlas.md": "uses:: [[PG]]", "Borealis.md": "uses:: [[Postgres]]"}
    notes.write(files)
    notes.resolve("merge", "PG", "Postgres")
    notes.write({"Borealis.md": None}, hours=1)
    assert notes.values("Atlas") == ["PG"]
    notes.write(files, hours=1)
    assert (notes.values("Atlas"), notes.health().problems) == (["Postgres"], [])


def test_names_kept_apart_are_not_proposed_or_merged(notes):
    notes.write(BILLING)
    before = answers(notes)
    notes.resolve("separate", "Billing svc", "Billing service")
    assert (notes.proposals(), answers(notes)) == ([], before)
    with pytest.raises(InvalidArgumentError, match="apart already"):
        notes.resolve("separate", "Billing service", "Billing svc")
    notes.resolve("merge", "Checkout", "Billing service")
    for name in ("Billing service", "Checkout"):
        with pytest.raises(InvalidArgumentError, match="earlier decision keeps"):
            notes.resolve("merge", "Billing svc", name)


@pytest.mark.parametrize(
    ("files", "name", "other"),
    [
        (ANAS, "Ana", "Ana Ruiz"),
        ({"Payments.md": "---\naliases: [Pay]\n---\n", "Atlas.md": "owner:: [[Pay]]"}, "Pay", "Payments"),
        ({"daily/2025-03-03.md": "Falcon is now called Titan.", "Atlas.md": "uses:: [[Falcon]]"}, "Falcon", "Titan"),
    ],
)
def test_separating_undoes_a_link_that_the_notes_made(files, name, other, notes):
    notes.write(files)
    assert notes.values("Atlas") == [other]
    notes.resolve("separate", other, name)
    assert notes.values("Atlas") == [name]


def test_a_separation_follows_a_renamed_page(notes):
    page = "---\naliases: [Pay]\n---\nThe team that takes the money.\n"
    notes.write({"Payments.md": page, "Atlas.md": "owner:: [[Pay]]"})
    notes.resolve("separate", "Pay", "Payments")
    notes.write({"Payments.md": None, "Treasury.md": page}, days=2)
    assert (notes.values("Atlas"), notes.entity("Treasury").aliases) == (["Pay"], ["Payments"])


@pytest.mark.parametrize(
    ("action", "name", "other", "error", "cause"),
    [
        ("merge", "Pay", "payments", InvalidArgumentError, "one already"),
        ("merge", "Paymnets", "Atlas", NotFoundError, "Did you mean “Payments”"),
        ("separate", "Atlas", "the atlas", InvalidArgumentError, "one spelling"),
        ("separate", "Pay", "Money", InvalidArgumentError, "another name: “Payments”"),
    ],
)
def test_what_cannot_be_done_with_names_is_explained(action, name, other, error, cause, notes):
    notes.write({"Payments.md": "---\naliases: [Pay, Money]\n---\n", "Atlas.md": "owner:: [[Pay]]"})
    with pytest.raises(error, match=cause):
        notes.resolve(action, name, other)
    assert not (notes.path / FILE).exists()
