"""Imports a generated transcript of Claude Code, and gives the time and the peak memory. It needs POSIX.

python benchmarks/importing.py [MEGABYTES ...] [--speech SHARE]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

_WORDS = ("retry", "queue", "the", "invoice", "fails", "when", "a", "worker", "token", "restarts", "so", "it", "waits")
_IMPORT = """
import erstwhile, sys
print(erstwhile.Vault(sys.argv[1]).import_from("claude-code", sys.argv[2], index=False).turns)
"""


def write_transcript(file: Path, size: int, speech: float) -> int:
    """`speech` is the share of lines that are words, and not a tool's output."""
    chance, start, number = random.Random(0), datetime(2025, 1, 1, tzinfo=UTC), 0
    with file.open("w") as stream:
        while stream.tell() < size:
            words, role = " ".join(chance.choices(_WORDS, k=300)), ("user", "assistant")[number % 2]
            call = {
                "type": "tool_use",
                "name": "Write",
                "input": {"file_path": f"/p/{number % 999}.py", "content": words},
            }
            tool = {"type": "tool_result", "content": words} if role == "user" else call
            line = {
                "type": role,
                "sessionId": "s",
                "cwd": "/p",
                "timestamp": (start + timedelta(seconds=number)).isoformat(),
                "uuid": f"u{number}",
                "parentUuid": f"u{number - 1}",
                "message": {"content": words if chance.random() < speech else [tool]},
            }
            stream.write(json.dumps(line) + "\n")
            number += 1
    return number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int, nargs="*", default=[2, 200])
    parser.add_argument("--speech", type=float, default=0.1)
    arguments = parser.parse_args()
    for megabytes in arguments.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            file, vault = Path(folder, "s.jsonl"), Path(folder, "vault")
            vault.mkdir()
            lines, began = write_transcript(file, megabytes * 10**6, arguments.speech), time.monotonic()
            with subprocess.Popen([sys.executable, "-c", _IMPORT, vault, file], stdout=subprocess.PIPE) as child:
                usage = os.wait4(child.pid, 0)[2]
                turns = int(child.communicate()[0])
            peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            print(
                f"{megabytes} MB, {lines:,} lines: {turns:,} turns in {len(list(vault.rglob('*.md')))} notes, "
                f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {time.monotonic() - began:.1f} s, "
                f"{peak:.0f} MB at most"
            )


if __name__ == "__main__":
    main()
