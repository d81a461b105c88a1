"""Times indexing and queries on a copy of a vault: python benchmarks/speed.py PATH"""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from erstwhile import Vault


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(
            source, Path(scratch, "vault"), ignore=shutil.ignore_patterns(".*"), copy_function=shutil.copyfile
        )
        time.sleep(2)  # a file written within the last two seconds is always read again
        with Vault(root) as vault:
            print(f"first index: {seconds(vault.index):.1f} s for {vault.health().notes} notes")
            print(f"nothing changed: {seconds(vault.index):.2f} s")
            facts = Random(0).choices(vault.facts(), k=200)
            with (root / facts[0].sources[0].path).open("a", encoding="utf-8") as note:
                note.write("\n\nreview cadence:: 30 days\n")
            print(f"one edit: {seconds(vault.index):.2f} s")
            for query in (vault.facts, vault.entity, vault.timeline):
                median = statistics.median(seconds(partial(query, fact.subject)) for fact in facts)
                print(f"{query.__name__}: {1000 * median:.1f} ms (median of {len(facts)} subjects)")
        print(f"store: {sum(file.stat().st_size for file in (root / '.erstwhile').iterdir()) / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
