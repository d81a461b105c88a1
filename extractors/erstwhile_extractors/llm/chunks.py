"""Gathers the unanswered pieces of a note into chunks, one for each call."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from erstwhile_extractors.llm.pieces import LONGEST_PIECE, Piece

_LEAD_UP = 400  # characters of what comes before a changed piece, for its pronouns


@dataclass(slots=True)
class Chunk:
    """The pieces of a note that go to the model in one call."""

    asked: list[Piece] = field(default_factory=list)
    shown: list[Piece] = field(default_factory=list)  # those, and what leads up to them
    failures: int = 0  # the most that one of its pieces has met with

    @property
    def text(self) -> str:
        """What the model reads. `>` marks what is asked about and `|` its context, and no piece can fake a mark."""
        lines: list[str] = []
        above: tuple[str, ...] = ()
        asked = {piece.key for piece in self.asked}
        for piece in self.shown:
            for depth, text in enumerate(piece.context):
                if above[: depth + 1] != piece.context[: depth + 1]:
                    lines.append(f"| {'  ' * depth}{text}")
            mark = ">" if piece.key in asked else "|"
            lines.append(f"{mark} {'  ' * len(piece.context)}{' '.join(piece.text.split())}")
            above = (*piece.context, piece.text)
        return "\n".join(lines)


def chunks_of(pieces: list[Piece], answered: Collection[str], failures: Mapping[str, int]) -> list[Chunk]:
    """Groups the unanswered prose pieces into chunks.

    Each time that a piece's reply is refused or cut off, its chunk is halved, so that in the end it goes alone.
    """
    chunks: list[Chunk] = []
    size, last = 0, -1
    for index, piece in enumerate(pieces):
        if piece.key in answered or not piece.is_prose:
            continue
        failed = failures.get(piece.key, 0)
        if not chunks or size + len(piece.text) > LONGEST_PIECE // 2 ** max(failed, chunks[-1].failures):
            chunks.append(Chunk())
            size, last = 0, -1
        chunk, added = chunks[-1], [*_lead_up(pieces, index, last), piece]
        chunk.asked.append(piece)
        chunk.shown += added
        chunk.failures = max(chunk.failures, failed)
        size, last = size + sum(len(shown.text) for shown in added), index
    return chunks


def _lead_up(pieces: list[Piece], index: int, last_shown: int) -> list[Piece]:
    """The two pieces before, where they are near: under the same headings, and not shown already."""
    found: list[Piece] = []
    context, room = pieces[index].context, _LEAD_UP
    for earlier in reversed(pieces[max(last_shown + 1, index - 2) : index]):
        room -= len(earlier.text)
        if earlier.context != context or not earlier.is_prose or (found and room < 0):
            break
        found.insert(0, earlier)
    return found
