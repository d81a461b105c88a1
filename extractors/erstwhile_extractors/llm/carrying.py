"""Keeps a statement alive while the piece that held it is edited and waits for its next answer."""

from msgspec.structs import replace
from rapidfuzz import fuzz

from erstwhile_extractors.llm.answers import Finding, names_in
from erstwhile_extractors.llm.pieces import Piece
from erstwhile_extractors.llm.prompt import Statement
from erstwhile_extractors.llm.wording import find_name, find_quote, sentences_in
from erstwhile_extractors.words import word_set, words_in

_ALIKE = 70  # of 100
# With one of these more or less, a sentence may well say the opposite.
_TURNING = word_set("""
    anymore ceased ex false former formerly from instead left longer never no not once previously quit stopped t to
    until used was were will wrong
""")


def where_quoted(finding: Finding, waiting: list[Piece]) -> tuple[Piece, Statement] | None:
    for piece in waiting:
        if find_quote(finding.statement.quote, piece.text) and all(map(piece.stands_by, finding.near)):
            return piece, finding.statement
    return None


def where_reworded(finding: Finding, waiting: list[Piece]) -> tuple[Piece, Statement] | None:
    """A mended typo must not end a fact for as long as the model has not been asked."""
    names = [name for name in names_in(finding.statement) if find_name(name, finding.sentence)]
    for piece in waiting:
        if not names or not all(map(piece.stands_by, finding.near)):
            continue
        for sentence in (piece.text[start:end] for start, end in sentences_in(piece.text)):
            if all(find_name(name, sentence) for name in names) and _says_the_same(finding.sentence, sentence):
                return piece, replace(finding.statement, quote=sentence)
    return None


def _says_the_same(old: str, new: str) -> bool:
    before, after = words_in(old), words_in(new)
    only_swapped = before != after and sorted(before) == sorted(after)
    has_new_name = any(word[0].isupper() and not find_name(word.strip(".,;:!"), old) for word in new.split())
    is_alike = fuzz.token_sort_ratio(" ".join(before), " ".join(after)) >= _ALIKE
    return is_alike and not only_swapped and not has_new_name and _TURNING.isdisjoint(set(before) ^ set(after))
