"""What the rules ask of spaCy: parts of speech, a dependency tree, and whether a word is plain English."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from msgspec import msgpack

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, words_in

if TYPE_CHECKING:
    from spacy.language import Language
    from threadpoolctl import ThreadpoolController

_Parse = TypeVar("_Parse")
_TAGGED_TOGETHER = 32
_TAGS = tuple[str, ...]
_LIMITING = threading.Lock()


class ModelMissingError(Exception):
    """The English model is missing, so a note's prose has to wait for a later run."""


class Tree(NamedTuple):
    """A sentence's dependency tree: the head and the role of each token."""

    heads: tuple[int, ...]
    roles: tuple[str, ...]


class Parses(Protocol):
    """A cache of parses that outlives the process. It is given no word, since one may become private."""

    def get(self, key: bytes) -> bytes | None: ...

    def put(self, key: bytes, payload: bytes) -> None: ...


class English:
    """Tags and parses sentences with spaCy. The model is loaded on first use, since most edits need none."""

    def __init__(self, locate_model: Callable[[], Path | None], parses: Parses | None = None) -> None:
        self._locate_model, self._parses = locate_model, parses
        self.fault: str | None = None
        self._upcoming: Callable[[], Iterable[tuple[str, ...]]] = tuple
        self._tagged_ahead: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._runs = 0  # of the tagger, in this note
        self.tags = lru_cache(maxsize=20_000)(partial(self._once, self._tags, _TAGS))
        self.tree = lru_cache(maxsize=5_000)(partial(self._once, self._tree, Tree))

    @property
    def is_available(self) -> bool:
        return self._loaded is not None

    def begin_note(self, upcoming: Callable[[], Iterable[tuple[str, ...]]]) -> None:
        """Starts a note. `upcoming` gives the sentences that may come next, since a batch is tagged faster."""
        self._upcoming, self._tagged_ahead, self._runs = upcoming, {}, 0

    def is_word(self, word: str) -> bool:
        lowered = word.casefold()
        stems = lowered, lowered.removesuffix("s"), lowered.removesuffix("es"), re.sub("ies$", "y", lowered)
        return any(stem in self._dictionary for stem in stems)

    def is_plural(self, word: str) -> bool:
        return word.endswith("s") and not word.endswith("ss") and self.is_word(re.sub("ies$", "ys", word)[:-1])

    def is_plain(self, text: str) -> bool:
        """Whether it is made of nothing but English words, in any of their forms."""
        return all(
            word in FUNCTION_WORDS or word.isdigit() or any(map(self.is_word, _stems(word))) for word in words_in(text)
        )

    @cached_property
    def _loaded(self) -> "Language | None":
        folder = self._locate_model()
        try:
            return _load(folder) if folder else None
        except Exception as error:  # spaCy has no one error for a damaged model
            self.fault = f"the one in {folder} cannot be loaded: {type(error).__name__}"
            return None

    @property
    def _pipeline(self) -> "Language":
        if self._loaded is None:
            raise ModelMissingError
        return self._loaded

    @cached_property
    def _dictionary(self) -> frozenset[str]:
        return _dictionary_of(self._pipeline)

    def _once(self, parse: Callable[[tuple[str, ...]], _Parse], kind: type[_Parse], words: tuple[str, ...]) -> _Parse:
        if self._parses is None:
            return parse(words)
        if payload := self._parses.get(key := self._key(kind, words)):
            return msgpack.decode(payload, type=kind)
        parsed = parse(words)
        self._parses.put(key, msgpack.encode(parsed))
        return parsed

    def _key(self, kind: type, words: tuple[str, ...]) -> bytes:
        return blake2b(ascii((self._model_name, kind.__name__, words)).encode(), digest_size=16).digest()

    @cached_property
    def _model_name(self) -> str:
        return "{lang}_{name} {version}".format_map(self._pipeline.meta)

    def _tags(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Penn Treebank tags."""
        if words not in self._tagged_ahead:
            pipeline = self._pipeline
            from spacy.tokens import Doc

            self._runs += 1  # an edit seldom needs more than two
            others = islice(self._upcoming(), _TAGGED_TOGETHER if self._runs > 2 else 0)
            batch = list(dict.fromkeys([words, *filter(self._is_untagged, others)]))
            docs = pipeline.pipe((Doc(pipeline.vocab, list(each)) for each in batch), disable=["lemmatizer", "parser"])
            with _one_thread():
                self._tagged_ahead |= {each: tuple(t.tag_ for t in doc) for each, doc in zip(batch, docs, strict=True)}
        return self._tagged_ahead[words]

    def _is_untagged(self, words: tuple[str, ...]) -> bool:
        return words not in self._tagged_ahead and not (self._parses and self._parses.get(self._key(_TAGS, words)))

    def _tree(self, words: tuple[str, ...]) -> Tree:
        pipeline = self._pipeline
        from spacy.tokens import Doc

        one_sentence: list[bool | int | None] = [index == 0 for index in range(len(words))]
        with _one_thread():
            doc = pipeline(Doc(pipeline.vocab, list(words), sent_starts=one_sentence), disable=["lemmatizer", "tagger"])
        return Tree(tuple(token.head.i for token in doc), tuple(token.dep_ for token in doc))


@lru_cache(maxsize=1)
def _load(folder: Path) -> "Language":
    import spacy
    from thinc.api import NumpyOps

    pipeline = spacy.load(folder, exclude=["senter", "attribute_ruler", "ner", "tokenizer"])
    _dictionary_of(pipeline)  # a model without one is of no use, and must fail here
    arithmetic = NumpyOps(use_blis=False)  # NumPy's own multiplies these matrices twice as fast as spaCy's default
    for layer in pipeline.get_pipe("tok2vec").model.walk():  # type: ignore[attr-defined]
        layer.ops = arithmetic
    return pipeline


@contextmanager
def _one_thread() -> Iterator[None]:
    """Limits BLAS to one thread. More would only spin, on cores that the indexer's workers need.

    The limit is the whole process's, so without the lock two overlapping calls could leave it set for good.
    """
    with _LIMITING, _thread_pools().limit(limits=1, user_api="blas"):
        yield


@lru_cache(maxsize=1)
def _thread_pools() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@lru_cache(maxsize=1)
def _dictionary_of(pipeline: "Language") -> frozenset[str]:
    index = pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    return frozenset(word for part in ("noun", "verb", "adj", "adv") for word in index.get(part, ()))


def _stems(word: str) -> list[str]:
    stem = re.sub(r"(?<=\w{3})(?:ed|ing)$", "", word)
    return [word] if stem == word else [word, stem, f"{stem}e", stem[:-1]]
