"""Appends revisions to the log: finds the note that each belongs to, and what it redacts of that note's past."""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import PurePosixPath

import apsw

from erstwhile.indexing.loading import Loaded
from erstwhile.indexing.moves import is_named_after, match_moves, match_renamings
from erstwhile.indexing.redactions import redactions_after, telling_lines
from erstwhile_extractors.markdown.private import Redacted, redact
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.model import Revision
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant
from erstwhile_graph.track import GRACE


class RevisionWriter:
    """Appends revisions, from files or from commits, and tracks each note's latest. It lasts for one transaction."""

    def __init__(
        self, db: apsw.Connection, latest: Collection[Revision], newly_private: Mapping[str, int | None]
    ) -> None:
        self.log, self.lifetimes, self.index_state = Log(db), Lifetimes(db), IndexState(db)
        self.newly_private = newly_private  # lines, and the note that holds each
        self.latest = {revision.note: revision for revision in latest}
        self.live = {revision.path: revision for revision in latest if revision.digest}
        self.deleted = {revision.path: revision for revision in latest if not revision.digest}
        self._redacted_for: dict[int, tuple[str, ...]] = {}

    def predecessors(
        self, texts: dict[str, Loaded], gone: Collection[str], at: Instant, lenient: bool = False
    ) -> dict[str, Revision | None]:
        """The revision that each text follows. `gone` are the paths that vanished as these appeared."""
        new = {path: text for path, text in texts.items() if path not in self.live}
        origins = self._origins({path: self.live[path] for path in gone}, new, at, lenient) if new else {}
        if new and gone:
            origins |= self._renamed(set(gone) - {last.path for last in origins.values()}, texts, new.keys() - origins)
        origins |= {path: last for path in new.keys() - origins if (last := self._returning(path, new[path]))}
        origins |= self._returning_elsewhere({path: new[path] for path in new.keys() - origins}, origins.values())
        return {path: self.live.get(path) or origins.get(path) for path in texts}

    def private_lines(self, loaded: Loaded, last: Revision | None) -> set[str]:
        """A note's private lines that may just have been cut from another note."""
        if is_private(loaded.whole):
            return telling_lines(set(loaded.whole.split("\n")) - set(self._last_text(last).split("\n") if last else ()))
        return telling_lines(line for span in loaded.redacted.hidden for line in span.split("\n"))

    def write(self, path: str, loaded: Loaded, last: Revision | None, at: Instant, modified_at: Instant | None) -> None:
        """Appends a text as the revision after `last`, or as a new note. An unchanged one adds no revision."""
        conceals = last is not None and self._redact(last.note, loaded.redacted, loaded.whole)
        if not last and modified_at is None:
            modified_at = self._age_of_original(path, loaded, at)
        if not last or (last.path, last.digest) != (path, loaded.digest):
            note = self.log.append(last and last.note, path, loaded.redacted.text, at, modified_at, conceals)
            self._note_down(last, note)
        note = self.live[path].note
        if self.log.set_private(note, is_private(loaded.whole)) and last:
            self._forget(note)

    def make_private(self, note: int) -> None:
        """Makes a note private whatever its text says, even if it has no file any more."""
        if self.log.set_private(note, True):
            self._forget(note)

    def delete(self, paths: Collection[str], at: Instant) -> None:
        """Records the deletion of the notes at those paths, unless they have just moved."""
        for last in [self.live[path] for path in paths if path in self.live]:
            self._redact(last.note, redact(""), "")
            self._note_down(last, self.log.append(last.note, last.path, None, at))

    def resume(self, last: Revision, earlier: Revision | None, since: Instant, at: Instant) -> None:
        """Takes a note back to the revision that it had at `since`, if any."""
        text = self.log.visible_text(earlier, masked=False) if earlier and earlier.digest else None
        self._note_down(last, self.log.append(last.note, (earlier or last).path, text, at, resumes=since))

    def _forget(self, note: int) -> None:
        self.lifetimes.forget(note)
        BlockIndex(self.log.db).forget(note)

    def _note_down(self, last: Revision | None, note: int) -> None:
        revision = self.latest[note] = self.log.latest_of(note)
        if last and (before := self.live if last.digest else self.deleted).get(last.path) == last:
            del before[last.path]
        (self.live if revision.digest else self.deleted)[revision.path] = revision
        # A file is taken as recorded while its signature is known, but this text may have come from git.
        self.index_state.update_signatures({}, {revision.path, (last or revision).path})

    def _origins(
        self, gone: dict[str, Revision], new: dict[str, Loaded], at: Instant, lenient: bool
    ) -> dict[str, Revision]:
        """The note that each new path was moved from. A sync may delete it in one run and deliver it in the next."""
        recent = {path: r for path, r in self.deleted.items() if at - r.recorded_at <= GRACE and path not in new}
        candidates = recent | gone
        texts = {path: self._last_text(revision) for path, revision in candidates.items()}
        if not texts:
            return {}
        moves = match_moves(texts, {path: loaded.redacted.text for path, loaded in new.items()})
        # If it gained a <private> tag as it moved, only its whole text still resembles the old.
        unmatched = {path: loaded.whole for path, loaded in new.items() if loaded.redacted.hidden and path not in moves}
        moves |= match_moves({path: text for path, text in texts.items() if path not in moves.values()}, unmatched)
        if lenient:
            unmatched = {path: loaded.whole for path, loaded in new.items() if path not in moves}
            moves |= match_moves({path: texts[path] for path in gone.keys() - moves.values()}, unmatched, lenient)
        return {path: candidates[old] for path, old in moves.items()}

    def _renamed(self, gone: set[str], texts: dict[str, Loaded], new: set[str]) -> dict[str, Revision]:
        before = {path: self._last_text(self.live[path]) for path in sorted(gone)}
        after = {path: texts[path].redacted.text for path in sorted(new)}
        edits = ((self._last_text(self.live[p]), text.redacted.text) for p, text in texts.items() if p in self.live)
        return {path: self.live[old] for path, old in match_renamings(before, after, edits).items()}

    def _returning_elsewhere(self, new: dict[str, Loaded], taken: Collection[Revision]) -> dict[str, Revision]:
        """The deleted notes that are back in another folder, under their file names and with their last texts."""
        wanted = {(PurePosixPath(path).name, new[path].redacted.text): path for path in sorted(new)}
        names, notes, found = {name for name, _ in wanted}, {last.note for last in taken}, {}
        for old, last in self.deleted.items() if new else ():
            name = old.rpartition("/")[2]
            if name in names and last.note not in notes and (path := wanted.get((name, self._last_text(last)))):
                found[path] = last
        return found

    def _age_of_original(self, path: str, loaded: Loaded, at: Instant) -> Instant | None:
        """When the note was written that a new one is a copy of. The copy keeps that age even if the original goes."""
        original = self._by_digest.get(loaded.digest)
        if original is None or not is_named_after(path, original.path):
            return None
        written_at = original.modified_at or original.recorded_at
        return written_at if at - written_at > GRACE else None

    @cached_property
    def _by_digest(self) -> dict[str | None, Revision]:
        return {revision.digest: revision for revision in reversed(self.live.values())}

    def _returning(self, path: str, loaded: Loaded) -> Revision | None:
        """The deleted note at this path, if the text resembles it. A namesake must not bring its past to light."""
        if (last := self.deleted.get(path)) is None:
            return None
        was = {path: self._last_text(last)}
        return last if any(match_moves(was, {path: text}) for text in (loaded.redacted.text, loaded.whole)) else None

    def _last_text(self, revision: Revision) -> str:
        last = revision if revision.digest else self.log.revision_at(revision.note, revision.recorded_at)
        return self.log.text(last.digest if last else None)

    def _redact(self, note: int, now: Redacted, whole: str) -> bool:
        """Updates the redactions of a note's past. Returns whether more is hidden than was."""
        if now.hidden and self._redacted_for.get(note) == now.hidden:  # or each commit would read the note's whole past
            return False
        self._redacted_for[note] = now.hidden
        before = self.log.redactions(note)
        moved_out = (
            set() if is_private(whole) else {line for line, holder in self.newly_private.items() if holder != note}
        )
        if not (before or now.hidden or moved_out):
            return False
        after = redactions_after(self.log, self.log.revisions_of(note), now, whole, moved_out)
        if after != before:
            self.log.set_redactions(note, after)
            # In this same transaction, so that no reader sees the text again even if the indexer is killed next.
            self._forget(note)
        return bool({redaction.line for redaction in after} - {redaction.line for redaction in before})
