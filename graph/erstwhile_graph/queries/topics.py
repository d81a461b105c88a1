"""Shows stored communities as topics. A member that the notes no longer name is left out."""

from functools import lru_cache
from itertools import islice

from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Topic
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.store.codec import decode
from erstwhile_graph.store.job_results import JobResults

_NAMED_AFTER = 3
_ON_A_CARD = 10


def topic_of(view: View, entity: str) -> Topic | None:
    """An entity's topic, as the job last found it. The job reads all current notes, so no other view has topics."""
    if view.filter.known_at != LATEST or view.filter.scope is not None:
        return None
    stored = JobResults(view.db).get("topics", view.filter.private)
    members = _by_member(stored.findings).get(entity) if stored and stored.findings else None
    return topic(view, members, _ON_A_CARD) if members else None


@lru_cache(maxsize=2)
def _by_member(findings: bytes) -> dict[str, list[str]]:
    """Every card asks, and the communities hold most names of the vault."""
    return {member: members for members in reversed(decode(findings, list[list[str]])) for member in members}


def topic(view: View, entities: list[str], most: int | None = None) -> Topic | None:
    """A community as a topic with up to `most` members, or None if the notes name fewer than two of them."""
    names = list(islice(filter(None, (_name(view, entity) for entity in entities)), most))
    size = len(entities) if len(names) == most else len(names)
    return Topic(name=", ".join(names[:_NAMED_AFTER]), size=size, members=names) if len(names) > 1 else None


def _name(view: View, entity: str) -> str | None:
    if name := view.linker.display(entity):
        return name
    spellings = [tracked.claim.subject for tracked in view.claims.about(entity) if not tracked.withdrawn_at]
    spellings = spellings or [t.claim.object for t in view.claims.naming(entity) if not t.withdrawn_at]
    return min(spellings, default=None)
