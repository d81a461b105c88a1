"""Contradictions, a stretch of the vault at a time where the view is not a stored one."""

from msgspec import Struct

from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.queries.facts import contradictions, contradictions_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.facts import Contradiction
from erstwhile_graph.store.resolutions import StoredResolutions

_AT_FIRST, _THEREAFTER = 20, 200  # subjects that one call resolves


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
