"""Times the explorer's views on a generated vault: all the requests that one needs before it is drawn, in turn."""

import argparse
import asyncio
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

import httpx2
from generated import write_vault
from starlette.applications import Starlette

from erstwhile import Vault
from erstwhile.frontends.web.explorer.routes import Explorer
from erstwhile.operations.jobs.background import BackgroundIndexer

_PAGES_READ, _MEETINGS_READ = datetime(2020, 6, 2, tzinfo=UTC), datetime(2025, 1, 1, tzinfo=UTC)
_HUBS = ["Kubernetes", "AWS", "PostgreSQL", "Lisbon"]
_TIMES = {"now": {}, "true on": {"as_of": "2022-06-01"}, "as the notes stood": {"known_at": "2025-06-01"}}

Request = tuple[str, dict[str, Any]]


def prepare(root: Path, notes: int) -> None:
    """In two indexings, so that the notes have a past."""
    write_vault(root, notes, prose=0)
    (root / "meetings").rename(root / ".meetings")
    with Vault(root, lambda: _PAGES_READ, db=root / ".erstwhile") as vault:
        vault.index()
    (root / ".meetings").rename(root / "meetings")
    with Vault(root, lambda: _MEETINGS_READ, db=root / ".erstwhile") as vault:
        vault.index()
        vault.consolidate(["topics"])


def views(name: str, hub: str, fact: str) -> dict[str, list[Request]]:
    return {
        "Home": [("busiest", {}), ("changes", {"limit": 9}), ("health", {}), ("contradictions", {"limit": 4})],
        "completion": [("complete", {"q": name[:3]})],
        "search": [("complete", {"q": name}), ("search", {"q": name})],
        "Entity, a bar chosen": [("entity", {"name": name}), ("fact", {"id": fact})],
        "Entity, a hub": [("entity", {"name": hub})],
        "Graph": [("graph", {"name": name})],
        "Graph, a hub": [("graph", {"name": hub})],
        "Contradictions": [("contradictions", {})],
        "the state, once for each page": [("state", {})],
    }


async def measure(vault: Vault, rounds: int) -> None:
    app = Starlette(routes=Explorer(BackgroundIndexer(vault._context), is_local=True).routes())
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://127.0.0.1/api/") as client:

        async def ask(route: str, **query: Any) -> Any:
            return (await client.get(route, params=query)).raise_for_status().json()

        names = Random(0).sample(sorted(file.stem for file in vault.path.glob("[ps]*/*.md")), rounds)
        cases = [views(name, _HUBS[n % len(_HUBS)], vault.facts(name)[0].id) for n, name in enumerate(names)]
        print(f"ms of CPU, median / most of {rounds} (and elapsed, median)\n| | {' | '.join(_TIMES)} |")
        for view in cases[0]:
            cells = []
            for times in _TIMES.values():
                cpu, elapsed = [], []
                for case in cases:
                    began = time.process_time(), time.perf_counter()
                    for route, query in case[view]:
                        await ask(route, **query, **times)
                    cpu.append(1000 * (time.process_time() - began[0]))
                    elapsed.append(1000 * (time.perf_counter() - began[1]))
                cells.append(f"{statistics.median(cpu):.0f} / {max(cpu):.0f} ({statistics.median(elapsed):.0f})")
            print(f"| {view} | {' | '.join(cells)} |", flush=True)

        began, found, rest = time.process_time(), set(), {}
        while rest != {"after": None}:
            reply = await ask("contradictions", **_TIMES["as the notes stood"], **rest)
            found, rest = found | set(reply["ids"]), {"after": reply["after"]}
        print(
            f"all {len(found):,} contradictions as the notes stood: {time.process_time() - began:.1f} s of CPU",
            flush=True,
        )
        for turn in ("first", "again"):
            began = time.process_time()
            await ask("proposals")
            print(f"like names, {turn}: {time.process_time() - began:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--keep", type=Path, help="a folder for the vault, which a later run uses again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch, "vault")).resolve()
        if not root.exists():
            prepare(root, options.notes)
        with Vault(root, db=root / ".erstwhile", include_private=False) as vault:
            print(f"{vault.health().notes:,} notes, {vault.contradictions(limit=1).total:,} contradictions", flush=True)
            asyncio.run(measure(vault, options.rounds))


if __name__ == "__main__":
    main()
