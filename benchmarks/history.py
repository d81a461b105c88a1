"""Replays a repository, and checks a field's past against git: python benchmarks/history.py PATH [--prose]

The defaults suit ethereum/EIPs. The repository is only read, and the store goes to a scratch folder.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from random import Random

from erstwhile import Vault
from erstwhile_extractors.model.network import Network

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)\n---", re.DOTALL)


class Oracle:
    """Asks git itself, and shares no code with the replay."""

    def __init__(self, root: Path, notes: str, field: str) -> None:
        self.root, self.notes = root, re.compile(notes)
        self.field = re.compile(rf"^{re.escape(field)}:[ \t]*(\S.*)$", re.MULTILINE | re.IGNORECASE)
        self.value_in = cache(self._value_in)

    def git(self, *arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, check=True)
        return done.stdout.decode(errors="replace").replace("\r\n", "\n")

    def values_at(self, moment: datetime) -> dict[str, str]:
        """By path, for the notes that have the field in their frontmatter."""
        commit = self.git("rev-list", "-1", "--first-parent", f"--before={moment.isoformat()}", "HEAD").strip()
        files = (line.split(None, 3) for line in self.git("ls-tree", "-r", "-z", commit).split("\0") if line)
        values = {path: self.value_in(blob) for _, _, blob, path in files if self.notes.fullmatch(path)}
        return {path: value for path, value in values.items() if value}

    def _value_in(self, blob: str) -> str | None:
        front = _FRONTMATTER.match(self.git("show", blob).lstrip("\ufeff"))
        stated = front and self.field.search(front[1])
        return stated[1].strip(" \t'\"").casefold() if stated else None


class Stopwatch:
    def __init__(self) -> None:
        self.began, self.cpu = time.perf_counter(), sum(os.times()[:4])

    def show(self, what: str) -> None:
        wall, cpu = time.perf_counter() - self.began, sum(os.times()[:4]) - self.cpu
        print(f"{what}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)


def count_windows() -> Counter[int]:
    """How often the model is run on each window."""
    counts, find = Counter[int](), Network.find

    def counting(network: Network, shown: str) -> object:
        counts[hash(shown)] += 1
        return find(network, shown)

    Network.find = counting
    return counts


def index(vault: Vault, with_prose: bool) -> None:
    watch, stages = Stopwatch(), set()

    def progress(stage: str, done: int, total: int) -> None:
        if stage not in stages:
            stages.add(stage)
            watch.show(f"began “{stage}”")

    report = vault.index(finish=with_prose, progress=progress)
    watch.show(f"{report.commits} commits, {report.notes} notes, {vault.health().revisions} revisions")
    print(*report.warnings, sep="\n", end="\n" * bool(report.warnings))


def compare(vault: Vault, oracle: Oracle, field: str, dates: int, seed: int) -> None:
    times = [int(line) for line in oracle.git("log", "--first-parent", "--format=%ct").split()]
    random, asked, misses = Random(seed), 0, Counter[tuple[str, str, tuple[str, ...]]]()
    for _ in range(dates):
        day = datetime.fromtimestamp(random.randint(times[-1], times[0]), UTC).date()
        for path, value in oracle.values_at(datetime(day.year, day.month, day.day, 23, 59, 59, tzinfo=UTC)).items():
            found = tuple(sorted(fact.object.casefold() for fact in vault.facts(Path(path).stem, field, known_at=day)))
            asked += 1
            misses[path, value, found] += found != (value,)
    right = asked - misses.total()
    print(f"{right} of {asked} values equal git's ({right / max(asked, 1):.2%}), at {dates} dates")
    for (path, value, found), count in (+misses).most_common(15):
        print(f"  {count} times {path}: git has “{value}”, and the vault {list(found)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--notes", default=r"EIPS/eip-\d+\.md", help="a pattern for the paths to check")
    parser.add_argument("--field", default="status")
    parser.add_argument("--dates", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--prose", action="store_true", help="read all the prose before checking")
    parser.add_argument("--rounds", type=int, default=0, help="or index this often more, a few seconds of prose each")
    parser.add_argument("--db", type=Path, help="keep the store here, or go on with it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Vault(given.repository, db=given.db or scratch) as vault:
        windows = count_windows()
        index(vault, given.prose)
        for _ in range(given.rounds):
            vault.index(finish=False)
        print(f"{vault.health().notes_to_index} notes still have prose to read")
        print(f"{len(windows)} windows read in this process, {windows.total() - len(windows)} of them again")
        if not vault.health().notes_to_index:
            watch = Stopwatch()
            vault.index()
            watch.show("nothing changed")
        compare(vault, Oracle(given.repository, given.notes, given.field), given.field, given.dates, given.seed)


if __name__ == "__main__":
    main()
