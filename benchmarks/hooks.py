"""How long Claude Code waits for each hook, beside a bare Python start.

python benchmarks/hooks.py [--notes 10000] [--keep FOLDER]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generated import write_vault

from erstwhile import Vault
from erstwhile.core import hook_state
from erstwhile.frontends.hooks.calls import FAILED, MENDED
from erstwhile.frontends.install.entries import own_command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--megabytes", type=int, default=10, help="of the transcript")
    parser.add_argument("--keep", type=Path, help="a folder in which the indexed vault stays for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, data = options.keep or Path(scratch, "vault"), os.path.join(scratch, "data")
        os.environ |= {"ERSTWHILE_DATA": data, "PYTHONPYCACHEPREFIX": os.path.join(scratch, "bytecode")}
        os.environ["ERSTWHILE_CONFIG"] = os.path.join(scratch, "config.toml")
        Path(os.environ["ERSTWHILE_CONFIG"]).touch()
        for name in ("PYTHONDONTWRITEBYTECODE", "CLAUDE_PROJECT_DIR", "ERSTWHILE_DB", "ERSTWHILE_HOOKS"):
            os.environ.pop(name, None)
        _measure(_indexed(root.resolve(), options.notes), data, options.runs, options.megabytes)


def _indexed(root: Path, notes: int) -> Path:
    if not root.exists():
        root.mkdir(parents=True)
        write_vault(root, notes, seed=0, prose=0)
        with Vault(root) as vault:
            vault.index()
    print(f"{len(list(root.rglob('*.md'))):,} notes")
    return root


def _measure(root: Path, data: str, runs: int, megabytes: int) -> None:
    workspace = Path(data).with_name(min((root / "services").glob("*.md")).stem)
    transcript = _transcript(Path(data).with_name("session.jsonl"), workspace, megabytes)
    sent = {"session_id": "one", "cwd": str(workspace), "transcript_path": str(transcript), "source": "startup"}
    folder = hook_state.folder_for(root, data)

    def hook(event: str) -> list[str]:
        return [*own_command(), "hook", event, "--vault", str(root), "--data", data]

    def last_visit_was_before_the_first_indexing() -> None:
        for visit in hook_state.files_in(os.path.join(folder, "visits")):
            hook_state.save(visit, hook_state.load(visit) | {"known_at": 1})

    cases = {
        "python -c pass": ([sys.executable, "-c", "pass"], sent, runs),
        "Stop": (hook("Stop"), sent, runs),
        "SessionStart, in one service's folder": (hook("SessionStart"), sent, runs),
        "SessionStart, in the vault": (hook("SessionStart"), sent | {"cwd": str(root)}, runs),
        "SessionStart, in the vault, --scope": (
            [*hook("SessionStart"), "--scope", "default"],
            sent | {"cwd": str(root)},
            runs,
        ),
        f"PreCompact, {megabytes} MB": (hook("PreCompact"), sent, 3),
        "SessionStart, after a compaction": (hook("SessionStart"), sent | {"source": "compact"}, runs),
    }
    print(f"{'':40}{'median ms':>10}{'least':>8}{'CPU':>8}{'characters':>12}")
    for name, (command, fields, count) in cases.items():
        timings = []
        for _ in range(count + 1):
            last_visit_was_before_the_first_indexing()  # so that every fact is news
            timings.append(_timed(command, fields))
        elapsed, cpu, sizes = zip(*timings[1:], strict=True)  # the first run compiles
        print(
            f"{name:40}{statistics.median(elapsed):10.1f}{min(elapsed):8.1f}{statistics.mean(cpu):8.1f}{sizes[-1]:12}"
        )
    shutil.rmtree(root / "Erstwhile checkpoints")
    if failed := hook_state.files_in(folder, FAILED) + hook_state.files_in(folder, MENDED):
        raise SystemExit(f"A hook failed, so these figures mean nothing: {hook_state.load(failed[0])}")


def _timed(command: list[str], sent: dict[str, str]) -> tuple[float, float, int]:
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(command, input=json.dumps(sent).encode(), capture_output=True, check=True)
    elapsed, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    told = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""
    return 1000 * elapsed, 1000 * cpu, len(told)


def _transcript(file: Path, workspace: Path, megabytes: int) -> Path:
    """Mostly tools' output, as a real one is."""
    with file.open("w", encoding="utf-8") as stream:
        number = 0
        while stream.tell() < megabytes * 1_000_000:
            edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": f"{workspace}/part{number}.py"}}
            for speaker, content in (
                ("user", f"Please look at step {number} of the retries. Never retry a refund."),
                ("assistant", [{"type": "text", "text": f"I chose table {number}. " + "It reads well. " * 30}, edit]),
                ("user", [{"type": "tool_result", "content": "a line of a file\n" * 500}]),
            ):
                number += 1
                record = {"type": speaker, "uuid": f"u{number}", "parentUuid": f"u{number - 1}", "sessionId": "one"}
                where = {"cwd": str(workspace), "timestamp": "2025-06-10T09:00:00Z"}
                print(json.dumps({**record, **where, "message": {"content": content}}), file=stream)
    return file


if __name__ == "__main__":
    main()
