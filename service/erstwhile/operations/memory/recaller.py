"""Gives memories, the facts of notes and search hits the shapes that the memory verbs return."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from erstwhile.operations.memory.cards import slug_of
from erstwhile.operations.memory.numbers import number_of
from erstwhile.operations.memory.records import CreateSafety, MatchKind, RecalledFact, RecalledPassage, Visibility
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.memories import KEY_PREFIX, Kind, bare_name, moment_of
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.entities import current_memories
from erstwhile_graph.queries.memories import Held, Memories, State
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Fact, Hit
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.log import PRIVATE
from erstwhile_graph.times import When, closing_of, start_of

_ON_A_CARD = 7
_KINDS: dict[str, Kind] = {"prefers": "preference", "due": "commitment", "assigned_to": "commitment"}
_LONGEST_CHUNK, _LONGEST_DOUBT = 600, 200


class Recaller:
    """Shows the memories and the extracted facts of one view in the same shape, a `RecalledFact`."""

    def __init__(self, view: View) -> None:
        self.view, self.memories, self.show = view, Memories(view), Presenter(view)

    def slug(self, name: str) -> str | None:
        """The slug of the entity that a name stands for, as on its card."""
        linker = self.view.linker
        return slug_of(linker.display(linker.entity(bare_name(name), may_be_person=True)) or name) if name else None

    def recalled(self, item: Held | ResolvedFact) -> RecalledFact:
        return replace(self.without_doubt(item), doubt=self._doubt(item))

    def without_doubt(self, item: Held | ResolvedFact) -> RecalledFact:
        """For one that may not be shown after all: to look for doubt takes a search."""
        return self._remembered(item) if isinstance(item, Held) else self._extracted(item)

    def _doubt(self, item: Held | ResolvedFact) -> str | None:
        facts = [item] if not isinstance(item, Held) else item.facts if item.state == "current" else []
        for fact in (with_doubt(self.show, each) for each in facts):
            if fact.doubt and (later := fact.doubt.passage):
                quote = shortened(" ".join(later.quote.split()), _LONGEST_DOUBT)
                return f"A later line may change this: “{quote}” ({later.path}:{later.lines[0]})"
            if fact.doubt:
                return f"The notes used to repeat this, and have not since {str(fact.last_confirmed)[:10]}."
        return None

    def current_about(self, name: str) -> tuple[list[RecalledFact], int]:
        """The newest memories and commitments for an entity's card, and how many memories state no fact about it."""
        current = current_memories(self.view, name)
        commitments = [held for held in current if held.memory.kind == "commitment"][:3]
        shown = dict.fromkeys((*current[:_ON_A_CARD], *commitments))
        own = set(self.view.meant_by(name))
        uncounted = sum(not any(fact.subject in own for fact in held.facts) for held in current)
        return list(map(self.recalled, shown)), uncounted

    def is_private(self, rows: tuple[int, ...]) -> bool:
        """Whether all these claims come from private notes."""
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
            id=number_of(memory.id),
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
            possibly_outdated_by=tuple(newer.memory.id for newer in held.may_be_replaced_by),
            pinned=held in self.memories.pinned,
            disputed=any(fact.is_disputed_at(self.view.as_of) for fact in held.facts),
            superseded_by=tuple(dict.fromkeys(successors)),
            tags=memory.tags,
            source_session=memory.session or None,
        )

    def _extracted(self, resolved: ResolvedFact) -> RecalledFact:
        fact = self.show.fact(resolved)
        named = self.memories.successor_of(fact.id) if _was_forgotten(fact) else None
        over: State = "superseded" if fact.superseded_by else "expired"
        over = "superseded" if named else "forgotten" if _was_forgotten(fact) else over
        return RecalledFact(
            id=number_of(fact.id),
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
        """The ids, as `recall` shows them, of what superseded a fact."""
        later = [other for other in self.view.resolution(fact.subject).facts if other.id in fact.superseded_by]
        return [next((held.memory.id for held in self.memories.behind(other)), other.id) for other in later]

    def is_only_remembered(self, fact: ResolvedFact) -> bool:
        claims = (placed.tracked.claim for placed in self.view.claims.placed(fact.rows).values())
        return all(claim.page.startswith(KEY_PREFIX) for claim in claims)

    def _visibility(self, rows: tuple[int, ...]) -> Visibility:
        return "private" if self.is_private(rows) else "world"


def _was_forgotten(fact: Fact) -> bool:
    decisions = [source.rule for source in fact.sources if source.rule in ("forget", "restore")]
    return fact.state == "ended" and decisions[-1:] == ["forget"]


def sentence_of(fact: Fact) -> str:
    """A fact in one line."""
    qualifier = f" ({fact.qualifier})" if fact.qualifier else ""
    coming = f", from {fact.valid_from}" if fact.state == "future" else ""
    return f"{fact.subject}: {fact.predicate.replace('_', ' ')} {fact.object}{qualifier}{coming}"


def page_slug(path: str) -> str:
    """A note's path without its suffix."""
    return str(PurePosixPath(path).with_suffix(""))


def passages_of(
    recaller: Recaller, query: str, hits: Iterable[Hit], include_expired: bool = False
) -> Iterator[tuple[RecalledPassage, Hit, Held | None]]:
    """Each hit as a passage of `recall`, with the hit itself and, if the line was remembered, its memory."""
    for hit in hits:
        held = recaller.memories.in_file(hit.path, hit.lines[0])
        if not include_expired and (held.state != "current" if held else _is_forgotten(hit)):
            continue
        evidence, create_safety = _kind_of_match(recaller.view, query, hit, is_memory=held is not None)
        text = held.memory.text if held else hit.text
        passage = RecalledPassage(
            slug=page_slug(hit.path),
            title=hit.title or None,
            chunk=shortened(text, _LONGEST_CHUNK),
            evidence=evidence,
            create_safety=create_safety,
            provenance=page_slug(hit.path),
            path=hit.path,
            lines=hit.lines,
            heading=hit.heading,
            date=hit.date,
            outdated=hit.outdated or bool(held and (held.is_outdated or held.state != "current")),
            replaced_by=_what_holds_instead(hit),
            fact_id=held.memory.id if held else None,
        )
        yield passage, hit, held


def _kind_of_match(view: View, query: str, hit: Hit, is_memory: bool) -> tuple[MatchKind, CreateSafety]:
    if not is_memory and name_key(hit.title) == name_key(query):
        return "exact_title_match", "exists"
    if not is_memory and view.linker.entity(hit.title) == view.linker.entity(query):
        return "alias_hit", "exists"
    return ("keyword_exact", "probable") if hit.matched == "words" else ("weak_semantic", "unknown")


def _what_holds_instead(hit: Hit) -> tuple[str, ...]:
    """The sentences that replaced a hit. They carry no dates, so one that has ended too is left out."""
    stated = [sentence_of(fact) for fact in hit.replaced_by if fact.state != "ended"]
    remembered = [shortened(hit.replaced_by_memory.text, _LONGEST_CHUNK)] if hit.replaced_by_memory else []
    return tuple(stated or remembered)


def _is_forgotten(hit: Hit) -> bool:
    """Whether a hit is one sentence whose facts were all forgotten. A longer one may say more than was extracted."""
    is_short = "\n" not in hit.text.strip() and ". " not in hit.text.strip()
    return is_short and bool(hit.facts) and not hit.replaced_by_memory and all(map(_was_forgotten, hit.facts))
