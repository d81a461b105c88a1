"""Cuts a passage and the blocks around it into parts, each with its chance of holding the answer."""

import math
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from erstwhile_graph.markdown_text import printable
from erstwhile_graph.queries.matching import Meaning
from erstwhile_graph.queries.search import Search
from erstwhile_graph.queries.surroundings import depth_of, leads_on
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.readable import readable, sentences_of
from erstwhile_graph.search.scoring import Scorer

SHORT = 160  # characters of a block that is one part
_PIECE = re.compile(r"\S.{0,399}(?!\S)|\S{1,400}")  # of a very long sentence
_LONGEST_BLOCK = 20_000
_MOST_READ, _MOST_OF_A_BLOCK = 8, 6  # sentences, by the reranker
_WANTS_AN_ADDRESS = re.compile(r"(?i)\b(?:links?|urls?|address|site|website|repo|e-?mail)\b")

# The chance of a neighbour's first part, beside that of the passage itself. It fades with each further part.
_LED_INTO, _CHILD, _IN_THE_SAME_LIST, _OTHER, _FADING = 0.7, 0.3, 0.1, 0.09, 0.72


class Part(NamedTuple):
    """A short block, or one sentence of a longer one."""

    block: StoredBlock
    order: int
    text: str


class Cutter:
    """Makes the parts for one question."""

    def __init__(self, search: Search, scorer: Scorer, meaning: Meaning | None) -> None:
        self._around, self._scorer, self._meaning = search.around, scorer, meaning
        self._keeps_addresses = bool(_WANTS_AN_ADDRESS.search(scorer.question.text))
        self._reads_left = _MOST_READ

    def parts_of(self, block: StoredBlock) -> list[Part]:
        text = block.text[:_LONGEST_BLOCK]
        if block.kind == "code":
            pieces = _PIECE.findall(printable(dedent(text)).replace("\n", " ⏎ "))
        elif len(text := readable(text, self._keeps_addresses)) <= SHORT:
            pieces = [text]
        else:
            pieces = [piece for sentence in sentences_of(text) for piece in _PIECE.findall(sentence)]
        return [Part(block, order, piece) for order, piece in enumerate(pieces)]

    def around(self, block: StoredBlock) -> dict[Part, float]:
        """The parts of a block and of its section, in order, with their chances if the block is the right one."""
        own = {} if block.kind == "heading" else self._weighed(self.parts_of(block))
        before, after = (dict(self._beside(block, step)) for step in (-1, 1))
        return dict(reversed(before.items())) | own | after

    def _beside(self, block: StoredBlock, step: int) -> Iterator[tuple[Part, float]]:
        """What a block leads into is likelier than the rest of its list, and that than other text."""
        fading = 1.0 if step > 0 else 0.5
        for other in self._around.in_section(block, step):
            if step > 0 and (block.kind == "heading" or (leads_on(block) and other.kind != "paragraph")):
                share = _LED_INTO
            elif step > 0 and block.kind == "item" and (depth_of(other) > depth_of(block) or other.kind == "code"):
                share = _CHILD
            else:
                share = _IN_THE_SAME_LIST if other.kind == block.kind in ("item", "row") else _OTHER
            for part in self.parts_of(other)[::step]:
                yield part, share * fading
                fading *= _FADING if len(part.text) < SHORT / 2 else _FADING**2

    def _weighed(self, parts: list[Part]) -> dict[Part, float]:
        scores = [4 * self._scorer.worth(part.text) for part in parts]
        likeliest = sorted(range(len(parts)), key=lambda n: -scores[n])[: min(self._reads_left, _MOST_OF_A_BLOCK)]
        texts = [parts[n].text for n in likeliest]
        if self._meaning and len(texts) > 1 and (read := self._meaning.relevance(texts)):
            self._reads_left -= len(read)
            for n, value in zip(likeliest, read, strict=True):
                scores[n] += value - min(read)
            scores = [score / 2 for score in scores]
        odds = [math.exp(score - max(scores)) for score in scores]
        # An answer often stands just after the sentence that has the question's words.
        beside = zip([0, *odds], odds, [*odds[1:], 0], strict=False)
        odds = [own + 0.35 * (before + after / 2) for before, own, after in beside]
        return {part: own / sum(odds) for part, own in zip(parts, odds, strict=True)}
