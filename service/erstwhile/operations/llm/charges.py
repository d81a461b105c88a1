"""What a call costs: at most, probably, and in fact."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.operations.llm.dialects import Completion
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
    written = (
        config.max_output_tokens if completion.ending == "cut off" else len(completion.text.encode()) // _BYTES_A_TOKEN
    )
    return _charge(_size(prompt) // _BYTES_A_TOKEN, written, config)


def _size(prompt: Prompt) -> int:
    return len(f"{prompt.instructions}{prompt.message}{json.dumps(prompt.schema)}".encode())


def _charge(input_tokens: int, output_tokens: int, config: LlmConfig) -> Charge:
    return Charge(input_tokens, output_tokens, config.cost_of(input_tokens, output_tokens), estimated=True)
