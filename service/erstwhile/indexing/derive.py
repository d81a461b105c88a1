"""Derives each note's claims from its revisions in the log. It never looks at a file."""

import dataclasses
import logging
import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING

import apsw
from msgspec.structs import replace

from erstwhile.indexing.deferred import NoteTask
from erstwhile.indexing.replaced_names import ReplacedNames
from erstwhile.indexing.search_index import BlockUpdate, cut_into_blocks
from erstwhile_extractors.note.privacy import is_private
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.model import Authority, Claim, Flaw, Lifetime, Naming, Reading, Revision
from erstwhile_graph.records import Problem
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.index_state import IndexState, Prose
from erstwhile_graph.store.lifetimes import Lifetimes, NoteLifetimes, Table, shifts_between
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.store.replies import LlmProgress, Replies
from erstwhile_graph.times import MAX_INSTANT, datetime_of
from erstwhile_graph.track import track_claims, track_excerpts

if TYPE_CHECKING:
    from erstwhile_extractors.llm.extractor import LlmExtractor

_logger = logging.getLogger("erstwhile")
_BATCH_SECONDS = 1.0  # the most work that a killed indexer loses
_MOST_PROBLEMS = 50  # for one note


@dataclasses.dataclass(frozen=True, slots=True)
class Derived:
    """All that was derived from one note, ready to be stored."""

    lifetimes: NoteLifetimes
    latest: Revision
    flaws: tuple[Flaw, ...]
    prose_pending: bool
    afresh: bool
    tally: tuple[int, Mapping[str, int]]  # how many of an LLM's claims the latest revision kept, and those dropped
    blocks: BlockUpdate | None = None
    masked: NoteLifetimes | None = None  # what agents get instead, if the note has ever held a secret


def derive(
    database: Database,
    reader: NoteReader,
    parses: StoredParses,
    take_from_workers: Callable[..., Derived | None],
    tasks: list[NoteTask],
    report: Callable[[int, int], None],
    is_over: Callable[[], bool],
) -> None:
    """Derives the notes and stores their claims, in batches. After each note, `is_over` may stop it."""
    queue = deque(tasks)
    while queue:
        batch: dict[NoteTask, Derived] = {}
        deadline = time.monotonic() + _BATCH_SECONDS
        try:
            with database.reading() as db:
                unread = LlmProgress(db).unread()
                while queue and (not batch or time.monotonic() < deadline):
                    still_at_it = partial(report, len(tasks) - len(queue), len(tasks))
                    task = queue.popleft()
                    derive_here = partial(derive_note, db, reader, still_at_it=still_at_it)
                    delivered = take_from_workers(task, derive_here, still_at_it)
                    if task.note in unread:  # an LLM's new answer bears on earlier revisions too
                        batch[task] = derive_here(task._replace(after=0))
                    elif delivered and delivered.latest == Log(db).revisions_of(task.note)[-1]:  # else edited since
                        batch[task] = delivered
                    else:
                        batch[task] = derive_here(task)
                    if is_over():
                        queue.clear()
        finally:
            parses.save()
        with database.writing() as db:
            for task, derived in batch.items():
                _store(db, task, derived)
                if task.note in unread:
                    LlmProgress(db).clear_mark(unread[task.note])


def _store(db: apsw.Connection, task: NoteTask, derived: Derived) -> None:
    note, path, state = task.note, derived.latest.path, IndexState(db)
    if derived.afresh:
        Lifetimes(db).forget(note)
    for lifetimes in filter(None, (derived.lifetimes, derived.masked)):
        Lifetimes(db).save(lifetimes)
    if derived.blocks:
        derived.blocks.store(BlockIndex(db))
    pending = Prose.PUT_OFF if task.defers_prose else Prose.AWAITS_MODEL
    state.set_progress(note, derived.latest.id, pending if derived.prose_pending else Prose.READ)
    flaws = derived.flaws[:_MOST_PROBLEMS]
    state.set_problems(note, (Problem(path, flaw.line, flaw.kind, flaw.message, flaw.remedy) for flaw in flaws))
    LlmProgress(db).set_tally(note, *derived.tally)


def derive_note(
    db: apsw.Connection, reader: NoteReader, task: NoteTask, still_at_it: Callable[[], None] = lambda: None
) -> Derived:
    """Derives one note, and stores nothing. `still_at_it` is called before each revision."""
    log, stored = Log(db), Lifetimes(db)
    note, after = task.note, task.after
    has_secrets = bool(after) and stored.has_masked(note)
    if not has_secrets and _gains_a_secret(log, note, after):
        has_secrets, after = True, 0

    def replay(masked: bool) -> Derived:
        lifetimes = stored.load(note, masked) if after else NoteLifetimes(note, masked)
        chosen = reader.without_prose if task.defers_prose else reader
        return _Replay(log, chosen, lifetimes, owner_only=has_secrets and not masked).after(after, still_at_it)

    found = replay(masked=False)
    if has_secrets:
        masked = replay(masked=True)
        flaws = tuple(flaw for flaw in found.flaws if flaw in masked.flaws)  # another might quote a secret
        found = dataclasses.replace(
            masked,
            lifetimes=found.lifetimes,
            masked=masked.lifetimes,
            flaws=flaws,
            prose_pending=found.prose_pending or masked.prose_pending,
        )
    if task.indexes_words:
        blocks = cut_into_blocks(log, note, reader.dating, may_have_secrets=has_secrets)
        return dataclasses.replace(found, blocks=blocks)
    return found


def _gains_a_secret(log: Log, note: int, derived: int) -> bool:
    texts = (log.visible_text(r, masked=False) for r in log.revisions_of(note) if r.id > derived)
    return any(mask_secrets(text) != text for text in texts)


def read_latest(log: Log, reader: NoteReader, note: int, masked: bool) -> Reading:
    """Reads a note's latest revision as indexing did, and stores nothing."""
    replay = _Replay(log, reader, NoteLifetimes(note, masked))
    return replay.read(len(replay.revisions) - 1)


class _Replay:
    """Reads a note's revisions in order, and tracks the lifetimes of its claims through them."""

    def __init__(self, log: Log, reader: NoteReader, lifetimes: NoteLifetimes, owner_only: bool = False) -> None:
        self.log, self.db, self.reader, self.lifetimes = log, log.db, reader, lifetimes
        self.owner_only = owner_only
        self.revisions = log.revisions_of(lifetimes.note)
        self.text = partial(log.visible_text, masked=lifetimes.masked)
        self.has_answers = Replies(log.db).exist()
        self.inferred: LlmExtractor | None = None
        self._lines = cache(lambda index: {line.strip() for line in self.text(self.revisions[index]).split("\n")})

    def after(self, derived: int, still_at_it: Callable[[], None]) -> Derived:
        reading, pending = Reading(), False
        for index, revision in enumerate(self.revisions):
            if revision.id <= derived:
                continue
            still_at_it()
            self.inferred = None
            reading = self.read(index) if revision.digest else Reading()
            # `secret: true` makes a note private, and may itself be masked.
            if self.owner_only or (self.lifetimes.masked and is_private(self.log.text(revision.digest))):
                reading = replace(reading, private=True)
            pending |= reading.prose_pending
            self._track(reading, index)
        tally = (self.inferred.kept, self.inferred.dropped) if self.inferred else (0, {})
        return Derived(self.lifetimes, self.revisions[-1], reading.flaws, pending, not derived, tally)

    def _track(self, reading: Reading, index: int) -> None:
        lifetimes, revision = self.lifetimes, self.revisions[index]
        in_text = [
            life for life in lifetimes.claims if not life.tracked.withdrawn_at and _is_quoted(life.tracked.claim)
        ]
        before: dict[Table, list[tuple[Lifetime, int]]] = {
            "claims": [(life, life.lines[0]) for life in in_text],
            "excerpts": [(life, life.lines[0]) for life in lifetimes.excerpts],
        }
        previous = self.revisions[index - 1] if index else None
        replaced = ReplacedNames(self.log, revision, self.reader.dating)
        track_claims(lifetimes.claims, reading, revision, previous, self.revisions[0].recorded_at, cache(replaced.has))
        track_excerpts(lifetimes.excerpts, reading, revision.recorded_at)
        for table, stood in before.items():
            moves = ((life.lines[0], line) for life, line in stood if life.known_to == MAX_INSTANT)
            lifetimes.shifts += shifts_between(table, revision.recorded_at, moves)

    def read(self, index: int) -> Reading:
        revision, reader = self.revisions[index], self.reader
        if self.has_answers:
            from erstwhile.indexing.llm_answers import extractor_for

            self.inferred = extractor_for(self.db, revision, self._standing())
            reader = dataclasses.replace(reader, added=(*reader.added, self.inferred))
        try:
            reading = reader.read(revision.path, self.text(revision), lambda line: self._written_on(line, index))
        except (ErstwhileError, apsw.Error):
            raise
        except Exception as error:  # one note must not stop the rest
            _logger.debug("Reading %s failed", revision.path, exc_info=True)
            message = f"Erstwhile failed on this note ({type(error).__name__}), so what was known from it is kept."
            return self._as_it_stood(Flaw(1, "internal", message, "Please report it."))
        if not (reading.prose_pending or reading.frontmatter_broken or reading.unread_predicates or reading.failed):
            return reading
        # What could not be read this time must not look as if it had been removed.
        stated = {(claim.subject, claim.predicate, claim.object) for claim in reading.claims}
        unread = [
            claim
            for claim in self._standing()
            if (reading.prose_pending and claim.extractor == "prose")
            or claim.extractor in reading.failed
            or (
                (reading.frontmatter_broken or claim.predicate in reading.unread_predicates)
                and (claim.rule == "frontmatter" or claim.predicate == Naming.ALIAS)
                and (claim.subject, claim.predicate, claim.object) not in stated
            )
        ]
        return replace(reading, claims=tuple(dict.fromkeys((*reading.claims, *unread))))

    def _standing(self) -> list[Claim]:
        return [
            replace(life.tracked.claim, lines=life.lines)
            for life in self.lifetimes.claims
            if life.known_to == MAX_INSTANT and not life.tracked.withdrawn_at
            if life.tracked.claim.predicate != Naming.FORMER
        ]

    def _as_it_stood(self, flaw: Flaw) -> Reading:
        reading = Reading(claims=tuple(self._standing()), flaws=(flaw,))
        last = next((life for life in reversed(self.lifetimes.claims) if life.known_to == MAX_INSTANT), None)
        if last is None:
            return reading
        return replace(reading, page=last.tracked.claim.page, scope=last.scope, private=last.private)

    def _written_on(self, line: str, index: int) -> date | None:
        """The day on which a line was written. None if it was already there at the first indexing."""
        revision = self.revisions[index]
        while (index := self._parent(index)) >= 0:
            if self.revisions[index].digest:
                if line.strip() not in self._lines(index):
                    break
                revision = self.revisions[index]
        return None if revision.modified_at is not None else datetime_of(revision.recorded_at).date()

    def _parent(self, index: int) -> int:
        """The revision that one follows on its branch, or -1."""
        resumes = self.revisions[index].resumes
        if resumes is None:
            return index - 1
        return bisect_right(self.revisions, resumes, hi=index, key=lambda revision: revision.recorded_at) - 1


def _is_quoted(claim: Claim) -> bool:
    return not claim.is_naming or claim.authority == Authority.RESOLVED
