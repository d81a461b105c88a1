"""What was learned, ended or corrected: the difference between the views before and after each indexing."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import Literal

from erstwhile_graph.memories import KEY_PREFIX
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Change, Page
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import MAX_INSTANT, Instant, datetime_of


def changes(
    view: View, since: Instant, until: Instant, subject: str | None, limit: int | None, offset: int
) -> Page[Change]:
    """A page of the changes in a period of transaction time, newest first.

    Each step costs two resolutions, so only as many are taken as the page needs.
    """
    found = list(islice(_changes(view, since, until, subject), None if limit is None else offset + limit + 1))
    has_more = limit is not None and len(found) > offset + limit
    return Page((build() for build in found[offset:][:limit]), None if has_more else len(found), has_more)


def _changes(view: View, since: Instant, until: Instant, subject: str | None) -> Iterator[Callable[[], Change]]:
    wanted = None if subject is None else set(view.meant_by(subject))
    switches = Log(view.db).changes_of_branch()  # looking at another branch is no news
    for at, edits in groupby(view.claims.edits(since - 1, until), key=lambda edit: edit[0]):
        subjects = (subject for _, key in edits for subject in subjects_behind(view, key))
        keys = [key for key in subjects if wanted is None or wanted & set(view.entities_for([key]))]
        if keys and at not in switches:
            yield from Step(view.known_at(at - 1), view.known_at(at), at).changes(keys)


def subjects_behind(view: View, key: str) -> list[str]:
    """The subjects that an edit to this key changes: itself, or for a memory whatever that stated."""
    return view.claims.subjects_where("page", key) if key.startswith(KEY_PREFIX) else [key]


class Step:
    """The views before and after one indexing, and the changes between them."""

    def __init__(self, before: View, after: View, at: Instant) -> None:
        self.before, self.after, self.at = before, after, at
        self.show_before, self.show_after = Presenter(before), Presenter(after)

    def changes(self, keys: list[str]) -> Iterator[Callable[[], Change]]:
        # Grouped by what the names stand for afterwards, so that a rename is no change.
        groups: dict[str, set[str]] = {}
        for key in keys:
            for entity in self.after.entities_for([key]):
                groups.setdefault(entity, set()).update(self.after.linker.keys_of(entity))
        for entity, names in sorted(groups.items()):
            formers = [former for former in self.before.entities_for(names) if self._became(former, entity, names)]
            old = [fact for former in formers for fact in self.before.resolution(former).facts]
            yield from self._differences(old, self.after.resolution(entity).facts)

    def _became(self, former: str, entity: str, names: set[str]) -> bool:
        if former == entity:
            return True
        has_gone = not self.after.resolution(former).facts
        return has_gone and (former in names or self.before.linker.entity_of_key(entity) == former)

    def _differences(self, old: list[ResolvedFact], new: list[ResolvedFact]) -> Iterator[Callable[[], Change]]:
        unmatched = {fact.id: fact for fact in old}
        pairs = [(unmatched.pop(fact.id, None), fact) for fact in new]
        for was, fact in pairs:
            if was is None and (was := next((f for f in unmatched.values() if self._is_same(f, fact)), None)):
                del unmatched[was.id]
            if was is None:
                yield partial(self._change, "learned", fact, None)
            elif was.window[1] == MAX_INSTANT > fact.window[1]:
                yield partial(self._change, "ended", fact, None)
            elif was.valid_to != fact.valid_to or (
                was.valid_from != fact.valid_from and (was.start_stated or fact.start_stated)
            ):
                yield partial(self._change, "corrected", fact, was)
        yield from (partial(self._retraction, fact) for fact in unmatched.values())

    def _change(
        self, kind: Literal["learned", "ended", "corrected"], fact: ResolvedFact, was: ResolvedFact | None
    ) -> Change:
        before = was and self.show_before.fact(was)
        return Change(kind=kind, recorded_at=datetime_of(self.at), fact=self.show_after.fact(fact), before=before)

    def _retraction(self, fact: ResolvedFact) -> Change:
        retracted = self.show_before.fact(fact, retracted_at=self.at)
        return Change(kind="corrected", recorded_at=datetime_of(self.at), fact=retracted, before=None)

    def _is_same(self, was: ResolvedFact, fact: ResolvedFact) -> bool:
        """A fact's id changes when its first line goes, its date is mended or its page is renamed."""
        overlaps = was.window == fact.window or was.touches(fact)
        return was.predicate == fact.predicate and fact.object in (was.object, self.after.value_of(was)) and overlaps
