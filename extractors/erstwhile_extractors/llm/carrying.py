"""Keeps a statement alive while the piece that held it is edited and waits for its next answer."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace
from rapidfuzz import fuzz

from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.llm.answers import SourcedStatement, names_in
from erstwhile_extractors.llm.pieces import Piece
from erstwhile_extractors.llm.prompt import LlmStatement
from erstwhile_extractors.llm.wording import find_name, find_quote, letters_in, sentences_in

_ALIKE = 70  # of 100
# With one of these more or less, a sentence may well say the opposite.
_TURNING = word_set("""
    anymore ceased ex false former formerly from instead left longer never no not once previously quit stopped t to
    until used was were will wrong
""")


class Unanswered:
    """The pieces that have no answer yet, in which earlier statements are looked for."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces

    def where_quoted(self, finding: SourcedStatement) -> tuple[Piece, LlmStatement] | None:
        """The piece that still holds a statement's quote, and the statement."""
        quote = finding.statement.quote
        piece = next((piece for piece in self._fitting(finding, quote) if find_quote(quote, piece.text)), None)
        return (piece, finding.statement) if piece else None

    def where_reworded(self, finding: SourcedStatement) -> tuple[Piece, LlmStatement] | None:
        """The piece with nearly the same sentence, and the statement requoted, so a typo fix ends no fact."""
        names = [name for name in names_in(finding.statement) if find_name(name, finding.sentence)]
        for piece in self._fitting(finding, max(names, key=len)) if names else ():
            for sentence in (piece.text[start:end] for start, end in sentences_in(piece.text)):
                if all(find_name(name, sentence) for name in names) and _says_the_same(finding.sentence, sentence):
                    return piece, replace(finding.statement, quote=sentence)
        return None

    def _fitting(self, finding: SourcedStatement, words: str) -> Iterator[Piece]:
        wanted = letters_in(words)[0]  # a quick look first, since a new heading makes a whole long note wait
        likely = (piece for piece, letters in self._letters if wanted in letters)
        return (piece for piece in likely if all(map(piece.stands_by, finding.near)))

    @cached_property
    def _letters(self) -> list[tuple[Piece, str]]:
        return [(piece, letters_in(piece.text)[0]) for piece in self.pieces]


def _says_the_same(old: str, new: str) -> bool:
    before, after = words_in(old), words_in(new)
    only_swapped = before != after and sorted(before) == sorted(after)
    has_new_name = any(word[0].isupper() and not find_name(word.strip(".,;:!"), old) for word in new.split())
    is_alike = fuzz.token_sort_ratio(" ".join(before), " ".join(after)) >= _ALIKE
    return is_alike and not only_swapped and not has_new_name and _TURNING.isdisjoint(set(before) ^ set(after))
