"""The methods by which an agent or a person adds a fact to the vault, and lets one expire."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from erstwhile.core.arguments import Time, read_choice, read_reason, read_text, read_when
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.core.writing.rehearsal import reviewable
from erstwhile.operations.editing.decision_notes import add_decision
from erstwhile.operations.index import Indexing
from erstwhile.operations.memory import arguments as checks
from erstwhile.operations.memory.notes import add_beside, line_of, shelf_for
from erstwhile.operations.memory.presenting import Recaller
from erstwhile.operations.memory.records import Forgotten, Remembered, Visibility
from erstwhile.operations.memory.repeats import (
    adds_nothing,
    after_all,
    named_for_good,
    outcome,
    predicate_meant,
    same_as,
)
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.drafting.forgetting import draft_forgetting, draft_restoring, fact_with_id, no_such_fact
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError, StoreBusyError, StoreError, VaultError
from erstwhile_graph.ids import claim_id_in, content_id
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.memories import EXPIRY, Kind, Memory, key_of, moment_of
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.queries.memories import Held, Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.decision_checks import decisions_in
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import MIN_INSTANT, Instant, When, runs_backwards, start_of

_WRITERS_WAIT = 60.0  # seconds; each holds the lock only while it adds a line


class Remembering(Indexing):
    @reviewable
    def remember(
        self,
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
    ) -> Remembered:
        """Adds a fact to the vault as a line of markdown, which is on disk when this returns.

        It then waits at most `wait` seconds for its turn to index; if that passes, the fact is saved but not read yet.
        """
        now, order = self._asked_at(), self._settings.date_order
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
        draft = self._with_triple(draft, subject, predicate, object)
        private = read_choice("visibility", visibility, Visibility) == "private"
        scope, old = self._scope_of(scope), checks.read_name("supersedes", supersedes).lower()
        self._catch_up(wait, old)
        with self._writing(max(wait or 0, _WRITERS_WAIT)) as writer:
            memory, place = self._add(writer, draft, old, scope or DEFAULT_SCOPE, private)
        is_hidden = private and not self._private
        self._index_written(wait, None if is_hidden or old else memory.id)
        with self._view(None, None, scope) as view:
            return outcome(Recaller(view), memory, place, is_hidden)

    @reviewable
    def forget(self, id: str, reason: str | None = None, *, undo: bool = False, wait: float | None = None) -> Forgotten:
        """Lets a fact expire now, whether it was remembered or a note states it. `undo` brings it back."""
        target, why = read_text("id", id).lower(), on_one_line(read_reason(reason))
        self._catch_up(wait, "")  # the lock needs a store
        # Under the writers' lock, so that of two who forget one fact the second finds it forgotten.
        with self._writing(wait) as writer:
            self.index(download=False, finish=False, wait=wait)
            with self._view(None, None, None) as view:
                changed, remark = self._forget_one(writer, view, target, undo, why)
                for other in _other_ids(view, target) if undo and not changed else ():
                    changed |= self._forget_one(writer, view, other, undo, why)[0]
            if changed:
                self._index_written(wait, None)
        done = "Restored." if undo else "Forgotten."
        needless = "It was not forgotten." if undo else "It has ended or been forgotten already."
        return Forgotten(
            id=target,
            expired=changed and not undo,
            restored=changed and bool(undo),
            reason=redact(why).text or None,
            status_text=f"{done} {remark}".strip() if changed else needless,
        )

    def _with_triple(self, draft: Memory, subject: str | None, predicate: str | None, value: str | None) -> Memory:
        parts = map(checks.read_name, ("subject", "predicate", "object"), (subject, predicate, value))
        subject, predicate, value = parts
        if not (predicate or value):
            return draft._replace(about=draft.about or subject)
        if not (predicate and value and (subject or draft.about)):
            message = "`subject`, `predicate` and `object` are given together. `entity` may stand for the first."
            raise InvalidArgumentError(message, "Give all three, or only `fact`.")
        meant = predicate_meant(self._settings.vocabulary, predicate)
        if not meant.name[:1].isalpha():
            raise InvalidArgumentError(f"`predicate` “{predicate[:80]}” does not start with a letter.", "Use a word.")
        if meant.object == EntityType.DATE:
            value = read_when("object", value, start_of(draft.at), self._settings.date_order)
        return draft._replace(subject=subject or draft.about, predicate=meant.name, object=value)

    def _add(
        self, writer: NoteWriter, draft: Memory, old: str, scope: str, private: bool
    ) -> tuple[Memory, tuple[str, int] | None]:
        """Gives the memory that now says it, and its place if it is new."""
        with self._view(None, None, scope) as view, self._view(None, None, None) as whole:
            shelf = shelf_for(writer, draft.at, scope, private, self._settings.ignore, Tombstones(view.db).bars)
            at = self._moment(view, *(start_of(line.at) for line in shelf.recent))
            about, subject = (named_for_good(view, name) for name in (draft.about, draft.subject))
            memory = draft._replace(at=moment_of(at), about=about, subject=subject)
            # What cannot be read back cannot be compared, or the reply would tell what it says.
            is_open = (self._private or not private) and not redact(memory.text).hidden
            twins = same_as(Recaller(view), memory, private, shelf.recent) if is_open else []
            if old and not (Memories(whole).with_id(old) or fact_with_id(whole, old)):
                raise no_such_fact(old)
            ender = next((twin for twin in twins if old in twin.supersedes), None)
            if (ender or not old) and (twin := next((twin for twin in twins if adds_nothing(memory, twin)), None)):
                if ender:  # that call may have been cut off between its two lines
                    self._end_stated(writer, whole, old, ender, private)
                return twin, None
            memory = memory._replace(
                id=content_id(memory.at, redact(memory.text).text, scope, private),
                supersedes=tuple(dict.fromkeys([*filter(None, [old]), *(twin.id for twin in twins)])),
            )
            writer.append(shelf.path, [line_of(memory)], shelf.heading)
            self._end_stated(writer, whole, old, memory, private)
            return memory, (shelf.path, shelf.next_line)

    def _end_stated(self, writer: NoteWriter, whole: View, old: str, memory: Memory, private: bool) -> None:
        """A fact of the notes is superseded by a second line, among the decisions."""
        if not old or Memories(whole).with_id(old):
            return
        ending = partial(draft_forgetting, fact_id=old, at=memory.at, on=memory.valid_from, superseded=True)
        try:
            self._rule(writer, whole, ending, f"The remembered fact {memory.id} supersedes it.", private)
        except VaultError as error:
            message = f"The fact is saved, but what it supersedes still stands. {error.message}"
            remedy = error.remedy.removeprefix("Nothing was changed. ")
            raise VaultError(message, f"{remedy} Then send the same again.") from error

    def _forget_one(self, writer: NoteWriter, view: View, target: str, undo: bool, why: str) -> tuple[bool, str]:
        if held := Memories(view).with_id(target):
            return self._mark(writer, view, held, undo, why), _still_stated(held, undo)
        earlier = (*decisions_in(view.claims), *view.claims.ever_with_id(claim_id_in(target)))
        at = moment_of(self._moment(view, *(_spoken(placed.tracked.claim.reference_time) for placed in earlier)))
        draft = partial(draft_restoring if undo else draft_forgetting, fact_id=target, at=at)
        return self._rule(writer, view, draft, why, private=False)

    def _mark(self, writer: NoteWriter, view: View, held: Held, undo: bool, why: str) -> bool:
        if held.expiry is None if undo else held.state != "current":
            return False
        memory, marks = held.memory, view.claims.about(key_of(held.memory.id), EXPIRY)
        at = max(self._moment(view), *(1000 + _spoken(t.claim.reference_time) for t in (held.placed.tracked, *marks)))
        quote = held.placed.tracked.claim.quote  # a part of it may no longer look like the secret that it is
        label = shortened(on_one_line(memory.text), 80) if mask_secrets(quote) == quote else MASK
        line = Memory(moment_of(at), "restore" if undo else "forget", label, memory.id, because=why)
        add_beside(writer, Log(view.db).latest_of(held.placed.tracked.note).path, line)
        return True

    def _rule(
        self, writer: NoteWriter, view: View, draft: Callable[[View], DecisionLine | None], why: str, private: bool
    ) -> tuple[bool, str]:
        """Gives whether there was anything to write, and what the caller should know of it."""
        if (decision := draft(view)) is None:
            return False, ""
        public = None
        with suppress(NotFoundError):
            public = draft(view.without_private())
        private = private or public != decision
        known = sorted({Log(view.db).latest_of(placed.tracked.note).path for placed in decisions_in(view.claims)})
        add_decision(
            writer, decision._replace(reason=why), known, private, self._private or private, self._settings.ignore
        )
        remarks = []
        if decision.keeps_memory:
            remarks.append("The remembered text stays; to end that too, forget its own id, which `recall` gives.")
        if private:
            remarks.append("It rests on something private, so this binds no MCP client.")
        return True, " ".join(remarks)

    def _moment(self, view: View, *earlier: Instant) -> Instant:
        # A write that waits for review must give the same line whenever it is tried.
        recorded = [] if self._proposed_at else [Log(view.db).last_recorded_at() or MIN_INSTANT]
        return after_all(self._asked_at(), *recorded, *earlier)

    def _catch_up(self, wait: float | None, needed_id: str) -> None:
        """If another process is indexing, it will do; waiting for each other is what makes many writers slow."""
        try:
            self.index(download=False, finish=False, wait=0)
        except StoreBusyError:
            if not self._can_go_on(needed_id):
                self.index(download=False, finish=False, wait=None if wait is None else max(wait, _WRITERS_WAIT))

    def _can_go_on(self, needed_id: str) -> bool:
        with suppress(StoreError), self._view(None, None, None) as view:
            return not needed_id or bool(Memories(view).with_id(needed_id) or fact_with_id(view, needed_id))
        return False

    def _index_written(self, wait: float | None, memory_id: str | None) -> None:
        """The line is on disk by now, so no fault here may make the caller think that it is lost."""
        deadline = None if wait is None else time.monotonic() + wait
        while deadline is None or time.monotonic() <= deadline:
            try:
                self.index(download=False, finish=False, wait=0.05)
                return
            except StoreBusyError:
                with self._view(None, None, None) as view:
                    if memory_id and Memories(view).with_id(memory_id):
                        return
            except (StoreError, VaultError):
                return


def _spoken(when: When | None) -> Instant:
    return start_of(when) if when else MIN_INSTANT


def _other_ids(view: View, target: str) -> list[str]:
    """A memory and its fact have an id each, and what was forgotten by one can be brought back by the other."""
    memories = Memories(view)
    if held := memories.with_id(target):
        return [tracked.id for tracked in held.forgotten]
    fact = fact_with_id(view, target)
    behind = memories.behind(fact) if fact and not fact.holds_at(view.as_of) else []
    return [held.memory.id for held in behind if held.state == "forgotten"]


def _still_stated(held: Held, undo: bool) -> str:
    own = {tracked.row for tracked in held.claims}
    ids = [fact.id for fact in held.facts if fact.holds_at(held.memories.view.as_of) and set(fact.rows) - own]
    if ids and not undo:
        return f"Other lines say the same; to end that too, forget {' and '.join(ids)}."
    has_replaced = not undo and any(fact.supersedes for fact in held.facts)
    return "What it replaced stays ended. If it never was true, `resolve` can `reject` this id." * has_replaced
