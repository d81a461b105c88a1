"""`remember`, by which an agent or a person adds a fact to the vault."""

from collections.abc import Callable
from functools import partial

from erstwhile.core.arguments import Time, read_choice, read_fact, read_name, read_provenance, read_ttl, read_when
from erstwhile.core.context import Context
from erstwhile.core.wording import counted
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.operations.index import catch_up
from erstwhile.operations.memory.forget import after_all, decide_expiry, index_written, mark, next_moment
from erstwhile.operations.memory.likeness import embedding, get_ready
from erstwhile.operations.memory.notes import add_beside, line_of, note_for
from erstwhile.operations.memory.numbers import id_meant, read_id
from erstwhile.operations.memory.recaller import Recaller, sentence_of
from erstwhile.operations.memory.records import EarlierMemory, Remembered, Visibility
from erstwhile.operations.memory.updates import Updates, updates_by
from erstwhile.operations.write import Write, time_of_write, zone_of_write
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.drafting.forgetting import draft_forgetting, fact_with_id, no_such_fact
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.ids import content_id
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.memories import Kind, Memory, bare_name, moment_of
from erstwhile_graph.model import DEFAULT_SCOPE, Stance
from erstwhile_graph.predicates import EntityType, Predicate, Vocabulary
from erstwhile_graph.queries.entities import name_meant
from erstwhile_graph.queries.facts import contradictions_of
from erstwhile_graph.queries.memories import Held, Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import When, runs_backwards, start_of

# Of the words that a query may use for a predicate, those that neither turn it round nor say that it is over.
_PHRASES = word_set("""
    adopted attended chose city handed_to hired_by loves managed_by married member migrated_to moved_to promoted_to
    relocated_to run_by slipped_to team upgraded_to works_as
""")
_LONGEST_OFFER = 300
_NOT_READ_YET = "It is saved, and will show once the indexer has read it."
_PRIVATE = "It is private, so no MCP client can read it back."


@Write
def remember(
    ctx: Context,
    writer: NoteWriter,
    fact: str,
    provenance: str,
    *,
    ttl: Time | None = None,
    entity: str | None = None,
    kind: Kind = "fact",
    visibility: Visibility = "world",
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    valid_from: Time | None = None,
    valid_to: Time | None = None,
    supersedes: str | int | None = None,
    pin: bool = False,
    session_id: str | None = None,
    scope: str | None = None,
    wait: float | None = None,
) -> Callable[[], Remembered]:
    """Adds a fact to the vault as a line of markdown, which is on disk when this returns.

    It then waits at most `wait` seconds for its turn to index; if that passes, the fact is saved but not read yet.
    """
    now, zone, order = time_of_write(ctx), zone_of_write(ctx), ctx.settings.dating.order
    local = moment_of(now, zone)
    draft = Memory(
        at=moment_of(now),
        verb="remember",
        text=read_fact(fact),
        id="",
        source=read_provenance(provenance),
        about=read_name("entity", entity),
        kind=read_choice("kind", kind, Kind),
        valid_from=None if valid_from is None else read_when("valid_from", valid_from, local, order),
        valid_to=None if valid_to is None else read_when("valid_to", valid_to, local, order),
        expires=None if (expires := read_ttl(ttl, after_all(now))) is None else moment_of(expires),
        session=read_name("session_id", session_id),
        zone=zone,
        pinned=bool(pin),
    )
    if draft.valid_from and draft.valid_to and runs_backwards(draft.valid_from, draft.valid_to):
        raise InvalidArgumentError("`valid_from` is after `valid_to`.", "Swap them.")
    draft = _with_triple(ctx, draft, subject, predicate, object)
    private = read_choice("visibility", visibility, Visibility) == "private"
    scope, old = ctx.scope_of(scope), read_id("supersedes", supersedes)
    if "," in old:
        raise InvalidArgumentError("`supersedes` takes one id.", "End the others with `forget` and `replaced_by`.")
    if old:
        with ctx.view() as view:
            old = id_meant(view, old)
    if old and not _is_known(ctx, old):
        catch_up(ctx, wait)  # another process may still have been indexing it
        if not _is_known(ctx, old):
            raise no_such_fact(old)
    memory, place, updates = _add(ctx, writer, draft, old, scope or DEFAULT_SCOPE, private)
    is_hidden = private and not ctx.access.private

    def outcome() -> Remembered:
        index_written(ctx, wait, None if is_hidden or old or pin else memory.id)
        with ctx.view(scope=scope) as view:
            return _result(Recaller(view), memory, place, updates, is_hidden)

    return outcome


remember.prepare = get_ready
remember.least_timeout = 60.0  # its `wait` is for the indexer, and a fact is not dropped because others write too


def _is_known(ctx: Context, fact_id: str) -> bool:
    with ctx.view() as view:
        return bool(Memories(view).with_id(fact_id) or fact_with_id(view, fact_id))


def _with_triple(ctx: Context, draft: Memory, subject: str | None, predicate: str | None, value: str | None) -> Memory:
    subject, predicate, value = map(read_name, ("subject", "predicate", "object"), (subject, predicate, value))
    if not (predicate or value):
        return draft._replace(about=draft.about or subject)
    if not (predicate and value and (subject or draft.about)):
        message = "`subject`, `predicate` and `object` are given together. `entity` may stand for the first."
        raise InvalidArgumentError(message, "Give all three, or only `fact`.")
    meant = _predicate_meant(ctx.settings.vocabulary, predicate)
    if not meant.name[:1].isalpha():
        raise InvalidArgumentError(f"`predicate` “{predicate[:80]}” does not start with a letter.", "Use a word.")
    if meant.object == EntityType.DATE:
        value = read_when("object", value, draft.local_time, ctx.settings.dating.order)
    return draft._replace(subject=subject or draft.about, predicate=meant.name, object=value)


def _add(
    ctx: Context, writer: NoteWriter, draft: Memory, old: str, scope: str, private: bool
) -> tuple[Memory, tuple[str, int] | None, Updates]:
    """Drafts the memory's line, unless it is a duplicate. Gives the memory, and if it is new its place and updates."""
    with ctx.view(scope=scope) as view, ctx.view() as whole:
        note = note_for(writer, draft.local_time, scope, private, ctx.settings.ignore, Tombstones(view.db).bars)
        at = next_moment(ctx, view, *(start_of(line.at) for line in note.recent))
        about, subject = (_lasting_name(view, name) for name in (draft.about, draft.subject))
        memory = draft._replace(at=moment_of(at), about=about, subject=subject)
        # What cannot be read back cannot be compared, or the reply would tell what it says.
        is_open = (ctx.access.private or not private) and not redact(memory.text).hidden
        twins = _twins_of(Recaller(view), memory, private, note.recent) if is_open else []
        ender = next((twin for twin in twins if old in twin.supersedes), None)
        if (ender or not old) and (twin := next((twin for twin in twins if _adds_nothing(memory, twin)), None)):
            if ender:  # that call may have been cut off between its two lines
                _end_stated(ctx, writer, whole, old, ender, private)
            if memory.pinned:
                _pin(ctx, writer, view, twin, note.path, memory.at)
            return twin, None, Updates(by_meaning=embedding() is not None)
        memory = memory._replace(
            id=content_id(memory.at, redact(memory.text).text, scope, private),
            supersedes=tuple(dict.fromkeys([*filter(None, [old]), *(twin.id for twin in twins)])),
        )
        updates = _updates(ctx, view, memory, private)
        memory = memory._replace(may_replace=updates.likely)
        writer.append(note.path, [line_of(memory)], note.heading)
        _end_stated(ctx, writer, whole, old, memory, private)
        return memory, (note.path, note.next_line), updates


def _updates(ctx: Context, view: View, memory: Memory, private: bool) -> Updates:
    """A line that agents can read is compared only with what they can read, and by the words that they can."""
    if private and not ctx.access.private:
        return Updates(by_meaning=embedding() is not None)
    shown = memory._replace(text=mask_secrets(redact(memory.text).text))
    return updates_by(view if private else view.without_private(), shown)


def _pin(ctx: Context, writer: NoteWriter, view: View, twin: Memory, path: str, at: When) -> None:
    """Pins a memory that was there already. If it is not indexed yet, the line goes to `path`."""
    memories = Memories(view)
    if not (held := memories.with_id(twin.id)):
        add_beside(writer, path, Memory(at, "pin", "A memory above.", twin.id))
    elif held not in memories.pinned:
        mark(ctx, writer, held, "pin")


def _end_stated(ctx: Context, writer: NoteWriter, whole: View, old: str, memory: Memory, private: bool) -> None:
    """If `old` is a fact of the notes, drafts the decision that the memory supersedes it."""
    if not old or Memories(whole).with_id(old):
        return
    since = memory.as_begun(memory.valid_from)
    ending = partial(draft_forgetting, fact_id=old, at=memory.at, on=since, superseded=True)
    decide_expiry(ctx, writer, whole, ending, f"The remembered fact {memory.id} supersedes it.", private)


def _lasting_name(view: View, name: str) -> str:
    """The name to store for an entity. A note's path becomes its name, since the note may move."""
    return name if bare_name(name) != name else name_meant(view, name)


def _predicate_meant(vocabulary: Vocabulary, words: str) -> Predicate:
    """The predicate that a caller's words stand for."""
    labelled = vocabulary.labelled(words)
    others = vocabulary.meant_by(words) - {labelled.name}
    is_phrase = labelled.name in _PHRASES and labelled.name not in vocabulary.known and len(others) == 1
    return vocabulary.named(min(others)) if is_phrase else labelled


def _twins_of(recaller: Recaller, new: Memory, private: bool, recent: list[Memory]) -> list[Memory]:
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


def _adds_nothing(new: Memory, old: Memory) -> bool:
    """Whether a new memory only repeats an old one. The same `ttl`, given a little later, counts as a repeat."""
    if new.expires and old.expires:
        lifetime = start_of(new.expires) - start_of(new.at)
        lasts_as_long = abs(start_of(new.expires) - start_of(old.expires)) <= lifetime // 10
    else:
        lasts_as_long = new.expires == old.expires
    same_dates = new.valid_from in (None, old.valid_from) and new.valid_to in (None, old.valid_to)
    same_layout = "\n" not in new.text.strip() or new.text == old.text  # indentation may be what it is about
    return lasts_as_long and same_dates and same_layout and new.kind in ("fact", old.kind)


def _result(
    recaller: Recaller, memory: Memory, place: tuple[str, int] | None, updates: Updates, is_hidden: bool
) -> Remembered:
    """The result of `remember`. `place` is the note and the line just written, or None for a duplicate."""
    is_new = place is not None
    held = None if is_hidden else recaller.memories.with_id(memory.id)
    view, facts, claims = recaller.view, held.facts if held else [], held.claims if held else []
    rows = {tracked.row for tracked in claims}
    disputes = contradictions_of(view, sorted({view.linker.subject_of(tracked) for tracked in claims}))
    disputes = [found for found in disputes if any(rows.intersection(side.rows) for side in found.sides)]
    ended = _ended_by(recaller, held) if held and is_new else []
    superseded = list({shown.fact_id: shown for shown in map(recaller.recalled, ended)}.values())
    replaces = bool(superseded or (is_new and memory.supersedes))
    told = ["Remembered." if is_new else "Already remembered."]
    if held:
        told += _understood(recaller, held)
    told += [f"It supersedes “{_short(old.fact).rstrip('.')}”." for old in superseded[:3]]
    told += [f"Later lines have already ended “{_short(f.object_name)}”." for f in (held.overtaken[:1] if held else [])]
    if held and held.state == "expired" and not held.overtaken:
        told.append(f"It ended already ({memory.expires or memory.valid_to}), so `recall` leaves it out.")
    if disputed := [found for found in disputes if found.kind != "stale"]:
        told.append(f"It is disputed: see {counted(len(disputed), 'contradiction')}.")
    if len(disputed) < len(disputes):
        told.append("A page still states the old value.")
    earlier = filter(None, map(recaller.memories.with_id, updates.offered))
    offers = [old.memory for old in earlier if old.is_open_ended and old not in ended]
    if offers := [] if held and held.state != "current" else offers:
        told.append(how_to_replace(memory.id))
    if held:
        place = recaller.show.revision_of(held.placed.tracked.note).path, held.placed.lines[0]
    else:
        place = None if is_hidden else place
        told.append(_PRIVATE if is_hidden else _NOT_READ_YET)
    return Remembered(
        id=memory.id,
        status="superseded" if replaces else "inserted" if is_new else "duplicate",
        status_text=" ".join(told),
        entity_slug=recaller.slug(memory.entity or next((fact.subject_name for fact in facts), "")),
        valid_until=memory.expires or memory.valid_to,
        degraded_dedup=not updates.by_meaning,
        may_replace=[EarlierMemory(id=old.id, text=shortened(old.text, _LONGEST_OFFER)) for old in offers],
        path=place[0] if place else None,
        line=place[1] if place else None,
        facts=list(map(recaller.show.fact, facts)),
        superseded=superseded,
        contradictions=list(map(recaller.show.contradiction, disputes)),
    )


def how_to_replace(memory_id: str) -> str:
    """The sentence of `status_text` that goes with `may_replace`."""
    return f'If it replaces any of `may_replace`, call forget(id="ID,ID", replaced_by="{memory_id}").'


def _understood(recaller: Recaller, held: Held) -> list[str]:
    """What was made of a memory, so that a misreading shows at once."""
    memory, read = held.memory, [recaller.show.fact(fact) for fact in held.facts]
    facts = "; ".join(_short(sentence_of(fact)) + (" (ended)" if fact.state == "ended" else "") for fact in read[:3])
    about = f" about {_short(bare_name(memory.entity))}" if memory.entity else ""
    told = [f"Understood as “{facts}”." if facts else f"Kept as text{about}, with no fact read from it."]
    if held.state == "current" and (until := memory.expires or memory.valid_to):
        told.append(f"It holds until {until}.")
    return [*told, "It is pinned."] if held in recaller.memories.pinned else told


def _ended_by(recaller: Recaller, new: Held) -> list[Held | ResolvedFact]:
    view, memories = recaller.view, recaller.memories
    named = (memories.with_id(id_) or fact_with_id(view, id_) for id_ in new.memory.supersedes)
    ended: list[ResolvedFact] = []
    for tracked in new.claims:
        for fact in memories.facts_with(tracked):
            if tracked.claim.stance in (Stance.ENDED, Stance.DENIED):
                if len(fact.rows) > 1 and not fact.disputed:
                    ended.append(fact)
            elif fact.id.startswith(tracked.id):  # else it only confirms what was known
                earlier = (other for other in view.resolution(fact.subject).facts if other.id in fact.supersedes)
                ended += [other for other in earlier if other.window[1] >= fact.window[0]]
    shown: list[Held | ResolvedFact] = []
    for fact in ended:
        shown.extend(memories.behind(fact) or [fact])
    return [*filter(None, named), *(item for item in shown if not isinstance(item, Held) or item.memory != new.memory)]


def _short(text: str) -> str:
    return " ".join(text.split())[:120]
