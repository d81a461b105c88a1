"""`read` gives the lines around a citation, as its reader may see them."""

import re

import pytest

from erstwhile import InvalidArgumentError, NotFoundError

LOG = "# Log\n\n## 2025-03-03\n```\n# code\n```\n" + "".join(f"- item {number}\n" for number in range(7, 301))


@pytest.mark.parametrize(
    ("note", "lines", "shown"),
    [
        ("work/Log.md:20", None, (15, 25)),
        ("work/Log.md:20-23", None, (15, 28)),
        ("Log#L20-L23", None, (15, 28)),
        ("log", 20, (15, 25)),
        ("[[Log]]", "20", (15, 25)),
        ("work/Log", "20–23", (20, 23)),
        ("Log.md:90", (20, 23), (15, 28)),
        ("Log", "[20, 23]", (15, 28)),
        ("Log", [20, 60], (20, 60)),
        ("Log", "280-999", (280, 300)),
    ],
)
def test_a_citation_is_taken_as_it_was_pasted(note, lines, shown, notes):
    notes.write({"work/Log.md": LOG})
    found = notes.read(note, lines)
    assert (found.path, found.lines, found.line_count) == ("work/Log.md", shown, 300)
    first, last = shown
    assert found.text.split("\n") == [
        f"work/Log.md:{first}-{last} of 300 lines",
        "3: ## 2025-03-03",
        *(f"{number}: - item {number}" for number in range(first, last + 1)),
    ]


def test_the_start_of_a_note_leads_to_all_the_rest(notes):
    notes.write({"Log.md": LOG, "Wide.md": "word " * 900})
    numbers, rest = set(), [None]
    while rest:
        text = notes.read("Log", rest[0], budget_tokens=100).text
        assert len(text) <= 400
        numbers |= set(map(int, re.findall(r"^(\d+): ", text, re.MULTILINE)))
        rest = re.findall(r"For the rest, read lines (\d+-300)", text)
    assert numbers == set(range(1, 301)) - {2}
    assert notes.read("Log:100", budget_tokens=30).lines == (98, 102)
    wide = notes.read("Wide").text
    assert (len(wide), wide.endswith("…\nThe line is cut short. Raise `budget_tokens`.")) == (2000, True)


def test_a_note_is_read_as_it_stood_and_never_from_the_disk(notes):
    notes.write({"Atlas.md": "owner:: Ana\n\nA plan of some length.", "Gone.md": "Tea."}, at="2025-01-01")
    notes.write({"Atlas.md": None, "Boreas.md": "owner:: Ana\n\nA plan of some length.", "Gone.md": None}, days=5)
    notes.write({"Boreas.md": "owner:: Raj", "New.md": "Milk."}, days=5)
    notes.put({"Boreas.md": "owner:: Cy"})
    assert notes.read("Boreas").text.endswith("1: owner:: Raj")
    for name in ("Atlas", "Boreas"):
        assert notes.read(name, known_at="2025-01-02").text.startswith("Atlas.md:1-3 of 3 lines\n1: owner:: Ana")
    assert notes.read("Gone", known_at="2025-01-02").text.endswith("Tea.")
    for name, known_at in (("Gone", None), ("New", "2025-01-02")):
        with pytest.raises(NotFoundError):
            notes.read(name, known_at=known_at)


@pytest.mark.parametrize(
    ("note", "lines", "said"),
    [
        ("a/Log", "many", "`lines` is “many”"),
        ("a/Log", 0, "`lines` is “0”"),
        ("a/Log:5-2", None, "`lines` is “5-2”"),
        ("a/Log", (1, 2, 3), "`lines` is “1-2-3”"),
        ("a/Log", 9, "has no line 9"),
        ("Log", None, "2 notes answer"),
        ("../Log.md", None, "outside the vault"),
        (" ", None, "`note` must be text"),
    ],
)
def test_bad_input_is_named(note, lines, said, notes):
    notes.write({"a/Log.md": "One.", "b/Log.md": "Two."})
    with pytest.raises(InvalidArgumentError, match=said):
        notes.read(note, lines)


def test_an_agent_reads_nothing_private_at_any_time(notes):
    work, private = "---\nscope: work\n---\n", "---\nscope: work\nvisibility: private\n---\n"
    zebra = f"{work}Zebra is here."
    first = dict.fromkeys(("Closed.md", "Deleted.md", "Ignored.md", "Moved.md"), zebra)
    first |= {"Opened.md": f"{private}Zebra.", "Atlas.md": f"{work}salary:: 91000\n\npassword: hunter2Hunter2x9"}
    notes.write(first | {"Home.md": "Zebra at home."}, at="2025-01-01")
    later = {"Closed.md": f"{private}Zebra.", "Deleted.md": None, "erstwhile.toml": 'ignore = ["Ignored.md"]'}
    later |= {"Moved.md": zebra.replace("work", "home"), "Opened.md": f"{work}Nothing now."}
    notes.write(later | {"Atlas.md": f"{work}<private>salary:: 91000</private>\n\npassword: hunter2Hunter2x9"}, days=5)
    assert "hunter2" in notes.read("Atlas").text
    with notes.outsider("work") as agent:
        for known_at in (None, "2025-01-02"):
            assert agent.read("Atlas", known_at=known_at).text.endswith("4: ⟦private⟧\n6: password: [REDACTED]")
            for name in ("Closed", "Deleted", "Ignored", "Moved", "Home", "Absent"):
                with pytest.raises(NotFoundError) as refusal:
                    agent.read(name, known_at=known_at)
                assert str(refusal.value).startswith(f"No indexed note is at “{name}”. Give its path")
        assert agent.read("Opened").text.endswith("Nothing now.")
        with pytest.raises(NotFoundError):
            agent.read("Opened", known_at="2025-01-02")


def test_an_agent_reads_no_note_that_repeats_others(notes):
    notes.write({"Atlas.md": "owner:: Ana"})
    notes.resolve("reject", notes.facts("Atlas")[0].id)
    assert "Ana" in notes.read("Erstwhile decisions").text
    with notes.outsider() as agent, pytest.raises(InvalidArgumentError, match="from other notes"):
        agent.read("Erstwhile decisions")


def test_the_command_prints_the_lines_as_text(notes, cli):
    notes.write({"Log.md": "# Log\n[bold]tea\x1b[2J"})
    assert (
        cli("read", "Log.md:2") == cli("read", "Log", "2") == "Log.md:1-2 of 2 lines\n1: # Log\n2: [bold]tea\ufffd[2J\n"
    )
    assert cli("read", "Log", "--json")["lines"] == [1, 2]
