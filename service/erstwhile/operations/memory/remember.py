"""`remember`, by which an agent or a person adds a fact to the vault."""

from collections.abc import Callable
from functools import partial

from erstwhile.core.arguments import Time, read_choice, read_when
from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.operations.index import catch_up
from erstwhile.operations.memory import arguments as checks
from erstwhile.operations.memory.forget import decide_expiry, index_written, next_moment
from erstwhile.operations.memory.notes import line_of, shelf_for
from erstwhile.operations.memory.presenting import Recaller
from erstwhile.operations.memory.records import Remembered, Visibility
from erstwhile.operations.memory.repeats import (
    adds_nothing,
    after_all,
    named_for_good,
    predicate_meant,
    remembered,
    same_as,
)
from erstwhile.operations.write import Write, time_of_write
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.drafting.forgetting import draft_forgetting, fact_with_id, no_such_fact
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.ids import content_id
from erstwhile_graph.memories import Kind, Memory, moment_of
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.queries.memories import Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import runs_backwards, start_of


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
    supersedes: str | None = None,
    session_id: str | None = None,
    scope: str | None = None,
    wait: float | None = None,
) -> Callable[[], Remembered]:
    """Adds a fact to the vault as a line of markdown, which is on disk when this returns.

    It then waits at most `wait` seconds for its turn to index; if that passes, the fact is saved but not read yet.
    """
    now, order = time_of_write(ctx), ctx.settings.date_order
    draft = Memory(
        at=moment_of(now),
        verb="remember",
        text=checks.read_fact(fact),
        id="",
        source=checks.read_provenance(provenance),
        about=checks.read_name("entity", entity),
        kind=read_choice("kind", kind, Kind),
        valid_from=None if valid_from is None else read_when("valid_from", valid_from, now, order),
        valid_to=None if valid_to is None else read_when("valid_to", valid_to, now, order),
        expires=None if (expires := checks.read_ttl(ttl, after_all(now))) is None else moment_of(expires),
        session=checks.read_name("session_id", session_id),
    )
    if draft.valid_from and draft.valid_to and runs_backwards(draft.valid_from, draft.valid_to):
        raise InvalidArgumentError("`valid_from` is after `valid_to`.", "Swap them.")
    draft = _with_triple(ctx, draft, subject, predicate, object)
    private = read_choice("visibility", visibility, Visibility) == "private"
    scope, old = ctx.scope_of(scope), checks.read_name("supersedes", supersedes).lower()
    if old and not _is_known(ctx, old):
        catch_up(ctx, wait)  # another process may still have been indexing it
        if not _is_known(ctx, old):
            raise no_such_fact(old)
    memory, place = _add(ctx, writer, draft, old, scope or DEFAULT_SCOPE, private)
    is_hidden = private and not ctx.access.private

    def outcome() -> Remembered:
        index_written(ctx, wait, None if is_hidden or old else memory.id)
        with ctx.view(scope=scope) as view:
            return remembered(Recaller(view), memory, place, is_hidden)

    return outcome


remember.least_timeout = 60.0  # its `wait` is for the indexer, and a fact is not dropped because others write too


def _is_known(ctx: Context, fact_id: str) -> bool:
    with ctx.view() as view:
        return bool(Memories(view).with_id(fact_id) or fact_with_id(view, fact_id))


def _with_triple(ctx: Context, draft: Memory, subject: str | None, predicate: str | None, value: str | None) -> Memory:
    parts = map(checks.read_name, ("subject", "predicate", "object"), (subject, predicate, value))
    subject, predicate, value = parts
    if not (predicate or value):
        return draft._replace(about=draft.about or subject)
    if not (predicate and value and (subject or draft.about)):
        message = "`subject`, `predicate` and `object` are given together. `entity` may stand for the first."
        raise InvalidArgumentError(message, "Give all three, or only `fact`.")
    meant = predicate_meant(ctx.settings.vocabulary, predicate)
    if not meant.name[:1].isalpha():
        raise InvalidArgumentError(f"`predicate` “{predicate[:80]}” does not start with a letter.", "Use a word.")
    if meant.object == EntityType.DATE:
        value = read_when("object", value, start_of(draft.at), ctx.settings.date_order)
    return draft._replace(subject=subject or draft.about, predicate=meant.name, object=value)


def _add(
    ctx: Context, writer: NoteWriter, draft: Memory, old: str, scope: str, private: bool
) -> tuple[Memory, tuple[str, int] | None]:
    """Gives the memory that now says it, and its place if it is new."""
    with ctx.view(scope=scope) as view, ctx.view() as whole:
        shelf = shelf_for(writer, draft.at, scope, private, ctx.settings.ignore, Tombstones(view.db).bars)
        at = next_moment(ctx, view, *(start_of(line.at) for line in shelf.recent))
        about, subject = (named_for_good(view, name) for name in (draft.about, draft.subject))
        memory = draft._replace(at=moment_of(at), about=about, subject=subject)
        # What cannot be read back cannot be compared, or the reply would tell what it says.
        is_open = (ctx.access.private or not private) and not redact(memory.text).hidden
        twins = same_as(Recaller(view), memory, private, shelf.recent) if is_open else []
        ender = next((twin for twin in twins if old in twin.supersedes), None)
        if (ender or not old) and (twin := next((twin for twin in twins if adds_nothing(memory, twin)), None)):
            if ender:  # that call may have been cut off between its two lines
                _end_stated(ctx, writer, whole, old, ender, private)
            return twin, None
        memory = memory._replace(
            id=content_id(memory.at, redact(memory.text).text, scope, private),
            supersedes=tuple(dict.fromkeys([*filter(None, [old]), *(twin.id for twin in twins)])),
        )
        writer.append(shelf.path, [line_of(memory)], shelf.heading)
        _end_stated(ctx, writer, whole, old, memory, private)
        return memory, (shelf.path, shelf.next_line)


def _end_stated(ctx: Context, writer: NoteWriter, whole: View, old: str, memory: Memory, private: bool) -> None:
    """A fact of the notes is superseded by a second line, among the decisions."""
    if not old or Memories(whole).with_id(old):
        return
    ending = partial(draft_forgetting, fact_id=old, at=memory.at, on=memory.valid_from, superseded=True)
    decide_expiry(ctx, writer, whole, ending, f"The remembered fact {memory.id} supersedes it.", private)
