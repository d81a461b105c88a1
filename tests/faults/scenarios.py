"""Each kind of write as a few steps, and what an undisturbed run leaves after each of them."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from erstwhile import Vault
from erstwhile_graph.store import schema
from git_notebook import GitNotebook
from notebook import moment
from random_vaults import answers
from store_files import back_up, files_with, make_older, run_sql, store_of

START = moment("2025-07-01")


def pages(count, version=0):
    return {
        f"services/Service {n}.md": f"---\nowner: Team {(n + version) % 4}\n---\ncode:: zq{n}v{version}x\n"
        for n in range(count)
    }


def with_history(notes):
    notes.write(pages(6))
    notes.write(pages(4, 1), days=3)


def indexing(notes):
    with_history(notes)
    moved = {"services/Service 5.md": None, "old/Service 5.md": pages(6)["services/Service 5.md"]}
    notes.put(pages(4, 2) | moved | {"services/Service 4.md": None, "New.md": "fee:: 1 <private>2</private>"})
    return [Vault.index]


def first_indexing(notes):
    notes.put(pages(8))
    return [Vault.index]


def replay(notes):
    notes.init()
    for version in range(5):
        notes.commit(pages(2 + version, version))
    shutil.rmtree(notes.path / ".git/hooks", ignore_errors=True)
    notes.put({"Uncommitted.md": "status:: active"})
    return [Vault.index]


def remember(notes):
    with_history(notes)
    (stated,) = notes.facts("Service 0", "code")

    def value(subject, code, **more):
        return lambda vault: vault.remember(
            f"Code {code}", "a call", subject=subject, predicate="code", object=code, **more
        )

    return [value("Atlas", "red"), value("Atlas", "blue"), value("Comet", "green", supersedes=stated.id)]


def resolve(notes):
    rows = "".join(f"| Service {n} | Team 9 |\n" for n in range(2))
    notes.write(pages(3) | {"List.md": f"| service | owner |\n|--|--|\n{rows}"})
    first, second = (found.id for found in notes.contradictions())
    return [lambda vault: vault.resolve("keep", first, 1), lambda vault: vault.resolve("keep", second, 2)]


def purge(notes):
    with_history(notes)
    back_up(notes)
    return [
        lambda vault: vault.purge(phrase="zq1v0x", confirm=True),
        lambda vault: vault.purge("services/Service 2.md", confirm=True),
    ]


def migration(notes):
    with_history(notes)
    make_older(notes)
    run_sql(store_of(notes), "PRAGMA journal_mode = WAL")
    return [Vault.health]


def restore(notes):
    with_history(notes)
    name = back_up(notes).name
    notes.write(pages(2, 2), days=3)
    return [lambda vault: vault.restore(name)]


SCENARIOS = (indexing, first_indexing, replay, remember, resolve, purge, migration, restore)
_ERASED = {purge: (["zq1v0x"], ["zq1v0x", "zq2v0x", "zq2v1x"])}  # after each step


def _timeless(found):
    return [re.sub(r"datetime\.datetime\(.*?\)", "", repr(part)) for part in found]


@dataclass
class State:
    files: dict
    answers: list


class Stage:
    """Always in one folder, since backups are known by the store's path."""

    def __init__(self, scenario, folder, monkeypatch):
        self.scenario, self.live, self.pristine = scenario, folder / "live", folder / "pristine"
        self.root = self.live / "vault"
        monkeypatch.setenv("ERSTWHILE_DATA", str(self.live / "data"))
        with GitNotebook(self.root) as notes:
            self.steps = scenario(notes)
        shutil.copytree(self.live, self.pristine)
        self.states = self._undisturbed()

    def reset(self):
        shutil.rmtree(self.live)
        shutil.copytree(self.pristine, self.live)

    @contextmanager
    def vault(self, step):
        with Vault(self.root, lambda: START + timedelta(days=2 * step)) as vault:
            yield vault

    def run(self, confirm):
        for number, step in enumerate(self.steps):
            with self.vault(number) as vault:
                step(vault)
                confirm(number)

    def files(self):
        seen = (file for file in self.root.rglob("*.md") if ".git" not in file.parts)
        return {file.relative_to(self.root).as_posix(): file.read_bytes() for file in seen}

    def answers(self, step):
        with self.vault(step) as vault:
            vault.index(wait=0)
            health = vault.health()
            assert health.complete
            assert not health.problems
            found = sorted((hit.path, hit.text) for hit in vault.search("code", limit=100))
            past = [answers(vault, known_at=day) for day in ("2025-06-11", "2025-06-15")]
            return [answers(vault), past, found, health.notes, health.revisions]

    def check_after(self, confirmed):
        """The step after those that were confirmed may have been done in part, so it is asked for again."""
        step = min(confirmed, len(self.steps) - 1)
        before, after = self.states[confirmed], self.states[step + 1]
        store = self.root / ".erstwhile/store.sqlite"
        if store.exists():
            assert run_sql(store, "PRAGMA integrity_check") == "ok"
            assert run_sql(store, "PRAGMA foreign_key_check") is None
            assert run_sql(store, "PRAGMA user_version") in (0, *schema.MIGRATIONS)
        files = self.files()
        for name in {*files, *before.files, *after.files}:
            assert files.get(name) in (before.files.get(name), after.files.get(name)), f"{name} is half written"
        if (found := self.answers(step)) != after.answers:
            assert confirmed == step, "a confirmed write is lost"
            is_between_notes = files not in (before.files, after.files)
            assert found == before.answers or is_between_notes
            with self.vault(step) as vault:
                self.steps[step](vault)
            same = _timeless if is_between_notes else list  # its two lines were then recorded apart
            assert same(self.answers(step)) == same(after.answers)
        assert self.files() == after.files
        assert (store.parent / ".gitignore").read_text() == "*\n"
        if erased := _ERASED.get(self.scenario):
            with self.vault(step) as vault:
                assert files_with(erased[step], vault) == []

    def _undisturbed(self):
        states = [State(self.files(), self.answers(0))]
        self.reset()
        for number, step in enumerate(self.steps):
            with self.vault(number) as vault:
                step(vault)
            states.append(State(self.files(), self.answers(number)))
        return states
