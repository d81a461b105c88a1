"""Tells whether the code that derives claims, facts and the search index has changed."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b

import erstwhile_extractors
import erstwhile_graph

# A test holds these two lists to the import graph. A new module of the graph counts until it is listed.
_OF_INDEXING = "deferred.py derive.py llm_answers.py search_index.py plugins/interface.py plugins/running.py"
_NOT_OF_GRAPH = """
    drafting explore findings mirror queries
    records/connections.py records/decisions.py records/entities.py records/explanations.py records/hits.py
    records/pages.py search/question.py search/restatements.py search/scoring.py
    store/block_lookup.py store/erasure.py store/job_results.py store/survey.py store/vectors.py
"""


@cache
def code_digest() -> str:
    """A digest of the code that derives. When it changes, all is derived again, so better code improves the past."""
    digest = blake2b(digest_size=12)
    for file in deriving_files():
        with open(file, "rb", buffering=0) as code:
            digest.update(code.readall())
    return digest.hexdigest()


def deriving_files() -> Iterator[str]:
    """The files of the code that derives, in a fixed order."""
    graph = erstwhile_graph.__path__[0]
    yield from _code_in(graph, but=set(_paths(graph, _NOT_OF_GRAPH)))
    yield from _code_in(erstwhile_extractors.__path__[0], but=set())
    yield from _paths(os.path.dirname(__file__), _OF_INDEXING)


def _paths(folder: str, names: str) -> list[str]:
    return [os.path.join(folder, *name.split("/")) for name in names.split()]


def _code_in(folder: str, but: set[str]) -> Iterator[str]:
    """Every command asks, and pathlib takes three times as long."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.path in but:
            continue
        if entry.name.endswith((".py", ".tsv")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _code_in(entry.path, but)
