"""`resolve`, by which a person settles what the notes leave open."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast

from erstwhile.core.arguments import Time, read_choice, read_reason, read_text, read_when
from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.operations.editing.decision_notes import add_decision
from erstwhile.operations.index import catch_up
from erstwhile.operations.write import Write, time_of_write, zone_of_write
from erstwhile_graph.decision_lines import Action, DecisionLine, claim_of
from erstwhile_graph.drafting import fact_decisions, name_decisions
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, NotFoundError, StoreError, VaultError
from erstwhile_graph.memories import moment_of
from erstwhile_graph.queries import facts
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Decision
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.times import datetime_of, when_of


@Write
def resolve(
    ctx: Context,
    writer: NoteWriter,
    action: Action,
    target: str,
    choice: str | int | None = None,
    *,
    on: Time | None = None,
    reason: str | None = None,
    wait: float | None = None,
) -> Callable[[], Decision]:
    """Settles a contradiction, rejects a fact, or merges or separates two names, by a line in the vault.

    It indexes first, and waits at most `wait` seconds for another process to finish with the vault.
    """
    draft = _drafter(ctx, action, read_text("target", target), choice, on)
    reason = read_reason(reason)
    catch_up(ctx, wait)  # so that of two who settle one contradiction the second finds it settled
    with ctx.view() as view:
        decision = draft(view)
        private = ctx.access.private and not _is_public(decision, draft, view)
        decision = decision._replace(reason=reason)
        path = add_decision(ctx, writer, view, decision, private)

    def outcome() -> Decision:
        try:
            catch_up(ctx, wait=None)
        except (StoreError, VaultError) as error:  # or the caller would take it for lost
            message = f"The decision is saved in {path}, but not indexed yet. {error.message}"
            raise type(error)(message.removesuffix(" Nothing was changed."), error.remedy) from error
        with ctx.view() as view:
            return _as_indexed(view, decision, path, private)

    return outcome


def _drafter(
    ctx: Context, action: Action, target: str, choice: str | int | None, on: Time | None
) -> Callable[[View], DecisionLine]:
    read_choice("action", action, Action)
    if action == "replace" and on is None:
        raise InvalidArgumentError("`replace` needs the date of the change.", "Give it as `on`.")
    if action != "replace" and on is not None:
        raise InvalidArgumentError(f"`{action}` takes no date.", "Leave `on` out, or use `replace`.")
    now = time_of_write(ctx)
    at = when_of(datetime_of(now))
    if action in ("merge", "separate"):
        if ctx.access.scope is not None:
            raise DeniedError(f"`{action}` holds in every scope, and this server is kept to one.", "Ask the user.")
        if choice is None:
            raise InvalidArgumentError(f"`{action}` needs two names.", "Give the second as `choice`.")
        draft = name_decisions.draft_merge if action == "merge" else name_decisions.draft_separation
        other = read_text("choice", str(choice))
        return lambda view: draft(view, target, other, at)
    if choice is not None and type(choice) is not int:
        choice = read_text("choice", str(choice))
    day = None if on is None else read_when("on", on, moment_of(now, zone_of_write(ctx)), ctx.settings.dating.order)
    return partial(fact_decisions.draft, action=action, target=target.lower(), choice=choice, on=day, at=at)


def _is_public(decision: DecisionLine, draft: Callable[[View], DecisionLine], view: View) -> bool:
    """Whether one who sees nothing private would have written the very same line."""
    with suppress(InvalidArgumentError, NotFoundError):
        return draft(view.without_private()) == decision
    return False


def _as_indexed(view: View, decision: DecisionLine, path: str, private: bool) -> Decision:
    show, mark = Presenter(view), claim_of(decision, "", 1).qualifier
    written = [placed for placed in decisions_in(view.claims) if placed.tracked.claim.qualifier == mark]
    if not written:
        raise VaultError(f"The decision was added to {path}, but is no longer read there.", "See `erstwhile health`.")
    last = max(written, key=lambda placed: placed.lines)
    if decision.name:
        names = list({view.linker.entity(name): name for name in (decision.subject, decision.name)}.values())
        found = [fact for name in names for fact in facts.facts(view, name, None, None, False, None, 0)]
    else:
        names = [decision.subject]
        found = facts.facts(view, decision.subject, None, None, True, None, 0)
    disputes = [each for name in names for each in facts.contradictions(view, name, None, None, 0)]
    return Decision(
        action=cast(Action, decision.action),
        decided_at=datetime_of(decision.instant),
        path=show.revision_of(last.tracked.note).path,
        line=last.lines[0],
        text=last.tracked.claim.quote,
        private=private,
        facts=[fact for fact in found if decision.predicate in ("", fact.predicate)],
        contradictions=[each for each in disputes if decision.predicate in ("", each.predicate)],
    )
