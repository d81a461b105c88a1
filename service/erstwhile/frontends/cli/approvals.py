"""Shows each write that waits for review as the change that it would make, and asks."""

import difflib
from collections import Counter
from collections.abc import Callable

from erstwhile.core.context import Context
from erstwhile.core.writing.note_writer import Draft
from erstwhile.core.writing.pending import PendingWrite
from erstwhile.frontends.api.diffs import lines_of, made_visible
from erstwhile.frontends.cli.terminal import console, plain, say, warn
from erstwhile.operations.index import catch_up
from erstwhile.operations.review import approve, pending_in, preview
from erstwhile_graph.errors import ErstwhileError
from erstwhile_graph.times import datetime_of

_USAGE = {"approve": "approve", "decline": "decline", "skip": "skip (Enter)", "quit": "quit"}
_STYLES = {"+": "green", "-": "red"}


class Approvals:
    """One walk through the writes that wait. `tally` counts what was chosen."""

    def __init__(self, ctx: Context, read_line: Callable[[str], str]) -> None:
        self._ctx, self._read_line, self._pending = ctx, read_line, pending_in(ctx)
        self.tally: Counter[str] = Counter()
        self.has_asked = False

    def walk(self) -> bool:
        """False if the person quit."""
        writes, damaged = self._pending.listed()
        for file in damaged:
            warn(f"{file} cannot be read, so that write is left out. Delete the file.")
        for done, write in enumerate(writes):
            if (choice := self._decide(write, len(writes) - done)) == "quit":
                return False
            self.tally[choice] += 1
        return True

    def _decide(self, write: PendingWrite, left: int) -> str:
        while self._pending.holds(write):
            scope = f" in the scope “{write.scope}”" if write.scope else ""
            said = f"  An agent proposed this{scope} at {datetime_of(write.at):%Y-%m-%d %H:%M} UTC"
            console().print(plain(f"\n{write.method}", "bold red") + plain(said) + plain(f"  ({left} left)", "dim"))
            drafts = self._shown(write)
            choice = self._choice([choice for choice in _USAGE if drafts or choice != "approve"])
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
            _show(draft)
        if not drafts:
            say("It would change nothing any more.")
        return drafts

    def _choice(self, choices: list[str]) -> str:
        self.has_asked = True
        while True:
            say(" | ".join(_USAGE[choice] for choice in choices), "dim")
            word = self._read_line("> ").casefold() or "skip"
            if meant := [choice for choice in choices if choice.startswith(word)]:
                return meant[0]
            warn(f"“{word[:80]}” is none of these.")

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


def _show(draft: Draft) -> None:
    """All of it, since what is approved must have been seen."""
    say(draft.path + " (new)" * (draft.before is None), "cyan")
    for line in list(difflib.unified_diff(lines_of(draft.before or b""), lines_of(draft.after), n=2, lineterm=""))[2:]:
        say(made_visible(line), _STYLES.get(line[0], "dim"))
