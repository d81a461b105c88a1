"""Tells whether the code that reads notes has changed."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path

import erstwhile_extractors
import erstwhile_graph


@cache
def code_digest() -> str:
    """Any change to the rules derives everything again, so that a better extractor improves the past too."""
    digest, here = blake2b(digest_size=12), Path(__file__).parent
    files = [file for package in (erstwhile_graph, erstwhile_extractors) for file in _code_in(package.__path__[0])]
    for file in (*files, str(here / "derive.py"), str(here / "plugins" / "running.py")):
        with open(file, "rb", buffering=0) as code:
            digest.update(code.readall())
    return digest.hexdigest()


def _code_in(folder: str) -> Iterator[str]:
    """Every command asks, and pathlib takes three times as long."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith((".py", ".tsv")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _code_in(entry.path)
