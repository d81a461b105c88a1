"""How far to trust a rule: the share of its claims that were judged right, on real notes.

`benchmarks/confidence.py` writes the counts. Most rules were judged only a few times, so each is drawn towards its
family (the same predicate, found in the same way), and each family towards all.
"""

import csv
import re
from collections import Counter
from functools import cache
from pathlib import Path

from erstwhile_graph.predicates import BUILT_IN

COUNTS = Path(__file__).with_name("precision.tsv")
_PRIOR_WEIGHT = 20  # judgements that the wider group counts for. With fewer, one repository's quirks decide.
_OF_A_VAULTS_OWN_CUE = 0.9  # not measured: its writer vouches for it, as for a field
_MANNER = re.compile(r"(?: \([^()]+\))*$")

_Group = tuple[str, ...]


@cache
def confidence_of(predicate: str, rule: str) -> float:
    """The estimated precision of a rule for a predicate, from 0 to 1."""
    if "{subject}" in rule or "{object}" in rule:
        return _OF_A_VAULTS_OWN_CUE
    right, judged = _counts()
    share = 0.5
    for group in _groups(predicate, rule):
        share = (right[group] + _PRIOR_WEIGHT * share) / (judged[group] + _PRIOR_WEIGHT)
    return round(share, 2)


def _groups(predicate: str, rule: str) -> tuple[_Group, ...]:
    """Widest first."""
    manner = match[0] if (match := _MANNER.search(rule)) else ""
    kind = predicate if predicate in BUILT_IN else "open"
    return (), (kind, manner), (kind, manner, rule)


@cache
def _counts() -> tuple[Counter[_Group], Counter[_Group]]:
    right, judged = Counter[_Group](), Counter[_Group]()
    with COUNTS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            for group in _groups(row["predicate"], row["rule"]):
                right[group] += int(row["right"])
                judged[group] += int(row["judged"])
    return right, judged
