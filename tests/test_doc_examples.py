"""Each page of the docs is followed from top to bottom, in a scratch home whose ~/notes is the example vault.

| on a page | here |
|---|---|
| a `sh` block | Each line is run, or checked as far as `doc_shell` can. |
| a `console` block | The same, and the output is compared. |
| a `python` block | It is run, and prints what the `output` block below it shows. |
| a `markdown` or `toml` block under "`FILE`:" | It is saved there, and must be read without a problem. |
| a table headed "`erstwhile …`" | Each command answers with the words in bold. |
| a table with a column "in `NOTE`" | Each cell, as that note, gives the facts beside it. |
| any other block | It needs an entry in `SPECIAL`, `RUN_ELSEWHERE` or `DIAGRAMS`. |
"""

import json
import os
import re
import shutil
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from cyclopts import CycloptsError

import transcripts
from doc_pages import PAGES, ROOT, Block, page_named, read_page
from doc_shell import Shell
from erstwhile import InvalidArgumentError, Vault
from erstwhile.core.context import Access
from erstwhile.core.settings.environment import cache_folder
from erstwhile.core.settings.imports import folders_for
from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.cli.app import run
from erstwhile.operations.opening import open_vault
from erstwhile.operations.review import propose
from notebook import Notebook
from stdio_server import converse

CONFIG = "~/.config/erstwhile/config.toml"
MOVERS = re.compile(r"XDG_.*|(LOCAL)?APPDATA|CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME|.*_API_KEY")


@pytest.fixture(scope="module")
def example_vault(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    assert run(["demo", "--vault", str(folder), "--json"]) == 0
    return folder


@pytest.fixture
def shell(example_vault, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ERSTWHILE_CACHE", str(cache_folder()))
    for name in filter(MOVERS.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("ERSTWHILE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("ERSTWHILE_CONFIG", CONFIG)
    monkeypatch.setenv("ERSTWHILE_OFFLINE", "1")
    monkeypatch.setenv("COLUMNS", "160")
    (config := Path(CONFIG).expanduser()).parent.mkdir(parents=True)
    config.touch()
    conversation = transcripts.claude(("user", "Move the retries."), ("assistant", transcripts.edit("src/retry.py")))
    transcripts.write_lines(tmp_path / ".claude/projects/atlas/s1.jsonl", conversation)
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(shutil.copytree(example_vault, tmp_path / "notes"))
    return Shell(tmp_path / "checkout", monkeypatch, capsys)


def notes():
    return Vault("~/notes")


def check_briefing(shell, block):
    def briefing():
        event = json.dumps({"cwd": str(Path.home() / "code/billing-service")})
        reply = shell.erstwhile(["hook", "SessionStart", "--vault", str(Path.cwd())], event)
        return json.loads(reply)["hookSpecificOutput"]["additionalContext"]

    briefing()
    page = Path("services/Billing service.md")
    page.write_text(page.read_text("utf-8").replace("status: active", "status: paused"), "utf-8")
    shell.type('erstwhile remember "Run the slow tests with a fresh database." --entity billing')
    shell.compare(block.text, briefing())


def check_proposal(shell, block):
    with open_vault("~/notes", Access(private=False, writes="reviewed")) as agent:
        asked = {"path": "projects/Atlas", "section": "Status", "content": "status:: paused", "replace": True}
        propose(agent, "write_note", asked)
    shell.compare(f"{block.text}…", shell.erstwhile(["review"], "quit\n"))


def check_quoting(shell, block):
    async def conversation(agent):
        reply, shown = await agent.settled("facts", subject="Ledger", predicate="owner"), json.loads(block.text)
        assert shown.keys() <= reply.keys()
        assert shown["quoted"].keys() == reply["quoted"].keys()
        assert set(shown["quoted"]["fields"]) - set(reply["quoted"]["fields"]) == {"…"}

    with notes() as vault:
        converse(vault, conversation)


def check_brief_reply(shell, block):
    async def conversation(agent):
        await agent.settled("health")
        reply = await agent.brief("facts", subject="Ledger", predicate="owner")
        reply["facts"][0] |= {"id": "…", "last_confirmed": "…"}
        assert reply == json.loads(block.text)

    with notes() as vault:
        converse(vault, conversation)


def check_addresses(shell, block):
    for address in block.text.split():
        view, query = re.fullmatch(r"http://127\.0\.0\.1:\d+/#/(\w+)\?(.*)", address).groups()
        assert (ROOT / f"service/erstwhile/frontends/web/explorer/page/views/{view}.js").exists()
        with notes() as vault:
            assert vault.entity(**dict(parse_qsl(query))).found


def check_entry_point(shell, block):
    assert list(tomllib.loads(block.text)["project"]["entry-points"]) == ["erstwhile.extractors"]


# By the page, the heading above the block, and its language.
SPECIAL = {
    ("docs/explorer.md", "time", "text"): check_addresses,
    ("docs/hooks.md", "the-briefing", "text"): check_briefing,
    ("docs/mcp.md", "replies", "json"): check_brief_reply,
    ("docs/python.md", "adding-an-extractor", "toml"): check_entry_point,
    ("docs/serving.md", "restricting-an-agent", "json"): check_quoting,
    ("docs/serving.md", "review", "text"): check_proposal,
}
RUN_ELSEWHERE = {
    ("docs/mirror.md", "five-queries", "cypher"): "tests/mirror/test_graphiti.py",
    ("docs/mirror.md", "from-a-graphiti-application", "python"): "tests/mirror/test_graphiti.py",
    ("docs/python.md", "adding-an-extractor", "python"): "tests/notes/test_plugins.py",
}
DIAGRAMS = {
    ("docs/design.md", "design", "text"),
    ("docs/design.md", "layers", "text"),
    ("docs/design.md", "prose", "text"),
    ("docs/formats.md", "decisions", "text"),
}


def follow(name, page, shell):
    assert not [html for html in page.html if "<pre" in html], "An example in HTML cannot be run."
    parts = list(page.parts)
    while parts:
        part = parts.pop(0)
        try:
            if isinstance(part, Block):
                has_output = part.language == "python" and parts and getattr(parts[0], "language", "") == "output"
                follow_block(name, part, parts.pop(0).text if has_output else "", shell)
            else:
                follow_table(part.rows, shell)
        except BaseException as error:
            error.add_note(f"in the example at {name}:{part.line}")
            raise


def follow_block(name, block, output, shell):
    place = (name, block.anchor, block.language)
    if place in SPECIAL:
        SPECIAL[place](shell, block)
    elif place in RUN_ELSEWHERE:
        assert name in (ROOT / RUN_ELSEWHERE[place]).read_text("utf-8")
    elif (name, block.language) == ("docs/reference.md", "text"):
        pass  # signatures, which are generated from the code
    elif block.language == "sh":
        for line in block.text.splitlines():
            shell.type(line)
    elif block.language == "console":
        assert block.text.startswith("$ ")
        for exchange in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
            line, _, shown = exchange.partition("\n")
            shell.compare(shown, shell.type(line), ids_vary=line.startswith("erstwhile remember"))
    elif block.language == "python":
        shell.capsys.readouterr()
        exec(block.text, {})
        shell.compare(output, shell.capsys.readouterr().out)
    elif block.language in ("markdown", "toml") and block.file:
        save(block)
    else:
        assert place in DIAGRAMS, "Nothing checks it."


def save(block):
    file = Path("~/notes").expanduser() / Path(block.file).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(block.text, "utf-8")
    with notes() as vault:
        if block.file == CONFIG:
            stated, llm = tomllib.loads(block.text), load_config({})
            assert llm.model == stated.get("llm", {}).get("model", "")
            assert len(folders_for(vault.path)) == len(stated.get("import", []))
        else:
            assert block.file == "erstwhile.toml" or block.file.endswith(".md")
            report = vault.index()
            assert (report.warnings, vault.health().problems) == ([], [])
            assert block.language == "toml" or vault.explain(block.file)


def follow_table(rows, shell):
    head, *body = rows
    if head[0] == "`erstwhile …`":
        for command, answer in body:
            reply = json.loads(shell.type(f"erstwhile {command.strip('`')} --json"))
            found = [fact["object"] for fact in reply.get("facts", [])]
            found += [contradiction["kind"] for contradiction in reply.get("contradictions", [])]
            assert found == re.findall(r"\*\*(.+?)\*\*", answer), command
    elif note := len(head) == 3 and re.fullmatch(r"in `(.+\.md)`", head[1]):
        for number, (_, text, facts) in enumerate(body):
            (folder := Path.home() / "rows" / Path(note[1]).stem / str(number)).mkdir(parents=True)
            with Notebook(folder) as vault:
                vault.write({note[1]: "\n".join(line.strip("`") for line in text.split("<br>"))})
                assert ("; ".join(sorted(map(in_words, vault.facts(history=True)))) or "nothing") == facts


def in_words(fact):
    parts = {" ({})": fact.qualifier, ", from {}": fact.valid_from, ", until {}": fact.valid_to}
    details = "".join(form.format(part) for form, part in parts.items() if part)
    return f"{fact.subject} `{fact.predicate}` {fact.object}{details}"


@pytest.mark.parametrize("name", PAGES)
def test_the_examples_on_a_page_do_what_it_says(name, shell):
    follow(name, page_named(name), shell)


def test_each_exception_is_for_one_block_that_is_still_there():
    blocks = [(name, part) for name in PAGES for part in page_named(name).parts if isinstance(part, Block)]
    places = [(name, block.anchor, block.language) for name, block in blocks]
    counts = {place: places.count(place) for place in (*SPECIAL, *RUN_ELSEWHERE, *DIAGRAMS)}
    assert counts == {place: 5 if place[2] == "cypher" else 1 for place in counts}


@pytest.mark.parametrize(
    "text",
    [
        "```\nerstwhile index\n```",
        "```bash\nerstwhile index\n```",
        "    erstwhile index",
        "<pre>erstwhile index</pre>",
        "```output\nPlatform team\n```",
        "```toml\nignore = []\n```",
        "```sh\nls\n```",
        "```sh\nexport ERSTWHILE_UNKNOWN=1\n```",
        "```sh\nerstwhile index && erstwhile reindex\n```",
        "- In a list:\n  ```sh\n  erstwhile index --everything\n  ```",
        "```sh\nerstwhile serve --everything\n```",
        "```sh\ndocker compose exec erstwhile erstwhile reindex\n```",
        "```console\n$ erstwhile contradictions\nThere are none.\n```",
        "```python\nprint(1)\n```\n```output\n2\n```",
        "In `erstwhile.toml`:\n```toml\nignored = []\n```",
        "In `A.md`:\n```markdown\n<private>\n```",
        "| `erstwhile …` | answers |\n|---|---|\n| `facts Ledger --predicate owner` | **Platform team** |",
        "| form | in `A.md` | gives |\n|---|---|---|\n| a field | `owner:: Ana` | nothing |",
    ],
)
def test_an_example_that_is_wrong_or_unchecked_fails(text, shell):
    with pytest.raises((AssertionError, CycloptsError, InvalidArgumentError)):
        follow("docs/new.md", read_page(text), shell)
