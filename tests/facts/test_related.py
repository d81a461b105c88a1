"""Neighbours and paths."""

import pytest

from erstwhile import InvalidArgumentError
from erstwhile_graph.queries import related

FILES = {
    "Atlas.md": "status:: active\nbudget:: 40k\nuses:: Redis\ndepends on:: [[Borealis]]",
    "Borealis.md": "status:: active\nbudget:: 40k\nuses:: Redis\ndepends on:: [[Cirrus]]",
    "Cirrus.md": "---\nscope: work\n---\nowner:: [[Kim Lee]]",
    "daily/2025-01-05.md": "[[Ana Ruiz]] owns Atlas.",
    "daily/2025-04-10.md": "[[Raj Patel]] took over Atlas on 1 April.",
    "Raj Patel.md": "spouse:: [[Kim Lee]]",
}


def ways(vault, *names, **query):
    return [" > ".join(connection.path) for connection in vault.related(*names, **query)]


def test_neighbours_come_nearest_first_and_plain_values_join_nothing(notes):
    notes.write(FILES)
    assert ways(notes, "atlas") == ["Atlas > Borealis", "Atlas > Raj Patel", "Atlas > Redis"]
    assert ways(notes, "atlas", depth=2)[3:] == ["Atlas > Borealis > Cirrus", "Atlas > Raj Patel > Kim Lee"]
    assert ways(notes, "Cirrus", depth=6, predicate="requires") == ["Cirrus > Borealis", "Cirrus > Borealis > Atlas"]
    page = notes.related("Atlas", depth=2, limit=2, offset=2)
    assert ([(c.name, c.distance) for c in page], page.total, page.has_more) == ([("Redis", 1), ("Cirrus", 2)], 5, True)


def test_paths_come_shortest_first_with_the_facts_behind_them(notes):
    notes.write(FILES)
    assert ways(notes, "Atlas", "Kim") == [
        "Atlas > Raj Patel > Kim Lee",
        "Atlas > Borealis > Cirrus > Kim Lee",
        "Atlas > Redis > Borealis > Cirrus > Kim Lee",
    ]
    (way,) = notes.related("Kim Lee", "Atlas", depth=2)
    assert [(link.subject, link.predicate, link.object) for link in way.links] == [
        ("Raj Patel", "married_to", "Kim Lee"),
        ("Atlas", "owned_by", "Raj Patel"),
    ]
    assert notes.blame(way.links[1].fact_id).fact.valid_from == way.links[1].valid_from == "2025-04-01"
    assert [ways(notes, "Atlas", other, depth=1) for other in ("Kim Lee", "Atlas", "Nobody")] == [[], [], []]


def test_each_view_has_its_own_connections(notes):
    notes.write(FILES)
    earlier = notes.now
    notes.write({"Plans.md": "---\nvisibility: private\n---\nowner:: [[Kim Lee]]"}, days=2)
    assert "Atlas > Ana Ruiz" in ways(notes, "Atlas", as_of="2025-02-01")
    assert ways(notes, "Ana Ruiz") == []
    assert ways(notes, "Kim Lee", scope="work") == ["Kim Lee > Cirrus"]
    public = ["Kim Lee > Cirrus", "Kim Lee > Raj Patel"]
    with notes.outsider() as outsider:
        assert ways(outsider, "Kim Lee") == ways(notes, "Kim Lee", known_at=earlier) == public
    assert sorted(ways(notes, "Kim Lee")) == sorted([*public, "Kim Lee > Plans"])
    assert ways(notes, "Ana Ruiz", as_of="2025-02-01", min_confidence=1) == []


def test_a_hub_is_cut_short_and_still_crossed(notes, monkeypatch):
    notes.write({f"Tool {number}.md": f"uses:: [[Hub]], [[Part {number}]]" for number in range(60)})
    monkeypatch.setattr(related, "MOST_READ", 20)
    around = notes.related("Hub", depth=6)
    assert around.total is None
    assert 0 < len(around) <= 40
    assert ways(notes, "Part 58", "Part 59") == ["Part 58 > Tool 58 > Hub > Tool 59 > Part 59"]


def test_the_paths_through_a_dense_graph_are_bounded(notes):
    names = [f"Node {letter}" for letter in "ABCDEFGHIJKL"]
    notes.write(
        {f"{name}.md": "uses:: " + ", ".join(f"[[{other}]]" for other in names if other > name) for name in names}
    )
    found = notes.related("Node A", "Node B", depth=6)
    assert (len(found), found.total, found[0].distance) == (related.MOST_PATHS, None, 1)


@pytest.mark.parametrize("depth", [0, 7, 1.5, True, "2"])
def test_a_depth_out_of_range_is_refused(depth, notes):
    with pytest.raises(InvalidArgumentError, match="from 1 to 6"):
        notes.related("Atlas", depth=depth)
