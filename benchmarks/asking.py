"""Times `ask` and `search` in a running MCP server, on a vault that is indexed already.

The questions are those of a `vaults` set (see vaults.py), each asked once. They need not be about this vault.
"""

import argparse
import os
import time
from functools import partial
from pathlib import Path

from bench import ERSTWHILE
from scoring import read_rows
from timing import Server, expect, median, p95, timed


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vault", type=Path)
    parser.add_argument("questions", type=Path, help="a file of JSON lines")
    options = parser.parse_args(arguments)
    questions = [ask["question"] for row in read_rows(options.questions, None) for ask in row["ask"]]
    server = Server([*ERSTWHILE, "serve", "--vault", options.vault.resolve(), "--surface", "full"], os.environ)
    calls = {
        "ask": lambda question: {"name": "ask", "arguments": {"question": question}},
        "search": lambda question: {"name": "search", "arguments": {"query": question}},
        "keyword search": lambda question: {"name": "search", "arguments": {"query": question, "method": "keyword"}},
    }
    try:
        server.greet()
        while any(job.get("next_run") and not job.get("last_run") for job in server.call("health")["jobs"]):
            time.sleep(3)  # a new store has all its daily jobs due
        first, _ = timed(partial(server.ask, "tools/call", **calls["ask"]("Who is new?")))
        print(f"the first question: {first.elapsed:.2f} s")
        for name, call in calls.items():
            runs = [timed(partial(server.ask, "tools/call", **call(question))) for question in questions]
            expect(f"whether any {name} failed", any(reply.get("isError") for _, reply in runs), False)
            times = [took for took, _ in runs]
            print(f"{name}: median {1000 * median(times).elapsed:.0f} ms, p95 {1000 * p95(times).elapsed:.0f} ms")
    finally:
        print(f"the server's memory: {server.kill().megabytes:.0f} MB")


if __name__ == "__main__":
    main()
