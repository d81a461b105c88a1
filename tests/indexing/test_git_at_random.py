"""Whatever is done with git, the past stays as it was answered and the present is what the files say."""

import subprocess
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from git_notebook import GitNotebook
from store_files import run_sql, store_of

TEAMS = ("Red team", "Blue team", "Green team", "Gold team")
NAMES = ("Atlas", "Bolt", "Comet")
BRANCHES = ("main", "one", "two")


def edit(notes, random):
    name = random.choice(NAMES)
    for file in notes.path.rglob(f"{name}.md"):
        file.unlink()
    if random.random() < 0.85:
        text = f"owner:: {random.choice(TEAMS)}\n\nAll about {name}.\n\nMore on {name}.\n"
        notes.put({f"{random.choice(['', '', 'sub/'])}{name}.md": text})


def use_git(notes, random):
    branch = random.choice(BRANCHES)
    command = random.choice(
        [
            *[f"switch {branch}", f"switch -c {branch}"] * 2,
            f"merge -X theirs -m Merge {branch}",
            f"rebase -X theirs {branch}",
            "checkout HEAD~1",
            "commit -a --amend -m Again",
            "reset --hard HEAD~1",
            "reset HEAD~1",
            "stash",
        ]
    ).split()
    try:
        notes.git(*command)
    except subprocess.CalledProcessError:
        with suppress(subprocess.CalledProcessError):
            notes.git(command[0], "--abort")


def on_disk(notes):
    files = (file for file in notes.path.rglob("*.md") if file.stem in NAMES)
    return {(str(file.relative_to(notes.path)), file.read_text().partition("\n")[0]) for file in files}


def in_facts(notes):
    sources = (source for fact in notes.facts() for source in fact.sources)
    return {(source.path, source.quote) for source in sources if not source.removed_at}


@pytest.mark.parametrize("seed", range(4))
def test_any_use_of_git(tmp_path, seed):
    random, answers = Random(seed), {}
    with GitNotebook(tmp_path / "vault") as notes:
        notes.init().commit({"Index.md": "Nothing."})
        for _ in range(40):
            notes.now += timedelta(hours=random.choice([1, 50]))
            if random.random() < 0.5:
                edit(notes, random)
                if random.random() < 0.7:
                    notes.commit({}, notes.now, dated=notes.now + timedelta(days=random.choice([0, 0, 0, -30, 30])))
            else:
                use_git(notes, random)
            if random.random() < 0.5:
                notes.now += timedelta(minutes=1)
                assert notes.index().problems == []
                assert in_facts(notes) == on_disk(notes)
                answers[notes.now] = list(notes.facts(history=True, known_at=notes.now))
        for _ in ("as it was derived step by step", "and derived afresh"):
            assert {at: list(notes.facts(history=True, known_at=at)) for at in answers} == answers
            run_sql(store_of(notes), "DELETE FROM meta WHERE key = 'derived_by'")
            notes.later()
