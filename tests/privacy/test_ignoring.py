"""What git or `ignore` leaves out is not read."""

from random import Random

import pytest

from erstwhile import InvalidArgumentError, Vault
from erstwhile.indexing.scan import scan_vault
from git_notebook import GitNotebook
from transcripts import claude, write_lines

NOTE = "status:: active\n"
PARTS = ("a", "b", "ab", "A", "a b", "#a", "!a", "éé")
GLOBS = ("a", "b", "ab", "*", "**", "a*", "?", "[ab]", "[!a]", "a b", "\\#a", "\\!a", "éé", "a.md", "*.md", "?.md")


@pytest.fixture
def notes(tmp_path):
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook


def read(root):
    with Vault(root) as vault:
        vault.index()
        return sorted({hit.path for hit in vault.search("active", limit=100)})


@pytest.mark.parametrize("has_repository", [True, False])
def test_what_git_ignores_is_left_out_and_told_once(notes, has_repository):
    if has_repository:
        notes.init()
    hidden = {"secrets.md": "key:: Zanzibar", "me.local.md": NOTE, "build/docs/Atlas.md": "owner:: Zanzibar"}
    report = notes.write({".gitignore": "secrets.md\n*.local.md\nbuild/\n", "Atlas.md": "owner:: Ana Ruiz", **hidden})
    assert (notes.triples(), notes.disputes()) == (["Atlas | owned_by | Ana Ruiz"], [])
    (told,) = report.warnings
    assert "Left out 3 notes" in told
    assert notes.index().warnings == []
    setting = told.partition("put ")[2].removesuffix(" in erstwhile.toml.")
    assert "Left out 2 notes" in notes.write({"erstwhile.toml": setting}).warnings[0]
    assert notes.health().notes == 2


@pytest.mark.parametrize("seed", range(25))
def test_the_same_files_are_ignored_as_by_git(seed, notes):
    random = Random(seed)

    def pattern():
        path = "/".join(random.choices(GLOBS, k=random.choice([1, 1, 1, 2, 3])))
        return random.choice(["", "", "", "/", "!", "!", "!/"]) + path + random.choice(["", "", "/", " "])

    paths = {"/".join(random.choices(PARTS, k=random.randint(1, 4))) + ".md" for _ in range(150)}
    lists = (".gitignore", "a/.gitignore", "b/a/.gitignore", ".git/info/exclude")
    notes.init().put(dict.fromkeys(paths, NOTE) | {file: "\n".join(pattern() for _ in range(3)) for file in lists})
    listed = notes.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
    assert set(scan_vault(notes.path, ()).files) == {path for path in listed if path.endswith(".md")}


def test_the_users_own_list_counts_and_case_as_the_repository_has_it(notes, tmp_path, monkeypatch):
    (tmp_path / "mine").write_text("*.local.md")
    (tmp_path / "config").write_text(f"[core]\n\texcludesFile = {(tmp_path / 'mine').as_posix()}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    notes.init().git("config", "core.ignorecase", "true")
    notes.put(
        {".gitignore": b"\xef\xbb\xbfhr/\r\n# caf\xe9\r\n"} | dict.fromkeys(("HR/a.md", "a.local.md", "a.md"), NOTE)
    )
    assert read(notes.path) == ["a.md"]


@pytest.mark.parametrize("blanket", ["notes/", "/notes", "*", "notes/*", "notes/**", "*.md", "docs/", "docs/**/notes"])
def test_a_vault_that_an_outer_repository_ignores_is_read(blanket, notes):
    vault = "docs/notes" if "docs" in blanket else "notes"
    files = dict.fromkeys((f"{vault}/{name}" for name in ("a.md", "sub/b.md", "c.local.md")), NOTE)
    notes.init().put({".gitignore": f"{blanket}\n*.local.md\n", **files})
    assert read(notes.path / vault) == ["a.md", "sub/b.md"]


def test_a_vault_that_keeps_itself_out_of_a_repository_is_read(notes):
    notes.init().put({"memory/.gitignore": "# mine\n*\n!.gitignore\n", "memory/a.md": NOTE})
    assert read(notes.path / "memory") == ["a.md"]


def test_an_exception_to_ignore_brings_back_nothing_that_git_ignores(notes):
    settings = {"erstwhile.toml": 'ignore = ["*", "!*/", "!work/**"]', ".gitignore": "secrets.md"}
    notes.put(settings | dict.fromkeys(("a.md", "work/b.md", "work/secrets.md"), NOTE))
    assert read(notes.path) == ["work/b.md"]


def test_own_notes_stay_out_of_git_if_they_should_and_are_read_anyway(notes, tmp_path):
    notes.init().commit({".gitignore": "*.log", "Osprey.md": "visibility:: private\n\nowner:: Ana Ruiz"})
    notes.remember("A raise is due.", "chat", visibility="private")
    notes.remember("Tea is black.", "chat")
    notes.resolve("reject", notes.facts("Osprey")[0].id)
    notes.import_from("claude-code", write_lines(tmp_path / "s1.jsonl", claude(("user", "Why the marmalade?"))))
    notes.git("add", "-A")
    staged = notes.git("diff", "--cached", "--name-only").split("\n")
    assert staged == [".gitignore", f"Erstwhile memory/{notes.now:%Y-%m-%d}.md"]
    assert (len(notes.recall().facts), bool(notes.search("marmalade")), notes.facts("Osprey")) == (2, True, [])
    assert notes.index().warnings == []

    file = notes.path / "Erstwhile conversations/.gitignore"
    file.write_text(file.read_text().replace("*", "# *"))
    notes.import_from("claude-code", write_lines(tmp_path / "s2.jsonl", claude(("user", "Quince?"), session="s2")))
    notes.git("add", "-A")
    assert notes.git("diff", "--cached", "--name-only").count("conversations/2025") == 2


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("./diary", "diary/a.md"),
        (".\\diary\\", "diary/a.md"),
        ("work\\secret", "work/secret/a.md"),
        ("work\\*.md", "work/a.md"),
        ("hr/", "HR/a.md"),
        (" HR/ ", "old/hr/a.md"),
        ("Diary", "diary.md"),
        ("[private]/", "[private]/a.md"),
        ("#journal", "#journal/a.md"),
        ("Zoe\u0308", "Zoë/a.md"),
        ("{vault}/diary", "diary/a.md"),
    ],
)
def test_a_pattern_matches_as_it_was_meant(pattern, path, notes):
    report = notes.write(
        {"erstwhile.toml": f"ignore = ['{pattern.format(vault=notes.path)}']", path: NOTE, "b.md": NOTE}
    )
    assert (report.problems, read(notes.path)) == ([], ["b.md"])


def test_a_pattern_that_matches_nothing_is_reported_to_the_owner(notes):
    files = dict.fromkeys(("diary/a.md", "old/x/a.md", "a.png", ".trash/a.md"), NOTE)
    patterns = 'ignore = ["dairy/", "old/", "old/x", "*.png", ".trash", "!kept.md"]'
    (problem,) = notes.write({"erstwhile.toml": patterns, **files}).problems
    assert (problem.path, "“dairy/” matches nothing" in problem.message) == ("erstwhile.toml", True)
    assert notes.outsider().health().problems == []


def test_ignore_holds_from_the_vaults_parent_and_in_its_folders(notes, tmp_path):
    files = dict.fromkeys(("a.md", "hr/a.md", "work/b.md", "work/secret/c.md"), NOTE)
    notes.put({"erstwhile.toml": 'ignore = ["hr/", "work/secret"]', **files})
    assert read(tmp_path) == ["vault/a.md", "vault/work/b.md"]
    assert read(notes.path / "work") == ["b.md"]
    with pytest.raises(InvalidArgumentError, match="ignored by “hr/”"):
        read(notes.path / "hr")
    notes.put({"hr/erstwhile.toml": ""})
    assert read(notes.path / "hr") == ["a.md"]


def test_what_an_inner_vault_keeps_from_the_llm_is_not_sent(notes, llm):
    files = {"inner/hr/a.md": "Zora hangs her hat in Zagreb.", "inner/b.md": "Ana hangs her hat in Lisbon."}
    notes.write({"inner/erstwhile.toml": '[llm]\nexclude = ["hr"]', **files})
    notes.infer()
    assert ("Lisbon" in llm.sent, "Zagreb" in llm.sent) == (True, False)


def test_a_vault_cannot_name_the_model_to_load(notes):
    with pytest.raises(InvalidArgumentError, match=r"`model` cannot be set.*ERSTWHILE_MODEL"):
        notes.write({"erstwhile.toml": 'model = "models/en"'})


def test_a_private_decision_does_not_make_a_vault_that_is_out_of_git_unread(notes):
    notes.put({".gitignore": "*\nErstwhile private decisions.md\n", "Atlas.md": NOTE})
    assert read(notes.path) == ["Atlas.md"]


def test_an_outer_list_that_names_exceptions_in_the_vault_holds(notes):
    notes.init().put({".gitignore": "docs/*\n!docs/open/\n", "docs/Pay.md": NOTE, "docs/open/Atlas.md": NOTE})
    assert read(notes.path / "docs") == ["open/Atlas.md"]


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_a_vaults_list_holds_in_its_folders_with_no_repository(notes, line_end):
    notes.write({".gitignore": f"tmp{line_end}Pay.md", "hr/Pay.md": NOTE, "hr/Atlas.md": NOTE})
    assert read(notes.path / "hr") == ["Atlas.md"]


def test_an_exception_brings_a_folders_content_back_or_is_reported(notes):
    notes.put({".gitignore": "out/*\nbuild/\nPay.md\n", "erstwhile.toml": 'ignore = ["!out/", "!build/Keep.md"]'})
    (problem,) = notes.write({"out/Atlas.md": NOTE, "out/Pay.md": NOTE, "build/Keep.md": NOTE}).problems
    assert (read(notes.path), "!build/Keep.md" in problem.message) == (["out/Atlas.md"], True)
