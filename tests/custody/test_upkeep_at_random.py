"""Git, privacy, decisions, jobs, purges and copies of the log, in any order: none undoes what another promised."""

import re
import subprocess
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from erstwhile import InvalidArgumentError
from git_notebook import GitNotebook
from random_vaults import answers
from store_files import files_with

NAMES = ("Atlas", "Bolt", "Comet")
TEAMS = ("Red team", "Blue team", "Green team")
CODE = re.compile(r"zq\d+x")


class Life:
    def __init__(self, notes, random, scratch):
        self.notes, self.random, self.scratch = notes, random, scratch
        self.codes = 0
        self.past = {}  # answers, by the time at which they were given
        self.purged, self.private = set(), set()

    def page(self):
        name = self.random.choice(NAMES)
        return name, next(iter(sorted(self.notes.path.rglob(f"{name}.md"))), None)

    def edit(self):
        (name, file), self.codes = self.page(), self.codes + 1
        text = (
            f"owner:: {self.random.choice(TEAMS)}\n\ncode:: zq{self.codes}x\n\nAll about {name}.\n\nMore on {name}.\n"
        )
        self.notes.put({file or f"{name}.md": text})

    def dispute(self):
        row = f"| {self.random.choice(NAMES)} | {self.random.choice(TEAMS)} |"
        self.notes.put({"List.md": f"| service | owner |\n|--|--|\n{row}\n"})

    def move(self):
        name, file = self.page()
        if file:
            text = file.read_text()
            file.unlink()
            if self.random.random() >= 0.4:
                self.notes.put({f"{self.random.choice('ab')}/{name}.md": text})

    def hide(self):
        _, file = self.page()
        if file and "private" not in (text := file.read_text()):
            line, whole = (
                re.sub("code::.*", r"<private>\g<0></private>", text),
                f"---\nvisibility: private\n---\n{text}",
            )
            self.notes.put({file: self.random.choice([line, whole])})

    def commit(self):
        self.notes.commit({}, self.notes.now)

    def switch(self):
        self.commit()
        with suppress(subprocess.CalledProcessError):
            self.notes.git("switch", *self.random.choice([["main"], ["side"], ["-c", "side"]]))

    def decide(self):
        self.notes.index()
        for found in self.notes.contradictions(limit=1):
            with suppress(InvalidArgumentError):
                self.notes.resolve("keep", found.id, self.random.choice([1, 2]), reason="Asked.")
                assert found.id not in [other.id for other in self.notes.contradictions()]

    def purge(self):
        code = f"zq{self.random.randint(0, self.codes)}x"
        self.notes.purge(phrase=code, confirm=True)
        self.purged.add(code)
        self.past.clear()

    def run_jobs(self):
        assert [job for job in self.notes.consolidate(write_digest=True) if job.failed] == []

    def rebuild(self):
        self.notes.rebuild()

    def carry(self):
        self.notes.index()
        self.notes.export(self.scratch / "log.jsonl", replace=True)
        self.notes.delete_store()
        self.notes.import_(self.scratch / "log.jsonl", replace=True)  # an older backup may have another history

    def restore(self):
        if backups := self.notes.backups():
            self.notes.restore(self.random.choice(backups).name)
            self.past.clear()

    def private_codes(self):
        texts = [file.read_text() for file in self.notes.path.rglob("*.md") if file.stem in NAMES]
        return {code for text in texts if "private" in text for code in CODE.findall(text)}

    def check(self):
        notes, private = self.notes, self.private_codes()
        assert notes.index().notes == len(list(notes.path.rglob("*.md")))
        if private != self.private:  # which may change what the past shows
            self.past, self.private = {at: answers(notes, known_at=at) for at in self.past}, private
        assert {at: answers(notes, known_at=at) for at in self.past} == self.past
        self.past[notes.now] = answers(notes, known_at=notes.now)
        digest = notes.path / "Erstwhile digest.md"
        with notes.outsider() as agent:
            seen = [answers(agent, known_at=at) for at in self.past], agent.changes("2025-01-01"), agent.digest("2025")
            seen += tuple(agent.search("code", 50, known_at=at) for at in self.past)
        assert not (private | self.purged) & set(CODE.findall(f"{seen} {digest.exists() and digest.read_text()}"))


@pytest.mark.parametrize("seed", range(3))
def test_any_upkeep(tmp_path, seed):
    random = Random(seed)
    with GitNotebook(tmp_path / "vault") as notes:
        notes.init().commit({"Index.md": "Nothing.", ".gitignore": "Erstwhile digest.md"})
        notes.index()
        life = Life(notes, random, tmp_path)
        writing = [life.edit, life.edit, life.edit, life.dispute, life.move, life.commit, life.commit, life.hide]
        keeping = [
            life.switch,
            life.decide,
            life.decide,
            life.purge,
            life.run_jobs,
            life.rebuild,
            life.carry,
            life.restore,
        ]
        for _ in range(30):
            notes.now += timedelta(hours=random.choice([1, 50]))
            random.choice(writing + keeping)()
            notes.now += timedelta(minutes=1)
            if random.random() < 0.7 or life.private_codes() != life.private:
                life.check()
        life.check()
        assert not life.purged or files_with(life.purged, notes) == []
