"""Where a mirror is."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True, kw_only=True)
class Address:
    """A Neo4j database, and the login for it."""

    url: str
    user: str
    password: str = field(repr=False)
    database: str
    timeout: float  # seconds to wait for a connection

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc
