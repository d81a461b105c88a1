"""What the rules ask of spaCy: parts of speech, a dependency tree, and whether a word is plain English."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from msgspec import msgpack

from erstwhile_extractors.words import FUNCTION_WORDS, words_in

if TYPE_CHECKING:
    from spacy.language import Language

_Parse = TypeVar("_Parse")


class ModelMissingError(Exception):
    """The note's prose has to wait for a run that has the model."""


class Tree(NamedTuple):
    heads: tuple[int, ...]
    roles: tuple[str, ...]


class Parses(Protocol):
    """Outlives the process, so that a sentence is parsed once. It is given no word, since one may become private."""

    def get(self, key: bytes) -> bytes | None: ...

    def put(self, key: bytes, payload: bytes) -> None: ...


class English:
    """Loads the model when a sentence first needs it, since most edits touch none that does."""

    def __init__(self, locate_model: Callable[[], Path | None], parses: Parses | None = None) -> None:
        self._locate_model, self._parses = locate_model, parses
        self.fault: str | None = None
        self.tags = lru_cache(maxsize=20_000)(partial(self._once, self._tags, tuple[str, ...]))
        self.tree = lru_cache(maxsize=5_000)(partial(self._once, self._tree, Tree))

    @property
    def is_available(self) -> bool:
        return self._loaded is not None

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
        key = blake2b(ascii((self._model_name, kind.__name__, words)).encode(), digest_size=16).digest()
        if payload := self._parses.get(key):
            return msgpack.decode(payload, type=kind)
        parsed = parse(words)
        self._parses.put(key, msgpack.encode(parsed))
        return parsed

    @cached_property
    def _model_name(self) -> str:
        return "{lang}_{name} {version}".format_map(self._pipeline.meta)

    def _tags(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Penn Treebank tags."""
        pipeline = self._pipeline
        from spacy.tokens import Doc

        doc = pipeline(Doc(pipeline.vocab, words=list(words)), disable=["lemmatizer", "parser"])
        return tuple(token.tag_ for token in doc)

    def _tree(self, words: tuple[str, ...]) -> Tree:
        pipeline = self._pipeline
        from spacy.tokens import Doc

        one_sentence: list[bool | int | None] = [index == 0 for index in range(len(words))]
        doc = pipeline(Doc(pipeline.vocab, list(words), sent_starts=one_sentence), disable=["lemmatizer", "tagger"])
        return Tree(tuple(token.head.i for token in doc), tuple(token.dep_ for token in doc))


@lru_cache(maxsize=1)
def _load(folder: Path) -> "Language":
    import spacy

    pipeline = spacy.load(folder, exclude=["senter", "attribute_ruler", "ner"])
    _dictionary_of(pipeline)  # a model without one is of no use, and must fail here
    return pipeline


@lru_cache(maxsize=1)
def _dictionary_of(pipeline: "Language") -> frozenset[str]:
    index = pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    return frozenset(word for part in ("noun", "verb", "adj", "adv") for word in index.get(part, ()))


def _stems(word: str) -> list[str]:
    stem = re.sub(r"(?<=\w{3})(?:ed|ing)$", "", word)
    return [word] if stem == word else [word, stem, f"{stem}e", stem[:-1]]
