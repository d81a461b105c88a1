"""Names to complete, and names to start from."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.model import Naming
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.view import View


class Name(Struct):
    """An entity's name, and the type of its page."""

    name: str
    type: str | None


def completions(view: View, typed: str, limit: int) -> list[Name]:
    """The names that contain what was typed, those that begin with it first."""
    return _named(view, Outline(view).keys_with(name_key(typed), view.vocabulary.naming_entities, 3 * limit), limit)


def busiest(view: View, limit: int) -> list[Name]:
    """The names with the most claims."""
    return _named(view, (key for key in Outline(view).busiest(3 * limit) if key not in (ME, WE)), limit)


def _spelling_of(view: View, entity: str) -> str | None:
    if name := view.linker.display(entity):
        return name
    if own := view.claims.where("c.subject = :key", limit=1, key=entity):
        return own[0].tracked.claim.subject
    naming = view.claims.where("c.object = :key", limit=1, key=entity)
    return naming[0].tracked.claim.object if naming else None


def _type_of(view: View, entity: str) -> str | None:
    """From the page of its main name alone: finding its other names would read everybody who shares a first name."""
    return min(filter(None, (page.claim.object for page in view.claims.about(entity, Naming.PAGE.value))), default=None)


def _named(view: View, keys: Iterable[str], limit: int) -> list[Name]:
    entities = dict.fromkeys(view.linker.entity_of_key(key, may_be_person=True) for key in keys if key)
    names = (Name(name, _type_of(view, entity)) for entity in entities if (name := _spelling_of(view, entity)))
    return list(islice(names, limit))
