"""`forget`, which lets a fact expire or brings it back, and the lines that end a fact."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from erstwhile.core.arguments import read_reason, read_text
from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.operations.editing.decision_notes import add_decision
from erstwhile.operations.index import catch_up
from erstwhile.operations.memory.notes import add_beside
from erstwhile.operations.memory.numbers import id_meant, read_id
from erstwhile.operations.memory.recaller import Recaller
from erstwhile.operations.memory.records import Forgotten
from erstwhile.operations.write import Write, time_of_write
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.drafting.forgetting import draft_forgetting, draft_restoring, fact_with_id, no_such_fact
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, NotFoundError, StoreBusyError
from erstwhile_graph.ids import claim_id_in
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.memories import EXPIRY, PIN, Memory, Verb, key_of, moment_of, named_by
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.queries.memories import Held, Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import MIN_INSTANT, Instant, start_of

_MILLISECOND, _MINUTE = 1000, 60_000_000


@Write
def forget(
    ctx: Context,
    writer: NoteWriter,
    id: str | int,
    reason: str | None = None,
    *,
    replaced_by: str | int | None = None,
    unpin: bool = False,
    undo: bool = False,
    wait: float | None = None,
) -> Callable[[], Forgotten]:
    """Lets a fact expire now, whether it was remembered or a note states it. `undo` brings it back.

    With `replaced_by`, that memory takes the place of those in `id`, which may be several with commas between them;
    with `undo` too, both hold. With `unpin`, a memory only loses its pin, or with `undo` gains one.
    """
    given, why = read_text("id", str(id) if isinstance(id, int) else id).lower(), on_one_line(read_reason(reason))
    if (newer := read_id("replaced_by", replaced_by)) and unpin:
        raise InvalidArgumentError("`unpin` takes no `replaced_by`.", "Leave one of them out.")
    ids = given.replace(",", " ").split() if "," in given else [given]
    if not ids or (len(ids) > 1 and not newer):
        raise InvalidArgumentError("`id` takes one id, or with `replaced_by` several.", "Forget each by itself.")
    catch_up(ctx, wait)  # so that of two who forget one fact the second finds it forgotten
    with ctx.view() as view:
        targets = list(dict.fromkeys(id_meant(view, each.strip()) for each in ids))
        if newer:
            done, needless = _settle(ctx, writer, view, targets, id_meant(view, newer), undo, why)
        elif unpin:
            done, needless = _unpin(ctx, writer, view, targets[0], undo, why)
        else:
            done, needless = _expire(ctx, writer, view, targets[0], undo, why)
    changed = bool(writer.drafts)

    def outcome() -> Forgotten:
        if changed:
            index_written(ctx, wait)
        return Forgotten(
            id=",".join(targets),
            expired=changed and not (undo or unpin),
            restored=changed and bool(undo) and not unpin,
            reason=redact(why).text or None,
            status_text=done if changed else needless,
        )

    return outcome


def _expire(ctx: Context, writer: NoteWriter, view: View, target: str, undo: bool, why: str) -> tuple[str, str]:
    """This and the next two give what to say if they drafted a line, and what if none was needed."""
    remark = _forget_one(ctx, writer, view, target, undo, why)
    if undo and not writer.drafts:
        for other in _other_ids(view, target):
            _forget_one(ctx, writer, view, other, undo, why)
    if undo:
        return f"Restored. {remark}".strip(), "It was not forgotten."
    return f"Forgotten. {remark}".strip(), "It has ended or been forgotten already."


def _unpin(ctx: Context, writer: NoteWriter, view: View, target: str, undo: bool, why: str) -> tuple[str, str]:
    memories = Memories(view)
    held = _memory_with_id(memories, target, "Only a memory has a pin: `remember` the fact with `pin`.")
    if undo and held.state != "current":
        raise InvalidArgumentError(f"That memory is {held.state}, so it cannot be pinned.", "Remember it again.")
    if (held in memories.pinned) != bool(undo):
        mark(ctx, writer, held, "pin" if undo else "unpin", because=why)
    return ("Pinned.", "It is pinned already.") if undo else ("Unpinned.", "It is not pinned.")


def _settle(
    ctx: Context, writer: NoteWriter, view: View, targets: list[str], newer: str, undo: bool, why: str
) -> tuple[str, str]:
    recaller = Recaller(view)
    remedy = "`replaced_by` joins two memories. To replace a fact of the notes, `remember` with `supersedes`."
    new, *older = (_memory_with_id(recaller.memories, id_, remedy) for id_ in (newer, *targets))
    if new in older:
        raise InvalidArgumentError("A memory cannot replace itself.", "Give the older as `id`.")
    if not (undo or new.is_open_ended):
        raise InvalidArgumentError(f"The memory {newer} has ended, so it replaces nothing.", "Name a current one.")
    if any(_scope_of(old) != _scope_of(new) for old in older):
        raise InvalidArgumentError("These memories are in different scopes.", "Leave `replaced_by` out.")
    for old in older:
        # The line tells of both, so it is private if either is.
        near = new if recaller.is_private((new.placed.tracked.row,)) else old
        is_its_successor = old.expiry is not None and named_by(old.expiry.mark.claim) == newer
        if undo and (is_its_successor or new in old.may_be_replaced_by):
            mark(ctx, writer, old, "restore", near, because=why, beside=newer)
        elif not undo and old.is_open_ended:
            since = new.memory.as_begun(new.memory.valid_from)
            mark(ctx, writer, old, "forget", near, because=why, replaced_by=newer, valid_from=since)
    if undo:
        return "Both hold.", f"It was not taken to be replaced by {newer}."
    words = shortened(on_one_line(new.memory.text).rstrip("."), 80)
    return f"Replaced by “{words}”.", "It has ended or been forgotten already."


def _memory_with_id(memories: Memories, id_: str, remedy: str) -> Held:
    if held := memories.with_id(id_):
        return held
    if fact_with_id(memories.view, id_):
        raise InvalidArgumentError(f"“{id_}” is the id of a fact, and not of a memory.", remedy)
    raise no_such_fact(id_)


def _scope_of(held: Held) -> str:
    return str(held.memories.view.db.execute("SELECT scope FROM claims WHERE row = ?", (held.placed.tracked.row,)).get)


def decide_expiry(
    ctx: Context, writer: NoteWriter, view: View, draft: Callable[[View], DecisionLine | None], why: str, private: bool
) -> str:
    """Drafts the decision that ends or restores a fact of the notes, if one is needed. Gives a remark on it."""
    if (decision := draft(view)) is None:
        return ""
    public = None
    with suppress(NotFoundError):
        public = draft(view.without_private())
    private = private or public != decision
    add_decision(ctx, writer, view, decision._replace(reason=why), private)
    remarks = []
    if decision.keeps_memory:
        remarks.append("The remembered text stays; to end that too, forget its own id, which `recall` gives.")
    if private:
        remarks.append("It rests on something private, so this binds no MCP client.")
    return " ".join(remarks)


def next_moment(ctx: Context, view: View, *earlier: Instant) -> Instant:
    """The time for a new line: after those lines, and after all that the log has."""
    # A write that waits for review must give the same line whenever it is planned.
    recorded = [] if ctx.proposed_at else [Log(view.db).last_recorded_at() or MIN_INSTANT]
    return after_all(time_of_write(ctx), *recorded, *earlier)


def after_all(now: Instant, *earlier: Instant) -> Instant:
    """`now`, put after any recent times and rounded up to a millisecond, since of two equal starts neither wins."""
    latest = max([now, *(at + 1 for at in earlier if at < now + _MINUTE)])
    return -(-latest // _MILLISECOND) * _MILLISECOND


def index_written(ctx: Context, wait: float | None, memory_id: str | None = None) -> None:
    """Indexes a line that is on disk, unless another process has taken in that memory meanwhile.

    It raises nothing, or the caller would think that the line is lost.
    """
    deadline = None if wait is None else time.monotonic() + wait
    while deadline is None or time.monotonic() <= deadline:
        try:
            catch_up(ctx, wait=0.05)
            return
        except StoreBusyError:
            with ctx.view() as view:
                if memory_id and Memories(view).with_id(memory_id):
                    return
        except ErstwhileError as error:
            if ctx.warnings is not None:
                ctx.warnings.append(str(error))
            return


def _forget_one(ctx: Context, writer: NoteWriter, view: View, target: str, undo: bool, why: str) -> str:
    if held := Memories(view).with_id(target):
        has_effect = held.expiry is not None if undo else held.state == "current"
        if has_effect:
            mark(ctx, writer, held, "restore" if undo else "forget", because=why)
        return "" if undo else _still_stated(held)
    earlier = (*decisions_in(view.claims), *view.claims.ever_with_id(claim_id_in(target)))
    at = moment_of(next_moment(ctx, view, *(_said_at(placed.tracked) for placed in earlier)))
    draft = partial(draft_restoring if undo else draft_forgetting, fact_id=target, at=at)
    return decide_expiry(ctx, writer, view, draft, why, private=False)


def mark(ctx: Context, writer: NoteWriter, held: Held, verb: Verb, near: Held | None = None, **fields: Any) -> None:
    """Drafts a line about a memory, in its own note or in that of `near`."""
    memory, view = held.memory, held.memories.view
    marks = (tracked for predicate in (EXPIRY, PIN) for tracked in view.claims.about(key_of(memory.id), predicate))
    at = max(next_moment(ctx, view), *(_MILLISECOND + _said_at(tracked) for tracked in (held.placed.tracked, *marks)))
    quote = held.placed.tracked.claim.quote  # a part of it may no longer look like the secret that it is
    label = shortened(on_one_line(memory.text), 80) if mask_secrets(quote) == quote else MASK
    line = Memory(moment_of(at), verb, label, memory.id, **fields)
    add_beside(writer, Log(view.db).latest_of((near or held).placed.tracked.note).path, line)


def _said_at(tracked: TrackedClaim) -> Instant:
    return start_of(when) if (when := tracked.claim.reference_time) else MIN_INSTANT


def _other_ids(view: View, target: str) -> list[str]:
    """The ids of a memory's facts, or of a fact's memories: what was forgotten by one is restored by the other too."""
    memories = Memories(view)
    if held := memories.with_id(target):
        return [tracked.id for tracked in held.forgotten]
    fact = fact_with_id(view, target)
    behind = memories.behind(fact) if fact and not fact.holds_at(view.as_of) else []
    return [held.memory.id for held in behind if held.state == "forgotten"]


def _still_stated(held: Held) -> str:
    own = {tracked.row for tracked in held.claims}
    if ids := [fact.id for fact in held.facts if fact.holds_at(held.memories.view.as_of) and set(fact.rows) - own]:
        return f"Other lines say the same; to end that too, forget {' and '.join(ids)}."
    if any(fact.supersedes for fact in held.facts):
        return "What it replaced stays ended. If it never was true, `resolve` can `reject` this id."
    return ""
