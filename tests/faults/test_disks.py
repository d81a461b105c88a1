"""A disk that fills, files that may not be written or read, and a note that is saved while it is read."""

import builtins
import os
import re
import signal
from random import Random

import pytest

from erstwhile import ErstwhileError, StoreError, Vault
from erstwhile.core.writing.note_writer import writing_notes
from forks import SEED, apart, forked, obey_permissions, on_linux, sized
from notebook import Notebook
from scenarios import SCENARIOS, Stage, pages, remember
from store_files import store_of

pytestmark = on_linux


def refusal(call):
    try:
        call()
    except ErstwhileError as error:
        return str(error)
    return None


def run_with_room_for(stage, size, first_step):
    """From that step on, the system refuses to write past `size` bytes of any file. Gives each step's refusal."""

    def work(tell):
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        for number, step in enumerate(stage.steps):
            if number == first_step:
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
            with stage.vault(number) as vault:
                tell(message := refusal(lambda: step(vault)))  # noqa: B023
            if message:
                return

    with forked(work) as fork:
        return fork.finish()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_full_disk_is_named_and_loses_nothing(scenario, tmp_path, monkeypatch):
    stage, random, refused = Stage(scenario, tmp_path, monkeypatch), Random(f"{scenario.__name__} {SEED}"), 0
    for size in [0, *(random.randrange(33_000, 200_000) for _ in range(sized(1, 24)))]:
        stage.reset()
        told = run_with_room_for(stage, size, random.randrange(len(stage.steps)))
        confirmed = told.count(None)
        if message := told[-1]:
            refused += 1
            assert re.search("disk.* (full|room)|free space", message), (size, message)
            is_written = stage.files() != stage.states[confirmed].files
            assert is_written == ("is saved" in message), (size, message)
        stage.check_after(confirmed)
    assert refused


def test_a_store_that_cannot_grow_says_that_the_disk_is_full(notes):
    notes.write(pages(2))
    with notes.context.database.reading() as db:
        db.pragma("max_page_count", 1)  # SQLite then fails just as it does with no space left
    with pytest.raises(StoreError, match=r"disk of .* is full\. Free some space"):
        notes.write(pages(200), days=2)
    notes.close()
    notes.index()
    assert len(notes.facts(predicate="owner")) == 200


def test_a_write_that_takes_two_notes_is_completed_when_it_is_asked_for_again(tmp_path, monkeypatch):
    stage = Stage(remember, tmp_path, monkeypatch)
    stage.reset()
    with monkeypatch.context() as patch:
        patch.setattr(
            "erstwhile.core.writing.note_writer.keep_out_of_git",
            lambda _, path: "decisions" in path and os.kill(os.getpid(), signal.SIGKILL),
        )
        with forked(stage.run) as fork:
            assert fork.finish() == [0, 1]
    stage.check_after(2)


def test_the_draft_of_a_killed_writer_does_not_stay_in_the_vault(notes):
    def killed(_):
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
        with writing_notes(notes.path) as writer:
            writer.replace("Atlas.md", "fee:: 1")

    with forked(killed) as fork:
        fork.finish()
    (draft,) = notes.path.glob("*.tmp")
    notes.write_note("Atlas.md", "Fees", "fee:: 1")
    assert not draft.exists()


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)


@pytest.mark.parametrize("has_store", [False, True])
def test_a_read_only_vault_leads_to_a_store_elsewhere_and_refuses_each_write(has_store, notes, tmp_path):
    notes.put(pages(2))
    if has_store:
        notes.index()
    notes.close()
    make_read_only(notes.path)
    before = everything_in(notes.path)

    def attempts():
        obey_permissions()
        assert "--db" in refusal(notes.index)
        with Vault(notes.path, db=tmp_path / "elsewhere") as vault:
            vault.index()
            (fact,) = vault.facts("Service 0", "owner")
            return [
                refusal(lambda: vault.remember("Atlas uses Redis", "a call")),
                refusal(lambda: vault.forget(fact.id)),
                refusal(lambda: vault.resolve("reject", fact.id)),
                refusal(lambda: vault.write_note("services/Service 0.md", "Log", "More")),
                refusal(lambda: vault.write_note("New.md", "Log", "More")),
            ]

    for message in apart(attempts):
        assert re.search("Permission denied. Nothing was changed.*read-only", message)
    assert everything_in(notes.path) == before


@pytest.mark.parametrize(("locked", "mode"), [("services/Service 0.md", 0), ("services", 0), ("services", 0o444)])
def test_an_unreadable_note_is_named_keeps_its_facts_and_is_read_once_it_can_be(locked, mode, notes):
    notes.write(pages(1) | {"Atlas.md": "fee:: 1"})
    notes.put(pages(1, 1) | {"Atlas.md": "fee:: 2"})
    notes.close()
    (notes.path / locked).chmod(mode)

    def index():
        obey_permissions()
        with notes:
            return notes.write({}, days=2).problems

    (problem,) = apart(index)
    assert (problem.path.startswith(locked), problem.kind) == (True, "unreadable")
    assert "Permission denied" in problem.message
    assert (notes.values("Service 0", "owner"), notes.values("Atlas")) == (["Team 0"], ["2"])
    (notes.path / locked).chmod(0o755)
    assert notes.write({}, days=4).problems == []
    assert notes.values("Service 0", "owner") == ["Team 1"]


def on_opening(monkeypatch, file, act):
    real = builtins.open

    def opening(path, *arguments, **options):
        if path == str(file):
            return act(lambda: real(path, *arguments, **options))
        return real(path, *arguments, **options)

    monkeypatch.setattr(builtins, "open", opening)


class SavedMeanwhile:
    """A file that an editor writes in place: the reader gets a part, and then the rest is written."""

    def __init__(self, stream, file, text, cut):
        self.stream, self.file, self.text, self.cut = stream, file, text, cut

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()

    def __getattr__(self, name):
        return getattr(self.stream, name)

    def read(self, size):
        self.file.write_bytes(self.text[: self.cut])
        data = self.stream.read(size)
        self.file.write_bytes(self.text)
        return data


@pytest.mark.parametrize("seed", range(sized(3, 40)))
def test_a_part_of_a_note_that_is_being_saved_is_never_recorded(seed, notes, monkeypatch):
    notes.write({"Atlas.md": "fee:: 100\nstatus:: active\n"})
    random, file = Random(f"{seed} {SEED}"), notes.path / "Atlas.md"
    texts = [b"fee:: 2000%s\nstatus:: active\n" % (b"0" * n) for n in range(random.randint(1, 2))]
    last = texts[-1].split()[1].decode()
    on_opening(
        monkeypatch,
        file,
        lambda real: SavedMeanwhile(real(), file, texts.pop(0), random.randrange(22)) if texts else real(),
    )
    assert notes.write({"Atlas.md": "fee:: 1"}, days=3).problems == []
    assert (notes.values("Atlas", history=True), notes.health().revisions) == (["100", last, "active"], 2)


def test_a_note_that_never_holds_still_is_named_and_keeps_its_facts(notes, monkeypatch):
    notes.write({"Atlas.md": "fee:: 100"})
    file = notes.path / "Atlas.md"
    with monkeypatch.context() as patch:
        on_opening(patch, file, lambda real: SavedMeanwhile(real(), file, file.read_bytes() + b"0", 7))
        (problem,) = notes.write({"Atlas.md": "fee:: 2"}, days=3).problems
    assert "changed while it was read" in problem.message
    assert notes.values("Atlas") == ["100"]
    assert notes.write({"Atlas.md": "fee:: 3"}).problems == []
    assert notes.values("Atlas", history=True) == ["100", "3"]


def test_a_note_that_goes_between_the_scan_and_the_reading_is_not_blamed_on_permissions(notes, monkeypatch):
    notes.write({"Atlas.md": "fee:: 100", "Bolt.md": "fee:: 1"})
    file = notes.path / "Atlas.md"
    on_opening(monkeypatch, file, lambda real: file.unlink(missing_ok=True) or real())
    (problem,) = notes.write({"Atlas.md": "fee:: 200"}, days=3).problems
    assert "changed while it was read" in problem.message
    assert (notes.values("Atlas"), notes.index().deleted) == (["100"], 1)


@pytest.mark.parametrize("part", ["", "---\n", "---\nvisibility: pri"])
def test_a_private_note_that_is_caught_half_saved_shows_nothing_of_its_past(part, tmp_path):
    with Notebook(tmp_path) as notes, notes.outsider() as outsider:
        notes.write({"Pay.md": "---\nvisibility: private\n---\nsalary:: 90k\n", "Atlas.md": "fee:: 1"})
        notes.write({"Pay.md": part}, days=3)
        for view in ({}, {"known_at": "2025-06-11"}):
            assert [fact.object for fact in outsider.facts(history=True, **view)] == ["1"]
        assert list(outsider.search("salary", as_of="2025-06-11")) == []


def test_a_gitignore_that_was_left_empty_is_written_again(notes):
    notes.write(pages(1))
    (ignore := store_of(notes).with_name(".gitignore")).write_text("")
    notes.index()
    assert ignore.read_text() == "*\n"
