"""Turns what a user asks to purge into tombstones, and finds the text that a purge or a private mark leaves behind."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import apsw

from erstwhile.core.context import Context
from erstwhile.core.store.backups import Backups, is_sound
from erstwhile.core.wording import counted
from erstwhile.core.writing.pending import PendingWrites
from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.scan import Scan, scan_vault
from erstwhile.indexing.session_notes import purge_mark, session_notes, session_of
from erstwhile.operations.backup.erasure import plan_erasure
from erstwhile.operations.backup.purges import Purges
from erstwhile.operations.backup.reports import PurgeReport
from erstwhile_extractors.note.own_kinds import CONVERSATION
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError, StoreError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES
from erstwhile_graph.store.claims import Filter, VisibleClaims
from erstwhile_graph.store.database import Database, column, rows
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.store.log import Log, digest_of
from erstwhile_graph.store.tombstones import MARK, TELLING_WORDS, Tombstone, Tombstones, lines_of, words_of
from erstwhile_graph.times import datetime_of

_LONGEST_PHRASE = 10_000  # words
_MOST_NAMED = 5
_Target = tuple[set[Tombstone], list[str]]  # the tombstones, and warnings


def plan_purge(ctx: Context, note: str | None, phrase: str | None) -> tuple[set[Tombstone], PurgeReport]:
    """The tombstones for a note or a phrase, and a report of what they would erase. Nothing is changed.

    With no store, a purge still reaches the backups, and the git history that is to come.
    """
    known, copies, file = Purges(ctx.backups).remembered(), ctx.backups.files(), ctx.database.file
    with closing(Database(file if file.exists() else Path(":memory:"))) as store, store.reading() as db:
        if note:
            stones, warnings = _note_target(db, ctx.backups, note, known)
        else:
            stones, warnings = _phrase_target(db, phrase or "", known)
        plan = plan_erasure(db, Tombstones(db, known | stones))
        if citing := _decisions_about(db, plan.erased):
            warnings.append(f"A decision quotes it, in {_named(citing)}. Purge those words with --phrase.")
        if proposals := PendingWrites(file).covered_by(Tombstones(db, stones)):
            warnings.append(f"It also takes {counted(len(proposals), 'write')} that waited for review.")
        still_in = list(purged_in_files(Tombstones(db, stones).without_stored(), scan_vault(ctx.root, None)))
    if lost := [copy.stem for copy in copies if not is_sound(copy)]:
        warnings.append(f"A damaged copy cannot be searched, so it is deleted whole: {', '.join(lost)}.")
    return stones, PurgeReport(
        done=False,
        notes=sorted(plan.erased.values()),
        rewritten=sorted(plan.rewritten.values()),
        matches=sorted(plan.matches),
        revisions=len(plan.revisions),
        llm_answers=len(plan.answers),
        backups=len(copies),
        still_in=still_in,
        warnings=warnings,
    )


def _phrase_target(db: apsw.Connection, phrase: str, known: set[Tombstone]) -> _Target:
    words = words_of(phrase) if isinstance(phrase, str) else []
    if not 0 < len(words) <= _LONGEST_PHRASE or MARK in words:
        message = f"`phrase` must have 1 to {_LONGEST_PHRASE:,} words or numbers, and no {MARK}."
        raise InvalidArgumentError(message, "Give the words to erase.")
    stone = Tombstones(db, known).of_phrase(phrase)
    tombstones, wanted = Tombstones(db, [stone]), phrase.strip().casefold()
    holding = (
        path
        for _, path, text in _versions(db)
        if any(wanted in part.casefold() and wanted in _left_of(tombstones, part) for part in (path, text))
    )
    partly = _named(set(holding))
    warning = f"Only whole words are erased. It stays as part of a longer word in {partly}: purge that word too."
    return {stone}, [warning] if partly else []


def _note_target(db: apsw.Connection, backups: Backups, name: str, known: set[Tombstone]) -> _Target:
    """A note that only an earlier history had is looked up in the backups."""
    tombstones = Tombstones(db, known)
    if path := _path_named(db, name):
        return _of_note(tombstones, db, path)
    for file in backups.files():
        with suppress(StoreError), closing(Database(file)) as backup, backup.reading() as earlier:
            if path := _path_named(earlier, name):
                return _of_note(tombstones, earlier, path)
    if tombstones.bars(name) or tombstones.bars(f"{name}.md"):
        return set(), ["That note was purged before."]
    remedy = "Give its path in the vault; a deleted note keeps its last. To erase words, use --phrase."
    raise NotFoundError(f"Neither the log nor a backup has a note at “{name[:200]}”.", remedy)


def _path_named(db: apsw.Connection, name: str) -> str | None:
    """A note's last path, by that or an earlier one, or by the end of either."""
    paths = rows(db, "SELECT DISTINCT r.path, n.path FROM revisions r JOIN notes n ON n.id = r.note WHERE n.path != ''")
    endings = tuple(f"/{name}{suffix}".casefold() for suffix in ("", *NOTE_SUFFIXES))
    found = (
        {last for _, last in paths if last == name}
        or {last for path, last in paths if path == name}
        or {last for path, last in paths if f"/{path}".casefold().endswith(endings)}
    )
    if len(found) > 1:
        raise InvalidArgumentError(f"{len(found)} notes answer to “{name[:200]}”.", f"Give one of {_named(found)}.")
    return min(found, default=None)


def _of_note(tombstones: Tombstones, db: apsw.Connection, path: str) -> _Target:
    """Nothing that another note has is marked, or that note would be taken for this one."""
    log = Log(db)
    own = [r for latest in log.latest_revisions() if latest.path == path for r in log.revisions_of(latest.note)]
    texts, former = {log.text(revision.digest) for revision in own}, {revision.path for revision in own}
    lines, sharing = {line for text in texts for line in lines_of(text) if words_of(line)}, set()
    unshared = set(lines)
    sessions = {session for text in texts if (session := session_of(path, text, [CONVERSATION]))}
    checkpoints = {n.path for each in {db, tombstones.db} for n in session_notes(each, sessions) if n.is_checkpoint}
    for connection in {db, tombstones.db}:
        for last, other_path, text in _versions(connection):
            if last != path:
                former.discard(other_path)
                unshared -= (shared := lines & lines_of(text))
                sharing |= {last for line in shared if len(words_of(line)) >= TELLING_WORDS}
    sharing -= checkpoints
    stones = tombstones.of("path", [path, *checkpoints, *map(purge_mark, sessions)])
    stones |= tombstones.of("former-path", former - {path})
    stones |= tombstones.of("line", unshared) | tombstones.of("text", texts - {""})
    warning = f"Some of its lines are also in {_named(sharing)}, and stay there. Purge them with --phrase."
    return stones, [warning] if sharing else []


def _decisions_about(db: apsw.Connection, notes: Collection[int]) -> set[str]:
    """As PATH:LINE. They are lines of another note, so they stay."""
    ids = {id_ for note in notes for id_ in column(db, "SELECT id FROM claims WHERE note = ?", note)}
    return {
        f"{Log(db).latest_of(placed.tracked.note).path}:{placed.lines[0]}"
        for placed in decisions_in(VisibleClaims(db, Filter()))
        if placed.tracked.note not in notes and not ids.isdisjoint(words_of(placed.tracked.claim.quote))
    }


def _versions(db: apsw.Connection) -> Iterator[tuple[str, str, str]]:
    """Each with its note's last path, and its own."""
    sql = "SELECT DISTINCT n.path, r.path, r.digest FROM revisions r JOIN notes n ON n.id = r.note"
    return ((last, path, Log(db).text(digest)) for last, path, digest in rows(db, sql))


def _left_of(tombstones: Tombstones, text: str) -> str:
    return tombstones.scrubbed(text).replace(MARK, "\n").casefold()


def _named(paths: set[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(sorted(paths)[:_MOST_NAMED]) + more


@dataclass(frozen=True, slots=True)
class HiddenLine:
    """A line that was made private after it had been recorded."""

    path: str
    line: int  # where it first stood
    recorded_at: datetime
    text: str


def hidden_in_log(db: apsw.Connection) -> Iterator[HiddenLine]:
    """The redacted lines, whose text is still in the log."""
    log = Log(db)
    for note in column(db, "SELECT DISTINCT note FROM veils JOIN notes n ON n.id = note ORDER BY n.path"):
        redacted, revisions = {redaction.line for redaction in log.redactions(note)}, log.revisions_of(note)
        for revision in revisions:
            for number, line in enumerate(log.text(revision.digest).split("\n") if redacted else (), 1):
                if (digest := digest_of(line)) in redacted:
                    redacted.remove(digest)
                    yield HiddenLine(revisions[-1].path, number, datetime_of(revision.recorded_at), line.strip())


def purged_in_files(tombstones: Tombstones, scan: Scan) -> Iterator[str]:
    """Where the vault still has purged text: as PATH for a whole note, and as PATH:LINE for a phrase."""
    for path, file in sorted(scan.files.items()) if tombstones.all else ():
        loaded = load(path, file)
        text = loaded.redacted.text if isinstance(loaded, Loaded) else ""
        if tombstones.without_purged(path, text) is None:
            yield path
        else:
            lines = (text.count("\n", 0, start) + 1 for start, _ in tombstones.places(text))
            yield from (f"{path}:{line}" for line in dict.fromkeys(lines))
