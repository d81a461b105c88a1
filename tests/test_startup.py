"""What a process imports, and when."""

import json
import platform
import subprocess
import sys
from types import ModuleType

import pytest

from erstwhile.frontends.cli import process
from git_notebook import GitNotebook, page

LISTING_MODULES = """
import json, sys
from erstwhile import cli
before = set(sys.modules)
try:
    cli.main()
finally:
    print(json.dumps(sorted(set(sys.modules) - before)))
"""
# Two threads enter one package by different modules, while a real server runs.
RACING_IN_A_SERVER = """
import gc, importlib, json, os, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from erstwhile import cli

def enter_by_a_submodule():
    while "tangled" not in sys.modules:
        time.sleep(0.01)
    from tangled.inner import VALUE
    return VALUE

def race():
    while "indexer" not in [thread.name for thread in threading.enumerate()]:
        time.sleep(0.01)
    seen = {"collects": gc.isenabled(), "early": sorted({"spacy", "rapidfuzz", "griffe", "pathspec"} & {*sys.modules})}
    with ThreadPoolExecutor() as pool:
        runs = pool.submit(enter_by_a_submodule), pool.submit(lambda: importlib.import_module("tangled").VALUE)
    seen["values"] = [repr(run.exception() or run.result()) for run in runs]
    os.write(report, json.dumps(seen).encode())
    os._exit(0)

sys.path.append(sys.argv.pop())
report = os.dup(1)
os.dup2(os.pipe()[0], 0)  # a client that says nothing
threading.Thread(target=race, daemon=True).start()
cli.main()
"""
# Threads take turns to use 10 MB, and each keeps a hundredth.
TAKING_TURNS = """
import threading
from erstwhile.frontends.cli import process

def megabytes():
    return int(open("/proc/self/status").read().split("RssAnon:")[1].split()[0]) / 1000

def work(done):
    kept = [b"x" * (10_000 + n % 2) for n in range(1_000)][99::100]
    done.set()
    threading.Event().wait()

process.share_one_heap()
before = megabytes()
for _ in range(6):
    threading.Thread(target=work, args=[done := threading.Event()], daemon=True).start()
    done.wait()
print(megabytes() - before)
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
    "subprocess",
    "erstwhile.frontends.cli.app",
    "erstwhile.indexing.git.replay",
    "erstwhile.vault.whole",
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


def test_a_servers_threads_never_meet_a_half_imported_module(settled, tmp_path):
    (tmp_path / "tangled").mkdir()
    (tmp_path / "tangled/__init__.py").write_text("import time\ntime.sleep(0.3)\nBASE = 1\nfrom .inner import VALUE")
    (tmp_path / "tangled/inner.py").write_text("from tangled import BASE\nVALUE = BASE + 1")
    seen = json.loads(python(RACING_IN_A_SERVER, "serve", "--vault", settled, tmp_path))
    assert seen == {"values": ["2", "2"], "collects": True, "early": []}


def test_an_import_may_wait_for_that_of_another_thread(tmp_path, monkeypatch):
    (tmp_path / "awaited.py").write_text("VALUE = 3")
    (tmp_path / "waiting.py").write_text(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "VALUE = ThreadPoolExecutor().submit(__import__, 'awaited').result(timeout=20).VALUE"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(process, "_TIMEOUT", 0.05)
    with process.one_import_at_a_time():
        assert __import__("waiting").VALUE == 3


def test_a_python_without_the_private_hook_is_left_alone(monkeypatch):
    monkeypatch.setattr(process, "_bootstrap", other := ModuleType("other"))
    with process.one_import_at_a_time():
        assert not hasattr(other, "_find_and_load")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other C libraries need no telling")
def test_a_servers_threads_reuse_each_others_memory():
    assert float(python(TAKING_TURNS)) < 20 < float(python(TAKING_TURNS.replace("process.share_one_heap()", "")))
