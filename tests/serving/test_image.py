"""What the Dockerfile sets up, tried without a Docker engine."""

import re
import shlex
import shutil
import subprocess

from doc_pages import ROOT
from erstwhile.indexing import git
from git_notebook import THREE_OWNERS, GitNotebook, three_owners


def test_the_image_reads_the_history_of_a_mount_that_shows_as_another_users(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", str(tmp_path / "system-config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "user-config"))
    monkeypatch.setitem(git._VARIABLES, "GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")  # only root can change an owner
    with GitNotebook(tmp_path / "vault").init() as mounted:
        three_owners(mounted)
        shutil.copytree(mounted.path, tmp_path / "other")
        for command in re.findall(r"git config [^&\\\n]+", (ROOT / "docker/Dockerfile").read_text("utf-8")):
            words = [mounted.path.as_posix() if word == "/vault" else word for word in shlex.split(command)]
            subprocess.run(words, check=True)
        mounted.later()
        assert mounted.story() == THREE_OWNERS
    with GitNotebook(tmp_path / "other") as other:  # no other folder is trusted
        other.later()
        assert other.story() == [("Green team", None, None)]
