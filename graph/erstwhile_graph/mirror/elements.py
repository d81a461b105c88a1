"""The nodes and relationships that the mirror should hold, in Graphiti's schema."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, TypeAlias

import apsw
from msgspec import msgpack

from erstwhile_graph.memories import EXPIRY, KEY_PREFIX, MEMORY, key_of, read_memory
from erstwhile_graph.mirror.beliefs import Belief, Beliefs, Past
from erstwhile_graph.model import Claim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.expiry import is_forgotten
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import Filter, VisibleClaims
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, datetime_of, instant_of

_CARRIES = f"predicate IN ('{MEMORY}', '{EXPIRY}')"
Properties: TypeAlias = dict[str, Any]  # None stands for one that must be absent
EdgeType: TypeAlias = Literal["RELATES_TO", "BELIEVED", "MENTIONS"]

_TAKEN_LABELS = {"Entity", "Episodic", "Community", "Saga", "Erstwhile", "ErstwhileMirror", "Value", "Former", "Gone"}
_LONGEST_NAME = 1000  # characters: Graphiti indexes names, and Neo4j refuses a key of over 8 KB
_QUOTES = 3
_EARLIEST, _LATEST = (instant_of(moment.replace(tzinfo=UTC)) for moment in (datetime.min, datetime.max))  # noqa: DTZ901
_PUBLIC = "FROM claims c JOIN notes n ON n.id = c.note WHERE NOT (c.private OR n.private)"


class Node(NamedTuple):
    """A node as the mirror should hold it."""

    properties: Properties
    any_spelling: tuple[str, ...] = ()  # the keys of the names that it may have, where no page settles one

    @property
    def uuid(self) -> str:
        return str(self.properties["uuid"])

    @property
    def compared(self) -> Properties:
        if "content" in self.properties:  # an episode
            return self.properties
        loose = ("created_at", "name") if self.any_spelling else ("created_at",)
        return {key: value for key, value in self.properties.items() if key not in loose}

    @property
    def digest(self) -> str:
        return _digest(self.compared)


class Edge(NamedTuple):
    """A relationship as the mirror should hold it."""

    type: EdgeType
    source: str
    target: str
    properties: Properties

    @property
    def uuid(self) -> str:
        return str(self.properties["uuid"])

    @property
    def digest(self) -> str:
        return _digest(self)


class Endpoint(NamedTuple):
    """One end of a fact."""

    key: str
    is_value: bool
    spelling: str
    recorded_at: datetime


class SubjectElements(NamedTuple):
    """The relationships for one subject's facts, and the names and notes that they refer to."""

    edges: list[Edge]
    ends: dict[str, Endpoint]  # by uuid
    notes: dict[str, int]  # that its facts cite, by uuid


class Elements:
    """Makes the mirror's nodes and relationships from one snapshot of the store, without its private notes."""

    def __init__(self, db: apsw.Connection, group: str, reuse: bool) -> None:
        self.db, self.group = db, group
        self.claims = VisibleClaims(db, Filter(private=False))
        self.beliefs = Beliefs(self.claims, reuse)
        self.linker = self.beliefs.linker

    def uuid(self, *parts: object) -> str:
        text = blake2b("\x1f".join(map(str, (self.group, *parts))).encode(), digest_size=16).hexdigest()
        return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}"

    def all_subjects(self) -> set[str]:
        keys = column(self.db, f"SELECT DISTINCT c.subject {_PUBLIC} AND c.predicate NOT GLOB '@*'")
        for predicate in SYMMETRIC:
            keys += column(self.db, f"SELECT DISTINCT c.object {_PUBLIC} AND c.predicate = ?", predicate)
        return self.linker.entities_for(keys)

    def subjects_reached(self, subjects: list[str], names: list[str]) -> set[str]:
        """The subjects that these changes can affect, also through claims that are gone, which the mirror holds."""
        keys = set(subjects)
        for name in names:
            for side in ("object", "qualifier", "page"):
                sql = f"SELECT c.subject {_PUBLIC} AND c.{side} = ? AND c.{side} != '' AND c.known_to < {MAX_INSTANT}"
                keys.update(column(self.db, sql, name))
        sql = f"""SELECT c.object {_PUBLIC} AND c.subject = ?1 AND c.predicate = ?2
            UNION SELECT c.subject {_PUBLIC} AND c.object = ?1 AND c.predicate = ?2"""
        for _ in range(2):
            keys.update([other for key in keys for name in SYMMETRIC for other in column(self.db, sql, key, name)])
        return keys | self.linker.entities_for(keys)

    def subject(self, entity: str) -> SubjectElements:
        subject, past = SubjectElements([], {}, {}), self.beliefs.of(entity)
        source, disputes = self.uuid("entity", entity), _disputes(past)
        for belief in (belief for belief in past.beliefs if not belief.fact.echo):
            fact = belief.fact
            claims = self.beliefs.claims_of(fact)
            recorded_at = _moment(min(tracked.recorded_at for tracked in claims))
            is_value = self._is_value(fact)
            key = fact.object_name if is_value else fact.object
            target = self.uuid("value" if is_value else "entity", key)
            subject.ends.setdefault(source, Endpoint(entity, False, fact.subject_name, recorded_at))
            subject.ends.setdefault(target, Endpoint(key, is_value, fact.object_name, recorded_at))
            properties = self._version(belief, recorded_at)
            if belief.known_to != MAX_INSTANT:
                subject.edges.append(Edge("BELIEVED", source, target, properties))
                continue
            claims.sort(key=lambda t: (t.withdrawn_at is not None, t.recorded_at, t.note, t.claim.quote))
            notes = {self.uuid("note", tracked.note): tracked.note for tracked in claims}
            subject.notes.update(notes)
            quotes = dict.fromkeys(t.claim.quote for t in claims if not _is_of_forgotten_memory(self.claims, t.claim))
            said_at = (t.said_at for t in claims)
            properties |= {
                "episodes": list(notes),
                "reference_time": _moment(min(said_at)),
                "quotes": list(quotes)[:_QUOTES],
                "confidence": fact.confidence,
                "supersedes": list(fact.supersedes) or None,
                "superseded_by": list(fact.superseded_by) or None,
                "contradictions": disputes.get(fact.id),
            }
            subject.edges.append(Edge("RELATES_TO", source, target, properties))
        return subject

    def node(self, uuid: str, name: Endpoint) -> Node:
        settled, labels, aliases, kind = name.spelling, ["Value"], [], None
        if not name.is_value:
            settled, kind = self.linker.display(name.key) or "", self.linker.page_type(name.key)
            aliases = self.linker.other_names(name.key)
            labels = _labels(kind or ("person" if self.linker.is_person(name.key) else ""))
        keys = () if settled else (name.key, *self.linker.keys_of(name.key))
        spelling = settled or (name.spelling if name_key(name.spelling) in keys else name.key)
        summary = [f"Type: {kind}." if kind else "", f"Also called {', '.join(aliases)}." if aliases else ""]
        properties = {
            "uuid": uuid,
            "group_id": self.group,
            "created_at": name.recorded_at,
            "name": spelling[:_LONGEST_NAME],
            "summary": " ".join(filter(None, summary)),
            "labels": ["Entity", *labels],
            "key": name.key,
            "type": kind,
            "aliases": aliases or None,
        }
        return Node(properties, any_spelling=keys)

    def episode(self, uuid: str, note: int, edges: list[str]) -> Node | None:
        """The node for a note, or None if it is deleted, private or cited by no fact."""
        log = Log(self.db)
        if not (edges and rows(self.db, "SELECT 1 FROM notes WHERE id = ? AND NOT private", note)):
            return None
        if not (revision := log.latest_of(note)).digest:
            return None
        sql = f"""SELECT iif(count(*) = count(c.speaks), max(c.speaks), NULL) {_PUBLIC}
            AND c.note = ? AND c.known_to = {MAX_INSTANT} AND c.predicate NOT GLOB '@*'"""
        (reference_time,) = column(self.db, sql, note)
        properties = {
            "uuid": uuid,
            "group_id": self.group,
            "created_at": _moment(revision.recorded_at),
            "name": revision.path,
            "content": _without_forgotten(self.claims, note, log.visible_text(revision, masked=True)),
            "source": "text",
            "source_description": "markdown note",
            "valid_at": _moment(revision.recorded_at if reference_time is None else reference_time),
            "entity_edges": edges,
            "note": note,
        }
        return Node(properties)

    def mentions(self, episode: Node, note: int, ends: set[str]) -> Iterator[Edge]:
        """An episode's relationships, dated by the note's first public claim, so that an edit sends only new ones."""
        since = _moment(column(self.db, f"SELECT coalesce(min(c.known_from), 0) {_PUBLIC} AND c.note = ?", note)[0])
        for end in sorted(ends):
            properties = {"uuid": self.uuid(episode.uuid, end), "group_id": self.group, "created_at": since}
            yield Edge("MENTIONS", episode.uuid, end, properties)

    def _is_value(self, fact: ResolvedFact) -> bool:
        if self.linker.vocabulary.named(fact.predicate).object.is_literal:
            return True
        return not (fact.named or fact.object[:1].isalpha() or self.linker.display(fact.object))

    def _version(self, belief: Belief, recorded_at: datetime) -> Properties:
        fact, known_from = belief.fact, _moment(belief.known_from)
        known_to = None if belief.known_to == MAX_INSTANT else _moment(belief.known_to)
        begins, ends = fact.window
        # It is known only in the past tense, so no date may find it.
        if begins >= ends and not MIN_INSTANT < ends < MAX_INSTANT:
            begins = ends = instant_of(recorded_at)
        words = [fact.subject_name, fact.predicate.replace("_", " "), fact.object_name]
        return {
            "uuid": self.uuid("fact", fact.subject, fact.id, known_to),
            "group_id": self.group,
            "name": fact.predicate[:_LONGEST_NAME],
            "fact": " ".join(words) + (f" ({fact.qualifier})" if fact.qualifier else ""),
            "created_at": recorded_at,
            "valid_at": None if begins <= MIN_INSTANT else _moment(min(begins, ends)),
            "invalid_at": None if ends >= MAX_INSTANT else _moment(ends),
            "expired_at": known_from if ends < MAX_INSTANT and not known_to else None,
            "fact_id": fact.id,
            "object": fact.object_name,
            "qualifier": fact.qualifier or None,
            "valid_from": fact.valid_from and str(fact.valid_from),
            "valid_to": fact.valid_to and str(fact.valid_to),
            "valid_from_precision": fact.valid_from and fact.valid_from.precision,
            "valid_to_precision": fact.valid_to and fact.valid_to.precision,
            "disputed": fact.disputed,
            "known_from": known_from,
            "known_to": known_to,
            "retracted_at": known_to if belief.retracted else None,
        }


def notes_of_memories(claims: VisibleClaims, keys: Iterable[str]) -> set[int]:
    """The notes with a line about these memories. One that is forgotten elsewhere changes without an edit."""
    sql = f"SELECT note FROM claims WHERE subject = ? AND {_CARRIES}"
    return {note for key in keys if key.startswith(KEY_PREFIX) for note in column(claims.db, sql, key)}


def _is_of_forgotten_memory(claims: VisibleClaims, claim: Claim) -> bool:
    return claim.page.startswith(KEY_PREFIX) and is_forgotten(claims, claim.page)


def _without_forgotten(claims: VisibleClaims, note: int, text: str) -> str:
    """A note's text without the lines of forgotten memories, or those that forget them, which repeat their words."""
    keys = column(claims.db, f"SELECT DISTINCT subject FROM claims WHERE note = ? AND +{_CARRIES}", note)
    if not (gone := {key for key in keys if is_forgotten(claims, key)}):
        return text
    lines = ((line, read_memory(line)) for line in text.split("\n"))
    return "\n".join(line for line, memory in lines if not (memory and key_of(memory.id) in gone))


def _disputes(past: Past) -> dict[str, list[str]]:
    """The ids of the contradictions that each fact is a side of. A stale page disputes nothing."""
    found: dict[str, list[str]] = {}
    for contradiction in (c for c in past.contradictions if c.kind != "stale"):
        for fact_id in {side.fact_id for side in contradiction.sides if side.fact_id}:
            found.setdefault(fact_id, []).append(contradiction.id)
    return found


def _labels(kind: str) -> list[str]:
    """Graphiti takes only ASCII identifiers, and reads some labels as its own."""
    label = "".join(word.capitalize() for word in re.split(r"[\s_/-]+", kind))
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,40}", label):
        return []
    return [f"{label}Page" if label in _TAKEN_LABELS else label]


def _moment(instant: Instant) -> datetime:
    return datetime_of(max(_EARLIEST, min(instant, _LATEST)))


def _digest(value: object) -> str:
    return blake2b(msgpack.encode(value), digest_size=8).hexdigest()
