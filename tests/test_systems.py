"""Where Linux, macOS and Windows differ. What this system cannot show for real is imitated."""

import errno
import io
import os
import subprocess
import sys
import threading
import time
import unicodedata
from pathlib import Path

import pytest

from erstwhile import InvalidArgumentError, StoreBusyError, StoreError, Vault, VaultError
from erstwhile.core.paths import real_path
from erstwhile.core.writing.note_writer import writing_notes
from erstwhile.frontends.cli import app as running
from erstwhile.indexing.git import was_stopped
from erstwhile.indexing.scan import composed, scan_vault
from store_files import back_up, dated_backups, store_of
from systems import ON_WINDOWS, make_link, on_windows

HOLDING_THE_LOCK = """if True:
    import pathlib, sys
    from erstwhile.core.writing.note_writer import writing_notes
    with writing_notes(pathlib.Path(sys.argv[1])):
        print("held", flush=True)
        sys.stdin.read()"""


def test_writers_take_turns_whatever_their_data_folder_and_a_killed_one_lets_go(notes, tmp_path):
    command = [sys.executable, "-c", HOLDING_THE_LOCK, notes.path]
    elsewhere = os.environ | {"ERSTWHILE_DATA": str(tmp_path / "other-data")}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=elsewhere) as other:
        assert other.stdout.readline() == "held\n"
        with pytest.raises(StoreBusyError, match="writing to this vault"), writing_notes(notes.path, wait=0.1):
            pass
        other.kill()
    with writing_notes(notes.path, wait=10) as writer:
        writer.append("Log.md", ["a"])
    assert (notes.path / "Log.md").read_text() == "a\n"


@pytest.fixture
def held_open(notes, monkeypatch):
    """A note that another program is reading."""
    notes.put({"Atlas.md": "old"})
    with (notes.path / "Atlas.md").open("rb") as stream:

        def as_on_windows(draft, file, replace=os.replace):
            if not stream.closed:
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(draft, file)

        monkeypatch.setattr("erstwhile.core.files._TIMEOUT", 1.0)
        if not ON_WINDOWS:
            monkeypatch.setattr(os, "replace", as_on_windows)
        yield stream


def test_a_note_that_is_open_for_a_moment_is_waited_for(notes, held_open):
    with writing_notes(notes.path) as writer:
        threading.Timer(0.1, held_open.close).start()
        writer.replace("Atlas.md", "new")
    assert (notes.path / "Atlas.md").read_bytes() == b"new"


def test_a_note_that_stays_open_is_left_as_it_is(notes, held_open):
    with pytest.raises(VaultError, match="another program has it open"), writing_notes(notes.path) as writer:
        writer.replace("Atlas.md", "new")
    assert (sorted(os.listdir(notes.path)), held_open.read()) == ([".erstwhile", "Atlas.md"], b"old")


@pytest.fixture
def ignoring_case(tmp_path, monkeypatch):
    """As macOS does, with accents too."""

    def exists(path):
        def fold(text):
            return unicodedata.normalize("NFC", str(text)).casefold()

        return fold(path) in map(fold, (*tmp_path.parents, tmp_path, *tmp_path.rglob("*")))

    if sys.platform == "linux":
        monkeypatch.setattr(os.path, "lexists", exists)


def test_a_vault_that_is_named_in_another_case_is_the_same_vault(notes, ignoring_case):
    notes.write({"Atlas.md": "owner:: Red team"})
    backup = back_up(notes)
    with Vault(notes.path.with_name("VAULT")) as other:
        assert (str(other.path), [each.file for each in dated_backups(other)]) == (str(notes.path), [backup.file])


def test_an_export_cannot_replace_the_store_by_another_case(notes, ignoring_case):
    notes.write({"Atlas.md": "owner:: Red team"})
    with pytest.raises(InvalidArgumentError, match="where the store"):
        notes.export(store_of(notes).with_name("STORE.sqlite"), format="jsonl", replace=True)


@pytest.mark.skipif(ON_WINDOWS, reason="there the two forms of an accent are two names")
def test_a_path_takes_the_accents_that_are_on_disk(tmp_path, ignoring_case):
    (on_disk := tmp_path / unicodedata.normalize("NFD", "Café")).mkdir()
    assert real_path(tmp_path / "café" / "New.md") == str(on_disk / "New.md")


def test_names_that_differ_in_case_stay_apart_where_they_can(tmp_path):
    (tmp_path / "Notes").mkdir()
    if (tmp_path / "notes").exists():
        pytest.skip("this file system ignores case")
    assert [Path(real_path(tmp_path / name)).name for name in ("notes", "nOTES")] == ["notes", "nOTES"]


def test_a_junction_is_not_followed_out_of_the_vault(notes, tmp_path, monkeypatch):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/Secret.md").write_bytes(b"owner:: Red team")
    notes.put({"Atlas.md": "owner:: Blue team"})
    if ON_WINDOWS:
        import _winapi

        try:
            _winapi.CreateJunction(str(tmp_path / "outside"), str(notes.path / "joined"))
        except OSError:
            pytest.skip("this file system has no junctions")
    else:  # a junction is listed as a plain folder
        make_link(notes.path / "joined", tmp_path / "outside")
        monkeypatch.setattr("erstwhile.indexing.scan._ON_WINDOWS", True)
        monkeypatch.setattr(os, "scandir", lambda folder, scan=os.scandir: map(NeverALink, scan(folder)))
    scan = scan_vault(notes.path, ())
    monkeypatch.undo()
    assert (list(scan.files), [problem.path for problem in scan.problems]) == (["Atlas.md"], ["joined"])


class NeverALink:
    def __init__(self, entry):
        self.entry = entry

    def __getattr__(self, name):
        return getattr(self.entry, name)

    def __fspath__(self):
        return self.entry.path

    def is_symlink(self):
        return False


def test_on_windows_a_file_counts_as_changed_when_it_was_last_written(notes, monkeypatch):
    monkeypatch.setattr("erstwhile.indexing.scan._ON_WINDOWS", True)
    notes.put({"Atlas.md": "owner:: Red team"})
    written = (int(time.time()) + 60) * 10**9
    os.utime(notes.path / "Atlas.md", ns=(written, written))
    assert scan_vault(notes.path, ()).files["Atlas.md"].changed_ns == written


def test_half_a_surrogate_pair_in_a_name_is_no_crash():
    assert composed("Cafe\u0301 \ud83d.md") == "Café \ud83d.md"


@pytest.mark.parametrize(("code", "stopped"), [(0, False), (1, False), (128, False), (-9, True), (0xC000013A, True)])
def test_a_process_that_was_stopped_is_told_from_one_that_failed(code, stopped):
    assert was_stopped(code) == stopped


def test_on_windows_pipes_carry_utf8(monkeypatch):
    sent, printed = io.BytesIO("\ufeffŁukasz".encode()), io.BytesIO()
    with monkeypatch.context() as patched:
        patched.delenv("PYTHONIOENCODING", raising=False)
        patched.setattr(sys, "platform", "win32")
        for name, data in (("stdin", sent), ("stdout", printed), ("stderr", io.BytesIO())):
            patched.setattr(sys, name, io.TextIOWrapper(data, "cp1252"))
        running._prepare_streams()
        print(sys.stdin.read(), end="", flush=True)
        assert printed.getvalue() == "Łukasz".encode()


@on_windows
def test_a_store_that_another_process_has_open_is_not_half_set_aside(notes):
    notes.write({"Atlas.md": "owner:: Red team"})
    with Vault(notes.path) as server:
        server.health()
        with pytest.raises(StoreError, match="Stop any server"):
            notes.context.backups.take_damaged(notes.context.now())
    assert notes.values("Atlas", "owner") == ["Red team"]
