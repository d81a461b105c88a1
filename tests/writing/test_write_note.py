"""`write_note` changes one section, and nothing else in or outside the vault."""

import io
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from erstwhile import DeniedError, InvalidArgumentError, StoreBusyError, VaultError
from erstwhile.operations.editing.sections import read_section, with_section
from systems import make_link


def edited(before, content="new", replace=True, section="Plan", sees_private=False):
    data = before if isinstance(before, bytes) else before.encode()
    after = with_section("A.md", data, read_section(section, content), replace, sees_private).data
    return after if isinstance(before, bytes) else after.decode()


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and ".erstwhile" not in file.parts}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "## Plan\n\nnew\n"),
        ("a", "a\n\n## Plan\n\nnew\n"),
        ("## Plan", "## Plan\n\nnew\n"),
        ("## Plan\nold\n\n%% kanban:settings\n{}\n%%", "## Plan\nnew\n\n%% kanban:settings\n{}\n%%"),
        ("## Plan\n## B\n", "## Plan\n\nnew\n\n## B\n"),
        ("# T  \n## Plan\nold\n### Sub\nold\n\n\n## B\nb ", "# T  \n## Plan\nnew\n\n\n## B\nb "),
        ("##  **plan** ##\n\nold\n# Top\n", "##  **plan** ##\n\nnew\n\n# Top\n"),
        ("Plan\n---\nold\n\nNext\n====\n", "Plan\n---\nnew\n\nNext\n====\n"),
        ("## Plan\n```\n## B\n```\n> ## B\n\n## B\n", "## Plan\nnew\n\n## B\n"),
        ("a[^1]\n\n## Plan\nold[^2]\n\n[^2]: mine\n[^1]: theirs\n", "a[^1]\n\n## Plan\nnew\n\n[^1]: theirs\n"),
        ("## Plan <private>x</private>\nold\n", "## Plan <private>x</private>\nold\n\n## Plan\n\nnew\n"),
        ("<private>a</private>\n## Plan\nold\n", "<private>a</private>\n## Plan\nnew\n"),
    ],
)
def test_replacing(before, after):
    assert edited(before) == after


@pytest.mark.parametrize(
    "before",
    [
        "# Plan\nold\n",
        "### Plan\nold\n",
        "```\n## Plan\n```\n",
        "<!--\n## Plan\n-->\n",
        "%%\n## Plan\n%%\n",
        "<private>\n## Plan\nold\n</private>\n",
        "---\n## Plan\na: b\n---\n",
        "- item\n  ## Plan\n",
    ],
)
def test_what_only_looks_like_the_section_is_left_alone(before):
    assert edited(before) == before + "\n## Plan\n\nnew\n"


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        ("## Plan\nold\n\n## B\n", "new", "## Plan\nold\n\nnew\n\n## B\n"),
        ("## Plan\n- a", "- b", "## Plan\n- a\n- b\n"),
        ("## Plan\n|a|\n|-|\n## B\n", "|b|", "## Plan\n|a|\n|-|\n|b|\n\n## B\n"),
        ("## Plan\nold\n\n### 2020-01-01\nx\n", "new", "## Plan\nold\n\nnew\n\n### 2020-01-01\nx\n"),
        ("## Plan\n### A\nx\n", "### B\ny", "## Plan\n### A\nx\n\n### B\ny\n"),
        ("## Plan\n<private>\n## B\n</private>\n", "new", "## Plan\n<private>\n## B\n</private>\n\nnew\n"),
    ],
)
def test_adding_to_a_section(before, content, after):
    assert edited(before, content, replace=False) == after


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_note_keeps_its_byte_order_mark_and_line_ends(end):
    def note(text):
        return f"\ufeff## Plan\n{text}\n\n## Cafe\u0301\u2028\nx".replace("\n", end).encode()

    assert edited(note("old"), "née\r\n😀") == note("née\n😀")


def test_an_older_encoding_is_never_mixed_with_another():
    for before in (b"caf\xe9\n", "## Plan\n".encode("utf-16-le"), b"\xff\xfe#"):
        with pytest.raises(VaultError, match="UTF-8"):
            edited(before, "née")


@pytest.mark.parametrize(
    ("before", "asked", "error", "cause"),
    [
        ("## Plan\na <private>b</private>\n", {}, DeniedError, "holds private text"),
        ("## Plan\n<private>\n## B\nb</private>\n## C\n", {}, DeniedError, "holds private text"),
        ("## Plan\na\n## Plan\nb\n", {}, InvalidArgumentError, "lines 1, 3"),
        ("```\ncode\n", {}, VaultError, "is open"),
        ("<private>a\n", {}, VaultError, "is open"),
        ("## Plan\n<!-- a\n", {"replace": False}, VaultError, "is open"),
        ("## Plan\n<private>a\n", {"replace": False}, VaultError, "is open"),
        ("a %% b\n## Plan\nold\n", {"content": "c %% d"}, VaultError, "is open"),
        ("", {"content": "a\n## B"}, InvalidArgumentError, "Line 2"),
        ("", {"content": "B\n==="}, InvalidArgumentError, "Line 1"),
        ("", {"content": "```\na"}, InvalidArgumentError, "open"),
        ("", {"content": "<private>a"}, InvalidArgumentError, "open"),
        ("", {"content": "a\0"}, InvalidArgumentError, "control character"),
        ("", {"content": "a" * 100_001}, InvalidArgumentError, "100,000"),
        ("", {"section": "A\n## B"}, InvalidArgumentError, "one line"),
        ("", {"section": " "}, InvalidArgumentError, "one line"),
    ],
)
def test_what_could_harm_the_note_is_refused(before, asked, error, cause):
    with pytest.raises(error, match=cause):
        edited(before, **asked)


def test_on_random_notes_no_other_section_and_no_secret_is_lost():
    pieces = ["## Plan", "### Sub", "text", "", "- a", "```", "<private>", "</private>", "<!--", "-->", "---", "> q"]
    chance, made = random.Random(5), 0
    for _ in range(1500):
        body = "".join(f"{chance.choice(pieces)}\n" for _ in range(chance.randrange(8)))
        before = f"# Top\n\n{body}<private>secret</private>\n\n## Last\nend\n"
        content, replace = "\n".join(chance.choices(pieces[1:], k=2)) + "\nnew", chance.random() < 0.5
        try:
            after = edited(before, content, replace)
        except (InvalidArgumentError, VaultError, DeniedError):
            continue
        made += 1
        assert after.startswith("# Top\n\n")
        assert all(kept in after for kept in ("<private>secret</private>\n", "## Last\nend\n", "new\n"))
        rest = iter(after.split("\n"))
        assert replace or all(line in rest for line in before.split("\n"))
    assert made > 200


def test_a_write_is_seen_by_the_next_query_and_what_it_replaced_stays_in_the_log(notes):
    notes.put({"Atlas.md": "# Atlas\n\n## Facts\nstatus:: active\n"})
    written = notes.write_note("atlas", "Facts", "status:: paused", replace=True, frontmatter={"a": 1})
    assert (written.path, written.status, written.lines) == ("Atlas.md", "replaced", (3, 4))
    assert "left out" in written.warnings[0]
    assert (notes.values("Atlas", "status"), notes.health().revisions) == (["paused"], 2)
    assert notes.write_note(notes.path / "Atlas.md", "Facts", "status:: paused", True).status == "unchanged"


def test_a_new_note_gets_its_frontmatter_and_scope(notes):
    fields = {"title": "a: b # c", "tags": ["x", 2]}
    assert notes.write_note("new/v1.2", "Facts", "owner:: Ana", frontmatter=fields, scope="work").status == "created"
    expected = "---\ntitle: 'a: b # c'\ntags:\n- x\n- 2\nscope: work\n---\n\n## Facts\n\nowner:: Ana\n"
    assert (notes.path / "new/v1.2.md").read_text() == expected
    assert [fact.object for fact in notes.facts(predicate="owner", scope="work")] == ["Ana"]
    for wrong in ({"a": {"b": 1}}, {"a": "b\n---"}, {"erstwhile": "decisions"}, {"scope": "home"}, ["a"]):
        with pytest.raises(InvalidArgumentError):
            notes.write_note("B.md", "S", "x", frontmatter=wrong, scope="work")
    with pytest.raises(InvalidArgumentError, match="not in the scope"):
        notes.write_note("new/v1.2.md", "S", "x", scope="home")


def test_a_name_finds_its_file_however_its_accents_are_stored(notes):
    notes.put({"Cafe\u0301/Zoe\u0308.md": "a\n"})
    assert notes.write_note("Café/Zoë.md", "S", "x").status == "added"
    assert len(files(notes.path)) == 1


@pytest.mark.parametrize("path", ["job-sites/Site Plan.md", "Job Sites/site_plan", "job-sites/site-plan.markdown"])
def test_another_spelling_of_a_name_makes_no_twin(notes, path):
    notes.put({"job-sites/site-plan.md": "a\n"})
    done = notes.write_note(path, "S", "x")
    assert (done.path, done.status, len(files(notes.path))) == ("job-sites/site-plan.md", "added", 1)
    assert "as job-sites/site-plan.md" in done.warnings[0]


@pytest.mark.parametrize("path", ["Site Plan.md", "site-plan.md", "The site plan.md", "_site-plan.md", "1 2.md"])
def test_a_name_of_its_own_is_written_as_given(notes, path):
    notes.put({"Site Plan.md": "a\n", "site-plan.md": "b\n", "1-2.md": "c\n"})
    done = notes.write_note(path, "S", "x")
    assert (done.path, done.warnings) == (path, [])


def test_no_path_leaves_the_vault_or_reaches_what_is_no_note(notes, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/A.md").write_text("theirs")
    notes.write({"erstwhile.toml": 'ignore = ["drafts/"]', "drafts/A.md": "a", "Real.md": "a", "Folder.md/x.md": "a"})
    make_link(notes.path / "link", tmp_path / "outside")
    make_link(notes.path / "Link.md", tmp_path / "outside/A.md")
    before = files(tmp_path)
    paths = (
        "../A.md ..\\A.md a/../../A.md .obsidian/A.md .erstwhile/A.md a/.git/A.md .A.md erstwhile.toml a.py a/ C:/A.md"
    )
    more = "link/A.md link/B.md Link.md drafts/A.md DRAFTS/a.md templates/A.md nul.md a:b.md Real.md/A.md Folder.md"
    for path in (*paths.split(), *more.split(), str(tmp_path / "A.md"), "Erstwhile decisions.md", "", "a\0", "a" * 300):
        with pytest.raises((InvalidArgumentError, VaultError)):
            notes.write_note(path, "S", "x")
    assert files(tmp_path) == before


def test_an_agent_cannot_touch_or_make_private_what_is_the_users(notes):
    secret = "---\nvisibility: private\n---\n## S\npay\n"
    notes.write(
        {"Pay.md": secret, "Old.md": "## S\nwords that the user wanted gone", "A.md": "## S\na <private>b</private>"}
    )
    notes.purge("Old.md", confirm=True)
    before = files(notes.path)
    with notes.outsider() as agent:
        for path in ("Pay.md", "Old.md", "A.md", "CLAUDE.md", "x/agents.md"):
            with pytest.raises(DeniedError):
                agent.write_note(path, "S", "x", replace=True)
        with pytest.raises(InvalidArgumentError, match="visibility"):
            agent.write_note("A.md", "T", "visibility:: private")
    assert files(notes.path) == before
    assert [notes.write_note(path, "S", "x", replace=True).status for path in ("Pay.md", "A.md")] == ["replaced"] * 2


def test_a_note_in_the_place_of_a_private_one_brings_none_of_it_back(notes):
    notes.write({"Pay.md": "---\nvisibility: private\n---\n## S\nbudget:: 40k\n", "A.md": "a"})
    notes.write({"Pay.md": None}, days=1)
    with notes.outsider() as agent:
        agent.write_note("Pay.md", "S", "owner:: Ana")
        assert "40k" not in str([agent.facts(history=True), agent.facts(known_at="2025-06-10"), agent.changes("2020")])


def test_writers_at_once_lose_nothing(notes):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: notes.write_note("Log.md", "Log", f"- {number}"), range(12)))
    assert sorted((notes.path / "Log.md").read_text().split("\n")[2:-1]) == sorted(f"- {n}" for n in range(12))


def test_a_busy_indexer_either_stops_a_write_or_is_only_mentioned(notes):
    notes.write({"A.md": "## S\nold\n"})
    with notes.context.database.indexing(wait=0):
        with pytest.raises(StoreBusyError):
            notes.write_note("A.md", "S", "new", replace=True, wait=0)
        assert "not indexed yet" in notes.write_note("B.md", "S", "new", wait=0).warnings[0]
    assert (notes.path / "A.md").read_text() == "## S\nold\n"


def test_the_command(cli, notes, monkeypatch):
    assert "Made the note: A.md:5-7" in cli("write-note", "A", "Plan", "- one", "--frontmatter", "type=project")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeff- née\r\n".encode())))
    assert cli("write_note", "A", "Plan", "--json")["status"] == "extended"
    assert "No text" in cli("write-note", "A", "Plan", "--replace", code=2)
    assert "no option" in cli("write-note", "A", "Plan", "--replce", code=2)
    assert (notes.path / "A.md").read_text("utf-8") == "---\ntype: project\n---\n\n## Plan\n\n- one\n- née\n"


def test_a_refusal_tells_an_agent_as_little_as_it_can(notes):
    notes.write({"PayRise.md": "---\nvisibility: private\n---\n", "Home.md": "---\nscope: home\n---\n", "a.png": b"x"})
    paths = ["Erstwhile memory/private/2025-06-10", "erstwhile private decisions", "payrise.md/x", "a.png/x", "hr/cuts"]
    notes.write({"erstwhile.toml": 'ignore = ["hr/"]', "hr/Cuts.md": "x"})

    def refusal(path):
        with notes.outsider("default") as agent, pytest.raises((DeniedError, InvalidArgumentError)) as raised:
            agent.write_note(path, "S", "x")
        return str(raised.value)

    assert refusal("payrise") == refusal("home")
    before = list(map(refusal, paths))
    notes.remember("A secret.", "chat", visibility="private")
    notes.write(
        {"PayRise.md": None, "hr/Cuts.md": None, "Erstwhile private decisions.md": "---\nvisibility: private\n---\n"}
    )
    assert list(map(refusal, paths)) == before


def test_an_addition_does_not_wait_for_another_indexer_and_a_replacement_does(notes):
    notes.write({"A.md": "## S\nold\n"})
    with notes.outsider() as other, other.context.database.indexing(None):
        assert "not indexed yet" in notes.write_note("A", "S", "more", wait=0).warnings[0]
        with pytest.raises(StoreBusyError):
            notes.write_note("A", "S", "new", replace=True, wait=0)
    notes.index()
    assert [hit.text for hit in notes.search("more")] == ["more"]
