"""Other memory servers' data becomes remembered facts and pages."""

import json
import os

import pytest

from notebook import moment
from transcripts import contents, everything, write_lines


def row(id_, content, day, **more):
    return {"id": id_, "content": content, "created_at": on(day), "updated_at": on(day), "valid_from": None} | more


def on(day):
    return f"2025-03-{day:02}T10:00:00+00:00"


ROWS = [
    row("a", "Ada Byron works at Acme.", 1, valid_to=on(5), superseded_by="b", tags=["jobs"], category="people"),
    row("b", "Ada Byron works at Initech.", 1, valid_from=on(5)),
    row("c", "Kite uses Redis.", 2, valid_to=on(6)),
    row("d", "Likes tea.", 2, archived_at=on(7), context_type="preference"),
    row("e", "The door code is <private>zebra</private>, and token=abc123456.", 3, tags='["home"]'),
]
GRAPH = [
    {"type": "entity", "name": "Ada Byron", "entityType": "person", "observations": ["Uses Redis", "1. owner:: X"]},
    {"type": "entity", "name": "../C#", "entityType": "tool\nvisibility: private", "observations": ["<private>zebra"]},
    {"type": "relation", "from": "Ada Byron", "to": "Acme", "relationType": "works at"},
    {"type": "relation", "from": "Ada Byron", "to": "../C#", "relationType": "knows"},
]


@pytest.fixture
def take(notes, tmp_path):
    return lambda kind, records, **more: notes.import_from(kind, write_lines(tmp_path / "in.jsonl", records), **more)


def states(notes):
    return {fact.fact: fact.state for fact in notes.recall(include_expired=True).facts if "mnemo" in fact.provenance}


def lose_store(notes):
    notes.close()
    notes.delete_store()


def test_mnemos_rows_keep_their_times_tags_and_states(notes, take):
    tried = take("mnemo-mcp", ROWS, dry_run=True)
    assert list(notes.path.iterdir()) == []
    report = take("mnemo-mcp", [*ROWS, b"{", {"content": 3}, {"other": 1}])
    assert (report.facts, report.broken, report.unknown, report.created) == (5, 2, {"other": 1}, tried.created)
    assert states(notes) == {
        "Ada Byron works at Acme.": "superseded",
        "Ada Byron works at Initech.": "current",
        "Kite uses Redis.": "forgotten",
        "Likes tea.": "archived",
        "The door code is [REDACTED], and token=[REDACTED]": "current",
    }
    assert notes.values("Ada Byron", as_of="2025-03-04") == ["Acme"]
    assert (notes.values("Ada Byron"), notes.values("Kite")) == (["Initech"], [])
    assert notes.values("Kite", as_of="2025-03-05") == ["Redis"]
    assert 'source "mnemo-mcp a", tag "jobs", tag "people"' in everything(notes)
    assert 'tag "home"' in everything(notes)


@pytest.mark.parametrize("indent", [None, 2])
def test_the_tools_whole_reply_is_taken_too(notes, take, indent):
    reply = {"format": "jsonl", "data": "".join(json.dumps(each) + "\n" for each in ROWS), "count": 5}
    assert take("mnemo-mcp", [json.dumps(reply, indent=indent).encode()], index=False).facts == 5
    before = contents(notes)
    lose_store(notes)
    assert (take("mnemo-mcp", ROWS).facts, contents(notes)) == (0, before)


def test_a_later_export_adds_what_changed_and_undoes_no_edit(notes, take):
    first = [row(id_, f"Fact {id_}.", 1) for id_ in "abcde"] + [row("f", "Fact f.", 1, archived_at=on(2))]
    (path,) = take("mnemo-mcp", first).created
    lines = contents(notes)[path].decode().replace("Fact b", "<private>Fact b</private> mine").splitlines(True)
    notes.write({path: "".join(line for line in lines if "Fact e" not in line)})
    changes = [
        {"valid_to": on(3), "superseded_by": "g"},
        {"valid_to": on(3)},
        {"archived_at": on(3)},
        {"content": "Changed d.", "updated_at": on(3)},
        {},
        {"archived_at": None, "updated_at": on(3)},
    ]
    second = [*(old | new for old, new in zip(first, changes, strict=True)), row("g", "Fact g.", 3)]
    assert take("mnemo-mcp", second).deleted == 1
    assert sorted(fact for fact, state in states(notes).items() if state == "current") == [
        "Changed d.",
        "Fact f.",
        "Fact g.",
    ]
    assert (everything(notes).count("Fact b"), "Fact e" in everything(notes)) == (1, False)
    assert not take("mnemo-mcp", second).extended


def test_many_rows_of_one_day_fill_notes_of_a_hundred(take):
    assert len(take("mnemo-mcp", [row(n, f"Fact {n}", 1) for n in range(250)], index=False).created) == 3


def test_entities_become_pages_with_typed_links(notes, take):
    report = take("mcp-memory", [*GRAPH, {"type": "relation"}, {"type": "novelty"}])
    assert (len(report.created), report.facts, report.broken, report.unknown) == (2, 4, 1, {"novelty": 1})
    assert all(path.count("/") == 1 for path in report.created)
    assert [(fact.predicate, fact.object[:4]) for fact in notes.outsider().facts()] == [
        ("knows", "C " + notes.entity("../C#").name[2:4]),
        ("uses", "Redi"),
        ("works_at", "Acme"),
    ]
    assert (notes.entity("Ada Byron").type, "zebra" in everything(notes)) == ("person", False)


def test_a_graph_that_grew_adds_to_the_page_as_the_user_left_it(notes, take):
    path, other = take("mcp-memory", GRAPH).created
    edited = contents(notes)[path].decode().replace("- Uses Redis\n", "- Mine\n") + "\n## Thoughts\nNone."
    notes.write({path: None, "People/Ada Byron.md": edited, other: None})
    assert (take("mcp-memory", GRAPH).deleted, take("mcp-memory", GRAPH).created) == (1, [])
    lose_store(notes)
    more = [GRAPH[0] | {"observations": ["Uses Redis", "Likes tea"]}, GRAPH[2] | {"relationType": "founded"}]
    assert take("mcp-memory", more).extended == ["People/Ada Byron.md"]
    expected = edited.replace("X\n", "X\n- Likes tea\n").replace("]]\n\n", "]]\n- founded [[Acme]]\n\n") + "\n"
    assert contents(notes)["People/Ada Byron.md"].decode().partition("\n# ")[2] == expected.partition("\n# ")[2]


@pytest.mark.parametrize("line", ["Ada Byron works at Initech.", "Ada Byron joined Initech on 1 May."])
def test_an_imported_graph_ends_no_fact_of_the_notes_until_the_user_edits_it(notes, take, line):
    notes.write({"meetings/2025-05-02.md": line})
    (path,) = take("mcp-memory", [GRAPH[0], GRAPH[2]]).created
    assert {(fact.object, fact.disputed) for fact in notes.facts(predicate="works_at")} == {
        ("Initech", True),
        ("Acme", True),
    }
    notes.write({path: contents(notes)[path].decode().replace("Acme", "Globex")}, days=3)
    assert notes.values("Ada Byron") == ["Globex", "Redis"]


def test_a_graph_is_no_newer_than_its_file(notes, tmp_path):
    notes.write({"meetings/2025-05-02.md": "Ada Byron works at Initech."})
    file = write_lines(tmp_path / "memory.jsonl", [GRAPH[0], GRAPH[2]])
    os.utime(file, (moment("2025-02-01").timestamp(),) * 2)
    notes.import_from("mcp-memory", file)
    assert [(fact.object, fact.disputed) for fact in notes.facts(predicate="works_at")] == [("Initech", False)]


def test_an_entity_does_not_take_the_alias_of_the_users_page(notes, take):
    notes.put({"Ada Lovelace.md": "---\naliases: [Ada Byron]\nrole: Analyst\n---\n"})
    take("mcp-memory", GRAPH[:1])
    assert notes.values("Ada Byron") == notes.values("Ada Lovelace") == ["Analyst", "Redis"]
