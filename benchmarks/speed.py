"""Times Erstwhile, mneme and Basic Memory in one run, and stops at the first wrong answer. For Linux and macOS."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import beside_peers
import growth
from bench import Bench

ROWS = {
    "first": (beside_peers.first, "first index, prose included"),
    "basic-memory": (beside_peers.basic_memory, "the same beside Basic Memory, which takes minutes"),
    "fields": (beside_peers.fields, "first index, until search and field facts answer"),
    "unchanged": (beside_peers.unchanged, "index with nothing changed, whole process"),
    "search": (beside_peers.search, "keyword search, in process"),
    "command": (beside_peers.command, "a query on the command line, whole process"),
    "start": (beside_peers.start, "from a server's start to tools/list"),
    "indexing": (growth.indexing, "indexing ten times the notes"),
    "queries": (growth.queries, "queries in process, in a small vault and a large one"),
    "edit": (growth.edit, "from an edit to its answer, in a running server"),
    "jobs": (growth.jobs, "all jobs once, among ten times the notes, whole process"),
    "values": (growth.values, "indexing many values of one subject and predicate"),
    "revisions": (growth.revisions, "editing one note many times, and indexing each edit"),
    "long-note": (growth.long_note, "indexing one long list"),
}


def main(arguments: list[str] | None = None) -> None:
    listing = "\n".join(f"  {name:14}{about}" for name, (_, about) in ROWS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"rows:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="by default, all")
    parser.add_argument("--corpus", type=Path, help="a folder of real notes, which is only read; else generated ones")
    parser.add_argument("--notes", type=int, default=1_000, help="of the corpus, and in the small generated vault")
    parser.add_argument("--large", type=int, default=100_000, help="notes in the large generated vault")
    parser.add_argument("--prose", type=float, default=0.01, help="the share of prose in those two")
    parser.add_argument("--scale", type=float, default=1, help="of the last three rows, from 0.01 to 1")
    peers = Path(__file__).parents[1] / ".venv" / "peers"
    parser.add_argument("--peers", type=lambda text: Path(text).absolute(), default=peers, help="where to install them")
    options = parser.parse_intermixed_args(arguments)
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    if options.corpus and not any(options.corpus.rglob("*.md")):
        parser.error(f"{options.corpus} has no notes")
    if options.notes < 10 or options.large < 100 or not 0.01 <= options.scale <= 1 or not 0 <= options.prose <= 1:
        parser.error("--notes is at least 10, --large at least 100, --scale from 0.01 to 1 and --prose from 0 to 1")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), options)
        for name, (measure, about) in ROWS.items():
            if name in (options.rows or ROWS):
                print(f"\n{name}: {about}", flush=True)
                for line in measure(bench):
                    print(f"  {line}", flush=True)
                print(f"  load: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
