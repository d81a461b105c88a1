import os
from types import SimpleNamespace

import pytest

from mirrored import own_group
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
def graph(server):
    with own_group(server) as graph:
        yield graph


def pytest_collection_modifyitems(items):
    """A server plans everything again after a restart or a change of indexes, so the tests that do that come last."""
    items.sort(key=lambda item: [name in item.fixturenames for name in ("own_server", "server_to_restart")])
