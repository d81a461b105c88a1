"""What the page reads. Each function answers the route of its name, from what the request `Asked`."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from erstwhile.core.arguments import read_optional_text, read_text
from erstwhile.core.context import Context
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.operations.ask.ask import ask
from erstwhile.operations.search.search import search as find
from erstwhile_extractors.note.own_kinds import MEMORY, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.explore import lanes, neighbourhood, overview
from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries.blame import blame_with_decisions
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.log import Log

_LARGEST = 5000
_PROBLEMS_SHOWN = 20
_SOURCES_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Asked:
    """One request's vault and query string."""

    ctx: Context
    given: Mapping[str, str]

    def text(self, name: str) -> str:
        return read_text(name, self.given.get(name, ""))

    def optional(self, name: str) -> str | None:
        return read_optional_text(name, self.given.get(name) or None)

    def count(self, name: str, default: int) -> int:
        stated = self.given.get(name) or str(default)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", stated):
            raise InvalidArgumentError(f"`{name}` is “{stated[:80]}”.", "Give a whole number of at least 1.")
        return min(int(stated), _LARGEST)

    def view(self, min_confidence: float = DEFAULT_MIN_CONFIDENCE) -> AbstractContextManager[View]:
        """The graph at the valid time and the transaction time that the page's controls are set to."""
        return self.ctx.view(self.optional("as_of"), self.optional("known_at"), None, min_confidence)


def complete(asked: Asked) -> object:
    """The names that begin like the text in the search box."""
    with asked.view() as view:
        return overview.completions(view, asked.text("q"), 8)


def busiest(asked: Asked) -> object:
    """The names with the most facts."""
    with asked.view() as view:
        return overview.busiest(view, 12)


def answer(asked: Asked) -> object:
    """The facts and passages that answer the text in the search box."""
    found = ask(asked.ctx, asked.text("q"), asked.optional("as_of"), asked.optional("known_at"))
    for each in found.facts:
        del each.sources[1:-1]
    return {"facts": found.facts, "passages": found.passages}


def search(asked: Asked) -> object:
    """The passages that match."""
    limit, as_of, known_at = asked.count("limit", 20), asked.optional("as_of"), asked.optional("known_at")
    hits = find(asked.ctx, asked.text("q"), limit, as_of, known_at=known_at)
    return {"hits": list(hits), "has_more": hits.has_more, "notices": hits.notices}


def changes(asked: Asked) -> object:
    """The latest changes."""
    with asked.view() as view:
        return overview.latest_changes(view, asked.count("limit", 8))


def contradictions(asked: Asked) -> object:
    """One page of the open contradictions."""
    with asked.view() as view:
        return overview.disputes(view, asked.optional("name"), asked.count("limit", 10), asked.given.get("after"))


def health(asked: Asked) -> object:
    """The state of the index."""
    return OPERATIONS["health"].answer(asked.ctx, {"limit": _PROBLEMS_SHOWN}).reply


def entity(asked: Asked) -> object:
    """One name's facts and mentions over time."""
    with asked.view() as view:
        return lanes.chart(view, asked.text("name"), asked.count("limit", 40), asked.count("mentions", 10))


def graph(asked: Asked) -> object:
    """One name's neighbourhood."""
    with asked.view() as view:
        return neighbourhood.neighbourhood(view, asked.text("name"))


def fact(asked: Asked) -> object:
    """One fact, with its sources."""
    with asked.view(min_confidence=0) as view:
        blame = blame_with_decisions(view, asked.text("id").lower())
    del blame.fact.sources[_SOURCES_SHOWN:]
    return blame


def note(asked: Asked) -> dict[str, Any]:
    """A note's lines, from the log and never from the disk: so it has no private text, and no path leads elsewhere."""
    path = asked.text("path")
    with asked.view() as view:
        log, number = Log(view.db), Outline(view).note_at(path)
        revision = None if number is None else log.revision_at(number, view.filter.known_at)
        if revision and view.filter.scope is not None and revision.note not in view.claims.notes_in_scope():
            revision = None
        if revision is None or is_private(log.text(revision.digest)):  # it may have been private then
            remedy = "Move “as the notes stood on”, or search."
            raise NotFoundError(f"No note was at “{path[:200]}” at that time.", remedy)
        text, latest = view.text_of(revision), log.latest_of(revision.note)
        # Any later one up to that time has no text, or it would have been chosen.
        gone = [r for r in log.revisions_of(revision.note) if r.id > revision.id and not r.digest]
        deleted_at = next((r.recorded_at // 1000 for r in gone if r.recorded_at <= view.filter.known_at), None)
    # Decisions and the digest repeat the lines of other notes, which may have become private since.
    is_shown = own_kind(revision.path, text) in (None, MEMORY)
    return {
        "path": revision.path,
        "lines": text.removesuffix("\n").split("\n") if is_shown else None,
        "recorded_at": revision.recorded_at // 1000,
        "is_deleted": latest.digest is None,
        "deleted_at": deleted_at,  # if it was gone at the chosen time
    }


READINGS = (complete, busiest, answer, search, changes, contradictions, health, entity, graph, fact, note)
