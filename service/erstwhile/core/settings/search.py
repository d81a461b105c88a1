"""Which method and which models to use. A vault may be someone else's, so only variables choose them."""

import os
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import cast, get_args

from erstwhile.core.settings import environment
from erstwhile.core.settings.environment import cache_folder
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError
from erstwhile_graph.records import Method

DEFAULT_MODEL, DEFAULT_RERANKER = "Xenova/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISIONS = {
    DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    DEFAULT_RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that is there


@dataclass(frozen=True, slots=True)
class ModelPlace:
    """A model's name, and the folder in which it is or will be."""

    name: str  # kept with the vectors
    folder: Path
    is_on_the_hub: bool
    variable: str  # that chooses it

    @property
    def is_for_english(self) -> bool:
        """Whether it is a default model, or a copy of one."""
        return self.name.endswith(tuple(name.partition("/")[2] for name in REVISIONS))

    @property
    def weights(self) -> Path | None:
        """The ONNX file. None until the whole model is there."""
        files = (self.folder / name for name in WEIGHTS if (self.folder / TOKENIZER).is_file())
        return next((file for file in files if file.is_file()), None)


@cache
def has_runtime() -> bool:
    """Whether ONNX Runtime is installed. It is, wherever it has a wheel."""
    return find_spec("onnxruntime") is not None


def require_runtime() -> None:
    """Raises unless ONNX Runtime is installed."""
    if not has_runtime():
        raise ErstwhileError(
            "Search by meaning needs onnxruntime, which is not installed.",
            "Use the method keyword, or a Python for which it has a wheel: up to 3.14, and on an Intel Mac 3.13.",
        )


def is_meaning_wanted() -> bool:
    """Whether to embed: wherever that can be done, unless the variable says `keyword`."""
    return has_runtime() and chosen_method() != "keyword"


def chosen_method(asked: str | None = None) -> Method | None:
    """The search method that the argument or the variable names. None leaves it to what is ready."""
    variable = "ERSTWHILE_SEARCH_METHOD"
    name, method = (variable, environment.variable(variable) or None) if asked is None else ("method", asked)
    if method not in (None, *get_args(Method)):
        raise InvalidArgumentError(f"`{name}` is “{str(method)[:80]}”.", f"Use {', '.join(get_args(Method))}, or none.")
    return cast(Method | None, method)


def chosen_model() -> ModelPlace:
    """The embedding model that the variable names, or the default one. Nothing is fetched."""
    return _place("ERSTWHILE_EMBEDDING_MODEL", DEFAULT_MODEL, "embeddings")


def chosen_reranker() -> ModelPlace | None:
    """The same for the reranker, which can be turned off."""
    variable = "ERSTWHILE_RERANKER"
    return _place(variable, DEFAULT_RERANKER, "rerankers") if environment.switch(variable, True) else None


def _place(variable: str, default: str, kind: str) -> ModelPlace:
    name = environment.variable(variable) or default
    if name != default and (folder := Path(os.path.expanduser(name))).is_dir():
        return ModelPlace(str(folder.resolve()), folder, False, variable)
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        remedy = f"Name a folder, or a model on the Hugging Face hub, such as {default}."
        raise InvalidArgumentError(f"{variable} is “{name}”, which is no folder.", remedy)
    return ModelPlace(name, cache_folder() / kind / name.replace("/", "--"), True, variable)
