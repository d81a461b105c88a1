"""Looks at a mirror in Cypher, from outside the product."""

import secrets
import time
from contextlib import contextmanager

import neo4j
import pytest

_TRIPLES = """
UNWIND $times AS pair WITH pair[0] AS at, pair[1] AS known
RETURN COLLECT {
    MATCH (s)-[f:RELATES_TO|BELIEVED {group_id: $group}]->()
    WHERE (f.valid_at IS NULL OR f.valid_at <= at) AND (f.invalid_at IS NULL OR f.invalid_at > at)
        AND CASE WHEN known IS NULL THEN f:RELATES_TO
            ELSE f.known_from <= known AND (f.known_to IS NULL OR f.known_to > known) END
    RETURN s.name + ' | ' + f.name + ' | ' + f.object
}"""


class Graph:
    """One test's own group, so that a server that others use too is safe."""

    def __init__(self, driver):
        self.driver, self.group = driver, f"test-{secrets.token_hex(6)}"

    def run(self, statement, **parameters):
        found = self.driver.execute_query(statement, {"group": self.group} | parameters, database_="neo4j")
        return [record.values() for record in found.records]

    def column(self, statement, **parameters):
        return sorted(row[0] for row in self.run(statement, **parameters))

    def triples(self, at, known_at=None):
        """As the store's `triples` gives them."""
        return self.triples_at([(at, known_at)])[0]

    def triples_at(self, times):
        """For each pair of a valid time and a recorded time, or None for the present, in one statement."""
        return [sorted(triples) for (triples,) in self.run(_TRIPLES, times=[list(pair) for pair in times])]

    def names(self, label):
        return self.column(f"MATCH (n:{label} {{group_id: $group}}) RETURN n.name")

    def dump(self, group=None):
        """Every label and property of a group, as text."""
        nodes = self.run("MATCH (n {group_id: $group}) RETURN labels(n), properties(n)", group=group or self.group)
        edges = self.run(
            "MATCH ()-[e {group_id: $group}]->() RETURN [type(e)], properties(e)", group=group or self.group
        )
        return "\n".join(sorted(f"{sorted(kind)} {sorted(properties.items())}" for kind, properties in nodes + edges))


@contextmanager
def own_group(server):
    """Points the product at a new group, and deletes that afterwards."""
    options = {"notifications_min_severity": "OFF", "liveness_check_timeout": 0}
    with (
        neo4j.GraphDatabase.driver(server.url, auth=(server.user, server.password), **options) as driver,
        pytest.MonkeyPatch.context() as patch,
    ):
        graph = Graph(driver)
        variables = {"URL": server.url, "USER": server.user, "PASSWORD": server.password, "GROUP": graph.group}
        for key, value in variables.items():
            patch.setenv(f"ERSTWHILE_NEO4J_{key}", value)
        yield graph
        graph.run("MATCH (n) WHERE n.group_id STARTS WITH $group DETACH DELETE n")


def synced(notes):
    """Syncs, and checks that this left nothing to mend."""
    report = notes.mirror_sync()
    found = notes.mirror_verify()
    assert not found.differences, found.examples
    assert notes.mirror_status().in_step
    return report


def eventually(is_done, seconds=90, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := is_done()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(pause)
    return result
