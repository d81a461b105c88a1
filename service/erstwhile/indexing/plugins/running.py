"""Runs another package's extractor on a note, and trusts nothing that it gives back."""

import logging
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import islice

from erstwhile.indexing.plugins.interface import Extractor, Note, Statement
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note as ParsedNote
from erstwhile_extractors.note.outline import Passage, Setting
from erstwhile_graph.model import Claim, Flaw, Stance
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.times import When, end_of, when_of

_MOST_STATEMENTS = 20_000  # from one note
_LONGEST_TEXT = 300
_ISO = re.compile(r"[12]\d{3}(?:-[HQ]\d|-W\d\d|-\d\d(?:-\d\d(?:T.+)?)?)?", re.ASCII)


class _JunkError(Exception):
    pass


@dataclass(slots=True)
class Plugin:
    """Another package's extractor, as `NoteReader` calls it."""

    name: str
    extractor: Extractor | None  # None if it could not be loaded

    def read(self, claims: Claims, passages: list[Passage]) -> bool:
        """Adds the extractor's claims, and returns whether it worked. All count or none: a part would end the rest."""
        if self.extractor is None:
            return False
        note = claims.note
        own, settings = Claims(note), _Settings(note, passages)
        try:
            for statement in _statements(self.extractor, note):
                lines = _lines(statement.lines, note)
                claim = _claim(statement, note, self.name, setting := settings.at(lines[0]))
                own.add(claim, setting, lines, claim.object, is_field=False)
        except (Exception, SystemExit) as error:
            logging.getLogger("erstwhile").debug("%s failed on %s", self.name, note.path, exc_info=True)
            cause = f"gave {error}" if isinstance(error, _JunkError) else f"failed ({described(error)})"
            message = f"The extractor “{self.name}” {cause}, so what it found in this note before is kept."
            note.flaws.append(Flaw(1, "extractor", message, "Report it to its makers, or uninstall it."))
            return False
        claims.found += [claim for claim in own.found if not claim.is_naming]
        return True


def described(error: BaseException) -> str:
    """An exception's type and message, short and safe to store."""
    try:
        words = " ".join(str(error).split())[:200].encode(errors="replace").decode()
    except Exception:
        words = ""
    return f"{type(error).__name__}: {words}" if words else type(error).__name__


class _Settings:
    """The reference time of each line. A line that is in no passage, as in a code block, has its heading's."""

    def __init__(self, note: ParsedNote, passages: list[Passage]) -> None:
        self.top, self.passages = Setting(undatable=note.undatable), passages
        self.headings = [passage for passage in passages if passage.block.kind == "heading"]

    def at(self, line: int) -> Setting:
        own, heading = _last_by(line, self.passages), _last_by(line, self.headings)
        found = own if own and line <= own.lines[1] else heading
        if found is None:
            return self.top
        return Setting(reference_time=found.setting.reference_time, undatable=found.setting.undatable)


def _last_by(line: int, passages: list[Passage]) -> Passage | None:
    index = bisect_right(passages, line, key=lambda passage: passage.line)
    return passages[index - 1] if index else None


def _statements(extractor: Extractor, note: ParsedNote) -> list[Statement]:
    given = Note(path=note.path, text="\n".join(note.lines), name=note.name, date=note.date)
    statements = list(islice(extractor.extract(given), _MOST_STATEMENTS + 1))
    if len(statements) > _MOST_STATEMENTS:
        raise _JunkError(f"more than {_MOST_STATEMENTS:,} statements")
    for other in (item for item in statements if not isinstance(item, Statement)):
        raise _JunkError(f"a {type(other).__name__} in place of a Statement")
    return statements


def _claim(statement: Statement, note: ParsedNote, extractor: str, setting: Setting) -> Claim:
    predicate = note.vocabulary.labelled(_text("predicate", statement.predicate))
    if not predicate.name[:1].isalpha():
        raise _JunkError("a `predicate` that does not start with a letter")
    value = _when("object", statement.object) if predicate.object == EntityType.DATE else None
    since, until = _when("valid_from", statement.valid_from), _when("valid_to", statement.valid_to)
    confidence, ended = statement.confidence, statement.ended
    if isinstance(confidence, bool) or not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise _JunkError("a `confidence` that is not a number from 0 to 1")
    if not isinstance(ended, bool):
        raise _JunkError("an `ended` that is neither True nor False")
    if ended and since and not until:
        raise _JunkError("an ended statement with a `valid_from` and no `valid_to`")
    return Claim(
        subject=_text("subject", statement.subject),
        predicate=predicate.name,
        object=_text("object", value or statement.object),
        named=predicate.object.is_named,
        stance=Stance.ENDED if ended and not since else Stance.HOLDS,
        valid_from=since,
        valid_to=until,
        past=ended,
        # Values that a note gives for one time stand side by side.
        statement=f"{extractor} {setting.reference_time} {since}",
        extractor=extractor,
        rule=predicate.name,
        confidence=float(confidence),
    )


def _text(field: str, value: object) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(text) <= _LONGEST_TEXT or any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
        raise _JunkError(f"a statement whose `{field}` is not text of 1 to {_LONGEST_TEXT} characters")
    return text


def _when(field: str, value: object) -> When | None:
    if value is None:
        return None
    when = when_of(value) if isinstance(value, date) else When(value)
    with suppress(ValueError, OverflowError):
        if _ISO.fullmatch(when):
            end_of(when)  # raises unless the calendar has it
            return when
    raise _JunkError(f"a statement whose `{field}` is not a date such as 2025-03-01 or 2025-03")


def _lines(value: object, note: ParsedNote) -> tuple[int, int]:
    match (value, value) if isinstance(value, int) else value:
        case (int(first), int(last)) if 1 <= first <= last <= len(note.lines):
            if any(line.strip() for line in note.lines[first - 1 : last]):
                return int(first), int(last)
    raise _JunkError("a statement whose `lines` are no text of the note, counted from 1")
