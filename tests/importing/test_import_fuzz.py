"""Whatever a source holds, an import ends, repeats nothing, and writes only notes that read as they should."""

import json
import os
import random
from contextlib import closing
from itertools import cycle

import pytest

import transcripts as made
from erstwhile.operations.importing.conversation_notes import quoted
from erstwhile.operations.importing.turns import scrub
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.own_notes.conversation_layout import label, parts_of
from transcripts import contents, edit, everything, text

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "4")))
PIECES = [
    *(
        "\n",
        "\n\n",
        "\r",
        "\u2028",
        "\0",
        "\ud800",
        "\x1b[1m",
        " ",
        "> ",
        "`",
        "```",
        "---",
        "\\",
        '"',
        "#",
        "/",
        "../",
    ),
    *(
        "<",
        "private",
        ">",
        "<private>",
        "</private>",
        "<!--",
        "-->",
        "%%",
        "$$",
        "[[",
        "]]",
        "::",
        "é",
        "𝄞",
        "con",
        ".",
    ),
    *("visibility: private", "Files: `x`", label("user", 1), "Atlas uses Redis.", "ghp_" + "a1" * 18, "template"),
]
ODD = [None, True, -1, 1e400, 10**30, "", [], {}, [[]], [None], {"text": 1}, "0001-01-01T00:00:00+14:00", "9999-12-31"]
CALL = {"toolCalls": [{"name": "replace", "args": {"file_path": "a.py"}}]}
TOOL = {"type": "tool", "tool": "edit", "name": "edit", "state": {"input": {"filePath": "/a.py"}}}
TODO = {"type": "tool_use", "name": "TodoWrite", "input": {"todos": [{"content": "Do", "status": "pending"}]}}
ROW = {"content": "Ada uses vim", "tags": ["a"], "source": "s", "category": "c", "created_at": made.minute(1)}
TABLES = ("sdk_sessions", "user_prompts", "observations", "session_summaries")
SOURCES = {
    "claude-code": made.claude(*[("user", "Hello"), ("assistant", [text("Done"), *edit("/a.py"), TODO])] * 4),
    "gemini": [
        *made.gemini(*[("user", [text("Hello")]), ("gemini", "Done", CALL)] * 3),
        *({"$rewindTo": "m5"}, {"$set": {"messages": made.gemini(("user", "Hello"), ("gemini", "Done", CALL))[1:]}}),
    ],
    "opencode": [{"role": "user"}, text("Hello"), {"role": "assistant"}, TOOL, {"content": [TOOL], "text": "Done"}],
    "claude-mem": [
        {"prompt_text": "Hello", "user_prompt": "Hello", "type": "change", "title": "Done", "facts": ["It works"]}
        | {
            "narrative": "So",
            "learned": "This",
            "files_read": ["a.py"],
            "project": "atlas",
            "created_at": made.minute(n),
        }
        for n in range(8)
    ],
    "mnemo-mcp": [
        ROW | {"id": f"r{n}", "superseded_by": f"r{(n + 1) % 4}", "valid_to": made.minute(n), "archived_at": None}
        for n in range(6)
    ],
    "mcp-memory": [
        {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Uses vim", "Likes tea"]},
        {"type": "relation", "from": "Ada", "to": "Kite", "relationType": "works_on"},
    ]
    * 3,
}


def noise(chance):
    return "".join(chance.choices(PIECES, k=chance.randint(1, 12)))


def mutated(value, chance):
    if (roll := chance.random()) < 0.04:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {key: mutated(item, chance) for key, item in value.items() if chance.random() > 0.02}
    if isinstance(value, list):
        return [mutated(item, chance) for item in value]
    return noise(chance) if roll < 0.2 else value


def storable(row):
    def stored(value):
        return value.encode(errors="surrogatepass") if isinstance(value, str) else json.dumps(value)

    return {key: stored(value) for key, value in row.items()} if isinstance(row, dict) else {}


def damaged(data, chance):
    if chance.random() < 0.85:
        return data
    cut = chance.randrange(len(data))
    return chance.choice([data[:cut], data[:cut] + chance.randbytes(3) + data[cut:], b"[" * 100_000])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [*SOURCES, "gemini.json"])
def test_a_reader_takes_anything(notes, tmp_path, kind, seed):
    chance, (kind, _, suffix) = random.Random(seed), kind.partition(".")
    for round_ in range(6):
        records = mutated(SOURCES[kind], chance)
        records = records if isinstance(records, list) and records else SOURCES[kind]
        lines = [damaged(json.dumps(record).encode(), chance) for record in records]
        file = tmp_path / f"{round_}.{suffix or 'jsonl'}"
        if kind == "opencode":
            made.opencode(file, lines[:2], lines[2:] or lines, newer=[("assistant", lines[-1])] * 4)
            file.write_bytes(damaged(file.read_bytes(), chance))
        elif kind == "claude-mem":
            with closing(made.claude_mem(file)) as db:
                for table, row in zip(cycle(TABLES), records):
                    made.add_row(
                        db, table, 0, **storable(row), content_session_id=round_, memory_session_id=f"m{round_}"
                    )
            file.write_bytes(damaged(file.read_bytes(), chance))
        else:
            made.write_lines(file, [b'{"sessionId":"g","messages":[' + b",".join(lines) + b"]}"] if suffix else lines)
        report, before = notes.import_from(kind, file, index=False), contents(notes)
        assert kind in ("opencode", "claude-mem") or all("not in UTF-8" in problem for problem in report.problems)
        notes.import_from(kind, file, index=False)
        assert contents(notes) == before
    assert contents(notes)
    assert "a1a1a1" not in everything(notes)
    assert not redact(everything(notes)).hidden
    notes.index()
    assert [problem for problem in notes.health().problems if "date" not in problem.kind] == []
    assert notes.outsider().health().notes == len(contents(notes))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_text_leaves_its_quote(seed):
    chance = random.Random(seed)
    for _ in range(300):
        speakers = chance.choices(["user", "assistant"], k=3)
        turns = ["\n".join([label(speaker, 0), ">", *quoted(scrub(noise(chance)))]) for speaker in speakers]
        assert [part.role for part in parts_of(redact("\n\n".join(turns)).text)] == speakers
