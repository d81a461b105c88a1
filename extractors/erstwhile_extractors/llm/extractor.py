"""Adds the claims that stored answers give for a note, and carries them over to pieces that an edit has changed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace
from rapidfuzz import fuzz

from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.llm.answers import Answer, SourcedStatement, best_answers, names_in
from erstwhile_extractors.llm.checks import EXTRACTOR, cause_of, relation_of
from erstwhile_extractors.llm.pieces import Piece, pieces_of
from erstwhile_extractors.llm.prompt import LlmStatement
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.checker import Checker
from erstwhile_extractors.prose.relations import DroppedError
from erstwhile_extractors.prose.wording import find_name, find_quote, letters_in, sentences_in
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Claim

_ALIKE = 70  # of 100
# With one of these more or less, a sentence may well say the opposite.
_TURNING = word_set("""
    anymore ceased ex false former formerly from instead left longer never no not once previously quit stopped t to
    until used was were will wrong
""")


@dataclass(slots=True)
class LlmExtractor:
    """The added extractor that checks an LLM's stored answers against a note, and adds their claims."""

    by_key: Callable[[list[str]], list[Answer]]
    by_id: Callable[[list[int]], list[Answer]]
    asked_now: Sequence[Answer]  # for this very revision, whose pieces may since have been redacted or split otherwise
    standing: Collection[Claim]  # the claims of the revision before
    name: str = EXTRACTOR
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def read(self, claims: Claims, passages: list[Passage]) -> bool:
        pieces, checker = pieces_of(claims.note, passages), Checker(claims, passages)
        answers = best_answers(claims.note, pieces, self.by_key([piece.key for piece in pieces]))
        for piece in pieces:
            if answer := answers.get(piece.key):
                self._read_answer(answer, piece, checker)
            elif piece.is_prose:
                claims.remark(piece.passage.lines, "not inferred", "The LLM has not been asked about it.")
        waiting = [piece for piece in pieces if piece.key not in answers]
        for answer, finding, (piece, statement) in self._carried(pieces, waiting, {a.id for a in answers.values()}):
            with suppress(DroppedError):
                self._add(statement, finding, answer, piece, checker)
        return True

    def _read_answer(self, answer: Answer, piece: Piece, checker: Checker) -> None:
        for finding in answer.findings:
            try:
                self._add(finding.statement, finding, answer, piece, checker)
            except DroppedError as error:
                self.dropped[cause_of(error)] += 1
                # What the model said is not shown: it may stem from text that is private by now.
                detail = f"A claim of the LLM was dropped. {error.detail}"
                checker.claims.remark(piece.passage.lines, "llm dropped", detail)

    def _carried(
        self, pieces: list[Piece], waiting: list[Piece], in_use: set[int]
    ) -> Iterator[tuple[Answer, SourcedStatement, tuple[Piece, LlmStatement]]]:
        stood = {claim.statement for claim in self.standing if claim.extractor == EXTRACTOR and not claim.is_naming}
        earlier = self.by_id(sorted({int(label.split()[0]) for label in stood} - in_use)) if waiting else []
        digests, asked_now = {piece.digest for piece in pieces}, {answer.id for answer in self.asked_now}
        unanswered = _Unanswered(waiting)
        for answer in {answer.id: answer for answer in (*earlier, *self.asked_now) if answer.id not in in_use}.values():
            for finding in answer.findings:
                if _label(answer, finding) in stood:
                    place = unanswered.where_quoted(finding) or unanswered.where_reworded(finding)
                else:
                    is_intact = answer.id in asked_now and digests.issuperset(finding.rests_on)
                    place = unanswered.where_quoted(finding) if is_intact else None
                if place:
                    yield answer, finding, place

    def _add(
        self, statement: LlmStatement, finding: SourcedStatement, answer: Answer, piece: Piece, checker: Checker
    ) -> None:
        relation = relation_of(statement, piece, checker.note, answer)
        checker.add(relation, EXTRACTOR, _label(answer, finding))
        self.kept += 1


def _label(answer: Answer, finding: SourcedStatement) -> str:
    """A claim's `statement`: its answer's id, and a digest that the claims of one sentence share."""
    return f"{answer.id} {content_id(finding.sentence)}"


class _Unanswered:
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
