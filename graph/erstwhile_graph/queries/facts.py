"""Which facts and contradictions match a question."""

from collections.abc import Iterable

from erstwhile_graph.names import name_key, spellings_of_state, value_key
from erstwhile_graph.predicates import SYMMETRIC, EntityType
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Contradiction, Fact, Page
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact


def facts(
    view: View,
    subject: str | None,
    predicate: str | None,
    value: str | None,
    history: bool,
    limit: int | None,
    offset: int,
) -> Page[Fact]:
    """A page of the facts that match: those that hold at the view's `as_of`, or with `history` all of them."""
    predicates = None if predicate is None else view.vocabulary.meant_by(predicate)
    if subject is not None:
        found = facts_of(view, view.entities_for([name_key(subject)]))
        if value is not None:
            values = _values_for(view, value)
            found = [fact for fact in found if fact.object in values]
    elif value is not None:
        found = facts_naming(view, value)
    else:
        found = [fact for fact in facts_of(view, view.subjects(predicates)) if not fact.echo]
    wanted = (fact for fact in found if predicates is None or fact.predicate in predicates)
    found = [fact for fact in wanted if history or fact.holds_at(view.as_of)]
    shown, total, has_more = window(found, limit, offset)
    show = Presenter(view)
    show.fetch(row for fact in shown for row in fact.rows)
    return Page(map(show.fact, shown), total, has_more)


def contradictions(
    view: View, subject: str | None, kind: str | None, limit: int | None, offset: int
) -> Page[Contradiction]:
    """A page of the open contradictions, of one subject or of all."""
    if subject is None and view.stored:
        places, total = view.stored.disputes(view.as_of, kind, limit, offset)
        listed, show = [view.resolution(entity).contradictions[place] for entity, place in places], Presenter(view)
        show.fetch(row for each in listed for side in each.sides for row in side.rows)
        return Page(map(show.contradiction, listed), total, offset + len(places) < total)
    if subject is None:
        found = [c for c in contradictions_of(view, view.subjects_that_may_disagree()) if not c.echo]
    else:
        found = contradictions_of(view, view.entities_for([name_key(subject)]))
    shown, total, has_more = window([c for c in found if kind in (None, c.kind)], limit, offset)
    return Page(map(Presenter(view).contradiction, shown), total, has_more)


def facts_of(view: View, entities: Iterable[str]) -> list[ResolvedFact]:
    """The facts of any time that have one of these entities as their subject."""
    return [fact for entity in entities for fact in view.resolution(entity).facts]


def contradictions_of(view: View, entities: Iterable[str]) -> list[ResolvedContradiction]:
    """The contradictions about these entities that are open at the view's `as_of`."""
    return [c for entity in entities for c in view.resolution(entity).contradictions if c.opens_at <= view.as_of]


def facts_naming(view: View, value: str) -> list[ResolvedFact]:
    """The facts that have this name or value as their object."""
    values = _values_for(view, value)
    keys = {name_key(value), *spellings_of_state(value)}
    keys.update(key for entity in values for key in view.linker.keys_of(entity))
    keys |= {spelling for key in keys if key[:1].isdigit() for spelling in (f"v{key}", f"version {key}")}
    subjects = {subject for key in keys for subject in view.claims.subjects_where("object", key)}
    mirrored = (t.claim.object for key in keys for name in SYMMETRIC for t in view.claims.about(key, name))
    entities = view.entities_for({*subjects, *map(name_key, mirrored)})
    return [fact for entity in entities for fact in view.facts_with(entity, values)]


def joins(view: View, fact: ResolvedFact) -> bool:
    """Whether a fact's object is an entity. Two things with the same status or budget are not related by that."""
    entity_type = view.vocabulary.named(fact.predicate).object
    if entity_type.is_literal or fact.object == fact.subject:
        return False
    takes_names = entity_type not in (EntityType.VALUE, EntityType.TASTE)
    return fact.named or takes_names or bool(view.linker.display(fact.object))


def _values_for(view: View, value: str) -> set[str]:
    return {value_key(value), *view.entities_for([name_key(value)])}
