"""How a caller's write is made: plan it, apply the drafts, index them, and tell what came of it.

Planning changes no note. So a write can wait for review as a stored call, which is planned again when it is approved.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import update_wrapper
from inspect import signature
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_args

from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import NoteWriter, writing_notes
from erstwhile.indexing.clock import ran_ahead
from erstwhile.operations.index import catch_up, is_current
from erstwhile_graph.errors import DeniedError, StoreBusyError, StoreError
from erstwhile_graph.memories import zone_of
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_SECOND = 1_000_000


class Write(Generic[_Parameters, _Result]):
    """Makes an operation of a function that plans a write.

    `plan` drafts its changes in the `NoteWriter`, and returns a function that gives the result once they are on disk.
    The operation has the same parameters without the writer.
    """

    __name__: str
    least_timeout = 0.0  # seconds to wait for other writers, however short `wait` is

    def __init__(self, plan: Callable[Concatenate[Context, NoteWriter, _Parameters], Callable[[], _Result]]) -> None:
        update_wrapper(self, plan)
        self.prepare: Callable[[Context], None] = lambda _: None  # slow work, done before other writers must wait
        self.plan, planned = plan, signature(plan)
        context, _, *own = planned.parameters.values()
        result = get_args(planned.return_annotation)[-1]
        self.__signature__ = planned.replace(parameters=[context, *own], return_annotation=result)

    def __call__(self, ctx: Context, /, *args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        wait: Any = kwargs.get("wait")
        _require_direct_writes(ctx)
        take_in_earlier_edits(ctx, wait)
        self.prepare(ctx)
        with writing(ctx, None if wait is None else max(wait, self.least_timeout)) as writer:
            outcome = self.plan(ctx, writer, *args, **kwargs)
        return outcome()


def writing(ctx: Context, wait: float | None) -> AbstractContextManager[NoteWriter]:
    """The vault's writer, for a caller that may write without review."""
    _require_direct_writes(ctx)
    return writing_notes(ctx.root, wait)


def take_in_earlier_edits(ctx: Context, wait: float | None) -> None:
    """Indexes if a note was edited, so that the log has that edit before the write which follows it.

    If another process is indexing, that will do; waiting for each other is what makes many writers slow.
    """
    if not is_current(ctx):
        try:
            catch_up(ctx, wait=0)
        except StoreBusyError:
            if not ctx.has_store:
                catch_up(ctx, wait)


def time_of_write(ctx: Context) -> Instant:
    """What dates a write, and what "yesterday" in it counts from, however late it is approved.

    If the clock was set back, it is the store's latest time, so that the write still sorts last.
    """
    if ctx.proposed_at:
        return ctx.proposed_at
    now = ctx.now()
    if ctx.has_store:
        with suppress(StoreError), ctx.database.reading() as db:
            if (last := Log(db).last_recorded_at() or now) > now + _SECOND and not ran_ahead(db, now):
                return last
    return now


def zone_of_write(ctx: Context) -> str:
    """The writer's offset from UTC, which tells what day "yesterday" in a write is."""
    return ctx.proposed_zone if ctx.proposed_at else zone_of(ctx.clock())


def _require_direct_writes(ctx: Context) -> None:
    if ctx.access.writes != "direct":
        raise DeniedError("This server may not write to the vault.", "Tell the user what you would have written.")
