"""Runs the trained network on one window. It never batches, so that no window bears on another's scores."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnx
from tokenizers import Tokenizer

from erstwhile_extractors.model.base import TOKENIZER
from erstwhile_extractors.model.encoding import encode
from erstwhile_extractors.model.findings import Finding, Fit, Span
from erstwhile_extractors.model.runtime import session_of
from erstwhile_extractors.model.weights import Array, Base, assembled


class _Session(Protocol):
    def run(self, outputs: None, inputs: dict[str, Array], /) -> Any: ...


class Network:
    """The network, in stages. After each but the last, a gate stops a window that seems to have no fact."""

    def __init__(self, folder: Path, trained: Path, fit: Fit) -> None:
        self._tokenizer, self._base = Tokenizer.from_file(str(folder / TOKENIZER.name)).compile(), Base(folder)
        weights = assembled(self._base, trained, fit.layers)
        self._stages = [_session(trained / f"stage{number}.onnx", weights) for number in range(len(fit.gates) + 1)]
        self.gates = fit.gates
        self.gate_scores: list[float] = []  # of the last window

    def find(self, shown: str) -> list[Finding]:
        """The facts that a window may state, the likeliest first."""
        encoded, self.gate_scores = encode(shown, self._tokenizer), []
        tokens = self._base.embedded(encoded.ids)[None]
        for stage, least in zip(self._stages, self.gates, strict=False):
            tokens, score = stage.run(None, {"tokens": tokens})
            self.gate_scores.append(float(score[0]) + sum(self.gate_scores[-1:]))  # one gate alone errs more often
            if self.gate_scores[-1] < least:
                return []
        edges = np.array([encoded.may_start, encoded.may_end], np.float32)
        outputs = self._stages[-1].run(None, {"tokens": tokens, "edges": edges})
        firsts, lasts, named, facts, logits, stances, marks, pointers = (output.tolist() for output in outputs)
        spans: list[Span | None] = [
            (encoded.offsets[first][0], encoded.offsets[last][1]) for first, last in zip(firsts, lasts, strict=True)
        ]
        findings: list[Finding] = []
        for at in np.argsort(logits, kind="stable")[::-1]:
            _, subject, value, predicate = facts[at]
            finding = Finding(
                subject=spans[subject] or (0, 0),
                object=spans[value] or (0, 0),
                predicate=predicate,
                stances=[round(share, 3) for share in stances[at]],
                marks=[logit > 0 for logit in marks[at]],
                pointers=[[*spans, None][choice] for choice in pointers[at]],
                logit=round(logits[at], 2),
                named=round(min(named[subject], named[value]), 2),
            )
            if subject != value and not any(finding.repeats(better, shown) for better in findings):
                findings.append(finding.beside(findings))
        return findings


def _session(file: Path, weights: dict[str, Array]) -> _Session:
    model = onnx.load(file)
    for needed in [each for each in model.graph.input if each.name in weights]:
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights[needed.name], needed.name))
        model.graph.input.remove(needed)
    if not find_spec("onnxruntime"):
        from erstwhile_extractors.model.without_runtime import evaluator

        return evaluator(model)
    session: _Session = session_of(model.SerializeToString(), is_quiet=True)
    return session
