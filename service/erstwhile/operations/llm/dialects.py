"""The two APIs: how each is asked for JSON of a given form, and how it says what became of that."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

import msgspec
from msgspec import Struct

from erstwhile.core.settings.llm import LlmConfig

if TYPE_CHECKING:
    from erstwhile_extractors.llm.prompt import Prompt

Ending: TypeAlias = Literal["whole", "cut off", "refused", "malformed", "overflowed"]

_ANTHROPIC_VERSION = "2026-10-21"
# Compatible servers have many words for a good end, so only the bad ones are listed.
_CHAT_ENDINGS: dict[str | None, Ending] = {
    "length": "cut off",
    "model_length": "overflowed",
    "content_filter": "refused",
    "error": "malformed",
    "abort": "malformed",
}
# After any other reason, such as `schema_enforcement_failed`, the reply must be discarded.
_MESSAGES_ENDINGS: dict[str | None, Ending] = {
    None: "whole",
    "end_turn": "whole",
    "stop_sequence": "whole",
    "max_tokens": "cut off",
    "model_context_window_exceeded": "overflowed",
    "refusal": "refused",
}


class Completion(NamedTuple):
    """A model's reply, whichever API gave it."""

    text: str
    ending: Ending
    tokens: tuple[int, int] | None  # in and out, if the server says
    is_ollamas: bool = False


class Dialect(Protocol):
    """How one API is asked, and how its reply is read."""

    path: str
    headers: dict[str, str]

    def request(self, prompt: Prompt) -> dict[str, Any]: ...

    def completion(self, body: bytes) -> Completion:
        """Reads a reply. Raises `msgspec.MsgspecError` for a body of another form."""

    def adapts_to(self, complaint: str) -> bool:
        """Adapts later requests to a server's complaint. Returns whether it did, so that a retry is worth it."""


def dialect_of(config: LlmConfig) -> Dialect:
    """The dialect of the configured provider."""
    return _Anthropic(config) if config.provider == "anthropic" else _OpenAi(config)


class _Text(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Text] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _ChatReply(Struct):
    choices: list[_Choice]
    usage: Any = None
    system_fingerprint: Any = None


class _MessagesReply(Struct):
    content: list[_Text]
    stop_reason: str | None = None
    usage: Any = None


class _OpenAi:
    path = "/chat/completions"

    def __init__(self, config: LlmConfig) -> None:
        self.config = config
        self.headers: dict[str, str] = {}
        # OpenAI's reasoning models refuse `max_tokens` and a temperature; other servers may ignore the newer name.
        self.is_modern = config.is_makers_own

    def request(self, prompt: Prompt) -> dict[str, Any]:
        most = self.config.max_output_tokens
        form = {"name": "facts", "strict": True, "schema": prompt.schema}
        return {
            "model": self.config.model,
            "messages": [
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": prompt.message},
            ],
            "response_format": {"type": "json_schema", "json_schema": form},
            **({"max_completion_tokens": most} if self.is_modern else {"max_tokens": most, "temperature": 0}),
        }

    def completion(self, body: bytes) -> Completion:
        reply = msgspec.json.decode(body, type=_ChatReply)
        choice = reply.choices[0] if reply.choices else _Choice(_Message())
        ending = "refused" if choice.message.refusal else _CHAT_ENDINGS.get(choice.finish_reason, "whole")
        tokens = _tokens(reply.usage, ("prompt_tokens",), "completion_tokens")
        return Completion(_joined(choice.message.content), ending, tokens, reply.system_fingerprint == "fp_ollama")

    def adapts_to(self, complaint: str) -> bool:
        adapts = not self.is_modern and ("max_completion_tokens" in complaint or "temperature" in complaint)
        self.is_modern |= adapts
        return adapts


class _Anthropic:
    path = "/messages"

    def __init__(self, config: LlmConfig) -> None:
        self.config = config
        self.headers = {"anthropic-version": _ANTHROPIC_VERSION}

    def request(self, prompt: Prompt) -> dict[str, Any]:
        return {
            "model": self.config.model,
            "max_tokens": self.config.max_output_tokens,
            "system": prompt.instructions,
            "messages": [{"role": "user", "content": prompt.message}],
            "output_config": {"format": {"type": "json_schema", "schema": prompt.schema}},
        }

    def completion(self, body: bytes) -> Completion:
        reply = msgspec.json.decode(body, type=_MessagesReply)
        inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        tokens = _tokens(reply.usage, inputs, "output_tokens")
        return Completion(_joined(reply.content), _MESSAGES_ENDINGS.get(reply.stop_reason, "malformed"), tokens)

    def adapts_to(self, complaint: str) -> bool:
        return False


def _joined(content: str | list[_Text] | None) -> str:
    return content if isinstance(content, str) else "".join(part.text for part in content or () if part.type == "text")


def _tokens(usage: Any, inputs: tuple[str, ...], output: str) -> tuple[int, int] | None:
    """Some servers give no figures, and some give zeros."""
    stated = usage if isinstance(usage, dict) else {}
    counts = {key: count for key, count in stated.items() if type(count) is int and 0 <= count < 10**9}
    read = sum(counts.get(key, 0) for key in inputs)
    return (read, counts[output]) if read and output in counts else None
