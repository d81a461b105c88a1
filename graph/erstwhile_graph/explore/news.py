"""The latest changes, without resolving the thousands of subjects that a first indexing touched."""

from collections.abc import Iterator
from itertools import groupby

from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.queries.changes import Step, subjects_behind
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.facts import Change
from erstwhile_graph.store.log import Log

_EDITS_FOR_EACH = 20  # that are looked at, since many leave every fact as it was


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
