"""Writes what the package needs of a trained network: its graphs with no weights, and what training changed."""

import copy
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from erstwhile_extractors.model.base import digest_of
from erstwhile_extractors.model.encoding import STAND_INS, WIDEST_SPAN
from erstwhile_extractors.model.weights import WIDTH, assembled
from network import BARRED, FROZEN, GATES, LAYERS, Layer, Network

MOST_SPANS = 32
LEAST_SPAN, LEAST_FACT = -4.0, -2.5  # logits


def export(network: Network, folder: Path) -> str:
    """Returns a digest of the files."""
    folder.mkdir(exist_ok=True)
    np.savez_compressed(folder / "changes.npz", **_changes(network))
    weights = {name: torch.tensor(array.copy()) for name, array in assembled(network.base, folder, LAYERS).items()}
    for number, (start, stop) in enumerate(zip((0, *GATES), (*GATES, LAYERS), strict=True)):
        inputs = {"tokens": torch.randn(1, 40, WIDTH)} | ({"edges": torch.ones(2, 40)} if stop == LAYERS else {})
        torch.onnx.export(
            _Stage(network, weights, start, stop),
            tuple(inputs.values()),
            graph := io.BytesIO(),
            input_names=list(inputs),
            dynamic_axes={name: {1: "length"} for name in inputs},
            opset_version=20,
            custom_opsets={"com.microsoft": 1},
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
        onnx.save(onnx.load_from_string(graph.getvalue()), folder / f"stage{number}.onnx")
    return digest_of(folder)


def _changes(network: Network) -> dict[str, np.ndarray]:
    """A change to a matrix is small, so 15 levels for each row lose next to nothing."""
    changes = {}
    for name, tensor in network.state_dict().items():
        if name.startswith("heads."):
            changes[name] = tensor.numpy().astype(np.float16)
        elif int(name.split(".")[1]) >= FROZEN:
            change = tensor.numpy() - network.base.of_layer(name)
            if change.ndim == 2:
                step = changes[name.replace("weight", "step")] = abs(change).max(1, keepdims=True) / 7
                change = np.rint(change / step).astype(np.int8)
            changes[name] = change
    return changes


class _InBytes(torch.autograd.Function):
    @staticmethod
    def forward(_, rows: Tensor, steps: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return rows @ steps.float() * scale + bias

    @staticmethod
    def symbolic(graph, rows, steps, scale, bias):
        no_zero_point = graph.op("prim::Constant")
        no_zero_point.setType(torch.OptionalType.ofTensor())
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", rows, steps, scale, no_zero_point, bias)
        return product.setType(rows.type().with_sizes([1, None, steps.type().sizes()[1]]))


class _Quantised(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        for part in ("steps", "scale", "bias"):
            self.register_buffer(part, weights[f"{name}.{part}"])

    def forward(self, rows: Tensor) -> Tensor:
        return _InBytes.apply(rows, self.steps, self.scale, self.bias)


class _FinishedLayer(Layer):
    """A layer with 8-bit matrices, whose positions are projected once and for all."""

    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        for part, module in list(self.named_children()):
            if isinstance(module, nn.Linear):
                setattr(self, part, _Quantised(weights, f"{name}.{part}"))
            elif isinstance(module, nn.LayerNorm):
                module.load_state_dict({kind: weights[f"{name}.{part}.{kind}"] for kind in ("weight", "bias")})
        for part in ("key_positions", "query_positions"):
            self.register_buffer(part, weights[f"{name}.{part}"])

    def positions(self, distances: Tensor, used: slice) -> tuple[Tensor, Tensor]:
        return self.key_positions[:, :, used], self.query_positions[:, :, used]


class _Stage(nn.Module):
    """Some layers for one window, and then a gate or all the other heads."""

    def __init__(self, network: Network, weights: dict[str, Tensor], start: int, stop: int) -> None:
        super().__init__()
        self.layers = nn.ModuleDict({str(n): _FinishedLayer(weights, f"layers.{n}") for n in range(start, stop)})
        self.heads, self.stop = copy.deepcopy(network.heads), stop

    def forward(self, tokens: Tensor, edges: Tensor | None = None) -> tuple[Tensor, ...]:
        heads, padding = self.heads, torch.zeros(1, 1)
        for layer in self.layers.values():
            tokens = layer(tokens, padding, None)
        if edges is None:
            return tokens, heads.gate(GATES.index(self.stop), tokens, padding)
        ends = torch.arange(tokens.shape[1])[:, None] + torch.arange(WIDEST_SPAN)
        allowed = edges[0][:, None] * torch.cat([edges[1], torch.zeros(WIDEST_SPAN)])[ends]
        named, at = (heads.spans(tokens)[0] + (1 - allowed) * BARRED).flatten().topk(MOST_SPANS)
        named, at = named[named > LEAST_SPAN], at[named > LEAST_SPAN]
        stand_ins = torch.arange(1, len(STAND_INS) + 1)
        first = torch.cat([stand_ins, at // WIDEST_SPAN])[None]
        last = torch.cat([stand_ins, at // WIDEST_SPAN + at % WIDEST_SPAN])[None]
        mentions = heads.mentions(tokens, first, last)
        pairs = heads.pairs(tokens, padding, mentions, first, last)
        logits = heads.relations(pairs)
        is_kept = logits >= logits.max().clamp(max=LEAST_FACT)  # the best at least, since no tensor may be empty
        stances, marks, pointers = heads.details(pairs, mentions, first, last, is_kept.nonzero())
        named = functional.pad(named, (len(STAND_INS), 0), value=-BARRED)
        facts = is_kept.nonzero(), logits[is_kept], stances.softmax(-1), marks, pointers.argmax(-1)
        return first[0], last[0], named, *facts
