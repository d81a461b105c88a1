"""`review`, which asks about each proposed write, open contradiction, and pair of like memories or names."""

import difflib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext, redirect_stdout
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

from erstwhile.core.context import Context
from erstwhile.core.wording import counted
from erstwhile.core.writing.note_writer import Draft
from erstwhile.core.writing.pending import PendingWrite
from erstwhile.frontends.api.diffs import lines_of, made_visible
from erstwhile.frontends.api.replies import ResolveReply, ReviewReply
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.showing import show_decision
from erstwhile.frontends.cli.terminal import console, plain, print_json, progress_bars, say, warn, warn_of
from erstwhile.operations import query
from erstwhile.operations.index import catch_up
from erstwhile.operations.memory.forget import forget
from erstwhile.operations.review import approve, pending_in, preview, unsettled_memories
from erstwhile_graph.drafting.fact_decisions import SENSIBLE
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, NotFoundError
from erstwhile_graph.memories import Memory
from erstwhile_graph.records import Contradiction, Page, Proposal, Side
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.times import datetime_of

_Item = TypeVar("_Item", Contradiction, Proposal)
_COLUMNS = 3
_USAGE = {
    "keep": "keep N",
    "replace": "replace N DATE (N is the newer)",
    "accept": "accept (all are right)",
    "reject": "reject N",
    "merge": "merge N (N is the name that stays)",
    "separate": "separate",
}
_APPROVAL_USAGE = {"approve": "approve", "decline": "decline", "skip": "skip (Enter)", "quit": "quit"}
_PAIR_USAGE = {"replaces": "replaces", "both": "both hold", "skip": "skip (Enter)", "quit": "quit"}
_STYLES = {"+": "green", "-": "red"}


class _QuitError(Exception):
    pass


def review(
    *,
    subject: Annotated[str | None, Parameter(help="Only the contradictions about this name.")] = None,
    kind: Annotated[ContradictionKind | None, Parameter(help=OPERATIONS["contradictions"].about("kind").text)] = None,
    options: Options = DEFAULTS,
) -> None:
    """Go through agents' proposed writes, contradictions, memories that may be outdated and like names."""
    with options.open() as ctx, redirect_stdout(sys.stderr) if options.json else nullcontext():
        if ctx.has_store:
            with progress_bars() as progress:
                catch_up(ctx, None, progress)
        walk, writes, pairs = _Decisions(ctx), _Approvals(ctx), _MemoryPairs(ctx)
        try:
            if not (subject or kind):
                writes.walk()
            for found, left in walk.through(lambda limit: query.contradictions(ctx, subject, kind, limit=limit)):
                walk.settle(found, left)
            if not (subject or kind):
                pairs.walk()
            for proposal, left in (
                () if subject or kind else walk.through(lambda limit: query.proposals(ctx, limit=limit))
            ):
                walk.name(proposal, left)
        except _QuitError:
            say()
        approved, declined, skipped = (writes.tally[choice] for choice in ("approve", "decline", "skip"))
        if writes.has_asked:
            say(f"\n{counted(approved, 'write')} approved, {declined} declined, {skipped} skipped.")
        replaced, kept, passed = (pairs.tally[choice] for choice in ("replaces", "both", "skip"))
        if pairs.has_asked:
            say(f"\nOf the memories, {replaced} replaced, {kept} kept, {passed} skipped.")
        if walk.has_asked:
            say(f"\n{counted(len(walk.made), 'decision')} made, {len(walk.skipped)} skipped.")
        elif not (writes.has_asked or pairs.has_asked):
            say("There is nothing to review.")
    if options.json:
        skipped += len(walk.skipped) + passed
        reply = ReviewReply(
            decisions=walk.made, approved=approved, declined=declined, replaced=replaced, kept=kept, skipped=skipped
        )
        print_json(reply)


class _Decisions:
    """One walk through the contradictions and the name proposals."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.made: list[ResolveReply] = []
        self.skipped: set[str] = set()
        self.has_asked = False

    def through(self, ask: Callable[[int], Page[_Item]]) -> Iterator[tuple[_Item, int]]:
        """Each open item, with how many are left. It asks again after a decision, which may settle or raise others."""
        while True:
            page, made = ask(len(self.skipped) + 50), len(self.made)
            waiting = [item for item in page if item.id not in self.skipped]
            if not waiting:
                return
            for done, item in enumerate(waiting):
                yield item, (page.total or 0) - len(page) + len(waiting) - done
                if len(self.made) > made:
                    break

    def settle(self, found: Contradiction, left: int) -> None:
        console().print(plain("\n") + tables.heading_of(found) + plain(f"  ({left} left)", "dim"))
        _show_sides(found.sides)

        def arguments(words: list[str]) -> dict[str, Any]:
            side = _number(words, len(found.sides)) if words else None
            return {"target": found.id, "choice": side, "on": " ".join(words[1:]) or None}

        self._ask(found.id, SENSIBLE[found.kind], arguments)

    def name(self, proposal: Proposal, left: int) -> None:
        heading = plain("\nnames", "bold red") + plain(f"  One thing or two? {proposal.reason}")
        console().print(heading + plain(f"  ({left} left)", "dim"))
        _show_sides(proposal.sides)
        if proposal.shared:
            say(f"Said of both: {'; '.join(proposal.shared[:5])}", "dim")

        def arguments(words: list[str]) -> dict[str, Any]:
            stays = _number(words, 2) - 1 if words else 0
            return {"target": proposal.names[1 - stays], "choice": proposal.names[stays]}

        self._ask(proposal.id, ("merge", "separate"), arguments)

    def _ask(self, id_: str, actions: tuple[str, ...], arguments: Callable[[list[str]], dict[str, Any]]) -> None:
        self.has_asked, reason = True, None
        while True:
            say(" | ".join([*(_USAGE[action] for action in actions), "skip (Enter)", "quit"]), "dim")
            first, *words = _line("> ").split() or ["skip"]
            meant = [action for action in (*actions, "skip", "quit") if action.startswith(first.casefold())]
            if meant == ["quit"]:
                raise _QuitError
            if meant == ["skip"]:
                break
            if len(meant) != 1:
                warn(f"“{first[:80]}” could be {' or '.join(meant)}." if meant else f"“{first[:80]}” is none of these.")
                continue
            try:
                asked = arguments(words)
                reason = _line("Why? ") if reason is None else reason  # kept, if the rest has to be typed again
                reply = OPERATIONS["resolve"].answer(self._ctx, asked | {"action": meant[0], "reason": reason}).reply
            except InvalidArgumentError as error:
                warn(error)
                reason = None if "`reason`" in error.message else reason
                continue
            except NotFoundError as error:  # the notes changed meanwhile
                warn(error)
                break
            self.made.append(reply)
            show_decision(reply)
            warn_of(reply.notices)
            return
        self.skipped.add(id_)


def _number(words: list[str], sides: int) -> int:
    if words[0] not in map(str, range(1, sides + 1)):
        raise InvalidArgumentError(f"“{words[0][:80]}” is no side.", f"Give a number from 1 to {sides}.")
    return int(words[0])


def _line(prompt: str) -> str:
    console().print(plain(prompt, "bold"), end="")
    line = sys.stdin.readline() if sys.stdin else ""
    if not line:
        raise _QuitError
    if not sys.stdin.isatty():
        say(line.strip())  # as a terminal would have echoed it
    return line.strip()


def _show_sides(sides: list[Side]) -> None:
    shown = list(enumerate(sides, 1))
    for first in range(0, len(shown), _COLUMNS):
        row = shown[first : first + _COLUMNS]
        table = tables.table(ratios=(1,) * len(row))
        table.add_row(*(plain(f"{number}. ", "dim") + plain(side.says, "bold") for number, side in row))
        table.add_row(*(tables.quoted(side.sources, None) for _, side in row))
        console().print(table)


class _MemoryPairs:
    """One walk through the memories that a later one may replace. `tally` counts what was chosen."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.tally: Counter[str] = Counter()
        self.has_asked = False

    def walk(self) -> None:
        """Asks about each pair in turn. It looks again after each answer, which may settle others."""
        asked: set[tuple[Memory, Memory]] = set()
        while waiting := [pair for pair in unsettled_memories(self._ctx) if pair not in asked]:
            asked.add(waiting[0])
            self._decide(*waiting[0], len(waiting))

    def _decide(self, old: Memory, new: Memory, left: int) -> None:
        self.has_asked = True
        heading = plain("\nmemories", "bold red") + plain("  Does the newer replace the older?")
        console().print(heading + plain(f"  ({left} left)", "dim"))
        for label, memory in (("older", old), ("newer", new)):
            about = f", about {memory.entity}" if memory.entity else ""
            say(f"{label}, {memory.local_time[:10]}{about}", "dim")
            say(memory.text)
        if (choice := _choice(_PAIR_USAGE)) == "quit":
            raise _QuitError
        try:
            if choice != "skip":
                forget(self._ctx, old.id, replaced_by=new.id, undo=choice == "both")
            self.tally[choice] += 1
        except (InvalidArgumentError, NotFoundError) as error:  # the notes changed meanwhile
            warn(error)


def _choice(usage: dict[str, str]) -> str:
    """Asks until a line starts one of the choices, or its usage."""
    while True:
        say(" | ".join(usage.values()), "dim")
        word = _line("> ").casefold() or "skip"
        if meant := [choice for choice in usage if usage[choice].startswith(word)]:
            return meant[0]
        warn(f"“{word[:80]}” is none of these.")


class _Approvals:
    """One walk through the writes that wait. `tally` counts what was chosen."""

    def __init__(self, ctx: Context) -> None:
        self._ctx, self._pending = ctx, pending_in(ctx)
        self.tally: Counter[str] = Counter()
        self.has_asked = False

    def walk(self) -> None:
        """Asks about each write in turn."""
        writes, damaged = self._pending.listed()
        for file in damaged:
            warn(f"{file} cannot be read, so that write is left out. Delete the file.")
        for done, write in enumerate(writes):
            if (choice := self._decide(write, len(writes) - done)) == "quit":
                raise _QuitError
            self.tally[choice] += 1

    def _decide(self, write: PendingWrite, left: int) -> str:
        while self._pending.holds(write):
            scope = f" in the scope “{write.scope}”" if write.scope else ""
            said = f"  An agent proposed this{scope} at {datetime_of(write.at):%Y-%m-%d %H:%M} UTC"
            console().print(plain(f"\n{write.method}", "bold red") + plain(said) + plain(f"  ({left} left)", "dim"))
            drafts = self._shown(write)
            self.has_asked = True
            choice = _choice({name: usage for name, usage in _APPROVAL_USAGE.items() if drafts or name != "approve"})
            if choice == "decline":
                self._pending.remove(write)
            if choice != "approve" or self._is_made(write, drafts):
                return choice
        return "gone"

    def _shown(self, write: PendingWrite) -> list[Draft]:
        try:
            drafts = preview(self._ctx, write)
        except ErstwhileError as error:
            warn(f"It can no longer be made. {error}")
            for name, value in write.arguments.items():
                if value:
                    say(f"{name}: {value}", "dim")
            return []
        for draft in drafts:
            _show_diff(draft)
        if not drafts:
            say("It would change nothing any more.")
        return drafts

    def _is_made(self, write: PendingWrite, drafts: list[Draft]) -> bool:
        try:
            if not approve(self._ctx, write, drafts):
                warn("Something changed meanwhile, so nothing was written.")
                return False
        except ErstwhileError as error:
            warn(error)
            return False
        say(f"Written to {' and '.join(draft.path for draft in drafts)}.")
        catch_up(self._ctx, wait=None)
        return True


def _show_diff(draft: Draft) -> None:
    """Prints a draft's whole diff, since what is approved must have been seen."""
    say(f"{draft.path} (new)" if draft.before is None else draft.path, "cyan")
    for line in list(difflib.unified_diff(lines_of(draft.before or b""), lines_of(draft.after), n=2, lineterm=""))[2:]:
        say(made_visible(line), _STYLES.get(line[0], "dim"))
