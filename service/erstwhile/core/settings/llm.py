"""Which LLM to ask, and at what price: the user's own file, then `ERSTWHILE_LLM_*` variables, then arguments.

A vault may be someone else's, so none of this is read from it.
"""

import ipaddress
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from erstwhile.core.settings import environment
from erstwhile.core.settings.environment import config_file
from erstwhile.core.settings.vault import read_patterns, read_toml, refuse_unknown
from erstwhile_graph.errors import InvalidArgumentError

_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com/v1"}
_TEXTS = ("provider", "url", "model", "api_key")
_NUMBERS = ("input_price", "output_price", "cap", "timeout", "max_output_tokens")
_PRICED_TOKENS = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmConfig:
    """The LLM's address, model, key, prices and limits."""

    provider: str = "openai"
    url: str = ""  # empty if no LLM is set up
    model: str = ""
    api_key: str = field(default="", repr=False)
    input_price: float | None = None
    output_price: float | None = None
    cap: float | None = None
    timeout: float = 120.0
    max_output_tokens: int = 4096
    exclude: tuple[str, ...] = ()

    @property
    def host(self) -> str:
        """All of the address that is ever shown, since the rest may hold a secret."""
        return urlsplit(self.url).netloc

    @property
    def is_makers_own(self) -> bool:
        """Whether the address is the provider's own, and not that of a compatible server."""
        return self.url == _ADDRESSES[self.provider]

    @property
    def is_on_this_machine(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def has_prices(self) -> bool:
        return self.input_price is not None and self.output_price is not None

    @property
    def may_spend_without_end(self) -> bool:
        """Whether calls cost money and have no cap. With no prices, a model on this machine counts as free."""
        is_free = not (self.input_price or self.output_price) if self.has_prices else self.is_on_this_machine
        return bool(self.url and self.model) and self.cap is None and not is_free

    def cost_of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * (self.input_price or 0) + output_tokens * (self.output_price or 0)) / _PRICED_TOKENS

    def require_endpoint(self) -> None:
        if not (self.url and self.model):
            missing = "`model`" if self.url else "`url` or `provider`" if self.model else "`url` and `model`"
            raise InvalidArgumentError(f"No LLM is set up: it needs {missing}.", _where_to_set("url", "model"))
        if self.is_makers_own and not self.api_key:
            remedy = f"Set ERSTWHILE_LLM_API_KEY or {self.provider.upper()}_API_KEY, or name another `url`."
            raise InvalidArgumentError(f"There is no key for {self.host}, so nothing was sent.", remedy)


def load_config(arguments: Mapping[str, object]) -> LlmConfig:
    """Reads and checks the LLM's settings. Arguments go before variables, and those before the user's file."""
    filed = _from_file(config_file())
    variables = {key: environment.variable(_variable(key)).strip() for key in (*_TEXTS, *_NUMBERS)}
    given = _checked({key: value for key, value in variables.items() if value})
    given |= _checked({key: value for key, value in arguments.items() if value is not None})
    _drop_what_is_for_another(filed, given)
    stated = filed | given
    stated["exclude"] = (*filed["exclude"], *environment.items_in(_variable("exclude")))
    if provider := stated.get("provider"):
        stated.setdefault("url", _ADDRESSES[provider])
    # A key that other programs use too goes only to the one who issued it.
    provider = provider or "openai"
    shared_key = environment.variable(f"{provider.upper()}_API_KEY")
    if shared_key and stated.get("url") == _ADDRESSES[provider] and "api_key" not in stated:
        stated |= _checked({"api_key": shared_key})
    config = LlmConfig(**stated)
    if not config.has_prices and {"cap", "input_price", "output_price"} & stated.keys():
        raise InvalidArgumentError(
            f"Spending cannot be counted or capped without both prices of {config.model or 'the model'}.",
            f"{_where_to_set('input_price', 'output_price')} They are for a million tokens, and 0 for a local model.",
        )
    return config


def _variable(key: str) -> str:
    return f"ERSTWHILE_LLM_{key.upper()}"


def _where_to_set(*keys: str) -> str:
    variables = " and ".join(map(_variable, keys))
    return f"Set {' and '.join(f'`{key}`' for key in keys)} under [llm] in {config_file()}, or {variables}."


def _drop_what_is_for_another(filed: dict[str, Any], given: dict[str, Any]) -> None:
    """The file's address is its provider's, its key is its address's, and its prices are its model's."""
    if given.get("provider", own := filed.get("provider", "openai")) != own:
        filed.pop("url", None)
        filed.pop("api_key", None)
    if given.get("url", address := filed.get("url", _ADDRESSES[own])) != address:
        filed.pop("api_key", None)
    if "model" in filed and given.get("model", filed["model"]) != filed["model"]:
        filed.pop("input_price", None)
        filed.pop("output_price", None)


def _from_file(file: Path) -> dict[str, Any]:
    if environment.variable("ERSTWHILE_CONFIG") and not file.is_file():
        raise InvalidArgumentError(f"ERSTWHILE_CONFIG names {file}, which is not a file.", "Correct it, or unset it.")
    stated = read_toml(file)
    section = stated.pop("llm", {})
    stated.pop("import", None)
    if stated or not isinstance(section, dict):
        raise InvalidArgumentError(f"{file} has a setting outside [llm].", "Begin it with the line [llm].")
    refuse_unknown(section, (*_TEXTS, *_NUMBERS, "exclude"), file)
    exclude = read_patterns(section.pop("exclude", []), "exclude", file)
    return _checked(section) | {"exclude": exclude}


def _checked(stated: Mapping[str, object]) -> dict[str, Any]:
    return {key: _value(key, value) for key, value in stated.items()}


def _value(key: str, value: object) -> object:
    """Checks one setting. No message repeats a value, which may be a key in the wrong place."""
    if key in _NUMBERS:
        return _number(key, value)
    text = value.strip() if isinstance(value, str) else ""
    if not text or not text.isprintable() or (key == "api_key" and not re.fullmatch(r"[!-~]+", text)):
        raise InvalidArgumentError(f"The LLM's `{key}` is empty, or is not plain text.", "Type or paste it again.")
    if key == "provider" and (text := text.lower()) not in _ADDRESSES:
        remedy = "Use anthropic, or openai for any compatible server, such as Ollama, with its `url`."
        raise InvalidArgumentError("The LLM's `provider` is not known.", remedy)
    return _address(text) if key == "url" else text


def _number(key: str, value: object) -> float:
    least = {"timeout": 0.001, "max_output_tokens": 1}.get(key, 0)
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not least <= number < 1e9:
        remedy = f"Give one {'above 0' if least else 'of 0 or more'}, with no unit and no comma, such as 20."
        raise InvalidArgumentError(f"The LLM's `{key}` is not a number that can be used.", remedy)
    return int(number) if key == "max_output_tokens" else number


def _address(text: str) -> str:
    """The API's base address. Servers' manuals give it with or without `/v1`, and some with the whole path."""
    try:
        parts = urlsplit(text)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in text
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InvalidArgumentError("The LLM's `url` is not an address.", "Write it like http://localhost:11434/v1.")
    if "@" in parts.netloc:
        raise InvalidArgumentError("The LLM's `url` holds a name or a password.", "Give the key as `api_key`.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    return parts._replace(path=path or "/v1", fragment="").geturl()
