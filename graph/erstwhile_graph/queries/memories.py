"""The remembered facts of a view, and what has become of each."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, cast

from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.memories import EXPIRY, KEY_PREFIX, MAY_REPLACE, MEMORY, PIN, Memory, key_of, memory_in, named_by
from erstwhile_graph.model import ASSERTING, Stance, TrackedClaim
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.amendments import Amendment
from erstwhile_graph.resolve.expiry import Expiry, expiry_of
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import VISIBLE, Placed
from erstwhile_graph.store.codec import json_list
from erstwhile_graph.store.database import column
from erstwhile_graph.times import DAY, MAX_INSTANT, MIN_INSTANT, Instant, closing_of, start_of
from erstwhile_graph.traversal import reachable

State: TypeAlias = Literal["current", "superseded", "expired", "forgotten", "archived", "rejected"]

# A range of subjects, so that the index on them is used.
_OF_A_MEMORY = f"c.subject > '{KEY_PREFIX}' AND c.subject < '{KEY_PREFIX}~'"
_IS_MEMORY = f"{_OF_A_MEMORY} AND c.predicate = '{MEMORY}'"
_SAYS_MORE = re.compile(r"[.;!?]\s+\S|,\s|\n| [-–—] |\b(?:and|but|because|who|which|while)\b")


class MemoryBlock(NamedTuple):
    """A memory as the search index has it, which is far quicker to read than its claim."""

    row: int
    note: int
    line: int
    digest: bytes
    context: str
    text: str

    @property
    def about(self) -> str:
        return self.context.partition("\n")[0]


@dataclass(frozen=True, eq=False)
class Held:
    """A memory, as one view holds it."""

    memories: "Memories"
    placed: Placed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Held) and other.placed.tracked.claim.subject == self.placed.tracked.claim.subject

    def __hash__(self) -> int:
        return hash(self.placed.tracked.claim.subject)

    @cached_property
    def memory(self) -> Memory:
        return memory_in(self.placed.tracked.claim)

    @cached_property
    def claims(self) -> list[TrackedClaim]:
        return [p.tracked for p in self.memories.view.claims.where("c.page = :key", key=key_of(self.memory.id))]

    @cached_property
    def facts(self) -> list[ResolvedFact]:
        """The facts that it supports or ends."""
        return list({fact.id: fact for tracked in self.claims for fact in self.memories.facts_with(tracked)}.values())

    @cached_property
    def expiry(self) -> Expiry | None:
        return expiry_of(self.memories.view.claims, key_of(self.memory.id))

    @cached_property
    def overtaken(self) -> list[ResolvedFact]:
        """The facts that it says still hold, and that other lines have ended."""
        claims = (t for t in self.claims if t.claim.stance == Stance.HOLDS)
        open_ended = (t for t in claims if not t.claim.past and not t.claim.is_weak)
        return [
            fact
            for tracked in open_ended
            for fact in self.memories.facts_with(tracked)
            if fact.window[1] <= self.memories.view.as_of and fact.window[1] < _own_end(tracked)
        ]

    @property
    def replacements(self) -> list["Held | ResolvedFact"]:
        """The last facts in the chains that superseded its own, each as its memories if it has any."""
        found: list[Held | ResolvedFact] = []
        for ended in self.overtaken:
            facts = {fact.id: fact for fact in self.memories.view.resolution(ended.subject).facts}
            for fact in _last_after(ended, facts):
                found += self.memories.behind(fact) or [fact]
        return found

    @property
    def set_aside(self) -> list[TrackedClaim]:
        """Its claims that a decision went against."""
        return [tracked for tracked, amendment in self._amended if amendment.set_aside]

    @property
    def forgotten(self) -> list[TrackedClaim]:
        """Its claims that were forgotten by the id of their fact. If that was still to come, there is none now."""
        return [tracked for tracked, amendment in self._amended if amendment.forgotten_at <= self.memories.view.as_of]

    @cached_property
    def _amended(self) -> list[tuple[TrackedClaim, Amendment]]:
        stating = (t for t in self.claims if not t.claim.is_naming)
        unheld = (t for t in stating if self.overtaken or not self.memories.facts_with(t))
        return [(tracked, found) for tracked in unheld if (found := self.memories.view.amendment_of(tracked))]

    @property
    def _decisions(self) -> list[DecisionLine]:
        """Those by which its claims are set aside or forgotten."""
        amendments, as_of = [amendment for _, amendment in self._amended], self.memories.view.as_of
        cases = [amendment.settled_by for amendment in amendments if amendment.set_aside]
        cases += [amendment.forgotten_by for amendment in amendments if amendment.forgotten_at <= as_of]
        return [case.decision for case in cases if case]

    @property
    def _is_kept(self) -> bool:
        """Decisions went against what was read in its text, and none against the text."""
        decisions = self._decisions
        return bool(decisions) and not self.memory.subject and all(decision.keeps_memory for decision in decisions)

    @property
    def was_misread(self) -> bool:
        return self._is_kept and all(decision.action == "reject" for decision in self._decisions)

    @property
    def is_outdated(self) -> bool:
        return bool(self.overtaken or self.forgotten or (self.set_aside and not self.was_misread))

    @property
    def is_open_ended(self) -> bool:
        """Whether it is current, and no line has named a later day on which another takes its place."""
        return self.state == "current" and self.expiry is None

    @cached_property
    def may_be_replaced_by(self) -> list["Held"]:
        """The current memories that seem to update it, while nobody has said whether they do."""
        view, key = self.memories.view, key_of(self.memory.id)
        ids = sorted(named_by(mark.claim) for mark in view.claims.about(key, MAY_REPLACE))
        if not (ids and self.is_open_ended):
            return []
        settled = {self.memory.id, *(named_by(mark.claim) for mark in view.claims.about(key, EXPIRY))}
        newer = (self.memories.standing_for(id_) for id_ in ids if id_ not in settled)
        unsettled = (held for held in newer if held and held.memory.id not in settled)
        return [held for held in dict.fromkeys(unsettled) if start_of(held.memory.begins) <= view.as_of]

    @property
    def with_later(self) -> list["Held"]:
        """What may replace it, what may replace that in turn, and itself: the newest first."""
        found = [self]
        for held in found:
            found += [later for later in held.may_be_replaced_by if later not in found]
        return found[::-1]

    @cached_property
    def state(self) -> State:
        memory, expiry, now = self.memory, self.expiry, self.memories.now
        if expiry and expiry.at <= self.memories.view.as_of:
            return cast(State, expiry.mark.claim.rule)
        until = memory.as_begun(memory.valid_to)
        ends = (memory.expires and start_of(memory.expires), until and closing_of(until))
        if any(isinstance(end, int) and end <= now for end in ends):
            return "expired"
        if self._is_kept:
            return "current"
        # Only a part of free text may have been read, and the rest must not go with it.
        is_all_it_says = memory.subject or not (memory.kind == "event" or _SAYS_MORE.search(memory.text.strip()))
        if not (is_all_it_says and self.is_outdated) or any(f.window[1] > self.memories.view.as_of for f in self.facts):
            return "current"
        if self.forgotten or self.set_aside:
            return "forgotten" if self.forgotten else "rejected"
        return "superseded" if any(fact.superseded_by for fact in self.overtaken) else "expired"


class Memories:
    """Looks up the remembered facts of one view."""

    def __init__(self, view: View) -> None:
        self.view = view
        # The view's present runs ahead of the clock once a note is dated tomorrow, and a short `ttl` must not.
        self.now = view.now if view.now <= view.as_of < view.now + DAY else view.as_of
        self._held: dict[str, Held] = {}  # by key, so that each one's state is worked out once
        self._by_row = cache(self._facts_by_row)

    def with_id(self, memory_id: str) -> Held | None:
        key, condition = key_of(memory_id), f"c.subject = :key AND c.predicate = '{MEMORY}'"
        return self._held.get(key) or next(iter(self._where(condition, key=key)), None)

    def state_of(self, memory_id: str) -> State | None:
        return held.state if (held := self.with_id(memory_id)) else None

    def successor_of(self, fact_id: str) -> Held | None:
        """The memory whose `supersedes` has ended this memory or fact."""
        expiry = expiry_of(self.view.claims, key_of(fact_id))
        is_superseded = expiry and expiry.mark.claim.rule == "superseded" and expiry.at <= self.view.as_of
        return self.with_id(named_by(expiry.mark.claim)) if expiry and is_superseded else None

    def last_successor_of(self, fact_id: str) -> Held | None:
        """The last memory in the chain that superseded this one, if it still counts."""
        line: list[Held] = []
        while (held := self.successor_of(line[-1].memory.id if line else fact_id)) and held not in line:
            line.append(held)
        return line[-1] if line and line[-1].state == "current" else None

    def standing_for(self, memory_id: str) -> Held | None:
        """The memory if it is current, or else the current one that took its place, by its id or through a fact."""
        held, passed = self.with_id(memory_id) or self.successor_of(memory_id), set[Held]()
        while held and held.state != "current" and held not in passed:
            passed.add(held)
            stating = (each for each in held.replacements if isinstance(each, Held) and held.state == "superseded")
            held = self.successor_of(held.memory.id) or next(stating, None)
        return held if held and held.state == "current" else None

    @cached_property
    def pinned(self) -> list[Held]:
        """The current memories that are pinned, the first pinned first. A pin passes to the memory that supersedes."""
        rules = {self.standing_for(id_): rule for id_, rule in self._marked(PIN)}
        return [held for held, rule in rules.items() if held and rule == "pin"]

    def unsettled(self) -> list[tuple[Held, Held]]:
        """Each memory that may be outdated, with the one that may replace it."""
        older = filter(None, map(self.with_id, dict(self._marked(MAY_REPLACE))))
        return [(old, new) for old in older for new in old.may_be_replaced_by]

    def blocks(self) -> list[MemoryBlock]:
        """Every memory, whatever has become of it, newest first."""
        sql = f"""SELECT c.row, c.note, c.first_line, c.digest, c.context, c.text
            FROM blocks c JOIN notes n ON n.id = c.note WHERE c.kind = 'memory' AND {VISIBLE}
            AND c.note IN (SELECT note FROM facets WHERE name = 'type' AND value = 'memory')
            ORDER BY c.starts DESC, n.path, c.first_line DESC"""
        return list(map(MemoryBlock._make, self.view.db.execute(sql, asdict(self.view.filter))))

    def at_line(self, note: int, line: int) -> Held | None:
        condition = f"c.note = :note AND c.first_line = :line AND c.predicate = '{MEMORY}'"
        return next(iter(self._where(condition, note=note, line=line)), None)

    def in_file(self, path: str, line: int) -> Held | None:
        notes = column(self.view.db, "SELECT id FROM notes WHERE path = ?", path)
        return next(filter(None, (self.at_line(note, line) for note in notes)), None)

    def newest(self, since: Instant = MIN_INSTANT) -> list[Held]:
        return self._where(f"{_IS_MEMORY} AND c.speaks >= :since", since=since)

    def about(self, keys: Iterable[str]) -> list[Held]:
        listed = "c.qualifier != '' AND c.qualifier IN (SELECT value FROM json_each(:keys))"
        return self._where(f"{listed} AND c.predicate = '{MEMORY}'", keys=json_list(keys))

    def worded_like(self, memory: Memory) -> list[Held]:
        return self._where(f"c.object = :wording AND c.predicate = '{MEMORY}'", wording=memory.wording)

    def behind(self, fact: ResolvedFact) -> list[Held]:
        """The memories that say that a fact holds."""
        claims = (placed.tracked.claim for placed in self.view.claims.placed(fact.rows).values())
        pages = {c.page for c in claims if c.page.startswith(KEY_PREFIX) and c.stance in ASSERTING}
        return [held for page in sorted(pages) if (held := self.with_id(page.removeprefix(KEY_PREFIX)))]

    def facts_with(self, tracked: TrackedClaim) -> list[ResolvedFact]:
        return self._by_row(self.view.linker.subject_of(tracked)).get(tracked.row, [])

    def _marked(self, predicate: str) -> list[tuple[str, str]]:
        """The id and the rule of each mark with this predicate, oldest first."""
        found = self.view.claims.where(f"{_OF_A_MEMORY} AND c.predicate = :mark", "c.speaks, c.id", mark=predicate)
        return [(p.tracked.claim.subject.removeprefix(KEY_PREFIX), p.tracked.claim.rule) for p in found]

    def _facts_by_row(self, entity: str) -> dict[int, list[ResolvedFact]]:
        by_row: dict[int, list[ResolvedFact]] = {}
        for fact in self.view.resolution(entity).facts:
            for row in fact.rows:
                by_row.setdefault(row, []).append(fact)
        return by_row

    def _where(self, condition: str, **values: Any) -> list[Held]:
        """Newest first. A line that a sync has doubled counts once."""
        found = self.view.claims.where(condition, "c.speaks DESC, c.subject, n.path", **values)
        once = {placed.tracked.claim.subject: placed for placed in found}
        return [self._held.setdefault(key, Held(self, placed)) for key, placed in once.items()]


def with_updates(memories: Iterable[Held]) -> list[Held]:
    """The memories, each after those that may replace it: a mark is of no use without the newer words."""
    return list(dict.fromkeys(each for held in memories for each in held.with_later))


def _last_after(ended: ResolvedFact, facts: dict[str, ResolvedFact]) -> list[ResolvedFact]:
    ids = reachable(ended.superseded_by, lambda id_: facts[id_].superseded_by if id_ in facts else ())
    return [fact for id_, fact in facts.items() if id_ in ids and not fact.superseded_by]


def _own_end(tracked: TrackedClaim) -> Instant:
    claim = tracked.claim
    return min(
        closing_of(claim.valid_to) if claim.valid_to else MAX_INSTANT,
        start_of(claim.expires) if claim.expires else MAX_INSTANT,
    )
