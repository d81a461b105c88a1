"""Talks to Neo4j about one group, and turns the driver's faults into errors that hold no secret and no note's text."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, TransientError

from erstwhile_graph.errors import MirrorError
from erstwhile_graph.mirror import cypher
from erstwhile_graph.mirror.address import Address

_OLDEST = (5, 26)
_CATCHES_UP = "The next sync catches up."

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # or its notices would reach the terminal


class Write(NamedTuple):
    """One Cypher statement that writes, and its parameters."""

    statement: str
    rows: list[Any]
    size: int  # the nodes or relationships in them
    times: Sequence[datetime] = ()


class Server:
    """Reads and writes one group in a Neo4j database."""

    def __init__(self, driver: neo4j.Driver, address: Address, group: str) -> None:
        self.driver, self.address, self.group = driver, address, group
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def read(self, statement: str, **parameters: Any) -> list[list[Any]]:
        """Runs a statement on the leader of a cluster, since a follower may lag."""
        with self._session() as session:
            return session.run(statement, parameters, group=self.group).values()

    def write(self, run: str, writes: Sequence[Write]) -> None:
        """Writes in one transaction, and never retries: if only the reply was lost, it would be applied twice."""
        with self._session() as session, session.begin_transaction() as transaction:
            if transaction.run(cypher.FENCE, group=self.group).value() != [run]:
                raise MirrorError(f"The group “{self.group}” was changed during the sync.", _CATCHES_UP)
            for write in writes:
                transaction.run(write.statement, rows=write.rows, times=write.times, group=self.group).consume()

    def prepare(self) -> None:
        (version,) = self.read("CALL dbms.components() YIELD versions RETURN versions[0] LIMIT 1")[0]
        if tuple(int(part) for part in version.replace("-", ".").split(".")[:2]) < _OLDEST:
            raise MirrorError(f"Neo4j at {self.address.host} has version {version}.", "Graphiti needs 5.26 or later.")
        for name in (missing := self.missing_indexes()):
            self.read(f"CREATE {cypher.INDEXES[name].format(f'{name} IF NOT EXISTS')}")
        if missing:
            self.read("CALL db.awaitIndexes(600)")

    def missing_indexes(self) -> set[str]:
        return cypher.INDEXES.keys() - {name for (name,) in self.read("SHOW INDEXES YIELD name")}

    def _session(self) -> neo4j.Session:
        return self.driver.session(database=self.address.database, bookmark_manager=self._bookmarks, fetch_size=-1)


@contextmanager
def connected(address: Address, group: str) -> Iterator[Server]:
    """Opens a connection to Neo4j for one group."""
    with (
        explained(address),
        neo4j.GraphDatabase.driver(
            address.url,
            auth=(address.user, address.password),
            connection_timeout=address.timeout,
            connection_acquisition_timeout=address.timeout,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        ) as driver,
    ):
        yield Server(driver, address, group)


@contextmanager
def explained(address: Address) -> Iterator[None]:
    """Turns the driver's faults into `MirrorError`. Only a fault's code is kept: its message may quote a note."""
    where = f"Neo4j at {address.host}"
    try:
        yield
    except Neo4jError as error:
        code = error.code or ""
        if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
            fault = f"{where} refused the password.", "Check ERSTWHILE_NEO4J_USER and ERSTWHILE_NEO4J_PASSWORD."
        elif code.endswith("CredentialsExpired"):
            fault = f"{where} wants its first password changed.", "Change it there, and in ERSTWHILE_NEO4J_PASSWORD."
        elif code.endswith("DatabaseNotFound"):
            fault = f"{where} has no database “{address.database}”.", "Check ERSTWHILE_NEO4J_DATABASE."
        elif code.endswith("Forbidden"):
            fault = f"{where} forbids this to its user.", "It must be able to write, and to create indexes."
        elif isinstance(error, TransientError):
            fault = f"{where} is busy or short of memory ({code}).", _CATCHES_UP
        else:
            fault = f"{where} failed ({code}).", "Its log says why; `erstwhile mirror verify --repair` may mend it."
        raise MirrorError(*fault) from None
    except (DriverError, TimeoutError, ValueError) as error:
        if isinstance(error, ValueError) and not isinstance(error.__cause__, OSError):  # else a failed name lookup
            raise
        remedy = f"Check that it runs and that ERSTWHILE_NEO4J_URL names its Bolt port. {_CATCHES_UP}"
        raise MirrorError(f"{where} cannot be reached, or does not answer in time.", remedy) from None
