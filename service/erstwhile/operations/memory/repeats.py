"""Decides what a new memory repeats or replaces, and tells what came of it."""

from erstwhile.core.wording import counted
from erstwhile.operations.memory.presenting import Recaller
from erstwhile.operations.memory.records import Remembered
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_graph.drafting.forgetting import fact_with_id
from erstwhile_graph.memories import Memory, bare_name
from erstwhile_graph.model import Stance
from erstwhile_graph.predicates import Predicate, Vocabulary
from erstwhile_graph.queries.entities import name_meant
from erstwhile_graph.queries.facts import contradictions_of
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.times import Instant, start_of

# Of the words that a query may use for a predicate, those that neither turn it round nor say that it is over.
_PHRASES = word_set("""
    adopted attended chose city handed_to hired_by loves managed_by married member migrated_to moved_to promoted_to
    relocated_to run_by slipped_to team upgraded_to works_as
""")
_MOMENT = 1000  # microseconds
_MINUTE = 60_000_000
_NOT_READ_YET = "It is saved, and will show once the indexer has read it."
_PRIVATE = "It is private, so no MCP client can read it back."


def after_all(now: Instant, *earlier: Instant) -> Instant:
    """Of two values that start together neither supersedes, so each line comes a moment after those just before."""
    latest = max([now, *(at + 1 for at in earlier if at < now + _MINUTE)])
    return -(-latest // _MOMENT) * _MOMENT


def named_for_good(view: View, name: str) -> str:
    """A note's path would stop naming it when the note moves."""
    return name if bare_name(name) != name else name_meant(view, name)


def predicate_meant(vocabulary: Vocabulary, words: str) -> Predicate:
    labelled = vocabulary.labelled(words)
    others = vocabulary.meant_by(words) - {labelled.name}
    is_phrase = labelled.name in _PHRASES and labelled.name not in vocabulary.known and len(others) == 1
    return vocabulary.named(min(others)) if is_phrase else labelled


def same_as(recaller: Recaller, new: Memory, private: bool, recent: list[Memory]) -> list[Memory]:
    """The memories that say the same of the same entity to the same readers, and still count."""
    memories, linker = recaller.memories, recaller.view.linker
    stored = [
        held.memory
        for held in memories.worded_like(new)
        if held.state == "current" and not held.is_outdated
        if recaller.is_private((held.placed.tracked.row,)) == private
    ]
    # Another process may have written one that is not indexed yet.
    last = [memory for memory in recent if memory.verb == "remember" and memory.wording == new.wording][-1:]
    unread = [m for m in last if not memories.with_id(m.id) and not (m.expires and m.expires <= new.at)]
    entity = linker.entity(bare_name(new.entity), may_be_person=True)
    return [old for old in (*unread, *stored) if linker.entity(bare_name(old.entity), may_be_person=True) == entity]


def adds_nothing(new: Memory, old: Memory) -> bool:
    """The same `ttl`, given again a little later, is no reason for another line."""
    if new.expires and old.expires:
        lifetime = start_of(new.expires) - start_of(new.at)
        lasts_as_long = abs(start_of(new.expires) - start_of(old.expires)) <= lifetime // 10
    else:
        lasts_as_long = new.expires == old.expires
    same_dates = new.valid_from in (None, old.valid_from) and new.valid_to in (None, old.valid_to)
    same_layout = "\n" not in new.text.strip() or new.text == old.text  # indentation may be what it is about
    return lasts_as_long and same_dates and same_layout and new.kind in ("fact", old.kind)


def remembered(recaller: Recaller, memory: Memory, place: tuple[str, int] | None, is_hidden: bool) -> Remembered:
    """What came of a memory. `place` is the note and the line that it was just written to, or None for a duplicate."""
    is_new = place is not None
    view, held = recaller.view, None if is_hidden else recaller.memories.with_id(memory.id)
    facts, place = held.facts if held else [], None if is_hidden else place
    rows = {tracked.row for tracked in held.claims} if held else set()
    disputes = contradictions_of(view, sorted({view.linker.subject_of(t.claim) for t in held.claims}) if held else [])
    disputes = [found for found in disputes if any(rows.intersection(side.rows) for side in found.sides)]
    ended = _ended_by(recaller, held) if held and is_new else []
    superseded = list({shown.fact_id: shown for shown in map(recaller.recalled, ended)}.values())
    replaces = bool(superseded or (is_new and memory.supersedes))
    told = ["Remembered." if is_new else "Already remembered."]
    told += [f"It supersedes “{_short(old.fact)}”." for old in superseded[:3]]
    told += [f"Later lines have already ended “{_short(f.object_name)}”." for f in (held.overtaken[:1] if held else [])]
    if held and held.state == "expired" and not held.overtaken:
        told.append(f"It ended already ({memory.expires or memory.valid_to}), so `recall` leaves it out.")
    if disputed := [found for found in disputes if found.kind != "stale"]:
        told.append(f"It is disputed: see {counted(len(disputed), 'contradiction')}.")
    if len(disputed) < len(disputes):
        told.append("A page still states the old value.")
    if held:
        place = recaller.show.revision_of(held.placed.tracked.note).path, held.placed.lines[0]
    return Remembered(
        id=memory.id,
        status="superseded" if replaces else "inserted" if is_new else "duplicate",
        status_text=" ".join([*told, *[_PRIVATE if is_hidden else _NOT_READ_YET] * (held is None)]),
        entity_slug=recaller.slug(memory.entity or next((fact.subject_name for fact in facts), "")),
        valid_until=memory.expires or memory.valid_to,
        degraded_dedup=True,
        path=place[0] if place else None,
        line=place[1] if place else None,
        facts=list(map(recaller.show.fact, facts)),
        superseded=superseded,
        contradictions=list(map(recaller.show.contradiction, disputes)),
    )


def _ended_by(recaller: Recaller, new: Held) -> list[Held | ResolvedFact]:
    view, memories = recaller.view, recaller.memories
    named = (memories.with_id(id_) or fact_with_id(view, id_) for id_ in new.memory.supersedes)
    ended: list[ResolvedFact] = []
    for tracked in new.claims:
        for fact in memories.facts_with(tracked):
            if tracked.claim.stance in (Stance.ENDED, Stance.DENIED):
                ended += [fact] * (len(fact.rows) > 1 and not fact.disputed)
            elif fact.id.startswith(tracked.id):  # else it only confirms what was known
                earlier = (other for other in view.resolution(fact.subject).facts if other.id in fact.supersedes)
                ended += [other for other in earlier if other.window[1] >= fact.window[0]]
    shown: list[Held | ResolvedFact] = []
    for fact in ended:
        shown.extend(memories.behind(fact) or [fact])
    return [*filter(None, named), *(item for item in shown if not isinstance(item, Held) or item.memory != new.memory)]


def _short(text: str) -> str:
    return " ".join(text.split())[:120]
