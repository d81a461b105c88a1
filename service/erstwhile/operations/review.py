"""Holds an agent's write back, and later makes it: with the rights that the agent had, and as a person saw it."""

from collections.abc import Callable
from dataclasses import replace
from inspect import signature
from typing import Any

from erstwhile.core.context import Access, Context
from erstwhile.core.writing.note_writer import Draft, NoteWriter, writing_notes
from erstwhile.core.writing.pending import PendingWrite, PendingWrites
from erstwhile.operations.editing.resolve import resolve
from erstwhile.operations.editing.write_note import write_note
from erstwhile.operations.memory.forget import forget
from erstwhile.operations.memory.remember import remember
from erstwhile.operations.write import Write, take_in_earlier_edits, time_of_write, zone_of_write
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.memories import Memory
from erstwhile_graph.queries.memories import Memories

_WRITES: tuple[Write[..., Any], ...] = (remember, forget, resolve, write_note)


def pending_in(ctx: Context) -> PendingWrites:
    """The writes that wait for review."""
    return PendingWrites(ctx.database.file)


def unsettled_memories(ctx: Context) -> list[tuple[Memory, Memory]]:
    """Each memory that may be outdated, with the later one that may replace it."""
    with ctx.view() as view:
        return [(old.memory, new.memory) for old, new in Memories(view).unsettled()]


def propose(ctx: Context, name: str, arguments: dict[str, Any], wait: float | None = None) -> Any:
    """Stores the call and gives its `PendingWrite`. If there is nothing to write, it gives the usual result."""
    write = PendingWrite(name, arguments, ctx.access.scope, time_of_write(ctx), zone_of_write(ctx))
    writer = NoteWriter(ctx.root)
    outcome = _planner(ctx, write, wait)(writer)
    if not writer.drafts:
        return outcome()
    pending_in(ctx).add(write)
    return write


def preview(ctx: Context, write: PendingWrite) -> list[Draft]:
    """What the write would do to the notes as they are now."""
    writer = NoteWriter(ctx.root)
    _planner(ctx, write)(writer)
    return writer.drafts


def approve(ctx: Context, write: PendingWrite, shown: list[Draft]) -> bool:
    """Makes the write, unless a note has changed since it was shown or somebody else has decided."""
    plan, planned = _planner(ctx, write), NoteWriter(ctx.root)
    with writing_notes(ctx.root):
        plan(planned)
        if not (shown and planned.drafts == shown and pending_in(ctx).holds(write)):
            return False
        planned.apply()
        pending_in(ctx).remove(write)
    return True


def _planner(ctx: Context, write: PendingWrite, wait: float | None = None) -> Callable[[NoteWriter], Any]:
    """Takes in the latest edits, and gives the function that plans the stored call as its agent."""
    access = Access(private=False, scope=write.scope)
    agent = replace(ctx, access=access, proposed_at=write.at, proposed_zone=write.zone)
    try:
        (operation,) = (each for each in _WRITES if each.__name__ == write.method)
        signature(operation).bind(agent, **write.arguments)
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError("Another version of Erstwhile took this proposal.", "Review it there.") from error
    take_in_earlier_edits(agent, wait)
    return lambda writer: operation.plan(agent, writer, **write.arguments, wait=wait)
