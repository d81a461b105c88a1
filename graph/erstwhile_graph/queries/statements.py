"""What the lines of a block state, and whether that still holds."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from erstwhile_graph.model import Claim, Naming, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.blame import decisions_against
from erstwhile_graph.queries.memories import Held, Memories, State
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import Resolution, ResolvedFact
from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.store.claims import LATEST, Placed
from erstwhile_graph.store.lifetimes import lines_at
from erstwhile_graph.traversal import reachable

# Nearly every note fails this, which is far cheaper than resolving its subject.
_MAY_BE_SUPERSEDED = f"""
    SELECT page.subject FROM claims page INDEXED BY claims_by_note
    WHERE page.note = :note AND page.predicate = '{Naming.PAGE}'
        AND page.known_from <= :known_at AND page.known_to > :known_at AND EXISTS (
            SELECT 1 FROM claims name INDEXED BY claims_by_subject
            JOIN claims c INDEXED BY claims_by_subject ON c.subject IN (name.subject, name.object)
            WHERE name.subject = page.subject AND name.predicate >= '@' AND name.predicate < 'A'
                AND c.predicate IN ('status', 'replaced_by') AND (c.predicate != 'status' OR c.object = 'superseded')
        )
"""
_TABLE_RULE = re.compile(r"[\s>|:]*-[\s|:-]*")
_MOST_CORRECTIONS = 3  # lines for each fact


@dataclass(slots=True)
class BlockStatus:
    """The facts that a block states, whether it is outdated, and what replaced it."""

    facts: dict[str, ResolvedFact] = field(default_factory=dict)  # by id
    outdated: bool = False
    undated: bool = False  # its lines speak from when they were written, whatever date their page has
    replaced_by: dict[str, ResolvedFact] = field(default_factory=dict)
    ended: list[ResolvedFact] = field(default_factory=list)  # those of `facts` that it still asserts
    replacing: Held | None = None  # the memory that named it in `supersedes`, which may state no fact
    updating: Held | None = None  # a later memory that seems to update it, though nobody has said so
    successors: set[int] = field(default_factory=set)  # the notes that superseded its own


class Statements:
    """Works out the status of search blocks in one view."""

    def __init__(self, presenter: Presenter) -> None:
        self._presenter, self._view = presenter, presenter.view
        self._memories = Memories(self._view)
        self.of = cache(self._judged)
        self._text_of = cache(lambda note: self._view.text_of(presenter.revision_of(note)).split("\n"))
        self._lines_of_note = cache(self._read_note)
        self._resolutions = cache(self._resolutions_of)
        self._past_claims = cache(self._view.claims.in_note)
        self._supersession = cache(partial(_supersession_of, self._view))
        self._placed = cache(self._view.claims.placed)

    def lines(self, block: StoredBlock) -> tuple[int, int]:
        """A block's lines in this view. It keeps only where it stood last, so an earlier view looks for its text."""
        if self._view.filter.known_at == LATEST:
            return block.first_line, block.last_line
        opening = block.text.partition("\n")[0].strip()
        places = self._lines_of_note(block.note).get(opening, ())
        first = min(places, key=lambda n: abs(n - block.first_line), default=block.first_line)
        return first, first + block.last_line - block.first_line

    def places_that_correct(self, status: BlockStatus) -> set[tuple[int, int]]:
        """The notes and lines that last stated what replaced it, or else that it ended."""
        places = set()
        for fact in status.replaced_by.values() or status.ended:
            claims = (placed for placed in self._placed(fact.rows).values() if not placed.tracked.withdrawn_at)
            telling = [p for p in claims if (p.tracked.claim.stance == Stance.HOLDS) == bool(status.replaced_by)]
            telling.sort(key=lambda p: (p.tracked.claim.reference_time or "", p.tracked.row))
            places |= {(placed.tracked.note, placed.lines[0]) for placed in telling[-_MOST_CORRECTIONS:]}
        return places

    def table_head(self, row: StoredBlock) -> str | None:
        """The line that names the columns of a table's row. It is no block."""
        above = self._text_of(row.note)[: self.lines(row)[0] - 1]
        rules = (n for n in range(len(above) - 1, 0, -1) if _TABLE_RULE.fullmatch(above[n]) or not above[n].strip())
        return above[n - 1] if (n := next(rules, 0)) and above[n].strip() else None

    def has_claims(self, block: StoredBlock) -> bool:
        """Whether a fact was read in it. Nothing is resolved for that."""
        return any(not placed.tracked.claim.is_weak for placed in self._claims_in(block))

    def state_of(self, block: StoredBlock) -> State:
        """The state of the memory that a block is. Any other block is current."""
        return held.state if (held := self._memory_in(block)) else "current"

    def _judged(self, block: StoredBlock) -> BlockStatus:
        status, whole = self._status_by_claims(block), self._supersession(block.note, block.date is not None)
        if whole and status.facts.keys().isdisjoint(fact.id for fact in whole.facts):
            status.outdated, status.successors = True, whole.successors
            status.replaced_by |= {fact.id: fact for fact in whole.facts if fact.predicate == "replaced_by"}
        return status

    def _status_by_claims(self, block: StoredBlock) -> BlockStatus:
        status, as_of, held = BlockStatus(), self._view.as_of, self._memory_in(block)
        claims = self._claims_in(block)
        status.undated = bool(claims) and held is None and all(_is_undated(p.tracked.claim) for p in claims)
        for placed in claims:
            claim, row = placed.tracked.claim, placed.tracked.row
            resolutions = self._resolutions(name_key(claim.subject))
            if not any(row in f.rows or row in f.backing for resolution in resolutions for f in resolution.facts):
                is_overruled = _asserts(claim) and decisions_against(self._view, placed.tracked) is not None
                status.outdated |= is_overruled and not (held and held.was_misread)
            for resolution in resolutions:
                for fact in (f for f in resolution.facts if row in f.rows or row in f.backing):
                    status.facts[fact.id] = fact
                    if _asserts(claim) and fact.window[1] <= as_of:
                        status.outdated = True
                        status.ended.append(fact)
                        status.replaced_by |= self._successors(fact, resolution)
                for stale in (c for c in resolution.contradictions if c.kind == "stale" and c.opens_at <= as_of):
                    if row in stale.sides[0].rows:
                        newer = {side.fact_id for side in stale.sides[1:]}
                        status.outdated = True
                        status.replaced_by |= {f.id: f for f in resolution.facts if f.id in newer and f.holds_at(as_of)}
        status.outdated |= held is not None and held.state == "superseded"
        if held and not status.outdated:
            status.updating = next(reversed(held.may_be_replaced_by), None)
        if status.outdated:
            ended = [*([held.memory.id] if held else []), *(fact.id for fact in status.ended)]
            status.replacing = next(filter(None, map(self._memories.last_successor_of, ended)), None)
        return status

    def _memory_in(self, block: StoredBlock) -> Held | None:
        return self._memories.at_line(block.note, block.first_line) if block.kind == "memory" else None

    def _successors(self, fact: ResolvedFact, resolution: Resolution) -> dict[str, ResolvedFact]:
        """The last in each line of succession that had begun by then."""
        begun = {f.id: f for f in resolution.facts if f.predicate == fact.predicate and f.window[0] <= self._view.as_of}
        ids = reachable(fact.superseded_by, lambda id_: begun[id_].superseded_by if id_ in begun else ())
        reached = {id_: begun[id_] for id_ in ids if id_ in begun}
        last = (each for each in reached.values() if reached.keys().isdisjoint(each.superseded_by))
        return {each.id: each for each in last if not self.has_expired(each)}

    def has_expired(self, fact: ResolvedFact) -> bool:
        """A memory that was forgotten or has expired is no hit, and must not come back as another's successor."""
        behind = [] if fact.holds_at(self._view.as_of) else self._memories.behind(fact)
        return bool(behind) and all(held.expiry or held.forgotten or not held.overtaken for held in behind)

    def _claims_in(self, block: StoredBlock) -> list[Placed]:
        view, (first, last) = self._view, self.lines(block)
        if view.filter.known_at == LATEST:
            found = view.claims.on_lines(block.note, first, last)
        else:
            found = []
            for placed in self._past_claims(block.note):
                line, _ = lines_at(view.db, "claims", block.note, placed.lines, view.filter.known_at, placed.known_to)
                if first <= line <= last:
                    found.append(placed)
        # Blocks are indexed before claims, which may still stand at the lines of the revision before.
        stating = (p for p in found if not p.tracked.claim.is_naming)
        return [p for p in stating if block.kind == "memory" or _overlap(p.tracked.claim.quote, block.text)]

    def _resolutions_of(self, key: str) -> list[Resolution]:
        return [self._view.resolution(entity) for entity in self._view.entities_for([key])]

    def _read_note(self, note: int) -> dict[str, list[int]]:
        """The numbers of a note's lines, by their text."""
        numbers = defaultdict(list)
        for number, line in enumerate(self._text_of(note), 1):
            numbers[line.strip()].append(number)
        return numbers


class _Supersession(NamedTuple):
    facts: list[ResolvedFact]  # that say that a whole note is out of date
    successors: set[int]  # the notes that took its place


def _supersession_of(view: View, note: int, is_dated: bool) -> _Supersession | None:
    """A tool that was replaced is still what its living page says, so that needs the status `superseded`."""
    keys = [key for (key,) in view.db.execute(_MAY_BE_SUPERSEDED, {"note": note, "known_at": view.filter.known_at})]
    if not keys:
        return None
    facts = [f for entity in view.entities_for(keys) for f in view.resolution(entity).facts if f.holds_at(view.as_of)]
    status = [fact for fact in facts if (fact.predicate, fact.object) == ("status", "superseded")]
    replaced = [fact for fact in facts if fact.predicate == "replaced_by"]
    if not (status or (replaced and is_dated)):
        return None
    successors = {page for fact in replaced for page in view.claims.pages(view.linker.keys_of(fact.object))}
    return _Supersession([*replaced, *status], successors - {note})


def _asserts(claim: Claim) -> bool:
    """A line that tells of something as over is history, and does not go out of date."""
    return claim.stance == Stance.HOLDS and not (claim.past and claim.valid_to)


def _is_undated(claim: Claim) -> bool:
    return claim.editable and claim.reference_time is None


def _overlap(quote: str, text: str) -> bool:
    return any(line.strip() in text for line in quote.split("\n") if line.strip())
