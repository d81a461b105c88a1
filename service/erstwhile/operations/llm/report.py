"""What a call costs, and what a run of the LLM did or would do."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.operations.llm.dialects import Completion
from erstwhile_graph.records import Problem
from erstwhile_graph.store.replies import Charge

if TYPE_CHECKING:
    from erstwhile_extractors.llm.prompt import Prompt

_BYTES_A_TOKEN = 3  # English takes about four, and JSON and other scripts fewer
_FRAMING = 500  # tokens that a provider may add around the messages and the schema
_REPLY_RATIO = 2  # a guess at how much longer a reply is than its text, which it quotes


def most_for(prompt: Prompt, config: LlmConfig) -> Charge:
    """The most that a call can cost, since no token is shorter than a byte."""
    return _charge(_size(prompt) + _FRAMING, config.max_output_tokens, config)


def likely_for(prompt: Prompt, config: LlmConfig) -> Charge:
    """What a call will probably cost."""
    reply = _REPLY_RATIO * len(prompt.message.encode()) // _BYTES_A_TOKEN
    return _charge(_size(prompt) // _BYTES_A_TOKEN, min(reply, config.max_output_tokens), config)


def charge_for(prompt: Prompt, completion: Completion, config: LlmConfig) -> Charge:
    """What a call did cost, by the server's count of tokens or else by an estimate."""
    if completion.tokens:
        return _charge(*completion.tokens, config)._replace(estimated=False)
    is_cut_off = completion.ending in ("cut off", "overflowed")
    written = config.max_output_tokens if is_cut_off else len(completion.text.encode()) // _BYTES_A_TOKEN
    return _charge(_size(prompt) // _BYTES_A_TOKEN, written, config)


def _size(prompt: Prompt) -> int:
    return len(f"{prompt.instructions}{prompt.message}{json.dumps(prompt.schema)}".encode())


def _charge(input_tokens: int, output_tokens: int, config: LlmConfig) -> Charge:
    return Charge(input_tokens, output_tokens, config.cost_of(input_tokens, output_tokens), estimated=True)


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
