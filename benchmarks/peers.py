"""mneme and Basic Memory, each in a virtual environment of its own, with a scratch home and its own copy of a vault."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from timing import Process, Took, expect

_NOWHERE = "http://127.0.0.1:9"
# Basic Memory reports usage and updates itself unless told not to.
_QUIET = {
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_CLOUD_PROMO_OPT_OUT": "true",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "BASIC_MEMORY_EXPLICIT_ROUTING": "true",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    **dict.fromkeys(("BASIC_MEMORY_CLOUD_HOST", "BASIC_MEMORY_CLOUD_DOMAIN", "BASIC_MEMORY_UMAMI_HOST"), _NOWHERE),
}
_SEARCH = """
import json, sys, time
from pathlib import Path
from mneme_core.retrieval.rrf import fts5_search
store, found = Path(sys.argv[1], ".mneme/fts5.sqlite"), []
for query in json.loads(sys.argv[2]):
    began, cpu = time.perf_counter(), time.process_time()
    hits = fts5_search(query, store, limit=10)
    found.append([time.perf_counter() - began, time.process_time() - cpu, [hit.path for hit in hits]])
print(json.dumps(found))
"""


def _installed(folder: Path, requirement: str, least: tuple[int, int]) -> Path:
    if not (done := folder / f"has-{requirement}").exists():
        subprocess.run([_python(requirement, least), "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", "--disable-pip-version-check", requirement], check=True)
        done.touch()
    return folder / "bin"


def _python(requirement: str, least: tuple[int, int]) -> str:
    """A version manager puts versions on the PATH that it then refuses to run."""
    if sys.version_info >= least:
        return sys.executable
    for python in filter(None, (shutil.which(f"python3.{minor}") for minor in range(least[1], least[1] + 4))):
        if subprocess.run([python, "--version"], capture_output=True, check=False).returncode == 0:
            return python
    raise SystemExit(f"{requirement} needs a working python3.{least[1]} or later on the PATH.")


def _apart(name: str, vault: Path, variables: dict[str, str]) -> tuple[Path, dict[str, str]]:
    """Both write to a vault."""
    home = vault.with_name(f"{vault.name}-{name}")
    copy = shutil.copytree(vault, home / "vault", ignore=shutil.ignore_patterns(".erstwhile"))
    return copy, {key: variables[key] for key in variables if key != "PYTHONPATH"} | {"HOME": str(home)}


class Mneme:
    def __init__(self, peers: Path, vault: Path, variables: dict[str, str]) -> None:
        self.bin = _installed(peers / "mneme", "mneme-core==4.1.0", (3, 11))
        self.vault, self.variables = _apart("mneme", vault, variables)

    def index(self) -> Took:
        words, claims = (
            Process([self.bin / "mneme-core", *command, "--vault", self.vault], self.variables).finish()[0]
            for command in (("index", "rebuild"), ("temporal", "index"))
        )
        return words.then(claims)

    def search(self, queries: list[str]) -> list[tuple[Took, list[str]]]:
        command = [self.bin / "python", "-c", _SEARCH, self.vault, json.dumps(queries)]
        found = json.loads(Process(command, self.variables).finish()[1])
        return [(Took(elapsed, cpu), paths) for elapsed, cpu, paths in found]


class BasicMemory:
    def __init__(self, peers: Path, vault: Path, variables: dict[str, str]) -> None:
        self.bin = _installed(peers / "basic-memory", "basic-memory==0.24.1", (3, 12))
        self.vault, self.variables = _apart("basic-memory", vault, variables)
        self.variables |= {**_QUIET, "BASIC_MEMORY_HOME": str(self.vault)}

    def index(self) -> tuple[Took, int]:
        """Also how many notes it took in. It exits with 1 if it refused any."""
        took = Process([self.bin / "bm", "reindex", "--search"], self.variables).finish(despite="could not be indexed")[
            0
        ]
        with closing(sqlite3.connect(self.vault.parent / ".basic-memory/memory.db")) as db:
            (notes,) = db.execute("SELECT count(*) FROM entity").fetchone()
        expect("whether Basic Memory indexed anything", notes > 0, True)
        return took, notes
