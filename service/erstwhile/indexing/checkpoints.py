"""Records a checkpoint as private for as long as anything in its conversation is hidden. Its file stays as it is."""

from dataclasses import replace

from erstwhile.indexing.loading import Loaded
from erstwhile.indexing.revision_writer import RevisionWriter
from erstwhile.indexing.session_notes import session_notes, session_of
from erstwhile.indexing.working_tree import WorkingTree
from erstwhile_extractors.note.own_kinds import CHECKPOINT
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.model import Revision

_PRIVATE = "\nvisibility:: private\n"  # at the end, so that line numbers stay true


def is_checkpoint(path: str, note: Loaded) -> bool:
    """Whether a note is a checkpoint of an agent's session."""
    return session_of(path, note.redacted.text, [CHECKPOINT]) is not None


def checkpoints_to_record(
    writer: RevisionWriter, tree: WorkingTree, edited: dict[str, Loaded], deleted: list[Revision]
) -> dict[str, Loaded]:
    """The checkpoints of each session that an edit or a deletion touches, as they are to be recorded.

    The other edits must be in the log by now. A checkpoint with no file left is made private here, since an earlier
    `known_at` still shows it.
    """
    texts = {path: note.redacted.text for path, note in edited.items()}
    texts |= {revision.path: writer.log.text(revision.digest) for revision in deleted}
    sessions = {session for path, text in texts.items() if (session := session_of(path, text))}
    logged = session_notes(writer.log.db, sessions)
    files = tree.load([note.path for note in logged]) | edited
    closed = {
        note.session
        for note in logged
        if not note.is_checkpoint and (note.is_hidden or note.path not in files or files[note.path].has_private_text)
    }
    for checkpoint in logged:
        if checkpoint.is_checkpoint and checkpoint.session in closed:
            writer.make_private(checkpoint.id)
    return {
        path: _made_private(note) if session in closed else note
        for path, note in files.items()
        if (session := session_of(path, note.redacted.text, [CHECKPOINT]))
    }


def _made_private(note: Loaded) -> Loaded:
    if is_private(note.whole):
        return note
    return replace(note.with_text(note.redacted.text + _PRIVATE), whole=note.whole + _PRIVATE)
