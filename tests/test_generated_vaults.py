"""The generator of fact-dense vaults in `benchmarks/`."""

import importlib
import os
from pathlib import Path

import pytest

from erstwhile import Vault


@pytest.fixture
def write_vault(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("generated").write_vault


def _bytes_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.md")}


def test_a_seed_decides_every_byte(write_vault, tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        write_vault(tmp_path / name, 30, seed)
    first, again, other = (_bytes_in(tmp_path / name) for name in ("first", "again", "other"))
    assert len(first) == 30
    assert first == again != other


@pytest.mark.parametrize("prose", [0, 1])
def test_the_known_answers_are_given(write_vault, tmp_path, prose):
    made = write_vault(tmp_path, 30, prose=prose)
    with Vault(tmp_path) as vault:
        vault.index()
        given = [[fact.object for fact in vault.facts(a.subject, a.predicate, as_of=a.as_of)] for a in made.answers]
        assert given == [[answer.object] for answer in made.answers]
        assert {(c.subject, c.predicate, c.kind) for c in vault.contradictions()} == {(*s, "stale") for s in made.stale}
    assert {answer.in_prose for answer in made.answers} == {bool(prose)}


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="the benchmark is for Linux and macOS")
def test_the_speed_benchmark_gives_no_figure_for_a_wrong_answer(monkeypatch, capsys):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    main = importlib.import_module("speed").main
    main(["values", "--scale", "0.01"])
    assert "10 and 100 values: " in capsys.readouterr().out
    monkeypatch.setattr(Vault, "facts", lambda *_, **__: [])
    with pytest.raises(SystemExit, match="Wrong answer for the last value"):
        main(["values", "--scale", "0.01"])
