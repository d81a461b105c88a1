"""Compares a query's vector with those of the blocks, which are held in memory."""

import threading
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from erstwhile.operations.search.model import CORES, Model, in_threads
from erstwhile_graph.store.block_lookup import BlockLookup
from erstwhile_graph.store.vectors import Reach, Vectors

# Cosines. The scale is fixed, so that no hidden block bears on the score of another.
_UNRELATED, _RELATED, _ALIKE = 0.1, 0.25, 0.7
_CHUNK = 512  # vectors, so that they fit in the processor's cache as floats


class _Chunk(NamedTuple):
    rows: NDArray[np.int64]
    vectors: NDArray[np.int8]
    lengths: NDArray[np.float32]


class HeldVectors:
    """The blocks' vectors in memory. It reads from the store only what was embedded since the last search."""

    def __init__(self) -> None:
        self._lock, self._reach = threading.Lock(), Reach(0, 0)
        self._chunks: list[_Chunk] = []

    def chunks(self, vectors: Vectors, reach: Reach) -> list[_Chunk]:
        with self._lock:
            if reach.epoch != self._reach.epoch:
                self._chunks, self._reach = [], Reach(reach.epoch, 0)
            if reach.through > self._reach.through:
                chunks, after = list(self._chunks), self._reach.through
                if chunks and len(chunks[-1].rows) < _CHUNK:
                    after = int(chunks.pop().rows[0]) - 1
                fresh = vectors.between(after, reach.through)
                while part := list(islice(fresh, _CHUNK)):
                    chunks.append(_chunk_of(part))
                self._chunks, self._reach = chunks, reach
            return self._chunks


class QuestionMeaning:
    """How near each block is to one question in meaning, and how well a passage answers it."""

    def __init__(self, question: str, chunks: list[_Chunk], embedder: Model, reranker: Model | None) -> None:
        self._question, self._reranker = question, reranker
        asked = np.frombuffer(embedder.vector(question), np.int8).astype(np.float32)
        size = len(chunks) // CORES + 1
        shares = [chunks[start : start + size] for start in range(0, len(chunks), size)]
        cosines = chain.from_iterable(in_threads(partial(_products, asked), shares, CORES))
        self._rows = np.concatenate([np.empty(0, np.int64), *(chunk.rows for chunk in chunks)])
        self._cosines = np.concatenate([np.empty(0, np.float32), *cosines]) / (np.linalg.norm(asked) or 1)
        related = np.flatnonzero(self._cosines >= _RELATED)
        self._nearest = self._rows[related[np.argsort(-self._cosines[related], kind="stable")]]

    def nearest(self, limit: int, lookup: BlockLookup) -> list[int]:
        found: list[int] = []
        start, step = 0, 2 * limit
        while len(found) < limit and start < len(self._nearest):
            found += lookup.passing(self._nearest[start : start + step].tolist())
            start, step = start + step, 2 * step
        return found[:limit]

    def relevance(self, passages: Sequence[str]) -> list[float] | None:
        return self._reranker.relevance(self._question, passages) if self._reranker else None

    def nearness(self, rows: Iterable[int]) -> dict[int, float]:
        asked = np.fromiter(rows, np.int64)
        if not len(self._rows):
            return {}
        at = np.searchsorted(self._rows, asked).clip(max=len(self._rows) - 1)
        at = at[self._rows[at] == asked]
        scaled = (self._cosines[at] - _UNRELATED).clip(min=0) / (_ALIKE - _UNRELATED)
        return dict(zip(self._rows[at].tolist(), scaled.tolist(), strict=True))


def _products(asked: NDArray[np.float32], chunks: list[_Chunk]) -> list[NDArray[np.float32]]:
    return [chunk.vectors.astype(np.float32) @ asked / chunk.lengths for chunk in chunks]


def _chunk_of(part: list[tuple[int, bytes]]) -> _Chunk:
    vectors = np.frombuffer(b"".join(vector for _, vector in part), np.int8).reshape(len(part), -1)
    lengths = np.linalg.norm(vectors.astype(np.float32), axis=1).clip(min=1)
    return _Chunk(np.array([row for row, _ in part], np.int64), vectors, lengths)
