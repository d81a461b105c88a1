"""The explorer's lists: contradictions, names and the latest changes. None resolves more of the vault than it shows."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from msgspec import Struct

from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.model import Naming
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.changes import Step, subjects_behind
from erstwhile_graph.queries.facts import contradictions, contradictions_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Change, Contradiction
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.resolutions import StoredResolutions

_AT_FIRST, _THEREAFTER = 20, 200  # subjects that one call resolves
_EDITS_FOR_EACH = 20  # that are looked at, since many leave every fact as it was


class Disputes(Struct):
    """Some contradictions, and where to go on for more."""

    items: list[Contradiction]
    ids: list[str] | None  # of all that a stretch holds. Two stretches may share one, through an alias.
    total: int | None
    after: str | None  # where the next stretch begins


def disputes(view: View, subject: str | None, limit: int, after: str | None) -> Disputes:
    """The contradictions of a subject or a stored view, or else those of the subjects that follow `after`."""
    if subject is not None or StoredResolutions.matching(view.db, view.filter):
        page = contradictions(view, subject, None, limit, 0)
        return Disputes(list(page), None, page.total, None)
    outline, size = Outline(view), _AT_FIRST if after is None else _THEREAFTER
    keys = outline.subjects_after(after or "", size)
    entities = view.entities_for([*keys, *outline.partners_of(keys)])
    found = [each for each in contradictions_of(view, entities) if not each.echo]
    items = [Presenter(view).contradiction(each) for each in found[:limit]]
    return Disputes(items, [each.id for each in found], None, keys[-1] if len(keys) == size else None)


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
    for key in dict.fromkeys((entity, *view.linker.keys_of(entity))):
        if own := view.claims.where("c.subject = :key", limit=1, key=key):
            return own[0].tracked.claim.subject
        if naming := view.claims.where("c.object = :key", limit=1, key=key):
            return naming[0].tracked.claim.object
    return None


def _type_of(view: View, entity: str) -> str | None:
    """From the page of its main name alone: finding its other names would read everybody who shares a first name."""
    return min(filter(None, (page.claim.object for page in view.claims.about(entity, Naming.PAGE.value))), default=None)


def _named(view: View, keys: Iterable[str], limit: int) -> list[Name]:
    entities = dict.fromkeys(view.linker.entity_of_key(key, may_be_person=True) for key in keys if key)
    names = (Name(name, _type_of(view, entity)) for entity in entities if (name := _spelling_of(view, entity)))
    return list(islice(names, limit))


def latest_changes(view: View, limit: int) -> list[Change]:
    """The latest changes to facts, newest first."""
    found: dict[object, Change] = {}
    for change in _changes(view, _EDITS_FOR_EACH * limit):
        found.setdefault((change.recorded_at, change.kind, change.fact.id), change)  # an alias gives it again
        if len(found) == limit:
            break
    return list(found.values())


def _changes(view: View, most_edits: int) -> Iterator[Change]:
    switches = Log(view.db).changes_of_branch()
    for at, edits in groupby(Outline(view).last_edits(most_edits), key=lambda edit: edit[0]):
        step = Step(view.known_at(at - 1), view.known_at(at), at)
        for _, key in () if at in switches else edits:
            yield from (build() for build in step.changes(subjects_behind(view, key)))
