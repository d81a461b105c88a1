"""Gives an office its body, and says what else holding it means: a head leads a body, and a trustee is on a board."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace

from erstwhile_extractors.lexicon.words import GROUPS, word_set, words_in
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_graph.gazetteer.lookup import Title, title_of
from erstwhile_graph.model import Claim
from erstwhile_graph.names import WE

_BOARD = "board"
_A_BOARD = re.compile(r"(?i)(?:.* )?board(?: of \w+)?")
_OUR_BOARD = re.compile(r"(?i)board(?: of (?:directors|trustees))?")
_NO_PART_OF_A_NAME = "agm|annual|call|general|meetings?|minutes|monthly|notes|of|regular|special|sync|the|weekly|with"
_WORD = rf"(?!(?i:{_NO_PART_OF_A_NAME})\b)[^\W\d_]+"
_NAME = re.compile(rf"\b(?:{_WORD} )*{_WORD}\b")
_GOVERNING = word_set("agm annual board committee council election elections general member members minutes trustees")
_ORGANISATIONS = ("center", "centre", "foundation", "institute", "trust")


class Offices:
    """The offices that one note tells of."""

    def __init__(self, note: Note) -> None:
        self.note = note

    def claims_of(
        self, role: Claim, is_named: bool, is_ours: bool = False, in_passing: bool = False
    ) -> Iterator[Claim]:
        """A claim of a role with its body, and the claims that follow from it. Any other claim comes as it is.

        `is_named` says that its own line names the body, `is_ours` that it stands among the writer's officers, and
        `in_passing` that it only labels a name.
        """
        if role.predicate != "role":
            yield role
            return
        title = title_of(role.object)
        body = role.qualifier if is_named else self._implied_body(role, title, is_ours, in_passing)
        is_a_board = bool(_A_BOARD.fullmatch(body))
        is_a_seat = title.kind == "seat" if title else is_a_board and role.object.lower() == "director"
        if is_a_seat and (is_a_board or is_ours or not is_named):
            yield replace(role, predicate="member_of", object=body if is_a_board else _BOARD, named=True, qualifier="")
        elif title and title.is_an_office:
            yield from self._office(role, title, body, is_named)
        else:
            is_a_name = is_named or self.note.kind != NoteKind.MEETING or _NAME.fullmatch(role.qualifier)
            yield role if is_a_name else replace(role, qualifier="")

    def _office(self, role: Claim, title: Title, body: str, is_named: bool) -> Iterator[Claim]:
        is_unnamed = body == WE or bool(_OUR_BOARD.fullmatch(body))
        is_ours = is_unnamed or (body == self._body and body.lower().endswith(_ORGANISATIONS))
        yield replace(role, qualifier="" if is_unnamed else body, is_ours=is_ours)
        is_a_guess = body == WE and not (self._governs or self.note.kind == NoteKind.PAGE or role.valid_from)
        if title.leads and body and not (title.is_interim or role.adds or is_a_guess):
            if title.kind == "chair" and is_ours and not is_named and self._has_a_board:
                body = _BOARD
            elif title.is_a_job and is_unnamed:
                body = WE  # a board appoints the CEO, and is not led by them
            leader = replace(role, predicate="led_by", object=role.subject, named=True, qualifier="")
            yield replace(leader, subject=body, purpose=title.key)

    def _implied_body(self, role: Claim, title: Title | None, is_ours: bool, in_passing: bool) -> str:
        """Outside a body's own minutes, a president or a CEO may be anybody's."""
        is_a_meeting = self.note.kind == NoteKind.MEETING
        if (
            role.qualifier
            and not is_ours
            and (not is_a_meeting or (_NAME.fullmatch(role.qualifier) and not self._body))
        ):
            return role.qualifier
        if title and title.is_a_job and not (is_ours or role.qualifier or _A_BOARD.fullmatch(self._body)):
            return ""
        is_elected = title and title.is_an_office and (title.kind != "head" or (is_a_meeting and role.valid_from))
        is_told = is_elected and not in_passing and bool(self.note.date)
        return (self._body or WE) if is_ours or self._governs or is_told else ""

    @cached_property
    def _governs(self) -> bool:
        """Whether it is the minutes of a board, a committee or a general meeting."""
        words = words_in(" ".join([self.note.path, *self.note.titles]))
        return self.note.kind == NoteKind.MEETING and not _GOVERNING.isdisjoint(words)

    @cached_property
    def _body(self) -> str:
        """The body whose minutes these are, if their title or their folder names one."""
        path = PurePosixPath(self.note.path)
        places = (*self.note.titles, *(re.sub(r"[-_]", " ", part) for part in (path.stem, *path.parts[-2::-1])))
        for name in (match[0] for place in places for match in _NAME.finditer(place)):
            is_a_body = " " in name and words_in(name)[-1] in (*GROUPS, *_ORGANISATIONS)
            if self.note.kind == NoteKind.MEETING and (is_a_body or _A_BOARD.fullmatch(name)):
                return _BOARD if _OUR_BOARD.fullmatch(name) else name
        return ""

    @cached_property
    def _has_a_board(self) -> bool:
        return any(re.search(r"(?i)\bboard\b", line) for line in self.note.lines)
