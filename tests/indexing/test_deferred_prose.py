"""Search and fields answer before the model has arrived or finished, and the prose that matters most comes first."""

import pytest

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing import language_model
from erstwhile_graph.store.parses import StoredParses
from store_files import run_sql, store_of

FILLER = "".join(f"The weather was fine on day {day}, and nothing much happened.\n\n" for day in range(600))
DAYS = {f"2025-05-0{day}.md": f"Vega {day} uses Redis." for day in range(1, 4)}


@pytest.fixture
def no_rounds(monkeypatch):
    monkeypatch.setattr("erstwhile.operations.index._ROUND_SECONDS", 0)


@pytest.fixture
def parsed(monkeypatch):
    """The key of each passage that the model reads."""
    keys, put = [], StoredParses.put
    monkeypatch.setattr(StoredParses, "put", lambda self, key, payload: keys.append(key) or put(self, key, payload))
    return keys


def read_so_far(notes):
    return sorted(fact.subject for fact in notes.facts(predicate="uses"))


def test_one_long_note_is_deferred_and_a_short_edit_is_not(notes, no_rounds):
    notes.put({"Atlas.md": f"owner:: Ana Ruiz\n\n{FILLER}"})
    notes.index(finish=False)
    assert (notes.triples(), notes.health().notes_to_index) == (["Atlas | owned_by | Ana Ruiz"], 1)
    assert notes.search("weather")
    notes.put({"Bolt.md": "Bolt uses Redis."})
    notes.index(finish=False)
    assert (read_so_far(notes), notes.health().notes_to_index) == (["Bolt"], 1)


def test_only_the_new_lines_of_an_edit_count(notes, no_rounds):
    notes.write({"Log.md": f"```\n{FILLER}```\n"})
    notes.put({"Log.md": f"```\n{FILLER}```\n\nBolt uses Redis."})
    notes.index(finish=False)
    assert (read_so_far(notes), notes.health().complete) == (["Bolt"], True)


def test_a_short_waiting_note_is_read_when_it_is_edited(notes, no_rounds):
    notes.put({"Log.md": FILLER, "Bolt.md": "Bolt uses Redis."})
    notes.index(finish=False)
    notes.put({"Bolt.md": "Bolt uses Redis.\n\nComet uses Kafka."})
    notes.index(finish=False)
    assert read_so_far(notes) == ["Bolt", "Comet"]


@pytest.mark.parametrize("much_text", [0, 30_000])
def test_search_and_fields_are_stored_before_the_download(much_text, notes, tmp_path, request, monkeypatch):
    model, seen = language_model.find_model(load_settings(tmp_path, None)), []

    def download(report):
        seen.append((notes.triples(), len(notes.search("billing"))))
        (tmp_path / "empty-cache").mkdir()
        (tmp_path / "empty-cache/nli-deberta-v3-xsmall").symlink_to(model)

    request.getfixturevalue("no_model").delenv("ERSTWHILE_OFFLINE")
    monkeypatch.setattr(language_model, "download_model", download)
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", much_text)
    notes.put({"Atlas.md": "owner:: Ana Ruiz\n\nThe billing service uses Redis."})
    assert ("prose of 1 note is unread" in notes.index(finish=False).warnings[0], seen) == (True, [])
    notes.delete_store()
    assert (notes.index().warnings, seen) == ([], [(["Atlas | owned_by | Ana Ruiz"], 1)])
    assert notes.values("billing service") == ["Redis"]


def test_each_command_reads_on_from_the_newest_note(notes, cli, one_note_a_round):
    notes.put(DAYS)
    notes.now = notes.now.replace(month=5, day=2, hour=12)
    notes.put({"Undated.md": "Bolt uses Redis."})
    notes.now = notes.now.replace(month=7)
    notes.index(finish=False)
    order = read_so_far(notes)
    for is_last in (False, False, True):
        assert ("`erstwhile index` reads the rest" in cli("facts")) != is_last
        order += [subject for subject in read_so_far(notes) if subject not in order]
    assert order == ["Vega 3", "Bolt", "Vega 2", "Vega 1"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda notes: notes.facts("billing service"),
        lambda notes: notes.facts("invoicing"),
        lambda notes: notes.facts(object="Kafka"),
        lambda notes: notes.entity("The Billing Service"),
        lambda notes: notes.timeline("billing service"),
        lambda notes: notes.related("Nobody", "Kafka"),
        lambda notes: notes.contradictions("billing service"),
        lambda notes: notes.changes("2025-01-01", subject="billing service"),
        lambda notes: notes.recall("billing-service"),
        lambda notes: notes.context_pack("Nobody, Kafka"),
    ],
)
def test_a_query_first_reads_the_notes_that_mention_its_name(ask, notes, no_rounds, monkeypatch):
    monkeypatch.setattr("erstwhile.indexing.deferred._MUCH_TEXT", 0)
    monkeypatch.setattr("erstwhile.operations.index._NAME_SECONDS", 100)
    notes.put({**DAYS, "2020-01-01.md": "The billing service uses Kafka."})
    notes.put({"Billing service.md": "---\naliases: [invoicing]\n---\n"})
    notes.index(finish=False)
    ask(notes)
    assert read_so_far(notes) == ["Billing service"]


def test_with_little_time_a_query_reads_the_names_own_page(notes, no_rounds, one_note_a_round):
    notes.put({"Atlas.md": "Atlas uses Redis."})
    notes.now = notes.now.replace(month=7)
    notes.put({"2025-07-01.md": "Atlas uses Kafka."})
    notes.index(finish=False)
    assert [notes.values("Atlas"), notes.values("Atlas")] == [["Redis"], ["Kafka", "Redis"]]


def test_a_query_answers_while_another_process_indexes(notes, no_rounds, one_note_a_round, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.index._NAME_WAIT", 0)
    notes.put({"Atlas.md": "owner:: Ana Ruiz\n\nAtlas uses Redis."})
    notes.index(finish=False)
    with notes.context.database.indexing(None):
        assert notes.values("Atlas") == ["Ana Ruiz"]


def test_nothing_is_parsed_again_after_a_stop_a_rebuild_or_an_upgrade(notes, parsed):
    def stop(stage, done, total):
        if parsed and done:
            raise KeyboardInterrupt

    notes.put(DAYS)
    with pytest.raises(KeyboardInterrupt):
        notes.index(progress=stop)
    notes.index()
    notes.rebuild()
    run_sql(store_of(notes), "DELETE FROM meta WHERE key = 'derived_by'")
    notes.index()
    assert (len(read_so_far(notes)), len(parsed)) == (3, len(set(parsed)))


def test_explain_shares_the_parses_of_indexing(notes, parsed, no_rounds, one_note_a_round):
    notes.put({"Atlas.md": "The night shift of the warehouse depends on the old ledger."})
    notes.index(finish=False)
    notes.explain("Atlas")
    first = list(parsed)
    notes.index()
    notes.explain("Atlas")
    assert first
    assert parsed == first


def test_a_damaged_reading_is_read_again(notes):
    notes.write({"Bolt.md": "owner:: Ana Ruiz\n\nBolt uses Redis."})
    run_sql(store_of(notes), "UPDATE parses SET payload = x'c1'")
    notes.rebuild()
    assert notes.triples() == ["Bolt | owned_by | Ana Ruiz", "Bolt | uses | Redis"]


def test_the_readings_of_another_model_go_at_an_upgrade(notes, monkeypatch):
    notes.write({"Bolt.md": "Bolt uses Redis."})
    run_sql(store_of(notes), "INSERT INTO parses VALUES (zeroblob(16), x'90')")
    monkeypatch.setattr("erstwhile.indexing.outdated.code_digest", lambda: "of a later release")
    notes.index()
    assert run_sql(store_of(notes), "SELECT group_concat(length(key)) FROM parses") == "20"
