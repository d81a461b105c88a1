"""The methods by which a person settles what the notes leave open."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast

from erstwhile.core.arguments import Time, read_choice, read_reason, read_text, read_when
from erstwhile.core.writing.rehearsal import reviewable
from erstwhile.operations.editing.decision_notes import add_decision
from erstwhile.operations.index import Indexing
from erstwhile_graph.decision_lines import Action, DecisionLine, claim_of
from erstwhile_graph.drafting import fact_decisions, name_decisions
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, NotFoundError, StoreError, VaultError
from erstwhile_graph.queries import facts
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.decisions import Decision
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.times import datetime_of, when_of


class Decisions(Indexing):
    @reviewable
    def resolve(
        self,
        action: Action,
        target: str,
        choice: str | int | None = None,
        *,
        on: Time | None = None,
        reason: str | None = None,
        wait: float | None = None,
    ) -> Decision:
        """Settles a contradiction, rejects a fact, or merges or separates two names, by a line in the vault.

        It indexes first, and waits at most `wait` seconds for another process to finish with the vault.
        """
        draft = self._drafter(action, read_text("target", target), choice, on)
        reason = read_reason(reason)
        # Under the writers' lock, so that of two who settle one contradiction the second finds it settled.
        with self._writing(wait) as writer:
            self.index(download=False, finish=False, wait=wait)
            with self._view(None, None, None) as view:
                decision, show = draft(view), Presenter(view)
                private = self._private and not _is_public(decision, draft, view)
                known = sorted({show.revision_of(placed.tracked.note).path for placed in decisions_in(view.claims)})
            decision = decision._replace(reason=reason)
            path = add_decision(writer, decision, known, private, self._private, self._settings.ignore)
        try:
            self.index(download=False, finish=False)
        except (StoreError, VaultError) as error:  # or the caller would take it for lost
            message = f"The decision is saved in {path}, but not indexed yet. {error.message}"
            raise type(error)(message.removesuffix(" Nothing was changed."), error.remedy) from error
        with self._view(None, None, None) as view:
            return _outcome(view, decision, path, private)

    def _drafter(
        self, action: Action, target: str, choice: str | int | None, on: Time | None
    ) -> Callable[[View], DecisionLine]:
        read_choice("action", action, Action)
        if action == "replace" and on is None:
            raise InvalidArgumentError("`replace` needs the date of the change.", "Give it as `on`.")
        if action != "replace" and on is not None:
            raise InvalidArgumentError(f"`{action}` takes no date.", "Leave `on` out, or use `replace`.")
        now = self._asked_at()
        at = when_of(datetime_of(now))
        if action in ("merge", "separate"):
            if self._scope is not None:
                raise DeniedError(f"`{action}` holds in every scope, and this server is kept to one.", "Ask the user.")
            if choice is None:
                raise InvalidArgumentError(f"`{action}` needs two names.", "Give the second as `choice`.")
            draft = name_decisions.draft_merge if action == "merge" else name_decisions.draft_separation
            other = read_text("choice", str(choice))
            return lambda view: draft(view, target, other, at)
        if choice is not None and type(choice) is not int:
            choice = read_text("choice", str(choice))
        day = None if on is None else read_when("on", on, now, self._settings.date_order)
        return partial(fact_decisions.draft, action=action, target=target.lower(), choice=choice, on=day, at=at)


def _is_public(decision: DecisionLine, draft: Callable[[View], DecisionLine], view: View) -> bool:
    """Whether one who sees nothing private would have written the very same line."""
    with suppress(InvalidArgumentError, NotFoundError):
        return draft(view.without_private()) == decision
    return False


def _outcome(view: View, decision: DecisionLine, path: str, private: bool) -> Decision:
    show, mark = Presenter(view), claim_of(decision, "", 1).qualifier
    written = [placed for placed in decisions_in(view.claims) if placed.tracked.claim.qualifier == mark]
    if not written:
        raise VaultError(f"The decision was added to {path}, but is no longer read there.", "See `erstwhile health`.")
    last = max(written, key=lambda placed: placed.lines)
    if decision.name:
        names = {view.linker.entity(name): name for name in (decision.subject, decision.name)}.values()
        found = [fact for name in names for fact in facts.facts(view, name, None, None, False, None, 0)]
    else:
        names = {"": decision.subject}.values()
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
