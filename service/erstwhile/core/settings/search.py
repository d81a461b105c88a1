"""Which method and which model to use. A vault may be someone else's, so only variables choose them."""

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

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that is there


@dataclass(frozen=True, slots=True)
class ModelPlace:
    """An embedding model's name, and the folder in which it is or will be."""

    name: str  # kept with the vectors
    folder: Path
    is_on_the_hub: bool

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
    """Whether to embed in the background: if the variable names a method by meaning, or else if the model is there."""
    method = chosen_method()
    return has_runtime() and (method != "keyword" if method else chosen_model().weights is not None)


def chosen_method(asked: str | None = None) -> Method | None:
    """The search method that the argument or the variable names. None leaves it to what is ready."""
    variable = "ERSTWHILE_SEARCH_METHOD"
    name, method = (variable, environment.variable(variable) or None) if asked is None else ("method", asked)
    if method not in (None, *get_args(Method)):
        raise InvalidArgumentError(f"`{name}` is “{str(method)[:80]}”.", f"Use {', '.join(get_args(Method))}, or none.")
    return cast(Method | None, method)


def chosen_model() -> ModelPlace:
    """The embedding model that the variable names, or the default one. Nothing is fetched."""
    name = environment.variable("ERSTWHILE_EMBEDDING_MODEL") or DEFAULT_MODEL
    if name != DEFAULT_MODEL and (folder := Path(os.path.expanduser(name))).is_dir():
        return ModelPlace(str(folder.resolve()), folder, is_on_the_hub=False)
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        remedy = f"Name a folder, or a model on the Hugging Face hub, such as {DEFAULT_MODEL}."
        raise InvalidArgumentError(f"ERSTWHILE_EMBEDDING_MODEL is “{name}”, which is no folder.", remedy)
    return ModelPlace(name, cache_folder() / "embeddings" / name.replace("/", "--"), is_on_the_hub=True)
