"""Ranks memories by their likeness to a text: in meaning and in words, or without the model in words alone."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import TypeAlias

from erstwhile.core.context import Context
from erstwhile.core.settings.search import chosen_model, is_meaning_wanted
from erstwhile_graph.errors import ErstwhileError, StoreError
from erstwhile_graph.queries.memories import Held, Memories, MemoryBlock
from erstwhile_graph.search.readable import wording_of
from erstwhile_graph.search.scoring import STOP_WORDS, Question
from erstwhile_graph.search.terms import stem, words_of
from erstwhile_graph.store.vectors import Unembedded, Vectors

Embed: TypeAlias = Callable[[str], bytes]

# The weight of words beside meaning. Memories that share many are often siblings, and no updates.
_WORDS_OF_A_MEMORY, _WORDS_OF_A_QUERY = 0.25, 0.5
_LONGEST = 1000  # characters of a memory whose words are compared
_EMBEDDING_SECONDS = 1.0  # in one call. A larger backlog is left to later calls, and to `index`.
_EMBEDDED_AT_ONCE = 8  # of those with no vector yet: so many of the newest, and so many of the closest in words
_FETCH_PAUSE = 3600  # seconds after a failed download, so that a machine with no network does not wait each time


def embedding() -> Embed | None:
    """The embedding model, if it is wanted, is on this machine and works."""
    with suppress(ErstwhileError, ImportError):
        if is_meaning_wanted() and (place := chosen_model()).weights:
            from erstwhile.operations.search.model import model_at

            return model_at(place, download=False).vector
    return None


def get_ready(ctx: Context) -> None:
    """Fetches the model, unless an agent or a server would wait for that, and embeds the new memories."""
    if ctx.access.private and not ctx.in_child and not ctx.settings.offline:
        with suppress(ErstwhileError, ImportError, OSError):
            _fetch()
    embed_new(ctx)


def _fetch() -> None:
    place = chosen_model()
    if place.weights or not place.is_on_the_hub or not is_meaning_wanted():
        return
    failed = place.folder / "fetch-failed"
    if failed.exists() and time.time() - failed.stat().st_mtime < _FETCH_PAUSE:
        return
    from erstwhile.operations.search.model import model_at

    try:
        model_at(place, download=True)
    except ErstwhileError:
        place.folder.mkdir(parents=True, exist_ok=True)
        failed.touch()


def embed_new(ctx: Context) -> None:
    """Stores vectors for the newest memories that have none, ahead of the other blocks."""
    if not (embed := embedding()):
        return
    model, end = chosen_model().name, time.monotonic() + _EMBEDDING_SECONDS
    with ctx.view() as view:
        blocks = Memories(view).blocks()
        stored = Vectors(view.db, model).of_rows(block.row for block in blocks)
    missing = takewhile(lambda _: time.monotonic() < end, (block for block in blocks if block.row not in stored))
    made = [(Unembedded(b.row, b.digest, b.context, b.text), embed(wording_of(b.context, b.text))) for b in missing]
    if made:
        with suppress(StoreError), ctx.database.writing() as db:
            Vectors(db, model).add_ahead(made)


def cosines(vectors: list[bytes], asked: bytes) -> list[float]:
    """The cosine of each vector with one other."""
    import numpy as np

    matrix = np.frombuffer(b"".join([asked, *vectors]), np.int8).reshape(-1, len(asked)).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1)
    found: list[float] = (matrix[1:] @ matrix[0]).tolist()
    return found


class Likeness:
    """Compares texts with the memories of one view. Nothing outside the view bears on a score."""

    def __init__(self, memories: Memories, embed: Embed | None) -> None:
        self._memories, self._embed, self._blocks = memories, embed, memories.blocks()

    def to_memory(self, text: str) -> Iterator[tuple[float, Held]]:
        """The memories, most alike first. Words score as the cosine of the two sets, by rarity."""
        own = [_terms(f"{block.about} {block.text[:_LONGEST]}") for block in self._blocks]
        asked, weight = _terms(text[:_LONGEST]), _weights(own)

        def score(terms: set[str]) -> float:
            shared = weight(asked & terms)
            return shared and shared / math.sqrt(whole * weight(terms))

        whole = weight(asked)
        return self._ranked(text, list(map(score, own)), _WORDS_OF_A_MEMORY)

    def to_query(self, query: str) -> Iterator[tuple[float, Held]]:
        """The memories, most relevant first. Words score as the share of the query that a memory has, by rarity."""
        own = [_terms(f"{block.context} {block.text}") for block in self._blocks]
        asked, weight = set(Question.of(query).terms), _weights(own)
        whole = weight(asked)
        if not asked:
            return iter(())
        return self._ranked(query, [weight(asked & terms) / whole for terms in own], _WORDS_OF_A_QUERY)

    def _ranked(self, text: str, by_words: list[float], weight: float) -> Iterator[tuple[float, Held]]:
        scores = dict(zip(self._blocks, by_words, strict=True))
        if self._embed and scores:
            near = self._by_meaning(self._embed, text, scores)
            scores = {block: weight * words + near.get(block.row, words) for block, words in scores.items()}
        for block, score in sorted(scores.items(), key=lambda pair: -pair[1]):
            if held := self._memories.at_line(block.note, block.line):
                yield score, held

    def _by_meaning(self, embed: Embed, text: str, by_words: dict[MemoryBlock, float]) -> dict[int, float]:
        vectors = Vectors(self._memories.view.db, chosen_model().name).of_rows(block.row for block in by_words)
        missing = [block for block in by_words if block.row not in vectors]
        closest = sorted(missing, key=lambda block: -by_words[block])
        for block in {*islice(missing, _EMBEDDED_AT_ONCE), *islice(closest, _EMBEDDED_AT_ONCE)}:
            vectors[block.row] = embed(wording_of(block.context, block.text))
        return dict(zip(vectors, cosines(list(vectors.values()), embed(text)), strict=True))


def _terms(text: str) -> set[str]:
    return set(map(stem, set(words_of(text)) - STOP_WORDS))


def _weights(memories: list[set[str]]) -> Callable[[set[str]], float]:
    """Gives the weight of a set of terms: the sum of their squared rarities. A few memories say little of rarity."""
    counts, size = Counter(term for terms in memories for term in terms), len(memories) + 20
    squares = {term: math.log(1 + size / count) ** 2 for term, count in counts.items()}
    unseen = math.log(1 + size) ** 2
    return lambda terms: math.fsum(squares.get(term, unseen) for term in terms)
