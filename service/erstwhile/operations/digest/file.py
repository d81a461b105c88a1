"""Keeps the digest in a file of the vault. Anyone who has the vault can read it, so it holds nothing private."""

from contextlib import suppress
from dataclasses import dataclass

import apsw

from erstwhile.core.context import Context
from erstwhile.core.utf8 import encode_like
from erstwhile.core.writing.digest_marks import with_digest_replaced
from erstwhile.core.writing.note_writer import NoteWriter, note_text, writing_notes
from erstwhile.operations.digest.markdown import Digest
from erstwhile_extractors.note.own_kinds import DIGEST_FILE
from erstwhile_graph.errors import ErstwhileError, VaultError
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.codec import decode, encode
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.job_results import JobResults, Result, Run
from erstwhile_graph.times import DAY, HOUR, MIN_INSTANT, Instant

_FRONTMATTER = "---\nerstwhile: digest\n---\n"
_SINCE, _MADE_AT, _WRITTEN_AT = "digest_since", "digest_made_at", "digest_written_at"
_WAS_WRITTEN = "digest-written"  # a file beside the backups, since the digest may outlive the store
_WEEK = 7 * DAY


def last_start(db: apsw.Connection, now: Instant) -> Instant:
    """Where the period of the last digest began."""
    return min(get_meta(db, _SINCE) or now, now - _WEEK)


def next_start(db: apsw.Connection, now: Instant) -> Instant:
    """Where a new digest's period begins: a week ago, or at the last digest if older. A rerun keeps its period."""
    made_at = get_meta(db, _MADE_AT) or now
    return last_start(db, now) if 0 <= now - made_at < HOUR else min(made_at, now - _WEEK)


def keep_start(db: apsw.Connection, since: Instant, now: Instant) -> None:
    """Stores where the period of a new digest began, and when it was made."""
    if since != get_meta(db, _SINCE):
        set_meta(db, _SINCE, since)
        set_meta(db, _MADE_AT, now)


def is_unwritten(database: Database) -> bool:
    """Whether the last digest was made by a process that was not asked to write it."""
    if not database.file.exists():
        return False
    with database.reading() as db:
        run = JobResults(db).runs().get("digest")
        return bool(run and not run.failed and (get_meta(db, _WRITTEN_AT) or MIN_INSTANT) < run.at)


@dataclass(frozen=True, slots=True)
class DigestFile:
    """The vault's digest file. The caller holds the indexer's lock, so nothing becomes private while it is written."""

    ctx: Context
    now: Instant

    def check(self) -> None:
        self._with_digest(NoteWriter(self.ctx.root).read(DIGEST_FILE), "")

    def write(self) -> None:
        self._write()
        with self.ctx.database.writing() as db:
            set_meta(db, _WRITTEN_AT, self.now)
        with suppress(OSError):
            (self.ctx.backups.prepare() / _WAS_WRITTEN).touch()

    def rewrite_if_outdated(self) -> None:
        """Writes it again if a note that it cites has changed. If that fails, the digest job shows as failed."""
        with self.ctx.database.reading() as db:
            if not ((self.ctx.root / DIGEST_FILE).exists() and self._was_asked_for(db)):
                return
            results = JobResults(db)
            if (written := results.get(DIGEST_FILE, False)) and written.findings is not None:
                edited = results.notes_changed_since(written.basis.newest_revision, True)
                if decode(written.findings, set[int]).isdisjoint(edited):
                    return
        try:
            self._write()
        except ErstwhileError as error:
            cause = f"{DIGEST_FILE} may show text that has since been deleted or made private. {error}"
            with self.ctx.database.writing() as db:
                JobResults(db).put_failure("digest", Run(self.now, 0, True), cause)

    def _was_asked_for(self, db: apsw.Connection) -> bool:
        """Whether this user ever had it written. One that came with a clone is somebody else's."""
        return get_meta(db, _WRITTEN_AT) is not None or bool(self.ctx.backups.matching(_WAS_WRITTEN))

    def _write(self) -> None:
        self.check()
        with self.ctx.database.reading() as db:
            digest = Digest(View(db, Filter(private=False), self.now), last_start(db, self.now))
            markdown, basis = digest.markdown(), JobResults(db).basis(False)
        with writing_notes(self.ctx.root) as writer:
            before = writer.read(DIGEST_FILE)
            if (after := self._with_digest(before, markdown)) != before:
                writer.replace(DIGEST_FILE, after)
        with self.ctx.database.writing() as db:
            JobResults(db).put(DIGEST_FILE, False, Result(basis, "", encode(digest.cited)))

    def _with_digest(self, before: bytes | None, markdown: str) -> bytes:
        """The file's bytes with a new digest. Every byte outside the digest's marks is kept."""
        if before is None:
            return f"{_FRONTMATTER}{markdown}".encode()
        if (after := with_digest_replaced(note_text(DIGEST_FILE, before), markdown)) is None:
            message = f"{DIGEST_FILE} is a note of yours, or a digest that was edited, so it was left as it is."
            raise VaultError(message, "Rename it or delete it.")
        return encode_like(before, after)
