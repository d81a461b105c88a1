"""Writing to a vault harms nothing in it, and nothing outside it."""

import errno
import os
import subprocess
import sys

import pytest

from erstwhile import InvalidArgumentError, StoreBusyError, VaultError
from erstwhile.core.writing.note_writer import writing_notes
from erstwhile_graph.markdown_text import markdown_text, plain_text
from systems import has_mode, make_link, on_posix


@pytest.fixture
def root(tmp_path):
    (tmp_path / "vault").mkdir()
    return tmp_path / "vault"


def files(folder):
    """All but those of the lock."""
    return [path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".erstwhile"]


def append(root, path="Log.md"):
    with writing_notes(root) as writer:
        writer.append(path, ["- née"], heading="# Log\n")


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (b"a\n", "- née\n".encode()),
        (b"a", "\n- née\n".encode()),
        (b"a\r\nb", "\r\n- née\r\n".encode()),
        (b"a\rb\r", "- née\r".encode()),
        (b"\xef\xbb\xbfa\r\n", "- née\r\n".encode()),
        (b"", "# Log\n- née\n".encode()),
    ],
)
def test_appending_keeps_every_byte_and_follows_the_files_habits(before, added, root):
    (root / "Log.md").write_bytes(before)
    append(root)
    assert (root / "Log.md").read_bytes() == before + added


def test_a_new_note_gets_its_heading_and_folders_and_nothing_else_is_left(root):
    append(root, "a/b/Log.md")
    assert [path.read_text("utf-8") for path in files(root)] == ["# Log\n- née\n"]


def test_replacing_keeps_the_files_permissions(root):
    (root / "Log.md").write_text("old")
    (root / "Log.md").chmod(0o600)
    with writing_notes(root) as writer:
        writer.replace("Log.md", "new")
        assert (writer.read("Log.md"), writer.read("Other.md")) == (b"new", None)
    assert has_mode(root / "Log.md", 0o600)


@pytest.mark.parametrize(
    "path", ["../Log.md", "a/../../Log.md", "{outside}/Log.md", ".obsidian/Log.md", "erstwhile.toml", "", "a\0.md"]
)
def test_only_notes_inside_the_vault_are_written(path, root, tmp_path):
    with pytest.raises(InvalidArgumentError, match="no place for a note"):
        append(root, path.format(outside=tmp_path))
    assert files(tmp_path) == []


@pytest.mark.parametrize(("link", "target"), [("a/Log.md", "Log.md"), ("a/Log.md", "Missing.md"), ("a", ".")])
def test_a_link_is_not_followed(link, target, root, tmp_path):
    (tmp_path / "Log.md").write_text("theirs")
    (root / link).parent.mkdir(exist_ok=True)
    make_link(root / link, tmp_path / target)
    with pytest.raises(VaultError, match="link"):
        append(root, "a/Log.md")
    assert [path.read_text() for path in tmp_path.glob("*.md")] == ["theirs"]


@pytest.mark.parametrize(
    "make",
    [
        os.mkdir,
        pytest.param(lambda path: os.mkfifo(path), marks=on_posix("pipes among its files")),
        lambda path: path.write_bytes("ab".encode("utf-16-le")),
        lambda path: path.write_bytes("café".encode("cp1252")),
    ],
)
def test_what_is_no_text_file_is_refused(make, root):
    make(root / "Log.md")
    with pytest.raises(VaultError, match=r"Log\.md is not"):
        append(root)


@pytest.mark.parametrize("before", [{}, {"Log.md": b"a\n"}])
def test_a_full_disk_leaves_no_part_of_a_line(before, root, monkeypatch):
    def lose_two_bytes(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 2)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for name, data in before.items():
        (root / name).write_bytes(data)
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", lose_two_bytes)
        with pytest.raises(VaultError, match="No space left"):
            append(root)
    assert {path.name: path.read_bytes() for path in files(root)} == before


def test_nothing_is_written_if_drafting_fails_or_an_editor_saves_meanwhile(root):
    def draft_two(then):
        with writing_notes(root) as writer:
            writer.append("New.md", ["a"])
            writer.append("Log.md", ["b"])
            then()

    (root / "Log.md").write_text("old\n")
    with pytest.raises(ZeroDivisionError):
        draft_two(lambda: 1 / 0)
    with pytest.raises(VaultError, match="saved by another program"):
        draft_two(lambda: (root / "Log.md").write_text("mine\n"))
    assert {path.name: path.read_text() for path in files(root)} == {"Log.md": "mine\n"}


@pytest.mark.parametrize("link", [".erstwhile", ".erstwhile/notes-lock", ".erstwhile/.gitignore"])
def test_the_lock_is_not_made_behind_a_link(link, root, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (root / link).parent.mkdir(exist_ok=True)
    make_link(root / link, outside if link == ".erstwhile" else outside / "file")
    with pytest.raises(VaultError, match="link"):
        append(root)
    assert list(outside.iterdir()) == []


def test_a_writer_waits_for_another_but_not_for_ever(root):
    with writing_notes(root), pytest.raises(StoreBusyError), writing_notes(root, wait=0.05):
        pass


def test_processes_that_write_at_once_lose_nothing(root):
    program = """if True:
        import pathlib, sys
        from erstwhile.core.writing.note_writer import writing_notes
        sys.stdin.read()
        for _ in range(40):
            with writing_notes(pathlib.Path(sys.argv[1])) as writer:
                writer.append("Log.md", [str(len((writer.read("Log.md") or b"#").split()))], heading="#\\n")"""
    writers = [subprocess.Popen([sys.executable, "-c", program, root], stdin=subprocess.PIPE) for _ in range(3)]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert (root / "Log.md").read_text().split() == ["#", *map(str, range(1, 121))]


@pytest.mark.parametrize(
    "text",
    ['say "hi" \\', "[[a]] ![b](c) `d` *e* _f_ ~~g~~ ==h==", "<private>x", "&lt; & &#60;", "%%a%% $b$ #c k:: v {{d}}"],
)
def test_any_text_stays_text_in_markdown(text, read):
    assert plain_text(markdown_text(text)) == text
    reading = read("Atlas.md", f"- Before {markdown_text(text)} after\n")
    assert [(excerpt.links, excerpt.words[-5:]) for excerpt in reading.excerpts] == [((), "after")]
