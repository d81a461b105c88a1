"""Holds a write back, and later makes it: with the rights that its agent had, and only as a person saw it."""

import inspect
from collections.abc import Callable
from copy import copy
from typing import Any

from erstwhile.core.context import VaultBase
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.core.writing.pending import PendingWrite, PendingWrites
from erstwhile.core.writing.rehearsal import REVIEWABLE, Draft, Rehearsed
from erstwhile_graph.errors import InvalidArgumentError


class Proposed(Exception):  # noqa: N818
    """In place of a method's result, since there is none yet."""

    def __init__(self, write: PendingWrite) -> None:
        self.write = write


def pending_in(vault: VaultBase) -> PendingWrites:
    return PendingWrites(vault._database.file)


def propose(vault: VaultBase, method: str, arguments: dict[str, Any]) -> Any:
    """A call that fails or that would write nothing is answered as ever."""
    wait = arguments.pop("wait", None)
    write = PendingWrite(method, arguments, vault._scope, vault._present())
    try:
        return _rehearse(vault, write, lambda *_: pending_in(vault).add(write), wait)
    except Rehearsed:
        raise Proposed(write) from None


def preview(vault: VaultBase, write: PendingWrite) -> list[Draft]:
    """What it would do to the notes as they are now."""
    try:
        _rehearse(vault, write, lambda *_: None)
    except Rehearsed as rehearsed:
        return rehearsed.drafts
    return []


def approve(vault: VaultBase, write: PendingWrite, shown: list[Draft]) -> bool:
    """False if a note has changed since it was shown, or somebody else has decided."""
    made: list[Draft] = []

    def make(writer: NoteWriter, drafts: list[Draft]) -> None:
        if drafts == shown and pending_in(vault).holds(write):
            for draft in drafts:
                writer.replace_unless_changed(*draft)
            pending_in(vault).remove(write)
            made.extend(drafts)

    try:
        _rehearse(vault, write, make)
    except Rehearsed:
        return bool(made)
    return False


def _rehearse(
    vault: VaultBase, write: PendingWrite, then: Callable[[NoteWriter, list[Draft]], None], wait: float | None = None
) -> Any:
    """`then` runs while no other writer can."""
    agent = copy(vault)
    agent._restrict(write.scope, "made")
    agent._private, agent._proposed_at, agent._after_rehearsal = False, write.at, then
    method = getattr(agent, write.method) if write.method in REVIEWABLE else None
    try:
        if method is None:
            raise TypeError(write.method)
        call = inspect.signature(method).bind(**write.arguments, wait=wait)
    except TypeError as error:
        raise InvalidArgumentError("Another version of Erstwhile took this proposal.", "Review it there.") from error
    return method(*call.args, **call.kwargs)
