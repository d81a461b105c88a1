"""Fetches and runs the embedding model, on this machine, and gives vectors to the blocks that have none.

No transaction is open while the model runs.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, Truncation

from erstwhile.core.settings.search import DEFAULT_MODEL, TOKENIZER, WEIGHTS, ModelPlace
from erstwhile_extractors.model.runtime import session_of
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.vectors import Unembedded, Vectors

_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000
_BATCH = 64  # about a second's work, which is the most that a killed process loses


class Embedder:
    """Turns a text into a vector: the mean over its tokens, as most models of sentence-transformers do."""

    def __init__(self, folder: Path, weights: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self._session = session_of(str(weights))
        self._inputs = [each.name for each in self._session.get_inputs()]

    def vector(self, text: str) -> bytes:
        """A byte for each dimension. One text at a time: in a quantised model, those of a batch affect each other."""
        encoded = self._tokenizer.encode(text[:_MOST_CHARACTERS], padding=None, truncation=Truncation(_MOST_TOKENS))
        ids = np.array([encoded.ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        mean = np.atleast_2d(tokens).mean(axis=0)
        return bytes(np.round(mean * 127 / (np.abs(mean).max() or 1)).astype(np.int8).tobytes())


def embedder_for(place: ModelPlace, download: bool) -> Embedder:
    """Loads the model, once. With `download`, one that is missing is fetched first."""
    if not place.weights and place.is_on_the_hub and download:
        _download(place)
    if weights := place.weights:
        return _loaded(place.folder, weights)
    if place.is_on_the_hub and not download:
        remedy = "Run `erstwhile embed` while online, or set ERSTWHILE_EMBEDDING_MODEL to its folder."
        raise ErstwhileError(f"The embedding model {place.name} has not been fetched.", remedy)
    remedy = f"Choose one with {TOKENIZER} and one of {', '.join(WEIGHTS)}."
    raise ErstwhileError("ERSTWHILE_EMBEDDING_MODEL names no ONNX model.", remedy)


@lru_cache(maxsize=1)
def _loaded(folder: Path, weights: Path) -> Embedder:
    try:
        embedder = Embedder(folder, weights)
        embedder.vector("A first try.")
    except Exception as error:  # the runtime's errors have no common class
        message = f"The embedding model in {folder} cannot be run ({type(error).__name__})."
        raise ErstwhileError(message, "Replace it, or delete that folder if Erstwhile fetched it.") from error
    return embedder


def _download(place: ModelPlace) -> None:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    from erstwhile.core import hub

    revision = _DEFAULT_REVISION if place.name == DEFAULT_MODEL else None
    try:
        hub.download(place.name, revision, TOKENIZER, place.folder)
        for name in WEIGHTS:
            with suppress(RemoteEntryNotFoundError):
                hub.download(place.name, revision, name, place.folder)
                return
    except Exception as error:  # of the hub, of its HTTP client, or of the disk
        message = f"The embedding model {place.name} could not be fetched ({type(error).__name__})."
        remedy = "Check the name and the network, or set ERSTWHILE_EMBEDDING_MODEL to its folder."
        raise ErstwhileError(message, remedy) from error


def embed_blocks(
    database: Database, place: ModelPlace, download: bool, report: Callable[[int, int], None], seconds: float | None
) -> int:
    """Embeds blocks for at most `seconds`, and returns how many. The caller holds the lock for embedding."""
    embedder, count = embedder_for(place, download), 0
    end, first = time.monotonic() + (math.inf if seconds is None else seconds), None
    while time.monotonic() < end:
        with database.reading() as db:
            vectors = Vectors(db, place.name)
            reach, last = vectors.reach(), vectors.last_row()
            batch = vectors.unembedded(reach.through, _BATCH) if reach else []
        if reach and reach.through >= last:
            break
        first = (reach.through if reach else 0) if first is None else first
        made = []
        for block in batch:
            report(block.row - first, last - first)
            made.append((block, embedder.vector(_wording(block))))
        with database.writing() as db:
            if reach:
                Vectors(db, place.name).add(made, reach._replace(through=batch[-1].row if batch else last))
            else:
                Vectors(db, place.name).begin()
        count += len(made)
    return count


def _wording(block: Unembedded) -> str:
    """A title that starts with a date says little of what a block means."""
    title, heading, _ = block.context.split("\n", 2)
    return ": ".join([*(label for label in (title, heading) if label and not label[0].isdigit()), block.text])
