"""What the rows of `speed.py` share: a scratch folder, and vaults that are made and indexed once."""

import json
import os
import shutil
import sys
import time
from argparse import Namespace
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from generated import Generated, write_vault
from peers import Mneme
from timing import Process, Took, expect

from erstwhile import Vault
from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.language_model import find_model

ERSTWHILE = (sys.executable, "-m", "erstwhile")
_SETTLED = 2.1  # seconds, within which a file that was written is read again by each run


class Indexed(NamedTuple):
    folder: Path
    notes: int
    took: Took
    known: Generated | None

    def open(self) -> Vault:
        return Vault(self.folder, db=self.folder / ".erstwhile")

    @property
    def megabytes(self) -> float:
        return sum(file.stat().st_size for file in (self.folder / ".erstwhile").glob("store.sqlite*")) / 1e6


class Bench:
    def __init__(self, scratch: Path, options: Namespace) -> None:
        self.scratch, self.options = scratch, options
        self._generated: dict[int, Indexed] = {}
        self._copies = count()
        if not (model := find_model(load_settings(scratch, None))):
            raise SystemExit("The base model is missing. `make demo` fetches it.")
        (scratch / "home").mkdir()
        kept = ("PATH", "LANG", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
        self.variables = {name: os.environ[name] for name in kept if name in os.environ}
        self.variables |= {"HOME": str(scratch / "home"), "FASTMCP_CHECK_FOR_UPDATES": "off", "HF_HUB_OFFLINE": "1"}
        self.variables |= {"ERSTWHILE_MODEL": str(model), "ERSTWHILE_OFFLINE": "1"}
        # Bytecode is compiled at the first start, as an installer would have done.
        Process(
            [sys.executable, "-c", "import erstwhile.indexing.derive, erstwhile.frontends.cli.app"], self.variables
        ).finish()

    def run(self, *arguments: object) -> tuple[Took, Any]:
        took, output = Process([*ERSTWHILE, *arguments, "--json"], self.variables).finish()
        return took, json.loads(output)

    def index(self, folder: Path, known: Generated | None = None) -> Indexed:
        time.sleep(_SETTLED)
        took, report = self.run("index", folder)
        expect(f"the warnings about {folder.name}", report["warnings"], [])
        indexed = Indexed(folder, report["notes"], took, known)
        with indexed.open() as vault:
            expect(f"whether all of {folder.name} was read", vault.health().complete, True)
            for answer in known.answers[:: len(known.answers) // 500 + 1] if known else ():
                facts = vault.facts(answer.subject, answer.predicate, as_of=answer.as_of)
                expect(str(answer), [fact.object for fact in facts], [answer.object])
        return indexed

    def generated(self, notes: int) -> Indexed:
        if notes not in self._generated:
            folder = self.scratch / f"generated-{notes}"
            self._generated[notes] = self.index(folder, write_vault(folder, notes, prose=self.options.prose))
        return self._generated[notes]

    def corpus_copy(self) -> tuple[Path, Generated | None]:
        """The first notes of the corpus by the SHA-256 of their paths, or without one, generated notes."""
        folder, source = self.scratch / f"corpus-{next(self._copies)}", self.options.corpus
        if source is None:
            return folder, write_vault(folder, self.options.notes)
        paths = (file.relative_to(source) for file in source.rglob("*.md") if file.is_file())
        shown = (path for path in paths if not any(part.startswith(".") for part in path.parent.parts))
        for path in sorted(shown, key=lambda path: sha256(path.as_posix().encode()).digest())[: self.options.notes]:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / path, folder / path)
        return folder, None

    @cached_property
    def corpus(self) -> Indexed:
        return self.index(*self.corpus_copy())

    @cached_property
    def mneme(self) -> Mneme:
        peer = Mneme(self.options.peers, self.corpus.folder, self.variables)
        peer.index()
        return peer

    def fresh_mneme(self) -> Took:
        return Mneme(self.options.peers, self.corpus_copy()[0], self.variables).index()
