"""What needs no Neo4j. The rest is in `tests/mirror`."""

import pytest

from erstwhile import InvalidArgumentError, MirrorError
from store_files import run_sql, store_of


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("URL", "bolt://neo4j:quokka@127.0.0.1:7687"),
        ("URL", "http://127.0.0.1:7474/quokka"),
        ("URL", "bolt://127.0.0.1:quokka"),
        ("URL", "quokka"),
        ("DATABASE", "quokka db"),
        ("TIMEOUT", "quokka"),
        ("GROUP", "quokka notes"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(variable, value, notes, cli, monkeypatch):
    notes.write({"Atlas.md": "status:: active"})
    monkeypatch.setenv("ERSTWHILE_NEO4J_URL", "bolt://127.0.0.1")
    monkeypatch.setenv(f"ERSTWHILE_NEO4J_{variable}", value)
    monkeypatch.setattr("erstwhile.core.settings.mirror.find_spec", lambda name: None)  # so nothing could connect
    shown = cli("mirror", "sync", code=2)
    assert (f"ERSTWHILE_NEO4J_{variable}" in shown, "quokka" in shown) == (True, False)
    assert "active" in cli("facts", "Atlas")


def test_without_the_extra_the_error_says_how_to_get_it(notes, monkeypatch):
    notes.write({"Atlas.md": "status:: active"})
    monkeypatch.setenv("ERSTWHILE_NEO4J_URL", "bolt://127.0.0.1")
    monkeypatch.setattr("erstwhile.core.settings.mirror.find_spec", lambda name: None)
    with pytest.raises(MirrorError, match=r"pip install '\.\[neo4j\]'"):
        notes.mirror_sync()
    assert [(job.name, job.failed) for job in notes.consolidate()][-2:] == [("upkeep", False), ("mirror", True)]


def test_with_no_server_named_there_is_no_job_and_nothing_is_queued(notes, cli):
    notes.write({"Atlas.md": "status:: active"})
    notes.write({"Atlas.md": "status:: paused"}, days=2)
    assert "mirror" not in [job.name for job in (*notes.consolidate(), *notes.jobs())]
    assert (notes.health().mirror, run_sql(store_of(notes), "SELECT count(*) FROM mirror_queue")) == (None, 0)
    assert "has no mirror" in cli("mirror", "status")
    for command in (["mirror", "sync"], ["mirror", "verify"], ["mirror", "search", "x"], ["consolidate", "mirror"]):
        assert "ERSTWHILE_NEO4J_URL" in cli(*command, code=2)


def test_a_vault_cannot_name_a_server(notes):
    with pytest.raises(InvalidArgumentError, match="unknown setting"):
        notes.write({"erstwhile.toml": '[neo4j]\nurl = "bolt://127.0.0.1"'})
