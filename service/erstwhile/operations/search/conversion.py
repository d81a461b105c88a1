"""Makes an ONNX file of the default reranker, a BERT of six layers, with its matrices in 8 bits."""

from pathlib import Path

import numpy as np
from onnx import numpy_helper, parser
from safetensors.numpy import load_file

from erstwhile_extractors.model.weights import Array, in_steps

_LAYERS = 6
_START = """
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
reranker (int64[1, n] input_ids, int64[1, n] token_type_ids) => (float[1, 1, 1] logits)
<int64[1] zero = {0}, int64[1] one = {1}> {
    short_words = Gather (word_table, input_ids)
    words = Cast <to = 1> (short_words)
    kinds = Gather (token_type_table, token_type_ids)
    length = Shape <start = 1> (input_ids)
    places = Slice (position_table, zero, length)
    placed = Add (kinds, places)
    x0 = com.microsoft.SkipLayerNormalization <epsilon = 1e-12> (words, placed, norm_weight, norm_bias)
"""
_LAYER = """
    wanted@ = {wanted}
    q@ = com.microsoft.DynamicQuantizeMatMul (wanted@, query_steps@, query_scale@, , query_bias@)
    k@ = com.microsoft.DynamicQuantizeMatMul (x@, key_steps@, key_scale@, , key_bias@)
    v@ = com.microsoft.DynamicQuantizeMatMul (x@, value_steps@, value_scale@, , value_bias@)
    a@ = com.microsoft.MultiHeadAttention <num_heads = 12> (q@, k@, v@)
    o@ = com.microsoft.DynamicQuantizeMatMul (a@, out_steps@, out_scale@, , out_bias@)
    y@ = com.microsoft.SkipLayerNormalization <epsilon = 1e-12> (o@, wanted@, first_weight@, first_bias@)
    u@ = com.microsoft.DynamicQuantizeMatMul (y@, up_steps@, up_scale@)
    g@ = com.microsoft.BiasGelu (u@, up_bias@)
    d@ = com.microsoft.DynamicQuantizeMatMul (g@, down_steps@, down_scale@, , down_bias@)
    x{next} = com.microsoft.SkipLayerNormalization <epsilon = 1e-12> (d@, y@, second_weight@, second_bias@)
"""
_END = """
    product = MatMul (x6, pooler_weight)
    total = Add (product, pooler_bias)
    pooled = Tanh (total)
    classified = MatMul (pooled, classifier_weight)
    logits = Add (classified, classifier_bias)
}"""
_IN_A_LAYER = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "out": "attention.output.dense",
    "first": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second": "output.LayerNorm",
}
_AT_THE_ENDS = {"norm": "bert.embeddings.LayerNorm", "pooler": "bert.pooler.dense", "classifier": "classifier"}


def converted(safetensors: Path) -> bytes:
    """The model's bytes. Its last layer works only on the first token, which alone gives the score."""
    wanted = ["Identity (x@)"] * (_LAYERS - 1) + ["Slice (x@, zero, one, one)"]
    layers = (_LAYER.format(wanted=rows, next=n + 1).replace("@", str(n)) for n, rows in enumerate(wanted))
    model = parser.parse_model("".join([_START, *layers, _END]))
    weights = _renamed(load_file(safetensors))
    model.graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in weights.items())
    return bytes(model.SerializeToString())


def _renamed(base: dict[str, Array]) -> dict[str, Array]:
    tables = ("word", "token_type", "position")
    weights = {f"{name}_table": base[f"bert.embeddings.{name}_embeddings.weight"] for name in tables}
    weights["word_table"] = weights["word_table"].astype(np.float16)
    for part, name in _AT_THE_ENDS.items():
        weights |= {f"{part}_weight": base[f"{name}.weight"].T, f"{part}_bias": base[f"{name}.bias"]}
    for n in range(_LAYERS):
        for part, name in _IN_A_LAYER.items():
            weight = base[f"bert.encoder.layer.{n}.{name}.weight"]
            weights[f"{part}_bias{n}"] = base[f"bert.encoder.layer.{n}.{name}.bias"]
            if weight.ndim == 1:
                weights[f"{part}_weight{n}"] = weight
            else:
                weights[f"{part}_steps{n}"], weights[f"{part}_scale{n}"] = in_steps(weight)
    return weights
