"""For each story, synced after each edit, Cypher answers as the store does."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

import pytest
import yaml

from erstwhile_graph.names import name_key
from notebook import moment

STORIES = sorted((Path(__file__).parent.parent / "stories").glob("*.yaml"))
_TICK = timedelta(microseconds=1)


def folded(triples):
    """A name with no page keeps the spelling with which it reached the mirror."""
    return sorted(map(name_key, triples))


def moments_around(notes, graph):
    """Both sides of every start and end that the mirror has, and of every one that the store prints."""
    held = graph.run("MATCH ()-[f:RELATES_TO {group_id: $group}]->() RETURN f.valid_at, f.invalid_at")
    edges = {edge.to_native() for pair in held for edge in pair if edge}
    printed = {when for fact in notes.facts(history=True) for when in (fact.valid_from, fact.valid_to) if when}
    edges |= {datetime.fromisoformat(when).replace(tzinfo=UTC) for when in printed if when.precision == "day"}
    return {notes.now, *edges, *(edge - _TICK for edge in edges)}


@pytest.mark.parametrize("path", STORIES, ids=lambda path: path.stem)
def test_cypher_answers_as_the_store_does(path, notes, graph):
    story = yaml.safe_load(path.read_text("utf-8"))
    notes.put({"erstwhile.toml": "share_deleted = true"})  # or the mirror has less than the owner sees
    for number, step in enumerate(story["steps"]):
        notes.write({name: text and text.encode() for name, text in step["files"].items()}, at=step["at"])
        assert notes.mirror_sync().whole == (number == 0)
    assert notes.mirror_verify().examples == []

    moments = list(moments_around(notes, graph))
    for at, triples in zip(moments, graph.triples_at((at, None) for at in moments), strict=True):
        assert folded(triples) == folded(notes.triples(as_of=at)), at
    named_today = cache(partial(name_of, notes))
    for known_at in (moment(step["at"]) for step in story["steps"]):
        then = notes.facts(as_of=known_at, known_at=known_at)
        today = [f"{named_today(fact.subject)} | {fact.predicate} | {named_today(fact.object)}" for fact in then]
        held = [triple.split(" | ") for triple in graph.triples(known_at, known_at)]
        held = [f"{s} | {p} | {named_today(o)}" for s, p, o in held]
        assert folded(map(without_folder, held)) == folded(map(without_folder, today)), known_at


def without_folder(triple):
    """A page goes by its path only since another took its name."""
    return re.sub(r"^[^|]*/", "", triple)


def name_of(notes, name):
    entity = notes.entity(name)
    return entity.name if entity.found else name
