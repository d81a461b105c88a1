import os
from types import SimpleNamespace

import neo4j
import pytest

from mirrored import Graph
from neo4j_server import Server

_NAMED = {key: os.environ.get(f"TEST_NEO4J_{key.upper()}") for key in ("url", "user", "password")}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The one that TEST_NEO4J_URL names, or else one that is started here."""
    if _NAMED["url"]:
        yield SimpleNamespace(url=_NAMED["url"], user=_NAMED["user"] or "neo4j", password=_NAMED["password"] or "")
        return
    with Server(tmp_path_factory.mktemp("neo4j")) as started:
        yield started


@pytest.fixture
def graph(server, monkeypatch):
    with neo4j.GraphDatabase.driver(
        server.url, auth=(server.user, server.password), notifications_min_severity="OFF", liveness_check_timeout=0
    ) as driver:
        graph = Graph(driver)
        for key, value in {"URL": server.url, "USER": server.user, "PASSWORD": server.password}.items():
            monkeypatch.setenv(f"ERSTWHILE_NEO4J_{key}", value)
        monkeypatch.setenv("ERSTWHILE_NEO4J_GROUP", graph.group)
        yield graph
        graph.run("MATCH (n) WHERE n.group_id STARTS WITH $group DETACH DELETE n")
