"""Chooses the facts and passages that `recall` gives, and fits them to a budget."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from erstwhile.operations.memory.likeness import Embed, Likeness
from erstwhile.operations.memory.recaller import Recaller
from erstwhile.operations.memory.records import RecalledFact, RecalledPassage, as_fields
from erstwhile_graph.queries.entities import knowledge_of, name_meant
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.memories import Held, with_updates
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.times import Instant, start_of

_Item = TypeVar("_Item", RecalledFact, RecalledPassage)
_ENVELOPE = 50  # tokens
_MOST_MATCHED = 500
_LEAST_BY_MEANING, _OF_THE_BEST = 0.25, 0.6


def tokens_in(text: str) -> int:
    """An estimate of a text's tokens: one for every four characters."""
    return -(-len(text) // 4)


def cost_of(item: object) -> int:
    """The tokens that a record takes from a budget: all of it, as it is sent."""
    return tokens_in(json.dumps(as_fields(item), ensure_ascii=False, separators=(",", ":")) + ",")


def reply_budget(tokens: int | None) -> "Budget":
    """A budget that keeps room for the reply's own fields."""
    return Budget(tokens, reserved=_ENVELOPE)


@dataclass(slots=True)
class Budget:
    """The tokens that a reply may take, with what it has used and dropped. None is no limit."""

    tokens: int | None
    used: int = 0
    dropped: int = 0
    reserved: int = 0

    def affords(self, cost: int) -> bool:
        """Spends `cost` if there is room for it, and says whether there was."""
        if self.tokens is not None and self.reserved + self.used + cost > self.tokens:
            return False
        self.used += cost
        return True

    def leading(self, items: list[_Item]) -> list[_Item]:
        """The items before the first that does not fit, so that paging leaves no gap."""
        count = next((place for place, item in enumerate(items) if not self.affords(cost_of(item))), len(items))
        self.dropped += len(items) - count
        return items[:count]

    def fitting(self, items: list[_Item]) -> list[_Item]:
        kept = [item for item in items if self.affords(cost_of(item))]
        self.dropped += len(items) - len(kept)
        return kept

    @property
    def fields(self) -> dict[str, int]:
        if self.tokens is None:
            return {}
        used = self.used and self.used + self.reserved
        return {"budget_tokens": self.tokens, "budget_used": used, "dropped_count": self.dropped}


@dataclass(frozen=True, slots=True)
class Selection:
    """The memories and facts that pass the filters of one `recall`."""

    recaller: Recaller
    since: Instant
    session: str = ""
    include_expired: bool = False

    def about(self, name: str) -> Iterator[Held | ResolvedFact]:
        """Those about one name, newest first."""
        facts, remembered = knowledge_of(self.recaller.view, name_meant(self.recaller.view, name))
        behind = (held for fact in facts for held in self.recaller.memories.behind(fact))
        own = [*remembered, *behind]
        # An update often leaves the name out, and is still about it.
        later = filter(None, (self.recaller.memories.last_successor_of(held.memory.id) for held in own if held.expiry))
        remembered = with_updates([*own, *(held for held in later if not held.memory.entity)])
        items: list[Held | ResolvedFact] = [*remembered, *([] if self.session else facts)]
        dated = sorted(((self._said_at(item), item) for item in items), key=lambda pair: -pair[0])
        return (item for at, item in dated if at >= self.since and self.shows(item))

    def bearing_on(self, query: str, embed: Embed | None) -> list[Held | ResolvedFact]:
        """The memories that match a query, best first. What replaced one, or may have, stands before it."""
        found: list[Held | ResolvedFact] = []
        least = _LEAST_BY_MEANING if embed else 0
        for score, held in islice(Likeness(self.recaller.memories, embed).to_query(query), _MOST_MATCHED):
            if score <= least:
                break
            told = (*self._successors(held), *held.with_later)
            if shown := [item for item in told if self.shows(item) and self._said_at(item) >= self.since]:
                found, least = found + shown, max(least, _OF_THE_BEST * score)
        return list(dict.fromkeys(found))

    def of_anything(self) -> Iterator[Held | ResolvedFact]:
        """Those about any name. Memories come first, or a vault's notes would bury them."""
        yield from filter(self.shows, self.recaller.memories.newest(self.since))
        if not self.session:
            view, seen = self.recaller.view, set[str]()
            for key in view.claims.subjects_newest_first():
                entities = set(view.meant_by(key)) - seen
                seen |= entities
                facts = (fact for fact in facts_of(view, sorted(entities)) if not fact.echo)
                yield from (fact for fact in facts if self.shows(fact) and self._said_at(fact) >= self.since)

    def shows(self, item: Held | ResolvedFact) -> bool:
        if isinstance(item, Held):
            return self.session in ("", item.memory.session) and (self.include_expired or item.state == "current")
        if item.window[1] <= self.recaller.view.as_of and not self.include_expired:
            return False
        # A fact that a memory states is shown as that memory.
        behind = self.recaller.memories.behind(item)
        return not (behind and (self.recaller.is_only_remembered(item) or any(map(self.shows, behind))))

    def page(self, items: Iterable[Held | ResolvedFact], limit: int, offset: int) -> tuple[list[RecalledFact], bool]:
        found = list(islice(items, offset, offset + limit + 1))
        return list(map(self.recaller.recalled, found[:limit])), len(found) > limit

    def _successors(self, held: Held) -> list[Held | ResolvedFact]:
        """What holds in the place of a memory that was superseded, by its id or through its facts."""
        named = self.recaller.memories.last_successor_of(held.memory.id)
        stating = (each for each in held.replacements if isinstance(each, Held) or not self.session)
        return [*filter(None, [named]), *stating]

    def _said_at(self, item: Held | ResolvedFact) -> Instant:
        if isinstance(item, Held):
            return start_of(item.memory.at)
        claims = (placed.tracked for placed in self.recaller.view.claims.placed(item.rows).values())
        return max(t.said_at for t in claims)
