"""The one facade. The command line and the MCP server are thin callers of it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal, Self, get_args

from erstwhile.arguments import (
    Time,
    check_paging,
    read_confidence,
    read_optional_text,
    read_place,
    read_text,
    read_time,
)
from erstwhile.indexing.derive import read_latest
from erstwhile.indexing.indexer import Indexer, IndexReport, Progress
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.indexing.scan import require_folder
from erstwhile.language_model import find_model
from erstwhile.llm.config import load_config
from erstwhile.llm.estimate import estimate
from erstwhile.llm.gate import Gate
from erstwhile.llm.report import InferReport
from erstwhile.llm.status import llm_health
from erstwhile.settings import load_settings
from erstwhile.store_location import prepare_folder, store_file
from erstwhile_extractors.prose.language import English
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.errors import InvalidArgumentError, StoreError
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from erstwhile_graph.queries import blame, changes, entities, explain, facts
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Blame, Change, Contradiction, Entity, Explanation, Fact, Health, Page, TimelineEntry
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.store.claims import LATEST, Filter
from erstwhile_graph.store.database import Database, get_meta
from erstwhile_graph.store.ledger import Ledger
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.schema import MIGRATIONS
from erstwhile_graph.times import DAWN, FOREVER, Instant, datetime_of, instant_of
from erstwhile_graph.vocabulary import Vocabulary


class Vault:
    """A folder of markdown notes, and the facts in it. It may be shared between threads.

    Queries answer from the store as the last `index` left it. `as_of` is a time in the world, and `known_at` a time
    in the notes' own history.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        clock: Callable[[], datetime] | None = None,
        *,
        db: str | os.PathLike[str] | None = None,
        include_private: bool = True,
        date_order: Literal["dmy", "mdy"] | None = None,
    ) -> None:
        self._root = Path(os.path.expanduser(path)).resolve()
        require_folder(self._root)
        self._clock = clock or (lambda: datetime.now(UTC))
        self._private, self._date_order = include_private, date_order
        self._settings = load_settings(self._root, date_order)
        self._database = Database(store_file(self._root, db))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def path(self) -> Path:
        return self._root

    def index(
        self,
        *,
        allow_empty: bool = False,
        download: bool = True,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Reads what changed in the notes. While another process indexes, it waits, for at most `wait` seconds."""
        require_folder(self._root)
        self._settings = load_settings(self._root, self._date_order)
        prepare_folder(self._database.file)
        indexer = Indexer(self._database, self._root, self._settings, progress or (lambda *_: None), download)
        with self._database.indexing(wait):
            return indexer.run(self._now(), allow_empty, self._private)

    def infer(
        self,
        *,
        dry_run: bool = False,
        limit: int | None = None,
        url: str | None = None,
        model: str | None = None,
        provider: Literal["openai", "anthropic"] | None = None,
        cap: float | None = None,
        unattended: bool = False,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> InferReport:
        """Indexes, asks an LLM about the prose that has no answer yet, and takes in its claims."""
        check_paging(limit, 0)
        config = load_config({"url": url, "model": model, "provider": provider, "cap": cap})
        gate = Gate(self._root, partial(load_settings, self._root, self._date_order), config.exclude)
        report = progress or (lambda *_: None)
        index = partial(self.index, download=not unattended, progress=report)
        if dry_run:
            index(wait=wait)
            return estimate(self._database, gate, config, limit, partial(report, "Estimating"))
        config.require_endpoint()
        from erstwhile.llm.run import Run  # no query pays for importing an HTTP client

        prepare_folder(self._database.file)
        with self._database.asking(wait):
            index(wait=wait)
            result = Run(self._database, gate, config, self._now, report, limit, unattended).work()
        if result.answered:
            index()
        return result

    def facts(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        history: bool = False,
        *,
        scope: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Page[Fact]:
        """The facts that hold at `as_of`, or with `history` those of any time."""
        check_paging(limit, offset)
        subject, value = read_optional_text("subject", subject), read_optional_text("object", object)
        with self._view(as_of, known_at, scope, min_confidence) as view:
            return facts.facts(view, subject, read_optional_text("predicate", predicate), value, history, limit, offset)

    def timeline(
        self,
        subject: str,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        *,
        scope: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Page[TimelineEntry]:
        """A subject's facts and dated mentions, oldest first. `as_of` leaves out what had not begun by then."""
        check_paging(limit, offset)
        start, end = self._period("valid_from", valid_from, "valid_to", valid_to)
        with self._view(as_of, known_at, scope, min_confidence) as view:
            end = end if as_of is None else min(end, view.as_of)
            return entities.timeline(view, read_text("subject", subject), (start, end + 1), limit, offset)

    def entity(
        self,
        name: str,
        as_of: Time | None = None,
        known_at: Time | None = None,
        *,
        scope: str | None = None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Entity:
        """What is known about a name. An unknown one is no error: `found` is false, and there are suggestions."""
        with self._view(as_of, known_at, scope, min_confidence) as view:
            return entities.entity(view, read_text("name", name))

    def contradictions(
        self,
        subject: str | None = None,
        kind: ContradictionKind | None = None,
        *,
        known_at: Time | None = None,
        scope: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Contradiction]:
        """Where the notes disagree."""
        check_paging(limit, offset)
        if kind not in (None, *get_args(ContradictionKind)):
            raise InvalidArgumentError(f"`kind` is “{kind}”.", f"Use one of {', '.join(get_args(ContradictionKind))}.")
        with self._view(None, known_at, scope) as view:
            return facts.contradictions(view, read_optional_text("subject", subject), kind, limit, offset)

    def blame(self, fact_id: str, *, known_at: Time | None = None, scope: str | None = None) -> Blame:
        """The lines behind a fact, what it replaced and what replaced it. Its confidence may be any."""
        with self._view(None, known_at, scope, min_confidence=0) as view:
            return blame.blame(view, read_text("fact_id", fact_id).lower())

    def changes(
        self,
        since: Time,
        until: Time | None = None,
        *,
        subject: str | None = None,
        scope: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Page[Change]:
        """What was learned, ended or corrected in a period of recorded time, newest first."""
        check_paging(limit, offset)
        start, end = self._period("since", since, "until", until)
        with self._view(None, None, scope, min_confidence) as view:
            return changes.changes(view, start, end, read_optional_text("subject", subject), limit, offset)

    def explain(
        self,
        note: str | os.PathLike[str],
        line: int | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Page[Explanation]:
        """What each line of a note gave and by which rule, or why it gave nothing. `note` may end in `:LINE`."""
        check_paging(limit, offset)
        name, line = read_place(self._root, note, line)
        with self._view(None, None, None, min_confidence) as view:
            revision, english = explain.note_named(view, name), English(lambda: find_model(self._settings))
            reader = NoteReader(english, self._settings.date_order, view.vocabulary, explaining=True)
            remarks = read_latest(Log(view.db), reader, revision.note).remarks
            return explain.explain(view, revision, remarks, line, limit, offset)

    def suggest(
        self, name: str, of: Literal["name", "predicate", "scope"] = "name", *, scope: str | None = None
    ) -> list[str] | None:
        """What an unknown name, predicate or scope may be a slip for. None if it is known."""
        name = read_text("name", name)
        with self._view(None, None, scope) as view:
            if of == "scope":
                return None if name in (scopes := view.claims.scopes()) else scopes[:10]
            if of == "predicate":
                return entities.similar_predicates(view, name)
            return None if entities.is_known(view, name) else entities.similar_names(view, name)

    def health(self) -> Health:
        """How far indexing has got, and each problem that it met. This works before there is a store, too."""
        counts, indexed_at, problems, llm = (0, 0, 0, 0), None, [], None
        if self._database.file.exists():
            with self._database.reading() as db:
                counts, indexed_at = Ledger(db).counts(self._private), get_meta(db, INDEXED_AT)
                problems = Ledger(db).problems(self._private)
                llm = llm_health(db, self._root, self._settings, self._private)
        return Health(
            complete=indexed_at is not None and not (counts[2] or counts[3]),
            indexed_at=None if indexed_at is None else datetime_of(indexed_at),
            format_version=len(MIGRATIONS),
            notes=counts[0],
            revisions=counts[1],
            notes_to_index=counts[2],
            notes_awaiting_model=counts[3],
            problems=problems,
            problem_count=len(problems),
            llm=llm,
        )

    def _vocabulary(self) -> Vocabulary:
        with self._view(None, None, None) as view:
            return view.vocabulary

    def _now(self) -> Instant:
        now = self._clock()
        if not isinstance(now, datetime) or now.tzinfo is None:
            raise InvalidArgumentError("The clock gave no datetime with a time zone.", "Return datetime.now(UTC).")
        return instant_of(now)

    def _time(self, name: str, value: Time, edge: Literal["start", "end"]) -> Instant:
        return read_time(name, value, edge, self._now(), self._settings.date_order)

    def _period(self, first: str, start: Time | None, last: str, end: Time | None) -> tuple[Instant, Instant]:
        period = (
            DAWN if start is None else self._time(first, start, "start"),
            FOREVER - 1 if end is None else self._time(last, end, "end"),
        )
        if period[0] > period[1]:
            raise InvalidArgumentError(f"`{first}` is after `{last}`.", "Swap them.")
        return period

    @contextmanager
    def _view(
        self,
        as_of: Time | None,
        known_at: Time | None,
        scope: str | None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> Iterator[View]:
        min_confidence = read_confidence(min_confidence)
        valid = None if as_of is None else self._time("as_of", as_of, "end")
        known = LATEST if known_at is None else self._time("known_at", known_at, "end")
        scope = None if scope == "*" else read_optional_text("scope", scope)
        if not self._database.file.exists():
            raise StoreError(f"The vault {self._root} has not been indexed.", "Run `erstwhile index` there first.")
        with self._database.reading() as db:
            yield View(db, Filter(known, scope, self._private), self._now(), valid, min_confidence)
