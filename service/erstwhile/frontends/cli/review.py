"""Walks through the writes that wait, the open contradictions and the name proposals, and asks what to do with each."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, redirect_stdout
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

from erstwhile.core.context import Context
from erstwhile.frontends.api.replies import ResolveReply, ReviewReply
from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.approvals import Approvals
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.showing import show_decision
from erstwhile.frontends.cli.terminal import console, counted, plain, print_json, progress_bars, say, warn, warn_of
from erstwhile.operations import query
from erstwhile.operations.index import catch_up
from erstwhile.operations.query import proposals
from erstwhile_graph.drafting.fact_decisions import SENSIBLE
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.records import Contradiction, Page, Proposal, Side
from erstwhile_graph.resolve.results import ContradictionKind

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


class _QuitError(Exception):
    pass


def review(
    *,
    subject: Annotated[str | None, Parameter(help="Only the contradictions about this name.")] = None,
    kind: Annotated[ContradictionKind | None, Parameter(help=OPERATIONS["contradictions"].about("kind").text)] = None,
    options: Options = DEFAULTS,
) -> None:
    """Go through agents' proposed writes, the open contradictions and the names that look like one."""
    with options.open() as ctx, redirect_stdout(sys.stderr) if options.json else nullcontext():
        if ctx.has_store:
            with progress_bars() as progress:
                catch_up(ctx, None, progress)
        walk, writes = _Walk(ctx), Approvals(ctx, _line)
        try:
            if not (subject or kind or writes.walk()):
                raise _QuitError
            for found, left in walk.through(lambda limit: query.contradictions(ctx, subject, kind, limit=limit)):
                walk.settle(found, left)
            for proposal, left in () if subject or kind else walk.through(lambda limit: proposals(ctx, limit=limit)):
                walk.name(proposal, left)
        except _QuitError:
            say()
        approved, declined, skipped = (writes.tally[choice] for choice in ("approve", "decline", "skip"))
        if writes.has_asked:
            say(f"\n{counted(approved, 'write')} approved, {declined} declined, {skipped} skipped.")
        if walk.has_asked:
            say(f"\n{counted(len(walk.made), 'decision')} made, {len(walk.skipped)} skipped.")
        elif not writes.has_asked:
            say("There is nothing to review.")
    if options.json:
        print_json(
            ReviewReply(decisions=walk.made, approved=approved, declined=declined, skipped=len(walk.skipped) + skipped)
        )


class _Walk:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.made: list[ResolveReply] = []
        self.skipped: set[str] = set()
        self.has_asked = False

    def through(self, ask: Callable[[int], Page[_Item]]) -> Iterator[tuple[_Item, int]]:
        """Asks again after each decision, which may have settled others or raised one."""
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
        heading = plain(found.kind, "bold red") + plain(f"  {found.subject} {found.predicate}", "bold")
        console().print(
            plain("\n") + heading + plain(f": {tables.KINDS[found.kind]}") + plain(f"  ({left} left)", "dim")
        )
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
        table = tables.table(*[""] * len(row), ratios=(1,) * len(row))
        table.show_header = False
        table.add_row(*(plain(f"{number}. ", "dim") + plain(side.says, "bold") for number, side in row))
        table.add_row(*(tables.quoted(side.sources, None) for _, side in row))
        console().print(table)
