"""How facts join one thing to another."""

from dataclasses import dataclass

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """A fact that joins two things, whose lines `blame` gives; or what joins a conversation to a file or a name."""

    fact_id: str | None
    subject: str
    predicate: str
    object: str
    qualifier: str | None
    valid_from: When | None
    valid_to: When | None
    disputed: bool
    path: str | None = None  # of the conversation's note


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """One way from the thing asked about to another."""

    name: str  # where it ends
    distance: int
    path: list[str]  # every name on the way, both ends too
    links: list[Link]  # in the order of the path; several facts may join the same two names
