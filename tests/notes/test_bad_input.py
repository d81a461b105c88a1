"""Files as they really arrive. One bad note never stops the rest."""

import codecs
import os
import shutil
import subprocess
import unicodedata

import pytest

from bad_notes import LAUGHS
from erstwhile import InvalidArgumentError, Vault, VaultError
from erstwhile_extractors.markdown import limits
from systems import ON_WINDOWS, make_link

CLEAN = "---\nowner: Zoë Müller\ndue: 2025-07-23\n---\n# Café\n\n- Uses Redis\n- Café’s budget is €40k\n"
FACTS = ["Café | budget | €40k", "Café | due | 2025-07-23", "Café | owned_by | Zoë Müller", "Café | uses | Redis"]
GOOD = {"Good.md": "status:: active"}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "clean": ("Café.md", CLEAN.encode()),
        "BOM": ("Café.md", codecs.BOM_UTF8 + CLEAN.encode()),
        "CRLF": ("Café.md", CLEAN.replace("\n", "\r\n").encode()),
        "CR": ("Café.md", CLEAN.replace("\n", "\r").encode()),
        "decomposed": (decomposed("Café.md"), decomposed(CLEAN).encode()),
        ".MD": ("Café.MD", CLEAN.encode()),
        ".markdown": ("Café.markdown", CLEAN.encode()),
        "trailing spaces": ("Café.md", CLEAN.replace("\n", "  \t \n").encode()),
        "no-break spaces": ("Café.md", CLEAN.replace("Uses Redis", "Uses\xa0Redis").encode()),
        "a stray NUL": ("Café.md", CLEAN.replace("Redis", "Redis\0").encode()),
        "another date": ("Café.md", CLEAN.replace("2025-07-23", "23 July 2025").encode()),
    }.values(),
)
def test_the_same_facts_as_the_clean_file(name, data, notes):
    assert notes.write({name: data}).problems == []
    assert notes.triples() == FACTS
    assert notes.facts("Café", "uses")[0].sources[0].lines == (7, 7)
    assert (notes.path / name).read_bytes() == data


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    {
        "too large": (b"x" * (limits.MAX_NOTE_BYTES + 1), 1, "larger than 5 MB"),
        "binary": (bytes(range(128)) * 4, 1, "not UTF-8"),
        "deep quotes": (b"> " * 5000 + b"x", 1, "nest more than 100"),
        "endless line": (b"word " * 50_000, 1, "20,000 characters"),
        "deep YAML": (b"---\na: " + b"[" * 100 + b"]" * 100 + b"\n---\n", 2, "30 levels"),
        "YAML laughs": (f"---\n{LAUGHS}---\n".encode(), 2, "20,000 values"),
        "YAML cycle": (b"---\na: &a [*a]\n---\n", 2, "20,000 values"),
        "YAML aliases": (b"---\na: &a x\nb: [" + b"*a, " * 300 + b"]\n---\n", 2, "200 YAML aliases"),
        "deep TOML": (b"+++\n" + b"a." * 5000 + b"a = 1\n+++\n", 2, "30 levels"),
        "endless value": (b"---\nsee: " + b"[[a]] " * 5000 + b"\n---\n", 2, "20,000 characters"),
        "broken YAML": (b"---\nid: 1\nsummary: a: b\n---\n", 3, "not valid YAML"),
        "broken TOML": (b"+++\nid = 1\nowner = Ana\n+++\n", 3, "not valid TOML"),
        "unclosed": (b"---\ntags: a\n\ntext", 1, "never closed"),
    }.values(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_note_is_reported_with_its_line(data, line, cause, notes):
    notes.write({"Bad.md": data, **GOOD})
    (problem,) = notes.index().problems
    assert (problem.path, problem.line) == ("Bad.md", line)
    assert cause in problem.message
    assert problem.remedy
    assert notes.triples() == ["Good | status | active"]


@pytest.mark.parametrize(
    ("front", "lines"),
    [
        ("---\nauthor: @ana\nstatus: Draft\n---", [2]),
        ("---\nauthor: [Ana\nstatus: Draft\n---", [2]),
        ('---\nauthor: "Ana\nstatus: Draft\n---', [2]),
        ("---\nauthor Ana\nstatus: Draft\n---", [2]),
        ("---\nstatus: Draft\nauthor Ana\nsummary: a: b\n  c\n---", [3, 4]),
        ("---\nmeta:\n  author: @ana\n  status: Draft\n---", [3]),
        ("---\nauthors:\n- @ana\nstatus: Draft\n---", [3]),
        ('+++\nauthor = Ana\nstatus = "Draft"\n+++', [2]),
    ],
)
def test_a_bad_line_of_frontmatter_hides_no_other(front, lines, notes):
    assert [problem.line for problem in notes.write({"Atlas.md": front}).problems] == lines
    assert notes.triples() == ["Atlas | status | Draft"]


def test_a_line_that_goes_bad_keeps_its_value_while_the_others_change(notes):
    notes.write({"Atlas.md": "---\nowner: Ana\nstatus: Draft\nbudget: 5\n---"})
    notes.write({"Atlas.md": "---\nowner: [Ana\nstatus: Final\n---"}, days=3)
    assert (notes.values("Atlas"), notes.disputes()) == (["Ana", "Final"], [])


@pytest.mark.parametrize("marker", ["visibility: [private", 'visibility: "private', "a: b: c\n  visibility: private"])
def test_a_private_marker_on_a_bad_line_still_counts(marker, notes):
    notes.write({"Atlas.md": f"---\nstatus: Draft\n{marker}\n---"})
    assert notes.values("Atlas") == ["Draft"]
    with notes.outsider() as agent:
        assert agent.triples() == []


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("", "budget:: {}", ""),
        ("---\n", "budget: {}", "---\n"),
        ("| Service | Status | Budget |\n|-|-|-|\n", "| Atlas | | {} |", ""),
    ],
)
@pytest.mark.parametrize("kept", ["5", "7"])
def test_the_sides_of_a_merge_conflict_are_disputed_until_one_is_kept(before, line, after, kept, notes):
    def write(*lines):
        text = "".join(f"{line.format(each) if each.isdigit() else each}\n" for each in lines)
        return notes.write({"Atlas.md": before + text + after}, days=3)

    write("5")
    (problem,) = write("<<<<<<< HEAD", "5", "||||||| base", "3", "=======", "7", ">>>>>>> other").problems
    assert (problem.kind, problem.line) == ("merge-conflict", before.count("\n") + 1)
    assert (notes.values("Atlas"), notes.disputes()) == (["5", "7"], [("value", "Atlas", "budget")])
    assert write(kept).problems == []
    assert (notes.values("Atlas"), notes.disputes()) == ([kept], [])


def test_a_conflict_in_a_code_block_is_only_shown(notes):
    assert notes.write({"Git.md": "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```"}).problems == []


def test_a_note_that_is_only_named_like_a_template_is_reported(notes):
    text = "---\ntype: project\nowner: {}\n---\n"
    templates = {"Project template.md": text.format("Ana"), "Client template.md": text.format("")}
    (problem,) = notes.write({"Invoice template.md": text.format("Ana"), **templates}).problems
    assert (problem.path, '"!Invoice template.md"' in problem.remedy) == ("Invoice template.md", True)
    with notes.outsider() as agent:
        assert agent.health().problems == []
    assert notes.write({"erstwhile.toml": 'ignore = ["!Invoice template.md"]'}).problems == []
    assert notes.triples() == ["Invoice template | owned_by | Ana"]


@pytest.mark.parametrize("encoding", ["cp1250", "iso-8859-2", "utf-16", "utf-16le"])
def test_another_encoding_is_named_with_a_command_that_converts_it(encoding, notes):
    name = "-Ana's café.md"
    notes.write({name: "owner:: Ana Ruiz"})
    (problem,) = notes.write({name: "owner:: Łukasz Żak\n".encode(encoding)}, days=3).problems
    assert (problem.kind, "not UTF-8" in problem.message) == ("encoding", True)
    assert [fact.object for vault in (notes, notes.outsider()) for fact in vault.facts()] == ["Ana Ruiz"] * 2
    if not shutil.which("iconv"):
        pytest.skip("iconv is not installed")
    subprocess.run(problem.remedy.split("`")[1].replace("ENCODING", encoding), shell=True, cwd=notes.path, check=True)
    assert (notes.index().problems, [fact.object for fact in notes.facts()]) == ([], ["Łukasz Żak"])


def test_a_note_that_becomes_unreadable_keeps_its_facts(notes):
    notes.write(GOOD)
    notes.write({"Good.md": b"\0\1\2\3" * 2 + b"binary data"}, days=3)
    assert notes.values("Good") == ["active"]


def test_a_fault_in_an_extractor_costs_one_note_nothing(notes, monkeypatch):
    notes.write(GOOD)
    monkeypatch.setattr("erstwhile_extractors.reading.read_outline", lambda note: 1 / 0)
    report = notes.write({"Good.md": "status:: active\nmore"}, days=3)
    assert [problem.kind for problem in report.problems] == ["internal"]
    assert notes.values("Good") == ["active"]


def test_what_is_not_a_note_is_ignored(notes):
    skipped = (
        ".trash/A.md",
        "Templates/B.md",
        "Meeting Template.md",
        "node_modules/C.md",
        "drafts/D.md",
        "Blueprints/E.md",
        "F.txt",
    )
    files = dict.fromkeys((*skipped, "Email template migration.md", "kept/template.md"), "status:: active")
    files |= {
        "erstwhile.toml": 'ignore = ["drafts/", "!kept/template.md"]',
        ".obsidian/templates.json": '{"folder": "Blueprints"}',
    }
    notes.write(files)
    assert [fact.subject for fact in notes.facts()] == ["Email template migration", "template"]


def test_what_is_not_a_note_is_ignored_with_no_pattern_of_the_user(notes):
    skipped = ("a/node_modules/A.md", "logseq/bak/B.md", "C.excalidraw.md", "Forms [old]/D.md")
    kept = ("my_node_modules/E.md", "a/logseq/bak/F.md", "G.excalidraw.md.md", "a/Forms [old]/H.md", "Forms o/I.md")
    settings = {".obsidian/templates.json": '{"folder": "Forms [old]"}'}
    notes.write(dict.fromkeys((*skipped, *kept), "status:: active") | settings)
    assert {fact.sources[0].path for fact in notes.facts()} == set(kept)


def test_links_out_of_the_vault_are_not_followed(notes, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/Secret.md").write_text("status:: hidden")
    make_link(notes.path / "Secret.md", tmp_path / "outside/Secret.md")
    make_link(notes.path / "folder", tmp_path / "outside")
    make_link(notes.path / "loop", notes.path)
    if not ON_WINDOWS:
        os.mkfifo(notes.path / "Pipe.md")
    report = notes.write(GOOD)
    assert [(problem.path, problem.kind) for problem in report.problems] == [("Secret.md", "link"), ("folder", "link")]
    assert notes.triples() == ["Good | status | active"]


def test_a_missing_vault_is_an_error(notes, tmp_path):
    with pytest.raises(VaultError, match="does not exist"):
        Vault(tmp_path / "nowhere")
    notes.write(GOOD)
    notes.let_go()
    shutil.rmtree(notes.path)
    with pytest.raises(VaultError, match="does not exist"):
        notes.index()
    assert not notes.path.exists()


def test_a_suddenly_empty_vault_is_no_mass_deletion(notes):
    notes.write(GOOD)
    with pytest.raises(VaultError, match="allow-empty"):
        notes.write({"Good.md": None})
    assert notes.values("Good") == ["active"]
    assert notes.index(allow_empty=True).deleted == 1
    assert notes.values("Good") == []


def test_a_folder_that_cannot_be_listed_is_not_deleted(notes, monkeypatch):
    notes.write({"locked/Atlas.md": "status:: paused", **GOOD})
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert [problem.kind for problem in notes.index().problems] == ["unreadable"]
    assert notes.values("Atlas") == ["paused"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("ignor = []", "Did you mean `ignore`"),
        ("ignore = 3", "not a list"),
        ('date_order = "ymd"', "dmy or mdy"),
        ('db = "/elsewhere"', "cannot be set"),
        ('model = "nowhere"', "cannot be set"),
        ('share_deleted = "yes"', "true or false"),
        ("ignore = [", "cannot be read"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause, notes, monkeypatch):
    monkeypatch.delenv("ERSTWHILE_MODEL", raising=False)
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.write({"erstwhile.toml": settings})
