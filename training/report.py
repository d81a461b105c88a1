"""Runs the exported reader on windows that it was not trained on: sets its gates and confidence, and scores it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from erstwhile_extractors.model.encoding import POINTERS, PREDICATES, shown_of
from erstwhile_extractors.model.findings import ALIKE, Finding, Fit
from erstwhile_extractors.model.network import Network
from erstwhile_extractors.prose.wording import find_name
from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE
from labels import MAY, Label
from network import GATES, LAYERS
from windows import Window

LOST_AT_A_GATE = 0.01  # of the facts that would be found


class Judged(NamedTuple):
    """A finding, and the label that says the same, if any does."""

    finding: Finding
    shown: str
    gate_scores: list[float]
    label: Label | None


def judged(rows: list[tuple[Window, list[Label]]], base: Path, trained: Path) -> list[Judged]:
    """Every finding, with the gates open."""
    network, found = Network(base, trained, Fit("", LAYERS, (-np.inf,) * len(GATES), ())), []
    for window, labels in rows:
        shown = shown_of(window.kind, window.context, window.before, window.text)
        for finding in network.find(shown):
            agreeing = (label for label in labels if _agree(finding, shown, label))
            label = max(agreeing, key=lambda label: _words(shown, finding.object) == label.object, default=None)
            found.append(Judged(finding, shown, network.gate_scores, label))
    return found


def fitted(found: list[Judged], version: str) -> Fit:
    """A logistic regression makes the confidence the share of such findings that are right."""
    signs, is_right = [each.finding.signs for each in found], [bool(each.label) for each in found]
    regression = LogisticRegression(fit_intercept=False, C=5, max_iter=1000).fit(signs, is_right)
    is_shown = regression.predict_proba(signs)[:, 1] >= DEFAULT_MIN_CONFIDENCE
    gates = np.quantile(np.array([each.gate_scores for each in found])[is_shown & is_right], LOST_AT_A_GATE, axis=0)
    return Fit(version, LAYERS, tuple(gates.round(2).tolist()), tuple(regression.coef_[0].round(3).tolist()))


def report(found: list[Judged], labels: list[Label], fit: Fit) -> str:
    """Tables in markdown: the scores of each predicate, how well the confidence holds, and the facts' details."""
    found = [each for each in found if all(np.greater_equal(each.gate_scores, fit.gates))]
    shown = [each for each in found if each.finding.confidence(fit) >= DEFAULT_MIN_CONFIDENCE]
    right = [(each, each.label) for each in shown if each.label and MAY not in each.label.marks]
    wanted = _counted(label.predicate for label in labels if MAY not in label.marks)
    given = _counted(PREDICATES[each.finding.predicate] for each in shown)
    true = _counted(each.label.predicate for each in shown if each.label)
    hits = _counted({id(label): label.predicate for _, label in right}.values())
    lines = ["| predicate | labelled | found | precision | recall |", "|---|---|---|---|---|"]
    for name, count in wanted.most_common():
        precision = f"{true[name] / given[name]:.2f}" if given[name] else ""
        lines.append(f"| {name} | {count} | {given[name]} | {precision} | {hits[name] / count:.2f} |")
    lines += ["", "| confidence | found | right |", "|---|---|---|"]
    for tenth in range(4, 10):
        alike = [bool(each.label) for each in found if int(each.finding.confidence(fit) * 10 + 1e-6) == tenth]
        lines.append(f"| 0.{tenth}0 to 0.{tenth}9 | {len(alike)} | {np.mean(alike):.2f} |")
    lines += ["", f"The very stance: {np.mean([each.finding.stance == label.stance for each, label in right]):.2f}."]
    for at, key in enumerate(POINTERS):
        pairs = [(_words(each.shown, each.finding.pointers[at]), label.spans.get(key, "")) for each, label in right]
        either = [_is_same(*pair) for pair in pairs if any(pair)]
        lines.append(f"`{key}`, where either side has it: {np.mean(either):.2f} of {len(either)}.")
    return "\n".join(lines)


def _counted(predicates: Iterable[str]) -> Counter[str]:
    return Counter(name for predicate in predicates for name in (predicate, "all"))


def _agree(finding: Finding, shown: str, label: Label) -> bool:
    ends = (finding.subject, label.subject), (finding.object, label.object)
    is_alike = any(finding.stance in group and label.stance in group for group in ALIKE)
    is_named_alike = all(_is_same(_words(shown, span), words) for span, words in ends)
    return PREDICATES[finding.predicate] == label.predicate and is_alike and is_named_alike


def _is_same(one: str, other: str) -> bool:
    """Labellers cut a name differently too, so one may hold the other."""
    return one == other or bool(one and other and (find_name(one, other) or find_name(other, one)))


def _words(shown: str, span: tuple[int, int] | None) -> str:
    return shown[slice(*span)] if span else ""
