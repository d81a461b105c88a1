"""Finds the blocks that match a question, and makes hits of them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Literal, NamedTuple, Protocol

from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.ordering import Ordering
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.statements import Statements
from erstwhile_graph.queries.surroundings import Surroundings
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Hit, Hits, Method, Repeats, Replacement, Source
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.ranking import Match, first_scores, last_scores, timeliness
from erstwhile_graph.search.readable import readable, sentences_of, wording_of
from erstwhile_graph.search.scoring import NEIGHBOURS, Question, Scorer, lent
from erstwhile_graph.store.block_lookup import BlockLookup, Narrowing
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.times import DAY, Instant, When

_CANDIDATES, _WITH_MEANING = 36, 108  # at the least, and four times as many for as long as they give too few hits
_WITH_NEIGHBOURS = 3  # one candidate in so many is scored again with the blocks around it
_RERANKED, _LONGEST_RERANKED = 32, 420  # blocks, and characters of each
_SHORT_PERIOD = 31 * DAY  # of which all text is a candidate
_CHILDREN, _LONGEST_BESIDE = 5, 200  # of a hit, and characters of each


class Meaning(Protocol):
    """What the models make of one question."""

    def nearest(self, limit: int, lookup: BlockLookup) -> list[int]: ...

    def nearness(self, rows: Iterable[int]) -> Mapping[int, float]:
        """For those that have a vector: 0 if unrelated, and about 1 if alike."""

    def relevance(self, passages: Sequence[str]) -> list[float] | None:
        """The log-odds that each passage answers the question. None with no reranker."""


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
        self.presenter, self._narrowing, self._as_of = Presenter(view), narrowing, narrowing.as_of
        ends = narrowing.as_of, narrowing.period[1] if narrowing.period else None
        self._until = min((end for end in ends if end is not None), default=None)
        self.statements = Statements(self.presenter)
        self.around = Surroundings(self.lookup, None if view.filter.known_at == LATEST else self.statements.lines)
        self._relevance: dict[StoredBlock, float] = {}

    def scorer(self, question: Question) -> Scorer:
        return Scorer(question, {term: self.lookup.blocks_with(term) for term in question.terms}, self.lookup.size())

    def ranked(self, scorer: Scorer, limit: int, offset: int, method: Method, meaning: Meaning | None) -> Hits:
        best = self.best(scorer, offset + limit + 1, method, meaning)
        hits = (self.hit(found, scorer) for found in best[offset : offset + limit])
        has_more = len(best) > offset + limit
        return Hits(hits, None if has_more else len(best), has_more, method)

    def best(self, scorer: Scorer, wanted: int, method: Method, meaning: Meaning | None) -> list[Ranked]:
        """The first `wanted` blocks. A wider round only adds to the end, so that pages neither repeat nor skip one."""
        breadth = _WITH_MEANING if meaning else _CANDIDATES
        ranking: dict[StoredBlock, Ranked] = {}
        while True:
            by_words, others, may_be_more = self._candidates(scorer, breadth, method, meaning)
            matches = self._matches(by_words, others, scorer, breadth, method, meaning)
            scores = first_scores(matches, scorer.question) if meaning else self._by_words(matches, scorer.question)
            repeats = self.around.repeats({b: self._standing(b, score, ranking) for b, score in scores.items()})
            for repeat in (repeat for group in repeats.values() for repeat in group):
                del scores[repeat], matches[repeat]
            if meaning:
                scores = {b: math.exp(score) for b, score in self._reranked(scores, matches, scorer, meaning).items()}
            ordered = Ordering(
                scores=scores,
                scorer=scorer,
                statements=self.statements,
                lookup=self.lookup,
                as_of=self.presenter.view.as_of,
                by_meaning=meaning is not None,
                is_partial=may_be_more,
            )
            left_out = {repeat for group in repeats.values() for repeat in group}.union(ranking)
            fresh = (block for block in ordered if block not in left_out and self._is_of_the_time(block))
            room = min(wanted, breadth // 2) if may_be_more else wanted
            for block in islice(filter(partial(_adds_to, ranking), fresh), room - len(ranking)):
                ranking[block] = Ranked(block, scores.get(block, 0), self._relevance.get(block), block in repeats)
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
        count, first, last = self.lookup.dates_of(block) if found.is_repeated else (0, "", "")
        return replace(
            self._hit(block, "words" if scorer.matched(block) else "meaning" if scorer.counts else "filters"),
            parent=parent and shortened(parent.text.strip(), _LONGEST_BESIDE),
            children=[shortened(child.text, _LONGEST_BESIDE) for child in self.around.children(block)[:_CHILDREN]],
            repeats=Repeats(count=count, first=When(first), last=When(last)) if count > 1 else None,
        )

    def block_at(self, source: Source) -> StoredBlock | None:
        """The block that holds a line of a fact that was shown, unless an edit took that out."""
        note, line = self.presenter.notes[source.path], source.lines[0]
        is_past = self.presenter.view.filter.known_at != LATEST
        blocks = self.lookup.in_note(note) if is_past else self.lookup.at_lines([(note, line)])
        holding = (block for block in blocks if (lines := self.statements.lines(block))[0] <= line <= lines[1])
        return None if source.removed_at else next(holding, None)

    def _candidates(
        self, scorer: Scorer, breadth: int, method: Method, meaning: Meaning | None
    ) -> tuple[set[int], set[int], bool]:
        """The rows that have the question's words, those that count without them, and whether there may be more."""
        by_words, others, may_be_more = set[int](), set[int](), False
        lookups, period = [self.lookup], scorer.question.period
        if period:  # or what is said more often at other times would crowd that time out
            length = max(period[1] - period[0], DAY)
            lookups.append(self._within(period[0] - 4 * length, period[1] + length))
            if length <= _SHORT_PERIOD or not scorer.counts:
                others = self._within(period[0], period[1] - 1).of_the_period(breadth)
                may_be_more = len(others) == breadth
        for lookup in lookups if scorer.counts else ():
            rows, is_cut = lookup.matching(scorer.counts, breadth) if method != "semantic" else (set(), False)
            nearest = meaning.nearest(breadth, lookup) if meaning else []
            by_words, others = by_words | rows, others.union(nearest)
            may_be_more |= is_cut or len(nearest) == breadth
        return by_words, others, may_be_more

    def _within(self, start: Instant, end: Instant) -> BlockLookup:
        first, last = self._narrowing.period or (start, end)
        narrowing = replace(self._narrowing, period=(max(start, first), min(end, last)))
        return BlockLookup(self.lookup.db, self.presenter.view.filter, narrowing)

    def _matches(
        self, rows: set[int], others: set[int], scorer: Scorer, breadth: int, method: Method, meaning: Meaning | None
    ) -> dict[StoredBlock, Match]:
        def matched(around: Mapping[StoredBlock, list[StoredBlock]]) -> dict[StoredBlock, Match]:
            by_words = {b: 0.0 if method == "semantic" else scorer.score(b, near) for b, near in around.items()}
            best, alike = (
                max(by_words.values(), default=0) or 1,
                meaning.nearness(b.row for b in around) if meaning else {},
            )

            def match(block: StoredBlock, words: float) -> Match:
                if block.row not in alike:  # what was just written must not lose for want of a vector
                    return Match(words, 0.8 * words, 0.3 * words)
                borrowed = (lent(other, block) * alike.get(other.row, 0) for other in around[block])
                return Match(words, alike[block.row], max(borrowed, default=0))

            return {b: match(b, words / best) for b, words in by_words.items() if words or b.row in others}

        blocks = self.lookup.get(rows | others)
        alone = matched({block: [] for block in blocks})
        if len(scorer.counts) < 2 and meaning is None:  # then a neighbour has nothing to lend
            return alone
        scores = first_scores(alone, scorer.question) if meaning else self._by_words(alone, scorer.question)
        leading = sorted(scores, key=lambda block: (-scores[block], -block.row))[: breadth // _WITH_NEIGHBOURS]
        at = {(block.note, block.place): block for block in blocks}
        beside = {(block.note, block.place + step) for block in leading for step in NEIGHBOURS}
        at |= {(block.note, block.place): block for block in self.lookup.at_places(beside - at.keys())}
        blocks += at.values()
        return matched({b: [near for step in NEIGHBOURS if (near := at.get((b.note, b.place + step)))] for b in blocks})

    @staticmethod
    def _by_words(matches: Mapping[StoredBlock, Match], question: Question) -> dict[StoredBlock, float]:
        """Without meaning, only a time that the question names changes the order."""
        if not question.period:
            return {block: match.words for block, match in matches.items()}
        return {
            b: (matches[b].words + 0.5) * math.exp(timely / 5) for b, timely in timeliness(matches, question).items()
        }

    def _standing(self, block: StoredBlock, score: float, given: Mapping[StoredBlock, Ranked]) -> float:
        """Of a line's repeats, one that was given stays, and one from after `as_of` comes last."""
        is_later = self._until is not None and block.starts is not None and block.starts > self._until
        return math.inf if block in given else -math.inf if is_later else score

    def _reranked(
        self, scores: dict[StoredBlock, float], matches: Mapping[StoredBlock, Match], scorer: Scorer, meaning: Meaning
    ) -> dict[StoredBlock, float]:
        if not self._relevance:  # a wider round adds only what is unlikely
            leading = sorted(scores, key=lambda block: (-scores[block], -block.row))[:_RERANKED]
            found = meaning.relevance([wording_of(block.context, _window(block, scorer)) for block in leading])
            if found is None:
                return scores
            self._relevance = dict(zip(leading, found, strict=True))
        stating = set(filter(self.statements.has_claims, self._relevance))
        return last_scores(matches, scorer.question, self._relevance, stating)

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


def _window(block: StoredBlock, scorer: Scorer) -> str:
    """The sentences of a long block that have most of the question's words."""
    text = readable(block.text)
    if len(text) <= _LONGEST_RERANKED:
        return text
    sentences = sentences_of(text)[:200]
    windows = (" ".join(sentences[first : first + 8])[:_LONGEST_RERANKED] for first in range(len(sentences)))
    return max(windows, key=scorer.worth)
