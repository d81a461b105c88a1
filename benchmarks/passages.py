"""Scores passages that are labelled with every fact in them: `{id, title, date, text, must, may}`.

Each is indexed alone, as a note of that title and date. A label is `{subject, predicate, object, from, to}`, with
lists of spellings for names; a name may have one word more than a spelling. Recall counts `must`. Precision counts
the facts with a built-in predicate against `must` and `may`. Dates are judged where a dated `must` was found.
"""

import re

from matching import is_one_of
from scoring import Row, Score, ratio
from scratch import vault_of_note

from erstwhile import Fact
from erstwhile_graph.predicates import BUILT_IN

_FENCE = "---\n"


def score_passages(rows: list[Row]) -> Score:
    judged = unjudged = labelled = dated = 0
    wrong, missed, misdated = [], [], []
    for row in rows:
        with vault_of_note(row["title"], _dated(row["text"], row["date"])) as vault:
            returned = vault.facts(history=True)
        facts = [fact for fact in returned if fact.predicate in BUILT_IN]
        judged, unjudged = judged + len(facts), unjudged + len(returned) - len(facts)
        labelled += len(row["must"])
        for fact in facts:
            if not any(_matches(fact, label) for label in (*row["must"], *row["may"])):
                wrong.append(f"{row['id']}: wrong: {fact.subject} | {fact.predicate} | {fact.object}")
        for label in row["must"]:
            triple = f"{label['subject'][0]} | {label['predicate']} | {label['object'][0]}"
            bounds = label.get("from"), label.get("to")
            spans = [(fact.valid_from, fact.valid_to) for fact in facts if _matches(fact, label)]
            if not spans:
                missed.append(f"{row['id']}: missed: {triple}")
            elif any(bounds):
                dated += 1
                if not any(all(map(_agrees, span, bounds)) for span in spans):
                    misdated.append(f"{row['id']}: misdated: {triple}: {bounds} got {spans}")
    figures = {
        "facts": labelled,
        "precision": ratio(judged - len(wrong), judged),
        "recall": ratio(labelled - len(missed), labelled),
        "dates_right": ratio(dated - len(misdated), dated),
        "open_facts_not_judged": unjudged,
    }
    return Score(figures, wrong + missed + misdated)


def _dated(text: str, day: str | None) -> str:
    has_frontmatter = text.startswith(_FENCE)
    if not day or (has_frontmatter and re.search(r"(?m)^date:", text)):
        return text
    rest = text.removeprefix(_FENCE) if has_frontmatter else _FENCE + text
    return f"{_FENCE}date: {day}\n{rest}"


def _matches(fact: Fact, label: Row) -> bool:
    def joins(subject: str, value: str) -> bool:
        return is_one_of(subject, label["subject"], spare=1) and is_one_of(value, label["object"], spare=1)

    if fact.predicate != label["predicate"]:
        return False
    return joins(fact.subject, fact.object) or (BUILT_IN[fact.predicate].symmetric and joins(fact.object, fact.subject))


def _agrees(got: str | None, labelled: str | None) -> bool:
    """A date may be finer than its label."""
    return not labelled or (got or "").startswith(labelled)
