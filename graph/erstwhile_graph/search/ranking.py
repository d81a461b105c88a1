"""Weighs what speaks for a block: its words, its meaning, its shape and its date. A score is in log-odds.

The weights were fitted to model-written questions about real notes: see docs/measurements.md.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.scoring import Question
from erstwhile_graph.times import DAY, Instant

_HALF_A_YEAR = 180 * DAY
_IRRELEVANT = -11.0  # about the least that the reranker gives


class Match(NamedTuple):
    """How well a block matches a question, each from 0 to about 1."""

    words: float
    meaning: float
    around: float  # the meaning of the blocks beside it


def timeliness(blocks: Iterable[StoredBlock], question: Question) -> dict[StoredBlock, float]:
    """What was said before the time asked about may still have held then, so it loses less than what came after."""
    blocks = list(blocks)
    if question.period:
        start, end = question.period
        unit = max(end - start, DAY)
        missed = 0.3 if unit > 8 * DAY else 2.0  # one who names a day or a week mostly means what happened then

        def penalty(at: Instant | None) -> float:
            if at is None:
                return missed + 1.3
            before, after = max(start - at, 0) / unit, max(at - end, 0) / unit
            return missed * (not start <= at < end) + 1.6 * math.log1p(before) + 2.9 * math.log1p(after)

        naming = set(filter(question.has_its_date_in, blocks))
        return {b: -min(penalty(b.starts), (2.8 if unit > DAY else 0) if b in naming else math.inf) for b in blocks}
    dates = [block.starts for block in blocks if block.starts is not None and block.starts <= question.present]
    if not (question.is_now and dates):
        return dict.fromkeys(blocks, 0.0)
    last = max(dates)
    return {b: -0.7 if b.starts is None else -1.2 * math.log1p(max(last - b.starts, 0) / _HALF_A_YEAR) for b in blocks}


def first_scores(matches: Mapping[StoredBlock, Match], question: Question) -> dict[StoredBlock, float]:
    """The scores by which blocks are chosen for the reranker."""
    timely = timeliness(matches, question)
    return {b: 4.5 * m.words + 4.5 * m.meaning + 2.5 * m.around + _shape(b) + timely[b] for b, m in matches.items()}


def last_scores(
    matches: Mapping[StoredBlock, Match],
    question: Question,
    relevance: Mapping[StoredBlock, float],
    stating: set[StoredBlock],
) -> dict[StoredBlock, float]:
    """The scores with the reranker's `relevance`, of the block and of its note's best. `stating` gave a claim."""
    timely, of_note = timeliness(matches, question), dict[int, float]()
    for block, value in relevance.items():
        of_note[block.note] = max(value, of_note.get(block.note, value))

    def score(block: StoredBlock, match: Match) -> float:
        read = relevance[block] + of_note[block.note] if block in relevance else 2 * _IRRELEVANT
        found = 1.65 * match.words + 1.15 * match.meaning + 1.5 * match.around
        return found + 0.235 * read + 1.5 * (block in stating) + _shape(block) + timely[block]

    return {block: score(block, match) for block, match in matches.items()}


def _shape(block: StoredBlock) -> float:
    """A heading or a question seldom is the answer, and a few words say little."""
    length = 0.28 * math.log(min(len(block.text), 600))
    return length - 1.0 * (block.kind == "heading") - 1.2 * block.text.endswith("?")
