"""A memory comes back as it was given."""

import asyncio
from random import Random

import pytest
from fastmcp import Client

from erstwhile.frontends.mcp.app import build_server
from erstwhile.operations.jobs.background import BackgroundIndexer
from erstwhile.operations.memory.notes import line_of
from erstwhile_graph.memories import Memory, read_memory
from erstwhile_graph.times import When

FILE = "Erstwhile memory/2025-06-10.md"
CODE = "def f():\n    return 1"
SAMPLES = [CODE, "\tall:\n\n\n\t\tcc  -o a\\b *.c  \n", "    # four\n- [x] `y` <b>&#32;</b> \\", "\n\u3000a\u00a0b "]
PIECES = [*'\\"`*_[]()<>#%$|~:;&,=-', *"   \t\n\n\u00a0", "    ", "<br>", "&lt;", "&#32;", "é", "中", "🙂", "word"]


def some_text(random):
    pieces = [*random.choices(PIECES, k=random.randrange(20)), f"x{random.randrange(10**6)}"]
    random.shuffle(pieces)
    return "".join(pieces)


def said(notes):
    return [fact.fact for fact in notes.recall().facts][::-1]


def test_any_text_is_read_back_from_its_line():
    random = Random(5)
    for _ in range(3000):
        memory = Memory(When("2025-06-10T09:00:00Z"), "remember", some_text(random), "a" * 12, source="chat")
        line = line_of(memory)
        assert (read_memory(line), line.splitlines()) == (memory, [line])


def test_any_text_comes_back_from_the_vault(notes):
    random = Random(6)
    texts = [*SAMPLES, *(some_text(random) for _ in range(20))]
    for text in texts:
        notes.remember(text, "chat", kind="belief")
    assert (said(notes), notes.health().problems) == (texts, [])
    assert 'remember "def f():<br>    return 1"' in (notes.path / FILE).read_text("utf-8")
    assert [hit.text for hit in notes.search("return")] == [CODE]


def test_text_comes_back_at_the_command_line(notes, cli):
    notes.write({})
    for text in SAMPLES:
        cli("remember", text)
    assert [fact["fact"] for fact in cli("recall", "--json")["facts"]][::-1] == SAMPLES
    assert "\n    return 1" in cli("recall")


def test_text_comes_back_over_mcp(notes):
    async def converse():
        async with Client(build_server(BackgroundIndexer(notes.context))) as client:
            for text in SAMPLES:
                await client.call_tool("remember", {"fact": text, "provenance": "chat"})
            return (await client.call_tool("recall", {})).structured_content["facts"]

    assert [fact["fact"] for fact in asyncio.run(converse())][::-1] == SAMPLES


def test_spacing_does_not_hide_a_sentence_from_the_rules(notes):
    notes.remember("    Boreas  uses\tKafka.\n", "chat")
    assert (said(notes), notes.values("Boreas")) == (["    Boreas  uses\tKafka.\n"], ["Kafka"])


def test_the_same_lines_with_other_indentation_are_no_duplicate(notes):
    statuses = [notes.remember(text, "chat").status for text in ("def f():\nreturn 1", CODE, CODE)]
    assert (statuses, said(notes)) == (["inserted", "superseded", "duplicate"], [CODE])


@pytest.mark.parametrize(
    ("quoted", "text"), [(" Green ink.<br>", "Green ink."), (r"\&\#32;a<br>b\&\#9;", "&#32;a\nb&#9;")]
)
def test_earlier_lines_keep_their_meaning(quoted, text):
    assert read_memory(f'-  2025-03-02T10:00:00Z  remember "{quoted}" (jacabadde5qf),  source "a"').text == text
