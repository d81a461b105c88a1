"""Starts onnxruntime, for the reader of prose and for search by meaning."""

import os
from typing import Any


def session_of(model: str | bytes, is_quiet: bool = False) -> Any:
    """Loads a model's file or bytes, with no telemetry. It runs on one thread, since the other cores have work too."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read at import, and by default the runtime reports
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for Windows
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    if is_quiet:
        options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
