"""Fetches and runs the two models of search, on this machine: the embedder and the reranker."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from tokenizers import Tokenizer, Truncation

from erstwhile.core.files import write_atomically
from erstwhile.core.settings.search import DEFAULT_RERANKER, REVISIONS, TOKENIZER, WEIGHTS, ModelPlace
from erstwhile_extractors.model.runtime import session_of
from erstwhile_extractors.model.weights import Array
from erstwhile_graph.errors import ErstwhileError

CORES = min(os.cpu_count() or 1, 4)  # that a caller who waits may have
_MOST_EMBEDDED, _MOST_TOKENS, _MOST_ASKED = 256, 128, 40  # of a block, a passage to rerank, and a question
_MOST_CHARACTERS = 2000

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Model:
    """A BERT-like model. It takes one text at a time: in a quantised one, those of a batch affect each other."""

    def __init__(self, folder: Path, weights: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self._session = session_of(str(weights))
        self._inputs = [each.name for each in self._session.get_inputs()]

    def vector(self, text: str) -> bytes:
        """An embedder's mean over the tokens, as most of sentence-transformers have it. A byte for each dimension."""
        mean = np.atleast_2d(self._run(self._tokens(text, _MOST_EMBEDDED))).mean(axis=0)
        return bytes(np.round(mean * 127 / (np.abs(mean).max() or 1)).astype(np.int8).tobytes())

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """A reranker's log-odds that each passage answers the question."""
        asked = self._tokens(question, _MOST_ASKED)
        return in_threads(lambda text: self._run(asked, self._tokens(text, _MOST_TOKENS)[1:]).item(0), passages, CORES)

    def _tokens(self, text: str, most: int) -> list[int]:
        return list(self._tokenizer.encode(text[:_MOST_CHARACTERS], padding=None, truncation=Truncation(most)).ids)

    def _run(self, first: list[int], second: Sequence[int] = ()) -> Array:
        ids, kinds = np.array([[*first, *second]], np.int64), np.array([[0] * len(first) + [1] * len(second)], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": kinds}
        output: Array = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        return output


def in_threads(work: Callable[[_Item], _Result], items: Sequence[_Item], threads: int) -> list[_Result]:
    """The work's result for each item. The runtime and NumPy let go of the GIL."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def model_at(place: ModelPlace, download: bool) -> Model:
    """Loads the model, once. With `download`, one that is missing is fetched first."""
    if not place.weights and place.is_on_the_hub and download:
        _download(place)
    if weights := place.weights:
        return _loaded(place.folder, weights)
    if place.is_on_the_hub and not download:
        remedy = f"Run `erstwhile index` while online, or set {place.variable} to its folder."
        raise ErstwhileError(f"The model {place.name} has not been fetched.", remedy)
    remedy = f"Choose one with {TOKENIZER} and one of {', '.join(WEIGHTS)}."
    raise ErstwhileError(f"{place.variable} names no ONNX model.", remedy)


@lru_cache(maxsize=2)
def _loaded(folder: Path, weights: Path) -> Model:
    try:
        model = Model(folder, weights)
        model.vector("A first try.")
    except Exception as error:  # the runtime's errors have no common class
        message = f"The model in {folder} cannot be run ({type(error).__name__})."
        raise ErstwhileError(message, "Replace it, or delete that folder if Erstwhile fetched it.") from error
    return model


def _download(place: ModelPlace) -> None:
    """While another process downloads, this one waits."""
    from filelock import FileLock

    from erstwhile.core import hub

    def fetch(name: str) -> None:
        hub.download(place.name, REVISIONS.get(place.name), name, place.folder)

    try:
        with FileLock(f"{place.folder}.lock"):
            if not place.weights:
                fetch(TOKENIZER)
                (_convert if place.name == DEFAULT_RERANKER else _fetch_weights)(fetch, place.folder)
    except Exception as error:  # of the hub, of its HTTP client, or of the disk
        message = f"The model {place.name} could not be fetched ({type(error).__name__})."
        raise ErstwhileError(
            message, f"Check the name and the network, or set {place.variable} to its folder."
        ) from error


def _fetch_weights(fetch: Callable[[str], None], _: Path) -> None:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in WEIGHTS:
        with suppress(RemoteEntryNotFoundError):
            return fetch(name)
    return None


def _convert(fetch: Callable[[str], None], folder: Path) -> None:
    from erstwhile.operations.search.conversion import converted

    fetch("model.safetensors")
    with write_atomically(folder / WEIGHTS[-1], mode=0o644) as file:
        file.write(converted(folder / "model.safetensors"))
    (folder / "model.safetensors").unlink()
