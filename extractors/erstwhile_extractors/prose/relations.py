"""What every reader of prose gives: relations in the note's own words, which the checker turns into claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.windows import Window
from erstwhile_extractors.prose.wording import Extent, sentence_around
from erstwhile_graph.predicates import Vocabulary

Says: TypeAlias = Literal["is", "started", "will_start", "ended", "will_end", "was", "is_not", "uncertain"]

HOLDING: tuple[Says, ...] = ("is", "started", "will_start")
ENDING: tuple[Says, ...] = ("ended", "will_end")


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """One fact as a reader found it. It only quotes, so no reader can invent a name or compute a date."""

    passage: Passage
    evidence: Extent  # in the passage's text: from the first of its two names to the last, as far as they stand there
    context: tuple[str, ...] = ()  # the title, headings and parent items above it
    subject: str  # or "me" or "we"
    predicate: str  # a predicate's name, or an attribute's
    object: str  # empty where an ending names no value
    says: Says
    since: str = ""
    until: str = ""
    qualifier: str = ""  # the body of an office, an environment or a purpose
    adds: bool = False  # "also"
    is_stopgap: bool = False
    confidence: float
    rule: str  # the model or the cue that found it

    @property
    def last_sentence(self) -> str:
        """The sentence in which its evidence ends."""
        text, end = self.passage.text.plain, self.evidence[1]
        return text[slice(*sentence_around((end - 1, end), text))]


class ProseReader(Protocol):
    """The trained model, or a vault's own cues."""

    def read(self, windows: Sequence[Window], vocabulary: Vocabulary) -> Iterable[Relation]: ...


class DroppedError(Exception):
    """A relation failed a check, and gives no claim. `explain` shows the reason and the detail."""

    def __init__(self, reason: str, detail: str) -> None:
        self.reason, self.detail = reason, detail
