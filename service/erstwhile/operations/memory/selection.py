"""Chooses the facts and passages that `recall` gives, and fits them to a budget."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from erstwhile.operations.memory.recaller import Recaller
from erstwhile.operations.memory.records import RecalledFact, RecalledPassage
from erstwhile_graph.queries.entities import knowledge_of, name_meant
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.times import Instant, start_of

_Item = TypeVar("_Item", RecalledFact, RecalledPassage)


def tokens_in(text: str) -> int:
    """An estimate of a text's tokens: one for every four characters."""
    return -(-len(text) // 4)


def cost_of(item: RecalledFact | RecalledPassage) -> int:
    """The tokens that a fact or a passage takes from a budget."""
    return tokens_in(item.fact if isinstance(item, RecalledFact) else (item.title or "") + item.chunk)


@dataclass(slots=True)
class Budget:
    """The tokens that a reply may take, with what it has used and dropped. None is no limit."""

    tokens: int | None
    used: int = 0
    dropped: int = 0

    def affords(self, cost: int) -> bool:
        """Spends `cost` if there is room for it, and says whether there was."""
        if self.tokens is not None and self.used + cost > self.tokens:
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
        return {"budget_tokens": self.tokens, "budget_used": self.used, "dropped_count": self.dropped}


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
        remembered = list({held.memory.id: held for held in (*remembered, *behind)}.values())
        items: list[Held | ResolvedFact] = [*remembered, *([] if self.session else facts)]
        dated = sorted(((self._said_at(item), item) for item in items), key=lambda pair: -pair[0])
        return (item for at, item in dated if at >= self.since and self.shows(item))

    def of_anything(self, leading: list[Held], with_notes: bool) -> Iterator[Held | ResolvedFact]:
        """Those about any name. Memories come first, or a vault's notes would bury them."""
        leading = [held for held in leading if self._said_at(held) >= self.since]
        yield from filter(self.shows, dict.fromkeys([*leading, *self.recaller.memories.newest(self.since)]))
        if with_notes and not self.session:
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

    def _said_at(self, item: Held | ResolvedFact) -> Instant:
        if isinstance(item, Held):
            return start_of(item.memory.at)
        claims = (placed.tracked for placed in self.recaller.view.claims.placed(item.rows).values())
        return max(t.said_at for t in claims)
