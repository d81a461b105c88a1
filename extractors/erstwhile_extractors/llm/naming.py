"""Checks the names that a model gives against the note, and spells them as the note does."""

import re
from functools import cached_property

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, GROUPS, THINGS, first_name_of, word_set, words_in
from erstwhile_extractors.llm.drops import Cause, DroppedError
from erstwhile_extractors.llm.pieces import ADDRESS_MARK, Piece
from erstwhile_extractors.llm.wording import find_name
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.names import ME, name_key

_WRITER = word_set("i me my mine myself")
_WRITERS_GROUP = word_set("we us our ours")
_LONGEST_NAME = 120
_MOST_WORDS = 10
_TRIMMINGS = re.compile(r"^(?:the|our|an?) |[,;:]$|(?<=\w\w)(?<!\b(?:Co|Jr))(?<!\b(?:Inc|Ltd))(?<!Corp)\.$")


class Names:
    """Resolves the names that a model gives to those of one note."""

    def __init__(self, claims: Claims, passages: list[Passage]) -> None:
        self.claims, self.note, self.passages = claims, claims.note, passages

    def entity(self, given: str, piece: Piece, asked_as: str) -> str:
        """The note's name for an entity, or `DroppedError`. `asked_as` is the note's name when it was asked."""
        note, key = self.note, name_key(bare(given))
        if key in _WRITER | _WRITERS_GROUP and bare(given) != "US":
            return self._first_person(key in _WRITER, piece)
        if key == name_key(asked_as) and note.kind != NoteKind.JOURNAL and not piece.stands_by(bare(given)):
            return note.name
        text = piece.passage.text
        for link in text.links:
            if key in (name_key(text.plain[link.start : link.end]), name_key(link.target)):
                return link.target
        if key == name_key(note.name) and note.kind != NoteKind.JOURNAL:
            return note.name
        if _names_nothing(bare(given)):
            raise DroppedError(Cause.NAME)
        return self._in_full(spelled_as_in(given, piece.text, *piece.context, self._text))

    def _first_person(self, is_writer: bool, piece: Piece) -> str:
        """In a clipped article, "I" is someone else."""
        note = self.note
        is_said = not (_WRITER if is_writer else _WRITERS_GROUP).isdisjoint(words_in(piece.text))
        is_implied = note.kind == NoteKind.JOURNAL if is_writer else note.kind == NoteKind.MEETING
        is_clipping = note.values("author", "authors") and note.values("url", "source", "clipped")
        if not (is_said or is_implied) or is_clipping:
            raise DroppedError(Cause.NAME)
        return ME if is_writer else note.we

    def _in_full(self, name: str) -> str:
        """A first name resolves within its note first."""
        full = self._by_first_name.get(name, {})
        if len(full) > 1:
            raise DroppedError(Cause.NAME)
        return next(iter(full.values()), name)

    @cached_property
    def _by_first_name(self) -> dict[str | None, dict[str, str]]:
        people: dict[str | None, dict[str, str]] = {}
        for name in (*self.claims.people.values(), *self._targets):
            people.setdefault(first_name_of(name), {}).setdefault(name_key(name), name)
        return people

    @cached_property
    def _targets(self) -> list[str]:
        return [link.target for passage in self.passages for link in passage.text.links]

    @cached_property
    def _text(self) -> str:
        """All the text of the note, without code, comments and what is struck out."""
        stated = (entry.value for entry in self.note.front.entries)
        return "\0".join([*(passage.text.plain for passage in self.passages), *self._targets, *stated])


def bare(name: str) -> str:
    """A name without the markup, the article or the full stop that a model may put around it."""
    return _TRIMMINGS.sub("", " ".join(name.split()).strip('[]*`"“”'))


def _names_nothing(name: str) -> bool:
    """A pronoun, "the service", or half a sentence."""
    is_acronym = len(name) > 1 and name.isupper()
    is_function_word = name.casefold() in FUNCTION_WORDS and not is_acronym and name not in ("Will", "May")
    return is_function_word or name in THINGS | GROUPS or name == "company" or len(name.split()) > _MOST_WORDS


def spelled_as_in(given: str, *texts: str) -> str:
    """A name as the first text that holds it spells it. Raises `DroppedError` if none holds it."""
    name = bare(given)
    if len(name) <= _LONGEST_NAME and re.search(r"\w", name):
        for text in (text.replace(MARK, "\0").replace(ADDRESS_MARK, "\0") for text in texts):
            if found := find_name(name, text) or find_name(name.removeprefix("The "), text):
                return " ".join(text[found[0] : found[1]].split())
    raise DroppedError(Cause.NAME)
