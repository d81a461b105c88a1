"""What the names, duplicates and topics jobs find, and that nothing hidden shows through it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from notebook import Notebook

PRIVATE = "---\nvisibility: private\n---\n"
PASSAGE = "Restart the workers one at a time, and wait until each has drained its queue."
TWO_TOPICS = {
    "Billing.md": "depends_on:: [[Ledger]], [[Invoices]]",
    "Ledger.md": "See [[Invoices]].",
    "Invoices.md": "text",
    "Garden.md": "The [[Roses]] stand beside the [[Pond]].",
    "Roses.md": "text",
    "Pond.md": "text",
    "daily/2025-06-01.md": "- Cut the [[Roses]] by the [[Pond]]",
}


def using(*names):
    return {f"Thing {number}.md": f"depends_on:: [[{name}]]" for number, name in enumerate(names)}


def test_a_proposal_has_its_evidence_and_merges_nothing(notes, cli):
    notes.write(
        {
            "Billing service.md": "owner:: Red team",
            "Checkout.md": "depends_on:: [[Billing service]]",
            "daily/2025-06-01.md": "Checkout depends on [[billing svc]].",
        }
    )
    before = notes.triples()
    assert notes.consolidate(["names"])[0].result == "1 open proposal."
    (proposal,) = notes.proposals()
    assert (proposal.names, proposal.reason) == (["Billing service", "billing svc"], "“svc” is short for “service”.")
    assert proposal.shared == ["Checkout depends_on …"]
    assert [source.quote for source in proposal.sides[1].sources] == ["Checkout depends on [[billing svc]]."]
    assert notes.triples() == before
    assert "daily/2025-06-01.md:1" in cli("proposals")
    notes.write({"Billing service.md": "---\naliases: [billing svc]\n---\n"})
    assert cli("proposals", "--json")["proposals"] == []


@pytest.mark.parametrize(
    "names",
    [
        ("Red Hat", "Redhat"),
        ("Chart.js", "ChartJS"),
        ("Ruiz, Ana", "Ana Ruiz"),
        ("Ana M. Ruiz", "Ana Ruiz"),
        ("Payment team", "Payments team"),
        ("orders db", "Orders database"),
        ("Kubernetes", "Kuberentes"),
        ("Site reliability engineering", "SRE"),
        ("Москва Сити", "МоскваСити"),
    ],
)
def test_names_that_look_like_one(notes, names):
    notes.write(using(*names))
    assert [set(proposal.names) for proposal in notes.proposals()] == [set(names)]


def test_names_that_only_look_alike(notes):
    # fmt: off
    notes.write(using(
        "C", "C++", "C#", "node-11", "node-12", "node-1.1", "Python 2", "Python 3", "Python", ".NET", "Net", "Java SDK",
        "JavaScript SDK", "Daniel Kim", "Daniela Kim", "Team A", "Team B", "Austria", "Australia", "eu-west", "us-west",
        "Ana Ruiz", "A. Ruiz", "Phase II", "Phase III", "billing team", "billing service", "Mario", "Maria", "Notepad",
        "Notepad++", "Obsidian OCR", "Obsidian October", "Data platform", "Platform data", "か き", "が き",
    ))
    # fmt: on
    assert [proposal.names for proposal in notes.proposals()] == []


@pytest.mark.parametrize(
    "files",
    [
        {"Atlas.md": "depends_on:: [[Red Hat]], [[Redhat]]"},
        {"Red Hat.md": "depends_on:: [[Redhat]]"},
        {"Red Hat.md": "---\ntype: company\n---\n", "Redhat.md": "---\ntype: person\n---\n"},
        {"Spotify link.md": "text", "Spotify links.md": "text"},
    ],
)
def test_names_that_the_notes_tell_apart(notes, files):
    notes.write(files)
    assert notes.proposals() == []


def test_duplicates_are_facts_however_worded_and_passages_word_for_word(notes, cli):
    notes.write(
        {
            "Atlas.md": f"uses:: Redis\nstatus:: active\n\n{PASSAGE}\n\nSee you there.",
            "daily/2025-06-01.md": "Atlas uses Redis.\n\nSee you there.",
            "Runbook.md": f"- **{PASSAGE.upper()}**",
            "Other.md": f"{PASSAGE.replace('one', 'two')}\n\n{PASSAGE.replace('one', 'two')}",
        }
    )
    fact, text = notes.duplicates()
    assert (fact.statement, fact.fact_id) == ("Atlas uses Redis", notes.facts("Atlas", "uses")[0].id)
    assert [source.quote for source in fact.sources] == ["uses:: Redis", "Atlas uses Redis."]
    assert [(source.path, source.lines) for source in text.sources] == [("Atlas.md", (4, 4)), ("Runbook.md", (1, 1))]
    assert notes.consolidate(["duplicates"])[0].result == "2 repeated statements."
    assert "Runbook.md:1" in cli("duplicates")
    assert cli("duplicates", "--limit", "1", "--json")["next_offset"] == 1
    notes.write({"Runbook.md": None, "Atlas.md": f"status:: active\n\n{PASSAGE}"}, days=3)
    assert notes.duplicates() == []


def test_a_copied_note_is_one_duplicate(notes):
    text = "\n\n".join(f"{PASSAGE} Step {number}." for number in range(5))
    notes.write({"Runbook.md": text, "Runbook copy.md": text})
    assert [(found.passages, len(found.sources)) for found in notes.duplicates()] == [(5, 2)]


def test_topics_come_from_facts_and_links_and_are_on_the_cards(notes, cli):
    notes.write(TWO_TOPICS)
    assert notes.entity("Pond").topic is None
    assert notes.consolidate(["topics"])[0].result == "2 topics, of 6 names."
    assert [topic.members for topic in notes.topics()] == [
        ["Billing", "Invoices", "Ledger"],
        ["Garden", "Pond", "Roses"],
    ]
    assert notes.entity("Pond").topic == notes.topics()[1]
    assert notes.entity("Pond", known_at=notes.now).topic is notes.entity("Pond", scope="default").topic is None
    assert cli("entity", "Ledger", "--json")["card"]["topic"]["name"] == "Billing, Invoices, Ledger"
    assert "Billing, Invoices, Ledger" in cli("topics")
    assert "Garden, Pond, Roses" in cli("entity", "Pond")
    notes.write({"Garden.md": None})
    assert notes.entity("Pond").topic.members == ["Pond", "Roses"]


def test_topics_do_not_depend_on_the_order_of_reading(tmp_path):
    ring = [(f"Stop {number}.md", f"Next is [[Stop {(number + 1) % 24}]].") for number in range(24)]  # all cuts tie
    found = []
    for name, pages in (("forwards", ring), ("backwards", ring[::-1])):
        (tmp_path / name).mkdir()
        with Notebook(tmp_path / name) as notes:
            notes.write({f"{place:02}/{path}": text for place, (path, text) in enumerate(pages)})
            found.append(notes.topics())
    assert len(found[0]) > 1
    assert found[0] == found[1]


def all_that_an_agent_sees(notes):
    with notes.outsider() as vault:
        jobs = [replace(job, seconds=0) for job in vault.health().jobs]
        cards = [vault.entity(name).topic for name in ("Billing", "Pond")]
        return jobs, cards, vault.proposals(), vault.duplicates(), vault.topics(), vault.digest()


def test_private_notes_leave_no_trace_in_any_result(tmp_path):
    public = {**TWO_TOPICS, "Runbook.md": PASSAGE, "Atlas.md": "owner:: Payments team"}
    secret = {
        "Plan.md": f"{PRIVATE}owner:: Payment team\ndue:: 2025-06-12\n\n[[Pond]] [[Roses]] [[Garden]]\n\n{PASSAGE}",
        "daily/2025-06-09.md": f"{PRIVATE}Atlas is owned by Ana Ruiz.",
    }
    seen = []
    for name, hidden in (("without", {}), ("with", secret)):
        (tmp_path / name).mkdir()
        with Notebook(tmp_path / name) as notes:
            notes.put(public | hidden)
            notes.consolidate(write_digest=True)
            notes.write({"Later.md": f"{PRIVATE}[[Pond]]"} if hidden else {})
            seen.append((*all_that_an_agent_sees(notes), (notes.path / "Erstwhile digest.md").read_bytes()))
            own = len(notes.proposals()), len(notes.duplicates()), "Plan" in notes.entity("Pond").topic.members
    assert seen[0] == seen[1]
    assert own == (1, 1, True)


@pytest.mark.parametrize("hide", [lambda text: PRIVATE + text, lambda text: f"<private>{text}</private>"])
def test_results_are_withheld_once_what_they_saw_is_private(notes, hide):
    link = "depends_on:: [[Ledger]], [[Invoices]], [[Red Hat]]"
    notes.write({**TWO_TOPICS, "Billing.md": link, "Atlas.md": "uses:: [[Redhat]]"})
    notes.consolidate()
    with notes.outsider() as outsider:
        assert (outsider.jobs()[1].result, outsider.entity("Ledger").topic.size) == ("1 open proposal.", 4)
        notes.write({"Billing.md": hide(link)})
        assert [job.result for job in outsider.jobs()] == [None] * 6
        assert (outsider.entity("Ledger").topic, outsider.proposals()) == (None, [])
        assert "Red Hat" not in outsider.digest()
        notes.now += timedelta(minutes=1)
        assert [job.name for job in notes.consolidate(due=True)] == ["topics"]
        assert (outsider.entity("Ledger").topic, outsider.entity("Pond").topic.size) == (None, 3)
