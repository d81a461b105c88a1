"""Times the Neo4j mirror on made-up vaults, on an empty server that it starts: python benchmarks/mirror.py [FACTS]"""

import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import TypeVar

from erstwhile import Vault

sys.path.append(str(Path(__file__).parents[1] / "tests/mirror"))
from neo4j_server import Server

_Result = TypeVar("_Result")
_FACTS_A_PAGE = 10
_EDITS = 15


def page(random: Random, number: int, pages: int) -> str:
    """Ten facts. Some of their values are named by a large part of the vault, and some by this page alone."""
    others = random.sample([other for other in random.sample(range(pages), 4) if other != number], 3)
    lines = [f"owner:: [[Team {random.randrange(200)}]]", f"lead:: [[Person {random.randrange(pages)}]]"]
    lines += [
        f"status:: {random.choice(['active', 'paused', 'archived'])}",
        f"version:: {number // 100}.{number % 100}",
    ]
    lines += [f"runs on:: [[Cluster {random.randrange(20)}]]"]
    lines += [f"uses:: [[Tool {tool}]]" for tool in random.sample(range(300), 2)]
    return "\n".join([*lines, *(f"depends on:: [[Service {other}]]" for other in others)]) + "\n"


def timed(action: Callable[[], _Result]) -> tuple[_Result, float, float]:
    """With the seconds on the clock, and those of this process's CPU."""
    began, used = time.perf_counter(), time.process_time()
    return action(), time.perf_counter() - began, time.process_time() - used


def server_cpu(server: Server) -> float:
    """Where the system tells it."""
    stat = Path(f"/proc/{server.process.pid}/stat")
    return sum(map(int, stat.read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK") if stat.exists() else math.nan


def measure(root: Path, facts: int, server: Server) -> None:
    random, pages = Random(0), facts // _FACTS_A_PAGE
    root.mkdir()
    for number in range(pages):
        (root / f"Service {number}.md").write_text(page(random, number, pages), "utf-8")
    with Vault(root, db=root / ".erstwhile") as vault:
        vault.index()
        before = server_cpu(server)
        report, seconds, cpu = timed(vault.mirror_sync)
        print(f"{report.facts:,} facts, as {report.missing:,} nodes and relationships")
        print(f"  first sync: {seconds:.1f} s, {report.facts / seconds:,.0f} facts a second")
        print(f"  its CPU time: {cpu:.1f} s here, {server_cpu(server) - before:.1f} s in the server", flush=True)
        times, cpus = [], []
        for number in random.sample(range(pages), _EDITS):
            note = root / f"Service {number}.md"
            note.write_text(note.read_text("utf-8").replace("[[Team ", "[[Team 1"), "utf-8")
            vault.index()
            report, seconds, cpu = timed(vault.mirror_sync)
            assert report.differences, "the edit was sent"
            times.append(seconds)
            cpus.append(cpu)
        print(f"  sync after one changed owner: {1000 * statistics.median(times):.0f} ms (median of {_EDITS})")
        print(f"  its CPU time: {1000 * statistics.median(cpus):.0f} ms here", flush=True)
        report, seconds, _ = timed(vault.mirror_verify)
        print(f"  verify: {seconds:.1f} s, {report.differences} differences", flush=True)


def main(facts: int) -> None:
    for name in [name for name in os.environ if name.startswith("ERSTWHILE_NEO4J_")]:
        del os.environ[name]
    for size in (facts, facts // 100):
        with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "neo4j"), is_for_tests=False) as server:
            os.environ.update(ERSTWHILE_NEO4J_URL=server.url, ERSTWHILE_NEO4J_PASSWORD=server.password)
            measure(Path(scratch, "vault"), size, server)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
