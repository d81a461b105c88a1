"""Extractors of other packages, each installed as a real distribution on the path."""

import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

(ARROWS,) = re.findall(
    r"```python\n(import re\n.*?)```",
    (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8"),
    re.DOTALL,
)
DIAGRAM = "```mermaid\nAtlas --> Ledger\n```\n"
DEPENDS = "Atlas | depends_on | Ledger"


class Site:
    def __init__(self, folder):
        self.folder, self.info = folder, folder / "arrows-1.0.dist-info"

    def install(self, source, entries="arrows = arrows_package.rules"):
        """As if a new process then started."""
        self.uninstall()
        for folder in (self.info, self.folder / "arrows_package"):
            folder.mkdir()
        (self.info / "METADATA").write_text("Metadata-Version: 2.1\nName: arrows\nVersion: 1.0\n")
        (self.info / "entry_points.txt").write_text(f"[erstwhile.extractors]\n{entries}\n")
        (self.folder / "arrows_package/__init__.py").touch()
        (self.folder / "arrows_package/rules.py").write_text(source)
        importlib.invalidate_caches()

    def uninstall(self):
        for folder in self.folder.iterdir():
            shutil.rmtree(folder)
        for name in ("arrows_package", "arrows_package.rules"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield (site := Site(tmp_path / "site"))
    site.uninstall()


def when_told(action):
    """The documented extractor, which does something more where a note says "now"."""
    return f"import datetime, sys\n{ARROWS}    if 'now' in note.text:\n        {action}\n"


def test_installing_upgrading_and_removing_derive_the_past_again(notes, site):
    notes.write({"Map.md": DIAGRAM}, at="2025-01-01")
    notes.write({"Map.md": DIAGRAM.replace("Ledger", "Vault")}, at="2025-03-01")
    site.install(ARROWS)
    assert notes.index().problems == []
    edited = "2025-03-01T09:00:00Z"
    assert notes.spans("Atlas", "requires") == [("Ledger", None, edited), ("Vault", edited, None)]
    (source,) = notes.facts()[0].sources
    assert (source.extractor, source.lines, source.quote) == ("arrows", (2, 2), "Atlas --> Vault")
    assert [(f.extractor, f.confidence) for f in notes.explain("Map:2")[0].findings] == [("arrows", 0.9)]
    site.install(ARROWS.replace("depends_on", "stack"))
    notes.index()
    assert notes.triples(known_at="2025-02") == [DEPENDS]
    site.install(ARROWS.replace("depends_on", "stack").replace('"1"', '"2"'))
    notes.index()
    assert notes.triples(known_at="2025-02") == ["Atlas | uses | Ledger"]
    site.uninstall()
    notes.index()
    assert notes.triples(history=True) == []


def test_it_sees_the_note_without_its_private_parts(notes, site):
    site.install(
        "seen = []\nclass Spy:\n    version = 1\n    def extract(self, note): seen.append(note); return ()",
        "spy = arrows_package.rules:Spy",
    )
    notes.write({"a/2025-01-06 Plan.md": "One <private>secret\n</private>\nThree"})
    (note,) = sys.modules["arrows_package.rules"].seen
    assert (note.path, note.name, note.date) == ("a/2025-01-06 Plan.md", "2025-01-06 Plan", "2025-01-06")
    assert "secret" not in note.text
    assert note.text.split("\n")[2] == "Three"


def test_statements_speak_when_their_lines_do(notes, site):
    site.install(when_told("yield Statement('Atlas', 'requires', 'Ledger', (7, 7), ended=True)"))
    notes.write({"Log.md": f"## 2025-01-06\n{DIAGRAM}\n## 2025-02-01\nnow"})
    assert notes.spans("Atlas", "depends_on") == [("Ledger", "2025-01-06", "2025-02-01")]


def test_dates_and_confidence_count(notes, site):
    dates = "valid_from='2024-Q2', valid_to=datetime.date(2025, 1, 2), confidence=0.5"
    site.install(when_told(f"yield Statement('Atlas', 'owner', 'Ana Ruiz', 1, {dates})"))
    notes.write({"Log.md": "now"})
    assert notes.facts(history=True) == []
    (fact,) = notes.facts(history=True, min_confidence=0.5)
    assert (fact.predicate, fact.valid_from, fact.valid_to) == ("owned_by", "2024-Q2", "2025-01-02")
    ((finding,), reasons) = (line := notes.explain("Log")[0]).findings, line.reasons
    assert (finding.fact_id, {reason.kind for reason in reasons}) == (None, {"low confidence", "no match"})
    assert notes.explain("Log", min_confidence=0.5)[0].findings[0].fact_id == fact.id


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("raise KeyError('x')", "KeyError: 'x'"),
        ("sys.exit(3)", "SystemExit"),
        ("note.text = ''", "FrozenInstanceError"),
        ("yield ('a', 'b', 'c')", "a tuple in place of"),
        ("yield from iter(lambda: Statement('a', 'b', 'c', 1), None)", "more than 20,000"),
        ("yield Statement('', 'b', 'c', 1)", "`subject`"),
        ("yield Statement('a\\ud800', 'b', 'c', 1)", "`subject`"),
        ("yield Statement('a', '@', 'c', 1)", "`predicate`"),
        ("yield Statement('a', 'b', 3, 1)", "`object`"),
        ("yield Statement('a', 'due', 'soon', 1)", "`object` is not a date"),
        ("yield Statement('a', 'b', 'c', 0)", "`lines`"),
        ("yield Statement('a', 'b', 'c', (1, 99))", "`lines`"),
        ("yield Statement('a', 'b', 'c', '1')", "`lines`"),
        ("yield Statement('a', 'b', 'c', 1, valid_from='2025-02-30')", "`valid_from`"),
        ("yield Statement('a', 'b', 'c', 1, valid_to='2025-Q0')", "`valid_to`"),
        ("yield Statement('a', 'b', 'c', 1, valid_to='20250301')", "`valid_to`"),
        ("yield Statement('a', 'b', 'c', 1, valid_from='2025', ended=True)", "no `valid_to`"),
        ("yield Statement('a', 'b', 'c', 1, ended='no')", "`ended`"),
        ("yield Statement('a', 'b', 'c', 1, confidence=float('nan'))", "`confidence`"),
    ],
)
def test_a_failure_on_one_note_ends_no_fact_and_stops_nothing(notes, site, action, told):
    site.install(when_told(action))
    notes.write({"Map.md": DIAGRAM})
    (problem,) = notes.write({"Map.md": "status:: now\n\n    A --> B", "Other.md": "C --> D"}, days=3).problems
    assert (problem.path, problem.kind) == ("Map.md", "extractor")
    assert told in problem.message
    assert notes.triples() == [DEPENDS, "C | depends_on | D", "Map | status | now"]
    assert notes.write({"Map.md": DIAGRAM}, days=3).problems == []
    assert notes.spans("Atlas", "depends_on") == [("Ledger", None, None)]


@pytest.mark.parametrize(
    ("source", "entries"),
    [
        ("import a_module_that_is_not_there", "arrows = arrows_package.rules"),
        ("raise SystemExit", "arrows = arrows_package.rules"),
        ("version = '1'", "arrows = arrows_package.rules"),
        (ARROWS, "arrows = arrows_package.gone:thing"),
        (ARROWS, "arrows = arrows_package.rules\narrows = arrows_package"),
        (ARROWS, "not an entry point"),
    ],
)
def test_one_that_cannot_be_loaded_keeps_its_facts_and_catches_up_later(notes, site, source, entries):
    site.install(ARROWS)
    notes.write({"Map.md": DIAGRAM})
    site.install(source, entries)
    for edit in ({}, {"Map.md": "status:: active\n\nC --> D"}, {}):
        assert [problem.kind for problem in notes.write(edit, days=3).problems] == ["extractor"]
        assert DEPENDS in notes.triples()
    assert notes.values("Map") == ["active"]
    site.install(ARROWS)
    assert notes.index().problems == []
    assert notes.triples() == ["C | depends_on | D", "Map | status | active"]


def test_it_cannot_pass_for_a_built_in_extractor(notes, site):
    site.install(ARROWS, "fields = arrows_package.rules")
    notes.write({"Map.md": f"status:: active\n{DIAGRAM}"})
    (problem,) = notes.write({"Map.md": DIAGRAM}, days=3).problems
    assert "has that name" in problem.message
    assert notes.triples() == []


def test_a_query_imports_it_only_when_there_is_something_to_read(notes, site):
    site.install(f"print('imported')\n{ARROWS}")
    notes.write({"Map.md": DIAGRAM})

    def ask():
        command = [sys.executable, "-m", "erstwhile", "facts", "--json", "--vault", notes.path]
        path = os.pathsep.join([str(site.folder), *filter(None, [os.environ.get("PYTHONPATH")])])
        done = subprocess.run(
            command, capture_output=True, text=True, check=True, env=os.environ | {"PYTHONPATH": path}
        )
        return json.loads(done.stdout)["total"], "imported" in done.stderr

    assert ask() == (1, False)
    notes.put({"Other.md": "C --> D"})
    assert ask() == (2, True)
