"""Writes what changed in the vault to the log: its new commits, and then its files, in one transaction."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import apsw
from msgspec.structs import replace

from erstwhile.core.settings.vault import Settings
from erstwhile.core.utf8 import without_surrogates
from erstwhile.indexing.checkpoints import checkpoints_to_record, is_checkpoint
from erstwhile.indexing.clock import CLOCK_SLACK, clock_behind, ran_ahead, take_back_future
from erstwhile.indexing.git import GitError, Repository
from erstwhile.indexing.history.position import Position
from erstwhile.indexing.loading import Loaded, admitted, load
from erstwhile.indexing.revision_writer import RevisionWriter
from erstwhile.indexing.scan import Scan, scan_vault
from erstwhile.indexing.withholding import set_withheld, update_withheld
from erstwhile.indexing.working_tree import WorkingTree
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import VaultError
from erstwhile_graph.model import Revision
from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.log import Log, digest_of
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import MIN_INSTANT, Instant

if TYPE_CHECKING:
    from erstwhile.indexing.history.replay import Replay

INDEXED_AT = "indexed_at"
_VAULT = "vault"
_SETTLED_NS = 2_000_000_000  # a file may change again within one tick of its file system's clock
_CHECKOUT_SECONDS = 3.0  # to wait for git to finish changing the files
_SHALLOW = Problem(
    ".git",
    1,
    "git",
    "This clone is shallow, so the age of older lines is unknown, and values that were settled may show as disputed.",
    "Run `git fetch --unshallow`, and the next indexing takes in the rest.",
)


@dataclass(slots=True)
class Changes:
    """What a run of the indexer has added to the log, counted in notes and commits."""

    added: int = 0
    edited: int = 0
    moved: int = 0
    deleted: int = 0
    commits: int = 0
    warnings: list[str] = field(default_factory=list)
    scan: Scan | None = None  # the last one


@dataclass(slots=True)
class ChangeRecorder:
    """Records a vault's changes in the log, and counts them over all its calls."""

    database: Database
    root: Path
    settings: Settings
    allow_empty: bool
    progress: Callable[[str, int, int], None]
    expect: Callable[[int], None]  # is told how many files or commits are about to be read
    changes: Changes = field(default_factory=Changes)

    def record(self, now: Instant, git: bool | None) -> None:
        """`git` turns following the git history on or off from now on, and None leaves that as it is."""
        self._mend_clock(now)
        with self.database.reading() as db:
            signatures, before = IndexState(db).signatures(), Log(db).latest_revisions()
            indexed_at, last_root, position = get_meta(db, INDEXED_AT), get_meta(db, _VAULT), Position.load(db)
        if git not in (None, position.follows):
            # What was edited meanwhile is in the log, and in the commits too.
            position = replace(position, follows=bool(git), fingerprint="", is_first=False, overlaps=True)
            with self.database.writing() as db:
                position.save(db)
        repository = Repository.around(self.root) if position.follows else None
        tree, fingerprint = self._look(repository, signatures)
        self.changes.scan = tree.scan
        if not self.allow_empty:
            self._refuse_mass_deletion(last_root, tree.scan, [revision for revision in before if revision.digest])
        newly_private = {} if indexed_at is None else self._newly_private(tree, signatures, before, now)
        latest = before
        if repository and fingerprint != position.fingerprint:
            from erstwhile.indexing.history.replay import Replay

            report = partial(self.progress, "Replaying git history")
            answered_until = MIN_INSTANT if indexed_at is None else min(indexed_at, now)
            replay = Replay(self.database, repository, tree, newly_private, report, self.expect)
            self._replay(replay, position, fingerprint, answered_until, now)
            with self.database.reading() as db:
                signatures, latest = IndexState(db).signatures(), Log(db).latest_revisions()
        with self.database.writing() as db:
            last_recorded = Log(db).last_recorded_at()
            # Transaction time never runs backwards, even if the clock does.
            at = max(now, (last_recorded or now - 1) + 1)
            if at > now + CLOCK_SLACK and (warning := clock_behind(now, at)) not in self.changes.warnings:
                self.changes.warnings.append(warning)
            writer = RevisionWriter(db, latest, newly_private)
            _record_files(writer, tree, signatures, at, indexed_at is None)
            update_withheld(db, writer.latest.values(), tree, self.settings.share_deleted)
            _update_index_state(db, tree, signatures)
            set_meta(db, INDEXED_AT, now)
            set_meta(db, _VAULT, without_surrogates(str(self.root)))
            if newer := Log(db).latest_revisions(after=before[-1].id if before and indexed_at is not None else 0):
                _count([] if indexed_at is None else before, newer, self.changes)

    def _mend_clock(self, now: Instant) -> None:
        with self.database.reading() as db:
            if not ran_ahead(db, now):
                return
        with self.database.writing() as db:
            self.changes.warnings.append(take_back_future(db, now))

    def _look(self, repository: Repository | None, signatures: dict[str, str]) -> tuple[WorkingTree, str]:
        """Scans and reads the changed files, once git is done with them: a checkout must not be taken for edits."""
        deadline = time.monotonic() + _CHECKOUT_SECONDS
        while True:
            fingerprint = repository.fingerprint() if repository else ""
            tree = WorkingTree(self.database, scan_vault(self.root, self.settings.ignore))
            stale = _stale(tree.scan, signatures)
            self.expect(len(stale))
            tree.load(stale, partial(self.progress, "Reading files"))
            has_changes = bool(stale or signatures.keys() - tree.scan.files.keys())
            in_flux = repository and has_changes and (repository.is_busy or repository.fingerprint() != fingerprint)
            if not in_flux or time.monotonic() > deadline:
                return tree, digest_of(fingerprint)
            time.sleep(0.1)

    def _refuse_mass_deletion(self, last_root: str | None, scan: Scan, known: list[Revision]) -> None:
        if not known or any(scan.may_still_hold(revision.path) for revision in known):
            return
        is_same_vault = last_root == without_surrogates(str(self.root))
        if not scan.files and not (is_same_vault and scan.ignored()):
            with self.database.writing() as db:  # they may be gone on purpose
                set_withheld(db, [revision.note for revision in known if is_same_vault], True)
            raise VaultError(
                f"The vault {self.root} has no notes, but had {len(known)} when it was last indexed. "
                "Nothing was changed.",
                "Check its drive and its sync. If they are gone on purpose, run `erstwhile index --allow-empty`.",
            )
        if not is_same_vault:
            raise VaultError(
                f"The store was made for {last_root}, and none of its notes is in {self.root}. Nothing was changed.",
                "Give each vault its own --db. If this is the same vault, run `erstwhile index --allow-empty`.",
            )

    def _newly_private(
        self, tree: WorkingTree, signatures: dict[str, str], latest: list[Revision], now: Instant
    ) -> dict[str, int | None]:
        """The lines that may just have become private, each with the note that holds it."""
        loaded = tree.load(_stale(tree.scan, signatures))
        if not any(note.has_private_text for note in loaded.values()):
            return {}
        with self.database.reading() as db:
            writer = RevisionWriter(db, latest, {})
            lasts = writer.predecessors(loaded, _gone(writer, tree.scan), now)
            return {
                line: last and last.note
                for path, last in lasts.items()
                for line in writer.private_lines(loaded[path], last)
            }

    def _replay(self, replay: "Replay", position: Position, fingerprint: str, after: Instant, now: Instant) -> None:
        from erstwhile.indexing.history.late_history import take_in_earlier_commits

        try:
            with closing(replay.repository):
                head = replay.repository.head()
                if position.tip is None and replay.repository.is_shallow:
                    replay.tree.problems.append(_SHALLOW)
                position, earlier = take_in_earlier_commits(replay, head, position)
                self.changes.commits += earlier
                replay.run(head, position, fingerprint, after, now)
        except GitError as error:
            message = f"The git history cannot be read ({error}), so only the files were."
            mend = "If you trust it, add it to git's `safe.directory`" if "ownership" in str(error) else "Mend that"
            remedy = f"{mend}, and the next indexing takes it in. Or run `erstwhile index --no-git`."
            replay.tree.problems.append(Problem(".git", 1, "git", message, remedy))
            with self.database.writing() as db:
                replace(Position.load(db), fingerprint="", is_first=False, overlaps=True).save(db)
        self.changes.commits += replay.commits
        if replay.missing:
            warning = f"This clone lacks {replay.missing:,} of the notes' versions, which were left out."
            self.changes.warnings.append(warning)


def unindexed_edits(db: apsw.Connection, root: Path, settings: Settings, private: bool) -> int:
    """How many notes were added, edited or deleted since the last indexing. Private ones count only if `private`."""
    scan, tombstones = scan_vault(root, settings.ignore), Tombstones(db)
    known = {revision.path: revision.digest for revision in Log(db).standing_revisions(private)}
    edits = sum(not scan.may_still_hold(path) for path in known)
    for path in _stale(scan, IndexState(db).signatures()):
        text = load(path, scan.files[path])
        if isinstance(text, Loaded) and (kept := admitted(path, text, tombstones)):
            edits += kept.digest != known.get(path) and (private or not is_private(text.whole))
    return edits


def _stale(scan: Scan, signatures: dict[str, str]) -> list[str]:
    return sorted(path for path, file in scan.files.items() if signatures.get(path) != file.signature)


def _gone(writer: RevisionWriter, scan: Scan) -> list[str]:
    return [path for path in writer.live if path not in scan.files and not scan.may_still_hold(path)]


def _record_files(
    writer: RevisionWriter, tree: WorkingTree, signatures: dict[str, str], at: Instant, is_first: bool
) -> None:
    loaded = tree.load(_stale(tree.scan, signatures))
    gone = _gone(writer, tree.scan)
    lasts = writer.predecessors(loaded, gone, at)

    def write(path: str, note: Loaded) -> None:
        last = lasts[path] if path in lasts else writer.live.get(path)
        modified_at = tree.scan.files[path].modified_ns // 1000 if is_first and not last else None
        writer.write(path, note, last, at, modified_at)

    for path in (path for path in lasts if not is_checkpoint(path, loaded[path])):
        write(path, loaded[path])
    deleted = [writer.live[path] for path in gone if path in writer.live]  # the others have just moved
    for path, note in checkpoints_to_record(writer, tree, loaded, deleted).items():
        write(path, note)
    writer.delete(gone, at)


def _update_index_state(db: apsw.Connection, tree: WorkingTree, signatures: dict[str, str]) -> None:
    index_state, tombstones, files = IndexState(db), Tombstones(db), tree.scan.files
    problems = [problem for problem in (*tree.scan.problems, *tree.problems) if not tombstones.bars(problem.path)]
    # A file with a problem is read again on each run, so that the problem stays listed until it is mended.
    troubled, settled = {problem.path for problem in problems}, tree.began_ns - _SETTLED_NS
    stale = _stale(tree.scan, signatures)
    seen = {path: files[path].signature for path in stale if path not in troubled and files[path].changed_ns < settled}
    index_state.update_signatures(seen, [*(signatures.keys() - files.keys()), *stale])
    if index_state.file_problems() != problems:
        index_state.set_problems(None, problems)


def _count(before: list[Revision], after: list[Revision], changes: Changes) -> None:
    stood = {revision.note: revision for revision in before if revision.digest}
    for revision in after:
        if (was := stood.get(revision.note)) is None:
            changes.added += revision.digest is not None
        elif revision.digest is None:
            changes.deleted += 1
        elif revision.path != was.path:
            changes.moved += 1
        else:
            changes.edited += revision.digest != was.digest
