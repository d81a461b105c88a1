"""Writes commits to the log, in batches that each leave a position to go on from."""

import itertools
import time
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import apsw

from erstwhile.indexing.checkpoints import is_checkpoint
from erstwhile.indexing.git import Change, Commit, Head, Repository
from erstwhile.indexing.history.position import Position
from erstwhile.indexing.history.private_text import PrivateText
from erstwhile.indexing.history.route import Route, find_route, instants_for
from erstwhile.indexing.loading import Loaded, admitted, loaded_from
from erstwhile.indexing.revision_writer import RevisionWriter
from erstwhile.indexing.withholding import set_withheld
from erstwhile.indexing.working_tree import WorkingTree
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.model import Revision
from erstwhile_graph.store.commits import Commits, LeftBranch
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log, digest_of
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import MIN_INSTANT, Instant

_BATCH_SECONDS = 1.0  # the most work that a killed indexer loses


@dataclass
class Replay:
    """Writes the versions of notes in a repository's new commits to the log."""

    database: Database
    repository: Repository
    tree: WorkingTree
    newly_private: Mapping[str, int | None]
    report: Callable[[int, int], None]
    expect: Callable[[int], None]  # is told how many commits are about to be read
    commits: int = 0  # taken in
    missing: int = 0  # versions that the clone lacks
    versions: dict[str, tuple[str, Loaded | None]] = field(default_factory=dict)  # by path, with the blob
    written: set[str] = field(default_factory=set)  # paths

    def run(self, head: Head, position: Position, fingerprint: str, answered_until: Instant, now: Instant) -> None:
        database = self.database
        branch = head.branch and digest_of(head.branch)
        with database.reading() as db:
            route = find_route(position, branch, self.repository.first_parents(head.tip), Commits(db))
            last_recorded = Log(db).last_recorded_at()
        self.is_first = position.is_first or (last_recorded is None and position.tip is None)
        self.overlaps = not self.is_first and (route.overlaps or position.overlaps)
        after = (last_recorded or MIN_INSTANT) if self.is_first else max(answered_until, last_recorded or MIN_INSTANT)
        # The switch has no time of its own, so it is placed like an overdue commit.
        switch, *instants = instants_for([MIN_INSTANT, *(c.time for c in route.commits)], after, now, self.is_first)
        self.horizon = max(now, max(instants, default=switch) + 1)  # when the files themselves will be recorded
        self.changes = self._changes_in(route)
        self.last_changed = {change.path: commit for commit, changes in self.changes.items() for change in changes}
        queue = deque((c, at) for c, at in zip(route.commits, instants, strict=True) if c.hash in self.changes)
        total = len(queue)
        self.expect(total)
        for batch in itertools.count():
            with database.writing() as db:
                self._begin(db)
                if batch == 0:
                    self._set_out(position, Head(branch, head.tip), route, after, switch)
                if tip := self._take_in_some(queue, total):
                    Position(branch=branch, tip=tip, is_first=self.is_first, overlaps=self.overlaps).save(db)
                else:
                    Position(branch=branch, tip=head.tip, fingerprint=fingerprint).save(db)
                # Readers see each batch, in which a note may stand that has since been deleted.
                latest, scan = self.writer.latest.values(), self.tree.scan
                gone = (r.note for r in latest if r.recorded_at > after and not scan.may_still_hold(r.path))
                set_withheld(db, gone, True)
            self.commits = total - len(queue)
            if not queue:
                return

    def _take_in_some(self, queue: deque[tuple[Commit, Instant]], total: int) -> str | None:
        """Takes in one batch. Returns its last commit, unless that was the last of all."""
        deadline = time.monotonic() + _BATCH_SECONDS
        while queue:
            self.report(total - len(queue), total)
            commit, at = queue.popleft()
            self._take_in(commit, at)
            if queue and time.monotonic() >= deadline:
                return commit.hash
        return None

    def _changes_in(self, route: Route) -> dict[str, list[Change]]:
        """Each commit's changes to notes. Ignored ones count too, since they tell where such a note came from."""
        changes, rules = defaultdict(list), self.tree.scan.rules
        for commit, change in self.repository.changes(route.commits) if route.commits else ():
            if rules.wants(change.path) or rules.ignores(change.path):
                changes[commit].append(change)
        return dict(changes)

    def _begin(self, db: apsw.Connection) -> None:
        self.log, self.known, self.tombstones = Log(db), Commits(db), Tombstones(db)
        self.writer = RevisionWriter(db, self.log.latest_revisions(), self.newly_private)

    def _set_out(self, position: Position, head: Head, route: Route, left_at: Instant, at: Instant) -> None:
        if position.branch and position.tip and position.branch != head.branch:
            self.known.leave(position.branch, LeftBranch(position.tip, left_at))
        if route.rewritten is not None and not self.repository.is_shallow:
            self.known.drop_all_but(route.rewritten, at)
        if route.resumes is not None:
            self._resume(route.resumes, at, self.repository.files(position.tip) | self.repository.files(head.tip))

    def _resume(self, since: Instant, at: Instant, tracked: set[str]) -> None:
        """Takes the notes back to how they stood, but for untracked ones and edits carried across the switch."""
        then = {revision.note: revision for revision in self.log.revisions_at(since)}
        changed = [last for last in self.log.latest_revisions() if last.recorded_at > since]
        carried = [
            last
            for last in changed
            if tracked.isdisjoint((last.path, then.get(last.note, last).path))
            or (self._is_settled(last.path) and _differ(last, then.get(last.note)))
        ]
        taken = {last.path for last in carried if last.digest}
        for last in sorted(set(changed) - set(carried), key=lambda revision: revision.id):
            earlier = then.get(last.note)
            earlier = earlier if earlier and earlier.digest and earlier.path not in taken else None
            if last.digest or earlier:
                self.writer.resume(last, earlier, since, at)

    def _take_in(self, commit: Commit, at: Instant) -> None:
        writer, scan = self.writer, self.tree.scan
        changes = [
            c for c in self.changes[commit.hash] if scan.rules.wants(c.path) and not self.tombstones.bars(c.path)
        ]
        texts: dict[str, Loaded] = {}
        added: dict[str, set[str]] = {}
        for path, old, new in changes:
            base = self._version(path, old)
            if version := self._version(path, new):
                added[path] = _lines(version) - _lines(base)
                if self._is_news(path, version, base) and (public := self._public(path, version)):
                    texts[path] = public
        gone = [c.path for c in changes if not c.new and c.path in writer.live and not self._stays(c.path, commit)]
        lasts = writer.predecessors(texts, gone, at, lenient=True)
        # Neither the first commit nor a version without its forerunners says how old its lines are.
        ageless = {c.path for c in changes if c.old or (self.is_first and not (writer.live or writer.deleted))}
        for path, text in texts.items():
            last = lasts[path]
            if last and last.digest and last.path != path:
                added[path] -= set(self.log.text(last.digest).split("\n"))
            writer.write(path, text, last, at, at if path in ageless and not last else None)
        self.written.update(texts)
        writer.delete([path for path in gone if path in writer.live and not self._private_text.withholds(path)], at)
        row = self.known.add(commit.hash, self.tombstones.scrubbed(commit.author), at) if changes else 0
        for path, lines in added.items():
            if path in texts:
                self.known.add_lines(writer.live[path].note, row, at, lines & _lines(texts[path]))
            elif last := writer.live.get(path):
                in_the_open = {*self.log.text(last.digest).split("\n"), *_lines(self.tree.get(path))}
                self.known.add_lines(last.note, row, self.horizon, lines & in_the_open)

    def _version(self, path: str, blob: str | None) -> Loaded | None:
        """The note in a blob. The last one read of each path is kept, since the next commit is compared with it."""
        if blob and self.versions.get(path, ("",))[0] != blob:
            data = self.repository.blob(blob)
            self.missing += data is None
            found = None if data is None else loaded_from(path, data)
            self.versions[path] = blob, admitted(path, found, self.tombstones) if isinstance(found, Loaded) else None
        return self.versions[path][1] if blob else None

    def _is_news(self, path: str, version: Loaded, base: Loaded | None) -> bool:
        """Whether to record a version: not if the log has it, or has gone past it with an uncommitted edit."""
        last = self.writer.live.get(path)
        if self.is_first:
            return True
        if (self.overlaps and self._is_settled(path)) or (last and last.digest == version.digest):
            return False
        if last is None:
            return base is None or self.tree.scan.may_still_hold(path)
        if path in self.written or last.digest == (base and base.digest):
            return True
        for revision in reversed(self.log.revisions_of(last.note)):
            if revision.digest == version.digest:
                return False
            if revision.digest == (base and base.digest):
                break
        recorded = set(self.log.text(last.digest).split("\n"))
        before, now = _lines(base), _lines(self.tree.get(path))
        would_take_out = ((recorded - before) & now) - _lines(version)
        would_put_back = (before - recorded - now) & _lines(version)
        return not (would_take_out or would_put_back)

    def _is_settled(self, path: str) -> bool:
        """Whether the log has the path as it is on disk."""
        last, note = self.writer.live.get(path), self.tree.get(path)
        return (last and last.digest) == (note and note.digest)

    def _stays(self, path: str, deleting: Commit) -> bool:
        """Whether git has only stopped tracking the file, which is still there."""
        return self.last_changed[path] == deleting.hash and self.tree.scan.may_still_hold(path)

    def _public(self, path: str, version: Loaded) -> Loaded | None:
        """The version without what is private today. Private notes and checkpoints enter the log only from files."""
        if is_checkpoint(path, version):
            return None
        if (note := self.tree.get(path)) and note.digest == version.digest and not is_private(note.whole):
            return version
        return None if self._private_text.withholds(path) else self._private_text.removed_from(path, version)

    @cached_property
    def _private_text(self) -> PrivateText:
        """Made on demand, since it reads every note, which a commit of the files as they are does not need."""
        return PrivateText(self.tree, (change for changes in self.changes.values() for change in changes), self._whole)

    def _whole(self, path: str, blob: str) -> str:
        found = loaded_from(path, self.repository.blob(blob) or b"")
        return found.whole if isinstance(found, Loaded) else ""


def _lines(version: Loaded | None) -> set[str]:
    return set(version.redacted.text.split("\n")) if version else set()


def _differ(one: Revision, other: Revision | None) -> bool:
    return (one.path, one.digest) != (other.path, other.digest) if other else one.digest is not None
