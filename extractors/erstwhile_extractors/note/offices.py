"""Gives an office its body, and says what else holding it means: a head leads a body, and a trustee is on a board."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace

from erstwhile_extractors.lexicon.words import GROUPS, words_in
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_graph.gazetteer.lookup import Title, title_of
from erstwhile_graph.model import Claim
from erstwhile_graph.names import WE

_BOARD = "board"
_A_BOARD = re.compile(r"(?i)(?:.* )?board(?: of \w+)?")
_OUR_BOARD = re.compile(r"(?i)board(?: of (?:directors|trustees))?")
_WORD = r"(?!(?i:agm|annual|general|meetings?|minutes|monthly|notes|of|regular|special|the|weekly)\b)[^\W\d_]+"
_NAME = re.compile(rf"\b(?:{_WORD} )*{_WORD}\b")
_ORGANISATIONS = ("center", "centre", "foundation", "institute", "trust")


class Offices:
    """The offices that one note tells of."""

    def __init__(self, note: Note) -> None:
        self.note = note

    def claims_of(self, role: Claim, is_named: bool, is_ours: bool = False) -> Iterator[Claim]:
        """A claim of a role with its body, and the claims that follow from it. Any other claim comes as it is.

        `is_named` says that its own line names the body, and `is_ours` that it stands among the writer's officers.
        """
        if role.predicate != "role":
            yield role
            return
        title = title_of(role.object)
        body = role.qualifier if is_named else self._implied_body(role, title, is_ours)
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
        if title.leads and body and not title.is_interim:
            if title.kind == "chair" and is_ours and not is_named and self._has_a_board:
                body = _BOARD
            elif title.is_a_job and is_unnamed:
                body = WE  # a board appoints the CEO, and is not led by them
            leader = replace(role, predicate="led_by", object=role.subject, named=True, qualifier="")
            yield replace(leader, subject=body, purpose=title.key)

    def _implied_body(self, role: Claim, title: Title | None, is_ours: bool) -> str:
        if self.note.kind != NoteKind.MEETING:
            return role.qualifier or (WE if is_ours else "")
        if title and title.is_a_job and not (is_ours or role.qualifier or self._body == _BOARD):
            return ""  # a guest may be the CEO of any firm
        return self._body or (role.qualifier if _NAME.fullmatch(role.qualifier) and not is_ours else WE)

    @cached_property
    def _body(self) -> str:
        """The body whose minutes these are, if their title or their folder names one."""
        path = PurePosixPath(self.note.path)
        places = (*self.note.titles, *(re.sub(r"[-_]", " ", part) for part in (path.stem, *path.parts[-2::-1])))
        for name in (match[0] for place in places for match in _NAME.finditer(place)):
            is_a_body = " " in name and words_in(name)[-1] in (*GROUPS, *_ORGANISATIONS)
            if self.note.kind == NoteKind.MEETING and (is_a_body or _A_BOARD.fullmatch(name)):
                return _BOARD if _A_BOARD.fullmatch(name) else name
        return ""

    @cached_property
    def _has_a_board(self) -> bool:
        return any(re.search(r"(?i)\bboard\b", line) for line in self.note.lines)
