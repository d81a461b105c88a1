"""Finds the blocks that match a question, and makes hits of them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Literal, NamedTuple

from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.queries.matching import Matcher, Meaning
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.ordering import Ordering
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.statements import Statements
from erstwhile_graph.queries.surroundings import Surroundings
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Hit, Hits, Method, Repeats, Replacement, Source
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.scoring import Question, Scorer
from erstwhile_graph.store.block_lookup import BlockLookup, Narrowing
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.times import When

_CANDIDATES = 36  # at the least, and four times as many for as long as they give too few hits
_RERANKED = 32  # blocks
_CHILDREN, _LONGEST_BESIDE = 5, 200  # of a hit, and characters of each


class Ranked(NamedTuple):
    """A block that was found."""

    block: StoredBlock
    score: float = 0  # above 0. With meaning, it is in proportion to the odds that the block has the answer.
    relevance: float | None = None  # as the reranker gave it
    is_repeated: bool = False


class Search:
    """One search of a view: ranked by a question, or listed by its filters alone."""

    def __init__(self, view: View, narrowing: Narrowing) -> None:
        self.lookup = BlockLookup(view.db, view.filter, narrowing)
        self.presenter, self._as_of = Presenter(view), narrowing.as_of
        ends = narrowing.as_of, narrowing.period[1] if narrowing.period else None
        self._until = min((end for end in ends if end is not None), default=None)
        self.statements = Statements(self.presenter)
        self.around = Surroundings(self.lookup, None if view.filter.known_at == LATEST else self.statements.lines)

    def scorer(self, question: Question) -> Scorer:
        return Scorer(question, {term: self.lookup.blocks_with(term) for term in question.terms}, self.lookup.size())

    def ranked(self, scorer: Scorer, limit: int, offset: int, method: Method, meaning: Meaning | None) -> Hits:
        best = self.best(scorer, offset + limit + 1, meaning, _RERANKED, uses_words=method != "semantic")
        hits = (self.hit(found, scorer) for found in best[offset : offset + limit])
        has_more = len(best) > offset + limit
        return Hits(hits, None if has_more else len(best), has_more, method)

    def best(
        self, scorer: Scorer, wanted: int, meaning: Meaning | None, reranked: int, uses_words: bool = True
    ) -> list[Ranked]:
        """The first `wanted` blocks. A wider round only adds to the end, so that pages neither repeat nor skip one."""
        matcher = Matcher(self.lookup, scorer, meaning, uses_words)
        breadth = _CANDIDATES + 2 * reranked if meaning else _CANDIDATES
        ranking: dict[StoredBlock, Ranked] = {}
        while True:
            matches, may_be_more = matcher.matches(breadth)
            standing = {block: self._standing(block, s, ranking) for block, s in matcher.scores(matches).items()}
            repeats = self.around.repeats(standing)
            left_out = {repeat for group in repeats.values() for repeat in group}
            distinct = {block: match for block, match in matches.items() if block not in left_out}
            scores = matcher.reranked(distinct, self.statements, reranked)
            ordered = Ordering(
                scores=scores,
                scorer=scorer,
                statements=self.statements,
                lookup=self.lookup,
                as_of=self.presenter.view.as_of,
                by_meaning=meaning is not None,
                is_partial=may_be_more,
            )
            left_out.update(ranking)
            fresh = (block for block in ordered if block not in left_out and self._is_of_the_time(block))
            room = min(wanted, breadth // 2) if may_be_more else wanted
            for block in islice(filter(partial(_adds_to, ranking), fresh), room - len(ranking)):
                ranking[block] = Ranked(block, scores.get(block, 0), matcher.relevance.get(block), block in repeats)
            if len(ranking) == wanted or not may_be_more:
                return list(ranking.values())
            breadth *= 4

    def listed(self, limit: int, offset: int) -> Hits:
        """The hits of a search with no query: each is as long a stretch of a note as passes the filters."""
        stretches = list(islice(self._stretches(), offset + limit + 1))
        has_more = len(stretches) > offset + limit
        hits = map(self._whole, stretches[offset : offset + limit])
        return Hits(hits, None if has_more else len(stretches), has_more)

    def hit(self, found: Ranked, scorer: Scorer) -> Hit:
        """The record of a block that was found, with what stands around it."""
        block, parent = found.block, self.around.parent(found.block)
        above = self.statements.table_head(block) if block.kind == "row" else parent and parent.text
        children = islice(self.around.children(block), _CHILDREN)
        dates = self.around.dates_of(block) if found.is_repeated else []
        return replace(
            self._hit(block, "words" if scorer.matched(block) else "meaning" if scorer.counts else "filters"),
            parent=shortened(above.strip(), _LONGEST_BESIDE) if above else None,
            children=[shortened(child.text, _LONGEST_BESIDE) for child in children],
            repeats=Repeats(count=len(dates), first=When(dates[0]), last=When(dates[-1])) if dates[1:] else None,
        )

    def block_at(self, source: Source) -> StoredBlock | None:
        """The block that holds a line of a fact that was shown, unless an edit took that out."""
        note, line = self.presenter.notes[source.path], source.lines[0]
        is_past = self.presenter.view.filter.known_at != LATEST
        blocks = self.lookup.in_note(note) if is_past else self.lookup.at_lines([(note, line)])
        holding = (block for block in blocks if (lines := self.statements.lines(block))[0] <= line <= lines[1])
        return None if source.removed_at else next(holding, None)

    def _standing(self, block: StoredBlock, score: float, given: Mapping[StoredBlock, Ranked]) -> float:
        """Of a line's repeats, one that was given stays, and one from after `as_of` comes last."""
        is_later = self._until is not None and block.starts is not None and block.starts > self._until
        return math.inf if block in given else -math.inf if is_later else score

    def _is_of_the_time(self, block: StoredBlock) -> bool:
        """A later line counts if it tells of `as_of`, and an undated one unless all that it states began later."""
        if self.statements.state_of(block) not in ("current", "superseded", "rejected"):
            return False
        if self._until is None:
            return True
        status = self.statements.of(block)
        facts = status.facts.values()
        if block.starts is None or status.undated:
            return not facts or any(fact.window[0] <= self._until for fact in facts)
        if self._as_of is None or block.starts <= self._as_of:
            return True
        return any(fact.holds_at(self._as_of) for fact in facts) and not any(f.window[0] > self._as_of for f in facts)

    def _stretches(self) -> Iterator[list[StoredBlock]]:
        for note in self.lookup.notes_newest_first():
            blocks = [block for block in self.lookup.in_note(note) if self._is_of_the_time(block)]
            runs = groupby(enumerate(blocks), key=lambda numbered: numbered[1].place - numbered[0])
            yield from ([block for _, block in run] for _, run in runs)

    def _whole(self, stretch: list[StoredBlock]) -> Hit:
        parts = sorted((self._hit(block, "filters") for block in stretch), key=lambda part: part.lines)
        text, line = "", parts[0].lines[0]
        for part in parts:
            text, line = text + "\n" * (part.lines[0] - line) + part.text, part.lines[1]
        return replace(
            parts[0],
            lines=(parts[0].lines[0], line),
            text=text,
            date=next((part.date for part in parts if part.date), None),
            outdated=any(part.outdated for part in parts),
            replaced_by=list({fact.id: fact for part in parts for fact in part.replaced_by}.values()),
            replaced_by_memory=next(filter(None, (part.replaced_by_memory for part in parts)), None),
            facts=list({fact.id: fact for part in parts for fact in part.facts}.values()),
        )

    def _hit(self, block: StoredBlock, matched: Literal["words", "meaning", "filters"]) -> Hit:
        status, path = self.statements.of(block), self.presenter.revision_of(block.note).path
        title, heading, _ = block.context.split("\n", 2)
        return Hit(
            path=path,
            lines=self.statements.lines(block),
            text=block.text,
            title=title,
            heading=heading or None,
            folder=path.rpartition("/")[0],
            date=When(block.date) if block.date and not status.undated else None,
            matched=matched,
            outdated=status.outdated,
            replaced_by=[self.presenter.fact(fact) for fact in status.replaced_by.values()],
            replaced_by_memory=self._replacement(status.replacing) if status.replacing else None,
            possibly_outdated_by=self._replacement(status.updating) if status.updating else None,
            facts=[self.presenter.fact(fact) for fact in status.facts.values()],
        )

    def _replacement(self, held: Held) -> Replacement:
        path = self.presenter.revision_of(held.placed.tracked.note).path
        return Replacement(fact_id=held.memory.id, text=held.memory.text, path=path, line=held.placed.lines[0])


def _adds_to(given: Iterable[StoredBlock], block: StoredBlock) -> bool:
    """A heading adds nothing after a hit that stands beneath it."""
    return block.kind != "heading" or not any(b.note == block.note and b.context == block.context for b in given)


def by_folder(hits: Hits) -> Hits:
    """Groups hits by folder, with the folder of the best hit first."""
    folders = list(dict.fromkeys(hit.folder for hit in hits))
    hits.sort(key=lambda hit: folders.index(hit.folder))
    return hits
