"""Makes one call over HTTP. The key goes to the configured address, and into nothing that comes back from here."""

import ipaddress
import re
import socket
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2
import msgspec

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.core.version import __version__
from erstwhile.operations.llm.dialects import Completion, dialect_of
from erstwhile_extractors.llm.prompt import Prompt
from erstwhile_graph.errors import InvalidArgumentError

_LARGEST_REPLY = 4_000_000  # bytes
_LONGEST_DETAIL = 300
_LONGEST_PAUSE = 86_400.0  # seconds
_CONNECT_SECONDS = 10.0
_SHORTEST_SECRET = 8  # a shorter key is a word such as "ollama", which a note may hold too
_NO_CREDIT_CODE = re.compile(r"insufficient_quota|billing_\w+|credit_balance_\w+|\w*spend_limit_\w+")
# Anthropic sends these as a plain 400, with no code.
_NO_CREDIT_WORDS = ("Your credit balance is too low", "You have reached your specified")


class Fault(Enum):
    """What can go wrong with a call, as a message and its remedy.

    They hold nothing of the note or of the server's, so `health` may show them.
    """

    UNREACHABLE = "{host} cannot be reached.", "Check that the server runs, and its `url`."
    DENIED = "{host} does not accept the key.", "Check `api_key`."
    NO_CREDIT = "The account at {host} is out of credit or over its spending limit.", "Check its billing there."
    NOT_FOUND = "{host} does not know the address or the model.", "Check `url` and `model`."
    REDIRECTED = "{host} redirects elsewhere, which is not followed.", "Give the final address as `url`."
    BUSY = "{host} is busy, failing or over its rate limit.", "Run `erstwhile infer` again later."
    REJECTED = "{host} rejected the request.", "Check that the model takes a JSON schema and 8,192 tokens or more."
    TIMED_OUT = "{host} gave no whole reply in time.", "Try again, or raise `timeout`."
    BROKEN_OFF = "The connection to {host} broke.", "Run `erstwhile infer` again."
    REFUSED = "The model refused to answer.", "Exclude the note, or try another model."
    CUT_OFF = "The reply was cut off.", "Try again, which sends less at a time, or raise `max_output_tokens`."
    OVERFLOWED = (
        "The request and its reply do not fit the model's context.",
        "Give it 8,192 tokens or more. For Ollama, set OLLAMA_CONTEXT_LENGTH where its server starts.",
    )
    MALFORMED = "The reply is not JSON of the form asked for.", "Try again, or try another model."

    @property
    def is_the_servers(self) -> bool:
        """Whether the server is at fault, so that no other chunk would fare better."""
        return self in (Fault.UNREACHABLE, Fault.DENIED, Fault.NO_CREDIT, Fault.NOT_FOUND, Fault.REDIRECTED, Fault.BUSY)

    @property
    def is_free(self) -> bool:
        return self.is_the_servers or self == Fault.REJECTED

    @property
    def remedy(self) -> str:
        return self.value[1]

    def message(self, host: str) -> str:
        return self.value[0].format(host=host)


_BY_STATUS = {401: Fault.DENIED, 403: Fault.DENIED, 404: Fault.NOT_FOUND, 405: Fault.NOT_FOUND}
_BY_ENDING = {
    "cut off": Fault.CUT_OFF,
    "refused": Fault.REFUSED,
    "malformed": Fault.MALFORMED,
    "overflowed": Fault.OVERFLOWED,
}


class _RunningModel(msgspec.Struct):
    name: str
    context_length: int = 0


class _RunningModels(msgspec.Struct):
    models: list[_RunningModel]


class CallError(Exception):
    """A call that failed. `detail` is in the server's words, which may repeat the note's, so it is never stored."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(fault.name)
        self.fault, self.detail, self.retry_after = fault, detail, retry_after


class Endpoint:
    """An HTTP client for the configured LLM."""

    def __init__(self, config: LlmConfig) -> None:
        self.config, self.dialect = config, dialect_of(config)
        parts = urlsplit(config.url)
        self.url = parts._replace(path=parts.path + self.dialect.path).geturl()
        headers = {"user-agent": f"erstwhile/{__version__}", **self.dialect.headers}
        try:
            self.client = httpx2.Client(
                headers=headers | ({"authorization": f"Bearer {config.api_key}"} if config.api_key else {}),
                timeout=httpx2.Timeout(config.timeout, connect=min(config.timeout, _CONNECT_SECONDS)),
                follow_redirects=False,
                trust_env=not _is_local(config),  # notes for a local model must not go through a proxy
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            message = "The proxy or the certificates that the environment names cannot be used."
            raise InvalidArgumentError(message, "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    def complete(self, prompt: Prompt) -> Completion:
        """Sends a prompt and gives the reply. Raises `CallError`."""
        response, body = self._post(prompt)
        if response.status_code == 400 and self.dialect.adapts_to(body.decode(errors="replace")):
            response, body = self._post(prompt)
        if not response.is_success:
            raise self._error_of(response, body)
        try:
            completion = self.dialect.completion(body)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            raise CallError(Fault.MALFORMED) from None
        if completion.is_ollamas and completion.tokens and _overflows(*completion.tokens, self._ollamas_context()):
            completion = completion._replace(ending="overflowed")
        is_secret = len(self.config.api_key) >= _SHORTEST_SECRET
        return completion._replace(text=self._without_key(completion.text)) if is_secret else completion

    def _ollamas_context(self) -> int:
        """The tokens of context that Ollama runs the model with, or 0 if it does not say."""
        parts, model = urlsplit(self.config.url), self.config.model.casefold()
        url = parts._replace(path=f"{parts.path.removesuffix('/v1')}/api/ps").geturl()
        try:
            running = msgspec.json.decode(self.client.get(url, timeout=_CONNECT_SECONDS).content, type=_RunningModels)
        except (httpx2.HTTPError, msgspec.MsgspecError, UnicodeError, RecursionError):
            return 0
        names = (model, f"{model}:latest")
        return next((each.context_length for each in running.models if each.name.casefold() in names), 0)

    def _post(self, prompt: Prompt) -> tuple[httpx2.Response, bytes]:
        """The client's time-out is for each read, which a server that drips never meets."""
        deadline, body = time.monotonic() + self.config.timeout, bytearray()
        try:
            with self.client.stream("POST", self.url, json=self.dialect.request(prompt)) as response:
                for part in response.iter_bytes():
                    body += part
                    if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise CallError(Fault.MALFORMED if len(body) > _LARGEST_REPLY else Fault.TIMED_OUT)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise CallError(Fault.UNREACHABLE, self._without_key(str(error))[:_LONGEST_DETAIL]) from None
        except (httpx2.InvalidURL, UnicodeError):
            raise CallError(Fault.UNREACHABLE, "the address is not valid") from None
        except httpx2.HTTPError as error:
            fault = Fault.TIMED_OUT if isinstance(error, httpx2.TimeoutException) else Fault.BROKEN_OFF
            raise CallError(fault) from None
        return response, bytes(body)

    def _error_of(self, response: httpx2.Response, body: bytes) -> CallError:
        status, error = response.status_code, _error_in(body)
        fault = _BY_STATUS.get(status, Fault.REDIRECTED if status < 400 else Fault.REJECTED)
        fault = Fault.BUSY if status in (408, 429) or status >= 500 else fault
        # A complaint about a key tends to quote a part of it.
        words = "" if fault in (Fault.DENIED, Fault.REDIRECTED) else self._without_key(_complaint(error))
        fault = Fault.NO_CREDIT if status == 402 or _is_about_credit(error) else fault
        detail = f"HTTP {status}: {' '.join(words.split())}".removesuffix(": ")[:_LONGEST_DETAIL]
        return CallError(fault, detail, _pause(response.headers.get("retry-after", "")))

    def _without_key(self, text: str) -> str:
        return text.replace(self.config.api_key, "[key]") if self.config.api_key else text


def require_whole(completion: Completion) -> None:
    """Raises if a reply did not end well. Such a reply is still charged for, so book it first."""
    if completion.ending != "whole":
        raise CallError(_BY_ENDING[completion.ending])


def _overflows(read: int, written: int, context: int) -> bool:
    """Whether Ollama dropped a part of the prompt, which it does without a word.

    It does so when the reply fills the context. A prompt that is too long by itself is cut to two or three tokens
    over half the context, and counted after that.
    """
    return context > 0 and (read + written > context or read - context // 2 in (2, 3))


def _is_local(config: LlmConfig) -> bool:
    """Whether a proxy must be bypassed: for this machine, also by a name such as 0.0.0.0 or from the hosts file."""
    if config.is_on_this_machine:
        return True
    parts = urlsplit(config.url)
    if parts.scheme == "https":  # a proxy cannot read it, so no name needs looking up
        return False
    name = parts.hostname or ""
    if name.removesuffix(".").split(".")[-1] == "localhost":
        return True
    try:
        found = socket.getaddrinfo(name, None)
    except (OSError, UnicodeError):  # only the proxy may know the name
        return False
    return any(_is_own_address(str(address[0])) for *_, address in found)


def _is_own_address(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback or address.is_unspecified


def _error_in(body: bytes) -> dict[str, Any]:
    """The fields of the error in a reply. Some servers give only its message."""
    try:
        stated = msgspec.json.decode(body)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return {}
    error = stated.get("error", stated) if isinstance(stated, dict) else stated
    return error if isinstance(error, dict) else {"message": error}


def _complaint(error: dict[str, Any]) -> str:
    return message if isinstance(message := error.get("message"), str) else ""


def _is_about_credit(error: dict[str, Any]) -> bool:
    """Only the codes and the start of the message count, since the rest may repeat a note."""
    detailed = details.get("error_code") if isinstance(details := error.get("details"), dict) else None
    codes = (code for code in (error.get("type"), error.get("code"), detailed) if isinstance(code, str))
    return any(map(_NO_CREDIT_CODE.fullmatch, codes)) or _complaint(error).startswith(_NO_CREDIT_WORDS)


def _pause(retry_after: str) -> float | None:
    """The header gives seconds or a date."""
    try:
        if re.fullmatch(r"[\d.]+", retry_after.strip()):
            return min(float(retry_after), _LONGEST_PAUSE)
        moment = parsedate_to_datetime(retry_after)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        return min(max(seconds, 0.0), _LONGEST_PAUSE)
    except (ValueError, OverflowError):
        return None
