"""Chooses the words of a short reply: whatever is likeliest to hold the answer for its length."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.queries.search import Meaning, Ranked, Search
from erstwhile_graph.records import Hit, Source
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.readable import readable, sentences_of
from erstwhile_graph.search.scoring import Scorer
from erstwhile_graph.search.terms import written_words

_SHORT, _LONGEST_PART = 160, 420  # characters of a block that is quoted whole, and of any one part
_ENTRY, _LIST = 70, 400  # characters of an entry of a list that is given whole, and of all of that
_CITATION = 60  # characters, about
_MOST_READ = 20  # sentences, by the reranker
_WANTS_AN_ADDRESS = re.compile(r"(?i)\b(?:links?|urls?|address|site|website|repo|e-?mail)\b")
_WANTS_SEVERAL = re.compile(r"(?i)\b(?:are|were|all|list|steps|on the|in the)\b|\b(?:which|what) \w+s\b")

# The chance that the answer is in these, beside that of the passage itself.
_IN_CHILDREN, _IN_THE_LIST, _IN_A_LIST_OF_ONE, _IN_THE_NEXT = 0.4, 0.4, 0.15, 0.12


class Part(NamedTuple):
    """Some words that a quote may have."""

    block: StoredBlock
    lines: tuple[int, int]
    order: int  # among the block's sentences
    text: str
    chance: float  # that they hold the answer, if the passage does


@dataclass
class Quote:
    """A passage that was found, and the parts of it and around it that were chosen."""

    hit: Hit
    chance: float
    offers: list[list[Part]]  # each is taken whole, and the first before any other
    parts: list[Part] = field(default_factory=list)

    @property
    def lines(self) -> tuple[int, int]:
        return min(part.lines[0] for part in self.parts), max(part.lines[1] for part in self.parts)

    @property
    def text(self) -> str:
        """Its parts in the note's order. A gap is an ellipsis, and list items stand apart."""
        text, last = "", None
        for part in sorted(self.parts, key=lambda part: (part.lines, part.order)):
            is_same_block = last is not None and last.block == part.block
            skips = part.order > (last.order + 1 if last and is_same_block else 0)
            gap = " " if is_same_block or not last else " • " if part.block.kind == "item" else " ¶ "
            text, last = text + gap + ("… " if skips else "") + part.text, part
        return text.strip()


class Quoter:
    """Cuts the passages of one search into parts, and takes those that are worth their characters."""

    def __init__(self, search: Search, scorer: Scorer, meaning: Meaning | None) -> None:
        self._search, self._around, self._scorer, self._meaning = search, search.around, scorer, meaning
        self._keeps_addresses = bool(_WANTS_AN_ADDRESS.search(scorer.question.text))
        self._lines, self._reads_left = search.statements.lines, _MOST_READ

    def quotes(self, found: Sequence[Ranked], sources: Sequence[Source], room: int, least: float) -> list[Quote]:
        """The facts' sources and the best passage, and then all that adds the chance `least` with each character."""
        by_block = {each.block: each for each in found}
        blocks = dict.fromkeys(filter(None, map(self._search.block_at, sources)))
        cited = [by_block.get(block) or Ranked(block, 0, None, False) for block in blocks]
        chances = dict.fromkeys(cited, 0.3) | _chances(found, by_meaning=self._meaning is not None)
        quotes = [self._quote(each, chance, sources) for each, chance in chances.items()]
        for quote in quotes[: len(cited) or 1]:
            room -= self._take(quote, quote.offers[0], quotes, math.inf)
        while waiting := [(q, offer) for q in quotes for offer in (q.offers if q.parts else q.offers[:1])]:
            quote, offer = max(waiting, key=lambda pair: _worth(*pair))
            if _worth(quote, offer) < least:
                break
            room -= self._take(quote, offer, quotes, room)
        return [quote for quote in quotes if quote.parts]

    def _take(self, quote: Quote, offer: list[Part], quotes: list[Quote], room: float) -> int:
        """Adds what is new of an offer to its quote, if it fits, and gives its cost."""
        quote.offers.remove(offer)
        taken = {(part.block.row, part.order) for each in quotes for part in each.parts}
        parts = [part for part in offer if (part.block.row, part.order) not in taken]
        is_new = quote.parts or (parts and _words_in(parts) not in [_words_in(other.parts) for other in quotes])
        if is_new and (cost := _cost(quote, parts)) <= room:
            quote.parts += parts
            return cost
        if not quote.parts:
            quote.offers.clear()
        return 0

    def _quote(self, found: Ranked, chance: float, sources: Sequence[Source]) -> Quote:
        return Quote(self._search.hit(found, self._scorer), chance, list(self._offers(found.block, sources)))

    def _offers(self, block: StoredBlock, sources: Sequence[Source]) -> Iterator[list[Part]]:
        own, children = self._sentences(block), self._whole(self._around.children(block), _IN_CHILDREN)
        stated = " ".join(readable(source.quote) for source in sources if source.lines[0] >= own[0].lines[0])
        first, *others = sorted(own, key=lambda part: (part.text not in stated, -part.chance))
        is_short = len(first.text) <= _SHORT
        parent = self._around.parent(block) if is_short and len(own) == 1 else None
        above = self._whole([parent], 0.05, from_end=True) if parent else []
        if block.kind == "heading":  # it is shown as the heading of what follows
            yield children or own
            return
        is_brief = sum(len(part.text) for part in children) <= _ENTRY
        leads_on = children and first == own[-1] and (block.kind == "paragraph" or is_brief)
        yield [*above, first, *(children if leads_on else ())]
        yield from ([part] for part in others)
        if children and not leads_on:
            yield (
                children
                if block.kind == "item"
                else [own[-1], *self._whole(self._around.children(block), _IN_CHILDREN / 2)]
            )
        entries = [each for each in self._around.siblings(block) if each != block]
        if entries and len(first.text) <= _ENTRY:
            several = _WANTS_SEVERAL.search(self._scorer.question.text)
            yield self._whole(entries, _IN_THE_LIST if several else _IN_A_LIST_OF_ONE)
        elif not children and (following := self._around.following(block)):
            yield self._whole([following], _IN_THE_NEXT)

    def _sentences(self, block: StoredBlock) -> list[Part]:
        text = self._text(block)
        sentences = [text] if len(text) <= _SHORT else _pieces(text)
        if len(sentences) == 1:
            return [Part(block, self._lines(block), 0, sentences[0], 1)]
        scores = [4 * self._scorer.worth(sentence) for sentence in sentences]
        likeliest = sorted(range(len(sentences)), key=lambda n: -scores[n])[: min(self._reads_left, 6)]
        if (
            self._meaning
            and len(likeliest) > 1
            and (read := self._meaning.relevance([sentences[n] for n in likeliest]))
        ):
            self._reads_left -= len(read)
            scores = [score / 2 for score in scores]
            for n, value in zip(likeliest, read, strict=True):
                scores[n] += (value - min(read)) / 2
        odds = [math.exp(score - max(scores)) for score in scores]
        # An answer often stands next to the sentence that has the question's words.
        odds = [
            own + 0.2 * (before + after / 2)
            for before, own, after in zip([0, *odds], odds, [*odds[1:], 0], strict=False)
        ]
        lines = self._lines(block)
        return [Part(block, lines, n, sentence, odds[n] / sum(odds)) for n, sentence in enumerate(sentences)]

    def _whole(self, blocks: Sequence[StoredBlock], chance: float, from_end: bool = False) -> list[Part]:
        """As many of the blocks as a short list has room for. They share the chance."""
        parts, room = list[Part](), _LIST
        for block in blocks:
            pieces = _pieces(self._text(block))
            order = len(pieces) - 1 if from_end else 0
            text = shortened(pieces[order], _SHORT if from_end else _LONGEST_PART)
            if (room := room - len(text)) < 0 and parts:
                break
            parts.append(Part(block, self._lines(block), order, text, 0))
        return [part._replace(chance=chance / len(parts)) for part in parts]

    def _text(self, block: StoredBlock) -> str:
        return on_one_line(block.text) if block.kind == "code" else readable(block.text, self._keeps_addresses)


def _chances(found: Sequence[Ranked], by_meaning: bool) -> dict[Ranked, float]:
    """Each passage's chance of holding the answer. One that was put before another has no less than that."""
    odds = [each.score ** (0.7 if by_meaning else 6) for each in found]
    odds = [max(odds[n:]) for n in range(len(odds))]
    return {each: own / (sum(odds) or 1) for each, own in zip(found, odds, strict=True)}


def _pieces(text: str) -> list[str]:
    """Sentences, of which a very long one is cut at spaces."""
    cut = re.compile(rf"\S.{{0,{_LONGEST_PART - 1}}}(?!\S)|\S{{1,{_LONGEST_PART}}}")
    return [piece for sentence in sentences_of(text[:20_000]) for piece in cut.findall(sentence)] or [text]


def _cost(quote: Quote, parts: list[Part]) -> int:
    return sum(len(part.text) + 3 for part in parts) + (0 if quote.parts else _CITATION)


def _worth(quote: Quote, offer: list[Part]) -> float:
    return quote.chance * sum(part.chance for part in offer) / max(_cost(quote, offer), 1)


def _words_in(parts: list[Part]) -> list[str]:
    return written_words(" ".join(part.text for part in parts))
