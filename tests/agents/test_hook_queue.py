"""The queue between Stop and the import job."""

from erstwhile.core import hook_state
from erstwhile.operations.importing import queue


def test_a_stop_during_an_import_stays_queued_and_a_deleted_transcript_does_not(tmp_path):
    first, second = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    folder = hook_state.folder_for(tmp_path)
    for transcript in (first, second, first):
        transcript.touch()
        queue.add(folder, str(transcript), "work")
    taken = queue.waiting(tmp_path)
    assert sorted((each.transcript, each.scope) for each in taken) == [(first, "work"), (second, "work")]
    assert queue.waiting(tmp_path / "another vault") == []
    queue.add(folder, str(first), None)
    for each in taken:
        each.done()
    (left,) = queue.waiting(tmp_path)
    assert (left.transcript, left.scope) == (first, None)
    left.failed("The disk is full.")
    assert [each.failure for each in queue.waiting(tmp_path)] == ["The disk is full."]
    first.unlink()
    assert queue.waiting(tmp_path) == []
