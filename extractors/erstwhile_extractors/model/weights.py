"""Puts the network's weights together, from the base model and from what training changed."""

from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from erstwhile_extractors.model.base import WEIGHTS
from erstwhile_extractors.model.encoding import MOST_TOKENS

Array: TypeAlias = NDArray[Any]

WIDTH, HEADS = 384, 6
_STEPS = 63  # on either side of zero. With 127, sums would overflow on processors without VNNI.
_IN_BASE = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "out": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Base:
    """The base model's weights. They stay on disk until they are asked for."""

    def __init__(self, folder: Path) -> None:
        self._file = cast("Any", safe_open(folder / WEIGHTS.name, "np"))
        self._words = self._file.get_slice("deberta.embeddings.word_embeddings.weight")

    def of_layer(self, name: str) -> Array:
        """One parameter, by a name such as `layers.3.up.weight`."""
        _, number, part, kind = name.split(".")
        return self._tensor(f"encoder.layer.{number}.{_IN_BASE[part]}.{kind}")

    def embedded(self, ids: list[int]) -> Array:
        return self._normed(np.concatenate([self._words[token : token + 1] for token in ids]), "embeddings")

    def distances(self) -> Array:
        """A vector for each distance between two tokens. DeBERTa tells them apart up to 128, then on a log scale."""
        apart = np.arange(1 - MOST_TOKENS, MOST_TOKENS)
        far = np.ceil(np.log(np.maximum(abs(apart), 128) / 128) / np.log(511 / 128) * 127).astype(int) + 128
        rows = 256 + np.where(abs(apart) <= 128, apart, far * np.sign(apart))
        return self._normed(self._tensor("encoder.rel_embeddings.weight")[rows], "encoder")

    def _normed(self, rows: Array, owner: str) -> Array:
        scale, shift = (self._tensor(f"{owner}.LayerNorm.{kind}") for kind in ("weight", "bias"))
        rows = rows - rows.mean(-1, keepdims=True)
        normed: Array = rows / np.sqrt((rows * rows).mean(-1, keepdims=True) + 1e-7) * scale + shift
        return normed

    def _tensor(self, name: str) -> Array:
        tensor: Array = self._file.get_tensor(f"deberta.{name}")
        return tensor


def in_steps(weight: Array) -> tuple[Array, Array]:
    """A layer's matrix in 8 bits and turned for multiplying, and the scale of each of its columns."""
    scale = abs(weight).max(1) / _STEPS
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale


def assembled(base: Base, trained: Path, layers: int) -> dict[str, Array]:
    """All that the graphs need, by name. The layers' matrices are in 8 bits, with a scale for each column."""
    with np.load(trained / "changes.npz") as file:
        changes = {name: array.astype(np.float32) for name, array in file.items()}
    weights = {name: array for name, array in changes.items() if name.startswith("heads.")}
    distances = base.distances()
    for number in range(layers):
        for part in _IN_BASE:
            name = f"layers.{number}.{part}"
            bias = weights[f"{name}.bias"] = base.of_layer(f"{name}.bias") + changes.get(f"{name}.bias", 0)
            change = changes.get(f"{name}.weight", 0) * changes.get(f"{name}.step", 1)
            weight = base.of_layer(f"{name}.weight") + change
            if weight.ndim == 1:
                weights[f"{name}.weight"] = weight
                continue
            weights[f"{name}.steps"], weights[f"{name}.scale"] = in_steps(weight)
            if part in ("key", "query"):
                projected = (distances[::-1] if part == "key" else distances) @ weight.T + bias
                weights[f"{name}_positions"] = projected.reshape(-1, HEADS, WIDTH // HEADS).transpose(1, 2, 0)
    return weights
