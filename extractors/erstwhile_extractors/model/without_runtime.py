"""Runs a graph in NumPy, where ONNX Runtime has no wheel. It is several times slower."""

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun

from erstwhile_extractors.model.weights import Array


class DynamicQuantizeMatMul(OpRun):
    """The one operator of ONNX Runtime's own that the graphs use. It rounds as that does, so the scores agree."""

    op_domain = "com.microsoft"

    def _run(self, rows: Array, steps: Array, scale: Array, _: None, bias: Array) -> tuple[Array]:
        step = (rows.max(initial=0) - rows.min(initial=0)) / np.float32(255)
        return (np.rint(rows / step) @ steps.astype(np.float32) * (scale * step) + bias,)


def evaluator(model: onnx.ModelProto) -> ReferenceEvaluator:
    """What stands in for a session of ONNX Runtime."""
    return ReferenceEvaluator(model, new_ops=[DynamicQuantizeMatMul])
