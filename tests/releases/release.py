"""The folder of one release: how its files become a vault again, and how its recorded questions are asked."""

import shutil
from contextlib import chdir
from pathlib import Path

import yaml

from erstwhile.frontends.api.replies import as_json
from erstwhile.operations.review import approve, pending_in, preview
from git_notebook import GitNotebook
from notebook import moment

HOME = Path(__file__).parent
RELEASES = sorted(file.parent for file in HOME.glob("*/answers.yaml"))
NOW = moment("2025-07-01")


def recorded(release):
    return yaml.safe_load((release / "answers.yaml").read_text("utf-8"))


def notes_of(release, scratch):
    """With no store and no git."""
    for folder in ("notes", "sources"):
        shutil.copytree(release / folder, scratch / folder)
    notes = GitNotebook(scratch / "notes")
    notes.now = NOW
    notes.put({file.relative_to(notes.path): file.read_bytes() for file in notes.path.rglob("*.md")})  # dates them
    return notes


def vault_of(release, scratch):
    """As its user left it: with its store, the files beside that, and its repository."""
    notes = notes_of(release, scratch).init()
    notes.git("fetch", "--update-head-ok", release / "commits.bundle", "refs/heads/*:refs/heads/*")
    notes.git("reset")
    shutil.unpack_archive(release / "store.zip", notes.path / ".erstwhile")
    return notes


def approve_waiting_writes(notes):
    waiting, _ = pending_in(notes.context).listed()
    for write in waiting:
        approve(notes.context, write, preview(notes.context, write))
    notes.index()


def differences(notes, questions):
    """Each question that gets another answer now, with that answer."""
    return [(each, given) for each in questions if (given := answer(notes, each)) != each["gives"]]


def answer(notes, question):
    with notes.outsider() as agent, chdir(notes.path):
        given = getattr(agent if question.get("agent") else notes, question["ask"])(**question["with"])
    return _kept(as_json(list(given) if isinstance(given, list) else given), question)


def _kept(value, question):
    """Only the named fields, since a later version may add others."""
    if isinstance(value, dict):
        return {key: _kept(value[key], question) for key in question["keep"] if key in value}
    if not isinstance(value, list):
        return value
    only = question.get("only", {})
    chosen = (each for each in value if not isinstance(each, dict) or all(each.get(k, v) == v for k, v in only.items()))
    kept = [_kept(each, question) for each in chosen]
    return sorted(kept, key=repr) if kept and isinstance(kept[0], dict) else kept  # a ranking may get better
