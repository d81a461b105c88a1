"""Shows remembered facts and those of the notes in one shape."""

from base64 import b32decode

from erstwhile.operations.memory.cards import slug_of
from erstwhile.operations.memory.records import RecalledFact, Visibility
from erstwhile_graph.ids import content_id
from erstwhile_graph.memories import KEY_PREFIX, Kind, bare_name, moment_of
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.entities import current_memories
from erstwhile_graph.queries.memories import Held, Memories, State
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Fact
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.log import PRIVATE
from erstwhile_graph.times import When, closing_of, start_of

_ON_A_CARD = 7
_KINDS: dict[str, Kind] = {"prefers": "preference", "due": "commitment", "assigned_to": "commitment"}


class Recaller:
    def __init__(self, view: View) -> None:
        self.view, self.memories, self.show = view, Memories(view), Presenter(view)

    def slug(self, name: str) -> str | None:
        """That of the entity's card, if a page or a full name settles one."""
        linker = self.view.linker
        return slug_of(linker.display(linker.entity(bare_name(name), may_be_person=True)) or name) if name else None

    def recalled(self, item: Held | ResolvedFact) -> RecalledFact:
        return self._remembered(item) if isinstance(item, Held) else self._extracted(item)

    def current_about(self, name: str) -> tuple[list[RecalledFact], int]:
        """The newest commitments and other memories for its card, and how many state no fact that the card counts."""
        current = current_memories(self.view, name)
        commitments = [held for held in current if held.memory.kind == "commitment"][:3]
        shown = dict.fromkeys((*current[:_ON_A_CARD], *commitments))
        own = set(self.view.entities_for([name_key(name)]))
        uncounted = sum(not any(fact.subject in own for fact in held.facts) for held in current)
        return list(map(self.recalled, shown)), uncounted

    def is_private(self, rows: tuple[int, ...]) -> bool:
        """Whether the notes of all these claims are."""
        sql = f"SELECT n.private & {PRIVATE} FROM claims c JOIN notes n ON n.id = c.note WHERE c.row = ?"
        return self.view.filter.private and all(self.view.db.execute(sql, (row,)).get for row in rows)

    def _remembered(self, held: Held) -> RecalledFact:
        memory, expiry = held.memory, held.expiry
        ends = [memory.expires, memory.valid_to, expiry and moment_of(expiry.at)]
        if held.state != "current":
            ends += [fact.valid_to for fact in held.overtaken]
        successors = [named.memory.id] if (named := self.memories.successor_of(memory.id)) else []
        successors += [other for fact in held.overtaken for other in self._successors(fact)]
        starts = [t.claim.valid_from for t in held.claims if t.claim.valid_from and not t.claim.is_weak]
        return RecalledFact(
            id=_number_of(memory.id),
            fact_id=memory.id,
            fact=memory.text,
            kind=memory.kind,
            provenance=memory.source or self.show.revision_of(held.placed.tracked.note).path,
            entity_slug=self.slug(memory.entity or next((fact.subject_name for fact in held.facts), "")),
            valid_from=min(starts, key=start_of, default=memory.valid_from or memory.at),
            valid_until=min((end for end in ends if isinstance(end, When)), key=closing_of, default=None),
            visibility=self._visibility((held.placed.tracked.row,)),
            state=held.state,
            outdated=held.is_outdated,
            disputed=any(fact.is_disputed_at(self.view.as_of) for fact in held.facts),
            superseded_by=tuple(dict.fromkeys(successors)),
            tags=memory.tags,
            source_session=memory.session or None,
        )

    def _extracted(self, resolved: ResolvedFact) -> RecalledFact:
        fact = self.show.fact(resolved)
        named = self.memories.successor_of(fact.id) if was_forgotten(fact) else None
        over: State = "superseded" if fact.superseded_by else "expired"
        over = "superseded" if named else "forgotten" if was_forgotten(fact) else over
        return RecalledFact(
            id=_number_of(fact.id),
            fact_id=fact.id,
            fact=sentence_of(fact),
            kind=_KINDS.get(fact.predicate, "fact"),
            provenance=f"{fact.sources[0].path}:{fact.sources[0].lines[0]}",
            entity_slug=slug_of(fact.subject),
            valid_from=fact.valid_from,
            valid_until=fact.valid_to,
            visibility=self._visibility(resolved.rows),
            confidence=fact.confidence,
            state=over if fact.state == "ended" else "current",
            extracted=True,
            disputed=fact.disputed,
            superseded_by=(named.memory.id,) if named else tuple(self._successors(resolved)),
        )

    def _successors(self, fact: ResolvedFact) -> list[str]:
        """By the ids that `recall` shows them under."""
        later = [other for other in self.view.resolution(fact.subject).facts if other.id in fact.superseded_by]
        return [next((held.memory.id for held in self.memories.behind(other)), other.id) for other in later]

    def is_only_remembered(self, fact: ResolvedFact) -> bool:
        claims = (placed.tracked.claim for placed in self.view.claims.placed(fact.rows).values())
        return all(claim.page.startswith(KEY_PREFIX) for claim in claims)

    def _visibility(self, rows: tuple[int, ...]) -> Visibility:
        return "private" if self.is_private(rows) else "world"


def was_forgotten(fact: Fact) -> bool:
    decisions = [source.rule for source in fact.sources if source.rule in ("forget", "restore")]
    return fact.state == "ended" and decisions[-1:] == ["forget"]


def sentence_of(fact: Fact) -> str:
    qualifier = f" ({fact.qualifier})" if fact.qualifier else ""
    coming = f", from {fact.valid_from}" if fact.state == "future" else ""
    return f"{fact.subject}: {fact.predicate.replace('_', ' ')} {fact.object}{qualifier}{coming}"


def _number_of(fact_id: str) -> int:
    """Small enough for JavaScript to hold exactly."""
    return int.from_bytes(b32decode(content_id(fact_id)[:8].upper()))
