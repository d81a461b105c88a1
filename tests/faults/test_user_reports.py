"""Faults that users of similar tools have reported, each with the tests that rule it out here."""

from contextlib import closing
from pathlib import Path
from threading import Timer

import apsw
import pytest

from erstwhile import StoreBusyError
from store_files import store_of

TESTS = Path(__file__).parent.parent
REPORTS = {
    "getzep/graphiti#1728": ["stories/report-additive-facts.yaml"],
    "getzep/graphiti#139": [
        "stories/report-late-history.yaml",
        "facts/test_properties.py::test_any_reading_order_gives_the_same_facts",
    ],
    "mem0ai/mem0#4963": [
        "stories/report-old-relative-dates.yaml",
        "llm/test_llm_claims.py::test_dates_count_from_the_note_and_not_from_today",
    ],
    "blacksmithgu/obsidian-dataview#1820": ["stories/report-written-day.yaml", "test_stories.py::time_zone"],
    "getzep/graphiti#1241": ["stories/report-lookalike-names.yaml"],
    "getzep/graphiti#467": [
        "llm/test_llm_replies.py::test_it_is_off_until_it_is_run_whatever_is_configured",
        "llm/test_llm_replies.py::test_an_edit_in_a_long_note_sends_only_that_line_and_its_lead_up",
        "llm/test_llm_faults.py::test_the_cap_holds_across_runs",
    ],
    "getzep/graphiti#1837": [
        "stories/report-deleted-note.yaml",
        "faults/test_user_reports.py::test_a_deleted_note_is_in_no_card_and_no_search",
        "mirror/test_sync.py::test_a_deleted_note_leaves_nothing_that_graphiti_reads",
    ],
    "garrytan/gbrain#4543": [
        "stories/report-broken-frontmatter.yaml",
        "notes/test_bad_input.py::test_a_bad_note_is_reported_with_its_line",
    ],
    "blacksmithgu/obsidian-dataview#2561": ["stories/report-fields-in-code.yaml"],
    "foambubble/foam#1699": [
        "stories/report-folder-moved.yaml",
        "jobs/test_watching.py::test_saves_moved_folders_and_new_folders_are_followed",
    ],
    "basicmachines-co/basic-memory#580": [
        "jobs/test_watching.py::test_the_timed_rescan_finds_an_edit_whose_event_was_lost",
        "jobs/test_jobs.py::test_every_job_runs_and_its_result_and_next_run_are_kept",
    ],
    "AVIDS2/memorix#291": [
        "faults/test_user_reports.py::test_a_held_write_lock_stops_no_reader_is_waited_for_and_is_reported",
        "faults/test_many_clients.py::test_no_write_is_lost_no_call_fails_and_no_server_grows",
    ],
    "getzep/graphiti#1707": [
        "faults/test_kills.py::test_a_killed_write_is_whole_or_not_made",
        "jobs/test_jobs.py::test_a_failing_job_stops_no_other_and_is_tried_again_soon",
        "llm/test_llm_faults.py::test_a_fault_leaves_the_rule_facts_standing_and_the_chunk_queued",
    ],
    "modelcontextprotocol/servers#3953": ["serving/test_mcp.py::test_replies_are_bounded_and_lead_to_the_rest"],
    "MemMachine/MemMachine#681": ["serving/test_mcp.py::test_nothing_but_protocol_reaches_stdout"],
}


@pytest.mark.parametrize("report", REPORTS)
def test_the_tests_of_a_report_are_still_there(report):
    for file, _, name in (test.partition("::") for test in REPORTS[report]):
        assert (f"def {name}(" if name else "\n") in (TESTS / file).read_text("utf-8")


def test_a_deleted_note_is_in_no_card_and_no_search(notes):
    def traces():
        found = (notes.entity("Atlas"), list(notes.search("Atlas uses")), notes.recall(entity="Atlas"))
        return ["Zanzibar" in repr(each) for each in found]

    notes.write({"Atlas.md": "status:: active", "Log.md": "[[Atlas]] uses [[Zanzibar]]."})
    assert traces() == [True] * 3
    notes.write({"Log.md": None}, days=3)
    assert traces() == [False] * 3


def test_a_held_write_lock_stops_no_reader_is_waited_for_and_is_reported(notes, monkeypatch):
    notes.write({"Atlas.md": "fee:: 100"})
    notes.close()
    with closing(apsw.Connection(str(store_of(notes)))) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setattr("erstwhile_graph.store.database._TIMEOUT", 0)
            assert notes.values("Atlas") == ["100"]
            with pytest.raises(StoreBusyError, match="has locked the store"):
                notes.write({"Atlas.md": "fee:: 200"}, days=3)
            assert "It is saved" in notes.remember("Hello", "a call", wait=0.1).status_text
            notes.close()
        (release := Timer(0.2, other.execute, ["COMMIT"])).start()
        notes.index()
        release.join()
    assert (notes.values("Atlas"), len(notes.recall("Hello").facts)) == (["200"], 1)
