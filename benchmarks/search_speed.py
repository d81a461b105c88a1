"""Times keyword search beside a plain FTS5 query on the same blocks, and prints one line of JSON.

Each query is two to five words from a random block. With --copies, the vault is indexed that many times over, for words
alone: a large vault's facts would take long to find, and only those of the hits are looked up.
"""

import argparse
import json
import random
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import apsw

from erstwhile import Vault


class _WordsAreInError(Exception):
    pass


def measure(source: Path, copies: int, count: int) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(copies):
            shutil.copytree(source, Path(folder, str(copy)), ignore=_all_but_notes)
        with Vault(folder, db=Path(folder, ".erstwhile", "scratch.db")) as vault:
            began, ready = time.process_time(), []

            def follow(stage: str, done: int, total: int) -> None:
                if stage == "Finding claims" and not ready:
                    ready.append(time.process_time() - began)
                    if copies > 1:
                        raise _WordsAreInError

            with suppress(_WordsAreInError):
                vault.index(progress=follow)
            with vault._database.reading() as db:
                texts = [text for (text,) in db.execute("SELECT text FROM blocks")]
            queries, plain = _queries(texts, count), _plain_index(texts)
            return {
                "notes": vault.health().notes,
                "blocks": len(texts),
                "seconds_until_searchable": round(ready[0], 1),
                "search_ms": _timed(lambda query: vault.search(query, method="keyword"), queries),
                "plain_fts5_ms": _timed(plain, queries),
            }


def _all_but_notes(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name[0] == "." or not (name.endswith(".md") or Path(folder, name).is_dir())]


def _queries(texts: list[str], count: int) -> list[str]:
    chance = random.Random(0)
    blocks = (re.findall(r"[^\W\d_]+", text) for text in chance.choices(texts, k=count * 20))
    return [" ".join(chance.sample(words, chance.randint(2, 5))) for words in blocks if len(words) >= 5][:count]


def _plain_index(texts: list[str]) -> Callable[[str], object]:
    db = apsw.Connection(":memory:")
    db.execute("CREATE VIRTUAL TABLE plain USING fts5 (text, tokenize='porter unicode61')")
    with db:
        db.executemany("INSERT INTO plain VALUES (?)", ((text,) for text in texts))
    sql = "SELECT text FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 10"
    return lambda query: db.execute(sql, (" OR ".join(f'"{word}"' for word in query.split()),)).fetchall()


def _timed(ask: Callable[[str], object], queries: list[str]) -> dict[str, float]:
    """Processor time, which other programs disturb less."""
    times = []
    for query in queries:
        began = time.process_time()
        ask(query)
        times.append((time.process_time() - began) * 1000)
    return {"median": round(statistics.median(times), 1), "p95": round(statistics.quantiles(times, n=20)[-1], 1)}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="it is copied, and not changed")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args(arguments)
    if not any(options.vault.rglob("*.md")):
        parser.error(f"{options.vault} has no notes")
    print(json.dumps(measure(options.vault, options.copies, options.queries)))


if __name__ == "__main__":
    main()
