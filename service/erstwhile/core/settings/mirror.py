"""Which Neo4j to write to. Only variables say so: a vault may be someone else's, and not every vault is for sharing."""

import math
import re
from importlib.util import find_spec
from urllib.parse import urlsplit

from erstwhile.core.settings import environment
from erstwhile_graph.errors import InvalidArgumentError, MirrorError
from erstwhile_graph.mirror.address import Address

_SCHEMES = [f"{base}{security}" for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]
_TIMEOUT = 15.0


def is_configured() -> bool:
    """Whether a Neo4j server is named."""
    return bool(_variable("URL"))


def load_address() -> Address:
    """Reads and checks the server's address. No message repeats a value, which may be a misplaced password."""
    if not is_configured():
        remedy = "Set ERSTWHILE_NEO4J_URL, as in bolt://localhost:7687, and ERSTWHILE_NEO4J_PASSWORD."
        raise InvalidArgumentError("No Neo4j server is named.", remedy)
    chosen_group()
    database = _variable("DATABASE") or "neo4j"
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,62}", database):
        raise InvalidArgumentError("ERSTWHILE_NEO4J_DATABASE is no database's name.", "Unset it to use “neo4j”.")
    return Address(
        url=_url(_variable("URL")),
        user=_variable("USER") or "neo4j",
        password=environment.variable("ERSTWHILE_NEO4J_PASSWORD"),
        database=database,
        timeout=_seconds(_variable("TIMEOUT")),
    )


def chosen_group() -> str | None:
    """The Graphiti group id that the user chose, or None."""
    group = _variable("GROUP")
    if group and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", group):
        remedy = "Use at most 100 ASCII letters, digits, `-` and `_`, beginning with a letter or a digit."
        raise InvalidArgumentError("ERSTWHILE_NEO4J_GROUP is not a group id that Graphiti takes.", remedy)
    return group or None


def require_extra(*modules: str) -> None:
    """Raises unless those modules of the `neo4j` extra are installed."""
    if not all(map(find_spec, modules)):
        raise MirrorError("The mirror needs the `neo4j` extra.", "In the checkout, run: pip install '.[neo4j]'")


def _variable(name: str) -> str:
    return environment.variable(f"ERSTWHILE_NEO4J_{name}").strip()


def _url(text: str) -> str:
    if "@" in text:
        remedy = "Give them as ERSTWHILE_NEO4J_USER and ERSTWHILE_NEO4J_PASSWORD."
        raise InvalidArgumentError("ERSTWHILE_NEO4J_URL holds a name or a password.", remedy)
    try:
        parts = urlsplit(text)
        is_valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and parts.path in ("", "/")
        is_valid = is_valid and re.fullmatch(r"[!-~]+", text) and not (parts.query and "bolt" in parts.scheme)
    except ValueError:
        is_valid = False
    if not is_valid:
        remedy = "Write it like bolt://localhost:7687, or neo4j+s://host for a cluster with TLS."
        raise InvalidArgumentError("ERSTWHILE_NEO4J_URL is not a Bolt address.", remedy)
    return text


def _seconds(text: str) -> float:
    try:
        seconds = float(text or _TIMEOUT)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 1e6:
        raise InvalidArgumentError("ERSTWHILE_NEO4J_TIMEOUT is not a number of seconds.", "Give one above 0.")
    return seconds
