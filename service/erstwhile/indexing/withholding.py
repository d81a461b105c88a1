"""Hides from agents the notes that are not in the vault today, with their past. Nothing has to be derived again."""

from collections.abc import Collection, Iterable

import apsw

from erstwhile.indexing.loading import Loaded, load
from erstwhile.indexing.moves import VanishedNotes
from erstwhile.indexing.scan import Scan
from erstwhile.indexing.working_tree import WorkingTree
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Revision
from erstwhile_graph.store.database import get_meta, set_meta
from erstwhile_graph.store.index_state import UNREAD_PRIVATE
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.mirror_queue import Changed, MirrorQueue
from erstwhile_graph.times import MAX_INSTANT

_SHARED_FOR = "deleted_shared_for"  # a digest of the deletions and the ignored paths that were last compared


def update_withheld(db: apsw.Connection, latest: Collection[Revision], tree: WorkingTree, share_deleted: bool) -> None:
    """Withholds from agents the notes that are gone, or private and unreadable, and releases all others.

    `latest` has each note's last revision. With `share_deleted`, a note that is gone is withheld only if it is ignored.
    """
    before, deleted = Log(db).withheld_notes(), [revision for revision in latest if not revision.digest]
    closed = {problem.path for problem in tree.problems if problem.kind == UNREAD_PRIVATE}
    withheld = {revision.note for revision in latest if revision.path in closed}
    basis = content_id([r.id for r in deleted], ascii(tree.scan.ignored())) if share_deleted else ""
    if not share_deleted:
        withheld.update(revision.note for revision in deleted)
    elif basis == get_meta(db, _SHARED_FOR):
        withheld.update(revision.note for revision in deleted if revision.note in before)
    else:
        withheld.update(_only_ignored(Log(db), deleted, tree.scan))
    set_meta(db, _SHARED_FOR, basis)
    set_withheld(db, withheld - before, True)
    set_withheld(db, before - withheld, False)


def set_withheld(db: apsw.Connection, notes: Iterable[int], withheld: bool) -> None:
    """Withholds notes from agents or releases them, and queues their facts to be resolved and mirrored again."""
    for note in notes:
        if Log(db).set_withheld(note, withheld):
            Lifetimes(db).touch_note(note)
            MirrorQueue(db).add(Changed.NOTE, [str(note)])


def _only_ignored(log: Log, deleted: list[Revision], scan: Scan) -> set[int]:
    """The notes that only look deleted, since they are now ignored or were moved to an ignored folder."""
    lasts = {r.path: last for r in deleted if (last := log.revision_at(r.note, MAX_INSTANT))}
    paths = {path for path in lasts if scan.rules.ignores(path)}
    vanished = VanishedNotes({path: log.text(last.digest) for path, last in lasts.items()})
    for path, file in scan.notes_in(scan.ignored()).items() if lasts else ():
        if isinstance(note := load(path, file), Loaded):
            paths.update(old for old, _ in vanished.like(path, note.whole, lenient=True))
    return {revision.note for revision in deleted if revision.path in paths}
