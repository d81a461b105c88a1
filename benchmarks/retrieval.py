"""Measures search on a labelled set, and prints the figures as one line of JSON.

locomo: `{sessions: [{date, turns: [{id, speaker, text}]}], ask: [{question, evidence}]}`. A session is a dated note,
and a turn a paragraph. The figure is the mean share of a question's evidence that is among its first ten hits.

consolidation: `{id, lines, ask: [{question, any_of}]}`, of which only single-hop rows (`sh_`) count. Each line is a
list item, dated a day after the one before. The figure is how often the first hit holds the current answer.
"""

import argparse
import json
import statistics
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from matching import holds
from scoring import Row, read_rows
from scratch import READ_AT, vault_after

from erstwhile import ErstwhileError


def recalls(row: Row, method: str) -> Iterator[float]:
    files, turn_at = {}, {}
    for number, session in enumerate(row["sessions"]):
        name, turns = f"{session['date']} chat {number}.md", session["turns"]
        files[name] = "\n\n".join(f"{turn['speaker']}: {' '.join(turn['text'].split())}" for turn in turns)
        turn_at |= {(name, 1 + 2 * place): turn["id"] for place, turn in enumerate(turns)}
    with vault_after([(READ_AT, files)]) as vault:
        for ask in row["ask"]:
            found = {turn_at.get((hit.path, hit.lines[0])) for hit in vault.search(ask["question"], 10, method=method)}
            yield statistics.mean(turn in found for turn in set(ask["evidence"]))


def current_answers(row: Row, method: str) -> Iterator[float]:
    files: dict[str, str] = defaultdict(str)
    for number, line in enumerate(row["lines"]):
        day = date(1970, 1, 1) + timedelta(days=number)
        files[f"log/{day:%Y-%m}.md"] += f"- {day}: {line}\n"
    with vault_after([(READ_AT, files)]) as vault:
        for ask in row["ask"]:
            hits = vault.search(ask["question"], 1, method=method)
            yield any(holds(hit.text, answer, spare=len(hit.text)) for hit in hits for answer in ask["any_of"])


def measure(name: str, path: Path, method: str) -> dict[str, object]:
    """The later half of the rows, rounded down, is set aside: search was not tuned on it."""
    rows = [row for row in read_rows(path, None) if name == "locomo" or row["id"].startswith("sh_")]
    scores = [list((recalls if name == "locomo" else current_answers)(row, method)) for row in rows]
    cut = len(rows) - len(rows) // 2
    parts = {"tuned": scores[:cut], "aside": scores[cut:], "all": scores}
    flat = {part: [score for row in each for score in row] for part, each in parts.items()}
    return {part: {"questions": len(s), "score": round(statistics.fmean(s), 3)} for part, s in flat.items() if s}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["locomo", "consolidation"])
    parser.add_argument("path", type=Path, help="a file of JSON lines")
    parser.add_argument("--method", choices=["keyword", "semantic", "hybrid"], default="keyword")
    options = parser.parse_args(arguments)
    try:
        figures = measure(options.set, options.path, options.method)
    except KeyError as error:
        parser.error(f"{options.path}: a row has no {error}, so it is not in the format of {options.set}")
    except (OSError, ValueError, TypeError, ErstwhileError) as error:
        parser.error(f"{options.path}: {error}")
    print(json.dumps({"set": options.set, "method": options.method, **figures}))


if __name__ == "__main__":
    main()
