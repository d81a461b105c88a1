"""Which facts and contradictions match a question."""

from collections.abc import Iterable

from erstwhile_graph.gazetteer.lookup import is_office, names_of_title, title_of
from erstwhile_graph.names import name_key, spellings_of_state, value_key
from erstwhile_graph.predicates import SUCCEEDS, SYMMETRIC, EntityType
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.queries.wording import held_in, nearest_predicates, offices_in_fields
from erstwhile_graph.records import Contradiction, Fact, Page
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact
from erstwhile_graph.traversal import reachable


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
    found = [fact for fact in _matching(view, subject, predicate, value) if history or fact.holds_at(view.as_of)]
    if not found and subject is not None and predicate is not None and value is None:
        found = [fact for fact in _next_best(view, subject, predicate) if history or fact.holds_at(view.as_of)]
    shown, total, has_more = window(found, limit, offset)
    show = Presenter(view)
    show.fetch(row for fact in shown for row in fact.rows)
    is_everything = subject is None and value is None and limit is None
    return Page((with_doubt(show, fact, searches=not is_everything) for fact in shown), total, has_more)


def _matching(view: View, subject: str | None, predicate: str | None, value: str | None) -> list[ResolvedFact]:
    predicates = None if predicate is None else view.vocabulary.meant_by(predicate)
    if subject is not None:
        found = facts_of(view, view.meant_by(subject))
        if value is not None:
            values = _values_for(view, value)
            found = [fact for fact in found if fact.object in values]
    elif value is not None:
        found = holders_of(view, value) if is_office(value) else facts_naming(view, value)
    elif predicate and predicates and is_office(predicate) and predicates.isdisjoint(view.vocabulary.known):
        return holders_of(view, predicate)
    else:
        found = [fact for fact in facts_of(view, view.subjects(predicates)) if not fact.echo]
    return [fact for fact in found if predicates is None or fact.predicate in predicates]


def _next_best(view: View, subject: str, predicate: str) -> list[ResolvedFact]:
    """What answers a question in other words than those asked with."""
    entities, predicates = view.meant_by(subject), view.vocabulary.meant_by(predicate)
    own = facts_of(view, entities)
    if is_office(predicate):
        return held_in(view, holders_of(view, predicate), entities)
    if not predicates.isdisjoint({*view.vocabulary.known, *(fact.predicate for fact in own)}):
        return []
    nearest = nearest_predicates(predicate, {fact.predicate for fact in own}, view.vocabulary)
    return [fact for fact in own if fact.predicate in nearest]


def holders_of(view: View, office: str) -> list[ResolvedFact]:
    """Who has held an office, whether their own facts say so or a field of its body."""
    roles, title = facts_naming(view, office), title_of(office)
    known = {role.subject for role in roles}
    return roles + [each for each in (offices_in_fields(view, title) if title else ()) if each.subject not in known]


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
        found = contradictions_of(view, view.meant_by(subject))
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
    keys = {name_key(value), *spellings_of_state(value), *(names_of_title(value) if title_of(value) else ())}
    keys.update(key for entity in values for key in view.linker.keys_of(entity))
    keys |= {spelling for key in keys if key[:1].isdigit() for spelling in (f"v{key}", f"version {key}")}
    earlier = reachable(keys, lambda key: _predecessors(view, key))
    subjects = {subject for key in earlier for subject in view.claims.subjects_where("object", key)}
    if title_of(value):
        subjects.update([successor for key in subjects for successor in _successors(view, key)])
    mirrored = (t.claim.object for key in keys for name in SYMMETRIC for t in view.claims.about(key, name))
    entities = view.entities_for({*subjects, *map(name_key, mirrored)})
    return [fact for entity in entities for fact in view.facts_with(entity, values)]


def _predecessors(view: View, key: str) -> list[str]:
    """The names of those from whom someone took over, and so may have what they had."""
    people = (view.linker.object_of(tracked) for tracked in view.claims.about(key, SUCCEEDS))
    return [name for person in people for name in view.linker.keys_of(person)]


def _successors(view: View, key: str) -> list[str]:
    names = (name for entity in view.entities_for([key]) for name in view.linker.keys_of(entity))
    return [name_key(tracked.claim.subject) for name in names for tracked in view.claims.naming(name, SUCCEEDS)]


def joins(view: View, fact: ResolvedFact) -> bool:
    """Whether a fact's object is an entity. Two things with the same status or budget are not related by that."""
    entity_type = view.vocabulary.named(fact.predicate).object
    if entity_type.is_literal or fact.object == fact.subject:
        return False
    takes_names = entity_type not in (EntityType.VALUE, EntityType.TASTE)
    return fact.named or takes_names or bool(view.linker.display(fact.object))


def _values_for(view: View, value: str) -> set[str]:
    title = title_of(value)
    titles = {title.value, title._replace(is_interim=True).value} if title else set()
    return {value_key(value), *view.meant_by(value), *titles}
