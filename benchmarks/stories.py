"""Scores a folder of stories, like `tests/stories`: each YAML file is a small vault, its edits and questions.

An answer is right if its values are exactly those expected. A contradiction is found if its subject, predicate and
kind are.
"""

from pathlib import Path

import yaml
from matching import is_one_of
from scoring import Row, Score, ratio
from scratch import answers_to, vault_after

from erstwhile import Contradiction


def score_stories(folder: Path) -> Score:
    files = sorted(file for file in folder.iterdir() if file.suffix == ".yaml")
    if not files:
        raise ValueError("there are no .yaml files to score")
    asked = expected = 0
    wrong, unfound, false = [], [], []
    for file in files:
        source = file.read_text("utf-8")
        labels = yaml.load(source, yaml.BaseLoader)  # `4.10` and `NO` stay text
        with vault_after([(step["at"], step["files"]) for step in yaml.safe_load(source)["steps"]]) as vault:
            replies = [(ask, answers_to(ask, vault)) for ask in labels["ask"]]
            unclaimed = list(vault.contradictions())
        wanted = labels.get("contradictions") or []
        asked, expected = asked + len(replies), expected + len(wanted)
        wrong += [f"{file.stem}: {ask} got {got}" for ask, got in replies if not _is_right(got, ask["expect"])]
        unfound += [f"{file.stem}: contradiction not found: {one}" for one in wanted if not _claim(one, unclaimed)]
        false += [f"{file.stem}: false contradiction: {one.subject} {one.predicate} {one.kind}" for one in unclaimed]
    found = expected - len(unfound)
    figures = {
        "questions": asked,
        "accuracy": ratio(asked - len(wrong), asked),
        "contradiction_precision": ratio(found, found + len(false)),
        "contradiction_recall": ratio(found, expected),
    }
    return Score(figures, wrong + unfound + false)


def _is_right(got: list[str], expected: list[list[str]]) -> bool:
    return len(got) == len(expected) and all(any(is_one_of(name, one) for name in got) for one in expected)


def _claim(wanted: Row, unclaimed: list[Contradiction]) -> bool:
    """Takes the match out of the list, so that it counts once."""
    for index, one in enumerate(unclaimed):
        alike = one.kind == wanted["kind"] and one.predicate == wanted["predicate"]
        if alike and is_one_of(one.subject, wanted["subject"]):
            del unclaimed[index]
            return True
    return False
