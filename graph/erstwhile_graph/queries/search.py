"""Finds the blocks that match a query, and puts what is current before what it replaced."""

from bisect import insort
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Literal, Protocol

from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.statements import BlockStatus, Statements
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Hit, Hits, Method, Replacement
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.search.scoring import NEIGHBOURS, Question, Scorer, differ_in_value, edge_terms, lent, rarity
from erstwhile_graph.store.block_lookup import BlockLookup, Narrowing
from erstwhile_graph.times import MIN_INSTANT, Instant, When

_OUTDATED = 0.7  # of its score, which an outdated block keeps
_ALIKE_IN_A_NOTE = 4  # hits with the same terms, after which meaning alone adds no more
_SOUGHT_FURTHER = 2  # for so many dated blocks, restatements are also sought beyond the candidates
_MOST_RESTATEMENTS = 20  # that such a search looks at
_CANDIDATES = 36  # at the least, and four times as many for as long as they give too few hits
_WITH_NEIGHBOURS = 3  # one candidate in so many is scored again with the blocks around it
_MEANING = 0.5  # its weight beside that of words


@dataclass(kw_only=True)
class Ordering:
    """Yields scored blocks in the order of their hits. Facts are looked up only for a block whose turn has come."""

    scores: Mapping[StoredBlock, float]
    scorer: Scorer
    statements: Statements
    lookup: BlockLookup
    as_of: Instant
    by_meaning: bool
    is_partial: bool  # more blocks match than were scored

    def __post_init__(self) -> None:
        self._scores = {block.row: score for block, score in self.scores.items()}
        self._waiting = sorted(self.scores, key=self._merit)
        self._given: set[int] = set()
        self._demoted: set[int] = set()
        self._further = _SOUGHT_FURTHER if self.is_partial else 0

    def __iter__(self) -> Iterator[StoredBlock]:
        shown: dict[int, list[frozenset[str]]] = {}  # for each note, the terms that its hits matched
        while self._waiting:
            block = self._waiting.pop()
            if block.row in self._given or self._adds_nothing(block, shown.get(block.note, [])):
                continue
            for due in self._with_its_betters(block):
                if due.row not in self._given:
                    self._given.add(due.row)
                    if due.kind != "heading":
                        shown.setdefault(due.note, []).append(self.scorer.matched(due))
                    yield due

    def _with_its_betters(self, block: StoredBlock) -> Iterator[StoredBlock]:
        status = self.statements.of(block)
        if block.row not in self._demoted:
            yield from self._corrections(status) if status.outdated else ()
            yield from self._restatements(block)
        if status.outdated and block.row not in self._demoted:
            self._demoted.add(block.row)
            self._scores[block.row] *= _OUTDATED
            insort(self._waiting, block, key=self._merit)
        else:
            yield block

    def _corrections(self, status: BlockStatus) -> list[StoredBlock]:
        """The blocks that state what replaced it, or that it ended. One may match too poorly to be a candidate."""
        places = self.statements.places_that_correct(status)
        notes, facts = {note for note, _ in places}, status.replaced_by or {fact.id for fact in status.ended}
        matching = [other for other in self.lookup.at_lines(places) if self.by_meaning or self.scorer.matched(other)]
        others = {other.row: other for other in (*matching, *self._waiting) if other.note in notes}
        stating = (
            other
            for other in others.values()
            if other.row not in self._given
            and not (its := self.statements.of(other)).outdated
            and not its.facts.keys().isdisjoint(facts)
        )
        of_successor = [other for other in self._waiting if other.note in status.successors][-1:]
        said = {(held.placed.tracked.note, held.placed.lines[0]) for held in filter(None, [status.replacing])}
        replacing = [other for other in self.lookup.at_lines(said) if self.by_meaning or self.scorer.matched(other)]
        return [*replacing, *of_successor, *sorted(stating, key=self._merit, reverse=True)]

    def _restatements(self, block: StoredBlock) -> list[StoredBlock]:
        """The later blocks that say the same with another value, newest first. Where they gave facts, those decide."""
        starts, own = block.starts, self.scorer.own_terms(block)
        if starts is None or block.kind == "heading" or not (own or self.by_meaning):
            return []
        matched, others = self.scorer.matched(block), self._waiting
        if self._further and own:
            self._further -= 1
            period = starts, self.as_of
            others = [*others, *self.lookup.newest_with(matched, edge_terms(block.text), period, _MOST_RESTATEMENTS)]
        later = (
            other
            for other in others
            if other.starts is not None
            and starts < other.starts <= self.as_of
            and other.row not in self._given
            and own.keys() <= self.scorer.own_terms(other).keys()
            and matched <= self.scorer.matched(other)
            and differ_in_value(block.text, other.text, own)
            and not self.statements.of(other).outdated
        )
        return sorted(later, key=lambda other: (other.starts, self._merit(other)), reverse=True)

    def _adds_nothing(self, block: StoredBlock, shown: list[frozenset[str]]) -> bool:
        """Every block of a note matches its title, and one is enough to show that."""
        matched = self.scorer.matched(block)
        if not matched or self.scorer.own_terms(block) or block.kind == "memory":  # a memory has a title of its own
            return False
        return sum(matched <= terms for terms in shown) >= (_ALIKE_IN_A_NOTE if self.by_meaning else 1)

    def _merit(self, block: StoredBlock) -> tuple[float, int, bool, int, str]:
        """Of equals, the newer wins, and then the one nearer the top of its note's body."""
        starts = MIN_INSTANT if block.starts is None else block.starts
        return self._scores.get(block.row, 0), starts, block.kind != "field", -block.place, block.context


class Similarity(Protocol):
    """How near in meaning the blocks are to the query."""

    def nearest(self, limit: int) -> list[int]: ...

    def of(self, rows: Iterable[int]) -> Mapping[int, float]:
        """For those that have a vector: 0 if unrelated, and about 1 if alike."""


class Search:
    """One search of a view: ranked by a question, or listed by its filters alone."""

    def __init__(self, view: View, narrowing: Narrowing) -> None:
        self.lookup = BlockLookup(view.db, view.filter, narrowing)
        self._presenter, self._as_of = Presenter(view), narrowing.as_of
        ends = narrowing.as_of, narrowing.period[1] if narrowing.period else None
        self._until = min((end for end in ends if end is not None), default=None)
        self._statements = Statements(self._presenter)

    def ranked(
        self, question: Question, limit: int, offset: int, method: Method, similarity: Similarity | None
    ) -> Hits:
        size = self.lookup.size()
        counts = {term: self.lookup.blocks_with(term) for term in question.terms}
        scorer = Scorer(question, {term: rarity(count, size) for term, count in counts.items()})
        wanted, breadth = offset + limit + 1, _CANDIDATES
        uses_words = bool(counts) and method != "semantic"
        ranking: dict[int, StoredBlock] = {}
        while True:
            # A wider round only adds to the end, so that pages neither repeat a hit nor skip one.
            rows, may_be_more = self.lookup.matching(counts, breadth) if uses_words else (set(), False)
            nearest = similarity.nearest(breadth) if similarity else []
            may_be_more |= len(nearest) == breadth
            scores = self._scores(rows, set(nearest), scorer, breadth, method, similarity)
            ordered = Ordering(
                scores=scores,
                scorer=scorer,
                statements=self._statements,
                lookup=self.lookup,
                as_of=self._presenter.view.as_of,
                by_meaning=similarity is not None,
                is_partial=may_be_more,
            )
            fresh = (block for block in ordered if block.row not in ranking and self._is_of_the_time(block))
            room = min(wanted, breadth // 2) if may_be_more else wanted
            ranking |= {block.row: block for block in islice(fresh, room - len(ranking))}
            if len(ranking) == wanted or not may_be_more:
                break
            breadth *= 4
        shown = list(ranking.values())[offset : offset + limit]
        hits = (self._hit(block, "words" if scorer.matched(block) else "meaning") for block in shown)
        has_more = len(ranking) == wanted
        return Hits(hits, None if has_more else len(ranking), has_more, method)

    def listed(self, limit: int, offset: int) -> Hits:
        """The hits of a search with no query: each is as long a stretch of a note as passes the filters."""
        stretches = list(islice(self._stretches(), offset + limit + 1))
        has_more = len(stretches) > offset + limit
        hits = map(self._whole, stretches[offset : offset + limit])
        return Hits(hits, None if has_more else len(stretches), has_more)

    def _scores(
        self,
        rows: set[int],
        nearest: set[int],
        scorer: Scorer,
        breadth: int,
        method: Method,
        similarity: Similarity | None,
    ) -> dict[StoredBlock, float]:
        def scored(around: Mapping[StoredBlock, list[StoredBlock]]) -> dict[StoredBlock, float]:
            by_words = {b: 0.0 if method == "semantic" else scorer.score(b, near) for b, near in around.items()}
            if similarity is None:
                return by_words
            best, alike = max(by_words.values(), default=0) or 1, similarity.of(block.row for block in around)

            def by_meaning(block: StoredBlock) -> float:
                if block.row not in alike:  # what was just written must not lose for want of a vector
                    return by_words[block] / best
                borrowed = (lent(other, block) * alike.get(other.row, 0) for other in around[block])
                return alike[block.row] + max(borrowed, default=0)

            matching = (block for block in around if by_words[block] or block.row in nearest)
            return {block: by_words[block] / best + _MEANING * by_meaning(block) for block in matching}

        blocks = self.lookup.get(rows | nearest)
        alone = scored({block: [] for block in blocks})
        if scorer.has_one_term and similarity is None:  # then a neighbour has nothing to lend
            return {block: score for block, score in alone.items() if score > 0}
        leading = sorted(alone, key=lambda block: (-alone[block], -block.row))[: breadth // _WITH_NEIGHBOURS]
        at = {(block.note, block.place): block for block in blocks}
        beside = {(block.note, block.place + step) for block in leading for step in NEIGHBOURS}
        at |= {(block.note, block.place): block for block in self.lookup.at_places(beside - at.keys())}
        around = {
            block: [near for step in NEIGHBOURS if (near := at.get((block.note, block.place + step)))]
            for block in (*blocks, *at.values())
        }
        return {block: score for block, score in scored(around).items() if score > 0}

    def _is_of_the_time(self, block: StoredBlock) -> bool:
        """A later line counts if it tells of `as_of`, and an undated one unless all that it states began later."""
        if self._statements.state_of(block) not in ("current", "superseded", "rejected"):
            return False
        if self._until is None:
            return True
        status = self._statements.of(block)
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
        status, path = self._statements.of(block), self._presenter.revision_of(block.note).path
        title, heading, _ = block.context.split("\n", 2)
        return Hit(
            path=path,
            lines=self._statements.lines(block),
            text=block.text,
            title=title,
            heading=heading or None,
            folder=path.rpartition("/")[0],
            date=When(block.date) if block.date and not status.undated else None,
            matched=matched,
            outdated=status.outdated,
            replaced_by=[self._presenter.fact(fact) for fact in status.replaced_by.values()],
            replaced_by_memory=self._replacement(status.replacing) if status.replacing else None,
            facts=[self._presenter.fact(fact) for fact in status.facts.values()],
        )

    def _replacement(self, held: Held) -> Replacement:
        path = self._presenter.revision_of(held.placed.tracked.note).path
        return Replacement(fact_id=held.memory.id, text=held.memory.text, path=path, line=held.placed.lines[0])


def by_folder(hits: Hits) -> Hits:
    """Groups hits by folder, with the folder of the best hit first."""
    folders = list(dict.fromkeys(hit.folder for hit in hits))
    hits.sort(key=lambda hit: folders.index(hit.folder))
    return hits
