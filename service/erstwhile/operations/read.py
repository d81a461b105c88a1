"""`read`, which gives the lines around a citation. They come from the log, so no path leads out of the vault."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator

from erstwhile.core.arguments import Time, read_count, read_place, read_text
from erstwhile.core.context import Context
from erstwhile.core.wording import counted
from erstwhile_extractors.note.own_kinds import repeats_other_notes
from erstwhile_extractors.note.privacy import frontmatter_of, is_private
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.model import Revision
from erstwhile_graph.queries.explain import answering_to, in_scope, the_one
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import NoteLines
from erstwhile_graph.store.claims import LATEST
from erstwhile_graph.store.log import Log

_AROUND = 5  # lines on each side of a citation
_LONGEST_CITATION = 10  # lines; a longer range is given as it is
_TOKENS, _TOKENS_FOR_A_RANGE = 500, 2000
_LONGEST_HEADING = 100
_RANGE = r"\[?L?(\d{1,9})(?: *[-–,:] *L?(\d{1,9}))?\]?"
_CITATION = re.compile(rf"(.+?)(?::|#(?=L)){_RANGE}")
_HEADING = re.compile(r"(?:- )?#{1,6} ")


def read(
    ctx: Context,
    note: str | os.PathLike[str],
    lines: int | str | tuple[int, int] | list[int] | None = None,
    *,
    known_at: Time | None = None,
    scope: str | None = None,
    budget_tokens: int | None = None,
) -> NoteLines:
    """The lines around a citation, such as `Atlas.md:12-15`, under their heading. With no lines, the note's start.

    A range that is typed as `lines`, such as "12-15", is given as it is.
    """
    name = read_text("note", os.fspath(note) if isinstance(note, os.PathLike) else note)
    citation, is_exact = _CITATION.fullmatch(name), isinstance(lines, str) and "[" not in lines
    if citation:
        name, lines = citation[1], name[citation.start(2) :] if lines is None else lines
    cited, tokens = _range_of(lines), read_count("budget_tokens", budget_tokens)
    with ctx.view(None, known_at, scope) as view:
        revision = _revision(view, read_place(ctx.root, name, 1)[0])
        text = view.text_of(revision)
    if not ctx.access.private and repeats_other_notes(revision.path, text):
        raise InvalidArgumentError(f"Erstwhile wrote {revision.path} from other notes.", "Ask about those instead.")
    return _Note(revision.path, text).stretch(cited, is_exact, tokens)


def _range_of(lines: object) -> tuple[int, int] | None:
    if lines is None:
        return None
    stated = "-".join(map(str, lines)) if isinstance(lines, tuple | list) else str(lines).strip()
    if (found := re.fullmatch(_RANGE, stated)) and 1 <= int(found[1]) <= int(found[2] or found[1]):
        return int(found[1]), int(found[2] or found[1])
    raise InvalidArgumentError(f"`lines` is “{stated[:80]}”.", "Give a line or a range from 1, such as 12 or 12-15.")


def _revision(view: View, name: str) -> Revision:
    """The note with this name at the view's time, or with this name now. A hidden note is not found."""
    log = Log(view.db)

    def is_shown(revision: Revision) -> bool:
        return view.filter.private or not is_private(log.text(revision.digest))  # it may have been private then

    standing = log.standing_revisions(view.filter.private)
    now = in_scope(view.known_at(LATEST), standing)
    hidden = {r.note for r in standing} - {r.note for r in now}  # a note takes its past along to another scope
    hidden |= set() if view.filter.private else log.hidden_notes()
    then = in_scope(view, [r for r in log.revisions_at(view.filter.known_at) if r.digest and r.note not in hidden])
    if found := list(filter(is_shown, answering_to(name, then))):
        return the_one(found, name, [])
    latest = the_one(answering_to(name, now), name, now)
    if revision := next((each for each in then if each.note == latest.note and is_shown(each)), None):
        return revision
    raise NotFoundError(f"No note was at “{name[:200]}” at that time.", "Give a later `known_at`, or leave it out.")


class _Note:
    """One revision's lines, and how a stretch of them is shown."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, text.removesuffix("\n").split("\n")
        self.headings = list(self._headings(frontmatter_of(text).count("\n")))

    def stretch(self, cited: tuple[int, int] | None, is_exact: bool, tokens: int | None) -> NoteLines:
        """What does not fit the budget goes in this order: the lines around, the last lines, the end of the first."""
        count = len(self.lines)
        first, last = cited or (1, count)
        if first > count:
            raise InvalidArgumentError(f"{self.path} has no line {first}.", f"Its last line is {count}.")
        last = min(last, count)
        is_range = cited is not None and cited[1] - first >= (1 if is_exact else _LONGEST_CITATION)
        room = 4 * (tokens or (_TOKENS_FOR_A_RANGE if is_range else _TOKENS))
        for around in range(_AROUND if cited and not is_range else 0, -1, -1):
            if len((shown := self._shown(max(1, first - around), min(count, last + around))).text) <= room:
                return shown
        return self._start_of(first, last, room)

    def _start_of(self, first: int, last: int, room: int) -> NoteLines:
        def until(end: int) -> NoteLines:
            return self._shown(first, end, f"For the rest, read lines {end + 1}-{last}.")

        if fitting := bisect_right(range(first, last), room, key=lambda end: len(until(end).text)):
            return until(first + fitting - 1)
        closing = "The line is cut short. Raise `budget_tokens`."
        over = len(self._shown(first, first, closing).text) - room
        return self._shown(first, first, closing, max(0, len(self.lines[first - 1].rstrip()) - over - 1))

    def _shown(self, first: int, last: int, closing: str = "", longest: int = 2**31) -> NoteLines:
        """Blank lines are left out: the numbers show where they were."""
        above = [number for number in self.headings if number <= first][-1:]
        rows = [f"{self.path}:{first}-{last} of {counted(len(self.lines), 'line')}"]
        rows += [f"{n}: {shortened(self.lines[n - 1], _LONGEST_HEADING)}" for n in above if n < first]
        numbered = enumerate((line.rstrip() for line in self.lines[first - 1 : last]), first)
        rows += [f"{number}: {shortened(line, longest)}" for number, line in numbered if line]
        text = "\n".join([*rows, closing]).rstrip()
        return NoteLines(path=self.path, lines=(first, last), line_count=len(self.lines), text=text)

    def _headings(self, skipped: int) -> Iterator[int]:
        is_code = False
        for number, line in enumerate(self.lines[skipped:], skipped + 1):
            if line.lstrip().startswith(("```", "~~~")):
                is_code = not is_code
            elif not is_code and _HEADING.match(line):
                yield number
