"""Shapes an entity as the card of MEMORY_VERBS v1."""

import re
from dataclasses import replace
from datetime import timedelta
from itertools import chain
from typing import Any, Literal

from msgspec import Struct

from erstwhile.operations.memory.records import OpenThread, RecalledFact, as_fields
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.predicates import EntityType, Vocabulary
from erstwhile_graph.records import Contradiction, Entity, Fact, Source, TimelineEntry, Topic
from erstwhile_graph.times import Instant, end_of

RECENT = timedelta(days=90)
_EDGES, _THREADS, _SUMMARISED = 10, 3, 8
_LONGEST_THREAD, _LONGEST_MEMORY = 200, 400


class CardEntity(Struct):
    """What a card is about."""

    slug: str
    title: str
    type: str | None


class LastTouched(Struct):
    """When an entity's page was last edited, and when it was last mentioned."""

    updated_at: str | None
    last_retrieved_at: str | None
    last_timeline_date: str | None


class Edge(Struct):
    """A fact that joins an entity to another."""

    type: str
    direction: Literal["out", "in"]
    slug: str
    context: str | None


class Card(Struct, kw_only=True):
    """All that is known about one entity."""

    entity: CardEntity
    aka: list[str]
    summary: str
    last_touched: LastTouched
    open_threads: list[OpenThread]
    edges: list[Edge]
    backlink_count: int
    active_fact_count: int
    path: str | None
    facts: list[Fact]
    incoming: list[Fact]
    contradictions: list[Contradiction]
    description: list[Source]
    mentions: list[Source]
    topic: Topic | None
    remembered: list[dict[str, Any]]


def slug_of(name: str) -> str:
    """A name in lower case with hyphens, which any query takes in place of the name."""
    return re.sub(r"(?<!\d) | (?!\d)", "-", name.casefold())


def card_of(
    entity: Entity,
    entries: list[TimelineEntry],
    since: Instant,
    vocabulary: Vocabulary,
    memories: tuple[list[RecalledFact], int],
) -> Card:
    """Builds an entity's card. `entries` is its timeline, and `memories` is what `Recaller.current_about` gives."""
    remembered, uncounted = memories
    recent = [e for e in entries if e.when and end_of(e.when) > since and not (e.fact and e.fact.state == "ended")]
    promises = [_commitment(m.fact[:_LONGEST_THREAD], m.valid_from) for m in remembered if m.kind == "commitment"]
    joining = (fact for fact in entity.facts if _joins_entities(fact, vocabulary.named(fact.predicate).object))
    outgoing = [Edge(f.predicate, "out", slug_of(f.object), f.qualifier) for f in joining]
    incoming = [Edge(fact.predicate, "in", slug_of(fact.subject), fact.qualifier) for fact in entity.incoming]
    due = [_commitment(_sentence(fact), fact.object) for fact in entity.facts if fact.predicate == "due"]
    tasks = [_commitment(_sentence(f), None) for f in entity.incoming if f.predicate == "assigned_to"]
    events = [OpenThread(kind="recent_event", text=_event(entry), date=entry.when) for entry in reversed(recent)]
    events = [event for event in events if event.text not in {promise.text for promise in promises}]
    summary = "; ".join(map(_said, entity.facts[:_SUMMARISED]))
    mentions = (f"{m.dated}: {m.quote}" if m.dated else m.quote for m in entity.mentions)
    told = chain((source.quote for source in entity.description), (memory.fact for memory in remembered), mentions)
    updated_at = entity.updated_at.isoformat() if entity.updated_at else None
    return Card(
        entity=CardEntity(slug_of(entity.name), entity.name, entity.type),
        aka=entity.aliases,
        summary=summary or shortened(on_one_line(next(told, "")), _LONGEST_THREAD),
        last_touched=LastTouched(updated_at, None, entity.last_mentioned),
        open_threads=[*promises, *due, *tasks, *events][:_THREADS],
        edges=[*outgoing, *incoming][:_EDGES],
        backlink_count=entity.backlink_count,
        active_fact_count=len(entity.facts) + uncounted,
        path=entity.path,
        facts=entity.facts,
        incoming=entity.incoming,
        contradictions=entity.contradictions,
        description=entity.description,
        mentions=entity.mentions,
        topic=entity.topic,
        remembered=as_fields([replace(memory, fact=memory.fact[:_LONGEST_MEMORY]) for memory in remembered]),
    )


def _commitment(text: str, date: str | None) -> OpenThread:
    return OpenThread(kind="commitment", text=text, date=date)


def _joins_entities(fact: Fact, entity_type: EntityType) -> bool:
    linked = any(f"[[{fact.object}".casefold() in source.quote.casefold() for source in fact.sources)
    return not entity_type.is_literal and (entity_type != EntityType.VALUE or linked)


def _said(fact: Fact) -> str:
    return f"{fact.predicate.replace('_', ' ')} {fact.object}{' (disputed)' if fact.disputed else ''}"


def _sentence(fact: Fact) -> str:
    return f"{fact.subject}: {_said(fact)}"[:_LONGEST_THREAD]


def _event(entry: TimelineEntry) -> str:
    return _sentence(entry.fact) if entry.fact else entry.mention.quote[:_LONGEST_THREAD] if entry.mention else ""
