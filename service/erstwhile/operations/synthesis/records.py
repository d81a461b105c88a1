"""What `synthesize` gives. The names are those of MEMORY_VERBS v1."""

from dataclasses import dataclass
from typing import Literal

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """What a number in square brackets stands for."""

    number: int
    path: str
    lines: tuple[int, int]
    quote: str
    date: When | None
    outdated: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Cost:
    """The tokens and the money that an answer took."""

    model: str
    input_tokens: int | None
    output_tokens: int | None
    usd_estimate: float | None  # in the currency of the configured prices; None without them


@dataclass(frozen=True, slots=True, kw_only=True)
class Synthesis:
    """An answer from the notes, with its citations and what the notes do not say."""

    answer: str
    sources: list[str]  # the paths of the cited notes, without their suffix
    citations: list[Citation]
    gaps: list[str]
    disputes: list[str]
    cost: Cost
    synthesis_status: Literal["ok", "extractive_fallback"]
    pages_gathered: int
    warnings: list[str]
