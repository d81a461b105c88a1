"""The queue, which is all current text that no stored answer covers, and what sending it would cost."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import apsw

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.core.settings.vault import Settings
from erstwhile.indexing.llm_answers import decoded
from erstwhile.operations.llm.gate import Gate
from erstwhile.operations.llm.report import Account, InferReport, amount, likely_for
from erstwhile_extractors.llm.answers import best_answers
from erstwhile_extractors.llm.pieces import Chunk, chunks_of, pieces_of
from erstwhile_extractors.llm.prompt import prompt_for
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import read_outline
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_graph.model import Revision
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.replies import LlmProgress, Replies

_logger = logging.getLogger("erstwhile")
_BATCH = 200  # notes


@dataclass(frozen=True, slots=True)
class Waiting:
    """A chunk of a note that waits to be sent."""

    revision: Revision
    note: Note
    chunk: Chunk


def survey(db: apsw.Connection, revision: Revision, settings: Settings) -> list[Waiting]:
    """The chunks of a revision that no stored answer covers."""
    text = Log(db).visible_text(revision, masked=True)
    try:
        note = parse_note(revision.path, text, settings.dating, vocabulary=settings.vocabulary)
        pieces = pieces_of(note, read_outline(note))
    except Exception:  # indexing has reported it, and one note must not stop the rest
        _logger.debug("Splitting %s failed", revision.path, exc_info=True)
        return []
    replies, keys = Replies(db), [piece.key for piece in pieces]
    answered = best_answers(note, pieces, decoded(replies.with_keys(keys), revision.note))
    return [Waiting(revision, note, chunk) for chunk in chunks_of(pieces, answered, replies.failures(keys))]


def update_queue(
    database: Database, notes: Sequence[int], settings: Settings, report: Callable[[int, int], None]
) -> list[Waiting]:
    """Counts what waits in each note, so that `health` need not. Gives the chunks of the last."""
    waiting: list[Waiting] = []
    for first in range(0, len(notes), _BATCH):
        report(first, len(notes))
        counts = []
        with database.reading() as db:
            for note in notes[first : first + _BATCH]:
                revision = Log(db).revisions_of(note)[-1]
                waiting = survey(db, revision, settings)
                counts.append((note, revision.id, sum(len(each.chunk.asked) for each in waiting), len(waiting)))
        with database.writing() as db:
            for count in counts:
                LlmProgress(db).set_queued(*count)
    return waiting


def estimate(
    database: Database, gate: Gate, config: LlmConfig, limit: int | None, report: Callable[[int, int], None]
) -> InferReport:
    """Reports what a run would send, up to `limit` chunks, and about what that would cost."""
    account = Account(config)
    settings = gate.settings()
    queued = 0
    with database.reading() as db:
        spent = Replies(db).spent()
        revisions = sorted(Log(db).latest_revisions(), key=lambda revision: (-revision.recorded_at, revision.path))
        for done, revision in enumerate(revisions):
            report(done, len(revisions))
            for waiting in survey(db, revision, settings) if gate.lets_through(revision) else ():
                queued += 1
                if limit is None or account.chunks < limit:
                    account.count(revision.path)
                    account.charges.append(likely_for(prompt_for(waiting.note, waiting.chunk), config))
    warnings = gate.warnings()
    if config.cap is not None and account.chunks and spent + account.cost > config.cap:
        warnings.append(f"The cap of {amount(config.cap)}, of which {amount(spent)} is spent, would stop it early.")
    return account.report(True, queued, warnings)
