"""What a process imports, and when."""

import json
import subprocess
import sys

import pytest

from git_notebook import GitNotebook, page

LISTING_MODULES = """
import json, sys
from erstwhile.__main__ import main
before = set(sys.modules)
try:
    main()
finally:
    print(json.dumps(sorted(set(sys.modules) - before)))
"""
OWN = {"erstwhile", "erstwhile_extractors", "erstwhile_graph"}
QUICK_LIBRARIES = {
    "apsw",
    "attr",
    "attrs",
    "cyclopts",
    "msgspec",
    "platformdirs",
    "Stemmer",
    "snowballstemmer",
    "typing_extensions",
}
SLOW_MODULES = {
    "asyncio",
    "importlib.metadata",
    "erstwhile.frontends.cli.serving",
    "erstwhile.indexing.history.replay",
    "erstwhile_extractors.note.model",
}


def python(code, *arguments):
    result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    """A vault in git, with no note so new that it is read again."""
    with GitNotebook(tmp_path_factory.mktemp("settled")) as notes, pytest.MonkeyPatch.context() as patch:
        patch.setattr("erstwhile.indexing.record._SETTLED_NS", -(10**9))
        notes.init().commit({"Atlas.md": page("Payments team")}, at="2025-01-01")
        notes.index()
    return notes.path


@pytest.mark.parametrize(
    ("command", "answer", "further"),
    [
        (["index"], "1 note", set()),
        (["facts", "Atlas", "--json"], "Payments team", set()),
        (["search", "payments", "--json"], "Payments team", set()),
        (["facts", "Atlas"], "Payments team", {"rich"}),
    ],
)
def test_a_command_that_finds_no_edit_loads_only_what_is_quick(settled, command, answer, further):
    *printed, listed = python(LISTING_MODULES, *command, "--vault", settled).splitlines()
    loaded = set(json.loads(listed))
    packages = {name.partition(".")[0] for name in loaded if not name.startswith(("_", "cython"))}
    assert answer in "".join(printed)
    assert packages - sys.stdlib_module_names - OWN <= QUICK_LIBRARIES | further
    assert not loaded & SLOW_MODULES
