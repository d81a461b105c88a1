"""Scores questions about articles: `{id, title, text, ask: [{subject or object, predicate, as_of, any_of}]}`.

Each article is indexed alone, as a living page. The labels are marked spans rather than names, so a reply is right if
it has at most two values, and one of them holds a label (with up to four more words) or is at least a third of one.
"""

from matching import holds, words_of
from scoring import Row, Score, ratio
from scratch import answers_to, vault_of_note


def score_timeqa(rows: list[Row]) -> Score:
    replies = []
    for row in rows:
        with vault_of_note(row["title"], row["text"]) as vault:
            replies += [(row["id"], ask, answers_to(ask, vault)) for ask in row["ask"]]
    misses = [f"{name}: {ask} got {got}" for name, ask, got in replies if not _is_right(got, ask["any_of"])]
    right = len(replies) - len(misses)
    figures = {
        "questions": len(replies),
        "accuracy": ratio(right, len(replies)),
        "right_when_answered": ratio(right, sum(bool(got) for _, _, got in replies)),
    }
    return Score(figures, misses)


def _is_right(got: list[str], labels: list[str]) -> bool:
    return len(got) <= 2 and any(
        holds(value, label, spare=4) or holds(label, value, spare=2 * len(words_of(value)))
        for value in got
        for label in labels
    )
