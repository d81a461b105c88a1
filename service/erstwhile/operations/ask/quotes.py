"""Chooses the words of a short reply: whatever is likeliest to hold the answer for its length."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from erstwhile.operations.ask.parts import SHORT, Cutter, Part
from erstwhile_graph.queries.matching import Meaning
from erstwhile_graph.queries.search import Ranked, Search
from erstwhile_graph.queries.surroundings import leads_on
from erstwhile_graph.records import Hit, Source
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.readable import readable
from erstwhile_graph.search.scoring import Scorer

_NEW_NOTE, _NEW_PLACE = 70, 25  # characters of a citation, about
_CITED = 0.3  # the chance of a fact's own line, if search gave it none


class Quote(NamedTuple):
    """Parts that follow one another in a note."""

    parts: list[Part]
    lines: tuple[int, int]
    hits: dict[StoredBlock, Hit]  # of the passages among them that were found; there is at least one
    goes_on: bool  # its last block or its list does
    outer_heading: str
    columns: str  # the head of a table of which it has rows


class Quoter:
    """Takes parts of the passages that were found, one by one, while they are worth their characters."""

    def __init__(self, search: Search, scorer: Scorer, meaning: Meaning | None) -> None:
        self._search, self._scorer, self._meaning = search, scorer, meaning
        self._cutter = Cutter(search, scorer, meaning)
        self._hit = cache(partial(search.hit, scorer=scorer))  # a reply that is too long is written again
        self._chances: dict[Part, float] = defaultdict(float)
        self._next: dict[Part, Part] = {}
        self._previous: dict[Part, Part] = {}
        self._seeds: dict[Part, Ranked] = {}  # where a quote may begin
        self._taken: dict[Part, None] = {}

    def choose(self, found: Sequence[Ranked], sources: Sequence[Source], room: int, least: float) -> None:
        """Takes the facts' lines or else the best passage, and then all that adds the chance `least` a character."""
        by_block = {each.block: each for each in found}
        cited = {block: source for source in sources if (block := self._search.block_at(source))}
        chances = _chances(found, by_meaning=self._meaning is not None)
        for block in cited:
            chances.setdefault(block, _CITED)
        first = {block: self._offer(by_block.get(block) or Ranked(block), chance) for block, chance in chances.items()}
        stating = [self._stating(block, source) or first[block] for block, source in cited.items()]
        sure = list(filter(None, stating or first.values()))[: len(cited) or 1]
        later = self._later(found, sure)
        for part in filter(None, [*sure, first.get(later) if later else None]):
            room -= self._take(part)
        while waiting := [part for part in self._open() if self._cost(part) <= room]:
            part = max(waiting, key=lambda each: self._chances[each] / self._cost(each))
            if self._chances[part] / self._cost(part) < least:
                break
            room -= self._take(part)

    def drop_last(self) -> bool:
        """Gives back the part that was taken last, unless it is the only one."""
        return len(self._taken) > 1 and bool(self._taken.popitem())

    def quotes(self) -> Iterator[Quote]:
        """What was taken, the best first."""
        given, lines = set[Part](), self._search.statements.lines
        for part in self._taken:
            if part in given:
                continue
            run = [part]
            while (before := self._previous.get(run[0])) in self._taken:
                run.insert(0, before)
            while (after := self._next.get(run[-1])) in self._taken:
                run.append(after)
            given.update(run)
            last, outer = run[-1].block, self._search.around.outer_heading(part.block)
            is_cut = after is not None and (after.order > 0 or after.block.kind == last.kind != "paragraph")
            found = [self._seeds[each] for each in run if each in self._seeds] or [Ranked(part.block)]
            hits = {each.block: self._hit(each) for each in dict.fromkeys(found)}
            span = lines(run[0].block)[0], lines(last)[1]
            heads = (self._search.statements.table_head(each.block) for each in run if each.block.kind == "row")
            labels = readable(outer.text if outer else ""), readable(next(heads, None) or "")
            yield Quote(run, span, hits, is_cut or leads_on(last), *labels)

    def _offer(self, found: Ranked, chance: float) -> Part | None:
        """Adds a passage's chance to its parts, and gives the likeliest. For a heading, that is what follows it."""
        parts = self._cutter.around(found.block)
        own = [part for part in parts if part.block == found.block] or list(parts)[:1]
        if not own:
            parts = dict.fromkeys(own := self._cutter.parts_of(found.block), 1)
        for part, share in parts.items():
            self._chances[part] += chance * share
        for part, following in pairwise(parts):
            self._next[part], self._previous[following] = following, part
        for part in own:
            self._seeds.setdefault(part, found)
        return max(own, key=parts.__getitem__, default=None)

    def _stating(self, block: StoredBlock, source: Source) -> Part | None:
        quote = readable(source.quote)
        stating = [part for part in self._cutter.parts_of(block) if part.text in quote or quote in part.text]
        return max(stating, key=self._chances.__getitem__, default=None)

    def _later(self, found: Sequence[Ranked], sure: list[Part]) -> StoredBlock | None:
        """Asked about now, the best later passage with the rarest word of the first one: it may have overtaken that."""
        scorer, said = self._scorer, [part.block.starts for part in sure if part.block.starts is not None]
        if not (scorer.question.is_now and said and (terms := scorer.own_terms(sure[0].block))):
            return None
        rarest = min(terms, key=lambda term: (scorer.counts[term] < 2, scorer.counts[term]))
        later = (each.block for each in found if max(said) < (each.block.starts or 0) <= scorer.question.present)
        return next((block for block in later if rarest in scorer.own_terms(block)), None)

    def _open(self) -> Iterator[Part]:
        said = set(map(_gist, self._taken))
        beside = (links.get(part) for part in self._taken for links in (self._next, self._previous))
        seeds = (part for part in self._seeds if _gist(part) not in said)
        return (part for part in (*seeds, *beside) if part and part not in self._taken)

    def _cost(self, part: Part) -> int:
        if self._next.get(part) in self._taken or self._previous.get(part) in self._taken:
            return len(part.text) + 3
        return len(part.text) + (_NEW_PLACE if any(t.block.note == part.block.note for t in self._taken) else _NEW_NOTE)

    def _take(self, part: Part) -> int:
        """An item is taken with the lines that it stands under, which may turn its sense."""
        cost = 0 if part in self._taken else self._cost(part)
        self._taken[part] = None
        if parent := self._search.around.parent(part.block):
            cost += sum(map(self._take, self._cutter.parts_of(parent)[-1:]))
        return cost


def _gist(part: Part) -> object:
    """What a repeat has in common. A few words say the same only with no date, and under the same title and heading."""
    if len(part.text) > SHORT / 2:
        return part.text
    title, heading, rest = part.block.context.split("\n", 2)
    return part if part.block.date else (part.text, title, heading, rest.rpartition(" | ")[2])  # the last is its parent


def _chances(found: Sequence[Ranked], by_meaning: bool) -> dict[StoredBlock, float]:
    """Each passage's chance of holding the answer. One that was put before another has no less than that."""
    odds = [each.score ** (0.9 if by_meaning else 6) for each in found]
    odds = [max(odds[n:]) for n in range(len(odds))]
    return {each.block: own / (sum(odds) or 1) for each, own in zip(found, odds, strict=True)}
