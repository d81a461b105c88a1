"""What a run of the LLM did, or would do."""

from dataclasses import dataclass, field

from erstwhile.core.settings.llm import LlmConfig
from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.replies import Charge


@dataclass(frozen=True, slots=True, kw_only=True)
class InferReport:
    """What a run of the LLM did. In a dry run, the figures are estimates of what would be sent."""

    dry_run: bool
    paths: list[str]
    chunks: int
    answered: int
    queued: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    stopped: str | None
    problems: list[Problem]
    warnings: list[str]


@dataclass(slots=True)
class Account:
    """The figures of a run so far."""

    config: LlmConfig
    paths: dict[str, None] = field(default_factory=dict)
    chunks: int = 0
    answered: int = 0
    charges: list[Charge] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    stopped: str | None = None

    def count(self, path: str) -> None:
        self.paths[path] = None
        self.chunks += 1

    @property
    def cost(self) -> float:
        return round(sum(charge.cost for charge in self.charges), 9)

    def report(self, dry_run: bool, queued: int, warnings: list[str]) -> InferReport:
        return InferReport(
            dry_run=dry_run,
            paths=sorted(self.paths),
            chunks=self.chunks,
            answered=self.answered,
            queued=queued,
            input_tokens=sum(charge.input_tokens for charge in self.charges),
            output_tokens=sum(charge.output_tokens for charge in self.charges),
            cost=self.cost if self.config.has_prices else None,
            stopped=self.stopped,
            problems=self.problems,
            warnings=warnings,
        )


def amount(money: float) -> str:
    """A sum of money as text, with no currency: that is whichever the user gave the prices in."""
    return f"{money:,.2f}" if money >= 0.1 or not money else f"{money:.6f}".rstrip("0").ljust(4, "0")
