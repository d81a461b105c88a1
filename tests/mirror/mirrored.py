"""Looks at a mirror in Cypher, from outside the product."""

import secrets
import time

HOLDS = "(f.valid_at IS NULL OR f.valid_at <= $at) AND (f.invalid_at IS NULL OR f.invalid_at > $at)"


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
        edges = "RELATES_TO|BELIEVED" if known_at else "RELATES_TO"
        known = "AND f.known_from <= $known AND (f.known_to IS NULL OR f.known_to > $known)" if known_at else ""
        statement = f"MATCH (s)-[f:{edges} {{group_id: $group}}]->() WHERE {HOLDS} {known}"
        return self.column(f"{statement} RETURN s.name + ' | ' + f.name + ' | ' + f.object", at=at, known=known_at)

    def names(self, label):
        return self.column(f"MATCH (n:{label} {{group_id: $group}}) RETURN n.name")

    def dump(self, group=None):
        """Every label and property of a group, as text."""
        nodes = self.run("MATCH (n {group_id: $group}) RETURN labels(n), properties(n)", group=group or self.group)
        edges = self.run(
            "MATCH ()-[e {group_id: $group}]->() RETURN [type(e)], properties(e)", group=group or self.group
        )
        return "\n".join(sorted(f"{sorted(kind)} {sorted(properties.items())}" for kind, properties in nodes + edges))


def synced(notes):
    """Syncs, and checks that this left nothing to mend."""
    report = notes.mirror_sync()
    found = notes.mirror_verify()
    assert not found.differences, found.examples
    assert notes.mirror_status().in_step
    return report


def eventually(is_done, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := is_done()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result
