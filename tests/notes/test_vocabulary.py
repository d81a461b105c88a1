"""Predicates, synonyms, cues and cardinalities from `erstwhile.toml`."""

import re
from pathlib import Path

import pytest

from erstwhile import InvalidArgumentError, Vault
from erstwhile.core.settings.vault import load_settings
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile_graph.predicates import UserCue
from notebook import Notebook

(DOCUMENTED,) = re.findall(
    r"```toml\n(\[predicates.*?)```", (Path(__file__).parents[2] / "docs/notes.md").read_text("utf-8"), re.DOTALL
)
TWO_OWNERS = {
    "meetings/2025-01-06.md": "## [[Atlas]]\nowner:: Ana Ruiz",
    "meetings/2025-02-06.md": "## [[Atlas]]\nowner:: Raj Patel",
}


@pytest.mark.parametrize(
    "text",
    [
        "---\nmentor: Raj Patel\n---\n",
        "mentored by:: [[Raj Patel]]",
        "**Coach:** Raj Patel (since 2024)",
        "## Mentor\nRaj Patel",
        "| name | mentor |\n|-|-|\n| Ana Ruiz | Raj Patel |",
        "| field | value |\n|-|-|\n| Coach | Raj Patel |",
        "- mentored_by [[Raj Patel]]",
    ],
)
def test_every_form_of_field_gives_a_declared_predicate(notes, text):
    notes.write({"erstwhile.toml": DOCUMENTED, "Ana Ruiz.md": text})
    assert notes.triples() == ["Ana Ruiz | mentored_by | Raj Patel"]
    assert notes.values("Ana", "coach") == ["Raj Patel"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Raj Patel mentors Ana Ruiz.", ["Raj Patel"]),
        ("Raj Patel has mentored Ana Ruiz since March.", ["Raj Patel"]),
        ("Raj Patel mentors Ana Ruiz.\n\n## 2025-06-09\nRaj Patel no longer mentors Ana Ruiz.", []),
        ("Raj Patel might mentor Ana Ruiz.", []),
        ("Does Raj Patel mentor Ana Ruiz?", []),
    ],
)
def test_a_cue_of_the_settings_is_read_like_a_built_in_one(notes, text, values):
    notes.write({"erstwhile.toml": DOCUMENTED, "meetings/2025-06-02 Sync.md": text})
    assert notes.values("Ana Ruiz", "mentored_by") == values


def test_a_cue_reads_its_words_once(notes):
    text = "Raj Patel took on Mei Chen in March."
    notes.write({"erstwhile.toml": DOCUMENTED, "meetings/2025-06-02 Sync.md": text})
    assert notes.triples() == ["Mei Chen | mentored_by | Raj Patel"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Atlas was audited on 3 May 2024.", ["Atlas | audited | 2024-05-03"]),
        ("Atlas was audited on 1 November.", ["Atlas | audited | 2024-11-01"]),
        ("Atlas was not audited on 3 May.", []),
        ("Atlas was audited before 3 May.", []),
        ("Atlas renews on 1 February.", ["Atlas | renewal | 2026-02-01"]),
        ("Atlas has 1,200 seats.", ["Atlas | seats | 1,200"]),
        ("Atlas has 40 tables.", []),
        ("Atlas has no seats.", []),
    ],
)
def test_a_cue_may_hold_the_preposition_of_its_date_or_the_unit_of_its_number(notes, text, facts):
    settings = """
        predicates.audited = { object = "date", cues = ["{subject} was audited on {object}"] }
        predicates.renewal = { object = "date", cues = ["{subject} renews on {object}"] }
        predicates.seats.cues = ["{subject} has {object} seats"]
    """
    notes.write({"erstwhile.toml": settings, "meetings/2025-06-02 Sync.md": text})
    assert notes.triples() == facts


def test_a_slip_in_a_key_is_given_the_nearest_one(notes):
    with pytest.raises(InvalidArgumentError) as raised:
        notes.write({"erstwhile.toml": 'predicates.seats.cue = ["{subject} seats {object}"]'})
    assert raised.value.remedy == "Did you mean `cues`?"


def test_its_kinds_link_first_names_in_every_view(notes):
    notes.write({"erstwhile.toml": DOCUMENTED, "Ana Ruiz.md": "mentor:: Raj", "people/Raj Patel.md": "Hello."})
    for view in ({}, {"known_at": notes.now}, {"scope": "default"}, {"min_confidence": 0}):
        assert notes.triples(**view) == ["Ana Ruiz | mentored_by | Raj Patel"]
    assert [
        (edge.type, edge.slug)
        for edge in OPERATIONS["entity"].answer(notes.context, {"name": "Ana Ruiz"}).reply.card.edges
    ] == [("mentored_by", "raj-patel")]
    assert notes.suggest("coatch", "predicate") == ["mentored_by"]


def test_values_dates_and_other_scripts(notes):
    settings = """
        predicates.goal.values = "many"
        predicates.audited.object = "date"
        predicates."责任人" = { object = "person", synonyms = "Ответственный" }
    """
    page = "Goal: speed, low cost\n\nGoal: we have to talk about it\n\naudited:: 3 May 2024\nответственный:: Иван"
    notes.write({"erstwhile.toml": settings, "projects/Atlas.md": page})
    assert notes.values("Atlas", "goal") == ["low cost", "speed"]
    assert notes.values("Atlas", "audited") == ["2024-05-03"]
    assert notes.values("Atlas", "责任人") == ["Иван"]


def test_a_synonym_goes_before_a_built_in_meaning(notes):
    settings = '[predicates.advised_by]\nsynonyms = ["supervisor"]'
    notes.write({"erstwhile.toml": settings, "people/Ana Ruiz.md": "supervisor:: Mei Lin\nboss:: Raj Patel"})
    assert notes.triples(predicate="supervisor") == ["Ana Ruiz | advised_by | Mei Lin"]


def test_a_change_of_settings_derives_the_past_again(notes):
    notes.write(TWO_OWNERS | {"Borealis.md": "DRI:: Mei Lin"})
    then = notes.now
    notes.write({"Borealis.md": None}, days=5)
    before = notes.triples(known_at=then)
    assert before == ["Atlas | owned_by | Raj Patel", "Borealis | dri | Mei Lin"]
    notes.write({"erstwhile.toml": DOCUMENTED}, days=5)
    assert notes.values("Atlas") == ["Ana Ruiz", "Raj Patel"]
    assert notes.values("Borealis", "owner", known_at=then) == ["Mei Lin"]
    notes.write({"erstwhile.toml": None}, days=5)
    assert notes.triples(known_at=then) == before


def test_queries_use_the_vocabulary_that_the_store_was_derived_with(notes):
    notes.write(TWO_OWNERS | {"erstwhile.toml": DOCUMENTED})
    notes.put({"erstwhile.toml": None})
    with Vault(notes.path) as later:
        assert len(later.facts("Atlas", "dri")) == len(later.facts("Atlas", "dri", scope="default")) == 2


def test_two_vaults_in_one_process_keep_their_own(notes, tmp_path_factory):
    with Notebook(tmp_path_factory.mktemp("other")) as other:
        notes.write(TWO_OWNERS | {"erstwhile.toml": DOCUMENTED})
        other.write(TWO_OWNERS)
        assert [len(vault.facts(scope="default")) for vault in (notes, other, notes)] == [2, 1, 2]


def test_the_same_settings_derive_nothing_again(notes):
    notes.write(TWO_OWNERS | {"erstwhile.toml": DOCUMENTED})
    notes.put({"erstwhile.toml": "\n\n".join(reversed(DOCUMENTED.split("\n\n")))})
    stages = set()
    notes.index(progress=lambda stage, *_: stages.add(stage))
    assert stages <= {"Reading files"}


def test_cues_are_kept_as_written(notes):
    notes.put({"erstwhile.toml": DOCUMENTED})
    vocabulary = load_settings(notes.path, None).vocabulary
    assert {vocabulary} == {load_settings(notes.path, None).vocabulary}
    assert vocabulary.cues == (
        UserCue("mentored_by", "state", "{object} mentors {subject}"),
        UserCue("mentored_by", "state", "{subject} is mentored by {object}"),
        UserCue("mentored_by", "start", "{object} took on {subject}"),
        UserCue("mentored_by", "end", "{object} stopped mentoring {subject}"),
    )


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ('predicates = ["a"]', "is not a table"),
        ("[predicate.a]", "Did you mean `predicates`"),
        ('[predicates]\na = "many"', "[predicates.a] in erstwhile.toml is not a table"),
        ('[predicates."Mentored by"]', "Name it `mentored_by`"),
        ('[predicates."@"]', "no usable name"),
        ("[predicates.owner]", "Write [predicates.owned_by]"),
        ("predicates.a.synonym = []", "Did you mean `synonyms`"),
        ('predicates.a.values = "several"', '"one", "many"'),
        ("predicates.a.values = 1", '"one", "many"'),
        ('predicates.a.subject = "date"', "`subject` set to “date”"),
        ('predicates.a.object = ["person"]', '"person"'),
        ('predicates.owned_by.object = "place"', "Leave out `subject` and `object`"),
        ("predicates.a.synonyms = [1]", "not a list of texts"),
        ('predicates.a.synonyms = [""]', "cannot be one"),
        ('predicates.a.synonyms = ["{subject} is {object}"]', "Phrases go in `cues`"),
        ('predicates.a.synonyms = ["status"]', "which means `status`"),
        ('predicates.a.synonyms = ["x"]\npredicates.b.synonyms = ["X"]', "which means `a`"),
        ('predicates.a.cues = ["mentors"]', "once each"),
        ('predicates.a.cues = ["{subject} and {subject} like {object}"]', "once each"),
        ('predicates.a.cues = ["{subject} likes {thing}"]', "braces"),
        ('predicates.a.cues = ["the mentor of {subject} is {object}"]', "does not start with"),
        ('predicates.a.end_cues = ["{subject}, {object} no more"]', "no word between"),
        (f'predicates.a.cues = ["{{subject}} {"very " * 50} {{object}}"]', "longer than"),
        ('[predicates.a]\ncues = "{subject} x {object}"\nend_cues = "{subject} x {object}"', "in both"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(notes, settings, told):
    notes.write(TWO_OWNERS)
    with pytest.raises(InvalidArgumentError, match=re.escape(told)):
        notes.write({"erstwhile.toml": settings})
    assert notes.values("Atlas") == ["Raj Patel"]
