"""Unmodified graphiti-core reads the mirror, and the examples in the docs give what they say."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.driver.neo4j_driver import Neo4jDriver
from graphiti_core.edges import EntityEdge, EpisodicEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.graph_queries import get_fulltext_indices, get_range_indices
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode, EpisodicNode

from erstwhile_graph.mirror.cypher import INDEXES
from mirrored import own_group, synced
from notebook import Notebook, billing_story, moment

DOCS = (Path(__file__).parents[2] / "docs/mirror.md").read_text("utf-8")


class Models(LLMClient, EmbedderClient, CrossEncoderClient):
    """In place of an application's own. Only a hybrid search asks for anything: a vector."""

    _generate_response = rank = None

    async def create(self, input_data):
        return [0.5] * 1024


@pytest.fixture(scope="module")
def shared_group(server):
    with own_group(server) as graph:
        yield graph


@pytest.fixture(scope="module")
def story(shared_group, tmp_path_factory):
    """Mirrored once, since its tests only read."""
    with Notebook(tmp_path_factory.mktemp("story")) as notes:
        billing_story(notes).write(
            {
                "Checkout.md": "depends on:: [[Ledger]]\nstatus:: active",
                "Catalogue.md": "| Service | Status |\n|---|---|\n| [[Checkout]] | retired |",
                "Ledger.md": "---\ntype: service\n---\nuses:: [[Redis]]",
                "daily/2025-06-11.md": "The billing service uses Mysql.",
            },
            days=1,
        )
        notes.write({"daily/2025-06-11.md": "Nothing."}, days=2)
        synced(notes)
        yield notes


@pytest.fixture
def application(server):
    """Runs a coroutine with a Graphiti of its own."""

    def run(work):
        driver, models = Neo4jDriver(server.url, server.user, server.password), Models(None)
        graphiti = Graphiti(graph_driver=driver, llm_client=models, embedder=models, cross_encoder=models)

        async def work_and_close():
            try:
                return await work(graphiti)
            finally:
                await graphiti.close()

        return asyncio.run(work_and_close())

    return run


def test_graphiti_loads_every_node_and_edge(story, shared_group, application):
    async def load(graphiti):
        kinds = (EntityNode, EpisodicNode, EntityEdge, EpisodicEdge)
        return [await kind.get_by_group_ids(graphiti.driver, [shared_group.group]) for kind in kinds]

    entities, episodes, edges, mentions = application(load)
    names, paths = ({node.uuid: node.name for node in nodes} for nodes in (entities, episodes))
    assert sorted(
        (names[e.source_node_uuid], e.name, names[e.target_node_uuid], e.attributes["fact_id"], e.created_at)
        for e in edges
    ) == sorted((f.subject, f.predicate, f.object, f.id, f.recorded_at) for f in story.facts(history=True))
    (edge,) = (edge for edge in edges if edge.fact == "Ledger uses Redis")
    (episode,) = (episode for episode in episodes if edge.uuid in episode.entity_edges)
    assert ([paths[uuid] for uuid in edge.episodes], episode.content[-9:]) == (["Ledger.md"], "[[Redis]]")
    assert {names[m.target_node_uuid] for m in mentions if m.source_node_uuid == episode.uuid} == {"Ledger", "Redis"}
    assert ["Service" in node.labels for node in entities if node.name == "Ledger"] == [True]


def test_the_example_in_the_docs_finds_the_fact_of_a_date_and_none_that_was_retracted(story, shared_group, application):
    example = {}
    exec(re.search(r"```python\n(.*?)```", DOCS, re.DOTALL)[1], example)

    def facts_at(day):
        return application(lambda graphiti: example["facts_at"](graphiti, shared_group.group, "billing", moment(day)))

    assert facts_at("2025-03-01") == ["Billing service owned by Platform team"]
    assert facts_at("2025-06-12") == ["Billing service owned by Payments team"]
    assert "Mysql" in story.values("billing service", known_at="2025-06-12")


def test_a_hybrid_search_works_without_embeddings(story, shared_group, application):
    found = application(lambda graphiti: graphiti.search("Redis Mysql", group_ids=[shared_group.group]))
    assert [edge.fact for edge in found] == ["Ledger uses Redis"]


def test_the_indexes_are_graphitis_own():
    theirs = {" ".join(s.split()) for s in get_range_indices("neo4j") + get_fulltext_indices("neo4j")}
    ours = {f"CREATE {text.format(f'{name} IF NOT EXISTS')}" for name, text in INDEXES.items() if "erst" not in name}
    assert ours - theirs == set()


def test_each_query_in_the_docs(story, shared_group):
    answers = [shared_group.run(query) for query in re.findall(r"```cypher\n(.*?)```", DOCS, re.DOTALL)]
    assert answers == [
        [["owned_by", "Platform team"]],
        [["owned_by", "Platform team"]],
        [["Billing service", "Platform team", "Payments team", "2025-04-01", ["meetings/2025-06-10 Sync.md"]]],
        [["Checkout", "status", ["active", "retired"], ["status:: active", "| [[Checkout]] | retired |"]]],
        [["Checkout"], ["Ledger"]],
    ]


def test_search_finds_the_right_value_among_many_old_ones(notes, graph):
    lines = (f"- {year}-01-01: The Team{year} team took over Atlas." for year in range(1985, 2025))
    notes.write({"Atlas.md": "\n".join(lines)})
    assert synced(notes).facts == 40
    for year in (1985, 2004, 2024):
        (hit,) = notes.mirror_search("who owns Atlas?", as_of=f"{year}-06-01", limit=1)
        assert (hit.fact, hit.valid_from, hit.paths) == (
            f"Atlas owned by Team{year} team",
            f"{year}-01-01",
            ["Atlas.md"],
        )
    assert len(notes.mirror_search("atlas", history=True, limit=100)) == 40


@pytest.mark.parametrize("query", ['Redis AND ("x" OR', "redis/ group_id:* ~^", "NOT Redis", "Redis " + "x " * 300])
def test_a_query_is_only_words(query, story):
    assert [hit.fact for hit in story.mirror_search(query)] == ["Ledger uses Redis"]


def test_the_command_needs_no_key_and_leaves_telemetry_off(story, server, tmp_path):
    """In a process of its own, since Graphiti never reports under pytest. Any other address fails before it is used."""
    program = f"""
import sys
from urllib.parse import urlsplit
from erstwhile.frontends.cli.app import run

own, others = urlsplit({server.url!r}).hostname, []
def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != own:
        others.append(arguments[0])
        raise OSError("not the mirror")
sys.addaudithook(guard)
code = run(["mirror", "search", "billing owner", "--as-of", "2025-03-01", "--json"])
from graphiti_core.telemetry.telemetry import is_telemetry_enabled
assert (code, others, is_telemetry_enabled()) == (0, [], False)
"""
    variables = {key: value for key, value in os.environ.items() if not key.startswith(("OPENAI", "GRAPHITI"))}
    done = subprocess.run([sys.executable, "-c", program], cwd=story.path, env=variables, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert [hit["fact"] for hit in json.loads(done.stdout)["hits"]] == ["Billing service owned by Platform team"]
