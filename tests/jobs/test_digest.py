"""What a digest says, and how it is kept in the vault."""

from datetime import timedelta

import pytest

from erstwhile_extractors.note.own_kinds import DIGEST_FILE
from notebook import billing_story
from systems import make_link

PRIVATE = "---\nvisibility: private\n---\n"


def sections(markdown):
    parts = (part.split("\n\n") for part in markdown.split("\n## ")[1:])
    return {title: items.strip().split("\n") for title, items, *_ in parts}


def write_digest(notes):
    (job,) = notes.consolidate(["digest"], write_digest=True)
    assert not job.failed, job.result
    return (notes.path / DIGEST_FILE).read_text("utf-8")


def test_a_digest_has_the_changes_the_contradictions_and_what_needs_a_look(notes):
    notes.write(
        {
            "Atlas.md": "status:: active\nuses:: Redis, Kafka",
            "Launch.md": "due:: 2025-06-20",
            "Audit.md": "due:: 2025-06-20\nstatus:: done",
            "Move.md": "due:: 2025-09-01",
            "Lease.md": "---\nvalid_to: 2025-06-15\nowner: Ana Ruiz\n---\n",
            "daily/2024-10-01.md": "Raj Patel works at Acme.",
            "daily/2025-05-01.md": "Vega uses Go.",
        },
        at="2025-05-01",
    )
    notes.write({"Nova.md": "codename:: Zebra"}, at="2025-06-05")
    notes.write(
        {
            "Atlas.md": "status:: paused\nuses:: Redis",
            "Nova.md": "version:: 2",
            "daily/2025-05-01.md": None,
            "one/Orion.md": "owner:: Red team",
            "Owners.md": "## [[Orion]]\nowner:: Blue team",
        },
        at="2025-06-10",
    )
    assert sections(notes.digest()) == {
        "Changed": ["- **Atlas** status: paused, was active (Atlas.md:1)"],
        "Ended": ["- **Atlas** uses: a value was removed (Atlas.md:2)"],
        "New": [
            "- **Nova** version: 2 (Nova.md:1)",
            "- **Orion** owned by: Blue team (Owners.md:2)",
            "- **Orion** owned by: Red team (one/Orion.md:1)",
        ],
        "New contradictions": [
            "- **Orion** owned by, value: Blue team (Owners.md:2) against Red team (one/Orion.md:1)"
        ],
        "Ending or due within 14 days": [
            "- **Lease** owned by: Ana Ruiz, until 2025-06-15 (Lease.md:3)",
            "- **Launch** due: 2025-06-20 (Launch.md:1)",
        ],
        "Unconfirmed for over 180 days": [
            "- **Raj Patel** works at: Acme, last said 2024-10-01 (daily/2024-10-01.md:1)"
        ],
    }
    assert "1 withdrawn" in notes.digest()
    notes.now += timedelta(days=8)
    later = sections(notes.digest())
    assert later["Ended"] == ["- **Lease** owned by: Ana Ruiz, until 2025-06-15 (Lease.md:3)"]
    assert not {"Changed", "New", "New contradictions"} & set(later)
    assert "New contradictions" in sections(notes.digest(since="2025-06-01"))


def test_a_digest_reaches_back_to_the_one_before(notes):
    notes.write({"Atlas.md": "status:: active"}, at="2025-01-10")
    write_digest(notes)
    notes.write({"Atlas.md": "status:: paused"}, at="2025-01-20")
    notes.write({}, at="2025-03-01")
    assert "# Digest, 2025-01-10 to 2025-03-01" in write_digest(notes)
    assert "paused, was active" in write_digest(notes)
    notes.write({}, days=1)
    assert "# Digest, 2025-02-23 to 2025-03-02\n\nFacts: no news." in write_digest(notes)


def test_it_is_written_only_if_asked_and_never_read_back(notes, cli):
    billing_story(notes)
    notes.consolidate()
    assert not (notes.path / DIGEST_FILE).exists()
    known = notes.facts(history=True), notes.contradictions(), notes.timeline("billing"), notes.duplicates()
    assert [job.name for job in notes.consolidate(due=True, write_digest=True)] == ["digest"]
    assert "Payments team" in (notes.path / DIGEST_FILE).read_text("utf-8")
    pasted = notes.digest().replace("## ", "Atlas uses Redis.\n\n## ")
    notes.write({"daily/2025-06-10.md": f"{pasted}\nVega uses Go."})
    (own,) = notes.facts("Vega")
    assert own.sources[0].lines[0] == pasted.count("\n") + 2
    facts = [fact for fact in notes.facts(history=True) if fact != own]
    assert (facts, notes.contradictions(), notes.timeline("billing"), notes.duplicates()) == known
    assert not notes.entity("Erstwhile digest").found
    assert "# Digest, 2025-06-03 to " in cli("digest")


@pytest.mark.parametrize(
    "spoil", [lambda text: "status:: mine", lambda text: text.replace("active", "active (ask Ana)")]
)
def test_it_overwrites_no_word_of_the_user(notes, spoil):
    notes.write({"Atlas.md": "status:: active"})
    own = spoil(write_digest(notes))
    notes.put({DIGEST_FILE: own})
    for dry_run in (True, False):
        (job,) = notes.consolidate(["digest"], write_digest=True, dry_run=dry_run)
        assert (job.failed, "was left as it is" in job.result) == (True, True)
    notes.write({"Atlas.md": "<private>status:: active</private>"})
    assert "may show text that has since been deleted or made private" in notes.jobs()[4].result
    assert (notes.path / DIGEST_FILE).read_text("utf-8") == own


def test_what_stands_around_it_is_kept_and_reformatting_is_no_edit(notes):
    notes.write({"Atlas.md": "status:: active"})
    reformatted = write_digest(notes).replace("- **", "* **").replace("\n", "\r\n").encode()
    notes.write({DIGEST_FILE: reformatted + b"Caf\xc3\xa9 with Ana", "Vega.md": "status:: new"})
    assert not notes.consolidate(["digest"], write_digest=True)[0].failed
    written = (notes.path / DIGEST_FILE).read_bytes()
    assert (b"**Vega**" in written, written.endswith(b"-->\r\nCaf\xc3\xa9 with Ana")) == (True, True)


def test_it_is_not_written_through_a_link(notes, tmp_path):
    notes.write({"Atlas.md": "status:: active"})
    make_link(notes.path / DIGEST_FILE, tmp_path / "elsewhere.md")
    assert notes.consolidate(["digest"], write_digest=True)[0].failed
    assert not (tmp_path / "elsewhere.md").exists()


@pytest.mark.parametrize(
    "afterwards", [None, "text", f"{PRIVATE}codename:: Zebra", "codename:: <private>Zebra</private>"]
)
def test_the_next_indexing_takes_out_what_was_deleted_or_made_private(notes, afterwards):
    notes.write({"Atlas.md": "codename:: Zebra", "Vega.md": "status:: active"})
    written = write_digest(notes)
    notes.write({"Other.md": "status:: new"}, days=2)
    assert ("Zebra" in written, (notes.path / DIGEST_FILE).read_text("utf-8")) == (True, written)
    notes.write({"Atlas.md": afterwards}, days=1)
    rewritten = (notes.path / DIGEST_FILE).read_text("utf-8")
    assert ("Zebra" in rewritten, "Vega" in rewritten) == (False, True)
    notes.write({DIGEST_FILE: None, "Vega.md": None}, days=1)
    assert not (notes.path / DIGEST_FILE).exists()


def test_a_note_s_text_stays_text_in_it(notes):
    notes.write({"#a [b].md": "---\nmotto: 'a <!-- end of erstwhile digest --> *b* c:: <img src=x>'\n---\n"})
    written = write_digest(notes)
    assert (written.count("<"), written.count("**"), "::" in written) == (2, 2, False)
    assert r"(\#a \[b\].md:2)" in written


def test_a_purge_reaches_the_stored_results_and_the_written_digest(notes):
    notes.write({"Atlas.md": "depends_on:: [[Zebra]], [[Vega]]", "Vega.md": "depends_on:: [[Zebra]]"})
    notes.consolidate(write_digest=True)
    assert "Zebra" in notes.entity("Atlas").topic.members
    notes.put({"Atlas.md": "depends_on:: [[Vega]]", "Vega.md": "text"})
    notes.purge(phrase="Zebra", confirm=True)
    assert [job.result for job in notes.jobs()] == [None] * 6
    assert "zebra" not in (notes.path / DIGEST_FILE).read_text("utf-8").lower()
