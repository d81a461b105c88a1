"""Writes what changed in the vault to the log, in one transaction."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import apsw

from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.moves import match_moves
from erstwhile.indexing.scan import NoteFile, Scan
from erstwhile.indexing.veils import bare, veils_after
from erstwhile_extractors.markdown.private import Redacted, redact
from erstwhile_extractors.privacy import is_private
from erstwhile_graph.errors import VaultError
from erstwhile_graph.model import Revision
from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.ledger import Ledger
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant
from erstwhile_graph.track import GRACE

INDEXED_AT = "indexed_at"
_VAULT = "vault"
_SETTLED_NS = 2_000_000_000  # a file may change again within one tick of its file system's clock


@dataclass(slots=True)
class Recorded:
    added: int = 0
    edited: int = 0
    moved: int = 0
    deleted: int = 0


def record(
    database: Database, root: Path, scan: Scan, now: Instant, allow_empty: bool, report: Callable[[int, int], None]
) -> Recorded:
    with database.reading() as db:
        signatures, latest = Ledger(db).signatures(), Log(db).latest_revisions()
        if not allow_empty:
            _refuse_mass_deletion(root, get_meta(db, _VAULT), scan, [r.path for r in latest if r.digest])
    stale = [(path, file) for path, file in sorted(scan.files.items()) if signatures.get(path) != file.signature]
    loaded: dict[str, Loaded] = {}
    problems = list(scan.problems)
    for done, (path, file) in enumerate(stale):
        report(done, len(stale))
        if isinstance(result := load(path, file), Problem):
            problems.append(result)
            continue
        loaded[path] = result
        if line := result.redacted.unclosed_line:
            message = "This <private> tag is never closed, so all the rest of the note is hidden."
            problems.append(Problem(path, line, "private", message, "Add </private>."))
    # A file with a problem is read again on each run, so that the problem stays listed until it is mended.
    troubled, settled = {problem.path for problem in problems}, time.time_ns() - _SETTLED_NS
    seen = {path: file.signature for path, file in stale if path not in troubled and file.changed_ns < settled}
    with database.writing() as db:
        recorded = _Recorder(db, scan, latest, now).record(loaded)
        ledger = Ledger(db)
        ledger.update_signatures(seen, [*(signatures.keys() - scan.files.keys()), *(path for path, _ in stale)])
        if ledger.file_problems() != problems:
            ledger.set_problems(None, problems)
        set_meta(db, INDEXED_AT, now)
        set_meta(db, _VAULT, str(root).encode(errors="replace").decode())
    return recorded


def _refuse_mass_deletion(root: Path, last_root: str | None, scan: Scan, known: list[str]) -> None:
    if not known or any(map(scan.may_still_hold, known)):
        return
    if not scan.files:
        raise VaultError(
            f"The vault {root} has no notes, but had {len(known)} when it was last indexed. Nothing was changed.",
            "Check its drive, its sync and `ignore`. If they are gone on purpose, run `erstwhile index --allow-empty`.",
        )
    if last_root != str(root).encode(errors="replace").decode():
        raise VaultError(
            f"The store was made for {last_root}, and none of its notes is in {root}. Nothing was changed.",
            "Give each vault its own --db. If this is the same vault, run `erstwhile index --allow-empty`.",
        )


class _Recorder:
    def __init__(self, db: apsw.Connection, scan: Scan, latest: list[Revision], now: Instant) -> None:
        self.log, self.lifetimes, self.scan = Log(db), Lifetimes(db), scan
        self.is_first = get_meta(db, INDEXED_AT) is None
        # Recorded time never runs backwards, even if the clock does.
        self.at = max(now, (self.log.last_recorded_at() or now - 1) + 1)
        self.newly_private: dict[str, int | None] = {}  # lines, and the note that holds each
        self.live = {revision.path: revision for revision in latest if revision.digest}
        self.deleted = {revision.path: revision for revision in latest if not revision.digest}

    def record(self, loaded: dict[str, Loaded]) -> Recorded:
        counts = Recorded()
        gone = {path: revision for path, revision in self.live.items() if not self.scan.may_still_hold(path)}
        origins = self._origins(gone, {path: text for path, text in loaded.items() if path not in self.live})
        lasts = {path: self.live.get(path) or origins.get(path) or self.deleted.get(path) for path in loaded}
        for path, last in lasts.items() if not self.is_first else ():
            self.newly_private |= dict.fromkeys(self._private_lines(loaded[path], last), last and last.note)
        for path, text in loaded.items():
            last = lasts[path]
            if last and last.digest and last.path != path:
                counts.moved += 1
                del gone[last.path]
            else:
                counts.added += not (last and last.digest)
                counts.edited += bool(last and last.digest not in (None, text.digest))
            self._record(path, text, self.scan.files[path], last)
        for revision in gone.values():
            self._veil(revision.note, redact(""), "")
            self.log.append(revision.note, revision.path, None, self.at)
        counts.deleted = len(gone)
        return counts

    def _origins(self, gone: dict[str, Revision], new: dict[str, Loaded]) -> dict[str, Revision]:
        """A sync may delete a note on one run and deliver it elsewhere on the next."""
        recent = {path: r for path, r in self.deleted.items() if self.at - r.recorded_at <= GRACE and path not in new}
        candidates = recent | gone
        if not (candidates and new):
            return {}
        texts = {path: self._last_text(revision) for path, revision in candidates.items()}
        moves = match_moves(texts, {path: loaded.redacted.text for path, loaded in new.items()})
        # If it gained a <private> tag as it moved, only its whole text still resembles the old.
        unmatched = {path: loaded.whole for path, loaded in new.items() if loaded.redacted.hidden and path not in moves}
        moves |= match_moves({path: text for path, text in texts.items() if path not in moves.values()}, unmatched)
        return {path: candidates[old] for path, old in moves.items()}

    def _last_text(self, revision: Revision) -> str:
        last = revision if revision.digest else self.log.revision_at(revision.note, revision.recorded_at)
        return self.log.text(last.digest if last else None)

    def _record(self, path: str, loaded: Loaded, file: NoteFile, last: Revision | None) -> None:
        conceals = last is not None and self._veil(last.note, loaded.redacted, loaded.whole)
        if last and (last.path, last.digest) == (path, loaded.digest):
            note = last.note
        else:
            modified_at = file.modified_ns // 1000 if self.is_first else None
            note = self.log.append(last and last.note, path, loaded.redacted.text, self.at, modified_at, conceals)
        if self.log.set_private(note, is_private(loaded.whole)) and last:
            self.lifetimes.forget(note)

    def _veil(self, note: int, now: Redacted, whole: str) -> bool:
        """Returns whether more of the note's past is hidden than was."""
        before, moved_out = (
            self.log.veils(note),
            {line for line, holder in self.newly_private.items() if holder != note},
        )
        moved_out = set() if is_private(whole) else moved_out
        if not (before or now.hidden or moved_out):
            return False
        after = veils_after(self.log, self.log.revisions_of(note), now, whole, moved_out)
        if after != before:
            self.log.set_veils(note, after)
            # In this same transaction, so that no reader sees the text again even if the indexer is killed next.
            self.lifetimes.forget(note)
        return bool({veil.line for veil in after} - {veil.line for veil in before})

    def _private_lines(self, loaded: Loaded, last: Revision | None) -> set[str]:
        """Those that may just have been cut from another note."""
        if is_private(loaded.whole):
            lines = set(loaded.whole.split("\n")) - set(self._last_text(last).split("\n") if last else ())
        else:
            lines = {line for span in loaded.redacted.hidden for line in span.split("\n")}
        return {bare(line) for line in lines if len(line.split()) > 1}
